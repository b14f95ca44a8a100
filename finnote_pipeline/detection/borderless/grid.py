"""Build a region's grid: its columns, header cells and rows."""

from itertools import pairwise

from finnote_pipeline.detection.borderless.columns import Column, body_columns
from finnote_pipeline.detection.borderless.fragments import Fragment
from finnote_pipeline.detection.borderless.header import HeaderReader, Heading, add_empty_columns
from finnote_pipeline.detection.borderless.regions import Region
from finnote_pipeline.detection.borderless.rows import RowJoiner, Strip
from finnote_pipeline.detection.borderless.sheet import Sheet
from finnote_pipeline.detection.cells import spans_to_cell
from finnote_pipeline.model.page import Box
from finnote_pipeline.model.table import Cell, Grid

MARGIN = 1.0  # points around the text


def region_to_grid(sheet: Sheet, region: Region) -> Grid | None:
    columns = add_empty_columns(region.header, body_columns(region.body, region.header))
    if len(columns) < 2:
        return None
    rows = RowJoiner(sheet, region, columns).rows()
    headings = HeaderReader(sheet, columns, region.body[0].middle).read(region.header)
    levels = _levels(headings)
    header_rows = max((stop for _, stop in levels.values()), default=0)
    fragments = [f for h in headings for f in h.fragments] + [f for row in rows for s in row for f in s.line.fragments]
    xs = _column_edges(columns, headings, fragments)
    ys = _row_edges(levels, header_rows, rows)
    page = sheet.page.number
    cells = [
        _cell(
            h.fragments,
            page,
            (xs[h.first], ys[start], xs[h.last + 1], ys[stop]),
            start,
            h.first,
            stop - start,
            h.last - h.first + 1,
        )
        for h, (start, stop) in levels.items()
    ]
    for index, row in enumerate(rows, header_rows):
        for column in {column for strip in row for column in strip.cells}:
            found = [fragment for strip in row for fragment in strip.cells.get(column, [])]
            cells.append(_cell(found, page, (xs[column], ys[index], xs[column + 1], ys[index + 1]), index, column))
    cells.sort(key=lambda cell: (cell.row, cell.column))
    under_rule = [
        header_rows + index for index in range(1, len(rows)) if _is_under_rule(sheet, rows[index - 1], rows[index])
    ]
    box = xs[0], ys[0], xs[-1], ys[-1]
    return Grid(page, box, ys, xs, cells, "aligned", 1.0, header_rows, under_rule)


def _cell(
    fragments: list[Fragment], page: int, box: Box, row: int, column: int, rows: int = 1, columns: int = 1
) -> Cell:
    spans = [span for fragment in fragments for span in (fragment.span, *fragment.marks)]
    return spans_to_cell(spans, page, box, row, column, rows, columns)


def _levels(headings: list[Heading]) -> dict[Heading, tuple[int, int]]:
    """Each heading's first header row, and the row after its last."""
    starts: dict[Heading, int] = {}
    for heading in headings:
        starts[heading] = max((row + 1 for other, row in starts.items() if _meet(heading, other)), default=0)
    depth = max(starts.values(), default=0) + 1
    return {
        heading: (
            start,
            min((row for other, row in starts.items() if row > start and _meet(heading, other)), default=depth),
        )
        for heading, start in starts.items()
    }


def _meet(a: Heading, b: Heading) -> bool:
    return a.first <= b.last and b.first <= a.last


def _column_edges(columns: list[Column], headings: list[Heading], fragments: list[Fragment]) -> list[float]:
    edges = [min(fragment.span.x0 for fragment in fragments) - MARGIN]
    for index, (left, right) in enumerate(pairwise(columns)):
        x1 = max([left.x1, *(h.x1 for h in headings if h.first == h.last == index)])
        x0 = min([right.x0, *(h.x0 for h in headings if h.first == h.last == index + 1)])
        edges.append(max(min(max((x1 + x0) / 2, left.x1), right.x0), edges[-1] + 0.1))
    return [*edges, max(*(fragment.span.x1 for fragment in fragments), edges[-1]) + MARGIN]


def _row_edges(levels: dict[Heading, tuple[int, int]], header_rows: int, rows: list[list[Strip]]) -> list[float]:
    extents = [(min(s.line.y0 for s in row), max(s.line.y1 for s in row)) for row in rows]
    edges: list[float] = []
    if levels:
        extents.insert(0, (min(h.y0 for h in levels), max(h.y1 for h in levels)))
    edges.append(extents[0][0] - MARGIN)
    for level in range(1, header_rows):
        edges.append(max(min(h.y0 for h, (start, _) in levels.items() if start == level), edges[-1] + 0.1))
    for (_, bottom), (top, _) in pairwise(extents):
        edges.append(max((bottom + top) / 2, edges[-1] + 0.1))
    return [*edges, max(extents[-1][1], edges[-1]) + MARGIN]


def _is_under_rule(sheet: Sheet, above: list[Strip], row: list[Strip]) -> bool:
    line = next((strip.line for strip in row if strip.has_figures), None)
    if line is None:
        return False
    top = above[-1].line.middle
    return any(sheet.is_ruled(top, line.middle, figure.x0, figure.x1) for figure in line.figures)
