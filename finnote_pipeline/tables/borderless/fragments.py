"""From spans to fragments: each is one whole number, or a run of words."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from msgspec.structs import replace

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.page import Span
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.borderless.shapes import CLOSER, FIGURES, Shape, is_opener, is_range, shape_of
from finnote_pipeline.tables.cells import is_superscript

# Distances in ems.
EDGE_SLACK = 0.45  # a closing bracket hangs this far past its column
COLUMN_REACH = 8.0  # up or down, to another number of the same column
WIDE_SPACE = 0.42  # more than a word space, even in justified text
CLOSER_REACH = 2.5  # US filings set ")" and "%" in cells of their own
MARK_REACH = 1.0  # from a number to its footnote mark
SIGN_REACH = 5.0  # from "US$" at the left of a wide column to its figure
REMARK_WIDTH = 16.0  # a longer text that starts with a number is a sentence

_LEADER = re.compile(r"(?: ?[.·…_]){4,} ?|…{2,}")
_GLUED = re.compile(
    r"(?<=,\d{3}\.\d\d)(?=[-(]?\d{1,3}[,.]\d\d)|(?<=\d\))(?=\(?\d{1,3},\d{3})|(?<=\d,\d{3})(?=\(?\d{1,3},\d{3})"
    r"|(?<=\d\))(?=\((?: |$))"  # Taiwan sets a bracket at its column's left edge, against the number before
)
_NEXT_CELLS_BRACKET = re.compile(r"[\u4e00-\u9fff）] ?\($")  # and against a long label
_LEADING_AMOUNT = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+(\.\d\d)?|\d+\.\d\d+%?) ")
_FOOTNOTE = re.compile(r"\([1-9a-hlsLS]\)")  # Hong Kong marks a holding long (L) or short (S)
_WITH_ASIDE = re.compile(r"-?[\d.]+%? (\(\d+\.\d+%?\)|\(\d+%\)|\(-?[\d.]+ ?[-–,] ?-?\d{1,2}(?:\.\d+)?\))")
_WORD = re.compile(r"\S+")
_HAS_DIGIT = re.compile(r"[\d$—–-]")

Ends = list[tuple[float, float]]  # the lower right corners of numbers, by x


@dataclass(slots=True, eq=False)
class Fragment:
    span: Span
    folded: str
    shape: Shape
    x0: float  # of a number's digits, without a currency sign that stands apart
    x1: float
    y0: float
    y1: float
    size: float
    is_figure: bool
    marks: list[Span] = field(default_factory=list)
    pieces: list[Span] = field(default_factory=list)  # of a wrapped number
    doubt: str = ""
    index: int = -1  # its node in the page's graph

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    def read_as_words(self) -> None:
        self.shape, self.is_figure, self.x0 = Shape.WORDS, False, self.span.x0

    @property
    def printed(self) -> list[Span]:
        return self.pieces or [self.span]

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2


def span_to_fragment(span: Span) -> Fragment:
    folded = fold(span.text)
    shape = shape_of(folded)
    return Fragment(span, folded, shape, span.x0, span.x1, span.y0, span.y1, span.size, shape in FIGURES)


def by_line(fragments: list[Fragment]) -> list[list[Fragment]]:
    by_span = {id(fragment.span): fragment for fragment in fragments}
    return [[by_span[id(span)] for span in line] for line in spans_to_lines([f.span for f in fragments])]


def spans_to_fragments(spans: list[Span]) -> list[Fragment]:
    """Fragments line by line, with leaders removed, tight numbers parted and signs joined to their numbers."""
    whole = [span_to_fragment(piece) for span in spans for piece in _without_leaders(span)]
    ends = sorted((x, fragment.y1) for fragment in whole if (x := _number_end(fragment)))
    openers = {id(line[0]) for line in spans_to_lines([fragment.span for fragment in whole])}
    parts = {id(part.span): part for f in whole for part in _split(f, ends, id(f.span) in openers)}
    fragments: list[Fragment] = []
    raised: list[Span] = []
    for line, below in pairwise([*spans_to_lines([part.span for part in parts.values()]), []]):
        if below and all(_is_raised_mark(span, below) for span in line):
            raised = line  # marks set so high that they make a line of their own
            continue
        joined = _join_signs([parts[id(span)] for span in line], ends)
        for mark in raised:
            next((f for f in reversed(joined) if f.x0 < mark.x0), joined[0]).marks.append(mark)
        fragments += joined
        raised = []
    return fragments


def _is_raised_mark(span: Span, below: list[Span]) -> bool:
    near = (other for other in below if other.x0 - other.size < span.x0 < other.x1 + 2 * other.size)
    return len(span.text) < 4 and any(span.y1 > o.y0 - span.size / 4 and is_superscript(span, o) for o in near)


def _number_end(fragment: Fragment) -> float | None:
    if fragment.shape in (Shape.AMOUNT, Shape.DASH):
        return fragment.x1
    leading = _LEADING_AMOUNT.match(fragment.span.text)
    return fragment.span.edges[leading.end() - 1] if leading else None


def _without_leaders(span: Span) -> list[Span]:
    if len(span.text) < 4 or not _LEADER.search(span.text):
        return [span] if span.text.strip() else []
    cuts = [0, *(at for match in _LEADER.finditer(span.text) for at in match.span()), len(span.text)]
    pieces = [span.slice(start, stop) for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
    return [piece for piece in pieces if piece.text]


def _split(fragment: Fragment, ends: Ends, opens_line: bool) -> list[Fragment]:
    span = fragment.span
    if _NEXT_CELLS_BRACKET.search(span.text) and _is_followed(span, ends):
        return [span_to_fragment(span.slice(*part)) for part in pairwise((0, len(span.text) - 1, len(span.text)))]
    if not _HAS_DIGIT.search(span.text) or (fragment.shape != Shape.WORDS and " " not in span.text):
        return [fragment]
    if is_range(fragment.folded):
        return [fragment]
    if _has_aside(fragment, ends):
        fragment.shape, fragment.is_figure = Shape.AMOUNT, True
        return [fragment]
    cuts = _cuts(fragment, ends, opens_line)
    if not cuts:
        return [fragment]
    pieces = [span.slice(start, stop) for start, stop in pairwise([0, *cuts, len(span.text)])]
    return [span_to_fragment(piece) for piece in pieces if piece.text]


def _has_aside(fragment: Fragment, ends: Ends) -> bool:
    """Statistics print a share or a range in the figure's own cell: 142 (71.0). A negative amount has a column."""
    span, found = fragment.span, _WITH_ASIDE.fullmatch(fragment.span.text)
    if not found or span.edges[found.start(1)] - span.edges[found.start(1) - 1] > WIDE_SPACE * span.size:
        return False
    return not _ends_column(span, len(span.text), ends)


def _cuts(fragment: Fragment, ends: Ends, opens_line: bool) -> list[int]:
    """Where a span holds several cells: numbers set tightly against each other, or against words."""
    span = fragment.span
    words = [word.span() for word in _WORD.finditer(span.text)]
    if fragment.shape != Shape.WORDS:  # "148 205" is one number only if nothing ends where its first group does
        plain = all(span.text[start:stop].isdigit() for start, stop in words)
        if words[0] == (0, 1) and fragment.folded[0] == "-" and _ends_column(span, 1, ends):
            return [1]  # the nil of the column before, and not a minus
        last = span.text[words[-1][0] :]
        if _FOOTNOTE.fullmatch(last) or CLOSER.fullmatch(last):
            return [words[-1][0]]
        return [stop for _, stop in words[:-1] if plain and _ends_column(span, stop, ends)]
    first = len(words)
    while first and _is_numeric(span.text[slice(*words[first - 1])]):
        first -= 1
    cuts = [match.start() for match in _GLUED.finditer(span.text)]
    if first < len(words):
        cuts += _cuts_after_label(span, words[first - 1 :], ends) if first else [start for start, _ in words[1:]]
    if first > 1 and not opens_line and _opens_with_figure(span, words, ends):
        cuts.append(words[0][1])
    return sorted(set(cuts))


def _cuts_after_label(span: Span, words: list[tuple[int, int]], ends: Ends) -> list[int]:
    """`words` are the label's last, then numbers. The first of those may be the label's own, as in "Level 1"."""
    cuts = [start for start, _ in words[1:]]
    (_, label_stop), (start, stop) = words[:2]
    wide = span.edges[start] - span.edges[label_stop] > WIDE_SPACE * span.size
    amounts = sum(shape_of(fold(span.text[slice(*word)])) == Shape.AMOUNT for word in words[1:])
    in_row = amounts > 1 or (
        (amounts or shape_of(fold(span.text[start:stop])) == Shape.DASH) and _is_followed(span, ends)
    )
    if span.text[start:stop] == "$" or ((wide or in_row) and _ends_column(span, stop, ends)):
        return cuts
    return cuts[1:] if amounts > 1 and _ends_column(span, len(span.text), ends) else []


def _opens_with_figure(span: Span, words: list[tuple[int, int]], ends: Ends) -> bool:
    """Whether a remark is set tightly after a number."""
    stop, rest = words[0][1], span.text[words[1][0] :]
    leading = _LEADING_AMOUNT.match(span.text)
    if (
        not (leading or shape_of(fold(span.text[:stop])) == Shape.AMOUNT)
        or span.x1 - span.x0 > REMARK_WIDTH * span.size
    ):
        return False
    is_spaced = span.edges[words[1][0]] - span.edges[stop] > WIDE_SPACE * span.size
    if vocabulary.words("borderless.suffixes").match(rest) or (
        rest[0].isascii() and rest[0].isalpha() and not is_spaced
    ):
        return False
    return bool(leading and leading[1]) or _ends_column(span, stop, ends)


def _is_numeric(word: str) -> bool:
    folded = fold(word)
    return shape_of(folded) in FIGURES or bool((is_opener(folded) and not folded.isalpha()) or CLOSER.fullmatch(folded))


def _ends_column(span: Span, stop: int, ends: Ends) -> bool:
    """Whether a number that stands alone, a little above or below, ends where this character does."""
    x, slack = span.edges[stop], EDGE_SLACK * span.size
    near = ends[bisect_left(ends, (x - slack, 0.0)) : bisect_right(ends, (x + slack, 0.0))]
    return any(span.size / 2 < abs(y - span.y1) < COLUMN_REACH * span.size for _, y in near)


def _is_followed(span: Span, ends: Ends) -> bool:
    return any(x > span.x1 and abs(y - span.y1) < span.size / 2 for x, y in ends)


def _join_signs(line: list[Fragment], ends: Ends) -> list[Fragment]:
    joined = line[:1]
    for fragment in line[1:]:
        last = joined[-1]
        gap = (fragment.x0 - (last.marks[-1] if last.marks else last.span).x1) / last.size
        if gap < MARK_REACH and _is_mark(fragment, last, ends):
            last.marks.append(fragment.span)
        elif fragment.is_figure and _is_sign_of_next(last, gap, opens_line=len(joined) == 1):
            joined[-1] = _joined(last, fragment, fragment)
            if len(joined) > 1 and joined[-2].folded == "(" and last.folded != "(":  # ( $ 933 )
                joined[-2:] = [_joined(joined[-2], joined[-1], joined[-1])]
        elif last.is_figure and gap < CLOSER_REACH and CLOSER.fullmatch(fragment.folded):
            joined[-1] = _joined(last, fragment, last)
        elif last.marks and gap < WIDE_SPACE and last.shape == fragment.shape == Shape.WORDS:
            joined[-1] = span_to_fragment(concatenated(last.span, " ", fragment.span, last.span))
            joined[-1].marks = last.marks
        else:
            joined.append(fragment)
    return joined


def _is_sign_of_next(fragment: Fragment, gap: float, *, opens_line: bool) -> bool:
    """A row of a table by currency may be called "US$", while a bare $ may stand far from its figure."""
    text = fragment.folded
    reach = MARK_REACH if text.isalpha() else SIGN_REACH if opens_line and text[:1].isalpha() else inf
    return gap < reach and is_opener(text)


def _is_mark(fragment: Fragment, last: Fragment, ends: Ends) -> bool:
    """A superscript, or a "(2)" that trails a number and stands in no column of amounts."""
    span = fragment.span
    trails = last.is_figure and _FOOTNOTE.fullmatch(fragment.folded) and fragment.x0 - last.x1 < 0.8 * last.size
    return is_superscript(span, last.span) or bool(trails and not _ends_column(span, len(span.text), ends))


def concatenated(a: Span, space: str, b: Span, like: Span) -> Span:
    edges = a.edges[: len(a.text) + len(space)] + b.edges
    return replace(like, text=a.text + space + b.text, x0=a.x0, x1=b.x1, edges=edges)


def _joined(left: Fragment, right: Fragment, number: Fragment) -> Fragment:
    span = concatenated(left.span, "", right.span, number.span)
    shape = Shape.DASH if number.shape == Shape.DASH else Shape.AMOUNT
    return Fragment(span, fold(span.text), shape, number.x0, number.x1, span.y0, span.y1, span.size, True, number.marks)
