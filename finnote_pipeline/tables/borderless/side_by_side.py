"""Part a table from the text column or the other table that stands beside it."""

import re
from bisect import bisect
from functools import partial
from itertools import pairwise

from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.layout.gutters import SPREAD_WIDTH, cut_at_gutters
from finnote_pipeline.layout.paragraphs import MIN_LINE_WIDTH, paragraph_lines
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page
from finnote_pipeline.pages.drawings import join_segments
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.borderless.columns import MIN_WALLS
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import overlap
from finnote_pipeline.tables.borderless.predictions import Predictions, Relation, Role, weigh
from finnote_pipeline.tables.borderless.shapes import BULLET, Shape

SAME_BASELINE = 1.5  # points; bold figures are set a little off their label
RULE_SLACK = 8.0  # points that a rule runs past the text of its cells
MIN_PANE_SHARE = 0.24  # of the page's width: a third of it, less margins, as in a report set in three columns
SURE = 2.0  # log odds
NEAR = 2.0  # ems up or down, which reach over a blank line of the table
MIN_WORD_EMS = 3.0  # shorter words, such as units, start no text column
_DATED = re.compile(rf"[a-z]{{3,9}} {YEAR}")  # a column of maturities, such as May 2028
_WRAPPED_DAY = re.compile(r"[23]\d,")
_SENTENCE_BREAK = re.compile(r"[，。]|[a-z]{4}(?:\. [A-Z]|, [a-z]|\.$)")


def split_into_panes(page: Page, fragments: list[Fragment], predictions: Predictions) -> list[list[Fragment]]:
    kept = _without_text_beside(fragments, predictions)
    return cut_at_gutters(kept, _is_wordy, partial(_are_apart, page, predictions), page.horizontals)


def _without_text_beside(fragments: list[Fragment], predictions: Predictions) -> list[Fragment]:
    """The network tells a column of paragraphs from the table or chart beside it. Text above or below stays."""
    odds = [predictions.role([fragment], Role.OUTSIDE) for fragment in fragments]
    inside = [f for f, own in zip(fragments, odds, strict=True) if own < -SURE or f.shape == Shape.AMOUNT]
    text = [f for f, own in zip(fragments, odds, strict=True) if own > SURE and f.shape != Shape.AMOUNT]
    middles = sorted(f.middle for f in inside)
    beside = set()
    for fragment in text:
        at, reach = fragment.middle, NEAR * fragment.size
        if bisect(middles, at - reach) < bisect(middles, at + reach):
            near = (f for f in inside if abs(f.middle - at) < 2 * reach)
            if not any(f.x0 < fragment.x1 and fragment.x0 < f.x1 for f in near):
                beside.add(fragment)
    lines = [f for f in beside if f.x1 - f.x0 > MIN_LINE_WIDTH * f.size]
    if len(lines) < 2:  # a title beside a header, or one long label
        return fragments
    x0, x1 = min(f.x0 - NEAR * f.size for f in lines), max(f.x1 for f in lines)
    return [f for f in fragments if not (f in beside and x0 < f.centre < x1)]


def _is_wordy(fragment: Fragment) -> bool:
    return fragment.shape == Shape.WORDS and fragment.x1 - fragment.x0 > MIN_WORD_EMS * fragment.size


def _are_apart(page: Page, predictions: Predictions, left: list[Fragment], right: list[Fragment]) -> bool:
    gutter = max(f.x1 for f in left), min(f.x0 for f in right)
    left_rows, right_rows = _figure_baselines(left), _figure_baselines(right)
    if _is_walled(page, right):
        return False
    if page.width > SPREAD_WIDTH and gutter[0] < page.width / 2 < gutter[1]:
        return _has_labels(right, right_rows) or _has_sentences(right)
    if _continues_rows(left, right) or _cuts_top_off_table(left, right):
        return False
    if not (_has_labels(right, right_rows) and (left_rows or right_rows)):
        return False
    if not (left_rows and right_rows):
        table, words = (left, right) if left_rows else (right, left)
        rows = left_rows or right_rows
        if all(f.y0 > rows[-1] for f in words):  # the header of the next table, beside this one's last rows
            return False
        if _is_list_beside(page, words, table):
            return True
        if _follows_rows(words, rows):
            return False
    if _has_sentences(left) and _has_sentences(right) and _shared(left_rows, right_rows) <= len(right_rows) / 2:
        return True
    by_alignment = _are_two_tables(page, left, right)
    wide = min(_width(left), _width(right)) > MIN_PANE_SHARE * page.width
    return weigh(by_alignment, predictions.relation(left, right, Relation.NOTHING)) if wide else by_alignment


def _is_walled(page: Page, right: list[Fragment]) -> bool:
    """Whether the gutter is one of the many vertical rules of a table."""
    first = min(right, key=lambda fragment: fragment.x0)
    walls = sorted(rule.at for rule in page.verticals if rule.start < first.middle < rule.end)
    return len(walls) >= MIN_WALLS and walls[0] < first.x0 - 3 * first.size and first.x1 < walls[-1]


def _continues_rows(left: list[Fragment], right: list[Fragment]) -> bool:
    """Whether the right side begins with further figures of the left side's rows."""
    ends = [f.y1 for f in left if f.is_figure]
    level = [f for f in sorted(right, key=lambda f: f.x0) if any(abs(f.y1 - y) < SAME_BASELINE for y in ends)]
    rows = {round(f.y1): [o for o in level if abs(o.y1 - f.y1) < SAME_BASELINE][:2] for f in level}
    return bool(rows) and all(row[0].is_figure and row[-1].shape != Shape.WORDS for row in rows.values())


def _cuts_top_off_table(left: list[Fragment], right: list[Fragment]) -> bool:
    """Whether the gutter between two columns of text runs on into a table under both, as far as its first rule."""
    lines = spans_to_lines([fragment.span for fragment in right])
    numbers = {id(f.span) for f in right if f.shape != Shape.WORDS}
    rows = [line for line in lines if sum(id(span) in numbers for span in line) > 1]
    if not rows or rows[-1] is not lines[-1] or any(id(line[0]) not in numbers for line in rows):
        return False
    return any(f.shape == Shape.WORDS and abs(f.y1 - rows[-1][0].y1) < SAME_BASELINE for f in left) and len(rows) < 4


def _follows_rows(side: list[Fragment], rows: list[float]) -> bool:
    """Whether a side without figures has an entry for nearly every row, as labels in a second language do."""
    prose = {id(span) for span in paragraph_lines([fragment.span for fragment in side])}
    entries = [f.y1 for f in side if id(f.span) not in prose]
    return _shared(rows, entries) >= 0.6 * len(rows) > 0.6


def _is_list_beside(page: Page, words: list[Fragment], table: list[Fragment]) -> bool:
    """Whether words that keep step with a table's rows are a list of their own, and no column of it."""
    rows = _figure_baselines(table)
    entries = [f for f in words if f.shape == Shape.WORDS and rows[0] - f.size < f.y1 < rows[-1] + f.size]
    labels = [f for f in table if f.shape == Shape.WORDS and f.folded[0].isalpha() and f.y1 > rows[0] - f.size]
    if len(rows) < 2 or len(entries) < len(rows) / 2 or not _has_labels(table, rows) or len(labels) < len(rows) / 2:
        return False
    if _is_chinese(entries) != _is_chinese(labels):  # a translation
        return False
    em, extents = entries[0].size, [(min(f.x0 for f in side), max(f.x1 for f in side)) for side in (words, table)]
    rules = [rule for rule in page.horizontals if min(f.y0 for f in table) - 2 * em < rule.at < rows[-1] + em]
    if any(overlap(r.start, r.end, *extents[0]) > em and overlap(r.start, r.end, *extents[1]) > -em for r in rules):
        return False
    listed = sum(BULLET.match(f.folded) is not None or ":" in f.folded for f in entries)
    return _is_ruled_alone(page, table) or listed > max(2, 0.8 * len({round(f.y1) for f in entries}))


def _is_chinese(fragments: list[Fragment]) -> bool:
    return sum(CJK.search(fragment.folded) is not None for fragment in fragments) > len(fragments) / 2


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
    return headed and _shared(*rows) < 0.5 * max(map(len, rows))


def _width(side: list[Fragment]) -> float:
    return max(f.x1 for f in side) - min(f.x0 for f in side)


def _figure_baselines(fragments: list[Fragment]) -> list[float]:
    """The "30," that wraps from a heading's date makes no row."""
    ys = sorted(f.y1 for f in fragments if f.shape == Shape.AMOUNT and not _WRAPPED_DAY.fullmatch(f.folded))
    return [y for before, y in pairwise([float("-inf"), *ys]) if y - before > SAME_BASELINE]


def _shared(ys: list[float], others: list[float]) -> int:
    return sum(any(abs(y - other) < SAME_BASELINE for other in others) for y in ys)


def _has_labels(side: list[Fragment], rows: list[float]) -> bool:
    """Whether most rows begin with words, and not the same few words over and over as a column of kinds does."""
    edge = min(f.x0 for f in side)
    words = [f for f in side if f.shape == Shape.WORDS and f.x0 < edge + 7 * f.size and not _DATED.fullmatch(f.folded)]
    labels = [next((f.folded for f in words if abs(f.y1 - y) < 0.8 * f.size), None) for y in rows]
    found = [label for label in labels if label]
    return len(found) >= 0.5 * len(rows) and len(set(found)) >= 0.3 * len(found)


def _is_ruled_alone(page: Page, side: list[Fragment]) -> bool:
    """Whether rules or shaded bands run from this side's labels to its last figures, and no further."""
    x0, y0, x1, y1 = Box.around(Box(f.x0, f.y0, f.x1, f.y1) for f in side)
    ends = [f.x1 for f in side if f.shape == Shape.AMOUNT]
    bands = join_segments([(bottom, left, right) for left, _, right, bottom in page.fills])
    rules = [r for r in page.horizontals + bands if y0 < r.at < y1 + RULE_SLACK and abs(r.start - x0) < RULE_SLACK]
    return sum(min(ends) < rule.end < x1 + 2 * RULE_SLACK for rule in rules) > 1
