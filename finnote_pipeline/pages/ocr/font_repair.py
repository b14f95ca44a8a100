"""Look at suspect glyphs, and correct the character map of a font that is caught lying.

A glyph is read a few times, not wherever it is printed, and the page keeps its exact digits and positions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pymupdf

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.box import Box
from finnote_pipeline.pages.glyphs import quarter_turns
from finnote_pipeline.pages.ocr import cache
from finnote_pipeline.pages.ocr.font_audit import Font, MapEntry, is_chinese, is_common, is_unusable
from finnote_pipeline.pages.ocr.picture import Picture
from finnote_pipeline.pages.ocr.recognizer import LINE_HEIGHT, Guess, Pixels, recognize
from finnote_pipeline.pages.tracing import Glyph, Trace
from finnote_pipeline.pages.visibility import read_visible

PROBE_LINES = {True: 10, False: 3}  # read before a font is believed, by whether the suspects are Chinese
LINE_GLYPHS = 14  # read together, since the recognizer needs their context
LINE_EMS, MIDDLE = 1.4, 0.35  # the height of the strip that is read, and of its middle above the baseline
SURE, CERTAIN = 0.8, 0.97  # a guess that may vote, and one that alone corrects a Chinese character
VOTES = 2  # readings against the font that prove a glyph wrong
MAX_LOOKS = 4  # at one glyph
MAX_UNREAD = 0.1  # of a page's glyphs
_ALIKE = str.maketrans("i1|0—－-_ー曰□囗〇○", "lllo一一一一一日口口oo")


@dataclass
class Repair:
    characters: dict[str, dict[MapEntry, str]] = field(default_factory=dict)  # by font
    pages: set[int] = field(default_factory=set)  # that print any of them
    beyond_repair: set[int] = field(default_factory=set)  # pages that must be read like scans

    def apply(self, traces: list[Trace]) -> None:
        for trace in traces:
            if right := self.characters.get(trace["font"]):
                trace["chars"] = [
                    (ord(right[printed[:2]]), *printed[1:]) if printed[:2] in right else printed
                    for printed in trace["chars"]
                ]


def repair_fonts(
    document: pymupdf.Document, fonts: dict[str, Font], suspects: dict[str, set[MapEntry]], ocr_cache: Path | None
) -> Repair:
    repair = Repair()
    for name, doubted in suspects.items():
        inspection = _Inspection(document, name, fonts[name], ocr_cache)
        is_wide = any(not chr(code).isascii() for code, _ in doubted)
        inspection.look_at(doubted, PROBE_LINES[is_wide])
        if not inspection.may_lie():
            continue
        inspection.look_at(inspection.may_lie())
        if not inspection.corrections():
            continue
        inspection.look_at(fonts[name].glyphs())
        right = repair.characters[name] = inspection.corrections()
        unread = {glyph for glyph in doubted - right.keys() if not inspection.is_borne_out(glyph)}
        right |= dict.fromkeys(unread, "\ufffd")
        figures = {glyph for glyph, character in right.items() if character.isdigit()}
        for number, glyphs in fonts[name].pages.items():
            if not glyphs.isdisjoint(right):
                repair.pages.add(number)
            # An amount that rests on OCR must be known as one, so that the sums have to vouch for it.
            if glyphs & figures or len(glyphs & unread) > max(2, MAX_UNREAD * len(glyphs)):
                repair.beyond_repair.add(number)
    return repair


class _Inspection:
    """What the recognizer has seen in one font's glyphs."""

    def __init__(self, document: pymupdf.Document, name: str, font: Font, ocr_cache: Path | None) -> None:
        self._document, self._name, self._font, self._ocr_cache = document, name, font, ocr_cache
        self._seen: dict[MapEntry, list[Guess]] = defaultdict(list)
        self._looks: Counter[MapEntry] = Counter()
        self._lines: set[tuple[int, tuple[float, float]]] = set()

    def look_at(self, glyphs: set[MapEntry], lines: float = float("inf")) -> None:
        for number, on_page in self._font.pages.items():
            if not any(map(self._is_open, glyphs & on_page)):
                continue
            page = self._document[number - 1]
            drawing = page.get_displaylist()
            for trace, line in _lines(page, self._name):
                is_new = (number, line[0][2]) not in self._lines
                if is_new and any(printed[:2] in glyphs and self._is_open(printed[:2]) for printed in line):
                    self._lines.add((number, line[0][2]))
                    self._looks.update({printed[:2] for printed in line})
                    for glyph, guess in _read_line(page, drawing, trace, line, self._ocr_cache):
                        self._seen[glyph].append(guess)
                    if (lines := lines - 1) <= 0:
                        return
            self._looks.update(glyphs & on_page)  # so that one which no line shows is not sought on every page

    def may_lie(self) -> set[MapEntry]:
        return {glyph for glyph in list(self._seen) if self._against(glyph) and not self.is_borne_out(glyph)}

    def corrections(self) -> dict[MapEntry, str]:
        found = {}
        for glyph in self.may_lie():
            against = self._against(glyph)
            character, votes = Counter(guess.character for guess in against).most_common(1)[0]
            is_plain = against[0].score >= CERTAIN and is_chinese(character)
            is_proven = votes >= VOTES or is_plain or is_unusable(chr(glyph[0]))
            if is_proven and 2 * votes > len(against):
                found[glyph] = character
        return found

    def is_borne_out(self, glyph: MapEntry) -> bool:
        """Whether the glyph may be what the map says. Of a character that the recognizer lacks it cannot tell."""
        claimed = chr(glyph[0])
        if is_unusable(claimed):
            return False
        if any(_key(claimed) in map(_key, guess.character + guess.rivals[:1]) for guess in self._seen[glyph]):
            return True
        return not self._against(glyph) and (is_common(claimed) or not is_chinese(claimed))

    def _against(self, glyph: MapEntry) -> list[Guess]:
        claimed = chr(glyph[0])
        return [
            guess
            for guess in self._seen[glyph]
            if guess.score >= SURE and _key(guess.character) != _key(claimed) and _can_overrule(guess, claimed)
        ]

    def _is_open(self, glyph: MapEntry) -> bool:
        is_settled = len(self._against(glyph)) >= VOTES or (self._seen[glyph] and self.is_borne_out(glyph))
        return not is_settled and self._looks[glyph] < MAX_LOOKS


def _key(character: str) -> str:
    return fold(character).translate(_ALIKE)


def _can_overrule(guess: Guess, claimed: str) -> bool:
    """Marks and accented letters are often read as something plainer, which proves nothing."""
    if is_unusable(claimed) or is_chinese(claimed):
        return is_unusable(claimed) or guess.character.isalnum()
    is_plain = claimed.isascii() and claimed.isalnum()
    return is_chinese(guess.character) or (is_plain and guess.character.isascii() and guess.character.isalnum())


def _lines(page: pymupdf.Page, font: str) -> Iterator[tuple[Trace, list[Glyph]]]:
    """Short runs of the font's glyphs that stand next to each other."""
    for trace in read_visible(page).traces:
        if trace["font"] != font or trace["size"] < 1:
            continue
        (dx, dy), size = trace["dir"], trace["size"]
        line: list[Glyph] = []
        for printed in trace["chars"]:
            if printed[1] < 0:  # the glyph before was a ligature, which is no one character
                del line[-1:]
                if line:
                    yield trace, line
                line = []
                continue
            if line:
                right, down = (now - before for now, before in zip(printed[2], line[-1][2], strict=True))
                is_next = 0 < right * dx + down * dy < 1.6 * size and abs(down * dx - right * dy) < 0.2 * size
                if not is_next or len(line) == LINE_GLYPHS:
                    yield trace, line
                    line = []
            line.append(printed)
        if line:
            yield trace, line


def _read_line(
    page: pymupdf.Page, drawing: Any, trace: Trace, line: list[Glyph], ocr_cache: Path | None
) -> list[tuple[MapEntry, Guess]]:
    zoom = LINE_HEIGHT / (LINE_EMS * trace["size"])
    upright = pymupdf.Matrix(-90 * (quarter_turns(trace["dir"]) or 0)) * zoom
    boxes = [Box(*pymupdf.Rect(printed[3]) * upright) for printed in line]
    left, _, right, _ = Box.around(boxes)
    top = round((pymupdf.Point(line[0][2]) * upright).y - MIDDLE * trace["size"] * zoom - LINE_HEIGHT / 2)
    to_line = page.derotation_matrix * upright
    pixmap = drawing.get_pixmap(
        to_line, pymupdf.csGRAY, False, pymupdf.Rect(left, top, right, top + LINE_HEIGHT) * ~to_line
    )
    grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)[:LINE_HEIGHT]
    if len(grey) < LINE_HEIGHT or not grey.size:
        return []
    grey = np.pad(grey, ((0, 0), (16, 16)), constant_values=int(np.median(grey)))
    entry = cache.entry_for(ocr_cache, Picture(grey, zoom, pymupdf.Matrix(1, 1)))
    guesses = cache.load(entry, list[Guess])
    if guesses is None:
        guesses = [guess for guess in recognize(grey).guesses if not guess.character.isspace()]
        cache.save(entry, guesses)
    slots = [
        (printed, box[0] - pixmap.x + 16, box[2] - pixmap.x + 16) for printed, box in zip(line, boxes, strict=True)
    ]
    return _aligned([slot for slot in slots if _is_inked(grey, slot[1], slot[2])], guesses, trace["size"] * zoom)


def _is_inked(grey: Pixels, left: float, right: float) -> bool:
    middle = grey[6:-4, int(left + (right - left) / 4) : int(right - (right - left) / 4) + 1]
    return bool(middle.size and (np.ptp(middle, axis=1).max() > 60 or np.ptp(middle, axis=0).max() > 60))


def _aligned(slots: list[tuple[Glyph, float, float]], guesses: list[Guess], em: float) -> list[tuple[MapEntry, Guess]]:
    """Each glyph with what was read in it. Narrow glyphs can only be told apart by counting."""
    if len(slots) == len(guesses):
        pairs = list(zip(slots, guesses, strict=True))
        if all(left - em / 4 < guess.centre < right + em / 4 for (_, left, right), guess in pairs):
            return [(printed[:2], guess) for (printed, _, _), guess in pairs]
    found = []
    for printed, left, right in slots:
        inside = [guess for guess in guesses if left < guess.centre < right]
        if len(inside) == 1 and right - left > 0.9 * em:
            found.append((printed[:2], inside[0]))
    return found
