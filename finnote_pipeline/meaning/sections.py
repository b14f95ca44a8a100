"""Split a table into sections, each with its header paths, label columns and value columns."""

import re
from collections import Counter
from collections.abc import Iterator

from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.figures import compact, is_amount, is_dash, is_figure, is_year
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.hierarchy import build_hierarchy
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.tables.headers import Rows, cells_to_rows, count_header_rows, has_values, looks_like_headings

MAX_VALUE_LENGTH = 32
_GROUPED = re.compile(r"\d,\d{3}(?!\d)")
MIN_FORM_COLUMNS = 8
MAX_DETAIL_LENGTH = 16


def table_to_sections(table: Table) -> list[Section]:
    rows = cells_to_rows(table.cells, table.row_count)
    sections: list[Section] = []
    for header, body in _bands(table, rows):
        forms = [index for index in body if _is_form_row(rows[index], table)]
        listed = [index for index in body if index not in forms]
        if any(cell.text and holds_value(cell) for index in listed for cell in rows[index]):
            sections += _band_to_sections(table, header, rows, listed)
        sections += (_form_section(table, *pair) for index in forms for pair in _pairs(rows[index]))
    return sections


def _is_form_row(row: list[Cell], table: Table) -> bool:
    """Wide cells of label and value among a list's narrow columns, whose headings do not speak for them."""
    if table.method != "ruled" or table.column_count < MIN_FORM_COLUMNS or len(row) not in (2, 4):
        return False
    if sum(cell.column_span for cell in row) < table.column_count or any(cell.column_span < 2 for cell in row):
        return False
    labelled = all(label.text and not holds_value(label) for label in row[::2])
    return labelled and bool(_pairs(row)) and not words("tables.grand_total").fullmatch(compact(row[0].text))


def _pairs(row: list[Cell]) -> list[tuple[Cell, Cell]]:
    return [
        (label, value) for label, value in zip(row[::2], row[1::2], strict=True) if value.text and holds_value(value)
    ]


def _form_section(table: Table, label: Cell, value: Cell) -> Section:
    path = (unwrap(label.text),)
    rows = [Row(label.row, path, has_numbers=True, path=path)]
    return Section(table, (), rows, [Column(value.column, ())], {(label.row, value.column): value})


def holds_value(cell: Cell) -> bool:
    """A figure, or a short text that is a figure with its unit, such as 200万元."""
    text = cell.text
    if is_figure(text) or cell.listed or cell.claims:
        return True
    return len(text) < MAX_VALUE_LENGTH and words("tables.value_with_unit").fullmatch(compact(text)) is not None


def _bands(table: Table, rows: Rows) -> Iterator[tuple[list[Cell], range]]:
    """Each header's cells with the rows under it."""
    header = [cell for row in rows[: table.header_rows] for cell in row if cell.text]
    start = index = table.header_rows
    while index < len(rows) and table.method != "prose":
        count = _second_header(rows, index, header) if index > start else 0
        if count:
            yield header, range(start, index)
            header = _renew(header, [cell for row in rows[index : index + count] for cell in row if cell.text])
            start = index = index + count
        else:
            index += 1
    yield header, range(start, len(rows))


def _second_header(rows: Rows, index: int, header: list[Cell]) -> int:
    row = rows[index]
    if has_values(row) or not looks_like_headings(row):
        return 0
    texts = [cell for cell in row if cell.column and cell.text]
    valued = {cell.column for below in rows[index + 1 : index + 8] for cell in below if is_amount(cell.text)}
    over_values = any(cell.column <= column < cell.column + cell.column_span for cell in texts for column in valued)
    known = {compact(cell.text) for cell in header}
    repeats = sum(compact(cell.text) in known for cell in texts) > len(texts) / 2
    return count_header_rows(rows, index) if over_values or repeats else 0


def _renew(old: list[Cell], new: list[Cell]) -> list[Cell]:
    """A second header of one spanning cell replaces only the top of the first."""
    headings = [cell for cell in new if cell.column]
    lower = [cell for cell in old if cell.row > old[0].row]
    if len(headings) == 1 and headings[0].column_span > 1 and len(lower) > 1:
        return new + lower
    return new


def _band_to_sections(table: Table, header: list[Cell], rows: Rows, body: list[int]) -> Iterator[Section]:
    cells = [cell for index in body for cell in rows[index] if cell.text]
    paths = [
        tuple(unwrap(c.text) for c in header if c.column <= i < c.column + c.column_span)
        for i in range(table.column_count)
    ]
    figures: Counter[int] = Counter()
    texts: Counter[int] = Counter()
    for cell in cells:
        if holds_value(cell):
            figures[cell.column] += 1
        elif not is_dash(cell.text):
            texts[cell.column] += 1
    ignored = {
        i for i, path in enumerate(paths) if path and words("tables.reference_column").fullmatch(_bare(path[-1]))
    }
    ignored -= {cell.column for cell in cells if _GROUPED.search(cell.text)}  # amounts over a "(Note)"
    ignored |= _year_columns(cells, figures)
    if table.method == "prose":
        ignored = set()
        first = min((cell.column for cell in cells if cell.claims), default=1)
    else:
        valued = [i for i in sorted(figures) if i not in ignored and figures[i] >= texts[i] * (1 if i else 4) / 2]
        if not valued:
            return
        first = valued[0]
        while (
            first > 1 and not texts[first - 1] and paths[first - 1] not in ((), paths[0]) and first - 1 not in ignored
        ):
            first -= 1  # an empty column of values
    for left, start, stop in _panels(paths, texts, figures, first):
        labels = [i for i in range(left, start) if i not in ignored or (i == left and start - left == 1)]
        corner = tuple(dict.fromkeys(text for i in range(left, start) for text in paths[i] if i in labels))
        section = Section(table, corner, _rows(table, rows, body, labels, start, stop), [], {})
        _fill(section, [c for c in cells if start <= c.column < stop and c.column not in ignored], header, paths)
        build_hierarchy(section)
        if table.method != "prose":
            _add_details(section)
        yield section


def _bare(heading: str) -> str:
    return fold(heading).strip("*: ")


def _year_columns(cells: list[Cell], figures: Counter[int]) -> set[int]:
    years = Counter(cell.column for cell in cells if len(cell.text) == 4 and is_year(cell.text))
    return {column for column, count in years.items() if count == figures[column] and (count > 1 or column == 0)}


def _panels(
    paths: list[tuple[str, ...]], texts: Counter[int], figures: Counter[int], first: int
) -> list[tuple[int, int, int]]:
    """(first label, first value, end) columns.

    Forms alternate labels and values, and old balance sheets set liabilities beside assets.
    """
    starts = sorted(texts)
    if (
        not any(paths)
        and len(starts) > 1
        and [column in figures for column in sorted({*texts, *figures})] == [False, True] * len(starts)
    ):
        return [(left, left + 1, stop) for left, stop in zip(starts, [*starts[1:], len(paths)], strict=True)]
    half = len(paths) // 2
    mirrored = len(paths) % 2 == 0 and first < half and paths[first:half] == paths[half + first :]
    if mirrored and texts[half] > figures[half]:
        return [(0, first, half), (half, half + first, len(paths))]
    return [(0, first, len(paths))]


def _rows(table: Table, rows: Rows, body: list[int], labels: list[int], start: int, stop: int) -> list[Row]:
    under_rule = set(table.rows_under_rule)
    in_force: dict[int, Cell] = {}
    result = []
    for index in body:
        own = [cell for cell in rows[index] if cell.column in labels and cell.text]
        has_numbers = any(
            start <= c.column < stop and c.text and (holds_value(c) or is_dash(c.text)) for c in rows[index]
        )
        # A blank outer label repeats the one above, when an inner label stands beside it.
        first_own = own[0].column if own and not words("tables.grand_total").fullmatch(compact(own[0].text)) else -1
        in_force = {i: c for i, c in in_force.items() if c.row + c.row_span > index or i < first_own}
        in_force |= {cell.column: cell for cell in own}
        named = [in_force[i] for i in sorted(in_force) if not is_dash(in_force[i].text)]
        row = Row(index, tuple(unwrap(cell.text) for cell in named), has_numbers, under_rule=index in under_rule)
        if named:
            row.indent, row.bold = None if named[0].centred else named[0].indent, named[0].bold
        if named or has_numbers:
            result.append(row)
    return result


def _add_details(section: Section) -> None:
    """Short texts in the columns that hold no values describe their rows."""
    for column in section.columns:
        cells = [(row, cell) for row in section.rows if (cell := section.cells.get((row.index, column.index)))]
        if all(len(cell.text) <= MAX_DETAIL_LENGTH and not holds_value(cell) for _, cell in cells):
            for row, cell in cells:
                if not is_dash(cell.text) and not find_dates(fold(cell.text)):
                    row.details += (unwrap(cell.text),)


def _fill(section: Section, cells: list[Cell], header: list[Cell], paths: list[tuple[str, ...]]) -> None:
    """Give each value its column. Where rules of other rows split a column, its parts are one again."""
    starts: dict[int, int] = {}
    for cell in header:
        starts |= dict.fromkeys(range(cell.column, cell.column + cell.column_span), cell.column)
    homes = {}
    for column, span in {(cell.column, cell.column_span) for cell in cells}:
        homes[column, span] = Counter(starts.get(i, column) for i in range(column, column + span)).most_common(1)[0][0]
    taken = Counter((cell.row, homes[cell.column, cell.column_span]) for cell in cells)
    shared = {home for (_, home), count in taken.items() if count > 1}
    columns: dict[int, Column] = {}
    for cell in cells:
        home = homes[cell.column, cell.column_span]
        index = cell.column if home in shared or section.table.method != "ruled" else home
        section.cells[cell.row, index] = cell
        if index not in columns:
            columns[index] = Column(index, tuple(dict.fromkeys(paths[index])))
    section.columns = [columns[index] for index in sorted(columns)]
    if section.table.method in ("aligned", "model"):
        _extend_dates(section.columns)


def _extend_dates(columns: list[Column]) -> None:
    """A date set over an amount also heads the percentage beside it, which has no heading of its own."""
    for left, column in zip(columns, columns[1:], strict=False):
        missing = [text for text in left.path if text not in column.path]
        if column.path and set(column.path) < set(left.path) and any(find_dates(fold(text)) for text in missing):
            column.path = left.path
