"""Rebuild paragraphs from a document's lines, across columns and pages, and keep those that may hold an amount."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from msgspec.structs import replace

from finnote_pipeline.language.headings import without_continuation
from finnote_pipeline.language.vocabulary import fold_in_place, words
from finnote_pipeline.model.document import Document, Line, PageFlow
from finnote_pipeline.model.page import Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.prose.passages import Passage, PrintedLine, Spot, is_chinese
from finnote_pipeline.tables.cells import is_superscript

# Distances in ems.
MAX_LINE_STEP = 2.9
PARAGRAPH_STEP = 1.25  # of the step between a paragraph's own lines
COLUMN_GAP = 2.0  # a wider gap in a line parts two columns
SAME_COLUMN = 8.0  # between the left edges of one column's lines
MIN_FULL_LINE = 11.0  # a shorter line is a label or an entry
CHINESE_RAGGEDNESS = 4.0  # by which a line may stop short of the margin and still run on
LATIN_RAGGEDNESS = 5.0
LETTER_WIDTH = 0.55  # to tell whether the next word would have fitted
FIRST_LINE_INDENT = 1.2
FLUSH = 1.5  # from the margin, in justified text
SIZE_TOLERANCE = 0.15  # share; a footnote is in smaller type
MARGIN_NEIGHBOURS = 6  # lines either side that show where the margin is
MIN_CUT_DEPTH = 0.3  # of the page: text that ends higher up was not cut by the page's foot
MAX_LEAD_IN_LENGTH = 70  # characters, of a line that dates the paragraphs under it
_BULLET = re.compile("[•●▪■◆·]")
MAX_PAGES_ON = 2  # a filing printed from HTML may spill its page number onto a page of its own
MAX_SKIPPED = 14  # paragraphs between the two parts of a cut one: repeated headings, footnotes, the other language


@dataclass(slots=True)
class _Row:
    """A line with its measures."""

    line: Line
    page: PageFlow
    body: Span
    margin: float = 0.0
    starts_item: bool = False


@dataclass(slots=True)
class _Paragraph:
    rows: list[_Row]
    after: Grid | None
    opens_column: bool

    @property
    def text(self) -> str:
        return "".join(row.line.text for row in self.rows)

    @property
    def end(self) -> str:
        return fold_in_place(self.rows[-1].line.text[-1])


def find_paragraphs(document: Document) -> Iterator[Passage]:
    paragraphs = _join_lists(_mend_cuts(list(_chain_lines(document))))
    frames = {id(block): page.frame for page in document.pages for block in page.blocks if isinstance(block, Grid)}
    lead_in: _Paragraph | None = None
    announcing = ""  # the paragraph that a list of longer items stands under
    for paragraph in paragraphs:
        text, section = paragraph.text, paragraph.rows[0].line.section
        if not _starts_item(paragraph.rows[0]):
            opening = "".join(row.line.text for row in takewhile(lambda row: not row.starts_item, paragraph.rows))
            announcing = opening if opening[-1] in ":：" else announcing * (len(text) < MAX_LEAD_IN_LENGTH)
        if words("prose.hint").search(text):
            context = replace(document.sections[section], running=tuple(paragraph.rows[0].page.running))
            grid = paragraph.after
            passage = Passage([_printed(row) for row in paragraph.rows], context)
            passage.row_label = "".join(span.text for span in _side_label(paragraph.rows[0]) if span.text[-1].isalpha())
            if (
                lead_in
                and lead_in.after is grid
                and document.sections[lead_in.rows[0].line.section].note == context.note
            ):
                passage.lead_in = lead_in.text
            if announcing and _BULLET.match(text):
                passage.lead_in = announcing.rpartition(". ")[2]
            if grid and document.sections[grid.section].note == context.note:
                passage.after = Spot(grid.page, frames[id(grid)].map(grid.box), 1.0)
            yield passage
        elif len(text) < MAX_LEAD_IN_LENGTH and words("prose.period_heading").search(text):
            lead_in = paragraph


def _side_label(row: _Row) -> list[Span]:
    """Words that stand apart at the left of a sentence name its row in a table of text that was not found."""
    if len(row.line.spans) != 2:
        return []
    left, right = row.line.spans
    is_apart = right.x0 - left.x1 > COLUMN_GAP * right.size and right.text[0].isalpha()
    if not is_apart or _starts_item(row) or words("prose.hint").search(left.text):
        return []
    return [] if words("prose.hint").match(right.text) else [left]


def _printed(row: _Row) -> PrintedLine:
    first, *others = row.line.spans[len(_side_label(row)) :]
    spans = [first, *(span for span in others if not is_superscript(span, row.body))]
    return PrintedLine(spans, row.page.number, row.page.frame, row.starts_item)


def _chain_lines(document: Document) -> Iterator[_Paragraph]:
    """Paragraphs within one column of one page."""
    grid: Grid | None = None
    for page in document.pages:
        rows = _measure(page)
        current: _Paragraph | None = None
        top = page.height
        for block in page.blocks:
            if isinstance(block, Grid):
                grid, current = block, None
            elif (row := rows.get(id(block))) is None:
                current = None
            elif current and _follows(current.rows, row):
                current.rows.append(row)
            else:
                current = _Paragraph([row], grid, opens_column=block.box[1] < top - row.body.size)
                yield current
            top = block.box[1]


def _measure(page: PageFlow) -> dict[int, _Row]:
    rows = [
        _Row(line, page, line.spans[0] if len(line.spans) == 1 else max(line.spans, key=lambda s: s.x1 - s.x0))
        for line in page.blocks
        if isinstance(line, Line) and not _is_table_row(line)
    ]
    boxes = [row.line.box for row in rows]
    for index, row in enumerate(rows):
        left, reach = boxes[index][0], SAME_COLUMN * row.body.size
        near = boxes[max(index - MARGIN_NEIGHBOURS, 0) : index + MARGIN_NEIGHBOURS + 1]
        row.margin = max([box[2] for box in near if -reach < box[0] - left < reach], default=0.0)
    return {id(row.line): row for row in rows}


def _is_table_row(line: Line) -> bool:
    """A figure that stands apart belongs to a table that was not found, not to a sentence."""
    return len(line.spans) > 1 and any(
        right.x0 - left.x1 > COLUMN_GAP * right.size and not any(map(str.isalpha, right.text))
        for left, right in pairwise(line.spans)
    )


def _is_full(row: _Row, following: _Row) -> bool:
    """Whether the next line's first word had no room on this one."""
    size = row.body.size
    x0, _, x1, _ = row.line.box
    if x1 - x0 < MIN_FULL_LINE * size:
        return False
    word = words("prose.unbroken").match(following.line.text)
    raggedness = LATIN_RAGGEDNESS if row.line.text.isascii() else CHINESE_RAGGEDNESS
    return row.margin - x1 < (raggedness + LETTER_WIDTH * (word.end() if word else 0)) * size


def _is_alike(row: _Row, following: _Row) -> bool:
    return abs(row.body.size - following.body.size) <= SIZE_TOLERANCE * row.body.size


def _starts_item(row: _Row) -> bool:
    return words("prose.item_mark").match(fold_in_place(row.line.text[:12])) is not None


def _follows(rows: list[_Row], following: _Row) -> bool:
    row = rows[-1]
    size, (x0, _, x1, y1) = row.body.size, row.line.box
    step = following.line.box[3] - y1
    if not (0 < step < MAX_LINE_STEP * size and following.line.box[0] < x1 and _is_alike(row, following)):
        return False
    if len(rows) > 1 and step > PARAGRAPH_STEP * (y1 - rows[-2].line.box[3]) and _ends_sentence(row):
        return False
    if _side_label(following):
        return _hangs(row) or (row.margin - x1 < FLUSH * size and not any(map(_side_label, rows)))
    if _ends_sentence(row):
        indented = len(rows) > 1 and following.line.box[0] - x0 > FIRST_LINE_INDENT * size
        return _is_full(row, following) and not (indented or _starts_item(following))
    if following.line.is_heading and not _hangs(row):
        return False
    if _starts_item(following) and (row.line.text[-1] in ":：" or (_starts_item(rows[0]) and not _hangs(row))):
        return False
    if row.line.is_heading and row.margin - x1 > FLUSH * size and not following.line.text[0].islower():
        return _hangs(row)
    # A narrow column may stand among wider lines, which hide its margin.
    like_the_last = len(rows) > 1 and abs(rows[-2].line.box[2] - x1) < FLUSH * size
    return like_the_last or _is_full(row, following) or _hangs(row) or _goes_on(following)


def _goes_on(row: _Row) -> bool:
    """Whether a line starts as no sentence could."""
    return words("prose.going_on").match(row.line.text) is not None and not _starts_item(row)


def _ends_sentence(row: _Row) -> bool:
    return row.line.text[-1] in "。.；;"


def _hangs(row: _Row) -> bool:
    """Whether a line ends where no sentence or heading could."""
    return words("prose.hanging").search(fold_in_place(row.line.text[-12:])) is not None


def _mend_cuts(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """Join the parts of a paragraph that the end of a column or a page cut."""
    taken: set[int] = set()
    for index, paragraph in enumerate(paragraphs):
        at = index
        while index not in taken and (rest := _find_rest(paragraphs, at, paragraph, taken)) is not None:
            paragraph.rows += paragraphs[rest].rows
            taken.add(at := rest)
    return [paragraph for index, paragraph in enumerate(paragraphs) if index not in taken]


def _find_rest(paragraphs: list[_Paragraph], at: int, cut: _Paragraph, taken: set[int]) -> int | None:
    last = cut.rows[-1]
    if _ends_sentence(last) or not (_is_full(last, last) or _hangs(last) or len(cut.rows) > 1):
        return None
    if last.line.box[3] < MIN_CUT_DEPTH * last.page.height and not _hangs(last):
        return None
    turned, chinese = False, None
    for index, other in enumerate(paragraphs[at + 1 : at + 1 + MAX_SKIPPED], at + 1):
        first = other.rows[0]
        turned |= other.opens_column
        if other.after is not cut.after or first.page.number > last.page.number + MAX_PAGES_ON:
            return None
        if index in taken or not _is_alike(last, first):
            continue
        chinese = is_chinese(cut.text) if chinese is None else chinese
        if is_chinese(other.text) != chinese and any(map(str.isalpha, other.text)):
            continue
        if not turned:
            return None
        if without_continuation(other.text)[1] or words("prose.furniture").search(fold_in_place(other.text[:40])):
            continue
        return None if (first.line.is_heading or _starts_item(first)) and not _hangs(last) else index
    return None


def _join_lists(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """Put one-sentence items under the line that announces them."""
    joined: list[_Paragraph] = []
    mark = None  # of the open list's last item; "" before its first
    for paragraph in paragraphs:
        own = _item_shape(paragraph) if mark is not None and paragraph.after is joined[-1].after else None
        if own and mark in ("", own):
            paragraph.rows[0].starts_item, mark = True, own
            joined[-1].rows += paragraph.rows
            continue
        joined.append(paragraph)
        announces = paragraph.end == ":" and not words("prose.notes_heading").search(fold_in_place(paragraph.text))
        mark = "" if announces else None
    return joined


def _item_shape(paragraph: _Paragraph) -> str | None:
    """The punctuation of a list item's mark, if the paragraph is an item of one sentence."""
    text = fold_in_place(paragraph.text)
    mark = words("prose.item_mark").match(text)
    is_heading = paragraph.rows[0].line.is_heading and paragraph.end.isalpha() and not words("prose.hint").search(text)
    if mark is None or is_heading or words("prose.second_sentence").search(text, mark.end()):
        return None
    return "".join(character for character in mark[0] if not (character.isalnum() or character.isspace())) or "1"
