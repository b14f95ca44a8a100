"""The period that the lines above a table, and its corner cell, set for all of it."""

import re
from dataclasses import replace

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import TimeFrame, are_landmarks, is_name, narrow
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Context

_FULL_STOP = re.compile(r"。|(?<=[a-z]{3})\.(?: |$)")
NEAR_CAPTION_LINES = 4
MIN_SENTENCE, MAX_CAPTION_REST = 8, 40  # characters


def caption_frame(section: Section, calendar: FiscalCalendar) -> TimeFrame:
    context = section.table.context
    frame = TimeFrame.current(calendar)
    for line in reversed([*_standing_dates(context), *context.headings[-1:], *lead_in(context.caption)]):
        time = read_time(line)
        if _names_one_period(time, calendar):
            frame = narrow(frame, time, calendar)
            if len(time.rest) > 2 or time.edge:  # a sentence gives the year; the table says what kind of period
                frame = replace(frame, edge=None, month_day=None, months=None)
            elif frame.month_day is None:
                frame = replace(frame, months=None)
            break
    for text in section.corner:
        time = read_time(text)
        if len(time.rest) <= MAX_CAPTION_REST and len(time.years) + len(time.dates) <= 2:
            frame = narrow(frame, time, calendar)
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


def lead_in(caption: tuple[str, ...]) -> list[str]:
    """The lines just above a table, back to the end of the last whole sentence."""
    lines: list[str] = []
    for line in reversed(caption[-NEAR_CAPTION_LINES:]):
        *finished, opened = _FULL_STOP.split(line)
        lines.insert(0, opened)
        if finished:
            break
    return lines


def _names_one_period(time: TimeWords, calendar: FiscalCalendar) -> bool:
    if not are_landmarks(time, calendar) or is_name(time, calendar):
        return False
    named = {match.year for match in time.dates if match.year} | set(time.years)
    if named or time.dates:
        return len(named) <= 1 and len(time.rest) <= MAX_CAPTION_REST * (1 if time.years else 3)
    return (time.prior or time.edge is not None) and len(time.rest) <= 2
