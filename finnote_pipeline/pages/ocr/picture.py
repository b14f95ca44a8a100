"""A part of a page as pixels, and the way back from its pixels to the page."""

from dataclasses import dataclass

import numpy as np
import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Page
from finnote_pipeline.pages.ocr.recognizer import Pixels

FIRST_DPI = 200  # a decimal point in the small type of a note is still a few pixels
# A page longer than A3 is mostly an image file that does not state its resolution, and is read as if it were A4.
LONGEST_PAPER, A4_LENGTH = 1250.0, 842.0

Letter = tuple[str, float, float]  # a character of a text layer, and its centre as a viewer shows the page


@dataclass(frozen=True)
class Picture:
    pixels: Pixels
    scale: float  # pixels to a point of the reading frame
    to_viewer: pymupdf.Matrix  # from pixels to the page as a viewer shows it

    @property
    def frame(self) -> Frame:
        return Frame(*(pymupdf.Matrix(self.scale, self.scale) * self.to_viewer))


def paper_zoom(page: pymupdf.Page) -> float:
    """Points of the reading frame to a point of the page."""
    length = max(page.rect.width, page.rect.height)
    return A4_LENGTH / length if length > LONGEST_PAPER else 1.0


def render(page: pymupdf.Page, area: Box, dpi: float = FIRST_DPI) -> Picture:
    """The area, given as a viewer shows the page, in colour."""
    zoom = dpi / 72 * paper_zoom(page)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=area)
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
    return Picture(pixels, dpi / 72, pymupdf.Matrix(1 / zoom, 0, 0, 1 / zoom, pixmap.x / zoom, pixmap.y / zoom))


def thumbnail(page: pymupdf.Page, area: Box, text: list[Page]) -> Pixels:
    """The area in grey at a pixel a point, with the page's own text painted out."""
    zoom = paper_zoom(page)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=area, colorspace=pymupdf.csGRAY, annots=False)
    for direction in text:
        for span in direction.spans:
            x0, y0, x1, y1 = direction.frame.map(span.box)
            if y1 > area[1] and y0 < area[3]:
                pixmap.set_rect((pymupdf.Rect(x0, y0, x1, y1) * zoom).irect, (255,))
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
