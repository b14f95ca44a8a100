"""Read published reports and their tables back from the warehouse."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.stored import PublishedReport, StoredCheck, StoredFact, StoredTable, TableHead
from finnote_pipeline.storage.warehouse.companies import companies_named

Record = TypeVar("Record", bound=Struct)


def select(
    connection: DuckDBPyConnection, record: type[Record], clause: str, parameters: Sequence[object] = ()
) -> list[Record]:
    """Rows as records whose fields name the columns. `clause` is what follows FROM."""
    columns = ", ".join(f'"{name}"' for name in record.__struct_fields__)
    return [record(*row) for row in connection.execute(f"SELECT {columns} FROM {clause}", parameters).fetchall()]


def select_reports(
    connection: DuckDBPyConnection, names: Sequence[str], superseded: bool = False
) -> list[PublishedReport]:
    """The files that the names stand for. A company, or no name at all, stands for primary reports unless told."""
    reports = select(connection, PublishedReport, "reports ORDER BY company_id, period_end, NOT is_primary, report_id")
    if not reports:
        raise FinnoteError("the warehouse has no reports yet: run `finnote ingest` first")
    current = [report for report in reports if report.is_primary or superseded]
    chosen: dict[str, PublishedReport] = {}
    for name in names:
        companies, wanted = companies_named(connection, name), re.split(r"[/\\]", name.strip())[-1].casefold()
        found = [report for report in current if report.company_id in companies]
        found = found or [report for report in reports if wanted in _file_names(report)]
        found = found or [report for report in reports if wanted and report.report_id.startswith(wanted)]
        if not found:
            raise FinnoteError(f"no published report has the id, file name or company '{name}'")
        chosen.update((report.report_id, report) for report in found)
    return list(chosen.values()) or current


def _file_names(report: PublishedReport) -> set[str]:
    return {report.file_name.casefold(), report.file_name.rpartition(".")[0].casefold()}


def load_tables(connection: DuckDBPyConnection, report: PublishedReport) -> list[StoredTable]:
    """All of a report's tables, in page order."""
    key = [report.report_id]
    heads = select(connection, TableHead, "tables WHERE report_id = ?", key)
    tables = {head.table_id: StoredTable(head, decimal_comma=report.decimal_comma) for head in heads}
    cells = connection.execute(
        """SELECT table_id, row_index, column_index, text, page, (x0, y0, x1, y1), row_span, column_span, indent
           FROM cells WHERE report_id = ? ORDER BY row_index, column_index""",
        key,
    )
    cell_rows = cells.fetchall()
    in_cell: dict[tuple[str, int, int], list[StoredFact]] = defaultdict(list)
    for fact in select(connection, StoredFact, "stored_facts WHERE report_id = ? ORDER BY fact_id", key):
        in_cell[fact.table_id, fact.row_index, fact.column_index].append(fact)
    for table_id, row, column, text, page, box, *fields in cell_rows:
        cell = Cell(row, column, text, page, Box(*box), *fields)
        _add_cell(tables[table_id], cell, in_cell[table_id, cell.row, cell.column])
    for check in select(connection, StoredCheck, "checks WHERE report_id = ? ORDER BY page, kind, check_id", key):
        tables[check.table_id].checks.append(check)
    return sorted((table for table in tables.values() if table.cells), key=_position)


def _add_cell(table: StoredTable, cell: Cell, facts: list[StoredFact]) -> None:
    table.cells.append(cell)
    if (
        len(facts) == 1
        and not facts[0].is_corrected
        and "".join(facts[0].raw_text.split()) == "".join(cell.text.split())
    ):
        table.facts[cell.row, cell.column] = facts[0]
    elif facts:
        table.mentions[cell.row, cell.column] = facts


def _position(table: StoredTable) -> tuple[int, float]:
    return table.cells[0].page, table.cells[0].box[1]
