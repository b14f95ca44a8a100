"""What a piece of folded text is to a table: words, an amount, a small number, a nil or a year."""

import re
from enum import IntEnum
from functools import cache, lru_cache

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.digits import MINUS_SIGNS, SPACED_RUN, is_cut_short
from finnote_pipeline.language.figures import YEAR, currency_mark, is_dash, is_dotted_date, is_well_formed
from finnote_pipeline.language.vocabulary import CJK

MAX_FIGURE_LENGTH = 32
NUMBERING = re.compile(
    r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4}|[一二三四五六七八九十]{1,3})[).、]|\d{1,2}(?:\.\d{1,2})*(?= |$)"
)
HAS_YEAR = re.compile(rf"(?<![\d,.]){YEAR}(?![\d,])|二[零〇]..年")
BULLET = re.compile(r"[-•·*●■▪\uf000-\uf8ff]")
CLOSER = re.compile(r"\)? ?%\)?|\)")
_MARKED_YEAR = re.compile(rf"{YEAR}(?: ?\*+| ?\(\w\))?")
_LISTED_YEAR = re.compile(rf"- {YEAR}")
_SERIAL = re.compile(r"\(?\d{1,2}\)?|\d{1,2}\.\d{1,2}")
_END_OF_WRAPPED_NUMBER = re.compile(r"[\d,]*\.\d\d\)?|,[\d,]+")
_RANGE = re.compile(r"[$£€]?[\d.]+ ?%? - [$£€]?[\d.]+ ?%?|\d,\d\d? ?- ?\d+,\d\d?|[\d.]+%?-[\d.]+%")
_BAND = re.compile(r"\D{0,4}\d[\d,]*,\d\d1 ?- ?\D{0,4}\d[\d,]*,\d00")  # HK$1,000,001 - HK$1,500,000
_DIGIT = re.compile(r"\d")


class Shape(IntEnum):
    WORDS = 0
    AMOUNT = 1
    SERIAL = 2  # a small number: an amount, a note reference or a heading's number
    DASH = 3
    NIL = 4  # stands where a number would: n/a, or a range such as 38% - 52%
    YEAR = 5  # or the other figures that head columns: 31.12.2024 and £'000


FIGURES = frozenset([Shape.AMOUNT, Shape.SERIAL, Shape.DASH])


@cache
def _opener() -> re.Pattern[str]:
    return re.compile(rf"(?:\( ?)?{currency_mark()} ?\(?|\(")


@cache
def _open_ending() -> re.Pattern[str]:
    return re.compile(f"(?:{vocabulary.words('borderless.open_endings').pattern})$")


@cache
def _amount() -> re.Pattern[str]:
    """A number with what a cell may print around it."""
    prefix, suffix, term = (vocabulary.words(f"borderless.{key}").pattern for key in ("prefixes", "suffixes", "terms"))
    lead = rf"[{MINUS_SIGNS}+(<>]? ?(?:{currency_mark()}|{prefix})? ?[-(]? ?"
    mark = r"(?: ?[*#]+| ?\([a-z1-9]\))?"
    return re.compile(rf"\d+\.\d+ ?(?:{term})|{lead}{SPACED_RUN} ?%? ?\)? ?(?:%|{suffix})?\)?{mark}")


@lru_cache(maxsize=1 << 15)
def shape_of(folded: str) -> Shape:
    if len(folded) > MAX_FIGURE_LENGTH:
        return Shape.WORDS
    bare = folded[opener.end() :].lstrip() if (opener := _opener().match(folded)) else folded
    if not _DIGIT.search(folded):
        if vocabulary.words("borderless.nil").fullmatch(folded):
            return Shape.NIL
        return Shape.DASH if is_dash(bare.replace(")", "")) and not CJK.match(bare) else Shape.WORDS
    if _MARKED_YEAR.fullmatch(folded) or bare in ("000", "'000") or is_dotted_date(folded.replace(" ", "")):
        return Shape.YEAR
    if _LISTED_YEAR.fullmatch(folded):
        return Shape.WORDS
    if _SERIAL.fullmatch(folded):
        return Shape.SERIAL
    if _amount().fullmatch(folded) or is_cut_short(folded) or _END_OF_WRAPPED_NUMBER.fullmatch(folded):
        return Shape.AMOUNT
    if _RANGE.fullmatch(folded):  # one of whole numbers, such as 31 - 60, is more often a heading
        return Shape.WORDS if folded.replace(" - ", "").isdigit() else Shape.NIL
    trails_minus = folded[-1] == "-" and "," in folded and " " not in folded and is_well_formed(folded)
    return Shape.AMOUNT if trails_minus else Shape.WORDS


def is_opener(folded: str) -> bool:
    """Whether it is a currency sign or a bracket, set apart from its number."""
    return _opener().fullmatch(folded) is not None


def is_range(folded: str) -> bool:
    return bool(_RANGE.fullmatch(folded) or _BAND.fullmatch(folded))


def has_open_bracket(folded: str) -> bool:
    return folded.count("(") > folded.count(")")


def ends_open(folded: str) -> bool:
    """Whether the text ends in a word that cannot end a label."""
    return _open_ending().search(folded, max(len(folded) - 12, 0)) is not None
