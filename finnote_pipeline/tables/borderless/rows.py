"""Group a table's body lines into rows, joining labels that wrap above or below their numbers. Scores are log odds."""

import re
from dataclasses import dataclass
from itertools import pairwise

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.tables.borderless.columns import AlignedColumn, column_of
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import TIGHT, Pane, Region, TextLine
from finnote_pipeline.tables.borderless.predictions import Relation
from finnote_pipeline.tables.borderless.shapes import Shape
from finnote_pipeline.tables.borderless.wrapping import WordColumn

_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"[a-z]?\d[\dx]{3,4}")
CERTAIN = 12.0  # outweighs every other cue for or against joining two lines
INTERLEAVED = 0.85  # ems; lines this close overlap, so their cells are set at different heights of one row


@dataclass(slots=True, eq=False)
class BodyLine:
    """A body line, by column."""

    line: TextLine
    cells: dict[int, list[Fragment]]
    label: list[Fragment]
    has_figures: bool
    is_subheader: bool  # words over the figures, and nothing else


BodyRow = list[BodyLine]


def _account_codes(body: list[TextLine]) -> set[Fragment]:
    """Taiwan prints a code, such as 4000 or 11XX, before the first line of a label, and the figures on its last."""
    firsts = (line.fragments[:2] for line in body if len(line.fragments) > 1)
    codes = {first for first, label in firsts if _CODE.fullmatch(first.folded) and CJK.match(label.folded)}
    return codes if sum(code.shape != Shape.YEAR for code in codes) > 2 else set()


class RowJoiner:
    """Weighs, for each two neighbouring lines, whether they are one row."""

    def __init__(self, pane: Pane, region: Region, columns: list[AlignedColumn]) -> None:
        self.pane, self.columns = pane, columns
        wordy = [index for index, column in enumerate(columns) if not column.is_numeric]
        self.label_column = wordy[0] if wordy else -1
        self.codes = _account_codes(region.body)
        self.strips = [self._strip(line) for line in region.body + region.below]
        self.has_figures = any(strip.has_figures for strip in self.strips)
        self.body_count = len(region.body)
        self.word_columns = [self._word_column(index) for index in wordy]
        steps = sorted(
            b.line.middle - a.line.middle for a, b in pairwise(self.strips) if a.has_figures and b.has_figures
        )
        self.row_step = steps[len(steps) // 4] if steps else None
        ruled = [self._is_ruled(a, b) for a, b in pairwise(strip for strip in self.strips if strip.has_figures)]
        self.rules_every_row = len(ruled) > 2 and all(ruled)

    def _strip(self, line: TextLine) -> BodyLine:
        cells: dict[int, list[Fragment]] = {}
        for fragment in line.fragments:
            cells.setdefault(column_of(fragment, self.columns), []).append(fragment)
        numeric = [found for column, found in cells.items() if self.columns[column].is_numeric]
        has_figures = any(
            (f in line.figures and f not in self.codes) or f.shape == Shape.NIL for found in numeric for f in found
        )
        is_subheader = not has_figures and len(numeric) == len(cells)
        return BodyLine(line, cells, cells.get(self.label_column, []), has_figures, is_subheader)

    def _word_column(self, index: int) -> WordColumn:
        limit = self.columns[index + 1].x0 if index + 1 < len(self.columns) else None
        return WordColumn([s.cells.get(index, []) for s in self.strips], [s.has_figures for s in self.strips], limit)

    def rows(self) -> list[BodyRow]:
        strips = self.strips
        scores = [self._score(index) for index in range(len(strips) - 1)]
        # Two lines of figures are two rows, so the weakest link between them gives way.
        for upper, lower in pairwise(index for index, strip in enumerate(strips) if strip.has_figures):
            if self._share_row(strips[upper], strips[lower]):
                scores[upper:lower] = [CERTAIN] * (lower - upper)
            else:
                scores[min(range(upper, lower), key=scores.__getitem__)] = -CERTAIN
        rows = [[strips[0]]]
        for index, score in enumerate(scores, 1):
            if score > 0:
                rows[-1].append(strips[index])
            elif index >= self.body_count:
                break
            else:
                rows.append([strips[index]])
        return rows

    def _share_row(self, upper: BodyLine, lower: BodyLine) -> bool:
        """Figures on two lines are one row when their cells are set at different heights."""
        clash = any(self.columns[column].is_numeric for column in upper.cells.keys() & lower.cells.keys())
        if clash or self._is_ruled(upper, lower):
            return False
        step = (lower.line.middle - upper.line.middle) / upper.line.size
        wraps = any(f.pieces for f in upper.line.figures + lower.line.figures)
        return step < INTERLEAVED * (1 + wraps)

    def _is_ruled(self, upper: BodyLine, lower: BodyLine) -> bool:
        first = self.columns[max(self.label_column, 0)]
        rules = self.pane.rules_between(upper.line.middle, lower.line.middle)
        in_labels = any(rule.start < first.centre and rule.end > first.x1 for rule in rules)
        return in_labels and any(rule.start < self.columns[-1].centre < rule.end for rule in rules)

    def _score(self, index: int) -> float:
        upper, lower = self.strips[index : index + 2]
        if self._is_ruled(upper, lower) or lower.line.fragments[0] in self.codes:
            return -CERTAIN
        if upper.has_figures and lower.has_figures:
            return 0.0
        if upper.has_figures and self._has_second_figure(upper, lower):
            return -CERTAIN
        odds = self.pane.predictions.relation(
            upper.line.fragments, lower.line.fragments, Relation.SAME_CELL, Relation.SAME_ROW
        )
        # Between two rules, or from one code to the next figures, there is one row.
        is_bounded = self.rules_every_row or (bool(self.codes) and lower.has_figures and bool(lower.label))
        layout = self._spacing(upper, lower) + 6.0 * is_bounded
        return layout + self._content(index) + odds

    def _has_second_figure(self, upper: BodyLine, lower: BodyLine) -> bool:
        """An equivalent such as "(USD 6,775 thousand)" under an amount would leave their cell unreadable."""
        amounts = (
            at for at, cell in upper.cells.items() if self.columns[at].is_numeric and cell[-1].shape == Shape.AMOUNT
        )
        return any(f.folded[0] == "(" and _DIGIT.search(f.folded) for at in amounts for f in lower.cells.get(at, []))

    def _content(self, index: int) -> float:
        upper, lower = self.strips[index : index + 2]
        runs = [score for column in self.word_columns if (score := column.runs_on(index)) is not None]
        if self._begins_row_of_words(upper, lower):
            return -4.0
        if upper.label and lower.label:
            return runs[0] + 0.5 * sum(max(score, 0.0) for score in runs[1:])
        if upper.is_subheader or lower.is_subheader:
            return 0.5 if upper.has_figures and upper.line.fragments[-1].folded[-1].isalpha() else -2.0
        if runs:
            return 1.5 + sum(runs) / len(runs)
        if lower.label:
            if not upper.has_figures:
                return 0.5 if lower.has_figures else -0.5
            # A number may be set midway between two lines of its label.
            return 1.0 if index and self.strips[index - 1].label and not self.strips[index - 1].has_figures else -2.5
        if lower.has_figures:
            figure = lower.line.fragments[-1]
            return -3.0 if self.pane.is_ruled(upper.line.middle, lower.line.middle, figure.x0, figure.x1) else 1.5
        return 1.0

    def _begins_row_of_words(self, upper: BodyLine, lower: BodyLine) -> bool:
        """With no figures to mark the rows, one begins where the first column does, or with capitals in all."""
        if self.has_figures or not lower.label or len(lower.cells) < 2 or not self.strips[0].label:
            return False
        capitals = [
            cell[0].span.text[0].isascii() and not cell[0].span.text[0].islower() for cell in lower.cells.values()
        ]
        return not upper.label or (len(capitals) == len(self.columns) and all(capitals))

    def _spacing(self, upper: BodyLine, lower: BodyLine) -> float:
        step = lower.line.middle - upper.line.middle
        if step < INTERLEAVED * upper.line.size and not (upper.label and lower.label):
            return 5.0
        steps = self.pane.steps(upper.line, lower.line)
        if self.row_step and step < 0.86 * self.row_step and steps < TIGHT:
            return 2.5 - steps
        usual = min(self.row_step or step, 1.25 * step / steps)
        return -0.1 * steps - min(8.0, 10 * max(step / usual - 1.15, 0.0))
