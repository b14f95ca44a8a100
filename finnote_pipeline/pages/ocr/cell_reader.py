"""Read single cells of a table from a sharper picture than the first reading had."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pymupdf
from msgspec.structs import astuple

from finnote_pipeline.language.figures import is_figure
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Span
from finnote_pipeline.model.table import Cell
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.pages.ocr import cache
from finnote_pipeline.pages.ocr.cleaning import clean
from finnote_pipeline.pages.ocr.opencv import PixelBox
from finnote_pipeline.pages.ocr.picture import render
from finnote_pipeline.pages.ocr.recognizer import SECOND_MODEL
from finnote_pipeline.pages.ocr.separators import mend_separators
from finnote_pipeline.pages.ocr.sheet import InkSheet, Lens, picture_to_sheet
from finnote_pipeline.pages.ocr.spans import phrases_to_spans, read_phrase
from finnote_pipeline.pages.ocr.straightening import warped

SHARPER_DPI = 300  # what office scanners give, so more would show nothing new
LENSES = Lens(fill=0.74, stretch=1.1), Lens(fill=0.66, stretch=1.25, blur=1.6), Lens(fill=0.52, stretch=1.1, blur=0.8)
# An amount in no sum is let through if two readings agree, so the second is by another model.
DIGIT_LENSES = Lens(fill=0.74, stretch=1.1, model=SECOND_MODEL), *LENSES[1:]
MARGIN = 14.0  # points around the table, so that its outer rules are whole
CONTEXT = 1.5  # heights of a glyph to either side of an amount in a sentence


class CellReading(NamedTuple):
    text: str
    confidence: float


class CellReader:
    def __init__(self, document: pymupdf.Document, cells: list[Cell], frames: dict[int, Frame], ocr_cache: Path | None):
        self._document, self._frames, self._ocr_cache = document, frames, ocr_cache
        self._by_page = defaultdict(list)
        for cell in cells:
            if cell.confidence < 1:
                self._by_page[cell.page].append(cell)

    def read(self, cells: list[Cell], settles: Callable[[Cell, CellReading], bool]) -> list[list[CellReading]]:
        """Each cell through one lens, and through the others too unless that reading settles it."""
        parts = {page: self._part(page, cells) for page in {cell.page for cell in cells}}
        readings = []
        for cell in cells:
            part = parts[cell.page]
            lenses = DIGIT_LENSES if cell.text.isascii() and is_figure(cell.text) else LENSES
            first = part.read(cell, lenses[0])
            others = [] if settles(cell, first) else [part.read(cell, lens) for lens in lenses[1:]]
            readings.append([first, *others])
        for part in parts.values():
            part.save()
        return readings

    def _part(self, number: int, wanted: list[Cell]) -> "_Part":
        """Only the rows that are wanted: as a rule, the header."""
        to_reading = ~pymupdf.Matrix(*astuple(self._frames[number]))
        level = Frame(*to_reading).map
        _, top, _, bottom = Box.around(level(cell.box) for cell in wanted if cell.page == number)
        rows = [cell for cell in self._by_page[number] if top <= level(cell.box).centre[1] <= bottom]
        area = Box.around(cell.box for cell in rows).grown(MARGIN)
        return _Part(self._document[number - 1], area, self._by_page[number], to_reading, self._ocr_cache)


class _Part:
    """Some rows of a table on one page. They are taken apart only if the cache lacks a reading."""

    def __init__(
        self, page: pymupdf.Page, area: Box, cells: list[Cell], to_reading: pymupdf.Matrix, ocr_cache: Path | None
    ):
        self._cells, self._to_reading = cells, to_reading
        self._picture = render(page, area, SHARPER_DPI)
        self._entry = cache.entry_for(ocr_cache, self._picture, to_reading[:])
        self._known = cache.load(self._entry, dict[str, CellReading]) or {}
        self._has_news = False

    def read(self, cell: Cell, lens: Lens) -> CellReading:
        key = repr((cell.box, lens))
        if key not in self._known:
            self._known[key], self._has_news = self._read(cell, lens), True
        return self._known[key]

    def save(self) -> None:
        if self._has_news:
            cache.save(self._entry, self._known)

    @cached_property
    def _sheet(self) -> InkSheet:
        picture = clean(self._picture)
        height, width = picture.pixels.shape
        move = picture.to_viewer * self._to_reading * pymupdf.Matrix(picture.scale, picture.scale)
        bounds = (pymupdf.Rect(0, 0, width, height) * move).irect
        move *= pymupdf.Matrix(1, 0, 0, 1, -bounds.x0, -bounds.y0)
        return picture_to_sheet(warped(picture, move, (bounds.width, bounds.height)))

    def _read(self, cell: Cell, lens: Lens) -> CellReading:
        sheet = self._sheet
        # Mapping the bounds back would grow them a second time.
        to_sheet = Frame(*~sheet.picture.to_viewer)
        box = to_sheet.without_skew(to_sheet.map(to_sheet.without_skew(cell.box)))
        readings = {phrase: read_phrase(sheet, phrase, lens) for phrase in _phrases_in(sheet, box)}
        spans = phrases_to_spans(sheet, readings, "".join(cell.text for cell in self._cells))
        left, right = box[0] / sheet.picture.scale, box[2] / sheet.picture.scale
        spans = [inside for span in spans if (inside := _between(span, left, right)) and inside.text not in "$S"]
        mend_separators(spans, [cell.text for cell in self._cells])
        text = "\n".join(" ".join(span.text for span in line) for line in spans_to_lines(spans))
        return CellReading(cell.text[:1] + text if cell.text[:1] == "$" != text[:1] else text, _confidence(spans))


def _confidence(spans: list[Span]) -> float:
    """That of the least sure part of an amount, and the mean over the characters of a label."""
    text = "".join(span.text for span in spans)
    if not text or is_figure(text):
        return min((span.confidence for span in spans), default=0.0)
    return sum(span.confidence * len(span.text) for span in spans) / len(text)


def _phrases_in(sheet: InkSheet, box: Box) -> list[PixelBox]:
    reach = CONTEXT * sheet.glyph
    return [
        (max(x0, int(box[0] - reach)), y0, min(x1, int(box[2] + reach)), y1)
        for x0, y0, x1, y1 in sheet.phrases
        if box[1] < (y0 + y1) / 2 < box[3] and min(x1, box[2]) - max(x0, box[0]) > min(x1 - x0, sheet.glyph) / 4
    ]


def _between(span: Span, left: float, right: float) -> Span | None:
    inside = [
        index
        for index, character in enumerate(span.text)
        if character != " " and left < (span.edges[index] + span.edges[index + 1]) / 2 < right
    ]
    return span.slice(inside[0], inside[-1] + 1) if inside else None
