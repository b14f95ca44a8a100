"""Read a report file page by page: from its text layer where that can be believed, and otherwise by OCR."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pymupdf

from finnote_pipeline.model.page import Page, ParsedReport, UnreadPage
from finnote_pipeline.ocr.routing import AbsurdImageError, Router, Scan
from finnote_pipeline.parsing.opening import open_report
from finnote_pipeline.parsing.text_layer import read_text_layer

Progress = Callable[[int, int], None]  # pages done, and pages in all


def parse_report(path: Path, ocr_cache: Path | None = None, progress: Progress | None = None) -> ParsedReport:
    pages: dict[int, list[Page]] = {}
    scans: list[Scan] = []
    unread: list[UnreadPage] = []
    router = Router()
    with open_report(path) as document:
        done = 0

        def finish_page() -> None:
            nonlocal done
            done += 1
            if progress:
                progress(done, document.page_count)

        for number, page in enumerate(document, 1):
            traces, paths = page.get_texttrace(), page.get_cdrawings()
            pages[number] = read_text_layer(page, traces, paths)
            try:
                scans += router.scans(page, pages[number], paths)
            except AbsurdImageError as error:
                unread.append(UnreadPage(number, str(error)))
            if not scans or scans[-1].page != number:
                finish_page()
        if scans:
            unread += _read_scans(document, scans, pages, ocr_cache, finish_page)
        return ParsedReport(document.page_count, [page for read in pages.values() for page in read], unread)


def _read_scans(
    document: pymupdf.Document,
    scans: list[Scan],
    pages: dict[int, list[Page]],
    ocr_cache: Path | None,
    finish_page: Callable[[], None],
) -> list[UnreadPage]:
    """Put what OCR reads into `pages`. Returns the scans that it could make nothing of."""
    from finnote_pipeline.ocr.scans import pasted_into, read_scans

    left = Counter(scan.page for scan in scans)
    mostly_text = 2 * len(left) <= len(pages)
    wanted = [scan for scan in scans if not (scan.is_cover and mostly_text)]
    for _ in range(len(scans) - len(wanted)):
        finish_page()
    unread = []
    for scan, read in zip(wanted, read_scans(document, wanted, ocr_cache), strict=True):
        if scan.is_pasted:
            pages[scan.page] = pasted_into(pages[scan.page], read)
        elif read.spans:
            pages[scan.page] = [read]
        else:
            unread.append(UnreadPage(scan.page, "a scan with nothing legible on it"))
        left[scan.page] -= 1
        if not left[scan.page]:
            finish_page()
    return unread
