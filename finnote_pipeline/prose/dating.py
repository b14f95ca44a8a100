"""Decide which of a sentence's times each clause is about."""

from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import NamedTuple

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.passages import ITEM_BREAK
from finnote_pipeline.prose.times import Calendar, When, time_series
from finnote_pipeline.prose.tokens import Kind, Text, Token

CUE_REACH = 40
_PAUSES = (Kind.COMMA, Kind.STOP, Kind.COLON, Kind.PARTS)


@dataclass(slots=True)
class ClauseTime:
    whens: list[When]  # one, or one for each amount; none if no time is named
    is_doubtful: bool = False

    @property
    def single(self) -> When | None:
        return max(self.whens, key=lambda when: when.end, default=None)


class _Named(NamedTuple):
    """A series of times, and where it is printed."""

    whens: list[When]
    start: int
    end: int
    is_local: bool  # it is for the next amount alone: 较上年的100元, or a bracket's "2023: 100"


@dataclass
class Dater:
    text: Text
    calendar: Calendar

    def date(self, clauses: list[Clause], inherited: list[When]) -> list[ClauseTime]:
        """A time after the amounts is theirs. A time before them holds until another takes its place."""
        trailing = [self._trailing(clause) for clause in clauses]
        governing: list[list[When]] = []
        for clause, leading, own in zip(clauses, self._leading_times(clauses), trailing, strict=True):
            governing.append(leading if len(leading) == len(clause.series) > 1 != len(own) else own or leading)
        counts = {sum(len(clause.series) for clause in clauses), *(len(clause.series) for clause in clauses)}
        inherited = inherited if len(inherited) in (1, *counts) else []
        for index in range(len(clauses)):
            governing[index] = governing[index] or _shared(clauses, trailing, governing, index) or inherited
        return self._distribute(clauses, governing)

    def opening(self, tokens: list[Token]) -> list[When]:
        """The time that a sentence opens with, which the next may still be about."""
        for named in self._periods(tokens)[:1]:
            if self.text.grammar.before_opening_time.fullmatch(self.text.folded, 0, named.start):
                return named.whens
        return []

    def _leading_times(self, clauses: list[Clause]) -> list[list[When]]:
        found: list[list[When]] = []
        in_force: list[When] = []
        opening: list[When] = []  # the sentence returns to its first time after a comparison or a list item
        for clause in clauses:
            tokens = clause.before
            words = self.text.folded[tokens[0].start : tokens[-1].end] if tokens else ""
            if ITEM_BREAK in words:
                at = tokens[0].start + words.index(ITEM_BREAK)
                lead_in = None if found else self._leading([token for token in tokens if token.end <= at], [])
                in_force = opening = lead_in.whens if lead_in else opening
                tokens = [token for token in tokens if token.start > at]
            named = self._leading(tokens, in_force)
            if named and not named.is_local:
                in_force = named.whens
                opening = opening if found or ITEM_BREAK in words else in_force
            elif named is None and self.text.grammar.comparison.search(words):
                in_force = opening
            found.append(named.whens if named else in_force)
        return found

    def _periods(self, tokens: list[Token]) -> list[_Named]:
        """The series of times that are not maturities, terms or the base of a comparison."""
        folded, _, grammar = self.text
        found = []
        for series in time_series(tokens, self.text):
            start, end = series[0].start, series[-1].end
            is_other = grammar.before_other_time.search(folded, max(start - CUE_REACH, 0), start) is not None
            owns_amount = grammar.owns_amount.match(folded, end) is not None
            if (owns_amount or not is_other) and not grammar.after_other_time.match(folded, end):
                is_local = owns_amount and (is_other or (folded[start - 1] == "(" and series[0] is not tokens[0]))
                found.append(_Named(self.calendar.resolve_series(series, self.text), start, end, is_local))
        return found

    def _leading(self, tokens: list[Token], in_force: list[When]) -> _Named | None:
        """The last time before an amount, unless it only describes something: 2019年发行的债券."""
        chosen: _Named | None = None
        for named in self._periods(tokens):
            known, first = chosen.whens if chosen else in_force, named.whens[0]
            pauses = [token for token in tokens if token.kind in _PAUSES]
            in_own_phrase = not any(pause.start >= named.end for pause in pauses)
            if self.text.grammar.describing.match(self.text.folded, named.end, tokens[-1].end) and not named.is_local:
                is_balance_day = first.nature == "stock" and named.whens[-1].end == self.calendar.current.end
                stopped = chosen is None and any(p.kind is Kind.STOP and p.end <= named.start for p in pauses)
                contradicts = known and not known[0].is_event and (first.is_event or first.end != known[0].end)
                if (known and not in_own_phrase) or (contradicts and not is_balance_day and not stopped):
                    continue
            if chosen and not named.is_local and self._is_vaguer(named, chosen):
                continue
            chosen = named
        return chosen

    def _is_vaguer(self, named: _Named, chosen: _Named) -> bool:
        """期初 in 本期确认的期初余额中的收入, or 本年 after 于2024年度, adds nothing."""
        between = self.text.folded[chosen.end : named.start]
        same = [(when.start, when.end) for when in named.whens] == [(when.start, when.end) for when in chosen.whens]
        return same or (named.whens[0].end < chosen.whens[0].end and "," not in between and "的" in between)

    def _trailing(self, clause: Clause) -> list[When]:
        grammar, tokens = self.text.grammar, clause.after
        stops = (Kind.STOP, Kind.PARTS, Kind.CONTRAST, *((Kind.COMMA,) if grammar.is_chinese else ()))
        tokens = tokens[: next((index for index, token in enumerate(tokens) if token.kind in stops), None)]
        candidates = self._periods(tokens)
        if not candidates or (paired := [n for n in candidates if len(n.whens) == len(clause.series) > 1]):
            return paired[0].whens if candidates else []
        named_before = self._leading(clause.before, []) is not None
        for whens, start, end, _ in candidates:
            between = self.text.folded[clause.series[-1].end : start]
            if grammar.is_chinese:
                # Only a time that is the verb's: 100元已于2024年内转入收入, not 100元的2024年到期的借款.
                if grammar.before_trailing_time.search(between + self.text.folded[start : start + 1]):
                    if (
                        not whens[0].is_event
                        and not named_before
                        and not grammar.describing.match(self.text.folded, end)
                    ):
                        return whens
                continue
            is_remark = grammar.relative_clause.search(between) is not None
            is_ahead = whens[0].start > self.calendar.current.end and whens[0].start != whens[0].end
            if not is_ahead and not (named_before + is_remark + whens[0].is_event > 1):
                return whens
        return []

    def _distribute(self, clauses: list[Clause], governing: list[list[When]]) -> list[ClauseTime]:
        """Deal a list of times out to as many amounts, though words stand between them."""
        times: list[ClauseTime] = []
        for _, group in groupby(zip(clauses, governing, strict=True), key=lambda pair: id(pair[1])):
            members = list(group)
            whens, counts = members[0][1], [len(clause.series) for clause, _ in members]
            if len(whens) > 1 and len(whens) not in counts and sum(counts) == len(whens):
                ends = accumulate(counts)
                times += [ClauseTime(whens[end - count : end]) for end, count in zip(ends, counts, strict=True)]
            else:
                times += [self._for_clause(clause, whens) for clause, _ in members]
        return times

    def _for_clause(self, clause: Clause, whens: list[When]) -> ClauseTime:
        """One amount for several times is the same at each, or their sum, or unclear."""
        if len(whens) < 2 or (len(clause.series) > 1 and not clause.is_range):
            return ClauseTime(whens)
        folded, _, grammar = self.text
        tokens = [*clause.before, *clause.series, *clause.after]
        latest = max(whens, key=lambda when: when.end)
        if latest.nature == "stock" or grammar.each.search(folded, tokens[0].start, tokens[-1].end):
            return ClauseTime([latest])
        if latest.is_event or grammar.summed.search(folded, tokens[0].start, tokens[-1].end):
            start, label = min(when.start for when in whens), ", ".join(when.label for when in whens)
            return ClauseTime([replace(latest, start=start, nature="flow", label=label)])
        return ClauseTime([latest], is_doubtful=True)


def _shared(clauses: list[Clause], trailing: list[list[When]], governing: list[list[When]], index: int) -> list[When]:
    """A clause with no time takes its total's, or the one that closes its part of the sentence."""
    clause = clauses[index]
    previous = governing[index - 1] if index else []
    if previous and (clause.has(Kind.PARTS) or clause.has(Kind.WHOLE_OF) or clause.has(Kind.EQUIVALENT)):
        return previous
    for later in range(index + 1, len(clauses)):
        if clauses[later].has(Kind.STOP) or clauses[later].has(Kind.CONTRAST):
            break
        if trailing[later] and not (clauses[later].has(Kind.PARTS) and trailing[later][0].nature != "stock"):
            return trailing[later]
    return [] if clause.has(Kind.STOP) or any(c.has(Kind.CONTRAST) for c in clauses[: index + 1]) else previous
