"""Turn a cleaned picture so that its lines run level and from left to right."""

import numpy as np
import pymupdf

from finnote_pipeline.pages.ocr.cleaning import ink_of
from finnote_pipeline.pages.ocr.opencv import blobs, closed, cv2
from finnote_pipeline.pages.ocr.picture import Picture
from finnote_pipeline.pages.ocr.recognizer import Pixels

MAX_SKEW = 6.0  # degrees
SKEW_STEPS = 0.4, 0.08, 0.02  # degrees, from a coarse search to a fine one
SKEW_POINTS = 30_000  # of ink, sampled so that a dense page costs no more
LETTER_GAP, TALLEST_LINE = 2.5, 24.0  # points


def level(picture: Picture) -> Picture:
    """Lines come out level, though they may be upside down."""
    ink = ink_of(picture.pixels)
    half = cv2.resize(ink * 255, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if _word_length(cv2.transpose(half), picture.scale / 2) > _word_length(half, picture.scale / 2):
        return turned(picture, 90 - _skew(cv2.rotate(ink, cv2.ROTATE_90_CLOCKWISE)))
    return turned(picture, -_skew(ink))


def turned(picture: Picture, degrees: float) -> Picture:
    """Turned clockwise about its centre. It keeps its size, with the sides swapped if it is turned on its side."""
    if not degrees:
        return picture
    height, width = picture.pixels.shape
    size = (height, width) if round(degrees / 90) % 2 else (width, height)
    turn = pymupdf.Matrix(1, 0, 0, 1, -width / 2, -height / 2) * pymupdf.Matrix(degrees)
    turn *= pymupdf.Matrix(1, 0, 0, 1, size[0] / 2, size[1] / 2)
    return warped(picture, turn, size)


def warped(picture: Picture, move: pymupdf.Matrix, size: tuple[int, int]) -> Picture:
    # OpenCV counts from a pixel's centre, and a PDF matrix from its corner.
    a, b, c, d, e, f = pymupdf.Matrix(1, 0, 0, 1, 0.5, 0.5) * move * pymupdf.Matrix(1, 0, 0, 1, -0.5, -0.5)
    matrix = np.array([[a, c, e], [b, d, f]])
    pixels = cv2.warpAffine(picture.pixels, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(255,))
    return Picture(pixels, picture.scale, ~move * picture.to_viewer)


def _word_length(grey_ink: Pixels, scale: float) -> int:
    """The length of all that joins into words when read across."""
    _, _, width, height, _ = blobs(closed((grey_ink > 0).view(np.uint8), LETTER_GAP * scale, 1)).T
    return int(width[(width > 2.5 * height) & (height > 3 * scale) & (height < TALLEST_LINE * scale)].sum())


def _skew(ink: Pixels) -> float:
    """The clockwise angle at which the ink falls into the sharpest rows."""
    points = cv2.findNonZero(ink)
    if points is None:
        return 0.0
    chosen = np.random.default_rng(0).integers(len(points), size=SKEW_POINTS)
    xs, ys = points.reshape(-1, 2)[chosen].T

    def sharpness(degrees: float) -> float:
        rows = ys - xs * np.tan(np.radians(degrees))
        return float(np.square(np.bincount((rows - rows.min() + 0.5).astype(np.intp))).sum())

    best, reach = 0.0, MAX_SKEW
    for step in SKEW_STEPS:
        count = round(reach / step)
        best = max((best + step * index for index in sorted(range(-count, count + 1), key=abs)), key=sharpness)
        reach = step
    return round(best, 2)
