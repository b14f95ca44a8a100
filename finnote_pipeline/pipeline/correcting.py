"""Put corrections into facts, then work out every sum, tie-out and standard item again."""

from decimal import Decimal

from msgspec.structs import replace

from finnote_pipeline.gate.decisions import Correction, Decision
from finnote_pipeline.meaning.facts import HEADLESS, FactReader
from finnote_pipeline.model.fact import Extraction, Fact
from finnote_pipeline.model.unit import Unit
from finnote_pipeline.pipeline.tables_to_facts import conclude, read_table


def correct_facts(extraction: Extraction, corrections: dict[str, list[Decision]]) -> Extraction:
    facts = {fact.fact_id: replace(fact, is_total=False) for fact in extraction.facts}
    for fact_id, decisions in corrections.items():
        facts[fact_id] = _corrected(facts[fact_id], decisions, extraction)
    reader = FactReader(extraction.profile, extraction.tables)
    return conclude(extraction, [read_table(table, reader, lambda f: facts[f.fact_id]) for table in extraction.tables])


def _corrected(fact: Fact, decisions: list[Decision], extraction: Extraction) -> Fact:
    scale = fact.scale
    figure = None if fact.value is None else fact.value.scaleb(-scale)
    places = fact.decimals + scale
    for decision in decisions:
        change = decision.correction or Correction()
        if change.figure is not None:
            figure, places = change.figure, _places(change.figure)
            fact = replace(fact, needs_sum=False, doubt=fact.doubt if fact.doubt == HEADLESS else "")
        if change.scale is not None:
            scale = change.scale
        if change.period_end:
            fact = _dated(fact, change, extraction)
        note = f"corrected by {decision.reviewer}: {decision.reason}"
        evidence = f"{fact.evidence}; {note}" if fact.evidence else note
        unit = Unit.from_code(change.unit) if change.unit else fact.unit
        given = {"currency": change.unit, "scale": change.scale, "period": change.period_end, "scope": change.scope}
        basis = replace(fact.basis, **{part: "reviewer" for part, value in given.items() if value is not None})
        fact = replace(fact, unit=unit, scope=change.scope or fact.scope, basis=basis, evidence=evidence)
    return replace(
        fact, value=None if figure is None else figure * Decimal(10) ** scale, scale=scale, decimals=places - scale
    )


def _places(figure: Decimal) -> int:
    return len(f"{figure:f}".partition(".")[2])


def _dated(fact: Fact, change: Correction, extraction: Extraction) -> Fact:
    start, end = extraction.profile.period_start, change.period_end
    return replace(
        fact,
        period_type="duration" if change.period_start else "instant",
        period_start=change.period_start,
        period_end=end,
        is_comparative=bool(start and end and end < start),
        doubt="" if fact.doubt == HEADLESS else fact.doubt,
    )
