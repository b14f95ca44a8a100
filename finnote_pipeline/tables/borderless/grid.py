"""Build a region's grid: its columns, header cells and rows."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.tables.borderless.columns import AlignedColumn, body_columns, fit_to_header, walled_columns
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.header import HeaderReader
from finnote_pipeline.tables.borderless.headings import ColumnHeading, header_levels
from finnote_pipeline.tables.borderless.pane import Pane, Region, TextLine, is_unit_line
from finnote_pipeline.tables.borderless.repeats import names_group
from finnote_pipeline.tables.borderless.rows import BodyRow, RowJoiner
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR, Shape
from finnote_pipeline.tables.cells import spans_to_cell

MARGIN = 1.0  # points around the text
Levels = dict[ColumnHeading, tuple[int, int]]  # the rows of each heading


class Slot(NamedTuple):
    """What a cell will hold, and its rows and columns. The bottom and the right are excluded."""

    fragments: list[Fragment]
    top: int
    bottom: int
    left: int
    right: int


def region_to_grid(pane: Pane, region: Region) -> Grid | None:
    columns = walled_columns(pane, region) or fit_to_header(
        pane, region.header, body_columns(region.body, region.header)
    )
    if len(columns) < 2:
        return None
    rows = RowJoiner(pane, region, columns).rows()
    levels = header_levels(HeaderReader(pane, columns, region).read())
    header_rows = max((stop for _, stop in levels.values()), default=0)
    body = [slot for index, row in enumerate(rows, header_rows) for slot in _row_slots(row, index, columns)]
    return replace(
        slots_to_grid(pane.page.number, columns, levels, body, [[strip.line for strip in row] for row in rows]),
        method=pane.predictions.method,
        confidence=_confidence(pane, region, body),
        rows_under_rule=[at for at, pair in enumerate(pairwise(rows), header_rows + 1) if _is_under_rule(pane, *pair)],
    )


def slots_to_grid(
    page: int, columns: list[AlignedColumn], levels: Levels, body: list[Slot], rows: list[list[TextLine]]
) -> Grid:
    header_rows = max((stop for _, stop in levels.values()), default=0)
    slots = [Slot(h.fragments, top, bottom, h.first, h.last + 1) for h, (top, bottom) in levels.items()] + body
    xs = _column_edges(columns, list(levels), [fragment for slot in slots for fragment in slot.fragments])
    ys = _row_edges(levels, header_rows, rows)
    cells = [_cell(slot, page, xs, ys) for slot in sorted(slots, key=lambda s: (s.top, s.left))]
    return Grid(page, Box(xs[0], ys[0], xs[-1], ys[-1]), ys, xs, cells, "aligned", header_rows=header_rows)


def _row_slots(row: BodyRow, index: int, columns: list[AlignedColumn]) -> list[Slot]:
    numeric = [at for at, column in enumerate(columns) if column.is_numeric]
    if len(row) == 1 and row[0].is_subheader and len(row[0].line.fragments) == 1:
        (at,), (fragment,) = row[0].cells, row[0].line.fragments
        is_flush = abs(fragment.x1 - columns[at].x1) < fragment.size
        is_general = is_unit_line(row[0].line) or HAS_YEAR.search(fragment.folded) or names_group(fragment.folded)
        if is_general or not is_flush:
            return [Slot([fragment], index, index + 1, numeric[0], numeric[-1] + 1)]
    filled = {column for strip in row for column in strip.cells}
    return [Slot([f for strip in row for f in strip.cells.get(at, [])], index, index + 1, at, at + 1) for at in filled]


def _confidence(pane: Pane, region: Region, body: list[Slot]) -> float:
    """The network's belief in the table, lowered by the share of its numbers that had to share a cell."""
    counts = [sum(fragment.shape == Shape.AMOUNT for fragment in slot.fragments) for slot in body]
    crowded = sum(count for count in counts if count > 1) / max(sum(counts), 1)
    rows = [fragment for line in region.body if line.figures for fragment in line.fragments]
    return round(pane.predictions.support(rows or region.fragments) * (1 - crowded), 3)


def _cell(slot: Slot, page: int, xs: list[float], ys: list[float]) -> Cell:
    spans = [span for fragment in slot.fragments for span in fragment.printed]
    # A heading with none above it is in the top row, however low it is printed.
    bottom = max(ys[slot.bottom], max((span.y1 for span in spans if span.y0 >= ys[slot.bottom] - MARGIN), default=0.0))
    right = max([xs[slot.right], *(span.x1 for span in spans)])  # the next column's $ may stand under the last digit
    box = Box(xs[slot.left], ys[slot.top], right, bottom)
    cell = spans_to_cell(spans, page, box, slot.top, slot.left, slot.bottom - slot.top, slot.right - slot.left)
    cell.marks += tuple(mark.text for fragment in slot.fragments for mark in fragment.marks)
    cell.doubt = max(fragment.doubt for fragment in slot.fragments)
    return cell


def _column_edges(
    columns: list[AlignedColumn], headings: list[ColumnHeading], fragments: list[Fragment]
) -> list[float]:
    spans = [span for fragment in fragments for span in (fragment.span, *fragment.marks)]
    edges = [min(span.x0 for span in spans) - MARGIN]
    for index, (left, right) in enumerate(pairwise(columns)):
        x1 = max([left.x1, *(h.x1 for h in headings if h.first == h.last == index)])
        x0 = min([right.x0, *(h.x0 for h in headings if h.first == h.last == index + 1)])
        edges.append(max(min(max((x1 + x0) / 2, left.x1), right.x0), edges[-1] + 0.1))
    return [*edges, max(*(span.x1 for span in spans), edges[-1]) + MARGIN]


def _row_edges(levels: Levels, header_rows: int, rows: list[list[TextLine]]) -> list[float]:
    printed = [[span for line in row for f in line.fragments for span in f.printed] for row in rows]
    extents = [(min(span.y0 for span in spans), max(span.y1 for span in spans)) for spans in printed]
    edges: list[float] = []
    if levels:
        extents.insert(0, (min(h.y0 for h in levels), max(h.y1 for h in levels)))
    edges.append(extents[0][0] - MARGIN)
    for level in range(1, header_rows):
        edges.append(max(min(h.y0 for h, (start, _) in levels.items() if start == level), edges[-1] + 0.1))
    for (_, bottom), (top, _) in pairwise(extents):
        edges.append(max((bottom + top) / 2, edges[-1] + 0.1))
    return [*edges, max(extents[-1][1], edges[-1]) + MARGIN]


def _is_under_rule(pane: Pane, above: BodyRow, row: BodyRow) -> bool:
    line = next((strip.line for strip in row if strip.has_figures), None)
    if line is None:
        return False
    top = above[-1].line.middle
    return any(pane.is_ruled(top, line.middle, figure.x0, figure.x1) for figure in line.figures)
