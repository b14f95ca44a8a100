"""The period of each cell of a section."""

from dataclasses import replace
from functools import partial, reduce

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import TimeFrame, narrow
from finnote_pipeline.meaning.periods.captions import caption_frame, lead_in
from finnote_pipeline.meaning.periods.columns import column_frames
from finnote_pipeline.meaning.periods.natures import SectionNatures
from finnote_pipeline.meaning.periods.rows import read_row_times, row_periods
from finnote_pipeline.model.period import Nature, Period
from finnote_pipeline.model.section import Section


def section_periods(
    section: Section, calendar: FiscalCalendar, stated: dict[int, Nature]
) -> dict[tuple[int, int], Period]:
    """The period for each row and column. Also sets the rows' and columns' `edge`.

    `stated` has the nature of the rows whose figures the primary statements print too.
    """
    base = caption_frame(section, calendar)
    frames = column_frames(section.columns, base, calendar)
    row_times = [read_row_times(row, calendar) for row in section.rows]
    if _lists_maturities(section, calendar):
        ends = [Period("instant", None, frame.day or frame.end) for frame in frames]
        return {(row.index, c.index): end for row in section.rows for c, end in zip(section.columns, ends, strict=True)}
    if _rows_name_the_years(section, row_times):
        return _periods_by_row(section, base, row_times, calendar)
    periods: dict[tuple[int, int], Period] = {}
    natures = SectionNatures(section, lead_in(section.table.context.caption), stated)
    known: dict[tuple[TimeFrame, tuple[Nature, ...]], list[Period]] = {}
    for column, frame in zip(section.columns, frames, strict=True):
        key = (frame, natures.of_rows(column, frame))
        if key not in known:
            known[key] = row_periods(section, row_times, *key, calendar)
        periods.update(zip(((row.index, column.index) for row in section.rows), known[key], strict=True))
    return periods


def _lists_maturities(section: Section, calendar: FiscalCalendar) -> bool:
    """What falls due in coming years is a balance at the report's date."""
    times = [read_time(row.label) for row in section.rows]
    return sum(bool(time.years) and not time.rest and time.years[0] > calendar.end.year for time in times) > 1


def _rows_name_the_years(section: Section, row_times: list[list[TimeWords]]) -> bool:
    """A roll-forward across the page with one row, or one block of rows, for each year."""
    headings = [read_time(text) for column in section.columns for text in column.path]
    if any(time.dates or time.years for time in headings) or not {"opening", "closing"} <= {t.edge for t in headings}:
        return False
    dated = [
        any(t.dates or t.years for t in times)
        for row, times in zip(section.rows, row_times, strict=True)
        if row.has_numbers
    ]
    return len(section.columns) > 2 and bool(dated) and all(dated)


def _periods_by_row(
    section: Section, base: TimeFrame, row_times: list[list[TimeWords]], calendar: FiscalCalendar
) -> dict[tuple[int, int], Period]:
    periods = {}
    for row, times in zip(section.rows, row_times, strict=True):
        year = replace(reduce(partial(narrow, calendar=calendar), times, base), day=None, nature=None)
        frames = column_frames(section.columns, year, calendar)
        for column, frame in zip(section.columns, frames, strict=True):
            periods[row.index, column.index] = frame.period(frame.nature or "stock")
    return periods
