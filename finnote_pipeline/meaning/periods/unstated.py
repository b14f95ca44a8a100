"""Figures that are of some other time than the report's, which is not printed with them. They get no period."""

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.time_frames import is_name
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.periods.captions import lead_in
from finnote_pipeline.model.period import Period
from finnote_pipeline.model.section import Section

UNSTATED = "unstated"  # the source of such a period


class UnstatedTimes:
    def __init__(self, section: Section, calendar: FiscalCalendar) -> None:
        self._calendar = calendar
        above = fold(" ".join((*lead_in(section.table.context.caption), *section.corner)))
        is_of_a_day = _names_a_day(above) or words("periods.at_deal").search(above) is not None
        headings = {column.index: fold(" ".join(column.path)) for column in section.columns}
        self._columns_of_a_day = {index for index, text in headings.items() if is_of_a_day or _names_a_day(text)}
        self._columns = {index for index, text in headings.items() if self._is_beyond_report(text)}
        self._columns_of_other_years = {index for index, text in headings.items() if self._is_another_year(text)}
        self._rows = {
            row.index
            for row in section.rows
            if self._is_beyond_report(fold(row.label))
            or any(words("periods.signing_day").search(fold(text)) for text in row.path)
        }

    def __bool__(self) -> bool:
        return bool(self._rows or self._columns or self._columns_of_a_day or self._columns_of_other_years)

    def cover(self, row: int, column: int, period: Period, source: str) -> bool:
        """What was paid for a purchase flows in its year, while what was bought stands at its day."""
        if period.type == "duration" and column in self._columns_of_other_years and source != "row":
            return True
        is_assumed_balance = source == "report" and period.type == "instant"
        return row in self._rows or column in self._columns or (is_assumed_balance and column in self._columns_of_a_day)

    def _is_beyond_report(self, folded: str) -> bool:
        """As "5 year average" is, and "Effect on 2025 expense" in the report for 2024."""
        if words("periods.several_years").fullmatch(folded):
            return True
        forecast = words("periods.forecast").search(folded)
        years = read_time(forecast[0]).years if forecast else ()
        return any(self._calendar.year_named(year, is_fiscal=True) > self._calendar.end for year in years)

    def _is_another_year(self, folded: str) -> bool:
        """A limit for "the year ending 31 December 2026", or a dividend of 1956, did not flow in the report's year."""
        time = read_time(folded)
        years = {*time.years, *(match.year for match in time.dates if match.year)}
        if len(years) != 1 or is_name(time, self._calendar):
            return False
        year = years.pop()
        is_ahead = year > self._calendar.end.year
        return not self._calendar.knows(year, is_fiscal=True) and (not is_ahead or time.nature == "flow")


def _names_a_day(folded: str) -> bool:
    return any(words(f"periods.{name}_day").search(folded) for name in ("signing", "deal"))
