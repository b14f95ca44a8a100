"""From an extraction to a verdict."""

import hashlib
from collections.abc import Iterable, Iterator

from finnote_pipeline.gate.frames import facts_frame, report_frame, sums_frame
from finnote_pipeline.gate.suites import FailedExpectation, Suites
from finnote_pipeline.gate.verdict import QueueItem, Reviewed, Verdict, describe, holds
from finnote_pipeline.meaning.units.declared import GUESSED
from finnote_pipeline.model.fact import Check, Extraction, Fact


def judge(reviewed: Reviewed, suites: Suites) -> Verdict:
    extraction = reviewed.extraction
    facts, checks = extraction.facts, extraction.checks
    sum_failures = suites.run("sums", sums_frame(checks)) if checks else []
    fact_failures = suites.run("facts", facts_frame(facts)) if facts else []

    # The suite decides what is held back. A sum that does not add up has failed whatever the suite says.
    refused = _failed_checks(checks, [failure for failure in sum_failures if not failure.is_warning])
    warned = _failed_checks(checks, [failure for failure in sum_failures if failure.is_warning])
    failed = refused | {check.check_id: check for check in checks if not holds(check)}
    binding = [check for check in failed.values() if not check.advisory]
    holding_back = {check_id: check for check_id, check in refused.items() if not check.advisory}
    vouched = _members_of(check for check in checks if not check.advisory and check.check_id not in failed)

    held: dict[str, QueueItem] = {}
    for item in _held_back(facts, list(holding_back.values()), vouched, fact_failures):
        held.setdefault(item.item_id, item)
    accepted = {fact.fact_id for fact in facts if fact.fact_id in reviewed.accepted and fact.value is not None}
    quarantined = {fact_id: item.message for fact_id, item in held.items() if fact_id not in accepted}
    quarantined |= reviewed.rejected

    statuses = dict.fromkeys(vouched - _members_of(binding), "passed")
    statuses |= {fact_id: "failed" for check in binding for fact_id in _blamed(check)}
    statuses |= dict.fromkeys(accepted, "accepted") | dict.fromkeys(quarantined, "failed")

    undecided = {check.check_id for check in binding if not accepted.issuperset(_blamed(check))}
    report_failures = suites.run("report", report_frame(extraction, undecided, len(quarantined)))
    overall = [failure for failure in sum_failures + fact_failures if failure.rows is None] + report_failures
    reasons = [dispute for dispute in extraction.profile.disputes if dispute not in reviewed.settled]
    reasons += [f"expected that {failure.expectation}" for failure in overall if not failure.is_warning]

    differing = {check_id: check for check_id, check in (warned | failed).items() if check_id not in holding_back}
    queue = [*held.values(), *_doubts(extraction, differing.values(), fact_failures, overall)]
    decided = accepted | reviewed.rejected.keys() | reviewed.settled
    queue = [item for item in queue if item.item_id not in decided]
    statuses = dict(sorted(statuses.items()))  # they come from sets, whose order differs from process to process
    return Verdict("; ".join(reasons) or None, sorted(failed), quarantined, statuses, queue, reviewed.chosen_at)


def _failed_checks(checks: list[Check], failures: list[FailedExpectation]) -> dict[str, Check]:
    rows = sorted({row for failure in failures for row in failure.rows or ()})
    return {checks[row].check_id: checks[row] for row in rows}


def _members_of(checks: Iterable[Check]) -> set[str]:
    return {fact_id for check in checks for fact_id in check.members}


def _blamed(check: Check) -> Iterable[str]:
    return check.members if check.blames is None else check.blames


def _held_back(
    facts: list[Fact], failed: list[Check], vouched: set[str], failures: list[FailedExpectation]
) -> Iterator[QueueItem]:
    """Each reason to hold a fact back, the most telling first."""
    by_id = {fact.fact_id: fact for fact in facts}
    yield from (_about(fact, "doubtful_fact", fact.doubt) for fact in facts if fact.doubt)
    for check in failed:
        yield from (_about(by_id[fact_id], "failed_sum", describe(check), check) for fact_id in _blamed(check))
    for failure in failures:
        if not failure.is_warning:
            for fact in (facts[row] for row in failure.rows or ()):
                yield _about(fact, "failed_expectation", f"expected that {failure.expectation}{_remark(fact)}")
    for fact in facts:
        if fact.needs_sum and fact.fact_id not in vouched:
            yield _about(fact, "needs_sum", "the reading is unsure, and no sum that holds vouches for it")


def _remark(fact: Fact) -> str:
    """A figure that has a currency, and yet no source for it, was doubted as money."""
    is_doubted = fact.unit.currency and fact.basis.scale == fact.basis.currency == GUESSED
    return "; it may be a count or a rate, and no money" if is_doubted else ""


def _about(fact: Fact, code: str, message: str, check: Check | None = None) -> QueueItem:
    check_id = check.check_id if check else None
    return QueueItem(fact.fact_id, code, message, fact.page, fact.table_id, fact.fact_id, check_id)


def _doubts(
    extraction: Extraction,
    differing: Iterable[Check],
    fact_failures: list[FailedExpectation],
    overall: list[FailedExpectation],
) -> Iterator[QueueItem]:
    """What a person should see although nothing is held back for it."""

    def item(code: str, message: str, page: int | None, *ids: str | None) -> QueueItem:
        identity = repr((extraction.report_id, code, message, page, ids)).encode()
        return QueueItem(hashlib.sha256(identity).hexdigest()[:16], code, message, page, *ids)

    for check in differing:
        yield item("sum_differs", describe(check), check.page, check.table_id, check.total, check.check_id)
    for other in extraction.review_items:
        yield item(other.code, other.message, other.page, other.table_id, other.fact_id)
    for page in extraction.unread:
        yield item("unread_page", page.reason, page.number)
    for failure in fact_failures:
        for fact in (extraction.facts[row] for row in failure.rows or () if failure.is_warning):
            yield item("warning", f"expected that {failure.expectation}", fact.page, fact.table_id, fact.fact_id)
    for failure in overall:
        if failure.is_warning:
            yield item("warning", f"expected that {failure.expectation}", None)
