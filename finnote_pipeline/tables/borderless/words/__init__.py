"""Find tables whose cells are mostly words, so that no columns of figures show where they and their rows are."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from finnote_pipeline.layout.paragraphs import MIN_LINE_WIDTH, paragraph_lines
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Rule, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.lines import outside
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.grid import slots_to_grid
from finnote_pipeline.tables.borderless.headings import header_levels
from finnote_pipeline.tables.borderless.pane import Region, TextLine
from finnote_pipeline.tables.borderless.words.bars import SAME_EDGE, Bars
from finnote_pipeline.tables.borderless.words.body import MAX_ROW_LINES, body_end
from finnote_pipeline.tables.borderless.words.columns import word_columns, word_headings
from finnote_pipeline.tables.borderless.words.header import header_lines, heads_rows, leaf_headings
from finnote_pipeline.tables.borderless.words.lookalikes import Draft
from finnote_pipeline.tables.borderless.words.phrases import fragments_to_phrases
from finnote_pipeline.tables.borderless.words.rows import WordRows
from finnote_pipeline.tables.borderless.words.strip import MAX_PADDING, PageStrip, is_stressed

MIN_PAIRS = 2
MIN_FIRST_COLUMN = 4.2  # ems, with its gutter
MAX_HEADER_HEIGHT = 120.0  # points above the first bar


def find_word_tables(page: Page, fragments: list[Fragment], taken: list[Box]) -> list[Grid]:
    """Bars show how wide a table is, also beside a column of text. Without them it has the page's width to itself."""
    fragments = outside(fragments, taken)
    if not has_columns([fragment.span for fragment in fragments]):
        return []
    bars = Bars(page)
    grids: list[Grid] = []
    for frame in (*bars.frames(), []):
        boxes = taken + [grid.box for grid in grids]
        if strip := _strip(fragments, bars, frame, boxes):
            found = [grid for grid in _tables_in(strip, page.number) if not any(map(grid.box.overlaps, boxes))]
            found = [grid for grid in found if not (frame and _has_column_beside(grid, fragments))]
            fragments = outside(fragments, [grid.box for grid in found])
            grids += found
    return grids


def has_columns(spans: list[Span]) -> bool:
    """A quick look for lines on which words stand apart. A title's number and a ticked box stand close.

    So may the numbers of a list, which then has only its bold header to show that it is a table.
    """
    pairs = (pair for pair in pairwise(spans) if abs(pair[0].y1 - pair[1].y1) < pair[0].size)
    apart = [(a, b) for a, b in pairs if b.x0 > a.x1 and b.x0 - a.x0 > MIN_FIRST_COLUMN * a.size]
    return len(apart) >= MIN_PAIRS or any(a.bold and b.bold for a, b in apart)


def _strip(fragments: list[Fragment], bars: Bars, frame: list[Rule], taken: list[Box]) -> PageStrip | None:
    if frame:
        x0, x1, top = frame[0].start + SAME_EDGE, frame[0].end - SAME_EDGE, frame[0].at - MAX_HEADER_HEIGHT
        fragments = [f for f in fragments if f.y0 > top and (x0 < f.centre < x1 or (f.x0 < x1 and f.x1 > x0))]
        taken = [box for box in taken if box.x0 < x1 and box.x1 > x0]
        headings = [f for f in fragments if 0 < frame[0].at - f.middle < MAX_PADDING * f.size]
        if len(frame) == 1 and sum(f.x1 - f.x0 < (x1 - x0) / 2 for f in headings) < 2:
            return None  # a rule under a title, or above footnotes
    if not has_columns([fragment.span for fragment in fragments]):
        return None
    return PageStrip(fragments_to_phrases(fragments), bars, frame, taken)


def _tables_in(strip: PageStrip, page: int) -> Iterator[Grid]:
    lines = strip.lines
    floor, refused = 0, range(0)
    for seed in range(len(lines) - 1):
        if seed < floor or len(lines[seed].fragments) < 2 or strip.is_blocked(seed):
            continue
        top, end = header_lines(strip, seed, floor)
        if strip.frame and not _is_at_frame(strip, top, end):
            continue
        follows_title = lines[refused.start].is_numbered and not lines[seed].is_numbered
        is_new = end and (strip.frame or _begins_anew(lines[seed], lines[refused.start]))
        if seed in refused and not (is_new or follows_title):
            continue
        start = end or top
        stop = body_end(strip, lines[top:start], start)
        if stop > start and (grid := _read(Region(lines[top:start], lines[start:stop], []), strip, page)):
            floor = stop
            yield grid
        elif stop > refused.stop or (follows_title and stop > start):
            refused = range(seed, stop)


def _begins_anew(line: TextLine, refused: TextLine) -> bool:
    """Within what was no table, one may begin at a bold header that is not set in the same columns."""
    starts = [[round(phrase.x0) for phrase in each.fragments] for each in (line, refused)]
    return is_stressed(line) and not (is_stressed(refused) and starts[0] == starts[1])


def _is_at_frame(strip: PageStrip, top: int, header_end: int | None) -> bool:
    """A bar opens the table or closes its header. Under a bold header, the first may close a row."""
    if strip.is_opened(top) or not header_end:
        return strip.is_opened(top)
    reach = MAX_ROW_LINES if is_stressed(strip.lines[header_end - 1]) else 0
    return any(map(strip.is_closed, range(header_end - 1, min(header_end + reach, len(strip.lines)))))


def _read(region: Region, strip: PageStrip, page: int) -> Grid | None:
    if region.header and not heads_rows(strip, region):
        region = Region([], region.header + region.body, [])
    if not (region.header or strip.frame) and _is_prose(region):
        return None
    leaves = leaf_headings(region.header)
    columns = word_columns(region, leaves)
    if len(columns) < 2:
        return None
    levels = header_levels(word_headings(region.header, columns, strip.bars))
    rows = WordRows(region.body, columns, strip.bars)
    slots = rows.slots(max((stop for _, stop in levels.values()), default=0))
    if not Draft(region, leaves, columns, slots, len(rows.barred), is_framed=bool(strip.frame)).is_table():
        return None
    return slots_to_grid(page, columns, levels, slots, rows.row_lines)


def _is_prose(region: Region) -> bool:
    """Most pages in two columns end here, before their rows are worked out."""
    firsts = [line.fragments[0].span for line in region.body if len(line.fragments) > 1]
    return sum(span.text[0].islower() for span in paragraph_lines(firsts)) > len(firsts) / 4


def _has_column_beside(grid: Grid, fragments: list[Fragment]) -> bool:
    """Whether the bars leave out a column: what stands beside them has one short entry for nearly every row."""
    level = [f for f in fragments if grid.box.y0 < f.middle < grid.box.y1]
    for side in ([f for f in level if f.x1 < grid.box.x0], [f for f in level if f.x0 > grid.box.x1]):
        rows = {bisect(grid.row_edges, f.middle) for f in side}
        is_short = all(f.x1 - f.x0 < MIN_LINE_WIDTH * f.size for f in side)
        if is_short and len(rows) > 0.7 * (len(grid.row_edges) - 1) > 0.5 * len(side):
            return True
    return False
