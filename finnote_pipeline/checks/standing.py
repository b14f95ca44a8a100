"""Where a subtotal is left blank in a lane, its parts stand in for it in the sums above it."""

from finnote_pipeline.checks.evidence import Finding
from finnote_pipeline.checks.lines import Amount


def stand_in(finding: Finding) -> None:
    total, members = finding.claim.total, finding.members
    blank = {lane for line, _ in members for lane in line.amounts}.difference(total.amounts, finding.judged)
    if blank:
        total.amounts = dict(total.amounts)
    for lane in blank:
        parts = [(line.amounts[lane], sign) for line, sign in members if lane in line.amounts]
        total.amounts[lane] = Amount(
            sum(amount.value * sign for amount, sign in parts),
            sum(amount.slack for amount, _ in parts),
            parts[0][0].unit,
            tuple((fact, own * sign) for amount, sign in parts for fact, own in amount.facts),
        )
