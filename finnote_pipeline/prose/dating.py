"""Decide which of a sentence's times each clause is about."""

from dataclasses import dataclass, replace
from itertools import groupby

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.times import Calendar, When, time_series
from finnote_pipeline.prose.tokens import Kind, Token

CUE_REACH = 40


@dataclass(slots=True)
class ClauseTime:
    whens: list[When]  # one, or one for each amount; none if no time is named
    is_doubtful: bool = False

    @property
    def single(self) -> When | None:
        return max(self.whens, key=lambda when: when.end, default=None)


def date_clauses(
    clauses: list[Clause], inherited: list[When], folded: str, printed: str, grammar: Grammar, calendar: Calendar
) -> list[ClauseTime]:
    """A time after the amounts is theirs. A time before them holds until another takes its place."""
    finder = TimeFinder(folded, printed, grammar, calendar)
    trailing = [finder.trailing(clause) for clause in clauses]
    governing: list[list[When]] = []
    in_force: list[When] = []
    opening: list[When] = []  # the sentence's first time, to which it returns after a comparison or a list item
    for index, clause in enumerate(clauses):
        text = folded[clause.before[0].start : clause.before[-1].end] if clause.before else ""
        if "\n" in text:
            if index == 0:
                opening = finder.leading(
                    [t for t in clause.before if t.end <= clause.before[0].start + text.index("\n")], []
                )
            in_force = opening
        leading = finder.leading(clause.before, in_force)
        if leading and not finder.is_local(clause):
            in_force = leading
            opening = opening or (leading if index == 0 and "\n" not in text else [])
        elif not leading and in_force is not opening and grammar.comparison.search(text):
            in_force = opening
        governing.append(trailing[index] or leading or in_force)
        if len(leading) == len(clause.series) > 1:
            governing[-1] = leading
    for index, clause in enumerate(clauses):
        governing[index] = governing[index] or _shared(clauses, trailing, governing, index) or inherited
    return _distribute(clauses, governing, folded, grammar)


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


def _distribute(clauses: list[Clause], governing: list[list[When]], folded: str, grammar: Grammar) -> list[ClauseTime]:
    """Deal a list of times out to as many amounts, though words stand between them."""
    times: list[ClauseTime] = []
    for _, group in groupby(zip(clauses, governing, strict=True), key=lambda pair: id(pair[1])):
        members = list(group)
        whens = members[0][1]
        counts = [len(clause.series) for clause, _ in members]
        if len(whens) > 1 and len(whens) not in counts and sum(counts) == len(whens):
            starts = [sum(counts[:index]) for index in range(len(counts))]
            times += [ClauseTime(whens[start : start + count]) for start, count in zip(starts, counts, strict=True)]
        else:
            times += [_one_amount(clause, whens, folded, grammar) for clause, _ in members]
    return times


def _one_amount(clause: Clause, whens: list[When], folded: str, grammar: Grammar) -> ClauseTime:
    """One amount for several times is the same at each, or their sum, or unclear."""
    if len(whens) < 2 or (len(clause.series) > 1 and not clause.is_range):
        return ClauseTime(whens)
    tokens = [*clause.before, *clause.series, *clause.after]
    latest = max(whens, key=lambda when: when.end)
    if latest.nature == "stock" or grammar.each.search(folded, tokens[0].start, tokens[-1].end):
        return ClauseTime([latest])
    if latest.is_event or grammar.summed.search(folded, tokens[0].start, tokens[-1].end):
        start = min(when.start for when in whens)
        return ClauseTime([replace(latest, start=start, nature="flow", label=" ".join(w.label for w in whens))])
    return ClauseTime([latest], is_doubtful=True)


@dataclass
class TimeFinder:
    folded: str
    printed: str
    grammar: Grammar
    calendar: Calendar

    def _periods(self, tokens: list[Token]) -> list[tuple[list[Token], list[When]]]:
        """The series of times that are not maturities, terms or the base of a comparison."""
        found = []
        for series in time_series(tokens, self.folded, self.grammar):
            start, end = series[0].start, series[-1].end
            if not (
                self.grammar.before_other_time.search(self.folded, max(start - CUE_REACH, 0), start)
                and not self.grammar.owns_amount.match(self.folded, end)
                or self.grammar.after_other_time.match(self.folded, end)
                or self.grammar.other_time.match(self.folded, start)
            ):
                found.append((series, self.calendar.resolve_series(series, self.folded, self.printed, self.grammar)))
        return found

    def leading(self, tokens: list[Token], in_force: list[When]) -> list[When]:
        """The last time before an amount, unless it only describes the item: 2019年发行的债券."""
        chosen: list[When] = []
        for series, whens in self._periods(tokens):
            describes = self.grammar.describing.match(self.folded, series[-1].end, tokens[-1].end)
            known = chosen or in_force
            is_balance_day = whens[0].nature == "stock" and whens[-1].end == self.calendar.current.end
            stopped = not chosen and any(t.kind is Kind.STOP and t.end <= series[0].start for t in tokens)
            if describes and known and not known[0].is_event and not is_balance_day and not stopped:
                if chosen or whens[0].is_event or whens[0].end != known[0].end:
                    continue
            chosen = whens
        return chosen

    def opening(self, tokens: list[Token]) -> list[When]:
        """The time that a sentence opens with, which the next may still be about."""
        for series, whens in self._periods(tokens)[:1]:
            if self.grammar.before_opening_time.fullmatch(self.folded, 0, series[0].start):
                return whens
        return []

    def trailing(self, clause: Clause) -> list[When]:
        count, end = len(clause.series), self.calendar.current.end
        tokens = clause.after
        stops = (Kind.STOP, Kind.PARTS, Kind.CONTRAST, *((Kind.COMMA,) if self.grammar.is_chinese else ()))
        tokens = tokens[: next((index for index, token in enumerate(tokens) if token.kind in stops), None)]
        if self.grammar.is_chinese and (
            not tokens or tokens[0].kind is not Kind.TIME or tokens[0].end == tokens[-1].end
        ):
            return []
        named_before = bool(self.leading(clause.before, []))
        options = []
        for series, whens in self._periods(tokens):
            between = self.folded[clause.series[-1].end : series[0].start]
            aside = self.grammar.relative_clause.search(between) is not None
            if len(whens) == count > 1:
                return whens
            if self.grammar.is_chinese and whens[0].nature != "stock":
                continue
            if (whens[0].start > end and whens[0].start != whens[0].end) or (
                aside and (named_before or whens[0].is_event)
            ):
                continue
            if not (named_before and whens[0].is_event):
                options.append(whens)
        return options[0] if options else []

    def is_local(self, clause: Clause) -> bool:
        """Whether the clause's time is for its own amount alone, as in 较上年的100元 or a bracket's "2023: 100"."""
        series = time_series(clause.before, self.folded, self.grammar)
        return (
            bool(series)
            and self.grammar.owns_amount.match(self.folded, series[-1][-1].end) is not None
            and (self.folded[series[-1][-1].end] != ":" or self.folded[series[-1][0].start - 1] == "(")
            and len(clause.before) > 3
        )
