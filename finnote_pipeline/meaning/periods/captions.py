"""The period that the lines above a table, and its corner cell, set for all of it."""

import re
from dataclasses import replace
from datetime import date

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import UNTIL_SIGNED, TimeFrame, are_landmarks, is_name, narrow
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Context

_FULL_STOP = re.compile(r"。|(?<=[a-z]{3}|\d{3}|..\))\.(?: |$)")
_ASIDE = re.compile(r"\([^()]*\)")
LEAD_IN_LINES = 4  # over which the sentence that introduces a table may wrap
UNIT_LINES = 1  # between it and the table
MIN_SENTENCE, MAX_CAPTION_REST = 8, 40  # characters


def caption_frame(section: Section, calendar: FiscalCalendar) -> TimeFrame | None:
    """None if nothing above the table names a period."""
    context = section.table.context
    frame, is_named = TimeFrame.current(calendar), False
    opening = introduction(_without_citations(context.caption))
    sentence = " ".join(opening)
    if len(_years(read_time(sentence))) > 1:  # one of its lines alone may name only one of them
        opening = [line for line in opening if CJK.search(line) or len(read_time(line).rest) <= 2]
    for line in [*reversed([*_standing_dates(context), *context.headings[-1:], *opening]), sentence]:
        line = _without_fiscal_name(line)
        time = read_time(line)
        if stated := _stated_day(line, calendar):
            frame, is_named = stated, True
            break
        if is_named := _names_one_period(line, calendar):
            frame = narrow(frame, time, calendar)
            if len(time.rest) > 2 or time.edge:  # a sentence gives the time; the table says what kind of period
                is_open = frame.month_day is not None  # "the nine months ended September 30:" waits for a year
                frame = replace(frame, edge=None, months=frame.months if is_open else None, is_from_sentence=True)
            break
    stated = None if is_named else _stated_day(context.general_date, calendar)
    if stated and stated.end > calendar.end and _lists_holdings(section):
        frame, is_named = stated, True
    if not is_named and (day := _day_of_deal(section, sentence, calendar)):
        frame, is_named = TimeFrame(calendar.year_start(day), day, day, nature="stock"), True
    for text in section.corner:
        time = read_time(text)
        if time.dates and words("periods.term_day").search(fold(text)):
            continue
        if len(time.rest) <= MAX_CAPTION_REST and len(time.years) + len(time.dates) <= 2:
            narrowed = narrow(frame, time, calendar)
            if narrowed != frame or (time.years and not time.rest):
                frame, is_named = replace(narrowed, is_from_sentence=False), True
    return frame if is_named else None


def _day_of_deal(section: Section, lead_in: str, calendar: FiscalCalendar) -> date | None:
    """What was acquired stands at the day of the purchase, which a paragraph above gives."""
    dates = read_time(section.table.context.deal).dates
    rows = (words("periods.deal_row").match(fold(row.label)) for row in section.rows)
    if not dates or not (words("periods.at_deal").search(fold(lead_in)) or any(rows)):
        return None
    headings = fold(" ".join(text for column in section.columns for text in column.path))
    if len(section.columns) > 1 and not words("periods.deal_column").search(headings):  # each may be another purchase
        return None
    day = calendar.day_of(dates[0], calendar.end.year)
    return day if calendar.knows(day.year) and day <= calendar.end + UNTIL_SIGNED else None


def _without_citations(caption: tuple[str, ...]) -> tuple[str, ...]:
    """The year in 《…（2004年修订）》, 公告[2008]43号 or ASU 2016-02 is that of a regulation. Its title may wrap."""
    text = words("periods.citation").sub(lambda found: "\n" * found[0].count("\n"), "\n".join(caption))
    return tuple(text.split("\n")) if caption else ()


def _lists_holdings(section: Section) -> bool:
    """The day of the register of shareholders says nothing of the tables of pay that follow."""
    headings = (text for column in section.columns for text in column.path)
    texts = (*section.table.context.near_caption, *section.corner, *headings)
    return words("periods.holdings").search(fold(" ".join(texts))) is not None


def _without_fiscal_name(line: str) -> str:
    """In "FY2020: Year ended March 31, 2021" the date says all."""
    name, colon, rest = line.partition(":")
    return rest.strip() if colon and read_time(name).is_fiscal and read_time(rest).dates else line


def _stated_day(line: str, calendar: FiscalCalendar) -> TimeFrame | None:
    """A day that ends no period, in "shareholders as at 31 August 2022" or "fair values as of May 10, 2021"."""
    time = read_time(line)
    if len(time.dates) != 1 or are_landmarks(time, calendar) or not words("periods.as_of").search(fold(line)):
        return None
    day = calendar.day_of(time.dates[0], calendar.end.year)
    if not calendar.knows(day.year - 1) or day > calendar.end + UNTIL_SIGNED or calendar.is_opening_day(day):
        return None
    return TimeFrame(calendar.year_start(day), day, day, nature="stock")


def _standing_dates(context: Context) -> list[str]:
    """A date on a line of its own holds for the following tables too, until a sentence introduces new ones."""
    dates: list[str] = []
    earlier = (line for line in context.inherited if not _is_only_a_length(read_time(line)))
    for line in (*earlier, *context.caption):
        if not read_time(line).rest:
            dates.append(line)
        elif line.endswith((":", "：")) and len(line) > MIN_SENTENCE:
            dates.clear()
    return dates


def _is_only_a_length(time: TimeWords) -> bool:
    """As "Quarter ended" is, in the corner of an earlier table."""
    return time.months is not None and not (time.dates or time.years or time.rest)


def lead_in(caption: tuple[str, ...]) -> list[str]:
    """The lines just above a table, back to the end of the last whole sentence."""
    lines: list[str] = []
    for line in reversed(caption[-LEAD_IN_LINES:]):
        *finished, opened = _FULL_STOP.split(line)
        lines.insert(0, opened)
        if finished:
            break
    return lines


def introduction(caption: tuple[str, ...]) -> list[str]:
    """The lead-in, also where it ends in a full stop: "The following table shows the assets at 31 December 2023."."""
    opening = lead_in(caption)
    ends = [at for at, line in enumerate(caption) if line.endswith(".")]
    if ends and not any(read_time(line).years or read_time(line).dates for line in opening):
        last = lead_in((*caption[: ends[-1]], caption[ends[-1]][:-1] + ":"))
        if len(caption) - ends[-1] <= UNIT_LINES + 1 and words("periods.introduces_table").search(fold(" ".join(last))):
            return [_ASIDE.sub(" ", " ".join(last)), *opening]
    return opening


def _years(time: TimeWords) -> set[int]:
    return {match.year for match in time.dates if match.year} | set(time.years)


def _names_one_period(line: str, calendar: FiscalCalendar) -> bool:
    time = read_time(line)
    if not are_landmarks(time, calendar) or is_name(time, calendar):
        return False
    if time.years or time.dates:
        is_short = len(time.rest) <= MAX_CAPTION_REST * (1 if time.years else 3)
        phrase = words("periods.dating_phrase").search(folded := fold(line))
        is_introduced = phrase is not None and (line.endswith(":") or not read_time(folded[phrase.end() :]).rest)
        return len(_years(time)) <= (2 if time.is_range else 1) and (is_short or is_introduced)
    is_bare = len(time.rest) <= 2 or words("periods.titled_time").match(fold(line)) is not None
    return (time.prior or time.edge is not None or time.months is not None) and is_bare
