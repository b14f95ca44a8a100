"""One company's reports, and their facts by period."""

from collections.abc import Iterator
from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from finnote_pipeline.language.calendar import DRIFT, nominal
from finnote_pipeline.outputs.stored import PublishedReport, StoredCheck, StoredFact, select
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.entries import Entry, load_entries

COMPARATIVES_REACH = timedelta(days=2 * 366 + 7)


class Shelf:
    def __init__(self, connection: DuckDBPyConnection, company_id: str) -> None:
        self.connection = connection
        clause = "reports WHERE company_id = ? ORDER BY period_end"
        self.reports = select(connection, PublishedReport, clause, [company_id])
        ends = [(report.period_end, report.report_type) for report in self.reports if report.period_end]
        year_ends = [end for end, report_type in ends if report_type == "annual"]
        self.latest = AskedPeriod(ends[-1][0] if ends else date.today())
        self.year_end_month = nominal(year_ends[-1]).month if year_ends else 12
        self._entries: dict[str, list[Entry]] = {}

    def entries(self, period: AskedPeriod) -> Iterator[Entry]:
        for report in self.reports:
            if report.period_end and -DRIFT <= report.period_end - period.end <= COMPARATIVES_REACH:
                for entry in self.of_report(report):
                    if period.holds(entry.fact.period_start, entry.fact.period_end, self.year_end_month):
                        yield entry

    def of_report(self, report: PublishedReport) -> list[Entry]:
        if report.report_id not in self._entries:
            self._entries[report.report_id] = load_entries(self.connection, report)
        return self._entries[report.report_id]

    def sums_to(self, fact: StoredFact) -> list[StoredCheck]:
        clause = "checks WHERE report_id = ? AND total_fact_id = ? AND NOT is_advisory"
        return select(self.connection, StoredCheck, clause, [fact.report_id, fact.fact_id])
