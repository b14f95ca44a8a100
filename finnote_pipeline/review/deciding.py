"""Record a reviewer's decision on facts, tables, queue items or a whole report, and publish the report again."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from filelock import FileLock
from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.decisions import (
    FORMAT_VERSION,
    Action,
    Correction,
    Decision,
    Filing,
    anchor_of,
    append_decisions,
    filing_of,
)
from finnote_pipeline.gate.verdict import Verdict
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.profile import ProfileCorrection
from finnote_pipeline.pipeline.copies import decisions_printed_in, published_filing
from finnote_pipeline.pipeline.report import StoredReport, find_report
from finnote_pipeline.pipeline.supplied import forget_unchecked_overrides
from finnote_pipeline.review.corrections import TypedCorrection, correction_of_fact, corrections_of_table
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import loaded_records, waiting_records
from finnote_pipeline.storage.warehouse.reading import connect

_FILINGS = "SELECT report_id, company_code, company_name, period_end FROM stored_reports WHERE period_end = ?"


@dataclass(frozen=True)
class ReviewRequest:
    action: Action
    reason: str
    reviewer: str
    typed: TypedCorrection = field(default_factory=TypedCorrection)
    profile: ProfileCorrection = ProfileCorrection()  # its period is taken from `typed`

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise FinnoteError("--reason must say why")


class DecidedFacts(NamedTuple):
    facts: list[Fact]  # as they now stand
    before: Verdict
    after: Verdict


def named_report(home: Home, subjects: list[str]) -> StoredReport | None:
    """The report that is the subject; None where the subjects are facts, tables or queue items."""
    whole = [subject.strip() for subject in subjects if not _report_holding(home, subject.strip().lower())]
    if not whole:
        return None
    try:
        report = find_report(home, whole[0])
    except FinnoteError as error:
        raise FinnoteError(f"no fact, table or queue item '{whole[0]}', and {error}") from error
    if len(subjects) > 1:
        raise FinnoteError(f"'{whole[0]}' is a whole report, which is decided on its own")
    return report


def decide_report(report: StoredReport, request: ReviewRequest) -> StoredReport:
    """Correct its profile, accept it despite its disputes, choose it as primary, or undo these."""
    if request.action == "reject":
        raise FinnoteError("a whole report cannot be rejected; take it out with `finnote remove`")
    decision = _decision(report.report_id, request)
    with _reviewing(report.home, report.report_id):
        if request.action == "correct":
            decision.profile = _profile_correction(report, request)
        elif request.action == "accept":
            decision.items = report.extraction().profile.disputes
            if not decision.items:
                raise FinnoteError(f"nothing is in dispute about {report.registration.file_name} as a whole")
        elif request.action == "choose" and (blocked := report.verdict().blocked):
            raise FinnoteError(f"{report.registration.file_name} is blocked, so it cannot be primary: {blocked}")
        elif request.action == "undo":
            report = StoredReport(report.home, forget_unchecked_overrides(report.home, report.registration))
        decided = _record(report, [decision])
        decided.republish()
    return decided


def _profile_correction(report: StoredReport, request: ReviewRequest) -> ProfileCorrection:
    typed = request.typed
    if (typed.value, typed.unit, typed.scope) != (None, None, None):
        raise FinnoteError(
            "--value, --unit and --scope correct facts and tables; a report takes --currency and --scale"
        )
    correction = replace(request.profile, period_start=typed.period_start, period_end=typed.period_end)
    if correction == ProfileCorrection():
        raise FinnoteError("say what to correct, such as --company-code, --period-end, --currency or --scale")
    if typed.period_start and typed.period_start > (typed.period_end or report.profile().period_end or date.max):
        raise FinnoteError("--period-start is after the end of the period")
    return correction


def decide_facts(home: Home, subjects: list[str], request: ReviewRequest) -> DecidedFacts:
    """All the subjects are decided, or none."""
    if request.action == "choose" or request.profile != ProfileCorrection():
        raise FinnoteError("this applies to a whole report; give its file name or report_id")
    subjects = list(dict.fromkeys(subject.strip().lower() for subject in subjects))
    report_id, *others = {_report_holding(home, subject) or "" for subject in subjects}
    if others:
        raise FinnoteError("these ids are of several reports; decide one report at a time")
    with _reviewing(home, report_id):
        report = find_report(home, report_id)
        if (loaded_records(home) or {}).get(report.report_id) != report.record:
            name = report.registration.file_name
            raise FinnoteError(f"the warehouse is behind on {name}, so its ids may have moved; run `finnote rebuild`")
        before = report.verdict()
        chosen = {subject: _facts_of(report, subject, request.action) for subject in subjects}
        decisions = [each for subject, facts in chosen.items() for each in _decisions(report, subject, facts, request)]
        decided = _record(report, decisions)
    for copy in _copies_of(report):
        with _reviewing(home, copy.report_id):
            if shared := decisions_printed_in(copy.extraction(), decisions):
                _record(copy, shared).republish()
    decided.republish()
    anchors = {(anchor.page, anchor.box) for decision in decisions for anchor in decision.anchors}
    ids = {fact.fact_id for facts in chosen.values() for fact in facts if (fact.page, anchor_of(fact).box) in anchors}
    facts = [fact for fact in decided.reviewed.extraction.facts if fact.fact_id in ids]
    return DecidedFacts(facts, before, decided.verdict())


def _reviewing(home: Home, report_id: str) -> FileLock:
    return FileLock(home.scratch(f"{report_id}.review.lock"))


def _record(report: StoredReport, decisions: list[Decision]) -> StoredReport:
    path = report.store.decisions(report.report_id)
    report.store.write(path, append_decisions(report.store.read(path) or b"", decisions))
    return StoredReport(report.home, report.registration)


def _copies_of(report: StoredReport) -> list[StoredReport]:
    """The other files of its company and period. One that is ingested later finds the decisions by itself."""
    filing, records = filing_of(report.reviewed.extraction.profile), report.store.records()
    with connect(report.home.warehouse) as db:
        same = {
            row[0] for row in db.execute(_FILINGS, [filing.period_end]).fetchall() if filing.matches(Filing(*row[1:]))
        }
    waiting = waiting_records(report.home).items()
    same |= {report_id for report_id, record in waiting if filing.matches(published_filing(report.store, record))}
    return [find_report(report.home, other) for other in sorted(same & records.keys() - {report.report_id})]


def _report_holding(home: Home, subject: str) -> str | None:
    """Ids of facts and tables begin with their report's."""
    report_id, dash, _ = subject.partition("-")
    if report_id.isalnum() and home.store.registration(report_id).exists():
        return report_id if dash else None
    if not home.warehouse.exists():
        return None
    with connect(home.warehouse) as db:
        found = db.execute("SELECT report_id FROM review_queue WHERE item_id = ?", [subject]).fetchone()
    return str(found[0]) if found else None


def _facts_of(report: StoredReport, subject: str, action: Action) -> list[Fact]:
    facts = [fact for fact in report.reviewed.extraction.facts if subject in (fact.fact_id, fact.table_id)]
    if not facts:
        if not any(item.item_id == subject for item in report.verdict().queue):
            raise FinnoteError(f"no fact, table or queue item '{subject}' in {report.registration.file_name}")
        if action != "accept":
            raise FinnoteError(f"'{subject}' is a remark, which can only be accepted; name its fact_id or table_id")
    elif action == "accept" and facts[0].table_id == subject:
        # What passed keeps its better status, and what was rejected stays so.
        waiting = {name for name, status in report.verdict().statuses.items() if status == "failed"}
        waiting -= report.reviewed.rejected.keys()
        return [fact for fact in facts if fact.fact_id in waiting and fact.value is not None]
    elif action == "accept" and facts[0].value is None:
        raise FinnoteError(f"{facts[0].raw_text} is malformed, so it has no value to accept; correct or reject it")
    return facts


def _decisions(report: StoredReport, subject: str, facts: list[Fact], request: ReviewRequest) -> list[Decision]:
    """One, or for a table one for each group of its numbers that is corrected alike."""
    profile = report.reviewed.extraction.profile
    decision = _decision(subject, request, filing=filing_of(profile))
    if request.action != "correct":
        remarks = [item for item in report.verdict().queue if item.item_id != item.fact_id and request.action != "undo"]
        settled = [item.item_id for item in remarks if subject in (item.item_id, item.table_id, item.fact_id)]
        return [replace(decision, anchors=list(map(anchor_of, facts)), items=settled)]
    if facts[0].table_id == subject:
        groups: dict[Correction, list[Fact]] = corrections_of_table(request.typed, facts)
    else:
        groups = {correction_of_fact(request.typed, facts[0], profile.decimal_comma): facts}
    return [replace(decision, anchors=list(map(anchor_of, each)), correction=how) for how, each in groups.items()]


def _decision(subject: str, request: ReviewRequest, **fields: Any) -> Decision:
    reason = request.reason.strip()
    return Decision(FORMAT_VERSION, request.action, reason, request.reviewer, datetime.now(UTC), subject, **fields)
