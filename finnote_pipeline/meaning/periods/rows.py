"""The periods down one column, from the row labels and the rows' places in a roll-forward."""

from dataclasses import replace

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.dates import DAY
from finnote_pipeline.language.period_words import TimeWords, read_nature, read_time
from finnote_pipeline.language.time_frames import TimeFrame, are_landmarks, narrow
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.hierarchy import is_period_heading
from finnote_pipeline.model.period import Nature, Period
from finnote_pipeline.model.section import Row, Section

MAX_RESTATEMENTS = 4  # rows
MAX_HEADING_REST = 40  # characters beside the date in a row that governs others


def read_row_times(row: Row, calendar: FiscalCalendar) -> list[TimeWords]:
    inherited = len(row.path) - len(row.labels)
    times = (_row_time(label, calendar, is_own=depth >= inherited) for depth, label in enumerate(row.path))
    return [time for time in times if time]


def _row_time(label: str, calendar: FiscalCalendar, is_own: bool = True) -> TimeWords | None:
    """What a row label says of time, unless its dates are part of a name or of a contract."""
    time = read_time(label)
    if not (time.dates or time.years or time.quarter or time.month_range or time.edge):
        return TimeWords(prior=True) if time.prior and not time.rest else None
    text = fold(label)
    if (not is_own and len(time.rest) > MAX_HEADING_REST) or words("periods.not_a_balance").search(text):
        return None
    if time.dates:
        if len(time.rest) <= 1 and (time.is_range or are_landmarks(time, calendar)):
            return time
        return time if words("periods.dated_label").search(text) else None
    if time.years or time.quarter or time.month_range:
        return time if len(time.rest) <= 1 else None
    return TimeWords(edge=time.edge) if words("periods.balance_label").search(text) else None


def row_periods(
    section: Section,
    row_times: list[list[TimeWords]],
    column: TimeFrame,
    natures: tuple[Nature, ...],
    calendar: FiscalCalendar,
) -> list[Period]:
    frames = [_row_frame(column, times, calendar) for times in row_times]
    balances = [
        index
        for index, (row, frame) in enumerate(zip(section.rows, frames, strict=True))
        if row_times[index] and frame.edge and frame.day and _row_time(row.label, calendar) and _is_balance(row)
    ]
    for index in balances:
        section.rows[index].edge = frames[index].edge
    periods = [
        frame.period(nature if frame.nature == column.nature else frame.nature or nature)
        for frame, nature in zip(frames, natures, strict=True)
    ]
    for index in balances:
        periods[index] = Period("instant", None, frames[index].day)
    is_cash_flow = section.table.context.statement == "cash_flow"
    if not is_cash_flow:
        _roll_forward(section.rows, frames, balances, periods, calendar)
    if len(balances) > 1 and frames[balances[-1]].edge == "closing":
        _break_down(section.rows, frames, balances[-1], periods, is_cash_flow)
    return periods


def _row_frame(column: TimeFrame, times: list[TimeWords], calendar: FiscalCalendar) -> TimeFrame:
    """A row's own date sets aside what its column said of the kind and length of period."""
    frame = replace(column, edge=None) if times else column
    for time in times:
        if time.dates:
            frame = replace(frame, nature=None, month_day=None, months=None)
        elif time.years:
            frame = replace(frame, nature=column.nature, months=None)
        frame = narrow(frame, time, calendar)
    return frame


def _is_balance(row: Row) -> bool:
    """A blank opening balance still opens a roll-forward; a date above a block of rows does not."""
    return row.has_numbers or not is_period_heading(row)


def _roll_forward(
    rows: list[Row], frames: list[TimeFrame], balances: list[int], periods: list[Period], calendar: FiscalCalendar
) -> None:
    """Rows between two balances are the movements from one to the other."""
    for above, below in zip(balances, balances[1:], strict=False):
        opening, closing = frames[above].day, frames[below].day
        if opening is None or closing is None or opening > closing:
            continue
        before = rows[below - 1]
        if frames[above].edge == "closing" and not before.has_numbers and before.parent is None:
            continue  # a new block, such as depreciation after cost
        for index in range(above + 1, below):
            if opening == closing:  # restatements of the opening balance
                if frames[below].edge == "opening" or below - above <= MAX_RESTATEMENTS:
                    periods[index] = Period("instant", None, opening)
            elif not _is_part_of(rows[index], rows[above]):
                periods[index] = Period("duration", max(opening + DAY, calendar.year_start(closing)), closing)


def _break_down(rows: list[Row], frames: list[TimeFrame], last: int, periods: list[Period], flows_follow: bool) -> None:
    """Rows after the closing balance say what it is made of, unless they name flows."""
    for index in range(last + 1, len(rows)):
        nature = read_nature(rows[index].label) or ("flow" if flows_follow else "stock")
        if frames[index].day is None and (nature == "stock" or rows[index].parent == rows[last].index):
            periods[index] = periods[last]


def _is_part_of(row: Row, balance: Row) -> bool:
    return row.parent == balance.index and row.link == "of_which"
