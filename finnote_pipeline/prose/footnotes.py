"""Link a note under a table to the cell that bears its mark."""

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.meaning.marks import cell_keys, note_key
from finnote_pipeline.model.table import Cell, Table, cell_id
from finnote_pipeline.prose.cells import cell_periods, declared_scale, row_label
from finnote_pipeline.prose.passages import Passage, Spot

TABLES_ABOVE = 3  # notes often follow a pair of tables, one for each year


class Footnotes:
    def __init__(self, tables: list[Table], calendar: FiscalCalendar) -> None:
        self.tables, self.calendar = tables, calendar
        self.on_page: dict[int, list[int]] = {}
        for index, table in enumerate(tables):
            for page in {cell.page for cell in table.cells}:
                self.on_page.setdefault(page, []).append(index)
        self.marked: dict[int, dict[str, Cell]] = {}

    def link(self, passage: Passage) -> None:
        if passage.after and (key := note_key(passage.text)) is not None and (found := self._find(passage.after, key)):
            table, cell = found
            passage.footnote_to = cell_id(table.table_id, cell.row, cell.column)
            passage.row_label, passage.table_scale = row_label(table, cell), declared_scale(table)
            periods = cell_periods(table, self.calendar)
            marked = [c for c in table.cells if key in cell_keys(c)]
            spoken_of = {
                period
                for (row, column), period in periods.items()
                for c in marked
                if (c.row == row or c.row < table.header_rows)
                and (not c.column or 0 <= column - c.column < c.column_span)
            }
            passage.footnote_period = spoken_of.pop() if len(spoken_of) == 1 else None

    def _find(self, after: Spot, key: str) -> tuple[Table, Cell] | None:
        if (last := self._table_at(after)) is None:
            return None
        for index in range(last, max(last - TABLES_ABOVE, -1), -1):
            table = self.tables[index]
            if table.context.note != self.tables[last].context.note:
                break
            if index not in self.marked:
                self.marked[index] = {mark: cell for cell in reversed(table.cells) for mark in cell_keys(cell)}
            if cell := self.marked[index].get(key):
                return table, cell
        return None

    def _table_at(self, grid: Spot) -> int | None:
        x0, y0, x1, y1 = grid.box
        for index in self.on_page.get(grid.page, ()):
            for cell in self.tables[index].cells:
                x, y = (cell.box[0] + cell.box[2]) / 2, (cell.box[1] + cell.box[3]) / 2
                if cell.page == grid.page and x0 < x < x1 and y0 < y < y1:
                    return index
        return None
