"""A grid as text that a test can compare, and what holds for any grid."""

from itertools import pairwise

from finnote_pipeline.pages.lines import unwrap


def assert_valid(grid):
    rows, columns = len(grid.row_edges) - 1, len(grid.column_edges) - 1
    assert all(a < b for edges in (grid.row_edges, grid.column_edges) for a, b in pairwise(edges))
    slots = [
        (row, column)
        for cell in grid.cells
        for row in range(cell.row, cell.row + cell.row_span)
        for column in range(cell.column, cell.column + cell.column_span)
    ]
    assert len(slots) == len(set(slots))
    assert all(cell.row_span > 0 and cell.column_span > 0 for cell in grid.cells)
    assert all(0 <= row < rows and 0 <= column < columns for row, column in slots)
    assert grid.header_rows < rows
    assert 0 <= grid.confidence <= 1


def body(grid):
    rows = [[""] * (len(grid.column_edges) - 1) for _ in grid.row_edges[1:]]
    for cell in grid.cells:
        rows[cell.row][cell.column] = unwrap(cell.text)
    return ["|".join(row) for row in rows[grid.header_rows :]]


def headings(grid):
    header = [cell for cell in grid.cells if cell.row < grid.header_rows]
    return [
        "/".join(unwrap(cell.text) for cell in header if cell.column <= column < cell.column + cell.column_span)
        for column in range(len(grid.column_edges) - 1)
    ]
