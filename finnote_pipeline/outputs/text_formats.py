"""Tables as JSON, Markdown and retrieval chunks."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.flattening import body_rows, description, header_paths, unit_line
from finnote_pipeline.outputs.stored import PublishedReport, StoredFact, StoredTable

Selection = Iterable[tuple[PublishedReport, list[StoredTable]]]

_FACT_FIELDS = (
    "unit",
    "status",
    "reason",
    "is_corrected",
    "note",
    "row_path",
    "column_path",
    "scope",
    "period_start",
    "period_end",
    "page",
    "fact_id",
)
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_<|#&~$]|\](?=[(\[:])")  # brackets alone make no link


def write_json(selection: Selection, path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, (report, tables) in enumerate(selection):
            entry = {**msgspec.structs.asdict(report), "tables": [table_to_json(table) for table in tables]}
            file.write(b",\n" * bool(number) + msgspec.json.encode(entry))
        file.write(b"]\n")


def table_to_json(table: StoredTable) -> dict[str, Any]:
    cells = [_cell_to_json(table, cell) for cell in table.cells]
    return {**msgspec.structs.asdict(table.head), "pages": table.pages, "cells": cells}


def _cell_to_json(table: StoredTable, cell: Cell) -> dict[str, Any]:
    entry = {name: getattr(cell, name) for name in ("row", "column", "row_span", "column_span", "text", "page")}
    entry["box"] = [round(edge, 2) for edge in cell.box]
    if facts := table.facts_in(cell):
        entry["facts"] = [fact_to_json(fact) for fact in facts]
    return entry


def fact_to_json(fact: StoredFact) -> dict[str, Any]:
    """The value is a string, because JSON readers make a float of a number. A quarantined fact has none."""
    value = None if fact.reason or fact.value is None else f"{plain(fact.value):f}"
    return {"value": value, **{name: getattr(fact, name) for name in _FACT_FIELDS}}


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))


def _markdown_row(texts: list[str]) -> str:
    return "| " + " | ".join(map(escape_markdown, texts)) + " |"


def _markdown_header(table: StoredTable) -> str:
    numeric = {column for _, column in table.facts}
    alignment = "".join("--:|" if column in numeric else "---|" for column in range(table.head.column_count))
    return f"{_markdown_row(header_paths(table))}\n|{alignment}"


def table_to_markdown(table: StoredTable, subtitle: str) -> str:
    rows = "".join(f"{_markdown_row(row)}\n" for row in body_rows(table))
    return f"## {escape_markdown(table.title)}\n\n{escape_markdown(subtitle)}\n\n{_markdown_header(table)}\n{rows}"


def write_markdown(selection: Selection, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for report, tables in selection:
            file.write(f"# {escape_markdown(report.title)}\n\n")
            file.writelines(f"{table_to_markdown(table, description(table))}\n" for table in tables)


def write_chunks(selection: Selection, path: Path, size: int) -> None:
    with path.open("wb") as file:
        for report, tables in selection:
            for table in tables:
                file.write(msgspec.json.Encoder().encode_lines(table_to_chunks(report, table, size)))


def table_to_chunks(report: PublishedReport, table: StoredTable, size: int) -> Iterator[dict[str, Any]]:
    """The table whole if it fits in `size` characters, or else runs of whole rows, each able to stand alone."""
    rows = body_rows(table)
    context = escape_markdown(f"{report.title}: {table.title} ({description(table)})")
    header = _markdown_header(table)
    lines = [_markdown_row(row) for row in rows]

    def text(start: int, stop: int) -> str:
        extent = f"Rows {start + 1}-{stop} of {len(rows)}\n" * (stop - start < len(rows))
        return "\n".join([context, extent, header, *lines[start:stop]])

    if len(text(0, len(rows))) > size:
        lines = [_markdown_row(_with_row_path(table, row, at)) for at, row in enumerate(rows, table.head.header_rows)]
    start = 0
    while True:
        stop = min(start + 1, len(rows))
        while stop < len(rows) and (len(text(start, stop + 1)) <= size or len(text(start, len(rows))) <= size):
            stop += 1
        body = range(table.head.header_rows + start, table.head.header_rows + stop)
        yield {
            "chunk_id": f"{table.head.table_id}:{start + 1}-{stop}",
            "report_id": report.report_id,
            "company_id": report.company_id,
            "period_end": report.period_end,
            "is_primary": report.is_primary,
            "table_id": table.head.table_id,
            "note": table.head.note,
            "unit": unit_line(table),
            "pages": sorted({cell.page for cell in table.cells if cell.row in body}) or table.pages,
            "first_row": start + 1,
            "last_row": stop,
            "row_count": len(rows),
            "text": text(start, stop),
        }
        if (start := stop) == len(rows):
            return


def _with_row_path(table: StoredTable, texts: list[str], row: int) -> list[str]:
    """A row cut off from its section heading carries the heading with it."""
    fact = next(filter(None, (table.facts.get((row, column)) for column in range(len(texts)))), None)
    if not fact or not fact.column_index:
        return texts
    printed = {text.replace(" ", "") for text in texts}
    outer = [label for label in fact.row_path if label.replace(" ", "") not in printed]
    return [" > ".join(filter(None, [*outer, texts[0]])), *texts[1:]]
