"""A company's fiscal calendar: where its years and quarters really end, and what "2023" names."""

from dataclasses import dataclass
from datetime import date, timedelta

from finnote_pipeline.language.dates import DAY, DateMatch, add_months, month_end
from finnote_pipeline.model.profile import Profile

YEAR, HALF, QUARTER = 12, 6, 3  # months
YEARS_BACK = 12  # as far as a ten-year summary goes
WEEK = timedelta(weeks=1)
SHORT_YEAR = 52 * WEEK
DRIFT = timedelta(days=10)  # of a 52- or 53-week period's end from the end of its month
# Where in the week around a month's end a year of whole weeks ends: the last Saturday, the nearest, or the first after.
WEEK_WINDOWS = {"last": range(-6, 1), "nearest": range(-3, 4), "first": range(1, 8)}


def nominal(day: date) -> date:
    """The month's end that a period's end stands for: 1 January 2023 closes December 2022."""
    before, after = day - timedelta(days=day.day), month_end(day.year, day.month)
    return before if day - before <= DRIFT else after if after - day <= DRIFT else day


def months_between(earlier: date, later: date) -> int:
    return round((later - earlier).days / 30.44)


@dataclass
class FiscalCalendar:
    start: date  # of the report's own period
    end: date
    known_ends: tuple[date, ...] = ()  # of fiscal years
    quarter_ends: tuple[date, ...] = ()
    year_offset: int = 0
    fiscal_offset: int = 0
    month_first: bool = False  # 6/5/2024 is in June

    def __post_init__(self) -> None:
        self.is_full_year = (self.end - self.start).days > 350
        ends = (*self.known_ends, self.start - DAY, *[self.end] * self.is_full_year)
        self._year_ends = {nominal(day).year: day for day in ends}
        if self.is_full_year:  # a lengthened year may pass over a whole calendar year
            self._year_ends.setdefault(nominal(self.end).year - 1, self.start - DAY)
        self._latest = max(ends)
        self._is_fixed = len(set(ends)) > 1 and len({(day.month, day.day) for day in ends}) == 1  # such as 4 April
        self.is_weekly = any(day != nominal(day) for day in (*ends, self.end)) and not self._is_fixed

    @classmethod
    def of(cls, profile: Profile) -> "FiscalCalendar | None":
        if profile.period_end is None:
            return None
        start = profile.period_start or add_months(profile.period_end, -YEAR) + DAY
        ends = tuple(profile.year_ends), tuple(profile.quarter_ends)
        return cls(start, profile.period_end, *ends, profile.year_offset, profile.fiscal_offset, profile.market == "us")

    def year_end_in(self, year: int) -> date:
        """The fiscal year's end that stands for a day of this calendar year."""
        if year not in self._year_ends:
            known = self._latest if year > self._latest.year else min(self._year_ends.values())
            day = add_months(nominal(known), YEAR * (year - nominal(known).year))
            same_day = add_months(known, YEAR * (year - nominal(known).year))
            self._year_ends[year] = same_day if self._is_fixed else self._in_whole_weeks(day, known)
        return self._year_ends[year]

    def _in_whole_weeks(self, day: date, known: date) -> date:
        drifts = [(end - nominal(end)).days for end in self._year_ends.values()]
        if not any(drifts):
            return day
        fits = [
            sum(drift in window for drift in drifts) - (window[0] > 0) / 2 for window in WEEK_WINDOWS.values()
        ]  # the last is rare
        days = (
            day + drift * DAY
            for window, fit in zip(WEEK_WINDOWS.values(), fits, strict=True)
            if fit == max(fits)
            for drift in window
        )
        end = min((end for end in days if end.weekday() == known.weekday()), key=lambda end: abs(end - known))
        # No year has 51 weeks, though two known ends may suggest a rule that gives one.
        return end if abs(end - known) != SHORT_YEAR - WEEK else end + WEEK * (1 if end > known else -1)

    def year_named(self, name: int, *, is_fiscal: bool = False) -> date:
        """The end of "2023" or "fiscal 2023", which for many retailers is early in 2024."""
        return self.year_end_in(name - (self.fiscal_offset if is_fiscal else self.year_offset))

    def year_end_of(self, day: date) -> date:
        """The end of the fiscal year that a day is in."""
        return next(end for year in range(day.year - 1, day.year + 3) if (end := self.year_end_in(year)) >= day)

    def year_start(self, day: date) -> date:
        """The first day of the fiscal year that a day closes or is in."""
        ends = (self.year_end_in(year) for year in range(day.year, day.year - 3, -1))
        return next(end for end in ends if day - end > WEEK or day - end == DAY) + DAY

    def is_year_end(self, day: date) -> bool:
        return self.year_end_in(nominal(day).year) == day

    def is_opening_day(self, day: date) -> bool:
        """Whether a balance "at" this day is one at the end of the day before."""
        is_an_end = self.is_year_end(day) or day == self.end or day in self.quarter_ends
        return not is_an_end and (day.day == 1 or self.is_year_end(day - DAY))

    def is_reporting_day(self, day: date) -> bool:
        """Whether a day ends a year, the report's own period, or that period in another year."""
        own, other = nominal(self.end), nominal(day)
        same_time_of_year = other.month == own.month and abs(other.day - own.day) <= WEEK.days
        return self.is_year_end(day) or (same_time_of_year and self.period_end_near(day) == day)

    def is_landmark(self, day: date) -> bool:
        """Whether a day starts or ends one of the report's periods."""
        return self.is_reporting_day(day) or self.is_year_end(day - DAY) or day in self.quarter_ends

    def knows(self, year: int, *, is_fiscal: bool = False) -> bool:
        """Later years are maturities, not periods. But a quarter of 2023 may be in "fiscal 2024"."""
        if is_fiscal and year == self.end.year + 1:
            return self.year_named(year, is_fiscal=True) == self.year_end_of(self.end)
        return self.end.year - YEARS_BACK <= year <= self.end.year

    def period_end_near(self, day: date) -> date:
        """The real end of the year or quarter that nominally ends on a day."""
        target = nominal(day)
        named = (self.year_end_in(target.year), self.end, *self.quarter_ends)
        if known := next((end for end in named if nominal(end) == target), None):
            return known
        before = self.year_start(target) - DAY
        months = months_between(before, target)
        if before != nominal(before) or self.year_end_of(target) != nominal(self.year_end_of(target)):
            return before + 13 * WEEK * (months // QUARTER) if months % QUARTER == 0 else target
        return day if self.is_weekly and day.weekday() == self.end.weekday() else target

    def start_of(self, months: int, end: date) -> date:
        """The first day of so many months, as in "six months ended"."""
        if end != nominal(end) and not self.is_weekly:
            return add_months(end, -months) + DAY
        before = self.period_end_near(add_months(nominal(end), -months))
        is_known = self.is_year_end(before) or before in self.quarter_ends
        if end != nominal(end) and not is_known and months % QUARTER == 0:
            before = end - 13 * WEEK * (months // QUARTER)
        return before + DAY

    def part_of_year(self, day: date, months: int, number: int) -> tuple[date, date]:
        """The first and last day of a quarter or a half of the fiscal year that a day closes or is in."""
        opening = nominal(self.year_start(day) - DAY)
        before, end = (self.period_end_near(add_months(opening, months * count)) for count in (number - 1, number))
        return before + DAY if self.is_year_end(end) else self.start_of(months, end), end  # it has any 53rd week

    def day_of(self, match: DateMatch, year: int) -> date:
        """A printed date, in the given year if it prints none."""
        day = match.in_year(match.year or year)
        if not match.may_be_month_first:
            return day
        swapped = date(day.year, day.day, day.month)  # 10/01/2017 opens a year that ends in September
        return max((swapped, day) if self.month_first else (day, swapped), key=self.is_landmark)
