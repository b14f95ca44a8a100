"""Pick the one cell that a question asks for, or say why there is none."""

from decimal import Decimal
from typing import NamedTuple

from finnote_pipeline.language.calendar import DRIFT
from finnote_pipeline.model.rounding import half_unit
from finnote_pipeline.outputs.stored import StoredFact
from finnote_pipeline.questions.answers import Answer
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.questions.labelled_facts import LabelledFact
from finnote_pipeline.questions.matching import MOST_UNNAMED, FactMatch, FactMatcher
from finnote_pipeline.questions.terms import Terms

MARGIN = 0.7  # a fact that costs less than this more than the best is its rival
MARGIN_BETWEEN_NOTES = 1.7
MOST_CANDIDATES = 6
COMPARATIVE = 0.9
NOT_PRIMARY = 0.9
OUTSIDE_ACCOUNTS = 0.8
PROSE = 0.8
OTHER_SCOPE = 2.0
FLOW_FOR_A_BALANCE = 3.0
RATIO_FOR_AN_AMOUNT = 2.0


class CellQuery(NamedTuple):
    terms: Terms
    period: AskedPeriod
    parent: bool = False
    instant: bool = False
    ratio: bool = False
    per_share: bool = False
    most_unnamed: float = MOST_UNNAMED  # the share of a label that the question may leave out


def rank(company: CompanyFacts, query: CellQuery) -> list[FactMatch]:
    matcher, matches = FactMatcher(query.terms, query.most_unnamed), []
    for entry in company.entries(query.period) if query.terms.needed else ():
        if (entry.fact.scope == "parent" or not query.parent) and (match := matcher.match(entry)):
            complete = match.complete and _is_of_the_kind_asked(entry, query)
            matches.append(match._replace(cost=match.cost + _source_cost(entry, query), complete=complete))
    return sorted(matches, key=lambda match: (round(match.cost, 2), match.entry.fact.status != "passed"))


def _is_of_the_kind_asked(entry: LabelledFact, query: CellQuery) -> bool:
    """People do ask for revenue "at the end of 2024", but any other flow is no answer to a question about a balance."""
    fact = entry.fact
    return (
        (query.parent or fact.scope != "parent")
        and (not query.per_share or fact.unit.endswith("/share") or fact.unit in ("other", "ratio"))
        and (query.ratio or fact.unit != "ratio")
        and (not query.instant or not fact.period_start or entry.statement == "income_statement")
    )


def _source_cost(entry: LabelledFact, query: CellQuery) -> float:
    fact, report = entry.fact, entry.report
    return (
        COMPARATIVE * (report.period_end is not None and report.period_end > query.period.end + DRIFT)
        + NOT_PRIMARY * (not report.is_primary)
        + OUTSIDE_ACCOUNTS * (not entry.in_accounts)
        + PROSE * (fact.source == "prose")
        + OTHER_SCOPE * (not query.parent and fact.scope != "consolidated")
        + RATIO_FOR_AN_AMOUNT * (not query.ratio and fact.unit == "ratio")
        + RATIO_FOR_AN_AMOUNT * (not query.per_share and fact.unit.endswith("/share"))
        + FLOW_FOR_A_BALANCE * (query.instant and fact.period_start is not None)
    )


def decide(matches: list[FactMatch]) -> Answer:
    complete = [match for match in matches if match.complete]
    if not complete:
        return unsure("no cell fits the whole question", matches)
    best = complete[0]
    rivals = [match for match in complete if match.cost < best.cost + _margin(best, match)]
    if matches[0].cost < best.cost - MARGIN:
        return unsure("no cell fits the whole question", matches)
    if not all(agree(best.entry.fact, rival.entry.fact) for rival in rivals):
        return unsure("several cells fit, with different figures; name the note, row or column", complete)
    published = [rival.entry for rival in rivals if not rival.entry.fact.reason]
    if not published:
        return Answer(doubt=f"the cell is quarantined: {best.entry.fact.reason}", sources=[best.entry])
    chosen = max(published, key=lambda entry: entry.fact.decimals)
    later = [match.entry for match in complete if _revises(match.entry, chosen)]
    return Answer("lookup", chosen.fact.value, [chosen], revisions=later[:1])


def _margin(best: FactMatch, other: FactMatch) -> float:
    """Where the question names no note, the same row in another note may as well be meant."""
    one, two = best.entry, other.entry
    elsewhere = one.note != two.note and one.report is two.report and one.in_accounts == two.in_accounts
    same_row = [label.key for label in one.subjects] == [label.key for label in two.subjects]
    return MARGIN_BETWEEN_NOTES if elsewhere and same_row and not best.placed else MARGIN


def unsure(doubt: str, matches: list[FactMatch]) -> Answer:
    """One candidate for each figure."""
    distinct: dict[Decimal | None, LabelledFact] = {}
    for match in matches:
        distinct.setdefault(match.entry.fact.value, match.entry)
    return Answer(
        doubt=doubt, sources=list(distinct.values())[:MOST_CANDIDATES], fits=bool(matches and matches[0].complete)
    )


def agree(one: StoredFact, other: StoredFact) -> bool:
    """The same figure, though one may be rounded, or printed as a deduction."""
    if one.value is None or other.value is None or one.unit != other.unit:
        return one is other
    rounding = half_unit(min(one.decimals, other.decimals))
    return abs(abs(one.value) - abs(other.value)) <= rounding


def same_line(one: LabelledFact, other: LabelledFact) -> bool:
    def name(entry: LabelledFact) -> tuple[object, ...]:
        labels = [*entry.subjects[:1], *entry.qualifiers, entry.note]
        return entry.fact.unit, entry.fact.scope, [label.key for label in labels]

    return name(one) == name(other)


def _revises(entry: LabelledFact, first: LabelledFact) -> bool:
    is_later = str(entry.report.period_end) > str(first.report.period_end) and not entry.fact.reason
    same_place = entry.heading.key == first.heading.key and entry.fact.column_path[1:] == first.fact.column_path[1:]
    same_sections = [label.key for label in entry.parents] == [label.key for label in first.parents]
    return is_later and same_place and same_sections and same_line(entry, first) and not agree(entry.fact, first.fact)
