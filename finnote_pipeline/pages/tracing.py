"""Run a page once, for its text, its images and what encloses them: get_texttrace knows no clips, masks or groups."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import pymupdf
from pymupdf import extra, mupdf

from finnote_pipeline.model.box import Box

# An entry of PyMuPDF's get_texttrace, whose opacity includes that of its groups, and with two more keys: "clip" is the
# box that it is clipped to, or None; "is_masked" says that a mask, a blend or a clip that is no rectangle may hide it
# too. The traces of one operation of text share a "seqno".
Trace = dict[str, Any]
Glyph = tuple[int, int, tuple[float, float], Box]  # of a trace's "chars": code, number in its font, origin, box
_Enclosure = tuple[tuple[float, float, float, float] | None, float, bool]  # clip, opacity, and whether it is masked

_BLENDS_THAT_KEEP_INK = mupdf.FZ_BLEND_NORMAL, mupdf.FZ_BLEND_MULTIPLY, mupdf.FZ_BLEND_DARKEN
_PASSED_ON = "fill_text", "stroke_text", "ignore_text", "fill_path", "stroke_path"  # paths only count towards seqno
_PASSTHROUGH_BYTES = 4096  # more than an fz_device takes


class PaintedImage(NamedTuple):
    box: Box
    width: int  # pixels; 0 for a gradient
    height: int
    seqno: float  # it is painted over the traces of a lower seqno


def trace_page(page: pymupdf.Page, run: Callable[..., None]) -> tuple[list[Trace], list[PaintedImage]]:
    """`run` is MuPDF's function for the whole page, or for a part such as its annotations."""
    tracer = _Tracer()
    run(page.this, tracer, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(tracer)
    traces, changes = tracer.traces, tracer.changes
    enclosure = changes[0]
    for index, trace in enumerate(traces):
        trace["clip"], opacity, trace["is_masked"] = enclosure = changes.get(index, enclosure)
        if opacity != 1:
            trace["opacity"] *= opacity
    images = [
        PaintedImage(box, width, height, traces[following]["seqno"] - 0.5 if following < len(traces) else float("inf"))
        for box, width, height, following in tracer.images
    ]
    return traces, images


@cache
def _native_passers() -> dict[str, Any]:
    """The functions by which one of MuPDF's devices hands an operation to the next, without a call into Python."""
    last = mupdf.FzDevice2()
    device = mupdf.fz_new_passthrough_device_of_size(last, _PASSTHROUGH_BYTES)
    passers = {name: getattr(device.m_internal, name) for name in _PASSED_ON}
    mupdf.fz_close_device(device)
    return passers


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


class _Tracer(mupdf.FzDevice2):
    """Stands before PyMuPDF's device for traces, and notes the rest by how many traces there are so far."""

    def __init__(self) -> None:
        super().__init__()
        self.traces: list[Trace] = []
        self.images: list[tuple[Box, int, int, int]] = []  # with the index of the next trace
        self._enclosures: list[_Enclosure] = [(None, 1.0, False)]
        self.changes = {0: self._enclosures[0]}  # by the index of the first trace that it holds for
        self._texts = extra.JM_new_texttrace_device(self.traces)
        self._device = self.m_internal
        self._device.passthrough = self._texts.m_internal
        for name, function in _native_passers().items():
            setattr(self._device, name, function)
        for name in vars(_Tracer):
            if not name.startswith("_"):
                getattr(self, f"use_virtual_{name}")()

    def close_device(self, _: Any) -> None:
        mupdf.fz_close_device(self._texts)

    def fill_image(self, _: Any, image: Any, matrix: Any, *paint: Any) -> None:
        self._note_image(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, matrix), image.w, image.h)
        mupdf.ll_fz_fill_image(self._texts.m_internal, image, matrix, *paint)  # images too count towards seqno

    def fill_image_mask(self, _: Any, image: Any, matrix: Any, *paint: Any) -> None:
        self._note_image(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, matrix), image.w, image.h)
        mupdf.ll_fz_fill_image_mask(self._texts.m_internal, image, matrix, *paint)

    def fill_shade(self, _: Any, shade: Any, matrix: Any, *paint: Any) -> None:
        area = mupdf.ll_fz_bound_shade(shade, matrix)
        self._note_image(mupdf.ll_fz_intersect_rect(area, mupdf.ll_fz_device_current_scissor(self._device)), 0, 0)
        mupdf.ll_fz_fill_shade(self._texts.m_internal, shade, matrix, *paint)

    def _note_image(self, area: Any, width: int, height: int) -> None:
        self.images.append((Box(area.x0, area.y0, area.x1, area.y1), width, height, len(self.traces)))

    def _enclose(self, opacity: float, is_masked: bool) -> None:
        area = mupdf.ll_fz_device_current_scissor(self._device)
        _, outer_opacity, is_outer_masked = self._enclosures[-1]
        enclosure = (area.x0, area.y0, area.x1, area.y1), outer_opacity * opacity, is_outer_masked or is_masked
        self._enclosures.append(enclosure)
        self.changes[len(self.traces)] = enclosure

    def clip_path(self, _: Any, path: Any, even_odd: int, matrix: Any, scissor: Any) -> None:
        self._enclose(1.0, not (mupdf.ll_fz_path_is_rect(path, matrix) or _Outline(path).is_rectangle()))

    def begin_mask(self, *_: Any) -> None:
        self._enclose(1.0, True)

    clip_stroke_path = clip_text = clip_stroke_text = clip_image_mask = begin_mask

    def begin_group(
        self, _: Any, area: Any, space: Any, isolated: int, knockout: int, blend: int, alpha: float
    ) -> None:
        self._enclose(alpha, blend not in _BLENDS_THAT_KEEP_INK)

    def begin_tile(self, *_: Any) -> int:
        """Text in a repeating pattern is a background."""
        self._enclose(0.0, True)
        return 0

    def pop_clip(self, _: Any) -> None:
        self._enclosures.pop()
        self.changes[len(self.traces)] = self._enclosures[-1]

    end_group = end_tile = pop_clip
