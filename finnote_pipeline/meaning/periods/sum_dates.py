"""The members of a sum are of one time, or roll from one balance to the next. So a sum that holds dates them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.dates import DAY
from finnote_pipeline.language.period_words import without_years
from finnote_pipeline.meaning.periods.agreement import PLAIN_SUMS
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.period import Period
from finnote_pipeline.model.section import Section

_SUMS = (*PLAIN_SUMS, "roll_forward")
ASSUMED = ("report", "caption")  # nothing in its own row or column dates it


class _Sum(NamedTuple):
    addends: list[Fact]
    total: Fact
    end: date  # the total's


def date_by_sums(sections: list[Section], checks: list[Check], calendar: FiscalCalendar) -> None:
    for section in sections:
        if section.table.source != "table" or section.table.context.statement == "balance_sheet":
            continue
        facts = {fact.fact_id: fact for fact in section.facts.values() if fact.period_end}
        if len({fact.period_end for fact in facts.values()}) < 2:
            continue
        sums = [
            _Sum([facts[addend] for addend, _ in check.addends], facts[check.total], end)
            for check in checks
            if check.total in facts and check.total and check.kind in _SUMS and check.addends and check.holds
            if all(addend in facts for addend, _ in check.addends) and (end := facts[check.total].period_end)
        ]
        _date_rolls(section, sums, calendar)
        balances = set(_balances(section))
        for each in sums:
            _share_date(each, balances, calendar)


def _date_rolls(section: Section, sums: list[_Sum], calendar: FiscalCalendar) -> None:
    """A balance that was last year's total, and makes this year's with some flows, is an opening balance."""
    values = {
        (fact.row, without_years(fact.column_path), fact.period_end): fact.value for fact in section.facts.values()
    }
    trials: dict[tuple[int, int], list[bool]] = defaultdict(list)  # by the two rows, one for each pair of years
    for each in sums:
        for opening in _possible_openings(each):
            before = without_years(opening.column_path), calendar.year_start(each.end) - DAY
            if (carried := values.get((each.total.row, *before))) is not None:
                is_moved = values.get((opening.row, *before)) != carried  # else it was last year's only item
                trials[opening.row, each.total.row].append(carried == opening.value and is_moved)
    for each in sums:
        for opening in _possible_openings(each):
            if all(trials.get((opening.row, each.total.row), [False])):
                start = next(addend.period_start for addend in each.addends if addend.period_start)
                opening.redate(Period("instant", None, start - DAY), "sum")
                each.total.redate(Period("instant", None, each.end), "sum")


def _possible_openings(each: _Sum) -> list[Fact]:
    """The first or last addend, where it alone is a balance and has the total's date."""
    balances = [addend for addend in each.addends if not addend.period_start]
    if len(balances) != 1 or len(each.addends) < 2 or any(addend.period_end != each.end for addend in each.addends):
        return []
    ends = each.addends[0], each.addends[-1]
    (opening,) = balances
    is_open = opening in ends and opening.row != each.total.row and not opening.is_total
    return [opening] if is_open and opening.basis.period != "row" else []


def _balances(section: Section) -> Iterator[str]:
    """The ids of the facts that may open a roll-forward, and so be of an earlier day than their total."""
    rows = {row.index for row in section.rows if row.edge}
    columns = {column.index for column in section.columns if column.edge == "opening"}
    return (fact.fact_id for (row, column), fact in section.facts.items() if row in rows or column in columns)


def _share_date(each: _Sum, balances: set[str], calendar: FiscalCalendar) -> None:
    """A bare "Total" under last year's rows is last year's, and so are the charges that make last year's balance."""
    members = [*each.addends, each.total]
    undated = [fact for fact in members if fact.basis.period in ASSUMED]
    dated = [fact for fact in members if fact.basis.period not in ASSUMED]
    ends = {fact.period_end for fact in dated}
    if len(ends) != 1 or (end := ends.pop()) is None:
        return
    if each.total in undated and (len(undated) > 1 or any(fact.fact_id in balances for fact in dated)):
        return
    start = next((fact.period_start for fact in dated if fact.period_start), calendar.year_start(end))
    for fact in undated:
        if fact.period_end != end and not _spans(fact, end):
            fact.redate(Period(fact.period_type, fact.period_start and start, end), "sum")


def _spans(fact: Fact, day: date) -> bool:
    """A year's total may be made of one month, where the others are dashes."""
    return fact.period_start is not None and fact.period_end is not None and fact.period_start <= day <= fact.period_end
