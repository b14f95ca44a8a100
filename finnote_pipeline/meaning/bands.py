"""The header in force over each stretch of a table's rows, where further headers stand inside its grid."""

import re
from collections.abc import Iterator

from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.figures import compact, is_amount
from finnote_pipeline.language.units import read_unit_words
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR
from finnote_pipeline.tables.headers import (
    WIDEST_FORM,
    Rows,
    count_header_rows,
    has_values,
    is_entry,
    looks_like_headings,
    opens_a_form,
)

_REMARK = re.compile(r"^[a-z]|[.,;。，；]$|\d,\d")
_BRACKETED_AMOUNT = re.compile(r"\([a-z]{3} ?[1-9][\d,.]* ?[^\d\s]*\)$")  # an equivalent: (USD 6,775 千元)
FEWEST_COUNTED = 5  # columns; 1, 2 and 3 may be amounts
ROWS_AHEAD = 7  # in which a second header must have figures under it


def header_bands(table: Table, rows: Rows) -> Iterator[tuple[list[Cell], range]]:
    """Each header's cells, outermost first, with the rows under it."""
    header = [cell for row in rows[: table.header_rows] for cell in row if cell.text]
    start = index = table.header_rows
    may_have_bands = index < len(rows) and table.method != "prose" and not is_form(table, rows)
    while may_have_bands and index < len(rows):
        may_head = index > start or table.method != "ruled" or all(_is_unit(c) for c in rows[index] if c.text)
        count = _second_header(table, rows, index, header) if may_head else 0
        if not count and _is_next_title(table, rows[index], header) and index + 1 < len(rows):
            count = (below := _second_header(table, rows, index + 1, header)) and below + 1
        if index == start and _counts_columns(rows[index]):
            header, start = header + [cell for cell in rows[index] if cell.text], index + 1
            index = start
        elif count:
            yield header, range(start, index)
            header = _renew(header, [cell for row in rows[index : index + count] for cell in row if cell.text])
            start = index = index + count
        else:
            index += 1
    yield header, range(start, len(rows))


def is_form(table: Table, rows: Rows) -> bool:
    """Questions beside their answers, some of which are amounts. No answer heads those below it."""
    return table.column_count <= WIDEST_FORM and not table.header_rows and opens_a_form(rows[0])


def _counts_columns(row: list[Cell]) -> bool:
    """As "In year: 1 2 3 4 5" does, over an insurer's payouts."""
    texts = [cell.text for cell in row if cell.column and cell.text]
    return len(texts) >= FEWEST_COUNTED and texts == [str(number + 1) for number in range(len(texts))]


def _is_next_title(table: Table, row: list[Cell], header: list[Cell]) -> bool:
    """Shenzhen's form of guarantees is several lists in one grid, each under a title across all columns.

    So may last year's half of a table stand under its date, if this year's is in the corner.
    """
    texts = [cell for cell in row if cell.text]
    if len(texts) == 1 and not texts[0].column and _names_period(texts[0]):
        return any(not cell.column and _names_period(cell) for cell in header)
    is_titled = any(cell.column_span == table.column_count for cell in header)
    return is_titled and len(row) == 1 and row[0].column_span == table.column_count and bool(row[0].text)


def _second_header(table: Table, rows: Rows, index: int, header: list[Cell]) -> int:
    """How many rows from this one are a header."""
    row = rows[index]
    texts = [cell for cell in row if cell.column and cell.text]
    if not texts or has_values(row) or any(_BRACKETED_AMOUNT.match(fold(cell.text)) for cell in texts):
        return 0
    if not row[0].column and is_entry(row[0].text, [cell.text for cell in texts]):
        return 0
    # Words alone over figures head them, whatever they say, unless they are a line of a remark.
    stands_alone = len(texts) == sum(bool(cell.text) for cell in row) == 1
    stands_alone &= (table.method == "ruled" or texts[0].column_span > 1) and not _REMARK.search(texts[0].text)
    is_units = all(map(_is_unit, texts))
    known = {compact(cell.text) for cell in header}
    repeats = sum(compact(cell.text) in known for cell in texts) > len(texts) / 2
    if not (stands_alone or is_units or looks_like_headings(row) or (repeats and len(texts) > 2)):
        return 0
    below = rows[index + 1 : index + 1 + ROWS_AHEAD]
    valued = {cell.column for cells in below for cell in cells if is_amount(cell.text)}
    return count_header_rows(rows, index) if repeats or not valued.isdisjoint(_columns(texts)) else 0


def _renew(old: list[Cell], new: list[Cell]) -> list[Cell]:
    """A second header replaces what it says again. Over a few columns, or with units alone, it leaves the rest."""
    headings = [cell for cell in new if cell.column]
    above = [cell for cell in old if cell.column]
    if all(map(_is_unit, headings)):
        return [cell for cell in old if not (_is_unit(cell) and _columns([cell]) <= _columns(headings))] + new
    if len(headings) == 1 and headings[0].column_span > 1:
        wide = [cell for cell in above if len(_columns([cell]) & _columns(headings)) > 1 and not _is_unit(cell)]
        dated = _is_dated(headings[0])
        replaced = [cell for cell in wide if _is_dated(cell) == dated and (dated or not _names_period(cell))]
        kept = [cell for cell in old if cell not in replaced and (cell.column or len(new) == 1)]
        return new if dated and any(map(_is_dated, kept)) else new + kept
    if len(_columns(headings)) < len(_columns(above)) / 2:
        return [cell for cell in old if cell.column_span > 1 or cell.column not in _columns(headings)] + headings
    return new


def _columns(cells: list[Cell]) -> set[int]:
    return {column for cell in cells for column in range(cell.column, cell.column + cell.column_span)}


def _is_dated(cell: Cell) -> bool:
    return HAS_YEAR.search(fold(cell.text)) is not None


def _names_period(cell: Cell) -> bool:
    return bool(find_dates(fold(cell.text)))


def _is_unit(cell: Cell) -> bool:
    text = words("units.after_unit").sub("", fold(cell.text))
    return bool(words("borderless.unit_lines").match(text) or read_unit_words(text)) and not _is_dated(cell)
