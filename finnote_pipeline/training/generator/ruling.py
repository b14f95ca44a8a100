"""The rules and shading of a generated table."""

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule
from finnote_pipeline.model.table import Grid
from finnote_pipeline.training.generator.canvas import Canvas
from finnote_pipeline.training.generator.content import Content
from finnote_pipeline.training.generator.style import Style
from finnote_pipeline.training.generator.wording import Dice

DOUBLE_RULE_GAP = 1.6  # points


def rule_table(dice: Dice, canvas: Canvas, grid: Grid, content: Content, style: Style) -> None:
    """Draw on the canvas, and note in the grid which rows stand under a rule."""
    _shade(canvas, grid, content, style)
    if style.borders in ("grid", "columns"):
        _verticals(canvas, grid, outer=style.borders == "grid")
    if style.borders in ("grid", "rows"):
        _every_row(canvas, grid)
    elif style.borders != "none":
        _header_and_totals(dice, canvas, grid, content, style)
    if style.borders == "grid":
        grid.method = "ruled"
    ruled = {rule.at for rule in canvas.horizontals}
    body = range((grid.header_rows or 0) + 1, len(grid.row_edges) - 1)
    grid.rows_under_rule = [row for row in body if grid.row_edges[row] in ruled]


def _every_row(canvas: Canvas, grid: Grid) -> None:
    xs = grid.column_edges
    for row, y in enumerate(grid.row_edges):
        merged = {cell.column for cell in grid.cells if cell.row < row < cell.row + cell.row_span}
        canvas.horizontals += [Rule(y, xs[at], xs[at + 1]) for at in range(len(xs) - 1) if at not in merged]


def _verticals(canvas: Canvas, grid: Grid, outer: bool) -> None:
    ys, last = grid.row_edges, len(grid.column_edges) - 1
    for column, x in enumerate(grid.column_edges):
        if outer or 0 < column < last:
            merged = {cell.row for cell in grid.cells if cell.column < column < cell.column + cell.column_span}
            canvas.verticals += [Rule(x, ys[at], ys[at + 1]) for at in range(len(ys) - 1) if at not in merged]


def _header_and_totals(dice: Dice, canvas: Canvas, grid: Grid, content: Content, style: Style) -> None:
    xs, ys, header_rows = grid.column_edges, grid.row_edges, grid.header_rows or 0
    inset = max(1.5, 0.4 * style.gutter * style.face.size)
    numeric = [at for at, column in enumerate(content.columns) if column.numeric]
    across = [(xs[0], xs[-1])]
    under_numbers = [(xs[at] + inset, xs[at + 1] - inset) for at in numeric]
    if not style.broken_rules:
        under_numbers = across if dice.chance(0.6) else [(xs[numeric[0]], xs[numeric[-1] + 1])]

    def draw(y: float, extents: list[tuple[float, float]]) -> None:
        canvas.horizontals += [Rule(y, start, end) for start, end in extents]

    framed = style.borders != "totals"
    if framed:
        draw(ys[0], across)
        draw(ys[-1], across)
    if header_rows and (framed or dice.chance(0.7)):
        draw(ys[header_rows - bool(content.unit_row)], across if framed else under_numbers)
    if dice.chance(0.75):
        for cell in grid.cells:
            if cell.row < header_rows - 1 and cell.column_span > 1:
                draw(cell.box[3], [(cell.box[0] + inset, cell.box[2] - inset)])
    unlabelled = any(row.kind == "total" and not row.texts[0] for row in content.rows)
    if framed and not unlabelled and dice.chance(0.5):
        return
    under_subtotals = dice.chance(0.5)
    for at, row in enumerate(content.rows, header_rows):
        last = at == len(ys) - 2
        if row.kind == "total":
            draw(ys[at], under_numbers)
            if last or under_subtotals:
                draw(ys[at + 1], under_numbers)
            if last and style.double_rule:
                draw(ys[-1] + DOUBLE_RULE_GAP, under_numbers)


def _shade(canvas: Canvas, grid: Grid, content: Content, style: Style) -> None:
    xs, ys, header_rows = grid.column_edges, grid.row_edges, grid.header_rows or 0
    if style.shading == "header" and header_rows:
        canvas.fills.append(Box(xs[0], ys[0], xs[-1], ys[header_rows]))
    elif style.shading == "stripes":
        canvas.fills += [Box(xs[0], ys[row], xs[-1], ys[row + 1]) for row in range(header_rows, len(ys) - 1, 2)]
    elif style.shading == "column":
        at = next(at for at, column in enumerate(content.columns) if column.numeric)
        canvas.fills.append(Box(xs[at], ys[len(content.columns[at].groups)], xs[at + 1], ys[-1]))
