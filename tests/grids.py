"""A grid as text that a test can compare."""

from finnote_pipeline.pages.lines import unwrap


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
