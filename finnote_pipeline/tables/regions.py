"""Lay a report out: grids from every tier, the lines around them, and its outline."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from finnote_pipeline.layout.outline import outline
from finnote_pipeline.layout.page_texts import report_language
from finnote_pipeline.layout.reading_order import order_blocks
from finnote_pipeline.layout.running import split_running
from finnote_pipeline.model.document import Document, PageFlow
from finnote_pipeline.model.page import Page, ParsedReport, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless import WEIGHTS, find_borderless
from finnote_pipeline.tables.ruled import find_ruled
from finnote_pipeline.tables.stranded import find_stranded_header
from finnote_pipeline.tables.templates import match_templates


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
        pinned = match_templates(page, spans)
        found.append(
            _PageGrids(
                page, spans, grids, pinned + find_borderless(page, _outside(spans, pinned), grids + pinned, weights)
            )
        )
    for before, after in pairwise(found):
        _add_stranded_header(before, after, weights)
    pages = []
    for (page, spans, grids, borderless), (running, _) in zip(found, margins, strict=True):
        blocks = order_blocks(page, _outside(spans, borderless), grids + borderless)
        pages.append(PageFlow(page.number, page.width, page.height, page.frame, running, blocks))
    language = report_language(pages)
    sections = outline(pages, bilingual=language == "bilingual")
    return Document(report_id, parsed.page_count, pages, language, sections, parsed.unread)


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
    for grid in grids:
        spans = [s for s in spans if not grid.box.contains((s.x0 + s.x1) / 2, (s.y0 + s.y1) / 2)]
    return spans
