"""Group a report's review queue by cause, and say what each cause keeps out of the standard views."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Hashable

from msgspec import Struct

from finnote_pipeline.gate.verdict import QueueItem, Verdict
from finnote_pipeline.model.fact import Check, Extraction, Fact
from finnote_pipeline.model.item import Item
from finnote_pipeline.topics.statements import STATEMENTS

_FIGURES = re.compile(r"[\d,.]+")


class Cause(Struct):
    cause_id: str
    code: str
    message: str
    page: int | None
    table_ids: list[str]
    item_ids: list[str]
    numbers: int
    topics: list[str]
    figures_withheld: int


class _Withheld:
    """The figures of the standard views that wait for each fact."""

    def __init__(self, items: list[Item], facts: dict[str, Fact]) -> None:
        self._wholes: dict[str, set[tuple[Hashable, ...]]] = defaultdict(set)
        self._lines: dict[tuple[Hashable, ...], set[int]] = defaultdict(set)
        self._unread: dict[str | None, set[str]] = defaultdict(set)  # topics that a table has, and that no view got
        read = {(item.topic, item.scope, item.period_end) for item in items if item.role == "leaf"}
        for item in items:
            # A note's measure is published whole or not at all. A statement's lines stand alone.
            part = item.line if item.topic in STATEMENTS else item.measure
            whole = item.topic, item.scope, item.period_start, item.period_end, part
            if item.role == "leaf":
                self._lines[whole].add(item.line)
            if item.fact_id and item.role != "mention":
                self._wholes[item.fact_id].add(whole)
            elif item.fact_id and (item.topic, item.scope, item.period_end) not in read:
                self._unread[facts[item.fact_id].table_id].add(item.topic)

    def by(self, held: list[QueueItem]) -> tuple[list[str], int]:
        """The topics, and how many figures. Where a topic could not be read at all, its numbers count."""
        wholes = {whole for item in held for whole in self._wholes.get(item.item_id, ())}
        unread = [item for item in held if item.table_id in self._unread and item.item_id not in self._wholes]
        topics = {str(whole[0]) for whole in wholes}.union(*(self._unread[item.table_id] for item in unread))
        return sorted(topics), sum(len(self._lines[whole]) for whole in wholes) + len(unread)


def find_causes(extraction: Extraction, verdict: Verdict) -> list[Cause]:
    """The weightiest first. Every item of the queue is in exactly one."""
    facts = {fact.fact_id: fact for fact in extraction.facts}
    checks = {check.check_id: check for check in extraction.checks}
    withheld = _Withheld(extraction.items, facts)
    in_table: dict[tuple[str | None, str], list[QueueItem]] = defaultdict(list)
    for item in filter(_is_held, verdict.queue):
        in_table[item.table_id, _fault(item, checks)].append(item)
    groups: dict[Hashable, list[QueueItem]] = defaultdict(list)
    of_table: dict[str | None, Hashable] = {}
    for (table_id, fault), items in in_table.items():
        key: Hashable = table_id, fault
        if check := checks.get(items[0].check_id or ""):
            key = _same_row(check, facts) or key
        elif not withheld.by(items)[1]:  # one kind of doubt is one item, until a view waits for one of its tables
            key = fault
        groups[key] += items
        of_table.setdefault(table_id, key)
    for remark in (item for item in verdict.queue if not _is_held(item)):
        groups[of_table.get(remark.table_id, remark.code)].append(remark)
    causes = [_cause(extraction.report_id, key, items, withheld, checks) for key, items in groups.items()]
    return sorted(causes, key=lambda cause: (-cause.figures_withheld, -cause.numbers, cause.page or 0))


def _is_held(item: QueueItem) -> bool:
    return item.item_id == item.fact_id


def _fault(item: QueueItem, checks: dict[str, Check]) -> str:
    """A table's own failed sums are one fault, as one wrong number or label fails several."""
    if check := checks.get(item.check_id or ""):
        return check.kind if check.is_conflict else item.code
    return _FIGURES.sub("", item.message)


def _same_row(check: Check, facts: dict[str, Fact]) -> Hashable | None:
    """What a sum shares with its copies, such as the parent's table of the same note, or the next ageing table."""
    total = facts.get(check.total or "")
    if total is None or not total.row_path or check.is_conflict:
        return None
    if check.kind == "parts":
        return check.kind, total.row_path[-1]
    return (check.kind, total.row_path[-1], total.note) if total.note else None


def _cause(
    report_id: str, key: Hashable, items: list[QueueItem], withheld: _Withheld, checks: dict[str, Check]
) -> Cause:
    first, held = items[0], list(filter(_is_held, items))
    check = checks.get(first.check_id or "")
    return Cause(
        f"{report_id}-c{hashlib.sha256(repr(key).encode()).hexdigest()[:6]}",
        "conflict" if check and check.is_conflict else first.code,
        first.message,
        first.page,
        list(dict.fromkeys(item.table_id for item in items if item.table_id)),
        [item.item_id for item in items],
        len(held),
        *withheld.by(held),
    )
