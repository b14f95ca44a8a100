"""Tell the primary statements from tables elsewhere that bear the same titles."""

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.language.headings import StatementTitle, read_statement_title
from finnote_pipeline.language.vocabulary import CJK, words
from finnote_pipeline.model.document import Line, PageFlow
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.lines import unwrap

MAX_LINES_BETWEEN = 45  # of text between the titles of one set of statements
MAX_LINES_TO_GRID = 12
TITLE_ROWS = TITLE_LINES = 3

_Found = tuple[int, int, StatementTitle]  # lines of text before it, id of its block, title


def find_primary_titles(pages: list[PageFlow]) -> dict[int, StatementTitle]:
    """The titles of the primary statements, by the id of their line or grid."""
    runs: list[list[_Found]] = []
    for found in _titles_above_figures(pages):
        if not runs or found[0] - runs[-1][-1][0] > MAX_LINES_BETWEEN:
            runs.append([])
        runs[-1].append(found)
    if not runs:
        return {}
    main = max(runs, key=lambda run: len({(title.kind, title.scope) for _, _, title in run}))
    seen = {(title.kind, title.scope) for _, _, title in main}
    # Outside the mainland the parent's own statements follow the group's notes.
    later = [
        found
        for run in runs[runs.index(main) + 1 :]
        for found in run
        if found[2].scope == "parent" and (found[2].kind, "parent") not in seen and not CJK.search(found[2].title)
    ]
    return {
        block: title._replace(scope="parent") if title.scope is None and (title.kind, "consolidated") in seen else title
        for _, block, title in main + later
    }


def _titles_above_figures(pages: list[PageFlow]) -> list[_Found]:
    titles: list[_Found] = []
    waiting: list[_Found] = []
    lines = lines_since = 0
    for page in pages:
        for index, block in enumerate(page.blocks):
            if isinstance(block, Line):
                lines, lines_since = lines + 1, lines_since + 1
                title = _title_at(block, page.blocks[index + 1 : index + TITLE_LINES])
                if title and not any(is_amount(span.text) for span in block.spans[1:]):
                    if waiting and lines_since <= 2 and waiting[0][2].kind == title.kind:  # its translation
                        waiting.append((lines, id(block), waiting[0][2]))
                    else:
                        waiting = [(lines, id(block), title)]
                    lines_since = 0
                elif lines_since > MAX_LINES_TO_GRID:
                    waiting = []
                continue
            waiting = waiting or _title_inside(block, lines)
            if sum(is_amount(cell.text) and not cell.text.isdigit() for cell in block.cells) > 1:
                titles += waiting
                waiting = []
    return titles


def _title_at(line: Line, following: list[Line | Grid]) -> StatementTitle | None:
    """A title on one line, beside a date or a unit, or wrapped over the following lines."""
    title = read_statement_title(line.text) or read_statement_title(line.spans[0].text)
    text = line.text
    if title is None and words("layout.title_start").match(text.lower()):
        for block in following:
            if isinstance(block, Line) and abs(block.spans[0].size - line.spans[0].size) < 0.1:
                text += f" {block.text}"
                title = title or read_statement_title(text)
    return title


def _title_inside(grid: Grid, lines: int) -> list[_Found]:
    for cell in grid.cells:
        if cell.row >= TITLE_ROWS:
            break
        if cell.column == 0 and (title := read_statement_title(unwrap(cell.text))):
            return [(lines, id(grid), title)] if title.scope else []
    return []
