"""Printed labels as the vocabulary spells them, and their standard names."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat

from finnote_pipeline.language.headings import read_numbering
from finnote_pipeline.language.vocabulary import CJK, fold, named_words, remembered, words

OTHER = "other"
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_CHINESE_RUN = re.compile("[\u3000-\u9fff]+")
_ACCOUNT_CODE = re.compile(r"^[A-Z]?\d[\dX]{3,4} ?(?![年度])(?=[\u4e00-\u9fff])")  # as Taiwan prints before a label
_LATIN_WORD = re.compile("[a-z]{4}")


@lru_cache(maxsize=1 << 14)
def unnumbered(label: str) -> str:
    label = _ACCOUNT_CODE.sub("", label)
    numbering = read_numbering(label)
    is_numbered = numbering and numbering.title and (numbering.mark or not label[0].isdecimal())
    return fold(numbering.title if numbering and is_numbered else label)


@remembered
def bare(label: str) -> str:
    """A label without its numbering, "less:", footnote marks and whatever stands in brackets."""
    text = unnumbered(label)
    while (shorter := _BRACKETED.sub(" ", text)) != text:
        text = shorter
    text = words("topics.label_padding").sub("", fold(text.partition("(")[0].replace("/", " ")))
    return text.strip()


def spelling(label: str) -> str:
    """What two tables' labels of one thing have in common, however they wrap."""
    return bare(label).replace(" ", "")


@remembered
def whole_name(names: str, label: str) -> str | None:
    """The name, in the vocabulary table `names`, that spells the whole label or one language's half of it."""
    spellings = [text := bare(label)]
    if CJK.search(text) and _LATIN_WORD.search(text):
        spellings += [_CHINESE_RUN.sub("", text).strip(" -"), "".join(_CHINESE_RUN.findall(text))]
    patterns = named_words(names).items()
    return next((name for text in spellings for name, pattern in patterns if pattern.fullmatch(text)), None)


def closest_name(names: str, path: Iterable[str]) -> str | None:
    """The name with the longest match in the innermost label of a path that has any."""
    return next(filter(None, map(_longest_match, repeat(names), reversed(tuple(path)))), None)


@remembered
def _longest_match(names: str, label: str) -> str | None:
    text = unnumbered(label)
    found = [
        (len(match[0]), -match.start(), name)
        for name, pattern in named_words(names).items()
        if (match := pattern.search(text))
    ]
    return max(found)[2] if found else None


def says(entry: str, *texts: str) -> bool:
    """Whether any of the texts holds a word of the vocabulary entry."""
    return any(map(_says, repeat(entry), texts))


@remembered
def _says(entry: str, text: str) -> bool:
    return words(entry).search(unnumbered(text)) is not None
