"""The places where a report speaks of itself."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.layout.page_texts import page_texts, sampled
from finnote_pipeline.model.document import Document, Line, PageFlow
from finnote_pipeline.model.table import Table
from finnote_pipeline.pages.lines import unwrap

COVER_PAGES = 3
FRONT_PAGES = 14  # a mainland report's company form may come this late
FORM_PAGES = 40  # a glossy review may stand before the 10-K's own cover
POLICY_PAGES = 8  # from the first note
ADDRESS_LINES = 14  # from the top of a page, under the letterhead
AUDIT_LINES = 12  # as far as the sentence that says what was audited
CAPTION_LINES = 4
MIN_RUNNING_PAGES = 2


class PageText(NamedTuple):
    page: int
    printed: str

    @property
    def folded(self) -> str:
        return fold(self.printed)


class StatementHeading(NamedTuple):
    """What stands over a primary statement."""

    page: int
    kind: str
    caption: tuple[str, ...]
    columns: list[str]  # each column's headings, joined
    marked: str  # the first figure with a currency sign


class Places:
    def __init__(self, document: Document, tables: list[Table]) -> None:
        self.pages, self.language, self.tables = document.pages, document.language, tables
        self.statements = [_heading(table) for table in tables if table.context.statement and table.cells]
        notes = (page.number for page in self.pages for block in page.blocks if _is_in_notes(document, block.section))
        self._first_note = next(notes, None)

    def lines(self, first: int, last: int) -> list[PageText]:
        pages = (page for page in self.pages if first <= page.number <= last)
        return [PageText(page.number, text) for page in pages for text in page_texts(page)]

    @cached_property
    def cover(self) -> list[PageText]:
        """With the cover of a filed form, which glossy pages may precede."""
        later = (page for page in self.pages[COVER_PAGES:FORM_PAGES] if _opens_a_form(page))
        form = next((page.number for page in later), None)
        return self.lines(1, COVER_PAGES) + (self.lines(form, form) if form else [])

    @cached_property
    def front(self) -> list[PageText]:
        return self.lines(COVER_PAGES + 1, FRONT_PAGES)

    @cached_property
    def back_cover(self) -> list[PageText]:
        last = self.pages[-1].number if self.pages else 0
        return self.lines(max(last - 1, FRONT_PAGES + 1), last)

    @cached_property
    def auditor(self) -> list[PageText]:
        """The first lines of each auditor's report, from the one that addresses the shareholders."""
        opening = words("identity.address_opening")
        return [
            PageText(
                page.number,
                " ".join(each.text for each in page.blocks[at : at + AUDIT_LINES] if isinstance(each, Line)),
            )
            for page in self.pages
            for at, block in enumerate(page.blocks[:ADDRESS_LINES])
            if isinstance(block, Line) and opening.search(block.text)
        ]

    @cached_property
    def policies(self) -> list[PageText]:
        """The first pages of the notes, each as one text, since their sentences run over lines.

        They start a page early, as the first note's title is the likeliest to be missed.
        """
        first = self._first_note or (self.statements[-1].page if self.statements else 1)
        return [_whole(page) for page in self.pages if first - 1 <= page.number < first + POLICY_PAGES]

    @cached_property
    def first_notes(self) -> list[PageText]:
        """Each line of the pages that introduce the company, with the line after it."""
        lines = self.lines(self._first_note, self._first_note + 2) if self._first_note else []
        return [PageText(line.page, f"{line.printed} {following.printed}") for line, following in pairwise(lines)]

    @cached_property
    def running(self) -> dict[str, list[int]]:
        """Each running head, and its pages."""
        pages: dict[str, list[int]] = {}
        for page in self.pages:
            for text in page.running:
                pages.setdefault(words("identity.page_number").sub("", text), []).append(page.number)
        return {text: numbers for text, numbers in pages.items() if text and len(numbers) >= MIN_RUNNING_PAGES}

    @cached_property
    def cover_text(self) -> str:
        return fold(" ".join(text.printed for text in self.cover))

    @cached_property
    def sampled_lines(self) -> list[str]:
        """From pages all over the report."""
        return [text for page in sampled(self.pages) for text in page_texts(page)]

    @cached_property
    def sample(self) -> str:
        return " ".join(map(fold, self.sampled_lines))


def matches(path: str, texts: list[PageText]) -> Iterator[tuple[int, re.Match[str]]]:
    pattern = words(path)
    return ((text.page, match) for text in texts for match in pattern.finditer(text.folded))


def width(text: str) -> int:
    """In Latin characters; a Chinese one counts twice."""
    return len(text) + len(CJK.findall(text))


def by_page(lines: list[PageText]) -> list[PageText]:
    """Each page's lines as one text."""
    pages: dict[int, list[str]] = {}
    for line in lines:
        pages.setdefault(line.page, []).append(line.printed)
    return [PageText(page, " ".join(texts)) for page, texts in pages.items()]


def _opens_a_form(page: PageFlow) -> bool:
    top = (block.text for block in page.blocks[:CAPTION_LINES] if isinstance(block, Line))
    return any(words("identity.form_head").fullmatch(fold(text)) for text in top)


def _whole(page: PageFlow) -> PageText:
    return PageText(page.number, unwrap("\n".join(block.text for block in page.blocks if isinstance(block, Line))))


def _is_in_notes(document: Document, section: int) -> bool:
    context = document.sections[section]
    return context.in_accounts and not context.statement and context.note is not None


def _heading(table: Table) -> StatementHeading:
    header = [cell for cell in table.cells if cell.row < table.header_rows and cell.text]
    columns = [
        " ".join(unwrap(cell.text) for cell in header if cell.column <= index < cell.column + cell.column_span)
        for index in range(table.column_count)
    ]
    caption = table.context.caption[-CAPTION_LINES:]
    body = (cell.text for cell in table.cells if cell.column and cell.row >= table.header_rows)
    marked = next((text for text in body if words("numbers.currency_mark").match(fold(text).lstrip("(-"))), "")
    return StatementHeading(table.cells[0].page, table.context.statement or "", caption, columns, marked)
