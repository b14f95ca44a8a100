"""Find calendar dates in folded text, in every language of the vocabulary."""

import calendar
import re
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import compile_words, entry

DAY = timedelta(days=1)


class DateMatch(NamedTuple):
    start: int
    end: int
    year: int | None
    month: int
    day: int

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


def find_dates(text: str) -> list[DateMatch]:
    """Dates in order. The year is None where only day and month are printed."""
    found = []
    for pattern in _formats():
        for match in pattern.finditer(text):
            month, day = (
                _months().get(match["m"]) or small_number(match["m"]),
                small_number(match.groupdict().get("d") or "31"),
            )
            printed_year = match.groupdict().get("y")
            year = small_number(printed_year) if printed_year else None
            if month and day and month <= 12 and day <= 31 and (year is None or 1900 < year < 2200):
                found.append(DateMatch(match.start(), match.end(), year, month, day))
    found.sort(key=lambda match: (match.start, -match.end))
    dates: list[DateMatch] = []
    for candidate in found:
        if not dates or candidate.start >= dates[-1].end:
            dates.append(candidate)
    return dates


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def add_months(day: date, months: int) -> date:
    """A month's last day stays a last day."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last if (day + DAY).day == 1 else last.replace(day=min(day.day, last.day))
