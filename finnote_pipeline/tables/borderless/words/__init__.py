"""Find tables whose cells are mostly words, so that no columns of figures show where they and their rows are."""

from bisect import bisect
from collections.abc import Iterator

from finnote_pipeline.layout.paragraphs import MIN_LINE_WIDTH
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Rule
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.grid import slots_to_grid
from finnote_pipeline.tables.borderless.headings import header_levels
from finnote_pipeline.tables.borderless.pane import Region
from finnote_pipeline.tables.borderless.words.bars import SAME_EDGE, Bars
from finnote_pipeline.tables.borderless.words.body import MAX_ROW_LINES, body_end
from finnote_pipeline.tables.borderless.words.columns import word_columns, word_headings
from finnote_pipeline.tables.borderless.words.header import first_line, header_end, heads_rows
from finnote_pipeline.tables.borderless.words.lookalikes import Draft
from finnote_pipeline.tables.borderless.words.phrases import fragments_to_phrases
from finnote_pipeline.tables.borderless.words.rows import WordRows
from finnote_pipeline.tables.borderless.words.strip import Strip, is_stressed


def find_word_tables(page: Page, fragments: list[Fragment], taken: list[Box]) -> list[Grid]:
    """Bars show how wide a table is, also beside a column of text. Without them it has the page's width to itself."""
    bars = Bars(page)
    grids: list[Grid] = []
    for frame in (*bars.frames(), []):
        boxes = taken + [grid.box for grid in grids]
        fragments = [f for f in fragments if not any(box.contains(f.centre, f.middle) for box in boxes)]
        found = _tables_in(_strip(fragments, bars, frame, boxes), page.number)
        grids += (grid for grid in found if not (frame and _has_column_beside(grid, fragments)))
    return grids


def _strip(fragments: list[Fragment], bars: Bars, frame: list[Rule], taken: list[Box]) -> Strip:
    if frame:
        x0, x1 = frame[0].start, frame[0].end
        fragments = [f for f in fragments if x0 < f.centre < x1 or (f.x0 < x1 - SAME_EDGE and f.x1 > x0 + SAME_EDGE)]
        taken = [box for box in taken if box.x0 < x1 and box.x1 > x0]
    return Strip(fragments_to_phrases(fragments), bars, frame, taken)


def _tables_in(strip: Strip, page: int) -> Iterator[Grid]:
    lines = strip.lines
    floor = tried = 0
    for seed in range(len(lines) - 1):
        if seed < floor or len(lines[seed].fragments) < 2 or strip.is_blocked(seed):
            continue
        top = first_line(strip, seed, floor)
        end = header_end(strip, top, seed)
        if strip.frame and not _is_at_frame(strip, top, end):
            continue
        if not end and seed < tried:  # part of what was no table
            continue
        start = end or top
        stop = body_end(strip, lines[top:start], start)
        tried = max(tried, stop)
        if stop > start and (grid := _read(Region(lines[top:start], lines[start:stop], []), strip, page)):
            floor = stop
            yield grid


def _is_at_frame(strip: Strip, top: int, header_end: int | None) -> bool:
    """A bar opens the table or closes its header. Under a bold header, the first may close a row."""
    if strip.is_opened(top) or not header_end:
        return strip.is_opened(top)
    reach = MAX_ROW_LINES if is_stressed(strip.lines[header_end - 1]) else 0
    return any(map(strip.is_closed, range(header_end - 1, min(header_end + reach, len(strip.lines)))))


def _read(region: Region, strip: Strip, page: int) -> Grid | None:
    if region.header and not heads_rows(strip, region):
        region = Region([], region.header + region.body, [])
    columns = word_columns(region)
    if len(columns) < 2:
        return None
    levels = header_levels(word_headings(region.header, columns, strip.bars))
    rows = WordRows(region.body, columns, strip.bars)
    slots = rows.slots(max((stop for _, stop in levels.values()), default=0))
    if not Draft(region, columns, slots, len(rows.barred), is_framed=bool(strip.frame)).is_table():
        return None
    return slots_to_grid(page, columns, levels, slots, rows.row_lines)


def _has_column_beside(grid: Grid, fragments: list[Fragment]) -> bool:
    """Whether the bars leave out a column: what stands beside them has one short entry for nearly every row."""
    level = [f for f in fragments if grid.box.y0 < f.middle < grid.box.y1]
    for side in ([f for f in level if f.x1 < grid.box.x0], [f for f in level if f.x0 > grid.box.x1]):
        rows = {bisect(grid.row_edges, f.middle) for f in side}
        is_short = all(f.x1 - f.x0 < MIN_LINE_WIDTH * f.size for f in side)
        if is_short and len(rows) > 0.7 * (len(grid.row_edges) - 1) > 0.5 * len(side):
            return True
    return False
