"""Read a printed number exactly. One that is malformed is reported as such, never repaired."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from finnote_pipeline.language.digits import MINUS_SIGNS, RUN, Digits, read_digits
from finnote_pipeline.language.figures import YEAR, compact, is_figure
from finnote_pipeline.language.numerals import chinese_amount
from finnote_pipeline.language.units import UnitWords, read_unit_words
from finnote_pipeline.language.vocabulary import fold, words

MAX_DIGITS = 24  # more is figures run together
MAX_UNGROUPED_INTEGER = 14  # longer runs of digits are account and registration numbers
_PARTS = re.compile(rf"(?P<before>(?:[^\d.,]|(?<=[a-z]{{2}})\.)*)(?P<digits>[.,]*{RUN}[.,]*)(?P<after>\D*)")
_SINCE = re.compile(rf"{YEAR}(?:\.\d\d?)?-")  # a term of office that has not ended
_NO_SIGNS = str.maketrans("", "", f"()+{MINUS_SIGNS}")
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


@lru_cache(maxsize=1 << 14)
def read_number(printed: str, decimal_comma: bool = False, lakhs: bool = False) -> Number | None:
    """None if the text is not a quantity at all: words, a date, a dash, a range, a code."""
    is_bare = len(printed) <= MAX_DIGITS and printed.isascii() and " " not in printed
    if is_bare and (read := read_digits(printed, decimal_comma, lakhs)):  # most cells, and none of the below applies
        return None if _is_code(read) else Number(read.value, len(read.fraction))
    text = words("numbers.footnote_mark").sub("", compact(printed))
    parts = _PARTS.fullmatch(text)
    if parts is None:
        return _read_capitals(text) or (Number(None) if _is_crowded(printed) else None)
    before, digits, after = parts.groups()
    affix = (before + " " + after).translate(_NO_SIGNS).strip() if before or after else ""
    negative_word = words("numbers.negative").match(affix)
    if affix := words("numbers.signed").sub("", affix).strip():
        is_letter = affix == "c" and ("c" not in after or "C" in printed)  # of a footnote, or of exhibit 4.2C
        is_model = before in ("m", "k") and not after  # M310
        if is_letter or is_model or (unit := read_unit_words(affix)) is None:
            return None
    else:
        unit = UnitWords()
    if "▲" in before and unit.kind == "ratio":
        return None  # a minus in Japan, but a rise in a table of highlights
    minuses = sum(map(before.count, MINUS_SIGNS))
    if (
        after == "-"
        and not minuses
        and is_figure(text)
        and not printed.rstrip()[-2].isspace()
        and not _SINCE.match(text)
    ):
        minuses, after = 1, ""
    read = read_digits(digits, decimal_comma, lakhs)
    unpaired = text.count("(") != text.count(")") or "-" in after or minuses > 1
    if read is None or unpaired or len(digits) > MAX_DIGITS or _has_stray_space(printed):
        return Number(None, unit=unit) if is_figure(digits) and "-" not in after else None
    if _is_code(read):
        return None
    is_negative = minuses or negative_word or ("(" in before and ")" in after)
    return Number(-read.value if is_negative else read.value, len(read.fraction), unit)


def _is_code(digits: Digits) -> bool:
    whole = digits.whole
    is_plain = not digits.fraction and not digits.is_grouped
    return is_plain and (len(whole) > MAX_UNGROUPED_INTEGER or (len(whole) > 1 and whole[0] == "0"))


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
