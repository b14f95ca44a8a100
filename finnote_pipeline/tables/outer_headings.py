"""Take into a ruled grid the headings that are printed just above its box."""

from bisect import bisect
from itertools import pairwise

from msgspec.structs import replace

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule, Span
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR
from finnote_pipeline.tables.cells import spans_to_cell
from finnote_pipeline.tables.headers import has_values

# Distances in ems.
REACH = 1.2
OFF_CENTRE = 1.5  # from the middle of the columns that a heading spans
LINE_GAP = 2.6  # a group's heading leaves room for the tallest heading under it

MAX_HEADER_LINES = 6
FEWEST_HEADINGS, HEADED_SHARE = 4, 0.7  # a running head over a table that goes on has up to three parts

Run = tuple[int, int]  # the first column, and the one after the last


def add_outer_headings(grid: Grid, outside: list[Span], rules: list[Rule]) -> list[Span]:
    """Returns the spans that stay outside."""
    is_headless = has_values([cell for cell in grid.cells if cell.row == 0])
    others = _add_whole_header(grid, outside, rules) if is_headless else outside
    return _add_groups(grid, outside) if others is outside else others


def _add_whole_header(grid: Grid, outside: list[Span], rules: list[Rule]) -> list[Span]:
    """Rules may box in the body alone. A heading is then over its column, or on an underline over its group."""
    xs, top = grid.column_edges, grid.box.y0
    placed = _place_headings(grid, outside, rules)
    leaves = {first for first, stop in placed if stop == first + 1}
    if len(leaves) < max(FEWEST_HEADINGS, HEADED_SHARE * (len(xs) - 1)):
        return outside
    groups = [run for run in placed if run[1] > run[0] + 1]
    ys = [min(span.y0 for spans in placed.values() for span in spans)]
    ys += [max(span.y1 for run in groups for span in placed[run])] if groups else []
    added = []
    for (first, stop), spans in placed.items():
        row = int(stop == first + 1 and any(start <= first < end for start, end in groups))
        rows = 1 if row or (first, stop) in groups else len(ys)
        box = Box(xs[first], ys[row], xs[stop], [*ys, top][row + rows])
        added.append(spans_to_cell(spans, grid.page, box, row, first, rows, stop - first))
    _prepend(grid, sorted(added, key=lambda cell: (cell.row, cell.column)), ys)
    return [span for span in outside if not grid.box.contains(*span.box.centre)]


def _place_headings(grid: Grid, outside: list[Span], rules: list[Rule]) -> dict[Run, list[Span]]:
    """The lines above a grid, up to its caption or its one line of groups, by the columns that they head."""
    xs, floor = grid.column_edges, grid.box.y0
    placed: dict[Run, list[Span]] = {}
    above = [span for span in outside if span.y1 < floor + 1 and xs[0] < span.box.centre[0] < xs[-1]]
    underlines = [rule for rule in rules if rule.at < grid.box.y0 - 1]
    for whole in reversed(spans_to_lines(above)[-MAX_HEADER_LINES:]):
        line = [part for span in whole for part in _parted(span, xs)]
        runs = [_run_under(span, xs, underlines) for span in line]
        is_caption = words("borderless.captions").search(fold(" ".join(span.text for span in line)))
        if floor - line[0].y1 > LINE_GAP * line[0].size or is_caption or None in runs or runs == [(0, 1)]:
            break
        for span, run in reversed(list(zip(line, filter(None, runs), strict=True))):
            placed.setdefault(run, []).insert(0, span)
        floor = line[0].y0
        if any(stop > first + 1 for first, stop in placed):
            break
    return placed


def _parted(span: Span, xs: list[float]) -> list[Span]:
    """Two headings that fill their columns have only a space between them."""
    spaces = (at for at, letter in enumerate(span.text) if letter == " ")
    cuts = [at for at in spaces if CJK.match(span.text) and any(span.edges[at] < x < span.edges[at + 1] for x in xs)]
    return [span.slice(*part) for part in pairwise([0, *cuts, len(span.text)])]


def _run_under(span: Span, xs: list[float], rules: list[Rule]) -> Run | None:
    """None for a text that crosses columns with no underline to group them."""
    middle, middles = span.box.centre[0], [(left + right) / 2 for left, right in pairwise(xs)]
    for rule in rules:
        if -1 < rule.at - span.y1 < REACH * span.size and rule.start < middle < rule.end:
            first, stop = bisect(middles, rule.start), bisect(middles, rule.end)
            if 0 < first < stop - 1:
                return first, stop
    column = bisect(xs, middle) - 1
    fits = xs[column] - span.size < span.x0 and span.x1 < xs[column + 1] + span.size
    return (column, column + 1) if fits and not is_amount(span.text) else None


def _prepend(grid: Grid, cells: list[Cell], edges: list[float]) -> None:
    grid.cells = cells + [replace(cell, row=cell.row + len(edges)) for cell in grid.cells]
    grid.row_edges, grid.box = edges + grid.row_edges, grid.box._replace(y0=edges[0])


def _add_groups(grid: Grid, outside: list[Span]) -> list[Span]:
    """Several headings share the columns after the first evenly; one alone must be a date."""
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
    _prepend(grid, added, [y0])
    return [span for span in outside if all(span is not heading for heading in line)]


def _is_heading(span: Span, count: int) -> bool:
    """A mainland statement's date is centred over the whole table, and stays its caption."""
    text = fold(span.text)
    if is_amount(text) or words("borderless.captions").search(text):
        return False
    return count > 1 or (HAS_YEAR.search(text) is not None and not CJK.search(text))
