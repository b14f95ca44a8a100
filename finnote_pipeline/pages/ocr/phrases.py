"""Find the runs of print on a level picture from its connected ink.

This costs a twentieth of a detection network, never joins two columns across a rule or a wide gap, and does not
overlook a lone digit or dash. Distances are in pixels.
"""

import numpy as np

from finnote_pipeline.model.page import Rule
from finnote_pipeline.pages.ocr.opencv import PixelBox, blobs, closed, grown
from finnote_pipeline.pages.ocr.recognizer import Pixels

GLYPH_HEIGHTS = 3.0, 30.0  # points
USUAL_GLYPH = 8.0  # points, where a picture has no letters to measure
# In heights of a glyph.
PHRASE_GAP = 0.9  # wider than a space, and narrower than the gap between columns
PAUSE_GAP = 1.6  # glyphs of white after a Chinese comma, whose phrase goes on
PAUSE_WIDTH = 0.45  # glyphs, of the comma's own ink
TALLEST_GLYPH = 4.0  # glyphs; taller ink is a logo or a picture
TALLEST_LINE = 1.75  # glyphs; a taller run is lines that touch
ONE_LINE = 1.35  # glyphs
SPECK = 0.12  # glyphs across: dust, smaller than a decimal point
FLAT = 0.36  # glyphs high: a dash or a scrap of rule
SMALL = 0.6  # glyphs
SCRAWL = 0.15  # signatures and the rims of seals ink less of their box than this


def glyph_height(ink: Pixels, scale: float) -> float:
    """The height of the page's ordinary digits and characters."""
    _, _, width, height, area = blobs(ink).T
    likely = (height > GLYPH_HEIGHTS[0] * scale) & (height < GLYPH_HEIGHTS[1] * scale) & (width < 8 * height)
    likely &= area > 2 * height
    return float(np.percentile(height[likely], 75)) if likely.any() else USUAL_GLYPH * scale


def find_phrases(ink: Pixels, ruled: Pixels, verticals: list[Rule], glyph: float) -> list[PixelBox]:
    """Boxes of print from top to bottom. `ink` is without the rules, whose pixels are `ruled`."""
    marks = _marks(ink, ruled, glyph)
    joined = closed(marks, PHRASE_GAP * glyph, 1)
    for rule in verticals:
        joined[int(rule.start) : int(rule.end), int(rule.at)] = 0
    ink = ink & marks
    boxes = [(int(x), int(y), int(x + width), int(y + height)) for x, y, width, height, _ in blobs(joined)]
    lines = [line for box in boxes for line in _split_lines(ink, box, glyph)]
    whole = _with_pauses_bridged(_with_parts_joined(lines, ruled, glyph), ink, ruled, glyph)
    return sorted((box for box in whole if is_dash(box, glyph) or _height(box) > FLAT * glyph), key=_top)


def is_dash(box: PixelBox, glyph: float) -> bool:
    width = box[2] - box[0]
    return _height(box) <= FLAT * glyph and width >= max(1.3 * _height(box), 0.2 * glyph)


def count_bars(ink: Pixels, box: PixelBox, glyph: float) -> int:
    """1, 2 or 3 for 一、 二、 or 三、 by itself, which the recognizer makes little of; otherwise 0."""
    x0, y0, _, y1 = box
    columns = inked_columns(ink, box)
    if len(columns) != 2 or columns[0][1] - x0 < SMALL * glyph or not _ends_in_pause(ink, box, glyph):
        return 0
    _, _, widths, heights, _ = blobs(ink[y0:y1, x0 : columns[0][1]]).T
    return len(widths) if len(widths) < 4 and (widths > 2.5 * heights).all() else 0


def inked_columns(ink: Pixels, box: PixelBox) -> list[list[int]]:
    """The left and right of each mark, where marks are what blank columns part."""
    x0, y0, x1, y1 = box
    edges = np.flatnonzero(np.diff(ink[y0:y1, x0:x1].any(axis=0), prepend=False, append=False)) + x0
    return edges.reshape(-1, 2).tolist()


def _top(box: PixelBox) -> int:
    return box[1]


def _height(box: PixelBox) -> int:
    return box[3] - box[1]


def _marks(ink: Pixels, ruled: Pixels, glyph: float) -> Pixels:
    """The filled boxes of all that can be part of a character: no specks, pictures or ragged edges of rules."""
    fringe = grown(ruled, 5, 5)
    marks = np.zeros_like(ink)
    for x, y, width, height, area in blobs(ink).tolist():
        place = np.s_[y : y + height, x : x + width]
        if area < (SPECK * glyph) ** 2 * 0.6 or height > TALLEST_GLYPH * glyph:
            continue
        if height > 2 * glyph and area < SCRAWL * width * height:
            continue
        if min(width, height) > 3 or not fringe[place].all():
            marks[place] = 1
    return marks


def _split_lines(ink: Pixels, box: PixelBox, glyph: float) -> list[PixelBox]:
    """Cut lines that touch at the emptiest row between them. Large type has no such row."""
    x0, y0, x1, y1 = box
    if y1 - y0 < TALLEST_LINE * glyph:
        return [box]
    rows = ink[y0:y1, x0:x1].sum(axis=1)
    margin = int(SMALL * glyph)
    cut = margin + int(rows[margin:-margin].argmin())
    if rows[cut] > 0.12 * min(rows[:cut].max(), rows[cut:].max()):
        return _lines_beside_tangle(ink, box, glyph) or [box]
    halves = _runs(ink, (x0, y0, x1, y0 + cut), glyph) + _runs(ink, (x0, y0 + cut, x1, y1), glyph)
    return [line for half in halves for line in _split_lines(ink, half, glyph)]


def _lines_beside_tangle(ink: Pixels, box: PixelBox, glyph: float) -> list[PixelBox]:
    """The stretches of ordinary print that run into a black seal or a signature."""
    x0, y0, x1, y1 = box
    window = grown(ink[y0:y1, x0:x1], glyph, 1)
    extent = len(window) - window[::-1].argmax(axis=0) - window.argmax(axis=0)
    plain = (extent <= ONE_LINE * glyph) | ~window.any(axis=0)
    stretches = np.flatnonzero(np.diff(plain, prepend=False, append=False)).reshape(-1, 2) + x0
    runs = [run for start, stop in stretches for run in _runs(ink, (start, y0, stop, y1), glyph)]
    tallest = min(TALLEST_LINE * glyph, 0.42 * (y1 - y0))  # or it is the small letters of a large title
    return [run for run in runs if run[2] - run[0] > 3 * glyph and SMALL * glyph < _height(run) < tallest]


def _runs(ink: Pixels, box: PixelBox, glyph: float) -> list[PixelBox]:
    """The tight boxes of the ink in a strip, parted at wide gaps."""
    x0, y0, x1, y1 = box
    columns = np.flatnonzero(ink[y0:y1, x0:x1].any(axis=0)) + x0
    runs = []
    for run in np.split(columns, np.flatnonzero(np.diff(columns) > PHRASE_GAP * glyph) + 1):
        if run.size:
            rows = np.flatnonzero(ink[y0:y1, run[0] : run[-1] + 1].any(axis=1)) + y0
            runs.append((int(run[0]), int(rows[0]), int(run[-1]) + 1, int(rows[-1]) + 1))
    return runs


def _with_parts_joined(boxes: list[PixelBox], ruled: Pixels, glyph: float) -> list[PixelBox]:
    """Join what stands apart within a line: the strokes of 三, the dot of an i, a comma below the baseline."""
    kept = np.empty((len(boxes), 4), np.intp)
    count = 0
    for box in sorted(boxes, key=lambda box: -_height(box)):
        others = kept[:count]
        unions = np.hstack([np.minimum(others[:, :2], box[:2]), np.maximum(others[:, 2:], box[2:])])
        gap = np.maximum(others[:, 0] - box[2], box[0] - others[:, 2])
        tallest = np.maximum(ONE_LINE * glyph, 1.15 * (others[:, 3] - others[:, 1]))
        near = (gap < (PHRASE_GAP * glyph if _height(box) < SMALL * glyph else 0)) & (
            unions[:, 3] - unions[:, 1] <= tallest
        )
        for index in np.flatnonzero(near):
            if not _is_parted(box, tuple(others[index]), ruled):
                others[index] = unions[index]
                break
        else:
            kept[count] = box
            count += 1
    return [(x0, y0, x1, y1) for x0, y0, x1, y1 in kept[:count].tolist()]


def _with_pauses_bridged(boxes: list[PixelBox], ink: Pixels, ruled: Pixels, glyph: float) -> list[PixelBox]:
    """Full-width punctuation inks little of its square, which makes a gap in the print but not in the text."""
    whole: list[PixelBox] = []
    pausing: set[int] = set()
    for box in sorted(boxes):
        for index in pausing:
            x0, y0, x1, y1 = before = whole[index]
            is_next = 0 < box[0] - x1 < PAUSE_GAP * glyph and box[1] < (y0 + y1) / 2 < box[3]
            if is_next and _height(box) < TALLEST_LINE * glyph and not _is_parted(box, before, ruled):
                whole[index] = x0, min(y0, box[1]), box[2], max(y1, box[3])
                break
        else:
            index = len(whole)
            whole.append(box)
        pausing = pausing | {index} if _ends_in_pause(ink, box, glyph) else pausing - {index}
    return whole


def _ends_in_pause(ink: Pixels, box: PixelBox, glyph: float) -> bool:
    """Whether the last mark is a narrow one that stands low, as 、 ， 。 and ： do."""
    x0, y0, x1, y1 = box
    blank = np.flatnonzero(~ink[y0:y1, x0:x1].any(axis=0))
    if not blank.size or x1 - x0 - blank[-1] > PAUSE_WIDTH * glyph:
        return False
    rows = np.flatnonzero(ink[y0:y1, x0 + blank[-1] : x1].any(axis=1))
    return bool(rows.size and rows[0] > 0.25 * (y1 - y0) and rows[-1] > 0.7 * (y1 - y0) and rows.size < SMALL * glyph)


def _is_parted(box: PixelBox, other: PixelBox, ruled: Pixels) -> bool:
    """Whether a rule runs between the two."""
    xs = sorted((box[0], box[2], other[0], other[2]))[1:3]
    ys = sorted((box[1], box[3], other[1], other[3]))[1:3]
    between = ruled[ys[0] : ys[1] + 1, xs[0] : xs[1] + 1]
    return bool(between.all(axis=0).any() or between.all(axis=1).any())
