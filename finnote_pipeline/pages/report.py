"""Read a report file page by page: from its text layer where that can be believed, and otherwise by OCR."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, ParsedReport, UnreadPage
from finnote_pipeline.pages.limits import DrawingLimit
from finnote_pipeline.pages.ocr.font_audit import Font, note_fonts, suspects
from finnote_pipeline.pages.ocr.routing import Scan, find_scans
from finnote_pipeline.pages.opening import open_report
from finnote_pipeline.pages.painting import AbsurdImageError
from finnote_pipeline.pages.text_layer import read_text_layer
from finnote_pipeline.pages.visibility import read_visible

PageProgress = Callable[[int, int], None]  # pages done, and pages in all
_PAGES_BETWEEN_PURGES = 400  # of MuPDF's cache, where a file joined from many keeps the fonts of each


def parse_report(path: Path, ocr_cache: Path | None = None, progress: PageProgress | None = None) -> ParsedReport:
    with open_report(path) as document:
        reader = _ReportReader(document, ocr_cache, progress or (lambda done, total: None))
        reader.read_text_layers()
        reader.correct_lying_fonts()
        reader.read_scans()
        pages = [page for directions in reader.pages.values() for page in directions]
        return ParsedReport(document.page_count, pages, reader.unread)


def _share_values(pages: list[Page]) -> None:
    """Most of a long report's memory is the positions of its characters, and the same ones recur on every page."""
    share: Any = {}.setdefault
    for span in (span for page in pages for span in page.spans):
        span.edges[:] = map(share, span.edges, span.edges)
        values = span.x0, span.y0, span.x1, span.y1, span.size, span.font
        span.x0, span.y0, span.x1, span.y1, span.size, span.font = map(share, values, values)


class _ReportReader:
    def __init__(self, document: pymupdf.Document, ocr_cache: Path | None, progress: PageProgress) -> None:
        self.pages: dict[int, list[Page]] = {}
        self.unread: list[UnreadPage] = []
        self._document, self._ocr_cache, self._progress = document, ocr_cache, progress
        self._fonts: dict[str, Font] = {}
        self._scans: dict[int, list[Scan]] = {}  # of the pages that wait for OCR

    def read_text_layers(self) -> None:
        limit = DrawingLimit()
        for number, page in enumerate(self._document.pages(), 1):
            if number % _PAGES_BETWEEN_PURGES == 0:
                pymupdf.TOOLS.store_shrink(100)
                _share_values([self.pages[at][0] for at in range(max(number - _PAGES_BETWEEN_PURGES, 1), number)])
            limit.check(page)
            try:
                visible = read_visible(page)
                self.pages[number] = read_text_layer(visible)
                scans = find_scans(visible, self.pages[number])
            except AbsurdImageError as error:
                self.pages.setdefault(number, [Page(number, page.rect.width, page.rect.height)])
                self.unread.append(UnreadPage(number, str(error)))
                continue
            if scans:
                self._scans[number] = scans
            if all(scan.is_pasted for scan in scans):
                note_fonts(self._fonts, number, visible.traces)
            del visible  # while it is still in the processor's cache, and so that the next page reuses its memory
            self._report_progress()

    def correct_lying_fonts(self) -> None:
        doubted = {name: glyphs for name, font in self._fonts.items() if (glyphs := suspects(font))}
        if not doubted:
            return
        from finnote_pipeline.pages.ocr.font_repair import repair_fonts

        repair = repair_fonts(self._document, self._fonts, doubted, self._ocr_cache)
        for number in repair.pages:
            page = self._document[number - 1]
            visible = read_visible(page)
            repair.apply(visible.traces)
            self.pages[number] = read_text_layer(visible)
            if number in repair.beyond_repair:
                self._scans[number] = [Scan(number, Box(*page.rect))]

    def read_scans(self) -> None:
        if 2 * len(self._scans) <= len(self.pages):
            self._scans = {number: scans for number, scans in self._scans.items() if not scans[0].is_cover}
        if wanted := [scan for number in sorted(self._scans) for scan in self._scans[number]]:
            from finnote_pipeline.pages.ocr.scans import pasted_into, read_scans

            for scan, read in zip(wanted, read_scans(self._document, wanted, self._ocr_cache), strict=True):
                self.pages[scan.page] = pasted_into(self.pages[scan.page], read) if scan.is_pasted else [read]
                if not scan.is_pasted and not read.spans:
                    self.unread.append(UnreadPage(scan.page, "a scan with nothing legible on it"))
                if scan is self._scans[scan.page][-1]:
                    del self._scans[scan.page]
                    self._report_progress()
            self._proofread()
        self._report_progress()

    def _proofread(self) -> None:
        from finnote_pipeline.pages.ocr.own_words import OwnWords

        pages = [page for directions in self.pages.values() for page in directions]
        words = OwnWords(pages)
        for span in (span for page in pages for span in page.spans if span.confidence < 1):
            words.mend(span)

    def _report_progress(self) -> None:
        self._progress(len(self.pages) - len(self._scans), self._document.page_count)
