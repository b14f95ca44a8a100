"""Find the sentences that stand inside a table's cells."""

from collections.abc import Iterator

from finnote_pipeline.layout.lines import spans_to_lines, unwrap
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.normalization.numbers import read_number
from finnote_pipeline.prose.passages import Passage, PrintedLine
from finnote_pipeline.semantics.sections import holds_value
from finnote_pipeline.vocabulary import words

MAX_LABEL_LENGTH = 60


def find_cell_passages(document: Document, tables: list[Table]) -> Iterator[Passage]:
    frames: dict[int, list[Frame]] = {}
    for page in document.pages:
        frames.setdefault(page.number, []).append(page.frame)
    for table in tables:
        for cell in table.cells:
            if cell.spans and _is_sentence(cell) and (frame := _frame_of(cell, frames[cell.page])):
                lines = [PrintedLine(line, cell.page, frame) for line in spans_to_lines(list(cell.spans))]
                yield Passage(lines, table.context, cell=(table, cell), lead_in=_heading(table, cell))


def _is_sentence(cell: Cell) -> bool:
    """A cell that is nothing but an amount is its table's own fact."""
    hinted = words("prose.hint").search(cell.text.replace("\n", "")) is not None
    return hinted and not holds_value(cell) and read_number(cell.text) is None


def _frame_of(cell: Cell, frames: list[Frame]) -> Frame | None:
    """A page with upright and sideways text has two frames. The right one puts the cell's text in its box."""
    for frame in frames:
        x0, y0, x1, y1 = frame.map(cell.spans[0].box)
        if cell.box[0] <= (x0 + x1) / 2 <= cell.box[2] and cell.box[1] <= (y0 + y1) / 2 <= cell.box[3]:
            return frame
    return None


def _heading(table: Table, cell: Cell) -> str:
    above = [c for c in table.cells if c.row < min(table.header_rows, cell.row)]
    return " ".join(unwrap(c.text) for c in above if c.column <= cell.column < c.column + c.column_span)


def row_label(table: Table, cell: Cell) -> str:
    """The first words in a cell's row, if they are short enough to be a name."""
    for other in table.cells:
        if other.row <= cell.row < other.row + other.row_span and any(map(str.isalpha, other.text)):
            label = unwrap(other.text)
            return label if len(label) <= MAX_LABEL_LENGTH and not words("prose.hint").search(label) else ""
    return ""
