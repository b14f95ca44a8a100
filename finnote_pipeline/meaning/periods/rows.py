"""The periods down one column, from the row labels and the rows' places in a roll-forward."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import pairwise

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.dates import DAY, find_month
from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.period_words import TimeWords, read_nature, read_time
from finnote_pipeline.language.time_frames import UNTIL_SIGNED, TimeFrame, are_landmarks, narrow
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.hierarchy import is_period_heading
from finnote_pipeline.model.period import Nature, Period
from finnote_pipeline.model.section import Row, Section

MAX_RESTATEMENTS = MAX_BALANCE_PARTS = 4  # rows
_DIGIT = re.compile(r"\d")
_BRACKETED = re.compile(r"\([^()]*(?:\)|$)")
MAX_DATE_PADDING = 12  # characters
FEWEST_MONTHS = 4  # named in the labels, for a table to be set out by month
FEWEST_EVENTS = 3  # an opening and a closing balance are two dated rows
MAX_LABEL_REST = 100  # a longer label tells a story, such as the shares in issue at each date
MAX_HEADING_REST = 40  # characters beside the date in a row that governs others


def read_row_times(rows: list[Row], calendar: FiscalCalendar, has_terms: bool) -> list[list[TimeWords]]:
    """For each row, what the headings inside the table and then its own label say of time.

    `has_terms` says that the labels' dates may be those of grants or maturities.
    """
    found: list[list[TimeWords]] = []
    governing: list[TimeWords] = []
    openings: dict[int | None, list[TimeWords]] = {}
    months = {
        row.index: named[0] for row in rows if (named := find_month(fold(row.label))) and not _DIGIT.search(row.label)
    }
    months = months if len(set(months.values())) >= FEWEST_MONTHS else {}
    has_blocks = sum(map(is_period_heading, rows)) > 1
    for above, row in zip([None, *rows], rows, strict=False):
        inherited = len(row.path) - len(row.labels)
        times = [time for at, text in enumerate(row.path) if (time := _row_time(text, calendar, at >= inherited))]
        if row.parent in openings and not read_label(row.label).of_which:
            times = [time for time in times if time not in openings[row.parent]]  # a movement indented under it
        if row.has_numbers and (own := _row_time(row.label, calendar)) and _is_opening(own):
            openings[row.index] = [own]
        if is_period_heading(row):
            is_wrapped = above is not None and is_period_heading(above) and not _names_year(times)
            governing = governing + times if is_wrapped else times
        elif not row.has_numbers and read_label(row.label).role == "total":  # "Total" heads a block for all the months
            governing = times = []
        elif has_blocks and not _names_year(times):  # the tree may have closed the heading, or kept half of it
            times = governing + [time for time in times if time not in governing]
        if not times and (month := months.get(row.index)):
            times = [TimeWords(month_range=(month, month), nature="flow")]
        found.append(times)
    if not has_terms:
        _date_by_last_rows(rows, found)
    return found


def _is_opening(time: TimeWords) -> bool:
    return time.edge == "opening" or [found.day for found in time.dates] == [1]


def _date_by_last_rows(rows: list[Row], found: list[list[TimeWords]]) -> None:
    """Each year's block may have its date only at its foot: "Total at 31 December 2024"."""
    balances = {row.index for row in rows if row.has_numbers}
    dated = [at for at, times in enumerate(found) if times and rows[at].parent not in balances]
    if len(dated) < 2 or not all(rows[at].has_numbers and _names_year(found[at]) for at in dated):
        return
    blocks = [range(above + 1, below) for above, below in pairwise([-1, *dated])]
    first, second = ({rows[at].label for at in block if rows[at].has_numbers} for block in blocks[:2])
    if len(first) > 1 and first & second:
        for block in blocks:
            own = [replace(time, edge=None, nature=None) for time in found[block.stop] if time.edge != "opening"]
            found[block.start : block.stop] = [own] * len(block)


def beside_dated_columns(
    times: list[TimeWords], row: Row, is_of_several_years: bool, calendar: FiscalCalendar
) -> list[TimeWords]:
    """Where the columns print their dates, a row's is that of a grant or an accident, unless it is a balance's."""
    kept = []
    for time in times:
        is_period = time.is_range or time.months or time.quarter or time.half or time.edge
        is_landmark = are_landmarks(time, calendar) and not (is_of_several_years and len(time.rest) > MAX_HEADING_REST)
        if time.dates and not is_period and not is_landmark and not _is_called_balance(row):
            continue
        if time.years and not (time.dates or is_period) and is_of_several_years:
            continue
        if is_of_several_years and time.dates and not time.is_range and _is_called_balance(row):
            time = replace(time, dates=tuple(match._replace(year=None) for match in time.dates))
        kept.append(time)
    return kept


def without_own_dates(times: list[TimeWords], row: Row, calendar: FiscalCalendar) -> list[TimeWords]:
    """Under "Date of award" or "Year granted", a row's date is its name, even if it is a year's last day."""
    if not row.has_numbers or _is_called_balance(row):
        return times
    own = [_row_time(label, calendar) for label in row.labels]
    return [time for time in times if time not in own or time.edge]


def _is_called_balance(row: Row) -> bool:
    return words("periods.called_balance").search(fold(row.label)) is not None


def event_days(section: Section, calendar: FiscalCalendar) -> dict[int, date]:
    """By row, in a list of dealings or dividends whose rows are labelled with nothing but their dates."""
    rows = [row for row in section.rows if row.has_numbers]
    days = {
        row.index: calendar.day_of(time.dates[0], calendar.end.year)
        for row in rows
        for time in map(read_time, row.labels[:1])
        if len(time.dates) == 1 and time.dates[0].year and not (time.rest or time.nature)
    }
    are_events = len(days) >= max(FEWEST_EVENTS, 0.8 * len(rows)) and not all(map(calendar.is_landmark, days.values()))
    return days if are_events and max(days.values()) <= calendar.end + UNTIL_SIGNED else {}


def _names_year(times: list[TimeWords]) -> bool:
    return any(time.years or time.prior or any(match.year for match in time.dates) for time in times)


def _row_time(label: str, calendar: FiscalCalendar, is_own: bool = True) -> TimeWords | None:
    """What a row label says of time, unless its dates are part of a name or of a contract."""
    time = read_time(label)
    if time.dates:
        time = read_time(_BRACKETED.sub(_unless_aside, label))
    if not (time.dates or time.years or time.quarter or time.half or time.month_range or time.edge):
        if time.months and time.nature == "flow" and not time.rest:  # "Nine months ended:" over a block
            return time
        return TimeWords(prior=True) if time.prior and not time.rest else None
    text = fold(label)
    if len(time.rest) > (MAX_LABEL_REST if is_own else MAX_HEADING_REST) or words("periods.not_a_balance").search(text):
        return None
    if time.dates:
        is_landmark = are_landmarks(time, calendar)
        if not time.is_range and calendar.day_of(time.dates[-1], calendar.start.year - 1) > calendar.end + DAY:
            return None
        if len(time.rest) <= 1 and (time.is_range or is_landmark or time.months):
            return time
        if time.is_range and is_landmark and is_own:  # "Income from 1.1.-31.12.2021"
            return time
        is_balance = is_landmark and time.nature != "flow" and not words("periods.dated_event").search(text)
        return time if is_balance or words("periods.dated_label").search(text) else None
    if time.month and len(time.rest) <= 1:
        return replace(time, month=None, month_range=(time.month, time.month))
    if time.years or time.quarter or time.half or time.month_range:
        is_balance = time.edge is not None and words("periods.balance_label").search(text) is not None
        is_dated = is_own and len(time.years) == 1 and words("periods.dated_flow").search(text) is not None
        return time if len(time.rest) <= 1 or is_balance or is_dated else None
    return TimeWords(edge=time.edge) if words("periods.balance_label").search(text) else None


def _unless_aside(found: re.Match[str]) -> str:
    """The date in "Notes (£4 million par value at June 30)" is that of the aside, and not of the row."""
    return " " if len(read_time(found[0]).rest) > MAX_DATE_PADDING else found[0]


def row_periods(
    section: Section,
    row_times: list[list[TimeWords]],
    frames: list[TimeFrame],
    natures: tuple[Nature, ...],
    calendar: FiscalCalendar,
    is_judged: bool,
) -> tuple[list[Period], set[int]]:
    """Each row's period, and the places of the rows that the balances around them date.

    `is_judged` says that the model gave the natures, so that no rule need guess those after the last balance.
    """
    balances = [
        index
        for index, (row, frame) in enumerate(zip(section.rows, frames, strict=True))
        if row_times[index] and frame.edge and frame.day and _row_time(row.label, calendar) and _is_balance(row)
    ]
    for index in balances:
        section.rows[index].edge = frames[index].edge
    periods = [frame.period(nature) for frame, nature in zip(frames, natures, strict=True)]
    for index in balances:
        periods[index] = Period("instant", None, frames[index].day)
    is_cash_flow = section.table.context.statement == "cash_flow"
    rolled = {} if is_cash_flow else dict(_roll_forward(section.rows, frames, balances, calendar))
    # A month's movement keeps its month.
    rolled = {at: period for at, period in rolled.items() if not any(time.month_range for time in row_times[at])}
    rolled |= dict(_before_rolls(row_times, frames, balances, periods, rolled, calendar))
    rolled = dict(_after_rolls(section.rows, row_times, frames, balances, periods, rolled)) | rolled
    periods = [rolled.get(at, period) for at, period in enumerate(periods)]
    _span_totals(section.rows, row_times, periods, calendar)
    if len(balances) > 1 and frames[balances[-1]].edge == "closing" and not is_judged:
        _break_down(section.rows, frames, balances[-1], periods, is_cash_flow)
    return periods, set(rolled)


def row_frames(column: TimeFrame, row_times: list[list[TimeWords]], calendar: FiscalCalendar) -> list[TimeFrame]:
    return [_row_frame(column, times, calendar) if times else column for times in row_times]


def _row_frame(column: TimeFrame, times: list[TimeWords], calendar: FiscalCalendar) -> TimeFrame:
    """A row's own date sets aside what its column said of the kind and length of period."""
    frame = replace(column, edge=None)
    for time in dict.fromkeys(times):  # a bilingual row says "at beginning of year" twice
        if time.dates:
            frame = replace(frame, nature=None, month_day=None, months=None)
        elif time.years:
            frame = replace(frame, nature=column.nature, months=column.months if column.month_day else None)
        frame = narrow(frame, time, calendar)
    return frame


def _is_balance(row: Row) -> bool:
    """A blank opening balance still opens a roll-forward; a date above a block of rows does not."""
    return row.has_numbers or not is_period_heading(row)


def _roll_forward(
    rows: list[Row], frames: list[TimeFrame], balances: list[int], calendar: FiscalCalendar
) -> Iterator[tuple[int, Period]]:
    """Rows between two balances are the movements from one to the other."""
    for above, below in zip(balances, balances[1:], strict=False):
        opening, closing = frames[above].day, frames[below].day
        if opening is None or closing is None or opening > closing:
            continue
        before = rows[below - 1]
        if frames[above].edge == "closing" and not before.has_numbers and before.parent is None:
            continue  # a new block, such as depreciation after cost
        is_headed = (rows[below].parent or 0) > rows[above].index
        if opening == closing and (rows[above].label == rows[below].label or is_headed):
            continue  # the next block's opening balance
        for index in range(above + 1, below):
            if opening == closing:  # restatements of the opening balance
                moves = words("periods.movement").match(fold(rows[index].label))  # on to the next thing's opening
                if not moves and (frames[below].edge == "opening" or below - above <= MAX_RESTATEMENTS):
                    yield index, Period("instant", None, opening)
            elif not _is_part_of(rows[index], rows[above]) and not _is_under_a_date(rows, index):
                yield index, Period("duration", max(opening + DAY, calendar.year_start(closing)), closing)


def _before_rolls(
    row_times: list[list[TimeWords]],
    frames: list[TimeFrame],
    balances: list[int],
    periods: list[Period],
    rolled: dict[int, Period],
    calendar: FiscalCalendar,
) -> Iterator[tuple[int, Period]]:
    """A new provision has no opening balance, so its first charges are of the year of its first closing one."""
    first = balances[0] if balances else 0
    if first + 1 in rolled and frames[first].edge == "closing" and _names_year(row_times[first]):
        end = frames[first].end
        for at in (at for at in range(first) if not row_times[at] and frames[at].end > end):
            yield at, Period(periods[at].type, periods[at].start and calendar.year_start(end), end)


def _after_rolls(
    rows: list[Row],
    row_times: list[list[TimeWords]],
    frames: list[TimeFrame],
    balances: list[int],
    periods: list[Period],
    rolled: dict[int, Period],
) -> Iterator[tuple[int, Period]]:
    """Headed rows after last year's roll-forward, such as the loans that an allowance is for, are last year's too."""
    for closing in balances:
        year, following = rolled.get(closing - 1), rows[closing + 1 : closing + 2]
        if not (year and year.start and following) or following[0].has_numbers or read_label(following[0].label).block:
            continue
        for at in range(closing + 1, len(rows)):
            if at in rolled or (_names_year(row_times[at]) and frames[at].end != year.end):
                break
            if not _names_year(row_times[at]) and frames[at].end > frames[closing].end:
                yield at, year if periods[at].start else Period("instant", None, year.end)


def _span_totals(
    rows: list[Row], row_times: list[list[TimeWords]], periods: list[Period], calendar: FiscalCalendar
) -> None:
    """A total of October, November and December is of the quarter."""
    parts: list[Period | None] = []
    for at, row in enumerate(rows):
        if not row.has_numbers:
            continue
        if read_label(row.label).role not in ("total", "blank"):
            parts.append(periods[at] if row_times[at] else None)
            continue
        days = [day for part in parts if part and part.start and part.end for day in (part.start, part.end)]
        if len(days) == 2 * len(parts) and len(set(parts)) > 1 and min(days) >= calendar.year_start(max(days)):
            periods[at] = Period("duration", min(days), max(days))
        parts = []


def _break_down(rows: list[Row], frames: list[TimeFrame], last: int, periods: list[Period], flows_follow: bool) -> None:
    """Rows after the closing balance say what it is made of, unless they name flows."""
    for index in range(last + 1, len(rows)):
        nature = read_nature(rows[index].label) or ("flow" if flows_follow else "stock")
        if frames[index].day is None and (nature == "stock" or rows[index].parent == rows[last].index):
            periods[index] = periods[last]


def _is_under_a_date(rows: list[Row], index: int) -> bool:
    """Cost and depreciation under "At 31 December 2024:", down to their net amount, make up that balance."""
    for row in reversed(rows[max(index - MAX_BALANCE_PARTS, 0) : index]):
        time = read_time(row.label)
        if time.dates or time.edge or read_label(row.label).block == "net":
            return (
                bool(time.dates)
                and not row.has_numbers
                and time.nature != "flow"
                and read_label(rows[index].label).block is not None
            )
    return False


def _is_part_of(row: Row, balance: Row) -> bool:
    return row.parent == balance.index and row.link == "of_which"
