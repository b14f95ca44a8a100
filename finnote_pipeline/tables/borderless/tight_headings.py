"""Part neighbouring headings that are set so tightly that they were read as one."""

import re
from itertools import pairwise

from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.vocabulary import CJK, fold_in_place, words
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment, span_to_fragment
from finnote_pipeline.tables.borderless.headings import ColumnHeading

# Distances in ems.
FLUSH = 0.7  # a closing bracket hangs this far past its column
EXACT = 0.12  # between a heading's edge and its column's
WORD_SPACE = 0.36  # no font has a wider space
_PHRASE = re.compile(r"\([^()]*\)|^\d\d? [a-z]|^\S+ in (?:thousands|millions)$")  # in brackets, "13 weeks" or a unit
_BREAK = re.compile(r" |(?<=[)）日])(?=[\d(（])")


def part_heading(fragment: Fragment, met: list[AlignedColumn], is_lowest: bool) -> list[Fragment]:
    """`met` are the columns that it overlaps. Higher up, a heading may well span them, so it takes more to cut it."""
    span, slack = fragment.span, FLUSH * fragment.size
    gaps = _possible_cuts(fragment, is_lowest)
    cuts = set()
    for column, following in pairwise(met):
        flush = [at for at in gaps if abs(span.edges[at] - column.x1) < slack]
        between = [at for at in gaps if gaps[at] and column.x1 - slack < span.edges[at] < following.x0 + slack]
        if flush and (is_lowest or abs(fragment.x1 - met[-1].x1) < slack):
            cuts.add(min(flush, key=lambda at: abs(span.edges[at] - column.x1) - slack * bool(gaps[at])))
        elif between and is_lowest:
            cuts.add(max(between, key=gaps.__getitem__))
    return _pieces(fragment, list(cuts)) if cuts else [fragment]


def part_over_headings(fragment: Fragment, under: list[ColumnHeading | None]) -> list[Fragment]:
    """The upper lines of neighbours, each of which ends exactly where the line under it does. Otherwise none."""
    ends = sorted(
        {heading.x1 for heading in under if heading and not heading.is_spanning and not heading.text.isdigit()}
    )
    slack, edges = EXACT * fragment.size, fragment.span.edges
    if len(ends) < len(under) or abs(ends[-1] - fragment.x1) > slack:
        return []
    cuts = [at for at in _possible_cuts(fragment, True) for x in ends[:-1] if abs(edges[at] - x) < slack]
    return _pieces(fragment, cuts) if len(cuts) == len(ends) - 1 and not CJK.match(fragment.folded) else []


def _pieces(fragment: Fragment, cuts: list[int]) -> list[Fragment]:
    pieces = [fragment.span.slice(*part) for part in pairwise([0, *sorted(cuts), len(fragment.span.text)])]
    return [span_to_fragment(piece) for piece in pieces if piece.text]


def _possible_cuts(fragment: Fragment, is_lowest: bool) -> dict[int, float]:
    """Places in the text, each with the width of its gap."""
    text, edges = fragment.span.text, fragment.span.edges
    gaps = {m.start(): (edges[m.end()] - edges[m.start()]) / fragment.size for m in _BREAK.finditer(text)}
    if not is_lowest:
        return {at: gap for at, gap in gaps.items() if gap > WORD_SPACE or not gap}
    if CJK.match(fragment.folded):
        gaps = dict.fromkeys(range(2, len(text) - 1), 0.0) | gaps
    folded = fold_in_place(text)
    phrases = [(date.start, date.end) for date in find_dates(folded)]
    phrases += [match.span() for match in _PHRASE.finditer(folded)]
    phrases += [(match.start() - 1, match.end()) for match in words("borderless.joining_words").finditer(folded)]
    return {at: gap for at, gap in gaps.items() if gap > WORD_SPACE or not any(a < at < b for a, b in phrases)}
