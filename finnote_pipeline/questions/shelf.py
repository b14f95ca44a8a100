"""One company's facts, each with the labels by which a question can name it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.layout.lines import unwrap
from finnote_pipeline.outputs.stored import StoredCheck, StoredFact, StoredReport, select
from finnote_pipeline.questions.asked_periods import YEAR_END_DRIFT, AskedPeriod
from finnote_pipeline.questions.terms import Terms, label_terms

COMPARATIVES_REACH = timedelta(days=2 * 366 + 7)


class _Setting(Struct):
    table_id: str
    source: str
    note: str | None
    scope: str
    statement: str | None
    headings: list[str]
    caption: list[str]
    first_page: int | None


class Entry(Struct):
    fact: StoredFact
    report: StoredReport
    subjects: list[Terms]  # naming any one of these names the row
    qualifiers: list[Terms]  # likewise the column; empty where it only gives a period, a total or the plain amount
    parents: list[Terms]  # the sections and spanning headers above them
    note: Terms
    heading: Terms
    hints: list[Terms]  # other words around it, which a question may use but need not
    statement: str | None
    in_accounts: bool
    is_main: bool  # in the first table of its note, or a fact that a standard view is made from
    opens_heading: bool


class Shelf:
    def __init__(self, connection: DuckDBPyConnection, company_id: str) -> None:
        self.connection = connection
        self.reports = select(
            connection, StoredReport, "reports WHERE company_id = ? ORDER BY period_end", [company_id]
        )
        self.latest = AskedPeriod(
            max(filter(None, (report.period_end for report in self.reports)), default=date.today())
        )
        year_ends = [
            report.period_end for report in self.reports if report.report_type == "annual" and report.period_end
        ]
        self.year_end_month = (year_ends[-1] - YEAR_END_DRIFT).month if year_ends else 12
        self._entries: dict[str, list[Entry]] = {}

    def entries(self, period: AskedPeriod) -> Iterator[Entry]:
        for report in self.reports:
            if report.period_end and -YEAR_END_DRIFT <= report.period_end - period.end <= COMPARATIVES_REACH:
                for entry in self.of_report(report):
                    if period.holds(entry.fact.period_start, entry.fact.period_end, self.year_end_month):
                        yield entry

    def of_report(self, report: StoredReport) -> list[Entry]:
        if report.report_id not in self._entries:
            self._entries[report.report_id] = list(self._load(report))
        return self._entries[report.report_id]

    def sums_to(self, fact: StoredFact) -> list[StoredCheck]:
        clause = "checks WHERE report_id = ? AND total_fact_id = ? AND NOT is_advisory"
        return select(self.connection, StoredCheck, clause, [fact.report_id, fact.fact_id])

    def _load(self, report: StoredReport) -> Iterator[Entry]:
        key = [report.report_id]
        tables = select(
            self.connection, _Setting, "tables WHERE report_id = ? ORDER BY source DESC, first_page, table_id", key
        )
        settings = {table.table_id: table for table in tables}
        openers = {(table.note, table.scope): table.table_id for table in reversed(tables)}
        firsts = {(table.scope, *table.headings): table.table_id for table in reversed(tables)}
        accounts_start = min((table.first_page or 0 for table in tables if table.statement), default=0)
        printed: dict[tuple[str, int], set[str]] = defaultdict(set)
        cells = self.connection.execute("SELECT table_id, row_index, text FROM cells WHERE report_id = ?", key)
        for table_id, row, text in cells.fetchall():
            printed[table_id, row].add(unwrap(text))
        facts = select(self.connection, StoredFact, "stored_facts WHERE report_id = ? ORDER BY page, y0, x0", key)
        figures = self.connection.execute("SELECT unnest(fact_ids) FROM stored_figures WHERE report_id = ?", key)
        standard = {fact_id for (fact_id,) in figures.fetchall()}
        columns_under: dict[tuple[str, ...], set[int]] = defaultdict(set)
        rows_under: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for fact in facts:
            for depth in range(1, len(fact.row_path)):
                rows_under[fact.table_id, *fact.row_path[:depth]].add(tuple(fact.row_path))
            for depth in range(len(fact.column_path) + 1):
                columns_under[fact.table_id, *fact.column_path[:depth]].add(fact.column_index)
        for fact in facts:
            table = settings[fact.table_id]
            subjects, sections = _row_labels(fact, printed[fact.table_id, fact.row_index], rows_under)
            qualifiers, spanning = _column_labels(fact, columns_under)
            plain = [terms for terms in map(label_terms, fact.row_path + fact.column_path) if not terms.needed]
            yield Entry(
                fact,
                report,
                subjects,
                qualifiers,
                sections + spanning,
                label_terms(fact.note or ""),
                label_terms(table.headings[-1] if table.headings else ""),
                plain + [label_terms(text) for text in (*table.headings[-3:-1], *table.caption[-3:])],
                table.statement,
                fact.page >= accounts_start,
                openers[table.note, table.scope] == table.table_id or fact.fact_id in standard,
                firsts[table.scope, *table.headings] == table.table_id,
            )


def _row_labels(
    fact: StoredFact, printed_in_row: set[str], rows_under: dict[tuple[str, ...], set[tuple[str, ...]]]
) -> tuple[list[Terms], list[Terms]]:
    """The labels of the row itself, and those of its sections. A bare total goes by the name of its section."""
    named = [(label, terms) for label in fact.row_path if (terms := _row_terms(label, fact)).needed]
    shared = {
        label for at, label in enumerate(fact.row_path, 1) if len(rows_under[fact.table_id, *fact.row_path[:at]]) > 1
    }
    first_own = next((at for at, (label, _) in enumerate(named) if label in printed_in_row - shared), len(named) - 1)
    return [terms for _, terms in named[first_own:]], [terms for _, terms in named[: max(first_own, 0)]]


def _row_terms(label: str, fact: StoredFact) -> Terms:
    """A bare year that is not the fact's period is a name, as in a table of maturities."""
    terms = label_terms(label)
    is_name = label.rstrip("年").isdigit() and not label.startswith(str(fact.period_end)[:4])
    return terms._replace(needed=frozenset([0])) if is_name else terms


def _column_labels(fact: StoredFact, columns_under: dict[tuple[str, ...], set[int]]) -> tuple[list[Terms], list[Terms]]:
    """The headers that stand for this column alone, and those that it shares."""
    named = [(at, terms) for at, label in enumerate(fact.column_path) if (terms := label_terms(label)).needed]
    if not named or (
        len(columns_under[(fact.table_id,)]) == 1 and any(label_terms(label).needed for label in fact.row_path)
    ):
        return [], [terms for _, terms in named]
    own = columns_under[fact.table_id, *fact.column_path[: named[-1][0] + 1]]
    first = next(
        n for n, (at, _) in enumerate(named) if columns_under[fact.table_id, *fact.column_path[: at + 1]] == own
    )
    return [terms for _, terms in named[first:]], [terms for _, terms in named[:first]]
