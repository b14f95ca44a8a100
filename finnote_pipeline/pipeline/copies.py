"""Decisions follow a number into other files of the same filing, such as a copy that was saved again."""

import heapq
import io
from collections.abc import Iterator

import polars as pl
from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.applying import PrintedFacts
from finnote_pipeline.gate.decisions import Decision, Filing, filing_of, read_decisions
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.storage.store import Store


def all_decisions(store: Store, report_id: str, stored: bytes, extraction: Extraction) -> list[Decision]:
    """A report's own decisions and those on its copies, oldest first, each once."""
    own = read_decisions(stored, report_id)
    borrowed, seen = [], {decision.identity for decision in own}
    for decisions in _decisions_on_copies(store, report_id, extraction):
        borrowed.append([decision for decision in decisions if decision.identity not in seen])
        seen.update(decision.identity for decision in decisions)
    return list(heapq.merge(own, *borrowed, key=lambda decision: decision.decided_at.timestamp()))


def decisions_printed_in(extraction: Extraction, decisions: list[Decision]) -> list[Decision]:
    """Of another file's decisions, the part about numbers that this one prints at the same place."""
    if not decisions:
        return []
    printed = PrintedFacts(extraction.facts)
    found = (replace(each, anchors=list(filter(printed.at, each.anchors)), items=[]) for each in decisions)
    return [decision for decision in found if decision.anchors]


def _decisions_on_copies(store: Store, report_id: str, extraction: Extraction) -> Iterator[list[Decision]]:
    filing = filing_of(extraction.profile)
    paths = sorted(store.entries(store.decisions(report_id).parent, suffix=".jsonl"))
    others = [path.stem for path in paths if path.stem != report_id]
    records = store.records() if others else {}
    for other in others:
        is_copy = other in records and filing.matches(published_filing(store, records[other]))
        try:
            decisions = read_decisions(store.read(store.decisions(other)) or b"", other)
        except FinnoteError:
            if is_copy:
                raise
            continue
        yield decisions_printed_in(extraction, [each for each in decisions if is_copy or filing.matches(each.filing)])


def published_filing(store: Store, record: str) -> Filing | None:
    try:
        data = io.BytesIO((store.record(record) / "stored_reports.parquet").read_bytes())
        return Filing(*pl.read_parquet(data, columns=list(Filing.__struct_fields__)).row(0))
    except (FileNotFoundError, pl.exceptions.PolarsError):  # blocked, or being made again
        return None
