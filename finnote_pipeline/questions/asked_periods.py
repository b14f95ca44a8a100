"""The periods that a question names, and which facts belong to them."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from finnote_pipeline.language.calendar import HALF, QUARTER, YEAR, FiscalCalendar, months_between, nominal
from finnote_pipeline.language.dates import DAY, add_months, find_dates, month_end
from finnote_pipeline.language.period_words import first_named
from finnote_pipeline.language.vocabulary import named_words, words


class AskedPeriod(NamedTuple):
    end: date
    months: int | None = None  # the length, if the figure is a flow; None for the year to that date
    exact: bool = False

    def holds(self, start: date | None, end: date | None, year_end_month: int) -> bool:
        if end is None or (end != self.end if self.exact else nominal(end) != nominal(self.end)):
            return False
        to_date = (nominal(self.end).month - year_end_month - 1) % YEAR + 1
        return start is None or months_between(start, end) == (self.months or to_date)

    def year_before(self) -> "AskedPeriod":
        return AskedPeriod(add_months(self.end, -12), self.months)


class Mention(NamedTuple):
    start: int
    stop: int
    period: AskedPeriod


def find_periods(text: str, year_end_month: int) -> list[Mention]:
    """Dates, and years with the quarter, half or beginning that the question gives for them."""
    months = first_named("periods.months", text)
    mentions = [
        Mention(day.start, day.end, _dated(day.in_year(day.year), months)) for day in find_dates(text) if day.year
    ]
    for match in words("ask.year").finditer(text):
        if not any(mention.start <= match.start() < mention.stop for mention in mentions):
            year = next(filter(None, match.groups()))
            year_end = month_end(int(year if len(year) == 4 else f"20{year}"), year_end_month)
            mentions.append(Mention(*match.span(), _part_of_year(text, year_end)))
    return sorted(mentions, key=lambda mention: mention.start)


def without_periods(text: str, mentions: list[Mention]) -> str:
    for start, stop, _ in mentions:
        text = text[:start] + " " * (stop - start) + text[stop:]
    parts = [words("ask.three_quarters"), words("ask.first_half")]
    parts += [pattern for name in _PARTS for pattern in named_words(f"periods.{name}").values()]
    return re.sub("|".join(part.pattern for part in parts), " ", text) if mentions else text


_PARTS = ("quarter", "half", "months")


def _dated(day: date, months: int | None) -> AskedPeriod:
    """As in the warehouse, a balance on the first of a month belongs to the day before."""
    return AskedPeriod(day - timedelta(days=day.day == 1), months, exact=True)


def _part_of_year(text: str, year_end: date) -> AskedPeriod:
    calendar = FiscalCalendar(add_months(year_end, -YEAR) + DAY, year_end)
    if words("ask.three_quarters").search(text):
        return AskedPeriod(calendar.part_of_year(year_end, QUARTER, 3)[1], 3 * QUARTER)
    for name, months in (("quarter", QUARTER), ("half", HALF)):
        if number := first_named(f"periods.{name}", text):
            return AskedPeriod(calendar.part_of_year(year_end, months, number)[1], months)
    return AskedPeriod(year_end)
