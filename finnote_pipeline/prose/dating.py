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


@dataclass
class Dater:
    text: Text
    calendar: Calendar

    def without_other_times(self, tokens: list[Token]) -> list[Token]:
        """Maturities, terms and the base of a comparison are words of a name, not periods."""
        first_amount = next((token.start for token in tokens if token.kind is Kind.AMOUNT), len(self.text.folded))
        other = {
            token.start
            for series in time_series(tokens, self.text)
            if self._is_other(series, follows_amount=series[0].start > first_amount)
            for token in series
        }
        return [Token(Kind.WORDS, token.start, token.end) if token.start in other else token for token in tokens]

    def _is_other(self, series: list[Token], follows_amount: bool) -> bool:
        folded, _, grammar = self.text
        start, end = series[0].start, series[-1].end
        if grammar.after_other_time.match(folded, end):
            return True
        if self._is_base(start):
            return grammar.owns_amount.match(folded, end) is None
        first = self.calendar.resolve(folded[start : series[0].end], grammar)
        if not first.is_year or first.start <= self.calendar.current.end:
            return False
        return follows_amount or not (grammar.is_chinese or grammar.time_preposition.match(folded, start))

    def _is_base(self, start: int) -> bool:
        return (
            self.text.grammar.before_other_time.search(self.text.folded, max(start - CUE_REACH, 0), start) is not None
        )

    def date(self, clauses: list[Clause], inherited: list[When]) -> list[ClauseTime]:
        """A time after the amounts is theirs. A time before them holds until another takes its place."""
        trailing = [self._trailing(clause) for clause in clauses]
        governing: list[list[When]] = []
        for clause, leading, own in zip(clauses, self._leading_times(clauses, trailing), trailing, strict=True):
            if governing and not own and _is_part(clause) and not clause.has(Kind.TIME):
                leading = governing[-1]
            governing.append(leading if len(leading) == len(clause.series) > 1 != len(own) else own or leading)
        counts = {sum(len(clause.series) for clause in clauses), *(len(clause.series) for clause in clauses)}
        inherited = inherited if len(inherited) in (1, *counts) else []
        for index in range(len(clauses)):
            governing[index] = governing[index] or _shared(clauses, trailing, governing, index) or inherited
        times = self._distribute(clauses, governing)
        for index, clause in enumerate(clauses):
            is_undated = not trailing[index] and not clause.has(Kind.TIME)
            times[index].is_doubtful |= index > 0 and is_undated and self._is_compared(clause)
        return times

    def _is_compared(self, clause: Clause) -> bool:
        """Whether it opens with "compared with", and so is of another period than the clause before it."""
        contrasts = (token for token in clause.before if token.kind is Kind.CONTRAST)
        return any(self.text.grammar.compared.search(self.text.folded, token.start, token.end) for token in contrasts)

    def handed_on(self, tokens: list[Token]) -> list[When] | None:
        """The time that the next sentence may still be about. None if this one is silent on time."""
        tokens = self.without_other_times(tokens)
        found = self._periods(tokens)
        if not found:
            return None
        first = self._as_cited(found[0], tokens)
        follows_amount = any(token.kind is Kind.AMOUNT and token.start < first.start for token in tokens)
        if not follows_amount and self.text.grammar.before_opening_time.fullmatch(self.text.folded, 0, first.start):
            return first.whens
        is_recent = self.calendar.previous_start <= first.whens[0].start <= self.calendar.current.end
        is_alone = len(found) == len(first.whens) == 1 and "(" not in self.text.folded[: first.start][-CUE_REACH:]
        return first.whens if is_recent and is_alone else []

    def _leading_times(self, clauses: list[Clause], trailing: list[list[When]]) -> list[list[When]]:
        found: list[list[When]] = []
        in_force: list[When] = []
        opening: list[When] = []  # the sentence returns to its first time after a comparison or a list item
        for clause, own in zip(clauses, trailing, strict=True):
            tokens = clause.before
            words = self.text.folded[tokens[0].start : tokens[-1].end] if tokens else ""
            if ITEM_BREAK in words:
                at = tokens[0].start + words.index(ITEM_BREAK)
                lead_in = None if found else self._leading([token for token in tokens if token.end <= at], [])
                in_force = opening = lead_in.whens if lead_in else opening
                tokens = [token for token in tokens if token.start > at]
            elif clause.has(Kind.STOP) and in_force and in_force[0].is_relative and in_force[0].nature == "stock":
                in_force = []
            named = self._leading(tokens, in_force)
            if named and not self._is_local(named, tokens, in_force):
                in_force = named.whens
                opening = opening if found or ITEM_BREAK in words else in_force
            elif named is None and self.text.grammar.comparison.search(words):
                in_force = opening
            found.append(named.whens if named else in_force)
            if self.text.grammar.is_chinese and own:
                in_force = own
        return found

    def _is_local(self, named: _Named, tokens: list[Token], in_force: list[When]) -> bool:
        """Whether a time dates the next amount alone: 较上年的100元, or 加上年初未分配利润 among this year's figures."""
        if self._is_base(named.start):
            return True
        if not in_force or in_force[-1].is_event or named.whens[-1].end >= in_force[-1].end:
            return False
        start, _ = self._phrase_around(named, tokens)
        is_opening_balance = named.whens[0].is_relative and named.whens[0].nature == "stock"
        return is_opening_balance or not self.text.grammar.only_a_subject.fullmatch(
            self.text.folded, start, named.start
        )

    def _periods(self, tokens: list[Token]) -> list[_Named]:
        return [
            _Named(self.calendar.resolve_series(series, self.text), series[0].start, series[-1].end)
            for series in time_series(tokens, self.text)
        ]

    def _leading(self, tokens: list[Token], in_force: list[When]) -> _Named | None:
        """The last time before an amount that does more than describe something."""
        chosen: _Named | None = None
        for named in self._periods(tokens):
            named = self._as_cited(named, tokens)
            known = chosen.whens if chosen else in_force
            if not known or self._is_base(named.start) or not self._yields_to(known, named, tokens, chosen):
                chosen = named
        return chosen

    def _phrase_around(self, named: _Named, tokens: list[Token]) -> tuple[int, int]:
        pauses = [token for token in tokens if token.kind in _PAUSES]
        start = max((pause.end for pause in pauses if pause.end <= named.start), default=tokens[0].start)
        return start, min((pause.start for pause in pauses if pause.start >= named.end), default=tokens[-1].end)

    def _as_cited(self, named: _Named, tokens: list[Token]) -> _Named:
        """The date of a resolution or an agreement that the sentence relies on: 根据2024年5月8日股东大会决议."""
        start, end = self._phrase_around(named, tokens)
        if named.whens[0].is_event and end < tokens[-1].end:
            if self.text.grammar.citation.match(self.text.folded, start, end):
                return named._replace(whens=[replace(named.whens[-1], is_cited=True)])
        return named

    def _yields_to(self, known: list[When], named: _Named, tokens: list[Token], chosen: _Named | None) -> bool:
        """Whether a time only describes: 于2024年12月31日，2019年发行的债券, or 本期确认的期初余额中的收入."""
        folded, _, grammar = self.text
        first, (start, end) = named.whens[0], self._phrase_around(named, tokens)
        if first.is_cited or known[0].is_cited:
            return not known[0].is_event or (
                not first.is_cited and named.end < end < tokens[-1].end and not first.is_event and not first.is_relative
            )
        if [(when.start, when.end) for when in named.whens] == [(when.start, when.end) for when in known]:
            return chosen is not None
        in_own_phrase, opens_phrase = (
            end == tokens[-1].end,
            grammar.only_a_subject.fullmatch(folded, start, named.start),
        )
        if first.is_relative and not opens_phrase:
            describes_more = (
                chosen and chosen.start >= start and grammar.describing.match(folded, chosen.end, named.start)
            )
            is_attribute = grammar.describing.match(folded, named.end + 1, end) and first.end < known[0].end
            return (
                not in_own_phrase
                or bool(is_attribute and not first.nature)
                or bool(describes_more and first.end < known[0].end)
            )
        if not grammar.is_chinese and not opens_phrase and (chosen or known[0].nature == "stock"):
            is_remark = grammar.relative_clause.search(folded, start, named.start) is not None
            return is_remark or first.is_event or (chosen is not None and first.nature != "stock" and not in_own_phrase)
        stopped = chosen is None and any(token.kind is Kind.STOP and token.end <= named.start for token in tokens)
        is_balance_known = known[0].nature == "stock" and first.nature != "stock" and not first.is_relative
        describes = grammar.describing.match(folded, named.end, end) is not None
        return describes and not stopped and (is_balance_known or (first.is_event and not known[0].is_event))

    def _trailing(self, clause: Clause) -> list[When]:
        (folded, _, grammar), tokens = self.text, clause.after
        stops = (Kind.STOP, Kind.PARTS, Kind.CONTRAST, *((Kind.COMMA,) if grammar.is_chinese else ()))
        tokens = tokens[: next((index for index, token in enumerate(tokens) if token.kind in stops), None)]
        candidates = self._periods(tokens)
        if paired := [named for named in candidates if len(named.whens) == len(clause.series) > 1]:
            return paired[0].whens
        before = self._leading(clause.before, []) if candidates else None
        is_dated = before and not before.whens[0].is_event and not grammar.describing.match(folded, before.end)
        for whens, start, end in candidates:
            between = self.text.folded[tokens[0].start : start]
            if grammar.is_chinese:
                # Only a time that is the verb's: 100元已于2024年内转入收入, not 100元的2024年新增借款.
                is_verbs = grammar.before_trailing_time.search(between + folded[start : start + 1])
                if is_verbs and not (whens[0].is_event or is_dated or grammar.describing.match(folded, end)):
                    return whens
            elif (before is not None) + bool(grammar.relative_clause.search(between)) + whens[0].is_event <= 1:
                if whens[0].start <= self.calendar.current.end or whens[0].start == whens[0].end:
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
        if len(whens) < 2 or (len(clause.series) > 1 and not clause.range_word):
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


def _is_part(clause: Clause) -> bool:
    return clause.has(Kind.PARTS) or clause.has(Kind.WHOLE_OF) or clause.has(Kind.EQUIVALENT)


def _shared(clauses: list[Clause], trailing: list[list[When]], governing: list[list[When]], index: int) -> list[When]:
    """A clause with no time takes its total's, or the one that closes its part of the sentence."""
    clause = clauses[index]
    previous = governing[index - 1] if index else []
    if previous and _is_part(clause):
        return previous
    for later in range(index + 1, len(clauses)):
        if clauses[later].has(Kind.STOP) or clauses[later].has(Kind.CONTRAST):
            break
        if len(trailing[later]) == len(clause.series) > 1:
            return trailing[later]
        if trailing[later] and not (clauses[later].has(Kind.PARTS) and trailing[later][0].nature != "stock"):
            return trailing[later]
    return [] if clause.has(Kind.STOP) or any(c.has(Kind.CONTRAST) for c in clauses[: index + 1]) else previous
