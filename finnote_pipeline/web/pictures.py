"""Pictures of the stored reports' pages."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import pymupdf

from finnote_pipeline.errors import NotFoundError
from finnote_pipeline.outputs.page_images import render_page
from finnote_pipeline.pages.opening import open_report
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.storage.home import Home

LONGEST_SIDE = 5000  # pixels: six times an A4 page


class Pictures:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()  # PyMuPDF is not safe in threads
        self._file = lru_cache(256)(self._checked_file)

    def size(self, report_id: str, number: int) -> tuple[float, float]:
        with self._page(report_id, number) as page:
            return page.rect.width, page.rect.height

    def png(self, report_id: str, number: int, zoom: float) -> bytes:
        with self._page(report_id, number) as page:
            picture = render_page(page, zoom, LONGEST_SIDE)
        picture.save(data := io.BytesIO(), "PNG", compress_level=1)
        return data.getvalue()

    @contextmanager
    def _page(self, report_id: str, number: int) -> Iterator[pymupdf.Page]:
        path = self._file(report_id)
        with self._lock, open_report(path) as document:
            if not 1 <= number <= document.page_count:
                raise NotFoundError(f"the report ends at page {document.page_count}")
            yield document[number - 1]

    def _checked_file(self, report_id: str) -> Path:
        if not (report_id.isalnum() and self._home.store.registration(report_id).exists()):
            raise NotFoundError(f"the store has no file of the report '{report_id}'")
        return find_report(self._home, report_id).pdf()
