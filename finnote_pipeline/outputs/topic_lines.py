"""The lines of a statement or note, and their order when several periods stand side by side."""

from collections.abc import Hashable, Iterable
from datetime import date
from decimal import Decimal

from msgspec import Struct


class LineFigure(Struct):
    """A row of topic_figures. A null value is withheld."""

    company_id: str
    report_id: str
    topic: str
    period_start: date | None
    period_end: date
    is_comparative: bool
    line: int
    name: str | None
    label: str | None
    kind: str | None
    detail: str | None
    from_months: int | None
    to_months: int | None
    measure: str
    value: Decimal | None
    unit: str | None
    page: int | None
    fact_ids: list[str]
    total_line: int | None
    weight: int | None
    is_derived: bool | None


def merged_order(periods: Iterable[Iterable[Hashable]]) -> list[Hashable]:
    """In the first period's order. A line that only another has follows the line that it followed there."""
    order: list[Hashable] = []
    for keys in periods:
        at = 0
        for key in keys:
            if key not in order:
                order.insert(at, key)
            at = order.index(key) + 1
    return order
