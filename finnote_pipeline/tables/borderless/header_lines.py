"""Find which of the lines above a table's first figures are its header."""

from finnote_pipeline.tables.borderless.columns import MIN_WALLS
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.outline import TableOutline
from finnote_pipeline.tables.borderless.pane import TIGHT, Pane, TextLine, is_caption, is_unit_line
from finnote_pipeline.tables.borderless.predictions import Role, weigh
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR, NUMBERING, Shape

# Distances in steps between lines.
MAX_HEADER_GAP = 2.3  # a spanning heading leaves room for its underline
MAX_GAP_UNDER_HEADER = 4.2  # Hong Kong accounts leave blank lines around the rule there
INTERLEAVED = 0.7  # the lines of a corner set between those of the headings

MAX_OPENING_LINES = 12  # of headings and wrapped labels between the header and the first figures
MAX_HEADER_LINES = 16  # narrow columns, headed in two languages
MAX_CORNER_LINES = 4  # US filings set a table's title and its unit in the corner
MAX_CORNER_EMS = 17.0  # a longer text at the margin is a title, perhaps beside its translation
MIN_PROSE_LENGTH = 40  # letters; a longer text that starts in lower case is a line of a paragraph
KEEP_HEADER = 3.0  # log odds: a header line left out costs more than a caption taken in
MAX_DATE_LENGTH = 20  # letters of "September 30, 2024"; a longer text with a year may be a cell of words


def heads_figures(pane: Pane, outline: TableOutline, line: TextLine) -> bool:
    """A missed header gives its figures the period of the table above, so the network cannot veto a year."""
    over, headings = outline.over_figures(line), outline.headings(line)
    standing = list(filter(outline.stands_over_column, headings))
    if any(len(heading.folded) <= MAX_DATE_LENGTH and HAS_YEAR.search(heading.folded) for heading in standing):
        return True
    if not headings and not any(map(outline.stands_over_column, over)):
        return False
    return pane.predictions.role(standing or over, Role.HEADER) + KEEP_HEADER * bool(headings) > 0


def header_range(pane: Pane, outline: TableOutline, floor: int, start: int) -> tuple[int, int]:
    """The first line of the header and the first of the body, given the first line with figures."""
    lines = pane.lines
    weak = None  # words over no column of figures: a header if there is no better one further up
    for first in range(start, max(floor, start - MAX_OPENING_LINES), -1):
        line = lines[first - 1]
        if pane.steps(line, lines[first]) > MAX_GAP_UNDER_HEADER:
            break
        is_remark = _is_caption(outline, line) and weigh(True, pane.predictions.role(line.fragments, Role.OUTSIDE))
        if heads_figures(pane, outline, line) and not is_remark:
            found = _header_top(pane, outline, floor, first - 1), _under_corner(pane, outline, first, start)
            if len(outline.columns) < 3 or any(outline.names(lines[found[0] : first])):
                return found
            weak = weak or found
        above = lines[max(floor, first - 1 - MAX_CORNER_LINES) : first - 1]
        under_header = bool(above) and len(outline.headings(above[-1])) > 1
        under_header |= any(sum(f.shape == Shape.YEAR for f in outline.headings(line)) > 1 for line in above)
        if (is_remark or (line.ends_sentence and not outline.over_figures(line))) and not under_header:
            break
    if weak:
        return weak
    first = start
    while first > floor and _opens_body(pane, outline, lines[first - 1], lines[first]):
        first -= 1
    return first, first


def _is_caption(outline: TableOutline, line: TextLine) -> bool:
    """A caption's words may also stand in the corner of a header."""
    over = outline.over_figures(line)
    return is_caption(over if len(over) > 1 else line.fragments)


def _under_corner(pane: Pane, outline: TableOutline, first: int, start: int) -> int:
    """Labels between the header and its rule are the corner cell."""
    lines = pane.lines
    if first < start and is_unit_line(lines[first]):
        return first + 1
    if not pane.is_ruled(lines[first - 1].middle, lines[first].middle, outline.figures_x0, outline.x1):
        for index in range(first, min(start, first + 2)):
            if pane.is_ruled(lines[index].middle, lines[index + 1].middle, outline.x0, outline.x1):
                return index + 1
    # The last lines of headings over columns of words.
    while first < start and not weigh(True, -pane.predictions.role(lines[first].fragments, Role.HEADER)):
        first += 1
    return first


def _opens_body(pane: Pane, outline: TableOutline, line: TextLine, under: TextLine) -> bool:
    if (
        line.ends_sentence
        or is_caption(line.fragments)
        or outline.runs_across(line)
        or line.x0 < outline.x0 - 2.5 * line.size
    ):
        return False
    attached = pane.steps(line, under) < TIGHT and line.size < 1.1 * under.size
    return weigh(attached, pane.predictions.role(line.fragments, Role.LABEL))


def _header_top(pane: Pane, outline: TableOutline, floor: int, lowest: int) -> int:
    lines = pane.lines
    top, in_doubt = lowest, False
    for index in range(lowest - 1, max(floor, lowest - MAX_HEADER_LINES) - 1, -1):
        line, header = lines[index], lines[top : lowest + 1]
        steps = pane.steps(line, lines[index + 1])
        # The more the header still lacks, the further it is looked for.
        reach = MAX_HEADER_GAP + (not outline.is_told_apart(header)) + 1.5 * (not all(outline.names(header)))
        if steps > reach and not _are_walled_in(pane, line, lines[index + 1]):
            break
        cells = [fragment for fragment in line.fragments if not outline.is_at_margin(fragment)]
        if not cells:  # a long corner looks like a caption, so only a plain header line may stand above it
            if outline.runs_across(line) or line.is_numbered:
                break
            in_doubt |= top - index > 2 or steps > TIGHT or _is_text(outline, line, cells)
            continue
        if _is_plain_header(pane, outline, index, cells):
            top, in_doubt = index, False
            continue
        odds = pane.predictions.role(cells, Role.HEADER)
        if _is_text(outline, line, cells):
            belongs = weigh(False, odds) and not (outline.runs_across(line) or line.folded.endswith(":"))
        elif _is_above_table(pane, outline, index, header, cells):
            belongs = odds > 0
        else:
            belongs = odds > -KEEP_HEADER or HAS_YEAR.search(line.folded) is not None
        if in_doubt or not belongs or _ends_caption(pane, index):
            break
        top = index
    while top > floor and _wraps_corner(pane, outline, lines[top - 1], lines[top]):
        top -= 1
    return top


def _are_walled_in(pane: Pane, line: TextLine, under: TextLine) -> bool:
    return len(set(pane.walls(line.middle)) & set(pane.walls(under.middle))) >= MIN_WALLS


def _is_plain_header(pane: Pane, outline: TableOutline, index: int, cells: list[Fragment]) -> bool:
    """A line between vertical rules, several years, or headings on a rule that stops short of the labels."""
    line, under = pane.lines[index : index + 2]
    if _are_walled_in(pane, line, under):
        return True
    if len(cells) > 1 and all(cell.shape == Shape.YEAR for cell in cells) and not line.is_justified:
        return True
    if (
        outline.runs_across(line)
        or is_unit_line(line)
        or is_caption(cells)
        or line.ends_sentence
        or line.folded.endswith(":")
    ):
        return False
    rules = pane.rules_between(line.middle, min(under.y1, line.y1 + line.size))
    short = [rule for rule in rules if rule.start > (outline.x0 + outline.figures_x0) / 2]
    # A title may be underlined too, but only along its own letters.
    return outline.is_labelled and all(
        any(r.start < c.centre < r.end and (len(cells) > 1 or r.end - r.start > c.x1 - c.x0 + c.size) for r in short)
        for c in cells
    )


def _is_text(outline: TableOutline, line: TextLine, cells: list[Fragment]) -> bool:
    """A sentence, a caption or a heading, alone or beside its translation."""
    if _is_caption(outline, line) or line.ends_sentence or outline.runs_across(line) or line.size > 1.35 * outline.size:
        return True
    if any(len(cell.folded) > MIN_PROSE_LENGTH and cell.span.text[0].islower() for cell in cells):
        return True
    first = line.fragments[0]
    if first in cells:
        return is_unit_line(line) and len(outline.columns) > 1
    titles = [fragment for fragment in line.fragments if not NUMBERING.fullmatch(fragment.folded)]
    is_long = first.x1 - first.x0 > MAX_CORNER_EMS * first.size
    is_flush = any(abs(cell.x1 - column.x1) < cell.size for cell in cells for column in outline.columns)
    return len(titles) <= 2 and (line.is_numbered or (is_long and not is_flush))


def _ends_caption(pane: Pane, index: int) -> bool:
    """Taiwan wraps its unit line, flush right above the last column: 單位：新台幣仟元，惟 / 每股盈餘為元."""
    if not index or any(len(line.fragments) > 1 for line in pane.lines[index - 1 : index + 1]):
        return False
    above, line, under = pane.lines[index - 1 : index + 2]
    is_nearer = TIGHT * pane.steps(above, line) < pane.steps(line, under)
    is_flush = abs(above.x1 - line.x1) < 2 * line.size and not above.folded.endswith(":")
    return is_nearer and is_flush and is_caption(above.fragments)


def _wraps_corner(pane: Pane, outline: TableOutline, line: TextLine, under: TextLine) -> bool:
    return pane.steps(line, under) < INTERLEAVED and not outline.runs_across(line) and not is_caption(line.fragments)


def _is_above_table(
    pane: Pane, outline: TableOutline, index: int, header: list[TextLine], cells: list[Fragment]
) -> bool:
    """Whether a line over the figures is a title, or stands above the table's top rule."""
    line, under = pane.lines[index : index + 2]
    if sum(map(bool, outline.names([line, *header]))) > sum(map(bool, outline.names(header))) + (len(cells) == 1):
        return False
    rules = pane.rules_between(line.middle, under.middle)
    slack = 2 * outline.size
    if outline.is_labelled and any(r.start < outline.x0 + slack and r.end > outline.x1 - slack for r in rules):
        if len(cells) >= max(2, len(outline.columns) - 1) or (len(cells) > 1 and not outline.is_told_apart(header)):
            return False
        ruled_above = pane.is_ruled(line.y0 - 4 * line.size, line.middle, outline.x0, outline.x1)
        return not ruled_above and (outline.is_told_apart(header) or len(cells) < len(line.fragments))
    if len(line.fragments) > 1 or rules:
        return False
    centre = cells[0].centre
    on_page = min(abs(centre - pane.page.width / 2), abs(centre - (pane.x0 + pane.x1) / 2)) < line.size
    continued = any(abs(f.centre - centre) < 1 or abs(f.x1 - line.x1) < 1 for f in under.fragments)
    wraps = continued and len(under.fragments) > 1
    return (on_page or line.x0 < outline.figures_x0 - 10 * line.size) and not wraps and all(outline.names(header))
