"""Use the hidden text that another OCR program left on a scan, in place of reading the scan a second time."""

import unicodedata

import numpy as np

from finnote_pipeline.pages.ocr.opencv import PixelBox
from finnote_pipeline.pages.ocr.picture import Letter
from finnote_pipeline.pages.ocr.recognizer import Guess, Recognition
from finnote_pipeline.pages.ocr.sheet import InkSheet, Lens

SAMPLE = 12  # phrases that are read to test the layer
BORROWED_SCORE = 0.9  # low enough for the second reading to look at labels as well as amounts
SLACK = 0.4  # in heights of a glyph


def borrow_readings(sheet: InkSheet, letters: list[Letter], lens: Lens) -> dict[PixelBox, Recognition]:
    """The layer's text for each run of print that it covers; nothing if a sample shows it to be wrong anywhere."""
    if not letters:
        return {}
    a, b, c, d, e, f = ~sheet.picture.to_viewer
    xs, ys = (np.array([letter[1:] for letter in letters]) @ [[a, b], [c, d]] + [e, f]).T
    slack = SLACK * sheet.glyph
    readings = {}
    for box in sheet.phrases:
        inside = np.flatnonzero((xs > box[0] - slack) & (xs < box[2] + slack) & (ys > box[1]) & (ys < box[3]))
        inside = inside[xs[inside].argsort(kind="stable")]
        if len(inside) and max(xs[inside[0]] - box[0], box[2] - xs[inside[-1]]) < sheet.glyph:
            readings[box] = Recognition(
                [Guess(letters[index][0], float(xs[index]), BORROWED_SCORE) for index in inside]
            )
    sample = [box for box in sheet.sample(SAMPLE) if box in readings]
    agrees = all(_plain(readings[box].text) == _plain(sheet.read(box, lens).text) for box in sample)
    if not (sample and agrees):
        return {}
    return {box: reading for box, reading in readings.items() if not _is_outdated(reading, sheet, box, lens)}


def _is_outdated(borrowed: Recognition, sheet: InkSheet, box: PixelBox, lens: Lens) -> bool:
    """An amount may have been patched after the layer was made, so each is looked at."""
    if not any(map(str.isdigit, borrowed.text)):
        return False
    seen = sheet.read(box, lens)
    return seen.score > BORROWED_SCORE and _plain(seen.text) != _plain(borrowed.text)


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
