"""Match the rows of a table that runs across two facing pages, with its labels on the right there, or none."""

from finnote_pipeline.language.figures import compact, is_amount, is_dash
from finnote_pipeline.model.table import Cell
from finnote_pipeline.tables.headers import Rows, has_values

MIN_ROWS = 3
ODD_ROWS = 0.125  # of the rows may be on one side only, as a last row of note numbers is
SAME_LABELS = 0.6  # of the rows; the others wrap at other places, or have a mark


def starts_with_figures(rows: Rows) -> bool:
    first = [cell.text for row in rows for cell in row if cell.column == 0 and cell.text]
    return len(first) >= MIN_ROWS and all(is_amount(text) or is_dash(text) for text in first)


def facing_rows(left: Rows, right: Rows, page: int) -> list[tuple[list[Cell], list[Cell]]]:
    """Each row of figures on the right page with the row at its height on the left; none unless all have one."""
    own = [row for row in left if row and row[0].page == page]
    pairs = []
    for row in filter(has_values, right):
        match = max(own, key=lambda other: _common_height(row, other), default=None)
        if match is None or _common_height(row, match) < min(_height(row), _height(match)) / 2:
            return []
        pairs.append((match, row))
    if len({id(match) for match, _ in pairs}) < max(len(pairs), MIN_ROWS):
        return []
    repeated = [(match, compact(row[-1].text)) for match, row in pairs if row[-1].text[:1].isalpha()]
    if len(repeated) < len(pairs) / 2:  # with no labels to compare, the same rows must have figures
        valued = {id(row) for row in own if has_values(row)}
        return pairs if len(valued ^ {id(match) for match, _ in pairs}) <= ODD_ROWS * len(pairs) else []
    same = sum(any(compact(cell.text) == label for cell in match) for match, label in repeated)
    return pairs if same >= SAME_LABELS * len(repeated) else []


def _height(row: list[Cell]) -> float:
    return row[-1].box.y1 - row[-1].box.y0


def _common_height(one: list[Cell], other: list[Cell]) -> float:
    return min(one[-1].box.y1, other[-1].box.y1) - max(one[-1].box.y0, other[-1].box.y0)
