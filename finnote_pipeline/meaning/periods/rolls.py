"""The periods down one column, where rows take theirs from the balances around them."""

from collections.abc import Iterator
from itertools import pairwise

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


class ColumnRolls:
    """One column's balances. `frames` and `row_times` have what is printed for each row."""

    def __init__(
        self, section: Section, row_times: list[list[TimeWords]], frames: list[TimeFrame], calendar: FiscalCalendar
    ) -> None:
        self.rows, self.row_times, self.frames, self.calendar = section.rows, row_times, frames, calendar
        self.is_cash_flow = section.table.context.statement == "cash_flow"
        self.balances = [
            at
            for at, (row, frame) in enumerate(zip(self.rows, frames, strict=True))
            if row_times[at] and frame.edge and frame.day and row_time(row.label, calendar) and _is_balance(row)
        ]
        for at in self.balances:
            self.rows[at].edge = frames[at].edge
        # By their places, the rows that the balances date. A month's movement keeps its month.
        movements = () if self.is_cash_flow else self._movements()
        self.dated = {at: period for at, period in movements if not any(time.month_range for time in row_times[at])}

    def periods(self, natures: tuple[Nature, ...], *, is_judged: bool, has_own_year: bool) -> list[Period]:
        """`is_judged` says that the model gave the natures, so that no rule need guess those after the last balance."""
        periods = [frame.period(nature) for frame, nature in zip(self.frames, natures, strict=True)]
        for at in self.balances:
            periods[at] = Period("instant", None, self.frames[at].day)
        if not has_own_year:
            self.dated |= dict(self._before_rolls(periods))
            self.dated |= dict(self._after_rolls(periods))
        periods = [self.dated.get(at, period) for at, period in enumerate(periods)]
        self._span_totals(periods)
        if len(self.balances) > 1 and self.frames[last := self.balances[-1]].edge == "closing":
            if any(words("periods.cash_analysis").search(fold(row.label)) for row in self.rows[last + 1 : last + 2]):
                periods[last:] = [periods[last]] * len(periods[last:])
            elif not is_judged:
                self._break_down(periods)
        return periods

    def _movements(self) -> Iterator[tuple[int, Period]]:
        """Rows between two balances are the movements from one to the other."""
        rows, frames = self.rows, self.frames
        for above, below in pairwise(self.balances):
            opening, closing = frames[above].day, frames[below].day
            if opening is None or closing is None or opening > closing:
                continue
            before = rows[below - 1]
            if frames[above].edge == "closing" and not before.has_numbers and before.parent is None:
                continue  # a new block, such as depreciation after cost
            is_headed = (rows[below].parent or 0) > rows[above].index
            if opening == closing and (rows[above].label == rows[below].label or is_headed):
                continue  # the next block's opening balance
            for at in range(above + 1, below):
                if opening == closing:  # restatements of the opening balance
                    moves = words("periods.movement").match(fold(rows[at].label))  # on to the next thing's opening
                    if not moves and (frames[below].edge == "opening" or below - above <= MAX_RESTATEMENTS):
                        yield at, Period("instant", None, opening)
                elif not _is_part_of(rows[at], rows[above]) and not _is_under_a_date(rows, at):
                    yield at, Period("duration", max(opening + DAY, self.calendar.year_start(closing)), closing)

    def _before_rolls(self, periods: list[Period]) -> Iterator[tuple[int, Period]]:
        """A new provision has no opening balance, so its first charges are of the year of its first closing one."""
        first = self.balances[0] if self.balances else 0
        if first + 1 in self.dated and self.frames[first].edge == "closing" and names_year(self.row_times[first]):
            end = self.frames[first].end
            for at in (at for at in range(first) if not self.row_times[at] and self.frames[at].end > end):
                yield at, Period(periods[at].type, periods[at].start and self.calendar.year_start(end), end)

    def _after_rolls(self, periods: list[Period]) -> Iterator[tuple[int, Period]]:
        """Headed rows after last year's roll-forward, such as the loans that an allowance is for, are last year's."""
        for closing in (at for at in self.balances if at + 1 < len(self.rows)):
            year, following = self.dated.get(closing - 1), self.rows[closing + 1]
            if not (year and year.start) or following.has_numbers or read_label(following.label).block:
                continue
            for at in range(closing + 1, len(self.rows)):
                has_year = names_year(self.row_times[at])
                if at in self.dated or (has_year and self.frames[at].end != year.end):
                    break
                if not has_year and self.frames[at].end > self.frames[closing].end:
                    yield at, year if periods[at].start else Period("instant", None, year.end)

    def _span_totals(self, periods: list[Period]) -> None:
        """A total of October, November and December is of the quarter."""
        parts: list[Period | None] = []
        for at, row in enumerate(self.rows) if any(self.row_times) else ():
            if not row.has_numbers:
                continue
            if read_label(row.label).role not in ("total", "blank"):
                parts.append(periods[at] if self.row_times[at] else None)
                continue
            days = [day for part in parts if part and part.start and part.end for day in (part.start, part.end)]
            if len(days) == 2 * len(parts) and len(set(parts)) > 1 and min(days) >= self.calendar.year_start(max(days)):
                periods[at] = Period("duration", min(days), max(days))
            parts = []

    def _break_down(self, periods: list[Period]) -> None:
        """Rows after the closing balance say what it is made of, unless they name flows."""
        last = self.balances[-1]
        for at, row in enumerate(self.rows[last + 1 :], last + 1):
            nature = read_nature(row.label) or ("flow" if self.is_cash_flow else "stock")
            if self.frames[at].day is None and (nature == "stock" or row.parent == self.rows[last].index):
                periods[at] = periods[last]


def _is_balance(row: Row) -> bool:
    """A blank opening balance still opens a roll-forward; a date above a block of rows does not."""
    return row.has_numbers or not is_period_heading(row)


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
