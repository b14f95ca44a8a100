"""Store a reviewer's decisions, and write the records that follow from them."""

from collections.abc import Callable
from typing import NamedTuple

from filelock import FileLock

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.applying import PrintedFacts
from finnote_pipeline.gate.decisions import Decision, Filing, append_decisions, filing_of
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.pipeline.copies import decisions_printed_in, published_filing
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.pipeline.supplied import forget_unchecked_overrides
from finnote_pipeline.review.effects import TrialReport
from finnote_pipeline.review.subjects import ReviewRequest, plan
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import loaded_records, waiting_records
from finnote_pipeline.storage.warehouse.reading import connect

_FILINGS = "SELECT report_id, company_code, company_name, period_end FROM stored_reports WHERE period_end = ?"

# Gives the report as it is now, or refuses because the ids that the reviewer saw may have moved.
Opener = Callable[[], StoredReport]


class Decided(NamedTuple):
    decisions: list[Decision]
    before: StoredReport
    after: StoredReport
    changed: list[str]  # the reports whose new records wait to be published

    @property
    def facts(self) -> list[Fact]:
        """Those that were decided on, as they now stand."""
        printed = PrintedFacts(self.after.reviewed.extraction.facts)
        found = (printed.find(anchor) for decision in self.decisions for anchor in decision.anchors)
        return list({fact.fact_id: fact for fact in found if fact}.values())


def named_subjects(home: Home, names: list[str]) -> tuple[str, list[str]]:
    """The one report that some names are of, and their ids."""
    ids = list(dict.fromkeys(name.strip().lower() for name in names))
    holders = {_report_holding(home, subject) for subject in ids}
    if None not in holders:
        if len(holders) > 1:
            raise FinnoteError("these ids are of several reports; decide one report at a time")
        return str(holders.pop()), ids
    whole = next(name.strip() for name in names if not _report_holding(home, name.strip().lower()))
    try:
        report_id = find_report(home, whole).report_id
    except FinnoteError as error:
        raise FinnoteError(f"no fact, table or queue item '{whole}', and {error}") from error
    if len(names) > 1:
        raise FinnoteError(f"'{whole}' is a whole report, which is decided on its own")
    return report_id, [report_id]


def as_published(home: Home, report_id: str) -> StoredReport:
    """For ids that were read in the warehouse."""
    report = find_report(home, report_id)
    if (loaded_records(home) or {}).get(report_id) != report.record:
        name = report.registration.file_name
        raise FinnoteError(f"the warehouse is behind on {name}, so its ids may have moved; run `finnote rebuild`")
    return report


def try_out(report: StoredReport, subjects: list[str], request: ReviewRequest) -> Decided:
    decisions = plan(report, subjects, request)
    return Decided(decisions, report, TrialReport(report, decisions), [])


def decide(home: Home, report_id: str, opener: Opener, subjects: list[str], request: ReviewRequest) -> Decided:
    """All the subjects are decided, or none. The caller publishes."""
    with _reviewing(home, report_id):
        before = report = opener()
        decisions = plan(report, subjects, request)
        copies = _copies_of(report) if any(decision.anchors for decision in decisions) else []
        if request.action == "undo" and subjects == [report_id]:
            report = StoredReport(home, forget_unchecked_overrides(home, report.registration))
        after = _record(report, decisions)
    changed = [report_id]
    for other in copies:
        with _reviewing(home, other):
            copy = find_report(home, other)
            if shared := decisions_printed_in(copy.extraction(), decisions):
                changed.append(_record(copy, shared).report_id)
    return Decided(decisions, before, after, changed)


def _reviewing(home: Home, report_id: str) -> FileLock:
    return FileLock(home.scratch(f"{report_id}.review.lock"))


def _record(report: StoredReport, decisions: list[Decision]) -> StoredReport:
    path = report.store.decisions(report.report_id)
    report.store.write(path, append_decisions(report.store.read(path) or b"", decisions))
    decided = StoredReport(report.home, report.registration)
    decided.commit()
    return decided


def _copies_of(report: StoredReport) -> list[str]:
    """The other files of its company and period. One that is ingested later finds the decisions by itself."""
    filing, home, same = filing_of(report.reviewed.extraction.profile), report.home, set()
    if home.warehouse.exists():
        with connect(home.warehouse) as db:
            rows = db.execute(_FILINGS, [filing.period_end]).fetchall()
        same = {report_id for report_id, *fields in rows if filing.matches(Filing(*fields))}
    waiting = waiting_records(home).items()
    same |= {report_id for report_id, record in waiting if filing.matches(published_filing(report.store, record))}
    return [other for other in sorted(same - {report.report_id}) if report.store.registration(other).exists()]


def _report_holding(home: Home, subject: str) -> str | None:
    """Ids of facts, tables, causes and decisions begin with their report's."""
    report_id, dash, _ = subject.partition("-")
    if report_id.isalnum() and home.store.registration(report_id).exists():
        return report_id if dash else None
    if not home.warehouse.exists():
        return None
    with connect(home.warehouse) as db:
        found = db.execute("SELECT report_id FROM review_queue WHERE item_id = ?", [subject]).fetchone()
    return str(found[0]) if found else None
