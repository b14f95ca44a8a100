"""Group spans into printed lines, and lines into text."""

import re
from collections.abc import Iterable
from typing import Protocol, TypeVar

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span

_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_BREAK_BESIDE_WIDE = re.compile(rf"(?<=[{_WIDE}])\s+|\s+(?=[{_WIDE}])")
_HYPHENATED = re.compile(r"(?<=[a-zäöüß])(?:\u00ad|-(?=\n(?!und |oder |and |or )[a-zäöüß]))\n")


class _Placed(Protocol):
    x0: float
    y0: float
    x1: float
    y1: float


_Piece = TypeVar("_Piece", bound=_Placed)


def outside(pieces: list[_Piece], boxes: Iterable[Box]) -> list[_Piece]:
    """The pieces of text whose middle is in none of the boxes."""
    for x0, y0, x1, y1 in boxes:
        pieces = [p for p in pieces if not (y0 <= (p.y0 + p.y1) / 2 <= y1 and x0 <= (p.x0 + p.x1) / 2 <= x1)]
    return pieces


def spans_to_lines(spans: list[Span]) -> list[list[Span]]:
    """Spans that stand at the same height, top to bottom and left to right."""
    lines: list[list[Span]] = []
    top = bottom = 0.0
    for span in sorted(spans, key=lambda span: span.y0 + span.y1):
        if lines and min(bottom, span.y1) - max(top, span.y0) > 0.5 * min(bottom - top, span.y1 - span.y0):
            lines[-1].append(span)
            if span.y1 - span.y0 > bottom - top:
                top, bottom = span.y0, span.y1
        else:
            lines.append([span])
            top, bottom = span.y0, span.y1
    for line in lines:
        line.sort(key=lambda span: span.x0)
    return lines


def unwrap(text: str) -> str:
    """Wrapped text on one line. Chinese takes no space at a break, nor where its letters are spaced out."""
    if "\n" in text:
        text = _HYPHENATED.sub("", text).replace("-\n", "-").replace("\n", " ")
    return _BREAK_BESIDE_WIDE.sub("", text) if " " in text else text
