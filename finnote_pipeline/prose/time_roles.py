"""Tell the time that an amount is of from the times that only describe, compare or set a term."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from finnote_pipeline.prose.clauses import Clause, has_dated_aside
from finnote_pipeline.prose.times import TimeReader, When, time_series
from finnote_pipeline.prose.tokens import Kind, Text, Token

CUE_REACH = 40  # characters before a date, for words such as "compared with"
YEARS_REPORTED = 3  # a US filing reports on three
_PAUSES = (Kind.COMMA, Kind.STOP, Kind.COLON, Kind.PARTS)


class NamedTime(NamedTuple):
    """A series of times, and where it is printed."""

    whens: list[When]
    start: int
    end: int
    phrase_start: int  # of the words between the commas around it
    phrase_end: int
    is_in_last_phrase: bool

    @property
    def first(self) -> When:
        return self.whens[0]


@dataclass
class TimeRoles:
    text: Text
    time_reader: TimeReader

    def without_other_times(self, tokens: list[Token]) -> list[Token]:
        """Maturities, terms and the base of a comparison are words of a name, not periods."""
        marks = [token for token in tokens if token.kind in (Kind.AMOUNT, Kind.STOP)]
        other = {
            token.start
            for series in time_series(tokens, self.text)
            if self._is_other(series, follows_amount=_last_kind(marks, series[0].start) is Kind.AMOUNT)
            for token in series
        }
        return [Token(Kind.WORDS, token.start, token.end) if token.start in other else token for token in tokens]

    def _is_other(self, series: list[Token], follows_amount: bool) -> bool:
        folded, _, grammar = self.text
        start, end = series[0].start, series[-1].end
        if grammar.after_other_time.match(folded, end):
            return True
        listed = grammar.coming_years.search(folded, start)
        if listed and listed.start() < end and int(listed[0][:4]) > self.time_reader.current.end.year:
            return True
        if self._is_base(start):
            return grammar.owns_amount.match(folded, end) is None
        first = self.time_reader.resolve(folded[start : series[0].end], grammar)
        if not first.is_year or first.start <= self.time_reader.current.end:
            return False
        return follows_amount or not (grammar.is_chinese or grammar.time_preposition.match(folded, start))

    def _is_base(self, start: int) -> bool:
        folded, _, grammar = self.text
        return grammar.before_other_time.search(folded, max(start - CUE_REACH, 0), start) is not None

    def _find(self, tokens: list[Token]) -> list[NamedTime]:
        found = []
        pauses = [token for token in tokens if token.kind in _PAUSES]
        for series in time_series(tokens, self.text):
            start, end = series[0].start, series[-1].end
            left = max((pause.end for pause in pauses if pause.end <= start), default=tokens[0].start)
            right = min((pause.start for pause in pauses if pause.start >= end), default=tokens[-1].end)
            whens, is_last = self.time_reader.resolve_series(series, self.text), right == tokens[-1].end
            is_left_behind = left > 0 and any(self.text.folded[p.start] == ";" for p in pauses if p.start >= end)
            is_citation = not is_last and self.text.grammar.citation.match(self.text.folded, left, right)
            if whens[0].is_event and (is_citation or is_left_behind):
                whens = [replace(whens[-1], is_cited=True)]  # 根据2024年5月8日股东大会决议
            found.append(NamedTime(whens, start, end, left, right, is_last))
        return found

    def leading(self, tokens: list[Token], in_force: list[When]) -> NamedTime | None:
        """The last time before an amount that does more than describe something."""
        chosen: NamedTime | None = None
        for named in self._find(tokens):
            known = chosen.whens if chosen else in_force
            stopped = chosen is None and any(token.kind is Kind.STOP and token.end <= named.start for token in tokens)
            if not known or self._is_base(named.start) or not self._yields(named, known, chosen, stopped):
                chosen = named
        return chosen

    def _yields(self, named: NamedTime, known: list[When], chosen: NamedTime | None, stopped: bool) -> bool:
        """Whether a time leaves the known one in force: 于2024年12月31日，2019年发行的债券."""
        first, standing = named.first, known[0]
        if first.is_cited or standing.is_cited:
            is_in_passing = not (named.is_in_last_phrase or named.end == named.phrase_end)
            return not standing.is_event or (is_in_passing and not first.is_event and not first.is_relative)
        if [(when.start, when.end) for when in named.whens] == [(when.start, when.end) for when in known]:
            return chosen is not None
        if not self._opens_phrase(named):
            if first.is_relative and len(known) > 1 and not self.text.grammar.is_chinese:
                return True  # "In 2023 and 2022, the benefit of awards vested during the period was"
            if first.is_relative:
                return not named.is_in_last_phrase or (first.end < standing.end and self._is_in_name(named, chosen))
            if not self.text.grammar.is_chinese and (chosen or standing.nature == "stock"):
                return self._is_in_remark(named, chosen)
        weaker_than_balance = standing.nature == "stock" and first.nature != "stock" and not first.is_relative
        weaker_than_day = first.is_year and standing.is_event and not self._opens_phrase(named)
        is_weaker = weaker_than_balance or weaker_than_day or (first.is_event and not standing.is_event)
        return is_weaker and not stopped and self._describes(named.end, named.phrase_end)

    def _opens_phrase(self, named: NamedTime) -> bool:
        return self.text.grammar.only_a_subject.fullmatch(self.text.folded, named.phrase_start, named.start) is not None

    def _describes(self, start: int, end: int) -> bool:
        return self.text.grammar.describing.match(self.text.folded, start, end) is not None

    def _is_in_name(self, named: NamedTime, chosen: NamedTime | None) -> bool:
        """上年 in 本年就上年评估的贷款, or 期初 in 本期确认的期初余额中的收入."""
        if not named.first.nature and self._describes(named.end + 1, named.phrase_end):
            return True
        return chosen is not None and chosen.start >= named.phrase_start and self._describes(chosen.end, named.start)

    def _is_in_remark(self, named: NamedTime, chosen: NamedTime | None) -> bool:
        """The date in "revenue in 2024 that was deferred at December 31, 2023"."""
        folded, _, grammar = self.text
        if named.first.is_event or grammar.relative_clause.search(folded, named.phrase_start, named.start):
            return True
        return chosen is not None and named.first.nature != "stock" and not named.is_in_last_phrase

    def is_local(self, named: NamedTime, in_force: list[When]) -> bool:
        """Whether a time dates the next amount alone: 较上年的100元, or 年初余额 among this year's figures."""
        if self._is_base(named.start):
            return True
        if not in_force or in_force[-1].is_event or named.whens[-1].end >= in_force[-1].end:
            return False
        return (named.first.is_relative and named.first.nature == "stock") or not self._opens_phrase(named)

    def trailing(self, clause: Clause) -> list[When]:
        """The time after a clause's amounts that is theirs."""
        is_chinese = self.text.grammar.is_chinese
        stops = (Kind.STOP, Kind.PARTS, Kind.CONTRAST, *((Kind.COMMA,) if is_chinese else ()))
        end = next((index for index, token in enumerate(clause.after) if token.kind in stops), None)
        is_the_nexts = partial(self.text.grammar.own_amount_follows.match, self.text.folded)
        candidates = [named for named in self._find(clause.after[:end]) if not is_the_nexts(named.start)]
        if not candidates and len(clause.series) > 1 and self._ends_in_pairing(clause):
            candidates = self._find(clause.after)[-1:]
        before = self.leading(clause.before, []) if candidates else None
        if paired := [named for named in candidates if len(named.whens) == len(clause.series) > 1]:
            return [] if before and has_dated_aside(clause.series[-1]) else paired[0].whens
        fits = self._is_the_verbs if is_chinese else self._is_the_amounts
        return next((named.whens for named in candidates if fits(named, clause.after[0].start, before)), [])

    def _ends_in_pairing(self, clause: Clause) -> bool:
        """Other words may come between: "$3 and $5 of interest, net of tax, in 2024 and 2023, respectively"."""
        kinds = [token.kind for token in clause.after]
        return Kind.STOP not in kinds and (Kind.TIME, Kind.RESPECTIVELY) in pairwise(kinds)

    def _is_the_verbs(self, named: NamedTime, amounts_end: int, before: NamedTime | None) -> bool:
        """100元已于2024年内转入收入, but not 100元的2024年新增借款."""
        folded, _, grammar = self.text
        if before and not before.first.is_event and not self._describes(before.end, len(folded)):
            return False
        if before is None and named.first.nature == "stock" and not named.first.is_relative:
            return True
        is_adverb = grammar.before_trailing_time.search(folded[amounts_end : named.start + 1]) is not None
        return is_adverb and not named.first.is_event and not self._describes(named.end, len(folded))

    def _is_the_amounts(self, named: NamedTime, amounts_end: int, before: NamedTime | None) -> bool:
        """Not if two things speak against it: another time before, a relative clause between, an event or old year."""
        folded, _, grammar = self.text
        first, is_remark = named.first, grammar.relative_clause.search(folded, amounts_end, named.start) is not None
        is_remark |= first.is_relative and grammar.cause.search(folded, amounts_end, named.start) is not None
        is_ahead = self.time_reader.current.end < first.start < first.end
        is_old = first.end.year < self.time_reader.current.end.year - YEARS_REPORTED
        return not is_ahead and sum((before is not None, is_remark, first.is_event or is_old)) < 2

    def handed_on(self, tokens: list[Token]) -> list[When] | None:
        """The time that the next sentence may still be about. None if this one is silent on time."""
        folded, _, grammar = self.text
        found = self._find(self.without_other_times(tokens))
        if not found:
            return None
        stops = [token.end for token in tokens if token.kind is Kind.STOP and token.end <= found[-1].start]
        start = max((stop for stop in stops if not _is_bracketed(folded, stop)), default=0)
        named = next(named for named in found if named.start >= start)
        follows_amount = any(token.kind is Kind.AMOUNT and start <= token.start < named.start for token in tokens)
        if not follows_amount and grammar.before_opening_time.fullmatch(folded, start, named.start):
            return named.whens
        is_recent = self.time_reader.previous_start <= named.first.start <= self.time_reader.current.end
        is_alone = len(found) == len(named.whens) == 1 and not _is_bracketed(folded, named.start)
        return named.whens if is_recent and is_alone else []


def _last_kind(tokens: list[Token], index: int) -> Kind | None:
    return next((token.kind for token in reversed(tokens) if token.start < index), None)


def _is_bracketed(text: str, index: int) -> bool:
    return text.count("(", 0, index) > text.count(")", 0, index)
