"""What the model reads from the standard views, and the dates that become its columns."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.outputs.selecting import Record, select
from finnote_pipeline.outputs.stored import PublishedReport
from finnote_pipeline.outputs.topic_lines import LineFigure

STATEMENTS = {"income_statement": "Income statement", "balance_sheet": "Balance sheet", "cash_flow": "Cash flow"}
YEAR_DAYS = range(360, 373)  # a fiscal year may have 52 or 53 weeks
LONGEST_PERIOD_DAYS = 550  # a year whose end was moved; anything longer is cumulative
MILLIONS_FROM = 200_000_000  # a company with no figure this large is shown in thousands
SLIGHT_RESTATEMENT = Decimal("0.001")  # moves growth by no more than its last digit
# The concepts of series that the model needs beside metric_inputs.
MORE_INPUTS = ("net_profit", "total_assets", "total_liabilities", "total_equity", "current_assets")

_ABSENCES = {
    "not_disclosed": "the report says that there is none, or its statement has no such line",
    "not_found": "not found; the report may still print it",
    "not_extracted": "the report has it, but it could not be read or does not tie",
    "quarantined": "its figures failed a check; see `finnote review`",
}


class MetricInput(Struct):
    company_id: str
    report_id: str
    version: str
    period_end: date
    input: str
    concept: str
    value: Decimal
    unit: str | None
    fact_ids: list[str]
    is_derived: bool


class MetricTerm(Struct):
    metric: str
    formula: str
    unit: str | None
    input: str
    numerator: int
    denominator: int


class MetricOutcome(Struct):
    company_id: str
    period_end: date
    metric: str
    reason: str | None


class TopicStatus(Struct):
    company_id: str
    report_id: str
    period_end: date
    topic: str
    status: str
    page: int | None


class PeriodColumn(Struct, frozen=True):
    """Balances at `end`, and flows from `start`."""

    start: date | None
    end: date
    currency: str | None
    is_interim: bool

    @property
    def length(self) -> str:
        return f"{round((self.end - self.start).days / 30.4)} months" if self.start else ""


class Issuer:
    """One company's consolidated figures."""

    def __init__(self, reports: list[PublishedReport], restated: bool) -> None:
        self.restated = restated
        self.reports = {report.report_id: report for report in reports}
        self.name = reports[-1].company_name or reports[-1].company_id
        self.title = " ".join(filter(None, [self.name, reports[-1].company_code]))
        self.figures: dict[tuple[str, date], list[LineFigure]] = defaultdict(list)
        self.first_reported: dict[tuple[str, str | None, date | None, date], LineFigure] = {}
        self.inputs: dict[tuple[str, date], MetricInput] = {}
        self.other_revenues: dict[date, Decimal] = {}  # of the version that was not chosen
        self.reasons: dict[tuple[str, date], str | None] = {}
        self.statuses: dict[tuple[str, date], TopicStatus] = {}

    @cached_property
    def columns(self) -> list[PeriodColumn]:
        """The years, then the latest interim period and the same a year before, if no year has ended since."""
        ends = {end for topic, end in self.figures if topic in STATEMENTS}
        ends |= {report.period_end for report in self.reports.values() if report.period_end}
        if not ends:
            raise FinnoteError(f"no report of {self.name} has a period, so it has no model; add --tables")
        *earlier, latest = map(self._column, sorted(ends))
        years = [column for column in earlier if not column.is_interim]
        before = [c for c in earlier if c.is_interim and latest.is_interim and (latest.end - c.end).days in YEAR_DAYS]
        return [*years, *before, latest]

    @cached_property
    def ratio_columns(self) -> list[PeriodColumn]:
        return [column for column in self.columns if not column.is_interim or column is self.columns[-1]]

    @cached_property
    def scale(self) -> int:
        values = (figure.value for found in self.figures.values() for figure in found if figure.value)
        return 6 if any(abs(value) >= MILLIONS_FROM for value in values) else 3

    @cached_property
    def is_bank(self) -> bool:
        """As metric_details has judged it."""
        return any(reason and "bank" in reason.split() for reason in self.reasons.values())

    def money(self, column: PeriodColumn) -> str:
        return f"{column.currency or ''} {'millions' if self.scale == 6 else 'thousands'}".strip()

    def lines(self, topic: str, column: PeriodColumn) -> list[LineFigure]:
        found = self.figures.get((topic, column.end), [])
        return [figure for figure in found if figure.period_start in (None, column.start)]

    def before_restatement(self, figure: LineFigure) -> Decimal | None:
        first = self.first_reported.get((figure.topic, figure.name, figure.period_start, figure.period_end))
        return first.value if first and first.unit == figure.unit and first.value != figure.value else None

    def predates_restatement(self, note: LineFigure, column: PeriodColumn) -> bool:
        """The statement is restated, and the report that restates it does not repeat this note."""
        lines = self.lines("income_statement" if note.period_start else "balance_sheet", column)
        return any(line.report_id != note.report_id and self.before_restatement(line) is not None for line in lines)

    def are_comparable(self, earlier: MetricInput, later: MetricInput) -> bool:
        """Two years' revenues are not, if only one is restated for a merger or a disposal."""
        moved = later if self.restated else earlier
        change = abs(self.other_revenues.get(moved.period_end, moved.value) - moved.value)
        return earlier.report_id == later.report_id or change <= abs(moved.value) * SLIGHT_RESTATEMENT

    def absence(self, topic: str, column: PeriodColumn) -> str:
        """Why a topic has no figures in a column."""
        if not any(report.period_end == column.end for report in self.reports.values()):
            return "the report of this date is not in the warehouse, and no later one gives it"
        found = self.statuses.get((topic, column.end))
        if not found:
            return _ABSENCES["not_found"]
        reason = _ABSENCES.get(found.status, "the note was read, but not this figure of it for this period")
        return f"{reason} ({self.reports[found.report_id].file_name}, p. {found.page})" if found.page else reason

    def _column(self, end: date) -> PeriodColumn:
        every = [figure for (_, day), found in self.figures.items() if day == end for figure in found]
        figures = [figure for figure in every if figure.topic in STATEMENTS] or every
        starts = [figure.period_start for figure in figures if figure.period_start]
        start = min((start for start in starts if (end - start).days <= LONGEST_PERIOD_DAYS), default=None)
        currencies = [figure.unit for figure in figures if is_money(figure.unit)]
        kinds = {report.report_type for report in self.reports.values() if report.period_end == end}
        is_short = start is not None and (end - start).days < YEAR_DAYS.start
        is_interim = bool(kinds & {"interim", "quarterly"}) or (is_short and "annual" not in kinds)
        return PeriodColumn(start, end, max(currencies, key=currencies.count, default=None), is_interim)


def is_money(unit: str | None) -> bool:
    return unit is not None and unit.isalpha() and unit.isupper()


def load_terms(db: DuckDBPyConnection) -> list[MetricTerm]:
    return select(db, MetricTerm, "metric_terms")


def load_issuers(db: DuckDBPyConnection, reports: Sequence[PublishedReport], restated: bool) -> list[Issuer]:
    issuers = {
        company: Issuer([report for report in reports if report.company_id == company], restated)
        for company in dict.fromkeys(report.company_id for report in reports)
    }
    version = "last_restated" if restated else "first_reported"

    def read(record: type[Record], view: str, condition: str = "true", order: str = "ALL") -> list[Record]:
        clause = f"{view} WHERE company_id IN (SELECT unnest(?)) AND {condition} ORDER BY {order}"
        return select(db, record, clause, [list(issuers)])

    group = "scope = 'consolidated'"
    for figure in read(LineFigure, "restated_figures" if restated else "topic_figures", group, "line, measure"):
        issuers[figure.company_id].figures[figure.topic, figure.period_end].append(figure)
    for first in read(LineFigure, "topic_figures", f"{group} AND measure = 'value' AND name <> 'other'"):
        issuers[first.company_id].first_reported[first.topic, first.name, first.period_start, first.period_end] = first
    more = f"""(
        SELECT *, concept AS input, derivation <> 'printed' AS is_derived FROM series
        WHERE {group} AND concept IN {MORE_INPUTS} AND coalesce(period_end - period_start, 365) BETWEEN 360 AND 371
    )"""
    for found in read(MetricInput, more) + read(MetricInput, "metric_inputs"):
        if found.version == version:
            issuers[found.company_id].inputs[found.input, found.period_end] = found
        elif found.input == "revenue":
            issuers[found.company_id].other_revenues[found.period_end] = found.value
    for outcome in read(MetricOutcome, "metric_details", f"version = '{version}'"):
        issuers[outcome.company_id].reasons[outcome.metric, outcome.period_end] = outcome.reason
    for status in read(TopicStatus, "coverage"):
        if status.report_id in (issuer := issuers[status.company_id]).reports:
            issuer.statuses[status.topic, status.period_end] = status
    return list(issuers.values())
