"""Find the header that a page break left alone at the foot of the page before a borderless table."""

from collections.abc import Callable

from msgspec.structs import replace

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Rule, Span
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.pages.lines import spans_to_lines

MAX_HEADER_LINES = 8
MAX_SECTION_LINES = 2  # such as "Assets", stranded under the header
MAX_SPANS_ABOVE = 3  # a link to the contents may top the page
MARGIN_DRIFT = 45.0  # points, between facing pages


def find_stranded_header(
    before: Page, foot: list[Span], page: Page, spans: list[Span], grid: Grid, find: Callable[[Page], list[Grid]]
) -> tuple[Grid, Grid] | None:
    """The header as a grid on the page before, and the body anew, read as if no break had parted them.

    `foot` is what stands below the last grid of the page before, and `grid` is this page's first.
    """
    if grid.header_rows != 0 or sum(span.y1 < grid.box.y0 for span in spans) > MAX_SPANS_ABOVE:
        return None
    lines = spans_to_lines(foot)[-MAX_HEADER_LINES:]
    over = [line for line in lines[-1 - MAX_SECTION_LINES :] if line[-1].x0 > grid.column_edges[1] - MARGIN_DRIFT]
    if not over or any(is_amount(span.text) for span in over[-1]):
        return None
    trailing = [span for line in lines for span in line]
    dy = grid.box.y0 - max(span.y1 for span in trailing) - trailing[-1].size / 2
    top = min(span.y0 for span in trailing) - trailing[0].size
    joined = replace(
        page,
        spans=[_moved(span, dy) for span in trailing] + [s for s in spans if grid.box.contains(*s.box.centre)],
        horizontals=[Rule(r.at + dy, r.start, r.end) for r in before.horizontals if top < r.at < grid.box.y0 - dy]
        + [rule for rule in page.horizontals if rule.at > grid.box.y0],
        fills=[],
    )
    whole = next(iter(find(joined)), None)
    if whole is None or abs(whole.box.y1 - grid.box.y1) > 1 or not _names_its_columns(whole):
        return None
    upper = sum(edge < grid.box.y0 + 1 for edge in whole.row_edges[1:])
    if not (whole.header_rows or 0) <= upper < len(whole.row_edges) - 1:
        return None
    return _rows(whole, 0, upper, before.number, -dy), _rows(whole, upper, len(whole.row_edges) - 1, page.number, 0)


def _names_its_columns(grid: Grid) -> bool:
    """A page's own foot, such as "Annual Report 2024", names one column at most."""
    header_rows = grid.header_rows or 0
    valued = {cell.column for cell in grid.cells if cell.row >= header_rows and is_amount(cell.text)}
    named = {cell.column for cell in grid.cells if cell.row < header_rows}
    return len(named) > 1 and len(named & valued) > len(valued) / 2


def _moved(span: Span, dy: float) -> Span:
    return replace(span, y0=span.y0 + dy, y1=span.y1 + dy)


def _rows(grid: Grid, start: int, stop: int, page: int, dy: float) -> Grid:
    def moved(cell: Cell) -> Cell:
        box = Box(cell.box.x0, cell.box.y0 + dy, cell.box.x1, cell.box.y1 + dy)
        return replace(cell, row=cell.row - start, page=page, box=box, spans=tuple(_moved(s, dy) for s in cell.spans))

    xs, ys = grid.column_edges, [y + dy for y in grid.row_edges[start : stop + 1]]
    return replace(
        grid,
        page=page,
        box=Box(xs[0], ys[0], xs[-1], ys[-1]),
        row_edges=ys,
        cells=[moved(cell) for cell in grid.cells if start <= cell.row < stop],
        header_rows=max((grid.header_rows or 0) - start, 0),
        rows_under_rule=[row - start for row in grid.rows_under_rule if start <= row < stop],
    )
