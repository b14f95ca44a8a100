"""Tell printed figures from words by their shape alone. `numbers` reads their values."""

import re
from functools import cache, lru_cache

from finnote_pipeline.language.digits import MINUS_SIGNS, RUN, read_digits
from finnote_pipeline.language.vocabulary import fold, remembered, words

YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(rf"(?:{YEAR}\.\d\d?\.\d\d?|\d\d?\.\d\d?\.(?:{YEAR}|[012]\d))\**")
_YEAR = re.compile(rf"{YEAR}\**")
_DASH = re.compile(r"[$£€]?(?:[-_/\\一]{1,4}|\(-\)|n/?a|nil|不适用|无)%?")


def currency_mark() -> str:
    """The pattern of what may stand before a figure: HK$, £, RMB."""
    return f"(?:{words('numbers.currency_mark').pattern})"


@cache
def _figure() -> re.Pattern[str]:
    signs = rf"(?:{currency_mark()}|[{MINUS_SIGNS}+(]){{0,3}}"
    cents = words("numbers.cents").pattern
    return re.compile(rf"{signs}(?P<digits>\.?{RUN}[,.]*)(?:%?\)?(?:%|{cents})?|(?<!\b{YEAR})-)\*{{0,3}}")


@lru_cache(maxsize=1 << 16)
def compact(text: str) -> str:
    """Folded, with no spaces or line breaks."""
    return fold(text).replace(" ", "")


@lru_cache(maxsize=1 << 16)
def is_figure(text: str) -> bool:
    """Digits with signs and separators, well formed or not."""
    text = compact(text)
    found = _figure().fullmatch(text)
    return found is not None and not is_dotted_date(text) and not found["digits"].startswith("000")


def is_well_formed(text: str) -> bool:
    found = _figure().fullmatch(compact(text))
    return found is not None and found["digits"][0] != "." and read_digits(found["digits"], lakhs=True) is not None


def is_dotted_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(compact(text)) is not None


@remembered
def is_amount(text: str) -> bool:
    """A figure that could not be a column heading."""
    return is_figure(text) and not is_year(text)


@remembered
def is_dash(text: str) -> bool:
    return _DASH.fullmatch(compact(text)) is not None
