"""The columns that a heading's underline, or the fill behind it, shows it to stand over."""

from bisect import bisect
from math import inf

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.headings import ColumnHeading
from finnote_pipeline.tables.borderless.pane import Pane, overlap

# Distances in ems.
UNDERLINE_REACH = 1.5
OVERHANG = 1.5  # a heading that sticks out further is not the rule's: it is the top of a highlighted column
RULE_BREAK = 2.5  # between the pieces of a rule that is drawn column by column


class DrawnSpans:
    def __init__(self, pane: Pane, columns: list[AlignedColumn], printed: list[ColumnHeading], body_top: float) -> None:
        self.pane, self.columns, self.body_top = pane, columns, body_top
        self.printed = printed  # the whole header, before any of it is placed

    def of(
        self, heading: ColumnHeading, line: list[ColumnHeading], lower: list[ColumnHeading]
    ) -> tuple[int, int] | None:
        """`line` has the headings beside it, and `lower` those of the lines below."""
        if self.columns[0].is_walled and (found := self._between_walls(heading)):
            return found
        others = [other for other in line if other is not heading]
        rule = self._underline(heading, others, lower)
        if (
            rule
            and (lower or self._is_placed_on(rule, heading))
            and (found := self._columns(rule.start, rule.end, others))
        ):
            return found
        behind = [
            Box(x0, y0, x1, y1)
            for x0, y0, x1, y1 in self.pane.page.fills
            if y0 < heading.middle < y1 < self.body_top and x0 - 1 < heading.x0 and heading.x1 < x1 + 1
        ]
        # A fill that reaches down behind other headings may be the whole header's.
        own = [box for box in behind if not any(box.contains(h.centre, h.middle) for h in lower)]
        found = self._columns(own[-1].x0, own[-1].x1, others) if own and lower else None
        return found if found and found[0] < found[1] else None

    def _between_walls(self, heading: ColumnHeading) -> tuple[int, int] | None:
        walls = self.pane.walls(heading.middle)
        at, edges = bisect(walls, heading.centre), [-inf, *walls, inf]
        covered = [index for index, column in enumerate(self.columns) if edges[at] < column.centre < edges[at + 1]]
        return (covered[0], covered[-1]) if covered and len(walls) > 2 else None

    def _is_placed_on(self, rule: Rule, heading: ColumnHeading) -> bool:
        """The last line of the longest heading stands alone on the rule that closes the whole header."""
        offsets = heading.centre - (rule.start + rule.end) / 2, heading.x1 - rule.end
        is_wrapped = any(h.is_over(heading) and abs(h.y1 - heading.y0) < h.size / 2 for h in self.printed)
        return not is_wrapped or min(map(abs, offsets)) < RULE_BREAK * heading.size

    def _columns(self, start: float, end: float, others: list[ColumnHeading]) -> tuple[int, int] | None:
        covered = [index for index, column in enumerate(self.columns) if start - 1 < column.centre < end + 1]
        if not covered or (covered[0] == 0 and not self.columns[0].is_numeric):
            return None
        return None if any(start < other.centre < end for other in others) else (covered[0], covered[-1])

    def _underline(
        self, heading: ColumnHeading, others: list[ColumnHeading], lower: list[ColumnHeading]
    ) -> Rule | None:
        below = [h for h in lower if h.y0 > heading.middle]
        floor = min((h.y1 for h in below if overlap(h.x0, h.x1, heading.x0, heading.x1) > 0), default=None)
        floor = floor or min((h.y1 for h in below), default=self.body_top + heading.size / 2)
        bottom = min(floor - heading.size / 2, heading.y1 + UNDERLINE_REACH * heading.size)
        slack = OVERHANG * heading.size
        for piece in self.pane.rules_between(heading.middle, bottom):
            if overlap(piece.start, piece.end, heading.x0, heading.x1) > 0:
                rule = self._whole_rule(piece, heading, others + lower)
                if rule.start - slack < heading.x0 and heading.x1 < rule.end + slack:
                    return rule
        return None

    def _whole_rule(self, rule: Rule, heading: ColumnHeading, others: list[ColumnHeading]) -> Rule:
        """A rule may be drawn column by column, or broken by a seal. Pieces under other headings are theirs."""
        others = [h for h in others if 0 < rule.at - h.y0 < 2.5 * h.size]
        pieces = self.pane.rules_between(rule.at - 1, rule.at + 1)
        pieces = [r for r in pieces if all(overlap(r.start, r.end, h.x0, h.x1) <= 0 for h in others)]
        runs = [(rule.start, rule.end)]
        for piece in sorted(pieces, key=lambda r: abs(r.start + r.end - 2 * heading.centre)):
            start, end = runs[-1]
            if overlap(start, end, piece.start, piece.end) > -RULE_BREAK * heading.size:
                runs.append((min(start, piece.start), max(end, piece.end)))
        # Of the runs that are centred alike, the widest.
        start, end = min(runs, key=lambda run: abs(sum(run) / 2 - heading.centre) - (run[1] - run[0]) / 20)
        return Rule(rule.at, start, end)
