"""A section's rows and columns under one type, so that a transposed table reads like any other."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.period import Edge
from finnote_pipeline.model.section import Section, Sum
from finnote_pipeline.model.table import Scope
from finnote_pipeline.topics.labels import says

ZERO = Decimal(0)


class ScopedPeriod(NamedTuple):
    """Whose figure it is, and for what period. An instant has no start."""

    scope: Scope
    start: date | None
    end: date | None


@dataclass(eq=False)
class Strip:
    index: int
    path: tuple[str, ...]
    labels: tuple[str, ...]  # its own part of the path
    parent: int | None = None
    edge: Edge | None = None
    sums: tuple[Sum, ...] = ()
    facts: dict[int, Fact] = field(default_factory=dict)  # by the index of the strip that crosses it

    @property
    def label(self) -> str:
        return self.labels[-1] if self.labels else ""

    def value(self, across: int) -> Decimal:
        fact = self.facts.get(across)
        return fact.value or ZERO if fact else ZERO


def when(fact: Fact) -> ScopedPeriod:
    return ScopedPeriod(fact.scope, fact.period_start, fact.period_end)


def is_money(fact: Fact) -> bool:
    return fact.unit.is_money and not fact.duplicate_of


def rows_and_columns(section: Section, *, money_only: bool = True) -> tuple[list[Strip], list[Strip]]:
    rows = {row.index: Strip(row.index, row.path, row.labels, row.parent, row.edge, row.sums) for row in section.rows}
    columns = {c.index: Strip(c.index, c.path, _own_header(c.path), c.parent, c.edge, c.sums) for c in section.columns}
    for (row, column), fact in section.facts.items():
        if is_money(fact) or not money_only:
            rows[row].facts[column] = columns[column].facts[row] = fact
    return list(rows.values()), list(columns.values())


def own_labels(strips: Collection[Strip]) -> dict[Strip, str]:
    """What tells each from the others, which the year under every heading does not."""
    shared = set.intersection(*(set(strip.path) for strip in strips))
    return {
        strip: next((part for part in (strip.label, *reversed(strip.path)) if part not in shared), strip.label)
        for strip in strips
    }


def _own_header(path: tuple[str, ...]) -> tuple[str, ...]:
    """The innermost header that is more than a unit or a date."""
    return tuple(header for header in path if not says("topics.unit_or_date", header))[-1:] or path[-1:]
