"""Put corrections into facts, then work out every sum, tie-out and standard item again."""

from decimal import Decimal

from msgspec.structs import replace

from finnote_pipeline.gate.applying import with_remark
from finnote_pipeline.gate.decisions import Correction, Decision
from finnote_pipeline.meaning.doubts import HEADLESS, NO_CURRENCY, UNLABELLED
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.meaning.units.declared import GUESSED
from finnote_pipeline.meaning.units.share_counts import TOO_MANY
from finnote_pipeline.model.fact import Extraction, Fact
from finnote_pipeline.model.table import Rewording, Table
from finnote_pipeline.model.unit import Unit
from finnote_pipeline.pipeline.tables_to_facts import conclude, read_table

# A reviewer who gives that part ends the doubt.
_PART_IN_DOUBT = {HEADLESS: "period", NO_CURRENCY: "currency", TOO_MANY: "scale"}


def correct_facts(extraction: Extraction, corrections: dict[str, list[Decision]]) -> Extraction:
    facts = {fact.fact_id: fact for fact in extraction.facts}
    tables = _reworded(extraction, corrections)
    reworded = {table.table_id for table in tables if table.rewordings}

    def amend(read: Fact) -> Fact:
        stored = facts.get(read.fact_id, read)
        fact = _with_doubts(read, stored) if read.table_id in reworded else replace(stored, is_total=False)
        return _corrected(fact, corrections[fact.fact_id]) if fact.fact_id in corrections else fact

    reader = FactReader(extraction.profile, tables)
    return conclude(extraction, [read_table(table, reader, amend) for table in tables])


def _reworded(extraction: Extraction, corrections: dict[str, list[Decision]]) -> list[Table]:
    """New words may give a number another period, unit, scope or parent. Its id stays."""
    by_table: dict[str, list[Rewording]] = {}
    for fact in extraction.facts:
        for change in (decision.correction for decision in corrections.get(fact.fact_id, ())):
            if change and change.rewords:
                rewording = Rewording(fact.row, fact.column, change.label, change.heading)
                by_table.setdefault(fact.table_id, []).append(rewording)
    return [replace(table, rewordings=by_table.get(table.table_id, [])) for table in extraction.tables]


def _with_doubts(read: Fact, stored: Fact) -> Fact:
    """What a second reading of a scan found of the digits still holds."""
    doubt = read.doubt if stored.doubt in ("", HEADLESS, UNLABELLED) else stored.doubt
    return replace(read, doubt=doubt, needs_sum=stored.needs_sum, evidence=stored.evidence)


def _corrected(fact: Fact, decisions: list[Decision]) -> Fact:
    scale = fact.scale
    figure = None if fact.value is None else fact.value.scaleb(-scale)
    places = fact.places
    for decision in decisions:
        change = decision.correction or Correction()
        if change.figure is not None:
            figure, places = change.figure, _places(change.figure)
            fact = replace(fact, needs_sum=False, doubt=fact.doubt if fact.doubt in (HEADLESS, UNLABELLED) else "")
        if change.scale is not None:
            scale = change.scale
        if change.name:
            fact = replace(fact, standard_name=change.name)
        if change.period_end:
            fact = _dated(fact, change)
        fact = with_remark(fact, "relabelled" if change.rewords or change.name else "corrected", decision)
        unit = Unit.from_code(change.unit) if change.unit else fact.unit
        given = {"currency": change.unit, "scale": change.scale, "period": change.period_end, "scope": change.scope}
        if change.scale is not None and fact.basis.currency == GUESSED:
            given["currency"] = unit.currency  # it has one if the doubt was only whether it is money at all
        parts = {part: "reviewer" for part, value in given.items() if value is not None}
        doubt = "" if _PART_IN_DOUBT.get(fact.doubt) in parts else fact.doubt
        fact = replace(
            fact, unit=unit, scope=change.scope or fact.scope, basis=replace(fact.basis, **parts), doubt=doubt
        )
    return replace(
        fact, value=None if figure is None else figure * Decimal(10) ** scale, scale=scale, decimals=places - scale
    )


def _places(figure: Decimal) -> int:
    return len(f"{figure:f}".partition(".")[2])


def _dated(fact: Fact, change: Correction) -> Fact:
    return replace(
        fact,
        period_type="duration" if change.period_start else "instant",
        period_start=change.period_start,
        period_end=change.period_end,
    )
