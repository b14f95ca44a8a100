"""The period of each cell of a section."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial, reduce

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import TimeFrame, are_landmarks, narrow
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.periods.captions import caption_frame, lead_in
from finnote_pipeline.meaning.periods.columns import column_frames, names_a_time, names_its_year
from finnote_pipeline.meaning.periods.natures import SectionNatures, nature_by_heading
from finnote_pipeline.meaning.periods.rolls import ColumnRolls
from finnote_pipeline.meaning.periods.rows import (
    beside_dated_columns,
    event_days,
    read_row_times,
    row_frames,
    without_own_dates,
)
from finnote_pipeline.meaning.periods.unstated import UNSTATED, UnstatedTimes
from finnote_pipeline.model.period import NO_PERIOD, Nature, Period, PeriodType
from finnote_pipeline.model.section import Section

MOST_ROWS = 0.6  # the first year's may have run into its account's name


def _days(frame: TimeFrame) -> tuple[date, date, date]:
    return frame.start, frame.end, frame.day or frame.end


class SectionPeriods:
    """`stated` has the nature of the rows whose figures the primary statements print too."""

    def __init__(
        self, section: Section, calendar: FiscalCalendar, stated: dict[int, Nature], lent: TimeFrame | None = None
    ) -> None:
        self.section, self.calendar = section, calendar
        self.caption = caption_frame(section, calendar) or lent
        self.base = self.caption or TimeFrame.current(calendar)
        self.columns = {column.index: column for column in section.columns}
        self.frames = dict(zip(self.columns, column_frames(section, self.base, calendar), strict=True))
        self._column_sources = self._read_column_sources()
        self._dated = {index for index, column in self.columns.items() if names_its_year(column, calendar)}
        has_terms = words("periods.term_date").search(fold(" ".join(section.corner))) is not None
        self.row_times = self._read_row_times(has_terms)
        self._events = {} if self._dated or has_terms else event_days(section, calendar)
        self._unstated: set[tuple[int, int]] = set()
        self._rolled: set[int] = set()  # the places of the rows that the balances around them date
        self.natures = SectionNatures(section, lead_in(section.table.context.caption), stated)
        self._row_frames = {frame: row_frames(frame, self.row_times, calendar) for frame in set(self.frames.values())}
        self._natures: dict[int, tuple[Nature, ...]] = {}
        self._places = {row.index: at for at, row in enumerate(section.rows)}

    def _read_column_sources(self) -> dict[int, str]:
        edges = [index for index, column in self.columns.items() if column.edge]
        return {
            index: "column"
            if _days(frame) != _days(self.base)
            or names_a_time(self.columns[index], self.calendar)
            or (edges and edges[0] < index < edges[-1])
            else ("caption" if self.caption else "report")
            for index, frame in self.frames.items()
        }

    def _read_row_times(self, has_terms: bool) -> list[list[TimeWords]]:
        """Without the dates that are a grant's or a maturity, and no period."""
        section, calendar = self.section, self.calendar
        if section.table.context.statement == "balance_sheet" and set(self._column_sources.values()) == {"column"}:
            return [[] for _ in section.rows]  # its labels give the dates of share counts, not their own
        found = read_row_times(section.rows, calendar, has_terms)
        names_terms = has_terms and any(words("periods.term_heading").search(fold(text)) for text in section.corner)
        quarter = next((text for text in section.corner if words("periods.quarter_ended").fullmatch(fold(text))), None)
        for at, row in enumerate(section.rows):
            if quarter and row.labels and (time := read_time(f"{quarter} {row.labels[0]}")).dates and not time.rest:
                above = (t for t in found[at] if not t.dates or (t.dates[0].year and not time.dates[0].year))
                found[at] = [*above, time]
                continue
            if names_terms and (self._dated or self.caption):
                found[at] = without_own_dates(found[at], row, calendar)
            if found[at] and (self._dated or has_terms):
                frames = (self.frames[index] for index in self._dated if (row.index, index) in section.cells)
                is_of_several = len({frame.day or frame.end for frame in frames}) > 1
                found[at] = beside_dated_columns(found[at], row, is_of_several, calendar)
        return found

    def source(self, row: int, column: int) -> str:
        """Where the period is printed. "report" is for a table that names none, and so is of the report's own."""
        if (row, column) in self._unstated:
            return UNSTATED
        if self.row_times[self._places[row]] or row in self._events:
            return "row"
        source = self._column_sources[column]
        return "balances" if source != "column" and self._places[row] in self._rolled else source

    def is_certain(self, row: int, period_type: PeriodType) -> bool:
        """Whether the row's label leaves no doubt of it, as "Total revenues" does."""
        return self.natures.certain[self._places[row]] == ("flow" if period_type == "duration" else "stock")

    def word_clues(self, row: int, column: int) -> tuple[str, ...]:
        at, natures = self._places[row], self.natures
        by_label, by_heading = natures.certain[at] or natures.by_label[at], nature_by_heading(self.columns[column])
        return f"label:{by_label}", f"title:{natures.by_title}", f"heading:{by_heading}"

    def printed_clues(self, row: int, column: int) -> tuple[str, ...]:
        at = self._places[row]
        frame = self._row_frames[self.frames[column]][at]
        printed = f"frame:{frame.nature}:{bool(frame.day)}:{frame.is_from_sentence}"
        return printed, f"stated:{self.natures.stated[at]}", f"words:{self._by_words(column)[at]}"

    def _by_words(self, index: int) -> tuple[Nature, ...]:
        """A heading inside the table outranks the column's, but not a label that leaves no doubt."""
        if index not in self._natures:
            frame = self.frames[index]
            found = zip(
                self._row_frames[frame],
                self.natures.by_words(self.columns[index], frame),
                self.natures.certain,
                strict=True,
            )
            self._natures[index] = tuple(
                nature if own.nature == frame.nature else "stock" if certain == "stock" else own.nature or nature
                for own, nature, certain in found
            )
        return self._natures[index]

    def printed_nature(self, row: int, column: int) -> Nature | None:
        """What the page itself shows a figure to be, without a word of its label."""
        frame = self.frames[column]
        printed = None if frame.is_from_sentence else self.natures.printed(self.columns[column], frame)
        return self.natures.stated[self._places[row]] or printed

    def settle(self, flow: dict[tuple[int, int], float] | None = None) -> dict[tuple[int, int], Period]:
        """Given the model's probabilities of a flow, if it was asked. Also sets the rows' `edge`."""
        section = self.section
        if self._lists_maturities():
            ends = {index: Period("instant", None, frame.day or frame.end) for index, frame in self.frames.items()}
            return {(row.index, index): end for row in section.rows for index, end in ends.items()}
        if self._rows_name_the_years():
            return self._periods_by_row()
        periods: dict[tuple[int, int], Period] = {}
        known: dict[tuple[TimeFrame, tuple[Nature, ...]], list[Period]] = {}
        for column in section.columns:
            frame, keys = self.frames[column.index], [(row.index, column.index) for row in section.rows]
            frames, natures = self._row_frames[frame], self._by_words(column.index)
            if flow:
                natures = tuple(
                    self.natures.by_model(column, frames[at], nature, at, flow[key]) if key in flow else nature
                    for at, (key, nature) in enumerate(zip(keys, natures, strict=True))
                )
            if (frame, natures) not in known:
                rolls = ColumnRolls(section, self.row_times, frames, self.calendar)
                known[frame, natures] = rolls.periods(natures, is_judged=bool(flow), has_own_year=bool(self._dated))
                self._rolled |= rolls.dated.keys()
            periods.update(zip(keys, known[frame, natures], strict=True))
        events = {(row, at): Period("instant", None, day) for row, day in self._events.items() for at in self.frames}
        periods |= events | dict(self._beside_events())
        if unstated := UnstatedTimes(section, self.calendar):
            self._unstated = {key for key, period in periods.items() if unstated.cover(*key, period, self.source(*key))}
        return periods | dict.fromkeys(self._unstated, NO_PERIOD)

    def _beside_events(self) -> Iterator[tuple[tuple[int, int], Period]]:
        """A list of purchases or loans dates each row, yet gives its revenue since then, or its 期末余额."""
        for index, column in self.columns.items():
            frame = self.frames[index]
            if any(words("periods.since_event").match(fold(text)) for text in column.path):
                for row in self.section.rows:
                    found = [match for label in row.labels for match in read_time(label.replace(" ", "")).dates]
                    day = self.calendar.day_of(found[-1], frame.end.year) if found else frame.start
                    yield (row.index, index), Period("duration", min(day, frame.end), frame.end)
            elif any(read_time(text).edge for text in column.path):
                for row, times in zip(self.section.rows, self.row_times, strict=True):
                    if row.index in self._events or not all(are_landmarks(time, self.calendar) for time in times):
                        yield (row.index, index), frame.period("stock")

    def _lists_maturities(self) -> bool:
        """What falls due in coming years is a balance at the report's date."""
        times = [read_time(row.label) for row in self.section.rows]
        return (
            sum(bool(time.years) and len(time.rest) < 2 and time.years[0] > self.calendar.end.year for time in times)
            > 1
        )

    def _rows_name_the_years(self) -> bool:
        """A roll-forward across the page with one row, or one block of rows, for each year."""
        section = self.section
        headings = [read_time(text) for column in section.columns for text in column.path]
        if any(t.dates or t.years for t in headings) or not {"opening", "closing"} <= {t.edge for t in headings}:
            return False
        rows = zip(section.rows, self.row_times, strict=True)
        dated = [any(time.dates or time.years for time in times) for row, times in rows if row.has_numbers]
        return len(section.columns) > 2 and sum(dated) > MOST_ROWS * len(dated)

    def _periods_by_row(self) -> dict[tuple[int, int], Period]:
        periods = {}
        for row, times in zip(self.section.rows, self.row_times, strict=True):
            year = reduce(partial(narrow, calendar=self.calendar), times, self.base)
            frames = column_frames(self.section, replace(year, day=None, nature=None), self.calendar)
            for column, frame in zip(self.section.columns, frames, strict=True):
                periods[row.index, column.index] = frame.period(frame.nature or "stock")
        return periods
