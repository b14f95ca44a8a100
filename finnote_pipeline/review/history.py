"""A report's decisions as a person reads them: one entry for each command or form."""

from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from msgspec import to_builtins

from finnote_pipeline.gate.decisions import Decision, in_force, read_decisions
from finnote_pipeline.pipeline.report import StoredReport


class LogEntry(NamedTuple):
    decision_id: str
    made_at: datetime
    reviewer: str
    action: str
    subjects: list[str]
    numbers: int
    change: str
    reason: str
    is_in_force: bool


def history(report: StoredReport) -> list[LogEntry]:
    """Oldest first."""
    if report.outcome():
        decisions = report.decisions()
    else:  # listing them is no reason to read a stale report again
        decisions = read_decisions(report.store.read(report.store.decisions(report.report_id)) or b"", report.report_id)
    standing = {decision.key for decision in in_force(decisions)}
    entries = []
    for key, together in groupby(decisions, key=lambda decision: decision.key):
        first, *_ = lines = list(together)
        entries.append(
            LogEntry(
                first.id_in(report.report_id),
                first.decided_at,
                first.reviewer,
                first.action,
                list(dict.fromkeys(line.subject for line in lines)),
                len({(anchor.page, anchor.box) for line in lines for anchor in line.anchors}),
                "; ".join(filter(None, dict.fromkeys(map(_change, lines)))),
                first.reason,
                key in standing,
            )
        )
    return entries


def _change(decision: Decision) -> str:
    changed = to_builtins(decision.correction or decision.profile) or {}
    return ", ".join(f"{name} {' > '.join(value) if name == 'heading' else value}" for name, value in changed.items())
