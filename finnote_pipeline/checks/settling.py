"""Write back on a section what its sums have settled: each total's addends, and the rows' parents and paths."""

from collections.abc import Iterator

from finnote_pipeline.checks.evidence import Finding
from finnote_pipeline.checks.lines import SumAxis
from finnote_pipeline.meaning.hierarchy import is_period_heading
from finnote_pipeline.model.section import Place, Row, Section, Sum

# Balances and net amounts are summed over items in their turn, so a plain sum must not leave them out.
_NO_TOTALS = ("roll_forward", "net_of_allowance", "identity", "difference")


def settle(section: Section, axis: SumAxis, findings: list[Finding]) -> None:
    for line in axis.lines:
        line.place.sums = ()
    for finding in findings:
        claim = finding.claim
        for reading, lanes in finding.lanes_by_reading().items():
            signs = {line.position: sign for line, sign in zip(claim.lines, reading.signs, strict=False)}
            inner = (axis.insets[lane] for lane in lanes if lane in axis.insets)
            claim.total.place.sums += (Sum(claim.kind, signs, frozenset([*lanes, *inner])),)
    totals = [finding.claim.total for finding in findings if finding.claim.kind not in _NO_TOTALS]
    for line in totals + [line for line in axis.lines if line.is_called_total]:
        for amount in line.printed.values():
            amount.facts[0][0].is_total = True
    places: dict[int, Place] = {column.index: column for column in section.columns if axis.across}
    places |= {line.position: line.place for line in axis.lines}
    moved = [_settle_parents(finding, places) for finding in findings if finding.held]
    if any(moved) and not axis.across:
        section.set_row_paths()


def _settle_parents(finding: Finding, places: dict[int, Place]) -> bool:
    """Parts stand under their total, and no line of a sum stands under an addend. Says whether any line moved."""
    total, moved = finding.claim.total, False
    addends = {line.position for line, _ in finding.members if not line.printed.keys().isdisjoint(finding.held)}
    adopts = _are_its_parts(finding)
    for place in (places[position] for position in sorted({total.position, *addends})):
        before = parent = place.parent
        while parent is not None:
            if parent in addends:
                place.parent = places[parent].parent
            parent = places[parent].parent
        if adopts and place.index > total.position and (place.parent is None or place.parent < total.position):
            place.parent = total.position
        moved |= place.parent != before
    return _lift_total(total.place, addends, places) or moved


def _lift_total(total: Place, addends: set[int], places: dict[int, Place]) -> bool:
    """A grand total, or a net amount, follows the last group of its addends and is no member of it."""
    before = total.parent
    while total.parent is not None and total.edge is None and not _dates_rows(places[total.parent]):
        inside = [addend for addend in addends if total.parent in _ancestors(places[addend], places)]
        if not inside or len(inside) == len(addends):
            break
        total.parent = places[total.parent].parent
    return total.parent != before


def _dates_rows(place: Place) -> bool:
    return isinstance(place, Row) and is_period_heading(place)


def _ancestors(place: Place, places: dict[int, Place]) -> Iterator[int]:
    while place.parent is not None:
        yield place.parent
        place = places[place.parent]


def _are_its_parts(finding: Finding) -> bool:
    """Revenue equals the costs and the profit printed after it, yet they are no parts of it."""
    total = finding.claim.total
    if finding.claim.kind != "parts" or total.is_called_total:
        return False
    if total.place.last_under > total.position:
        return True
    alike = all(
        line.label.role == "item" and not line.bold and (total.label.deducts or not line.label.deducts)
        for line, _ in finding.members
    )
    return alike and any(trial.holds for trial in finding.judged.values())
