"""A level picture taken apart into rules and runs of print, ready for the recognizer."""

from dataclasses import dataclass, field, replace

import numpy as np

from finnote_pipeline.model.page import Rule
from finnote_pipeline.pages.ocr.cleaning import ink_of
from finnote_pipeline.pages.ocr.opencv import PixelBox, blobs, cv2, grown
from finnote_pipeline.pages.ocr.phrases import find_phrases, glyph_height
from finnote_pipeline.pages.ocr.picture import Picture
from finnote_pipeline.pages.ocr.recognizer import LINE_HEIGHT, MAIN_MODEL, Model, Pixels, Recognition, recognize
from finnote_pipeline.pages.ocr.rules import find_rules

SIDE_MARGIN = 8  # pixels of the recognizer's line
CUE_WIDTH = 72
BLOCK = 3.5  # heights of a glyph
BLOCK_INK = 0.44  # print never inks this share of a block, but a QR code or a photograph does


@dataclass(frozen=True)
class Lens:
    """How a run of print is shown to the recognizer. Readings through different lenses err differently."""

    fill: float = 0.7  # the share of the line's height that the print takes
    stretch: float = 1.0
    blur: float = 0.0  # pixels of the recognizer's line
    model: Model = MAIN_MODEL
    cue: bool = False  # a word is set before it, which shows the recognizer which way is up


@dataclass(frozen=True)
class InkSheet:
    picture: Picture  # without its rules
    ink: Pixels
    glyph: float  # the height of an ordinary character; this and the rest are in pixels
    horizontals: list[Rule]
    verticals: list[Rule]
    phrases: list[PixelBox]
    _readings: dict[tuple[PixelBox, Lens], Recognition] = field(default_factory=dict)  # samples are not read twice

    def sample(self, count: int) -> list[PixelBox]:
        """Runs of a few characters, from all over the sheet."""
        words = [box for box in self.phrases if 3 < (box[2] - box[0]) / max(box[3] - box[1], self.glyph) < 14]
        words = words or self.phrases
        return words[:: max(1, len(words) // count)][:count]

    def read(self, box: PixelBox, lens: Lens) -> Recognition:
        """The centres are x in the sheet."""
        if (box, lens) not in self._readings:
            self._readings[box, lens] = self._recognize(box, lens)
        return self._readings[box, lens]

    def _recognize(self, box: PixelBox, lens: Lens) -> Recognition:
        x0, y0, x1, y1 = max(box[0] - 1, 0), max(box[1] - 1, 0), box[2] + 1, box[3] + 1
        crop = self.picture.pixels[y0:y1, x0:x1]
        zoom = lens.fill * LINE_HEIGHT / max(crop.shape[0], 0.8 * self.glyph)
        width, height = max(1, round(crop.shape[1] * zoom * lens.stretch)), max(1, round(crop.shape[0] * zoom))
        line = np.full((LINE_HEIGHT, max(LINE_HEIGHT, -(-(width + 2 * SIDE_MARGIN) // 8) * 8)), 255, np.uint8)
        left, top = (line.shape[1] - width) // 2, (LINE_HEIGHT - height) // 2
        method = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
        line[top : top + height, left : left + width] = cv2.resize(crop, (width, height), interpolation=method)
        lead = CUE_WIDTH * lens.cue
        line = np.hstack([_cue(), line]) if lens.cue else line
        reading = recognize(cv2.GaussianBlur(line, (0, 0), lens.blur) if lens.blur else line, lens.model)
        step = crop.shape[1] / width
        own = (guess for guess in reading.guesses if guess.centre >= lead)
        return Recognition([guess._replace(centre=x0 + (guess.centre - lead - left) * step) for guess in own])


def _cue() -> Pixels:
    paper = np.full((LINE_HEIGHT, CUE_WIDTH), 255, np.uint8)
    return cv2.putText(paper, "Tag", (2, 36), cv2.FONT_HERSHEY_SIMPLEX, 1.1, (0,), 2, cv2.LINE_AA)


def picture_to_sheet(picture: Picture) -> InkSheet:
    ink = ink_of(picture.pixels)
    glyph = glyph_height(ink, picture.scale)
    picture = _without_blocks(picture, ink, glyph)
    ink &= (picture.pixels < 255).view(np.uint8)
    horizontals, verticals, ruled = find_rules(picture.pixels, ink, glyph)
    ink &= 1 - ruled
    unruled = replace(picture, pixels=picture.pixels | (ruled * 255))
    return InkSheet(unruled, ink, glyph, horizontals, verticals, find_phrases(ink, ruled, verticals, glyph))


def _without_blocks(picture: Picture, ink: Pixels, glyph: float) -> Picture:
    """A block is painted out only if it stands clear: one that touches print would take digits with it."""
    small = cv2.resize(ink * 255, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    side = max(1, int(BLOCK * glyph / 4))
    dense = cv2.blur(small, (side, side)) > 255 * BLOCK_INK
    if not dense.any():
        return picture
    pixels = picture.pixels.copy()
    for x, y, width, height, _ in blobs(grown((small > 0).view(np.uint8), glyph / 8, glyph / 8)):
        if dense[y : y + height, x : x + width].mean() > 0.2 and min(width, height) > side:
            pixels[4 * y : 4 * (y + height), 4 * x : 4 * (x + width)] = 255
    return replace(picture, pixels=pixels)
