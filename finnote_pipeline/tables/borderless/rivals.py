"""Where both readers find a table, that of figures has the last word unless that of words loses nothing."""

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.figures import compact, is_amount, is_year
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.tables.borderless.shapes import Shape, ends_open, is_range, shape_of

MIN_WORD_SHARE = 0.3  # of the cells beside the labels, in a table that may be one of words
MIN_FIGURES = 4  # fewer small numbers, such as "(1) (2) (3)" over three columns, make no table of figures
LINE_SLACK, LABEL_SLACK = 4.0, 20.0  # points
MIN_KEPT_SHARE = 0.7  # of small numbers; the others are a page's number, or days cut from dates


def may_be_words(grid: Grid) -> bool:
    cells = [cell for cell in _body(grid) if cell.column and cell.text]
    worded = sum(any(map(str.isalnum, cell.text)) and not _is_figure(cell) for cell in cells)
    return len(_figures(grid)) < MIN_FIGURES or worded > MIN_WORD_SHARE * len(cells)


def settle(grids: list[Grid], words: Grid) -> list[Grid]:
    """The grids with a table of words in the place of those that it overlaps, or as they were."""
    rivals = [grid for grid in grids if grid.box.overlaps(words.box)]
    figures = [cell for cell in _figures(words) if rivals or not is_range(fold(cell.text))]
    if _are_amounts(figures) and not (rivals and _is_same_but_for_rows(words, rivals[0])):
        return grids
    if all(may_be_words(grid) and _keeps_figures(words, grid) and not _is_cut_short(words, grid) for grid in rivals):
        return [grid for grid in grids if grid not in rivals] + [words]
    return grids


def _is_cut_short(words: Grid, rival: Grid) -> bool:
    """Bars under the figures alone leave the labels out, and a heading over several columns may be missed."""
    left_out = sum(cell.box.x1 < words.box.x0 + LABEL_SLACK for cell in _body(rival) if not cell.column)
    if left_out > 1 and _figures(rival):
        return True
    header = (cell for cell in rival.cells if cell.row < (rival.header_rows or 0) and cell.column)
    is_lower = any(cell.box.y0 < words.box.y0 - LINE_SLACK for cell in header)
    return is_lower and len(words.column_edges) == len(rival.column_edges)


def _are_amounts(figures: list[Cell]) -> bool:
    """An exhibit's number, such as 10.125, may look like one."""
    return sum(shape_of(fold(cell.text)) == Shape.AMOUNT or cell.text[0] == "0" for cell in figures) > len(figures) / 4


def _is_same_but_for_rows(words: Grid, rival: Grid) -> bool:
    """The reader of figures knows a header's dates and units best, and takes a row with no figures for a heading."""
    headers = [
        [compact(cell.text) for cell in grid.cells if cell.row < (grid.header_rows or 0)] for grid in (words, rival)
    ]
    valued = {cell.row for cell in _body(words) if cell.column and any(map(str.isdigit, cell.text))}
    is_plain = all(cell.row_span == 1 and (cell.row in valued or not cell.column) for cell in _body(words))
    return is_plain and headers[0] == headers[1] and len(words.column_edges) == len(rival.column_edges)


def _body(grid: Grid) -> list[Cell]:
    return [cell for cell in grid.cells if cell.row >= (grid.header_rows or 0)]


def _figures(grid: Grid) -> list[Cell]:
    header = (cell for cell in grid.cells if cell.row < (grid.header_rows or 0))
    pages = {cell.column for cell in header if vocabulary.words("borderless.contents").fullmatch(fold(cell.text))}
    return [cell for cell in _body(grid) if cell.column and cell.column not in pages and _is_figure(cell)]


def _is_figure(cell: Cell) -> bool:
    folded = fold(cell.text)
    return is_amount(cell.text) or is_range(folded) or shape_of(folded) == Shape.AMOUNT


def _keeps_figures(words: Grid, rival: Grid) -> bool:
    """Whether each figure is still a cell, under the headings that it had."""
    figures = [figure for figure in _figures(rival) if not _ends_sentence(figure, words)]
    if len(figures) < MIN_FIGURES and not _are_amounts(figures):
        return True
    top = words.row_edges[words.header_rows or 0]
    kept = [
        any(
            cell.box.overlaps(figure.box)
            and _begins_with(cell, figure)
            and _headings(rival, figure, top) in _headings(words, cell, top)
            for cell in _body(words)
        )
        for figure in figures
    ]
    return all(kept) if _are_amounts(figures) else sum(kept) > MIN_KEPT_SHARE * len(kept)


def _ends_sentence(figure: Cell, words: Grid) -> bool:
    """A year in brackets, or a figure after "by" or "to", may be all that wraps to a line."""
    own = figure.text.split("\n")[0]
    for cell in words.cells:
        lines = cell.text.split("\n")
        if cell.box.overlaps(figure.box) and own in lines[1:]:
            return is_year(own.strip("()")) or ends_open(fold(lines[lines.index(own, 1) - 1]))
    return False


def _begins_with(cell: Cell, figure: Cell) -> bool:
    """Its unit may wrap, as in "£5 million". A second figure may not follow."""
    text, own = compact(cell.text), compact(figure.text)
    return text.startswith(own) and not any(map(str.isdigit, text[len(own) :]))


def _headings(grid: Grid, cell: Cell, top: float) -> str:
    """What was taken for a heading below `top` is a row of words."""
    header = (other for other in grid.cells if other.row < (grid.header_rows or 0) and other.box.y0 < top)
    return compact("".join(h.text for h in header if h.column <= cell.column < h.column + h.column_span))
