"""Read the scanned parts of a report, several pages at a time, and put them among its text."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pymupdf
from msgspec.structs import astuple, replace

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Page, Rule, Span
from finnote_pipeline.pages.glyphs import BLANKS, INVISIBLE
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.pages.ocr import cache
from finnote_pipeline.pages.ocr.picture import Letter, Picture, render
from finnote_pipeline.pages.ocr.routing import Scan
from finnote_pipeline.pages.ocr.separators import mend_wrapped
from finnote_pipeline.pages.painting import read_painting

MAX_THREADS = 6  # each takes about 150 MB


def read_scans(document: pymupdf.Document, scans: list[Scan], ocr_cache: Path | None) -> Iterator[Page]:
    """A page for each scan, in order. PyMuPDF stays on this thread; OpenCV and onnxruntime release the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = min(cores or 1, MAX_THREADS)
    waiting: deque[Future[Page]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for scan in scans:
            page = document[scan.page - 1]
            waiting.append(pool.submit(_read, scan, render(page, scan.area), _foreign_letters(page), ocr_cache))
            pymupdf.TOOLS.store_shrink(100)  # or it keeps each page's decoded image
            if len(waiting) >= threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _read(scan: Scan, picture: Picture, foreign: list[Letter], ocr_cache: Path | None) -> Page:
    entry = cache.entry_for(ocr_cache, picture, foreign, scan.is_pasted)
    page = cache.load(entry, Page)
    if page is None:
        from finnote_pipeline.pages.ocr.page import read_picture

        page = read_picture(picture, foreign, only_table=scan.is_pasted)
        cache.save(entry, page)
    mend_wrapped(page)
    return replace(page, number=scan.page)


def _foreign_letters(page: pymupdf.Page) -> list[Letter]:
    """Another program's OCR is text that is invisible, or that lies under the scan."""
    painting, shown = read_painting(page), page.rotation_matrix
    covered = max((image.seqno for image in painting.images if image.box.area > painting.bounds.area / 2), default=0)
    return [
        (chr(code), centre.x, centre.y)
        for trace in painting.traces
        if trace["type"] == INVISIBLE or trace["opacity"] == 0 or trace["seqno"] < covered
        for code, _, _, box in trace["chars"]
        if code not in BLANKS and chr(code).isprintable()
        for centre in [pymupdf.Point(Box(*box).centre) * shown]
    ]


def pasted_into(text: list[Page], table: Page) -> list[Page]:
    """The page's text with a pasted table in its place, so that the table keeps its heading and caption."""
    if not table.spans:
        return text
    page = text[0]
    turn = pymupdf.Matrix(*astuple(table.frame)) * ~pymupdf.Matrix(*astuple(page.frame))
    if turn.a < 0.9 or turn.a > 1.1:
        return [*text, table]
    # Rows must stay level, so the table is moved and its skew is dropped.
    x0, y0, x1, y1 = Frame(*turn).map(Box(0, 0, table.width, table.height))
    right, down = (x0 + x1 - table.width) / 2, (y0 + y1 - table.height) / 2
    spans = [_moved(span, right, down) for span in table.spans]
    spans = [span for span in spans if not any(own.box.contains(*span.box.centre) for own in page.spans)]
    across = [Rule(rule.at + down, rule.start + right, rule.end + right) for rule in table.horizontals]
    upright = [Rule(rule.at + right, rule.start + down, rule.end + down) for rule in table.verticals]
    joined = replace(
        page,
        spans=[span for line in spans_to_lines(page.spans + spans) for span in line],
        horizontals=sorted(page.horizontals + across, key=lambda rule: rule.at),
        verticals=sorted(page.verticals + upright, key=lambda rule: rule.at),
    )
    return [joined, *text[1:]]


def _moved(span: Span, right: float, down: float) -> Span:
    edges = [edge + right for edge in span.edges]
    return replace(span, x0=edges[0], y0=span.y0 + down, x1=edges[-1], y1=span.y1 + down, edges=edges)
