"""Find the tables of a page that have no full grid of rules."""

from finnote_pipeline.detection.borderless.fragments import spans_to_fragments
from finnote_pipeline.detection.borderless.grid import region_to_grid
from finnote_pipeline.detection.borderless.panes import split_into_panes
from finnote_pipeline.detection.borderless.regions import find_regions
from finnote_pipeline.detection.borderless.sheet import Sheet
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Grid


def find_borderless(page: Page, spans: list[Span], ruled: list[Grid]) -> list[Grid]:
    """The grids among the spans that no ruled grid holds."""
    fragments = spans_to_fragments(spans)
    if sum(fragment.is_figure for fragment in fragments) < 1:
        return []
    grids: list[Grid] = []
    for pane in split_into_panes(page, fragments):
        sheet = Sheet(page, pane)
        grids += filter(None, (region_to_grid(sheet, region) for region in find_regions(sheet)))
    return grids
