"""Give each piece of a table's header the columns that it stands over."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from math import inf

from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.tables.borderless import repeats
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.drawn_spans import DrawnSpans
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.headings import ColumnHeading, stacked, without_clashes
from finnote_pipeline.tables.borderless.pane import Pane, Region, TextLine, is_unit_line, overlap
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR
from finnote_pipeline.tables.borderless.tight_headings import part_heading, part_over_headings

# Distances in ems.
ALIGNED = 0.7  # a closing bracket or a footnote mark hangs this far
OFF_CENTRE = 2.0  # columns of unequal figures shift a group's middle by this much
SPACED_LETTERS = 2.6  # as in 合  计

DENSE_SHARE = 0.55  # a line with headings for this many of the columns has none over a group
SPAN_ODDS = 3.0  # how sure the network must be, in log odds, to change the columns of a heading


def _are_spaced_letters(left: Fragment, right: Fragment) -> bool:
    is_era_year = len(left.folded) == 3 and left.folded.isdigit() and right.folded[0] == "年"  # Taiwan's 113 年 度
    single = is_era_year or (len(left.folded) == len(right.folded) == 1 and CJK.match(right.folded) is not None)
    return single and right.x0 - left.x1 < SPACED_LETTERS * right.size


class HeaderReader:
    """Works upwards, so that each line is placed over the headings that are already known."""

    def __init__(self, pane: Pane, columns: list[AlignedColumn], region: Region) -> None:
        self.pane, self.columns, self.lines = pane, columns, region.header
        self.numeric = [index for index, column in enumerate(columns) if column.is_numeric]
        self.printed = [ColumnHeading.of(fragment) for line in self.lines for fragment in line.fragments]
        self.drawn = DrawnSpans(pane, columns, self.printed, region.body[0].middle)
        self.placed: list[ColumnHeading] = []
        self.shared: list[ColumnHeading] = []  # those that span the headings above them
        self.extents = [[column.x0, column.x1] for column in columns]

    def read(self) -> list[ColumnHeading]:
        lines = self.lines
        self.shared = self._shared_line(lines)
        for line in reversed(lines[: len(lines) - len(self.shared)]):
            headings = self._headings(line)
            self._set_aside_shared(headings)
            for heading in headings:
                self._place(heading, headings + self._interleaved(heading))
            headings = without_clashes(headings)
            if not repeats.share_out(headings, self.placed, self.numeric):
                repeats.spread_over_years(headings, self.placed, self.numeric)
            for heading in headings:
                if not heading.is_spanning:
                    extent = self.extents[heading.first]
                    extent[:] = min(extent[0], heading.x0), max(extent[1], heading.x1)
            self.placed += headings
        self._spread_range_ends()
        self._spread_over_repeats()
        repeats.spread_lone_period(self.placed, self.numeric)
        repeats.adopt_bare_columns(self.placed, self.columns)
        return stacked(sorted(self.placed + self.shared, key=lambda h: (h.middle, h.x0)), self._is_ruled_off)

    def _is_ruled_off(self, above: ColumnHeading, heading: ColumnHeading) -> bool:
        return self.pane.is_ruled(above.y1 - 1, heading.y0 + 2, heading.x0, heading.x1)

    def _interleaved(self, heading: ColumnHeading) -> list[ColumnHeading]:
        """A neighbour of one line, such as "Millions of yen", is set midway between the two lines of this heading."""
        near = (h for h in self.printed if 0.3 < abs(h.middle - heading.middle) / h.size < 0.9)
        return [other for other in near if len(other.text) > 1 and not other.is_over(heading)]  # not a scan's speck

    def _set_aside_shared(self, line: list[ColumnHeading]) -> None:
        """A heading with several above it, as "Three months ended" under "U.S." and "Europe", is not their leaf."""
        nearest = {self._nearest(heading) for heading in line}
        for lower in [h for h in self.placed if sum(map(h.covers, nearest)) > 1]:
            self.placed.remove(lower)
            self.shared.append(lower)

    def _shared_line(self, lines: list[TextLine]) -> list[ColumnHeading]:
        """A last line, such as "(In millions)" or a period, that is centred under all the columns of figures."""
        numeric = self.numeric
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
        for fragment in (part for whole in line.fragments for part in self._parted(whole, line)):
            if headings and _are_spaced_letters(headings[-1].fragments[-1], fragment):
                headings[-1].absorb(ColumnHeading.of(fragment))
            else:
                headings.append(ColumnHeading.of(fragment))
        return headings

    def _parted(self, fragment: Fragment, line: TextLine) -> list[Fragment]:
        met = [index for index, column in enumerate(self.columns) if column.overlap(fragment) > 0]
        if len(met) < 2:
            return [fragment]
        whole, lower = ColumnHeading.of(fragment), [h for h in self.placed if h.y0 > fragment.middle]
        beside = [ColumnHeading.of(other) for other in line.fragments if other is not fragment]
        if lower and (drawn := self.drawn.of(whole, beside, lower)) and drawn[0] < drawn[1]:
            return [fragment]
        under = [self._under(index, whole) for index in met]
        time = read_time(fragment.folded)
        is_period = time.months and len(time.dates) == 1 and not time.rest  # "52 weeks ended 2 April 2023"
        if under[0] and (under[0] is under[-1] or is_period):
            return [fragment]
        if parts := part_over_headings(fragment, under):
            return parts
        is_dense = len(line.fragments) - 1 > DENSE_SHARE * len(self.columns)
        over_headings = not is_dense and all(any(h.covers(index) for h in self.placed) for index in met)
        is_several = len(find_dates(fragment.folded)) > 1 or self.pane.predictions.span_cost(fragment, 1) < SPAN_ODDS
        is_lowest = not over_headings and is_several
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
        if found := self.drawn.of(heading, line, self.placed + self.shared):
            heading.first, heading.last, heading.is_drawn = *found, True
            return
        if own == 0 and not self.columns[0].is_numeric and heading.x1 < self.extents[min(1, len(self.extents) - 1)][0]:
            return
        fits = self._is_within(heading, own) and not (
            len(line) < len(self.columns) / 2 + 1 and repeats.names_group(heading.text)
        )
        if under and self._is_aligned(heading, under) and (under.first < under.last or fits):
            heading.first, heading.last = under.first, under.last
            is_tight = under.y0 - heading.y1 < heading.size and not self.pane.rules_between(
                heading.middle, under.middle
            )
            heading.runs_on = is_tight and (under.is_spanning or under.fragments[0].span.text[0].islower())
            if under.first < under.last:
                return
        else:
            heading.first, heading.last = self._centred_over(heading, line, own, under)
        if not repeats.repeating_group(heading, self.placed, self.numeric):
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
            off = min(self._off_centre(heading, first, last), flush)
            if not self._repeated_names(heading, first, last):
                options.append((cost(last - first + 1) + off, first, last))
        _, heading.first, heading.last = min(options)

    def _is_aligned(self, heading: ColumnHeading, under: ColumnHeading) -> bool:
        offsets = heading.x1 - under.x1, heading.centre - under.centre, heading.x0 - under.x0
        return min(map(abs, offsets)) < ALIGNED * heading.size

    def _is_within(self, heading: ColumnHeading, own: int) -> bool:
        flush = abs(heading.x1 - self.extents[own][1]) < ALIGNED * heading.size
        others = (extent for index, extent in enumerate(self.extents) if index != own)
        return all(overlap(x0, x1, heading.x0, heading.x1) < (0.5 + flush) * heading.size for x0, x1 in others)

    def _centred_over(
        self, heading: ColumnHeading, line: list[ColumnHeading], own: int, under: ColumnHeading | None
    ) -> tuple[int, int]:
        """The widest run of columns that is centred on the heading and leaves its neighbours theirs."""
        size = heading.size
        met = [i for i, (x0, x1) in enumerate(self.extents) if overlap(x0, x1, heading.x0, heading.x1) > size / 2]
        if not under:  # the lowest heading spans only the columns that it reaches into, evenly
            taken = {self._nearest(other) for other in line if other is not heading}
            is_even = len(met) > 1 and taken.isdisjoint(met) and self._off_centre(heading, met[0], met[-1]) < 1
            is_flush = abs(heading.x1 - self.extents[own][1]) < ALIGNED * size
            return (met[0], met[-1]) if is_even and not is_flush and met[0] in self.numeric else (own, own)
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
        nearer = sum(
            abs(self.columns[end].centre - other.centre) < abs(self.columns[end].centre - heading.centre)
            for end in (first, last)
            for other in line
            if other.x0 > self.extents[0][1] and self._under(self._nearest(other), other)
        )
        return 0.5 * min(last - first, 4) - 2.0 * self._repeated_names(heading, first, last) - 1.5 * nearer

    def _repeated_names(self, heading: ColumnHeading, first: int, last: int) -> int:
        """How many of a run's columns the headings below would not tell apart."""
        is_pair = last == first + 1 and first in self.numeric and HAS_YEAR.search(heading.text)
        if is_pair and self.columns[first].lines.isdisjoint(self.columns[last].lines):
            return 0  # a year's items, and further right its totals
        lower = [h for h in self.placed if h.y0 > heading.y0]
        names = {"".join(h.text for h in lower if h.covers(column)) for column in range(first, last + 1)}
        return last + 1 - first - len(names)

    def _spread_range_ends(self) -> None:
        """Under "7月1日", "至9月30日" ends the same heading, and so stands over the same columns."""
        for upper in (heading for heading in self.placed if heading.is_spanning):
            lower = [h for h in self.placed if h.is_over(upper) and 0 < h.middle - upper.middle < 2 * h.size]
            is_cut = len(lower) == 1 and read_time(f"{upper.text} {lower[0].text}").is_range
            if is_cut and not read_time(upper.text).is_range:
                lower[0].first, lower[0].last = upper.first, upper.last

    def _spread_over_repeats(self) -> None:
        """A heading set flush over one column of a repeating group, such as two years, stands over the group."""
        for heading in self.placed:
            if heading.is_spanning:
                continue
            level = [h for h in self.placed if h is not heading and h.is_level_with(heading)]
            under = self._under(heading.first, heading)
            group: tuple[int, int] | None = None
            if under and under.is_spanning and self._is_aligned(heading, under):
                group = under.first, under.last
            elif not heading.runs_on and not repeats.is_first_line(heading, under, level):
                group = repeats.repeating_group(heading, self.placed, self.numeric)
            if group and not any(h.first <= group[1] and h.last >= group[0] for h in level):
                heading.first, heading.last = group
