"""Find the tables of a page that have no full grid of rules."""

import re
from bisect import bisect
from functools import reduce
from pathlib import Path
from statistics import median

from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless.broken_numbers import mend_numbers
from finnote_pipeline.tables.borderless.fragments import Fragment, spans_to_fragments
from finnote_pipeline.tables.borderless.graph import build_graph
from finnote_pipeline.tables.borderless.grid import region_to_grid
from finnote_pipeline.tables.borderless.pane import Pane
from finnote_pipeline.tables.borderless.predictions import NetworkPredictions, Predictions
from finnote_pipeline.tables.borderless.regions import find_regions
from finnote_pipeline.tables.borderless.rivals import may_be_words, settle
from finnote_pipeline.tables.borderless.shapes import Shape
from finnote_pipeline.tables.borderless.side_by_side import split_into_panes
from finnote_pipeline.tables.borderless.spread_letters import gather_spread_letters
from finnote_pipeline.tables.borderless.words import find_word_tables, has_columns

WEIGHTS = Path(__file__).with_name("structure.onnx")
MAX_NODES = 2500  # the graph takes memory by the square, so a denser page is left to the alignment of figures
TAB_ZONE, TAB_SIZE = 0.09, 1.35  # of the page's width, and of the usual size of its type
SIGNPOST_WIDTH, SIGNPOST_HEIGHT = 0.14, 0.2  # of the page's
MIN_SMALL_FIGURES = 3  # a page's number and a note's make no table
MIN_LINES_OF_WORDS = 3
# A span that ends in a number, or is one with a short unit. Most pages of text have none, and are left at once.
_STANDS_ALONE = re.compile(r"\d[ %)）*]*$|^\D{0,4}\d[\d,.]{2,}\D{0,8}$")


def find_borderless(page: Page, spans: list[Span], ruled: list[Grid], weights: Path | None = WEIGHTS) -> list[Grid]:
    """The grids among the spans that no ruled grid holds. Without `weights`, alignment works alone."""
    if not (has_columns(spans) or any(_STANDS_ALONE.search(span.text) for span in spans)):
        return []
    fragments = spans_to_nodes(page, spans)
    grids = _find_figure_tables(page, fragments, ruled, weights) if _has_figures(fragments) else []
    if len(fragments) > MAX_NODES:
        return grids
    taken = [grid.box for grid in ruled] + [grid.box for grid in grids if not may_be_words(grid)]
    return reduce(settle, find_word_tables(page, fragments, taken), grids)


def _find_figure_tables(page: Page, fragments: list[Fragment], ruled: list[Grid], weights: Path | None) -> list[Grid]:
    predictions = Predictions()
    if weights and len(fragments) <= MAX_NODES:
        predictions = NetworkPredictions(build_graph(page, fragments), weights)
    grids: list[Grid] = []
    for side in split_into_panes(page, fragments, predictions):
        for stretch in _between_grids(side, ruled):
            pane = Pane(page, stretch, predictions)
            grids += filter(None, (region_to_grid(pane, region) for region in find_regions(pane)))
    return grids


def spans_to_nodes(page: Page, spans: list[Span]) -> list[Fragment]:
    fragments = mend_numbers(
        spans_to_fragments(gather_spread_letters(page, _without_tabs(page, _without_signpost(page, spans))))
    )
    for index, fragment in enumerate(fragments):
        fragment.index = index
    return fragments


def _without_signpost(page: Page, spans: list[Span]) -> list[Span]:
    """A few short lines at the top of the left margin, clear of all else, may name the chapter."""
    margin = [span for span in spans if span.x1 < SIGNPOST_WIDTH * page.width]
    if len(margin) < MIN_LINES_OF_WORDS or margin[-1].y1 > SIGNPOST_HEIGHT * page.height:
        return spans
    edge = max(span.x1 for span in margin)
    others = [span for span in spans if span.x1 > edge]
    return others if all(span.x0 > edge for span in others) and any(s.y0 > page.height / 2 for s in others) else spans


def _without_tabs(page: Page, spans: list[Span]) -> list[Span]:
    """A chapter's number may be printed large at the page's edge, level with a row."""
    edge = TAB_ZONE * page.width
    tabs = [s for s in spans if len(s.text) < 3 and s.text.isdigit() and not edge < s.x0 < page.width - edge]
    usual = median(span.size for span in spans) if tabs else 0.0
    large = {id(tab) for tab in tabs if tab.size > TAB_SIZE * usual}
    return [span for span in spans if id(span) not in large] if large else spans


def _has_figures(fragments: list[Fragment]) -> bool:
    small = sum(fragment.is_figure for fragment in fragments)
    return small >= MIN_SMALL_FIGURES or any(fragment.shape == Shape.AMOUNT for fragment in fragments)


def _between_grids(pane: list[Fragment], ruled: list[Grid]) -> list[list[Fragment]]:
    """No table reaches across a ruled one."""
    x0, x1 = min(f.x0 for f in pane), max(f.x1 for f in pane)
    boxes = [grid.box for grid in ruled]
    blocking = [b for b in boxes if b[0] < x1 and b[2] > x0 and not any(b[1] < f.middle < b[3] for f in pane)]
    tops = sorted(box[1] for box in blocking)
    stretches: dict[int, list[Fragment]] = {}
    for fragment in pane:
        stretches.setdefault(bisect(tops, fragment.middle), []).append(fragment)
    return list(stretches.values())
