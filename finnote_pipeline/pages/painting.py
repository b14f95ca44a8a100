"""All that a page paints, in order, whether or not it can be seen. Coordinates are those of the unrotated page."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import pymupdf
from pymupdf import extra, mupdf

from finnote_pipeline.model.box import Box

# An entry of PyMuPDF's get_texttrace, whose opacity includes that of its groups, and with three more keys:
# "order" counts the page's operations of text; "clip" is the box that it is clipped to, or None; "is_masked" says that
# a mask, a blend or a clip that is no rectangle may hide it too.
Trace = dict[str, Any]
Glyph = tuple[
    int, int, tuple[float, float], Box
]  # an entry of a trace's "chars": code, number in its font, origin, box
Path = dict[str, Any]  # an entry of PyMuPDF's get_cdrawings

MAX_IMAGE_PIXELS = 150_000_000
_EVERYWHERE = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
_BLENDS_THAT_KEEP_INK = mupdf.FZ_BLEND_NORMAL, mupdf.FZ_BLEND_MULTIPLY, mupdf.FZ_BLEND_DARKEN


class AbsurdImageError(Exception):
    """Decoding the page's image would exhaust the memory."""


class PaintedImage(NamedTuple):
    box: Box
    width: int  # pixels; 0 for a gradient
    height: int
    seqno: float  # it is painted over the traces of a lower seqno


@dataclass(frozen=True)
class Painting:
    page: pymupdf.Page
    bounds: Box
    traces: list[Trace]
    paths: list[Path]
    images: list[PaintedImage]
    comments: range  # the orders of the text that annotations add
    recording: Any


def read_painting(page: pymupdf.Page) -> Painting:
    if rotation := page.rotation:
        page.set_rotation(0)
    try:
        bounds, paths = Box(*page.rect), page.get_cdrawings()
        recording = _record(page, mupdf.fz_run_page)
        comments = _comments(page) if page.first_annot else range(0)
    finally:
        if rotation:
            page.set_rotation(rotation)
    traces: list[Trace] = []
    replay(recording, extra.JM_new_texttrace_device(traces))
    replay(recording, log := _Log())
    seqnos: list[float] = []
    for trace in traces:
        if not seqnos or trace["seqno"] != seqnos[-1]:
            order, (clip, (opacity, is_masked)) = len(seqnos), log.texts[len(seqnos)]
            seqnos.append(trace["seqno"])
        trace["order"], trace["clip"], trace["is_masked"] = order, clip, is_masked
        trace["opacity"] *= opacity
    seqnos.append(inf)
    images = [PaintedImage(box, width, height, seqnos[order] - 0.5) for box, width, height, order in log.images]
    return Painting(page, bounds, traces, paths, images, comments, recording)


def _record(page: pymupdf.Page, run: Callable[..., None]) -> Any:
    """Replaying a page is cheaper than interpreting it again.

    It is recorded inside a tile, where MuPDF neither tightens clips nor drops what is blank. So clips stay as the
    page gives them, and operations keep the seqno that get_cdrawings counts.
    """
    recording = mupdf.fz_new_display_list(_EVERYWHERE)
    device = mupdf.fz_new_list_device(recording)
    mupdf.fz_begin_tile(device, _EVERYWHERE, _EVERYWHERE, 1, 1, mupdf.FzMatrix())
    run(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_end_tile(device)
    mupdf.fz_close_device(device)
    return recording


def replay(recording: Any, device: Any) -> None:
    """The device is first told of the tile around the page."""
    mupdf.fz_run_display_list(recording, device, mupdf.FzMatrix(), _EVERYWHERE, mupdf.FzCookie())
    mupdf.fz_close_device(device)


def _comments(page: pymupdf.Page) -> range:
    """A page paints its contents, then its annotations, then its form fields."""
    replay(_record(page, mupdf.fz_run_page_contents), contents := _Log())
    replay(_record(page, mupdf.fz_run_page_annots), annotations := _Log())
    return range(len(contents.texts), len(contents.texts) + len(annotations.texts))


def refuse_absurd_images(images: list[PaintedImage]) -> None:
    for _, width, height, _ in images:
        if width * height > MAX_IMAGE_PIXELS:
            limit = MAX_IMAGE_PIXELS // 1_000_000
            raise AbsurdImageError(f"an image of {width} by {height} pixels, over the limit of {limit} megapixels")


class _Outline(mupdf.FzPathWalker2):
    """MuPDF's own test for a rectangle misses the way in which web browsers draw one."""

    def __init__(self, path: Any) -> None:
        super().__init__()
        self._points: set[tuple[float, float]] = set()
        for name in ("moveto", "lineto", "curveto", "closepath"):
            getattr(self, f"use_virtual_{name}")()
        mupdf.ll_fz_walk_path(path, self.m_internal, self.m_internal)

    def lineto(self, _: Any, x: float, y: float, *__: float) -> None:
        self._points.add((round(x, 1), round(y, 1)))

    moveto = curveto = lineto

    def closepath(self, _: Any) -> None:
        pass

    def is_rectangle(self) -> bool:
        return len(self._points) == 4 and all(len(set(along)) == 2 for along in zip(*self._points, strict=True))


class _Log(mupdf.FzDevice2):
    """Notes the images, and what encloses each operation of text: get_texttrace knows no clips, masks or groups."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[tuple[tuple[float, float, float, float] | None, tuple[float, bool]]] = []
        self.images: list[tuple[Box, int, int, int]] = []  # with the order of the next text
        self._enclosures: list[tuple[float, bool]] = []  # opacity, and whether it is masked
        self._is_as_before = False  # nothing has opened or closed since the last text
        self._device = self.m_internal
        for name in vars(_Log):
            if not name.startswith("_"):
                getattr(self, f"use_virtual_{name}")()

    def fill_text(self, *_: Any) -> None:
        if self._is_as_before:
            self.texts.append(self.texts[-1])
            return
        clip = None
        if len(self._enclosures) > 1:
            area = mupdf.ll_fz_device_current_scissor(self._device)
            clip = area.x0, area.y0, area.x1, area.y1
        self.texts.append((clip, self._enclosures[-1]))
        self._is_as_before = not self._enclosures[-1][1]  # the end of a mask is not logged

    stroke_text = ignore_text = fill_text

    def fill_image(self, _: Any, image: Any, matrix: Any, *__: Any) -> None:
        self._note_image(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, matrix), image.w, image.h)

    fill_image_mask = fill_image

    def fill_shade(self, _: Any, shade: Any, matrix: Any, *__: Any) -> None:
        area = mupdf.ll_fz_bound_shade(shade, matrix)
        self._note_image(mupdf.ll_fz_intersect_rect(area, mupdf.ll_fz_device_current_scissor(self._device)), 0, 0)

    def _note_image(self, area: Any, width: int, height: int) -> None:
        self.images.append((Box(area.x0, area.y0, area.x1, area.y1), width, height, len(self.texts)))

    def _enclose(self, enclosure: tuple[float, bool]) -> None:
        self._enclosures.append(enclosure)
        self._is_as_before = False

    def clip_path(self, _: Any, path: Any, even_odd: int, matrix: Any, scissor: Any) -> None:
        outer = self._enclosures[-1]
        is_rectangle = mupdf.ll_fz_path_is_rect(path, matrix) or _Outline(path).is_rectangle()
        self._enclose(outer if is_rectangle else (outer[0], True))

    def begin_mask(self, *_: Any) -> None:
        self._enclose((self._enclosures[-1][0], True))

    clip_stroke_path = clip_text = clip_stroke_text = clip_image_mask = begin_mask

    def begin_group(
        self, _: Any, area: Any, space: Any, isolated: int, knockout: int, blend: int, alpha: float
    ) -> None:
        opacity, is_masked = self._enclosures[-1]
        self._enclose((opacity * alpha, is_masked or blend not in _BLENDS_THAT_KEEP_INK))

    def begin_tile(self, *_: Any) -> int:
        """Text in a repeating pattern is a background. The first tile is the page."""
        self._enclose((0.0, True) if self._enclosures else (1.0, False))
        return 0

    def pop_clip(self, _: Any) -> None:
        self._enclosures.pop()
        self._is_as_before = False

    end_group = end_tile = pop_clip
