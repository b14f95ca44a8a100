"""Recognize and mend a row that a page break cut in two."""

from finnote_pipeline.language.figures import compact, is_dash, is_figure, is_well_formed
from finnote_pipeline.language.headings import read_numbering
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.table import Cell
from finnote_pipeline.tables.borderless.shapes import has_open_bracket

NO_ROOM = 1.3  # ems left of a right-aligned figure, the cell's padding included


def is_cut(above: dict[int, Cell], below: list[Cell]) -> bool:
    """Whether `below` is the rest of the row whose cells, by column, are `above`."""
    pairs = [(above[cell.column], cell) for cell in below if cell.text and cell.column in above]
    if len(pairs) < sum(bool(cell.text) for cell in below):
        return False
    figures = [(top, rest) for top, rest in pairs if _is_numeric(rest.text)]
    labels = [(top, rest) for top, rest in pairs if not _is_numeric(rest.text)]
    halves = [(top, rest) for top, rest in figures if top.text]
    if halves:
        if any(
            _is_fragment(top.text) or _is_fragment(rest.text)
            for top, rest in halves
            if is_well_formed(top.text + rest.text)
        ):
            return True
        joins = all(is_well_formed(top.text + rest.text) and _could_wrap(top, rest) for top, rest in halves)
        return joins and all(top.full for top, _ in labels)
    top_has_figures = any(_is_numeric(cell.text) for cell in above.values() if cell.column and cell.text)
    if not labels:
        return not top_has_figures  # figures set at the bottom of a tall row
    if figures and top_has_figures:
        return False
    if not figures and not any(cell.column == 0 and cell.text for cell in below):
        return True
    return all(_runs_on(top, rest, sure=top_has_figures) for top, rest in labels if top.text) and any(
        top.text for top, _ in labels
    )


def _is_numeric(text: str) -> bool:
    return is_figure(text) or is_dash(text) or not compact(text).strip("0123456789,.()%")


def _is_fragment(text: str) -> bool:
    return not is_well_formed(text) and not is_dash(text)


def _could_wrap(top: Cell, rest: Cell) -> bool:
    """Two halves that are each a number, or a minus and a number, are one only if a line had no room for both."""
    if is_dash(top.text):
        return rest.indent < NO_ROOM or "\n" in rest.text
    return (top.indent < NO_ROOM or "\n" in top.text) and ("," in top.text or "." in top.text)


def _runs_on(top: Cell, rest: Cell, sure: bool) -> bool:
    before, after = fold(top.text), fold(rest.text)
    if has_open_bracket(before) or after.find(")") < after.find("(") or (")" in after and "(" not in after):
        return True
    if read_numbering(rest.text) or words("tables.row_opener").match(after) or before.endswith(":"):
        return False
    if after[0].islower() and rest.text[0].isupper() and not top.full:
        return False
    # A full line is a coincidence in one label of ten, so a long new label needs more to go on.
    return top.full and (
        sure or len(after) <= 4 or "\n" in top.text or rest.indent <= top.indent - 0.8 or len(before) > 14
    )


def mend(above: dict[int, Cell], below: list[Cell]) -> None:
    """Append each cut cell's rest to it. A number keeps the place where it starts."""
    for rest in below:
        if (top := above.get(rest.column)) is None or not rest.text:
            continue
        if not top.text:
            top.page, top.box, top.indent, top.bold = rest.page, rest.box, rest.indent, rest.bold
        top.text = f"{top.text}\n{rest.text}" if top.text else rest.text
        top.full, top.confidence = rest.full, min(top.confidence, rest.confidence)
        top.marks += rest.marks
        if top.page == rest.page:
            top.spans, top.listed = rest.spans, rest.listed
