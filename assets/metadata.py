"""What the Dagster UI shows of each materialization."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import dagster as dg

from finnote_pipeline.gate.verdict import Verdict, describe
from finnote_pipeline.model.fact import Extraction, Fact
from finnote_pipeline.model.table import Table

_PREVIEW_ROWS = 10
_FAILED_SUMS_SHOWN = 50
_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")


def preview(header: Sequence[str], rows: Iterable[Sequence[object]], limit: int = _PREVIEW_ROWS) -> dg.MetadataValue:
    lines = [header, ["---"] * len(header), *([_as_text(value) for value in row] for row in islice(rows, limit))]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def _as_text(value: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str("" if value is None else value).split()))


def of_tables(tables: list[Table]) -> dict[str, Any]:
    rows = ((t.cells[0].page, t.context.note, t.method, t.row_count, t.column_count) for t in tables if t.cells)
    return {"tables": len(tables), "preview": preview(["page", "note", "method", "rows", "columns"], rows)}


def of_facts(extraction: Extraction, facts: list[Fact]) -> dict[str, Any]:
    rows = (
        (f.page, " / ".join(f.row_path), " / ".join(f.column_path), f.period_end, f.value, f.unit.code) for f in facts
    )
    return {
        "pages": extraction.page_count,
        "tables": len(extraction.tables),
        "facts": len(facts),
        "preview": preview(["page", "row", "column", "period_end", "value", "unit"], rows),
    }


def of_verdict(extraction: Extraction, verdict: Verdict) -> dict[str, Any]:
    failed = [check for check in extraction.checks if check.check_id in verdict.failed_checks and not check.advisory]
    shown = preview(["failed sum"], ([describe(check)] for check in failed), _FAILED_SUMS_SHOWN)
    return {
        "sums": len(extraction.checks),
        "failed_sums": len(failed),
        "quarantined_facts": len(verdict.quarantined),
    } | ({"which_sums": shown} if failed else {})
