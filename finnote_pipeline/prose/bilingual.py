"""Find the amounts that a bilingual report states twice."""

from typing import NamedTuple

from finnote_pipeline.model.table import Cell, Table, cell_id
from finnote_pipeline.normalization.numbers import read_number
from finnote_pipeline.prose.passages import is_chinese

MAX_PAGES_APART = 1


class _Stated(NamedTuple):
    table: Table
    cell: Cell


def mark_duplicates(tables: list[Table]) -> None:
    """Point each amount at the same one in the other language, where that came just before it.

    The languages may differ in scale: HK$61 million is 61,000,000港元.
    """
    waiting: dict[tuple[object, ...], list[_Stated]] = {}
    for table in tables:
        for cell in table.cells:
            if cell.claims is None or (number := read_number(cell.claims.reading or cell.text)) is None:
                continue
            value = None if number.value is None else number.value.scaleb(number.unit.scale or 0)
            key, chinese = (value, number.unit.kind), is_chinese(cell.evidence)
            near = [s for s in waiting.get((*key, not chinese), ()) if abs(s.cell.page - cell.page) <= MAX_PAGES_APART]
            if not near:
                waiting.setdefault((*key, chinese), []).append(_Stated(table, cell))
                continue
            first = min(near, key=lambda stated: _distance(stated.cell, cell))
            waiting[(*key, not chinese)].remove(first)
            cell.claims.duplicate_of = cell_id(first.table.table_id, first.cell.row, first.cell.column)


def _distance(one: Cell, other: Cell) -> tuple[bool, int]:
    ends = {cell.claims.period_end for cell in (one, other) if cell.claims}
    return len(ends) > 1, abs(one.page - other.page)
