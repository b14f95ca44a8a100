"""Grow a table from grids: repeated headers dropped, cut rows mended, sideways parts appended."""

from bisect import bisect
from copy import copy

from finnote_pipeline.language.figures import compact, is_figure
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.document import Line
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Cell, Context, Grid, Table
from finnote_pipeline.tables.headers import (
    Rows,
    cells_to_rows,
    count_header_rows,
    has_values,
    header_text,
    looks_like_headings,
)
from finnote_pipeline.tables.stitching.columns import Placement, place_borderless, place_ruled, same_columns
from finnote_pipeline.tables.stitching.cut_rows import is_cut, mend

MIN_SIDEWAYS_ROWS = 2
MIN_SHARED_LABELS = 0.8


class Piece:
    """A grid's rows, with boxes as a viewer shows them."""

    def __init__(self, grid: Grid, frame: Frame) -> None:
        self.grid = grid
        cells = [copy(cell) for cell in grid.cells]
        if frame != Frame():
            for cell in cells:
                cell.box = frame.map(cell.box)
                cell.listed = tuple((text, frame.map(box)) for text, box in cell.listed)
        self.rows = cells_to_rows(cells, len(grid.row_edges) - 1)
        self.header_rows = count_header_rows(self.rows) if grid.header_rows is None else grid.header_rows
        self.added_rows = 0  # above the grid's own

    def has_own_header(self) -> bool:
        """The rest of a cut row has words but no figures too, though only in a few of its columns."""
        header = [cell for row in self.rows[: self.header_rows] for cell in row if cell.column and cell.text]
        covered = {column for cell in header for column in range(cell.column, cell.column + cell.column_span)}
        return len(covered) > (len(self.grid.column_edges) - 2) / 2 and looks_like_headings(header)

    def adopt_header(self, lines: list[Line], frame: Frame) -> None:
        """Take as header the last line before the grid, if a page break left it behind without any figures."""
        edges = self.grid.column_edges
        spans = lines[-1].spans if lines and lines[-1].box[1] > self.grid.box[1] else []
        columns = [max(bisect(edges[:-1], (span.x0 + span.x1) / 2) - 1, 0) for span in spans]
        cells = [
            Cell(
                0,
                column,
                " ".join(s.text for s, c in zip(spans, columns, strict=True) if c == column),
                self.grid.page - 1,
                frame.map(lines[-1].box),
            )
            for column in sorted(set(columns))
        ]
        if len(cells) >= len(edges) - 2 and looks_like_headings(cells):
            self.rows.insert(0, cells)
            self.header_rows = self.added_rows = 1


class GrowingTable:
    def __init__(self, table_id: str, piece: Piece, context: Context) -> None:
        grid = piece.grid
        self.table = Table(table_id, [], 0, 0, piece.header_rows, context, grid.method, grid.confidence)
        self.rows: Rows = []
        self.edges = grid.column_edges
        self.ruled = grid.method == "ruled"
        self.header = range(piece.header_rows)  # the rows of the header in force at the table's end
        self._append(piece, 0)

    def finish(self) -> Table:
        for index, row in enumerate(self.rows):
            for cell in row:
                cell.row = index
                cell.row_span = min(cell.row_span, len(self.rows) - index)
        self.table.cells = [cell for row in self.rows for cell in row]
        self.table.row_count, self.table.column_count = len(self.rows), len(self.edges) - 1
        return self.table

    def continue_down(self, piece: Piece, marked: bool) -> bool:
        """Take in the next page's grid if it goes on with this table. `marked` is for a printed "continued"."""
        header = [self.rows[index] for index in self.header]
        repeated = bool(piece.header_rows) and _same_header(header, piece.rows[: piece.header_rows])
        placement = self._place(piece, repeated)
        if placement is None:
            return False
        only_header = (
            not any(has_values(row) for row in self.rows) and len(self.rows) <= count_header_rows(self.rows) + 1
        )
        new_header = not repeated and piece.has_own_header()
        if repeated and (self._repeats_labels(piece) or (self._ends_in_total() and not marked)):
            return False
        if new_header and not only_header and any(has_values(row) for row in self.rows[self.header.stop :]):
            return False
        self._move_columns(piece, placement)
        skip = piece.header_rows if repeated else 0
        if self.ruled and skip < len(piece.rows):
            skip += self._mend_header(piece) if only_header and not repeated else self._mend_row(piece.rows, skip)
        self._append(piece, skip)
        if only_header:
            self.table.header_rows = count_header_rows(self.rows)
            self.header = range(self.table.header_rows)
        return True

    def continue_below(self, piece: Piece, label: Line | None, frame: Frame) -> bool:
        """Take in rows on the same page that only an unruled label row parts from the table."""
        edges = piece.grid.column_edges
        if (
            piece.header_rows
            or not self.ruled
            or len(edges) != len(self.edges)
            or not place_ruled(self.edges, edges, False)
        ):
            return False
        if label:
            self.rows.append([Cell(0, 0, label.text, piece.grid.page, frame.map(label.box), 1, len(edges) - 1)])
        self._append(piece, 0)
        return True

    def continue_sideways(self, piece: Piece) -> bool:
        """Take in a grid that has the same rows under further columns."""
        mine, theirs = self.rows[self.table.header_rows :], piece.rows[piece.header_rows :]
        if not piece.header_rows or not self.table.header_rows or len(theirs) < MIN_SIDEWAYS_ROWS:
            return False
        if [_label(row) for row in mine] != [_label(row) for row in theirs] or not any(map(has_values, theirs)):
            return False
        old, new = _leaves(self.rows[: self.table.header_rows]), _leaves(piece.rows[: piece.header_rows])
        if len(new & old) > len(new) / 2 or piece.header_rows > self.table.header_rows:
            return False
        shift, lower = len(self.edges) - 2, self.table.header_rows - piece.header_rows
        for index, row in enumerate(piece.rows):
            for cell in row:
                if cell.column:
                    cell.column += shift
                    self.rows[index + lower].append(cell)
        edges = piece.grid.column_edges
        self.edges = self.edges + [self.edges[-1] + edge - edges[1] for edge in edges[2:]]
        return True

    def _place(self, piece: Piece, repeated: bool) -> Placement | None:
        if repeated and len(self.edges) == len(piece.grid.column_edges):
            return same_columns(self.edges)
        if self.ruled and piece.grid.method == "ruled":
            return place_ruled(self.edges, piece.grid.column_edges, not piece.header_rows)
        return place_borderless(self.edges, piece.grid)

    def _move_columns(self, piece: Piece, placement: Placement) -> None:
        self.edges, old, new = placement
        for rows, places in ((self.rows, old), (piece.rows, new)):
            if places != list(range(len(places))):
                for cell in (cell for row in rows for cell in row):
                    start, stop = places[cell.column], places[cell.column + cell.column_span]
                    cell.column, cell.column_span = start, stop - start

    def _append(self, piece: Piece, skip: int) -> None:
        offset = len(self.rows) - skip + piece.added_rows
        grid = piece.grid
        self.rows += piece.rows[skip:]
        self.table.confidence = min(self.table.confidence, grid.confidence)
        self.table.rows_under_rule += [row + offset for row in grid.rows_under_rule if row >= skip]

    def _last_cells(self) -> dict[int, Cell]:
        """The cells that reach the table's last row, by column."""
        count = len(self.rows)
        return {c.column: c for index, row in enumerate(self.rows) for c in row if index + c.row_span >= count}

    def _mend_row(self, rows: Rows, first: int) -> int:
        """Join a cut row, or a merged label that runs over the break. Returns the rows used up."""
        above, below = self._last_cells(), rows[first]
        cut = is_cut(above, below)
        if cut:
            mend(above, below)
        for cell in list(below):
            top = above.get(cell.column)
            goes_on = (
                not cell.text and top and top.text and not is_figure(top.text) and max(top.row_span, cell.row_span) > 1
            )
            if top and (cut or goes_on):
                top.row_span += cell.row_span - cut
                below.remove(cell)
        return int(cut)

    def _mend_header(self, piece: Piece) -> int:
        """The rest of a header: the end of its last row, or its lower rows."""
        above, below = self._last_cells(), piece.rows[0]
        if has_values(below):
            return 0
        if all(cell.column in above and above[cell.column].column_span == cell.column_span for cell in below):
            is_body = any(cell.column == 0 and cell.text for cell in below) and not any(c.text for c in below[1:])
            if is_body and not is_cut(above, below):
                return 0
            mend(above, below)
            for cell in below:
                above[cell.column].row_span += cell.row_span - 1
            return 1
        for cell in list(below):
            top = above.get(cell.column)
            if top and top.column_span == cell.column_span and (not cell.text or not top.text or top.full):
                mend(above, [cell])
                top.row_span += cell.row_span
                below.remove(cell)
        return 0

    def _ends_in_total(self) -> bool:
        return words("tables.grand_total").fullmatch(_label(self.rows[-1])) is not None

    def _repeats_labels(self, piece: Piece) -> bool:
        """Whether the grid starts the same list again, as last year's table does."""
        mine = [label for row in self.rows[self.table.header_rows :] if (label := _label(row))]
        theirs = [label for row in piece.rows[piece.header_rows :] if (label := _label(row))]
        shared = sum(label in mine for label in theirs)
        return len(set(theirs)) > 2 and mine[:1] == theirs[:1] and shared >= MIN_SHARED_LABELS * len(theirs)


def _label(row: list[Cell]) -> str:
    return compact(row[0].text) if row and row[0].column == 0 else ""


def _leaves(header: Rows) -> set[str]:
    lowest = {cell.column: compact(cell.text) for row in header for cell in row if cell.column and cell.text}
    return set(lowest.values())


def _same_header(old: Rows, new: Rows) -> bool:
    """The corner may differ: a balance sheet's second page says 负债 where its first said 资产."""
    mine = header_text([[cell for cell in row if cell.column] for row in old])
    theirs = header_text([[cell for cell in row if cell.column] for row in new])
    if len(mine) == len(theirs) + 1 and words("tables.reference_column").fullmatch(mine[0]):
        mine = mine[1:]  # a note column that is empty on the second page
    return bool(theirs) and (sorted("".join(mine)) == sorted("".join(theirs)) or mine[: len(theirs)] == theirs)
