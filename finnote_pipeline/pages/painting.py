"""All that a page paints, in order, whether or not it can be seen. Coordinates are those of the unrotated page."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.pages.tracing import PaintedImage, Trace, trace_page

Path = dict[str, Any]  # an entry of PyMuPDF's get_cdrawings

MAX_IMAGE_PIXELS = 150_000_000  # an A4 sheet at 1,200 dpi has fewer
_EVERYWHERE = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)


class AbsurdImageError(Exception):
    """Decoding the page's image would exhaust the memory."""


@dataclass(frozen=True)
class Painting:
    page: pymupdf.Page
    rotation: int
    bounds: Box
    traces: list[Trace]
    paths: list[Path]
    images: list[PaintedImage]
    comments: set[int]  # the seqnos of the text that annotations add


def read_painting(page: pymupdf.Page) -> Painting:
    with _unrotated(page) as rotation:
        traces, images = trace_page(page, mupdf.fz_run_page)
        comments = _comments(page, traces) if page.first_annot else set()
        return Painting(page, rotation, Box(*page.rect), traces, page.get_cdrawings(), images, comments)


@contextmanager
def _unrotated(page: pymupdf.Page) -> Iterator[int]:
    if rotation := page.rotation:
        page.set_rotation(0)
    try:
        yield rotation
    finally:
        if rotation:
            page.set_rotation(rotation)


def _comments(page: pymupdf.Page, traces: list[Trace]) -> set[int]:
    """A page paints its contents, then its annotations, then its form fields."""
    annotations, fields = (
        len(trace_page(page, run)[0]) for run in (mupdf.fz_run_page_annots, mupdf.fz_run_page_widgets)
    )
    return {trace["seqno"] for trace in traces[len(traces) - fields - annotations : len(traces) - fields]}


def record(page: pymupdf.Page) -> Any:
    """Replaying a page is cheaper than interpreting it again.

    It is recorded inside a tile, where MuPDF drops nothing that is blank, so that it keeps every operation of text.
    """
    recording = mupdf.fz_new_display_list(_EVERYWHERE)
    device = mupdf.fz_new_list_device(recording)
    mupdf.fz_begin_tile(device, _EVERYWHERE, _EVERYWHERE, 1, 1, mupdf.FzMatrix())
    with _unrotated(page):
        mupdf.fz_run_page(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_end_tile(device)
    mupdf.fz_close_device(device)
    return recording


def replay(recording: Any, device: Any) -> None:
    """The device is first told of the tile around the page."""
    mupdf.fz_run_display_list(recording, device, mupdf.FzMatrix(), _EVERYWHERE, mupdf.FzCookie())
    mupdf.fz_close_device(device)


def refuse_absurd_images(images: list[PaintedImage]) -> None:
    for _, width, height, _ in images:
        if width * height > MAX_IMAGE_PIXELS:
            limit = MAX_IMAGE_PIXELS // 1_000_000
            raise AbsurdImageError(f"an image of {width} by {height} pixels, over the limit of {limit} megapixels")
