"""The periods down one column, where rows take theirs from the balances around them."""

from collections.abc import Iterator

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.dates import DAY
from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.period_words import TimeWords, read_nature, read_time
from finnote_pipeline.language.time_frames import TimeFrame
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.hierarchy import is_period_heading
from finnote_pipeline.meaning.periods.rows import names_year, row_time
from finnote_pipeline.model.period import Nature, Period
from finnote_pipeline.model.section import Row, Section

MAX_RESTATEMENTS = MAX_BALANCE_PARTS = 4  # rows


def row_periods(
    section: Section,
    row_times: list[list[TimeWords]],
    frames: list[TimeFrame],
    natures: tuple[Nature, ...],
    calendar: FiscalCalendar,
    is_judged: bool,
    has_dated_columns: bool,
) -> tuple[list[Period], set[int]]:
    """Each row's period, and the places of the rows that the balances around them date.

    `is_judged` says that the model gave the natures, so that no rule need guess those after the last balance.
    """
    balances = [
        index
        for index, (row, frame) in enumerate(zip(section.rows, frames, strict=True))
        if row_times[index] and frame.edge and frame.day and row_time(row.label, calendar) and _is_balance(row)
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
    if not has_dated_columns:
        rolled |= dict(_before_rolls(row_times, frames, balances, periods, rolled, calendar))
        rolled = dict(_after_rolls(section.rows, row_times, frames, balances, periods, rolled)) | rolled
    periods = [rolled.get(at, period) for at, period in enumerate(periods)]
    _span_totals(section.rows, row_times, periods, calendar)
    if len(balances) > 1 and frames[balances[-1]].edge == "closing" and not is_judged:
        _break_down(section.rows, frames, balances[-1], periods, is_cash_flow)
    return periods, set(rolled)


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
    if first + 1 in rolled and frames[first].edge == "closing" and names_year(row_times[first]):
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
            if at in rolled or (names_year(row_times[at]) and frames[at].end != year.end):
                break
            if not names_year(row_times[at]) and frames[at].end > frames[closing].end:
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
