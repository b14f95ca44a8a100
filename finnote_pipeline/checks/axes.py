"""Read a section's rows and columns as lines."""

from functools import cache
from itertools import pairwise, takewhile

from finnote_pipeline.checks.lines import PLACES, ExactAmount, SumAxis, SumLine
from finnote_pipeline.language.figures import is_dash
from finnote_pipeline.language.labels import read_column_label, read_row_label
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.doubts import LAST_YEARS
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.rounding import half_unit
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Cell
from finnote_pipeline.pages.lines import unwrap

RULED_THROUGHOUT = 0.8  # with rules above this share of its rows, a rule says nothing
FEWEST_ROWS_FOR_A_STYLE = 4  # to tell a table ruled throughout from one with a rule over its total


def section_to_axes(section: Section, *, as_printed: bool = False) -> tuple[SumAxis, SumAxis]:
    """Down and across."""
    rows = _rows(section)
    columns = {column.index: _column(column) for column in section.columns}
    insets = _insets(section)
    _fill(section, rows, columns | {inner: columns[outer] for outer, inner in insets.items()}, as_printed)
    across = [line for line in columns.values() if line.printed or line.dashes] + _blank_columns(section)
    across.sort(key=lambda line: line.position)
    _place_balances(across)
    statement = section.table.context.statement
    if statement == "cash_flow":
        _read_recap_as_items(list(rows.values()))
    return (
        SumAxis(list(rows.values()), False, {index: line.name for index, line in columns.items()}, statement, insets),
        SumAxis(across, True, {index: line.name for index, line in rows.items()}, statement),
    )


def _read_recap_as_items(lines: list[SumLine]) -> None:
    """A cash flow statement may list its three net flows again, between the opening and the closing cash."""
    seen: set[str] = set()
    follows_balance = False
    for line in (line for line in lines if line.printed):
        is_recap = follows_balance and line.label.closes_group and line.label.text in seen
        if is_recap:
            line.label, line.bold, line.under_rule = line.label._replace(role="item", known_item=True), False, False
        follows_balance = is_recap or line.edge is not None or line.place.edge is not None
        seen.add(line.label.text)


def _insets(section: Section) -> dict[int, int]:
    """British accounts set a year's items in an inner column, and carry their totals out to a second one."""
    insets = {}
    for inner, outer in pairwise(section.columns):
        if inner.path and list(map(fold, inner.path)) == list(map(fold, outer.path)):
            left, right = ({row for row, at in section.facts if at == column.index} for column in (inner, outer))
            if min(len(left), len(right)) > 1 and left.isdisjoint(right) and inner.index not in insets:
                insets[outer.index] = inner.index
    return insets


def _fill(section: Section, rows: dict[int, SumLine], columns: dict[int, SumLine], as_printed: bool) -> None:
    """Ratios, prices and rates are left out."""
    read = _digits if as_printed else _amount
    lanes = {index: line.position for index, line in columns.items() if not line.label.is_rate}
    for key, cell in section.cells.items():
        row, column = key[0], lanes.get(key[1])
        if column is None or row not in rows:
            continue
        fact = section.facts.get(key)
        if fact is None:
            if is_dash(cell.text) and not any(map(str.isalpha, cell.text)):  # "n/a" is not nil
                rows[row].dashes.add(column)
                columns[column].dashes.add(row)
        elif fact.doubt != LAST_YEARS and (amount := read(fact)):
            rows[row].printed[column] = amount
            if not rows[row].may_be_memo:
                columns[column].printed[row] = amount
    for line in (*rows.values(), *columns.values()):
        line.amounts = line.printed


def _amount(fact: Fact) -> ExactAmount | None:
    if fact.unit.kind in ("ratio", "per_share") or fact.decimals >= PLACES:
        return None
    value = 0 if fact.value is None else int(fact.value.scaleb(PLACES))
    if (unit := fact.unit.code) == "other" and fact.basis.scale in ("row", "cell"):  # barrels beside cubic feet
        unit = fact.fact_id
    return ExactAmount(value, _slack(fact.decimals) * fact.half_units, unit, ((fact, 1),))


def _digits(fact: Fact) -> ExactAmount | None:
    """The figure as printed, whatever it was taken to measure. Only figures with as many decimals add up."""
    places = fact.places
    if fact.value is None or places >= PLACES or (fact.unit.kind == "ratio" and fact.basis.scale != "row"):
        return None
    return ExactAmount(int(fact.value.scaleb(PLACES - fact.scale)), _slack(places), str(places), ((fact, 1),))


@cache
def _slack(decimals: int) -> int:
    return int(half_unit(decimals).scaleb(PLACES))


def _rows(section: Section) -> dict[int, SumLine]:
    rules = [row.under_rule for row in section.rows if row.has_numbers]
    rules_tell = len(rules) < FEWEST_ROWS_FOR_A_STYLE or sum(rules) <= RULED_THROUGHOUT * len(rules)
    return {row.index: _row(row, rules_tell=rules_tell) for row in section.rows}


def _row(row: Row, *, rules_tell: bool) -> SumLine:
    label, alone = read_row_label(row.labels), len(row.labels) == 1
    return SumLine(
        " ".join(row.labels),
        label,
        row,
        path=tuple(map(fold, row.labels)) if len(row.labels) > 1 else (),
        bold=row.bold,
        under_rule=row.under_rule and rules_tell and not label.known_item,
        edge=label.edge or (row.edge if alone and not label.known_item and not label.has("dated_item") else None),
        may_be_memo=alone and label.is_rate,  # "tax at the statutory rate" is an addend all the same
    )


def _column(column: Column) -> SumLine:
    path, label = read_column_label(column.path)
    edge = label.edge or (column.edge if label.role in ("item", "net") and not label.moves else None)
    return SumLine(" / ".join(column.path), label, column, path=path, edge=edge)


def _blank_columns(section: Section) -> list[SumLine]:
    """Headings with nothing under them still say what the table is: a balance with no movements has not moved."""
    table = section.table
    if not section.rows or section.rows[0].index > table.header_rows + 1:
        return []
    header = [cell for cell in takewhile(lambda cell: cell.row < table.header_rows, table.cells) if cell.text]
    lowest = [cell for cell in header if cell.column and cell.row + cell.row_span == table.header_rows]
    blank = [
        _column(Column(leaf.column, tuple(unwrap(cell.text) for cell in header if _covers(cell, leaf.column))))
        for leaf in lowest
        if not any(_covers(leaf, column.index) for column in section.columns)
    ]
    return [line for line in blank if (line.edge or line.label.moves or line.label.deducts) and not line.label.is_rate]


def _covers(cell: Cell, column: int) -> bool:
    return cell.column <= column < cell.column + cell.column_span


def _place_balances(columns: list[SumLine]) -> None:
    """Dated columns are balances only around movements, and not every column between them is a movement."""
    # One date over a table of maturities makes no balances of the columns beside "repayable on demand".
    dated = {line.path[0] for line in columns if line.label.moves and line.place.edge and len(line.path) > 1}
    for line in columns:
        if line.path and line.path[0] in dated:
            line.edge = line.label.edge
    rolls = any(line.label.moves for line in columns) and any(line.edge for line in columns)
    for line in columns:
        if not rolls:
            line.edge = None
        elif line.path and words("totals.outside_roll").search(line.path[-1]):
            line.memo = True
        elif not line.edge:
            line.may_be_memo = not line.label.moves or line.label.has("maybe_outside_roll")
