"""All that a home knows of: its reports, those that the store has lost, and the files that were refused."""

from collections.abc import Iterator
from datetime import UTC, datetime

from finnote_pipeline.pipeline.finding import all_reports
from finnote_pipeline.pipeline.inbox import inbox_files
from finnote_pipeline.pipeline.report import MOST_ATTEMPTS, PDF_IS_GONE, StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Failure, Registration
from finnote_pipeline.storage.warehouse.publish import loaded_records
from finnote_pipeline.storage.warehouse.reading import connect

_NAMES = "SELECT report_id, file_name FROM stored_reports UNION ALL SELECT report_id, file_name FROM blocked_reports"


def lost_reports(home: Home, registered: list[Registration]) -> list[Registration]:
    """Stand-ins for the reports that have rows or a record, but whose registration is missing or damaged."""
    names = {report_id: report_id for report_id in home.store.records()}
    if home.warehouse.exists():
        with connect(home.warehouse) as db:
            names.update(db.execute(_NAMES).fetchall())
    lost = sorted(names.keys() - {registration.report_id for registration in registered})
    return [Registration(report_id, "", names[report_id], datetime.now(UTC)) for report_id in lost]


def states(home: Home) -> Iterator[tuple[str, str, str, str]]:
    """The report_id, file name, state and detail of each."""
    records, loaded, reports = home.store.records(), loaded_records(home) or {}, all_reports(home)
    for report in reports:
        state, detail = _state(report, records, loaded)
        if PDF_IS_GONE not in detail and not home.store.pdf(report.report_id).exists():
            detail = f"{detail}; {PDF_IS_GONE}"
        yield report.report_id, report.registration.file_name, state, detail
    for lost in lost_reports(home, [report.registration for report in reports]):
        yield lost.report_id, lost.file_name, "lost", PDF_IS_GONE
    for name, refusal in inbox_files(home):
        yield "", name, "refused" if refusal else "arriving", refusal or "it may still be being copied"


def _state(report: StoredReport, records: dict[str, str], loaded: dict[str, str]) -> tuple[str, str]:
    is_loaded = loaded.get(report.report_id) == report.record
    stale, outcome = report.stale_stages(records, verifies=not is_loaded), report.outcome()
    if stale or not outcome:
        failure = report.failure()
        return ("failed", failure.reason) if failure else ("stale", ", ".join(stale) or "published_facts")
    if outcome.blocked:
        return "blocked", outcome.blocked
    counts = f"{outcome.published} facts, {outcome.checked} checked, {outcome.quarantined} quarantined"
    return "published" if is_loaded else "waiting", counts


def refused_files(home: Home) -> list[tuple[str, str]]:
    """Each file that the inbox has refused, and each stored one that the schedule has given up, with the cause."""
    store = home.store
    refused = [(name, refusal) for name, refusal in inbox_files(home) if refusal]
    for path in store.entries(store.failure("").parent, suffix=".json"):
        failure, registration = store.load(path, Failure), store.load(store.registration(path.stem), Registration)
        if failure and registration and failure.attempts >= MOST_ATTEMPTS:
            refused.append((registration.file_name, failure.reason))
    return sorted(refused)
