"""One text column of a page, as lines of fragments among rules and fills."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from finnote_pipeline.language import vocabulary
from finnote_pipeline.model.page import Page, Rule
from finnote_pipeline.tables.borderless.fragments import Fragment, by_line
from finnote_pipeline.tables.borderless.predictions import Predictions
from finnote_pipeline.tables.borderless.shapes import BULLET, NUMBERING, Shape

TIGHT = 1.35  # steps between lines that belong together
MIN_JUSTIFIED_WORDS = 5  # a justified line's wide spaces part its words as if they were cells
MAX_NUMBERING_GAP = 5.0  # ems from a heading's number to its title
_SENTENCE_END = re.compile(r"(?:[a-z]{4}\.|\)\.|\d\.)$")


@dataclass(slots=True, eq=False)
class TextLine:
    fragments: list[Fragment]
    figures: list[Fragment]
    is_numbered: bool
    x0: float
    x1: float
    y0: float
    y1: float
    size: float

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def folded(self) -> str:
        return " ".join(fragment.folded for fragment in self.fragments)

    @property
    def is_justified(self) -> bool:
        """Whether it is a line of a sentence whose words are set far apart, all by the same gap."""
        if len(self.fragments) < MIN_JUSTIFIED_WORDS or not any(f.span.text.islower() for f in self.fragments):
            return False
        gaps = [b.x0 - a.x1 for a, b in pairwise(self.fragments)]
        return max(gaps) - min(gaps) < 0.15 * self.size and len({f.folded for f in self.fragments}) > len(gaps) - 2

    @property
    def ends_sentence(self) -> bool:
        last = self.fragments[-1].folded
        return last.endswith("。") or (last.count(" ") > 2 and _SENTENCE_END.search(last) is not None)


@dataclass(slots=True)
class Region:
    header: list[TextLine]
    body: list[TextLine]
    below: list[TextLine]  # lines that may finish the last row's label

    @property
    def fragments(self) -> list[Fragment]:
        return [fragment for line in self.header + self.body for fragment in line.fragments]


def fragments_to_line(fragments: list[Fragment]) -> TextLine:
    first = fragments[0]
    figures: list[Fragment] = []
    for fragment, after in zip_longest(fragments, fragments[1:]):
        if fragment.is_figure and (figures or not _introduces(fragment, after, first)):
            figures.append(fragment)
    y0, y1 = min(f.y0 for f in fragments), max(f.y1 for f in fragments)
    numbered = NUMBERING.match(first.folded) is not None and first not in figures[:1]
    size = max(f.size for f in fragments)
    return TextLine(fragments, figures, numbered, first.x0, max(f.x1 for f in fragments), y0, y1, size)


def _introduces(figure: Fragment, after: Fragment | None, first: Fragment) -> bool:
    """Whether what looks like a figure is the number or bullet of the words after it."""
    if after is None or after.shape != Shape.WORDS:
        return False
    near = after.x0 - figure.x1 < (MAX_NUMBERING_GAP if figure is first else 1.6) * figure.size
    return (figure.shape == Shape.SERIAL and (near or figure is first)) or (near and is_marker(figure))


def is_marker(fragment: Fragment) -> bool:
    return bool(NUMBERING.fullmatch(fragment.folded) or BULLET.fullmatch(fragment.folded))


def is_caption(fragments: list[Fragment]) -> bool:
    return vocabulary.words("borderless.captions").search(" ".join(f.folded for f in fragments)) is not None


def is_unit_line(line: TextLine) -> bool:
    return len(line.fragments) == 1 and vocabulary.words("borderless.unit_lines").match(line.folded) is not None


def overlap(a0: float, a1: float, b0: float, b1: float) -> float:
    return (a1 if a1 < b1 else b1) - (a0 if a0 > b0 else b0)


class Pane:
    def __init__(self, page: Page, fragments: list[Fragment], predictions: Predictions) -> None:
        self.page, self.predictions = page, predictions
        self.lines = [fragments_to_line(line) for line in by_line(fragments)]
        self.x0, self.x1 = min(f.x0 for f in fragments), max(f.x1 for f in fragments)
        rules = [rule for rule in page.horizontals if rule.end > self.x0 and rule.start < self.x1]
        self._rules = sorted(rules, key=lambda rule: rule.at)
        self._heights = [rule.at for rule in self._rules]
        self.leading = _leading(self.lines)

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        return self._rules[bisect_left(self._heights, top) : bisect_right(self._heights, bottom)]

    def walls(self, y: float) -> list[float]:
        """The vertical rules at one height, left to right."""
        return sorted(r.at for r in self.page.verticals if r.start < y < r.end and self.x0 < r.at < self.x1)

    def is_ruled(self, top: float, bottom: float, x0: float, x1: float) -> bool:
        """Whether a rule between two heights runs along most of a stretch."""
        return any(overlap(r.start, r.end, x0, x1) > 0.6 * (x1 - x0) for r in self.rules_between(top, bottom))

    def steps(self, upper: TextLine, lower: TextLine) -> float:
        """The distance between two lines, where 1 is the step from one line of running text to the next."""
        return (lower.middle - upper.middle) / (self.leading * max(upper.size, lower.size))


def _leading(lines: list[TextLine]) -> float:
    """The usual step between lines in ems. Loose spacing and condensed type both make it large."""
    steps = sorted((b.middle - a.middle) / a.size for a, b in pairwise(lines))
    steps = [step for step in steps if step > 0.95]
    return min(max(steps[len(steps) // 3], 1.2), 2.4) if steps else 1.2
