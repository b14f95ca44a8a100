"""From what the recognizer read in a run of print to its characters, their edges and the spaces between them."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from finnote_pipeline.pages.ocr.opencv import PixelBox
from finnote_pipeline.pages.ocr.proofreading import is_wide
from finnote_pipeline.pages.ocr.recognizer import Pixels, Recognition

# Gaps in the ink that are spaces, in ems. Digits and their commas can be set with wide sides.
LETTER_SPACE = 0.24  # a space in Times
TIGHT_SPACE = 0.14  # more than the gaps between the letters of the same run
READ_SPACE = 0.08  # where the recognizer read one
DIGIT_SPACE = 0.42  # a narrow 1 leaves almost as much white inside a number
WIDE_SPACE = 0.62  # a Chinese character or a comma has white of its own at its sides
TAIL = 0.07  # of the height of digits
# How far the ink of a line reaches above and below its baseline, in ems, by what the line holds.
_WIDE = re.compile("[\u3400-\u9fff\ufffd]")
_ABOVE = ((_WIDE, 0.83), (re.compile(r"[()（）\[\]$/]"), 0.75), (re.compile(r"[\dA-Zbdfhijklt%£€¥]"), 0.72))
_BELOW = ((re.compile(r"[gjpqy()\[\]]"), 0.2), (re.compile(r"[,;$（）]"), 0.13), (_WIDE, 0.12))
X_HEIGHT = 0.52  # a line of small letters alone, such as "per annum"

_GROUPING_DOT = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
_FIGURES = re.compile(r"[-–—－一~(（{$¥£€]*[\dOoIl|][\dOoIl|,.，．。、:：;' ]*[%)）}]*")
_AS_FIGURES = str.maketrans("–—－一~（）{}，．。、:：;'OoIl|", "-----()(),..,..,,00111")


@dataclass(frozen=True)
class Spelling:
    text: str
    edges: list[float]
    size: float
    baseline: float


def spell(reading: Recognition, ink: Pixels, box: PixelBox) -> Spelling:
    """The recognizer drops and adds spaces freely, so the gaps in the ink decide them."""
    x0, y0, x1, y1 = box
    kept = [index for index, character in enumerate(reading.text) if not character.isspace()]
    kept = [index for index in kept if reading.text[index] != "_"] or kept  # what is left of an underline
    characters = _as_printed("".join(reading.guesses[index].character for index in kept))
    centres = [reading.guesses[index].centre for index in kept]
    characters = _GROUPING_DOT.sub(
        lambda dot: "," if _has_tail(ink, box, centres[dot.start() - 1], centres[dot.end()]) else ".", characters
    )
    above = next((reach for holds, reach in _ABOVE if holds.search(characters)), X_HEIGHT)
    below = next((reach for holds, reach in _BELOW if holds.search(characters)), 0.0)
    size = (y1 - y0 - 1) / (above + below)
    gaps = np.flatnonzero(np.diff(ink[y0:y1, x0:x1].any(axis=0), prepend=True, append=True)).reshape(-1, 2) + x0
    text, edges = characters[0], [float(x0)]
    boundaries = [_boundary(gaps.tolist(), before, after) for before, after in pairwise(centres)]
    usual_gap = median([right - left for left, right in boundaries] or [0]) / size
    for index, (left, right) in enumerate(boundaries, 1):
        is_read = kept[index] - kept[index - 1] > 1
        gap = (right - left) / size
        is_dash_apart = text.endswith(" -") and gap > LETTER_SPACE  # in "(2015 - 20%)" it is no minus
        if is_dash_apart or _is_space(characters[index - 1], characters[index], gap, usual_gap, is_read):
            text += " "
            edges += [left, right]
        else:
            edges.append((left + right) / 2)
        text += characters[index]
    edges = np.maximum.accumulate(np.clip([*edges, x1], x0, x1)).tolist()
    return Spelling(text, edges, size, y1 - below * size)


def _as_printed(text: str) -> str:
    """Among figures, the recognizer's full-width marks and look-alike letters stand for plain marks and digits."""
    digits = sum(character.isdigit() for character in text)
    if re.fullmatch(r"[，．][\d.]+", text):  # the later line of a wrapped amount
        return text.translate(_AS_FIGURES)
    if digits > 2 and _FIGURES.fullmatch(text) and not text.endswith("、"):
        return text.translate(_AS_FIGURES)
    if _WIDE.search(text):
        text = re.sub(r"^\+(?=[一二三四五六七八九][、.,，])", "十", text)
        text = re.sub(r"(?<=^[一二三四五六七八九十])[.,，]", "、", text).replace("(", "（").replace(")", "）")
    elif re.fullmatch("[(（][-－—][)）]", text):
        return "（一）"
    return re.sub(r"(?<=\d)[，．](?=\d\d)", lambda mark: mark[0].translate(_AS_FIGURES), text)


def _has_tail(ink: Pixels, box: PixelBox, before: float, after: float) -> bool:
    """Whether the mark between two digits' centres reaches below them, as a comma does."""
    around = ink[box[1] : box[3], max(int(before), box[0]) : int(after) + 1]
    if not around.any():
        return False
    inked = around[:, around.any(axis=0)]
    tops, bottoms = inked.argmax(axis=0), len(inked) - inked[::-1].argmax(axis=0)
    height = bottoms.max() - tops.min()
    is_digit = tops < tops.min() + 0.6 * height
    tail = bottoms[~is_digit].max(initial=0) - bottoms[is_digit].max()
    return bool(tail >= max(2, TAIL * height))


def _boundary(gaps: list[list[int]], before: float, after: float) -> tuple[float, float]:
    """The widest gap in the ink between two characters' centres, or else the point half way."""
    between = [(float(left), float(right)) for left, right in gaps if before < (left + right) / 2 <= after]
    return max(between, key=lambda gap: gap[1] - gap[0], default=((before + after) / 2, (before + after) / 2))


def _is_space(before: str, after: str, gap: float, usual_gap: float, is_read: bool) -> bool:
    if is_wide(before) or is_wide(after):
        return gap > WIDE_SPACE and before.isalnum() and after.isalnum()
    if before in ",.-(£€¥" and after.isdigit():
        return gap > WIDE_SPACE
    if after in ",.)" or (after == "%" and before.isdigit()):
        return False
    if before.isdigit() and after.isdigit():
        return gap > DIGIT_SPACE
    return gap > (READ_SPACE if is_read else min(LETTER_SPACE, usual_gap + TIGHT_SPACE))
