"""The grammar of a printed number's digits: its groups and its decimal mark.

It knows no word, so that the OCR stage, which uses it, does not depend on the vocabulary of units.
"""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

# Digits with their separators, sound or not. An apostrophe counts only before a group: 1'234.
RUN = r"\d(?:(?:[\d,.]|'(?=\d{3}(?!\d)))*\d)?"
# As a borderless table may space them: 1, 234 and 1 234,50.
SPACED_RUN = r"(?:\d{1,3}(?:[,.'] ?\d{2,3})+(?:[.,]\d+)?|\d{1,3}(?: \d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?|\.\d+)"
MINUS_SIGNS = "-△▲"  # Japanese reports print a triangle
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_IN_LAKHS = re.compile(rf"(?<![\d,]){_LAKHS}(?![\d,])")
_IN_THOUSANDS = re.compile(r"\d{3},\d{3}")
_CUT = re.compile(r"[-(]?\d{1,3}(?:,\d{3})*(?:,\d{0,2}|,\d{3}\.\d?)")
_BEGINNING = re.compile(r"[-(]?\d{1,3}(?:,\d{3})*(?:,\d{0,3}|,\d{3}\.\d{0,2})\)?")


class Digits(NamedTuple):
    whole: str  # without separators
    fraction: str
    is_grouped: bool

    @property
    def value(self) -> Decimal:
        return Decimal(f"{self.whole}.{self.fraction}" if self.fraction else self.whole)


@cache
def _form(decimal_comma: bool, lakhs: bool) -> re.Pattern[str]:
    group, mark = (r"\.", ",") if decimal_comma else (",", r"\.")
    thousands = "|".join(rf"[1-9]\d{{0,2}}(?:{separator}\d{{3}})+" for separator in (group, "'", " "))
    return re.compile(
        rf"(?:(?P<grouped>{thousands}|{_LAKHS if lakhs else thousands})|(?P<plain>\d*))(?:{mark}(?P<fraction>\d+))?"
    )


def read_digits(text: str, decimal_comma: bool = False, lakhs: bool = False) -> Digits | None:
    """None unless the groups are sound: 1,234,567.8, 1'234'567.8, 1 234 567.8 or, in lakhs, 12,34,567.8."""
    form = _form(decimal_comma, lakhs).fullmatch(text) if text else None
    if form is None:
        return None
    grouped, plain, fraction = form.groups("")
    whole = grouped.replace(grouped[-4], "") if grouped else plain  # the last group has three digits
    return Digits(whole, fraction, bool(grouped))


def groups_in_lakhs(text: str) -> bool:
    """Whether a table's figures are grouped the Indian way. One 1,00,000 alone may be a million that lost a digit."""
    return len(_IN_LAKHS.findall(text)) > 1 + 2 * len(_IN_THOUSANDS.findall(text))


def is_cut_short(text: str) -> bool:
    """Whether an amount in thousands and cents must go on, as one does that wraps after 1,234,5."""
    return _CUT.fullmatch(text) is not None


def could_begin_amount(text: str) -> bool:
    """Whether an amount in thousands and cents is this text, or starts with it."""
    return _BEGINNING.fullmatch(text) is not None
