"""Which rows of a grid are its header."""

import re

from finnote_pipeline.language.figures import compact, is_amount, is_dash, is_year
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.table import Cell

MAX_HEADER_ROWS = 6  # a statement of changes in equity has five
WIDEST_FORM = 3  # columns; two share plans may be described side by side
MAX_HEADING_LENGTH = 60  # a longer text that names an amount is a remark
_CLAUSE_END = re.compile(r"^[^(（]{8,}[，。；]")

Rows = list[list[Cell]]


def cells_to_rows(cells: list[Cell], count: int) -> Rows:
    """The cells that start in each row."""
    rows: Rows = [[] for _ in range(count)]
    for cell in cells:
        rows[cell.row].append(cell)
    return rows


def has_values(row: list[Cell]) -> bool:
    """Whether a row has an amount or a dash after its first column."""
    return any(
        cell.column and cell.text and (is_amount(cell.text) or is_dash(cell.text) or cell.listed) for cell in row
    )


def count_header_rows(rows: Rows, start: int = 0) -> int:
    """How many rows from `start` are column headings; 0 if the rows begin with data."""
    reach = start  # the header goes on at least to this row, because a cell above spans or groups it
    count = 0
    for index in range(start, min(len(rows), start + MAX_HEADER_ROWS)):
        row = rows[index]
        texts = [cell for cell in row if cell.text]
        headings = [cell for cell in texts if cell.column]
        if any(cell.listed or (is_amount(cell.text) and not _is_unit(cell.text)) for cell in headings):
            break
        if (headings and all(is_dash(cell.text) for cell in headings)) or opens_a_form(row):
            break
        if not headings:
            if index > reach or (index > start and any(cell.column == 0 and cell.column_span == 1 for cell in texts)):
                break
            is_title = len(row) == 1 or not texts or (count and index <= reach)
            if not is_title and not any(cell.row_span > 1 for cell in texts):
                break
            reach = max(reach, index + 1, *(index + cell.row_span - 1 for cell in row))
            continue
        if index > reach and not _refines(row, rows[index - 1]):
            break
        groups = any(cell.column_span > 1 for cell in headings) and _is_divided(headings, rows[index + 1 : index + 2])
        reach = max(reach, index + groups, *(index + cell.row_span - 1 for cell in row))
        count = index - start + 1
    return count


def opens_a_form(row: list[Cell]) -> bool:
    """A label with a day, a method or "yes" beside it is the first entry of a form, and heads nothing."""
    if not 1 < len(row) <= WIDEST_FORM or row[0].row:
        return False
    is_answered = len(row) == 2 and is_entry(row[0].text, [row[1].text])
    return is_answered or words("tables.form_entry").search(compact(row[0].text)) is not None


def _is_unit(text: str) -> bool:
    return compact(text).endswith("000") and not compact(text)[0].isdigit() and "," not in text


def _is_divided(headings: list[Cell], below: Rows) -> bool:
    starts = {cell.column for row in below for cell in row}
    return any(cell.column < start < cell.column + cell.column_span for cell in headings for start in starts)


def _refines(row: list[Cell], above: list[Cell]) -> bool:
    """Whether a row of words under a complete header row is more header, not the first row of text."""
    first = next((cell.text for cell in row if cell.column == 0), "")
    is_named = first and not words("tables.year_heading").fullmatch(fold(first))
    if is_named and any(cell.column == 0 and cell.text for cell in above):
        return False
    return looks_like_headings(row)


def looks_like_headings(row: list[Cell]) -> bool:
    texts = [cell.text for cell in row if cell.column and cell.text]
    known = sum(is_year(text) or words("tables.heading_word").search(fold(text)) is not None for text in texts)
    is_sentence = len(texts) == 1 and _CLAUSE_END.search(texts[0]) is not None
    is_short = all(len(text) < MAX_HEADING_LENGTH for text in texts)
    return bool(texts) and known >= len(texts) / 2 and is_short and not is_sentence


def is_entry(label: str, texts: list[str]) -> bool:
    """Whether a line in a table's body gives terms, such as "Maturity date | May 2025", and so heads nothing."""
    if label and words("tables.answers").fullmatch(fold(" ".join(texts))):
        return True
    has_digits = all(any(map(str.isdigit, text)) for text in texts)
    return has_digits and words("tables.term_row").match(fold(label)) is not None


def header_text(rows: Rows) -> list[str]:
    return [compact(cell.text) for row in rows for cell in row if cell.text]
