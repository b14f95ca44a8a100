"""A report's record: one Parquet file for each table of the warehouse, typed by the schema."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from operator import attrgetter
from typing import Any

import polars as pl
from msgspec.json import encode
from msgspec.structs import asdict

from finnote_pipeline.gate.causes import Cause, find_causes
from finnote_pipeline.gate.verdict import Verdict
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.storage.store import Outcome, Registration
from finnote_pipeline.storage.warehouse.schema import record_tables
from finnote_pipeline.topics.figures import Coverage, settle_topics

Columns = dict[str, Any]  # a list or a Series for each column but report_id

_TYPES: dict[str, Any] = {
    "VARCHAR": pl.String,
    "INTEGER": pl.Int32,
    "TINYINT": pl.Int8,
    "DOUBLE": pl.Float64,
    "BOOLEAN": pl.Boolean,
    "DATE": pl.Date,
    "TIMESTAMP": pl.Datetime("us"),
}
_BOX_DIGITS = 2


def summarize(extraction: Extraction, verdict: Verdict) -> Outcome:
    quarantined = len(verdict.quarantined)
    published = 0 if verdict.blocked else len(extraction.facts) - quarantined
    checked = 0 if verdict.blocked else sum(status == "passed" for status in verdict.statuses.values())
    tables = len(extraction.tables)
    return Outcome(extraction.page_count, tables, published, checked, quarantined, extraction.unread, verdict.blocked)


def record_files(
    registration: Registration, record: str, extraction: Extraction, verdict: Verdict
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and bytes. The record of a blocked report holds only the reason and the evidence."""
    header = {"file_name": registration.file_name, "record": record}
    if verdict.blocked:
        relations = {"blocked_reports": _one_row(header | {"reason": verdict.blocked})}
        relations["profile_evidence"] = _profile_evidence(extraction, verdict)
    else:
        relations = {"stored_reports": _one_row(header | _report(registration, extraction, verdict))}
        relations |= {table: columns_of(extraction, verdict) for table, columns_of in RELATIONS.items()}
        relations |= _topics(extraction, verdict) | _review(extraction, verdict)
    for table, columns in relations.items():
        buffer = io.BytesIO()
        _frame(table, columns, registration.report_id).write_parquet(buffer, compression_level=1, statistics=False)
        yield f"{table}.parquet", buffer.getvalue()


def _frame(table: str, columns: Columns, report_id: str) -> pl.DataFrame:
    rows = len(next(iter(columns.values())))
    columns = columns | {"report_id": [report_id] * rows}
    return pl.DataFrame([_series(name, columns[name], sql_type) for name, sql_type in record_tables()[table].items()])


def _series(name: str, values: Sequence[Any], sql_type: str) -> pl.Series:
    if sql_type.startswith("DECIMAL"):
        precision, scale = map(int, sql_type.removeprefix("DECIMAL").strip("()").split(","))
        digits = [None if value is None else format(Decimal(value), "f") for value in values]
        # A run of digits too long for the column is null; the facts suite has quarantined it.
        return pl.Series(name, digits, pl.String).cast(pl.Decimal(precision, scale), strict=False)
    if sql_type.endswith("[]"):
        return _lists(name, values, _TYPES[sql_type.removesuffix("[]")])
    return pl.Series(name, values, _TYPES[sql_type], strict=False)


def _lists(name: str, values: Sequence[Any], item_type: Any) -> pl.Series:
    """Polars builds a Series for each Python list, which is many times slower than decoding JSON."""
    whole = pl.Series(name, [encode(values).decode()]).str.json_decode(pl.List(pl.List(item_type)))
    return pl.Series(name, whole.item(), pl.List(item_type))


def _one_row(row: dict[str, Any]) -> Columns:
    return {name: [value] for name, value in row.items()}


def fields(items: Sequence[Any], *names: str, **renamed: str) -> Columns:
    """Columns that are attributes of the items, under the same name or another."""
    attributes = dict(zip(names, names, strict=True)) | renamed
    return {name: list(map(attrgetter(attribute), items)) for name, attribute in attributes.items()}


def _boxes(items: Iterable[Any]) -> Columns:
    edges = pl.Series(list(chain.from_iterable(map(attrgetter("box"), items))), dtype=pl.Float64, strict=False)
    edges = edges.round(_BOX_DIGITS)
    return {name: edges.gather_every(len(Box._fields), index) for index, name in enumerate(Box._fields)}


def _report(registration: Registration, extraction: Extraction, verdict: Verdict) -> dict[str, Any]:
    outcome = summarize(extraction, verdict)
    return asdict(extraction.profile) | {
        "sha256": registration.sha256,
        "registered_at": registration.registered_at.replace(tzinfo=None),
        "chosen_at": verdict.chosen_at and verdict.chosen_at.replace(tzinfo=None),
        "pages": extraction.page_count,
        "unread_pages": [page.number for page in extraction.unread],
        "facts_published": outcome.published,
        "facts_checked": outcome.checked,
        "facts_quarantined": outcome.quarantined,
    }


def _facts(extraction: Extraction, verdict: Verdict) -> Columns:
    facts = extraction.facts
    return (
        fields(facts, "fact_id", "table_id", "source", "note", "topic", "scope", "row_path", "column_path")
        | fields(facts, "period_type", "period_start", "period_end", "value", "decimals")
        | fields(facts, "scale", unit="unit.code", unit_source="basis.scale", currency_source="basis.currency")
        | fields(facts, period_source="basis.period", scope_source="basis.scope")
        | fields(facts, "raw_text", "is_total", "is_comparative", "duplicate_of", "footnote_to", "confidence", "page")
        | fields(facts, row_index="row", column_index="column")
        | _boxes(facts)
        | {
            "evidence": [fact.evidence or None for fact in facts],
            "check_status": [verdict.statuses.get(fact.fact_id, "unchecked") for fact in facts],
            "reason": [verdict.quarantined.get(fact.fact_id) for fact in facts],
        }
    )


def _tables(extraction: Extraction, verdict: Verdict) -> Columns:
    tables = extraction.tables
    pages = [{cell.page for cell in table.cells} for table in tables]
    return (
        fields(tables, "table_id", "source", "method", "row_count", "column_count", "header_rows", "confidence")
        | fields([table.context for table in tables], "note", "statement", "scope", "headings", "caption")
        | {"first_page": [min(p, default=None) for p in pages], "last_page": [max(p, default=None) for p in pages]}
    )


def _cells(extraction: Extraction, verdict: Verdict) -> Columns:
    cells = [cell for table in extraction.tables for cell in table.cells]
    return (
        {"table_id": [table.table_id for table in extraction.tables for _ in table.cells]}
        | fields(cells, "row_span", "column_span", "text", "indent", "confidence", "page")
        | fields(cells, row_index="row", column_index="column", is_bold="bold")
        | _boxes(cells)
    )


def _checks(extraction: Extraction, verdict: Verdict) -> Columns:
    checks = extraction.checks
    return (
        fields(checks, "check_id", "table_id", "kind", "label", "page", "expected", "printed", "tolerance")
        | fields(checks, total_fact_id="total", is_advisory="advisory")
        | {
            "addend_fact_ids": [[fact_id for fact_id, _ in check.addends] for check in checks],
            "addend_signs": [[sign for _, sign in check.addends] for check in checks],
            "status": ["failed" if check.check_id in verdict.failed_checks else "passed" for check in checks],
        }
    )


def _review(extraction: Extraction, verdict: Verdict) -> dict[str, Columns]:
    causes = find_causes(extraction, verdict)
    cause_of = {item_id: cause.cause_id for cause in causes for item_id in cause.item_ids}
    return {
        "stored_causes": fields(causes, *Cause.__struct_fields__),
        "review_queue": fields(verdict.queue, "item_id", "code", "message", "page", "table_id", "fact_id", "check_id")
        | {"cause_id": [cause_of[item.item_id] for item in verdict.queue]},
    }


def _profile_evidence(extraction: Extraction, verdict: Verdict) -> Columns:
    return fields(extraction.profile.witnesses, "field", "value", "place", "page", "words", "weight")


def _topics(extraction: Extraction, verdict: Verdict) -> dict[str, Columns]:
    breakdowns, figures = settle_topics(extraction, verdict.quarantined, verdict.failed_checks)
    items = [figure.item for figure in figures]
    texts = fields(items, "name", "label", "kind", "detail")
    return {
        "stored_breakdowns": fields(breakdowns, *Coverage.__struct_fields__)
        | {"table_id": _tables_of(breakdowns, extraction)},
        "stored_figures": fields(figures, "breakdown", "value", "tolerance", "unit", "page", "fact_ids")
        | fields(items, "topic", "line", "from_months", "to_months", "measure", "total_line", "weight", "is_derived")
        | {name: [text or None for text in column] for name, column in texts.items()},
    }


def _tables_of(breakdowns: list[Coverage], extraction: Extraction) -> list[str | None]:
    """The table of each one's first line, or else one that shows that the report has the topic."""
    tables = {fact.fact_id: fact.table_id for fact in extraction.facts}
    found: dict[tuple[object, ...], str] = {}
    for item in sorted(extraction.items, key=lambda item: item.role != "leaf"):
        if item.fact_id:
            found.setdefault((item.topic, item.scope, item.period_end), tables[item.fact_id])
    return [found.get((each.topic, each.scope, each.period_end)) for each in breakdowns]


RELATIONS: dict[str, Callable[[Extraction, Verdict], Columns]] = {
    "stored_facts": _facts,
    "tables": _tables,
    "cells": _cells,
    "checks": _checks,
    "profile_evidence": _profile_evidence,
}
