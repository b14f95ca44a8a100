"""Narrow a period heading by heading, against a report's own calendar."""

import re
from dataclasses import dataclass, replace
from datetime import date

from finnote_pipeline.language.calendar import HALF, QUARTER, WEEK, YEAR, FiscalCalendar, nominal
from finnote_pipeline.language.dates import DAY, DateMatch, add_months, month_end
from finnote_pipeline.language.period_words import TimeWords
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.period import Edge, Nature, Period

RECENT_YEARS = 2
UNTIL_SIGNED = 26 * WEEK  # shareholders are listed as at a day shortly before the report is issued
_NAME = re.compile(r"[a-z]{2}|[\u4e00-\u9fff]{2}")


@dataclass(frozen=True)
class TimeFrame:
    """What the headings read so far say: a period, and perhaps one day in it or its nature."""

    start: date
    end: date
    day: date | None = None  # set when a balance date is named
    edge: Edge | None = None
    nature: Nature | None = None
    months: int | None = None  # from "three months ended", until a year or a date completes it
    weeks: int | None = None
    month_day: tuple[int, int] | None = None
    part: tuple[int, int] | None = None  # the length and number of a quarter or half, which a later year keeps
    mixed: bool = False
    is_from_sentence: bool = False  # a caption's "year ended" is no heading: the table may list balances too

    @classmethod
    def current(cls, calendar: FiscalCalendar) -> "TimeFrame":
        return cls(calendar.start, calendar.end)

    def period(self, nature: Nature) -> Period:
        if nature == "flow":
            return Period("duration", self.start, self.end)
        return Period("instant", None, self.day or self.end)


def narrow(frame: TimeFrame, time: TimeWords, calendar: FiscalCalendar) -> TimeFrame:
    """The frame under one more heading."""
    if time.nature:
        day = None if time.nature == "flow" else frame.day
        frame = replace(frame, nature=time.nature, day=day, is_from_sentence=False)
    if time.months:
        frame = replace(frame, months=time.months, weeks=time.weeks, part=None)
    years = [year for year in time.years if calendar.knows(year, is_fiscal=time.is_fiscal)]
    nature = frame.nature
    if time.dates:
        frame = _dated(frame, time, years, calendar)
    elif years and time.month:
        frame = _on(frame, calendar.period_end_near(month_end(years[0], time.month)), time.nature, calendar)
    elif years:
        frame = _in_year(frame, years[0], time, calendar)
    elif time.prior:
        frame = _prior(frame, calendar, time.is_whole_year)
    elif time.months and frame.month_day is None and not (time.quarter or time.half or time.month_range):
        frame = _on(frame, frame.end, time.nature, calendar)
    named_day = frame.day if time.dates else None  # of "2023.12.31 / 2023年1-6月"
    frame = _part_of_year(frame, time, calendar)
    if frame.part and nature == "flow":  # a quarter stays one under "the periods ended June 30"
        frame = replace(frame, nature=nature)
    if time.edge and not (time.dates and frame.day):
        frame = _at_edge(frame, time.edge, calendar)
    if time.mixed:
        day = calendar.start - DAY if time.prior and not (years or time.dates) else frame.day or named_day
        frame = replace(frame, mixed=True, nature=None, edge=None, day=day)
    return frame


def is_name(time: TimeWords, calendar: FiscalCalendar) -> bool:
    """Whether a year is part of a name: "2014 bonds"."""
    if not (time.years and has_a_name(time)):
        return False
    return calendar.end.year - time.years[0] > RECENT_YEARS or bool(words("periods.named_for_a_year").search(time.rest))


def has_a_name(time: TimeWords) -> bool:
    """Whether a heading says more than its time and unit, as "2019 $" and "2017 HK$'000 restated" do not."""
    return _NAME.search(words("periods.not_a_name").sub("", time.rest)) is not None


def are_landmarks(time: TimeWords, calendar: FiscalCalendar) -> bool:
    return all(calendar.is_landmark(calendar.day_of(match, calendar.end.year)) for match in time.dates)


def _dated(frame: TimeFrame, time: TimeWords, years: list[int], calendar: FiscalCalendar) -> TimeFrame:
    first, last = time.dates[0], time.dates[-1]
    year = last.year or first.year or next(iter(years), None)
    if year is None and (end := _month_and_year(time, calendar)):
        return _on(frame, end, time.nature, calendar)
    if year is None:
        return _on_day_of_year(frame, time, calendar)
    day = calendar.day_of(last, year)
    if calendar.end + DAY < day <= calendar.end + UNTIL_SIGNED and time.nature != "flow" and not time.is_range:
        return replace(frame, day=day, edge=None, nature="stock")
    if day > calendar.end + DAY or not calendar.knows((day - DAY).year):
        return frame
    if time.is_range and (start := _range_start(first, day, calendar)) < day:
        return TimeFrame(start, day, nature="flow")
    return _on(replace(frame, part=None), day, time.nature, calendar)


def _month_and_year(time: TimeWords, calendar: FiscalCalendar) -> date | None:
    """ "Jun 23" is June 2023 for a company whose periods end with their months."""
    (match, *others), century = time.dates, calendar.end.year // 100 * 100
    end = month_end(century + match.day, match.month)
    is_recent = 0 <= calendar.end.year - end.year <= RECENT_YEARS + 2 and end <= calendar.end
    is_bare = not (others or has_a_name(time) or calendar.is_weekly) and match.day < end.day
    ends_a_half = calendar.is_reporting_day(end) or calendar.is_year_end(add_months(end, HALF))
    return end if is_recent and is_bare and ends_a_half else None


def _range_start(first: DateMatch, last: date, calendar: FiscalCalendar) -> date:
    start = calendar.day_of(first, last.year)
    return start if first.year or start < last else add_months(start, -YEAR)


def _on_day_of_year(frame: TimeFrame, time: TimeWords, calendar: FiscalCalendar) -> TimeFrame:
    """A date with no year is the last such day of the frame, and waits for a year below it."""
    match = time.dates[-1] if time.is_range else time.dates[0]
    day = match.in_year(frame.end.year)
    if day > frame.end + WEEK or (day > frame.end and calendar.is_opening_day(day)):  # 1 April, of a year to March
        day = match.in_year(frame.end.year - 1)
    if time.is_range:
        months = (match.month - time.dates[0].month) % YEAR + 1
        frame = replace(frame, months=months, nature="flow")
    return replace(_on(frame, day, time.nature, calendar), month_day=(match.month, match.day))


def _on(frame: TimeFrame, day: date, nature: Nature | None, calendar: FiscalCalendar) -> TimeFrame:
    flows = nature == "flow" or (frame.nature == "flow" and frame.months is not None)
    if calendar.is_opening_day(day) and not (flows and calendar.is_weekly):
        end = min(calendar.year_end_of(day), calendar.end)
        return replace(frame, start=min(day, end), end=end, day=day - DAY, edge="opening", nature="stock")
    if frame.weeks and frame.months and frame.months < YEAR:
        start = day - frame.weeks * WEEK + DAY
    elif frame.months and not (frame.months == YEAR and calendar.is_year_end(day)):
        start = calendar.start_of(frame.months, day)
    else:
        start = calendar.year_start(day)
    if flows:
        return replace(frame, start=start, end=day, day=None, edge=None)
    stock: Nature | None = "stock" if frame.nature else None
    return replace(frame, start=start, end=day, day=day, edge="closing", nature=stock)


def _in_year(frame: TimeFrame, year: int, time: TimeWords, calendar: FiscalCalendar) -> TimeFrame:
    if frame.month_day:
        month, day = frame.month_day
        if time.is_fiscal:  # September of "fiscal 2010" is in 2009, if the year ends in June
            last = nominal(calendar.year_named(year, is_fiscal=True))
            year = last.year - (date(last.year, month, 1) > last + WEEK)
        printed = date(year, month, min(day, month_end(year, month).day))
        is_nominal = calendar.is_weekly and printed == nominal(printed)
        return _on(frame, calendar.period_end_near(printed) if is_nominal else printed, None, calendar)
    end = calendar.year_named(year, is_fiscal=time.is_fiscal)
    if frame.months and frame.months < YEAR and not calendar.is_full_year:  # "Six months" over "2023"
        back = nominal(calendar.year_end_of(calendar.end)).year - nominal(end).year
        end = calendar.period_end_near(add_months(nominal(calendar.end), -YEAR * max(back, 0)))
        return _on(frame, end, "flow", calendar)
    end = min(end, calendar.end)  # an interim report's own year
    if frame.months == QUARTER and frame.nature == "flow" and not (time.quarter or time.month_range):
        return _on(frame, end, "flow", calendar)  # an annual report compares its last quarter
    return replace(frame, start=calendar.year_start(end), end=end, day=None, edge=None)


def _prior(frame: TimeFrame, calendar: FiscalCalendar, is_whole_year: bool) -> TimeFrame:
    if calendar.is_full_year or is_whole_year:
        end = calendar.start - DAY
    else:
        end = calendar.period_end_near(add_months(nominal(calendar.end), -YEAR))
    return replace(frame, start=calendar.year_start(end), end=end, day=None, edge=None)


def _part_of_year(frame: TimeFrame, time: TimeWords, calendar: FiscalCalendar) -> TimeFrame:
    part = (QUARTER, time.quarter) if time.quarter else (HALF, time.half) if time.half else None
    if time.month_range:
        first, last = time.month_range
        year = frame.end.year
        if not time.years and first > frame.end.month and date(year - 1, first, 1) >= frame.start:
            year -= 1  # "April" in a year to March
        start, end = date(year, first, 1), month_end(year, last)
    elif part or (frame.part and (time.years or time.prior)):
        part = part or frame.part
        assert part
        start, end = calendar.part_of_year(frame.end, *part)
    else:
        return frame
    return replace(frame, start=start, end=end, day=None, edge=None, part=part)


def _at_edge(frame: TimeFrame, edge: Edge, calendar: FiscalCalendar) -> TimeFrame:
    if edge == "closing":
        return replace(frame, day=frame.end, edge=edge, nature="stock")
    day = frame.start - DAY
    return replace(frame, start=calendar.year_start(day), end=day, day=day, edge=edge, nature="stock")
