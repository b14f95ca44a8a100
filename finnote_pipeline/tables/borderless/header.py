"""Give each piece of a table's header the columns that it stands over."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product, takewhile
from math import inf

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.model.page import Rule
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import Pane, TextLine, is_unit_line, overlap
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR, Shape
from finnote_pipeline.tables.borderless.tight_headings import part_heading

# Distances in ems.
ALIGNED = 0.7
OFF_CENTRE = 2.0
SPACED_LETTERS = 2.6
RULE_BREAK = 2.5

DENSE_SHARE = 0.55  # a line with headings for this many of the columns has none over a group
SPAN_ODDS = 4.0  # how sure the network must be, in log odds, to change the columns of a heading


@dataclass(slots=True, eq=False)
class ColumnHeading:
    fragments: list[Fragment]
    x0: float
    x1: float
    y0: float
    y1: float
    first: int = 0
    last: int = 0

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def size(self) -> float:
        return self.fragments[0].size

    @property
    def text(self) -> str:
        return "".join(fragment.folded for fragment in self.fragments)

    def covers(self, column: int) -> bool:
        return self.first <= column <= self.last

    def absorb(self, other: "ColumnHeading") -> None:
        self.fragments += other.fragments
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.y0, self.y1 = min(self.y0, other.y0), max(self.y1, other.y1)


def _are_spaced_letters(left: Fragment, right: Fragment) -> bool:
    single = len(left.folded) == len(right.folded) == 1 and CJK.match(right.folded) is not None
    return single and right.x0 - left.x1 < SPACED_LETTERS * right.size


def _names_group(heading: ColumnHeading) -> bool:
    return vocabulary.words("borderless.groups").fullmatch(heading.text) is not None


def _period(names: list[str]) -> int | None:
    """The length of a group of different names that repeats, if that is all there is."""
    period = len(set(names))
    repeats = 1 < period < len(names) and not len(names) % period and names[period:] == names[:-period]
    return period if repeats and all(names) else None


class HeaderReader:
    """Works upwards, so that each line is placed over the headings that are already known."""

    def __init__(self, pane: Pane, columns: list[AlignedColumn], body_top: float) -> None:
        self.pane, self.columns, self.body_top = pane, columns, body_top
        self.placed: list[ColumnHeading] = []
        self.extents = [[column.x0, column.x1] for column in columns]

    def read(self, lines: list[TextLine]) -> list[ColumnHeading]:
        shared = self._shared_line(lines)
        for line in reversed(lines[: len(lines) - len(shared)]):
            headings = self._headings(line)
            for heading in headings:
                self._place(heading, headings)
            headings = self._without_clashes(headings)
            for heading in headings:
                if heading.first == heading.last:
                    extent = self.extents[heading.first]
                    extent[:] = min(extent[0], heading.x0), max(extent[1], heading.x1)
            self.placed += headings
        self._spread_over_repeats()
        self.placed += shared
        return self._stacked()

    def _shared_line(self, lines: list[TextLine]) -> list[ColumnHeading]:
        """A last line, such as "(In millions)" or a period, that is centred under all the columns of figures."""
        numeric = [index for index, column in enumerate(self.columns) if column.is_numeric]
        if len(lines) < 2 or len(numeric) < 2 or len(lines[-1].fragments) > 1:
            return []
        last = lines[-1].fragments[0]
        if last.x1 < self.columns[numeric[0]].x0 or any(abs(last.x1 - f.x1) < 1 for f in lines[-2].fragments):
            return []
        is_period = HAS_YEAR.search(last.folded) and sum(column.overlap(last) > 0 for column in self.columns) > 1
        if not (is_period or is_unit_line(lines[-1])):
            return []
        return [ColumnHeading([last], last.x0, last.x1, last.y0, last.y1, numeric[0], numeric[-1])]

    def _headings(self, line: TextLine) -> list[ColumnHeading]:
        headings: list[ColumnHeading] = []
        is_dense = len(line.fragments) - 1 > DENSE_SHARE * len(self.columns)
        for fragment in (part for whole in line.fragments for part in self._parted(whole, is_dense)):
            heading = ColumnHeading([fragment], fragment.x0, fragment.x1, fragment.y0, fragment.y1)
            last = headings[-1] if headings else None
            if last and _are_spaced_letters(last.fragments[-1], fragment):
                last.absorb(heading)
            else:
                headings.append(heading)
        return headings

    def _parted(self, fragment: Fragment, is_dense: bool) -> list[Fragment]:
        met = [index for index, column in enumerate(self.columns) if column.overlap(fragment) > 0]
        if len(met) < 2:
            return [fragment]
        over_headings = not is_dense and all(any(h.covers(index) for h in self.placed) for index in met)
        is_lowest = not over_headings and self.pane.predictions.span_cost(fragment, 1) < SPAN_ODDS
        return part_heading(fragment, [self.columns[index] for index in met], is_lowest)

    def _nearest(self, heading: ColumnHeading) -> int:
        reaches = [overlap(x0, x1, heading.x0, heading.x1) for x0, x1 in self.extents]
        return reaches.index(max(reaches))

    def _under(self, column: int, heading: ColumnHeading) -> ColumnHeading | None:
        return next((h for h in reversed(self.placed) if h.covers(column) and h.y0 > heading.y0), None)

    def _place(self, heading: ColumnHeading, line: list[ColumnHeading]) -> None:
        own = self._nearest(heading)
        heading.first = heading.last = own
        under = self._under(own, heading)
        if own == 0 and not self.columns[0].is_numeric and heading.x1 < self.extents[min(1, len(self.extents) - 1)][0]:
            return
        if found := self._over_rule(heading, line, under):
            heading.first, heading.last = found
            return
        fits = self._is_within(heading, own) and not (len(line) < len(self.columns) / 2 + 1 and _names_group(heading))
        if under and self._is_aligned(heading, under) and (under.first < under.last or fits):
            heading.first, heading.last = under.first, under.last
            if under.first < under.last:
                return
        else:
            heading.first, heading.last = self._centred_over(heading, line, own, under)
        if not self._repeating_group(heading):
            self._reconsider(heading, line, own)

    def _reconsider(self, heading: ColumnHeading, line: list[ColumnHeading], own: int) -> None:
        """Take the number of columns that the network is sure of, where some run of that many lies well."""
        cost = partial(self.pane.predictions.span_cost, heading.fragments[0])
        doubt = cost(heading.last - heading.first + 1)
        # Counting many columns is hard for the network, and a date that loses its columns loses them their period.
        if doubt < SPAN_ODDS or (heading.first < heading.last and HAS_YEAR.search(heading.text)):
            return
        options = [(doubt - SPAN_ODDS, heading.first, heading.last)]
        for first, last in self._free_runs(heading, line, own, own):
            x0, x1 = self.extents[first][0], self.extents[last][1]
            flush = min(abs(x1 - heading.x1), abs(x0 - heading.x0) + heading.size) / heading.size
            if (off := min(self._off_centre(heading, first, last), flush)) < OFF_CENTRE:
                options.append((cost(last - first + 1) + off, first, last))
        _, heading.first, heading.last = min(options)

    def _is_aligned(self, heading: ColumnHeading, under: ColumnHeading) -> bool:
        offsets = heading.x1 - under.x1, heading.centre - under.centre, heading.x0 - under.x0
        return min(map(abs, offsets)) < ALIGNED * heading.size

    def _is_within(self, heading: ColumnHeading, own: int) -> bool:
        flush = abs(heading.x1 - self.extents[own][1]) < ALIGNED * heading.size
        others = (extent for index, extent in enumerate(self.extents) if index != own)
        return all(overlap(x0, x1, heading.x0, heading.x1) < (0.5 + flush) * heading.size for x0, x1 in others)

    def _over_rule(
        self, heading: ColumnHeading, line: list[ColumnHeading], under: ColumnHeading | None
    ) -> tuple[int, int] | None:
        """The columns over a short rule that underlines this heading alone."""
        middle = (heading.y0 + heading.y1) / 2
        floor = min(
            (h.y1 for h in self.placed if h.y0 > middle and overlap(h.x0, h.x1, heading.x0, heading.x1) > 0),
            default=None,
        )
        floor = floor or (under.y1 if under else self.body_top)
        for rule in self.pane.rules_between(middle, min(floor - heading.size / 2, heading.y1 + 1.5 * heading.size)):
            if not rule.start < heading.centre < rule.end:
                continue
            if under:
                rule = self._whole_rule(rule, heading, line)
            covered = [index for index, c in enumerate(self.columns) if rule.start - 1 < c.centre < rule.end + 1]
            if not covered or (covered[0] == 0 and not self.columns[0].is_numeric):
                return None
            if any(other is not heading and rule.start < other.centre < rule.end for other in line):
                return None
            return covered[0], covered[-1]
        return None

    def _whole_rule(self, rule: Rule, heading: ColumnHeading, line: list[ColumnHeading]) -> Rule:
        """A rule may be drawn column by column, or broken by a seal. Pieces under other headings are theirs."""
        others = [h for h in line + self.placed if h is not heading and 0 < rule.at - h.y0 < 2.5 * h.size]
        pieces = self.pane.rules_between(rule.at - 1, rule.at + 1)
        pieces = [r for r in pieces if all(overlap(r.start, r.end, h.x0, h.x1) <= 0 for h in others)]
        start, end = rule.start, rule.end
        for piece in sorted(pieces, key=lambda r: abs(r.start - rule.start)):
            if overlap(start, end, piece.start, piece.end) > -RULE_BREAK * heading.size:
                start, end = min(start, piece.start), max(end, piece.end)
        is_centred = abs((start + end) / 2 - heading.centre) < abs((rule.start + rule.end) / 2 - heading.centre)
        return Rule(rule.at, start, end) if is_centred else rule

    def _centred_over(
        self, heading: ColumnHeading, line: list[ColumnHeading], own: int, under: ColumnHeading | None
    ) -> tuple[int, int]:
        """The widest run of columns that is centred on the heading and leaves its neighbours theirs."""
        size = heading.size
        met = [i for i, (x0, x1) in enumerate(self.extents) if overlap(x0, x1, heading.x0, heading.x1) > size / 2]
        if not under:
            return own, own
        best, best_cost = (min([under.first, *met]), max([under.last, *met])), OFF_CENTRE
        for first, last in self._free_runs(heading, line, *best):
            cost = self._off_centre(heading, first, last) - self._merit(first, last, heading, line)
            if cost < best_cost:
                best, best_cost = (first, last), cost
        return best

    def _off_centre(self, heading: ColumnHeading, first: int, last: int) -> float:
        """In ems, from the middle of a run of columns or of the headings at its two ends."""
        middles = [(self.extents[first][0] + self.extents[last][1]) / 2]
        left, right = self._under(first, heading), self._under(last, heading)
        if left and right:
            middles.append((left.centre + right.centre) / 2)
        return min(abs(middle - heading.centre) for middle in middles) / heading.size

    def _free_runs(
        self, heading: ColumnHeading, line: list[ColumnHeading], low: int, high: int
    ) -> Iterator[tuple[int, int]]:
        """Runs of headed columns, from low to high at least, that neither cut a heading nor lie under a neighbour."""
        left = max((h.x1 for h in line if h.x1 <= heading.x0), default=-inf) - heading.size
        right = min((h.x0 for h in line if h.x0 >= heading.x1), default=inf) + heading.size
        under = {
            index: found
            for index, (x0, x1) in enumerate(self.extents)
            if (index or self.columns[0].is_numeric)
            and x0 > left
            and x1 < right
            and (found := self._under(index, heading))
        }
        for first in takewhile(under.__contains__, range(low, -1, -1)):
            for last in takewhile(under.__contains__, range(low, len(self.columns))):
                if last >= high and under[first].first == first and under[last].last == last:
                    yield first, last

    def _merit(self, first: int, last: int, heading: ColumnHeading, line: list[ColumnHeading]) -> float:
        """Wider is better, until the run repeats a heading or takes columns that lie nearer to a neighbour."""
        names = [self._name(column, heading.y0) for column in range(first, last + 1)]
        nearer = sum(
            abs(self.columns[end].centre - other.centre) < abs(self.columns[end].centre - heading.centre)
            for end in (first, last)
            for other in line
            if other.x0 > self.extents[0][1] and self._under(self._nearest(other), other)
        )
        return 0.5 * min(last - first, 4) - 2.0 * (len(names) - len(set(names))) - 1.5 * nearer

    def _name(self, column: int, top: float) -> str:
        return "".join(h.text for h in self.placed if h.covers(column) and h.y0 > top)

    def _without_clashes(self, headings: list[ColumnHeading]) -> list[ColumnHeading]:
        kept = headings[:1]
        for heading in headings[1:]:
            last = kept[-1]
            if heading.first > last.last:
                kept.append(heading)
            elif heading.last > last.last and heading.first < heading.last:
                heading.first = last.last + 1
                kept.append(heading)
            elif last.first < heading.first:
                last.last = heading.first - 1
                kept.append(heading)
            else:
                last.absorb(heading)
        return kept

    def _spread_over_repeats(self) -> None:
        """A heading set flush over one column of a repeating group, such as two years, stands over the group."""
        for heading in self.placed:
            if heading.first < heading.last:
                continue
            level = [h for h in self.placed if h is not heading and overlap(h.y0, h.y1, heading.y0, heading.y1) > 0]
            under = self._under(heading.first, heading)
            if under and under.first < under.last and self._is_aligned(heading, under):
                group = under.first, under.last
            elif under and under.fragments[0].shape != Shape.YEAR and any(h.text == heading.text for h in level):
                continue  # it repeats too, so it is the first line of a wrapped heading
            else:
                group = self._repeating_group(heading) or (heading.first, heading.last)
            if not any(h.first <= group[1] and h.last >= group[0] for h in level):
                heading.first, heading.last = group

    def _repeating_group(self, heading: ColumnHeading) -> tuple[int, int] | None:
        numeric = [index for index, column in enumerate(self.columns) if column.is_numeric]
        single = [h for h in self.placed if h.first == h.last]
        below = [h for h in single if h.y0 > heading.y1 - heading.size / 2]
        above = [h for h in single if h.y1 < heading.y0 + heading.size / 2]
        for others, start in product((below, above), range(min(2, len(numeric)))):
            run = numeric[start:]
            period = _period(["".join(h.text for h in others if h.first == index) for index in run])
            if period and heading.first in run:
                at = run.index(heading.first) // period * period
                return run[at], run[at + period - 1]
        return None

    def _stacked(self) -> list[ColumnHeading]:
        """Top to bottom, with the lines of a wrapped heading joined."""
        stacked: list[ColumnHeading] = []
        for heading in sorted(self.placed, key=lambda h: (h.y0 + h.y1, h.x0)):
            above = next((h for h in reversed(stacked) if h.first <= heading.last and h.last >= heading.first), None)
            same = above and (above.first, above.last) == (heading.first, heading.last)
            if above and same and not self.pane.is_ruled(above.y1 - 1, heading.y0 + 2, heading.x0, heading.x1):
                above.absorb(heading)
            else:
                stacked.append(heading)
        return stacked
