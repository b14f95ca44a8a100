"""Sum, largest, smallest, count and change: exact arithmetic on cells that look-ups have picked."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import combinations

from msgspec.structs import replace

from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.questions.answers import Answer, Operation
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.questions.labelled_facts import LabelledFact
from finnote_pipeline.questions.lookup import MARGIN, CellQuery, agree, decide, rank, same_line, unsure
from finnote_pipeline.questions.matching import FactMatch, FactMatcher
from finnote_pipeline.questions.terms import question_terms

MOST_CONJUNCTIONS = 6
OTHER_SECTION = 1.0
BREAKDOWN_REACH = 3.0  # how much more than the best match a note's total may cost, and still be its breakdown


def change(company: CompanyFacts, query: CellQuery, earlier: AskedPeriod) -> Answer:
    """The earlier figure is the later one's own comparative where there is one, so that both are on one basis."""
    later = decide(rank(company, query))
    if later.doubt:
        return later
    [new] = later.sources
    matches = [match for match in rank(company, query._replace(period=earlier)) if same_line(match.entry, new)]
    same_table = [match for match in matches if match.entry.fact.table_id == new.fact.table_id]
    same_report = [match for match in matches if match.entry.report is new.report]
    before = decide(same_table or same_report or matches)
    if before.value is None or later.value is None:
        return Answer(doubt=f"for the earlier period, {before.doubt}", sources=[new, *before.sources])
    return Answer("change", later.value - before.value, [new, *before.sources])


def sum_over_periods(company: CompanyFacts, query: CellQuery, periods: list[AskedPeriod]) -> Answer:
    answers = [decide(rank(company, query._replace(period=period))) for period in periods]
    return next((answer for answer in answers if answer.doubt), None) or _add(company, [a.sources[0] for a in answers])


def sum_of_items(company: CompanyFacts, query: CellQuery, text: str) -> Answer:
    """Labels have conjunctions of their own, so each way of cutting the list is tried, fewest cuts first.

    Each item must be named in full, or the "cash" of "cash and cash equivalents" would pass for one.
    """

    @cache
    def matches(item: str) -> list[FactMatch]:
        return rank(company, query._replace(terms=question_terms(item), most_unnamed=0.0))

    for items in _cuttings(text):
        for anchor_at in (0, len(items) - 1):
            others = items[:anchor_at] + items[anchor_at + 1 :]
            if not (anchor := decide(matches(items[anchor_at]))).doubt:
                siblings = [_sibling(company, anchor.sources[0], item) for item in others]
                if all(siblings):
                    return _add(company, [*anchor.sources, *filter(None, siblings)])
        answers = [decide(matches(item)) for item in items]
        if not any(answer.doubt for answer in answers) and _stand_apart([answer.sources[0] for answer in answers]):
            return _add(company, [answer.sources[0] for answer in answers])
    return unsure("the items to add could not all be found; name each with its note", matches(text))


def _cuttings(text: str) -> Iterator[list[str]]:
    cuts = [match.span() for match in words("ask.conjunction").finditer(text)][:MOST_CONJUNCTIONS]
    for count in range(1, len(cuts) + 1):
        for chosen in combinations(cuts, count):
            bounds = [0, *(edge for cut in chosen for edge in cut), len(text)]
            items = [text[start:stop] for start, stop in zip(bounds[::2], bounds[1::2], strict=True)]
            if all(question_terms(item).needed for item in items):
                yield items


def _sibling(company: CompanyFacts, anchor: LabelledFact, item: str) -> LabelledFact | None:
    """The cell in the anchor's column or row that the item names. The rest of its path goes without saying."""
    fact, matcher = anchor.fact, FactMatcher(question_terms(item), most_unnamed=0.0)
    matches = []
    for entry in company.of_report(anchor.report):
        other = entry.fact
        if other.table_id != fact.table_id or other.period != fact.period or other is fact:
            continue
        if other.column_index == fact.column_index and entry.subjects:
            match = matcher.match(replace(entry, qualifiers=[], hints=entry.hints + entry.qualifiers))
        elif other.row_index == fact.row_index and entry.qualifiers:
            match = matcher.match(replace(entry, subjects=[], hints=entry.hints + entry.subjects))
        else:
            continue
        if match:
            matches.append(
                FactMatch(match.cost + OTHER_SECTION * (entry.parents != anchor.parents), entry, match.complete)
            )
    answer = decide(sorted(matches, key=lambda match: match.cost))
    return None if answer.doubt else answer.sources[0]


def _stand_apart(entries: list[LabelledFact]) -> bool:
    """A line of a statement and a row of a note are not added, as the one may hold the other."""
    return len({bool(entry.statement) for entry in entries}) == 1


def _add(company: CompanyFacts, entries: list[LabelledFact]) -> Answer:
    facts = [entry.fact for entry in entries]
    if len({fact.unit for fact in facts}) > 1 or len({fact.fact_id for fact in facts}) < len(facts):
        return Answer(doubt="these cells cannot be added: their units differ, or one is named twice", sources=entries)
    addends = {addend for fact in facts for check in company.sums_to(fact) for addend in check.addend_fact_ids}
    if len({fact.period for fact in facts}) == 1 and any(fact.fact_id in addends for fact in facts):
        return Answer(doubt="one of these cells is already a part of another", sources=entries)
    return Answer("sum", sum((fact.value for fact in facts if fact.value), Decimal()), entries)


def over_breakdown(company: CompanyFacts, query: CellQuery, operation: Operation) -> Answer:
    """The question names a total, and its items are the addends of a sum that holds, so none can be missing.

    A sum of one item only repeats the total, and the real breakdown is in another table.
    """
    matches = rank(company, query)
    complete = [match for match in matches if match.complete]
    breakdowns = [
        (match, items)
        for match in complete
        if match.cost < complete[0].cost + BREAKDOWN_REACH and len(items := _items(company, match.entry)) > 1
    ]
    if not breakdowns:
        return unsure("no total that adds up fits the question", matches)
    best, items = breakdowns[0]
    answers = [_reduce(items, operation) for match, items in breakdowns if match.cost < best.cost + MARGIN]
    if any(item.fact.reason for item in items):
        return Answer(doubt="some of the items are quarantined", sources=items)
    if not all(_same_result(answers[0], other) for other in answers):
        return unsure("several totals fit, with different items; name the table", [match for match, _ in breakdowns])
    return answers[0]


def _items(company: CompanyFacts, total: LabelledFact) -> list[LabelledFact]:
    checks = [check for check in company.sums_to(total.fact) if check.kind in ("column_total", "row_total")]
    if not checks:
        return []
    by_id = {entry.fact.fact_id: entry for entry in company.of_report(total.report)}
    across = not total.qualifiers and total.subjects and any(check.kind == "row_total" for check in checks)
    check = min(checks, key=lambda check: check.kind != ("row_total" if across else "column_total"))
    return [by_id[fact_id] for fact_id, sign in zip(check.addend_fact_ids, check.addend_signs, strict=True) if sign > 0]


def _reduce(items: list[LabelledFact], operation: Operation) -> Answer:
    if operation == "count":
        counted = [item for item in items if item.fact.value]
        return Answer(operation, Decimal(len(counted)), counted)
    # Costs that are all printed as deductions are compared by size.
    sign = -1 if all((item.fact.value or 0) <= 0 for item in items) else 1
    pick = (max if operation == "maximum" else min)(items, key=lambda item: sign * (item.fact.value or 0))
    return Answer(operation, pick.fact.value, [pick])


def _same_result(one: Answer, other: Answer) -> bool:
    return one.value == other.value or (one.operation != "count" and agree(one.sources[0].fact, other.sources[0].fact))
