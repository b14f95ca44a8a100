"""What the Dagster UI shows of each materialization."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import dagster as dg
import msgspec

from finnote_pipeline.gate.verdict import Verdict, describe
from finnote_pipeline.model.document import Document, PageFlow
from finnote_pipeline.model.fact import Extraction, Fact
from finnote_pipeline.model.page import Page, ParsedReport
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Grid, Table

if TYPE_CHECKING:
    import polars as pl

_FACT_COLUMNS = ("page", "row_path", "column_path", "period_end", "value", "unit")
_MODULE = re.compile(r"\b(?:\w+\.)+")
_PREVIEW_ROWS = 10
_FAILED_SUMS_SHOWN = 50
_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")


def preview(header: Sequence[str], rows: Iterable[Sequence[object]], limit: int = _PREVIEW_ROWS) -> dg.MetadataValue:
    lines = [header, ["---"] * len(header), *([as_text(value) for value in row] for row in islice(rows, limit))]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def as_text(value: object) -> str:
    if isinstance(value, Decimal):  # without the zeros that a column's fixed scale adds
        value = f"{value.normalize():f}"
    return _MARKUP.sub(r"\\\g<0>", " ".join(str("" if value is None else value).split()))


@cache
def _schema(row_type: type) -> dg.TableSchema:
    """The fields of the struct that an asset holds many of."""
    columns = ((field.name, field.type) for field in msgspec.structs.fields(row_type))
    names = ((name, kind.__name__ if isinstance(kind, type) else str(kind)) for name, kind in columns)
    return dg.TableSchema([dg.TableColumn(name, _MODULE.sub("", kind)) for name, kind in names])


def _rows(row_type: type, count: int, shown: dg.MetadataValue) -> dict[str, Any]:
    return {"dagster/column_schema": _schema(row_type), "dagster/row_count": count, "preview": shown}


def of_pages(parsed: ParsedReport) -> dict[str, Any]:
    lines = ((page.number, span.text) for page in parsed.pages for span in page.spans)
    shown = {"pages": parsed.page_count, "unread_pages": len(parsed.unread)}
    return shown | _rows(Page, len(parsed.pages), preview(["page", "text"], lines))


def of_document(document: Document) -> dict[str, Any]:
    grids = [block for page in document.pages for block in page.blocks if isinstance(block, Grid)]
    rows = ((grid.page, grid.method, len(grid.row_edges) - 1, len(grid.column_edges) - 1) for grid in grids)
    shown = preview(["page", "method", "rows", "columns"], rows)
    return {"pages": document.page_count, "grids": len(grids)} | _rows(PageFlow, len(document.pages), shown)


def of_tables(tables: list[Table]) -> dict[str, Any]:
    rows = ((t.cells[0].page, t.context.note, t.method, t.row_count, t.column_count) for t in tables if t.cells)
    shown = preview(["page", "note", "method", "rows", "columns"], rows)
    return {"tables": len(tables)} | _rows(Table, len(tables), shown)


def of_profile(profile: Profile) -> dict[str, Any]:
    fields = msgspec.structs.asdict(profile)
    witnesses = [(w.field, w.value, w.place, w.page, w.words, round(w.weight, 2)) for w in fields.pop("witnesses")]
    rows = [(name, ", ".join(map(str, value)) if isinstance(value, list) else value) for name, value in fields.items()]
    header = ["field", "value", "place", "page", "words", "weight"]
    shown = _rows(Profile, 1, preview(["field", "value"], rows, len(rows)))
    return shown | {"witnesses": preview(header, witnesses, len(witnesses))}


def of_extraction(extraction: Extraction) -> dict[str, Any]:
    facts = extraction.facts
    rows = ((f.page, f.row_path, f.column_path, f.period_end, f.value, f.unit.code) for f in facts)
    return _counts(extraction, len(facts)) | _rows(Fact, len(facts), _facts_preview(rows))


def of_published(extraction: Extraction, facts: "pl.DataFrame") -> dict[str, Any]:
    return _counts(extraction, len(facts)) | {
        "dagster/column_schema": dg.TableSchema(
            [dg.TableColumn(name, str(kind)) for name, kind in facts.schema.items()]
        ),
        "dagster/row_count": len(facts),
        "preview": _facts_preview(facts.head(_PREVIEW_ROWS).select(_FACT_COLUMNS).rows()),
    }


def _counts(extraction: Extraction, facts: int) -> dict[str, Any]:
    return {"pages": extraction.page_count, "tables": len(extraction.tables), "facts": facts}


def _facts_preview(rows: Iterable[Sequence[Any]]) -> dg.MetadataValue:
    joined = ((page, " / ".join(row), " / ".join(column), *rest) for page, row, column, *rest in rows)
    return preview(_FACT_COLUMNS, joined)


def of_verdict(extraction: Extraction, verdict: Verdict) -> dict[str, Any]:
    failed = [check for check in extraction.checks if check.check_id in verdict.failed_checks and not check.advisory]
    shown = preview(["failed sum"], ([describe(check)] for check in failed), _FAILED_SUMS_SHOWN)
    return {
        "sums": len(extraction.checks),
        "failed_sums": len(failed),
        "quarantined_facts": len(verdict.quarantined),
    } | ({"which_sums": shown} if failed else {})
