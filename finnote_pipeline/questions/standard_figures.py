"""Read one figure from the standard views, or say why they have none."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from finnote_pipeline.language.calendar import DRIFT, YEAR
from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.questions.answers import StandardFigure, Version
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.topics.ageing import OPEN_END

RATIO_PLACES = 10  # as in metric_details
_NEAR_THE_END = "company_id = $company AND scope = $scope AND period_end BETWEEN $earliest AND $latest"
_WHY_NOT = {
    "not_disclosed": "says that there is none, or its statement has no such line",
    "not_found": "may have it, but it was not found",
    "not_extracted": "has it, but it could not be read whole",
    "quarantined": "has it, but it failed a check",
    "partial": "was read in part, and no such figure was found in that",
    "published": "was read, and no such figure was found in it",
}


class FigureQuery(NamedTuple):
    name: str
    period: AskedPeriod
    scope: str
    version: Version
    months: tuple[int, int] | None = None  # the buckets of a schedule, where the question names them


class StandardViews:
    """Names and definitions come from the warehouse's own views, so a new metric can be asked for at once."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection

    @cached_property
    def concepts(self) -> dict[str, tuple[str, str]]:
        rows = self.connection.execute("SELECT concept, statement, definition FROM concepts").fetchall()
        return {concept: (statement, definition) for concept, statement, definition in rows}

    @cached_property
    def metrics(self) -> dict[str, str]:
        """Every column of the view metrics that holds a figure, with its definition."""
        return self._comments("metrics")

    @cached_property
    def bank_ratios(self) -> dict[str, str]:
        return self._comments("bank_ratios")

    @cached_property
    def detailed_metrics(self) -> set[str]:
        return {metric for (metric,) in self.connection.execute("SELECT metric FROM metric_terms").fetchall()}

    @cached_property
    def names(self) -> set[str]:
        return {*self.concepts, *self.metrics, *self.bank_ratios, *entry("ask.notes"), *entry("ask.worked_out")}

    def _comments(self, view: str) -> dict[str, str]:
        query = """SELECT column_name, coalesce(comment, '') FROM duckdb_columns()
                   WHERE table_name = ? AND schema_name = 'main'
                       AND (data_type = 'DOUBLE' OR data_type LIKE 'DECIMAL%')"""
        return dict(self.connection.execute(query, [view]).fetchall())

    def figure(self, company: CompanyFacts, query: FigureQuery) -> StandardFigure | str:
        """The figure, or the reason why there is none."""
        if query.name in self.metrics:
            return self._metric(company, query)
        if query.name in self.bank_ratios:
            note = {"topic": "bank_ratios", "measure": query.name, "definition": self.bank_ratios[query.name]}
            return self._note_figure(company, query, note)
        if note := entry("ask.notes").get(query.name):
            return self._note_figure(company, query, note)
        if formula := entry("ask.worked_out").get(query.name):
            return self._worked_out(company, query, formula)
        if query.name not in self.concepts:
            return "no standard view has that name"
        statement, definition = self.concepts[query.name]
        return self._in_series(company, query, query.name, definition) or self._why_not(company, query, statement)

    def _worked_out(self, company: CompanyFacts, query: FigureQuery, formula: dict[str, Any]) -> StandardFigure | str:
        """A sum of standard figures, or such a sum over one more, all of the period that was asked for."""
        inputs: dict[str, StandardFigure] = {}
        for name in (*formula["sum"], *formula.get("over", ())):
            figure = self.figure(company, query._replace(name=name))
            if isinstance(figure, str):
                return f"it needs {name}, and {figure}"
            inputs[name] = figure
        first, *others = inputs.values()
        starts = {figure.period_start for figure in inputs.values()} - {None}
        if len(starts) > 1 or any(other.unit != first.unit for other in others):
            return "its inputs are of different spans of time, or in different currencies"
        value, unit = sum((inputs[name].value * sign for name, sign in formula["sum"].items()), Decimal()), first.unit
        for name in formula.get("over", ()):
            if inputs[name].value <= 0:
                return "its denominator is not positive"
            value, unit = round(value / inputs[name].value, RATIO_PLACES), "ratio"
        fact_ids = list(dict.fromkeys(cited.fact.fact_id for figure in inputs.values() for cited in figure.facts))
        period = first.period_start, first.period_end
        return _figure(company, query, formula["definition"], *period, value, unit, "metric", first.report_id, fact_ids)

    def _rows(self, sql: str, company: CompanyFacts, query: FigureQuery, **more: object) -> list[tuple[Any, ...]]:
        """Those of the period. Each begins with its start and its end."""
        near = {"earliest": query.period.end - 2 * DRIFT, "latest": query.period.end + 2 * DRIFT}
        rows = self.connection.execute(sql, {"company": company.company_id, "scope": query.scope, **near, **more})
        return [row for row in rows.fetchall() if query.period.holds(row[0], row[1])]

    def _in_series(
        self, company: CompanyFacts, query: FigureQuery, concept: str, definition: str
    ) -> StandardFigure | None:
        for view, derivation in (("printed_series", "'printed'"), ("derived_series", "derivation")):
            sql = f"""SELECT period_start, period_end, value, unit, {derivation}, report_id, fact_ids FROM {view}
                      WHERE {_NEAR_THE_END} AND concept = $concept AND version = $version ORDER BY period_start"""
            if rows := self._rows(sql, company, query, concept=concept, version=query.version):
                return _figure(company, query, definition, *rows[0])
        return None

    def _note_figure(self, company: CompanyFacts, query: FigureQuery, note: dict[str, Any]) -> StandardFigure | str:
        view = "topic_figures" if query.version == "first_reported" else "restated_figures"
        # A bucket that lies partly inside the months leaves their sum unknown.
        sql = f"""SELECT period_start, period_end,
                      CASE WHEN bool_and(value IS NOT NULL AND since >= $since AND until <= $until) THEN sum(value) END,
                      any_value(unit), 'printed', report_id, flatten(list(coalesce(fact_ids, []) ORDER BY line))
                  FROM (
                      SELECT *, coalesce(from_months, 0) AS since, coalesce(to_months, {OPEN_END}) AS until FROM {view}
                  )
                  WHERE {_NEAR_THE_END} AND topic = $topic AND measure = $measure
                      AND (len($lines::VARCHAR[]) = 0 OR list_contains($lines::VARCHAR[], name))
                      AND since < $until AND (until > $since OR since = $since)
                  GROUP BY ALL ORDER BY period_start"""
        since, until = query.months or (note.get("from_months", 0), note.get("to_months", OPEN_END))
        wanted = {"topic": note["topic"], "measure": note["measure"], "lines": note.get("lines", [])}
        rows = self._rows(sql, company, query, since=since, until=until, **wanted)
        if rows and rows[0][2] is not None:
            figure = _figure(company, query, note["definition"], *rows[0])
            # A margin is filed under its last day, yet that of a half-year is not that of its second quarter.
            starts = [cited.fact.period_start for cited in figure.facts if figure.unit == "ratio"]
            return (
                figure
                if all(query.period.holds(start, figure.period_end) for start in starts)
                else "it is given for another span of time"
            )
        in_series = "series" in note and self._in_series(company, query, note["series"], note["definition"])
        return in_series or self._why_not(company, query, note["topic"])

    def _metric(self, company: CompanyFacts, query: FigureQuery) -> StandardFigure | str:
        if query.scope != "consolidated":
            return "metrics are worked out on consolidated figures only"
        definition = self.metrics[query.name]
        if query.name not in self.detailed_metrics:
            return self._plain_metric(company, query, definition)
        sql = f"""SELECT NULL, period_end, value, unit, 'metric', report_id, fact_ids, reason FROM metric_details
                  WHERE {_NEAR_THE_END} AND metric = $metric AND version = $version"""
        rows = self._rows(sql, company, query, metric=query.name, version=query.version)
        if not rows or rows[0][-1]:
            return str(rows[0][-1]) if rows else self._why_not(company, query, "balance_sheet")
        figure = _figure(company, query, definition, *rows[0][:-1])
        if figure.unit not in ("ratio", "days") and any(cited.fact.period_start for cited in figure.facts):
            if query.period.months != YEAR and query.period is not company.latest:
                return "it is worked out for twelve months only: ask for a year, or add TTM"
            figure.period_start = company.calendar.start_of(YEAR, figure.period_end)
        return figure

    def _plain_metric(self, company: CompanyFacts, query: FigureQuery, definition: str) -> StandardFigure | str:
        if query.version != "first_reported":
            return "it is worked out as first reported only"
        sql = f'SELECT NULL, period_end, "{query.name}", report_id FROM metrics WHERE {_NEAR_THE_END}'
        for _, end, value, report_id in self._rows(sql, company, query):
            if value is not None:
                ratio = round(Decimal(value), RATIO_PLACES)
                return _figure(company, query, definition, None, end, ratio, "ratio", "metric", report_id, [])
        return "an input is missing or withheld"

    def _why_not(self, company: CompanyFacts, query: FigureQuery, topic: str) -> str:
        sql = f"""SELECT NULL, period_end, status, report_id, period_start FROM coverage
                  WHERE {_NEAR_THE_END} AND topic = $topic"""
        for *_, status, report_id, start in self._rows(sql, company, query._replace(scope="consolidated"), topic=topic):
            report = company.report(report_id)
            if not query.period.holds(start, query.period.end):
                return "no report prints it for that span of time, and it does not follow from those that are printed"
            if report.is_primary and query.scope == "consolidated":
                return f"{report.file_name} {_WHY_NOT.get(status, status)}"
        return "no report in the warehouse gives it for that period and scope"


def _figure(
    company: CompanyFacts,
    query: FigureQuery,
    definition: str,
    start: date | None,
    end: date,
    value: Decimal,
    unit: str | None,
    derivation: str,
    report_id: str,
    fact_ids: list[str],
) -> StandardFigure:
    facts = company.cited(fact_ids)
    return StandardFigure(
        query.name,
        definition,
        value,
        unit or "other",
        query.scope,
        start,
        end,
        query.version,
        derivation,
        report_id,
        facts,
    )
