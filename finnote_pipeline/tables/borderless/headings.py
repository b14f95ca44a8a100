"""A column heading, and the header rows that a table's headings make."""

from collections.abc import Callable
from dataclasses import dataclass

from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import overlap


@dataclass(slots=True, eq=False)
class ColumnHeading:
    fragments: list[Fragment]
    x0: float
    x1: float
    y0: float
    y1: float
    first: int = 0
    last: int = 0
    is_drawn: bool = False  # a rule or a fill shows its columns
    runs_on: bool = False  # into the line under it

    @classmethod
    def of(cls, fragment: Fragment) -> "ColumnHeading":
        return cls([fragment], fragment.x0, fragment.x1, fragment.y0, fragment.y1)

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def size(self) -> float:
        return self.fragments[0].size

    @property
    def text(self) -> str:
        return "".join(fragment.folded for fragment in self.fragments)

    @property
    def is_spanning(self) -> bool:
        return self.first < self.last

    def covers(self, column: int) -> bool:
        return self.first <= column <= self.last

    def meets(self, other: "ColumnHeading") -> bool:
        return self.first <= other.last and other.first <= self.last

    def is_over(self, other: "ColumnHeading") -> bool:
        """Or under it."""
        return self.x0 < other.x1 and other.x0 < self.x1

    def is_level_with(self, other: "ColumnHeading") -> bool:
        return overlap(self.y0, self.y1, other.y0, other.y1) > self.size / 3

    def absorb(self, other: "ColumnHeading") -> None:
        self.fragments += other.fragments
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.y0, self.y1 = min(self.y0, other.y0), max(self.y1, other.y1)


def without_clashes(line: list[ColumnHeading]) -> list[ColumnHeading]:
    """The headings of one line, with no column under two of them."""
    kept = line[:1]
    for heading in line[1:]:
        last = kept[-1]
        if heading.first > last.last:
            kept.append(heading)
        elif heading.last > last.last and heading.is_spanning:
            heading.first = last.last + 1
            kept.append(heading)
        elif last.first < heading.first:
            last.last = heading.first - 1
            kept.append(heading)
        else:
            last.absorb(heading)
    return kept


def stacked(
    headings: list[ColumnHeading], is_ruled_off: Callable[[ColumnHeading, ColumnHeading], bool]
) -> list[ColumnHeading]:
    """The headings, which come top to bottom, with the lines of a wrapped one joined."""
    stack: list[ColumnHeading] = []
    for heading in headings:
        above = next((other for other in reversed(stack) if other.meets(heading)), None)
        same = above and (above.first, above.last) == (heading.first, heading.last)
        if above and same and not is_ruled_off(above, heading):
            above.absorb(heading)
        else:
            stack.append(heading)
    return stack


def header_levels(headings: list[ColumnHeading]) -> dict[ColumnHeading, tuple[int, int]]:
    """Each heading's first header row, and the row after its last."""
    starts: dict[ColumnHeading, int] = {}
    for heading in headings:
        starts[heading] = max((row + 1 for other, row in starts.items() if heading.meets(other)), default=0)
    depth = max(starts.values(), default=0) + 1
    levels = {}
    for heading, start in starts.items():
        below = (row for other, row in starts.items() if row > start and heading.meets(other))
        levels[heading] = start, min(below, default=depth)
    return levels
