"""Part neighbouring headings that are set so tightly that they were read as one."""

import re
from itertools import pairwise

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment, span_to_fragment

# Distances in ems.
FLUSH = 0.7
WORD_SPACE = 0.36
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
    if not cuts:
        return [fragment]
    pieces = [span.slice(start, stop) for start, stop in pairwise([0, *sorted(cuts), len(span.text)])]
    return [span_to_fragment(piece) for piece in pieces if piece.text]


def _possible_cuts(fragment: Fragment, is_lowest: bool) -> dict[int, float]:
    """Places in the text, each with the width of its gap."""
    text, edges = fragment.span.text, fragment.span.edges
    gaps = {m.start(): (edges[m.end()] - edges[m.start()]) / fragment.size for m in _BREAK.finditer(text)}
    if not is_lowest:
        return {at: gap for at, gap in gaps.items() if gap > WORD_SPACE or not gap}
    return dict.fromkeys(range(2, len(text) - 1), 0.0) | gaps if CJK.match(fragment.folded) else gaps
