"""The level edges that a reader sees on a page: its rules, and where a shaded band begins or ends."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Page, Rule
from finnote_pipeline.pages.drawings import join_segments
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import overlap

# Distances in points.
MAX_BREAK = 20.0  # a rule may be left out in each gutter
MAX_STUB_BREAK = 60.0  # or in a column of marks too
SAME_EDGE = 4.0  # between the ends of two bars of one table, or the lines of a double rule
UNDERLINE_DROP = 0.8  # under the foot of the letters
MIN_FRAME = 120.0  # a shorter rule stands under a heading or a total
MAX_FRAMES = 16  # each is searched for tables, and a chart may draw hundreds
MAX_FILLS = 1500  # a page with more is a map or a traced picture


class Bars:
    def __init__(self, page: Page) -> None:
        self.fills = [Box(*fill) for fill in page.fills] if len(page.fills) <= MAX_FILLS else []
        edges = _edges(self.fills)
        self.pieces = join_segments([(rule.at, rule.start, rule.end) for rule in page.horizontals] + edges)
        segments = [(rule.at, rule.start, rule.end) for rule in _without_underlines(page)] + edges
        self.whole = sorted(_with_stubs(join_segments(segments, MAX_BREAK)), key=lambda bar: bar.at)
        self._heights = [bar.at for bar in self.whole]

    def between(self, top: float, bottom: float) -> list[Rule]:
        return self.whole[bisect_left(self._heights, top) : bisect_right(self._heights, bottom)]

    def under(self, phrase: Fragment, bottom: float) -> Rule | None:
        """The first unbroken piece between a phrase and a lower height."""
        found = (bar for bar in self.pieces if phrase.middle < bar.at < bottom and bar.start < phrase.centre < bar.end)
        return next(found, None)

    def frames(self) -> list[list[Rule]]:
        """The bars that have both ends in common, the widest first."""
        frames: list[list[Rule]] = []
        for bar in (bar for bar in self.whole if bar.end - bar.start > MIN_FRAME):
            same = (f for f in frames if max(abs(f[0].start - bar.start), abs(f[0].end - bar.end)) < SAME_EDGE)
            if (frame := next(same, None)) is None:
                frames.append([bar])
            else:
                frame.append(bar)
        fullest = sorted(frames, key=len, reverse=True)[:MAX_FRAMES]
        return sorted(fullest, key=lambda frame: frame[0].start - frame[0].end)


def _with_stubs(bars: list[Rule]) -> list[Rule]:
    """The short rule under a narrow first column belongs to the one bar level with it, even a little way off."""
    joined = []
    for _, group in groupby(bars, lambda bar: round(bar.at)):
        first, *others = level = list(group)
        is_stub = len(others) == 1 and first.end - first.start < MIN_FRAME < others[0].end - others[0].start
        is_near = is_stub and others[0].start - first.end < MAX_STUB_BREAK
        joined += [Rule(first.at, first.start, others[0].end)] if is_near else level
    return joined


def _without_underlines(page: Page) -> list[Rule]:
    """A link is underlined from its first letter to its last, closer than a cell's rule could be."""
    spans = sorted(page.spans, key=lambda span: span.y1)
    feet = [span.y1 for span in spans]

    def is_underline(rule: Rule) -> bool:
        over = spans[bisect_left(feet, rule.at - UNDERLINE_DROP) : bisect_right(feet, rule.at + SAME_EDGE)]
        covered = sum(max(overlap(span.x0, span.x1, rule.start, rule.end), 0.0) for span in over)
        return covered > 0.85 * (rule.end - rule.start)

    return [rule for rule in page.horizontals if not is_underline(rule)]


def _edges(fills: list[Box]) -> list[tuple[float, float, float]]:
    """Word processors shade each line of a cell again, within or beside a fill as tall as the cell. No edge shows."""
    heights = {y for fill in fills for y in (fill.y0, fill.y1)}
    taller = {y: [fill for fill in fills if fill.y0 + 1 < y < fill.y1 - 1] for y in heights}
    return [
        (y, x0, x1)
        for x0, y0, x1, y1 in fills
        for y in (y0, y1)
        if not any(x0 - MAX_BREAK < other.x0 and other.x1 < x1 + MAX_BREAK for other in taller[y])
    ]
