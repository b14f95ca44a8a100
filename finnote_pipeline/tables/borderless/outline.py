"""Where a table's figures and labels stand, and how another line lies against them."""

from finnote_pipeline.tables.borderless.columns import AlignedColumn, figure_columns
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import TextLine
from finnote_pipeline.tables.borderless.shapes import NUMBERING, Shape

# Distances in ems.
LABEL_REACH = 6.0  # the deepest indent of a label
MIN_SENTENCE = 10.0  # a shorter text that reaches the figures is a heading or a label
HEADING_REACH = 6.0  # a heading centred in a wide column may miss its figures by this much
_SPECKS = frozenset(".,'`_")


class TableOutline:
    def __init__(self, rows: list[TextLine]) -> None:
        self.columns: list[AlignedColumn] = figure_columns(rows)
        self.x0, self.x1 = min(row.x0 for row in rows), max(row.x1 for row in rows)
        self.size = rows[0].size
        labels = [row.fragments[0] for row in rows if row.fragments[0] not in row.figures]
        # A footnote mark that wraps stands under its label, and is no column.
        after = [c for c in self.columns if not labels or c.x0 > (labels[0].x0 if len(c.lines) > 1 else labels[0].x1)]
        amounts = after or self.columns
        self.figures_x0 = amounts[0].x0
        self.is_labelled = bool(labels)
        self._labels_x1 = max((label.x1 for label in labels), default=0.0)
        self._margin = self.figures_x0 - 1.5 * HEADING_REACH * self.size
        if labels:
            x0 = min(label.x0 for label in labels)
            self._margin = min(max(self._labels_x1, x0 + LABEL_REACH * self.size), (x0 + self.figures_x0) / 2)
        # Cells of words other than the label, whose text may wrap.
        self._words = [f for row in rows for f in row.fragments[1:] if _may_wrap(f)]

    def is_at_margin(self, fragment: Fragment) -> bool:
        """Whether it begins among the labels."""
        return fragment.x0 < self._margin and (self.is_labelled or fragment.centre < self.figures_x0)

    def runs_across(self, line: TextLine) -> bool:
        """Whether words run from the labels into the figures, as a sentence does."""
        if line.is_justified:
            return True
        start = line.fragments[0]
        for fragment in line.fragments[1:]:
            if fragment.x0 - start.x1 > 0.8 * self.size and not NUMBERING.fullmatch(start.folded):
                break
            start = fragment
        crosses = start.x1 > max(self.figures_x0 + 1.5 * self.size, line.x0 + MIN_SENTENCE * self.size)
        return crosses and self.is_at_margin(line.fragments[0])

    def over_figures(self, line: TextLine) -> list[Fragment]:
        if self.runs_across(line):
            return []
        reach = HEADING_REACH * self.size
        return [
            f
            for f in line.fragments
            if f.x1 > self.figures_x0 - (reach if f.x0 > self._labels_x1 else self.size)
            and f.x0 < self.x1 + reach
            and f.folded not in _SPECKS
            and not self.is_at_margin(f)
        ]

    def headings(self, line: TextLine) -> list[Fragment]:
        """What stands over the figures and is not the wrapped text of a cell of words."""
        return [f for f in self.over_figures(line) if f.shape != Shape.NIL and not self._wraps_words(f)]

    def stands_over_column(self, fragment: Fragment) -> bool:
        return any(column.overlap(fragment) > 0 for column in self.columns)

    def _wraps_words(self, fragment: Fragment) -> bool:
        met = [word for word in self._words if word.x0 < fragment.x1 and fragment.x0 < word.x1]
        if not met and fragment.x1 < self.figures_x0 - self.size and fragment.x0 < self._labels_x1 + 3 * self.size:
            return True  # a loosely set word of a label
        if self.stands_over_column(fragment):
            return any(0 < fragment.y0 - word.y0 < 2 * word.size for word in met)
        return bool(met)

    def fits(self, line: TextLine) -> bool:
        """Whether a line's figures keep to the columns so far."""
        met = [[c for c in self.columns if c.overlap(figure) > 0.5] for figure in line.figures]
        if not any(met) and (self.runs_across(line) or (len(line.fragments) == 1 and line.x1 < self.figures_x0)):
            return False
        bridging = sum(len(found) > 1 and not found[0].lines.isdisjoint(found[1].lines) for found in met)
        return bridging * 3 <= len(met)

    def names(self, header: list[TextLine]) -> list[tuple[str, ...]]:
        """What a header says over each column of figures."""
        fragments = [fragment for line in header for fragment in line.fragments]
        return [tuple(f.folded for f in fragments if column.overlap(f) > -f.size / 2) for column in self.columns]

    def is_told_apart(self, header: list[TextLine]) -> bool:
        return len(set(self.names(header))) == len(self.columns)


def _may_wrap(fragment: Fragment) -> bool:
    if fragment.shape == Shape.AMOUNT:
        return fragment.folded[-1].isalpha()
    return fragment.shape == Shape.WORDS
