"""Balances add up to a balance and flows to a flow, so a sum that holds outvotes a misjudged label."""

from collections import Counter, defaultdict
from datetime import date

from finnote_pipeline.language.dates import DAY
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.section import Column, Section

PLAIN_SUMS = ("column_total", "row_total")
MOST_ODD = 1 / 3  # of a sum's members
MOST_ODD_BETWEEN_BALANCES = 1 / 4  # with more, it may be a roll-forward whose balances have no dates
_JUDGED = ("column", "balances", "caption", "report", "repeated")  # a row's own date, and a reviewer's, stand


def agree_on_natures(sections: list[Section], checks: list[Check]) -> None:
    for section in sections:
        if section.table.source == "table" and section.table.context.statement in (None, "equity"):
            _find_balances(section)
    facts = {
        fact.fact_id: fact
        for section in sections
        if section.table.source == "table" and not section.table.context.statement
        for fact in section.facts.values()
    }
    balances = {column.index for section in sections for column in section.columns if _is_called_a_balance(column)}
    if len({fact.period_type for fact in facts.values()}) > 1:
        sure = {fact_id for section in sections for fact_id in section.sure}
        for check in checks:
            if check.kind in PLAIN_SUMS and check.holds and all(member in facts for member in check.members):
                members = [facts[member] for member in check.members]
                if check.kind == "row_total" and members[-1].column in balances:
                    continue  # a year's movements, with a dash for the opening balance
                is_led = check.kind == "column_total" and sure.intersection(check.members) == {check.total}
                (_follow_total if is_led else _outvote)(members)
        for check in checks:
            if check.total and check.holds and all(member in facts for member in check.members):
                _close_balance(facts[check.total], [facts[addend] for addend, _ in check.addends])


def _find_balances(section: Section) -> None:
    """A row that is the same for three months as for six, in both years, is a balance at their end."""
    by_end: dict[int, dict[date | None, list[Fact]]] = defaultdict(lambda: defaultdict(list))
    for (row, _), fact in section.facts.items():
        if fact.period_start and fact.unit.is_money and fact.basis.period in _JUDGED:
            by_end[row][fact.period_end].append(fact)
    for ends in by_end.values():
        pairs = [pair for pair in ends.values() if len(pair) == 2 and pair[0].period_start != pair[1].period_start]
        if len(pairs) == len(ends) > 1 and all(one.value == other.value and one.value for one, other in pairs):
            for fact in (fact for pair in pairs for fact in pair):
                fact.period_type, fact.period_start = "instant", None


def _is_called_a_balance(column: Column) -> bool:
    return any(read_time(text).edge for text in column.path[-1:])


def _close_balance(total: Fact, addends: list[Fact]) -> None:
    """An opening balance and its movements make the closing one, though its row has no label."""
    if total.period_start and total.basis.period in _JUDGED and len(addends) > 1:
        first, last = addends[0], addends[-1]
        is_opening = first.period_type == "instant" and first.period_end == total.period_start - DAY
        if is_opening and last.period_start == total.period_start:
            total.period_type, total.period_start = "instant", None


def _follow_total(members: list[Fact]) -> None:
    """Regions that add up to the balance sheet's total assets are balances, however many of them there are."""
    *parts, total = members
    if all(fact.period_end == total.period_end and fact.basis.period in _JUDGED for fact in members):
        for fact in parts:
            fact.period_type, fact.period_start = total.period_type, total.period_start


def _outvote(members: list[Fact]) -> None:
    votes = Counter((fact.period_start, fact.period_end) for fact in members)
    if len(votes) != 2 or len({end for _, end in votes}) > 1:
        return
    usual, count = votes.most_common(1)[0]
    model = next(fact for fact in members if (fact.period_start, fact.period_end) == usual)
    is_between_balances = members[0].period_type == members[-1].period_type == "instant"
    if len(members) - count <= len(members) * (MOST_ODD_BETWEEN_BALANCES if is_between_balances else MOST_ODD):
        for fact in members:
            if fact.basis.period in _JUDGED and fact.period_type != model.period_type:
                fact.period_type, fact.period_start = model.period_type, model.period_start
