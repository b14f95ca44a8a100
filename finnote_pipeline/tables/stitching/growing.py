"""Grow a table from grids: repeated headers dropped, cut rows mended, sideways parts appended."""

from msgspec.structs import replace

from finnote_pipeline.language.figures import compact, is_amount, is_dash, is_figure
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.units import read_label_unit, read_unit_words
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.document import Line
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Cell, Context, Grid, Table
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR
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
from finnote_pipeline.tables.stitching.facing import facing_rows

SAME_EDGE = 8.0  # points: edges lie midway between figures, whose widths vary
MAX_UNIT_LENGTH = 32  # characters of "Number of shares ’000"
MIN_SIDEWAYS_ROWS = 2
MIN_SHARED_LABELS = 0.8  # the labels of a table continued sideways may wrap differently


class Piece:
    """A grid's rows, with boxes as a viewer shows them."""

    def __init__(self, grid: Grid, frame: Frame) -> None:
        self.grid = grid
        cells = list(map(replace, grid.cells))
        if frame != Frame():
            for cell in cells:
                cell.box = frame.map(cell.box)
                cell.listed = tuple((text, frame.map(box)) for text, box in cell.listed)
        self.rows = cells_to_rows(cells, len(grid.row_edges) - 1)
        self.header_rows = count_header_rows(self.rows) if grid.header_rows is None else grid.header_rows

    def has_own_header(self) -> bool:
        """The rest of a cut row has words but no figures too, though only in a few of its columns."""
        header = [cell for row in self.rows[: self.header_rows] for cell in row if cell.column and cell.text]
        covered = {column for cell in header for column in range(cell.column, cell.column + cell.column_span)}
        is_header = self.grid.method != "ruled" or looks_like_headings(header)
        return len(covered) > (len(self.grid.column_edges) - 2) / 2 and is_header


class GrowingTable:
    def __init__(self, table_id: str, piece: Piece, context: Context) -> None:
        grid = piece.grid
        self.table = Table(table_id, [], 0, 0, piece.header_rows, context, grid.method, grid.confidence)
        self.rows: Rows = []
        self.edges = grid.column_edges
        self.ruled = grid.method == "ruled"
        self.header = range(piece.header_rows)  # the rows of the header in force at the table's end
        self._append(piece, 0)

    @property
    def is_only_header(self) -> bool:
        if any(map(has_values, self.rows)):
            return False
        return (
            len(self.rows) <= count_header_rows(self.rows) + 1
            if self.ruled
            else self.table.header_rows > 0 and len(self.rows) <= self.table.header_rows + 2
        )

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
        only_header = self.is_only_header
        placement = self._place(piece, repeated or only_header)
        if placement is None:
            return False
        new_header = not repeated and piece.has_own_header()
        if repeated and _names_another_time(header, piece.rows[: piece.header_rows]):
            return False
        if repeated and (self._repeats_labels(piece) or (self._ends_in_total() and not marked)):
            return False
        if new_header and not only_header and any(has_values(row) for row in self.rows[self.header.stop :]):
            return False
        self._move_columns(piece, placement)
        skip = piece.header_rows if repeated else 0
        if self.ruled and skip < len(piece.rows):
            skip += self._mend_header(piece) if only_header and not repeated else self._mend_row(piece.rows, skip)
        self._append(piece, skip)
        if only_header and self.ruled:
            self.table.header_rows = count_header_rows(self.rows)
            self.header = range(self.table.header_rows)
        return True

    def continue_below(self, piece: Piece, labels: list[Line], frame: Frame) -> bool:
        """Take in rows that nothing but an unruled label row parts from the table."""
        edges = piece.grid.column_edges
        if piece.header_rows or not self.ruled or len(edges) != len(self.edges):
            return False
        if not place_ruled(self.edges, edges, False) or (labels and self._ends_in_total() and labels[0].is_heading):
            return False
        for label in labels:
            self.rows.append([Cell(0, 0, label.text, piece.grid.page, frame.map(label.box), 1, len(edges) - 1)])
        self._append(piece, 0)
        return True

    def continue_after_remark(self, piece: Piece) -> bool:
        """Take in borderless rows with no header, which a long remark in one column seemed to part from the table."""
        placement = None if piece.header_rows or self.ruled else place_borderless(self.edges, piece.grid)
        if placement and self.table.header_rows:
            self._move_columns(piece, placement)
            self._append(piece, 0)
            return True
        return False

    def continue_sideways(self, piece: Piece) -> bool:
        """Take in a grid that has the same rows under further columns, with their labels or without."""
        mine, theirs = self.rows[self.table.header_rows :], piece.rows[piece.header_rows :]
        if not piece.header_rows or not self.table.header_rows or len(theirs) < MIN_SIDEWAYS_ROWS:
            return False
        is_labelled = not all(is_amount(text) or is_dash(text) for row in theirs if (text := _label(row)))
        if not is_labelled and len(mine) != len(theirs):  # a row with a label alone leaves no trace there
            mine, theirs = [row for row in mine if has_values(row)], [row for row in theirs if any(c.text for c in row)]
        if len(mine) != len(theirs) or not any(is_amount(cell.text) for row in theirs for cell in row):
            return False
        if is_labelled and [_label(row) for row in mine] != [_label(row) for row in theirs]:
            return False
        header, first = piece.rows[: piece.header_rows], int(is_labelled)
        if not is_labelled and self._repeats_corner(piece):
            return False
        old, new = _paths(self.rows[: self.table.header_rows], 1), _paths(header, first)
        if is_labelled:  # last year's table has the same lowest headings
            old, new = {path[-1:] for path in old}, {path[-1:] for path in new}
        if len(new & old) > len(new) / 2 or not any(_label(row) and not is_amount(_label(row)) for row in mine):
            return False
        self._add_columns(piece, list(zip(mine, theirs, strict=True)), first, len(piece.grid.column_edges) - 1)
        return True

    def continue_across(self, piece: Piece) -> bool:
        """Take in the further columns that the facing page has for the same rows."""
        if not piece.header_rows or not self.table.header_rows or self._repeats_corner(piece):
            return False
        pairs = facing_rows(self.rows[self.table.header_rows :], piece.rows[piece.header_rows :], piece.grid.page - 1)
        if pairs:
            valued = [cell.column for _, row in pairs for cell in row if is_amount(cell.text) or is_dash(cell.text)]
            self._add_columns(piece, pairs, 0, max(valued) + 1)
        return bool(pairs)

    def _repeats_corner(self, piece: Piece) -> bool:
        """The next page of a numbered list starts with figures too, but under the same first heading."""
        return "" != _label(piece.rows[0]) == _label(self.rows[0])

    def _add_columns(self, piece: Piece, pairs: list[tuple[list[Cell], list[Cell]]], first: int, stop: int) -> None:
        """Append the piece's columns from `first` up to `stop`. `pairs` has each of its body rows after the table's."""
        self._deepen_header(piece.header_rows)
        header = self.rows[self.table.header_rows - piece.header_rows : self.table.header_rows]
        shift = len(self.edges) - 1 - first
        for own, row in (*zip(header, piece.rows, strict=False), *pairs):
            for cell in row:
                if first <= cell.column < stop:
                    cell.column_span = min(cell.column_span, stop - cell.column)
                    cell.column += shift
                    own.append(cell)
        edges = piece.grid.column_edges
        self.edges = self.edges + [self.edges[-1] + edge - edges[first] for edge in edges[first + 1 : stop + 1]]

    def lend_header(self, piece: Piece) -> None:
        """Australian notes print their years once, over several tables of a page that keep to the same columns."""
        header, edges = self.rows[: self.table.header_rows], piece.grid.column_edges
        own = piece.rows[: piece.header_rows]  # "£'000" over each column does not tell them apart
        if len(_paths(own, 1)) > 1 or self.ruled or len(edges) != len(self.edges) or self._repeats_labels(piece):
            return
        if not all(_is_only_unit(cell.text) for row in own for cell in row if cell.column):
            return
        dated = [path for path in _paths(header, 1) if HAS_YEAR.search(" ".join(path))]
        if len(dated) == len(edges) - 2 > 1 and all(
            abs(a - b) < SAME_EDGE for a, b in zip(edges[2:], self.edges[2:], strict=True)
        ):
            lent = [[_without_unit(cell) if own else replace(cell) for cell in row if cell.column] for row in header]
            piece.rows[:0] = lent
            piece.header_rows += len(header)

    def _deepen_header(self, count: int) -> None:
        if (added := count - self.table.header_rows) > 0:
            self.rows[:0] = [[] for _ in range(added)]
            self.table.rows_under_rule = [row + added for row in self.table.rows_under_rule]
            self.table.header_rows, self.header = count, range(count)

    def _place(self, piece: Piece, is_sure: bool) -> Placement | None:
        if is_sure and len(self.edges) == len(piece.grid.column_edges):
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
        offset = len(self.rows) - skip + len(piece.rows) - (len(piece.grid.row_edges) - 1)  # with a lent header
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


def _is_only_unit(heading: str) -> bool:
    return len(heading) < MAX_UNIT_LENGTH and bool(read_label_unit(unwrap(heading))) and not HAS_YEAR.search(heading)


def _without_unit(heading: Cell) -> Cell:
    """What stands from its first line down to its year."""
    lines = heading.text.split("\n")
    last = max((at for at, line in enumerate(lines) if HAS_YEAR.search(fold(line))), default=len(lines) - 1)
    return replace(heading, text="\n".join(line for line in lines[: last + 1] if not read_unit_words(fold(line))))


def _label(row: list[Cell]) -> str:
    return compact(row[0].text) if row and row[0].column == 0 else ""


def _paths(header: Rows, first: int) -> set[tuple[str, ...]]:
    """The headings of each column from the `first` on."""
    cells = [cell for row in header for cell in row if cell.text and cell.column >= first]
    starts = {cell.column for cell in cells}
    return {tuple(compact(c.text) for c in cells if c.column <= at < c.column + c.column_span) for at in starts}


def _names_another_time(old: Rows, new: Rows) -> bool:
    """Whether the corners tell two tables apart: "Three months ended June 30" and "Six months ended June 30"."""
    times = (read_time(" ".join(cell.text for row in rows for cell in row if not cell.column)) for rows in (old, new))
    mine, theirs = ((time.months, time.years, [found[2:] for found in time.dates]) for time in times)
    return any(mine) and any(theirs) and mine != theirs


def _same_header(old: Rows, new: Rows) -> bool:
    """The corner may differ: a balance sheet's second page says 负债 where its first said 资产."""
    mine = header_text([[cell for cell in row if cell.column] for row in old])
    theirs = header_text([[cell for cell in row if cell.column] for row in new])
    if len(mine) == len(theirs) + 1 and words("tables.reference_column").fullmatch(mine[0]):
        mine = mine[1:]  # a note column that is empty on the second page
    return bool(theirs) and (sorted("".join(mine)) == sorted("".join(theirs)) or mine[: len(theirs)] == theirs)
