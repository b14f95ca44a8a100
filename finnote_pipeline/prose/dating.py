"""Decide which of a sentence's times each clause is about."""

from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.passages import ITEM_BREAK
from finnote_pipeline.prose.time_roles import CUE_REACH, TimeRoles
from finnote_pipeline.prose.times import TimeReader, When
from finnote_pipeline.prose.tokens import Kind, Text


@dataclass(slots=True)
class ClauseTime:
    whens: list[When]  # one, or one for each amount; none if no time is named
    is_doubtful: bool = False

    @property
    def single(self) -> When | None:
        return max(self.whens, key=lambda when: when.end, default=None)


class Dater:
    def __init__(self, text: Text, time_reader: TimeReader) -> None:
        self.text = text
        self.time_reader = time_reader
        self.roles = TimeRoles(text, time_reader)

    def date(self, clauses: list[Clause], inherited: list[When]) -> list[ClauseTime]:
        """A time after the amounts is theirs. A time before them holds until another takes its place."""
        trailing = [self.roles.trailing(clause) for clause in clauses]
        for index, clause in enumerate(clauses[1:]):
            if self._restates(clause):
                trailing[index] = trailing[index] or trailing[index + 1]  # $9 million, or $0.02 a share, in 2023
        governing: list[list[When]] = []
        for clause, leading, own in zip(clauses, self._leading_times(clauses, trailing), trailing, strict=True):
            if governing and not own and (_is_part(clause) or self._restates(clause)) and not clause.has(Kind.TIME):
                leading = governing[-1]
            is_listed = len(leading) == len(clause.series) > 1 != len(own)
            governing.append(leading if is_listed and not _are_flows_from(own, leading) else own or leading)
        counts = {sum(len(clause.series) for clause in clauses), *(len(clause.series) for clause in clauses)}
        inherited = inherited if len(inherited) in (1, *counts) else []
        shareable = [[] if self._is_starting_point(c) else own for c, own in zip(clauses, trailing, strict=True)]
        for index in range(len(clauses)):
            is_vague = [when.is_relative for when in governing[index]] == [True]  # "arising during the period"
            if is_vague and len(inherited) == len(clauses[index].series) > 1:
                governing[index] = inherited
            shared = (_shared(clauses, times, governing, index) for times in (shareable, trailing))
            governing[index] = governing[index] or next(filter(None, shared), inherited)
        times = self._distribute(clauses, governing)
        for index, clause in enumerate(clauses):
            is_undated = not trailing[index] and not clause.has(Kind.TIME)
            times[index].is_doubtful |= index > 0 and is_undated and self._is_compared(clause)
        return times

    def _restates(self, clause: Clause) -> bool:
        return bool(clause.before and self.text.grammar.restating.match(self.text.folded, clause.before[0].start))

    def _is_starting_point(self, clause: Clause) -> bool:
        """In "fell by $3 from $9 in 2023 to $6 in 2024", the first year is not the fall's."""
        start = clause.series[0].start
        return self.text.grammar.starting_from.search(self.text.folded, max(start - CUE_REACH, 0), start) is not None

    def _is_compared(self, clause: Clause) -> bool:
        """Whether it opens with "compared with", and so is of another period than the clause before it."""
        contrasts = (token for token in clause.before if token.kind is Kind.CONTRAST)
        return any(self.text.grammar.compared.search(self.text.folded, token.start, token.end) for token in contrasts)

    def _leading_times(self, clauses: list[Clause], trailing: list[list[When]]) -> list[list[When]]:
        found: list[list[When]] = []
        in_force: list[When] = []
        opening: list[When] = []  # the sentence returns to its first time after a comparison or a list item
        for clause, own in zip(clauses, trailing, strict=True):
            tokens = clause.before
            words = self.text.folded[tokens[0].start : tokens[-1].end] if tokens else ""
            if ITEM_BREAK in words:
                at = tokens[0].start + words.index(ITEM_BREAK)
                lead_in = None if found else self.roles.leading([token for token in tokens if token.end <= at], [])
                in_force = opening = lead_in.whens if lead_in else opening
                tokens = [token for token in tokens if token.start > at]
            elif clause.has(Kind.STOP) and in_force and in_force[0].is_relative and in_force[0].nature == "stock":
                in_force = []
            named = self.roles.leading(tokens, in_force)
            if named and not self.roles.is_local(named, in_force):
                in_force = named.whens
                opening = opening if found or ITEM_BREAK in words else in_force
            elif named:
                earlier = [token for token in tokens if token.end <= named.start]
                in_force = governing.whens if (governing := self.roles.leading(earlier, in_force)) else in_force
            elif self.text.grammar.comparison.search(words):
                in_force = opening
            found.append(named.whens if named else in_force)
            if self.text.grammar.is_chinese and own:
                in_force = own
        return found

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
        if {when.end for when in whens} == {latest.end}:  # all of the six months' amount fell in the last three
            return ClauseTime([min(whens, key=lambda when: when.start)])
        if latest.nature == "stock" or grammar.each.search(folded, tokens[0].start, tokens[-1].end):
            return ClauseTime([latest])
        if latest.is_event or grammar.summed.search(folded, tokens[0].start, tokens[-1].end):
            start, label = min(when.start for when in whens), ", ".join(when.label for when in whens)
            return ClauseTime([replace(latest, start=start, nature="flow", label=label)])
        return ClauseTime([latest], is_doubtful=True)


def _are_flows_from(own: list[When], leading: list[When]) -> bool:
    """As in "revenue from the balances at two year ends was $9 and $7 for the next two years"."""
    return len(own) == len(leading) and all(
        flow.nature == "flow" and not flow.is_event and balance.nature == "stock" and balance.end < flow.end
        for flow, balance in zip(own, leading, strict=True)
    )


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
    if not any(trailing[:index]):
        return []
    return [] if clause.has(Kind.STOP) or any(c.has(Kind.CONTRAST) for c in clauses[: index + 1]) else previous
