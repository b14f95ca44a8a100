"""Recover a scan's rules, solid, faint or dotted. Distances are in pixels."""

import numpy as np

from finnote_pipeline.model.page import Rule
from finnote_pipeline.pages.ocr.opencv import blobs, blobs_and_middles, closed, cv2, grown, opened
from finnote_pipeline.pages.ocr.recognizer import Pixels

# In heights of a glyph.
SHORTEST = 3.0  # a dash or 一 is shorter than the rule under an amount
LONG = 4.5  # glyphs; no stroke of a character runs so far
SHORTEST_DIVIDER = 1.3  # a vertical rule between two horizontal ones
NARROWEST_TABLE = 9.0  # square seals are narrower
THICKEST = 0.5  # glyphs; a thicker bar is a fill
DOT_GAP = 0.35  # glyphs between the dots of a dotted rule
THINNEST_LETTER = 0.25  # glyphs
STEM = 0.55, 1.25  # a stroke that stands by itself, as in 1 or 州
SAME_LINE = 0.25  # glyphs by which the pieces of one rule may be out of line
REACH = 0.45  # glyphs by which a rule may stop short of the one that it meets
BESIDE = 0.1, 0.4  # glyphs to each side in which a rule has white, and a character's stem has ink
FAINT = 238  # grey level
SLENDER = 13  # length over thickness; the strokes of a large title are stouter
MOSTLY = 0.6  # of a faint rule's length is drawn
# Of a stroke's length.
CROWDED = 0.18  # the rules that cross it take less
UNBROKEN = 0.9  # of its length


def find_rules(grey: Pixels, ink: Pixels, glyph: float) -> tuple[list[Rule], list[Rule], Pixels]:
    """The horizontal and the vertical rules, and the mask of their pixels."""
    solid_across, solid_down = opened(ink, SHORTEST * glyph, 1), opened(ink, 1, SHORTEST_DIVIDER * glyph)
    faint = (grey < FAINT).view(np.uint8)
    lines = solid_across | opened(faint, LONG * glyph, 1) | opened(faint, 1, LONG * glyph)
    clear = 1 - _letters(ink & (1 - lines), glyph)
    across = solid_across | _faint_strokes(faint, clear, glyph)
    down = cv2.transpose(solid_down) | _faint_strokes(cv2.transpose(faint), cv2.transpose(clear), glyph)
    pieces = [rule for rule in _strokes_to_rules(across, glyph, SLENDER) if not _is_in_word(rule, ink, glyph)]
    horizontals = _joined(_bridged(pieces, faint, glyph), glyph)
    verticals = [
        rule
        for rule in _joined(_strokes_to_rules(down, glyph, 1), glyph)
        if _is_divider(rule, horizontals, glyph) or _is_long_and_unbroken(rule, down, glyph)
        if not _cuts_words(rule, ink, glyph)
    ]
    horizontals, verticals = _completed(horizontals, verticals, glyph), _completed(verticals, horizontals, glyph)
    return horizontals, verticals, _along(horizontals, across, glyph) | cv2.transpose(_along(verticals, down, glyph))


def _letters(ink: Pixels, glyph: float) -> Pixels:
    """Where there is print, whose blurred edges would pass for faint rules."""
    mask = np.zeros_like(ink)
    for x, y, width, height, _ in blobs(ink).tolist():
        is_stem = STEM[0] * glyph < height < STEM[1] * glyph
        if is_stem or (min(width, height) > THINNEST_LETTER * glyph and height < SHORTEST * glyph):
            mask[y : y + height, x : x + width] = 1
    return grown(mask, 5, 5)


def _faint_strokes(faint: Pixels, clear: Pixels, glyph: float) -> Pixels:
    return opened(closed(faint & clear, DOT_GAP * glyph, 1) & clear, SHORTEST * glyph, 1)


def _strokes_to_rules(strokes: Pixels, glyph: float, slender: float) -> list[Rule]:
    stats, middles = blobs_and_middles(strokes)
    return [
        Rule(float(y) + 0.5, float(x), float(x + width))
        for (x, _, width, _, area), y in zip(stats, middles, strict=True)
        if area / width <= min(THICKEST * glyph, width / slender)
    ]


def _is_in_word(rule: Rule, ink: Pixels, glyph: float) -> bool:
    """Blur joins the serifs of small print into a line, from which its letters then hang or rise."""
    if rule.end - rule.start > NARROWEST_TABLE * glyph:
        return False
    y, reach, run = int(rule.at), int(0.3 * glyph) + 1, slice(int(rule.start), int(rule.end))
    return (
        max(ink[max(y - reach, 0) : y + 1, run].all(axis=0).mean(), ink[y : y + reach + 1, run].all(axis=0).mean())
        > 0.25
    )


def _bridged(pieces: list[Rule], faint: Pixels, glyph: float) -> list[Rule]:
    """With the gaps closed where a rule only pales, as it does under a seal."""
    for piece in pieces:
        for other in pieces:
            if 0 < other.start - piece.end < LONG * glyph and abs(other.at - piece.at) < SAME_LINE * glyph:
                gap = faint[max(int(piece.at) - 1, 0) : int(piece.at) + 2, int(piece.end) : int(other.start)]
                if gap.any(axis=0).mean() > 0.9:
                    piece.end = other.start
    return pieces


def _joined(pieces: list[Rule], glyph: float) -> list[Rule]:
    """Pieces that lie on one line and nearly touch, as one rule."""
    rules: list[Rule] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        for rule in rules:
            if abs(rule.at - piece.at) < SAME_LINE * glyph and piece.start - rule.end <= DOT_GAP * glyph:
                weight = (piece.end - piece.start) / (piece.end - piece.start + rule.end - rule.start)
                rule.at += weight * (piece.at - rule.at)
                rule.end = max(rule.end, piece.end)
                break
        else:
            rules.append(piece)
    return sorted(rules, key=lambda rule: rule.at)


def _crossings(rule: Rule, others: list[Rule], glyph: float) -> list[float]:
    reach = REACH * glyph
    return [other.at for other in others if other.start - reach <= rule.at <= other.end + reach]


def _is_divider(rule: Rule, horizontals: list[Rule], glyph: float) -> bool:
    slack = SAME_LINE * glyph
    wide = [other for other in horizontals if other.end - other.start > NARROWEST_TABLE * glyph]
    met = [at for at in _crossings(rule, wide, glyph) if rule.start - slack <= at <= rule.end + slack]
    return len(met) > 1 and met[-1] - met[0] > glyph


def _cuts_words(rule: Rule, ink: Pixels, glyph: float) -> bool:
    """In tight rows the stems of characters line up from rule to rule, but with gaps and with print on both sides."""
    if rule.end - rule.start > NARROWEST_TABLE * glyph:
        return False
    x, near, far = int(rule.at), int(BESIDE[0] * glyph) + 1, int(BESIDE[1] * glyph) + 1
    rows = ink[int(rule.start) : int(rule.end)]
    sides = rows[:, max(x - far, 0) : max(x - near, 0)], rows[:, x + near + 1 : x + far + 1]
    is_broken = rows[:, max(x - near, 0) : x + near + 1].any(axis=1).mean() < UNBROKEN
    return is_broken and all(side.size and side.any(axis=1).mean() > CROWDED for side in sides)


def _is_long_and_unbroken(rule: Rule, strokes: Pixels, glyph: float) -> bool:
    """The stems of letters in lines set close can line up, but leave gaps."""
    band = strokes[max(int(rule.at) - 2, 0) : int(rule.at) + 3, int(rule.start) : int(rule.end)]
    return rule.end - rule.start > LONG * glyph and band.any(axis=0).mean() > 0.95


def _along(rules: list[Rule], strokes: Pixels, glyph: float) -> Pixels:
    near = np.zeros_like(strokes)
    reach = THICKEST * glyph
    for rule in rules:
        near[max(int(rule.at - reach), 0) : int(rule.at + reach) + 1, int(rule.start) : int(rule.end)] = 1
        strokes[int(rule.at), int(rule.start) : int(rule.end)] = 1
    return grown(strokes & near, 3, 3)


def _completed(rules: list[Rule], others: list[Rule], glyph: float) -> list[Rule]:
    """A rule that draws most of a cell's side draws all of it: scans lose bits of thin lines."""
    whole = [Rule(rule.at, rule.start, rule.end) for rule in rules]
    for rule in whole:
        in_line = [other for other in rules if abs(other.at - rule.at) < SAME_LINE * glyph]
        stops = _crossings(rule, others, glyph)
        for start, end in zip(stops, stops[1:], strict=False):
            if rule.start < end and start < rule.end:
                drawn = sum(max(0.0, min(end, other.end) - max(start, other.start)) for other in in_line)
                if drawn > MOSTLY * (end - start) and _meets(in_line, (start, end), glyph):
                    rule.start, rule.end = min(rule.start, start), max(rule.end, end)
    return _joined(whole, glyph)


def _meets(rules: list[Rule], stops: tuple[float, float], glyph: float) -> bool:
    """An underline stops short of both sides of its cell."""
    return any(rule.start - REACH * glyph <= stop <= rule.end + REACH * glyph for rule in rules for stop in stops)
