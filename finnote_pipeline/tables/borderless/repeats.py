"""Widen headings by what the header says: columns that repeat in groups, and years that share a date."""

import re
from collections.abc import Iterator
from itertools import product

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.headings import ColumnHeading
from finnote_pipeline.tables.borderless.pane import overlap
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR, Shape

_COMPARISON = re.compile(rf"{YEAR}\D{{1,6}}{YEAR}")
MAX_UNHEADED_GROUP = 3  # columns under one heading with none of their own: an amount, its share and its change


def names_group(folded: str) -> bool:
    return vocabulary.words("borderless.groups").fullmatch(folded) is not None


def share_out(line: list[ColumnHeading], lower: list[ColumnHeading], numeric: list[int]) -> bool:
    """Give a line's headings one each of the groups that the headings below repeat in, if they stand one over each."""
    names = [_name(lower, column, line[0].middle) for column in numeric]
    for groups in _groupings(names):
        spans = [(numeric[start], numeric[stop - 1]) for start, stop in groups]
        over = [h for h in line if h.last >= spans[0][0] and h.first <= spans[-1][1]]
        if len(over) != len(spans) or not all(
            a <= h.first and h.last <= b for h, (a, b) in zip(over, spans, strict=True)
        ):
            continue
        if all(h.is_drawn and h.is_spanning for h in over) or not _head_groups(
            over, spans, names[groups[0][0] : groups[0][1]]
        ):
            continue
        for heading, span in zip(over, spans, strict=True):
            heading.first, heading.last = span
        return True
    return False


def _name(lower: list[ColumnHeading], column: int, top: float) -> str:
    return "".join(heading.text for heading in reversed(lower) if heading.covers(column) and heading.y0 > top)


def _groupings(names: list[str]) -> Iterator[list[tuple[int, int]]]:
    """Runs that begin alike and end alike. Columns such as "Note" may stand before them, and "Change" after."""
    for start in range(min(3, len(names))):
        starts = [at for at in range(start, len(names)) if names[at] == names[start]]
        if len(starts) == len(names) - start:  # all "£", or all without a heading
            for size in range(2, MAX_UNHEADED_GROUP + 1):
                if len(starts) > size and not len(starts) % size:
                    yield [(at, at + size) for at in starts[::size]]
        elif len(starts) > 1 and starts[1] - start > 1 and names[start]:
            closing = names[starts[1] - 1]
            if all(names[at - 1] == closing for at in starts[1:]) and closing in names[starts[-1] :]:
                yield list(zip(starts, [*starts[1:], names.index(closing, starts[-1]) + 1], strict=True))


def _head_groups(over: list[ColumnHeading], spans: list[tuple[int, int]], names: list[str]) -> bool:
    """Whether they head whole groups, and are not the first lines of wrapped headings."""
    if any(heading.runs_on for heading in over):
        return False
    if len(set(names)) == 1:
        places = {(h.first - first, h.last - first) for h, (first, _) in zip(over, spans, strict=True)}
        return all(HAS_YEAR.search(h.text) for h in over) and (len(places) == 1 or not names[0])
    differ = len({heading.text for heading in over}) > 1
    return differ or all(map(HAS_YEAR.match, names))


def spread_over_years(line: list[ColumnHeading], lower: list[ColumnHeading], numeric: list[int]) -> None:
    """A date with no year, such as "As at 30 June", also heads the years beside the one that it is set over."""
    for heading in line:
        dates = find_dates(heading.text)
        if HAS_YEAR.search(heading.text) or not (dates or names_group(heading.text)):
            continue
        names = {at: _name(lower, at, heading.middle) for at in numeric}
        years = {at: name[:4] for at, name in names.items() if HAS_YEAR.match(name) and not _COMPARISON.match(name)}
        if heading.first in years and heading.last in years and not heading.runs_on:
            taken = {at for other in line if other is not heading for at in range(other.first, other.last + 1)}
            run = next(run for run in _runs_of_years(years) if heading.last in run)
            if heading.first in run and taken.isdisjoint(run):
                heading.first, heading.last = run[0], run[-1]


def _runs_of_years(years: dict[int, str]) -> list[list[int]]:
    """Neighbouring columns, until a year comes again."""
    runs: list[list[int]] = []
    for at, year in years.items():
        if runs and runs[-1][-1] == at - 1 and all(years[other] != year for other in runs[-1]):
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs


def spread_lone_period(placed: list[ColumnHeading], numeric: list[int]) -> None:
    """A header's only year or date, alone on its top line, is that of every column, however it is set."""
    over = [heading for heading in placed if numeric and heading.last >= numeric[0]]
    dated = [heading for heading in over if HAS_YEAR.search(heading.text)]
    if len(dated) != 1 or len(over) < 2:
        return
    top = dated[0]
    if top.is_drawn and top.is_spanning or any(other.y0 < top.middle for other in over if other is not top):
        return
    if top.is_spanning or (top.fragments[0].shape == Shape.YEAR and not top.runs_on):
        top.first, top.last = min(top.first, numeric[0]), max(top.last, numeric[-1])


def repeating_group(heading: ColumnHeading, placed: list[ColumnHeading], numeric: list[int]) -> tuple[int, int] | None:
    """The group of a heading's column, where the single headings above or below it repeat."""
    single = [h for h in placed if not h.is_spanning]
    below = [h for h in single if h.y0 > heading.y1 - heading.size / 2]
    above = [h for h in single if h.y1 < heading.y0 + heading.size / 2]
    for others, start in product((below, above), range(min(2, len(numeric)))):
        run = numeric[start:]
        names = ["".join(h.text for h in others if h.first == index) for index in run]
        size = len(set(names))
        repeats = 1 < size < len(names) and not len(names) % size and names[size:] == names[:-size] and all(names)
        if repeats and heading.first in run:
            at = run.index(heading.first) // size * size
            return run[at], run[at + size - 1]
    return None


def is_first_line(heading: ColumnHeading, under: ColumnHeading | None, level: list[ColumnHeading]) -> bool:
    """A heading that repeats with the one under it is that one's first line."""
    return bool(under and under.fragments[0].shape != Shape.YEAR and any(h.text == heading.text for h in level))


def adopt_bare_columns(placed: list[ColumnHeading], columns: list[AlignedColumn]) -> None:
    """A column of figures with no heading of its own shares the one that reaches towards it.

    "Change" stands so over an amount and its percentage.
    """
    # A unit line under all the headings is no leaf, and leaves them theirs.
    leaves = [h for h in placed if not any(o.meets(h) and _lies_within(o, h) for o in placed if o is not h)]
    for index, column in enumerate(columns):
        if not column.is_numeric or any(h.covers(index) for h in leaves):
            continue
        beside = [h for h in leaves if index in (h.first - 1, h.last + 1) and columns[h.first].is_numeric]
        leaf = max(beside, key=lambda h: _lean(h, index, columns), default=None)
        if leaf and _lean(leaf, index, columns) > 0:
            for heading in [h for h in placed if (h.first, h.last) == (leaf.first, leaf.last)]:
                if not any(other.covers(index) and other.is_level_with(heading) for other in placed):
                    heading.first, heading.last = min(heading.first, index), max(heading.last, index)


def _lies_within(inner: ColumnHeading, outer: ColumnHeading) -> bool:
    """Narrower, or as wide and lower."""
    return (inner.last - inner.first, outer.middle) < (outer.last - outer.first, inner.y0)


def _lean(heading: ColumnHeading, index: int, columns: list[AlignedColumn]) -> float:
    """How much better the heading is centred with that column than without, unless it is flush with its own."""
    first, last, bare = columns[heading.first], columns[heading.last], columns[index]
    if overlap(bare.x0, bare.x1, heading.x0, heading.x1) > heading.size / 2:
        return heading.size
    if abs(heading.x1 - last.x1) < heading.size:
        return heading.size / 2 if index > heading.last and bare.has_percents and not last.has_percents else 0.0
    wide = (min(first.x0, bare.x0) + max(last.x1, bare.x1)) / 2
    return abs((first.x0 + last.x1) / 2 - heading.centre) - abs(wide - heading.centre)
