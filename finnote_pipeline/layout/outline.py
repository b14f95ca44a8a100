"""The outline of chapters, statements and numbered notes, as the context of each line and grid."""

import re
from itertools import takewhile
from statistics import median

from finnote_pipeline.language.figures import compact
from finnote_pipeline.language.headings import (
    StatementTitle,
    read_numbering,
    read_statement_title,
    without_continuation,
)
from finnote_pipeline.language.vocabulary import CJK, entry, fold, fold_in_place, words
from finnote_pipeline.layout.note_headings import (
    Heading,
    find_depth,
    opens_parents_part,
    read_appendix_title,
    read_closing_title,
    read_heading,
    read_part_title,
    read_schedule_title,
)
from finnote_pipeline.layout.note_runs import LARGER_TYPE, find_note_titles
from finnote_pipeline.layout.page_texts import sampled
from finnote_pipeline.layout.statements import ends_a_sentence, find_primary_titles
from finnote_pipeline.model.document import Line, PageFlow
from finnote_pipeline.model.table import Context, Grid, Scope
from finnote_pipeline.pages.lines import unwrap

MAX_NOTES_TITLE_LENGTH = 90  # a longer line only mentions the notes
FOOTNOTE_TYPE = 0.85  # of the usual size; footnotes are numbered as headings are


def outline(pages: list[PageFlow], language: str) -> list[Context]:
    """Mark the headings, give each line and grid its section, and return the sections."""
    walker = _Walker(pages, language)
    for page in pages:
        walker.start_page(page.running)
        previous = None
        for index, block in enumerate(page.blocks):
            if isinstance(block, Line):
                block.is_heading = walker.read_line(block, previous, page.blocks[index + 1 : index + 6])
            else:
                walker.read_grid(block)
            block.section = walker.translating if walker.translating is not None else len(walker.sections) - 1
            previous = block if isinstance(block, Line) else None
    return walker.sections


def _belongs_to_a_statement(heading: Heading, text_size: float) -> bool:
    """Whether a numbered line under a statement's title is one of its rows or footnotes."""
    if heading.continued or words("layout.statement_row").search(fold(heading.title)):
        return True
    if (
        heading.bold
        or heading.size > LARGER_TYPE * text_size > 0
        or heading.style in ("part", *entry("layout.outer_styles"))
    ):
        return False
    return heading.number > 1 or heading.is_sentence or heading.title.endswith(".") or heading.style != "arabic"


def _is_a_note(heading: Heading, chapter: Heading, language: str) -> bool:
    """Some auditors number the notes (1), (2), as others number the parts of a note."""
    if chapter.style not in entry("layout.chapter_styles") or heading.is_sentence:
        return False
    if language == "zh-Hant" and not words("layout.notes_chapter").search(fold(chapter.title)):
        return heading.style == "arabic" and heading.bold  # Taiwan numbers its notes as the mainland does its chapters
    lists_notes = heading.bold or words("layout.notes_chapter").search(fold(chapter.title))
    return heading.style in entry("layout.note_styles") or bool(heading.style == "bracketed" and lists_notes)


class _Walker:
    def __init__(self, pages: list[PageFlow], language: str) -> None:
        self.primary = find_primary_titles(pages)
        self.notes: dict[int, Heading] = {}  # the titles that are still to come
        sizes = [block.spans[0].size for page in sampled(pages) for block in page.blocks if isinstance(block, Line)]
        self.usual_size = median(sizes or [0.0])
        self.text_size = 0.0
        if not language.startswith("zh"):  # Chinese notes are numbered afresh in each chapter
            self.text_size = self.usual_size
            self.notes = find_note_titles(pages, self.primary, self.text_size)
        self.language = language
        self.sections = [Context()]
        self.open: list[Heading] = []
        self.statement: StatementTitle | None = None
        self.is_statement_a_note = False  # Hong Kong numbers the parent's balance sheet among the group's notes
        self.subheading: StatementTitle | None = None  # a statement's title inside a note
        self.in_accounts = False
        # Taiwan files the parent's accounts as a report of their own.
        self.own_scope: Scope = "parent" if {t.scope for t in self.primary.values()} == {"parent"} else "consolidated"
        self.notes_scope: Scope = self.own_scope
        self.general_unit = self.general_date = ""
        self.on_page: dict[tuple[str, int], int] = {}  # the section of each heading on this page
        self.translating: int | None = None  # the section that the Chinese column of a bilingual page is in

    def start_page(self, running: list[str]) -> None:
        self.on_page, self.translating = {}, None
        for text in running:
            self._read_notes_title(text, is_running=True)

    def read_grid(self, grid: Grid) -> None:
        self.translating = None
        if title := self.primary.get(id(grid)):  # printed inside the grid
            self._open_statement(title)

    def read_line(self, line: Line, previous: Line | None, following: list[Line | Grid]) -> bool:
        """Whether the line is a heading."""
        if title := self.primary.get(id(line)):
            self._open_statement(title)
            self.is_statement_a_note = (
                numbering := read_numbering(line.text)
            ) is not None and numbering.style == "arabic"
            return True
        if heading := self.notes.pop(id(line), None):
            self._open_note(heading)
            return True
        if self._read_notes_title(line.text, is_running=False):
            return True
        if self.in_accounts and opens_parents_part(line, self.usual_size) and self._has_notes():
            self._close_headings()
            self.notes_scope = "parent"
            self._start_section()
            return True
        is_past_notes = self.in_accounts and not self.notes and any(other.is_note for other in self.open)
        closing = read_closing_title(line, self.usual_size) if is_past_notes else None
        if heading := read_part_title(line, self.usual_size) or closing:
            self._enter(heading, 0)
            return True
        if self.in_accounts and not self.notes and (heading := read_schedule_title(line)):
            self._close_headings()
            self.notes_scope = (
                "parent" if words("layout.parent_heading").search(fold(heading.title)) else "consolidated"
            )
            self._enter(heading, len(self.open))
            return True
        if self.in_accounts and (heading := read_appendix_title(line, following)):
            self._enter(heading, sum(other.style == "part" for other in self.open))
            return True
        heading = read_heading(line, following)
        if (
            heading
            and (heading.bold or heading.size >= FOOTNOTE_TYPE * self.text_size)
            and self._read_numbered(heading)
        ):
            if heading.style == "part" and not self.in_accounts:
                self._read_unit_in_title(line, following)
            return True
        if not ends_a_sentence(line) and (title := read_statement_title(line.text)):
            if not self.statement:
                self.subheading = title
                self._start_section()
            return True
        if self.statement and words("layout.schedule_title").fullmatch(compact(line.text)):
            self.statement = self.statement._replace(kind="", title=line.text)  # an annex, not a statement
            self._start_section()
            return True
        self._read_general_unit(line, previous)
        if not self.in_accounts and not self.language.startswith("zh"):
            self._read_general_date(line, previous)
        return False

    def _open_statement(self, title: StatementTitle) -> None:
        if not self.statement or title[:2] != self.statement[:2] or fold(title.title) != fold(self.statement.title):
            self._close_headings()
            self.statement, self.in_accounts = title, True
            self._start_section()

    def _open_note(self, heading: Heading) -> None:
        chapters = takewhile(lambda other: other.style in ("part", *entry("layout.chapter_styles")), self.open)
        self.in_accounts, self.translating = True, None
        self._enter(heading, len(list(chapters)))
        self.on_page[heading.style, heading.number] = len(self.sections) - 1

    def _depth(self, heading: Heading) -> int | None:
        """Between two known titles of notes, only a title that fits between them may close the first."""
        depth = find_depth(self.open, heading)
        at = next((at for at, other in enumerate(self.open) if other.is_note), None)
        coming = next(iter(self.notes.values()), None)
        if depth is None or at is None or depth > at or coming is None:
            return depth
        if heading.style in ("part", *entry("layout.outer_styles")):
            return depth
        note = self.open[at]
        fits = heading.repeats(note) or note.number < heading.number < coming.number
        if heading.style == note.style and (fits or (heading.bold and heading.looks_like(note))):
            heading.is_note = True
            return at
        if coming.number <= note.number:
            return depth
        inner = find_depth(self.open[at + 1 :], heading)
        return None if inner is None else at + 1 + inner

    def _close_headings(self) -> None:
        """Only a part that holds the accounts stays open over them; the auditor's report ends where they begin."""
        self.open = [
            h
            for h in self.open
            if h.style == "part" and (h.number or words("layout.accounts_part").search(fold(h.title)))
        ]
        self.statement = self.subheading = None

    def _read_notes_title(self, text: str, is_running: bool) -> bool:
        folded = fold(without_continuation(text)[0]) if len(text) < MAX_NOTES_TITLE_LENGTH else ""
        if (
            self.in_accounts
            and words("layout.supplement_title").fullmatch(folded)
            and self._scope(self._titles()) == "parent"
        ):
            self._close_headings()
            self._start_section()
            return True
        if not words("layout.notes_title").fullmatch(folded):
            return False
        scope: Scope = "parent" if words("layout.parent_heading").search(folded) else "consolidated"
        if self.statement and self.statement.scope == "parent" and not (CJK.search(folded) or self.is_statement_a_note):
            scope = "parent" if self._has_notes() else scope
        elif scope == "consolidated" and not words("layout.group_notes").search(folded):
            scope = self.notes_scope
        starts = is_running and not self.in_accounts and not self.primary  # the statements were not read
        if self.statement or starts or (scope != self.notes_scope and self.in_accounts):
            self._close_headings()
            self.notes_scope, self.in_accounts = scope, True
            self._start_section()
        return True

    def _has_notes(self) -> bool:
        """Statements that follow the group's notes are the parent's, and so are the notes after them."""
        return sum(section.in_accounts and not section.statement for section in self.sections) > 10

    def _read_general_unit(self, line: Line, previous: Line | None) -> None:
        is_under_part = bool(self.open) and all(heading.style == "part" for heading in self.open)
        if not (self.in_accounts or is_under_part or words("layout.notes_word").search(fold(line.text))):
            return
        if not words("layout.general_unit_hint").search(fold(line.text)):
            return
        text = fold(f"{previous.text} {line.text}" if previous else line.text)
        match = words("layout.general_unit").search(text)
        if not self.statement and all(heading.style == "part" for heading in self.open):
            if self.in_accounts:  # under the notes' own title
                match = match or words("layout.unit_under_title").fullmatch(fold(line.text))
            elif previous and previous.is_heading:  # in or under that of the management's discussion
                match = match or _unit_under_title(text)
        if match and match[0] != self.general_unit:
            self.general_unit = match[0]
            self._start_section()

    def _read_unit_in_title(self, line: Line, following: list[Line | Grid]) -> None:
        """The management's discussion may state its unit in its title, and wrap in the middle of that."""
        title = fold(" ".join(block.text for block in (line, *following[:1]) if isinstance(block, Line)))
        if match := _unit_under_title(title):
            self.general_unit = match[0]
            self._start_section()

    def _read_general_date(self, line: Line, previous: Line | None) -> None:
        text = f"{previous.text if previous else ''} {line.text}".lower()
        if " as " in text and (found := words("layout.general_date").search(text)):
            self.general_date = found[0]
            self._start_section()

    def _read_numbered(self, heading: Heading) -> bool:
        key = (heading.style, heading.number)
        if self.language == "bilingual" and CJK.match(heading.title):
            self.translating = self.on_page.get(key, self.translating)
            return key in self.on_page
        if heading.style == "part" and self._groups_notes(heading):
            heading.style = "note"
        if heading.style == "note" and heading.part:
            if not self.in_accounts:  # "C3 Energy" is a name
                return False
            if any(other.place == (heading.part, 0) for other in self.open):  # "Note 4.1" under "Note 4"
                heading.style = "decimal"
        depth = self._depth(heading)
        if depth is None:
            return False
        if self.statement and _belongs_to_a_statement(heading, self.text_size):
            return False
        self.translating = None
        if self.statement or depth == len(self.open) or not heading.repeats(self.open[depth]):
            self._enter(heading, depth)
        self.on_page[key] = len(self.sections) - 1
        return True

    def _groups_notes(self, heading: Heading) -> bool:
        """Danish accounts group their notes as "Section 1", straight after the statements, "Section 2" and so on."""
        follows = any(other.style == "note" and other.number == heading.number - 1 for other in self.open)
        return self.language == "en" and self.in_accounts and (bool(self.statement) if heading.number == 1 else follows)

    def _enter(self, heading: Heading, depth: int) -> None:
        if heading.style == "part" and not words("layout.accounts_part").search(fold(heading.title)):
            self.in_accounts, self.notes_scope = False, self.own_scope
            self.general_unit = self.general_date = ""
        if self.statement and self.statement.scope == "parent" and self._has_notes():
            self.notes_scope = "parent" if heading.number == 1 else self.notes_scope
        self.open[depth:] = [heading]
        self.statement = self.subheading = None
        self._start_section()

    def _titles(self) -> tuple[str, ...]:
        titles = tuple(heading.title for heading in self.open)
        return (*titles, unwrap(self.subheading.title)) if self.subheading else titles

    def _start_section(self) -> None:
        if self.statement:
            title, scope = unwrap(self.statement.title), self.statement.scope or "consolidated"
            dated = words("layout.after_statement_title").search(fold_in_place(title))
            name = title[: dated.start()] if dated else title
            context = Context((title,) if title else (), name or None, self.statement.kind or None, scope)
        else:
            context = Context(self._titles(), self._note(), None, self._scope(self._titles()))
        context.in_accounts, context.general_unit = self.in_accounts, self.general_unit
        context.general_date = "" if self.in_accounts else self.general_date
        self.sections.append(context)

    def _note(self) -> str | None:
        # Without numbered parts, a report's front has no outline: the last title that was seen may be far behind.
        has_parts = self.language == "zh" or any(heading.style == "part" and heading.number for heading in self.open)
        if self.primary and not (self.in_accounts or has_parts):
            return None
        # Outside the accounts, a numbered sentence is an item of a list or a footnote, and names nothing after it.
        titles = [heading for heading in self.open if self.in_accounts or not self._is_remark(heading)]
        headings = [heading for heading in titles if heading.style != "part"] or titles
        if explicit := [heading for heading in headings if heading.is_note or heading.style == "note"]:
            return explicit[0].title
        if len(headings) > 1 and _is_a_note(headings[1], headings[0], self.language):
            return headings[1].title
        return headings[0].title if headings else None

    def _is_remark(self, heading: Heading) -> bool:
        """In English, also a short one: "(1) As of end of period"."""
        is_marked = heading.style in ("bracketed", "letter")
        return heading.is_sentence or (self.language == "en" and is_marked and not heading.bold)

    def _scope(self, titles: tuple[str, ...]) -> Scope:
        if self.subheading and self.subheading.scope:
            return self.subheading.scope
        folded = [fold(title) for title in titles]
        if any(words("layout.other_entity").search(title) for title in folded):
            return "other_entity"
        if any(words("layout.parent_heading").search(title) for title in folded):
            return "parent"
        return self.notes_scope


def _unit_under_title(folded: str) -> re.Match[str] | None:
    """ "Sales were as follows (in thousands):" is said of one table, though it stands under a title."""
    return None if words("borderless.introductions").search(folded) else words("layout.unit_under_title").search(folded)
