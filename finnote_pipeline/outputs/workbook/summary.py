"""The first sheet: one company through time, or several side by side. Each figure refers to a sheet of ratios."""

from collections.abc import Iterator
from statistics import median

from finnote_pipeline.outputs.workbook.figures import PeriodColumn, is_money
from finnote_pipeline.outputs.workbook.ratios import NamedCells, lengths
from finnote_pipeline.outputs.workbook.sheets import (
    FIRST_COLUMN,
    HEADER_ROW,
    ModelCell,
    ModelSheet,
    PeriodSheet,
    line_name,
)

_SECTIONS = {
    "Earnings": "revenue revenue_growth ebitda ebitda_margin net_profit net_margin return_on_closing_equity",
    "Cash flow": "operating_cash_flow capital_expenditure free_cash_flow",
    "Balance sheet": "total_assets total_equity total_debt cash net_debt",
    "Leverage and cover": """debt_to_ebitda net_debt_to_ebitda interest_cover free_cash_flow_to_debt debt_to_capital
        liabilities_to_assets""",
    "Working capital": "current_ratio receivable_days inventory_days payable_days working_capital_days",
    "Banking": """net_interest_margin non_performing_loans non_performing_loan_ratio provision_cover core_tier_1_ratio
        tier_1_ratio total_capital_ratio""",
}
_LEGEND = {
    "input": ("Blue", "From a report. Select it to see its page, or see Sources."),
    "": ("Black", "A formula."),
    "restated": ("Yellow", "Restated. Sources has the first figure."),
    "missing": ("Grey", "Missing, and never taken for zero. Missing says why."),
}


def write_summary(sheet: PeriodSheet, cells: NamedCells) -> None:
    sheet.head("Ratios has the definitions.", "", lengths(sheet))
    sheet.grid.set_column(1, 1, 2)
    for name, row in _add_rows(sheet, set(cells), len(sheet.columns)):
        for at, (column, cell) in enumerate(cells[name].items(), FIRST_COLUMN):
            sheet.repeat(row, at, cell, column.currency)
    _write_legend(sheet)


def write_peers(sheet: ModelSheet, peers: list[tuple[PeriodSheet, NamedCells]]) -> None:
    columns = [_latest(own, cells) for own, cells in peers]
    sheet.add_row(["Peers"], "title")
    remark = "Each company's latest twelve months, in its own currency."
    sheet.add_row([f"Consolidated. {sheet.book.version}. {remark}"], "remark")
    sheet.row = HEADER_ROW
    sheet.grid.set_row(HEADER_ROW, 48)
    for texts in (
        ["Median", *(own.issuer.name for own, _ in peers)],
        ["", *(str(column.end) for column in columns)],
        ["", *(own.issuer.money(column) for (own, _), column in zip(peers, columns, strict=True))],
    ):
        sheet.add_row(["", *texts], "header right wrapped")
    sheet.grid.set_column(0, 0, 32)
    sheet.grid.set_column(1, len(peers) + 1, 19)
    sheet.grid.freeze_panes(sheet.row, FIRST_COLUMN)
    for name, row in _add_rows(sheet, {name for _, cells in peers for name in cells}, len(peers)):
        written = []
        for at, ((_, cells), column) in enumerate(zip(peers, columns, strict=True), FIRST_COLUMN):
            if name in cells:
                written.append(sheet.repeat(row, at, cells[name][column], column.currency))
            else:
                sheet.text(row, at, "n/a", "remark right")
        _write_median(sheet, written)
    _write_legend(sheet)


def _latest(sheet: PeriodSheet, cells: NamedCells) -> PeriodColumn:
    """An interim period whose twelve months cannot be derived gives way to the last year."""
    whole = [column for column, cell in cells["revenue"].items() if cell.value is not None]
    return (whole or sheet.columns)[-1]


def _write_median(sheet: ModelSheet, cells: list[ModelCell]) -> None:
    """Of ratios only: amounts may be in different currencies."""
    values = [cell.value for cell in cells if cell.value is not None]
    unit = next((cell.unit for cell in cells if cell.unit), None)
    if values and unit and not is_money(unit):
        span = f"{cells[0].address}:{cells[-1].address}"
        middle = ModelCell(sheet.name, cells[0].row, 1, median(values), unit)
        sheet.put(middle, f'=IF(COUNT({span})>0,MEDIAN({span}),"")')


def _add_rows(sheet: ModelSheet, known: set[str], width: int) -> Iterator[tuple[str, int]]:
    for title, listed in _SECTIONS.items():
        if names := [name for name in listed.split() if name in known]:
            sheet.add_row([title, *[""] * (width + 1)], "section")
            yield from ((name, sheet.add_row([line_name(name)])) for name in names)


def _write_legend(sheet: ModelSheet) -> None:
    sheet.row += 1
    for style, (colour, meaning) in _LEGEND.items():
        sheet.text(sheet.add_row([colour], style), FIRST_COLUMN, meaning, "remark")
