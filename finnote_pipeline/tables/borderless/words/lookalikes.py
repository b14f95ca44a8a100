"""Tell a table of words from what else is set in columns: text, lists, contents, forms, charts and figures."""

import re
from itertools import pairwise
from statistics import median, median_low

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.headings import read_numbering
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.grid import Slot
from finnote_pipeline.tables.borderless.pane import Region, is_marker
from finnote_pipeline.tables.borderless.shapes import BULLET, FIGURES, Shape
from finnote_pipeline.tables.borderless.words.strip import LARGER_TYPE, is_stressed, look

MIN_BARE_ROWS = 4  # with neither a header nor bars
MAX_LABEL_LINES = 3  # a longer cell in the first column may be a paragraph
# Distances in ems.
MIN_GUTTER, MIN_BARE_GUTTER = 0.3, 1.2
MAX_INDENT = 1.5

_INITIALS = re.compile(r"[a-z]\.[a-z]\.")  # U.S.
_NUMBERS = FIGURES - {Shape.DASH}
_Cells = list[list[Fragment]]  # of one column


class Draft:
    """What would be a table of words. The less of it is drawn, the more regular it must be."""

    def __init__(
        self,
        region: Region,
        leaves: list[Fragment],
        columns: list[AlignedColumn],
        slots: list[Slot],
        barred_rows: int,
        *,
        is_framed: bool,
    ) -> None:
        self.header, self.body, self.columns, self.slots = region.header, region.body, columns, slots
        self.leaves = leaves
        self.cells = [[slot.fragments for slot in slots if slot.left == at] for at in range(len(columns))]
        self.rows = {slot.top for slot in slots}
        self.is_framed = is_framed
        self.is_barred = barred_rows > (len(self.rows) >= MIN_BARE_ROWS)
        self.is_bare = not (region.header or self.is_barred)

    def is_table(self) -> bool:
        doubts = (
            self._is_sparse,
            self._is_scattered,
            self._is_outline,
            self._is_directory,
            self._is_form,
            self._has_figures,
            self._is_contents,
            self._is_list,
            self._is_running_text,
            self._has_text_beside,
            self._is_translation,
        )
        return not any(doubt() for doubt in doubts)

    def _is_sparse(self) -> bool:
        count = len(self.columns)
        filled = [sum(slot.top <= row < slot.bottom for slot in self.slots) for row in self.rows]
        is_drawn = self.header and (self.is_barred or (self.is_framed and is_stressed(self.header[-1])))
        full = sum(own >= (2 if is_drawn else max(2, count / 2)) for own in filled)
        if self.is_bare:
            are_terms = all(cell[0].span.bold or cell[0].folded[0] in '“"「' for cell in self.cells[0])
            return full < MIN_BARE_ROWS - are_terms or filled.count(count) < 0.8 * len(filled)
        if not self.header:
            return full < max(3, len(filled) / 2)
        is_one_row = self.is_framed and filled == [count] and is_stressed(self.header[-1])
        return len(self.leaves) < min(0.6 * count, count - 1) or not (is_one_row or full >= max(2, 0.45 * len(filled)))

    def _is_scattered(self) -> bool:
        """The labels of a map, a chart or a diagram leave no gutter, or line up on no side."""
        widest = max(right.x0 - left.x1 for left, right in pairwise(self.columns))
        is_close = widest < self.body[0].size * (MIN_BARE_GUTTER if self.is_bare else MIN_GUTTER)
        return is_close or any(_flush_count(own) < 0.6 * len(own) for own in self.cells[1:] if own)

    def _is_outline(self) -> bool:
        """A note's number and its title are set apart in bold, as two headings are."""
        size, first = median(line.size for line in self.body), (self.header or self.body)[0]
        if not self.is_barred and any(line.size > LARGER_TYPE * size for line in self.header or [first]):
            return True
        is_numbered = (first.is_numbered or read_numbering(first.folded)) and not _INITIALS.match(first.folded)
        numbers_columns = read_numbering(first.fragments[-1].folded + " ")  # (1) Provision, (2) Penalty
        if is_numbered and not numbers_columns and (self.header or is_stressed(first)):
            return True
        numbered = (line for line in self.body if line.is_numbered and is_stressed(line))
        titles = sum(len(line.fragments) < 3 or is_marker(line.fragments[0]) for line in numbered)  # not 0.5% Notes
        return not self.is_barred and titles > (len(self.body) / 2 if self.is_framed else 0)

    def _is_directory(self) -> bool:
        """A page of directors and advisers has further titles, set like the first, down each of its columns."""
        if self.is_barred or not self.header:
            return False
        title = look(self.header[-1].fragments[-1])
        titles = [[look(phrase) == title for cell in own for phrase in cell] for own in self.cells]
        return all(0 < sum(own) < len(own) / 2 for own in titles) and sum(titles[-1]) > 1

    def _is_form(self) -> bool:
        return any(vocabulary.words("borderless.forms").search(line.folded) for line in self.header + self.body)

    def _has_figures(self) -> bool:
        """Figures would become facts, so they are left to their own reader unless they are few and have headings."""
        labels, *others = self.cells
        if _share(labels, Shape.AMOUNT) > 0.5 and not self._is_headed(0):
            return True
        unheaded = [own for at, own in enumerate(others, 1) if not self._is_headed(at)]
        numbered = [own for own in unheaded if _share(own, *_NUMBERS, Shape.YEAR)]
        is_minor = 4 * len(numbered) <= len(others) and all(_share(own, Shape.AMOUNT) < 0.3 for own in numbered)
        are_references = is_minor and len(self.rows) > 2 * MIN_BARE_ROWS  # on the later pages of a long list
        if numbered and not are_references:
            return True
        if len(others) == 1 and _share(others[0], Shape.AMOUNT, Shape.SERIAL) > 0.3:
            return True
        are_years = len(others) > 1 and all(_share(own, Shape.YEAR) > 0.5 for own in others)
        if are_years and not (self.header and len(self.rows) >= MIN_BARE_ROWS):  # they head a table of figures
            return True
        return sum(map(_is_numeric, others)) > len(others) / 2

    def _is_headed(self, column: int) -> bool:
        over = (leaf for leaf in self.leaves if self.columns[column].overlap(leaf) > -leaf.size)
        return any(letter.isalnum() for leaf in over for letter in leaf.folded)

    def _is_contents(self) -> bool:
        last = [cell[-1].folded for cell in self.cells[-1]]
        pages = [int(text) for text in last if text.isdecimal() and len(text) < 4]
        rises = sum(a <= b for a, b in pairwise(pages)) > 0.8 * (len(pages) - 1)
        return rises and len(pages) > max(1, len(last) / 2) and not len(self.leaves) == len(self.columns) > 2

    def _is_list(self) -> bool:
        if self.header or len(self.columns) > (2 if self.is_barred else 3):
            return False
        firsts = [cell[0] for cell in self.cells[0]]
        marks = [f for f in firsts if is_marker(f) or f.is_figure or len(f.folded) < 2 or BULLET.match(f.folded)]
        return len(marks) > len(firsts) / 2

    def _is_running_text(self) -> bool:
        """Its first column is paragraphs, or begins its rows in mid-sentence."""
        labels = self.cells[0]
        has_long = any(len(cell) > MAX_LABEL_LINES for cell in labels)
        are_names = all(len(cell) == 1 and " " not in cell[0].folded for cell in labels)  # such as event_time
        if _lowercase_share(labels) > 0.2 and not are_names and (has_long or not self.is_barred):
            return True
        is_parted = self.is_barred or len(self.leaves) == len(self.columns) > 2
        if self.is_framed and is_parted and self.header and len(labels) > 0.3 * len(self.rows):
            return False
        return _prose_share(labels) > (0.5 if self.is_framed else 0.25) or (self.is_bare and has_long)

    def _has_text_beside(self) -> bool:
        """The page's other column passes for one tall cell, or for many with no heading."""
        tall = (slot for slot in self.slots if slot.left and slot.bottom - slot.top > max(2, len(self.rows) / 2))
        if any(len(slot.fragments) > 2 * MAX_LABEL_LINES for slot in tall):
            return True
        last = self.cells[-1]
        is_heading = self._is_headed(-1) and look(self.leaves[-1]) == look(self.leaves[0])
        return len(self.leaves) > 1 and not is_heading and 0.15 < _lowercase_share(last) < 0.7 and not self.is_framed

    def _is_translation(self) -> bool:
        worded = [
            [cell[0] for cell in own if cell[0].shape == Shape.WORDS and not is_marker(cell[0])] for own in self.cells
        ]
        chinese = [sum(CJK.search(f.folded) is not None for f in own) > len(own) / 2 for own in worded if own]
        if not 1 < len(chinese) < 5 or (len(chinese) == 3 and self.is_framed):  # names in two languages, and a post
            return False
        half = len(chinese) // 2
        return {*chinese[:half]}.isdisjoint(chinese[-half:])


def _share(cells: _Cells, *shapes: Shape) -> float:
    return sum(all(phrase.shape in shapes for phrase in cell) for cell in cells) / max(len(cells), 1)


def _is_numeric(cells: _Cells) -> bool:
    """Among words or ranges, a dash stands for one of those."""
    is_worded = any(any(map(str.isalnum, cell[0].folded)) and not cell[0].is_figure for cell in cells)
    return _share(cells, *FIGURES, Shape.NIL) > 0.5 and _share(cells, *(_NUMBERS if is_worded else FIGURES)) > 0.2


def _lowercase_share(cells: _Cells) -> float:
    return sum(cell[0].span.text[0].islower() for cell in cells) / max(len(cells), 1)


def _prose_share(cells: _Cells) -> float:
    prose = (paragraph_lines([phrase.span for phrase in cell]) for cell in cells if len(cell) >= MAX_LABEL_LINES)
    return sum(map(len, prose)) / max(sum(map(len, cells)), 1)


def _flush_count(cells: _Cells) -> int:
    """How many cells at most begin, end or are centred at one place."""
    firsts = [cell[0] for cell in cells]
    sides = [f.x0 for f in firsts], [f.x1 for f in firsts], [f.centre for f in firsts]
    middles = ((median_low(xs), xs) for xs in sides)
    return max(sum(abs(x - middle) < MAX_INDENT * firsts[0].size for x in xs) for middle, xs in middles)
