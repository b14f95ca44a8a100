"""Rules may part a table's columns and its header, and leave all its rows of words in one."""

from msgspec.structs import replace

from finnote_pipeline.language.figures import is_well_formed
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.model.page import Page
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import spans_to_fragments
from finnote_pipeline.tables.borderless.grid import slots_to_grid
from finnote_pipeline.tables.borderless.words.bars import Bars
from finnote_pipeline.tables.borderless.words.phrases import fragments_to_phrases
from finnote_pipeline.tables.borderless.words.rows import WordRows
from finnote_pipeline.tables.headers import cells_to_rows, count_header_rows

MIN_ROWS = 3
MIN_FILLED = 0.8  # of the cells


def with_unruled_rows(page: Page, ruled: Grid) -> Grid:
    *header, body = cells_to_rows(ruled.cells, len(ruled.row_edges) - 1)
    is_tall = all(cell.text.count("\n") + 1 >= MIN_ROWS and not is_well_formed(cell.text) for cell in body)
    if not is_tall or len(body) != len(ruled.column_edges) - 1 or count_header_rows([*header, body]) < len(header):
        return ruled
    spans = [span for span in page.spans if any(cell.box.contains(*span.box.centre) for cell in body)]
    lines = fragments_to_phrases(spans_to_fragments(spans))
    labels = [span for span in spans if body[0].box.contains(*span.box.centre)]
    if len(paragraph_lines(labels)) > len(labels) / 2:
        return ruled
    columns = [AlignedColumn(cell.box.x0, cell.box.x1) for cell in body]
    rows = WordRows(lines, columns, Bars(page))
    slots = rows.slots(0)
    if len(rows.rows) < MIN_ROWS or len(slots) < MIN_FILLED * len(rows.rows) * len(columns):
        return ruled
    if sum(slot.fragments[0].span.text[0].islower() for slot in slots if not slot.left) > len(rows.rows) / 4:
        return ruled  # a paragraph
    parted = slots_to_grid(page.number, columns, {}, slots, rows.row_lines)
    cells = [cell for row in header for cell in row] + [replace(c, row=c.row + len(header)) for c in parted.cells]
    return replace(ruled, cells=cells, row_edges=ruled.row_edges[:-1] + parted.row_edges[1:-1] + ruled.row_edges[-1:])
