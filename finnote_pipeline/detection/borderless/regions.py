"""Find which lines of a sheet make tables, and which of those are their headers."""

from dataclasses import dataclass
from itertools import pairwise

from finnote_pipeline import vocabulary
from finnote_pipeline.detection.borderless.columns import Column, figure_columns
from finnote_pipeline.detection.borderless.fragments import NUMBERING, Fragment, Kind
from finnote_pipeline.detection.borderless.sheet import Sheet, TextLine, is_unit_line

# Distances in steps between lines.
MAX_BODY_GAP = 5.0
MAX_HEADER_GAP = 2.3
MAX_GAP_UNDER_HEADER = 4.2
TIGHT = 1.35
MAX_LINES_WITHOUT_FIGURES = 12
MAX_HEADER_LINES = 16
SENTENCE_EMS = 22.0
_MONTH_ENDS = {"30", "31"}


@dataclass(slots=True)
class Region:
    header: list[TextLine]
    body: list[TextLine]
    below: list[TextLine]  # lines that may finish the last row's label


class Outline:
    """Where the figures of a growing table stand, and where its labels do."""

    def __init__(self, rows: list[TextLine]) -> None:
        self.columns: list[Column] = figure_columns(rows)
        self.x0, self.x1 = min(row.x0 for row in rows), max(row.x1 for row in rows)
        self.size = rows[0].size
        labels = [row.fragments[0] for row in rows if row.fragments[0] not in row.figures]
        amounts = [c for c in self.columns if not labels or c.x0 > labels[0].x0] or self.columns
        self.figures_x0 = amounts[0].x0
        self.label_x0 = min((label.x0 for label in labels), default=None)
        self.label_x1 = max((label.x1 for label in labels), default=self.x0 - 8 * self.size)

    def is_at_margin(self, fragment: Fragment) -> bool:
        """Whether it begins among the labels."""
        if self.label_x0 is None:
            return fragment.x0 < self.figures_x0 - 9 * self.size and fragment.centre < self.figures_x0
        reach = min(max(self.label_x1, self.label_x0 + 6 * self.size), (self.label_x0 + self.figures_x0) / 2)
        return fragment.x0 < reach

    def runs_across(self, line: TextLine) -> bool:
        """Whether words run from the labels into the figures, as a sentence does."""
        limit = self.figures_x0 + 1.5 * self.size
        start = line.fragments[0]
        reach = start.x1
        for fragment in line.fragments[1:]:
            if fragment.x0 - reach > self.size and not NUMBERING.fullmatch(start.folded):
                break
            start, reach = fragment, fragment.x1
        return self.is_at_margin(line.fragments[0]) and reach > limit and reach - line.x0 > 10 * self.size

    def over_figures(self, line: TextLine) -> list[Fragment]:
        if self.runs_across(line):
            return []
        edge = self.figures_x0 - self.size
        return [
            f for f in line.fragments if f.x1 > edge and not self.is_at_margin(f) and f.x0 < self.x1 + 6 * self.size
        ]

    def fits(self, line: TextLine) -> bool:
        """Whether a line's figures keep to the columns so far."""
        met = [[c for c in self.columns if c.overlap(figure) > 0.5] for figure in line.figures]
        bridging = sum(len(found) > 1 and not found[0].lines.isdisjoint(found[1].lines) for found in met)
        if not any(met) and (self.runs_across(line) or (len(line.fragments) == 1 and line.x1 < self.figures_x0)):
            return False
        return bridging * 3 <= len(met)


def find_regions(sheet: Sheet) -> list[Region]:
    lines = sheet.lines
    for line in lines:
        if line.figures and not _is_row(line):
            line.figures = []
    regions: list[Region] = []
    floor = start = 0
    while start < len(lines):
        if not lines[start].figures:
            start += 1
            continue
        stop = _body_end(sheet, start)
        outline = Outline([line for line in lines[start:stop] if line.figures])
        top, first = _header_range(sheet, outline, floor, start)
        region = Region(lines[top:first], lines[first:stop], [])
        if _is_table(region, outline, lines[max(top - 3, 0) : first]):
            if regions:
                regions[-1].below = [line for line in regions[-1].below if line.y0 < lines[top].y0]
            region.below = _lines_below(sheet, outline, stop)
            regions.append(region)
            floor = stop
        else:
            for line in lines[start:stop]:
                line.figures = []
        start = stop
    return regions


def _is_row(line: TextLine) -> bool:
    """Headers have figures too: column numbers, day numbers and dashes in ranges."""
    if any(figure.kind == Kind.AMOUNT for figure in line.figures):
        words = [f for f in line.fragments if f.kind == Kind.WORDS]
        return (
            not (line.ends_sentence and line.fragments[-1].x1 - words[-1].x0 > SENTENCE_EMS * line.size)
            if words
            else True
        )
    others = [f for f in line.fragments[1:] if f not in line.figures and f.x0 > line.figures[0].x0]
    texts = {figure.folded for figure in line.figures}
    if line.fragments[0] in line.figures and texts <= _MONTH_ENDS:
        return False
    if max(figure.size for figure in line.figures) < 0.75 * line.size:
        return False
    if sum(f.kind == Kind.YEAR for f in line.fragments) > 1:
        return False
    return len(others) <= len(line.figures) or line.fragments[0].kind == Kind.WORDS and len(others) < 3


def _body_end(sheet: Sheet, start: int) -> int:
    lines = sheet.lines
    rows, last = [lines[start]], start
    outline, outlined = Outline(rows), 1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if sheet.steps(lines[index - 1], line) > MAX_BODY_GAP or index - last > MAX_LINES_WITHOUT_FIGURES:
            break
        if not line.figures:
            continue
        between = lines[last + 1 : index]
        if outlined < len(rows) and (between or len(rows) < 4):
            outline, outlined = Outline(rows), len(rows)
        if not outline.fits(line) or (
            between and _interrupts(sheet, Outline([*rows, line]), lines[last], between, line)
        ):
            break
        rows.append(line)
        last = index
    return last + 1


def _interrupts(sheet: Sheet, outline: Outline, above: TextLine, between: list[TextLine], below: TextLine) -> bool:
    """Whether the lines between two rows hold a new header, a sentence or a note's heading."""
    headed = [line for line in between if _heads_figures(sheet, outline, line, above, below)]
    if len(headed) > 1 or (headed and not _is_subheader(outline, headed[0])):
        return True
    across = [line for line in between if outline.runs_across(line)]
    if len(across) > 2 or any(line.ends_sentence and (across or line.folded.endswith("。")) for line in between):
        return True
    margin = min(above.x0, below.x0, outline.x0)
    return any(line.is_numbered and line.x0 < margin - 2.2 * line.size and line.size > below.size for line in between)


def _heads_figures(sheet: Sheet, outline: Outline, line: TextLine, above: TextLine, below: TextLine) -> bool:
    over = [
        f
        for f in outline.over_figures(line)
        if f.kind != Kind.NIL and any(c.overlap(f) > -f.size for c in outline.columns)
    ]
    if not over:
        return len(outline.over_figures(line)) > 0 and line.x0 > outline.figures_x0 and sheet.steps(above, line) > 2
    # Words in a row's own cells wrap too.
    for row in (above, below):
        words = [
            f for f in row.fragments[1:] if not f.is_figure or not f.folded[-1].isdigit() and f.kind == Kind.AMOUNT
        ]
        near = abs(sheet.steps(row, line)) < 3 * TIGHT
        if near and all(any(w.x0 < f.x1 and f.x0 < w.x1 and w.folded[-1] not in ")%" for w in words) for f in over):
            return False
    return True


def _is_subheader(outline: Outline, line: TextLine) -> bool:
    """One line that changes the unit or the period of the rows under it, and leaves the header in force."""
    over = outline.over_figures(line)
    return len({fragment.folded for fragment in over}) == 1 and over[0].kind != Kind.YEAR and len(outline.columns) > 1


def _header_range(sheet: Sheet, outline: Outline, floor: int, start: int) -> tuple[int, int]:
    """The first line of the header, and the first of the body."""
    lines = sheet.lines
    first = start
    while first > floor and start - first < MAX_LINES_WITHOUT_FIGURES:
        line = lines[first - 1]
        if sheet.steps(line, lines[first]) > MAX_GAP_UNDER_HEADER or _is_caption(line):
            break
        if _heads_figures(sheet, outline, line, lines[start], lines[start]) or _is_first_header(
            sheet, outline, first, start
        ):
            return _header_top(sheet, outline, floor, first - 1), _under_corner(sheet, outline, first, start)
        if line.ends_sentence and (outline.runs_across(line) or line.folded.endswith("。")):
            break
        first -= 1
    first = start
    while first > floor and _opens_body(sheet, outline, lines[first - 1], lines[first]):
        first -= 1
    return first, first


def _is_first_header(sheet: Sheet, outline: Outline, first: int, start: int) -> bool:
    """A header over columns of words looks like their wrapped text, but a rule or a gap sets it off."""
    line, under = sheet.lines[first - 1 : first + 1]
    over = outline.over_figures(line)
    return bool(over) and (
        sheet.steps(line, under) > TIGHT or sheet.is_ruled(line.middle, under.middle, over[0].x0, over[0].x1)
    )


def _under_corner(sheet: Sheet, outline: Outline, first: int, start: int) -> int:
    """Labels between the header and its rule are the corner cell."""
    lines = sheet.lines
    width = outline.x0, outline.x1
    if first < start and is_unit_line(lines[first]):
        return first + 1
    if first < start and not sheet.is_ruled(
        lines[first - 1].middle, lines[first].middle, outline.figures_x0, outline.x1
    ):
        for index in range(first, min(start, first + 2)):
            if sheet.is_ruled(lines[index].middle, lines[index + 1].middle, *width):
                return index + 1
    return first


def _opens_body(sheet: Sheet, outline: Outline, line: TextLine, under: TextLine) -> bool:
    if line.ends_sentence or _is_caption(line) or outline.runs_across(line) or line.x0 < outline.x0 - 2.5 * line.size:
        return False
    return sheet.steps(line, under) < TIGHT and line.size < 1.1 * under.size


def _is_caption(line: TextLine) -> bool:
    return vocabulary.words("borderless.captions").search(line.folded) is not None


def _header_top(sheet: Sheet, outline: Outline, floor: int, lowest: int) -> int:
    lines = sheet.lines
    top = lowest
    for index in range(lowest - 1, max(floor, lowest - MAX_HEADER_LINES) - 1, -1):
        line, under = lines[index], lines[index + 1]
        if sheet.steps(line, under) > MAX_HEADER_GAP + (not _is_complete(outline, lines[top : lowest + 1])):
            break
        if _is_caption(line) or line.ends_sentence or line.size > 1.3 * max(outline.size, lines[lowest].size):
            break
        cells = [f for f in line.fragments if not outline.is_at_margin(f)]
        if outline.runs_across(line) or (line.is_numbered and line.fragments[0] not in cells and _is_title(line)):
            break
        if not cells:
            if top - index > 2 or sheet.steps(line, under) > TIGHT:
                break
            continue
        if _is_above_table(sheet, outline, index, lines[top : lowest + 1]):
            break
        top = index
    while top > floor and _wraps_corner(sheet, outline, lines[top - 1], lines[top]):
        top -= 1
    return top


def _is_title(line: TextLine) -> bool:
    """A numbered heading, alone or beside its translation."""
    titles = [fragment for fragment in line.fragments if not NUMBERING.fullmatch(fragment.folded)]
    return len(titles) <= 2


def _wraps_corner(sheet: Sheet, outline: Outline, line: TextLine, under: TextLine) -> bool:
    return sheet.steps(line, under) < 0.7 and not outline.runs_across(line) and not _is_caption(line)


def _is_complete(outline: Outline, header: list[TextLine]) -> bool:
    """Whether the header so far tells its columns apart."""
    names = [
        tuple(f.folded for line in header for f in line.fragments if column.overlap(f) > -f.size / 2)
        for column in outline.columns
    ]
    return len(set(names)) == len(names)


def _is_above_table(sheet: Sheet, outline: Outline, index: int, header: list[TextLine]) -> bool:
    """Whether a line over the figures is a title, or stands above the table's top rule."""
    line, under = sheet.lines[index : index + 2]
    rules = sheet.rules_between(line.middle, under.middle)
    slack = 2 * outline.size
    full = any(rule.start < outline.x0 + slack and rule.end > outline.x1 - slack for rule in rules)
    if full and outline.label_x0 is not None:
        ruled_above = sheet.is_ruled(line.y0 - 4 * line.size, line.middle, outline.x0, outline.x1)
        return not ruled_above and (_is_complete(outline, header) or outline.is_at_margin(line.fragments[0]))
    if len(line.fragments) > 1 or rules:
        return False
    centre = line.fragments[0].centre
    on_page = min(abs(centre - sheet.page.width / 2), abs(centre - (sheet.x0 + sheet.x1) / 2)) < line.size
    continued = any(abs(f.centre - centre) < 1 or abs(f.x1 - line.x1) < 1 for f in under.fragments)
    wraps = continued and len(under.fragments) > 1 and sheet.steps(line, under) < TIGHT
    return (on_page or line.x0 < outline.figures_x0 - 10 * line.size) and not wraps


def _lines_below(sheet: Sheet, outline: Outline, stop: int) -> list[TextLine]:
    below: list[TextLine] = []
    for above, line in pairwise(sheet.lines[stop - 1 : stop + 5]):
        if line.figures or sheet.steps(above, line) > TIGHT or outline.runs_across(line):
            break
        if sheet.rules_between(above.middle, line.middle) and not sheet.steps(above, line) < 0.7:
            break
        below.append(line)
    return below


def _is_table(region: Region, outline: Outline, heading: list[TextLine]) -> bool:
    rows = [line for line in region.body if line.figures]
    figures = [figure for row in rows for figure in row.figures]
    if _is_contents(rows, region.header, heading):
        return False
    labelled = sum(row.fragments[0] not in row.figures for row in rows) + len(region.body) - len(rows)
    amounts = sum(figure.kind == Kind.AMOUNT for figure in figures)
    deepest = max(len(column.lines) for column in outline.columns)
    if len(rows) == 1:
        headings = max((len(line.fragments) for line in region.header), default=0)
        if not region.header and len(figures) < 2:
            return False
        return bool(labelled and (amounts > 1 or (headings and (amounts or len(figures) > 1)))) or (
            headings > 1 and amounts > 0
        )
    if deepest < 2 and not region.header or len(figures) < 0.22 * len(rows) * len(outline.columns):
        return False
    if labelled * 3 < len(rows):
        return len(figures) > 0.7 * len(rows) * len(outline.columns) and len(outline.columns) > 1
    return bool(amounts or region.header)


def _is_contents(rows: list[TextLine], header: list[TextLine], heading: list[TextLine]) -> bool:
    """Titles with rising page numbers."""
    if any(len(row.figures) > 2 or not row.figures[-1].folded.isdigit() for row in rows):
        return False
    pages = [int(row.figures[-1].folded) for row in rows if row.figures[-1].folded.isdecimal()]
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.8 * (len(pages) - 1)
    named = any(vocabulary.words("borderless.contents").search(line.folded) for line in heading)
    return named or (rising and not header)
