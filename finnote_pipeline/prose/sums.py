"""The sums of a hidden table: each total whose list of parts is complete."""

from collections.abc import Iterator
from decimal import Decimal

from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.section import Section

HALF = Decimal("0.5")


def check_complete_lists(section: Section) -> list[Check]:
    """Also sets `is_total`. Each amount is allowed the rounding of its own scale: $4.4 billion beside $370 million."""
    checks = []
    for number, (total, parts) in enumerate(_complete_lists(section)):
        total.is_total = True
        checks.append(
            Check(
                f"{total.table_id}-s{number}",
                total.table_id,
                "column_total",
                " ".join((*total.row_path[-1:], *total.column_path)),
                total.page,
                total.fact_id,
                tuple((part.fact_id, 1) for part in parts),
                expected=sum((part.value or Decimal(0) for part in parts), Decimal(0)),
                printed=total.value or Decimal(0),
                tolerance=sum((HALF.scaleb(-fact.decimals) for fact in (total, *parts)), Decimal(0)),
            )
        )
    return checks


def _complete_lists(section: Section) -> Iterator[tuple[Fact, list[Fact]]]:
    table, facts = section.table, section.facts
    for (row, column), total in facts.items():
        if row in table.rows_under_rule:
            parts = [fact for (r, c), fact in facts.items() if c == column and table.row_parents.get(r) == row]
            if len(parts) > 1 and all(part.unit == total.unit for part in parts):
                yield total, parts
