"""One company's reports, its calendar, and its facts by period."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property

from duckdb import DuckDBPyConnection

from finnote_pipeline.language.calendar import DRIFT, YEAR, FiscalCalendar, nominal
from finnote_pipeline.language.dates import DAY, add_months
from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.outputs.stored import PublishedReport, StoredCheck, StoredFact
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.labelled_facts import CitedFact, LabelledFact, load_labelled_facts

COMPARATIVES_REACH = timedelta(days=2 * 366 + 7)


class CompanyFacts:
    def __init__(self, connection: DuckDBPyConnection, company_id: str) -> None:
        self.connection, self.company_id = connection, company_id
        clause = "reports WHERE company_id = ? ORDER BY period_end"
        self.reports = select(connection, PublishedReport, clause, [company_id])
        dated = connection.execute(
            f"SELECT period_start, period_end, report_type, market FROM {clause} NULLS FIRST, is_primary", [company_id]
        ).fetchall()
        self.market: str | None = dated[-1][3]
        self.calendar = self._calendar([row[:3] for row in dated if row[1]])
        self.latest = AskedPeriod(self.calendar.start, self.calendar.end)
        self._labelled: dict[str, list[LabelledFact]] = {}

    def _calendar(self, periods: list[tuple[date | None, date, str]]) -> FiscalCalendar:
        start, end, _ = periods[-1] if periods else (None, date(date.today().year, 12, 31), "")
        year_ends = {end for _, end, kind in periods if kind == "annual"}
        year_ends |= {start - DAY for start, _, kind in periods if start and kind != "other"}
        others = tuple(end for _, end, _ in periods if end not in year_ends)
        start = start or add_months(end, -YEAR) + DAY
        offset = self._year_offset() if nominal(start - DAY).month != YEAR else 0
        return FiscalCalendar(
            start, end, tuple(sorted(year_ends | {start - DAY})), others, offset, offset, self.market == "us"
        )

    def _year_offset(self) -> int:
        """-1 where the columns that are headed 2023 end in 2024, as many retailers' do."""
        headed = self.connection.execute(
            r"""SELECT regexp_extract(column_path[-1], '\d{4}')::INTEGER - year(period_end - ?::INTEGER) AS years_off
                FROM facts
                WHERE company_id = ? AND period_end - period_start > 350
                    AND regexp_full_match(column_path[-1], '(?i)(fiscal |fy ?)?\d{4}')
                GROUP BY ALL ORDER BY count(*) DESC, years_off DESC LIMIT 1""",
            [DRIFT.days, self.company_id],
        ).fetchall()
        return -1 if headed == [(-1,)] else 0

    @cached_property
    def statement_lines(self) -> list[tuple[str, str, str]]:
        """The statement, concept and printed label of each line."""
        query = "SELECT DISTINCT statement, concept, label FROM statements WHERE company_id = ? AND NOT is_derived"
        return self.connection.execute(query, [self.company_id]).fetchall()

    def entries(self, period: AskedPeriod) -> Iterator[LabelledFact]:
        for report in self.reports:
            if report.period_end and -DRIFT <= report.period_end - period.end <= COMPARATIVES_REACH:
                for entry in self.of_report(report):
                    if period.holds(entry.fact.period_start, entry.fact.period_end):
                        yield entry

    def of_report(self, report: PublishedReport) -> list[LabelledFact]:
        if report.report_id not in self._labelled:
            self._labelled[report.report_id] = load_labelled_facts(self.connection, report)
        return self._labelled[report.report_id]

    def report(self, report_id: str) -> PublishedReport:
        return next(report for report in self.reports if report.report_id == report_id)

    def cited(self, fact_ids: Sequence[str]) -> list[CitedFact]:
        clause = "stored_facts WHERE fact_id IN (SELECT unnest(?::VARCHAR[]))"
        facts = {fact.fact_id: fact for fact in select(self.connection, StoredFact, clause, [list(fact_ids)])}
        return [CitedFact(facts[key], self.report(facts[key].report_id)) for key in dict.fromkeys(fact_ids)]

    def sums_to(self, fact: StoredFact) -> list[StoredCheck]:
        clause = "checks WHERE report_id = ? AND total_fact_id = ? AND NOT is_advisory"
        return select(self.connection, StoredCheck, clause, [fact.report_id, fact.fact_id])
