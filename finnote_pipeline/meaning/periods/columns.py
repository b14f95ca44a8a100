"""The period of each column, from its headings and its place between two balances."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import pairwise

from finnote_pipeline.language.calendar import WEEK, FiscalCalendar
from finnote_pipeline.language.dates import DAY, add_months
from finnote_pipeline.language.labels import read_column_label
from finnote_pipeline.language.period_words import TimeWords, first_named, read_time
from finnote_pipeline.language.time_frames import TimeFrame, has_a_name, is_name, narrow
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.section import Column, Section

FEWEST_VINTAGES = 4  # loans by year of origination have more years than a report has comparatives
_SHORT_YEAR = re.compile(r"(\D*)(\d\d)(\D*(?:000\D*)?)")


def column_frames(section: Section, base: TimeFrame, calendar: FiscalCalendar) -> list[TimeFrame]:
    """Also sets each column's `edge`."""
    columns = section.columns
    is_dated_vintage = _dates_vintages(section)
    if is_dated_vintage or _spreads_over_years(section, calendar):
        balance = replace(base, day=base.day or base.end, nature="stock", edge=None, is_from_sentence=False)
        latest = max((year for c in columns for text in c.path[-1:] for year in read_time(text).years), default=0)
        is_dated = base.day or any(words("periods.latest_vintage").fullmatch(fold("".join(c.path))) for c in columns)
        # Loans of a year are there only from its end on.
        if calendar.knows(latest) and latest <= calendar.end.year and not is_dated:
            day = min(calendar.year_named(latest, is_fiscal=False), calendar.end)
            balance = replace(balance, start=calendar.year_start(day), end=day, day=day)
        if is_dated_vintage:
            return [balance] * len(columns)
        dated = [
            [time for text in column.path if (time := read_time(text)).dates and time.dates[0].year]
            for column in columns
        ]
        return [narrow(balance, replace(times[0], nature=None), calendar) if times else balance for times in dated]
    frames, undated = [_column_frame(base, column, calendar) for column in columns], replace(base, edge=None)
    _date_by_short_years(columns, frames, undated, calendar)
    _date_by_ordinals(columns, frames, calendar)
    _mark_interim_comparatives(columns, frames, calendar)
    _mark_last_quarter(columns, frames)
    if any(words("periods.cumulative").search(fold(text)) for text in section.corner):
        frames = [replace(frame, start=calendar.year_start(frame.end)) if frame.part else frame for frame in frames]
    _count_weeks(columns, frames, calendar)
    _mark_movement_columns(columns, frames, undated)
    _date_by_lone_heading(columns, frames, calendar)
    _date_by_both_sides(frames, undated)
    _date_restatements(columns, frames, undated, calendar)
    _date_by_neighbours(columns, frames, undated)
    _date_by_latest(columns, frames, undated)
    return frames


def names_its_year(column: Column, calendar: FiscalCalendar) -> bool:
    time = read_time(" ".join(column.path))
    years = {year for own in map(read_time, column.path) if not has_a_name(own) for year in own.years}
    years |= {match.year for match in time.dates if match.year}
    return len(years) == 1 and calendar.knows(min(years))


def names_a_time(column: Column, calendar: FiscalCalendar) -> bool:
    """Even the report's own, as "2024" or 本期 may."""
    times = (time for time in map(read_time, column.path) if not is_name(time, calendar))
    return any(
        time.years or time.dates or time.current or time.prior or time.months or time.to_date or time.edge
        for time in times
    )


def _dates_vintages(section: Section) -> bool:
    """Loans by the fiscal year in which they were made, each year headed by its last day."""
    context = section.table.context
    days = {found.year for column in section.columns for text in column.path for found in read_time(text).dates}
    above = (*context.inherited, *context.caption)[-2:]
    return len(days - {None}) >= FEWEST_VINTAGES and words("periods.vintage").search(fold(" ".join(above))) is not None


def _spreads_over_years(section: Section, calendar: FiscalCalendar) -> bool:
    """One balance, set out by the years in which it falls due or was lent."""
    times = [read_time(" ".join(column.path[-1:])) for column in section.columns]
    years = [time.years[0] for time in times if time.years and not (time.dates or time.edge)]
    if len(years) < 2 or any(time.dates and time.dates[0].year for time in times):
        return False
    around = (*section.table.context.caption[-2:], *(text for column in section.columns for text in column.path))
    is_ahead = len({year for year in years if year > calendar.end.year}) > 1 and min(years) >= calendar.end.year
    return is_ahead or words("periods.vintage").search(fold(" ".join(around))) is not None


def _date_by_short_years(
    columns: list[Column], frames: list[TimeFrame], undated: TimeFrame, calendar: FiscalCalendar
) -> None:
    """Headings such as "F24" and "F23", alike but for two digits that count back from this year, are years."""
    parts = {at: _SHORT_YEAR.fullmatch(fold("".join(c.path))) for at, c in enumerate(columns) if frames[at] == undated}
    years = {at: calendar.end.year // 100 * 100 + int(found[2]) for at, found in parts.items() if found}
    forms = {(found[1], found[3]) for found in parts.values() if found}
    recent = range(calendar.end.year - len(years) + 1, calendar.end.year + 1)
    if len(years) > 1 and len(forms) == 1 and sorted(years.values()) == list(recent):
        for at, year in years.items():
            frames[at] = narrow(undated, TimeWords(years=(year,)), calendar)


def _date_by_ordinals(columns: list[Column], frames: list[TimeFrame], calendar: FiscalCalendar) -> None:
    """Columns "First" to "Fourth", with no "Fifth", are quarters though only the title says so."""
    numbers = [first_named("periods.ordinal", fold("".join(column.path[-1:]))) for column in columns]
    if set(numbers) - {None} == {1, 2, 3, 4}:
        for at, number in enumerate(numbers):
            if number and not frames[at].part:
                frames[at] = narrow(frames[at], TimeWords(quarter=number, nature="flow"), calendar)


def _date_by_neighbours(columns: list[Column], frames: list[TimeFrame], undated: TimeFrame) -> None:
    """In "2024 | % of sales | 2023 | % of sales" each share is of the year on its left, and a change of the later."""
    paths = Counter(column.path for column in columns)
    block: list[TimeFrame] = []  # the dated columns since the last that compares them
    carried: list[TimeFrame] = []
    is_closed = False
    for index, column in enumerate(columns):
        time = read_time(" ".join(column.path))
        is_change = (
            words("periods.comparison").search(read_time("".join(column.path[-2:])).rest) or len(set(time.years)) > 1
        )
        is_open = paths[column.path] > 1 or frames[index] == undated or time.quarter or time.half  # "Q4 vs. Q4"
        if is_change and block and is_open and not time.months:
            compared = [frame for frame in block if not time.years or frame.end <= frames[index].end]
            if len(block) == 1 and not time.years:  # in "2024 | 2023 | change | 2022 | change" the last is 2023's
                compared += carried
            if frames[index] == undated and read_time(" ".join(columns[index - 1].path)).prior:
                compared.append(undated)  # "last year" has this year beside it, even where no heading says so
            frames[index], is_closed = (
                replace(max(compared or [frames[index]], key=lambda frame: frame.end), edge=None),
                True,
            )
        elif time.years or time.dates or time.prior or time.current or time.edge or time.quarter:
            carried = block[-1:] if is_closed and len(block) > 1 else carried
            block, is_closed = [*block * (not is_closed), frames[index]], False
        elif block and frames[index] == undated and column.path and paths[column.path] > 1:
            frames[index] = block[-1]


def _date_by_lone_heading(columns: list[Column], frames: list[TimeFrame], calendar: FiscalCalendar) -> None:
    """A header's only date is that of the whole table, though it is set over one column: "Level 1" of three."""
    times = [[read_time(text) for text in column.path] for column in columns]
    dated = [at for at, own in enumerate(times) if any(t.dates or t.years or t.prior or t.current for t in own)]
    if len(dated) != 1 or len(columns) < 3 or any(frame.edge == "opening" for frame in frames):
        return
    top, *lower = times[dated[0]]
    if any(time.rest for time in lower) and not top.rest and top.dates and names_its_year(columns[dated[0]], calendar):
        lone = frames[dated[0]]
        frames[:] = [
            replace(lone, edge=frame.edge and lone.edge, nature=frame.nature or lone.nature) for frame in frames
        ]


def _date_by_both_sides(frames: list[TimeFrame], undated: TimeFrame) -> None:
    """In "31 December | 1 January | effect of a new standard", in any order, all is of that one moment."""
    dated = [frame for frame in frames if frame != undated]
    if {frame.edge for frame in dated} == {"closing", "opening"} and len({frame.day for frame in dated}) == 1:
        moment = replace(dated[0], edge=None, nature="stock")
        frames[:] = [moment if frame == undated else frame for frame in frames]


def _date_restatements(
    columns: list[Column], frames: list[TimeFrame], undated: TimeFrame, calendar: FiscalCalendar
) -> None:
    """In "2023 | Increase | 2023 restated", the increase is 2023's."""
    for left, right in pairwise(at for at, column in enumerate(columns) if names_a_time(column, calendar)):
        is_restated = words("periods.restated").search(fold(" ".join(columns[right].path))) is not None
        if is_restated and frames[left].end == frames[right].end:
            for at in (at for at in range(left + 1, right) if frames[at] == undated):
                frames[at] = replace(frames[right], edge=None)


def _date_by_latest(columns: list[Column], frames: list[TimeFrame], undated: TimeFrame) -> None:
    """In "2022 | Level 1 | Level 2", or "2022 | 2021 | Effect of exchange", the last columns are of 2022 too."""
    times = [read_time(" ".join(column.path)) for column in columns]
    dated = [at for at, time in enumerate(times) if (time.dates or time.years) and frames[at] != undated]
    silent = [at for at, frame in enumerate(frames) if frame == undated]
    if not (dated and silent and dated[0] < silent[0]) or any(frame.edge == "opening" for frame in frames):
        return
    for time, column in ((times[at], columns[at]) for at in silent):
        label = read_column_label(column.path)[1]
        is_movement = frames[dated[0]].day and (time.nature == "flow" or label.moves)
        is_of_all = label.role == "total" and len(dated) > 1
        if time.dates or time.years or time.current or time.edge or is_movement or is_of_all:
            return
    latest = max((frames[at] for at in dated), key=lambda frame: frame.end)
    if latest.end < undated.end or (dated == [0] and latest.edge and not times[0].rest):
        for at in silent:
            frames[at] = replace(latest, edge=None)


def _mark_interim_comparatives(columns: list[Column], frames: list[TimeFrame], calendar: FiscalCalendar) -> None:
    """Beside a bare "2024" that is half a year, the flows of a bare "2023" are of the same half."""
    if calendar.is_full_year:
        return
    if any(words("periods.forecast").search(fold(" ".join(column.path))) for column in columns):
        return  # a forecast is of the whole year, and is set beside whole years
    times = [read_time(" ".join(column.path)) for column in columns]
    bare = [i for i, time in enumerate(times) if time.years and not (time.dates or time.month_range or time.edge)]
    if any(
        frame.end == calendar.end and time.years
        for frame, time in zip(frames, times, strict=True)
        if not (frame.part or time.month_range or time.half or time.dates and time.dates[0].year)
    ):
        for index in bare:
            if frames[index].end == calendar.start - DAY and not frames[index].nature:
                same = narrow(frames[index], TimeWords(prior=True), calendar)
                frames[index] = replace(same, day=frames[index].end)


def _column_frame(base: TimeFrame, column: Column, calendar: FiscalCalendar) -> TimeFrame:
    # A borderless header stacks one phrase over several rows: "Year ended" "31 March" "2022".
    times = [read_time(text) for text in column.path]
    joined = read_time(" ".join(column.path))
    is_cut = len(joined.dates) == 1 and joined.dates[0].year and not any(t.dates and t.dates[0].year for t in times)
    is_cut = is_cut or (joined.is_range and not any(time.is_range for time in times))
    if is_cut or (joined.month_range and not any(time.month_range for time in times)):
        times = [joined]
    frame = replace(base, edge=None)
    opened = base.edge == "opening"
    if words("periods.against_last_year").search(fold("".join(column.path))):
        times = [replace(time, prior=False, edge=None) for time in times]
    if words("periods.base_year").search(fold(" ".join(column.path))):
        times = [TimeWords(years=(year + 1,)) for year in joined.years]  # "Change from 2023" is of 2024
    for time in times:
        if opened and time.edge == "opening" and not (time.dates or time.years):
            time = replace(time, edge="closing")  # 期初 over 期初余额 goes back once, not twice
        opened |= time.edge == "opening"
        is_ahead = time.years and not time.rest and min(time.years) > calendar.end.year
        if is_ahead and not calendar.knows(min(time.years), is_fiscal=time.is_fiscal):  # what falls due in that year
            return replace(TimeFrame.current(calendar), day=calendar.end, nature="stock")
        if is_name(time, calendar):
            time = replace(time, years=())
        if words("periods.comparison").search(time.rest) or len(set(time.years)) > 1:
            time = TimeWords(years=(max(time.years),), nature="flow") if time.years else TimeWords()
        if (
            (time.dates or time.years or time.prior or time.current)
            and frame.nature == base.nature
            and (base.is_from_sentence or not base.months)
        ):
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


def _count_weeks(columns: list[Column], frames: list[TimeFrame], calendar: FiscalCalendar) -> None:
    """A retailer's "First quarter (12 weeks)" is not a fourth of its year, and each quarter follows the last."""
    start: date | None = None
    for at, column in enumerate(columns):
        time = read_time(" ".join(column.path[-1:]))
        start = calendar.year_start(frames[at].end) if time.quarter == 1 else start
        if start and time.quarter and time.weeks and not time.dates:
            end = start + time.weeks * WEEK - DAY
            frames[at], start = replace(frames[at], start=start, end=end), end + DAY
        else:
            start = None


def _mark_movement_columns(columns: list[Column], frames: list[TimeFrame], undated: TimeFrame) -> None:
    """Columns with no period of their own between an opening and a closing balance are its movements."""
    dated = [(index, frame.day) for index, frame in enumerate(frames) if frame.edge and frame.day]
    for (left, opening), (right, closing) in zip(dated, dated[1:], strict=False):
        if right - left > 1 and opening < closing:
            columns[left].edge = "opening"
            for index in range(left + 1, right):
                own, has_year = frames[index], any(read_time(text).years for text in columns[index].path)
                is_other_year = has_year and (own.start, own.end) != (opening + DAY, closing)
                if not is_other_year and (own.nature != "stock" or own == undated):
                    frames[index] = TimeFrame(opening + DAY, closing, nature="flow")
