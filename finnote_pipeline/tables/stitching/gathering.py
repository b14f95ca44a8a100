"""Walk a document and gather its grids into tables, each with what is printed around it."""

import re
from itertools import takewhile

from msgspec.structs import replace

from finnote_pipeline.language.headings import without_continuation
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.document import Document, Line, PageFlow
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Context, Grid, Table
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.tables.stitching.facing import starts_with_figures
from finnote_pipeline.tables.stitching.growing import GrowingTable, Piece

CAPTION_LINES = 7  # above a table, where its title, unit and date are printed
FOOT_LINES = 6  # below it, where some reports print the unit, or footnotes give a column its own
MAX_TABLES_ON_A_PAGE = 6  # that the facing page may continue
MAX_REMARK_LINES = 4  # of indented text between two parts of one table
MAX_LABEL_ROW_HEIGHT, FOOTNOTE_SIZE = 32.0, 9.5  # points: a padded row of one line, and type below 五号
MAX_SPILT_LINES, SPILT_FOOT_ZONE = 2, 50.0  # points from the top
_FOOTNOTE_MARK = re.compile(r"\d{1,2} |[注註*]")
_DEAL_HINT = re.compile("cqui|bought|urchased")  # the full search is slow
_ENDS_IN_FOLIO = re.compile(r"(?:^| )\d{1,3}$")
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
            if _continues_facing(tables, piece):
                between = []
                continue
            if not (last and _continues(tables[-1], last, between, piece, document, page.frame)):
                if tables:
                    _add_foot(tables[-1], between)
                counts[page.number] = counts.get(page.number, 0) + 1
                table_id = f"{document.report_id}-p{page.number}-t{counts[page.number]}"
                same_section = (
                    last and document.sections[last.section].headings == document.sections[block.section].headings
                )
                earlier = tables[-1] if same_section else None
                if last and last.page == page.number and block.method != "ruled":
                    tables[-1].lend_header(piece)
                tables.append(GrowingTable(table_id, piece, _context(document, page, block, between, earlier)))
            last, between = block, []
    if tables:
        _add_foot(tables[-1], between)
    return [table.finish() for table in tables]


def _continues_facing(tables: list[GrowingTable], piece: Piece) -> bool:
    """Any table of the left page may go on across the right."""
    if not starts_with_figures(piece.rows[piece.header_rows :]):
        return False
    return any(table.continue_across(piece) for table in tables[-MAX_TABLES_ON_A_PAGE:])


def _continues(
    table: GrowingTable, last: Grid, between: list[Line], piece: Piece, document: Document, frame: Frame
) -> bool:
    grid, statement = piece.grid, table.table.context.statement
    if grid.page == last.page:
        is_close = len(between) < 2 and 0 < grid.box.y0 - last.box.y1 < MAX_LABEL_ROW_HEIGHT
        if is_close and table.continue_below(piece, between, frame):
            return True
        if _is_remark(between, last, grid) and table.continue_after_remark(piece):
            return True
    elif grid.page - last.page > 1 + bool(statement or _is_spilt(document, last.page + 1)):
        return False
    elif len(between) == 1 and _is_label_row(between[0], last, grid) and table.continue_below(piece, between, frame):
        return True
    if document.sections[grid.section].headings != document.sections[last.section].headings:
        return False
    marked = any(without_continuation(line.text)[1] for line in between)
    if grid.page > last.page and (not piece.header_rows or table.is_only_header):
        left = min(last.box.x0, grid.box.x0)  # a signpost in the margin says nothing new
        between = [line for line in _without_footnotes(between, last) if line.box.x1 > left]
    # Signatures and dates stand between the pages of a statement.
    if len(between) > MAX_LINES_BETWEEN or (statement in (None, "equity") and _new_lines(between, table.table.context)):
        return False
    if grid.page > last.page and table.continue_down(piece, marked or statement is not None):
        return True
    return (marked or not between) and table.continue_sideways(piece)


def _is_spilt(document: Document, number: int) -> bool:
    """A filing printed from HTML may spill a page's foot onto a page of its own, as a statement does its signatures."""
    return all(len(page.blocks) <= MAX_SPILT_LINES for page in document.pages if page.number == number)


def _is_remark(between: list[Line], above: Grid, below: Grid) -> bool:
    """Whether all that parts two grids is a few lines that start inside the table, not at its margin."""
    reach = (len(between) + 1) * MAX_LABEL_ROW_HEIGHT / 2
    is_close = 0 < below.box.y0 - above.box.y1 < reach and abs(below.box.x1 - above.box.x1) < MAX_LABEL_ROW_HEIGHT
    is_inside = not any(line.is_heading or line.text.endswith((":", "：")) for line in between)
    indented = not between or between[0].box.x0 > above.box.x0 + MAX_LABEL_ROW_HEIGHT
    return is_close and is_inside and indented and len(between) <= MAX_REMARK_LINES and below.method != "ruled"


def _is_label_row(line: Line, above: Grid, below: Grid) -> bool:
    """Whether a line at a page break is a row without side rules, such as 二、累计折旧."""
    beside = above if 0 < line.box.y0 - above.box.y1 < line.box.y1 - line.box.y0 + 4 else below
    is_near = beside is above or 0 < below.box.y0 - line.box.y1 < MAX_LABEL_ROW_HEIGHT / 2
    return (
        below.method == "ruled"
        and is_near
        and 0 < line.box.x0 - beside.box.x0 < MAX_LABEL_ROW_HEIGHT
        and not words("tables.furniture").search(fold(line.text))
    )


def _without_footnotes(between: list[Line], last: Grid) -> list[Line]:
    """A page's footnotes stand under the first part of a table: in small type, or each after its mark."""
    under = list(takewhile(lambda line: line.box.y0 > last.box.y1, between))
    if under and _FOOTNOTE_MARK.match(under[0].text) and under[-1].text.endswith(("。", ".")):
        return between[len(under) :]
    return [line for line in under if line.spans[-1].size >= FOOTNOTE_SIZE or line.is_heading] + between[len(under) :]


def _new_lines(between: list[Line], context: Context) -> list[Line]:
    """The lines between two grids that say more than a repeated title or unit, or a signature."""
    known = {"", *(fold(without_continuation(text)[0]) for text in context.caption)}
    news = []
    for line in between:
        text, continued = without_continuation(line.text)
        folded = fold(text)
        if line.box.y1 < SPILT_FOOT_ZONE and _ENDS_IN_FOLIO.search(folded):
            continue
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
    if section.statement and not section.headings:  # it is known by its rows, so no title has opened its section
        own = [line.text for line in between if any(line is block for block in page.blocks)]
        earlier = earlier if earlier and earlier.table.context.statement else None
    inherited: tuple[str, ...] = ()
    if earlier and not between and earlier.is_only_header:  # left on the page before, with columns that do not fit
        own = [*earlier.table.context.caption, *(unwrap(cell.text) for cell in earlier.rows[0] if cell.text)]
    if earlier:
        corner = [unwrap(row[0].text) for row in earlier.rows[: earlier.table.header_rows] if row and not row[0].column]
        inherited = (*earlier.table.context.inherited, *earlier.table.context.caption, *corner)[-3 * CAPTION_LINES :]
    inherited += _unit_of_parent(document, section, between)
    caption, running = tuple(own[-CAPTION_LINES:]), tuple(page.running)
    return replace(section, caption=caption, running=running, inherited=inherited, deal=_last_deal(own))


def _unit_of_parent(document: Document, section: Context, between: list[Line]) -> tuple[str, ...]:
    """单位：万元 may stand under a heading, just before the subheading of its first table."""
    above = [line for line in between if document.sections[line.section].headings != section.headings][-1:]
    of_parent = (line for line in above if document.sections[line.section].headings == section.headings[:-1])
    return tuple(line.text for line in of_parent if words("tables.furniture").search(fold(line.text)))


def _last_deal(lines: list[str]) -> str:
    text = " ".join(lines)
    deals = [found[0] for found in words("periods.deal").finditer(fold(text))] if _DEAL_HINT.search(text) else []
    return deals[-1] if deals else ""


def _add_foot(table: GrowingTable, following: list[Line]) -> None:
    foot = []
    for line in following[:FOOT_LINES]:
        if line.is_heading:
            break
        foot.append(line.text)
    table.table.context.foot = tuple(foot)
