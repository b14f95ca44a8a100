"""Tables as a workbook: a sheet for each note, with numbers as numbers and totals as formulas."""

import re
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.flattening import description, marked_text, unit_name
from finnote_pipeline.outputs.stored import StoredFact, StoredTable
from finnote_pipeline.outputs.text_formats import Selection

EXCEL_DIGITS = 15  # Excel rounds a longer number, so it stays text
SHEET_NAME_LENGTH = 31
Place = tuple[int, int]
Terms = list[tuple[Place, int]]

_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 12},
    "remark": {"font_color": "#666666"},
    "link": {"font_color": "#1F5FA8", "underline": 1},
    "header": {
        "bold": True,
        "bg_color": "#E8EDF3",
        "border": 1,
        "align": "center",
        "valign": "vcenter",
        "text_wrap": True,
    },
    "text": {"valign": "top", "text_wrap": True},
    "figure": {"align": "right"},
    "total": {"align": "right", "bold": True, "top": 1},
    "quarantined": {"align": "right", "bg_color": "#FBD9D7", "font_color": "#A31515"},
}


def write_excel(selection: Selection, path: Path) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        book = _Book(workbook)
        for report, tables in selection:
            for note, together in groupby(tables, key=lambda table: table.head.note):
                book.add_sheet(report.title, note or "Tables", list(together))


def sheet_name(number: int, text: str) -> str:
    """The number keeps it unique."""
    return re.sub(r"[^\w ]+", " ", f"{number} {text}")[:SHEET_NAME_LENGTH].strip()


def literal(text: str) -> str:
    """XlsxWriter copies a string of the form <r>...</r> into the file as XML, and some control characters too."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f]", " ", text)
    return f"{text} " if text.startswith("<r>") else text


def total_formulas(table: StoredTable) -> dict[Place, Terms]:
    """The terms of each total that its sum gives exactly. A total that was rounded keeps its printed figure."""
    published = {fact.fact_id: place for place, fact in table.facts.items() if _number(table, fact) is not None}
    formulas: dict[Place, Terms] = {}
    for check in sorted(table.checks, key=lambda check: check.kind != "column_total"):
        total = published.get(check.total_fact_id or "")
        if not total or total in formulas or check.status != "passed" or check.is_advisory:
            continue
        if not check.addend_fact_ids or not all(fact_id in published for fact_id in check.addend_fact_ids):
            continue
        terms = [
            (published[fact_id], sign) for fact_id, sign in zip(check.addend_fact_ids, check.addend_signs, strict=True)
        ]
        result = sum(sign * (_number(table, table.facts[place]) or 0) for place, sign in terms)
        if result == _number(table, table.facts[total]) and not _depends_on(formulas, terms, total):
            formulas[total] = terms
    return formulas


def _depends_on(formulas: dict[Place, Terms], terms: Terms, target: Place) -> bool:
    waiting, seen = [place for place, _ in terms], set()
    while waiting:
        if (place := waiting.pop()) not in seen:
            seen.add(place)
            waiting += [term for term, _ in formulas.get(place, [])]
    return target in seen


def _number(table: StoredTable, fact: StoredFact) -> Decimal | None:
    """What goes in the cell, or None where the cell must stay text."""
    if fact.reason or fact.check_status == "failed" or fact.value is None:
        return None
    number = plain(fact.value) if _is_percentage(fact) else table.printed_number(fact)
    return number if number is not None and len(number.as_tuple().digits) <= EXCEL_DIGITS else None


def _is_percentage(fact: StoredFact) -> bool:
    return fact.unit == "ratio" and fact.raw_text.rstrip(" )）").endswith(("%", "％"))


def _number_format(table: StoredTable, fact: StoredFact, number: Decimal) -> str:
    """A unit that is printed in the cell stays in sight."""
    places = fact.decimals - 2 if _is_percentage(fact) else -int(number.as_tuple().exponent)
    own_unit = f'" {unit_name(table, fact)}"' * any(map(str.isalpha, fact.raw_text))
    return "#,##0" + ("." + "0" * places) * (places > 0) + ("%" if _is_percentage(fact) else own_unit)


def sum_formula(terms: Terms, top: int) -> str:
    terms = sorted(terms)
    names = [xl_rowcol_to_cell(top + row, column) for (row, column), _ in terms]
    (first_row, first_column), (last_row, last_column) = terms[0][0], terms[-1][0]
    in_line = len({row for (row, _), _ in terms}) == 1 or len({column for (_, column), _ in terms}) == 1
    unbroken = in_line and last_row - first_row + last_column - first_column + 1 == len(terms)
    if unbroken and len(terms) > 1 and all(sign > 0 for _, sign in terms):
        return f"=SUM({names[0]}:{names[-1]})"
    signed = "".join(("+" if sign > 0 else "-") + name for name, (_, sign) in zip(names, terms, strict=True))
    return "=" + signed.removeprefix("+")


class _Book:
    """Text is always written with write_string, so a label that begins with = is never run."""

    def __init__(self, workbook: xlsxwriter.Workbook) -> None:
        self.workbook = workbook
        self.formats: dict[tuple[str, str], Any] = {}
        self.contents = workbook.add_worksheet("Contents")
        self.contents.write_row(0, 0, ["Report", "Table", "Pages", "Quarantined numbers"], self._format("header"))
        self.contents.set_column(0, 1, 50)
        self.contents.set_column(2, 3, 20)
        self.contents.freeze_panes(1, 0)
        self.listed = 0

    def add_sheet(self, report_title: str, note: str, tables: list[StoredTable]) -> None:
        name = sheet_name(len(self.workbook.worksheets()), note)
        sheet = self.workbook.add_worksheet(name)
        sheet.set_column(0, 0, 44)
        sheet.set_column(1, max(table.head.column_count for table in tables), 21)
        top = 0
        for table in tables:
            self.listed += 1
            self.contents.write_string(self.listed, 0, report_title)
            self.contents.write_url(
                self.listed, 1, f"internal:'{name}'!A{top + 1}", self._format("link"), literal(table.title)
            )
            self.contents.write_string(self.listed, 2, table.where)
            self.contents.write_number(self.listed, 3, sum(bool(fact.reason) for fact in table.all_facts))
            sheet.write_string(top, 0, literal(table.title), self._format("title"))
            sheet.write_string(top + 1, 0, f"{report_title}, {description(table)}", self._format("remark"))
            self._write_grid(sheet, table, top + 2)
            top += table.head.row_count + 4

    def _format(self, style: str, number_format: str = "General") -> Any:
        if (style, number_format) not in self.formats:
            self.formats[style, number_format] = self.workbook.add_format(
                {**_STYLES[style], "num_format": number_format}
            )
        return self.formats[style, number_format]

    def _write_grid(self, sheet: Any, table: StoredTable, top: int) -> None:
        formulas = total_formulas(table)
        for cell in table.cells:
            row, column = top + cell.row, cell.column
            fact = table.facts.get((cell.row, column))
            number = _number(table, fact) if fact else None
            style = self._style(table, cell, fact, number)
            if cell.row_span > 1 or cell.column_span > 1:
                sheet.merge_range(row, column, row + cell.row_span - 1, column + cell.column_span - 1, "", style)
            if number is None:
                sheet.write_string(row, column, literal(marked_text(table, cell)), style)
            elif terms := formulas.get((cell.row, column)):
                sheet.write_formula(row, column, sum_formula(terms, top), style, number)
            else:
                sheet.write_number(row, column, number, style)
            if reason := table.quarantine_reason(cell):
                sheet.write_comment(row, column, reason)
        for row, page in {cell.row: cell.page for cell in table.cells}.items():
            if row >= table.head.header_rows:
                sheet.write_string(top + row, table.head.column_count, f"p. {page}", self._format("remark"))

    def _style(self, table: StoredTable, cell: Cell, fact: StoredFact | None, number: Decimal | None) -> Any:
        if not fact:
            is_dash = not any(map(str.isalnum, cell.text))
            return self._format("header" if cell.row < table.head.header_rows else "figure" if is_dash else "text")
        if number is None:
            return self._format("quarantined" if fact.check_status == "failed" else "figure")
        return self._format("total" if fact.is_total else "figure", _number_format(table, fact, number))
