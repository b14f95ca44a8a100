"""Find which lines of a pane make tables: by alignment and number density, weighed with the network's predictions."""

import re
from itertools import groupby, pairwise

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.figures import is_year
from finnote_pipeline.tables.borderless.header_lines import header_range, heads_figures
from finnote_pipeline.tables.borderless.outline import TableOutline
from finnote_pipeline.tables.borderless.pane import (
    TIGHT,
    Pane,
    Region,
    TextLine,
    is_caption,
    is_marker,
    is_unit_line,
    overlap,
)
from finnote_pipeline.tables.borderless.predictions import ALIGNMENT_ODDS, Role, weigh
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR, Shape, ends_open
from finnote_pipeline.tables.headers import is_entry

MAX_BODY_GAP = 5.0  # steps between lines: a statement leaves this much room before "Liabilities"
MAX_LINES_WITHOUT_FIGURES = 12  # a cash flow statement in a template has runs of empty rows
MAX_LINES_BELOW = 5  # the last label and its translation may run on under the figures
MAX_HANGING_INDENT = 2.5  # ems
SENTENCE_EMS = 22.0  # a longer text that ends in a full stop is prose with a number before it
MIN_DENSITY = 0.22  # of the cells filled: a statement of changes in equity has more, and a chart fewer
SURE_OF_TABLE = 2.0  # log odds
MIN_TICKS = 4  # of a chart's axis
_MONTH_ENDS = {"30", "31"}
_PAGE_NUMBER = re.compile(r"-? ?(\d{1,4}) ?-?\d*")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+ ")
_NUMBERED_TITLE = re.compile(rf"{_SECTION_NUMBER.pattern}\W?[^\W\d]")
_GROUPED = re.compile(r"\d[,.]\d{3}")
_CODE = re.compile(r"0\d{3,}")  # a stock code or a company's number, on a page of addresses
_NOT_DIGITS = re.compile(r"\D")


def find_regions(pane: Pane) -> list[Region]:
    lines = pane.lines
    for above, line in pairwise(lines):
        if _ends_label(above, line):
            line.figures.pop(0).read_as_words()
    for index, line in enumerate(lines):
        if line.figures and not _is_row(pane, index):
            line.figures = []
    regions: list[Region] = []
    floor = start = 0
    while start < len(lines):
        if not lines[start].figures:
            start += 1
            continue
        stop = _body_end(pane, start)
        outline = TableOutline([line for line in lines[start:stop] if line.figures])
        top, first = header_range(pane, outline, floor, start)
        region = Region(lines[top:first], lines[first:stop], _lines_below(pane, outline, stop))
        if _is_table(pane, region, outline, lines[max(top - 3, 0) : first]):
            if regions:
                regions[-1].below = [line for line in regions[-1].below if line.y0 < lines[top].y0]
            regions.append(region)
            floor = stop
        else:
            if any(_GROUPED.search(figure.folded) for line in region.body for figure in line.figures):
                floor = stop  # amounts must not end up in the next table's header
            for line in lines[start:stop]:
                line.figures = []
        start = stop
    return sorted(regions + _predicted(pane, regions), key=lambda region: region.body[0].y0)


def _predicted(pane: Pane, found: list[Region]) -> list[Region]:
    """Amounts with no labels, as in a scale of payouts, are a table if the network is sure of it and of its header."""
    role = pane.predictions.role
    taken = {line for region in found for line in region.header + region.body + region.below}
    regions = []
    for is_inside, group in groupby(
        pane.lines, lambda line: line not in taken and role(line.fragments, Role.OUTSIDE) < 0
    ):
        lines = list(group) if is_inside else []
        first = next((at for at, line in enumerate(lines) if role(line.fragments, Role.HEADER) < 0), 0)
        region = Region(lines[:first], lines[first:], [])
        width = max((len(line.fragments) for line in region.header), default=0)
        rows = sum(sum(f.shape == Shape.AMOUNT for f in line.fragments) > width / 2 > 1 for line in region.body)
        if rows > 1 and -role(region.fragments, Role.OUTSIDE) > SURE_OF_TABLE:
            regions.append(region)
    return regions


def _ends_label(above: TextLine, line: TextLine) -> bool:
    """Whether the line starts with the end of a wrapped label, as after "net of tax of $47, $100, and", or "-2021"."""
    first, label = line.fragments[0], above.fragments[0]
    if not line.figures or first is not line.figures[0] or label.shape != Shape.WORDS:
        return False
    hangs = -1 < (first.span.x0 - label.x0) / label.size < MAX_HANGING_INDENT and first.x1 < label.x1
    return hangs and (ends_open(above.folded) or (first.folded[0] == "-" and is_year(first.folded[1:])))


def _is_row(pane: Pane, index: int) -> bool:
    """Headers have figures too: days, footnote marks, and numbers that name columns, such as risk weights."""
    line, role = pane.lines[index], pane.predictions.role
    if line.is_justified or _lists_shifts(line) or _lists_names(pane, index):
        return False
    if line.ends_sentence and line.fragments[-1].x1 - line.fragments[-1].x0 > SENTENCE_EMS * line.size:
        return weigh(False, role(line.figures, Role.VALUE))
    if any(figure.shape == Shape.AMOUNT for figure in line.figures):
        # A chart's numbers are judged as a whole, later; one doubtful line must not cut a table in two.
        return role(line.figures, Role.HEADER) <= 0
    # Small figures that end a line, after nothing but its label, are its values.
    words = [f for f in line.fragments if f.shape in (Shape.WORDS, Shape.YEAR) and f.x0 > line.figures[0].x0]
    is_plain = not words and line.figures[0].size > 0.75 * line.size and line.fragments[0].shape == Shape.WORDS
    is_plain &= not {figure.folded for figure in line.figures} <= _MONTH_ENDS  # wrapped from "December 31"
    return role(line.figures, Role.VALUE, Role.LABEL) + ALIGNMENT_ODDS * is_plain >= 0


def _lists_shifts(line: TextLine) -> bool:
    """A sensitivity table heads its columns "+50" and "-50", or with the signs alone."""
    texts = {fragment.folded for fragment in line.fragments}
    return len(texts) > 1 and texts == {sign + text[1:] for text in texts for sign in "+-"}


def _lists_names(pane: Pane, index: int) -> bool:
    """Numbers head columns where they are names, as in "737  747  777  Total" over the first row."""
    *names, last = pane.lines[index].fragments
    if len(names) < 2 or not vocabulary.words("tables.grand_total").fullmatch(last.folded):
        return False
    below = [figure for line in pane.lines[index + 1 : index + 5] for figure in line.figures]
    return any(overlap(last.x0, last.x1, figure.x0, figure.x1) > 0 for figure in below)


def _body_end(pane: Pane, start: int) -> int:
    lines = pane.lines
    rows, last = [lines[start]], start
    outline = TableOutline(rows)
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if pane.steps(lines[index - 1], line) > MAX_BODY_GAP:
            break
        if index - last > MAX_LINES_WITHOUT_FIGURES and not weigh(
            False, -pane.predictions.role(line.fragments, Role.OUTSIDE)
        ):
            break
        if not line.figures:
            continue
        if not outline.fits(line):
            break
        rows.append(line)
        if index > last + 1 or len(rows) < 4:
            outline = TableOutline(rows[:3] + rows[3:][-12:])
        if index > last + 1 and _interrupts(pane, outline, lines[last + 1 : index], line):
            break
        last = index
    return last + 1


def _interrupts(pane: Pane, outline: TableOutline, between: list[TextLine], below: TextLine) -> bool:
    """Whether the lines between two rows hold a new header, a sentence or a note's heading."""
    headed = [line for line in between if heads_figures(pane, outline, line) and not _gives_terms(outline, line)]
    is_subheader = len(headed) == 1 and _is_subheader(outline, headed[0])
    if headed and not is_subheader and not _heads_few(outline, headed, below):
        return True
    # The rows below have no header of their own, so it takes both the network and the wording to cut them off.
    outside = [line for line in between if pane.predictions.role(line.fragments, Role.OUTSIDE) >= 0]
    across = [line for line in outside if outline.runs_across(line)]
    if len(across) > 2 or any(line.ends_sentence and (across or line.folded.endswith("。")) for line in outside):
        return True
    # After "as follows:" the same figures may go on in fewer columns, or a header may have been taken for words.
    introduced = any(line.folded.endswith(":") and (across or is_caption(line.fragments)) for line in outside)
    is_narrower = len(below.figures) <= len(outline.columns) / 2
    if introduced and (is_narrower or any(map(outline.over_figures, between))):
        return True
    # A schedule of one column needs no header, and the network then takes the text above it for labels.
    cues = ["borderless.note_titles", *["borderless.introductions"] * (is_narrower or len(outline.columns) == 1)]
    if any(vocabulary.words(cue).search(line.folded) for cue in cues for line in between):
        return True
    margin = min(below.x0, outline.x0)
    return any(line.is_numbered and line.x0 < margin - 2.2 * line.size and line.size > below.size for line in outside)


def _gives_terms(outline: TableOutline, line: TextLine) -> bool:
    return is_entry(line.fragments[0].folded, [fragment.folded for fragment in outline.over_figures(line)])


def _heads_few(outline: TableOutline, headed: list[TextLine], below: TextLine) -> bool:
    """Whether words leave most figures of the next row without a heading, so that the header above stays in force."""
    start = outline.figures_x0 - outline.size
    lines = [[f for f in outline.over_figures(line) if f.x1 > start and not is_marker(f)] for line in headed]
    headings = [fragment for line in lines for fragment in line]
    if max(map(len, lines)) >= len(below.figures) / 2 or any(HAS_YEAR.search(f.folded) for f in headings):
        return False
    named = [f for f in below.figures if any(overlap(f.span.x0, f.x1, h.x0, h.x1) > 0 for h in headings)]
    known = [f for f in below.figures if any(len(c.lines) > 1 and c.overlap(f) > 0 for c in outline.columns)]
    return len(named) < len(below.figures) / 2 and len(known) > max(1, len(below.figures) / 2)


def _is_subheader(outline: TableOutline, line: TextLine) -> bool:
    """One line that changes the unit or the period of the rows under it, and leaves the header in force."""
    over = outline.over_figures(line)
    if len(outline.columns) < 2 or len({fragment.folded for fragment in over}) > 1 or over[0].shape == Shape.YEAR:
        return False
    return len(over) > 1 or (len(line.fragments) == 1 and (is_unit_line(line) or _names_one_period(line)))


def _names_one_period(line: TextLine) -> bool:
    """Two dates that are set tightly are read as one text, and head a column each."""
    dates = find_dates(line.folded)
    are_two = len(dates) > 1 and not line.folded[dates[0].end : dates[1].start].strip()
    return HAS_YEAR.search(line.folded) is not None and not are_two


def _lines_below(pane: Pane, outline: TableOutline, stop: int) -> list[TextLine]:
    below: list[TextLine] = []
    for above, line in pairwise(pane.lines[stop - 1 : stop + MAX_LINES_BELOW]):
        steps = pane.steps(above, line)
        if line.figures or steps > MAX_BODY_GAP / 2 or outline.runs_across(line):
            break
        attached = steps < TIGHT and not pane.rules_between(above.middle, line.middle)
        if not weigh(attached, pane.predictions.role(line.fragments, Role.LABEL, Role.VALUE)):
            break
        below.append(line)
    return below


def _is_table(pane: Pane, region: Region, outline: TableOutline, heading: list[TextLine]) -> bool:
    rows = [line for line in region.body if line.figures]
    if _is_contents(rows, region.header, heading) or (len(region.fragments) < 3 and pane.lines[0] is not rows[0]):
        return False
    if _has_axis(outline, rows):
        return False
    cells = [fragment for row in rows for fragment in row.fragments]
    return _is_dense(region, outline, rows) and pane.predictions.role(cells, Role.OUTSIDE) <= 0


def _is_dense(region: Region, outline: TableOutline, rows: list[TextLine]) -> bool:
    figures = [figure for row in rows for figure in row.figures]
    labelled = sum(row.fragments[0] not in row.figures for row in rows) + len(region.body) - len(rows)
    amounts = sum(figure.shape == Shape.AMOUNT or "." in figure.folded for figure in figures)
    amounts -= sum(_CODE.fullmatch(figure.folded) is not None for figure in figures)
    if len(rows) == 1:
        headings = max((len(line.fragments) for line in region.header), default=0)
        if not labelled:
            return headings > 1 and amounts > 0
        return amounts > 1 or (headings > 0 and (amounts > 0 or len(figures) > 1))
    density = len(figures) / len(rows) / len(outline.columns)
    if density < MIN_DENSITY or (not region.header and all(len(column.lines) < 2 for column in outline.columns)):
        return False
    if labelled * 3 < len(rows):
        return density > 1 - MIN_DENSITY and len(outline.columns) > 1
    return bool(amounts or region.header)


def _is_contents(rows: list[TextLine], header: list[TextLine], heading: list[TextLine]) -> bool:
    """Titles after page numbers, or before rising ones."""
    before_titles = all(row.fragments[-1].shape == Shape.WORDS for row in rows)
    if before_titles and not header and all(f.folded.isdecimal() for row in rows for f in row.figures):
        return True
    if _lists_sections(rows) and not any(HAS_YEAR.search(line.folded) for line in header):
        return True
    found = [_PAGE_NUMBER.fullmatch("".join(figure.folded for figure in row.figures[-3:])) for row in rows]
    pages = [int(match[1]) for match in found if match]
    if len(pages) < len(rows) or any(sum(f.shape != Shape.DASH for f in row.figures) > 2 for row in rows):
        return False
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.8 * (len(pages) - 1)
    named = any(_names_contents(line.folded) for line in heading)
    return named or (rising and not header)


def _names_contents(folded: str) -> bool:
    """A sentence that cites "the report on page 31", above a table of small fees, does not."""
    found = vocabulary.words("borderless.contents").search(folded)
    return found is not None and not (found.start() and folded[found.end() :].lstrip()[:1].isdigit())


def _lists_sections(rows: list[TextLine]) -> bool:
    """Titles numbered 2.1 and 2.1.1, each with its page, in one column or two."""
    others = [f.folded for row in rows for f in row.figures if not _SECTION_NUMBER.match(f.folded + " ")]
    titles = ([f"{a.folded} {b.folded}" for a, b in pairwise(row.fragments)] for row in rows)
    numbered = sum(any(map(_NUMBERED_TITLE.match, own)) for own in titles)
    return (
        len(others) > 0.6 * len(rows)
        and numbered > 0.6 * len(rows)
        and all(text.isdecimal() and len(text) < 4 for text in others)
    )


def _has_axis(outline: TableOutline, rows: list[TextLine]) -> bool:
    """Whether the first figures fall by equal steps with nothing beside them, as the ticks of a chart do."""
    column = outline.columns[0]
    ticks = [f for row in rows for f in row.figures if column.overlap(f) > 0]
    digits = [_NOT_DIGITS.sub("", tick.folded) for tick in ticks]
    if len(ticks) < MIN_TICKS or not all(text.isdecimal() for text in digits):
        return False
    steps = {int(a) - int(b) for a, b in pairwise(digits)}
    is_full = all(len(row.figures) == len(outline.columns) and row.fragments[0] not in row.figures for row in rows)
    return len(steps) == 1 and min(steps) > 0 and not is_full
