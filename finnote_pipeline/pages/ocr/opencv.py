"""OpenCV, which only scans need, and the few operations on masks that the OCR steps share."""

import numpy as np

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pages.ocr.recognizer import Pixels

try:
    import cv2
except ImportError as error:
    raise FinnoteError(
        f"scanned pages need OpenCV, which did not load ({error}); on Debian or Ubuntu: apt install libgl1 libglib2.0-0"
    ) from error

__all__ = ["PixelBox", "blobs", "blobs_and_middles", "closed", "cv2", "grown", "opened"]

cv2.setNumThreads(1)  # whole pages spread over the cores instead

PixelBox = tuple[int, int, int, int]  # left, top, and one past the right and the bottom


def _block(width: float, height: float) -> Pixels:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)  # an even size would shift the result


def closed(mask: Pixels, width: float, height: float) -> Pixels:
    """With gaps smaller than the block filled."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _block(width, height))


def opened(mask: Pixels, width: float, height: float) -> Pixels:
    """Only the parts that hold the whole block."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _block(width, height), borderValue=(0,))


def grown(mask: Pixels, width: float, height: float) -> Pixels:
    return cv2.dilate(mask, _block(width, height))


def blobs(mask: Pixels) -> Pixels:
    """A row of left, top, width, height and area for each connected part."""
    return blobs_and_middles(mask)[0]


def blobs_and_middles(mask: Pixels) -> tuple[Pixels, Pixels]:
    """The connected parts, and the mean y of each. Most of a page is blank, and only the rest is labelled."""
    inked = mask.any(axis=1)
    rows = np.flatnonzero(inked | np.roll(inked, 1))  # with one blank row to keep the parts apart
    if not rows.size:
        return np.empty((0, 5), np.int32), np.empty(0)
    left, _, width, _ = cv2.boundingRect(packed := mask[rows])
    _, _, parts, centres = cv2.connectedComponentsWithStats(packed[:, left : left + width], connectivity=8)
    stats = np.asarray(parts[1:], np.int32)
    drop = rows[stats[:, 1]] - stats[:, 1]
    stats[:, 0] += left
    stats[:, 1] += drop
    return stats, centres[1:, 1] + drop
