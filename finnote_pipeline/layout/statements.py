"""Find the primary statements: by their titles, and by their rows where no title can be read."""

from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from finnote_pipeline.language.figures import compact, is_amount
from finnote_pipeline.language.headings import StatementTitle, read_statement_title
from finnote_pipeline.language.vocabulary import CJK, fold, named_words, words
from finnote_pipeline.model.document import Line, PageFlow
from finnote_pipeline.model.table import Grid, Scope
from finnote_pipeline.pages.lines import unwrap

MAX_LINES_BETWEEN = 45  # of text between the titles of one set of statements
MAX_PAGES_APART = 4  # the statements of one set of accounts follow each other
MAX_LINES_TO_GRID = 12  # a title with more text under it heads a discussion of the statement
TITLE_ROWS = TITLE_LINES = 3
MIN_ROWS = 8  # of a statement with no title; a summary of the cash flows has four or five
MAX_STATUTORY_COLUMNS = 4  # labels, notes and two years; a five-year summary has more
MIN_MARKS = 3  # of the rows that every statement of a kind has


class _Found(NamedTuple):
    lines: int  # of text before it
    page: int
    block: int  # the id of its line or grid
    title: StatementTitle
    is_titled: bool = True
    cells: int = 0
    columns: int = 0
    names_entity: bool = False  # "Acme SA balance sheet"


def find_primary_titles(pages: list[PageFlow]) -> dict[int, StatementTitle]:
    """The titles of the primary statements, by the id of their line or grid."""
    runs: list[list[_Found]] = []
    # Before the group's, a management report prints the parent's statements in short, under its name.
    for found in dropwhile(lambda found: _names_entity(found.title.title), _statements(pages)):
        if not runs or found.lines - runs[-1][-1].lines > MAX_LINES_BETWEEN:
            runs.append([])
        runs[-1].append(found)
    runs = [kept for run in runs if (kept := _without_lookalikes(run))]
    if not runs:
        return {}
    best = max(runs, key=_merit)
    main = best + _strays(best, runs)
    seen = {(found.title.kind, found.title.scope) for found in main}
    later = [
        found
        for run in runs[runs.index(best) + 1 :]
        for found in run
        if found.is_titled
        and (_may_follow_the_notes(found.title) or _are_statutory(run, seen, best[0]))
        and (found.title.kind, "parent") not in seen
    ]
    return {
        block: title._replace(scope="parent") if _is_plain(title) and (title.kind, "consolidated") in seen else title
        for _, _, block, title, *_ in main + later
    }


def _names_entity(text: str) -> bool:
    return words("layout.entity_accounts").match(fold(text)) is not None


def _strays(main: list[_Found], runs: list[list[_Found]]) -> list[_Found]:
    """Pages of comment may part a statement from the rest. The nearest title of a kind that they lack is taken."""
    near = [
        (max(main[0].page - found.page, found.page - main[-1].page), found)
        for run in runs
        for found in run
        if found.is_titled and all(found.title.kind != each.title.kind for each in main)
    ]
    nearest = {
        found.title.kind: found.title
        for pages, found in sorted(near, key=lambda each: -each[0])
        if pages <= MAX_PAGES_APART
    }
    return [found for pages, found in near if pages <= MAX_PAGES_APART and found.title == nearest[found.title.kind]]


def _merit(run: list[_Found]) -> tuple[int, ...]:
    """A financial review repeats the statements' titles over shorter tables."""
    titles = {(found.title.kind, found.title.scope) for found in run if found.is_titled}
    kinds = {found.title.kind for found in run if found.title.scope != "parent"}
    return len(kinds) + len({kind for kind, _ in titles}), len(titles), sum(found.cells for found in run)


def _is_plain(title: StatementTitle) -> bool:
    """綜合損益表 names no scope in Taiwan. In Hong Kong it is the group's, and 綜合全面收益表 follows it."""
    return title.scope is None and not words("layout.group_notes").search(fold(title.title))


def _may_follow_the_notes(title: StatementTitle) -> bool:
    """Outside the mainland the parent's own statements follow the group's notes."""
    is_separate = not CJK.search(title.title) or words("layout.separate_accounts").search(compact(title.title))
    return title.scope == "parent" and bool(is_separate)


def _are_statutory(run: list[_Found], seen: set[tuple[str, Scope | None]], main: _Found) -> bool:
    """An "Income statement" and a "Balance sheet" for two years after the consolidated ones.

    They take a page each, unless they are said to be the legal entity's.
    """
    kinds = {found.page: found.title.kind for found in run}

    def looks_whole(found: _Found) -> bool:
        is_sized = found.columns <= MAX_STATUTORY_COLUMNS and found.cells >= MIN_ROWS * found.columns
        return is_sized and found.title.kind == kinds[found.page]

    return len({found.title.kind for found in run}) > 1 and all(
        found.title.scope is None
        and (found.title.kind, "consolidated") in seen
        and not CJK.search(found.title.title)
        and (looks_whole(found) or (found.names_entity and not main.names_entity))
        for found in run
    )


def _without_lookalikes(run: list[_Found]) -> list[_Found]:
    """Rows alone make a statement only among others, and only of a kind that no title there names."""
    titled = {found.title.kind for found in run if found.is_titled}
    if not titled and len({found.title.kind for found in run}) < MIN_MARKS:
        return []
    kept: list[_Found] = []
    for found in run:
        if (found.is_titled and not _is_extract(found, kept)) or found.title.kind not in titled:
            kept.append(found)
            titled.add(found.title.kind)
    return kept


def _is_extract(found: _Found, before: list[_Found]) -> bool:
    """One of the first notes may repeat a statement's title over the few lines that a new standard changed."""
    same = [other for other in before if other.title[:2] == found.title[:2]]
    return bool(same) and same[-1] is not before[-1] and found.cells < same[0].cells / 3


def _statements(pages: list[PageFlow]) -> Iterator[_Found]:
    """Each title above figures, each grid that goes on under it, and each other grid with a statement's rows."""
    waiting: list[_Found] = []
    last: _Found | None = None
    lines = lines_since = 0
    for page in pages:
        for index, block in enumerate(page.blocks):
            if isinstance(block, Line):
                lines, lines_since = lines + 1, lines_since + 1
                title = _title_at(block, page.blocks[index + 1 : index + TITLE_LINES])
                if title and not any(is_amount(span.text) for span in block.spans[1:]):
                    if waiting and lines_since <= 2 and waiting[0].title.kind == title.kind:  # its translation
                        waiting.append(_Found(lines, page.number, id(block), waiting[0].title))
                    else:
                        named = any(map(_names_entity, (block.text, *page.running)))
                        waiting = [_Found(lines, page.number, id(block), title, names_entity=named)]
                    lines_since = 0
                elif lines_since > MAX_LINES_TO_GRID:
                    waiting = []
                continue
            here = _Found(lines, page.number, id(block), StatementTitle("", None, ""), cells=len(block.cells))
            if not waiting and (title := _title_inside(block)):
                waiting = [here._replace(title=title)]
            amounts = (cell for cell in reversed(block.cells) if not cell.text.isdigit() and is_amount(cell.text))
            if len(list(islice(amounts, 2))) < 2:
                continue
            if waiting:
                yield from (found._replace(cells=here.cells, columns=len(block.column_edges) - 1) for found in waiting)
                last, waiting = here._replace(title=waiting[0].title), []
            elif untitled := _by_its_rows(block, here, last):
                yield (last := untitled)


def _by_its_rows(grid: Grid, here: _Found, last: _Found | None) -> _Found | None:
    if len(grid.row_edges) <= MIN_ROWS:
        return None
    texts = "\n".join(compact(cell.text) for cell in grid.cells if cell.column < 2 and not cell.text[-1:].isdigit())
    head = "\n".join(compact(cell.text) for cell in grid.cells if cell.row < TITLE_ROWS and cell.column)
    marks = {kind: _marks(kind, head if kind == "equity" else texts) for kind in named_words("layout.statement")}
    kind = max(marks, key=marks.__getitem__)
    if marks[kind] < MIN_MARKS:
        return None
    scope = last.title.scope if last and here.lines - last.lines <= MAX_LINES_BETWEEN else None
    return here._replace(title=StatementTitle(kind, scope, ""), is_titled=False)


def _marks(kind: str, labels: str) -> int:
    return sum(bool(mark.search(labels)) for mark in named_words(f"layout.statement_rows.{kind}").values())


def ends_a_sentence(line: Line) -> bool:
    """A paragraph's last line may read like a title: "Income Statement for the year ended December 31, 2024."."""
    return line.text.endswith(".") and not (line.spans[0].bold or line.text.isupper())


def _title_at(line: Line, following: list[Line | Grid]) -> StatementTitle | None:
    """A title on one line, beside a date or a unit, or wrapped over the following lines."""
    if ends_a_sentence(line):
        return None
    title = read_statement_title(line.text) or read_statement_title(line.spans[0].text)
    if title is None and words("layout.title_start").match(line.text.lower()):
        for text in dict.fromkeys((line.text, line.spans[0].text)):
            for block in following:
                if isinstance(block, Line) and abs(block.spans[0].size - line.spans[0].size) < 0.1:
                    text += f" {block.text}"
                    title = title or read_statement_title(text)
    return title


def _title_inside(grid: Grid) -> StatementTitle | None:
    for cell in grid.cells:
        if cell.row >= TITLE_ROWS:
            break
        texts = () if cell.column else (unwrap(cell.text), cell.text.partition("\n")[0])  # a unit may stand under it
        if title := next(filter(None, map(read_statement_title, texts)), None):
            return title if title.scope else None
    return None
