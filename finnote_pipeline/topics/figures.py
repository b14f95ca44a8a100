"""Turn standard items into the figures that the views show, once the gate has said which facts stand.

A measure is shown for all of a breakdown's lines or for none, so that no sum over a view is too small.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import date
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Extraction, Fact
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.rounding import rounding
from finnote_pipeline.topics.breakdown import Terms, agree, amount
from finnote_pipeline.topics.definitions import topics
from finnote_pipeline.topics.statements import STATEMENTS
from finnote_pipeline.topics.strips import ScopedPeriod
from finnote_pipeline.topics.tie_outs import KIND

Status = Literal["published", "partial", "quarantined", "not_extracted", "not_found", "not_disclosed"]


class Figure(Struct):
    breakdown: int
    item: Item  # the first of those that add up to it
    value: Decimal | None  # None if it is withheld
    tolerance: Decimal
    unit: str | None
    page: int | None
    fact_ids: list[str]


class Coverage(Struct):
    """What became of one topic, scope and period of a report."""

    breakdown: int
    topic: str
    scope: str
    period_start: date | None
    period_end: date | None
    status: Status
    ties: bool | None = None
    page: int | None = None


def settle_topics(
    extraction: Extraction, quarantined: Container[str], failed_checks: Container[str]
) -> tuple[list[Coverage], list[Figure]]:
    facts = {fact.fact_id: fact for fact in extraction.facts}
    breakdowns: dict[tuple[str, ScopedPeriod], list[Item]] = defaultdict(list)
    for item in extraction.items:
        if item.role in ("leaf", "total"):
            breakdowns[item.topic, ScopedPeriod(item.scope, item.period_start, item.period_end)].append(item)
    ties: dict[tuple[str, str, date | None], bool] = {
        (check.check_id.rpartition("-")[2], fact.scope, fact.period_end): check.check_id not in failed_checks
        for check in extraction.checks
        if check.kind == KIND and (fact := facts.get(check.total or ""))
    }
    coverage, figures = [], []
    for number, ((topic, period), items) in enumerate(breakdowns.items()):
        own = list(_figures(number, items, facts, quarantined))
        held = any(item.fact_id in quarantined for item in items if item.fact_id)
        page = next((figure.page for figure in own if figure.page), None)
        tied = ties.get((topic, period.scope, period.end))
        coverage.append(Coverage(number, topic, *period, _status(topic, own, held), tied, page))
        figures += own
    return coverage + list(_absent(extraction, coverage, facts, ties)), figures


def _figures(number: int, items: list[Item], facts: dict[str, Fact], quarantined: Container[str]) -> Iterator[Figure]:
    def terms(chosen: list[Item]) -> Terms:
        return [(facts[item.fact_id], item.sign) for item in chosen if item.fact_id]

    cells: dict[tuple[int, str], list[Item]] = defaultdict(list)
    roles: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        roles[item.measure, item.role].append(item)
        if item.role == "leaf":
            cells[item.line, item.measure].append(item)
    sound = {
        measure: _stands(terms(roles[measure, "leaf"]), terms(roles[measure, "total"]), quarantined)
        for measure in {item.measure for item in items}
    }
    unit = next((fact.unit.code for fact, _ in terms(items)), None)
    for (_, measure), own in cells.items():
        members = terms(own)
        # A statement's lines are not added up, so each stands or falls alone.
        stands = _stands(members, [], quarantined) if own[0].topic in STATEMENTS else sound[measure]
        yield Figure(
            number,
            own[0],
            amount(members) if stands else None,
            rounding(fact for fact, _ in members),
            members[0][0].unit.code if members else unit,
            members[0][0].page if members else None,
            [fact.fact_id for fact, _ in members if fact.fact_id not in quarantined],
        )


def _stands(leaves: Terms, total: Terms, quarantined: Container[str]) -> bool:
    members = [fact for fact, _ in (*leaves, *total)]
    if any(fact.fact_id in quarantined or fact.value is None for fact in members):
        return False
    return len({fact.unit for fact in members}) <= 1 and (not total or agree(leaves, total))


def _status(topic: str, figures: list[Figure], held: bool) -> Status:
    if all(figure.value is not None for figure in figures):
        names = {figure.item.name for figure in figures}
        lacks = any(names.isdisjoint(either) for either in entry("topics.main_lines").get(topic, ()))
        return "partial" if lacks else "published"
    if any(figure.value is not None and figure.fact_ids for figure in figures):
        return "partial"
    return "quarantined" if held else "not_extracted"


def _absent(
    extraction: Extraction,
    found: list[Coverage],
    facts: dict[str, Fact],
    ties: dict[tuple[str, str, date | None], bool],
) -> Iterator[Coverage]:
    """A row for each topic that has no consolidated figures for the report's own period."""
    profile = extraction.profile
    end = profile.period_end
    present = {each.topic for each in found if each.scope == "consolidated" and each.period_end == end}
    mentions = {
        item.topic: facts[item.fact_id].page
        for item in reversed(extraction.items)
        if item.role == "mention" and item.fact_id and item.scope == "consolidated" and item.period_end == end
    }
    nil = {item.topic for item in extraction.items if item.role == "nil"}
    names = [*STATEMENTS, *(topic.name for topic in topics() if topic.everywhere or profile.market == "cn")]
    for number, name in enumerate((name for name in names if name not in present), len(found)):
        status: Status = "not_disclosed" if name in nil else "not_found"
        # What stands on a page that could not be read is unknown.
        if name in mentions or (extraction.unread and name not in nil):
            status = "not_extracted"
        tied = ties.get((name, "consolidated", end))
        yield Coverage(number, name, "consolidated", None, end, status, tied, mentions.get(name))
