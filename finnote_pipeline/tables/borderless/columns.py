"""Find a table's columns from the way its body lines up."""

from bisect import bisect
from dataclasses import dataclass, field
from itertools import pairwise, product

from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import Pane, Region, TextLine, is_marker, is_unit_line, overlap
from finnote_pipeline.tables.borderless.shapes import Shape

# Distances in ems.
MIN_TEXT_GAP = 0.5  # less is a space in justified text
STRAY_REACH = 3.5  # from a centred dash or "n/a" to the right-aligned numbers of its column
CORNER_REACH = 3.0  # from short labels to a corner that is centred in their wide column
MIN_WALLS = 5  # fewer box in a highlighted year
CROSSING_SHARE = 0.2  # of the lines may run over a gap between text columns


@dataclass(slots=True, eq=False)
class AlignedColumn:
    x0: float
    x1: float
    is_numeric: bool = False
    lines: set[TextLine] = field(default_factory=set)
    is_walled: bool = False  # it lies between two vertical rules

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def has_percents(self) -> bool:
        return any("%" in f.folded for line in self.lines for f in line.figures if self.overlap(f) > 0)

    def overlap(self, fragment: Fragment) -> float:
        return overlap(self.x0, self.x1, fragment.x0, fragment.x1)

    def absorb(self, other: "AlignedColumn") -> None:
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.lines |= other.lines


def figure_columns(lines: list[TextLine]) -> list[AlignedColumn]:
    """Stretches of figures that overlap. A figure that bridges two of them widens neither."""
    columns: list[AlignedColumn] = []
    figures = [(figure, line) for line in lines for figure in line.figures]
    for figure, line in sorted(figures, key=lambda entry: entry[0].x1 - entry[0].x0):
        own = AlignedColumn(figure.x0, figure.x1, True, {line})
        met = [column for column in columns if column.x0 < figure.x1 - 0.5 and column.x1 > figure.x0 + 0.5]
        if not met:
            columns.append(own)
        elif len(met) == 1 or all(a.lines.isdisjoint(b.lines) for a, b in pairwise(met)):
            for other in met[1:]:
                columns.remove(other)
            for other in [*met[1:], own]:
                met[0].absorb(other)
    return sorted(columns, key=lambda column: column.x0)


def walled_columns(pane: Pane, region: Region) -> list[AlignedColumn]:
    """The columns of a table that rules all of them and no rows, as Taiwan's appendices do. Otherwise none."""
    rows = [line for line in region.body if line.figures]
    walls = pane.walls(rows[0].middle) if rows else []
    if len(walls) < MIN_WALLS or pane.walls(rows[-1].middle) != walls:
        return []
    if any(len({bisect(walls, f.centre) for f in line.figures}) < len(line.figures) for line in rows):
        return []
    held: dict[int, list[Fragment]] = {}
    narrow = [f for line in region.header for f in line.fragments if bisect(walls, f.x0 + 1) == bisect(walls, f.x1 - 1)]
    for fragment in narrow + [fragment for line in region.body for fragment in line.fragments]:
        held.setdefault(bisect(walls, min(fragment.x0 + fragment.size / 2, fragment.centre)), []).append(fragment)
    columns = []
    for at, own in sorted(held.items()):
        x0, x1 = min(f.x0 for f in own), min([max(f.x1 for f in own), *walls[at : at + 1]])
        lines = {line for line in rows if any(figure in own for figure in line.figures)}
        is_numeric = bool(lines) and sum(f.is_figure for f in own) >= sum(f.y0 > region.body[0].y0 - 1 for f in own) / 3
        columns.append(AlignedColumn(x0, x1, is_numeric, lines, is_walled=True))
    return columns


def body_columns(body: list[TextLine], header: list[TextLine]) -> list[AlignedColumn]:
    size = body[0].size
    headings = [fragment for line in header for fragment in line.fragments]
    numeric = _without_strays(figure_columns(body), headings, size)
    numeric = [column for column in numeric if not _lies_in_text(column, body)]
    slots: dict[int, list[tuple[Fragment, TextLine]]] = {}
    for line in body:
        for fragment in line.fragments:
            if (slot := _text_slot(fragment, numeric)) is not None:
                slots.setdefault(slot, []).append((fragment, line))
    columns = list(numeric)
    for slot, entries in slots.items():
        left = numeric[slot - 1].x1 if slot else float("-inf")
        right = numeric[slot].x0 if slot < len(numeric) else float("inf")
        for column in _text_columns(entries, size):
            column.x0, column.x1 = max(column.x0, left + 0.1), min(column.x1, right - 0.1)
            if column.x0 < column.x1 and (not slot or _stands_alone(column, numeric, headings, size)):
                columns.append(column)
    columns.sort(key=lambda column: column.x0)
    for before, column in pairwise(columns):  # a heading is centred between the "$" and the last digit
        signs = [f.span.x0 for line in column.lines for f in line.figures if column.overlap(f) > 0]
        column.x0 = min(column.x0, max(min(signs, default=column.x0), before.x1 + 0.1))
    return columns


def _without_strays(columns: list[AlignedColumn], headings: list[Fragment], size: float) -> list[AlignedColumn]:
    """Centred dashes miss the right-aligned numbers of their own column."""
    kept = columns[:1]
    for column in columns[1:]:
        last = kept[-1]
        own_headings = sum(
            any(c.overlap(h) > 0 >= o.overlap(h) for h in headings) for c, o in ((last, column), (column, last))
        )
        shared = any(last.overlap(h) > 0 and column.overlap(h) > 0 for h in headings)
        near = column.x0 - last.x1 < STRAY_REACH * size
        if last.lines.isdisjoint(column.lines) and own_headings < 2 and (near or (shared and not own_headings)):
            last.absorb(column)
        else:
            kept.append(column)
    return kept


def _lies_in_text(column: AlignedColumn, body: list[TextLine]) -> bool:
    """Whether a few figures, such as a label's last word, stand in what is really a column of words."""
    covering = sum(
        any(f.shape == Shape.WORDS and f.x0 < column.x0 - 3 * f.size and f.x1 > column.centre for f in line.fragments)
        or (line.fragments[0].shape == Shape.WORDS and column.overlap(line.fragments[0]) > 0)
        for line in body
        if line.figures
    )
    return covering > len(column.lines)


def _text_slot(fragment: Fragment, numeric: list[AlignedColumn]) -> int | None:
    """How many columns of figures lie to the fragment's left; None if it stands in one."""
    for index, column in enumerate(numeric):
        if fragment.x0 < column.x1:
            reach = column.overlap(fragment)
            inside = reach > 0 and (fragment.is_figure or fragment.x0 > column.x0 - 5 * fragment.size or index > 0)
            return None if inside and reach > 0.3 * min(column.x1 - column.x0, fragment.x1 - fragment.x0) else index
    return len(numeric)


def _stands_alone(column: AlignedColumn, numeric: list[AlignedColumn], headings: list[Fragment], size: float) -> bool:
    """Words between figures are a column unless they are a stray entry of the figures' own."""
    if any(column.overlap(h) > 0 and all(other.overlap(h) <= 0 for other in numeric) for h in headings):
        return True
    beside = [other for other in numeric if -overlap(column.x0, column.x1, other.x0, other.x1) < STRAY_REACH * size]
    return all(not column.lines.isdisjoint(other.lines) for other in beside)


def _text_columns(entries: list[tuple[Fragment, TextLine]], size: float) -> list[AlignedColumn]:
    cut = _best_cut(entries, size)
    if cut is None:
        on_rows = [entry for entry in entries if entry[1].figures] or entries
        x0, x1 = min(f.x0 for f, _ in entries), max(f.x1 for f, _ in on_rows)
        return [AlignedColumn(x0, x1, False, {line for _, line in entries})]
    left = _text_columns([entry for entry in entries if entry[0].x0 < cut], size)
    right = _text_columns([entry for entry in entries if entry[0].x0 >= cut], size)
    left[-1].x1 = min(left[-1].x1, right[0].x0 - 0.1)
    return left + right


def _best_cut(entries: list[tuple[Fragment, TextLine]], size: float) -> float | None:
    """The left edge of a further column of words: one that stands beside other words, and that few lines cross."""
    pairs = [(a, b) for (a, line), (b, other) in pairwise(entries) if line is other and not _is_one_label(a, b)]
    if not pairs:
        return None
    rows = [fragment for fragment, line in entries if line.figures] or [fragment for fragment, _ in entries]
    best, best_score = None, 0.0
    for cut in sorted({round(b.x0 - 0.6) for _, b in pairs}):
        parted = sum(a.x0 < cut <= b.x0 for a, b in pairs)
        crossing = sum(f.x0 < cut < f.x1 for f in rows)
        if crossing <= CROSSING_SHARE * parted + (parted > 1) and parted - 2.5 * crossing > best_score:
            best, best_score = float(cut), parted - 2.5 * crossing
    return best


def _is_one_label(left: Fragment, right: Fragment) -> bool:
    gap = (right.x0 - left.x1) / left.size
    spaced_out = len(left.folded) == 1 and len(right.folded) == 1 and left.shape == right.shape == Shape.WORDS
    return gap < MIN_TEXT_GAP or spaced_out or gap < (6 if is_marker(left) else 3 * left.folded.endswith(":"))


def fit_to_header(pane: Pane, header: list[TextLine], columns: list[AlignedColumn]) -> list[AlignedColumn]:
    """A heading that misses every column widens a neighbour that has none, or else is an empty column of its own."""
    fragments = [fragment for line in header if not is_unit_line(line) for fragment in line.fragments]
    lowest = [f for f in fragments if not any(o.y0 > f.middle and o.x0 < f.x1 and f.x0 < o.x1 for o in fragments)]
    lowest.sort(key=lambda fragment: -fragment.x0)
    # Figures are set to the right of a centred heading, so that neighbour is tried first.
    for side, heading in product((0, -1), lowest):
        if any(column.overlap(heading) > 0 for column in columns):
            continue
        at = sum(column.x0 < heading.x0 for column in columns)
        own = AlignedColumn(heading.x0, heading.x1, at > 0)
        if underlined := _underlined_columns(pane, heading, lowest, columns):
            if len(underlined) == 1:
                underlined[0].absorb(own)
            continue
        beside = columns[at + side] if 0 <= at + side < len(columns) else None
        if side and at == 1 and not columns[0].is_numeric and own.x0 - columns[0].x1 > CORNER_REACH * heading.size:
            beside = None
        if beside and not any(beside.overlap(other) > 0 for other in lowest):
            beside.absorb(own)
        elif side and len(heading.folded) > 1 and _heads_empty_column(heading, lowest):
            columns.insert(at, own)
    return columns


def _underlined_columns(
    pane: Pane, heading: Fragment, lowest: list[Fragment], columns: list[AlignedColumn]
) -> list[AlignedColumn]:
    """The columns of figures that share a rule with this heading alone."""
    for rule in pane.rules_between(heading.middle, heading.y1 + heading.size):
        over = [f for f in lowest if rule.start < f.centre < rule.end and abs(f.y1 - heading.y1) < heading.size]
        under = [column for column in columns if rule.start < column.centre < rule.end]
        if over == [heading] and under and under[0].is_numeric:
            return under
    return []


def _heads_empty_column(heading: Fragment, lowest: list[Fragment]) -> bool:
    """It must stand beside other headings, and not above them as a heading over a group does."""
    left = max((f for f in lowest if f.x1 < heading.x0), key=lambda f: f.x1, default=None)
    right = min((f for f in lowest if f.x0 > heading.x1), key=lambda f: f.x0, default=None)
    drops = [(other.y1 - heading.y1) / heading.size for other in (left, right) if other]
    return bool(drops) and (len(drops) == 1 or min(drops) < 1.0) and max(drops) > -2.0


def column_of(fragment: Fragment, columns: list[AlignedColumn]) -> int:
    """The column that a body fragment belongs to. Long words belong where they begin."""
    best, best_reach = 0, float("-inf")
    for index, column in enumerate(columns):
        reach = column.overlap(fragment)
        if reach > 0 and not column.is_numeric and not fragment.is_figure and fragment.x0 < column.x1 - fragment.size:
            return index
        if reach > best_reach:
            best, best_reach = index, reach
    return best
