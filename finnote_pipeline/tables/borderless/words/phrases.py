"""Lines of phrases. A phrase is what one cell prints on one line, with its bullet."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

from finnote_pipeline.tables.borderless.fragments import (
    COLUMN_REACH,
    WIDE_SPACE,
    Fragment,
    by_line,
    concatenated,
    span_to_fragment,
)
from finnote_pipeline.tables.borderless.pane import TextLine, fragments_to_line, is_marker
from finnote_pipeline.tables.borderless.shapes import BULLET, Shape

# Distances in ems.
BULLET_REACH = 2.6
MAX_RIVER = 4.0  # a space in a justified line of two or three words
MAX_WRAP_STEP = 1.5
FLUSH = 0.4  # points
MIN_EVEN_SPACES = 3

Starts = list[tuple[float, float]]  # where fragments begin, and at what height, by x


def fragments_to_phrases(fragments: list[Fragment]) -> list[TextLine]:
    starts = sorted((fragment.span.x0, fragment.middle) for fragment in fragments)
    lines = by_line([part for fragment in fragments for part in _parted(fragment, starts)])
    return [
        fragments_to_line(_join(line, [f for near in lines[max(at - 2, 0) : at + 3] for f in near], starts))
        for at, line in enumerate(lines)
    ]


def _begins_column(x: float, fragment: Fragment, starts: Starts) -> bool:
    flush = starts[bisect_left(starts, (x - FLUSH, 0.0)) : bisect_left(starts, (x + FLUSH, 0.0))]
    return sum(0 < abs(y - fragment.middle) < COLUMN_REACH * fragment.size for _, y in flush) > 1


def _is_river(last: Fragment, fragment: Fragment, near: list[Fragment], starts: Starts) -> bool:
    """A space of justified text may be as wide as a gutter, but the line above or below runs over it."""
    size = fragment.size
    if fragment.span.x0 - last.x1 > MAX_RIVER * size or _begins_column(fragment.span.x0, fragment, starts):
        return False
    return any(
        abs(other.middle - fragment.middle) < MAX_WRAP_STEP * size
        and other.span.x0 < last.x1
        and other.x1 > fragment.span.x0
        and abs(other.span.x0 - last.x0) < 2 * size
        and other.span.bold == fragment.span.bold
        for other in near
    )


def _parted(fragment: Fragment, starts: Starts) -> list[Fragment]:
    """Two cells that nearly touch are one span, with a wide space where the lines around it begin a column."""
    span, size = fragment.span, fragment.size
    spaces = sorted((span.edges[at + 1] - span.edges[at], at) for at, letter in enumerate(span.text) if letter == " ")
    if fragment.pieces or not spaces or spaces[-1][0] < max(WIDE_SPACE * size, 1.3 * spaces[0][0] * (len(spaces) > 1)):
        return [fragment]
    at = spaces[-1][1]
    if not _begins_column(span.edges[at + 1], fragment, starts) or _opens_item(span_to_fragment(span.slice(0, at))):
        return [fragment]
    left, right = span_to_fragment(span.slice(0, at)), span_to_fragment(span.slice(at, len(span.text)))
    right.marks, left.doubt, right.doubt = fragment.marks, fragment.doubt, fragment.doubt
    return [left, right]


def _join(line: list[Fragment], near: list[Fragment], starts: Starts) -> list[Fragment]:
    phrases: list[Fragment] = []
    justified = _justified(line, starts)
    for fragment in line:
        if phrases and (
            fragment in justified
            or _goes_on(phrases[-1], fragment, opens_line=len(phrases) == 1)
            or _is_river(phrases[-1], fragment, near, starts)
        ):
            last = phrases.pop()
            like = max(last.span, fragment.span, key=lambda span: len(span.text))
            phrase = span_to_fragment(concatenated(last.span, " ", fragment.span, like))
            phrase.pieces, phrase.marks = last.printed + fragment.printed, last.marks + fragment.marks
            phrase.doubt = last.doubt or fragment.doubt
            phrases.append(phrase)
        else:
            phrases.append(replace(fragment, x0=fragment.span.x0, x1=fragment.span.x1))
    return phrases


def _justified(line: list[Fragment], starts: Starts) -> list[Fragment]:
    """The words that follow a space of justified text: several spaces in a row are exactly as wide."""
    runs: list[list[tuple[float, Fragment]]] = []
    for last, fragment in pairwise(line):
        space = fragment.span.x0 - last.x1
        if not runs or abs(space - runs[-1][0][0]) > FLUSH:
            runs.append([])
        runs[-1].append((space, fragment))
    return [
        word
        for run in runs
        if len(run) >= MIN_EVEN_SPACES and any(word.span.text.islower() for _, word in run)
        if not all(_begins_column(word.span.x0, word, starts) for _, word in run)
        for space, word in run
        if space < MAX_RIVER * word.size
    ]


def _opens_item(fragment: Fragment) -> bool:
    return is_marker(fragment) and not fragment.folded[-1].isdigit()


def _goes_on(last: Fragment, fragment: Fragment, *, opens_line: bool) -> bool:
    """A number that opens a line may be a column of its own. One further right numbers a list in a cell."""
    gap = (fragment.span.x0 - max([last.x1, *(mark.x1 for mark in last.marks)])) / fragment.size
    if last.is_figure and fragment.is_figure:
        return False
    # Further right, a star is a footnote's mark in a column of its own.
    is_item = BULLET.fullmatch(last.folded) if opens_line else _opens_item(last) and last.folded != "*"
    return gap < (BULLET_REACH if is_item and fragment.shape == Shape.WORDS else WIDE_SPACE)
