"""Which periods stand across a company's page."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from finnote_pipeline.web.sheets import SheetHeading

FREQUENCIES = ("annual", "quarterly", "all")
_YEAR, _QUARTER = range(360, 372), range(80, 121)  # days, with years of 52 and 53 weeks
_DRIFT = 8  # days by which such a year's end moves


class ShownPeriod(NamedTuple):
    end: date
    start: date | None = None  # None for a balance

    @property
    def days(self) -> int:
        return (self.end - self.start).days if self.start else 0

    @property
    def is_year(self) -> bool:
        return self.days in _YEAR

    def heading(self, link: str = "", below: str = "") -> SheetHeading:
        length = f"{round(self.days / 30.4)} months" if self.start and not self.is_year else ""
        return SheetHeading(str(self.end), ", ".join(filter(None, [length, below])), link)


class Calendar:
    def __init__(self, frequency: str, year_ends: Iterable[date]) -> None:
        self.frequency = frequency
        self._year_ends = set(year_ends)

    def has(self, span: ShownPeriod) -> bool:
        if self.frequency == "annual":
            return (span.is_year or not span.start) and self._ends_a_year(span.end)
        return self.frequency == "all" or not span.start or span.days in _QUARTER

    def _ends_a_year(self, day: date) -> bool:
        apart = (abs((day - end).days) % 365.25 for end in self._year_ends)
        return not self._year_ends or any(min(days, 365.25 - days) <= _DRIFT for days in apart)


def in_order(spans: Iterable[ShownPeriod]) -> list[ShownPeriod]:
    return sorted(set(spans), key=lambda span: (span.end, span.days))
