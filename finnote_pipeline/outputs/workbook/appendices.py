"""The last two sheets: what is missing and why, and where each input is printed."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.excel import literal
from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.outputs.workbook.figures import Issuer
from finnote_pipeline.outputs.workbook.lines import page_list
from finnote_pipeline.outputs.workbook.sheets import ModelBook, ModelSheet

PROMPT_LENGTH = 255  # Excel's limit


class FactSource(Struct):
    fact_id: str
    file_name: str
    page: int
    raw_text: str
    check_status: str


def write_missing(book: ModelBook, issuers: list[Issuer]) -> None:
    sheet = _add_list(book, "Missing", {"Company": 30, "Figure": 50, "Why": 90, "Periods": 50})
    for issuer in issuers:
        for (company, what, reason), ends in book.gaps.items():
            if company == issuer.title:
                sheet.add_row([company, what, reason, ", ".join(map(str, sorted(ends)))])
    sheet.grid.autofilter(0, 0, sheet.row - 1, 3)


def write_sources(book: ModelBook, db: DuckDBPyConnection) -> None:
    """Each input also names its page when it is selected."""
    clause = (
        "facts JOIN (SELECT report_id, file_name FROM reports) USING (report_id) WHERE fact_id IN (SELECT unnest(?))"
    )
    wanted = list({fact_id for cited in book.cited for fact_id in cited.fact_ids})
    facts = {fact.fact_id: fact for fact in select(db, FactSource, clause, [wanted])}
    widths = {"Company": 24, "Figure": 50, "Period": 11, "Cell": 24, "Report": 34, "Page": 10, "As printed": 22}
    sheet = _add_list(book, "Sources", widths | {"Check": 11, "Remark": 28, "Facts, for `finnote show`": 40})
    for cited in book.cited:
        cell, found = cited.cell, [facts[fact_id] for fact_id in cited.fact_ids if fact_id in facts]
        files = {fact.file_name: page_list(f.page for f in found if f.file_name == fact.file_name) for fact in found}
        printed = "; ".join(fact.raw_text for fact in found)
        checks = ", ".join(sorted({fact.check_status for fact in found}))
        remark = cited.remark if cited.first_reported is None else f"First reported as {plain(cited.first_reported):,f}"
        where = ["; ".join(files), "; ".join(files.values()), printed, checks, remark, " ".join(cited.fact_ids)]
        row = sheet.add_row([cited.company, cited.what, str(cited.period_end), "", *where])
        sheet.grid.write_url(row, 3, f"internal:{cell.reference}", book.format("link"), f"{cell.sheet}!{cell.address}")
        pages = [f"{file}, p. {numbers}" for file, numbers in files.items()]
        prompt = {
            "validate": "any",
            "input_title": f"Sources, row {row + 1}",
            "input_message": _prompt([*pages, remark]),
        }
        book.sheets[cell.sheet].grid.data_validation(cell.row, cell.column, cell.row, cell.column, prompt)
    sheet.grid.autofilter(0, 0, sheet.row - 1, 9)


def _prompt(parts: Sequence[str]) -> str:
    return literal(". ".join(filter(None, parts)))[:PROMPT_LENGTH]


def _add_list(book: ModelBook, name: str, widths: dict[str, int]) -> ModelSheet:
    sheet = book.add_sheet(name)
    sheet.add_row(list(widths), "header")
    for column, width in enumerate(widths.values()):
        sheet.grid.set_column(column, column, width)
    sheet.grid.freeze_panes(1, 0)
    return sheet
