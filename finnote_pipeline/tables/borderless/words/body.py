"""How far down a table of words reaches: as long as its lines keep to its gutters and its bars."""

from itertools import combinations, pairwise

from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.pane import TextLine, is_marker
from finnote_pipeline.tables.borderless.shapes import has_open_bracket
from finnote_pipeline.tables.borderless.words.header import leaf_headings
from finnote_pipeline.tables.borderless.words.strip import (
    LARGER_TYPE,
    LOOSE_GAP,
    MAX_PADDING,
    WRAP_GAP,
    PageStrip,
    gap,
    is_stressed,
)

MAX_ROW_GAP = 3.2  # ems
UNEVEN_PADDING = 0.35  # ems
MAX_CROSSING_LINES = 2  # a section's name, or a cell over several columns
MAX_ROW_LINES = 6  # down to the bar that shows a line to be part of a row


def body_end(strip: PageStrip, header: list[TextLine], start: int) -> int:
    """A line with one phrase, in the first column, is the table's only if it runs on or if rows follow."""
    lines = strip.lines
    columns = [AlignedColumn(leaf.x0, leaf.x1, lines={header[-1]}) for leaf in leaf_headings(header)]
    stop, crossing = start, 0
    for at in range(start, len(lines)):
        line = lines[at]
        if strip.is_blocked(at) or ((header or at > start) and _is_apart(strip, at, lines[start:at])):
            break
        if _is_next_header(line, header, lines[start], follows_row=stop == at > start) or _is_past_frame(
            strip, start, at
        ):
            break
        if not _widen(columns, line):
            crossing += 1
            if crossing > MAX_CROSSING_LINES or not (_names_section(strip, at, header) or strip.is_enclosed(at)):
                break
        elif _is_numbered_section(line, header) or _is_page_number(strip, at):
            continue
        elif len(line.fragments) > 1 or (stop == at > start and _runs_on(strip, at, columns[0])):
            stop, crossing = at + 1, 0
        elif line.x0 > columns[0].x1 and not crossing and strip.is_enclosed(at):
            stop = at + 1
    return stop


def _names_section(strip: PageStrip, at: int, header: list[TextLine]) -> bool:
    """Whether a line across the gutters is bold, in a table that no second bar closes."""
    line = strip.lines[at]
    is_named = is_stressed(line) and len(line.fragments) == 1
    return len(strip.frame) < 2 and (is_named or _is_numbered_section(line, header))


def _is_numbered_section(line: TextLine, header: list[TextLine]) -> bool:
    """It is the next note's title unless rows follow."""
    is_numbered = len(line.fragments) == 2 and is_marker(line.fragments[0]) and is_stressed(line)
    return is_numbered and len(leaf_headings(header)) > 2


def _is_page_number(strip: PageStrip, at: int) -> bool:
    """A printed web page has it after the text, above a rule that passes for the table's last."""
    line = strip.lines[at]
    return at + 1 == len(strip.lines) and line.folded.isdecimal() and gap(strip.lines[at - 1], line) > WRAP_GAP


def _is_apart(strip: PageStrip, at: int, before: list[TextLine]) -> bool:
    above, line = strip.lines[at - 1 : at + 1]
    size = line.fragments[0].size  # a tick or a bullet further right may be larger
    is_far = gap(above, line) > MAX_ROW_GAP and gap(above, line) - MAX_ROW_GAP > strip.wrap_gap(at) - WRAP_GAP
    if is_far or size > LARGER_TYPE * max((row.size for row in before), default=size):
        return True
    return any(above.y0 < box.centre[1] < line.y1 for box in strip.taken)


def _is_next_header(line: TextLine, header: list[TextLine], first: TextLine, *, follows_row: bool) -> bool:
    """A row in bold may follow another row at once. After a title or a gap it is a new header."""
    if len(line.fragments) < 2 or _is_numbered_section(line, header):
        return False
    if header and line is first:
        return is_stressed(line) and not is_stressed(header[-1])
    if header and line.folded == header[-1].folded:
        return not follows_row
    return is_stressed(line) and not is_stressed(first) and not (header and follows_row)


def _is_past_frame(strip: PageStrip, start: int, at: int) -> bool:
    """Under its last bar, a table goes on only with a row that is padded like those before."""
    lines, line = strip.lines, strip.lines[at]
    if not strip.frame or (bar := strip.bar(at)) is None:
        return False
    paddings = (lines[index].y0 - above.at for index in range(start, at) if (above := strip.bar(index)))
    usual = max((padding for padding in paddings if padding < MAX_PADDING * line.size), default=None)
    if usual is None or line.y0 - bar.at < usual + UNEVEN_PADDING * line.size:
        return False
    reach = MAX_ROW_LINES if len(line.fragments) > 1 and not is_stressed(line) else 1
    return not any(map(strip.is_closed, range(at, min(at + reach, len(lines)))))


def _runs_on(strip: PageStrip, at: int, first: AlignedColumn) -> bool:
    above, line = strip.lines[at - 1 : at + 1]
    if strip.bar(at):
        return False
    if line.x0 > first.x1:
        return gap(above, line) < 2 * WRAP_GAP
    is_boxed = strip.is_closed(at) and at + 1 < len(strip.lines) and strip.is_enclosed(at + 1)
    return gap(above, line) < (LOOSE_GAP if has_open_bracket(above.fragments[0].folded) else 0.6 * WRAP_GAP) or is_boxed


def _widen(columns: list[AlignedColumn], line: TextLine) -> bool:
    """Take a line into the columns, unless it runs over a gutter that has parted two cells."""
    met = ([column for column in columns if column.overlap(phrase) > 0] for phrase in line.fragments)
    if any(_is_gutter(left, right) for own in met for left, right in combinations(own, 2)):
        return False
    for phrase in line.fragments:
        column = AlignedColumn(phrase.x0, phrase.x1, lines={line})
        for other in [other for other in columns if other.overlap(phrase) > 0]:
            columns.remove(other)
            column.absorb(other)
        columns.append(column)
    columns.sort(key=lambda column: column.x0)
    return True


def _is_gutter(left: AlignedColumn, right: AlignedColumn) -> bool:
    """A wide space in one line is none if it follows a list's number, or is in mid-sentence."""
    shared = left.lines & right.lines
    if len(shared) != 1:
        return bool(shared)
    pairs = ((a, b) for a, b in pairwise(shared.pop().fragments) if right.overlap(b) > 0 >= right.overlap(a))
    return not any(is_marker(a) or (b.span.text[0].islower() and b.x0 - a.x1 < 2 * a.size) for a, b in pairs)
