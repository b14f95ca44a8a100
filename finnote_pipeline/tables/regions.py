"""Lay a report out: grids from every tier, the lines around them, and its outline."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from finnote_pipeline.language.figures import is_amount, is_year
from finnote_pipeline.layout.outline import outline
from finnote_pipeline.layout.page_texts import report_language
from finnote_pipeline.layout.reading_order import order_blocks
from finnote_pipeline.layout.running import split_running
from finnote_pipeline.model.document import Document, PageFlow
from finnote_pipeline.model.page import Page, ParsedReport, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.lines import outside
from finnote_pipeline.tables.borderless import WEIGHTS, find_borderless
from finnote_pipeline.tables.borderless.words.walled import with_unruled_rows
from finnote_pipeline.tables.ruled import find_ruled
from finnote_pipeline.tables.stranded import find_stranded_header
from finnote_pipeline.tables.templates import match_templates

HEADER_GAP = 48.0  # points: two label rows may stand between a header and its first figures


class _PageGrids(NamedTuple):
    page: Page
    spans: list[Span]  # outside the ruled grids and the running lines
    ruled: list[Grid]
    borderless: list[Grid]


def find_regions(report_id: str, parsed: ParsedReport, weights: Path | None = WEIGHTS) -> Document:
    """Without `weights`, borderless tables are found by alignment alone."""
    ruled = [find_ruled(page) for page in parsed.pages]
    margins = split_running(parsed.pages, [spans for _, spans in ruled])
    found: list[_PageGrids] = []
    for page, (grids, _), (_, spans) in zip(parsed.pages, ruled, margins, strict=True):
        grids = [with_unruled_rows(page, grid) for grid in grids]
        pinned = match_templates(page, spans)
        borderless = find_borderless(page, _outside(spans, pinned), grids + pinned, weights)
        if boxed := [grid for grid in grids if _is_boxed_header(grid, borderless)]:
            spans = spans + [span for span in page.spans if any(grid.box.contains(*span.box.centre) for grid in boxed)]
            spans.sort(key=lambda span: (span.y1, span.x0))
            grids = [grid for grid in grids if grid not in boxed]
            borderless = find_borderless(page, _outside(spans, pinned), grids + pinned, weights)
        found.append(_PageGrids(page, spans, grids, pinned + borderless))
    for before, after in pairwise(found):
        _add_stranded_header(before, after, weights)
    pages = []
    for (page, spans, grids, borderless), (running, _) in zip(found, margins, strict=True):
        blocks = order_blocks(page, _outside(spans, borderless), grids + borderless)
        pages.append(PageFlow(page.number, page.width, page.height, page.frame, running, blocks))
    language = report_language(pages)
    sections = outline(pages, language)
    return Document(report_id, parsed.page_count, pages, language, sections, parsed.unread)


def _is_boxed_header(ruled: Grid, borderless: list[Grid]) -> bool:
    """Whether rules box in only the header of the borderless rows under them, which then have none but their units."""
    below = [
        grid for grid in borderless if ruled.box.grown(HEADER_GAP).overlaps(grid.box) and grid.box.y0 > ruled.box.y0
    ]
    headings = [cell.text for grid in below for cell in grid.cells if cell.row < (grid.header_rows or 0)]
    return (
        bool(below)
        and all(len(text) < 5 and not is_year(text) for text in headings)
        and not any(is_amount(cell.text) for cell in ruled.cells)
    )


def _add_stranded_header(before: _PageGrids, after: _PageGrids, weights: Path | None) -> None:
    first = min(after.borderless + after.ruled, key=lambda grid: grid.box.y0, default=None)
    if first is None or first.method not in ("aligned", "model"):
        return
    floor = max((grid.box.y1 for grid in before.ruled + before.borderless), default=0.0)
    foot = [span for span in before.spans if span.y0 > floor]
    parts = find_stranded_header(
        before.page, foot, after.page, after.spans, first, lambda page: find_borderless(page, page.spans, [], weights)
    )
    if parts:
        before.borderless.append(parts[0])
        after.borderless[after.borderless.index(first)] = parts[1]


def _outside(spans: list[Span], grids: list[Grid]) -> list[Span]:
    return outside(spans, (grid.box for grid in grids))
