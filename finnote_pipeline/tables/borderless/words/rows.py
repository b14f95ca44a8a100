"""Where the rows of a table of words begin: at bars, else at padding, else where no cell's wording runs on."""

import re
from itertools import pairwise
from statistics import median

from finnote_pipeline.model.page import Rule
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.grid import Slot
from finnote_pipeline.tables.borderless.pane import TextLine, overlap
from finnote_pipeline.tables.borderless.shapes import Shape, ends_open, has_open_bracket
from finnote_pipeline.tables.borderless.words.bars import Bars
from finnote_pipeline.tables.borderless.words.columns import reach
from finnote_pipeline.tables.borderless.words.strip import LOOSE_GAP, PADDING, WRAP_GAP, gap, is_stressed
from finnote_pipeline.tables.borderless.wrapping import WordColumn

FULL = 0.75  # of the columns, which a row without a bar fills if others have one
SURE = 4.0  # log odds against a wrap, where two numbers are stacked or a line leaves room for the next word

_CODE = re.compile(r"[A-Z][A-Z\d/+-]{0,3}")  # such as a rating
_Entries = list[list[Fragment]]  # what one column has on each line


class WordRows:
    """A place between two lines is known by the index of the lower."""

    def __init__(self, lines: list[TextLine], columns: list[AlignedColumn], bars: Bars) -> None:
        self.lines, self.columns, self.bars = lines, columns, bars
        self.entries: list[_Entries] = [[[] for _ in lines] for _ in columns]
        for at, line in enumerate(lines):
            for phrase in line.fragments:
                self.entries[reach(phrase, columns)[0]][at].append(phrase)
        limits = [*(column.x0 for column in columns[1:]), None]
        self.wording = [WordColumn(own, [False] * len(lines), x) for own, x in zip(self.entries, limits, strict=True)]
        self.places = range(1, len(lines))
        self.barred = {at: cut for at in self.places if (cut := self._cut_columns(at))}
        self.leading = _leading(self.entries)
        self.rows = [range(*bounds) for bounds in pairwise([0, *sorted(self._starts()), len(lines)])]
        self.row_lines = [lines[row.start : row.stop] for row in self.rows]

    def slots(self, first_row: int) -> list[Slot]:
        """A cell spans the rows whose bars stop short of it."""
        slots = []
        for column, own in enumerate(self.entries):
            tops = [at for at, row in enumerate(self.rows) if column in self.barred.get(row.start, {column})]
            for top, bottom in pairwise([*tops, len(self.rows)]):
                lines = slice(self.rows[top].start, self.rows[bottom - 1].stop)
                if phrases := [phrase for entry in own[lines] for phrase in entry]:
                    right = self._right_end(phrases, column, lines)
                    slots.append(Slot(phrases, first_row + top, first_row + bottom, column, right))
        return slots

    def _right_end(self, phrases: list[Fragment], column: int, lines: slice) -> int:
        """A cell spans the empty columns that it runs into. How far a label would is not seen."""
        right = max(reach(phrase, self.columns).stop for phrase in phrases) if column else 1
        return next((at for at in range(column + 1, right) if any(self.entries[at][lines])), right)

    def _cut_columns(self, at: int) -> set[int]:
        """The columns that a bar crosses. A line to sign on crosses one, and parts no rows."""
        bars = self.bars.between(self.lines[at - 1].middle, self.lines[at].middle)
        cut = {index for index, column in enumerate(self.columns) if any(_covers(bar, column) for bar in bars)}
        is_wide = len(cut) > 1 or (len(self.columns) == 2 and cut == {1} and not self.entries[0][at])
        return cut if is_wide else set()

    def _starts(self) -> set[int]:
        """A kind of mark that parts most rows is taken to part them all."""
        barred = set(self.barred)
        padded = {at for at in self.places if at not in barred and self._gap(at) > self.leading + PADDING}
        padded = {at for at in padded if self._begins_row(at, padded | barred)}
        like_barred: set[int] = set()
        if len(barred) > max(1, len(padded)):
            usual = median(self._gap(at) for at in barred)
            like_barred = {at for at in self.places if self._gap(at) > usual - 2 * PADDING}
            padded &= like_barred
        marked = barred | padded
        entries = {at for at in self.places if at not in marked and self._is_entry(at)}
        worded = self._between_labels(marked) | entries
        if len(barred) > 1:
            worded = {at for at in worded if len(self.lines[at].fragments) > FULL * len(self.columns)}
        if len(worded) > len(marked - self._around_sections(marked)):
            return marked | worded
        if len(barred) > 1:  # two rows may share a shaded band
            return marked | (entries & like_barred)
        return marked | {at for at in self.places if self._resumes(at, marked)}

    def _resumes(self, at: int, marked: set[int]) -> bool:
        """Whether the first column and another, which had ended in their row, begin again."""
        start = max((other for other in marked if other < at), default=0)
        ended = self._filled(slice(start, at)) - self._filled(slice(at - 1, at))
        resumed = ended & self._filled(slice(at, at + 1))
        are_level = all(self._gap(other) > self.leading - PADDING for other in range(start + 1, at + 1))
        return 0 in resumed and len(resumed) > 1 and are_level and self._runs_on(at) < 1

    def _gap(self, at: int) -> float:
        return gap(self.lines[at - 1], self.lines[at])

    def _around_sections(self, marked: set[int]) -> set[int]:
        alone = [at for at in {0, *marked} if at + 1 in marked and len(self.lines[at].fragments) == 1]
        return {*alone, *(at + 1 for at in alone)}

    def _begins_row(self, at: int, marked: set[int]) -> bool:
        """A paragraph within a cell is padded too, but little begins beside it."""
        start = max((other for other in marked if other < at), default=0)
        stop = min((other for other in marked if other > at), default=len(self.lines))
        above, below = self._filled(slice(start, at)), self._filled(slice(at, stop))
        if len(self.barred) > 1 and 1 < len(below) <= FULL * len(self.columns) and above != {0}:
            return False
        if len(above) == 1 and 0 not in above and (not start or start in self.barred):
            return False  # the label is centred beside the paragraphs
        if 0 in below:
            return len(below) > 1 or stop - at < 3  # or it names a section
        return above == {0} or len(below) >= max(2, 0.6 * (len(self.columns) - 1))

    def _filled(self, lines: slice) -> set[int]:
        return {column for column, own in enumerate(self.entries) if any(own[lines])}

    def _between_labels(self, marked: set[int]) -> set[int]:
        """Between two entries of the first column, the place where the least runs on."""
        found = set()
        for upper, lower in pairwise(at for at, entry in enumerate(self.entries[0]) if entry):
            between = range(lower, upper, -1)
            clear = [at for at in between if self._gap(at) > self.leading - PADDING]
            if clear and marked.isdisjoint(between):
                best = min(clear, key=lambda at: self._runs_on(at) + (at < lower))
                if len(between) > 1 or self._parts_labels(best):
                    found.add(best)
        return found

    def _is_entry(self, at: int) -> bool:
        """Whether two lines under one label each fill all other columns, with nothing that runs on."""
        is_full = all(own[at - 1] and own[at] for own in self.entries[1:])
        limit = -len(self.columns) if len(self.columns) > 3 else 1 - 2 * SURE  # of only two, both must be sure
        return is_full and len(self.columns) > 2 and self._runs_on(at) < limit

    def _parts_labels(self, at: int) -> bool:
        """Whether the first column's entries on two neighbouring lines are of two rows."""
        above, line = self.lines[at - 1 : at + 1]
        if self._opens_label(at) or self._opens_label(at - 1):
            return self._opens_label(at)
        if len(line.fragments) == 1:  # the label's last words, or a section's name
            return is_stressed(line) and not above.fragments[0].span.bold
        ends_label = len(above.fragments) == 1 and at > 1 and bool(self.entries[0][at - 2])
        if ends_label and (self.wording[0].runs_on(at - 1) or 0) < 2:
            return True
        upper, lower = self._filled(slice(at - 1, at)), self._filled(slice(at, at + 1))
        odds = self._runs_on(at) - 3 * len(lower - upper) + 2 * len(upper - lower)
        return odds < len(lower) / 2 or (odds < SURE and self._are_others_rows(at))

    def _opens_label(self, at: int) -> bool:
        """Whether a line has only the first words of a label, whose row is set on its last."""
        is_alone = at + 1 < len(self.lines) and len(self.lines[at].fragments) == 1 < len(self.lines[at + 1].fragments)
        return is_alone and (not at or self._runs_on(at) < 0) and self._runs_on(at + 1) > SURE

    def _are_others_rows(self, at: int) -> bool:
        """Where every other line is surely a whole row, so is one whose cells happen to be the widest."""
        is_full = len(self.lines) > 3 and all(all(own) for own in self.entries)
        return is_full and all(self._runs_on(other) < -SURE for other in self.places if other != at)

    def _runs_on(self, at: int) -> float:
        """The log odds, over all columns, that a line continues the one above."""
        odds = 0.0
        for own, wording in zip(self.entries, self.wording, strict=True):
            if (score := wording.runs_on(at - 1)) is not None:
                odds += -SURE if _cannot_wrap(own[at - 1][-1], own[at][0], wording.widest) else score
        return odds


def _cannot_wrap(upper: Fragment, lower: Fragment, widest: float) -> bool:
    word = lower.span.slice(0, len(lower.span.text.split(" ")[0]) if lower.folded.isascii() else 1)
    has_room = upper.x1 + word.x1 - word.x0 + upper.size < widest and abs(upper.x0 - lower.x0) < 1
    alike = slice(None if lower.folded.isascii() else -2, None)  # Active under Active, or 公司 under 公司
    end_alike = upper.folded[alike] == lower.folded[alike]
    are_codes = all(_CODE.fullmatch(each.span.text) for each in (upper, lower))
    return has_room or end_alike or are_codes or Shape.WORDS not in (upper.shape, lower.shape)


def _leading(columns: list[_Entries]) -> float:
    """The gap between two lines of one cell. A loose one is believed only where the text is seen to run on."""
    pairs = (pair for own in columns for pair in pairwise(entry[0] for entry in own if entry))
    gaps = (((b.y0 - a.y1) / b.size, _is_seen_to_wrap(a, b)) for a, b in pairs)
    return min((gap for gap, runs_on in gaps if -2 * PADDING < gap < (LOOSE_GAP if runs_on else WRAP_GAP)), default=0.0)


def _is_seen_to_wrap(upper: Fragment, lower: Fragment) -> bool:
    begins_lower = lower.span.text[0].islower() and not upper.span.text[0].islower()
    return begins_lower or has_open_bracket(upper.folded) or (upper.shape == Shape.WORDS and ends_open(upper.folded))


def _covers(bar: Rule, column: AlignedColumn) -> bool:
    return overlap(bar.start, bar.end, column.x0, column.x1) > 0.9 * (column.x1 - column.x0)
