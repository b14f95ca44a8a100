"""Spell ligatures out and write radicals as characters, so that `LIKE '%profit%'` finds every profit."""

import re
import unicodedata
from functools import cache

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.page import Span

WIDE_F = 0.44  # ems; an f alone is at most 0.39 wide, and a ligature at least 0.46
_LETTERS = re.compile("(ff[il]|f[fil])")
# Browsers and macOS name a glyph by the radical that shares it. Unicode relates only the Kangxi ones to characters.
_RADICAL = re.compile("[\u2e80-\u2fd5]")
_CHARACTERS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2E80, 0x2FD6)}
    | dict(
        zip(
            "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⼾",
            "民虎西见角贝车長长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟户",
            strict=True,
        )
    )
)


def spell_out(spans: list[Span]) -> None:
    """Some fonts map a ligature to one character, and some to its first letter alone: "proft", "cash fow"."""
    pattern, lost = _clipped_words()
    for span in spans:
        if _RADICAL.search(span.text):
            span.text = span.text.translate(_CHARACTERS)
        for match in reversed(list(pattern.finditer(span.text))):
            at = match.start()
            left, right = span.edges[at : at + 2]
            if match.lastindex and right - left < WIDE_F * span.size:
                continue
            letters = lost[match.lastindex - 1] if match.lastindex else unicodedata.normalize("NFKC", match[0])
            span.text = span.text[:at] + letters + span.text[at + 1 :]
            span.edges[at + 1 : at + 1] = [left + (right - left) * n / len(letters) for n in range(1, len(letters))]


@cache
def _clipped_words() -> tuple[re.Pattern[str], list[str]]:
    """A ligature's character, or the f of a known word that has lost the rest; and what each group's f stands for."""
    parts = [_LETTERS.split(word, 1) for word in entry("ligatures.words") if _LETTERS.search(word)]
    places = "|".join(rf"(?<=\b(?i:{re.escape(start)})f)(?={re.escape(end)})()" for start, _, end in parts)
    return re.compile(f"[f\ufb00-\ufb06](?:(?<!f)|(?![fily])(?:{places}))"), [letters for _, letters, _ in parts]
