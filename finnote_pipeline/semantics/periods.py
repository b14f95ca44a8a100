"""The period of each cell, from its caption, its column, its row and its place in a roll-forward."""

import re
from dataclasses import replace
from datetime import date
from functools import reduce
from typing import NamedTuple

from finnote_pipeline.layout.dates import DAY, add_months
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Context, PeriodType
from finnote_pipeline.semantics.hierarchy import is_period_heading
from finnote_pipeline.semantics.natures import SectionNatures
from finnote_pipeline.semantics.period_words import Nature, TimeWords, read_nature, read_time
from finnote_pipeline.semantics.timeline import Frame, Timeline
from finnote_pipeline.vocabulary import fold, words

_FULL_STOP = re.compile(r"。|(?<=[a-z]{3})\.(?: |$)")
NEAR_CAPTION_LINES = 4
MAX_CAPTION_REST = 40
MAX_RESTATEMENTS = 4  # rows
MIN_SENTENCE = 8
RECENT_YEARS = 2


class Period(NamedTuple):
    type: PeriodType
    start: date | None
    end: date | None


def section_periods(section: Section, timeline: Timeline, stated: dict[int, Nature]) -> dict[tuple[int, int], Period]:
    """The period for each row and column. Also sets the rows' and columns' `edge`.

    `stated` has the nature of the rows whose figures the primary statements print too.
    """
    base = _caption_frame(section, timeline)
    frames = [_column_frame(base, column, timeline) for column in section.columns]
    _mark_last_quarter(section.columns, frames)
    _mark_movement_columns(section.columns, frames)
    row_times = [_row_times(row, timeline) for row in section.rows]
    if _lists_maturities(section, timeline):
        ends = [Period("instant", None, frame.day or frame.end) for frame in frames]
        return {(row.index, c.index): end for row in section.rows for c, end in zip(section.columns, ends, strict=True)}
    if _rows_name_the_years(section, row_times):
        return _periods_by_row(section, base, row_times, timeline)
    periods: dict[tuple[int, int], Period] = {}
    natures = SectionNatures(section, _lead_in(section.table.context.caption), stated)
    known: dict[tuple[Frame, tuple[Nature, ...]], list[Period]] = {}
    for column, frame in zip(section.columns, frames, strict=True):
        key = (frame, natures.of_rows(column, frame))
        if key not in known:
            known[key] = _row_periods(section, row_times, *key, timeline)
        periods.update(zip(((row.index, column.index) for row in section.rows), known[key], strict=True))
    return periods


def _lists_maturities(section: Section, timeline: Timeline) -> bool:
    """What falls due in coming years is a balance at the report's date."""
    times = [read_time(row.label) for row in section.rows]
    return sum(bool(time.years) and not time.rest and time.years[0] > timeline.end.year for time in times) > 1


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
    section: Section, base: Frame, row_times: list[list[TimeWords]], timeline: Timeline
) -> dict[tuple[int, int], Period]:
    periods = {}
    for row, times in zip(section.rows, row_times, strict=True):
        year = replace(reduce(timeline.apply, times, base), day=None, nature=None)
        frames = [_column_frame(year, column, timeline) for column in section.columns]
        _mark_movement_columns(section.columns, frames)
        for column, frame in zip(section.columns, frames, strict=True):
            periods[row.index, column.index] = _period(frame, frame.nature or "stock")
    return periods


def _caption_frame(section: Section, timeline: Timeline) -> Frame:
    context = section.table.context
    frame = timeline.current
    for line in reversed([*_standing_dates(context), *context.headings[-1:], *_lead_in(context.caption)]):
        time = read_time(line)
        if _names_one_period(time, timeline):
            frame = timeline.apply(frame, time)
            if len(time.rest) > 2 or time.edge:  # a sentence gives the year; the table says what kind of period
                frame = replace(frame, edge=None, month_day=None, months=None)
            elif frame.month_day is None:
                frame = replace(frame, months=None)
            break
    for text in section.corner:
        time = read_time(text)
        if len(time.rest) <= MAX_CAPTION_REST and len(time.years) + len(time.dates) <= 2:
            frame = timeline.apply(frame, time)
    return frame


def _standing_dates(context: Context) -> list[str]:
    """A date on a line of its own holds for the following tables too, until a sentence introduces new ones."""
    dates: list[str] = []
    for line in (*context.inherited, *context.caption):
        if not read_time(line).rest:
            dates.append(line)
        elif line.endswith((":", "：")) and len(line) > MIN_SENTENCE:
            dates.clear()
    return dates


def _lead_in(caption: tuple[str, ...]) -> list[str]:
    """The lines just above a table, back to the end of the last whole sentence."""
    lines: list[str] = []
    for line in reversed(caption[-NEAR_CAPTION_LINES:]):
        *finished, opened = _FULL_STOP.split(line)
        lines.insert(0, opened)
        if finished:
            break
    return lines


def _names_one_period(time: TimeWords, timeline: Timeline) -> bool:
    if not _are_landmarks(time, timeline) or _is_name(time, timeline):
        return False
    named = {match.year for match in time.dates if match.year} | set(time.years)
    if named or time.dates:
        return len(named) <= 1 and len(time.rest) <= MAX_CAPTION_REST * (1 if time.years else 3)
    return (time.prior or time.edge is not None) and len(time.rest) <= 2


def _are_landmarks(time: TimeWords, timeline: Timeline) -> bool:
    return all(timeline.is_landmark(match.in_year(match.year or timeline.end.year)) for match in time.dates)


def _is_name(time: TimeWords, timeline: Timeline) -> bool:
    """Whether a year is part of a name: "2014 bonds"."""
    return bool(time.years and time.rest) and (
        timeline.end.year - time.years[0] > RECENT_YEARS or bool(words("periods.named_for_a_year").search(time.rest))
    )


def _column_frame(base: Frame, column: Column, timeline: Timeline) -> Frame:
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
        if time.years and not time.rest and min(time.years) > timeline.end.year:  # what falls due in that year
            return replace(timeline.current, day=timeline.end, nature="stock")
        if _is_name(time, timeline):
            time = replace(time, years=())
        if words("periods.comparison").search(time.rest) or len(set(time.years)) > 1:
            time = TimeWords(nature="flow" if time.years else None)
        if (time.dates or time.years or time.prior or time.current) and frame.nature == base.nature and not base.months:
            frame = replace(frame, nature=None, day=None)
        frame = timeline.apply(frame, time)
    column.edge = frame.edge
    return frame


def _mark_last_quarter(columns: list[Column], frames: list[Frame]) -> None:
    """Beside a column for the year to date, "this period" is the last quarter."""
    times = [read_time("".join(column.path)) for column in columns]
    if not any(time.to_date for time in times):
        return
    for index, time in enumerate(times):
        if (time.current or time.prior) and not (time.to_date or time.edge or time.month_range):
            frames[index] = replace(frames[index], start=add_months(frames[index].end, -3) + DAY, nature="flow")


def _mark_movement_columns(columns: list[Column], frames: list[Frame]) -> None:
    """Columns with no period of their own between an opening and a closing balance are its movements."""
    dated = [(index, frame.day) for index, frame in enumerate(frames) if frame.edge and frame.day]
    for (left, opening), (right, closing) in zip(dated, dated[1:], strict=False):
        if right - left > 1 and opening < closing:
            columns[left].edge = "opening"
            for index in range(left + 1, right):
                if frames[index].nature != "stock":
                    frames[index] = Frame(opening + DAY, closing, nature="flow")


def _row_times(row: Row, timeline: Timeline) -> list[TimeWords]:
    inherited = len(row.path) - len(row.labels)
    times = (_row_time(label, timeline, is_own=depth >= inherited) for depth, label in enumerate(row.path))
    return [time for time in times if time]


def _row_time(label: str, timeline: Timeline, is_own: bool = True) -> TimeWords | None:
    """What a row label says of time, unless its dates are part of a name or of a contract."""
    time = read_time(label)
    if not (time.dates or time.years or time.quarter or time.month_range or time.edge):
        return TimeWords(prior=True) if time.prior and not time.rest else None
    text = fold(label)
    if (not is_own and len(time.rest) > MAX_CAPTION_REST) or words("periods.not_a_balance").search(text):
        return None
    if time.dates:
        if len(time.rest) <= 1 and (time.is_range or _are_landmarks(time, timeline)):
            return time
        return time if words("periods.dated_label").search(text) else None
    if time.years or time.quarter or time.month_range:
        return time if len(time.rest) <= 1 else None
    return TimeWords(edge=time.edge) if words("periods.balance_label").search(text) else None


def _row_periods(
    section: Section, row_times: list[list[TimeWords]], column: Frame, natures: tuple[Nature, ...], timeline: Timeline
) -> list[Period]:
    frames = []
    for times in row_times:
        frame = replace(column, edge=None) if times else column
        for time in times:
            if time.dates or time.years:
                frame = replace(
                    frame,
                    nature=None if time.dates else column.nature,
                    month_day=None if time.dates else frame.month_day,
                    months=None,
                )
            frame = timeline.apply(frame, time)
        frames.append(frame)
    balances = [
        index
        for index, (row, frame) in enumerate(zip(section.rows, frames, strict=True))
        if row_times[index] and frame.edge and frame.day and _row_time(row.label, timeline) and _is_balance(row)
    ]
    for index in balances:
        section.rows[index].edge = frames[index].edge
    periods = [
        _period(frame, nature if frame.nature == column.nature else frame.nature or nature)
        for frame, nature in zip(frames, natures, strict=True)
    ]
    for index in balances:
        periods[index] = Period("instant", None, frames[index].day)
    is_cash_flow = section.table.context.statement == "cash_flow"
    if not is_cash_flow:
        _roll_forward(section.rows, frames, balances, periods, timeline)
    if len(balances) > 1 and frames[balances[-1]].edge == "closing":
        _break_down(section.rows, frames, balances[-1], periods, is_cash_flow)
    return periods


def _is_balance(row: Row) -> bool:
    """A blank opening balance still opens a roll-forward; a date above a block of rows does not."""
    return row.has_numbers or not is_period_heading(row)


def _roll_forward(
    rows: list[Row], frames: list[Frame], balances: list[int], periods: list[Period], timeline: Timeline
) -> None:
    """Rows between two balances are the movements from one to the other."""
    for above, below in zip(balances, balances[1:], strict=False):
        opening, closing = frames[above].day, frames[below].day
        if opening is None or closing is None or opening > closing:
            continue
        if frames[above].edge == "closing" and any(
            not rows[i].has_numbers and rows[i].parent is None for i in (below - 1,)
        ):
            continue  # a new block, such as depreciation after cost
        for index in range(above + 1, below):
            if opening == closing:  # restatements of the opening balance
                if frames[below].edge == "opening" or below - above <= MAX_RESTATEMENTS:
                    periods[index] = Period("instant", None, opening)
            elif not _is_part_of(rows[index], rows[above]):
                periods[index] = Period("duration", max(opening + DAY, timeline.year_start(closing)), closing)


def _break_down(rows: list[Row], frames: list[Frame], last: int, periods: list[Period], flows_follow: bool) -> None:
    """Rows after the closing balance say what it is made of, unless they name flows."""
    for index in range(last + 1, len(rows)):
        nature = read_nature(rows[index].label) or ("flow" if flows_follow else "stock")
        if frames[index].day is None and (nature == "stock" or rows[index].parent == rows[last].index):
            periods[index] = periods[last]


def _is_part_of(row: Row, balance: Row) -> bool:
    return row.parent == balance.index and words("tables.of_which").match(fold(row.label)) is not None


def _period(frame: Frame, nature: Nature) -> Period:
    if nature == "flow":
        return Period("duration", frame.start, frame.end)
    return Period("instant", None, frame.day or frame.end)
