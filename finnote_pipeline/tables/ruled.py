"""Ruled grids: put a page's text into the cells that its rules enclose."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from finnote_pipeline.language.figures import compact, is_amount, is_dash, is_figure, is_well_formed
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.cells import spans_to_cell
from finnote_pipeline.tables.lattice import SNAP, Block, Lattice, rules_to_lattices
from finnote_pipeline.tables.outer_headings import add_outer_headings

_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d]{2}")
_PART_OF_A_NUMBER = re.compile(r"-?\d{0,3}(?:,\d{3})*(?:,\d{0,2})?(?:\.\d*)?")
_WITH_ASIDES = re.compile(r"([\d,.]+|[-–—])((?:\n[(\[](?:[\d,.]+|[-–—])[)\]])+)")
_SMALL_AMOUNTS = re.compile(r"[$£€] ?\d{1,3}(?:\n\d{1,3})+")  # joined, they would pass for one wrapped number
HEADER_REACH = 32.0  # points above a grid
MAX_LATTICE_CELLS = 20_000  # more is hatching or graph paper
FEWEST_DRAWING_ROWS = 3  # the rest of a row that a page break cuts is mostly blank too
LONGEST_TICK = 4  # characters of a figure in a chart
MAX_CROWDED_SHARE = 0.3  # of the figures


def find_ruled(page: Page) -> tuple[list[Grid], list[Span]]:
    """The page's clean ruled grids, and the spans outside them."""
    grids: list[Grid] = []
    spans = page.spans
    lattices = rules_to_lattices(page.horizontals, page.verticals) if page.verticals else []
    lattices = [each for each in lattices if len(each.xs) > 2 and len(each.ys) > 1]
    # Smallest first, so that a frame around the page does not swallow the tables in it.
    for lattice in sorted(lattices, key=lambda found: found.ys[-1] - found.ys[0]):
        inside, outside = _inside_and_outside(lattice, spans)
        if not inside or len(lattice.xs) * len(lattice.ys) > MAX_LATTICE_CELLS:
            continue
        _part_at_band(lattice, page.fills, inside)
        grid = _lattice_to_grid(lattice, inside, page.number)
        if grid and _is_whole(grid, lattice, _without_neighbours(outside, grid, lattices)):
            grids.append(grid)
            spans = add_outer_headings(grid, outside, page.horizontals)
    return grids, spans


def _inside_and_outside(lattice: Lattice, spans: list[Span]) -> tuple[list[Span], list[Span]]:
    (left, *_, right), (top, *_, bottom) = lattice.xs, lattice.ys
    inside: list[Span] = []
    outside: list[Span] = []
    for span in spans:
        within = top < (span.y0 + span.y1) / 2 < bottom and left < (span.x0 + span.x1) / 2 < right
        (inside if within else outside).append(span)
    return inside, outside


def _part_at_band(lattice: Lattice, fills: list[Box], spans: list[Span]) -> None:
    """A filled header may have no rule under it, and then ends where its fill does."""
    (left, *_, right), (top, bottom) = lattice.xs, lattice.ys[:2]
    band = [fill for fill in fills if top < (fill[1] + fill[3]) / 2 < bottom and left < (fill[0] + fill[2]) / 2 < right]
    if sum(fill[2] - fill[0] for fill in band if fill[1] < top + SNAP) < right - left - SNAP * len(lattice.xs):
        return
    edge = max(fill[3] for fill in band)
    above = [span for span in spans if span.y1 < edge + 1]
    below = [span for span in spans if edge < span.y0 + 1 and span.y1 < bottom + 1]
    if len(lattice.ys) > 2 and above and len(below) > 1 and not any(is_amount(span.text) for span in above):
        lattice.divide_first_row(edge)


def _without_neighbours(spans: list[Span], grid: Grid, lattices: list[Lattice]) -> list[Span]:
    """A ruled table that stands beside this one, with words of its own in its last row, is no part of it."""
    for lattice in lattices:
        is_level = lattice.ys[0] < grid.box.y1 and grid.box.y0 < lattice.ys[-1]
        if is_level and (lattice.xs[0] > grid.box.x1 or lattice.xs[-1] < grid.box.x0):
            inside, outside = _inside_and_outside(lattice, spans)
            if any(span.y0 > lattice.ys[-2] and _WORD.search(span.text) for span in inside):
                spans = outside
    return spans


def _lattice_to_grid(lattice: Lattice, spans: list[Span], page: int) -> Grid | None:
    xs, ys = lattice.xs, lattice.ys
    blocks, merged = lattice.blocks()
    content: dict[Block, list[Span]] = defaultdict(list)
    for span in spans:
        row, right = bisect_right(ys, (span.y0 + span.y1) / 2) - 1, bisect_right(xs, span.x0)
        if 0 < right < len(xs) and span.x1 < xs[right]:  # nearly every span lies within one column
            content[merged.get((row, right - 1)) or (row, right - 1, 1, 1)].append(span)
            continue
        for piece in _split_at_walls(span, lattice, row):
            column = _column_of(piece, xs)
            content[merged.get((row, column)) or (row, column, 1, 1)].append(piece)
    cells: list[Cell] = []
    crowds: dict[int, int] = {}  # how many figures, by the cell's index
    for whole in blocks:
        own = content.get(whole, [])
        parts = [(whole, own)]
        if len(own) > 1 and whole[2] * whole[3] > 1:
            parts = _labels_by_row(whole, own, content, ys) or _divide(whole, own, lattice)
        for (row, column, rows, columns), held in parts:
            box = Box(xs[column], ys[row], xs[column + columns], ys[row + rows])
            cells.append(cell := spans_to_cell(held, page, box, row, column, rows, columns))
            if len(held) > 1 and (count := _separate_figures(held, cell.text)) > 1:
                crowds[len(cells) - 1] = count
    if crowds and _set_asides(cells, set(crowds), len(xs) - 1):
        crowds = {}
    if len(blocks) < 2 or _is_crowded(cells, sum(crowds.values())) or _is_a_drawing(cells, len(ys) - 1):
        return None
    cells.sort(key=lambda cell: (cell.row, cell.column))
    return Grid(page, Box(xs[0], ys[0], xs[-1], ys[-1]), ys, xs, cells)


def _set_asides(cells: list[Cell], crowded: set[int], columns: int) -> bool:
    """Japanese tables bracket an area or an indirect holding under the figures of one column. These become marks."""
    found = {at: match for at, cell in enumerate(cells) if (match := _WITH_ASIDES.fullmatch(cell.text))}
    if not crowded <= found.keys() or len({cells[at].column for at in found}) > columns // 5:
        return False
    for at, match in found.items():
        cells[at] = replace(cells[at], text=match[1], marks=(*cells[at].marks, *match[2].split()), spans=())
    return True


def _is_crowded(cells: list[Cell], crowded: int) -> bool:
    """Whether so many figures share their cells that the rules do not show the structure."""
    return crowded > 2 and crowded > MAX_CROWDED_SHARE * (crowded + sum(is_well_formed(cell.text) for cell in cells))


def _is_a_drawing(cells: list[Cell], rows: int) -> bool:
    """The bars of a chart and the boxes of a diagram enclose cells too, but leave the first row and column blank."""
    if rows < FEWEST_DRAWING_ROWS or any(len(cell.text) > LONGEST_TICK and is_amount(cell.text) for cell in cells):
        return False
    parts = cells, [cell for cell in cells if not cell.row], [cell for cell in cells if not cell.column]
    return all(sum(bool(cell.text) for cell in part) <= len(part) / 2 for part in parts)


def _column_of(span: Span, xs: list[float]) -> int:
    return min(max(bisect_right(xs, (span.x0 + span.x1) / 2) - 1, 0), len(xs) - 2)


def _split_at_walls(span: Span, lattice: Lattice, row: int) -> list[Span]:
    """Cut a span where rules cross it. A number that merely overflows its cell stays whole."""
    pieces, start = [], 0
    for column in range(bisect_right(lattice.xs, span.x0 + 1), bisect_left(lattice.xs, span.x1 - 1)):
        if (row, column) not in lattice.walls:
            continue
        x = lattice.xs[column]
        at = min(bisect_right(span.edges, x), len(span.text)) - 1
        at += x > (span.edges[at] + span.edges[at + 1]) / 2
        left, right = span.text.rfind(" ", 0, at) + 1, (span.text + " ").find(" ", at)
        if left < at < right and is_well_formed(span.text[left:right]):
            at = left if at - left < right - at else right
        if at > start:
            pieces.append(span.slice(start, at))
            start = at
    return [piece for piece in (*pieces, span.slice(start, len(span.text))) if piece.text] if start else [span]


def _labels_by_row(
    block: Block, spans: list[Span], content: dict[Block, list[Span]], ys: list[float]
) -> list[tuple[Block, list[Span]]]:
    """Give labels their own cells where the rules between rows run under the figures alone."""
    row, column, rows, columns = block
    if rows < 2:
        return []
    labels: dict[int, list[Span]] = {at: [] for at in range(row, row + rows)}
    for span in spans:
        at = bisect_right(ys, (span.y0 + span.y1) / 2) - 1
        if not ys[at] - 1 < span.y0 < span.y1 < ys[at + 1] + 1:  # a label centred on several rows
            return []
        labels[at].append(span)
    right = sorted(
        (key, held[0]) for key, held in content.items() if key[0] in labels and key[1] > column and key[2] == 1
    )
    figures = {key[0]: span for key, span in reversed(right) if is_amount(span.text)}
    named = sum(key[1] == column + columns and not is_figure(s.text) and not is_dash(s.text) for key, s in right)
    if len(figures) < 2 or named > len(figures) / 2:  # with labels of their own, the rows share this one
        return []
    level = [any(abs(s.y1 - figure.y1) < s.size / 4 for s in labels[at]) for at, figure in figures.items()]
    wraps = len(figures) == 2 and any(s.y0 - upper.y1 < s.size / 3 for upper, s in pairwise(spans) if s.y0 > upper.y0)
    is_list = level.count(False) <= len(level) // 4 and not wraps
    return [((at, column, 1, columns), held) for at, held in labels.items()] if is_list else []


def _divide(block: Block, spans: list[Span], lattice: Lattice) -> list[tuple[Block, list[Span]]]:
    """Give figures their own cells where a rule between them is missing but the lattice shows its place."""
    row, column, rows, columns = block
    if not any(is_amount(span.text) for span in spans):
        return [(block, spans)]
    if is_well_formed("".join(span.text for line in spans_to_lines(spans) for span in line)):
        return [(block, spans)]
    if sum(is_amount(span.text) or is_dash(span.text) for span in spans) < len(spans) / 2:
        return [(block, spans)]
    parts: dict[Block, list[Span]] = {
        (r, c, 1, 1): [] for r in range(row, row + rows) for c in range(column, column + columns)
    }
    for span in spans:
        r = bisect_right(lattice.ys, (span.y0 + span.y1) / 2) - 1
        parts[r, _column_of(span, lattice.xs), 1, 1].append(span)
    return list(parts.items())


def _separate_figures(spans: list[Span], text: str) -> int:
    """How many figures a cell holds. One number wrapped over lines is one."""
    if len(spans) > 2 and all(len(s.text) < 4 and (s.text.isdigit() or is_dash(s.text)) for s in spans):
        return len(spans)  # counts, one under another
    if not _DIGIT.search(text):
        return 0
    if _SMALL_AMOUNTS.fullmatch(text):
        return text.count("\n") + 1
    if is_dash(spans[-1].text) and all(is_well_formed(span.text) for span in spans[:-1]):
        return len(spans)  # a nil under a number
    if is_well_formed(text) or _PART_OF_A_NUMBER.fullmatch(compact(text)):  # a page break may cut off either end
        return 1
    count = sum(is_amount(span.text) for span in spans)
    # Rates in a remark that a narrow column wraps are one under another. A label has its figures beside it.
    is_remark = count < len(spans) * 2 / 3 and len(spans) == text.count("\n") + 1
    return count if count >= len(spans) / 3 and not is_remark else 0


def _is_whole(grid: Grid, lattice: Lattice, outside: list[Span]) -> bool:
    is_open = not any((row, 0) in lattice.walls for row in range(len(lattice.ys)))
    return not _cuts_rows(grid, outside) and not (is_open and _has_header_above(grid, outside))


def _has_header_above(grid: Grid, outside: list[Span]) -> bool:
    """Whether the rules start below the column headings, so that they are ornament."""
    edges, top = grid.column_edges, grid.box[1]
    if not any(is_amount(word) for cell in grid.cells if cell.row == 0 for word in cell.text.split()):
        return False
    above = [span for span in outside if top - HEADER_REACH < span.y0 < top and edges[1] < span.x0 < edges[-1]]
    return len({_column_of(span, edges) for span in above}) >= max(2, len(edges) - 3)


def _cuts_rows(grid: Grid, outside: list[Span]) -> bool:
    """Whether the rules box in only some columns of a wider table, as a highlighted year does."""
    _, top, _, bottom = grid.box
    beside = sum(top < span.y0 and span.y1 < bottom for span in outside)
    if beside < len(grid.row_edges) - 1:
        return False
    has_labels = any(cell.column == 0 and cell.text and not is_figure(cell.text) for cell in grid.cells[1:])
    figures_beside = sum(top < span.y0 and span.y1 < bottom and is_amount(span.text) for span in outside)
    return not has_labels or figures_beside >= max(2, (len(grid.row_edges) - 1) / 2)
