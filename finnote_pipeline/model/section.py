"""A table read for its meaning: the rows and columns under one header."""

import sys
from typing import Literal, NamedTuple

from msgspec import Struct

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.period import Edge
from finnote_pipeline.model.table import Cell, Table

# What a label's words say that its line is. A result, such as gross profit, is made of additions and deductions.
Role = Literal["item", "total", "subtotal", "named_total", "net", "result", "difference", "blank"]
# How a line hangs from its parent. Numbered and indented parts are mostly all there. Those under "of which" may be a
# selection, with no mark at its end. By "order", a line merely follows a heading or a numbered line.
Link = Literal["numbering", "indent", "of_which", "order"]


class Sum(NamedTuple):
    """What a row is made of among the rows, or a column among the columns."""

    kind: str  # as in Check
    signs: dict[int, int]  # by the addends' index; 0 for a memo line among them, which is no addend
    lanes: frozenset[int]  # where it holds: a row's columns, or a column's rows


class Place(Struct, kw_only=True, gc=False):
    """A row or a column in its section's tree. The layout proposes the tree, and the sums settle it."""

    index: int
    parent: int | None = None  # the parent's index
    link: Link | None = None
    is_heading: bool = False
    last_under: int = -1  # the last line that the layout sets under this one
    reach: int = sys.maxsize  # the last line that the numbering allows under this one
    edge: Edge | None = None  # a balance at the start or end of a period, by its label
    sums: tuple[Sum, ...] = ()  # empty for a leaf


class Row(Place, gc=False):
    index: int  # the table's row
    labels: tuple[str, ...]  # one for each label column that has text, on one line
    has_numbers: bool  # a dash counts
    indent: float | None = None  # in ems; None if the label is centred or absent
    bold: bool = False
    under_rule: bool = False
    has_terms: bool = False  # such as a range or "n/a", where other rows have numbers
    path: tuple[str, ...] = ()
    details: tuple[str, ...] = ()  # short texts in columns among the values, such as a debt's age

    @property
    def label(self) -> str:
        return self.labels[-1] if self.labels else ""


class Column(Place, gc=False):
    index: int  # the table's column where it starts
    path: tuple[str, ...]


class Section(Struct):
    """A table has several when a second header stands inside its grid, or two lists stand side by side."""

    table: Table
    corner: tuple[str, ...]  # the header of the label columns
    rows: list[Row]
    columns: list[Column]  # those that hold values
    cells: dict[tuple[int, int], Cell]  # by Row.index and Column.index; blank cells are left out
    facts: dict[tuple[int, int], Fact] = {}  # by the same key; dashes and text have none
    sure: set[str] = set()  # ids of the facts whose type of period a statement or a plain label bears out
    listed: list[Fact] = []  # those of cells that list several rates
    first_heading: tuple[str, int] | None = None  # a heading printed in the corner, and the row before which it ends
    is_bracketed: bool = False  # its figures stand in brackets because they are last year's, and not negative

    def set_row_paths(self) -> None:
        """Give each row, and its facts, the labels of its parents and its own."""
        rows = {row.index: row for row in self.rows}
        for row in self.rows:
            above: tuple[str, ...] = ()
            if row.parent is not None and (parent := rows.get(row.parent)):
                # Rows of two label columns that share the first one name it once.
                shared = len(row.labels) > 1 and parent.labels[:1] == row.labels[:1] and self.table.source == "table"
                above = parent.path[: -len(parent.labels)] if shared and parent.has_numbers else parent.path
            elif self.first_heading and row.index < self.first_heading[1]:
                above = self.first_heading[:1]
            row.path = above + row.labels
        for (index, _), fact in self.facts.items():
            fact.row_path = rows[index].path + rows[index].details
