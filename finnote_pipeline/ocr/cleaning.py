"""From a colour scan to dark print on white paper: no red seals, shading or noise."""

from dataclasses import replace

import numpy as np

from finnote_pipeline.ocr.opencv import blobs, closed, cv2, opened
from finnote_pipeline.ocr.picture import Picture
from finnote_pipeline.ocr.recognizer import Pixels

# Distances in points.
SEAL_SIZES = 26, 220
SEAL_BREAK = 3.0
SHADING = 7.0  # a dark area wider than this both ways is ground, not print
DARK_BAND = 36, 9
# Grey levels.
REDNESS = 40
DARK_GROUND = 140
NOISE = 14
INK_CONTRAST = 40, 95
BAND_FILL = 0.72  # the share of a dark band that its light lettering leaves dark


def clean(picture: Picture) -> Picture:
    grey = _without_seals(picture.pixels, picture.scale)
    _invert_dark_bands(grey, picture.scale)
    ground = closed(cv2.blur(grey, (3, 3)), SHADING * picture.scale, SHADING * picture.scale)
    return replace(picture, pixels=cv2.divide(grey, np.maximum(ground, DARK_GROUND // 2), scale=255 + NOISE))


def ink_of(grey: Pixels) -> Pixels:
    """The mask of print on a cleaned picture, by a threshold that follows how dark the print is."""
    sample = grey[::3, ::3]
    marked = sample[sample < 255 - INK_CONTRAST[0]]
    depth = 255 - np.percentile(marked, 15) if marked.size else 0
    return (grey < 255 - int(np.clip(0.33 * depth, *INK_CONTRAST))).view(np.uint8)


def _without_seals(colour: Pixels, scale: float) -> Pixels:
    """Only red inside a seal's outline goes: red headings and red negative amounts are print."""
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    red, green, blue = cv2.split(colour)
    redness = cv2.subtract(red, cv2.max(green, blue))
    is_red = (redness > REDNESS).view(np.uint8)
    if not is_red.any():
        return grey
    for x, y, width, height, _ in blobs(closed(is_red, SEAL_BREAK * scale, SEAL_BREAK * scale)):
        short, long = sorted((width / scale, height / scale))
        seal = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        if short > SEAL_SIZES[0] and long < min(SEAL_SIZES[1], 2 * short) and not _has_lines(is_red[seal]):
            grey[seal] = cv2.add(red[seal], redness[seal] // 2)
    return grey


def _has_lines(mask: Pixels) -> bool:
    """Lines of red print have blank rows between them, which an outline does not."""
    return bool(mask.any(axis=1).mean() < 0.88)


def _invert_dark_bands(grey: Pixels, scale: float) -> None:
    """Headers are often printed light on dark."""
    dark = (grey[::2, ::2] < DARK_GROUND).view(np.uint8)
    half = scale / 2
    bands = opened(closed(dark, 3 * half, 3 * half), DARK_BAND[0] * half, DARK_BAND[1] * half)
    if not bands.any():
        return
    for x, y, width, height, _ in blobs(bands):
        if dark[y : y + height, x : x + width].mean() > BAND_FILL:
            band = grey[2 * y : 2 * (y + height), 2 * x : 2 * (x + width)]
            ground = float(np.median(band))
            band[:] = np.clip(255 - (band - ground) * 255 / (255 - ground), 0, 255)
