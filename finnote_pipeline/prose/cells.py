"""Find the sentences that stand inside a table's cells."""

import re
from collections.abc import Iterator

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.units import read_declared_unit
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.meaning.periods.cells import SectionPeriods
from finnote_pipeline.meaning.sections import holds_value, table_to_sections
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.page import Frame, Span
from finnote_pipeline.model.period import Period
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.lines import spans_to_lines, unwrap
from finnote_pipeline.prose.passages import Passage, PrintedLine

MAX_LABEL_LENGTH = 60
_ENGLISH_WORD = re.compile(r" [a-z]{2,} ")  # a name in Latin letters has none in lower case


def find_cell_passages(document: Document, tables: list[Table], calendar: FiscalCalendar) -> Iterator[Passage]:
    frames: dict[int, list[Frame]] = {}
    for page in document.pages:
        frames.setdefault(page.number, []).append(page.frame)
    for table in tables:
        cells = [cell for cell in table.cells if cell.spans and _is_sentence(cell)]
        periods = _row_periods(table, calendar) if any(cell.column == 0 for cell in cells) else {}
        for cell in cells:
            if frame := _frame_of(cell, frames[cell.page]):
                is_label = cell.column == 0 and any(c.row == cell.row and c.column and c.text for c in table.cells)
                for part in _by_language(spans_to_lines(list(cell.spans))):
                    lines = [PrintedLine(line, cell.page, frame) for line in part]
                    passage = Passage(lines, table.context, lead_in=_heading(table, cell), in_cell=True)
                    passage.row_label, passage.table_scale = row_label(table, cell), declared_scale(table)
                    passage.column_periods = periods.get(cell.row, []) if is_label else []
                    yield passage


def _by_language(lines: list[list[Span]]) -> list[list[list[Span]]]:
    """A bilingual cell says in English what it then says in Chinese."""
    at = next((at for at, line in enumerate(lines) if any(CJK.search(span.text) for span in line)), 0)
    is_english = any(_ENGLISH_WORD.search(span.text) for line in lines[:at] for span in line)
    return [lines[:at], lines[at:]] if is_english else [lines]


def _is_sentence(cell: Cell) -> bool:
    """A cell that is nothing but an amount is its table's own fact, and a band of amounts is a label."""
    if not words("prose.hint").search(cell.text.replace("\n", "")) or holds_value(cell):
        return False
    return read_number(cell.text) is None and not words("prose.band").search(fold(cell.text))


def _frame_of(cell: Cell, frames: list[Frame]) -> Frame | None:
    """A page with upright and sideways text has two frames. The right one puts the cell's text in its box."""
    for frame in frames:
        x0, y0, x1, y1 = frame.map(cell.spans[0].box)
        if cell.box[0] <= (x0 + x1) / 2 <= cell.box[2] and cell.box[1] <= (y0 + y1) / 2 <= cell.box[3]:
            return frame
    return None


def _heading(table: Table, cell: Cell) -> str:
    above = [c for c in table.cells if c.row < min(table.header_rows, cell.row)] if cell.column else []
    return " ".join(unwrap(c.text) for c in above if c.column <= cell.column < c.column + c.column_span)


def _row_periods(table: Table, calendar: FiscalCalendar) -> dict[int, list[Period]]:
    """The periods across each row, with which "net of tax of $5 and $7" in its label is paired."""
    found: dict[int, dict[Period, None]] = {}
    for (row, _), period in sorted(cell_periods(table, calendar).items()):
        found.setdefault(row, {})[period] = None
    return {row: list(periods) for row, periods in found.items()}


def cell_periods(table: Table, calendar: FiscalCalendar) -> dict[tuple[int, int], Period]:
    settled = (SectionPeriods(section, calendar, {}).settle() for section in table_to_sections(table))
    return {key: period for periods in settled for key, period in periods.items()}


def declared_scale(table: Table) -> int:
    texts = (*(cell.text for cell in table.cells if cell.row < table.header_rows), *reversed(table.context.caption))
    return next((unit.scale for unit in map(read_declared_unit, texts) if unit.scale), 0)


def row_label(table: Table, cell: Cell) -> str:
    """The first words in a cell's row, if they are short enough to be a name."""
    for other in table.cells:
        if other.row <= cell.row < other.row + other.row_span and any(map(str.isalpha, other.text)):
            label = unwrap(other.text)
            return label if len(label) <= MAX_LABEL_LENGTH and not words("prose.hint").search(label) else ""
    return ""
