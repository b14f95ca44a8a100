"""Score found grids against true ones by what a reader needs: each number's row label and column headings."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.tables.borderless.shapes import Shape, shape_of

_IGNORED = re.compile(r"[\W_]")


class LabelledNumber(NamedTuple):
    box: Box
    number: str
    label: str
    headings: str


def readings(grid: Grid) -> Iterator[LabelledNumber]:
    header = [cell for cell in grid.cells if cell.row < (grid.header_rows or 0)]
    body = [cell for cell in grid.cells if cell.row >= (grid.header_rows or 0) and cell.text]
    words = [cell for cell in body if shape_of(_flat(cell)) == Shape.WORDS]
    for cell in body:
        if shape_of(_flat(cell)) == Shape.AMOUNT:
            label = next((c for c in words if c.row <= cell.row < c.row + c.row_span and c.column < cell.column), None)
            headings = (c for c in header if c.column <= cell.column < c.column + c.column_span)
            yield LabelledNumber(cell.box, _plain(cell), _plain(label) if label else "", "".join(map(_plain, headings)))


def _flat(cell: Cell) -> str:
    return fold(cell.text.replace("\n", ""))


def _plain(cell: Cell) -> str:
    return _IGNORED.sub("", _flat(cell))


def compare(truth: list[Grid], found: list[Grid]) -> Iterator[tuple[LabelledNumber, LabelledNumber | None]]:
    """Each true number, with the same number as it was found in the same place."""
    by_number: dict[str, list[LabelledNumber]] = {}
    for grid in found:
        for reading in readings(grid):
            by_number.setdefault(reading.number, []).append(reading)
    for grid in truth:
        for reading in readings(grid):
            best = max(by_number.get(reading.number, []), key=lambda r: r.box.common_area(reading.box), default=None)
            yield reading, best if best and best.box.overlaps(reading.box) else None


def adjacencies(cells: list[Cell]) -> Counter[tuple[str, str, str]]:
    """Each cell's text with that of the next filled cell to its right and below it, as in the ICDAR 2013 measure."""
    texts = [_plain(cell) for cell in cells]
    places = {
        (row, column): at
        for at, cell in enumerate(cells)
        if cell.text.strip()
        for row in range(cell.row, cell.row + cell.row_span)
        for column in range(cell.column, cell.column + cell.column_span)
    }
    pairs = set()
    for axis, direction in enumerate(("right", "below")):
        ordered = sorted(places, key=lambda place: (place[axis], place))
        pairs |= {(places[a], places[b], direction) for a, b in pairwise(ordered) if a[axis] == b[axis]}
    return Counter((texts[one], texts[other], direction) for one, other, direction in pairs if one != other)
