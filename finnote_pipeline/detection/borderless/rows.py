"""Group a table's body lines into rows, joining labels that wrap above or below their numbers."""

import re
from dataclasses import dataclass
from itertools import pairwise

from finnote_pipeline import vocabulary
from finnote_pipeline.detection.borderless.columns import Column, column_of
from finnote_pipeline.detection.borderless.fragments import BULLET, Fragment, ends_open
from finnote_pipeline.detection.borderless.regions import Region
from finnote_pipeline.detection.borderless.sheet import Sheet, TextLine
from finnote_pipeline.vocabulary import CJK

CERTAIN = 9.0  # scores are log odds
_LATIN_WORD = re.compile(r"[a-z]{3}")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-h]|[ivx]{1,4}|[一二三四五六七八九十]{1,3})(?:[)、]|\.(?!\d))(?! ?$)")
_UNFINISHED_NUMBER = re.compile(r"[-(]?\d{1,3}(?:,\d{3})*(?:,\d{0,2}|,\d{3}\.\d?)|-")
_WHOLE_NUMBER = re.compile(r"[-(]?\d{1,3}(?:,\d{3})+(?:\.\d\d)?\)?")


@dataclass(slots=True, eq=False)
class Strip:
    """A body line, by column."""

    line: TextLine
    cells: dict[int, list[Fragment]]
    label: list[Fragment]
    text: str  # of the label, folded
    has_figures: bool


class RowJoiner:
    """Weighs, for each two neighbouring lines, whether they are one row."""

    def __init__(self, sheet: Sheet, region: Region, columns: list[Column]) -> None:
        self.sheet, self.columns = sheet, columns
        self.label_column = next((index for index, column in enumerate(columns) if not column.is_numeric), -1)
        self.strips = [self._strip(line) for line in region.body + region.below]
        self.body_count = len(region.body)
        body = self.strips[: self.body_count]
        steps = sorted(b.line.middle - a.line.middle for a, b in pairwise(body) if a.has_figures and b.has_figures)
        self.row_step = steps[len(steps) // 4] if steps else None
        self.label_x1 = max((strip.label[-1].x1 for strip in body if strip.label), default=0.0)
        following = columns[self.label_column + 1 : self.label_column + 2]
        self.room_x1 = following[0].x0 if following else self.label_x1
        scripts = [_scripts(strip.text) for strip in body if strip.text]
        self.is_bilingual = min(sum(s[0] for s in scripts), sum(s[1] for s in scripts)) > 0.3 * len(scripts)
        self.latin_first = bool(scripts) and scripts[0][0]
        ruled = [self._is_ruled(a, b) for a, b in pairwise(strip for strip in body if strip.has_figures)]
        self.rules_every_row = len(ruled) > 2 and all(ruled)

    def _strip(self, line: TextLine) -> Strip:
        cells: dict[int, list[Fragment]] = {}
        for fragment in line.fragments:
            cells.setdefault(column_of(fragment, self.columns), []).append(fragment)
        label = cells.get(self.label_column, [])
        has_figures = any(
            self.columns[column].is_numeric and any(f in line.figures for f in found) for column, found in cells.items()
        )
        return Strip(line, cells, label, " ".join(fragment.folded for fragment in label), has_figures)

    def rows(self) -> list[list[Strip]]:
        strips = self.strips
        scores = [self._score(index) for index in range(len(strips) - 1)]
        anchors = [index for index, strip in enumerate(strips) if strip.has_figures]
        for upper, lower in pairwise(anchors):
            if self._share_row(strips[upper], strips[lower]):
                scores[upper:lower] = [CERTAIN] * (lower - upper)
            else:
                weakest = min(range(upper, lower), key=scores.__getitem__)
                scores[weakest] = min(scores[weakest], -1.0)
        rows = [[strips[0]]]
        for index, score in enumerate(scores, 1):
            if score > 0:
                rows[-1].append(strips[index])
            elif index >= self.body_count:
                break
            else:
                rows.append([strips[index]])
        return rows

    def _share_row(self, upper: Strip, lower: Strip) -> bool:
        """Figures on two lines are one row when they wrap, or when their cells are set at different heights."""
        if self._is_ruled(upper, lower):
            return False
        shared = [c for c in upper.cells.keys() & lower.cells.keys() if self.columns[c].is_numeric]
        if not shared:
            return lower.line.middle - upper.line.middle < 0.85 * upper.line.size
        pairs = [(upper.cells[c][-1].folded, lower.cells[c][0].folded) for c in shared]
        return any(
            _WHOLE_NUMBER.fullmatch(a + b) and (_UNFINISHED_NUMBER.fullmatch(a) and a != "-" or b[0] in ".,")
            and not _UNFINISHED_NUMBER.fullmatch(b)
            for a, b in pairs
        )  # fmt: skip

    def _is_ruled(self, upper: Strip, lower: Strip) -> bool:
        column = self.columns[max(self.label_column, 0)]
        return self.sheet.is_ruled(upper.line.middle, lower.line.middle, column.x0, self.columns[-1].x1)

    def _score(self, index: int) -> float:
        upper, lower = self.strips[index : index + 2]
        if self._is_ruled(upper, lower):
            return -CERTAIN
        score = self._spacing(upper, lower) + 6.0 * self.rules_every_row
        above = next((strip for strip in reversed(self.strips[max(index - 1, 0) : index + 1]) if strip.label), None)
        if upper.label and lower.label:
            return score + self._wording(upper, lower) + self._shape(index)
        if _is_subheader(upper, self.columns) or _is_subheader(lower, self.columns):
            return score - 2.0
        if lower.label:
            if not upper.has_figures:
                return score + (0.5 if lower.has_figures else -0.5)
            # A number set midway between two lines of its label.
            return score + (1.0 if above and not above.has_figures else -2.5)
        if lower.has_figures:
            figure = lower.line.figures[-1]
            totals = self.sheet.is_ruled(upper.line.middle, lower.line.middle, figure.x0, figure.x1)
            return score + (-3.0 if totals else 1.5)
        return score + 1.5

    def _spacing(self, upper: Strip, lower: Strip) -> float:
        step = lower.line.middle - upper.line.middle
        if step < 0.85 * upper.line.size:
            return 5.0
        steps = self.sheet.steps(upper.line, lower.line)
        if self.row_step and step < 0.86 * self.row_step and steps < 1.3:
            return 2.5 - steps
        usual = min(self.row_step or step, 1.25 * step / steps)
        return -0.1 * steps - min(8.0, 10 * max(step / usual - 1.15, 0.0))

    def _wording(self, upper: Strip, lower: Strip) -> float:
        a, b = upper.text, lower.text
        if self.is_bilingual and (score := self._translation(a, b)) is not None:
            return score
        if a.endswith(":") or a.endswith("。"):
            return -5.0
        if a.count("(") > a.count(")"):
            return 5.0
        if vocabulary.words("borderless.openers").match(b) or _ITEM_NUMBER.match(b):
            return -4.0 + 5.0 * ends_open(a)
        if BULLET.match(b):
            return -2.5
        score = 4.0 * ends_open(a) + 3.5 * bool(vocabulary.words("borderless.open_beginnings").match(b))
        start = lower.label[0].span.text.lstrip("(（“\"'")[:1]
        if start.islower():
            score += 4.5 if upper.label[0].span.text[:1].isupper() or not upper.has_figures else 2.0
        elif b.startswith("("):
            score += 2.0
        elif start.isupper() and not lower.label[0].span.text.isupper():
            score -= 1.2
        return score - 2.0 * (upper.label[-1].span.bold != lower.label[0].span.bold)

    def _translation(self, upper: str, lower: str) -> float | None:
        """In a bilingual table a label is whole once it has both languages."""
        first, second = (0, 1) if self.latin_first else (1, 0)
        a, b = _scripts(upper), _scripts(lower)
        if b[second] and not b[first]:
            return 6.0 if not a[second] else 3.5
        if a[second] and b[first]:
            return -6.0
        return 3.0 if a[first] and b[first] and not upper.endswith(":") else None

    def _shape(self, index: int) -> float:
        """A wrapped line fills its column, and what follows it hangs; a heading's rows are indented alike."""
        upper, lower = self.strips[index : index + 2]
        size = upper.line.size
        a, b = upper.label, lower.label
        next_word = size if CJK.match(lower.text) else 0.5 * size * (len(lower.text.split(" ")[0]) + 1)
        width = a[-1].x1 - a[0].x0
        fills = a[-1].x1 + next_word + size > self.label_x1 and (
            width > 11 * size or self.room_x1 - a[-1].x1 < 6 * size
        )
        score = 1.0 if fills else -0.6 if width > 8 * size else -2.0
        indent = (b[0].x0 - a[0].x0) / size
        if indent < -0.6:
            return score - (0.5 if fills else 3.0)
        if indent > 0.3:
            after = next((strip for strip in self.strips[index + 2 : index + 4] if strip.label), None)
            sibling = (
                after and lower.has_figures and after.has_figures and abs(after.label[0].x0 - b[0].x0) < 0.3 * size
            )
            score += -1.5 if sibling else 1.2
        if upper.has_figures:
            score -= 2.2
        return score


def _scripts(text: str) -> tuple[bool, bool]:
    """Whether the text has Latin words, and whether it has Chinese. A name inside Chinese does not count."""
    chinese = CJK.search(text)
    return bool(_LATIN_WORD.search(text, 0, chinese.start() if chinese else len(text))), bool(chinese)


def _is_subheader(strip: Strip, columns: list[Column]) -> bool:
    return not strip.has_figures and not strip.label and all(columns[index].is_numeric for index in strip.cells)
