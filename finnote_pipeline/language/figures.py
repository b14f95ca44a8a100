"""Tell printed figures from words by their shape alone. Normalization reads their values."""

import re
from functools import lru_cache

from finnote_pipeline.language.vocabulary import fold

_SIGN = r"(?:[a-z]{0,3}[$£€¥]|[-+(])"
_FIGURE = re.compile(rf"{_SIGN}{{0,3}}\.?\d[\d,.]*%?\)?[%p]?\*{{0,3}}")
_WELL_FORMED = re.compile(rf"{_SIGN}{{0,3}}(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?%?\)?%?")
_DATE = re.compile(r"(?:19|20)\d\d\.\d\d?\.\d\d?|\d\d?\.\d\d?\.(?:19|20)\d\d")
_YEAR = re.compile(r"(?:19|20)\d\d\**")
_DASH = re.compile(r"[$£€]?(?:[-_/\\一]{1,4}|n/?a|nil|不适用|无)%?")


@lru_cache(maxsize=1 << 16)
def compact(text: str) -> str:
    """Folded, with no spaces or line breaks."""
    return fold(text).replace(" ", "")


@lru_cache(maxsize=1 << 16)
def is_figure(text: str) -> bool:
    """Digits with signs and separators, well formed or not."""
    text = compact(text)
    return _FIGURE.fullmatch(text) is not None and _DATE.fullmatch(text) is None


def is_well_formed(text: str) -> bool:
    return _WELL_FORMED.fullmatch(compact(text)) is not None


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(compact(text)) is not None


def is_amount(text: str) -> bool:
    """A figure that could not be a column heading."""
    return is_figure(text) and not is_year(text)


def is_dash(text: str) -> bool:
    return _DASH.fullmatch(compact(text)) is not None
