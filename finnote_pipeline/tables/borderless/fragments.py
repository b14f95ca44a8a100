"""From spans to fragments: each is one whole number, or a run of words."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise

from msgspec.structs import replace

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.page import Span
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.cells import is_superscript

# Distances in ems.
EDGE_SLACK = 0.45
COLUMN_REACH = 8.0
WIDE_SPACE = 0.42
CLOSER_REACH = 2.5
MARK_REACH = 1.0
REMARK_WIDTH = 16.0

_CURRENCY = r"(?:(?:[a-z]{1,2})?\$|[£€¥]|rmb)"
_DIGITS = r"(?:\d{1,3}(?:[,.'] ?\d{2,3})+(?:[.,]\d+)?|\d{1,3}(?: \d{3})+(?:,\d+)?|\d+(?:[.,]\d+)?|\.\d+)"
_SIGN = re.compile(rf"{_CURRENCY} ?\(?|\(")
_CLOSER = re.compile(r"\)? ?%\)?|\)")
_DASH = re.compile(rf"{_CURRENCY}? ?\(?[-/_]{{1,4}}\)? ?%?")
_YEAR = re.compile(r"(?:19[89]|20[0-6])\d(?: ?\*+| ?\(\w\))?|(?:hk|us|rmb)?[$£€]? ?'?000|\d\d?\.\d\d?\.(?:19|20)\d\d")
_SERIAL = re.compile(r"\(?\d{1,2}\)?|\d{1,2}\.\d{1,2}")
_BROKEN = re.compile(r"[-(]?\d{1,3}(?:,\d{3})*(?:,\d{0,2}|,\d{3}\.)|[\d,]*\.\d\d\)?|,[\d,]+")
_LEADER = re.compile(r"(?: ?[.·…_]){4,} ?|…{2,}")
_GLUED = re.compile(
    r"(?<=,\d{3}\.\d\d)(?=[-(]?\d{1,3}[,.]\d\d)|(?<=\d\))(?=\(?\d{1,3},\d{3})|(?<=\d,\d{3})(?=\(?\d{1,3},\d{3})"
)
_LEADING_AMOUNT = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+(\.\d\d)?|\d+\.\d\d%?) ")
_RANGE = re.compile(r"[\d.]+%? [-–—] [\d.]+%?")
_FOOTNOTE = re.compile(r"\([1-9a-h]\)")
_WORD = re.compile(r"\S+")
_HAS_DIGIT = re.compile(r"[\d$—–-]")
NUMBERING = re.compile(
    r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4}|[一二三四五六七八九十]{1,3})[).、]|\d{1,2}(?:\.\d{1,2})*(?= |$)"
)
HAS_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d,])|二[零〇]..年")
BULLET = re.compile(r"[-•·*●■▪\uf000-\uf8ff]")


Ends = list[tuple[float, float]]  # the lower right corners of numbers, by x


class Kind(IntEnum):
    WORDS = 0
    AMOUNT = 1
    SERIAL = 2  # a small number: an amount, a note reference or a heading's number
    DASH = 3
    NIL = 4
    YEAR = 5


FIGURES = frozenset([Kind.AMOUNT, Kind.SERIAL, Kind.DASH])


@dataclass(slots=True, eq=False)
class Fragment:
    span: Span
    folded: str
    kind: Kind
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

    @property
    def printed(self) -> list[Span]:
        return self.pieces or [self.span]

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2


@cache
def _amount_pattern() -> re.Pattern[str]:
    suffix = vocabulary.words("borderless.suffixes").pattern
    prefix = vocabulary.words("borderless.prefixes").pattern
    lead = rf"[-+(<>]? ?(?:{_CURRENCY}|{prefix})? ?[-(]? ?"
    term = rf"\d+\.\d+ ?(?:{vocabulary.words('borderless.terms').pattern})"
    return re.compile(rf"{term}|{lead}{_DIGITS} ?%? ?\)? ?(?:%|{suffix})?\)?(?: ?[*#]+| ?\([a-z1-9]\))?")


@lru_cache(maxsize=1 << 15)
def kind_of(folded: str) -> Kind:
    if len(folded) > 32:
        return Kind.WORDS
    if _YEAR.fullmatch(folded):
        return Kind.YEAR
    if _SERIAL.fullmatch(folded):
        return Kind.SERIAL
    if _amount_pattern().fullmatch(folded) or _BROKEN.fullmatch(folded):
        return Kind.AMOUNT
    if _DASH.fullmatch(folded):
        return Kind.DASH
    return Kind.NIL if vocabulary.words("borderless.nil").fullmatch(folded) else Kind.WORDS


def ends_open(folded: str) -> bool:
    """Whether the text ends in a word that cannot end a label."""
    ending = vocabulary.words("borderless.open_endings")
    return any(match.end() == len(folded) for match in ending.finditer(folded, max(len(folded) - 12, 0)))


def span_to_fragment(span: Span) -> Fragment:
    folded = fold(span.text)
    kind = kind_of(folded)
    return Fragment(span, folded, kind, span.x0, span.x1, span.y0, span.y1, span.size, kind in FIGURES)


def spans_to_fragments(spans: list[Span]) -> list[Fragment]:
    """Fragments line by line, with leaders removed, tight numbers parted and signs joined to their numbers."""
    whole = [span_to_fragment(piece) for span in spans for piece in _without_leaders(span)]
    ends = sorted((x, fragment.y1) for fragment in whole if (x := _number_end(fragment)))
    openers = {id(line[0]) for line in spans_to_lines([fragment.span for fragment in whole])}
    parts = {id(part.span): part for f in whole for part in _split(f, ends, id(f.span) in openers)}
    fragments: list[Fragment] = []
    for line in spans_to_lines([part.span for part in parts.values()]):
        fragments += _join_signs([parts[id(span)] for span in line], ends)
    return fragments


def _number_end(fragment: Fragment) -> float | None:
    if fragment.kind in (Kind.AMOUNT, Kind.DASH):
        return fragment.x1
    leading = _LEADING_AMOUNT.match(fragment.span.text)
    is_short = fragment.x1 - fragment.x0 < REMARK_WIDTH * fragment.size
    return fragment.span.edges[leading.end() - 1] if leading and is_short else None


def _without_leaders(span: Span) -> list[Span]:
    if len(span.text) < 4 or not _LEADER.search(span.text):
        return [span] if span.text.strip() else []
    cuts = [0, *(at for match in _LEADER.finditer(span.text) for at in match.span()), len(span.text)]
    pieces = [span.slice(start, stop) for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
    return [piece for piece in pieces if piece.text]


def _split(fragment: Fragment, ends: Ends, opens_line: bool) -> list[Fragment]:
    span = fragment.span
    if not _HAS_DIGIT.search(span.text) or (fragment.kind != Kind.WORDS and " " not in span.text):
        return [fragment]
    if _RANGE.fullmatch(span.text):
        return [fragment]
    cuts = _cuts(fragment, ends, opens_line)
    if not cuts:
        return [fragment]
    pieces = [span.slice(start, stop) for start, stop in pairwise([0, *cuts, len(span.text)])]
    return [span_to_fragment(piece) for piece in pieces if piece.text]


def _cuts(fragment: Fragment, ends: Ends, opens_line: bool) -> list[int]:
    """Where a span holds several cells: numbers set tightly against each other, or against words."""
    span = fragment.span
    words = [word.span() for word in _WORD.finditer(span.text)]
    if fragment.kind != Kind.WORDS:  # "148 205" is one number only if nothing ends where its first group does
        plain = all(span.text[start:stop].isdigit() for start, stop in words)
        if words[0] == (0, 1) and _DASH.fullmatch(fragment.folded[0]) and _ends_column(span, 1, ends):
            return [1]  # the nil of the column before, and not a minus
        last = span.text[words[-1][0] :]
        if _FOOTNOTE.fullmatch(last) or _CLOSER.fullmatch(last):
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
    amounts = sum(kind_of(fold(span.text[slice(*word)])) == Kind.AMOUNT for word in words[1:])
    in_row = amounts > 1 or ((amounts or _DASH.fullmatch(fold(span.text[start:stop]))) and _is_followed(span, ends))
    if span.text[start:stop] == "$" or ((wide or in_row) and _ends_column(span, stop, ends)):
        return cuts
    return cuts[1:] if amounts > 1 and _ends_column(span, len(span.text), ends) else []


def _opens_with_figure(span: Span, words: list[tuple[int, int]], ends: Ends) -> bool:
    """Whether a remark is set tightly after a number."""
    stop, rest = words[0][1], span.text[words[1][0] :]
    leading = _LEADING_AMOUNT.match(span.text)
    if not (leading or kind_of(fold(span.text[:stop])) == Kind.AMOUNT) or span.x1 - span.x0 > REMARK_WIDTH * span.size:
        return False
    is_spaced = span.edges[words[1][0]] - span.edges[stop] > WIDE_SPACE * span.size
    if vocabulary.words("borderless.suffixes").match(rest) or (
        rest[0].isascii() and rest[0].isalpha() and not is_spaced
    ):
        return False
    return bool(leading and leading[1]) or _ends_column(span, stop, ends)


def _is_numeric(word: str) -> bool:
    folded = fold(word)
    return kind_of(folded) in FIGURES or bool(_SIGN.fullmatch(folded) or _CLOSER.fullmatch(folded))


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
        elif fragment.is_figure and _SIGN.fullmatch(last.folded):
            joined[-1] = _joined(last, fragment, fragment)
        elif last.is_figure and gap < CLOSER_REACH and _CLOSER.fullmatch(fragment.folded):
            joined[-1] = _joined(last, fragment, last)
        elif last.marks and gap < WIDE_SPACE and last.kind == fragment.kind == Kind.WORDS:
            joined[-1] = span_to_fragment(_concatenated(last.span, " ", fragment.span, last.span))
            joined[-1].marks = last.marks
        else:
            joined.append(fragment)
    return joined


def _is_mark(fragment: Fragment, last: Fragment, ends: Ends) -> bool:
    """A superscript, or a "(2)" that trails a number and stands in no column of amounts."""
    span = fragment.span
    trails = last.is_figure and _FOOTNOTE.fullmatch(fragment.folded) and fragment.x0 - last.x1 < 0.8 * last.size
    return is_superscript(span, last.span) or bool(trails and not _ends_column(span, len(span.text), ends))


def _concatenated(a: Span, space: str, b: Span, like: Span) -> Span:
    edges = a.edges[: len(a.text) + len(space)] + b.edges
    return replace(like, text=a.text + space + b.text, x0=a.x0, x1=b.x1, edges=edges)


def _joined(left: Fragment, right: Fragment, number: Fragment) -> Fragment:
    span = _concatenated(left.span, "", right.span, number.span)
    kind = Kind.DASH if number.kind == Kind.DASH else Kind.AMOUNT
    return Fragment(span, fold(span.text), kind, number.x0, number.x1, span.y0, span.y1, span.size, True, number.marks)
