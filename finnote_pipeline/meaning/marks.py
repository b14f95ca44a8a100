"""The marks that tie a cell to a note under its table."""

import re

from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.table import Cell

_KEY = re.compile(r"\d+|\*+|#|(?<![a-z])(?:[ivx]{2,5}|[a-z])(?![a-z])")


def note_key(text: str) -> str | None:
    """The key of the mark that a note begins with."""
    mark = words("prose.note_mark").match(fold(text[:24]))
    return mark and next(iter(_KEY.findall(mark[0])), "")


def cell_keys(cell: Cell) -> list[str]:
    """The keys of a cell's marks: "1" for 注1 and for (1), and "" for a bare 注."""
    marks = [fold(mark) for mark in cell.marks]
    if cell.text and (printed := words("prose.cell_mark").search(fold(cell.text[-20:]))):
        marks.append(printed[0])
    return [key for mark in marks for key in _KEY.findall(mark) or [""]]
