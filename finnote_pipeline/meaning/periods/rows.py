"""What the row labels, and the headings among the rows, say of time."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from finnote_pipeline.language.calendar import YEAR, FiscalCalendar
from finnote_pipeline.language.dates import DAY, find_month
from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import UNTIL_SIGNED, TimeFrame, are_landmarks, narrow
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.hierarchy import is_period_heading
from finnote_pipeline.model.section import Row, Section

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
        row.index: named[0]
        for row in rows
        if not _DIGIT.search(row.label) and (named := find_month(_BRACKETED.sub("", fold(row.label))))
    }
    months = months if len(set(months.values())) >= FEWEST_MONTHS else {}
    has_blocks = sum(map(is_period_heading, rows)) > 1
    for above, row in zip([None, *rows], rows, strict=False):
        inherited = len(row.path) - len(row.labels)
        times = [time for at, text in enumerate(row.path) if (time := row_time(text, calendar, at >= inherited))]
        if row.parent in openings and not read_label(row.label).of_which:
            times = [time for time in times if time not in openings[row.parent]]  # a movement indented under it
        if row.has_numbers and (own := row_time(row.label, calendar)) and _is_opening(own):
            openings[row.index] = [own]
        if is_period_heading(row):
            is_wrapped = above is not None and is_period_heading(above) and not names_year(times)
            governing = governing + times if is_wrapped else times
        elif not row.has_numbers and read_label(row.label).role == "total":  # "Total" heads a block for all the months
            governing = times = []
        elif has_blocks and not names_year(times):  # the tree may have closed the heading, or kept half of it
            times = governing + [time for time in times if time not in governing]
        if not times and (month := months.get(row.index)):
            times = [TimeWords(month_range=(month, month), nature="flow")]
        found.append(times)
    if not has_terms:
        _date_by_last_rows(rows, found)
        _date_between_flows(rows, found)
    return found


def _date_between_flows(rows: list[Row], found: list[list[TimeWords]]) -> None:
    """The steps from "Year ended 2020, reported" to "Year ended 2020, adjusted" are of that year too."""
    for above, below in pairwise([at for at, times in enumerate(found) if times]):
        first, last = (replace(found[at][-1], rest="") for at in (above, below))
        if first == last and first.nature == "flow" and names_year([first]) and rows[above].has_numbers:
            found[above + 1 : below] = [[first]] * (below - above - 1)


def _is_opening(time: TimeWords) -> bool:
    return time.edge == "opening" or [found.day for found in time.dates] == [1]


def _date_by_last_rows(rows: list[Row], found: list[list[TimeWords]]) -> None:
    """Each year's block may have its date only at its foot: "Total at 31 December 2024"."""
    balances = {row.index for row in rows if row.has_numbers}
    dated = [at for at, times in enumerate(found) if times and rows[at].parent not in balances]
    if len(dated) < 2 or not all(rows[at].has_numbers and names_year(found[at]) for at in dated):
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
    own = [row_time(label, calendar) for label in row.labels]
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


def names_year(times: list[TimeWords]) -> bool:
    return any(time.years or time.prior or any(match.year for match in time.dates) for time in times)


def row_time(label: str, calendar: FiscalCalendar, is_own: bool = True) -> TimeWords | None:
    """What a row label says of time, unless its dates are part of a name or of a contract."""
    time = read_time(label)
    if time.dates:
        time = read_time(_BRACKETED.sub(_unless_aside, label))
    if not (time.dates or time.years or time.quarter or time.half or time.month_range or time.edge):
        if time.months and time.nature == "flow" and not time.rest:  # "Nine months ended:" over a block
            return time
        is_prior = time.prior and (not time.rest or words("periods.prior_label").match(fold(label)))
        return TimeWords(prior=True) if is_prior else None
    text = fold(label)
    if time.dates and are_landmarks(time, calendar) and words("periods.statement_extract").match(text):
        return time
    if len(time.rest) > (MAX_LABEL_REST if is_own else MAX_HEADING_REST) or words("periods.not_a_balance").search(text):
        return None
    if time.dates:
        is_landmark = are_landmarks(time, calendar)
        if not time.is_range and calendar.day_of(time.dates[-1], calendar.start.year - 1) > calendar.end + DAY:
            return None
        if len(time.rest) <= 1 and (time.is_range or is_landmark or time.months):
            return time
        if time.is_range and (is_landmark or read_label(time.rest).role == "total"):  # "Income from 1.1.-31.12.2021"
            return time
        is_balance = is_landmark and time.nature != "flow" and not words("periods.dated_event").search(text)
        return time if is_balance or words("periods.dated_label").search(text) else None
    if time.month and len(time.rest) <= 1:
        return replace(time, month=None, month_range=(time.month, time.month))
    if time.years or time.quarter or time.half or time.month_range:
        is_balance = time.edge is not None and words("periods.balance_label").search(text) is not None
        is_dated = is_own and len(time.years) == 1 and words("periods.dated_flow").search(text) is not None
        is_change = len(time.years) == 2 and words("periods.comparison").fullmatch(time.rest) is not None
        return time if len(time.rest) <= 1 or is_balance or is_dated or is_change else None
    return TimeWords(edge=time.edge) if words("periods.balance_label").search(text) else None


def _unless_aside(found: re.Match[str]) -> str:
    """The date in "Notes (£4 million par value at June 30)" is that of the aside, and not of the row."""
    return " " if len(read_time(found[0]).rest) > MAX_DATE_PADDING else found[0]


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
        if column.edge and time.years and time.nature == "flow" and not time.rest:  # 年末余额, in the row 2023年度
            frame = narrow(frame, TimeWords(edge=column.edge), calendar)
        if column.part and time.dates and time.months == YEAR:  # "First quarter" over "Year ended 30 June 2024:"
            start, end = calendar.part_of_year(frame.end, *column.part)
            frame = replace(frame, start=start, end=end, part=column.part)
    return frame
