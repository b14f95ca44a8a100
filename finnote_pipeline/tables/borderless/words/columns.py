"""The columns of a table of words, and the headings over them."""

from functools import partial
from itertools import pairwise

from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.headings import ColumnHeading, stacked
from finnote_pipeline.tables.borderless.pane import Region, TextLine, overlap
from finnote_pipeline.tables.borderless.words.bars import Bars
from finnote_pipeline.tables.borderless.words.header import centred_over


def word_columns(region: Region, leaves: list[Fragment]) -> list[AlignedColumn]:
    """Narrow phrases come first, so that a wide one which runs over a gutter does not close it."""
    columns: list[AlignedColumn] = []
    phrases = [(phrase, line) for line in region.body for phrase in line.fragments]
    crossing: list[AlignedColumn] = []
    for phrase, line in sorted(phrases, key=lambda entry: (len(entry[1].fragments) == 1, entry[0].x1 - entry[0].x0)):
        own = AlignedColumn(phrase.x0, phrase.x1, lines={line})
        met = [column for column in columns if column.overlap(phrase) > 0]
        is_section = len(line.fragments) == 1 and all(column.x1 > phrase.x0 for column in columns)
        if len(met) > 1 or (len(line.fragments) == 1 and sum(own.overlap(leaf) > 0 for leaf in leaves) > 1):
            crossing += [] if is_section else [own]
        elif met:
            met[0].absorb(own)
        else:
            columns.append(own)
    columns.sort(key=lambda column: column.x0)
    for left, right in list(pairwise(columns))[::-1]:
        over = [own for own in crossing if own.x0 < left.x1 and own.x1 > right.x0]
        if len(over) >= max(1, len(left.lines & right.lines)) and not _are_headed_apart(left, right, leaves):
            left.absorb(right)
            columns.remove(right)
    for own in crossing:
        if len(met := [column for column in columns if overlap(column.x0, column.x1, own.x0, own.x1) > 0]) == 1:
            met[0].absorb(own)
    return _under_headings(columns, leaves, region.header)


def _are_headed_apart(one: AlignedColumn, other: AlignedColumn, leaves: list[Fragment]) -> bool:
    headings = [{leaf for leaf in leaves if column.overlap(leaf) > 0} for column in (one, other)]
    return all(headings) and headings[0].isdisjoint(headings[1])


def _under_headings(
    columns: list[AlignedColumn], leaves: list[Fragment], header: list[TextLine]
) -> list[AlignedColumn]:
    """A heading may be centred clear of its column's short entries, or stand over an empty column."""

    def is_headed(column: AlignedColumn) -> bool:
        return any(column.overlap(leaf) > 0 for leaf in leaves)

    for leaf in leaves:
        if not any(column.overlap(leaf) > 0 for column in columns):
            columns = sorted([*columns, AlignedColumn(leaf.x0, leaf.x1)], key=lambda column: column.x0)
    for left, right in list(pairwise(columns))[::-1]:
        if left in columns and right in columns and not (is_headed(left) and is_headed(right)):
            is_stray = bool(leaves) and not is_headed(right) and len(right.lines) == 1 < len(left.lines) - 1
            if is_stray or not any(a.y0 < b.y1 and b.y0 < a.y1 for a in left.lines for b in right.lines):
                left.absorb(right)
                columns.remove(right)
    return columns


def reach(phrase: Fragment, columns: list[AlignedColumn]) -> range:
    """The columns that a phrase covers, or the nearest."""
    met = [at for at, column in enumerate(columns) if column.overlap(phrase) > 0]
    met = met or [max(range(len(columns)), key=lambda at: columns[at].overlap(phrase))]
    return range(met[0], met[-1] + 1)


def word_headings(header: list[TextLine], columns: list[AlignedColumn], bars: Bars) -> list[ColumnHeading]:
    """Lines over the same columns are one heading. A short rule under a heading shows how far it spans."""
    headings = []
    for line in header:
        for phrase in line.fragments:
            covered = _heading_reach(phrase, line, header, columns, bars)
            headings.append(heading := ColumnHeading.of(phrase))
            heading.first, heading.last = covered[0], covered[-1]
    return stacked(headings, partial(_is_ruled_off, bars=bars))


def _is_ruled_off(above: ColumnHeading, heading: ColumnHeading, bars: Bars) -> bool:
    return any(bar.start < heading.centre < bar.end for bar in bars.between(above.y1 - 1, heading.middle))


def _heading_reach(
    phrase: Fragment, line: TextLine, header: list[TextLine], columns: list[AlignedColumn], bars: Bars
) -> range:
    rule = bars.under(phrase, header[-1].middle) if line is not header[-1] else None
    if rule and sum(rule.start < other.centre < rule.end for other in line.fragments) == 1:
        ruled = [at for at, column in enumerate(columns) if rule.start < column.centre < rule.end]
        if ruled:
            return range(ruled[0], ruled[-1] + 1)
    met = [at for own in (phrase, *centred_over(phrase, header)) for at in reach(own, columns)]
    return range(min(met), max(met) + 1)
