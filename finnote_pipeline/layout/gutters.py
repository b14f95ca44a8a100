"""Cut a page into its text columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Protocol, TypeVar

from finnote_pipeline.model.page import Rule

# Distances in points.
SPREAD_WIDTH = 1000.0  # a wider page may be two pages side by side
MIN_GUTTER = 7.0  # a justified line's spaces are narrower
MIN_COLUMN = 90.0  # a list's numbers are no column of text
OUTDENT = 32.0  # by which a note's number may hang left of its column
MAX_DEPTH = 6  # cuts within cuts


class Placed(Protocol):
    @property
    def x0(self) -> float: ...
    @property
    def x1(self) -> float: ...
    @property
    def y0(self) -> float: ...
    @property
    def y1(self) -> float: ...


Item = TypeVar("Item", bound=Placed)


def cut_at_gutters(
    items: list[Item],
    starts: Callable[[Item], bool],
    are_columns: Callable[[list[Item], list[Item]], bool],
    rules: Sequence[Rule] = (),
    depth: int = 0,
) -> list[list[Item]]:
    """Panes in reading order.

    A gutter is a blank strip that no rule crosses, left of an edge where several items that `starts` a column line up.
    `are_columns` judges what stands on its two sides.
    """
    if depth < MAX_DEPTH and len(items) > 3:
        for left, right, top in sorted(_blank_strips(items, starts, rules), key=lambda s: -len(s[0]) - len(s[1])):
            if are_columns(left, right):
                taken = {id(item) for item in left + right}
                rest = [item for item in items if id(item) not in taken]
                parts = (
                    [i for i in rest if i.y0 + i.y1 <= 2 * top],
                    left,
                    right,
                    [i for i in rest if i.y0 + i.y1 > 2 * top],
                )
                return [pane for part in parts for pane in cut_at_gutters(part, starts, are_columns, rules, depth + 1)]
    return [items] if items else []


def _blank_strips(
    items: list[Item], starts: Callable[[Item], bool], rules: Sequence[Rule]
) -> Iterator[tuple[list[Item], list[Item], float]]:
    low, high = min(item.x0 for item in items) + MIN_COLUMN, max(item.x1 for item in items) - MIN_COLUMN / 2
    edges = Counter(int(item.x0 / 2) * 2 for item in items if low < item.x0 < high and starts(item))
    for edge in sorted(edge for edge, count in edges.items() if count + edges.get(edge + 2, 0) > 1):
        # A column's headings and their numbers may hang to the left of its text.
        hanging = sorted({int(item.x0) for item in items if edge - OUTDENT < item.x0 < edge})
        for x in sorted({left - 1.0 for left in (*hanging[:1], *hanging[-1:], edge)}):
            for inside in _uncrossed(items, rules, x):
                left, right = [i for i in inside if i.x0 < x], [i for i in inside if i.x0 >= x]
                if left and any(item.x0 < edge + 4 for item in right):
                    yield left, right, min(item.y0 for item in inside)


def _uncrossed(items: list[Item], rules: Sequence[Rule], x: float) -> Iterator[list[Item]]:
    """The items of each stretch of the page in which nothing crosses x."""
    blocks = [(item.y0, item.y1) for item in items if item.x0 < x and item.x1 > x - MIN_GUTTER + 2]
    blocks += [(rule.at, rule.at) for rule in rules if rule.start < x - 3 * MIN_GUTTER and rule.end > x + MIN_GUTTER]
    top = -inf
    for y0, y1 in [*sorted(blocks), (inf, inf)]:
        if y0 - top > 2 * MIN_GUTTER:
            yield [item for item in items if top < item.y0 + 1 and item.y1 - 1 < y0]
        top = max(top, y1)
