"""Where the rows of a table of words begin: at bars, else at padding, else where no cell's wording runs on."""

from itertools import pairwise
from statistics import median

from finnote_pipeline.model.page import Rule
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.grid import Slot
from finnote_pipeline.tables.borderless.pane import TextLine, overlap
from finnote_pipeline.tables.borderless.shapes import Shape
from finnote_pipeline.tables.borderless.words.bars import Bars
from finnote_pipeline.tables.borderless.words.columns import reach
from finnote_pipeline.tables.borderless.words.strip import gap, is_stressed
from finnote_pipeline.tables.borderless.wrapping import WordColumn

# Distances in ems.
PADDING = 0.13  # more than the leading varies by rounding
LOOSEST_LEADING = 0.75


class WordRows:
    """Each place between two lines is known by the index of the lower."""

    def __init__(self, lines: list[TextLine], columns: list[AlignedColumn], bars: Bars) -> None:
        self.lines, self.columns, self.bars = lines, columns, bars
        self.entries: list[list[list[Fragment]]] = [[[] for _ in lines] for _ in columns]
        for at, line in enumerate(lines):
            for phrase in line.fragments:
                self.entries[reach(phrase, columns)[0]][at].append(phrase)
        limits = [column.x0 for column in columns[1:]]
        self.wording = [
            WordColumn(own, [False] * len(lines), limit)
            for own, limit in zip(self.entries, [*limits, None], strict=True)
        ]
        self.places = range(1, len(lines))
        self.barred = {at: cut for at in self.places if (cut := self._cut_columns(at))}
        self.leading = _leading(self.entries)

    def _cut_columns(self, at: int) -> set[int]:
        """The columns that a bar crosses. A label beside several rows is not cut, and an underline cuts no row."""
        bars = self.bars.between(self.lines[at - 1].middle, self.lines[at].middle)
        cut = {index for index, column in enumerate(self.columns) if any(_covers(bar, column) for bar in bars)}
        is_wide = len(cut) > 1 or (len(self.columns) == 2 and cut == {1} and not self.entries[0][at])
        return cut if is_wide else set()

    def starts(self) -> list[int]:
        """A kind of mark that parts most rows is taken to part them all."""
        barred = set(self.barred)
        padded = {at for at in self.places if at not in barred and self._is_padded(at)}
        padded = {at for at in padded if self._begins_row(at, padded | barred)}
        if len(barred) > 1 and len(padded) < len(barred):
            usual = median(self._gap(at) for at in barred)
            padded = {at for at in padded if self._gap(at) > usual - 2 * PADDING}
        marked = barred | padded
        worded = self._worded(marked)
        return sorted({0} | marked | (worded if len(worded) > len(marked) - len(self._sections(marked)) else set()))

    def _sections(self, marked: set[int]) -> set[int]:
        """The marks above and below a line that stands alone."""
        alone = [at for at in marked if at + 1 in marked and len(self.lines[at].fragments) == 1]
        return {*alone, *(at + 1 for at in alone)} | (
            {1} if 1 in marked and len(self.lines[0].fragments) == 1 else set()
        )

    def _gap(self, at: int) -> float:
        return gap(self.lines[at - 1], self.lines[at])

    def _is_padded(self, at: int) -> bool:
        return self._gap(at) > self.leading + PADDING

    def _begins_row(self, at: int, marked: set[int]) -> bool:
        """A paragraph within a cell is padded too, but nothing begins beside it."""
        stop = min((other for other in marked if other > at), default=len(self.lines))
        start = max((other for other in marked if other < at), default=0)
        below, above = (
            {i for i, own in enumerate(self.entries) if any(own[a:b])} for a, b in ((at, stop), (start, at))
        )
        if 0 in below:
            return len(below) > 1 or stop - at < 3
        if above == {0}:
            return True
        return len(below) > 1 and len(below) >= (len(self.columns) - 1) * 0.6

    def _worded(self, marked: set[int]) -> set[int]:
        """Between two entries of the first column, the place where the least runs on."""
        labelled = [at for at, entry in enumerate(self.entries[0]) if entry]
        found = set()
        for upper, lower in pairwise(labelled):
            between = [at for at in range(upper + 1, lower + 1) if self._gap(at) > self.leading - PADDING]
            if not between or not marked.isdisjoint(range(upper + 1, lower + 1)):
                continue
            best = min(reversed(between), key=lambda at: self._runs_on(at) + (at < lower))
            if lower > upper + 1 or self._parts_labels(best):
                found.add(best)
        return found

    def _runs_on(self, at: int) -> float:
        stacked = sum(
            all(len(entry) == 1 and entry[0].shape != Shape.WORDS for entry in own[at - 1 : at + 1])
            for own in self.entries
        )
        return sum(column.runs_on(at - 1) or 0.0 for column in self.wording) - 4 * stacked

    def _parts_labels(self, at: int) -> bool:
        above, line = self.lines[at - 1 : at + 1]
        if len(line.fragments) == 1:  # the label's last words, or a section's name
            return is_stressed(line) and not above.fragments[0].span.bold
        if (
            len(above.fragments) == 1
            and at > 1
            and self.entries[0][at - 2]
            and (self.wording[0].runs_on(at - 1) or 0) < 2
        ):
            return True
        fresh = sum(bool(own[at]) and not own[at - 1] for own in self.entries)
        ended = sum(bool(own[at - 1]) and not own[at] for own in self.entries)
        return self._runs_on(at) - 3 * fresh + 2 * ended < len(line.fragments) * 0.5

    def slots(self, first_row: int) -> tuple[list[Slot], list[list[TextLine]]]:
        """The cells, and each row's lines."""
        bounds = list(pairwise([*self.starts(), len(self.lines)]))
        slots: list[Slot] = []
        for column, own in enumerate(self.entries):
            tops = [row for row, (at, _) in enumerate(bounds) if column in self.barred.get(at, {column})]
            for top, bottom in pairwise([*tops, len(bounds)]):
                phrases = [phrase for entry in own[bounds[top][0] : bounds[bottom - 1][1]] for phrase in entry]
                if phrases:
                    slots.append(
                        Slot(
                            phrases,
                            first_row + top,
                            first_row + bottom,
                            column,
                            self._right(phrases, column, bounds[top]),
                        )
                    )
        return slots, [self.lines[start:stop] for start, stop in bounds]

    def _right(self, phrases: list[Fragment], column: int, row: tuple[int, int]) -> int:
        """A cell spans the empty columns that it runs into. How far a label would is not seen."""
        right = max(reach(phrase, self.columns).stop for phrase in phrases) if column else 1
        return next((at for at in range(column + 1, right) if any(self.entries[at][slice(*row)])), right)


def _leading(entries: list[list[list[Fragment]]]) -> float:
    """The gap between two lines of one cell. A loose one is believed only where the text is seen to run on."""
    pairs = (pair for own in entries for pair in pairwise(entry[0] for entry in own if entry))
    gaps = (((b.y0 - a.y1) / b.size, b.span.text[0].islower() and not a.span.text[0].islower()) for a, b in pairs)
    return min((gap for gap, runs_on in gaps if -0.2 < gap < LOOSEST_LEADING * (1 + runs_on)), default=0.0)


def _covers(bar: Rule, column: AlignedColumn) -> bool:
    return overlap(bar.start, bar.end, column.x0, column.x1) > 0.9 * (column.x1 - column.x0)
