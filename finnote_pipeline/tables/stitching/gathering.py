"""Walk a document and gather its grids into tables, each with what is printed around it."""

from msgspec.structs import replace

from finnote_pipeline.language.headings import without_continuation
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.document import Document, Line, PageFlow
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Context, Grid, Table
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.tables.stitching.growing import GrowingTable, Piece

CAPTION_LINES = 7
FOOT_LINES = 2
MAX_LABEL_ROW_HEIGHT, FOOTNOTE_SIZE = 24.0, 9.5  # points
MAX_LINES_BETWEEN = 12  # two parts of one table: signatures, repeated headings and units


def structure_tables(document: Document) -> list[Table]:
    tables: list[GrowingTable] = []
    between: list[Line] = []  # since the last grid
    last: Grid | None = None
    counts: dict[int, int] = {}
    for page in document.pages:
        for block in page.blocks:
            if isinstance(block, Line):
                between.append(block)
                continue
            piece = Piece(block, page.frame)
            if not (last and _continues(tables[-1], last, between, piece, document, page.frame)):
                if tables:
                    _add_foot(tables[-1], between)
                counts[page.number] = counts.get(page.number, 0) + 1
                table_id = f"{document.report_id}-p{page.number}-t{counts[page.number]}"
                same_section = (
                    last and document.sections[last.section].headings == document.sections[block.section].headings
                )
                earlier = tables[-1] if same_section else None
                if not piece.header_rows and block.method != "ruled":
                    piece.adopt_header(between, page.frame)
                tables.append(GrowingTable(table_id, piece, _context(document, page, block, between, earlier)))
            last, between = block, []
    if tables:
        _add_foot(tables[-1], between)
    return [table.finish() for table in tables]


def _continues(
    table: GrowingTable, last: Grid, between: list[Line], piece: Piece, document: Document, frame: Frame
) -> bool:
    grid = piece.grid
    statement = table.table.context.statement
    reach = 2 if statement else 1  # a statement may spill its signatures onto a page of their own
    if grid.page - last.page > reach or len(between) > MAX_LINES_BETWEEN:
        return False
    if document.sections[grid.section].headings != document.sections[last.section].headings:
        return False
    marked = any(without_continuation(line.text)[1] for line in between)
    news = _new_lines(between, table.table.context)
    if grid.page == last.page:
        is_close = len(between) < 2 and 0 < grid.box[1] - last.box[3] < MAX_LABEL_ROW_HEIGHT
        if is_close and table.continue_below(piece, between[0] if between else None, frame):
            return True
    elif not piece.header_rows:  # the page's footnotes may stand under the first part
        news = [line for line in news if not (line.box[1] > last.box[3] and _is_footnote(line))]
    if statement not in (None, "equity"):  # signatures and dates stand between the pages of a statement
        news = []
    if news:
        return False
    if grid.page > last.page and table.continue_down(piece, marked or statement is not None):
        return True
    return (marked or not between) and table.continue_sideways(piece)


def _is_footnote(line: Line) -> bool:
    return line.spans[-1].size < FOOTNOTE_SIZE and not line.is_heading


def _new_lines(between: list[Line], context: Context) -> list[Line]:
    """The lines between two grids that say more than a repeated title or unit, or a signature."""
    known = {"", *(fold(without_continuation(text)[0]) for text in context.caption)}
    news = []
    for line in between:
        text, continued = without_continuation(line.text)
        folded = fold(text)
        if words("tables.period_line").search(folded):  # a new date starts last year's table
            is_new = folded not in known
        else:
            is_new = not (line.is_heading or continued or folded in known or words("tables.furniture").search(folded))
        if is_new:
            news.append(line)
    return news


def _context(
    document: Document, page: PageFlow, grid: Grid, between: list[Line], earlier: GrowingTable | None
) -> Context:
    section = document.sections[grid.section]
    own = [line.text for line in between if document.sections[line.section].headings == section.headings]
    inherited: tuple[str, ...] = ()
    if earlier:
        corner = [unwrap(row[0].text) for row in earlier.rows[: earlier.table.header_rows] if row and not row[0].column]
        inherited = (*earlier.table.context.inherited, *earlier.table.context.caption, *corner)[-3 * CAPTION_LINES :]
    return replace(section, caption=tuple(own[-CAPTION_LINES:]), running=tuple(page.running), inherited=inherited)


def _add_foot(table: GrowingTable, following: list[Line]) -> None:
    foot = []
    for line in following[:FOOT_LINES]:
        if line.is_heading:
            break
        foot.append(line.text)
    table.table.context.foot = tuple(foot)
