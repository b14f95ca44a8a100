"""Tell whether glyphs can be seen, by drawing their part of the page with them and without them."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from pymupdf import mupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.pages.painting import Painting, record, refuse_absurd_images, replay
from finnote_pipeline.pages.tracing import Glyph, Trace

ZOOM = 2.0  # pixels to a point, at which the strokes of footnotes are still solid
LONGEST_SIDE = 2400  # pixels, for posters
INK = 170  # grey level; the smoothed edge of a glyph is lighter
CONTRAST = 20  # levels of red, green or blue; the noise of a JPEG patch is less


def seen_shares(painting: Painting, suspects: list[tuple[Trace, Glyph]]) -> dict[int, float]:
    """By each glyph's id, the share of its ink that changes the page."""
    refuse_absurd_images(painting.images)
    area = Box.around(glyph[3] for _, glyph in suspects).grown(1)
    zoom = min(ZOOM, LONGEST_SIDE / max(area.x1 - area.x0, area.y1 - area.y0))
    recording = record(painting.page)
    operations = sorted({trace["seqno"] for trace in painting.traces})
    blank, _ = _draw(recording, area, zoom, set())
    shares = {}
    for layer in _layers(painting.traces, {trace["seqno"] for trace, _ in suspects}):
        drawn, alone = _draw(recording, area, zoom, {operations.index(seqno) for seqno in layer})
        for trace, glyph in suspects:
            if trace["seqno"] in layer:
                x0, y0, x1, y1 = (round((at - start) * zoom) for at, start in zip(glyph[3], area[:2] * 2, strict=True))
                place = np.s_[y0:y1, x0:x1]
                ink = alone[place][..., 0] < INK
                changes = np.abs(drawn[place][ink].astype(np.int16) - blank[place][ink]).max(axis=1)
                shares[id(glyph)] = float(np.mean(changes > CONTRAST)) if len(changes) else 1.0
    return shares


def _layers(traces: list[Trace], seqnos: set[int]) -> list[set[int]]:
    """Sets of operations that do not overlap, so that a new amount is not taken for the old one under it."""
    boxes = defaultdict(list)
    for trace in traces:
        if trace["seqno"] in seqnos:
            boxes[trace["seqno"]].append(Box(*trace["bbox"]).grown(-0.1 * trace["size"]))
    layers: list[tuple[set[int], list[Box]]] = []
    for seqno, own in boxes.items():
        for members, taken in layers:
            if not any(box.overlaps(other) for box in own for other in taken):
                members.add(seqno)
                taken += own
                break
        else:
            layers.append(({seqno}, own))
    return [members for members, _ in layers]


def _draw(recording: Any, area: Box, zoom: float, orders: set[int]) -> tuple[Any, Any]:
    """The area with no text but that of these operations, counted from 0, and that text by itself in black."""
    size = mupdf.FzIrect(0, 0, int((area.x1 - area.x0) * zoom) + 1, int((area.y1 - area.y0) * zoom) + 1)
    to_pixels = mupdf.FzMatrix(zoom, 0, 0, zoom, -area.x0 * zoom, -area.y0 * zoom)
    pixmaps = [mupdf.fz_new_pixmap_with_bbox(mupdf.fz_device_rgb(), size, mupdf.FzSeparations(), 0) for _ in range(2)]
    for pixmap in pixmaps:
        mupdf.fz_clear_pixmap_with_value(pixmap, 255)
    page, alone = (mupdf.fz_new_draw_device(to_pixels, pixmap) for pixmap in pixmaps)
    replay(recording, _TextFilter(page.m_internal, alone.m_internal, orders))
    mupdf.fz_close_device(page)
    mupdf.fz_close_device(alone)
    drawn, black = (np.array(p.fz_pixmap_samples_memoryview()).reshape(size.y1, size.x1, 3) for p in pixmaps)
    return drawn, black


def _passed_on(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, _, *arguments: function(self._page, *arguments)


class _TextFilter(mupdf.FzDevice2):
    """Passes a page on to a device, without the text of other orders."""

    def __init__(self, page: Any, alone: Any, orders: set[int]) -> None:
        super().__init__()
        self._page, self._alone, self._orders, self._order = page, alone, orders, -1
        self._tiles = 0
        self._grey = mupdf.ll_fz_device_gray()
        for name in vars(_TextFilter):
            if not name.startswith("_"):
                getattr(self, f"use_virtual_{name}")()

    def fill_text(self, _: Any, text: Any, matrix: Any, space: Any, colour: Any, alpha: float, how: Any) -> None:
        if self._is_wanted(text, matrix, how):
            parts = [mupdf.floats_getitem(colour, index) for index in range(min(4, mupdf.ll_fz_colorspace_n(space)))]
            mupdf.ll_fz_fill_text(self._page, text, matrix, space, parts, alpha, how)

    def stroke_text(self, _: Any, text: Any, stroke: Any, matrix: Any, *paint: Any) -> None:
        if self._is_wanted(text, matrix, paint[-1]):
            mupdf.ll_fz_stroke_text(self._page, text, stroke, matrix, *paint)

    def ignore_text(self, *_: Any) -> None:
        self._order += 1

    def _is_wanted(self, text: Any, matrix: Any, how: Any) -> bool:
        self._order += 1
        if self._order in self._orders:
            mupdf.ll_fz_fill_text(self._alone, text, matrix, self._grey, [0], 1, how)
        return self._order in self._orders

    def begin_tile(self, _: Any, area: Any, view: Any, across: float, down: float, matrix: Any, *__: Any) -> int:
        if self._tiles:  # the first is the page
            mupdf.ll_fz_begin_tile(self._page, area, view, across, down, matrix)
        self._tiles += 1
        return 0

    def end_tile(self, _: Any) -> None:
        self._tiles -= 1
        if self._tiles:
            mupdf.ll_fz_end_tile(self._page)

    fill_path = _passed_on(mupdf.ll_fz_fill_path)
    stroke_path = _passed_on(mupdf.ll_fz_stroke_path)
    fill_shade = _passed_on(mupdf.ll_fz_fill_shade)
    fill_image = _passed_on(mupdf.ll_fz_fill_image)
    fill_image_mask = _passed_on(mupdf.ll_fz_fill_image_mask)
    clip_path = _passed_on(mupdf.ll_fz_clip_path)
    clip_stroke_path = _passed_on(mupdf.ll_fz_clip_stroke_path)
    clip_text = _passed_on(mupdf.ll_fz_clip_text)
    clip_stroke_text = _passed_on(mupdf.ll_fz_clip_stroke_text)
    clip_image_mask = _passed_on(mupdf.ll_fz_clip_image_mask)
    pop_clip = _passed_on(mupdf.ll_fz_pop_clip)
    begin_mask = _passed_on(mupdf.ll_fz_begin_mask)
    end_mask = _passed_on(mupdf.ll_fz_end_mask_tr)
    begin_group = _passed_on(mupdf.ll_fz_begin_group)
    end_group = _passed_on(mupdf.ll_fz_end_group)
