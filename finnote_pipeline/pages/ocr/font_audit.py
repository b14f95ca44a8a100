"""Find, without any OCR, the glyphs whose character map may be wrong.

A font keeps its glyphs in the order of a character set, and a subset mostly keeps that order. A glyph that is mapped
to a wrong character stands out of it. A map that is wrong throughout gives text that is no language.
"""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter

from finnote_pipeline.pages.glyphs import BLANKS
from finnote_pipeline.pages.tracing import Glyph, Trace

MapEntry = tuple[int, int]  # the code of the character that the map claims, and the glyph's number in its font

ORDERS = "utf-8", "gbk", "big5"
SYMBOL_CODES = range(0xF000, 0xF100)  # where bullets and tick boxes rightly live
FEW_GLYPHS = 4  # too few to show an order
MANY_SYMBOLS = 12  # a sound font has a few bullets and ticks
MIN_COMMON = 0.8  # of a font's Chinese characters
MIN_VOWELS = 0.27  # of its letters
SAMPLE_LENGTH = 600  # characters that show whether a font spells a language

_CODE_AND_NUMBER = itemgetter(0, 1)


@dataclass
class Font:
    entries: dict[MapEntry, MapEntry] = field(default_factory=dict)  # each once, for all pages to share
    pages: dict[int, set[MapEntry]] = field(default_factory=dict)
    sample: str = ""  # the start of its text

    def glyphs(self) -> set[MapEntry]:
        # The later letters of a ligature have no glyph of their own.
        return {glyph for glyph in self.entries if glyph[1] >= 0}


def note_fonts(fonts: dict[str, Font], page: int, traces: list[Trace]) -> None:
    printed: dict[str, list[list[Glyph]]] = defaultdict(list)
    for trace in traces:
        printed[trace["font"]].append(trace["chars"])
    for name, runs in printed.items():
        font = fonts.setdefault(name, Font())
        entries = set(map(_CODE_AND_NUMBER, chain.from_iterable(runs)))
        font.pages[page] = set(map(font.entries.setdefault, entries, entries))
        for run in runs:
            if len(font.sample) >= SAMPLE_LENGTH:
                break
            font.sample += "".join(chr(glyph[0]) for glyph in run)


def suspects(font: Font) -> set[MapEntry]:
    glyphs = font.glyphs()
    if len(glyphs) < FEW_GLYPHS:
        return set()
    chinese = {glyph for glyph in glyphs if is_chinese(chr(glyph[0]))}
    letters = {glyph for glyph in glyphs if glyph[0] < 128 and chr(glyph[0]).isalpha()}
    digits = {glyph for glyph in glyphs if chr(glyph[0]) in "0123456789"}
    symbols = {glyph for glyph in glyphs if glyph[0] in SYMBOL_CODES}
    found = {glyph for glyph in glyphs - symbols if is_unusable(chr(glyph[0]))}
    found |= symbols if len(symbols) > MANY_SYMBOLS else set()
    found |= _out_of_order(digits) | (_out_of_order(letters) if _has_vowels(font.sample) else letters)
    if sum(is_common(chr(code)) for code, _ in chinese) < MIN_COMMON * len(chinese):
        return found | chinese
    return found | _out_of_order(chinese) | _among_chinese(glyphs, chinese)


def is_chinese(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def is_unusable(character: str) -> bool:
    return character == "\ufffd" or (
        unicodedata.category(character) in ("Cc", "Co", "Cs", "Cn") and ord(character) not in BLANKS
    )


def is_common(character: str) -> bool:
    """Whether it is in the first level of GB 2312 or of Big5."""
    simplified, traditional = character.encode("gb2312", "ignore"), character.encode("big5", "ignore")
    return b"\xb0" < simplified < b"\xd8" or b"\xa4" < traditional <= b"\xc6\x7e"


def _has_vowels(text: str) -> bool:
    letters = [character for character in text.lower() if "a" <= character <= "z"]
    return len(letters) < 60 or sum(map("aeiou".__contains__, letters)) > MIN_VOWELS * len(letters)


def _among_chinese(glyphs: set[MapEntry], chinese: set[MapEntry]) -> set[MapEntry]:
    """Glyphs that claim to be something else, from the middle of the font's Chinese ones."""
    numbers = sorted(number for _, number in chinese)
    return {glyph for glyph in glyphs - chinese if numbers and numbers[0] < glyph[1] < numbers[-1]}


def _out_of_order(glyphs: set[MapEntry]) -> set[MapEntry]:
    ranked = sorted(glyphs, key=itemgetter(1))
    strays = glyphs
    for order in ORDERS:
        keys = [chr(code).encode(order, "replace") for code, _ in ranked]
        # Of two neighbours that changed places either may be the one left out, so take both.
        kept = _longest_ascent(keys)
        left_out = set(range(len(keys))) - kept
        beside = {index + step for index in left_out for step in (-1, 0, 1)}
        strays = min(strays, {glyph for index, glyph in enumerate(ranked) if index in beside}, key=len)
        if not strays:
            break
    return strays


def _longest_ascent(keys: list[bytes]) -> set[int]:
    """The indices of a longest strictly ascending subsequence."""
    tails: list[bytes] = []
    lengths = []
    for key in keys:
        length = bisect_left(tails, key)
        tails[length : length + 1] = [key]
        lengths.append(length)
    kept, wanted = set(), len(tails) - 1
    for index in reversed(range(len(keys))):
        if lengths[index] == wanted:
            kept.add(index)
            wanted -= 1
    return kept
