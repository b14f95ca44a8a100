"""A section's rows, or its columns, as lines of exact amounts. A sum runs over lines, once in each lane.

Down a table the lines are its rows and the lanes its columns; across it, the other way round.
"""

from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from finnote_pipeline.checks.labels import Label, read_column_label, read_row_label
from finnote_pipeline.layout.figures import is_dash
from finnote_pipeline.layout.lines import unwrap
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Column, Section
from finnote_pipeline.model.table import Cell
from finnote_pipeline.vocabulary import fold, words

PLACES = 9  # amounts are whole numbers of 10**-PLACES, so that the search is exact and quick
RULED_THROUGHOUT = 0.8  # with rules above this share of its rows, a rule says nothing


class Amount(NamedTuple):
    value: int
    slack: int  # half a unit of the last printed digit of each fact
    unit: str
    facts: tuple[tuple[Fact, int], ...]  # with their signs; several where parts stand in for a blank subtotal


@dataclass(eq=False, slots=True)
class Line:
    name: str  # as printed
    label: Label
    position: int
    printed: dict[int, Amount] = field(default_factory=dict)  # by lane
    amounts: dict[int, Amount] = field(default_factory=dict)  # the same, with stand-ins for blanks
    dashes: set[int] = field(default_factory=set)
    path: tuple[str, ...] = ()  # folded, outermost first, ending with its own label
    indent: float | None = None
    bold: bool = False
    under_rule: bool = False
    is_heading: bool = False
    edge: str | None = None
    memo: bool = False  # by the layout it is a part of a line above, and no addend beside it
    may_be_memo: bool = False
    settled: bool = False  # its sum lies elsewhere, not in the lines just before it
    is_sum: bool = False  # found to be the sum of other lines

    @property
    def is_called_total(self) -> bool:
        return self.label.role in ("total", "subtotal")

    @property
    def day(self) -> date | None:
        """The date of a balance."""
        return next((amount.facts[0][0].period_end for amount in self.printed.values()), None)


@dataclass(slots=True)
class Axis:
    lines: list[Line]
    across: bool
    lane_names: dict[int, str]
    statement: str | None  # the kind of primary statement
    total_lanes: frozenset[int] = frozenset()  # they follow from the other lanes, so they add no evidence
    marked_only: bool = False  # take no sum from arithmetic alone
    net_lanes: frozenset[int] = frozenset()  # rows of carrying amounts, which print balances but no movements


def section_to_axes(section: Section) -> tuple[Axis, Axis]:
    """The rows and the columns."""
    rows, columns = _rows(section), _columns(section)
    rates = words("totals.rate")
    rate_columns = {index for index, line in columns.items() if line.path and rates.search(line.path[-1])}
    for (row, column), cell in section.cells.items():
        if row not in rows or column in rate_columns:
            continue
        fact = section.facts.get((row, column))
        if fact is None:
            if is_dash(cell.text) and not any(map(str.isalpha, cell.text)):  # "n/a" is not nil
                rows[row].dashes.add(column)
                columns[column].dashes.add(row)
        elif fact.unit != "ratio" and "/" not in fact.unit and fact.decimals < PLACES:
            rows[row].printed[column] = amount = _amount(fact)
            if not rows[row].may_be_memo:  # a row of prices is not summed across
                columns[column].printed[row] = amount
    for line in (*rows.values(), *columns.values()):
        line.amounts = line.printed
    statement = section.table.context.statement
    down = list(rows.values())
    across = [line for line in columns.values() if line.printed or line.dashes] + _blank_columns(section)
    across.sort(key=lambda line: line.position)
    _place_balances(across)
    return (
        Axis(down, False, {index: line.name for index, line in columns.items()}, statement),
        Axis(across, True, {index: line.name for index, line in rows.items()}, statement),
    )


def _amount(fact: Fact) -> Amount:
    value = 0 if fact.value is None else int(fact.value.scaleb(PLACES))
    own_measure = fact.unit == "other" and fact.unit_source in ("row", "cell")  # barrels beside cubic feet
    return Amount(
        value, 5 * 10 ** (PLACES - 1 - fact.decimals), fact.fact_id if own_measure else fact.unit, ((fact, 1),)
    )


def _rows(section: Section) -> dict[int, Line]:
    valued = [row for row in section.rows if row.has_numbers]
    rules_tell = len(valued) < 4 or sum(row.under_rule for row in valued) <= RULED_THROUGHOUT * len(valued)
    ruled = section.table.method == "ruled"
    lines = {}
    for row in section.rows:
        label = read_row_label(row.labels)
        lines[row.index] = Line(
            " ".join(row.labels),
            label,
            row.index,
            path=tuple(map(fold, row.path)),
            indent=row.indent,
            bold=row.bold,
            under_rule=row.under_rule and rules_tell and not words("totals.item").fullmatch(label.text),
            is_heading=not row.has_numbers and (not ruled or label.announces or bool(label.numbering) or row.bold),
            edge=label.edge
            or (row.edge if len(row.labels) == 1 and not words("totals.no_balance").search(label.text) else None),
            may_be_memo=len(row.labels) == 1 and words("totals.rate").search(label.text) is not None,
        )
    return lines


def _columns(section: Section) -> dict[int, Line]:
    return {column.index: _column(column) for column in section.columns}


def _column(column: Column) -> Line:
    path, label = read_column_label(column.path)
    edge = label.edge or (column.edge if label.role in ("item", "net") and not label.moves else None)
    return Line(" / ".join(column.path), label, column.index, path=path, edge=edge)


def _blank_columns(section: Section) -> list[Line]:
    """Headings with nothing under them still say what the table is: a balance with no movements has not moved."""
    table = section.table
    if not section.rows or not section.columns or section.rows[0].index > table.header_rows + 1:
        return []
    header = list(takewhile(lambda cell: cell.row < table.header_rows, table.cells))
    filled = {column.index for column in section.columns}
    leaves = [cell for cell in header if cell.row + cell.row_span == table.header_rows and cell.column and cell.text]
    blank = [
        _column(
            Column(leaf.column, tuple(unwrap(cell.text) for cell in header if _covers(cell, leaf.column) and cell.text))
        )
        for leaf in leaves
        if not any(_covers(leaf, index) for index in filled)
    ]
    return [
        line
        for line in blank
        if (line.edge or line.label.moves or line.label.deducts) and not words("totals.rate").search(line.label.text)
    ]


def _covers(cell: Cell, column: int) -> bool:
    return cell.column <= column < cell.column + cell.column_span


def _place_balances(columns: list[Line]) -> None:
    """Dated columns are balances only around movements, and not every column between them is a movement."""
    rolls = any(line.label.moves for line in columns) and any(line.edge for line in columns)
    for line in columns:
        if not rolls:
            line.edge = None
        elif line.path and words("totals.outside_roll").search(line.path[-1]):
            line.memo = True
        elif not line.edge:
            line.may_be_memo = (
                not line.label.moves or words("totals.maybe_outside_roll").search(line.label.text) is not None
            )
