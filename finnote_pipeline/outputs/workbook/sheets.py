"""Sheets with periods across, which keep account of each input's source and each blank's reason."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from finnote_pipeline.outputs.excel import literal
from finnote_pipeline.outputs.html import words
from finnote_pipeline.outputs.workbook.figures import Issuer, PeriodColumn, is_money

FIRST_COLUMN, HEADER_ROW = 2, 3
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14},
    "remark": {"font_color": "#666666"},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3864"},
    "section": {"bold": True, "bg_color": "#E8EDF3"},
    "right": {"align": "right"},
    "wrapped": {"text_wrap": True, "valign": "top"},
    "link": {"font_color": "#1F5FA8", "underline": 1},
    "input": {"font_color": "#0000FF"},
    "restated": {"bg_color": "#FFF2CC"},
    "missing": {"bg_color": "#EDEDED"},
    "total": {"bold": True, "top": 1},
    "small": {"font_size": 8, "shrink": True},
}
_AMOUNT = "#,##0.0{0}_);(#,##0.0{0})"
_NUMBER_FORMATS = {"ratio": "0.00%_)", "percent": "0.0%_)", "times": '0.00"x"_)', "days": "#,##0_)"}


class ModelCell(NamedTuple):
    """A written cell. Its value is in the scale of its sheet, and None if it is blank."""

    sheet: str
    row: int
    column: int
    value: Decimal | None
    unit: str | None
    reason: str = ""

    @property
    def address(self) -> str:
        return xl_rowcol_to_cell(self.row, self.column)

    @property
    def reference(self) -> str:
        return f"'{self.sheet}'!{self.address}"


class CitedCell(NamedTuple):
    company: str
    what: str
    period_end: date
    cell: ModelCell
    fact_ids: Sequence[str]
    first_reported: Decimal | None
    remark: str


def line_name(name: str) -> str:
    """A standard name as a label, such as Debt to EBITDA."""
    label = words(name.replace("non_", "non-"))
    return " ".join(word.upper() if word.lower() in ("ebitda", "eps", "oci") else word for word in label.split())


def if_given(references: Sequence[str], expression: str) -> str:
    """A spreadsheet takes a blank for zero, so each formula first counts its numbers."""
    return f'=IF(COUNT({",".join(references)})={len(references)},{expression},"")'


class ModelBook:
    def __init__(self, workbook: xlsxwriter.Workbook, version: str) -> None:
        self.workbook, self.version = workbook, version
        self.sheets: dict[str, ModelSheet] = {}
        self.cited: list[CitedCell] = []
        self.gaps: dict[tuple[str, str, str], list[date]] = defaultdict(list)  # by company, figure and reason
        self._formats: dict[tuple[str, str], Any] = {}

    def add_sheet(self, name: str) -> "ModelSheet":
        return ModelSheet(self, name)

    def format(self, style: str, number_format: str = "General") -> Any:
        """`style` is names from _STYLES, with spaces between."""
        if (style, number_format) not in self._formats:
            properties = {key: value for name in style.split() for key, value in _STYLES[name].items()}
            self._formats[style, number_format] = self.workbook.add_format(properties | {"num_format": number_format})
        return self._formats[style, number_format]


class ModelSheet:
    """Text is always written as a string, and never becomes part of a formula."""

    def __init__(self, book: ModelBook, name: str) -> None:
        self.book, self.name, self.row = book, name, 0
        book.sheets[name] = self
        self.grid = book.workbook.add_worksheet(name)
        self.grid.hide_gridlines(2)
        self.grid.set_landscape()
        self.grid.fit_to_pages(1, 0)

    def text(self, row: int, column: int, text: str, style: str = "") -> None:
        self.grid.write_string(row, column, literal(text), self.book.format(style))

    def add_row(self, texts: Sequence[str], style: str = "") -> int:
        for column, text in enumerate(texts):
            self.text(self.row, column, text, style)
        self.row += 1
        return self.row - 1

    def put(self, cell: ModelCell, formula: str = "", style: str = "", currency: str | None = None) -> ModelCell:
        """An amount that is not in its column's `currency` shows its own."""
        if cell.unit is None or is_money(cell.unit):
            number_format = _AMOUNT.format(f'" {cell.unit}"' if cell.unit and cell.unit != currency else "")
        else:
            number_format = _NUMBER_FORMATS.get(cell.unit, "#,##0.00##_);(#,##0.00##)")
        look = self.book.format(f"{style} right {'missing' * (cell.value is None)}", number_format)
        if formula:
            self.grid.write_formula(cell.row, cell.column, formula, look, "" if cell.value is None else cell.value)
        elif cell.value is None:
            self.grid.write_blank(cell.row, cell.column, None, look)
        else:
            self.grid.write_number(cell.row, cell.column, cell.value, look)
        if cell.reason:
            self.grid.write_comment(cell.row, cell.column, literal(cell.reason), {"x_scale": 2.5})
        return cell

    def repeat(self, row: int, column: int, cell: ModelCell, currency: str | None) -> ModelCell:
        here = cell._replace(sheet=self.name, row=row, column=column)
        return self.put(here, if_given([cell.reference], cell.reference), currency=currency)


class PeriodSheet(ModelSheet):
    """A name and a remark, then a column for each period."""

    def __init__(
        self, book: ModelBook, name: str, issuer: Issuer, columns: list[PeriodColumn], subject: str = ""
    ) -> None:
        super().__init__(book, name)
        self.issuer, self.columns = issuer, columns
        self.add_row([f"{issuer.title}: {subject or name}"], "title")
        if len(columns) < 5:
            self.grid.set_portrait()
        self.grid.set_column(0, 1, 44)
        self.grid.set_column(FIRST_COLUMN, FIRST_COLUMN + len(columns) - 1, 15)
        self.grid.freeze_panes(HEADER_ROW + 3, 1)
        self.grid.repeat_rows(HEADER_ROW, HEADER_ROW + 2)

    def head(self, remark: str, second: str, lengths: Sequence[str]) -> None:
        self.add_row([f"Consolidated. {self.book.version}. {remark}"], "remark")
        self.row = HEADER_ROW
        for title, texts in (
            ("", [str(column.end) for column in self.columns]),
            ("", lengths),
            (second, [self.issuer.money(column) for column in self.columns]),
        ):
            self._across(self.add_row(["", title], "header"), texts, "header right")

    def section(self, title: str) -> None:
        self.add_row([title, "", *[""] * len(self.columns)], "section")

    def remarks(self, title: str, texts: Sequence[str], style: str = "") -> None:
        self._across(self.add_row([title], "remark"), texts, f"remark right {style}")

    def scaled(self, value: Decimal, unit: str | None) -> Decimal:
        return value.scaleb(-self.issuer.scale) if is_money(unit) else value

    def cell(self, row: int, column: PeriodColumn, value: Decimal | None, unit: str | None) -> ModelCell:
        return ModelCell(self.name, row, FIRST_COLUMN + self.columns.index(column), value, unit)

    def gap(self, what: str, column: PeriodColumn, reason: str) -> None:
        self.book.gaps[self.issuer.title, what, reason].append(column.end)

    def blank(self, row: int, column: PeriodColumn, reason: str, style: str = "") -> ModelCell:
        return self.put(self.cell(row, column, None, None)._replace(reason=reason), style=style)

    def cite(
        self, what: str, cell: ModelCell, fact_ids: Sequence[str], first: Decimal | None = None, remark: str = ""
    ) -> None:
        end = self.columns[cell.column - FIRST_COLUMN].end
        self.book.cited.append(CitedCell(self.issuer.title, what, end, cell, fact_ids, first, remark))

    def _across(self, row: int, texts: Sequence[str], style: str) -> None:
        for column, text in enumerate(texts, FIRST_COLUMN):
            self.text(row, column, text, style)
