"""Read the tables whose layout a user has pinned: the headers give the columns, and the roles fill them."""

import re
from itertools import pairwise

from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.cells import spans_to_cell
from finnote_pipeline.tables.signatures import Signature, find_signatures, horizontal_gap, matches, split_words
from finnote_pipeline.tables.template_files import Template, pinned_templates

# Distances in ems.
LONGEST_GAP = 3.5  # between two lines of one table
OVERHANG = 3.0  # how far from its header a cell may always stand
OUTDENT = 2.5  # how far left of the numbered rows' labels a section heading may begin
WORD_SPACE = 0.75  # a wider gap parts two cells

_FIGURE = re.compile(r"(?:[A-Z]{0,3}[$£€¥])?[-–—−(（\d.,)）%％]*[pa-c*]?|n/?a|不适用|不適用", re.IGNORECASE)
_SIGN = re.compile(r"[A-Z]{0,3}[$£€¥(（]+")
_YEAR = re.compile(rf"(?:\d\d\.\d\d\.)?{YEAR}(?:\.\d\d\.\d\d)?")
_CLOSER = re.compile(r"[)）%％]+")

Row = list[list[Span]]  # the words of each column


def match_templates(page: Page, spans: list[Span]) -> list[Grid]:
    """A grid for each place among the spans where a pinned template's signature has numbers under it."""
    templates = pinned_templates()
    if not templates:
        return []
    lines = spans_to_lines([word for span in spans for word in split_words(span)])
    found = [(template, signature) for template in templates for signature in find_signatures(template, lines)]
    grids: list[Grid] = []
    for template, signature in found:
        box = signature.box
        if any(box.overlaps(grid.box) for grid in grids):
            continue
        below = [other.box for _, other in found if other.box[1] > box[3] and horizontal_gap(other.box, box) < 0]
        floor = min((other[1] for other in below), default=page.height)
        body = [line for line in lines if box[3] < (line[0].y0 + line[0].y1) / 2 < floor]
        if rows := _join_wrapped(template, _read_lines(template, signature, body)):
            grids.append(_to_grid(page, template, signature, rows))
    return grids


def _has_values(template: Template, row: Row) -> bool:
    return any(words for column, words in zip(template.columns, row, strict=True) if column.role == "value")


def _read_lines(template: Template, signature: Signature, lines: list[list[Span]]) -> list[Row]:
    """The lines under the header, by column, until a gap, a sentence or the template's last row."""
    _, _, right, bottom = signature.box
    em = signature.headers[-1][0].size
    rows: list[Row] = []
    overflowing = 0
    for line in lines:
        words = [word for run in _runs(line) if run[0].x0 < right + _reach(signature) for word in run]
        if not words:
            continue
        row = _to_columns(template, signature, words)
        if row is None or words[0].y0 - bottom > LONGEST_GAP * em:
            break
        overflowing = overflowing + 1 if row[0] and row[0][-1].x1 > signature.headers[1][0].x0 + em else 0
        if overflowing > 1 or (overflowing and any(row[1:])):  # one such line alone is a section heading
            break
        rows.append(row)
        bottom = words[0].y1
        if template.last_row and matches(template.last_row, "".join(word.text for word in row[0])):
            break
    return _without_neighbours(template, rows, em)


def _without_neighbours(template: Template, rows: list[Row], em: float) -> list[Row]:
    """Drop another text column's words, which stand left of the labels."""
    starts = [_runs(row[0])[-1][0].x0 for row in rows if row[0] and _has_values(template, row)]
    left = min(starts, default=0.0) - OUTDENT * em
    for row in rows:
        row[0] = [word for run in _runs(row[0]) if run[0].x0 >= left for word in run]
    return [row for row in rows if any(row)]


def _runs(words: list[Span]) -> list[list[Span]]:
    runs: list[list[Span]] = []
    for word in words:
        if runs and word.x0 - runs[-1][-1].x1 < WORD_SPACE * word.size:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _to_columns(template: Template, signature: Signature, words: list[Span]) -> Row | None:
    """None if the line does not fit the columns: a wrong cell is worse than a table that ends early."""
    row: Row = [[] for _ in template.columns]
    for run in _runs(words):
        for piece in _pieces(run, signature):
            row[_nearest_column(signature, piece)].extend(piece)
    _return_strays(row)
    if row[0] and _is_stray_number(_runs(row[0])[-1]):
        return None
    values = [cell for column, cell in zip(template.columns, row, strict=True) if column.role == "value"]
    next_header = any(values) and all(_YEAR.fullmatch(cell[-1].text) for cell in values if cell)
    return None if next_header or not all(map(_is_one_figure, values)) else row


def _is_one_figure(words: list[Span]) -> bool:
    numbers = sum(any(map(str.isdigit, word.text)) for word in words)
    brackets = sum((c in "(（") - (c in ")）") for word in words for c in word.text)
    return numbers <= 1 and not brackets and all(_FIGURE.fullmatch(word.text) for word in words)


def _is_stray_number(words: list[Span]) -> bool:
    text = words[-1].text
    return _is_one_figure(words) and any(map(str.isdigit, text)) and not _YEAR.fullmatch(text)


def _pieces(run: list[Span], signature: Signature) -> list[list[Span]]:
    """Tight columns run together, so the figures at the end of a run stand each by itself."""
    first_column = min(word.x0 for word in signature.headers[1])
    cut = len(run)
    while cut and _FIGURE.fullmatch(run[cut - 1].text) and run[cut - 1].x1 > first_column:
        cut -= 1
    return [run[:cut]] * bool(cut) + [[word] for word in run[cut:]]


def _reach(signature: Signature) -> float:
    """How far from its header a cell may stand: in a wide column a centred header is far from the numbers."""
    boxes = [Box.around(word.box for word in phrase) for phrase in signature.headers[1:]]
    gaps = [horizontal_gap(left, right) for left, right in pairwise(boxes)]
    least = OVERHANG * signature.headers[-1][0].size
    return max(least, 0.8 * min(gaps, default=4 * least))


def _nearest_column(signature: Signature, words: list[Span]) -> int:
    box = Box.around(word.box for word in words)
    headers = [Box.around(word.box for word in phrase) for phrase in signature.headers[1:]]
    if box[0] < headers[0][0] - _reach(signature) and (box[2] < headers[0][0] or not _is_one_figure(words)):
        return 0
    return 1 + min(range(len(headers)), key=lambda at: horizontal_gap(headers[at], box))


def _return_strays(row: Row) -> None:
    """A sign in a column of its own belongs to the number after it, and a closing bracket to the one before."""
    for left, right in pairwise(row):
        if left and right and _SIGN.fullmatch(left[-1].text):
            right.insert(0, left.pop())
        if left and right and _CLOSER.fullmatch(right[0].text):
            left.append(right.pop(0))


def _join_wrapped(template: Template, lines: list[Row]) -> list[Row]:
    """A line without numbers joins its neighbour if the upper of the two had no room for the next word."""
    limit = min((word.x0 for line in lines for cell in line[1:] for word in cell), default=0.0)
    margin = max((line[0][-1].x1 for line in lines if line[0] and line[0][-1].x1 < limit), default=limit)
    rows = lines[:1]
    for upper, lower in pairwise(lines):
        loose = {"above": upper, "below": lower}.get(template.wrapped_labels)
        if loose is not None and not _has_values(template, loose) and _runs_on(upper[0], lower[0], margin):
            rows[-1] = [before + after for before, after in zip(rows[-1], lower, strict=True)]
        else:
            rows.append(lower)
    while rows and not _has_values(template, rows[-1]):
        rows.pop()
    return rows


def _runs_on(upper: list[Span], lower: list[Span], margin: float) -> bool:
    if not upper or not lower or upper[-1].text.endswith((":", "：")) or upper[-1].bold != lower[0].bold:
        return False
    word = lower[0]
    width = word.x1 - word.x0 if word.text.isascii() else word.size
    return margin - width - word.size < upper[-1].x1 <= margin and word.y0 - upper[-1].y1 < word.size


def _to_grid(page: Page, template: Template, signature: Signature, body: list[Row]) -> Grid:
    kept = [at for at, column in enumerate(template.columns) if column.role != "ignore"]
    upper = [[word for phrase in signature.overs for word in phrase]] if any(signature.overs) else []
    rows = [signature.headers, *body]
    bands = [Box.around(word.box for word in words) for words in upper + [sum(row, []) for row in rows]]
    box = Box.around(bands)
    extents = [Box.around(word.box for row in rows for word in row[at]) for at in kept[1:]]
    labels_end = max((word.x1 for row in rows for word in row[0] if word.x1 < extents[0][0]), default=box[0])
    extents.insert(0, Box(box[0], box[1], labels_end, box[3]))
    ys = [box[1], *((above[3] + below[1]) / 2 for above, below in pairwise(bands)), box[3]]
    xs = [box[0], *((left[2] + right[0]) / 2 for left, right in pairwise(extents)), box[2]]

    def cell(words: list[Span], row: int, column: int, columns: int = 1) -> Cell:
        place = Box(xs[column], ys[row], xs[column + columns], ys[row + 1])
        return spans_to_cell(words, page.number, place, row, column, column_span=columns)

    cells = [
        cell(phrase, 0, shown[0], len(shown))
        for phrase, columns in signature.shared_overs()
        if (shown := [kept.index(at) for at in columns if at in kept])
    ]
    for number, row in enumerate(rows, len(upper)):
        cells += [cell(row[at], number, column) for column, at in enumerate(kept) if row[at]]
    ruled = [row for row in range(len(upper) + 2, len(bands)) if _ruled_between(page, bands[row - 1], bands[row], xs)]
    return Grid(page.number, box, ys, xs, cells, "template", header_rows=len(upper) + 1, rows_under_rule=ruled)


def _ruled_between(page: Page, above: Box, below: Box, xs: list[float]) -> bool:
    return any(
        above[3] - 1 < rule.at < below[1] + 1 and rule.end > xs[1] and rule.start < xs[-1] for rule in page.horizontals
    )
