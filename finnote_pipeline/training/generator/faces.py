"""Type faces with the metrics of PyMuPDF's built-in fonts, so that a page and its PDF agree."""

import re
from functools import cache

import pymupdf
from msgspec import Struct

FAMILIES = {"sans": ("helv", "hebo"), "serif": ("tiro", "tibo"), "song": ("china-s", "china-s")}
FIRST_WIDE_CHARACTER = "\u2190"
_WORD = re.compile(r"[\u2e80-\uffef][，。、：）]?\s*|[^\s\u2e80-\uffef]+\s*")


@cache
def load_font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


def font_name(family: str, bold: bool, character: str) -> str:
    return "china-s" if character >= FIRST_WIDE_CHARACTER else FAMILIES[family][bold]


@cache
def _advance(family: str, bold: bool, character: str) -> float:
    return float(load_font(font_name(family, bold, character)).glyph_advance(ord(character)))


class Face(Struct, frozen=True):
    family: str
    size: float
    bold: bool = False
    squeeze: float = 1.0  # wide tables are often set in condensed type

    def weight(self, bold: bool) -> "Face":
        return Face(self.family, self.size, bold, self.squeeze)

    def scaled(self, factor: float) -> "Face":
        return Face(self.family, self.size * factor, self.bold, self.squeeze)

    def advances(self, text: str) -> list[float]:
        scale = self.size * self.squeeze
        return [_advance(self.family, self.bold, character) * scale for character in text]

    def width(self, text: str) -> float:
        return sum(self.advances(text))

    def widest_word(self, text: str) -> float:
        return max((self.width(word.rstrip()) for word in _WORD.findall(text)), default=0.0)

    def wrap(self, text: str, width: float, hang: float = 0.0) -> list[str]:
        """Lines that fit the width. All but the first are narrower by `hang`."""
        lines: list[str] = []
        for paragraph in text.splitlines():
            line, room = "", width
            for word in _WORD.findall(paragraph):
                if line and self.width(word.rstrip()) > room:
                    lines.append(line.rstrip())
                    line, room = "", width - hang
                line += word
                room -= self.width(word)
            lines.append(line.rstrip())
        return lines
