"""The outline of chapters, statements and numbered notes, as the context of each line and grid."""

from dataclasses import dataclass

from finnote_pipeline.layout.figures import is_amount
from finnote_pipeline.layout.headings import (
    Numbering,
    StatementTitle,
    read_numbering,
    read_statement_title,
    without_continuation,
)
from finnote_pipeline.layout.lines import unwrap
from finnote_pipeline.layout.statements import find_primary_titles
from finnote_pipeline.model.document import Line, PageFlow
from finnote_pipeline.model.table import Context, Grid, Scope
from finnote_pipeline.vocabulary import CJK, entry, fold, words

MAX_HEADING_WIDTH = 110  # a Chinese character counts twice
MAX_SKIP = 4  # headings that a report may leave out of its numbering, or that we may miss


@dataclass
class _Level:
    style: str
    number: int
    mark: str
    title: str
    size: float
    bold: bool


def outline(pages: list[PageFlow]) -> list[Context]:
    """Mark the headings, give each line and grid its section, and return the sections."""
    walker = _Walker(find_primary_titles(pages))
    for page in pages:
        walker.read_running(page.running)
        previous = None
        for block in page.blocks:
            if isinstance(block, Line):
                walker.read_line(block, previous)
            else:
                walker.read_grid(block)
            block.section = len(walker.sections) - 1
            previous = block if isinstance(block, Line) else None
    return walker.sections


class _Walker:
    def __init__(self, primary: dict[int, StatementTitle]) -> None:
        self.primary = primary
        self.sections = [Context()]
        self.levels: list[_Level] = []
        self.statement: StatementTitle | None = None
        self.subheading: StatementTitle | None = None  # a statement's title inside a note
        self.in_accounts = False
        self.notes_scope: Scope = "consolidated"
        self.general_unit = ""

    def read_running(self, running: list[str]) -> None:
        for text in running:
            self._read_notes_title(text)

    def read_grid(self, grid: Grid) -> None:
        """A statement's title may be printed inside its grid."""
        if title := self.primary.get(id(grid)):
            self._open_statement(title)

    def read_line(self, line: Line, previous: Line | None) -> None:
        if title := self.primary.get(id(line)):
            line.is_heading = True
            self._open_statement(title)
        elif self._read_notes_title(line.text):
            line.is_heading = True
        elif (numbering := read_numbering(line.text)) and self._read_numbered(line, numbering):
            line.is_heading = True
        elif title := read_statement_title(line.text):
            line.is_heading, self.subheading = True, title
            self._start_section()
        else:
            self._read_general_unit(line, previous)

    def _open_statement(self, title: StatementTitle) -> None:
        if title != self.statement:
            self.levels = [level for level in self.levels if level.style == "part"]
            self.statement, self.subheading, self.in_accounts = title, None, True
            self._start_section()

    def _read_notes_title(self, text: str) -> bool:
        folded = fold(without_continuation(text)[0]) if len(text) < 90 else ""
        if not words("layout.notes_title").fullmatch(folded):
            return False
        scope: Scope = "parent" if words("layout.parent_heading").search(folded) else "consolidated"
        if self.statement or (scope != self.notes_scope and self.in_accounts):
            self.statement, self.notes_scope = None, scope
            self.levels = [level for level in self.levels if level.style == "part"]
            self._start_section()
        return True

    def _read_general_unit(self, line: Line, previous: Line | None) -> None:
        if not self.in_accounts and not words("layout.notes_word").search(fold(line.text)):
            return
        text = fold(f"{previous.text} {line.text}" if previous else line.text)
        if (match := words("layout.general_unit").search(text)) and match[0] != self.general_unit:
            self.general_unit = match[0]
            self._start_section()

    def _read_numbered(self, line: Line, numbering: Numbering) -> bool:
        title, continued = without_continuation(unwrap(numbering.title))
        body = max(line.spans, key=lambda span: len(span.text))
        level = _Level(numbering.style, numbering.number, numbering.mark, title.rstrip(":： "), body.size, body.bold)
        if not _could_be_title(title, line, level) or (depth := self._depth(level, continued)) is None:
            return False
        if self.statement and not continued and level.number > 1 and level.style not in entry("layout.outer_styles"):
            return False  # a row label or footnote of the statement
        if depth < len(self.levels) and self._repeats(self.levels[depth], level) and not self.statement:
            return True
        if level.style == "part" and self.in_accounts and not words("layout.accounts_part").search(fold(title)):
            self.in_accounts, self.general_unit, self.notes_scope = False, "", "consolidated"
        self.levels[depth:] = [level]
        self.statement = self.subheading = None
        self._start_section()
        return True

    @staticmethod
    def _repeats(open_level: _Level, level: _Level) -> bool:
        """A heading printed again on a later page, or in the second language."""
        other_language = bool(CJK.search(open_level.title)) != bool(CJK.search(level.title))
        same = fold(open_level.title)[:6] == fold(level.title)[:6]
        return open_level.style == level.style and open_level.number == level.number and (same or other_language)

    def _depth(self, level: _Level, continued: bool) -> int | None:
        """Where a heading goes among the open ones; None if its number fits nowhere."""
        if level.style == "part":
            return 0
        alike = [(depth, other) for depth, other in enumerate(self.levels) if other.style == level.style][::-1]
        for depth, other in alike:
            if self._repeats(other, level) or (continued and other.number == level.number):
                return depth
        fitting = [(depth, other) for depth, other in alike if 0 < level.number - other.number <= MAX_SKIP]
        if fitting:
            depth, other = min(fitting, key=lambda pair: _misfit(pair[1], level))
            if _misfit(other, level) < 4:
                return depth
        twins = [depth for depth, other in alike if _looks_alike(other, level)]
        if level.style in entry("layout.outer_styles") and (level.number == 1 or level.bold or not alike):
            return alike[-1][0] if alike else sum(other.style == "part" for other in self.levels)
        if level.number == 1:
            return twins[0] if twins and twins[0] == len(self.levels) - 1 else self._child_depth(level)
        if twins and (level.bold or continued or CJK.search(level.title)):
            return twins[0]
        return self._child_depth(level) if level.mark and (not alike or continued) else None

    def _child_depth(self, level: _Level) -> int:
        """Under the open headings, but not under one in smaller type."""
        depth = len(self.levels)
        while depth and self.levels[depth - 1].style != "part" and self.levels[depth - 1].size < level.size - 1.6:
            depth -= 1
        return depth

    def _start_section(self) -> None:
        if self.statement:
            title = unwrap(self.statement.title)
            scope = self.statement.scope or "consolidated"
            context = Context((title,), title, self.statement.kind, scope)
        else:
            headings = tuple(level.title for level in self.levels)
            if self.subheading:
                headings += (unwrap(self.subheading.title),)
            context = Context(headings, self._note(), None, self._scope(headings))
        context.in_accounts, context.general_unit = self.in_accounts, self.general_unit
        self.sections.append(context)

    def _note(self) -> str | None:
        levels = [level for level in self.levels if level.style != "part"] or self.levels
        if explicit := [level for level in levels if level.style == "note"]:
            return explicit[0].title
        chapters = entry("layout.chapter_styles")
        if len(levels) > 1 and levels[0].style in chapters and levels[1].style in entry("layout.note_styles"):
            return levels[1].title
        return levels[0].title if levels else None

    def _scope(self, headings: tuple[str, ...]) -> Scope:
        if self.subheading and self.subheading.scope:
            return self.subheading.scope
        folded = [fold(heading) for heading in headings]
        if any(words("layout.other_entity").search(heading) for heading in folded):
            return "other_entity"
        if any(words("layout.parent_heading").search(heading) for heading in folded):
            return "parent"
        return self.notes_scope


def _could_be_title(title: str, line: Line, level: _Level) -> bool:
    wide = len(CJK.findall(title))
    if not title or len(title) + wide > MAX_HEADING_WIDTH + 40 * level.bold or not any(c.isalpha() for c in title):
        return False
    if words("layout.not_a_title").search(fold(title)) or any(is_amount(span.text) for span in line.spans[1:]):
        return False
    if not level.mark and not (level.bold or len(line.spans) > 1 or title.isupper()):
        return False  # a sentence that happens to start with a number
    return bool(wide) or not title[0].islower()


def _looks_alike(one: _Level, other: _Level) -> bool:
    return one.mark == other.mark and one.bold == other.bold and abs(one.size - other.size) < 0.6


def _misfit(open_level: _Level, level: _Level) -> float:
    """How badly a heading follows an open one of its style."""
    skipped = level.number - open_level.number - 1
    unlike = (
        (open_level.mark != level.mark) + (open_level.bold != level.bold) + (abs(open_level.size - level.size) > 0.6)
    )
    return 1.2 * unlike + (1.5 + 0.3 * skipped if skipped else 0)
