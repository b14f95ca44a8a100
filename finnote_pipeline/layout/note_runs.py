"""The titles of a report's notes, found as one long run in one type, with rising numbers if they have any.

Read line by line, a list inside an accounting policy, or a footnote, can take the place of a note for many pages.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_struct

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.language.headings import read_numbering, without_continuation
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.layout.note_headings import (
    DISPLAY_SIZE,
    MAX_SKIP,
    SENTENCE_WIDTH,
    Heading,
    read_heading,
    read_numbered_line,
    read_part_title,
)
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.document import Line, PageFlow
from finnote_pipeline.model.page import Span
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.pages.lines import unwrap

FEWEST_NOTES, FEWEST_PAGES = 6, 3  # a list inside one note is shorter, and a list of contents stays on its page
FEWEST_WITH_TABLES = 3  # numbered risks or resolutions also make a run, but have no tables
LARGER_TYPE = 1.15  # times the text's
ROUGH_SIZE = 0.2  # by which a size judged from ink may be out
_STYLES = ("note", "arabic", "decimal")


@dataclass(eq=False)
class _Title:
    heading: Heading
    page: PageFlow
    line: Line
    grids: int  # before it in the report
    inside: tuple[Grid, int] | None = None  # the grid and row that it was taken into

    @property
    def look(self) -> tuple[str, str, bool]:
        heading = self.heading
        if heading.style == "note":
            return heading.style, "", not heading.is_like_a_footnote
        return heading.style, heading.mark, heading.bold

    def is_set_in(self, look: tuple[str, str, bool], size: int) -> bool:
        """A cell has no size of type, and a scan only a rough one, so they may join another size's run."""
        if self.heading.is_scanned and self.look[:2] == look[:2] and abs(_size(self) - size) <= ROUGH_SIZE * size:
            return self.look == look or self.heading.title.isupper()
        return self.look == look and bool(self.inside or _size(self) == size)


def find_note_titles(pages: list[PageFlow], statements: Container[int], text_size: float) -> dict[int, Heading]:
    """By the id of their line. A grid that runs on through several notes is cut at each title."""
    titles = [
        title
        for title in _candidates(pages, statements)
        if not title.heading.is_like_a_footnote or title.heading.size > LARGER_TYPE * text_size
    ]
    parents = {title.heading.place for title in titles if title.heading.style == "note"}
    titles = [title for title in titles if (title.heading.part, 0) not in parents]
    whole = [title for title in titles if title.heading.style != "decimal"]
    found = _best_runs(whole)
    if not found and len({title.heading.place for title in whole if title.heading.bold}) < FEWEST_NOTES:
        found = _best_runs(titles)  # 2.1 is a note only where 2 is none
    if not found and _is_long(unnumbered := _unnumbered(pages, statements, text_size)):
        found = unnumbered
    for title in reversed(found):
        if title.inside:
            _cut_grid(title, *title.inside)
    return {id(title.line): replace(title.heading, is_note=True) for title in found}


def _best_runs(titles: list[_Title]) -> list[_Title]:
    found: list[_Title] = []
    while run := max(_runs(titles), key=_tables_under, default=None):
        found += run
        titles = titles[titles.index(run[-1]) + 1 :]  # the parent's notes may follow, numbered from 1 again
        titles = [title for title in titles if title.look == run[0].look]
    return found


def _from_the_statements(pages: list[PageFlow], statements: Container[int]) -> Iterator[tuple[PageFlow, int, int]]:
    """The page and place of each block from the first statement on, and the count of grids before it."""
    grids, has_begun = 0, False
    for page in pages:
        for at, block in enumerate(page.blocks):
            if has_begun := has_begun or id(block) in statements:
                yield page, at, grids
                grids += isinstance(block, Grid)


def _candidates(pages: list[PageFlow], statements: Container[int]) -> Iterator[_Title]:
    """Numbered lines that stand out."""
    for page, at, grids in _from_the_statements(pages, statements):
        if isinstance(block := page.blocks[at], Grid):
            for cell in _lone_labels(block):
                if heading := _standing_out(line := _as_line(cell), []):
                    yield _Title(heading, page, line, grids, (block, cell.row))
        elif heading := _standing_out(block, page.blocks[at + 1 : at + 6]):
            yield _Title(heading, page, block, grids)


def _unnumbered(pages: list[PageFlow], statements: Container[int], text_size: float) -> list[_Title]:
    """The lines in the type of the first title under "Notes to the financial statements", up to the next part."""
    titles: list[_Title] = []
    has_begun = False
    for page, at, grids in _from_the_statements(pages, statements):
        if not isinstance(line := page.blocks[at], Line) or len(line.text) > SENTENCE_WIDTH:
            continue
        span, (title, continued) = line.spans[0], without_continuation(line.text)
        if words("layout.notes_title").fullmatch(fold(title)):
            has_begun = True
        elif titles and (part := read_part_title(line) or read_heading(line, [])) and part.style == "part":
            break
        elif has_begun and not continued and title[:1].isupper() and (span.bold or span.size > LARGER_TYPE * text_size):
            heading = Heading("note", len(titles) + 1, "", title, span.size, span.bold, False, False)
            first = titles[0].heading if titles else heading
            if heading.looks_like(first) and title.isupper() == first.title.isupper() and not title.endswith("."):
                titles.append(_Title(heading, page, line, grids))
    return [] if any(read_numbering(title.line.text) for title in titles) else titles


def _standing_out(line: Line, following: list[Line | Grid]) -> Heading | None:
    heading = read_numbered_line(line, following)
    if heading is None or heading.style not in _STYLES or CJK.match(heading.title):
        return None
    is_plain_title = not heading.is_sentence and (heading.mark or heading.size > DISPLAY_SIZE)
    return heading if heading.bold or heading.title.isupper() or is_plain_title else None


def _lone_labels(grid: Grid) -> Iterator[Cell]:
    if grid.method != "ruled":
        figured = {cell.row for cell in grid.cells if cell.row >= (grid.header_rows or 0) and is_amount(cell.text)}
        labels = (cell for cell in grid.cells if not cell.column and cell.row not in figured)
        yield from (cell for cell in labels if (cell.bold or cell.text.isupper()) and read_numbering(cell.text))


def _as_line(cell: Cell) -> Line:
    text = unwrap(cell.text)
    return Line(text, cell.box, [Span(text, *cell.box, [], 0.0, cell.bold)])


def _runs(titles: list[_Title]) -> Iterator[list[_Title]]:
    """The longest run of each type that is long enough."""
    sizes: dict[tuple[str, str, bool], set[int]] = defaultdict(set)
    for title in titles:
        if not title.inside:
            sizes[title.look].add(_size(title))
    for look, known in sizes.items():
        for size in sorted(known):
            run = _longest_run([each for each in titles if each.is_set_in(look, size)])
            if _is_long(run):
                yield run


def _is_long(run: list[_Title]) -> bool:
    pages = {title.page.number for title in run}
    return len(run) >= FEWEST_NOTES and len(pages) >= FEWEST_PAGES and _tables_under(run) >= FEWEST_WITH_TABLES


def _size(title: _Title) -> int:
    return 0 if title.heading.style == "note" else round(title.heading.size)


def _longest_run(titles: list[_Title]) -> list[_Title]:
    """Of a title that is printed again on later pages, the first print is taken."""
    best: dict[tuple[int, int], list[_Title]] = {}  # by the number that it ends on
    for title in titles:
        place = title.heading.place
        earlier = (best[last] for last in sorted(best, reverse=True) if _may_follow(place, last))
        before = max(earlier, key=len, default=[])
        if len(before) >= len(best.get(place, [])):
            best[place] = [*before, title]
    return max(best.values(), key=len, default=[])


def _may_follow(place: tuple[int, int], last: tuple[int, int]) -> bool:
    if place[0] == last[0]:
        return 0 < place[1] - last[1] <= MAX_SKIP
    return 0 < place[0] - last[0] <= MAX_SKIP and place[1] <= MAX_SKIP


def _tables_under(run: list[_Title]) -> int:
    return len({title.grids for title in run})


def _cut_grid(title: _Title, grid: Grid, row: int) -> None:
    """The rows under a title become a grid of their own, with the same header."""
    blocks, header = title.page.blocks, grid.header_rows or 0
    at = next(at for at, block in enumerate(blocks) if block is grid)
    if not any(header <= cell.row < row and is_amount(cell.text) for cell in grid.cells):
        blocks.insert(at, title.line)
        return
    shift = row + 1 - header
    below = [replace_struct(cell, row=cell.row - shift) for cell in grid.cells if cell.row > row]
    rest = replace_struct(
        grid,
        box=Box(grid.box.x0, grid.row_edges[row + 1], grid.box.x1, grid.box.y1),
        row_edges=grid.row_edges[:header] + grid.row_edges[row + 1 :],
        cells=[replace_struct(cell) for cell in grid.cells if cell.row < header] + below,
        rows_under_rule=[index - shift for index in grid.rows_under_rule if index > row],
    )
    blocks[at + 1 : at + 1] = [title.line, rest] if below else [title.line]
    grid.box = grid.box._replace(y1=grid.row_edges[row])
    grid.row_edges, grid.cells = grid.row_edges[: row + 1], [cell for cell in grid.cells if cell.row < row]
    grid.rows_under_rule = [index for index in grid.rows_under_rule if index < row]
