"""Read a printed number exactly. One that is malformed is reported as such, never repaired."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from finnote_pipeline.language.figures import compact, is_figure
from finnote_pipeline.language.numerals import chinese_amount
from finnote_pipeline.language.units import UnitWords, read_unit_words
from finnote_pipeline.language.vocabulary import fold, words

MAX_DIGITS = 24
MAX_UNGROUPED_INTEGER = 14  # longer runs of digits are account and registration numbers
_PARTS = re.compile(r"(?P<before>[^\d.,]*)(?P<digits>[\d.,]*\d[\d.,]*)(?P<after>\D*)")
_SPACED_DIGITS = re.compile(r"\d [\d(-]")
_SPACED_GROUPS = re.compile(r"\D*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*")
_CAPITALS = re.compile(
    r"(?P<before>\D*?)(?P<whole>[零壹贰叁肆伍陆柒捌玖拾佰仟万亿]*[壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]*)(?P<unit>[美港欧日]?[元圆])(?P<rest>[零壹贰叁肆伍陆柒捌玖角分]*)[整正]?"
)


class Number(NamedTuple):
    value: Decimal | None  # None if malformed
    places: int = 0  # digits printed after the decimal mark
    unit: UnitWords = UnitWords()  # what the cell itself says

    @property
    def size(self) -> Decimal:
        return abs(self.value or Decimal())


@cache
def _form(decimal_comma: bool) -> re.Pattern[str]:
    group, mark = (r"\.", ",") if decimal_comma else (",", r"\.")
    return re.compile(rf"(?P<whole>[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d*)(?:{mark}(?P<fraction>\d+))?")


@lru_cache(maxsize=1 << 14)
def read_number(printed: str, decimal_comma: bool = False) -> Number | None:
    """None if the text is not a quantity at all: words, a date, a dash, a range, a code."""
    text = words("numbers.footnote_mark").sub("", compact(printed))
    parts = _PARTS.fullmatch(text)
    if parts is None:
        return _read_capitals(text) or (Number(None) if _is_crowded(printed) else None)
    before, digits, after = parts.groups()
    affix = (before + " " + after).translate(_NO_SIGNS).strip() if before or after else ""
    negative_word = words("numbers.negative").match(affix)
    if affix := words("numbers.signed").sub("", affix).strip():
        if (unit := read_unit_words(affix)) is None:
            return None
    else:
        unit = UnitWords()
    form = _form(decimal_comma).fullmatch(digits)
    bracketed = "(" in before and ")" in after
    unpaired = text.count("(") != text.count(")") or "-" in after or before.count("-") > 1
    if form is None or unpaired or len(digits) > MAX_DIGITS or _has_stray_space(printed):
        return Number(None, unit=unit) if is_figure(digits) and "-" not in after else None
    whole, fraction = form["whole"], form["fraction"] or ""
    if (
        not fraction
        and whole.isdigit()
        and (len(whole) > MAX_UNGROUPED_INTEGER or (len(whole) > 1 and whole[0] == "0"))
    ):
        return None
    value = Decimal(
        whole.replace(",", "").replace(".", "") + "." + fraction
        if fraction
        else whole.replace(",", "").replace(".", "")
    )
    return Number(-value if bracketed or "-" in before or negative_word else value, len(fraction), unit)


_NO_SIGNS = str.maketrans("", "", "()+-")


def _has_stray_space(printed: str) -> bool:
    """Two numbers on one line are not one number, unless the spaces group its thousands."""
    if " " not in printed:
        return False
    lines = [fold(line) for line in printed.split("\n")]
    return any(_SPACED_DIGITS.search(line) and not _SPACED_GROUPS.fullmatch(line) for line in lines)


def _is_crowded(printed: str) -> bool:
    """Several amounts in one cell."""
    pieces = printed.split()
    return len(pieces) > 1 and all(is_figure(piece) for piece in pieces) and any("," in piece for piece in pieces)


def _read_capitals(text: str) -> Number | None:
    match = _CAPITALS.fullmatch(text)
    if match is None or (unit := read_unit_words(match["before"] + match["unit"].replace("圆", "元"))) is None:
        return None
    return Number(chinese_amount(match["whole"], match["rest"]), 2 if match["rest"] else 0, unit)
