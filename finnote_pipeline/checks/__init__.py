"""The sums inside a table. docs/checks.md says how they are found and what `passed` means."""

from decimal import Decimal

from finnote_pipeline.checks.evidence import Finding, Trial, judge
from finnote_pipeline.checks.blocks import carrying_amounts, group_totals, identities
from finnote_pipeline.checks.lines import PLACES, Axis, Line, section_to_axes
from finnote_pipeline.checks.parts import fold_parts
from finnote_pipeline.checks.readings import Strength
from finnote_pipeline.checks.totals import fold_totals
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.vocabulary import words

_Sums = tuple[Axis, list[Finding]]
_BALANCES = (
    "roll_forward",
    "net_of_allowance",
    "identity",
)  # these are summed over items in their turn, so they are no totals


def check_table(sections: list[Section]) -> list[Check]:
    """The checks of one table's sections. Also sets `is_total` on their facts."""
    checks: list[Check] = []
    for section in sections:
        if len(section.facts) < 2 or section.table.method == "prose":
            continue
        for axis, findings in _read_section(section):
            _mark_totals(axis, findings)
            for finding in findings:
                for lane, trial in finding.judged.items():
                    if finding.vouched(lane):
                        checks.append(_check(finding, lane, trial, axis, len(checks)))
    return checks


def _read_section(section: Section) -> list[_Sums]:
    """A sum found by arithmetic alone may be chance. If stated sums hold better without those, they go."""
    read = _read_axes(section, marked_only=False)
    if any(_stated_failures(findings) for _, findings in read):
        again = _read_axes(section, marked_only=True)
        read = [min(pair, key=lambda sums: _stated_failures(sums[1])) for pair in zip(read, again, strict=True)]
    return read


def _read_axes(section: Section, *, marked_only: bool) -> list[_Sums]:
    down, across = section_to_axes(section)
    down.marked_only = across.marked_only = marked_only
    down_sums = _find_sums(down)
    across.net_lanes = frozenset(line.position for line in down.lines if _prints_no_movements(line))
    across.total_lanes = frozenset(line.position for line in down.lines if line.label.role in ("total", "subtotal"))
    return [(down, down_sums), (across, _find_sums(across))]


def _prints_no_movements(row: Line) -> bool:
    return row.settled or row.label.block == "net" or words("totals.current_part").search(row.label.text) is not None


def _stated_failures(findings: list[Finding]) -> int:
    stated = [finding for finding in findings if finding.claim.strength is Strength.STATED]
    return sum(not trial.holds for finding in stated for trial in finding.judged.values())


def _find_sums(axis: Axis) -> list[Finding]:
    apart = group_totals(axis) if axis.across else carrying_amounts(axis)
    findings = [finding for claim in apart if (finding := judge(claim))]
    for finding in findings:
        finding.claim.total.settled = not axis.across
    named = [finding for claim in identities(axis) if (finding := judge(claim))]
    for finding in named:
        finding.claim.total.settled |= (
            len(finding.members) > 1 and not axis.across and axis.statement == "income_statement"
        )
    lines, parts = fold_parts(axis)
    findings += parts + fold_totals(lines, axis)
    return findings + named


def _mark_totals(axis: Axis, findings: list[Finding]) -> None:
    totals = [finding.claim.total for finding in findings if finding.claim.kind not in _BALANCES]
    for line in totals + [line for line in axis.lines if line.label.role in ("total", "subtotal")]:
        for amount in line.printed.values():
            amount.facts[0][0].is_total = True


def _check(finding: Finding, lane: int, trial: Trial, axis: Axis, number: int) -> Check:
    line = finding.claim.total
    amount = line.printed.get(lane)
    total = amount.facts[0][0] if amount else None
    addends = [(fact, own * sign) for addend, sign in finding.vouched(lane) for fact, own in addend.facts]
    members = [fact for fact, _ in addends] + ([total] if total else [])
    slack = sum(addend.slack for addend, _ in trial.addends) + (amount.slack if amount else 0)
    return Check(
        f"{members[-1].table_id}-s{number}",
        members[-1].table_id,
        finding.claim.kind,
        f"{line.name or 'unlabelled total'} ({axis.lane_names[lane]})",
        members[-1].page,
        total.fact_id if total else None,
        tuple((fact.fact_id, sign) for fact, sign in sorted(addends, key=lambda it: (it[0].row, it[0].column))),
        expected=sum((sign * (fact.value or 0) for fact, sign in addends), Decimal(0)),
        printed=(total and total.value) or Decimal(0),
        tolerance=Decimal(slack).scaleb(-PLACES).normalize(),
        blames=None if trial.holds else _blames(finding, lane, members),
    )


def _blames(finding: Finding, lane: int, members: list[Fact]) -> tuple[str, ...] | None:
    """A malformed number explains a failure. Otherwise every number that could have caused it is blamed."""
    malformed = tuple(fact.fact_id for fact in members if fact.value is None)
    suspects = [fact for line in finding.suspects() if lane in line.amounts for fact, _ in line.amounts[lane].facts]
    return malformed or (tuple(fact.fact_id for fact in members + suspects) if suspects else None)
