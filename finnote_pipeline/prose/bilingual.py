"""Find the amounts that a bilingual report states twice."""

from typing import NamedTuple

from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.model.table import Cell, Table, cell_id
from finnote_pipeline.prose.passages import is_chinese
from finnote_pipeline.prose.tabulate import MAX_PATH_BYTES, path_size

MAX_PAGES_APART = 1  # a translation stands beside its sentence, or on the facing page


class _Stated(NamedTuple):
    table: Table
    cell: Cell

    @property
    def labels(self) -> list[Cell]:
        return [cell for cell in self.table.cells if cell.row == self.cell.row and cell.claims is None]

    @property
    def whole_path(self) -> list[str]:
        rows = [self.cell.row]
        while rows[-1] in self.table.row_parents:
            rows.append(self.table.row_parents[rows[-1]])
        words = (cell for cell in self.table.cells if cell.claims is None)
        return [cell.text for cell in words if cell.row in rows or cell.column == self.cell.column]


def mark_duplicates(tables: list[Table]) -> None:
    """Point each amount at the same one in the other language, where that came just before it.

    The languages may differ in scale: HK$61 million is 61,000,000港元.
    """
    waiting: dict[tuple[object, ...], list[_Stated]] = {}
    pairs = []
    for second in (_Stated(table, cell) for table in tables for cell in table.cells):
        cell = second.cell
        if cell.claims is None or (number := read_number(cell.claims.reading or cell.text)) is None:
            continue
        value = None if number.value is None else number.value.scaleb(number.unit.scale or 0)
        key, chinese = (value, number.unit.kind), is_chinese(cell.evidence)
        others = waiting.setdefault((*key, not chinese), [])
        if near := [other for other in others if abs(other.cell.page - cell.page) <= MAX_PAGES_APART]:
            first = min(near, key=lambda other: _distance(other.cell, cell))
            others.remove(first)
            cell.claims.duplicate_of = cell_id(first.table.table_id, first.cell.row, first.cell.column)
            pairs.append((first, second) if chinese else (second, first))
        else:
            waiting.setdefault((*key, chinese), []).append(second)
    for english, translated in pairs:
        _share_labels(english, translated)


def _distance(one: Cell, other: Cell) -> tuple[bool, int]:
    ends = {cell.claims.period_end for cell in (one, other) if cell.claims}
    return len(ends) > 1, abs(one.page - other.page)


def _share_labels(english: _Stated, chinese: _Stated) -> None:
    """Put the English name before the Chinese one, as the report's own tables do."""
    rows = [chinese.cell.row, *(row for row, parent in chinese.table.row_parents.items() if parent == chinese.cell.row)]
    family = [_Stated(chinese.table, cell) for cell in chinese.table.cells if cell.claims and cell.row in rows]
    for source, label in zip(english.labels, chinese.labels, strict=False):
        fits = all(path_size([*member.whole_path, source.text]) <= MAX_PATH_BYTES for member in family)
        if fits and not label.text.startswith(source.text) and CJK.search(label.text[:4]):
            label.text = f"{source.text} {label.text}"
