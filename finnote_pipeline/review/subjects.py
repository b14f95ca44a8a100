"""From the ids that a reviewer names to the decisions that are to be stored."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any

from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.causes import find_causes
from finnote_pipeline.gate.decisions import FORMAT_VERSION, Action, Decision, anchor_of, filing_of, in_force
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.profile import ProfileCorrection
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.review.corrections import TypedCorrection, corrections_of_fact, corrections_of_table


@dataclass(frozen=True)
class ReviewRequest:
    action: Action
    reason: str
    reviewer: str
    typed: TypedCorrection = field(default_factory=TypedCorrection)
    profile: ProfileCorrection = ProfileCorrection()  # its period and scale are taken from `typed`
    # The queue items of a cause that the reviewer saw and means. Another reviewer may have decided them since.
    shown: tuple[str, ...] = ()
    made_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise FinnoteError("--reason must say why")


def plan(report: StoredReport, subjects: list[str], request: ReviewRequest) -> list[Decision]:
    """Each subject is the report's id, or that of one of its facts, tables, causes, remarks or decisions."""
    if subjects == [report.report_id]:
        return [_on_report(report, request)]
    if request.action == "choose" or request.profile != ProfileCorrection():
        raise FinnoteError("this applies to a whole report; give its file name or report_id")
    return [decision for subject in subjects for decision in _on_subject(report, subject, request)]


def _on_report(report: StoredReport, request: ReviewRequest) -> Decision:
    """Correct its profile, accept it despite its disputes, choose it as primary, or undo these."""
    decision, name = _decision(report.report_id, request), report.registration.file_name
    if request.action == "reject":
        raise FinnoteError("a whole report cannot be rejected; take it out with `finnote remove`")
    if request.action == "correct":
        decision.profile = _profile_correction(report, request)
    elif request.action == "accept":
        decision.items = report.extraction().profile.disputes
        if not decision.items:
            raise FinnoteError(f"nothing is in dispute about {name} as a whole")
    elif request.action == "choose" and (blocked := report.verdict().blocked):
        raise FinnoteError(f"{name} is blocked, so it cannot be primary: {blocked}")
    return decision


def _profile_correction(report: StoredReport, request: ReviewRequest) -> ProfileCorrection:
    typed = request.typed
    start, end = typed.period_start, typed.period_end
    if typed != TypedCorrection(scale=typed.scale, period_start=start, period_end=end):
        raise FinnoteError("--value, --unit, --scope and labels are of facts and tables; a report takes --currency")
    correction = replace(request.profile, period_start=start, period_end=end, scale=typed.scale)
    if correction == ProfileCorrection():
        raise FinnoteError("say what to correct, such as --company-code, --period-end, --currency or --scale")
    if start and start > (end or report.profile().period_end or date.max):
        raise FinnoteError("--period-start is after the end of the period")
    return correction


def _on_subject(report: StoredReport, subject: str, request: ReviewRequest) -> list[Decision]:
    extraction, queue = report.reviewed.extraction, report.verdict().queue
    if request.action == "undo" and (undoing := _undoing(report, subject, request)):
        return undoing
    decision = _decision(subject, request, filing=filing_of(extraction.profile))
    facts = [fact for fact in extraction.facts if subject in (fact.fact_id, fact.table_id)]
    named = {subject} if facts else _items_of(report, subject, request)
    remarks = [
        item.item_id
        for item in queue
        if item.item_id != item.fact_id and (item.item_id in named or subject in (item.table_id, item.fact_id))
    ]
    if not facts:
        facts = [fact for fact in extraction.facts if fact.fact_id in named]
    if request.action == "correct":
        tables = {fact.table_id for fact in facts} | {item.table_id for item in queue if item.item_id in named}
        # The rest of a table may print its own units, beside the numbers whose unit is assumed.
        codes = {item.code for item in queue if item.item_id in named and item.item_id == item.fact_id}
        is_own = codes == {"failed_expectation"} and subject not in named and not request.typed.headings
        wanted = facts if is_own else [fact for fact in extraction.facts if fact.table_id in tables]
        return _correcting(report, decision, wanted, request.typed)
    if not facts and request.action != "accept":
        raise FinnoteError(f"'{subject}' is a remark, which can only be accepted; name its fact_id or table_id")
    if request.action == "accept":
        facts = _acceptable(report, subject, facts, is_shown=bool(request.shown))
    return [replace(decision, anchors=list(map(anchor_of, facts)), items=remarks * (request.action != "undo"))]


def _items_of(report: StoredReport, subject: str, request: ReviewRequest) -> set[str]:
    """Of a cause, or a remark alone."""
    if request.shown:
        return set(request.shown)
    for cause in find_causes(report.reviewed.extraction, report.verdict()):
        if subject == cause.cause_id or subject in cause.item_ids:
            return set(cause.item_ids) if subject == cause.cause_id else {subject}
    raise FinnoteError(f"no fact, table or queue item '{subject}' in {report.registration.file_name}")


def _acceptable(report: StoredReport, subject: str, facts: list[Fact], *, is_shown: bool) -> list[Fact]:
    valued = [fact for fact in facts if fact.value is not None]
    if facts and not valued:
        raise FinnoteError(f"{facts[0].raw_text} is malformed, so it has no value to accept; correct or reject it")
    if is_shown or [fact.fact_id for fact in facts] != [subject]:
        # What passed keeps its better status, and what was rejected stays so.
        statuses, rejected = report.verdict().statuses, report.reviewed.rejected
        return [fact for fact in valued if statuses.get(fact.fact_id) == "failed" and fact.fact_id not in rejected]
    return valued


def _correcting(report: StoredReport, decision: Decision, wanted: list[Fact], typed: TypedCorrection) -> list[Decision]:
    """One for each group of numbers that is corrected alike."""
    extraction = report.reviewed.extraction
    in_tables: dict[str, list[Fact]] = {}
    for fact in wanted:
        in_tables.setdefault(fact.table_id, []).append(fact)
    if not in_tables:
        raise FinnoteError(f"'{decision.subject}' is a remark on no table, which can only be accepted")
    decisions = []
    for facts in in_tables.values():
        if one := next((fact for fact in facts if fact.fact_id == decision.subject), None):
            groups = corrections_of_fact(typed, one, facts, extraction.profile.decimal_comma)
        else:
            groups = corrections_of_table(typed, facts)
        decisions += [
            replace(decision, anchors=list(map(anchor_of, each)), correction=how) for how, each in groups.items()
        ]
    return decisions


def _undoing(report: StoredReport, subject: str, request: ReviewRequest) -> list[Decision]:
    """Withdraws the decision with this id, or those that named this cause, and leaves all others."""
    kind = subject.removeprefix(f"{report.report_id}-")[:1] if subject.startswith(f"{report.report_id}-") else ""
    if kind not in ("c", "d"):
        return []
    undoing: dict[str, Decision] = {}
    for each in in_force(report.decisions()):
        if subject in (each.subject, each.id_in(report.report_id)):
            made = _decision(each.subject, request, undoes=each.key, filing=each.filing, anchors=[])
            undoing.setdefault(each.key, made).anchors += each.anchors  # by these it reaches the copies
    if not undoing:
        raise FinnoteError(f"no decision '{subject}' is in force; `finnote review log` lists them")
    return list(undoing.values())


def _decision(subject: str, request: ReviewRequest, **fields: Any) -> Decision:
    reason = request.reason.strip()
    return Decision(FORMAT_VERSION, request.action, reason, request.reviewer, request.made_at, subject, **fields)
