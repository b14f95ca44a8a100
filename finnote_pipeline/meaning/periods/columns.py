"""The period of each column, from its headings and its place between two balances."""

from dataclasses import replace

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.dates import DAY, add_months
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import TimeFrame, is_name, narrow
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.section import Column


def column_frames(columns: list[Column], base: TimeFrame, calendar: FiscalCalendar) -> list[TimeFrame]:
    """Also sets each column's `edge`."""
    frames = [_column_frame(base, column, calendar) for column in columns]
    _mark_last_quarter(columns, frames)
    _mark_movement_columns(columns, frames)
    return frames


def _column_frame(base: TimeFrame, column: Column, calendar: FiscalCalendar) -> TimeFrame:
    # A borderless header stacks one phrase over several rows: "Year ended" "31 March" "2022".
    times = [read_time(text) for text in column.path]
    joined = read_time(" ".join(column.path))
    if len(joined.dates) == 1 and joined.dates[0].year and not any(t.dates and t.dates[0].year for t in times):
        times = [joined]
    frame = replace(base, edge=None)
    opened = base.edge == "opening"
    for time in times:
        if opened and time.edge == "opening" and not (time.dates or time.years):
            time = replace(time, edge="closing")  # 期初 over 期初余额 goes back once, not twice
        opened |= time.edge == "opening"
        if time.years and not time.rest and min(time.years) > calendar.end.year:  # what falls due in that year
            return replace(TimeFrame.current(calendar), day=calendar.end, nature="stock")
        if is_name(time, calendar):
            time = replace(time, years=())
        if words("periods.comparison").search(time.rest) or len(set(time.years)) > 1:
            time = TimeWords(nature="flow" if time.years else None)
        if (time.dates or time.years or time.prior or time.current) and frame.nature == base.nature and not base.months:
            frame = replace(frame, nature=None, day=None)
        frame = narrow(frame, time, calendar)
    column.edge = frame.edge
    return frame


def _mark_last_quarter(columns: list[Column], frames: list[TimeFrame]) -> None:
    """Beside a column for the year to date, "this period" is the last quarter."""
    times = [read_time("".join(column.path)) for column in columns]
    if not any(time.to_date for time in times):
        return
    for index, time in enumerate(times):
        if (time.current or time.prior) and not (time.to_date or time.edge or time.month_range):
            frames[index] = replace(frames[index], start=add_months(frames[index].end, -3) + DAY, nature="flow")


def _mark_movement_columns(columns: list[Column], frames: list[TimeFrame]) -> None:
    """Columns with no period of their own between an opening and a closing balance are its movements."""
    dated = [(index, frame.day) for index, frame in enumerate(frames) if frame.edge and frame.day]
    for (left, opening), (right, closing) in zip(dated, dated[1:], strict=False):
        if right - left > 1 and opening < closing:
            columns[left].edge = "opening"
            for index in range(left + 1, right):
                if frames[index].nature != "stock":
                    frames[index] = TimeFrame(opening + DAY, closing, nature="flow")
