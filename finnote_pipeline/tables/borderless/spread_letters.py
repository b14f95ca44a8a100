"""Regroup Chinese whose letters are spread over the width of their cell, as Taiwanese accounts set their headings.

The gap inside a heading is then wider than that between two, and only the rules show where each begins.
"""

from bisect import bisect
from functools import partial
from itertools import groupby, pairwise

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.tables.borderless.fragments import concatenated

# Distances in ems.
UNDERLINE_REACH = 3.4  # from the first of a heading's three lines
UNEVEN = 1.6  # times the other gaps: two headings whose underlines touch
FLUSH = 1.0  # from the first and last letters to the ends of their cell


def gather_spread_letters(page: Page, spans: list[Span]) -> list[Span]:
    if not any(map(_is_spread, spans)):
        return spans
    gathered: list[Span] = []
    for line in spans_to_lines(spans):
        cells = _cells(page, line, any(map(_is_spread, line)))
        edges = [edge for cell in cells for edge in cell]
        pieces = [piece for span in line for piece in _cut(span, cells)]
        for at, group in groupby(pieces, partial(_place, edges)):
            inside = list(group)
            gathered += _joined(inside, cells[at // 2]) if at % 2 else inside
    return gathered


def _place(edges: list[float], span: Span) -> int:
    """Odd inside a cell, and even between two."""
    return bisect(edges, (span.x0 + span.x1) / 2)


def _is_spread(span: Span) -> bool:
    return CJK.match(span.text.lstrip("（） ")) is not None and (len(span.text) == 1 or span.text[1] == " ")


def _cells(page: Page, line: list[Span], is_spread: bool) -> list[tuple[float, float]]:
    """The stretches of the line between two vertical rules, or else over one underline."""
    y, em = line[0].y1, line[0].size
    walls = sorted({rule.at for rule in page.verticals if rule.start < y - em / 2 < rule.end})
    if len(walls) > 2:
        return list(pairwise(walls))
    if not is_spread:
        return []
    under = [rule for rule in page.horizontals if -em / 4 < rule.at - y < UNDERLINE_REACH * em]
    first = min((rule.at for rule in under), default=0.0)
    return sorted((rule.start, rule.end) for rule in under if rule.at - first < 1)


def _cut(span: Span, cells: list[tuple[float, float]]) -> list[Span]:
    """At each space where one cell ends and the next begins, and at each vertical rule between two letters."""
    spaces = [at for at, letter in enumerate(span.text) if letter == " "]
    between = [(end + start) / 2 for (_, end), (start, _) in pairwise(cells)]
    cuts = [at for at in spaces if any(span.edges[at] - 1 < x < span.edges[at + 1] + 1 for x in between)]
    if CJK.search(span.text):
        walls = [end for (_, end), (start, _) in pairwise(cells) if end == start]
        tight = (at for at in range(1, len(span.text)) if not any(map(str.isascii, span.text[at - 1 : at + 1])))
        cuts = sorted(cuts + [at for at in tight if any(abs(span.edges[at] - x) < span.size / 3 for x in walls)])
    return [span.slice(*part) for part in pairwise([0, *cuts, len(span.text)])] if cuts else [span]


def _joined(spans: list[Span], cell: tuple[float, float]) -> list[Span]:
    slack = FLUSH * spans[0].size
    fills = spans[0].x0 - cell[0] < slack and cell[1] - spans[-1].x1 < slack
    letters = sum(_is_spread(span) or len(span.text) < 3 for span in spans)  # as in （ 註 1 ）
    if not fills or letters <= len(spans) / 2 or not any(map(_is_spread, spans)):
        return spans
    whole = spans[0]
    for span in spans[1:]:
        whole = concatenated(whole, " ", span, whole)
    gaps = [whole.edges[at + 1] - whole.edges[at] for at, letter in enumerate(whole.text) if letter == " "]
    is_even = max(gaps, default=0) < UNEVEN * min(gaps, default=1) or not whole.text.replace(" ", "").isalpha()
    return [whole] if is_even else spans
