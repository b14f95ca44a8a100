"""From a page's rules to lattices: row and column edges, and which of their segments are drawn."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import product

from finnote_pipeline.model.page import Rule

# Distances in points.
TOUCH = 2.5  # word processors stop a rule this far short of the one that it meets
SNAP = 3.6  # the two lines of a double rule are one edge
OPEN_SIDE = 12.0  # rules that run further past the last one that they cross make a column with no outer border

Block = tuple[int, int, int, int]  # row, column, row span, column span


@dataclass
class Lattice:
    xs: list[float]
    ys: list[float]
    walls: set[tuple[int, int]]  # (row, column) with a rule on its left
    ceilings: set[tuple[int, int]]  # (row, column) with a rule above

    def blocks(self) -> tuple[list[Block], dict[tuple[int, int], Block]]:
        """The rectangles that the drawn segments enclose, and the one that each merged row and column is part of."""
        rows, columns, walls, ceilings = len(self.ys) - 1, len(self.xs) - 1, self.walls, self.ceilings
        merged: dict[tuple[int, int], Block] = {}
        found = []
        for row, column in product(range(rows), range(columns)):
            if (row, column) in merged:
                continue
            right, bottom = column + 1, row + 1
            while right < columns and (row, right) not in walls and (row, right) not in merged:
                right += 1
            while bottom < rows and (bottom, column) not in ceilings and self._is_open(bottom, column, right):
                bottom += 1
            found.append(block := (row, column, bottom - row, right - column))
            if bottom - row + right - column > 2:
                merged.update(dict.fromkeys(product(range(row, bottom), range(column, right)), block))
        return found, merged

    def divide_first_row(self, y: float) -> None:
        self.ys.insert(1, y)
        self.walls = {(row + 1, column) for row, column in self.walls} | {wall for wall in self.walls if not wall[0]}
        self.ceilings = {(row + bool(row), column) for row, column in self.ceilings}
        self.ceilings |= {(1, column) for column in range(len(self.xs) - 1)}

    def _is_open(self, row: int, left: int, right: int) -> bool:
        return not any((row, c) in self.ceilings or (c > left and (row, c) in self.walls) for c in range(left, right))


def rules_to_lattices(horizontals: list[Rule], verticals: list[Rule]) -> list[Lattice]:
    """One lattice for each set of rules that touch and have a vertical among them."""
    horizontals = sorted(horizontals, key=lambda rule: rule.at)
    heights = [rule.at for rule in horizontals]
    groups: list[tuple[set[int], list[Rule]]] = []
    for vertical in verticals:
        near = range(bisect_left(heights, vertical.start - TOUCH), bisect_right(heights, vertical.end + TOUCH))
        met = {i for i in near if horizontals[i].start - TOUCH <= vertical.at <= horizontals[i].end + TOUCH}
        if not met:
            continue
        members = [vertical]
        for group in [group for group in groups if not met.isdisjoint(group[0])]:
            groups.remove(group)
            met |= group[0]
            members += group[1]
        groups.append((met, members))
    return [_lattice([horizontals[i] for i in met], members) for met, members in groups]


def _lattice(horizontals: list[Rule], verticals: list[Rule]) -> Lattice:
    xs, ys = _edges(verticals, horizontals), _edges(horizontals, verticals)
    walls = {(along, edge) for edge, along in _drawn(verticals, xs, ys)}
    return Lattice(xs, ys, walls, set(_drawn(horizontals, ys, xs)))


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules stand, and where the crossing rules end if the table has no outer border."""
    edges: list[float] = []
    for at in sorted(rule.at for rule in rules):
        if not edges or at - edges[-1] > SNAP:
            edges.append(at)
    low, high = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [low] * (low < edges[0] - OPEN_SIDE) + edges + [high] * (high > edges[-1] + OPEN_SIDE)


def _drawn(rules: list[Rule], edges: list[float], crossing: list[float]) -> list[tuple[int, int]]:
    """(edge, segment) for each segment whose middle a rule covers."""
    middles = [(low + high) / 2 for low, high in zip(crossing, crossing[1:], strict=False)]
    return [
        (edge, segment)
        for rule in rules
        for edge in [bisect_right(edges, rule.at) - 1]
        for segment in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end))
    ]
