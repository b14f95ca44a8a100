"""Decide, page by page, what has to be read from pixels."""

from dataclasses import dataclass

import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page
from finnote_pipeline.pages.painting import refuse_absurd_images
from finnote_pipeline.pages.visibility import VisiblePage

MIN_IMAGE_PIXELS = 50_000  # a logo or a signature has fewer
STRAY_CHARACTERS = 120  # a running head, a page number or a filing stamp
CHARACTERS_BESIDE_SCAN = 300  # a running head set as text over a scanned page
LARGE, MOST = 0.25, 0.45  # shares of the page
OUTLINED_SEGMENTS = 3000  # this many pieces of path and no text is lettering that was turned into curves
MIN_WIDTH, MIN_HEIGHT = 0.35, 0.04  # of the page
TOUCHING = 2.0  # points between the strips of one image


@dataclass(frozen=True)
class Scan:
    """A part of a page to be read by OCR."""

    page: int
    area: Box  # as a viewer shows the page
    is_pasted: bool = False  # it stands among the page's own text, and is only wanted if it is a table
    is_cover: bool = False  # only wanted if the report has no text to say whose it is


def find_scans(visible: VisiblePage, text: list[Page]) -> list[Scan]:
    page, painting = visible.painting.page, visible.painting
    characters = sum(len(span.text) for direction in text for span in direction.spans)
    images = [image for image in painting.images if image.width]
    if characters > STRAY_CHARACTERS and sum(image.width * image.height for image in images) < MIN_IMAGE_PIXELS:
        return []
    if characters <= STRAY_CHARACTERS and sum(len(path["items"]) for path in painting.paths) > OUTLINED_SEGMENTS:
        areas = [Box(*page.rect)]
    else:
        areas = _image_areas(page, [image.box for image in images], text)
    if not areas:
        return []
    refuse_absurd_images(images)
    return _worth_reading(page, areas, text, characters)


def _image_areas(page: pymupdf.Page, boxes: list[Box], text: list[Page]) -> list[Box]:
    """The large images that are not a ground for the page's text, with their strips and layers joined."""
    bounds = page.rect
    areas: list[Box] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        shown = Box(*(pymupdf.Rect(box) * page.rotation_matrix) & bounds) if box[2] - box[0] > TOUCHING else None
        if shown and not _is_ground(shown, text):
            touching = [area for area in areas if area.grown(TOUCHING).overlaps(shown)]
            areas = [area for area in areas if area not in touching] + [Box.around([shown, *touching])]
    return [
        area
        for area in areas
        if area[2] - area[0] > MIN_WIDTH * min(bounds.width, bounds.height)
        and area[3] - area[1] > MIN_HEIGHT * bounds.height
        and not _is_ground(area, text)
    ]


def _is_ground(area: Box, text: list[Page]) -> bool:
    if (area[2] - area[0]) * (area[3] - area[1]) < 100 * STRAY_CHARACTERS:  # too small to hold that much
        return False
    characters = 0
    for direction in text:
        for span in direction.spans:
            x0, y0, x1, y1 = direction.frame.map(span.box)
            if area[0] < (x0 + x1) / 2 < area[2] and area[1] < (y0 + y1) / 2 < area[3]:
                characters += len(span.text)
                if characters > STRAY_CHARACTERS:
                    return True
    return False


def _worth_reading(page: pymupdf.Page, areas: list[Box], text: list[Page], characters: int) -> list[Scan]:
    from finnote_pipeline.pages.ocr.picture import thumbnail
    from finnote_pipeline.pages.ocr.screening import screen

    contents = {area: screen(thumbnail(page, area, text)) for area in areas}
    shares = {area: pymupdf.Rect(area).get_area() / page.rect.get_area() for area in areas}
    wanted = [
        area for area in areas if contents[area] == "table" or contents[area] != "picture" and shares[area] > LARGE
    ]
    share = sum(shares[area] for area in wanted)
    if wanted and characters <= (CHARACTERS_BESIDE_SCAN if share > MOST else STRAY_CHARACTERS):
        is_outer = page.number in (0, page.parent.page_count - 1)
        return [
            Scan(
                page.number + 1,
                Box(*page.rect),
                is_cover=is_outer and all(contents[area] == "title" for area in wanted),
            )
        ]
    return [
        Scan(page.number + 1, area, is_pasted=True)
        for area in wanted
        if contents[area] == "table" or shares[area] > MOST
    ]
