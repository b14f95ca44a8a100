"""From runs of print on a sheet to spans of text."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.model.page import Span
from finnote_pipeline.pages.glyphs import ASCENT, DESCENT
from finnote_pipeline.pages.ocr.opencv import PixelBox
from finnote_pipeline.pages.ocr.phrases import count_bars, inked_columns, is_dash
from finnote_pipeline.pages.ocr.proofreading import (
    MENDED,
    UNREAD,
    as_figures,
    as_thousands_heading,
    has_accents,
    is_traditional,
    renumbered,
    respelt,
    with_currency_signs,
    with_known_words,
    with_unread_marked,
    without_doubtful_accents,
)
from finnote_pipeline.pages.ocr.recognizer import SECOND_MODEL, Guess, Recognition
from finnote_pipeline.pages.ocr.sheet import InkSheet, Lens
from finnote_pipeline.pages.ocr.spelling import spell

LONE_LENSES = Lens(fill=0.9, stretch=1.4), Lens(fill=0.42)  # a character by itself is easily taken for nothing
WIDE_LENSES = Lens(fill=0.72, stretch=1.35), Lens(fill=0.55, stretch=1.6, blur=0.8)
LONE_WIDTH = 2.5  # heights of a glyph
LEGIBLE = 0.5  # a mean score below this is a seal, a signature or dirt
SURE_CHARACTER, SURE_MARK = 0.7, 0.9  # what one needs that stands by itself
LONE_SIGNS = frozenset("-/$¥£€%")
SPECKS = ";:·'’‘`"  # what dirt is read as
MAX_CONFIDENCE = 0.9999  # 1 is kept for a text layer, whose figures need no sum
SIGN_SCORE = 0.99  # of a dash or a numeral of bars, which is known by its shape
BOLD = 1.3  # times the stroke weight of the page's light print
RAISED = 0.62  # of the line, from its top: where a superscript ends
BRACKET_WIDTH, BRACKET_HEIGHT = 0.45, 0.8  # of its height; in heights of a glyph
TALL = 0.6  # of the line, for a mark that is a digit and not a separator
HAIRLINE, GIANT = 0.1, 2.6  # heights of a glyph: the edge of a shaded column is thinner than a 1

_BARS = re.compile("[一二三_=-]+")
_DIGITS_AND_MARKS = re.compile(r"[-\d,.()%，． ]*\d[-\d,.()%，． ]*")
# The recognizer reads print either way up, and cannot tell which a small £'000 is: it may give 000,3 or 0£00.
_UPSIDE_DOWN = re.compile(r"(?:0[0£,'’]|£.*[,.3])[03£,.'’]{0,5}|£00?|£000['’]0")
_UNOPENED = re.compile(r"\d[\d,. ]*[)）][ (（]*")
_OPEN_DOLLAR = re.compile("[(（] ?[Ss]")
_OPEN_ONE = re.compile("[(（][-－—]?")


def read_phrase(sheet: InkSheet, box: PixelBox, lens: Lens) -> Recognition:
    """What is printed in the box. Where the reading does not account for the ink, other lenses are tried."""
    x0, _, x1, _ = box
    if is_dash(box, sheet.glyph):
        return Recognition([Guess("-", (x0 + x1) / 2, SIGN_SCORE)])
    if bars := count_bars(sheet.ink, box, sheet.glyph):
        return Recognition([Guess("一二三"[bars - 1], x0 + (x1 - x0) / 3, SIGN_SCORE), Guess("、", x1, SIGN_SCORE)])
    first = with_currency_signs(sheet.read(box, lens))
    if not _is_plain(first) and x1 - x0 < LONE_WIDTH * sheet.glyph and not _OPEN_ONE.fullmatch(first.text):
        first = next((other for other in map(partial(sheet.read, box), LONE_LENSES) if _is_plain(other)), first)
    if _UPSIDE_DOWN.fullmatch(first.text):
        upright = with_currency_signs(sheet.read(box, replace(lens, cue=True)))
        first = upright if upright.text.lstrip().startswith(tuple(LONE_SIGNS)) else first
    if _is_scratch(first, sheet, box):
        return Recognition([])
    if _is_cent_sign(first, sheet, box):
        return Recognition([Guess("¢", (x0 + x1) / 2, MENDED)])
    if first.text.strip() in ("$", "S", "s"):
        return Recognition([Guess("$", (x0 + x1) / 2, SIGN_SCORE)])
    if _OPEN_DOLLAR.fullmatch(first.text):
        return Recognition([Guess("(", x0, SIGN_SCORE), Guess("$", x1 - sheet.glyph / 3, SIGN_SCORE)])
    if _OPEN_ONE.fullmatch(first.text) and x1 - x0 > sheet.glyph:  # the first line of a wrapped （一）
        return Recognition([Guess("（", x0, first.score), Guess("一", x1 - sheet.glyph / 2, first.score)])
    if _lacks_digits(first, sheet, box):
        others = map(partial(sheet.read, box), WIDE_LENSES)
        return next(
            (
                other
                for other in others
                if _DIGITS_AND_MARKS.fullmatch(other.text) and not _lacks_digits(other, sheet, box)
            ),
            first,
        )
    return first


def _is_scratch(reading: Recognition, sheet: InkSheet, box: PixelBox) -> bool:
    """The main model takes any upright scratch for a 1, and a blot for some character."""
    text, (x0, y0, x1, y1) = reading.text.strip(), box
    if _BARS.fullmatch(text) and x1 - x0 > 2 * len(text) * sheet.glyph:  # a double rule that blur has made one
        return True
    if len(text) == 1 and y1 - y0 > GIANT * sheet.glyph:  # a chapter's number on a tab at the paper's edge
        return True
    if text in ("1", "I", "l"):
        is_doubtful = reading.score < SURE_MARK or x1 - x0 < HAIRLINE * sheet.glyph
        return is_doubtful or not any(
            _is_legible(sheet.read(box, replace(lens, model=SECOND_MODEL))) for lens in (Lens(), *LONE_LENSES)
        )
    return _is_legible(reading) and not _is_plain(reading)


def _is_cent_sign(reading: Recognition, sheet: InkSheet, box: PixelBox) -> bool:
    """The recognizer has no ¢. Unlike the 中 or C that it reads instead, a ¢ has both a stem and an open side."""
    x0, y0, x1, y1 = box
    if reading.text.strip() not in ("中", "φ", "C", "c"):
        return False
    # A blurred $ can look the same, but has its amount beside it. A ¢ heads a column.
    if any(
        left > x1 and top < (y0 + y1) / 2 < bottom and right - left > y1 - y0
        for left, top, right, bottom in sheet.phrases
    ):
        return False
    ink, tip = sheet.ink[y0:y1, x0:x1], max(1, (y1 - y0) // 10)
    has_stem = max(ink[:tip].any(axis=0).mean(), ink[-tip:].any(axis=0).mean()) < 0.45
    middle = ink[round(0.44 * len(ink)) : round(0.56 * len(ink))]
    return bool(has_stem and not middle[:, -max(1, (x1 - x0) // 4) :].any())


def _is_plain(reading: Recognition) -> bool:
    return _is_legible(reading) and (reading.score >= SURE_CHARACTER or not CJK.fullmatch(reading.text.strip()))


def _with_brackets_opened(readings: dict[PixelBox, Recognition], glyph: float) -> dict[PixelBox, Recognition]:
    """Taiwan sets an amount's opening bracket far to its left, where the recognizer takes it for a C, a 1 or dirt."""
    opened = dict(readings)
    for (x0, y0, x1, y1), reading in readings.items():
        if reading.text == "C" and x1 - x0 < BRACKET_WIDTH * (y1 - y0):  # as before the spaced letters of 仟 股
            opened[x0, y0, x1, y1] = Recognition([Guess("(", (x0 + x1) / 2, SIGN_SCORE)])
        elif _UNOPENED.fullmatch(reading.text):
            before = [box for box in readings if box[2] <= x0 and box[1] < (y0 + y1) / 2 < box[3]]
            left, top, right, bottom = box = max(before, key=lambda box: box[2], default=(0, 0, 0, 0))
            if right - left < BRACKET_WIDTH * (bottom - top) and bottom - top > BRACKET_HEIGHT * glyph:
                opened[box] = Recognition([Guess("(", (left + right) / 2, SIGN_SCORE)])
    return opened


def _lacks_digits(reading: Recognition, sheet: InkSheet, box: PixelBox) -> bool:
    """The recognizer can run two like digits into one, or drop the last ones."""
    if not _DIGITS_AND_MARKS.fullmatch(reading.text):
        return False
    _, y0, _, y1 = box
    heights = [sheet.ink[y0:y1, left:right].any(axis=1).mean() for left, right in inked_columns(sheet.ink, box)]
    return sum(height > TALL for height in heights) > len(re.findall(r"[\d()%]", reading.text))


def phrases_to_spans(sheet: InkSheet, readings: dict[PixelBox, Recognition], context: str = "") -> list[Span]:
    """Spans in points for the legible readings. `context` is more text from the same page."""
    text = context + "".join(reading.text for reading in readings.values())
    traditional = is_traditional(text)
    readings = _with_brackets_opened(readings, sheet.glyph)
    if not has_accents(text):
        readings = {box: without_doubtful_accents(reading) for box, reading in readings.items()}
    spans = [
        (_span(sheet, box, reading, traditional), box) for box, reading in readings.items() if _is_legible(reading)
    ]
    _mark_bold(spans, sheet)
    parts = (part for span, box in spans for part in _with_superscript_apart(renumbered(respelt(span)), sheet, box))
    return [piece for part in parts for piece in _with_bracket_apart(part)]


def _with_bracket_apart(span: Span) -> list[Span]:
    """In narrow columns, the next amount's opening bracket stands nearer to this amount than to its own."""
    found = re.fullmatch(r"([^(（]*\d\)|\(.*\d\)) ?[(（]", span.text)
    if not found:
        return [span]
    bracket = span.slice(len(span.text) - 1, len(span.text))
    bracket.text = "("
    return [span.slice(0, found.end(1)), bracket]


def _mark_bold(spans: list[tuple[Span, PixelBox]], sheet: InkSheet) -> None:
    """Bold print has wider strokes for its size than the page's light print in the same script."""
    scripts: dict[bool, list[tuple[Span, float]]] = defaultdict(list)
    for span, box in spans:
        if len(span.text) > 1:
            scripts[bool(CJK.search(span.text))].append((span, _stroke_width(sheet, box) / span.size))
    for weighed in scripts.values():
        light = np.percentile([weight for _, weight in weighed], 20)
        for span, weight in weighed:
            span.bold = bool(weight > BOLD * light)


def _stroke_width(sheet: InkSheet, box: PixelBox) -> float:
    """Ink over outline, which blur does not change."""
    place = np.s_[max(box[1] - 1, 0) : box[3] + 1, max(box[0] - 1, 0) : box[2] + 1]
    outline = sum(np.count_nonzero(np.diff(sheet.ink[place], axis=axis)) for axis in (0, 1))
    return float((255 - sheet.picture.pixels[place]).sum() / 255 / max(outline, 1))


def _with_superscript_apart(span: Span, sheet: InkSheet, box: PixelBox) -> list[Span]:
    """The 1 of 2023¹ is a footnote mark, which later stages know by its size and height."""
    if not re.search(r"[\w)）%]\d$", span.text):
        return [span]
    left, right = inked_columns(sheet.ink, box)[-1]
    rows = np.flatnonzero(sheet.ink[box[1] : box[3], left:right].any(axis=1))
    if rows[-1] > RAISED * (box[3] - box[1]) or len(rows) < 0.3 * (box[3] - box[1]):
        return [span]
    body, mark = span.slice(0, len(span.text) - 1), span.slice(len(span.text) - 1, len(span.text))
    mark.size, mark.y1 = 0.6 * span.size, span.y0 + 0.6 * span.size
    return [body, mark]


def _is_legible(reading: Recognition) -> bool:
    text = reading.text.strip()
    is_text = any(map(str.isalnum, text)) or text in LONE_SIGNS
    return bool(text.strip(SPECKS)) and reading.score >= (LEGIBLE if is_text else SURE_MARK)


def _span(sheet: InkSheet, box: PixelBox, reading: Recognition, traditional: bool) -> Span:
    scale = sheet.picture.scale
    if is_dash(box, sheet.glyph):
        text, edges, size = "-", [box[0] / scale, box[2] / scale], sheet.glyph / scale / ASCENT
        baseline = (box[1] + box[3]) / 2 / scale + 0.3 * size
    else:
        reading = as_thousands_heading(as_figures(reading))
        reading = with_known_words(with_unread_marked(reading, sheet.ink, box), traditional)
        spelling = spell(reading, sheet.ink, box)
        text, edges = spelling.text, [edge / scale for edge in spelling.edges]
        size, baseline = spelling.size / scale, spelling.baseline / scale
    top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    return Span(text, edges[0], top, edges[-1], bottom, edges, size, confidence=_confidence(reading))


def _confidence(reading: Recognition) -> float:
    """An amount is as sure as its least sure digit. Separators do not count: its form settles them."""
    scores = [guess.score for guess in reading.guesses if guess.character.isalnum() or guess.character == UNREAD]
    is_amount = 2 * sum(map(str.isdigit, reading.text)) > len(reading.text)
    return min(min(scores) if is_amount else sum(scores) / len(scores) if scores else reading.score, MAX_CONFIDENCE)
