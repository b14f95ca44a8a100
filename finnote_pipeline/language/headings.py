"""Read a heading's numbering, and a statement's title."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from finnote_pipeline.language.figures import compact
from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import (
    CJK,
    each_word,
    entry,
    fold,
    fold_in_place,
    named_words,
    remembered,
    words,
)
from finnote_pipeline.model.table import Scope

MAX_TITLE_LENGTH = 130  # a longer line only mentions a statement
MAX_STATEMENT_NUMBER = 40  # a higher one is the page in a margin's list of contents: "162 Cash flow statement"
_CIRCLED = re.compile(r"\s*([①-⑳⑴-⒇])\s*")
_WIDE = re.compile("[\u3000-\u9fff]+")


class Numbering(NamedTuple):
    style: str
    number: int
    mark: str  # the punctuation after the number
    title: str  # the rest, as printed
    part: int = 0  # the 3 of "Note 3.1" or "C1"


class StatementTitle(NamedTuple):
    kind: str
    scope: Scope | None
    title: str


@lru_cache(maxsize=1 << 15)
def read_numbering(text: str) -> Numbering | None:
    if match := _CIRCLED.match(text):
        circled = (ord(match[1]) - ord("①")) % 20 + 1
        return Numbering("circled" if match[1] <= "⑳" else "bracketed", circled, "", text[match.end() :])
    text = text.lstrip()
    start = fold_in_place(text[:24])
    for style, pattern in _styles():
        if (match := pattern.match(start)) and (number := small_number(match["n"].replace(" ", ""), style)) is not None:
            if style == "note" and text[match.start("n")].islower():  # "Note a:" is a footnote
                return None
            mark, part = match[0].strip()[-1:].strip("0123456789"), match.groupdict().get("part")
            return Numbering(style, number, mark, text[match.end() :].strip(), small_number(part or "0", "letter") or 0)
    return None


@cache
def _styles() -> list[tuple[str, re.Pattern[str]]]:
    return [(style, word) for style in entry("layout.numbering") for word in each_word(f"layout.numbering.{style}")]


@remembered
def without_continuation(title: str) -> tuple[str, bool]:
    """A title less its "(continued)", and whether it had one."""
    match = words("layout.continued").search(fold_in_place(title))
    return ((title[: match.start()] + title[match.end() :]).strip(), True) if match else (title, False)


@lru_cache(maxsize=1 << 12)
def read_statement_title(text: str) -> StatementTitle | None:
    if len(text) > MAX_TITLE_LENGTH or not words("layout.statement_hint").search(compact(text)):
        return None
    numbering = read_numbering(text)
    if numbering and numbering.number > MAX_STATEMENT_NUMBER and not numbering.mark:
        return None
    title, _ = without_continuation(numbering.title if numbering else text)
    folded = fold(title)
    # A bilingual title is read by its English half.
    for candidate in (folded, _WIDE.sub("", folded)) if CJK.search(folded) else (folded,):
        bare = compact(words("layout.title_padding").sub("", candidate))
        scopes = []
        for name, pattern in _spaceless("layout.title_scope").items():
            bare, count = pattern.subn("", bare)
            scopes += [name] * count
        for kind, pattern in _spaceless("layout.statement").items():
            if pattern.fullmatch(bare):
                scope: Scope | None = "consolidated" if "consolidated" in scopes else "parent" if scopes else None
                return StatementTitle(kind, scope, title)
    return None


@cache
def _spaceless(path: str) -> dict[str, re.Pattern[str]]:
    """Titles are set with every kind of letter spacing, so spaces in them mean nothing."""
    return {name: re.compile(pattern.pattern.replace(" ", "")) for name, pattern in named_words(path).items()}
