"""Figures that add up as printed are in one unit, whatever a label such as "share options" suggested."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from finnote_pipeline.checks.evidence import Finding
from finnote_pipeline.checks.lines import SumLine
from finnote_pipeline.checks.readings import Strength
from finnote_pipeline.checks.sums import Sums, read_axes
from finnote_pipeline.meaning.units.declared import GUESSED
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section

FEWEST_BITS = {Strength.STATED: 6, Strength.RULED: 8, Strength.IMPLIED: 10}  # in the lanes that mix units
_FIRM = ("cell", "reviewer")
_NAMED = ("row", "model")  # their own label says what they measure


def unite_units(section: Section, read: list[Sums]) -> bool:
    """Give the strays among a sum's figures the unit of the rest. Says whether any changed."""
    is_mixed = len({(fact.unit, fact.scale) for fact in section.facts.values() if "%" not in fact.raw_text}) > 1
    if not (is_mixed and any(_has_open_mixed_lane(section, sums) for sums in read)):
        return False
    for unmarked in ("nothing", "sums"):  # a total may have nothing but a rule to mark it
        found = [finding for _, findings in read_axes(section, unmarked, as_printed=True) for finding in findings]
        if sum(map(_unite, found)):
            return True
    return False


def _measure(fact: Fact) -> tuple[str, int]:
    return fact.unit.code, fact.scale


def _has_open_mixed_lane(section: Section, sums: Sums) -> bool:
    """Whether a line that looks like a total adds up nothing in some lane where like figures differ in unit."""
    axis, findings = sums
    held = {(finding.claim.total, lane) for finding in findings for lane in finding.held}
    lanes = {lane for line in filter(_may_be_total, axis.lines) for lane in line.printed if (line, lane) not in held}
    measures = defaultdict(set)
    for key, fact in section.facts.items():
        if (lane := key[not axis.across]) in lanes and "%" not in fact.raw_text:
            measures[lane, fact.places].add(_measure(fact))
    return any(len(found) > 1 for found in measures.values())


def _may_be_total(line: SumLine) -> bool:
    is_named = line.label.closes_group or line.label.role == "blank" or line.edge == "closing"
    return is_named or line.is_ruled_off or line.place.last_under > line.position


def _unite(finding: Finding) -> bool:
    changes: list[tuple[Fact, Fact]] = []
    bits = 0
    for lane, trial in finding.judged.items():
        if not trial.holds:
            return False
        amounts = [*filter(None, [finding.claim.total.printed.get(lane)]), *(amount for amount, _ in trial.addends)]
        facts = [fact for amount in amounts for fact, _ in amount.facts]
        if model := _model(facts):
            strays = [fact for fact in facts if _measure(fact) != _measure(model)]
            changes += [(fact, model) for fact in strays]
            slack = sum(amount.slack for amount in amounts)
            if any(abs(amount.value) > 2 * slack for amount in amounts if amount.facts[0][0] in strays):
                bits += trial.bits
    if finding.claim.strength is Strength.POSSIBLE or bits < FEWEST_BITS[finding.claim.strength]:
        return False
    if any(fact.basis.scale in _FIRM or fact.basis.currency in _FIRM for fact, _ in changes):
        return False
    for fact, model in changes:
        fact.rescale(model.scale)
        fact.unit, fact.half_units = model.unit, model.half_units
        fact.basis = replace(fact.basis, currency="sum", scale="sum")
    return True


def _model(facts: list[Fact]) -> Fact | None:
    """The figure whose unit the others take: money or shares, and the unit of most of those that have one."""
    known = [fact for fact in facts if fact.unit.kind not in ("other", "ratio")]
    said_other = sum(fact.unit.kind == "other" and fact.basis.scale in _NAMED for fact in facts)
    if facts[0].unit.is_money and facts[0].basis.scale == "repeated" and all(f.basis.scale != "row" for f in facts):
        return facts[0]  # the sales of gas and of oil make up a total that another table prints as money
    if said_other >= len(known):  # barrels, whose total alone was taken for money
        quantities = [fact for fact in facts if fact.basis.scale != GUESSED]
        return quantities[0] if said_other == len(quantities) > 1 and len(set(map(_measure, quantities))) == 1 else None
    if len({fact.unit.currency for fact in known} - {None}) > 1:  # some do add up a list of foreign currencies
        return None
    if all(fact.unit.is_money for fact in known) and (
        said := [fact for fact in known if fact.basis.scale == "row" and fact.scale]
    ):
        return said[0]  # "Network volumes (billions)" above its parts
    counts = Counter(map(_measure, known))
    for fact in known:
        if 2 * counts[_measure(fact)] > len(known) and GUESSED not in (fact.basis.scale, fact.basis.currency):
            return fact if fact.unit.is_money or fact.unit.kind == "shares" else None
    return None
