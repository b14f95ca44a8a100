"""The periods that a question names. Each is read like a table's heading, against the company's calendar."""

import re
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from finnote_pipeline.language.calendar import YEAR, FiscalCalendar, months_between, nominal
from finnote_pipeline.language.dates import DAY, add_months, find_dates, find_month
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.time_frames import TimeFrame, narrow
from finnote_pipeline.language.vocabulary import each_word, named_words, words

Stretch = tuple[int, int]

_SPACE_BESIDE_A_NUMBER = re.compile(r"(?<=\d) (?=[年月日个天至到])|(?<=[年月至到]) (?=\d\d? ?[月日])")
_GLUED_TO_A_YEAR = re.compile(r"(?<=20\d\d)(?=[qh][1-4](?!\d))|(?<=20\d\d[qh][1-4])|(?<=(?<!\d)[1-4][qh])(?=20\d\d)")
_QUARTER_IN_CHINESE = re.compile(r"(?<=20\d\d)年度? *([qh][1-4])(?!\d)")
_REST_OF_WORD = re.compile("(?<=[a-z])[a-z]*|")
_AS_HEADINGS_SAY = {
    "three_quarters": " nine months ",
    "first_half": " first half ",
    "first_quarter": " q1 ",
    "year_end": "fy",
}


class AskedPeriod(NamedTuple):
    """A flow runs from start to end, and a balance is at the end."""

    start: date
    end: date
    exact: bool = False  # the question gives the day

    @property
    def months(self) -> int:
        return months_between(self.start, self.end)

    def holds(self, start: date | None, end: date | None) -> bool:
        if end is None or (end != self.end if self.exact else nominal(end) != nominal(self.end)):
            return False
        return start is None or months_between(start, end) == self.months

    def year_before(self) -> "AskedPeriod":
        return AskedPeriod(add_months(self.start, -YEAR), add_months(self.end, -YEAR))

    def opening(self, calendar: FiscalCalendar) -> "AskedPeriod":
        """The year that closes the day before this period's year opens."""
        end = calendar.year_start(self.end) - DAY
        return AskedPeriod(calendar.year_start(end), end)

    def twelve_months(self, calendar: FiscalCalendar) -> "AskedPeriod":
        return self._replace(start=calendar.start_of(YEAR, self.end))


class PeriodInQuestion(NamedTuple):
    period: AskedPeriod
    places: tuple[Stretch, ...]  # of its words, the year or the date first


def as_headings_say(text: str) -> str:
    """Analysts' shorthand, such as 前三季度 and 2024Q3, in the words that reports print."""
    text = _GLUED_TO_A_YEAR.sub(" ", _SPACE_BESIDE_A_NUMBER.sub("", text))
    for key, wording in _AS_HEADINGS_SAY.items():
        text = words(f"ask.{key}").sub(wording, text)
    text = _QUARTER_IN_CHINESE.sub(r" \1 ", text)
    return words("ask.year").sub(lambda year: f" fy{next(filter(None, year.groups()))} ", text)


def find_periods(text: str, calendar: FiscalCalendar) -> list[PeriodInQuestion]:
    """Each date or year, with the words for a part of a year that are nearest to it."""
    anchors = _years_and_dates(text)
    parts = _places(text, *named_words("periods.quarter").values(), *named_words("periods.half").values())
    parts += _places(text, words("ask.trailing"))
    if not anchors:
        return [PeriodInQuestion(_read(text, parts, calendar), tuple(parts))] if parts else []
    parts += [place for place in _places(text, *each_word("periods.month_range")) if not _is_inside(place, anchors)]
    parts += [
        place for place in _lengths_and_months(text) if not _is_inside(place, anchors) and _dates(text, place, anchors)
    ]
    fiscal = _places(text, words("periods.fiscal"))
    edges = _places(text, words("periods.opening"), words("periods.closing"))
    periods = []
    for anchor in anchors:
        own = [part for part in parts if min(anchors, key=lambda other: _gap(other, part)) == anchor]
        edge = [place for place in edges if _gap(anchor, place) <= 1]
        shared = own if own or edge or find_dates(text[slice(*anchor)]) else parts  # "Q3 2024 against 2023"
        places = (anchor, *own, *(place for place in fiscal if _gap(anchor, place) <= 1))
        periods.append(PeriodInQuestion(_read(text, [anchor, *shared, *edge], calendar), places))
    return periods


def without_periods(text: str, named: list[PeriodInQuestion]) -> str:
    gone = {at for period in named for place in period.places for at in range(*place)}
    return "".join(" " if at in gone else character for at, character in enumerate(text))


def _years_and_dates(text: str) -> list[Stretch]:
    anchors = [(day.start, day.end) for day in find_dates(text) if day.year]
    years = [year.span() for pattern in each_word("periods.year") for year in pattern.finditer(text)]
    for start, stop in sorted(years, key=lambda place: place[0] - place[1]):
        if all(stop <= other[0] or other[1] <= start for other in anchors) and read_time(text[start:stop]).years:
            anchors.append((start, stop))
    return sorted(anchors)


def _lengths_and_months(text: str) -> list[Stretch]:
    places = _places(text, *named_words("periods.months").values())
    rest = 0
    while month := find_month(text[rest:]):
        places.append((rest + month[1].start(), rest + month[1].end()))
        rest = places[-1][1]
    return places


def _dates(text: str, place: Stretch, anchors: list[Stretch]) -> bool:
    """Whether these words say when: "three months ended June 2024", but not "due within three months 2024"."""
    anchor = min(anchors, key=lambda other: _gap(other, place))
    between = text[min(anchor[1], place[1]) : max(anchor[0], place[0])]
    if month := find_month(between):
        between = between.replace(month[1][0], "")
    is_an_age = words("ask.before_an_age").search(text[: place[0]]) is not None
    return not is_an_age and not words("periods.filler").sub("", between).strip()


def _places(text: str, *patterns: re.Pattern[str]) -> list[Stretch]:
    """To the end of the word: the vocabulary has "quarter end" for "quarter ended"."""
    found = (match for pattern in patterns for match in pattern.finditer(text))
    return [(match.start(), match.end() + len(_REST_OF_WORD.findall(text, match.end())[0])) for match in found]


def _gap(one: Stretch, other: Stretch) -> int:
    return max(one[0] - other[1], other[0] - one[1], 0)


def _is_inside(place: Stretch, others: list[Stretch]) -> bool:
    return any(start <= place[0] and place[1] <= stop for start, stop in others)


def _read(text: str, places: list[Stretch], calendar: FiscalCalendar) -> AskedPeriod:
    kept = {at for place in places for at in range(*place)}
    phrase = "".join(character if at in kept else " " for at, character in enumerate(text))
    is_trailing = words("ask.trailing").search(phrase) is not None
    time = read_time(words("ask.trailing").sub(" ", phrase))
    if year := next(filter(None, [*(day.year for day in time.dates), *time.years]), None):
        # A report's calendar ends with the report, and would cut "2024" down to its first half.
        end = calendar.year_end_in(year + 2)
        calendar = replace(calendar, start=calendar.year_start(end), end=end)
    frame = narrow(TimeFrame.current(calendar), time, calendar)
    start, end = frame.start, frame.day or frame.end
    if frame.edge == "opening":
        start = calendar.year_start(end)
    elif time.month and not time.months:  # a flow of "December 2024" is not the year's
        start = nominal(end).replace(day=1)
    elif time.months and not (time.dates or time.month or time.quarter or time.half or time.month_range):
        start, end = calendar.part_of_year(end, time.months, 1)
    period = AskedPeriod(start, end, exact=bool(time.dates) or frame.edge == "opening")
    return period.twelve_months(calendar) if is_trailing else period
