"""Resolve a sentence's words of time into periods."""

import re
from dataclasses import dataclass, replace
from datetime import date

from finnote_pipeline.language.calendar import QUARTER, WEEK, YEAR, FiscalCalendar, months_between, nominal
from finnote_pipeline.language.dates import DAY, MINGUO_ERA, add_months, find_dates, find_month, month_end
from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.period_words import TimeWords, read_time
from finnote_pipeline.language.time_frames import TimeFrame, narrow
from finnote_pipeline.model.period import Nature
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.tokens import Kind, Text, Token

CENTURY = "20"  # of FY23
_SHORT_MINGUO = re.compile(r"民国(\d\d)(?=年)")  # alone, 91 would be 1991


@dataclass(frozen=True, slots=True)
class When:
    """A day or a stretch of time. Whether an amount stands at its end or flows through it may still be open."""

    start: date
    end: date
    nature: Nature | None = None
    label: str = ""  # as printed
    is_event: bool = False  # the day or month of an event, not one of the report's own periods
    is_year: bool = False  # nothing but a year
    is_relative: bool = False  # 期末 or "last year"
    is_inherited: bool = False  # an earlier sentence named it
    is_cited: bool = False  # the date of a document that the sentence relies on, or of an event it has moved on from


class TimeReader:
    def __init__(self, calendar: FiscalCalendar) -> None:
        self.calendar = calendar
        self.current = When(calendar.start, calendar.end)
        self.previous_start = calendar.year_start(calendar.start - DAY)

    def resolve_series(self, tokens: list[Token], sentence: Text) -> list[When]:
        """In "December 31, 2021 and 2022" or 2023年及2022年度, a bare year takes the form of its fuller sibling."""
        folded, printed, grammar = sentence
        if grammar.year_range.fullmatch(folded, tokens[0].start, tokens[-1].end):
            first, last = sorted(map(int, grammar.year.findall(folded, tokens[0].start, tokens[-1].end)))
            years = range(first, last + 1)
            return [replace(self.ending_on(self.calendar.year_named(year), None), label=str(year)) for year in years]
        texts = _with_shared_year([folded[token.start : token.end] for token in tokens], grammar)
        if len(texts) == 1 and (both := grammar.two_lengths.search(texts[0])):
            # "The three and six months ended June 30" are a quarter and the year to date.
            to_date = self.resolve(texts[0][both.end() :], grammar)
            quarter = self.ending_on(to_date.end, QUARTER)
            label = printed[tokens[0].start + both.end() : tokens[0].end]
            return [replace(quarter, label=both[0].rpartition(" and")[0]), replace(to_date, label=label)]
        whens = [self.resolve(text, grammar) for text in texts]
        fullest = min(whens, key=lambda when: (when.is_year, when.nature != "flow"))
        resolved = []
        for at, (token, text, when) in enumerate(zip(tokens, texts, whens, strict=True)):
            # Chinese prints the days after the years that share them, and may do so twice in one series.
            model = next((later for later in whens[at:] if grammar.is_chinese and not later.is_year), fullest)
            if when.is_year and when is not model:
                when = self.in_year_of(model, when)
            elif model.nature == "flow" and when.start == when.end and _is_bare_date(text, grammar):
                when = replace(self.ending_on(when.end, _months(model)), is_event=model.is_event)
            if when.is_year and when.end == self.current.start - DAY and self._calls_interim_a_year(sentence):
                when = replace(when, end=self.calendar.period_end_near(add_months(nominal(self.current.end), -YEAR)))
            filler = (grammar.is_chinese or not when.is_relative) and grammar.time_preposition.match(text)
            resolved.append(replace(when, label=printed[token.start + (filler.end() if filler else 0) : token.end]))
        return resolved

    def _calls_interim_a_year(self, sentence: Text) -> bool:
        """In a quarterly report, "from $4 in 2023 to $5 in 2024" compares the same months."""
        phrases = () if self.calendar.is_full_year else sentence.grammar.bare_year.finditer(sentence.folded)
        years = (int(year) for phrase in phrases for year in sentence.grammar.year.findall(phrase[0]))
        return any(self.calendar.year_named(year) >= self.current.end for year in years if self.calendar.knows(year))

    def in_year_of(self, model: When, year: When) -> When:
        """The period like `model` in the year that a bare year names."""
        if model.is_year:
            return replace(year, nature=model.nature)
        if model.is_event:
            shift = YEAR * (year.end.year - model.end.year)
            return replace(model, start=add_months(model.start, shift), end=add_months(model.end, shift))
        years = nominal(year.end).year - nominal(model.end).year
        end = self.calendar.period_end_near(add_months(nominal(model.end), YEAR * years))
        if model.start == model.end:
            return replace(model, start=end, end=end)
        return replace(self.ending_on(end, _months(model)), nature=model.nature)

    def ending_on(self, end: date, months: int | None) -> When:
        if months is None or (months == YEAR and self.calendar.is_year_end(end)):
            return When(self.calendar.year_start(end), end, "flow")
        return When(self.calendar.start_of(months, end), end, "flow")

    def fiscal_year_of(self, day: date) -> When:
        end = self.calendar.year_end_of(day)
        return self.ending_on(min(end, self.calendar.end) if day <= self.calendar.end else end, None)

    def resolve(self, text: str, grammar: Grammar) -> When:
        text = grammar.short_year.sub(lambda prefix: "fy " * prefix[0].startswith("fy") + CENTURY, text)
        text = _SHORT_MINGUO.sub(lambda found: str(MINGUO_ERA + int(found[1])), text)
        time = read_time(text)
        if time.dates:
            return self._dated(text, grammar)
        year = next(iter(time.years), None)
        if year and not time.month_range and (month := grammar.named_month.search(text)):
            last = month_end(year, _month_number(month))
            if grammar.cumulative.search(text) or time.edge:
                return self._on(last)
            return When(last.replace(day=1), last, is_event=True)
        if grammar.report_date.fullmatch(text):
            return self._on(self.calendar.end)
        if year and not self.calendar.knows(year, is_fiscal=time.is_fiscal):
            if time.quarter or time.half or time.month_range:
                part = narrow(
                    TimeFrame.current(self.calendar), replace(time, years=(self.calendar.end.year,)), self.calendar
                )
                shift = YEAR * (year - self.calendar.end.year)
                return When(add_months(part.start - DAY, shift) + DAY, add_months(part.end, shift), is_event=True)
            return replace(
                self.ending_on(self.calendar.year_named(year), None), is_event=True, nature=None, is_year=True
            )
        prior = time.prior or grammar.prior.search(text) is not None
        frame = narrow(
            TimeFrame.current(self.calendar),
            replace(time, prior=prior and time.edge is None, months=None),
            self.calendar,
        )
        if year == self.calendar.end.year - 1 and grammar.same_period.search(text):
            frame = narrow(TimeFrame.current(self.calendar), TimeWords(prior=True), self.calendar)
        if frame.day:
            return replace(self._on(frame.day), is_relative=not year)
        if quarters := grammar.first_quarters.search(text):
            return When(frame.start, self.calendar.part_of_year(frame.end, QUARTER, quarters.lastindex or 1)[1], "flow")
        if time.quarter or time.half or time.month_range:
            return When(frame.start, frame.end, "flow")
        if year and not self.calendar.is_full_year and grammar.whole_year.search(text):
            return self.ending_on(self.calendar.year_named(year), None)
        flows = grammar.during.search(text) is not None
        return When(frame.start, frame.end, "flow" if flows else None, is_year=bool(year), is_relative=not year)

    def _dated(self, text: str, grammar: Grammar) -> When:
        time, matches = read_time(text), find_dates(text)
        year = next((match.year for match in matches if match.year), None)
        days = [self.calendar.day_of(match, year or self.calendar.end.year) for match in matches]
        if year is None and days[-1] > self.calendar.end + WEEK:
            days = [add_months(day, -YEAR) for day in days]
        if len(days) > 1 and days[0] < days[-1]:
            return When(days[0], days[-1], "flow", is_event=not self._is_reporting_day(days[-1]))
        if time.months or grammar.period_ended.search(text):
            return self.ending_on(days[-1], time.months)
        return self._on(days[-1])

    def _on(self, day: date) -> When:
        reporting = self._is_reporting_day(day)
        return When(day, day, "stock" if reporting else None, is_event=not reporting)

    def _is_reporting_day(self, day: date) -> bool:
        return day <= self.calendar.end and self.calendar.is_reporting_day(day)


def time_series(tokens: list[Token], text: Text) -> list[list[Token]]:
    """The times among some tokens, with those that are listed together in one series."""
    found: list[list[Token]] = []
    for token in tokens:
        if token.kind is Kind.TIME:
            if found and text.grammar.time_joint.fullmatch(text.folded, found[-1][-1].end, token.start):
                found[-1].append(token)
            else:
                found.append([token])
    return found


def _with_shared_year(texts: list[str], grammar: Grammar) -> list[str]:
    """The last of a series may print what is common to all: 114及113年度, "6 October and 8 October 2020"."""
    if grammar.is_chinese:
        return [f"{text}年" if len(texts) > 1 and text[-1].isdigit() else text for text in texts]
    year = next((found.year for found in find_dates(texts[-1]) if found.year), None) if len(texts) > 1 else None
    return [f"{text} {year}" if year and [d.year for d in find_dates(text)] == [None] else text for text in texts]


def _is_bare_date(text: str, grammar: Grammar) -> bool:
    return bool(find_dates(text)) and grammar.time_preposition.match(text) is None


def _months(when: When) -> int | None:
    return months_between(when.start, when.end) or None


def _month_number(match: re.Match[str]) -> int:
    named = find_month(match[0])
    return named[0] if named else min(max(small_number(match[0]) or 1, 1), YEAR)
