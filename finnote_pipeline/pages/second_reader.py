"""Read cells of a text page again from pdfplumber's characters, which are decoded and spaced independently of ours."""

import io
import logging
from collections.abc import Iterable
from typing import Any

import pdfplumber
import pymupdf
from pdfplumber.utils import dedupe_chars, extract_text
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell
from finnote_pipeline.pages.glyphs import BLANKS
from finnote_pipeline.pages.tracing import Trace
from finnote_pipeline.pages.visibility import read_visible

Character = dict[str, Any]  # an entry of pdfplumber's chars

MARGIN = 3.0  # points around the cells, for a digit that overhangs
SAME_PLACE = 0.3  # points between the two readers' origins of one glyph

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every font without a bounding box


def read_cells(document: pymupdf.Document, number: int, cells: list[Cell]) -> list[str]:
    """Each cell's text where pdfplumber reads another. It is empty too if any of it cannot be seen."""
    page = document[number - 1]
    areas = [Box(*pymupdf.Rect(cell.box) * page.derotation_matrix) for cell in cells]
    region = Box.around(areas).grown(MARGIN)
    characters = _characters(document, number, region)
    insides = [dedupe_chars([each for each in characters if area.contains(*_centre(each))]) for area in areas]
    texts = [extract_text(inside) for inside in insides]
    texts = ["" if text.split() == cell.text.split() else text for cell, text in zip(cells, texts, strict=True)]
    if not any(texts):
        return texts
    visible = read_visible(page)
    seen = _origins(visible.traces, region)
    hidden = [origin for key, origin in _origins(visible.painting.traces, region).items() if key not in seen]

    def is_all_seen(area: Box, inside: list[Character]) -> bool:
        origins = [character["origin"] for character in inside if not character["text"].isspace()]
        shown = [origin for origin in seen.values() if area.grown(MARGIN).contains(*origin)]
        # Two characters in one place mean that one is in a layer that is switched off.
        return all(
            _count(origin, shown) and not _count(origin, hidden) and _count(origin, origins) == 1 for origin in origins
        )

    return [text if is_all_seen(area, inside) else "" for text, area, inside in zip(texts, areas, insides, strict=True)]


def _characters(document: pymupdf.Document, number: int, region: Box) -> list[Character]:
    """pdfplumber is slow, so it gets a copy of the page with all but the region cut away."""
    with pymupdf.open() as copy:
        copy.insert_pdf(document, from_page=number - 1, to_page=number - 1, links=False, annots=False, widgets=False)
        page = copy[0]
        page.set_rotation(0)
        (x0, y0, x1, y1), (_, _, width, height) = region, page.rect
        for band in ((0, 0, width, y0), (0, y1, width, height), (0, y0, x0, y1), (x1, y0, width, y1)):
            if not pymupdf.Rect(band).is_empty:
                page.add_redact_annot(band, fill=False, cross_out=False)
        page.apply_redactions(pymupdf.PDF_REDACT_IMAGE_NONE, pymupdf.PDF_REDACT_LINE_ART_REMOVE_IF_TOUCHED)
        # pdfplumber counts from the corner of the media box, and PyMuPDF from that of the crop box.
        to_page = pymupdf.Matrix(1, 0, 0, 1, page.mediabox.x0, page.mediabox.y0) * page.transformation_matrix
        file = io.BytesIO(copy.tobytes())
    try:
        with pdfplumber.open(file) as pdf:
            characters = pdf.pages[0].chars
    except (PdfminerException, MalformedPDFException):  # the first reading stands
        return []
    return [character | {"origin": tuple(pymupdf.Point(character["matrix"][4:]) * to_page)} for character in characters]


def _centre(character: Character) -> tuple[float, float]:
    """Of its box on the page, found from how the box lies about its origin."""
    *_, x, y = character["matrix"]
    right, up = (character["x0"] + character["x1"]) / 2 - x, (character["y0"] + character["y1"]) / 2 - y
    return character["origin"][0] + right, character["origin"][1] - up


def _origins(traces: list[Trace], region: Box) -> dict[int, tuple[float, float]]:
    """By each glyph's id."""
    glyphs = (glyph for trace in traces if region.overlaps(Box(*trace["bbox"])) for glyph in trace["chars"])
    return {id(glyph): glyph[2] for glyph in glyphs if glyph[0] not in BLANKS}


def _count(origin: tuple[float, float], others: Iterable[tuple[float, float]]) -> int:
    return sum(abs(origin[0] - x) < SAME_PLACE and abs(origin[1] - y) < SAME_PLACE for x, y in others)
