"""Part a table from the text column or the other table that stands beside it."""

import re
from functools import partial
from itertools import pairwise

from finnote_pipeline.detection.borderless.fragments import Fragment, Kind
from finnote_pipeline.layout.gutters import cut_at_gutters
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.model.page import Page

SPREAD_WIDTH = 1000.0  # points
SAME_BASELINE = 1.5  # points
MIN_WORD_EMS = 3.0
_SENTENCE_BREAK = re.compile(r"[，。]|[a-z]{5}\. [A-Z]")


def split_into_panes(page: Page, fragments: list[Fragment]) -> list[list[Fragment]]:
    return cut_at_gutters(fragments, _is_wordy, partial(_are_apart, page), page.horizontals)


def _is_wordy(fragment: Fragment) -> bool:
    return fragment.kind == Kind.WORDS and fragment.x1 - fragment.x0 > MIN_WORD_EMS * fragment.size


def _are_apart(page: Page, left: list[Fragment], right: list[Fragment]) -> bool:
    gutter = max(f.x1 for f in left), min(f.x0 for f in right)
    left_rows, right_rows = _figure_baselines(left), _figure_baselines(right)
    if not left_rows and not right_rows:
        return False
    own_labels = _labelled_share(right, right_rows, gutter[1]) > 0.6
    if right_rows and not own_labels:
        return False
    if page.width > SPREAD_WIDTH and gutter[0] < page.width / 2 < gutter[1]:
        return True
    if left_rows and right_rows:
        shared = _shared(left_rows, right_rows) / max(len(left_rows), len(right_rows))
        halves = abs(sum(gutter) - min(f.x0 for f in left) - max(f.x1 for f in right)) < 0.2 * page.width
        wide = min(gutter[0] - min(f.x0 for f in left), max(f.x1 for f in right) - gutter[1]) > 0.25 * page.width
        return (
            (wide and shared < 0.5)
            or (wide and halves and _has_twin_headers(left, right))
            or _has_prose(left, right_rows, left_rows)
            or _has_prose(right, left_rows, right_rows)
        )
    return _has_prose(left, right_rows, left_rows) if right_rows else _has_prose(right, left_rows, right_rows)


def _figure_baselines(fragments: list[Fragment]) -> list[float]:
    ys = sorted(fragment.y1 for fragment in fragments if fragment.kind == Kind.AMOUNT)
    return [y for before, y in pairwise([float("-inf"), *ys]) if y - before > SAME_BASELINE]


def _shared(ys: list[float], others: list[float]) -> int:
    return sum(any(abs(y - other) < SAME_BASELINE for other in others) for y in ys)


def _labelled_share(fragments: list[Fragment], rows: list[float], edge: float) -> float:
    labels = [f.y1 for f in fragments if f.kind == Kind.WORDS and f.x0 < edge + 7 * f.size]
    return _shared(rows, labels) / len(rows) if rows else 0.0


def _has_twin_headers(left: list[Fragment], right: list[Fragment]) -> bool:
    """The two halves of a balance sheet repeat their column headings, and each has labels of its own."""
    names = []
    for side in (left, right):
        top = min(f.y0 for f in side if f.kind == Kind.AMOUNT)
        names.append({f.folded for f in side if f.y1 < top and not f.is_figure})
        edge = min(f.x0 for f in side)
        labels = [f.folded for f in side if f.y0 >= top - 1 and f.kind == Kind.WORDS and f.x0 < edge + 4 * f.size]
        if len(set(labels)) < max(6, 0.7 * len(labels)):
            return False
    return len(names[0] & names[1]) > 1


def _has_prose(side: list[Fragment], rows: list[float], own_rows: list[float]) -> bool:
    """Whether paragraphs run beside the other side's figures, taking no notice of its rows."""
    spans = paragraph_lines([fragment.span for fragment in side])
    prose = [span.y1 for span in spans]
    if len(prose) < 3 or _shared(prose, own_rows) * 4 > len(prose):
        return False
    if _shared(rows, [fragment.y1 for fragment in side]) < 0.6 * len(rows):
        return len(prose) * 3 > len(side) or len(prose) > 7
    sentences = sum(_SENTENCE_BREAK.search(span.text) is not None for span in spans)
    return sentences > 2 and len(prose) * 2 > len(side)
