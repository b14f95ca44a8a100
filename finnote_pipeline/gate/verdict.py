"""What goes into the gate and what comes out."""

from datetime import datetime

from msgspec import Struct

from finnote_pipeline.model.fact import Check, Extraction


class Reviewed(Struct):
    """An extraction with its reviewers' decisions applied."""

    extraction: Extraction
    accepted: frozenset[str] = frozenset()  # facts that are published whatever the sums say
    rejected: dict[str, str] = {}  # facts that are held back for good, and why
    settled: frozenset[str] = frozenset()  # review items and disputes that need a person no longer
    chosen_at: datetime | None = None  # when a reviewer chose the report as primary


class QueueItem(Struct, array_like=True):
    item_id: str
    code: str
    message: str
    page: int | None = None
    table_id: str | None = None
    fact_id: str | None = None
    check_id: str | None = None


class Verdict(Struct):
    blocked: str | None  # why nothing of the report may be published
    failed_checks: list[str]
    quarantined: dict[str, str]  # fact_id and reason
    statuses: dict[str, str]  # passed, failed or accepted; a fact that is left out is unchecked
    queue: list[QueueItem]
    chosen_at: datetime | None = None


def holds(check: Check) -> bool:
    return abs(check.printed - check.expected) <= check.tolerance


def describe(check: Check) -> str:
    if check.is_conflict:
        return f"on page {check.page}, {check.label}"
    if not check.addends:  # a cross-check of meaning
        return f"on page {check.page}, {check.label}"
    return f"{check.label} on page {check.page} is printed as {check.printed:,f} but works out to {check.expected:,f}"
