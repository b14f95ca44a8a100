"""Which lines head a table of words."""

from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import Region, TextLine, is_marker, overlap
from finnote_pipeline.tables.borderless.shapes import Shape
from finnote_pipeline.tables.borderless.words.strip import LARGER_TYPE, WRAP_GAP, PageStrip, gap, is_stressed, look

MAX_HEADER_LINES = 7  # headings that are centred in their row interleave
MAX_CORNER_LINES = 3
MAX_HEADING_WIDTH = 30.0  # ems
MAX_PLAIN_HEADING = 25  # letters of one that is set like the rows


def header_lines(strip: PageStrip, seed: int, floor: int) -> tuple[int, int | None]:
    """Where a table begins whose first line of several phrases is `seed`, and where its header ends, if it has one."""
    top = _first_line(strip, seed, floor)
    if seed > floor and _is_lone_heading(strip, seed - 1):
        return min(top, seed - 1), seed
    return top, _header_end(strip, top, seed)


def _is_lone_heading(strip: PageStrip, at: int) -> bool:
    """A table of two columns may head only its second."""
    line, row = strip.lines[at : at + 2]
    if len(line.fragments) > 1 or len(row.fragments) > 2 or not line.fragments[0].span.bold or is_stressed(row):
        return False
    return (
        line.x0 > row.fragments[0].x1
        and gap(line, row) < 2 * WRAP_GAP
        and bool(strip.bars.under(line.fragments[0], row.middle))
    )


def _first_line(strip: PageStrip, seed: int, floor: int) -> int:
    """Cells that are set on their last line, or in their middle, begin above the first line of several phrases."""
    top = seed
    while top > max(floor, seed - MAX_HEADER_LINES) and not strip.bar(top) and _begins_above(strip, top, seed):
        top -= 1
    return top


def _begins_above(strip: PageStrip, top: int, seed: int) -> bool:
    above, line = strip.lines[top - 1 : top + 1]
    phrases = strip.lines[seed].fragments
    if strip.is_blocked(top - 1) or above.size > LARGER_TYPE * line.size:
        return False
    if above.x0 > phrases[0].x1:
        if strip.bars.under(above.fragments[0], line.middle) or strip.is_opened(top - 1):
            return gap(above, line) < 2 * WRAP_GAP
        spans_none = all(len(_met(phrase, phrases)) < 2 for phrase in above.fragments)
        return spans_none and gap(above, line) < strip.wrap_gap(seed)
    first = above.fragments[0]
    is_alike = look(first)[1:] == look(phrases[0])[1:]  # in weight and size: one of its lines may be italic
    wraps = is_alike and abs(first.x0 - phrases[0].x0) < 2 * first.size
    is_narrow = first.x1 < min(phrases[1].x0, phrases[0].x1 + 4 * first.size)
    return is_narrow and (gap(above, line) < wraps * WRAP_GAP / 2 or strip.is_opened(top - 1))


def _header_end(strip: PageStrip, top: int, seed: int) -> int | None:
    """A header ends at a bar, or else where its bold or italic type does."""
    lines, stressed_end = strip.lines, seed
    for at in range(seed, min(seed + MAX_HEADER_LINES, len(lines) - 1)):
        line = lines[at]
        if strip.is_blocked(at) or any(p.x1 - p.x0 > MAX_HEADING_WIDTH * p.size for p in line.fragments):
            break
        if at > seed and not _goes_on_heading(lines[at - 1], line, lines[seed], is_boxed=strip.is_opened(top)):
            break
        if stressed_end == at and is_stressed(line):
            stressed_end += 1
        is_underlined = strip.is_underlined(at) and not (strip.is_opened(top) and line.x0 > lines[at + 1].x1)
        if (strip.is_closed(at) or is_underlined) and not _is_divided(line, lines[at + 1]):
            return at + 1
    if stressed_end > seed:
        return stressed_end
    if _stands_over_figures(lines[seed], lines[seed + 1 : seed + 3]):
        return seed + 1
    return _first_label(lines, seed)


def _first_label(lines: list[TextLine], seed: int) -> int | None:
    """Short headings beside an empty corner are a header in any type. It ends at the first line with a label."""
    corner = lines[seed].x0 - lines[seed].size
    near = range(seed + 1, min(seed + MAX_CORNER_LINES + 1, len(lines)))
    first = next((at for at in near if lines[at].fragments[0].x1 < corner), None)
    if first is None or gap(lines[first - 1], lines[first]) < gap(lines[first], lines[min(first + 1, len(lines) - 1)]):
        return None
    phrases = (phrase for line in lines[seed:first] for phrase in line.fragments)
    return first if all(phrase.x1 - phrase.x0 < MAX_HEADING_WIDTH * phrase.size / 2 for phrase in phrases) else None


def _stands_over_figures(line: TextLine, below: list[TextLine]) -> bool:
    """Words over a column of numbers, as "Age" is, head it however they are set."""
    figures = [
        phrase for other in below for phrase in other.fragments[other.x0 < line.fragments[0].x1 :] if phrase.is_figure
    ]
    has_digits = any(map(str.isdigit, line.folded))
    return not has_digits and any(
        _met(phrase, figures) and phrase.shape == Shape.WORDS for phrase in line.fragments[1:]
    )


def _goes_on_heading(above: TextLine, line: TextLine, seed: TextLine, *, is_boxed: bool) -> bool:
    is_first = line.x0 < seed.fragments[0].x1
    if is_stressed(seed) and not is_stressed(line):  # a unit or an explanation in light type is set close
        return gap(above, line) < WRAP_GAP / 2 and not is_first
    if is_stressed(line) and not is_stressed(seed) and len(line.fragments) > 1:
        return False
    if is_first and len(line.fragments) == 1:  # or it names a section
        return gap(above, line) < WRAP_GAP / (1 if is_boxed else 2)
    is_next_level = _is_divided(above, line) or not is_first or (is_boxed and len(line.fragments) > len(seed.fragments))
    return gap(above, line) < WRAP_GAP * (2 if is_next_level else 1)


def _is_divided(upper: TextLine, lower: TextLine) -> bool:
    """Whether a line has headings under those of the line above, as its type and their number show."""
    is_alike = is_stressed(upper) and all(look(phrase) == look(upper.fragments[-1]) for phrase in lower.fragments)
    is_more = len(lower.fragments) > len(upper.fragments) or lower.x0 > upper.fragments[0].x1
    return is_alike and is_more and len(lower.fragments) > 1


def heads_rows(strip: PageStrip, region: Region) -> bool:
    """Where every row has a bar under it, the first heads the others only if it is set or worded unlike them."""
    phrases = [phrase for line in region.header for phrase in line.fragments]
    if any(p.is_figure and not (is_marker(p) and p.folded[0] == "(") for p in phrases):
        return False
    if not any(letter.isalnum() for letter in phrases[-1].folded + phrases[len(phrases) // 2].folded):
        return False
    heading, first = region.header[-1].fragments[-1], strip.lines.index(region.body[0])
    below = [line.fragments[-1] for line in region.body if len(line.fragments) > 1]
    if sum(look(phrase) == look(heading) for phrase in below) <= len(below) / 2:
        return True
    has_corner = region.body[0].fragments[0].x1 < min(line.x0 for line in region.header)
    if has_corner or _stands_over_figures(region.header[-1], region.body[:2]):
        return True
    if not (strip.bar(first) or strip.is_underlined(first - 1)):
        return False
    if sum(strip.bar(at) is not None for at in range(first + 1, first + len(region.body))) < 2:
        return True
    is_filled = any(fill.contains(heading.centre, heading.middle) for fill in strip.bars.fills)
    is_plain = all(len(p.folded) < MAX_PLAIN_HEADING and not any(map(str.isdigit, p.folded)) for p in phrases)
    return is_plain and (is_filled or len(phrases) > 2)


def leaf_headings(header: list[TextLine]) -> list[Fragment]:
    """The lowest heading over each column."""
    leaves: list[Fragment] = []
    for line in reversed(header):
        leaves += [p for p in line.fragments if not _met(p, leaves) and not centred_over(p, header)]
    return sorted(leaves, key=lambda leaf: leaf.x0)


def centred_over(phrase: Fragment, header: list[TextLine]) -> list[Fragment]:
    """The two headings on a lower line between which a heading stands, if they have no other above them."""
    lowest = header[-1].fragments
    upper = [other for line in header[:-1] for other in line.fragments if other is not phrase]
    pair = [p for p in lowest if p.centre < phrase.centre][-1:] + [p for p in lowest if p.centre > phrase.centre][:1]
    is_between = len(pair) == 2 and phrase.y1 < header[-1].y0 and not _met(phrase, upper)
    is_wrapped = any(
        abs(p.x0 - phrase.x0) < 1 or abs(p.x1 - phrase.x1) < 1 or abs(p.centre - phrase.centre) < 2 for p in pair
    )
    return pair if is_between and not is_wrapped and not any(_met(p, upper) for p in pair) else []


def _met(phrase: Fragment, others: list[Fragment]) -> list[Fragment]:
    return [other for other in others if overlap(phrase.x0, phrase.x1, other.x0, other.x1) > 0]
