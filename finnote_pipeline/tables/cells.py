"""Make a cell from the spans that stand in it."""

import re

from finnote_pipeline.language.figures import is_figure
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.model.table import Cell
from finnote_pipeline.pages.lines import spans_to_lines

CELL_PADDING = 5.5  # points: what word processors leave between a cell's rule and its text
_DIGIT = re.compile(r"\d")
_RATE = re.compile(r"\d+(?:\.\d+)?%")
_RATE_LIST = re.compile(rf"{_RATE.pattern}(?:\s*[、，,/；;或及和]\s*{_RATE.pattern})+")
_FOOTNOTE_MARK = re.compile(r"(?:[(（]?(?:注|註)?\s?(?:\d{1,2}|[a-z]|[ivx]{1,4})?[)）]?,?\s?){1,3}|[*#†^]+")


def spans_to_cell(
    spans: list[Span], page: int, box: Box, row: int, column: int, row_span: int = 1, column_span: int = 1
) -> Cell:
    """The cell's box starts at its column's left edge, from which the indent is measured."""
    if not spans:
        return Cell(row, column, "", page, box, row_span, column_span)
    first = spans[0]
    text, right, bold, confidence = first.text, first.x1, first.bold, first.confidence
    last = first
    kept_spans = spans
    marks: list[str] = []
    if len(spans) > 1:
        lines = spans_to_lines(spans)
        for line in lines:
            if len(line) > 1:
                body = max(line, key=lambda span: span.size)
                marks += [span.text for span in line if is_superscript(span, body)]
                line[:] = [span for span in line if not is_superscript(span, body)]
        first, right, last = lines[0][0], lines[0][-1].x1, lines[-1][-1]
        kept_spans = [span for line in lines for span in line]
        text = "\n".join([" ".join([span.text for span in line]) for line in lines])
        bold = max(spans, key=lambda span: len(span.text)).bold
        confidence = min(span.confidence for span in spans)
    left_gap, right_gap = first.x0 - box[0], box[2] - right
    centred = left_gap > first.size and abs(left_gap - right_gap) < 0.4 * first.size
    indent = round(left_gap / first.size, 2)
    cell = Cell(row, column, text, page, box, row_span, column_span, indent, centred, bold, confidence, tuple(marks))
    cell.full = box[2] - last.x1 < CELL_PADDING + last.size
    if "%" in text and _RATE_LIST.fullmatch(text):
        rates = (span.slice(*match.span()) for span in spans for match in _RATE.finditer(span.text))
        cell.listed = tuple((rate.text, rate.box) for rate in rates)
        if "".join(rate for rate, _ in cell.listed) != re.sub(r"[^\d.%]", "", text):  # a rate is wrapped
            cell.listed = ()
    if len(text) > 5 and _DIGIT.search(text) and not is_figure(text):
        cell.spans = tuple(kept_spans)
    return cell


def is_superscript(span: Span, body: Span) -> bool:
    raised = span.size < 0.8 * body.size and span.y1 < body.y1 - 0.2 * body.size
    return raised and _FOOTNOTE_MARK.fullmatch(span.text) is not None
