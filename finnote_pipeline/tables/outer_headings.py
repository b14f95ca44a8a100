"""Take into a ruled grid the headings that are printed just above its box."""

from msgspec.structs import replace

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR
from finnote_pipeline.tables.cells import spans_to_cell

# Distances in ems.
REACH = 1.2
OFF_CENTRE = 1.5


def add_outer_headings(grid: Grid, outside: list[Span]) -> list[Span]:
    """Several headings share the columns after the first evenly; one alone must be a date. Returns the other spans."""
    xs, top = grid.column_edges, grid.box.y0
    line = [span for span in outside if top - REACH * span.size < span.y1 < top + 1]
    width, rest = divmod(len(xs) - 2, len(line) or 1)
    if not line or rest or width < 2 or not all(_is_heading(span, len(line)) for span in line):
        return outside
    line.sort(key=lambda span: span.x0)
    y0 = min(span.y0 for span in line)
    boxes = [Box(xs[1 + at * width], y0, xs[1 + (at + 1) * width], top) for at in range(len(line))]
    if any(abs(s.box.centre[0] - box.centre[0]) > OFF_CENTRE * s.size for s, box in zip(line, boxes, strict=True)):
        return outside
    added = [spans_to_cell([s], grid.page, boxes[at], 0, 1 + at * width, 1, width) for at, s in enumerate(line)]
    grid.cells = added + [replace(cell, row=cell.row + 1) for cell in grid.cells]
    grid.row_edges, grid.box = [y0, *grid.row_edges], grid.box._replace(y0=y0)
    return [span for span in outside if all(span is not heading for heading in line)]


def _is_heading(span: Span, count: int) -> bool:
    """A mainland statement's date is centred over the whole table, and stays its caption."""
    text = fold(span.text)
    if is_amount(text) or words("borderless.captions").search(text):
        return False
    return count > 1 or (HAS_YEAR.search(text) is not None and not CJK.search(text))
