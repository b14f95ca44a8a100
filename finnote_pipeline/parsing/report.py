"""Read a report file page by page."""

from collections.abc import Callable
from pathlib import Path

import pymupdf

from finnote_pipeline.model.page import Page, ParsedReport, UnreadPage
from finnote_pipeline.parsing.opening import open_report
from finnote_pipeline.parsing.text_layer import read_text_layer

Progress = Callable[[int, int], None]  # pages done, and pages in all


def parse_report(path: Path, ocr_cache: Path | None = None, progress: Progress | None = None) -> ParsedReport:
    pages: list[Page] = []
    unread: list[UnreadPage] = []
    with open_report(path) as document:
        page: pymupdf.Page
        for page in document:
            read = read_text_layer(page, page.get_texttrace(), page.get_cdrawings())
            if not read[0].spans and page.get_images():
                unread.append(UnreadPage(page.number + 1, "an image with no text layer"))
            pages += read
            if progress:
                progress(page.number + 1, document.page_count)
        return ParsedReport(document.page_count, pages, unread)
