"""Lay a report out: grids from every tier, the lines around them, and its outline."""

from pathlib import Path

from finnote_pipeline.layout.outline import outline
from finnote_pipeline.layout.page_texts import report_language
from finnote_pipeline.layout.reading_order import order_blocks
from finnote_pipeline.layout.running import split_running
from finnote_pipeline.model.document import Document, PageFlow
from finnote_pipeline.model.page import ParsedReport, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless import WEIGHTS, find_borderless
from finnote_pipeline.tables.ruled import find_ruled
from finnote_pipeline.tables.templates import match_templates


def find_regions(report_id: str, parsed: ParsedReport, weights: Path | None = WEIGHTS) -> Document:
    """Without `weights`, borderless tables are found by alignment alone."""
    ruled = [find_ruled(page) for page in parsed.pages]
    margins = split_running(parsed.pages, [spans for _, spans in ruled])
    pages = []
    for page, (grids, _), (running, spans) in zip(parsed.pages, ruled, margins, strict=True):
        pinned = match_templates(page, spans)
        borderless = pinned + find_borderless(page, _outside(spans, pinned), grids + pinned, weights)
        blocks = order_blocks(page, _outside(spans, borderless), grids + borderless)
        pages.append(PageFlow(page.number, page.width, page.height, page.frame, running, blocks))
    language = report_language(pages)
    sections = outline(pages, bilingual=language == "bilingual")
    return Document(report_id, parsed.page_count, pages, language, sections, parsed.unread)


def _outside(spans: list[Span], grids: list[Grid]) -> list[Span]:
    for grid in grids:
        spans = [s for s in spans if not grid.box.contains((s.x0 + s.x1) / 2, (s.y0 + s.y1) / 2)]
    return spans
