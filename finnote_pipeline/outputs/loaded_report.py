"""One report read whole: its tables, facts, sums, coverage and review items."""

from collections import Counter, defaultdict
from datetime import date
from functools import cached_property

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.errors import NotFoundError
from finnote_pipeline.outputs.selecting import load_tables, select
from finnote_pipeline.outputs.stored import PublishedReport, StoredCheck, StoredFact, StoredTable

WEIGHTIEST_FIRST = "code <> 'blocked', figures_withheld DESC, numbers DESC, page, cause_id"
_TITLES = {
    "blocked": "The report is blocked",
    "failed_sum": "A sum does not add up",
    "conflict": "The unit, period or scope is in conflict",
    "unread_table": "A table could not be read",
    "doubtful_fact": "The reading is in doubt",
    "failed_expectation": "An expectation is not met",
    "needs_sum": "No sum vouches for an unsure reading",
    "sum_differs": "Figures differ, as they may",
    "low_confidence_grid": "Rows and columns are unsure",
    "unread_page": "A page could not be read",
    "decision_lapsed": "A decision no longer applies",
}


class StoredCause(Struct):
    cause_id: str
    report_id: str
    code: str
    message: str
    page: int | None
    table_ids: list[str]
    numbers: int
    topics: list[str]
    figures_withheld: int

    @property
    def title(self) -> str:
        return _TITLES.get(self.code) or self.code.replace("_", " ").capitalize()


class StoredQueueItem(Struct):
    item_id: str
    cause_id: str | None
    message: str
    page: int | None
    table_id: str | None
    fact_id: str | None
    check_id: str | None


class TopicCoverage(Struct):
    topic: str
    status: str
    ties: bool | None
    page: int | None
    table_id: str | None


class StoredProfile(Struct):
    company_name: str | None
    company_code: str | None
    market: str | None
    report_type: str
    language: str
    period_start: date | None
    period_end: date | None
    currency: str | None
    dollar: str | None
    scale: int | None
    decimal_comma: bool
    unread_pages: list[int]


class StoredWitness(Struct):
    field: str
    value: str
    place: str
    page: int | None
    words: str


def queued_causes(
    db: DuckDBPyConnection, code: str | None, limit: int, offset: int = 0
) -> tuple[list[tuple[StoredCause, str]], int]:
    """The weightiest of all reports, each with its file's name, and how many there are."""
    files = "SELECT report_id, file_name FROM stored_reports UNION ALL SELECT report_id, file_name FROM blocked_reports"
    rows = db.execute(
        f"""SELECT {", ".join(StoredCause.__struct_fields__)}, file_name, count(*) OVER ()
            FROM review_causes JOIN ({files}) USING (report_id) WHERE code = coalesce(?, code)
            ORDER BY {WEIGHTIEST_FIRST} LIMIT ? OFFSET ?""",
        [code, limit, offset],
    ).fetchall()
    return [(StoredCause(*row[:-2]), row[-2]) for row in rows], rows[0][-1] if rows else 0


class LoadedReport:
    def __init__(self, db: DuckDBPyConnection, record: str, blocked: str | None) -> None:
        self.db = db  # holds this report alone; each thread takes a cursor
        self.record = record
        self.blocked = blocked
        (self.report,) = select(db, PublishedReport, "reports")
        (self.profile,) = select(db, StoredProfile, "stored_reports")
        self.witnesses = select(db, StoredWitness, "profile_evidence ORDER BY field, weight DESC")
        self.causes = select(db, StoredCause, f"review_causes ORDER BY {WEIGHTIEST_FIRST}")
        if blocked:
            report_id = self.report.report_id
            self.causes.insert(0, StoredCause(report_id, report_id, "blocked", blocked, None, [], 0, [], 0))
        self.queue = select(db, StoredQueueItem, "review_queue")
        self.coverage = select(
            db,
            TopicCoverage,
            """stored_breakdowns WHERE scope = 'consolidated' AND period_end = ?
               QUALIFY row_number() OVER (PARTITION BY topic ORDER BY period_start NULLS LAST) = 1
               ORDER BY page NULLS LAST, topic""",
            [self.report.period_end],
        )
        self.tables = {table.head.table_id: table for table in load_tables(db, self.report)}
        self.facts = {fact.fact_id: fact for table in self.tables.values() for fact in table.all_facts}
        self.checks = {check.check_id: check for table in self.tables.values() for check in table.checks}

    @cached_property
    def statuses(self) -> Counter[str]:
        return Counter(fact.status for fact in self.facts.values())

    @cached_property
    def _sums(self) -> dict[str, list[StoredCheck]]:
        sums = defaultdict(list)
        for check in sorted(self.checks.values(), key=lambda check: check.status == "passed"):
            for member in check.members:
                sums[member].append(check)
        return sums

    def sums_of(self, fact_id: str) -> list[StoredCheck]:
        """Those that fail come first."""
        return self._sums.get(fact_id, [])

    def fact(self, fact_id: str) -> StoredFact:
        if fact_id not in self.facts:
            raise NotFoundError(f"{self.report.file_name} has no number '{fact_id}'")
        return self.facts[fact_id]

    def table(self, table_id: str) -> StoredTable:
        if table_id not in self.tables:
            raise NotFoundError(f"{self.report.file_name} has no table '{table_id}'")
        return self.tables[table_id]

    def cause(self, cause_id: str) -> StoredCause | None:
        return next((cause for cause in self.causes if cause.cause_id == cause_id), None)

    def causes_in(self, table_id: str) -> list[StoredCause]:
        return [cause for cause in self.causes if table_id in cause.table_ids]

    def items_of(self, cause: StoredCause) -> list[StoredQueueItem]:
        return [item for item in self.queue if (item.cause_id or item.table_id or item.item_id) == cause.cause_id]

    def failed_sums(self, items: list[StoredQueueItem]) -> list[StoredCheck]:
        """Each number is queued for one sum, though it may fail others too."""
        named = [self.checks[item.check_id] for item in items if item.check_id in self.checks]
        others = [check for item in items for check in self.sums_of(item.item_id) if check.status != "passed"]
        return list({check.check_id: check for check in named + others}.values())

    def outcome_of(self, check: StoredCheck) -> str:
        """passed, differs or failed; accepted or rejected once a reviewer has decided on all that it blames."""
        if check.status == "passed" or check.is_advisory:
            return "passed" if check.status == "passed" else "differs"
        members = [self.facts[member] for member in check.members if member in self.facts]
        if any(fact.status == "failed" or (fact.reason and not fact.is_rejected) for fact in members):
            return "failed"
        return "rejected" if any(fact.is_rejected for fact in members) else "accepted"

    @cached_property
    def open_sums(self) -> list[StoredCheck]:
        return [check for check in self.checks.values() if self.outcome_of(check) == "failed"]

    def decisions_on(self, check: StoredCheck) -> list[str]:
        decided = (self.facts[member].decision for member in check.members if member in self.facts)
        return list(dict.fromkeys(filter(None, decided)))
