"""A table as plain rows and columns, for formats that cannot merge cells."""

from collections import Counter
from decimal import Decimal

from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.stored import StoredFact, StoredTable
from finnote_pipeline.pages.lines import unwrap

_SCALES = {
    -2: "hundredths",
    0: "units",
    3: "thousands",
    4: "ten thousands",
    6: "millions",
    8: "hundred millions",
    9: "billions",
}


def covering_cells(table: StoredTable) -> list[list[Cell | None]]:
    """For each row and column, the cell that covers it."""
    slots: list[list[Cell | None]] = [[None] * table.head.column_count for _ in range(table.head.row_count)]
    for cell in table.cells:
        for row in slots[cell.row : cell.row + cell.row_span]:
            for column in range(cell.column, min(cell.column + cell.column_span, len(row))):
                row[column] = cell
    return slots


def cell_text(table: StoredTable, cell: Cell) -> str:
    """On one line. A number that wrapped takes no space at the break."""
    is_number = (cell.row, cell.column) in table.facts or not any(map(str.isalpha, cell.text))
    return cell.text.replace("\n", "") if is_number else unwrap(cell.text)


def marked_text(table: StoredTable, cell: Cell) -> str:
    caution = table.caution(cell)
    return cell_text(table, cell) + f" [{caution}]" * bool(caution)


def header_paths(table: StoredTable) -> list[str]:
    header = covering_cells(table)[: table.head.header_rows]
    return [
        " > ".join(dict.fromkeys(unwrap(cell.text) for row in header if (cell := row[column]) and cell.text))
        for column in range(table.head.column_count)
    ]


def body_rows(table: StoredTable) -> list[list[str]]:
    """A merged label is repeated down its rows. A merged number is not, or it would be counted twice."""

    def text(cell: Cell | None, row: int, column: int) -> str:
        if not cell or cell.column != column or (cell.row != row and (cell.row, column) in table.facts):
            return ""
        return marked_text(table, cell)

    slots = list(enumerate(covering_cells(table)))[table.head.header_rows :]
    return [[text(cell, number, column) for column, cell in enumerate(row)] for number, row in slots]


def scale_name(power: int) -> str:
    return _SCALES.get(power, f"x 1e{power}")


def unit_name(table: StoredTable, fact: StoredFact) -> str:
    """The unit of the number as it is printed, such as `CNY thousands`."""
    printed = table.printed_number(fact)
    if not printed or not fact.value or fact.unit == "other":
        return ""
    power = Decimal(fact.value / printed).adjusted()
    if fact.unit == "ratio":
        return "%" if power == -2 else "ratio"
    return f"{fact.unit} {scale_name(power)}" if power else fact.unit


def unit_line(table: StoredTable) -> str:
    """The amounts' unit, then each other with the columns or the rows where it applies."""
    units = {place: name for place, fact in table.facts.items() if (name := unit_name(table, fact))}
    amounts = {name for place, name in units.items() if len(table.facts[place].unit) == len("USD")}
    ranked = sorted((name for name, _ in Counter(units.values()).most_common()), key=lambda name: name not in amounts)
    parts = ranked[:1]
    for name in ranked[1:]:
        facts = [table.facts[place] for place, unit in units.items() if unit == name]
        columns = {fact.column_index for fact in facts}
        by_column = all(unit == name for (_, column), unit in units.items() if column in columns)
        by_column = by_column and all(fact.column_path for fact in facts)
        by_row = all(unit == name for (row, _), unit in units.items() if row in {fact.row_index for fact in facts})
        if by_column or by_row:
            places = dict.fromkeys(" > ".join(fact.column_path if by_column else fact.row_path[-1:]) for fact in facts)
            parts.append(f"{name} for {', '.join(places)}")
        else:  # such as the changes in per cent at the end of some rows, which would seem to be all in per cent
            parts.append(f"{name} in {len(facts)} of its cells")
    return "; ".join(parts)


def description(table: StoredTable) -> str:
    unit = unit_line(table)
    return f"{table.where}, {table.head.scope.replace('_', ' ')}" + f", unit: {unit}" * bool(unit)
