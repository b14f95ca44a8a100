"""Tell a table of words from what else is set in columns: text, its translation, lists, contents, forms and figures."""

from itertools import pairwise
from statistics import median

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.headings import read_numbering
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.grid import Slot
from finnote_pipeline.tables.borderless.pane import Region, is_marker
from finnote_pipeline.tables.borderless.shapes import BULLET, FIGURES, Shape
from finnote_pipeline.tables.borderless.words.header import leaf_headings
from finnote_pipeline.tables.borderless.words.strip import LARGER_TYPE, is_stressed, look

MIN_BARE_ROWS = 4  # with neither a header nor bars
MIN_BARE_GUTTER = 1.2  # ems

_Cells = list[list[Fragment]]


class Draft:
    """What would be a table of words."""

    def __init__(
        self, region: Region, columns: list[AlignedColumn], slots: list[Slot], barred_rows: int, is_framed: bool
    ) -> None:
        self.region, self.columns, self.slots = region, columns, slots
        self.cells = [[slot.fragments for slot in slots if slot.left == at] for at in range(len(columns))]
        self.rows = sorted({slot.top for slot in slots})
        self.is_barred = barred_rows > 1 or (barred_rows > 0 and len(self.rows) < 4)
        self.is_framed = is_framed
        self.is_bare = not (region.header or self.is_barred)

    def is_table(self) -> bool:
        doubts = (
            self._is_sparse,
            self._has_no_gutter,
            self._is_scattered,
            self._is_outline,
            self._is_directory,
            self._is_form,
            self._has_figures,
            self._is_contents,
            self._is_list,
            self._is_running_text,
            self._is_translation,
        )
        import os

        if os.environ.get("WHY"):
            region = self.region
            print(
                "  ?",
                self.is_framed,
                len(region.header),
                len(self.rows),
                len(self.columns),
                (region.header + region.body)[0].folded[:40],
                "…",
                region.body[-1].folded[:40],
                "=>",
                [d.__name__ for d in doubts if d()],
            )
        return not any(doubt() for doubt in doubts)

    def _is_sparse(self) -> bool:
        count, header = len(self.columns), self.region.header
        filled = [sum(slot.top <= row < slot.bottom for slot in self.slots) for row in self.rows]
        full = sum(own >= (2 if header and self.is_barred else max(2, count / 2)) for own in filled)
        if self.is_bare:
            are_terms = all(cell[0].span.bold or cell[0].folded[0] in '“"「' for cell in self.cells[0])
            return full < MIN_BARE_ROWS - are_terms or filled.count(count) < 0.8 * len(filled)
        if header and len(leaf_headings(header)) < 0.6 * count:
            return True
        is_boxed = bool(header) and self.is_framed and filled == [count] and is_stressed(header[-1])
        return not is_boxed and (full < (2 if header else 3) or full < 0.45 * len(filled))

    def _has_no_gutter(self) -> bool:
        widest = max(right.x0 - left.x1 for left, right in pairwise(self.columns))
        return widest < self.region.body[0].size * (MIN_BARE_GUTTER if self.is_bare else 0.3)

    def _is_outline(self) -> bool:
        """A note's number and title are set apart in bold, as two headings are."""
        header, body = self.region.header, self.region.body
        size = median(line.size for line in body)
        if any(line.size > LARGER_TYPE * size for line in header) and not self.is_barred:
            return True
        first = (header or body)[0]
        if (
            (header or is_stressed(first))
            and (first.is_numbered or read_numbering(first.folded))
            and not read_numbering(first.fragments[-1].folded + " ")
        ):
            return True
        return not (self.is_barred or self.is_framed) and any(line.is_numbered and is_stressed(line) for line in body)

    def _is_scattered(self) -> bool:
        """The labels of a map, a chart or a diagram line up on no side."""
        for own in self.cells[1:]:
            firsts = [cell[0] for cell in own]
            sides = ([f.x0 for f in firsts], [f.x1 for f in firsts], [f.centre for f in firsts])
            flush = max(
                (sum(abs(x - other) < 1.5 * firsts[0].size for other in xs) for xs in sides for x in xs), default=0
            )
            if flush < 0.6 * len(firsts):
                return True
        return False

    def _is_directory(self) -> bool:
        """A page of directors and advisers has further titles, set like the first, down each of its columns."""
        if self.is_barred or not self.region.header:
            return False
        title = self.region.header[-1].fragments[-1]
        counts = [[look(phrase) == look(title) for cell in own for phrase in cell] for own in self.cells]
        return all(0 < sum(own) < len(own) / 2 for own in counts) and sum(counts[-1]) > 1

    def _is_form(self) -> bool:
        lines = self.region.header + self.region.body
        return any(vocabulary.words("borderless.forms").search(line.folded) for line in lines)

    def _has_figures(self) -> bool:
        """Amounts are left to the reader of figures, which knows a chart's from a table's."""
        leaves = leaf_headings(self.region.header)
        for at, (column, own) in enumerate(zip(self.columns, self.cells, strict=True)):
            is_headed = any(column.overlap(leaf) > -leaf.size and any(map(str.isalnum, leaf.folded)) for leaf in leaves)
            figures = _share(own, frozenset([Shape.AMOUNT, Shape.SERIAL, Shape.YEAR] if at else [Shape.AMOUNT]))
            if not is_headed and figures > (0 if at else 0.5):
                return True
        numeric = sum(_share(own, FIGURES | {Shape.NIL}) > 0.5 and _share(own, FIGURES) > 0.2 for own in self.cells[1:])
        if all(_share(own, frozenset([Shape.YEAR])) > 0.5 for own in self.cells[1:]) and len(self.columns) > 2:
            return True
        return numeric > (len(self.columns) - 1) / 2

    def _is_contents(self) -> bool:
        last = [cell[-1].folded for cell in self.cells[-1]]
        pages = [int(text) for text in last if text.isdecimal() and len(text) < 4]
        rises = len(pages) > 1 and sum(a <= b for a, b in pairwise(pages)) > 0.8 * (len(pages) - 1)
        is_named = len(leaf_headings(self.region.header)) == len(self.columns) > 2
        return rises and len(pages) > len(last) / 2 and not is_named

    def _is_list(self) -> bool:
        if self.region.header or (self.is_barred and len(self.columns) > 2):
            return False
        firsts = [cell[0] for cell in self.cells[0]]
        marked = sum(
            is_marker(f) or f.is_figure or len(f.folded) < 2 or BULLET.match(f.folded) is not None for f in firsts
        )
        return marked > len(firsts) / 2 and len(self.columns) < 4

    def _is_running_text(self) -> bool:
        if any(
            slot.left and slot.bottom - slot.top > max(2, len(self.rows) / 2) and len(slot.fragments) > 5
            for slot in self.slots
        ):
            return True  # it stands beside the table
        first = self.cells[0]
        if (
            sum(cell[0].span.text[0].islower() for cell in first) > len(first) / 5
            and any(len(cell) > 1 or " " in cell[0].folded for cell in first)
            and not (self.is_barred and all(len(cell) < 4 for cell in first))
        ):
            return True
        if self.is_framed and self.is_barred and self.region.header and len(first) > 0.3 * len(self.rows):
            return False
        prose = sum(len(paragraph_lines([phrase.span for phrase in cell])) for cell in first if len(cell) > 2)
        return prose > sum(map(len, first)) / (2 if self.is_framed else 4) or (
            self.is_bare and max(map(len, first)) > 3
        )

    def _is_translation(self) -> bool:
        worded = [
            [cell for cell in own if cell[0].shape == Shape.WORDS and not is_marker(cell[0])] for own in self.cells
        ]
        chinese = [sum(CJK.search(cell[0].folded) is not None for cell in own) > len(own) / 2 for own in worded if own]
        return (
            len(chinese) < 5
            and chinese[-1:] != chinese[:1]
            and chinese in (sorted(chinese), sorted(chinese)[::-1])
            and abs(2 * sum(chinese) - len(chinese)) < 2
            and (len(chinese) != 3 or not self.is_framed)
        )


def _share(cells: _Cells, shapes: frozenset[Shape]) -> float:
    return sum(all(phrase.shape in shapes for phrase in cell) for cell in cells) / max(len(cells), 1)
