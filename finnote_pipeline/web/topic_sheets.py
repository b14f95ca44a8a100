"""One statement or note of a company, with its periods across."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.outputs.amounts import format_amount
from finnote_pipeline.outputs.html import words
from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.outputs.topic_lines import LineFigure, merged_order
from finnote_pipeline.topics.statements import STATEMENTS
from finnote_pipeline.web.periods import Calendar, ShownPeriod, in_order
from finnote_pipeline.web.sheets import Entry, Sheet, SheetRow

_VIEWS = {"first_reported": "topic_figures", "last_restated": "restated_figures"}
BASES = tuple(_VIEWS)
_NOT_ADDED_UP = ("bank_ratios", "related_party_other_transactions")
_ABSENCES = {"quarantined": "withheld", "partial": "withheld", "published": "no figures"}


class Selection(NamedTuple):
    basis: str
    scope: str
    calendar: Calendar


class _Outcome(Struct):
    """What became of the topic in one report."""

    report_id: str
    period_start: date | None
    period_end: date
    status: str
    table_id: str | None
    is_own: bool


Column = dict[Hashable, LineFigure]


def topic_sheet(db: DuckDBPyConnection, topic: str, selection: Selection) -> Sheet:
    chosen, other = (_columns(db, topic, basis, selection) for basis in sorted(BASES, key=selection.basis.__ne__))
    outcomes = select(
        db,
        _Outcome,
        """(SELECT b.*, b.period_end = r.period_end AS is_own
            FROM stored_breakdowns b JOIN reports r USING (report_id)
            WHERE is_primary AND topic = ? AND scope = ? AND b.period_end <= r.period_end) ORDER BY is_own""",
        [topic, selection.scope],
    )
    ends = {span.end for span in chosen}
    lacking = {
        ShownPeriod(each.period_end, each.period_start): each for each in outcomes if each.period_end not in ends
    }
    spans = in_order([*chosen, *(s for s, each in lacking.items() if each.is_own and selection.calendar.has(s))])
    tables = {(each.report_id, each.period_end): each.table_id for each in outcomes}
    sheet = Sheet(words(topic), [])
    for span in spans:
        source = next(iter(chosen[span].values())) if span in chosen else None
        below = "comparative" if source and source.is_comparative else ""
        sheet.columns.append(span.heading(f"/reports/{(source or lacking[span]).report_id}", below))

    def entry(span: ShownPeriod, key: Hashable) -> Entry:
        if span not in chosen:
            status = lacking[span].status
            return Entry(absence=_ABSENCES.get(status, status.replace("_", " ")), table_id=lacking[span].table_id)
        if not (figure := chosen[span].get(key)):
            return Entry()
        if figure.value is None:
            return Entry(absence="withheld", table_id=tables.get((figure.report_id, span.end)))
        return _entry(figure, other.get(span, {}).get(key), selection.basis)

    lines = _merged(chosen[span] for span in reversed(spans) if span in chosen)
    totals = {key for column in chosen.values() for key, figure in column.items() if figure.line in _totals(column)}
    measures = list(dict.fromkeys(figure.measure for figure in lines.values()))
    for measure in measures:
        rows = [
            SheetRow(_label(figure), [entry(span, key) for span in spans], _name(figure), key in totals)
            for key, figure in lines.items()
            if figure.measure == measure
        ]
        sheet.rows += [SheetRow(words(measure), [])] * (len(measures) > 1) + rows
        if topic not in (*STATEMENTS, *_NOT_ADDED_UP) and measure != "rate":
            sheet.chart = sheet.chart or sheet.plot(words(measure) * (len(measures) > 1), "stacked", rows)
            if len(rows) > 1:
                sheet.rows.append(SheetRow("Total", list(map(_total, *(row.entries for row in rows))), is_total=True))
    if spans and not lines:
        sheet.rows.append(SheetRow("All lines", [entry(span, None) for span in spans]))
    return sheet


def _columns(db: DuckDBPyConnection, topic: str, basis: str, selection: Selection) -> dict[ShownPeriod, Column]:
    clause = f"{_VIEWS[basis]} WHERE topic = ? AND scope = ? ORDER BY line, measure"
    columns: dict[ShownPeriod, Column] = defaultdict(dict)
    seen: Counter[Hashable] = Counter()
    for figure in select(db, LineFigure, clause, [topic, selection.scope]):
        if selection.calendar.has(span := ShownPeriod(figure.period_end, figure.period_start)):
            key = _identity(topic, figure), figure.measure
            seen[span, key] += 1
            columns[span][key, seen[span, key]] = figure
    return dict(columns)


def _identity(topic: str, figure: LineFigure) -> Hashable:
    """What makes a line the same one in another year."""
    if figure.from_months is not None:
        return figure.from_months, figure.to_months
    if topic in STATEMENTS and _name(figure):
        return figure.name
    return "".join(_label(figure).casefold().split()), figure.kind


def _merged(columns: Iterable[Column]) -> Column:
    """Each line as the latest report that has it prints it."""
    latest_first = list(columns)
    lines = {key: figure for column in reversed(latest_first) for key, figure in column.items()}
    return {key: lines[key] for key in merged_order(latest_first)}


def _totals(column: Column) -> set[int | None]:
    return {figure.total_line for figure in column.values()}


def _name(figure: LineFigure) -> str:
    return "" if figure.name in (None, "other") else str(figure.name)


def _label(figure: LineFigure) -> str:
    if figure.is_derived and figure.name:
        return words(figure.name)
    return " · ".join(dict.fromkeys(filter(None, [figure.label, figure.detail]))) or words(figure.name or "unlabelled")


def _entry(figure: LineFigure, other: LineFigure | None, basis: str) -> Entry:
    entry = Entry(figure.value, figure.unit, figure.fact_ids, is_derived=bool(figure.is_derived))
    if other and other.value is not None and (other.value, other.unit) != (figure.value, figure.unit):
        verb = "Later restated to" if basis == "first_reported" else "First reported as"
        return entry._replace(is_revised=True, remark=f"{verb} {format_amount(other.value, other.unit or 'other', 0)}")
    return entry


def _total(*entries: Entry) -> Entry:
    if absent := next((entry for entry in entries if entry.absence), None):
        return absent
    figures = [entry for entry in entries if entry.value is not None]
    if len({entry.unit for entry in figures}) != 1:
        return Entry()
    facts = [fact_id for entry in figures for fact_id in entry.fact_ids]
    return Entry(sum((entry.value or Decimal() for entry in figures), Decimal()), figures[0].unit, facts)
