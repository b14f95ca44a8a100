"""Put a page's lines and grids in the order in which they are read."""

import re
from functools import partial
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.layout.gutters import SPREAD_WIDTH, cut_at_gutters
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.document import Line
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.lines import spans_to_lines

TRANSLATION_GAP = 1.5  # ems
NUMBER_GAP = 3.0  # ems
MIN_LATIN_LETTERS = 4  # a code such as "RMB" is no translation
_NUMBER = re.compile(r"[(（]?(?:\d{1,2}(?:\.\d{1,2})?|[a-z]|[ivx]{1,4})[.)）]?")


class _PlacedGrid(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    grid: Grid


_Item = Span | _PlacedGrid


def order_blocks(page: Page, spans: list[Span], grids: list[Grid]) -> list[Line | Grid]:
    """Lines and grids, text column by text column. No line crosses a gutter."""
    numbers = _hanging_numbers(spans)
    hanging = {id(number) for number in numbers.values()}
    items: list[_Item] = [span for span in spans if id(span) not in hanging]
    items += [_PlacedGrid(*grid.box, grid) for grid in grids]
    blocks: list[Line | Grid] = []
    for pane in cut_at_gutters(items, _may_start_column, partial(_are_columns, page)):
        own = _spans(pane) + [numbers[id(item)] for item in pane if id(item) in numbers]
        lines = [part for line in spans_to_lines(own) for part in _part_languages(line)]
        found: list[Line | Grid] = [
            Line(" ".join(s.text for s in ln), Box.around(s.box for s in ln), ln) for ln in lines
        ]
        for placed in sorted((item for item in pane if isinstance(item, _PlacedGrid)), key=lambda item: item.y0):
            at = next((i for i, block in enumerate(found) if block.box[1] > placed.y0), len(found))
            found.insert(at, placed.grid)
        blocks += found
    return blocks


def _hanging_numbers(spans: list[Span]) -> dict[int, Span]:
    """Headings' numbers, by the id of their title. They may hang into a gutter, and go where their title goes."""
    numbers = {}
    for number in (span for span in spans if len(span.text) < 7 and _NUMBER.fullmatch(span.text)):
        level = (s for s in spans if abs(s.y1 - number.y1) < number.size / 2 and s.x0 > number.x1)
        title = min(level, key=lambda span: span.x0, default=None)
        if title and title.x0 - number.x1 < NUMBER_GAP * number.size and not _NUMBER.fullmatch(title.text):
            numbers[id(title)] = number
    return numbers


def _spans(items: list[_Item]) -> list[Span]:
    return [item for item in items if isinstance(item, Span)]


def _may_start_column(item: _Item) -> bool:
    return not isinstance(item, Span) or item.x1 - item.x0 > 4 * item.size


def _are_columns(page: Page, left: list[_Item], right: list[_Item]) -> bool:
    if page.width > SPREAD_WIDTH and max(i.x1 for i in left) < page.width / 2 < min(i.x0 for i in right):
        return True
    if min(max(i.y1 for i in side) for side in (left, right)) < max(min(i.y0 for i in side) for side in (left, right)):
        return False
    return _are_translations(_spans(left), _spans(right)) or (_is_column(left) and _is_column(right))


def _is_column(items: list[_Item]) -> bool:
    spans = _spans(items)
    return len(spans) < len(items) or len(paragraph_lines(spans)) >= max(2, len(spans) / 5)


def _are_translations(left: list[Span], right: list[Span]) -> bool:
    """Whether one side is Chinese and the other is not."""
    texts = ["".join(span.text for span in side) for side in (left, right)]
    chinese, other = sorted(texts, key=lambda text: -len(CJK.findall(text)) / (len(text) or 1))
    letters = sum(map(str.isalpha, other))
    is_chinese = len(CJK.findall(chinese)) > max(1, 0.3 * len(chinese))
    return is_chinese and letters >= max(MIN_LATIN_LETTERS, len(other) / 2) and len(CJK.findall(other)) < 0.1 * letters


def _part_languages(line: list[Span]) -> list[list[Span]]:
    """A bilingual heading that stands alone between full-width blocks is two lines."""
    if len(line) > 1 and line[0].text.isascii():
        at = max(range(1, len(line)), key=lambda index: line[index].x0 - line[index - 1].x1)
        if line[at].x0 - line[at - 1].x1 > TRANSLATION_GAP * line[at].size and _are_translations(line[:at], line[at:]):
            return [line[:at], line[at:]]
    return [line]
