"""From the cells of an HTML table to the grids that a reader sees.

Filings pad their tables with spacer columns, give "$" and "%" cells of their own, break a heading over several rows,
stack several tables in one, and set lists and footnotes as tables too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from msgspec.structs import replace

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.layout.running import split_running
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.tables.borderless.pane import overlap
from finnote_pipeline.tables.borderless.shapes import (
    BULLET,
    CLOSER,
    FIGURES,
    HAS_YEAR,
    NUMBERING,
    Shape,
    is_opener,
    shape_of,
)
from finnote_pipeline.tables.cells import spans_to_cell
from finnote_pipeline.training.examples import LabelledPage
from finnote_pipeline.training.filings.printing import HtmlCell

MIN_ROWS_OF_WORDS = 3  # a cover's boxes and a signature have fewer
_MARKS = re.compile(r"(?:\(\w\w?\),? ?)+|[*†‡◦o☐☒]+|\[\d\]")
_RAISED = re.compile(r"(?:\(?(?:\d\d?|[a-z])\b\)?[, ]*)+|[*†‡]+")
_LEADERS = re.compile(r"(?: ?\.){3,}")
_COVER = re.compile(r"(?i)Employer Identification|Indicate by check mark")  # a form, with labels under its entries
_PAGE = re.compile(r"\bpages?\b")
_CONTENTS = re.compile(r"(?:item|note|part) [\divx]+[a-c]?\b")


@dataclass(eq=False)
class _Entry:
    """A cell with text. Its columns are the HTML's at first, and the grid's in the end."""

    spans: list[Span]
    top: int
    bottom: int
    left: int
    right: int

    def __post_init__(self) -> None:
        largest = max(span.size for span in self.spans)
        self.text = fold(_LEADERS.sub("", " ".join(s.text for s in self.spans if s.size > 0.8 * largest)))

    @property
    def box(self) -> Box:
        return Box.around(span.box for span in self.spans)

    @property
    def is_figure(self) -> bool:
        return shape_of(self.text) in FIGURES or shape_of(self.text) == Shape.NIL

    def meets(self, left: int, right: int) -> bool:
        return self.left < right and left < self.right

    def joined(self, other: "_Entry") -> "_Entry":
        rows = min(self.top, other.top), max(self.bottom, other.bottom)
        return _Entry(self.spans + other.spans, *rows, min(self.left, other.left), max(self.right, other.right))


_Rows = list[list[_Entry]]


def label_pages(pages: list[Page], cells: dict[int, dict[HtmlCell, list[Box]]]) -> list[LabelledPage]:
    margins = split_running(pages, [page.spans for page in pages])
    return [
        _label_page(replace(page, spans=spans), cells.get(page.number, {}))
        for page, (_, spans) in zip(pages, margins, strict=True)
    ]


def _label_page(page: Page, cells: dict[HtmlCell, list[Box]]) -> LabelledPage:
    labelled = LabelledPage(page, [], [])
    if any(_COVER.search(span.text) for span in page.spans):
        return LabelledPage(page, [], [Box(0, 0, page.width, page.height)])
    for _, own in groupby(sorted(cells, key=lambda cell: (cell.table, cell.top, cell.left)), lambda cell: cell.table):
        entries = [_Entry(spans, *cell[1:]) for cell in own if (spans := _text_in(page, cells[cell]))]
        usual = median(entry.spans[0].size for entry in entries) if entries else 0.0
        entries = [e for e in entries if e.spans[0].size > 0.75 * usual or not _RAISED.fullmatch(e.text)]
        rows = [_with_signs(list(row)) for _, row in groupby(entries, lambda entry: entry.top)]
        if not rows or _is_list(rows):
            continue
        for header, body in _stacked_tables(rows):
            box = Box.around(entry.box for row in header + body for entry in row)
            goes_on = not header and any(grid.box.grown(3 * usual).overlaps(box) for grid in labelled.grids)
            if _is_table(header, body) and not goes_on:
                labelled.grids.append(_to_grid(page, header, body))
            else:
                labelled.unknown.append(box)
    return labelled


def _text_in(page: Page, boxes: list[Box]) -> list[Span]:
    found = []
    top, bottom = min(box.y0 for box in boxes), max(box.y1 for box in boxes)
    for span in (span for span in page.spans if top < (span.y0 + span.y1) / 2 < bottom):
        level = [b for b in boxes if b.y0 < (span.y0 + span.y1) / 2 < b.y1 and b.x0 < span.x1 and span.x0 < b.x1]
        middles = enumerate((a + b) / 2 for a, b in pairwise(span.edges)) if level else ()
        inside = [at for at, x in middles if any(box.x0 < x < box.x1 for box in level)]
        if inside and (piece := span.slice(inside[0], inside[-1] + 1)).text.strip("."):
            found.append(piece)
    return found


def _with_signs(row: list[_Entry]) -> list[_Entry]:
    """Currency signs, brackets and per cent signs go with their numbers."""
    kept = row[:1]
    for entry in row[1:]:
        last = kept[-1]
        if (is_opener(last.text) and entry.is_figure) or (last.is_figure and CLOSER.fullmatch(entry.text)):
            kept[-1] = last.joined(entry)
        else:
            kept.append(entry)
    return kept


def _is_list(rows: _Rows) -> bool:
    """Bullets, footnotes, or one column of text."""
    pairs = [row for row in rows if len(row) > 1]
    marks = (_MARKS, BULLET, NUMBERING)
    return all(
        len(row) == 2
        and not row[1].is_figure
        and (len(row[0].text) < 2 or any(m.fullmatch(row[0].text) for m in marks))
        for row in pairs
    )


def _stacked_tables(rows: _Rows) -> Iterator[tuple[_Rows, _Rows]]:
    """Each header with its body. Several headings over the figures, further down, begin another table."""
    margin = min(row[0].right for row in rows)
    valued = [[e for e in row if e.left >= margin and e.is_figure] for row in rows]
    top = next((at for at, row in enumerate(valued) if row), 0)
    if all(e.spans[0].bold and e.left >= margin and "$" not in e.text for e in rows[top]):  # numbers as names: 737, 747
        valued[top] = []
    first = min((entry.left for row in valued for entry in row), default=None)
    if first is None or sum(map(bool, valued)) < len([row for row in rows if len(row) > 1]) / 4:
        count = _bold_rows(rows)
        yield rows[:count], rows[count:]
        return
    header: _Rows = []
    body: _Rows = []
    for has_values, run in groupby(zip(rows, valued, strict=True), lambda pair: bool(pair[1])):
        own = [row for row, _ in run]
        headed = [] if has_values else [at for at, row in enumerate(own) if row[-1].left >= margin]
        if body and not any(_heads_figures(own[at], header, first, margin) for at in headed):
            headed = []
        if not headed:
            body += own
            continue
        if body:
            yield header, body
        start, stop = headed[0], headed[-1] + 1
        stop = next((at for at in range(start + 1, stop) if _is_row_of_words(own[at], own[start:at], margin)), stop)
        if start:
            yield [], own[:start]
        header, body = own[start:stop], own[stop:]
    yield header, body


def _bold_rows(rows: _Rows) -> int:
    """The header of a table of words is told by its type alone."""
    return next((at for at, row in enumerate(rows) if not all(entry.spans[0].bold for entry in row)), 0)


def _heads_figures(row: list[_Entry], header: _Rows, first: int, margin: int) -> bool:
    over = [entry for entry in row if entry.right > first and entry.left >= margin]
    is_set_off = all(e.spans[0].bold or shape_of(e.text) == Shape.YEAR for e in over) or row[0].left >= margin
    texts = {entry.text for entry in over}
    return len(texts) > 1 and (is_set_off or texts <= {entry.text for above in header for entry in above})


def _is_row_of_words(row: list[_Entry], above: _Rows, margin: int) -> bool:
    """A first row without figures follows a header that is bold or has its corner."""
    is_plain = not any(entry.spans[0].bold or HAS_YEAR.search(entry.text) for entry in row)
    return is_plain and row[0].left < margin and len(above[-1]) > 1 and above[-1][0].left < margin


def _is_table(header: _Rows, body: _Rows) -> bool:
    """What is left in doubt is neither trained on nor scored: contents, covers, signatures and stranded rows."""
    rows = [row for row in body if len(row) > 1]
    pages = [int(row[-1].text) for row in rows if row[-1].text.isdecimal() and len(row[-1].text) < 4]
    rises = len(pages) > max(3, 0.7 * len(rows)) and sum(a <= b for a, b in pairwise(pages)) > 0.8 * len(pages)
    if rises or any(_PAGE.search(row[-1].text) for row in header):
        return False
    if any(entry.text.startswith("/s/") for row in body for entry in row):
        return False
    if sum(_CONTENTS.match(row[0].text) is not None for row in body) > len(body) / 3:
        return False
    if any(entry.is_figure for row in rows for entry in row[1:]):
        return len(rows) + len(header) > 1
    return len(rows) + len(header) >= MIN_ROWS_OF_WORDS and bool(header)


def _columns(header: _Rows, body: _Rows) -> list[tuple[int, int]]:
    """The narrowest cells mark the columns. Two that no row fills both, and that one cell covers, are one."""
    rows = [row for row in body if len(row) > 1]
    columns: list[tuple[int, int]] = []
    for part in (rows, body, header):
        for entry in sorted((entry for row in part for entry in row), key=lambda entry: entry.right - entry.left):
            if not any(entry.meets(*column) for column in columns):
                columns.append((entry.left, entry.right))
    merged: list[tuple[int, int]] = []
    for column in sorted(columns):
        met = [{(e.meets(*merged[-1]), e.meets(*column)) for e in row} for row in body + header] if merged else []
        if any((True, True) in row for row in met) and not any({(True, False), (False, True)} <= row for row in met):
            merged[-1] = merged[-1][0], column[1]
        else:
            merged.append(column)
    return merged


def _unbroken(page: Page, header: _Rows) -> list[_Entry]:
    """Headings over the same columns, with no rule between them, are the lines of one."""
    headings: list[_Entry] = []
    for entry in (entry for row in header for entry in row):
        above = next((other for other in reversed(headings) if other.meets(entry.left, entry.right)), None)
        x0, y0, x1, _ = entry.box
        if (
            above
            and (above.left, above.right) == (entry.left, entry.right)
            and not any(
                above.box.y1 - 1 < rule.at < y0 + 2 and overlap(rule.start, rule.end, x0, x1) > (x1 - x0) / 2
                for rule in page.horizontals
            )
        ):
            headings[headings.index(above)] = above.joined(entry)
        else:
            headings.append(entry)
    return headings


def _unwrapped(body: _Rows) -> _Rows:
    """A label alone in its row, which goes on in lower case in the next, is that row's."""
    rows = body[:1]
    for row in body[1:]:
        last = rows[-1]
        is_alone = len(last) == 1 and last[0].left == row[0].left == 0 and not last[0].text.endswith(":")
        if is_alone and row[0].spans[0].text.split()[0].islower():
            rows[-1] = [last[0].joined(row[0]), *row[1:]]
        else:
            rows.append(row)
    return rows


def _to_grid(page: Page, header: _Rows, body: _Rows) -> Grid:
    columns = _columns(header, body)
    for entry in (entry for row in header + body for entry in row):
        met = [at for at, column in enumerate(columns) if entry.meets(*column)]
        entry.left, entry.right = met[0], met[-1] + 1
    headings = _unbroken(page, header)
    levels: list[int] = []
    for heading in headings:
        above = (level + 1 for h, level in zip(headings, levels, strict=False) if h.meets(heading.left, heading.right))
        levels.append(max(above, default=0))
    depth = max(levels, default=-1) + 1
    places = []
    for heading, level in zip(headings, levels, strict=True):
        below = (
            at for h, at in zip(headings, levels, strict=True) if at > level and h.meets(heading.left, heading.right)
        )
        places.append((heading, level, min(below, default=depth) - level))
    places += [(entry, at, 1) for at, row in enumerate(_unwrapped(body), depth) for entry in row]
    cells = []
    for entry, row, rows in places:
        # How far a label or a figure reaches into empty columns cannot be seen.
        width = entry.right - entry.left if row < depth or (entry.left and not entry.is_figure) else 1
        left = entry.right - 1 if row >= depth and entry.is_figure and entry.left else entry.left
        cells.append(spans_to_cell(entry.spans, page.number, entry.box, row, left, rows, width))
    box = Box.around(cell.box for cell in cells)
    cells.sort(key=lambda cell: (cell.row, cell.column))
    return Grid(page.number, box, [box.y0, box.y1], [box.x0, box.x1], cells, header_rows=depth)
