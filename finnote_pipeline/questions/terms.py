"""Questions and labels as terms that can be compared: Chinese characters, words and numbers."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.vocabulary import CJK, fold, named_words, words

_TERM = r"\d+(?:\.\d+)?|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+"
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SMALL_NUMERAL = re.compile(r"[一二两三四五六七八九](?=[年个至到级]|阶段|层)|\b(?:one|two|three|four|five)\b")
_DIGITS = {
    **dict(zip("一二两三四五六七八九", "1223456789", strict=True)),
    **dict(zip(["one", "two", "three", "four", "five"], "12345", strict=True)),
}


class Terms(NamedTuple):
    terms: tuple[str, ...]
    needed: frozenset[int]  # the places of the terms that carry its meaning
    totalled: bool  # it has a word for a total

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(self.terms[at] for at in sorted(self.needed))

    def readings(self) -> list[frozenset[int]]:
        """A bilingual label is named by naming it in either language."""
        chinese = frozenset(at for at in self.needed if CJK.match(self.terms[at]))
        other = frozenset(at for at in self.needed - chinese if self.terms[at].isalpha())
        bilingual = len(chinese) >= 2 and sum(len(self.terms[at]) for at in other) >= 5
        return [chinese, other] if bilingual else [self.needed]


def weight(terms: Iterable[str]) -> int:
    """A word says about as much as two Chinese characters."""
    return sum(1 if len(term) == 1 or (len(term) == 2 and term.isdigit()) else 2 for term in terms)


@lru_cache(maxsize=1 << 15)
def label_terms(label: str) -> Terms:
    text = _in_standard_words(fold(label))
    asides = [match.span() for match in _ASIDE.finditer(text)] + [(day.start, day.end) for day in find_dates(text)]
    return _to_terms(text, asides + _spans("ask.optional", text))


def question_terms(text: str, also_filler: str | None = None) -> Terms:
    text = _in_standard_words(text)
    return _to_terms(text, _spans("ask.filler", text) + (_spans(also_filler, text) if also_filler else []))


def _in_standard_words(text: str) -> str:
    for standard, others in named_words("ask.same").items():
        text = others.sub(standard, text)
    return text


def _spans(path: str, text: str) -> list[tuple[int, int]]:
    return [match.span() for match in words(path).finditer(text)]


def _to_terms(text: str, optional: list[tuple[int, int]]) -> Terms:
    totals = _spans("ask.total", text)
    text = _SMALL_NUMERAL.sub(lambda numeral: _DIGITS[numeral[0]].ljust(len(numeral[0])), text)
    ignored = {at for start, stop in _spans("ask.ignored", text) for at in range(start, stop)}
    spare = {at for start, stop in optional + totals for at in range(start, stop)}
    pattern = f"{words('ask.compounds').pattern}|{_TERM}"
    found = [match for match in re.finditer(pattern, text) if match.start() not in ignored]
    needed = frozenset(at for at, match in enumerate(found) if match.start() not in spare)
    return Terms(tuple(_stem(match[0]) for match in found), needed, bool(totals))


def _stem(term: str) -> str:
    if len(term) <= 3:
        return term
    singular = re.sub(r"ies$", "y", term) if term.endswith("ies") else re.sub(r"(?<=ss|ax)es$|(?<!s)s$", "", term)
    return re.sub(r"is(?=ation|ed$)", "iz", singular)
