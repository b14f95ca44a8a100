"""The fiscal calendar around a report: where its period starts, where earlier years ended, and their names."""

from collections import Counter
from datetime import date
from itertools import pairwise

from finnote_pipeline.language.calendar import HALF, QUARTER, WEEK, WEEK_WINDOWS, YEAR, months_between, nominal
from finnote_pipeline.language.dates import DAY, add_months, find_dates
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import fold, named_words, words
from finnote_pipeline.meaning.profile.period import PeriodVote, dates_in, stated_ends
from finnote_pipeline.meaning.profile.places import PageText, matches

LONGEST_YEAR = 18  # months; a UK company may lengthen its year so far
LONGEST_INTERIM = 9  # months
LONG_YEAR = 53  # weeks
FRIDAY = 4  # years of whole weeks mostly end from then to Sunday
YEARS_NAMED = 6  # a five-year summary, and the year before it
_PERIODIC = ("other", "annual", "interim", "quarterly")


class FiscalYears:
    def __init__(self, vote: PeriodVote, end: date) -> None:
        self.profile, self.places, self.ballot, self.end = vote.profile, vote.places, vote.ballot, end
        self.headed = [(statement, days) for statement, days in vote.headed if statement.kind != "equity"]
        self.mentions = vote.mentions + Counter(day for text in vote.places.auditor for day in dates_in(text.printed))
        self.headings = [(s.page, text) for s, _ in self.headed for text in (*s.caption, *s.columns)]
        self.lengths = {
            months
            for _, text in self.headings
            if (months := read_time(text).months)
            if months in range(QUARTER, YEAR + 1, QUARTER) or dates_in(text)[:1] == [end]  # else it may be last time's
            if not _ends_in_another_month(text, end)  # a British half year is compared with the last whole year too
        }
        self.ranges = {
            days[1]: (days[0], page, text)
            for page, text in self.headings
            if read_time(text).is_range and len(days := dates_in(text)) == 2
            if LONGEST_INTERIM < months_between(*days) <= LONGEST_YEAR
        }
        for page, text in self.headings if end != nominal(end) else ():
            if read_time(text).weeks == LONG_YEAR and len(days := dates_in(text)) == 1:
                self.ranges.setdefault(days[0], (days[0] - LONG_YEAR * WEEK + DAY, page, text))

    def settle(self, start: date | None) -> None:
        profile = self.profile
        before = start - DAY if start else self._last_year_end()
        profile.period_start, profile.year_ends = before + DAY, [before]
        months = months_between(before, self.end)
        if profile.market not in ("cn", "tw"):
            while len(profile.year_ends) < YEARS_NAMED and (earlier := self._year_end_before(profile.year_ends[-1])):
                profile.year_ends.append(earlier)
            profile.quarter_ends = self._quarter_ends()
            self._name_years(nominal(self.end) if months > LONGEST_INTERIM else add_months(nominal(before), YEAR))
        if profile.report_type in _PERIODIC:
            is_half = months == HALF and profile.report_type != "quarterly"
            profile.report_type = "annual" if months > LONGEST_INTERIM else "interim" if is_half else "quarterly"

    def _last_year_end(self) -> date:
        if self.profile.market in ("cn", "tw"):  # the fiscal year is the calendar year by law
            return date(self.end.year - 1, 12, 31)
        if self.end in self.ranges:
            start, page, text = self.ranges[self.end]
            self.ballot.add("period_start", start, "statement", page, text, 4)
            return start - DAY
        if moved := self._end_of_former_year():
            return moved
        is_interim = YEAR not in self.lengths if self.lengths else self.profile.report_type in ("interim", "quarterly")
        for statement, days in self.headed if is_interim else ():
            # An interim balance sheet compares with the last year's end.
            earlier = [day for day in days if 1 < months_between(day, self.end) < YEAR]
            if statement.kind == "balance_sheet" and earlier:
                self.ballot.add(
                    "period_start", min(earlier) + DAY, "statement", statement.page, " ".join(statement.columns), 4
                )
                return min(earlier)
        day = add_months(nominal(self.end), -self._months_covered())
        if named := self._named_end(day, self.end):
            return named
        if self.end == nominal(self.end):
            return day
        if self.end.weekday() < FRIDAY and not any(read_time(text).weeks for _, text in self.headings):
            return add_months(self.end, -self._months_covered())  # a fixed day, such as 4 April
        return self.end - round((self.end - day) / WEEK) * WEEK

    def _end_of_former_year(self) -> date | None:
        """A company that has moved its year's end compares the period with one that ended in another month."""
        earlier = {day for _, days in self.headed for day in days if day < self.end}
        compared = (s for s, days in self.headed if s.kind == "income_statement" and earlier.issubset(days))
        if len(earlier) != 1 or (statement := next(compared, None)) is None:
            return None
        day = min(earlier)
        months = months_between(day, self.end)
        if day != nominal(day) or months == YEAR or not QUARTER <= months <= LONGEST_YEAR:
            return None
        self.ballot.add("period_start", day + DAY, "statement", statement.page, " ".join(statement.columns), 4)
        return day

    def _months_covered(self) -> int:
        kind = self.profile.report_type
        if self.lengths:
            return max(self.lengths)
        if kind != "quarterly" and (kind != "other" or self.headed):
            return HALF if kind == "interim" else YEAR
        counts = {int(n): len(p.findall(self.places.sample)) for n, p in named_words("periods.months").items()}
        if counts[YEAR] > sum(counts.values()) / 2 or not any(counts.values()):
            return QUARTER if kind == "quarterly" else YEAR
        return next((months for months in (9, 6, 3) if counts[months] > max(counts.values()) / 5), YEAR)

    def _year_end_before(self, day: date) -> date | None:
        if day in self.ranges:
            return self.ranges[day][0] - DAY
        like = next((end for end in (day, self.end) if end != nominal(end)), day)
        before = add_months(nominal(day), -YEAR)
        if like == nominal(like) and day.weekday() != self.end.weekday():  # so its years are not of whole weeks
            return before if before in self.mentions else None
        return self._named_end(before, like) or (self._end_by_policy(before, like) if like != nominal(like) else None)

    def _end_by_policy(self, day: date, like: date) -> date | None:
        """ "Our fiscal year ends on the last Sunday in May" dates the years that no heading does."""
        for name, window in WEEK_WINDOWS.items():
            if (like - nominal(like)).days in window and any(
                matches(f"identity.week_rule.{name}", self.places.policies)
            ):
                return next(end for drift in window if (end := day + drift * DAY).weekday() == like.weekday())
        return None

    def _named_end(self, day: date, like: date) -> date | None:
        """The day near a month's end that the statements print, or that the text keeps naming."""
        near = Counter({other: count for other, count in self.mentions.items() if nominal(other) == day})
        printed = {other for _, days in self.headed for other in days if nominal(other) == day}
        likeliest = sorted(
            {*near, *printed}, key=lambda other: (other not in printed, other.day == 1, -near[other], other)
        )
        same_weekday = [other for other in likeliest if other.weekday() == like.weekday()]
        if like != nominal(like):
            fixed = [other for other in likeliest[:1] if (other.month, other.day) == (self.end.month, self.end.day)]
            if fixed and not printed.intersection(same_weekday):  # a year to 4 April ends on any weekday
                return fixed[0]
            return next(iter(same_weekday or sorted(printed)), None)
        if day in printed:
            return day
        for other in same_weekday:  # 1 January mostly opens a year, and is named often for that
            is_common = other in printed or near[other] > 2 * near[day] + 2
            if self._is_said_to_end(other) if other.day == 1 else is_common:
                return other
        return day if day in near else None

    def _is_said_to_end(self, day: date) -> bool:
        headings = (text for s, _ in self.headed if s.kind != "balance_sheet" for text in (*s.caption, *s.columns))
        texts = [*headings, *(text.printed for text in self.places.auditor)]
        if any(_opens(day, text) for text in texts):
            return False
        is_compared = any(
            day in days and day - DAY not in days for days in map(dates_in, texts) if self.end in days or len(days) == 1
        )
        return is_compared or any(ended == day for _, ended, _ in stated_ends([PageText(0, self.places.sample)]))

    def _quarter_ends(self) -> list[date]:
        if all(day == nominal(day) for day in (self.end, *self.profile.year_ends)):
            return []
        named = {day for _, days in self.headed for day in days} | {day for day, n in self.mentions.items() if n > 1}
        by_month = {
            nominal(day): day
            for day in sorted(named, key=lambda day: (self.mentions[day], day))
            if day <= self.end and day.weekday() == self.end.weekday() and (nominal(day) + DAY).day == 1
            if (nominal(day).month - nominal(self.end).month) % QUARTER == 0
        }
        return sorted(set(by_month.values()) - set(self.profile.year_ends))

    def _name_years(self, year_end: date) -> None:
        """Whether the year that ends early in 2024 is called 2023."""
        profile, year = self.profile, year_end.year
        if year_end.month > HALF:
            return
        named = Counter(int(match[1]) for match in words("identity.fiscal_year").finditer(self.places.sample))
        if named[year - 1] > 2 * named[year] + 2:  # a report speaks of its own year most, and of the next far less
            summary = f"fiscal {year - 1} is named {named[year - 1]} times, and fiscal {year} {named[year]}"
            self.ballot.add("year_offset", -1, "text", None, summary, 2)
            profile.fiscal_offset = -1
        for match in words("identity.fiscal_year_defined").finditer(self.places.sample):
            if int(match[1]) == int(match[2]) - 1:
                self.ballot.add("year_offset", -1, "text", None, match[0], 2)
                profile.fiscal_offset = -1
                break
        for statement, _ in self.headed:
            years = [y for text in statement.columns[1:] if not (time := read_time(text)).dates for y in time.years]
            if years and max(years) - year in (0, -1) and nominal(self.end) == year_end:
                self.ballot.add(
                    "year_offset", max(years) - year, "statement", statement.page, " ".join(statement.columns), 4
                )
        profile.year_offset = int(self.ballot.winner("year_offset") or 0)
        profile.fiscal_offset = min(profile.fiscal_offset, profile.year_offset)


def _ends_in_another_month(printed: str, end: date) -> bool:
    months = {nominal(day).month for day in dates_in(printed)}
    return bool(months) and nominal(end).month not in months


def _opens(day: date, printed: str) -> bool:
    """Whether a day opens a range. A year's first and last days fall on one weekday, as the ends of 52 weeks do."""
    text = fold(printed)
    return any(
        first.in_year(first.year or day.year) == day and read_time(text[first.start : last.end]).is_range
        for first, last in pairwise(find_dates(text))
    )
