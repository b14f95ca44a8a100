"""The lines between the two ends of some bars, or those of a whole page, and how they are set."""

from itertools import pairwise

from finnote_pipeline.language import vocabulary
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import TextLine, overlap
from finnote_pipeline.tables.borderless.words.bars import SAME_EDGE, Bars

# Distances in ems.
WRAP_GAP = 0.75  # at most, between the lines of one cell
LOOSE_GAP = 1.5  # at most, where they are set loosely
PADDING = 0.13  # more than that gap varies by rounding
MAX_PADDING = 2.0  # between a line and the bar beside it
LARGER_TYPE = 1.17  # of a title, against the table's
FULL_BAR = 0.8  # of the text's width
NEAR_LINES = 8


def gap(upper: TextLine, lower: TextLine) -> float:
    return (lower.y0 - upper.y1) / min(upper.size, lower.size)


def is_stressed(line: TextLine) -> bool:
    return all(phrase.span.bold or "Italic" in phrase.span.font for phrase in line.fragments)


def look(phrase: Fragment) -> tuple[str, bool, int]:
    """A browser prints Chinese in many Type 3 fonts, whose names say nothing."""
    font = phrase.span.font
    return "" if font.startswith("Type3") else font, phrase.span.bold, round(2 * phrase.size)


class PageStrip:
    """A place between two lines is known by the index of the lower."""

    def __init__(self, lines: list[TextLine], bars: Bars, frame: list[Rule], taken: list[Box]) -> None:
        self.lines, self.bars, self.frame, self.taken = lines, bars, frame, taken

    def wrap_gap(self, at: int) -> float:
        """The most between two lines of one cell, near a line. Loosely set pages have no two lines close together."""
        near, limit = self.lines[max(at - NEAR_LINES, 0) : at + NEAR_LINES], LARGER_TYPE * self.lines[at].size
        gaps = (gap(upper, lower) for upper, lower in pairwise(near) if upper.size < limit)
        least = min((own for own in gaps if own > 0), default=0.0)
        return least + PADDING if WRAP_GAP - PADDING < least < LOOSE_GAP else WRAP_GAP

    def is_blocked(self, at: int) -> bool:
        """Whether a line is a table's caption, or runs past the frame."""
        line = self.lines[at]
        if self.frame and not self.frame[0].start - SAME_EDGE < line.x0 < line.x1 < self.frame[0].end + SAME_EDGE:
            return True
        named = [p for p in line.fragments if vocabulary.words("borderless.numbered_captions").match(p.folded)]
        return bool(named) and len(line.fragments) < 3 and not self._lists_tables(at)

    def _lists_tables(self, at: int) -> bool:
        """A column may refer to other tables by their numbers."""
        last = self.lines[at].fragments[-1]
        return len(self.lines[at].fragments) > 1 and len(last.folded) < 12 and last.folded[-1].isdigit()

    def bar(self, at: int) -> Rule | None:
        """The bar across the table at one place."""
        lines = self.lines
        top = lines[at - 1].middle if at else 0.0
        bottom = lines[at].middle if at < len(lines) else float("inf")
        if self.frame:
            return next((bar for bar in self.frame if top < bar.at < bottom), None)
        near = lines[max(at - 1, 0) : at + 1]
        x0, x1 = min(line.x0 for line in near), max(line.x1 for line in near)
        found = self.bars.between(top, bottom)
        return next((bar for bar in found if overlap(bar.start, bar.end, x0, x1) > FULL_BAR * (x1 - x0)), None)

    def is_closed(self, at: int) -> bool:
        """Whether a bar runs close under a line."""
        bar, line = self.bar(at + 1), self.lines[at]
        return bar is not None and bar.at - line.y1 < MAX_PADDING * line.size

    def is_opened(self, at: int) -> bool:
        """Whether a bar of the frame runs close above a line."""
        line = self.lines[at]
        top = max(line.y0 - MAX_PADDING * line.size, self.lines[at - 1].middle if at else 0.0)
        return any(top < bar.at < line.middle for bar in self.frame)

    def is_enclosed(self, at: int) -> bool:
        """Whether the frame goes on below a line."""
        return bool(self.frame) and self.frame[-1].at > self.lines[at].middle

    def is_underlined(self, at: int) -> bool:
        line = self.lines[at]
        bottom = min(line.y1 + line.size, self.lines[at + 1].middle)
        return len(line.fragments) > 1 and all(self.bars.under(phrase, bottom) for phrase in line.fragments)
