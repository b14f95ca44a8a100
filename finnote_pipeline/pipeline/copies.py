"""Decisions follow a number into other files of the same filing, such as a copy that was saved again."""

import heapq
import io
from collections.abc import Iterator
from functools import lru_cache

import polars as pl
from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.applying import PrintedFacts
from finnote_pipeline.gate.decisions import Decision, Filing, filing_of, read_decisions
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.pipeline.versions import digest
from finnote_pipeline.storage.store import Store


def all_decisions(store: Store, report_id: str, stored: bytes, extraction: Extraction) -> list[Decision]:
    """A report's own decisions and those on its copies, oldest first, each once."""
    own = read_decisions(stored, report_id)
    borrowed, seen = [], {decision.identity for decision in own}
    for decisions in _decisions_on_copies(store, report_id, own, extraction):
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


def _decisions_on_copies(
    store: Store, report_id: str, own: list[Decision], extraction: Extraction
) -> Iterator[list[Decision]]:
    filing, index = filing_of(extraction.profile), _FilingIndex(store)
    if own:
        index.add(report_id, [filing, *(decision.filing for decision in own)])
    reviewed = {path.stem for path in store.entries(store.decisions(report_id).parent, suffix=".jsonl")}
    others = sorted(other for other in reviewed - {report_id} if index.may_be_of(other, filing))
    records = store.records() if others else {}
    for other in others:
        published = published_filing(store, records[other]) if other in records else None
        is_copy = filing.matches(published)
        try:
            decisions = read_decisions(store.read(store.decisions(other)) or b"", other)
        except FinnoteError:
            if is_copy:
                raise
            continue
        index.add(other, [published, *(decision.filing for decision in decisions)])
        yield decisions_printed_in(extraction, [each for each in decisions if is_copy or filing.matches(each.filing)])


class _FilingIndex:
    """An empty file for each reviewed report and filing that it has been of, so that one listing finds the copies.

    A report that has none is read in full, and then gets them.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys: dict[str, set[str]] = {}
        for path in store.entries(store.filings, suffix=".key"):
            report_id, key, _ = path.name.split(".")
            self._keys.setdefault(report_id, set()).add(key)

    def may_be_of(self, report_id: str, filing: Filing) -> bool:
        return report_id not in self._keys or not self._keys[report_id].isdisjoint(_keys_of(filing))

    def add(self, report_id: str, filings: list[Filing | None]) -> None:
        keys = {key for filing in set(filings) if filing for key in _keys_of(filing)}
        for key in keys - self._keys.get(report_id, set()):
            self._store.write(self._store.filings / f"{report_id}.{key}.key", b"", durable=False)


@lru_cache(maxsize=16)
def _keys_of(filing: Filing) -> tuple[str, ...]:
    """Two filings that match share one of these."""
    names = [filing.company_name, *filter(None, [filing.company_code])]
    return tuple(digest(filing.period_end, name) for name in names)


def published_filing(store: Store, record: str) -> Filing | None:
    try:
        data = io.BytesIO((store.record(record) / "stored_reports.parquet").read_bytes())
        return Filing(*pl.read_parquet(data, columns=list(Filing.__struct_fields__)).row(0))
    except (FileNotFoundError, pl.exceptions.PolarsError):  # blocked, or being made again
        return None
