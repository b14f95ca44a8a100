"""Resolve words of time against a report's own calendar."""

from dataclasses import dataclass, replace
from datetime import date

from finnote_pipeline.language.dates import DAY, add_months, month_end
from finnote_pipeline.language.period_words import TimeWords
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.period import Edge, Nature, Period
from finnote_pipeline.model.profile import Profile

YEARS_BACK = 12
RECENT_YEARS = 2
WEEK = 7


@dataclass(frozen=True)
class Frame:
    """What the headings read so far say: a period, and perhaps one day in it or its nature."""

    start: date
    end: date
    day: date | None = None  # set when a balance date is named
    edge: Edge | None = None
    nature: Nature | None = None
    months: int | None = None  # from "three months ended", until a year or a date completes it
    month_day: tuple[int, int] | None = None
    mixed: bool = False

    def period(self, nature: Nature) -> Period:
        if nature == "flow":
            return Period("duration", self.start, self.end)
        return Period("instant", None, self.day or self.end)


class Timeline:
    def __init__(self, profile: Profile, end: date) -> None:
        self.end = end
        self.start = profile.period_start or add_months(end, -12) + DAY
        self.year_ends = [*profile.year_ends]
        self.is_full_year = (end - self.start).days > 350
        self.year_end = end if self.is_full_year else add_months(self.start - DAY, 12)
        self.current = Frame(self.start, end)

    def year_end_in(self, year: int) -> date:
        named = [day for day in (self.year_end, *self.year_ends) if day.year == year]
        return named[0] if named else add_months(self.year_end, 12 * (year - self.year_end.year))

    def year_start(self, day: date) -> date:
        """The first day of the fiscal year that a day is in."""
        ends = (self.year_end_in(year) for year in range(day.year, day.year - 3, -1))
        return next(end for end in ends if (day - end).days > WEEK or end < day < end + 2 * DAY) + DAY

    def is_year_start(self, day: date) -> bool:
        return day.day == 1 or self.year_end_in((day - DAY).year) == day - DAY

    def knows(self, year: int) -> bool:
        """Later years are maturities, not periods."""
        return self.end.year - YEARS_BACK <= year <= self.end.year

    def apply(self, frame: Frame, time: TimeWords) -> Frame:
        """The frame under one more heading."""
        if time.nature:
            frame = replace(frame, nature=time.nature, day=None if time.nature == "flow" else frame.day)
        if time.months:
            frame = replace(frame, months=time.months)
        years = [year for year in time.years if self.knows(year)]
        if time.dates:
            frame = self._dated(frame, time, years)
        elif years:
            frame = self._in_year(frame, years[0])
        elif time.prior:
            frame = self._prior(frame)
        frame = self._part_of_year(frame, time)
        if time.edge and not (time.dates and frame.day):
            frame = self._at_edge(frame, time.edge)
        if time.mixed:
            day = self.start - DAY if time.prior and not (years or time.dates) else frame.day
            frame = replace(frame, mixed=True, nature=None, edge=None, day=day)
        return frame

    def _dated(self, frame: Frame, time: TimeWords, years: list[int]) -> Frame:
        first, last = time.dates[0], time.dates[-1]
        year = last.year or first.year or next(iter(years), None)
        if year is None:
            day = first.in_year(frame.end.year)
            if day > frame.end + WEEK * DAY:
                day = first.in_year(frame.end.year - 1)
            return replace(self._on(frame, day, time.nature), month_day=(first.month, first.day))
        day = last.in_year(year)
        if day > self.end + DAY or not self.knows((day - DAY).year):
            return frame
        if time.is_range and first.in_year(first.year or year) < day:
            return Frame(first.in_year(first.year or year), day, nature="flow")
        return self._on(frame, day, time.nature)

    def is_name(self, time: TimeWords) -> bool:
        """Whether a year is part of a name: "2014 bonds"."""
        if not (time.years and time.rest):
            return False
        return self.end.year - time.years[0] > RECENT_YEARS or bool(words("periods.named_for_a_year").search(time.rest))

    def are_landmarks(self, time: TimeWords) -> bool:
        return all(self.is_landmark(match.in_year(match.year or self.end.year)) for match in time.dates)

    def is_landmark(self, day: date) -> bool:
        """Whether a day starts or ends one of the report's periods."""
        same_day = (day.month, day.day) == (self.end.month, self.end.day)
        return same_day or self._is_year_end(day) or self._is_year_end(day - DAY)

    def _on(self, frame: Frame, day: date, nature: Nature | None = None) -> Frame:
        if self.is_year_start(day):
            end = min(self.year_end_in((day + 300 * DAY).year), self.end) if day <= self.end else self.end
            return replace(frame, start=min(day, end), end=end, day=day - DAY, edge="opening", nature="stock")
        if frame.months and frame.months != 12:
            start = add_months(day, -frame.months) + DAY
        else:
            start = (
                self.year_start(day) if frame.months is None or self._is_year_end(day) else add_months(day, -12) + DAY
            )
        flows = nature == "flow" or (frame.nature == "flow" and frame.months is not None)
        if flows:
            return replace(frame, start=start, end=day, day=None, edge=None)
        stock: Nature | None = "stock" if frame.nature else None
        return replace(frame, start=start, end=day, day=day, edge="closing", nature=stock)

    def _is_year_end(self, day: date) -> bool:
        return self.year_end_in(day.year) == day

    def _in_year(self, frame: Frame, year: int) -> Frame:
        if frame.month_day:
            month, day = frame.month_day
            return self._on(frame, date(year, month, min(day, month_end(year, month).day)))
        end = self.year_end_in(year)
        if end > self.end:  # an interim report's own year
            end = self.end
        return replace(frame, start=self.year_start(end), end=end, day=None, edge=None)

    def _prior(self, frame: Frame) -> Frame:
        end = self.start - DAY if self.is_full_year else add_months(self.end, -12)
        return replace(frame, start=self.year_start(end), end=end, day=None, edge=None)

    def _part_of_year(self, frame: Frame, time: TimeWords) -> Frame:
        if time.month_range:
            first, last = time.month_range
            start, end = date(frame.end.year, first, 1), month_end(frame.end.year, last)
        elif time.quarter or time.half:
            length, number = (3, time.quarter) if time.quarter else (6, time.half or 1)
            start, end = (
                self._months_in(frame.end, length * (number - 1)) + DAY,
                self._months_in(frame.end, length * number),
            )
        else:
            return frame
        return replace(frame, start=start, end=end, day=None, edge=None)

    def _months_in(self, day: date, months: int) -> date:
        """The last day of so many months of a day's fiscal year. A 52-week year has quarters of 13 weeks."""
        before = self.year_start(day) - DAY
        if (self.year_end + DAY).day == 1 and (before + DAY).day == 1:
            return add_months(before, months)
        return self.year_end_in(before.year + 1) if months == 12 else before + months // 3 * 13 * WEEK * DAY

    def _at_edge(self, frame: Frame, edge: Edge) -> Frame:
        if edge == "closing":
            return replace(frame, day=frame.end, edge=edge, nature="stock")
        day = frame.start - DAY
        return replace(frame, start=self.year_start(day), end=day, day=day, edge=edge, nature="stock")
