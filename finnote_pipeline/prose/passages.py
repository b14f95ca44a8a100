"""Running text as one string that still knows where each character is printed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Span
from finnote_pipeline.model.period import Period
from finnote_pipeline.model.table import Context
from finnote_pipeline.prose.grammar import Grammar, grammar_for

ITEM_BREAK = "\n"  # between the items of a list that are printed as paragraphs
SOFT_HYPHEN = "\u00ad"
LETTERS_PER_CHINESE_CHARACTER = 6  # Chinese text quotes long foreign names
_CHINESE_RUN = re.compile(r"(?:\S|(?<=[0-9A-Za-z]) (?=[A-Za-z])|(?<=\d) (?=\d))+")
_LATIN_RUN = re.compile(r"\S+(?: \S+)*")
_CHARACTERS = re.compile(r"\S+")
_SPACED_OUT = re.compile(r"\d \d(?:[,.]\d)? \d")  # justification spaces out digits too
_LETTER = re.compile("[A-Za-z]")


class PrintedLine(NamedTuple):
    spans: list[Span]
    page: int
    frame: Frame
    starts_item: bool = False


class Spot(NamedTuple):
    page: int
    box: Box  # as a viewer shows the page
    confidence: float


class _Run(NamedTuple):
    span: Span
    first: int
    stop: int
    line: PrintedLine


def is_chinese(text: str) -> bool:
    return not text.isascii() and LETTERS_PER_CHINESE_CHARACTER * len(CJK.findall(text)) > len(_LETTER.findall(text))


@dataclass
class Passage:
    """A paragraph, a list of clauses with its lead-in, or the text of a cell."""

    lines: list[PrintedLine]
    context: Context
    lead_in: str = ""  # a line above that may say which period the passage is about
    after: Spot | None = None  # the grid that it stands under, within the same note
    in_cell: bool = False
    row_label: str = ""  # of the row that it stands in or is a footnote to
    footnote_to: str | None = None
    table_scale: int = 0  # of the table that it stands in or is a footnote to
    column_periods: list[Period] = field(default_factory=list)  # across the row, if it is a row's label
    footnote_period: Period | None = None  # if all the figures that bear its mark have one
    text: str = field(default="", init=False)
    grammar: Grammar = field(init=False)

    def __post_init__(self) -> None:
        printed = " ".join(span.text for line in self.lines for span in line.spans)
        self.grammar = grammar_for(is_chinese(printed))
        self._hyphenates = self.grammar.hyphenating.search(printed) is not None
        self._starts: list[int] = []
        self._runs: list[_Run] = []
        for run in self._printed_runs():
            piece = run.span.text[run.first : run.stop]
            if self._runs and self._is_hyphenated(run, piece):
                self.text = self.text[:-1]
            elif self._runs:
                self.text += self._joint(run, piece)
            self._starts.append(len(self.text))
            self._runs.append(run)
            self.text += piece

    def _printed_runs(self) -> Iterator[_Run]:
        for line in self.lines:
            for span in line.spans:
                pattern = _LATIN_RUN
                if self.grammar.is_chinese:
                    pattern = _CHARACTERS if _SPACED_OUT.search(span.text) else _CHINESE_RUN
                for match in pattern.finditer(span.text):
                    yield _Run(span, match.start(), match.end(), line)

    def _is_hyphenated(self, run: _Run, piece: str) -> bool:
        is_split = self._hyphenates and self.text[-1] == "-" and self.text[-2:-1].isalpha() and piece[0].islower()
        return run.line is not self._runs[-1].line and (is_split or self.text[-1] == SOFT_HYPHEN)

    def _joint(self, run: _Run, piece: str) -> str:
        wrapped = run.line is not self._runs[-1].line
        if wrapped and run.line.starts_item:
            return ITEM_BREAK
        if not self.grammar.is_chinese:
            return "" if wrapped and self.text[-1] == "-" and self.text[-2:-1].isalnum() else " "
        is_apart = not wrapped and run.span is not self._runs[-1].span
        ends = self.text[-1] + piece[0]
        return " " if ends.isascii() and (ends.isalpha() or (ends.isdigit() and is_apart)) else ""

    def page_at(self, index: int) -> int:
        return self._runs[max(bisect_right(self._starts, index) - 1, 0)].line.page

    def place(self, start: int, stop: int) -> Spot:
        """Where some characters are printed. Of those that wrap, the part on the first line."""
        first = bisect_right(self._starts, start) - 1
        line = self._runs[first].line
        boxes, confidence = [], 1.0
        for at, run in zip(self._starts[first:], self._runs[first:], strict=True):
            if at >= stop:
                break
            confidence = min(confidence, run.span.confidence)
            if run.line is line:
                left, right = run.first + max(start - at, 0), min(run.first + stop - at, run.stop)
                boxes.append(Box(run.span.edges[left], run.span.y0, run.span.edges[right], run.span.y1))
        return Spot(line.page, line.frame.map(Box.around(boxes)), confidence)
