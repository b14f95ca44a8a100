"""Try other readings of a table's cells against its sums."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.table import Cell, Table

Evaluate = Callable[[Table], tuple[list[Fact], list[Check]]]
Place = tuple[int, int]  # row and column


def place_of(item: Cell | Fact) -> Place:
    return item.row, item.column


def with_cells(table: Table, changed: Iterable[Cell]) -> Table:
    by_place = {place_of(cell): cell for cell in changed}
    return replace(table, cells=[by_place.get(place_of(cell), cell) for cell in table.cells])


def noted(cell: Cell, note: str, text: str | None = None) -> Cell:
    """The cell with a record of how it was read, and with new text if it is given."""
    return replace(cell, text=text or cell.text, evidence="; ".join(filter(None, [cell.evidence, note])))


@dataclass
class CheckedTable:
    """One reading of a table, with its facts and sums."""

    table: Table
    facts: list[Fact]
    checks: list[Check]

    @classmethod
    def of(cls, table: Table, evaluate: Evaluate) -> "CheckedTable":
        return cls(table, *evaluate(table))

    @cached_property
    def cells(self) -> dict[Place, Cell]:
        return {place_of(cell): cell for cell in self.table.cells}

    @cached_property
    def exact(self) -> set[Place]:
        """In a sum that holds to the last digit."""
        return self._members(check for check in self.checks if check.printed == check.expected)

    @cached_property
    def held(self) -> set[Place]:
        """In a sum that holds, perhaps within rounding."""
        return self._members(check for check in self.checks if check.holds)

    @cached_property
    def failed(self) -> set[Place]:
        return self._members(check for check in self.checks if not check.holds)

    def vouches_for(self, place: Place) -> bool:
        return place in self.exact and place not in self.failed

    def amended(
        self, changes: list[Cell], evaluate: Evaluate, bears_out: Callable[["CheckedTable", Cell], bool]
    ) -> "CheckedTable":
        """With those of the changes that the sums bear out together."""
        while changes:
            tried = CheckedTable.of(with_cells(self.table, changes), evaluate)
            borne_out = [cell for cell in changes if bears_out(tried, cell)]
            if len(borne_out) == len(changes):
                return tried
            changes = borne_out
        return self

    def _members(self, checks: Iterable[Check]) -> set[Place]:
        members = {member for check in checks if not check.advisory for member in (check.total, *dict(check.addends))}
        return {place_of(fact) for fact in self.facts if fact.fact_id in members} if members else set()
