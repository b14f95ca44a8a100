"""A table read for its meaning: the rows and columns under one header."""

from msgspec import Struct

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.period import Edge
from finnote_pipeline.model.table import Cell, Table


class Row(Struct, gc=False):
    index: int  # the table's row
    labels: tuple[str, ...]  # one for each label column that has text, on one line
    has_numbers: bool  # a dash counts
    indent: float | None = None  # in ems; None if the label is centred or absent
    bold: bool = False
    under_rule: bool = False
    parent: int | None = None  # the parent's index
    path: tuple[str, ...] = ()
    details: tuple[str, ...] = ()  # short texts in columns among the values, such as a debt's age
    edge: Edge | None = None  # a balance at the start or end of a period, by its label

    @property
    def label(self) -> str:
        return self.labels[-1] if self.labels else ""


class Column(Struct, gc=False):
    index: int  # the table's column where it starts
    path: tuple[str, ...]
    edge: Edge | None = None


class Section(Struct):
    """A table has several when a second header stands inside its grid, or two lists stand side by side."""

    table: Table
    corner: tuple[str, ...]  # the header of the label columns
    rows: list[Row]
    columns: list[Column]  # those that hold values
    cells: dict[tuple[int, int], Cell]  # by Row.index and Column.index; blank cells are left out
    facts: dict[tuple[int, int], Fact] = {}  # by the same key; dashes and text have none
    listed: list[Fact] = []  # those of cells that list several rates
