"""Part a table from the text column or the other table that stands beside it."""

import re
from functools import partial
from itertools import pairwise

from finnote_pipeline.layout.gutters import SPREAD_WIDTH, cut_at_gutters
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.predictions import Predictions, Relation, weigh
from finnote_pipeline.tables.borderless.shapes import Shape

SAME_BASELINE = 1.5  # points
RULE_SLACK = 8.0  # points
MIN_PANE_SHARE = 0.24  # of the page's width
MIN_WORD_EMS = 3.0
_SENTENCE_BREAK = re.compile(r"[，。]|[a-z]{4}(?:\. [A-Z]|, [a-z]|\.$)")


def split_into_panes(page: Page, fragments: list[Fragment], predictions: Predictions) -> list[list[Fragment]]:
    return cut_at_gutters(fragments, _is_wordy, partial(_are_apart, page, predictions), page.horizontals)


def _is_wordy(fragment: Fragment) -> bool:
    return fragment.shape == Shape.WORDS and fragment.x1 - fragment.x0 > MIN_WORD_EMS * fragment.size


def _are_apart(page: Page, predictions: Predictions, left: list[Fragment], right: list[Fragment]) -> bool:
    gutter = max(f.x1 for f in left), min(f.x0 for f in right)
    left_rows, right_rows = _figure_baselines(left), _figure_baselines(right)
    if page.width > SPREAD_WIDTH and gutter[0] < page.width / 2 < gutter[1]:
        return _has_labels(right, right_rows) or _has_sentences(right)
    if not _has_labels(right, right_rows):
        beside_prose = not left_rows and _has_sentences(left) and not _follows_rows(left, right_rows)
        return beside_prose and _is_ruled_alone(page, right) and _width(right) > MIN_PANE_SHARE * page.width
    if not (left_rows or right_rows):
        return False
    if not (left_rows and right_rows) and _follows_rows(right if left_rows else left, left_rows or right_rows):
        return False
    if _has_sentences(left) and _has_sentences(right) and _shared(left_rows, right_rows) <= len(right_rows) / 2:
        return True
    by_alignment = _has_prose(page, left, right) or _has_prose(page, right, left) or _are_two_tables(page, left, right)
    wide = min(_width(left), _width(right)) > MIN_PANE_SHARE * page.width
    return weigh(by_alignment, predictions.relation(left, right, Relation.NOTHING)) if wide else by_alignment


def _follows_rows(side: list[Fragment], rows: list[float]) -> bool:
    """Whether a side without figures has an entry for nearly every row, as labels in a second language do."""
    prose = {id(span) for span in paragraph_lines([fragment.span for fragment in side])}
    entries = [f.y1 for f in side if id(f.span) not in prose]
    return _shared(rows, entries) >= 0.6 * len(rows) > 0.6


def _has_sentences(side: list[Fragment]) -> bool:
    spans = paragraph_lines([fragment.span for fragment in side])
    return len(spans) > 2 and any(_SENTENCE_BREAK.search(span.text) for span in spans)


def _are_two_tables(page: Page, left: list[Fragment], right: list[Fragment]) -> bool:
    widths = _width(left), _width(right)
    rows = [_figure_baselines(side) for side in (left, right)]
    if min(widths) < MIN_PANE_SHARE * page.width:
        return False
    if all(_is_ruled_alone(page, side) for side, own in zip((left, right), rows, strict=True) if own):
        return True
    if not all(rows):
        return False
    headed = all(any(f.y1 < own[0] - f.size for f in side) for side, own in zip((left, right), rows, strict=True))
    staggered = headed and _shared(*rows) < 0.5 * min(map(len, rows))
    return staggered or (abs(widths[0] - widths[1]) < 0.2 * page.width and _has_twin_headers(left, right))


def _width(side: list[Fragment]) -> float:
    return max(f.x1 for f in side) - min(f.x0 for f in side)


def _figure_baselines(fragments: list[Fragment]) -> list[float]:
    ys = sorted(fragment.y1 for fragment in fragments if fragment.shape == Shape.AMOUNT)
    return [y for before, y in pairwise([float("-inf"), *ys]) if y - before > SAME_BASELINE]


def _shared(ys: list[float], others: list[float]) -> int:
    return sum(any(abs(y - other) < SAME_BASELINE for other in others) for y in ys)


def _has_labels(side: list[Fragment], rows: list[float]) -> bool:
    """Whether most rows begin with words, and not the same few words over and over as a column of kinds does."""
    edge = min(f.x0 for f in side)
    words = [f for f in side if f.shape == Shape.WORDS and f.x0 < edge + 7 * f.size]
    labels = [next((f.folded for f in words if abs(f.y1 - y) < 0.8 * f.size), None) for y in rows]
    found = [label for label in labels if label]
    return len(found) >= 0.5 * len(rows) and len(set(found)) >= 0.3 * len(found)


def _has_twin_headers(left: list[Fragment], right: list[Fragment]) -> bool:
    """The two halves of a balance pane repeat their column headings, and each has labels of its own."""
    names = []
    for side in (left, right):
        top = min(f.y0 for f in side if f.shape == Shape.AMOUNT)
        names.append({f.folded for f in side if f.y1 < top and not f.is_figure})
        edge = min(f.x0 for f in side)
        labels = [f.folded for f in side if f.y0 >= top - 1 and f.shape == Shape.WORDS and f.x0 < edge + 4 * f.size]
        if len(set(labels)) < max(6, 0.7 * len(labels)):
            return False
    return len(names[0] & names[1]) > 1


def _has_prose(page: Page, side: list[Fragment], other: list[Fragment]) -> bool:
    """Whether paragraphs run beside the other side's figures, taking no notice of its rows."""
    spans = paragraph_lines([fragment.span for fragment in side])
    prose, rows = [span.y1 for span in spans], _figure_baselines(other)
    if not rows or len(prose) < 2 or _shared(prose, _figure_baselines(side)) * 4 > len(prose):
        return False
    if _is_ruled_alone(page, other):
        return True
    if _shared(rows, [fragment.y1 for fragment in side]) < 0.7 * len(rows):
        return len(prose) > 2 and len(prose) * 3 > len(side) or len(prose) > 7
    sentences = sum(_SENTENCE_BREAK.search(span.text) is not None for span in spans)
    return sentences > 2 and len(prose) * 2 > len(side)


def _is_ruled_alone(page: Page, side: list[Fragment]) -> bool:
    """Whether rules run from this side's labels to its last figures, and no further."""
    x0, y0, x1, y1 = Box.around(Box(f.x0, f.y0, f.x1, f.y1) for f in side)
    ends = [f.x1 for f in side if f.shape == Shape.AMOUNT]
    rules = [r for r in page.horizontals if y0 < r.at < y1 + RULE_SLACK and abs(r.start - x0) < RULE_SLACK]
    return sum(min(ends) < rule.end < x1 + 2 * RULE_SLACK for rule in rules) > 1
