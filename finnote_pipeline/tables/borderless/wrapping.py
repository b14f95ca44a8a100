"""Whether one line of a column of words runs on into the next, judged by wording and shape. Scores are log odds."""

import re

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.figures import is_year
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.shapes import BULLET, ends_open, has_open_bracket

BILINGUAL_SHARE = 0.3  # of the lines in each script; fewer are names, such as those of foreign subsidiaries
_LATIN_WORD = re.compile(r"[a-z]{3}")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-h]|[ivx]{1,4}|[一二三四五六七八九十]{1,3})(?:[)、]|\.(?!\d))(?! ?$)")


class WordColumn:
    """The entries of one column, one for each body line; a line with nothing in the column has an empty one."""

    def __init__(self, entries: list[list[Fragment]], has_figures: list[bool], limit: float | None) -> None:
        self.entries, self.has_figures = entries, has_figures
        self.texts = [" ".join(fragment.folded for fragment in entry) for entry in entries]
        self.widest = max((entry[-1].x1 for entry in entries if entry), default=0.0)
        self.limit = self.widest if limit is None else limit
        scripts = [_scripts(text) for text in self.texts if text]
        self.is_bilingual = min(sum(s[0] for s in scripts), sum(s[1] for s in scripts)) > BILINGUAL_SHARE * len(scripts)
        self.latin_first = bool(scripts) and scripts[0][0]

    def runs_on(self, index: int) -> float | None:
        """None unless this line and the next both have an entry."""
        if not (self.entries[index] and self.entries[index + 1]):
            return None
        translation = self._translation(*self.texts[index : index + 2]) if self.is_bilingual else None
        return (translation or self._wording(index)) + self._shape(index)

    def _wording(self, index: int) -> float:
        (upper, lower), (a, b) = self.entries[index : index + 2], self.texts[index : index + 2]
        if a.endswith((":", "。")):
            return -5.0
        if has_open_bracket(a):
            return 5.0
        if self.has_figures[index] and is_year(b) and _lacks_its_year(a):
            return 10.0
        if not self.has_figures[index] and is_year(b) and any(map(is_year, self.texts[index + 2 : index + 3])):
            return -10.0  # "Year ended December 31," over a list of years
        if is_year(a) and not self.has_figures[index] and lower[0].span.text[:1].isupper():
            return -10.0 if not self.has_figures[index + 1] else -4.0
        if vocabulary.words("borderless.openers").match(b) or _ITEM_NUMBER.match(b):
            return -4.0 + 5.0 * ends_open(a)
        if BULLET.match(b):
            return -2.5
        score = 4.0 * ends_open(a) + 3.5 * bool(vocabulary.words("borderless.open_beginnings").match(b))
        start = lower[0].span.text.lstrip("(（“\"'")[:2]
        if start.islower():
            score += 4.5 if upper[0].span.text[:1].isupper() or not self.has_figures[index] else 2.0
            score += 5.0 * (ends_open(a) and not self.has_figures[index])  # even over an empty line
        elif b.startswith("("):
            score += 2.0
        elif start[:1].isupper() and not lower[0].span.text.isupper():
            score -= 1.2
        return score - 2.0 * (upper[-1].span.bold != lower[0].span.bold)

    def _translation(self, upper: str, lower: str) -> float | None:
        """In a bilingual table a label is whole once it has both languages."""
        first, second = (0, 1) if self.latin_first else (1, 0)
        a, b = _scripts(upper), _scripts(lower)
        if b[second] and not b[first]:
            return 4.5 if a[second] else 8.0
        if a[second] and b[first]:
            return -7.0
        return 3.0 if a[first] and b[first] and not upper.endswith(":") else None

    def _shape(self, index: int) -> float:
        """A wrapped line fills its column, and what follows it hangs; a heading's rows are indented alike."""
        upper, lower = self.entries[index : index + 2]
        size, text = upper[0].size, self.texts[index + 1]
        next_word = size if CJK.match(text) else 0.5 * size * (len(text.split(" ")[0]) + 1)
        end, width = upper[-1].x1, upper[-1].x1 - upper[0].x0
        fills = end + next_word + size > self.widest and (width > 11 * size or self.limit - end < 6 * size)
        score = 1.0 if fills else -0.6 if width > 8 * size else -2.0
        indent = (lower[0].x0 - upper[0].x0) / size
        if indent < -0.6:
            return score - (0.5 if fills else 3.0)
        if indent > 0.3:
            score += -1.5 if self._has_sibling(index + 1) else 1.2
        return score - 2.2 * self.has_figures[index]

    def _has_sibling(self, index: int) -> bool:
        own = self.entries[index][0]
        after = next((at for at in range(index + 1, min(index + 3, len(self.entries))) if self.entries[at]), None)
        if after is None or not (self.has_figures[index] and self.has_figures[after]):
            return False
        return abs(self.entries[after][0].x0 - own.x0) < 0.3 * own.size


def _lacks_its_year(text: str) -> bool:
    """As "Balance at December 31," does. The first amount's $ may stand close behind it."""
    text = text.rstrip(" $")
    return text.endswith(",") and any(not found.year and found.end >= len(text) - 1 for found in find_dates(text))


def _scripts(text: str) -> tuple[bool, bool]:
    """Whether the text has Latin words, and whether it has Chinese. A name inside Chinese does not count."""
    chinese = CJK.search(text)
    return bool(_LATIN_WORD.search(text, 0, chinese.start() if chinese else len(text))), bool(chinese)
