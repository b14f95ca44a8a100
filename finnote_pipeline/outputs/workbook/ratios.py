"""Ratios as live formulas over a block of inputs. Those of metric_details are built from its terms."""

from decimal import Decimal
from typing import NamedTuple

from finnote_pipeline.outputs.workbook.figures import STATEMENTS, YEAR_DAYS, MetricInput, MetricTerm, PeriodColumn
from finnote_pipeline.outputs.workbook.lines import WITHHELD, ConceptCells
from finnote_pipeline.outputs.workbook.sheets import ModelCell, PeriodSheet, if_given, line_name

Weights = dict[str, int]
NamedCells = dict[str, dict[PeriodColumn, ModelCell]]


class Metric(NamedTuple):
    """A sum, or one sum over another. Their terms are inputs or earlier metrics."""

    name: str
    numerator: Weights
    denominator: Weights
    unit: str | None  # None for an amount
    for_banks: bool = False

    @property
    def terms(self) -> list[str]:
        return list(self.numerator | self.denominator)

    def expression(self, names: dict[str, str]) -> str:
        if not self.denominator:
            return _sum(self.numerator, names)
        above, below = (f"({_sum(w, names)})" if len(w) > 1 else _sum(w, names) for w in self[1:3])
        return f"{'365 * ' * (self.unit == 'days')}{above} / {below}"


# These have no column in the view metrics.
_OWN_METRICS = [
    Metric(
        "revenue_growth", {"revenue": 1, "revenue_a_year_before": -1}, {"revenue_a_year_before": 1}, "percent", True
    ),
    Metric("ebitda_margin", {"ebitda": 1}, {"revenue": 1}, "percent"),
    Metric("net_margin", {"net_profit": 1}, {"revenue": 1}, "percent", True),
    Metric("return_on_closing_equity", {"net_profit": 1}, {"total_equity": 1}, "percent", True),
    Metric("net_debt_to_ebitda", {"net_debt": 1}, {"ebitda": 1}, "times"),
    Metric("free_cash_flow_to_debt", {"free_cash_flow": 1}, {"total_debt": 1}, "percent"),
    Metric("debt_to_capital", {"total_debt": 1}, {"total_debt": 1, "total_equity": 1}, "percent"),
    Metric("liabilities_to_assets", {"total_liabilities": 1}, {"total_assets": 1}, "percent", True),
    Metric("current_ratio", {"current_assets": 1}, {"current_liabilities": 1}, "times"),
]
# Where each input is looked for, in the order of the sheet.
_INPUT_TOPICS = {
    **dict.fromkeys(["revenue", "revenue_a_year_before", "cost_of_revenue", "profit_before_tax"], "income_statement"),
    "net_profit": "income_statement",
    "interest": "interest_costs",
    "depreciation": "depreciation_and_amortization",
    **dict.fromkeys(["operating_cash_flow", "capital_expenditure"], "cash_flow"),
    "total_debt": "debt",
    **dict.fromkeys(["cash", "receivables", "inventory", "payables", "current_assets"], "balance_sheet"),
    **dict.fromkeys(["current_liabilities", "total_assets", "total_liabilities", "total_equity"], "balance_sheet"),
}
_BANK_MEASURES = (
    *("non_performing_loans", "non_performing_loan_ratio", "provision_cover"),
    *("core_tier_1_ratio", "tier_1_ratio", "total_capital_ratio", "net_interest_margin"),
)


def define(terms: list[MetricTerm]) -> list[Metric]:
    """Amounts come first. A ratio refers to them, so that an analyst's change to EBITDA reaches the cover."""
    stored: dict[str, Metric] = {}
    for term in terms:
        metric = stored.setdefault(
            term.metric, Metric(term.metric, {}, {}, "times" if term.unit == "ratio" else term.unit)
        )
        for weights, weight in ((metric.numerator, term.numerator), (metric.denominator, term.denominator)):
            weights.update({term.input: weight} if weight else {})
    amounts = [metric for metric in stored.values() if not metric.denominator and metric.terms != [metric.name]]

    def named(weights: Weights) -> Weights:
        return next(({amount.name: 1} for amount in amounts if amount.numerator == weights), weights)

    ratios = [
        metric._replace(numerator=named(metric.numerator), denominator=named(metric.denominator))
        for metric in stored.values()
        if metric.denominator
    ]
    return [*amounts, *ratios, *(metric for metric in _OWN_METRICS if metric.name not in stored)]


def write_ratios(sheet: PeriodSheet, metrics: list[Metric], printed: ConceptCells) -> NamedCells:
    sheet.head("Type a missing input into its grey cell, and the ratios follow.", "Definition", lengths(sheet))
    sheet.grid.set_column(0, 0, 30)
    sheet.grid.set_column(1, 1, 58)
    metrics = [metric for metric in metrics if metric.for_banks or not sheet.issuer.is_bank]
    needed = {name for metric in metrics for name in metric.terms} - {metric.name for metric in metrics}
    cells: NamedCells = {}
    sheet.section("Inputs")
    for name in [name for name in _INPUT_TOPICS if name in needed] + sorted(needed - _INPUT_TOPICS.keys()):
        found = {column: _find_input(sheet, name, column) for column in sheet.columns}
        concepts = dict.fromkeys(line_name(figure.concept) for figure in found.values() if figure)
        row = sheet.add_row([line_name(name)])
        sheet.text(row, 1, "; ".join(concepts) if concepts.keys() - {line_name(name), "Revenue"} else "", "remark")
        cells[name] = {column: _write_input(sheet, row, column, name, found[column], printed) for column in found}
    sheet.section("Results")
    for metric in metrics:
        row = sheet.add_row([line_name(metric.name)])
        sheet.text(row, 1, metric.expression({name: line_name(name) for name in metric.terms}), "remark")
        cells[metric.name] = {
            column: _write_metric(sheet, row, column, metric, {name: cells[name][column] for name in metric.terms})
            for column in sheet.columns
        }
    if sheet.issuer.is_bank:
        sheet.section("As the bank reports them")
        cells |= {measure: _write_bank_figures(sheet, measure) for measure in _BANK_MEASURES}
    return cells


def lengths(sheet: PeriodSheet) -> list[str]:
    return ["Last 12 months" if column.is_interim else "Year" for column in sheet.columns]


def _find_input(sheet: PeriodSheet, name: str, column: PeriodColumn) -> MetricInput | None:
    if name != "revenue_a_year_before":
        return sheet.issuer.inputs.get((name, column.end))
    earlier, later = _revenue_before(sheet, column), sheet.issuer.inputs.get(("revenue", column.end))
    return earlier if earlier and (not later or sheet.issuer.are_comparable(earlier, later)) else None


def _revenue_before(sheet: PeriodSheet, column: PeriodColumn) -> MetricInput | None:
    inputs = sheet.issuer.inputs
    earlier = (inputs[kind, end] for kind, end in inputs if kind == "revenue" and (column.end - end).days in YEAR_DAYS)
    return next(earlier, None)


def _write_input(
    sheet: PeriodSheet, row: int, column: PeriodColumn, name: str, found: MetricInput | None, printed: ConceptCells
) -> ModelCell:
    if not found:
        sheet.gap(f"Input: {line_name(name)}", column, reason := _absence(sheet, name, column))
        return sheet.blank(row, column, reason, "input")
    cell = sheet.cell(row, column, sheet.scaled(found.value, found.unit), found.unit)
    if terms := _printed_terms(sheet, found, cell, printed):
        weights = {term.reference: sign for term, sign in terms}
        formula = if_given(list(weights), _sum(weights, {reference: reference for reference in weights}))
        return sheet.put(cell, formula, currency=column.currency)
    remark = "Twelve months, derived from year-to-date figures" if found.is_derived else ""
    sheet.cite(line_name(name), cell, found.fact_ids, remark=remark if found.fact_ids else line_name(found.concept))
    return sheet.put(cell, style="input", currency=column.currency)


def _printed_terms(
    sheet: PeriodSheet, found: MetricInput, cell: ModelCell, printed: ConceptCells
) -> list[tuple[ModelCell, int]]:
    """The cells of the statements or notes that give an input: its own, or the three that make twelve months."""
    signs = {found.period_end: 1}
    if found.is_derived:
        earlier = (c for c in sheet.issuer.columns if 0 < (found.period_end - c.end).days < YEAR_DAYS.stop)
        signs |= {column.end: -1 if column.is_interim else 1 for column in earlier}
    terms = [(printed[found.concept, end], sign) for end, sign in signs.items() if (found.concept, end) in printed]
    values = [term.value * sign for term, sign in terms if term.value is not None]
    return terms if len(values) == len(signs) and sum(values) == cell.value else []


def _absence(sheet: PeriodSheet, name: str, column: PeriodColumn) -> str:
    topic = _INPUT_TOPICS.get(name, "")
    lines = sheet.issuer.lines(topic, column)
    if name == "revenue_a_year_before":
        if _revenue_before(sheet, column):
            return "a restatement lies between the two years, so they do not compare"
        return "no report in the warehouse gives the revenue of those twelve months"
    if not lines:
        return sheet.issuer.absence(topic, column)
    if any(line.value is None and (line.name == name or topic not in STATEMENTS) for line in lines):
        return WITHHELD
    if (start := lines[0].period_start) and (column.end - start).days not in YEAR_DAYS:
        return "the period is not twelve months, and the reports in the warehouse do not give them"
    return f"no line of the {STATEMENTS.get(topic, 'note').lower()} was read as this, or it is withheld"


def _write_metric(
    sheet: PeriodSheet, row: int, column: PeriodColumn, metric: Metric, terms: dict[str, ModelCell]
) -> ModelCell:
    addresses = {name: cell.address for name, cell in terms.items()}
    expression = metric.expression(addresses)
    if metric.denominator:
        expression = f'IF({_sum(metric.denominator, addresses)}>0,{expression},"")'
    formula = if_given(list(addresses.values()), expression)
    values = {name: cell.value for name, cell in terms.items() if cell.value is not None}
    currencies = {cell.unit for cell in terms.values() if cell.unit}
    value, reason = None, ""
    if len(currencies) > 1:
        formula, reason = "", "its inputs are in different currencies"
    elif len(values) < len(terms):
        reason = "missing: " + ", ".join(line_name(name) for name in terms if name not in values)
    elif metric.denominator and _add(metric.denominator, values) <= 0:
        reason = "its denominator is not positive"
    elif refusal := sheet.issuer.reasons.get((metric.name, column.end)):
        formula, reason = "", refusal
    else:
        value = _add(metric.numerator, values) * (365 if metric.unit == "days" else 1)
        value /= _add(metric.denominator, values) if metric.denominator else 1
    if reason:
        sheet.gap(line_name(metric.name), column, reason)
    cell = sheet.cell(row, column, value, metric.unit or min(currencies, default=None))
    return sheet.put(cell._replace(reason=reason), formula.replace(" ", ""), currency=column.currency)


def _write_bank_figures(sheet: PeriodSheet, measure: str) -> dict[PeriodColumn, ModelCell]:
    row, cells = sheet.add_row([line_name(measure)]), {}
    for column in sheet.columns:
        found = next((f for f in sheet.issuer.lines("bank_ratios", column) if f.measure == measure), None)
        if found and found.value is not None:
            cell = sheet.cell(row, column, sheet.scaled(found.value, found.unit), found.unit)
            cells[column] = sheet.put(cell, style="input", currency=column.currency)
            sheet.cite(line_name(measure), cell, found.fact_ids)
        else:
            reason = WITHHELD if found else sheet.issuer.absence("bank_ratios", column)
            sheet.gap(line_name(measure), column, reason)
            cells[column] = sheet.blank(row, column, reason, "input")
    return cells


def _sum(weights: Weights, names: dict[str, str]) -> str:
    signed = (f" {'+' if weight > 0 else '-'} {names[name]}" for name, weight in weights.items())
    return "".join(signed).removeprefix(" + ").strip()


def _add(weights: Weights, values: dict[str, Decimal]) -> Decimal:
    return sum((weight * values[name] for name, weight in weights.items()), Decimal())
