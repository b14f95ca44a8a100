"""Find calendar dates in folded text, in every language of the vocabulary."""

import calendar
import re
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import compile_words, entry

DAY = timedelta(days=1)
MINGUO_ERA = 1911
LAST_SHORT_YEAR = 60  # 31.3.59 is in 2059, and 31.3.98 in 1998


class DateMatch(NamedTuple):
    start: int
    end: int
    year: int | None
    month: int
    day: int
    may_be_month_first: bool = False  # 6/5/2024, which is read day first here

    def in_year(self, year: int) -> date:
        return date(year, self.month, min(self.day, calendar.monthrange(year, self.month)[1]))


@cache
def _months() -> dict[str, int]:
    return {name: int(number) for number, names in entry("dates.months").items() for name in names}


@cache
def _formats() -> list[re.Pattern[str]]:
    month = "|".join(sorted(_months(), key=len, reverse=True))
    return [
        compile_words("dates.formats", form.replace("{month}", f"(?P<m>{month})")) for form in entry("dates.formats")
    ]


def read_year(printed: str) -> int | None:
    """2024, 二零二四, the 24 of 31.3.24, or Taiwan's 113."""
    year = small_number(printed.replace(" ", ""))
    if year is not None and year < 1000:
        year += 2000 if year < LAST_SHORT_YEAR else 1900 if year < 100 else MINGUO_ERA
    return year if year and 1900 < year < 2200 else None


def _match_to_date(match: re.Match[str]) -> DateMatch | None:
    # Taiwan spreads a date over its column, digit by digit.
    parts = {name: text and text.replace(" ", "") for name, text in match.groupdict().items()}
    month, day = _months().get(parts["m"]) or small_number(parts["m"]), small_number(parts.get("d") or "31")
    year = read_year(parts["y"]) if parts.get("y") else None
    if not (month and day) or (parts.get("y") and not year):
        return None
    is_open = "either_order" in parts
    if is_open and month > 12:
        month, day, is_open = day, month, False
    return DateMatch(*match.span(), year, month, day, is_open and day <= 12) if month <= 12 and day <= 31 else None


def find_dates(text: str) -> list[DateMatch]:
    """Dates in order. The year is None where only day and month are printed."""
    found = [day for pattern in _formats() for match in pattern.finditer(text) if (day := _match_to_date(match))]
    found.sort(key=lambda match: (match.start, -match.end))
    dates: list[DateMatch] = []
    for candidate in found:
        if not dates or candidate.start >= dates[-1].end:
            dates.append(candidate)
    return dates


def find_month(text: str) -> tuple[int, re.Match[str]] | None:
    """The first month that is named in letters."""
    match = _month_names().search(text)
    return (_months()[match[0]], match) if match else None


@cache
def _month_names() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_months())})\b")


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def add_months(day: date, months: int) -> date:
    """A month's last day stays a last day."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last if (day + DAY).day == 1 else last.replace(day=min(day.day, last.day))
