"""Turn a page whose grids are known into the network's inputs and targets."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.tables.borderless import spans_to_nodes
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.graph import Array, Graph, build_graph
from finnote_pipeline.tables.borderless.predictions import WIDEST_SPAN, Relation, Role
from finnote_pipeline.tables.borderless.shapes import Shape, shape_of

UNKNOWN = -1  # a target that the loss ignores
MIN_NODES, MAX_NODES = 6, 700


class LabelledPage(Struct):
    page: Page  # without its running heads
    grids: list[Grid]
    unknown: list[Box] = []  # areas that may or may not be tables


class Example(NamedTuple):
    graph: Graph
    roles: Array
    spans: Array
    relations: Array


class _Position(NamedTuple):
    """Where a fragment stands. Ranges of rows and columns exclude their end."""

    role: int
    grid: int = -1
    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0


def make_example(labelled: LabelledPage) -> Example | None:
    fragments = spans_to_nodes(labelled.page, labelled.page.spans)
    if not MIN_NODES <= len(fragments) <= MAX_NODES:
        return None
    graph = build_graph(labelled.page, fragments)
    places = np.array([_place(fragment, labelled) for fragment in fragments])
    roles, _, _, _, left, right = places.T
    spans = np.where(roles == Role.HEADER, np.minimum(right - left, WIDEST_SPAN) - 1, UNKNOWN)
    compact = graph._replace(edges=graph.edges.astype(np.float16))
    return Example(compact, roles, spans, _relations(places, graph.neighbours).astype(np.int8))


def _place(fragment: Fragment, labelled: LabelledPage) -> _Position:
    x, y = fragment.centre, fragment.middle
    for index, grid in enumerate(labelled.grids):
        if grid.box.contains(x, y):
            cell = _cell_of(fragment, grid)
            if cell is None:
                return _Position(UNKNOWN)
            rows, columns = (cell.row, cell.row + cell.row_span), (cell.column, cell.column + cell.column_span)
            return _Position(_role(cell, grid), index, *rows, *columns)
    return _Position(UNKNOWN if any(box.contains(x, y) for box in labelled.unknown) else Role.OUTSIDE)


def _cell_of(fragment: Fragment, grid: Grid) -> Cell | None:
    """A long label may run past its cell's box, so the text decides among the cells that the fragment touches."""
    y, text = fragment.middle, fragment.span.text.replace(" ", "")
    touched = [
        c for c in grid.cells if c.box[1] - 2 < y < c.box[3] + 2 and c.box[0] < fragment.x1 and fragment.x0 < c.box[2]
    ]
    holding = [cell for cell in touched if text in "".join(cell.text.split())]
    return max(holding, key=lambda cell: cell.box.contains(fragment.centre, y), default=None)


def _role(cell: Cell, grid: Grid) -> Role:
    if cell.row < (grid.header_rows or 0):
        return Role.HEADER
    return Role.LABEL if shape_of(fold(cell.text.replace("\n", ""))) in (Shape.WORDS, Shape.YEAR) else Role.VALUE


def _relations(places: Array, neighbours: Array) -> Array:
    own, other = _Position(*places.T[:, :, None]), _Position(*places[neighbours].transpose(2, 0, 1))
    together = (own.grid == other.grid) & (own.grid >= 0)
    rows = together & (own.top < other.bottom) & (other.top < own.bottom)
    columns = together & (own.left < other.right) & (other.left < own.right)
    ignored = (own.role == UNKNOWN) | (other.role == UNKNOWN) | (neighbours == np.arange(len(places))[:, None])
    return np.select(
        [ignored, rows & columns, rows, columns, together],
        [UNKNOWN, Relation.SAME_CELL, Relation.SAME_ROW, Relation.SAME_COLUMN, Relation.SAME_TABLE],
        Relation.NOTHING,
    )
