"""How near a table is to the truth: TEDS, cell boxes, and whether it is exactly right."""

import re
from collections import Counter

from apted import APTED, Config
from msgspec import Struct
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page
from finnote_pipeline.model.table import Cell

CELL_IOU = 0.7
SAME_TABLE_IOU = 0.2
_SPACES_AND_LEADERS = re.compile(r"(?:\s*\.){2,}\s*$|\s", re.MULTILINE)


class Node(Struct, eq=False):
    tag: tuple[object, ...]
    text: str = ""
    children: list["Node"] = []


class _Costs(Config):
    def rename(self, node1: Node, node2: Node) -> float:
        return 1.0 if node1.tag != node2.tag else Levenshtein.normalized_distance(node1.text, node2.text)


def canonical(cells: list[Cell], header_bottom: float) -> list[Cell]:
    """Without what a page leaves open: spaces, leaders, empty rows and columns, and how far a lone cell reaches."""
    cells = [replace(cell, text=text) for cell in cells if (text := _SPACES_AND_LEADERS.sub("", cell.text))]
    header = [cell for cell in cells if cell.box[1] + cell.box[3] < 2 * header_bottom]
    last_header_row = max((cell.row for cell in header), default=0)
    in_row = Counter(cell.row for cell in cells)
    for cell in cells:
        if not cell.column and in_row[cell.row] == 1:
            cell.column_span = 1
    for cell in header:
        below = (other for other in header if other.row > cell.row)
        if not any(cell.column <= other.column < cell.column + cell.column_span for other in below):
            cell.row = last_header_row
        cell.row_span = 1
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})
    for cell in cells:
        cell.row_span = sum(cell.row <= row < cell.row + cell.row_span for row in rows)
        cell.column_span = sum(cell.column <= column < cell.column + cell.column_span for column in columns)
        cell.row, cell.column = rows.index(cell.row), columns.index(cell.column)
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def layout(cells: list[Cell]) -> list[tuple[int, int, int, int, str]]:
    return [(cell.row, cell.column, cell.row_span, cell.column_span, cell.text) for cell in cells]


def _tree(cells: list[Cell]) -> Node:
    starts = {(cell.row, cell.column): cell for cell in cells}
    covered = {
        (cell.row + down, cell.column + across)
        for cell in cells
        for down in range(cell.row_span)
        for across in range(cell.column_span)
    }
    rows = [Node(("tr",)) for _ in range(max(row for row, _ in covered) + 1)]
    columns = range(max(column for _, column in covered) + 1)
    for number, row in enumerate(rows):
        for column in columns:
            if cell := starts.get((number, column)):
                row.children.append(Node(("td", cell.row_span, cell.column_span), cell.text))
            elif (number, column) not in covered:
                row.children.append(Node(("td", 1, 1)))
    return Node(("table",), "", rows)


def teds(truth: list[Cell], found: list[Cell]) -> float:
    """One minus the tree edit distance over the nodes of the larger tree. Renaming a cell costs its text's distance."""
    if layout(truth) == layout(found):
        return 1.0
    trees = _tree(truth), _tree(found)
    nodes = max(1 + sum(1 + len(row.children) for row in tree.children) for tree in trees)
    return max(0.0, 1 - float(APTED(*trees, _Costs()).compute_edit_distance()) / nodes)


def iou(one: Box, other: Box) -> float:
    width, height = min(one[2], other[2]) - max(one[0], other[0]), min(one[3], other[3]) - max(one[1], other[1])
    shared = max(0.0, width) * max(0.0, height)
    areas = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in (one, other))
    return shared / (areas - shared) if shared else 0.0


def ink_boxes(page: Page, cells: list[Cell]) -> list[Box]:
    """Each cell's box shrunk to the letters and digits in it, as a table without rules has no true cell edges."""
    characters = [
        (left, span.y0, right, span.y1)
        for span in page.spans
        for character, left, right in zip(span.text, span.edges, span.edges[1:], strict=False)
        if character not in " ."
    ]
    boxes = []
    for x0, y0, x1, y1 in (cell.box for cell in cells):
        inside = [c for c in characters if 2 * y0 <= c[1] + c[3] <= 2 * y1 and 2 * x0 <= c[0] + c[2] <= 2 * x1]
        boxes.append(Box.around(inside) if inside else (x0, y0, x1, y1))
    return boxes


def matched_boxes(truth: list[Box], found: list[Box]) -> int:
    """True boxes do not overlap, so above an IoU of a half no found box can match two."""
    return sum(any(iou(box, other) >= CELL_IOU for other in found) for box in truth)


def pair_tables(truth: list[Box], found: list[Box]) -> dict[int, int]:
    """For each true table, the found one that overlaps it most. None is used twice."""
    overlaps = [(iou(one, other), at, other_at) for at, one in enumerate(truth) for other_at, other in enumerate(found)]
    pairs: dict[int, int] = {}
    for overlap, at, other_at in sorted(overlaps, reverse=True):
        if overlap >= SAME_TABLE_IOU and at not in pairs and other_at not in pairs.values():
            pairs[at] = other_at
    return pairs
