"""The statements and the notes, line by line, with periods across."""

from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.outputs.excel import sum_formula
from finnote_pipeline.outputs.topic_lines import LineFigure, merged_order
from finnote_pipeline.outputs.workbook.figures import STATEMENTS, Issuer, PeriodColumn
from finnote_pipeline.outputs.workbook.sheets import ModelBook, ModelCell, PeriodSheet, line_name

WITHHELD = "withheld, since it failed a check; see `finnote review`"
ConceptCells = dict[tuple[str, date], ModelCell]  # by the concept of series, and the period's end
Aligned = dict[Hashable, dict[PeriodColumn, LineFigure]]


class NoteBlock(NamedTuple):
    title: str
    topic: str
    measure: str
    concept: str = ""  # the name of its total in series
    is_optional: bool = False  # many reports that have the note print no such figure


NOTES = {
    "Debt": [
        NoteBlock("Debt", "debt", "amount", "total_debt"),
        NoteBlock("Maturities of debt", "debt_maturities", "amount"),
        NoteBlock("Interest rates", "debt", "rate", is_optional=True),
        NoteBlock("Interest expensed", "interest_costs", "expensed", "interest_expensed"),
        NoteBlock("Interest capitalised", "interest_costs", "capitalised", is_optional=True),
        NoteBlock("Lease liabilities", "leases", "liability"),
        NoteBlock("Guarantees outstanding", "guarantees", "amount"),
        NoteBlock("Restricted assets", "restricted_assets", "amount"),
    ],
    "Notes": [
        NoteBlock("Revenue by segment", "revenue_by_segment", "revenue"),
        NoteBlock("Profit by segment", "segment_profit", "amount"),
        NoteBlock("Assets by segment", "segment_assets", "amount"),
        NoteBlock("Revenue by product", "revenue_by_product", "revenue", is_optional=True),
        NoteBlock("Revenue by region", "revenue_by_region", "revenue", is_optional=True),
        NoteBlock(
            "Depreciation and amortization",
            "depreciation_and_amortization",
            "amount",
            "total_depreciation_and_amortization",
        ),
        NoteBlock("Income tax", "income_tax_expense", "amount"),
        NoteBlock("Gross receivables by age", "receivables_ageing", "gross"),
        NoteBlock("Inventory", "inventory", "carrying_amount"),
        NoteBlock("Fixed assets", "fixed_assets", "carrying_amount"),
    ],
}
_NOT_FOR_BANKS = {"debt", "debt_maturities", "interest_costs", "inventory", "receivables_ageing"}


def write_statements(book: ModelBook, issuer: Issuer) -> ConceptCells:
    cells: ConceptCells = {}
    for topic, title in STATEMENTS.items():
        sheet = PeriodSheet(book, title, issuer, issuer.columns)
        lengths = ["" if topic == "balance_sheet" else column.length for column in issuer.columns]
        sheet.head("Costs and payments with a standard name are positive.", "As printed", lengths)
        cells |= _write_statement(sheet, topic)
    return cells


def write_notes(book: ModelBook, issuer: Issuer) -> ConceptCells:
    cells: ConceptCells = {}
    for name, blocks in NOTES.items():
        sheet = PeriodSheet(book, name, issuer, issuer.columns)
        sheet.head("A note that no report gives is listed in Missing.", "", [c.length for c in issuer.columns])
        for block in blocks:
            if not (issuer.is_bank and block.topic in _NOT_FOR_BANKS):
                cells |= _write_note(sheet, block)
    return cells


def _write_statement(sheet: PeriodSheet, topic: str) -> ConceptCells:
    printed = {column: sheet.issuer.lines(topic, column) for column in sheet.columns}
    rows: dict[tuple[PeriodColumn, int], int] = {}
    totals = {(column, figure.total_line) for column, figures in printed.items() for figure in figures}
    styles, sections = {}, set()
    for figures in _align(printed).values():
        latest = next(iter(figures.values()))
        is_grand_total = topic == "balance_sheet" and (latest.name or "").startswith("total_")
        section = "derived_from_the_lines_above" if latest.is_derived else None if is_grand_total else latest.kind
        if section and section not in sections:
            sections.add(section)
            sheet.section(line_name(section))
        styles[sheet.row] = style = "total" * any((column, f.line) in totals for column, f in figures.items())
        row = _add_label(sheet, _name(latest), latest.label or "", style)
        rows |= {(column, figure.line): row for column, figure in figures.items()}
        for column in printed.keys() - figures.keys() if style else ():
            sheet.text(row, sheet.cell(row, column, None, None).column, "", style)
    cells: ConceptCells = {}
    for column, found in printed.items():
        for figure in found:
            row = rows[column, figure.line]
            parts, formula = _parts(figure, found), ""
            if _add_up(parts, figure):
                at = sheet.cell(row, column, None, None).column
                formula = sum_formula([((rows[column, part.line], at), part.weight or 0) for part in parts], 0)
            cell = _write_figure(sheet, row, column, figure, sheet.name, formula, styles[row])
            cells[figure.name or "other", column.end] = cell
    _write_pages(sheet, sheet.name, topic, printed)
    return cells


def _parts(total: LineFigure, lines: list[LineFigure]) -> list[LineFigure]:
    if not total.is_derived:
        return [line for line in lines if line.total_line == total.line]
    facts = set(total.fact_ids)
    return [replace(line, weight=1) for line in lines if not line.is_derived and facts & set(line.fact_ids)]


def _add_up(parts: list[LineFigure], total: LineFigure) -> bool:
    """Exactly: a total that was rounded keeps its printed figure, so that recalculation never changes it."""
    known = [part.value * part.weight for part in parts if part.value is not None and part.weight]
    return bool(parts) and len(known) == len(parts) and sum(known) == total.value


def _write_note(sheet: PeriodSheet, block: NoteBlock) -> ConceptCells:
    printed = {column: _measured(sheet.issuer.lines(block.topic, column), block.measure) for column in sheet.columns}
    if not any(printed.values()):
        for column in () if block.is_optional else sheet.columns:
            sheet.gap(block.title, column, sheet.issuer.absence(block.topic, column))
        return {}
    sheet.section(block.title)
    top = sheet.row
    written: dict[PeriodColumn, list[tuple[LineFigure, ModelCell]]] = {column: [] for column in printed}
    for figures in _align(printed).values():
        latest = next(iter(figures.values()))
        remarks = {_remark(figure) for figure in figures.values()}  # "2024" is not the next year in every column
        row = _add_label(sheet, _name(latest), remarks.pop() if len(remarks) == 1 else "")
        for column, figure in figures.items():
            written[column].append((figure, _write_figure(sheet, row, column, figure, block.title)))
    totals = {} if block.measure == "rate" else _write_totals(sheet, block, written, top)
    if block.concept == "total_debt":
        _write_debt_parts(sheet, {column: written[column] for column in totals})
    if block.topic == "debt_maturities":
        sheet.remarks("Basis", [line_name(found[0].name or "") if found else "" for found in printed.values()])
        cut = [bool(found) and all(figure.to_months is not None for figure in found) for found in printed.values()]
        if any(cut):
            sheet.remarks("Later years", ["not printed" * is_cut for is_cut in cut])
    stale = [bool(found) and sheet.issuer.predates_restatement(found[0], at) for at, found in printed.items()]
    if any(stale):
        sheet.remarks("Unlike the statements", ["not restated" * is_stale for is_stale in stale])
    _write_pages(sheet, block.title, block.topic, printed)
    sheet.row += 1
    return {(block.concept, column.end): cell for column, cell in totals.items() if block.concept}


def _measured(note: list[LineFigure], measure: str) -> list[LineFigure]:
    lines = [figure for figure in note if figure.measure == measure]
    if any(figure.fact_ids for figure in note) and all(line.value == 0 and not line.fact_ids for line in lines):
        return []  # the note has no such column
    # Current and non-current debt may have the same labels.
    current = {(figure.line, figure.value) for figure in note if figure.measure == "current_amount" and figure.value}
    return [
        replace(line, detail=f"Current, {line.detail or ''}".rstrip(", "))
        if (line.line, line.value) in current
        else line
        for line in lines
    ]


def _write_totals(
    sheet: PeriodSheet, block: NoteBlock, written: dict[PeriodColumn, list[tuple[LineFigure, ModelCell]]], top: int
) -> dict[PeriodColumn, ModelCell]:
    row, totals = _add_label(sheet, "Total", "", "total"), {}
    for column, pairs in written.items():
        values = [cell.value for _, cell in pairs if cell.value is not None]
        if not pairs or len(values) < len(pairs):
            sheet.blank(row, column, WITHHELD if pairs else sheet.issuer.absence(block.topic, column), "total")
            continue
        cell = sheet.cell(row, column, sum(values, Decimal()), pairs[0][1].unit)
        span = f"{cell._replace(row=top).address}:{cell._replace(row=row - 1).address}"
        totals[column] = sheet.put(cell, f'=IF(COUNT({span})>0,SUM({span}),"")', "total", column.currency)
    return totals


def _write_debt_parts(sheet: PeriodSheet, written: dict[PeriodColumn, list[tuple[LineFigure, ModelCell]]]) -> None:
    for instrument in dict.fromkeys(figure.name for pairs in written.values() for figure, _ in pairs):
        row = _add_label(sheet, f"  of which {line_name(instrument or 'other').lower()}", "")
        for column, pairs in written.items():
            if cells := [cell for figure, cell in pairs if figure.name == instrument]:
                amount = sheet.cell(
                    row, column, sum((cell.value for cell in cells if cell.value), Decimal()), cells[0].unit
                )
                formula = sum_formula([((cell.row, cell.column), 1) for cell in cells], 0)
                sheet.put(amount, formula, currency=column.currency)
    row = _add_label(sheet, "  of which current", "")
    for column, pairs in written.items():
        parts = [figure for figure in sheet.issuer.lines("debt", column) if figure.measure == "current_amount"]
        values = [part.value for part in parts if part.value is not None]
        if len(values) < len(pairs):
            sheet.blank(row, column, reason := "the current part of some of the debt is not known")
            sheet.gap("Debt: current part", column, reason)
            continue
        cell = sheet.cell(row, column, sheet.scaled(sum(values, Decimal()), parts[0].unit), parts[0].unit)
        sheet.put(cell, style="input", currency=column.currency)
        fact_ids = [fact_id for part in parts for fact_id in part.fact_ids]
        sheet.cite("Debt: current part", cell, fact_ids, remark="" if fact_ids else "No debt is a current liability")


def _write_figure(
    sheet: PeriodSheet,
    row: int,
    column: PeriodColumn,
    figure: LineFigure,
    title: str,
    formula: str = "",
    style: str = "",
) -> ModelCell:
    what = f"{title}: {_name(figure)}"
    if figure.value is None:
        sheet.gap(what, column, WITHHELD)
        return sheet.blank(row, column, WITHHELD, style)
    first = sheet.issuer.before_restatement(figure)
    cell = sheet.cell(row, column, sheet.scaled(figure.value, figure.unit), figure.unit)
    sheet.put(cell, formula, f"{style} {'input' * (not formula)} {'restated' * (first is not None)}", column.currency)
    remark = "" if figure.fact_ids else "Nil: the report prints no figure for it"
    sheet.cite(what, cell, figure.fact_ids, None if first is None else sheet.scaled(first, figure.unit), remark)
    return cell


def _write_pages(sheet: PeriodSheet, title: str, topic: str, printed: dict[PeriodColumn, list[LineFigure]]) -> None:
    reports = [sheet.issuer.reports[found[0].report_id].file_name if found else "" for found in printed.values()]
    sheet.remarks("Report", reports, "small")
    sheet.remarks("Page", [page_list(figure.page for figure in found) for found in printed.values()], "small")
    for column, found in printed.items():
        if not found:
            sheet.blank(sheet.row - 2, column, reason := sheet.issuer.absence(topic, column))
            sheet.gap(title, column, reason)


def page_list(pages: Iterable[int | None]) -> str:
    return ", ".join(map(str, sorted(set(filter(None, pages)))))


def _add_label(sheet: PeriodSheet, name: str, remark: str, style: str = "") -> int:
    row = sheet.add_row([name], style)
    sheet.text(row, 1, "" if remark.casefold() == name.casefold() else remark, f"{style} remark")
    return row


def _name(figure: LineFigure) -> str:
    if figure.topic in STATEMENTS and figure.name and figure.name != "other":
        return line_name(figure.name)
    if figure.from_months is not None:
        return _months(figure.from_months, figure.to_months)
    return figure.label or ("Subtotal" if figure.topic in STATEMENTS else line_name(figure.name or "other"))


def _remark(figure: LineFigure) -> str:
    if figure.from_months is not None:
        return figure.label or ""
    kinds = [line_name(name) for name in dict.fromkeys([figure.name, figure.kind]) if name and name != "other"]
    return ", ".join(filter(None, [*kinds, figure.detail]))


def _months(start: int, end: int | None) -> str:
    if end == 0:
        return "On demand"
    per, unit = (1, "month") if start % 12 or (end or 0) % 12 else (12, "year")
    span = (
        f"Over {start // per}"
        if end is None
        else f"{start // per} to {end // per}"
        if start
        else f"Within {end // per}"
    )
    return f"{span} {unit}{'s' * ((end or start) != per)}"


def _identity(figure: LineFigure) -> Hashable:
    """What makes lines of two periods the same line."""
    if figure.topic in STATEMENTS and figure.name != "other":
        return figure.name
    if figure.from_months is not None:
        return figure.from_months, figure.to_months
    return figure.name, figure.kind, fold(figure.label or ""), fold(figure.detail or "")


def _align(printed: dict[PeriodColumn, list[LineFigure]]) -> Aligned:
    """Each line's figures, the latest first."""
    keyed: dict[PeriodColumn, dict[Hashable, LineFigure]] = {column: {} for column in reversed(printed)}
    for column, figures in printed.items():
        seen: Counter[Hashable] = Counter()
        for figure in figures:
            seen[identity := _identity(figure)] += 1
            keyed[column][identity, seen[identity]] = figure
    order = merged_order(keyed.values())
    return {key: {column: found[key] for column, found in keyed.items() if key in found} for key in order}
