"""The sums inside a table. docs/checks.md says how they are found and what `passed` means."""

from finnote_pipeline.checks.evidence import Finding
from finnote_pipeline.checks.lines import Axis
from finnote_pipeline.checks.records import finding_to_checks
from finnote_pipeline.checks.sideways import side_by_side
from finnote_pipeline.checks.sums import section_to_findings
from finnote_pipeline.model.fact import Check
from finnote_pipeline.model.section import Section

_NO_TOTALS = (
    "roll_forward",
    "net_of_allowance",
    "identity",
    "difference",
)  # balances are summed over items in their turn


def check_table(sections: list[Section]) -> list[Check]:
    """The checks of one table's sections. Also sets `is_total` on their facts."""
    checks: list[Check] = []
    for section in side_by_side(sections):
        if len(section.facts) > 1:
            for axis, findings in section_to_findings(section):
                _mark_totals(axis, findings)
                for finding in findings:
                    checks += finding_to_checks(finding, axis, len(checks))
    return checks


def _mark_totals(axis: Axis, findings: list[Finding]) -> None:
    totals = [finding.claim.total for finding in findings if finding.claim.kind not in _NO_TOTALS]
    for line in totals + [line for line in axis.lines if line.is_called_total]:
        for amount in line.printed.values():
            amount.facts[0][0].is_total = True
