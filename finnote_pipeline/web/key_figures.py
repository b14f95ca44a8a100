"""Key figures and ratios: one company's through time, or several companies' side by side."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from finnote_pipeline.outputs.html import words
from finnote_pipeline.web.periods import ShownPeriod, in_order
from finnote_pipeline.web.sheets import Entry, Sheet, SheetHeading, SheetRow
from finnote_pipeline.web.topic_sheets import Selection

_KEY_FIGURES = {
    "Earnings": ["revenue", "cost_of_revenue", "operating_profit", "ebitda", "interest_expensed", "net_profit"],
    "Cash flow": ["operating_cash_flow", "capital_expenditure", "free_cash_flow"],
    "Balance sheet": ["cash", "total_debt", "net_debt", "total_liabilities", "total_equity", "total_assets"],
    "Leverage and cover": ["debt_to_ebitda", "interest_cover"],
}
_DAYS = ["receivable_days", "inventory_days", "payable_days", "working_capital_days"]
# The ratios that metric_details lacks, each with the topics and balance sheet lines that it is made from.
_OF_NOTES = {
    "receivables_over_1y_share": ["receivables_ageing"],
    "allowance_cover": ["receivables_allowance"],
    "debtor_concentration": ["largest_debtors", "receivables_ageing"],
    "inventory_write_down_rate": ["inventory"],
    "fixed_asset_newness": ["fixed_assets"],
    "unrestricted_cash_to_short_term_debt": [
        "balance_sheet.cash",
        "restricted_cash",
        "restricted_assets",
        "balance_sheet.short_term_borrowings",
        "balance_sheet.short_term_bonds_payable",
        "balance_sheet.current_portion_of_non_current_liabilities",
    ],
    "goodwill_to_equity": ["balance_sheet.goodwill", "balance_sheet.total_equity"],
}
_RATIOS = {"Working capital": _DAYS, "Asset quality and liquidity, as first reported": list(_OF_NOTES)}
GROUPS = {
    "summary": _KEY_FIGURES,
    "ratios": {"Leverage and cover": _KEY_FIGURES["Leverage and cover"]} | _RATIOS,
    "peers": _KEY_FIGURES | _RATIOS,
}
_LABELS = {
    "ebitda": "EBITDA",
    "debt_to_ebitda": "Debt / EBITDA",
    "receivables_over_1y_share": "Receivables over a year old",
}
_OF_TWELVE_MONTHS = ("ebitda", "free_cash_flow")
_WITHHELD = """
SELECT company_id, period_end, if(topic = 'debt', 'total_debt', name), table_id
FROM stored_figures f JOIN stored_breakdowns b USING (report_id, breakdown, topic)
JOIN (SELECT report_id, company_id FROM reports WHERE is_primary) USING (report_id)
WHERE value IS NULL AND scope = ? AND (measure = 'value' OR topic = 'debt')
"""


class CompanyPeriod(NamedTuple):
    company_id: str
    span: ShownPeriod


class KeyFigures:
    def __init__(self, db: DuckDBPyConnection, selection: Selection, view: str) -> None:
        self._selection, self._groups = selection, GROUPS.get(view, {})
        self._entries: dict[tuple[str, ShownPeriod], dict[str, Entry]] = defaultdict(dict)
        self._hints: dict[str, str] = {}
        self._withheld = {tuple(row[:3]): row[3] for row in db.execute(_WITHHELD, [selection.scope]).fetchall()}
        self._read_series(db)
        if self._groups and selection.scope == "consolidated":
            self._read_metrics(db)
            if view != "summary":
                self._read_ratios_of_notes(db)

    def _read_series(self, db: DuckDBPyConnection) -> None:
        query = """SELECT company_id, period_end, period_start, concept, value, unit, fact_ids, derivation
                   FROM series WHERE version = ? AND scope = ? AND derivation <> 'trailing_twelve_months'"""
        for company, end, start, concept, *figure, how in db.execute(query, self._selection[:2]).fetchall():
            if self._selection.calendar.has(span := ShownPeriod(end, start)):
                remark = "The year to date, less the quarter before" * (how == "quarter")
                self._entries[company, span][concept] = Entry(*figure)._replace(remark=remark, is_derived=bool(remark))

    def _read_metrics(self, db: DuckDBPyConnection) -> None:
        query = """SELECT company_id, period_end, metric, value, unit, fact_ids, formula, reason
                   FROM metric_details WHERE version = ?"""
        for company, end, name, value, unit, facts, formula, why in db.execute(query, self._selection[:1]).fetchall():
            self._hints[name] = formula
            entry = Entry(value, "times" if unit == "ratio" else unit, facts, remark=formula)
            if why:
                entry = Entry(absence="lacks input" if why.startswith("missing") else "n/a", remark=why)
            if self._selection.calendar.has(ShownPeriod(end)):
                self._entries[company, ShownPeriod(end)].setdefault(name, entry)

    def _read_ratios_of_notes(self, db: DuckDBPyConnection) -> None:
        comments = "SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'metrics' AND column_name IN ?"
        self._hints |= dict(db.execute(comments, [list(_OF_NOTES)]).fetchall())
        sources = """SELECT company_id, period_end, topic || if(topic = 'balance_sheet', '.' || name, ''),
                         flatten(list(fact_ids ORDER BY line))
                     FROM topic_figures WHERE scope = 'consolidated' GROUP BY ALL"""
        facts = {tuple(row[:3]): row[3] for row in db.execute(sources).fetchall()}
        for company, end, *values in db.sql(
            f"SELECT company_id, period_end, {', '.join(_OF_NOTES)} FROM metrics"
        ).fetchall():
            for (name, inputs), value in zip(_OF_NOTES.items(), values, strict=True):
                ids = [fact_id for each in inputs for fact_id in facts.get((company, end, each), ())]
                if value is not None and (company, ShownPeriod(end)) in self._entries:
                    unit = "times" if name.endswith("debt") else "ratio"
                    self._entries[company, ShownPeriod(end)][name] = Entry(round(Decimal(value), 10), unit, ids)

    def spans(self, company_id: str) -> list[ShownPeriod]:
        """Each period of flows, and each balance date on which none ends."""
        own = [
            span for (company, span), entries in self._entries.items() if company == company_id and _any_figure(entries)
        ]
        ends: set[date] = {span.end for span in own if span.start}
        return in_order(span for span in own if span.start or span.end not in ends)

    def entry(self, place: CompanyPeriod | None, name: str) -> Entry:
        if place is None:
            return Entry(absence="no report")
        for span in (place.span, ShownPeriod(place.span.end)):
            if found := self._entries.get((place.company_id, span), {}).get(name):
                return found
        if (key := (place.company_id, place.span.end, name)) in self._withheld:
            return Entry(absence="withheld", table_id=self._withheld[key])
        return Entry(absence="not found")

    def sheet(self, title: str, columns: list[SheetHeading], places: Sequence[CompanyPeriod | None]) -> Sheet:
        sheet = Sheet(title, columns)
        for group, names in self._groups.items():
            sheet.rows.append(SheetRow(group, []))
            for name in names:
                label = _LABELS.get(name) or words(name)
                if name in _OF_TWELVE_MONTHS and self._selection.calendar.frequency != "annual":
                    label += ", 12 months"
                entries = [self.entry(place, name) for place in places]
                sheet.rows.append(SheetRow(label, entries, name, hint=self._hints.get(name, "")))
        return sheet


def _any_figure(entries: dict[str, Entry]) -> bool:
    return any(entry.value is not None for entry in entries.values())
