"""Tell running text from short entries by its shape."""

from itertools import pairwise

from finnote_pipeline.model.page import Span

# Distances in ems.
MIN_LINE_WIDTH = 11.0
MAX_LINE_STEP = 2.2  # allows for double spacing
FIRST_LINE_INDENT = 2.5  # Chinese paragraphs indent by two
FULL_SHARE = 0.8  # of the line before it that a line in mid-paragraph reaches


def paragraph_lines(spans: list[Span]) -> list[Span]:
    """The long spans that stand right above or below another of much the same extent."""
    long = sorted((s for s in spans if s.x1 - s.x0 > MIN_LINE_WIDTH * s.size), key=lambda s: (s.x0 // 120, s.y1))
    found: dict[int, Span] = {}
    for a, b in pairwise(long):
        narrow, wide = sorted((a.x1 - a.x0, b.x1 - b.x0))
        flush = -0.3 * a.size < a.x0 - b.x0 < FIRST_LINE_INDENT * a.size
        if flush and 0 < b.y1 - a.y1 < MAX_LINE_STEP * a.size and narrow > FULL_SHARE * wide:
            found[id(a)], found[id(b)] = a, b
    return list(found.values())
