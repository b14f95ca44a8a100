"""Lists that stand side by side in one grid, and last year's figures that stand between this year's."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.section import Column, Row, Section

MIN_BRACKETED_ROWS = 3
_YEAR_AND_LAST = re.compile(r"\b(\d{4}) ?\((\d{4})\)")


class Panel(NamedTuple):
    """Columns of the grid."""

    first_label: int
    first_value: int
    stop: int


def find_panels(paths: list[tuple[str, ...]], texts: Counter[int], figures: Counter[int], first: int) -> list[Panel]:
    """Forms alternate labels and values, and old balance sheets set liabilities beside assets."""
    starts = sorted(texts)
    if (
        not any(paths)
        and len(starts) > 1
        and [column in figures for column in sorted({*texts, *figures})] == [False, True] * len(starts)
    ):
        return [Panel(left, left + 1, stop) for left, stop in pairwise([*starts, len(paths)])]
    half = len(paths) // 2
    mirrored = len(paths) % 2 == 0 and first < half and paths[first:half] == paths[half + first :]
    if mirrored and any(texts[at] > figures[at] for at in range(half, half + first)):  # a code may come first
        return [Panel(0, first, half), Panel(half, half + first, len(paths))]
    labelled = [column for column in starts if texts[column] > figures[column]]
    panels = [Panel(left, left + 1, stop) for left, stop in pairwise([*labelled, len(paths)])]
    headings = {tuple(paths[at] for at in range(start, stop) if figures[at]) for _, start, stop in panels}
    are_alike = len(panels) > 2 and len(headings) == 1 and labelled[0] == 0 and all(map(any, headings))
    return panels if are_alike else [Panel(0, first, len(paths))]


def join_panels(sections: list[Section]) -> list[Section]:
    """A long list may go on beside itself, under the same headings, so that its total is of all the parts."""
    joined = sections[:1]
    for section in sections[1:]:
        left = joined[-1]
        if not (left.corner and left.corner == section.corner and _paths(left) == _paths(section)):
            joined.append(section)
            continue
        shift = left.rows[-1].index + 1 if left.rows else 0
        columns = {column.index: own.index for column, own in zip(section.columns, left.columns, strict=True)}
        left.rows += [replace(row, index=row.index + shift) for row in section.rows]
        left.cells |= {(row + shift, columns[column]): cell for (row, column), cell in section.cells.items()}
    return joined


def _paths(section: Section) -> list[tuple[str, ...]]:
    return [column.path for column in section.columns]


def bracketed_rows(section: Section) -> dict[int, Row]:
    """German reports print each director's pay with last year's in brackets under it. Gives the row above each."""
    found = {
        row.index: above
        for above, row in pairwise(section.rows)
        if above.labels and not row.labels and {text[0] for text in _texts(section, row)} == {"("}
    }
    uppers = (_texts(section, above) for above in found.values())
    plain = sum(bool(texts) and not any(text[0] in "(-" for text in texts) for texts in uppers)
    return found if plain >= MIN_BRACKETED_ROWS else {}


def _texts(section: Section, row: Row) -> list[str]:
    cells = (section.cells.get((row.index, column.index)) for column in section.columns)
    return [text for cell in cells if cell and (text := fold(cell.text)) != "-"]


def part_last_year(section: Section) -> list[Section]:
    """The figures in brackets make a section of their own where a title such as "2018 (2017)" says what they are."""
    context = section.table.context
    named = _YEAR_AND_LAST.search(" ".join((*context.inherited, *context.caption, *section.corner)))
    if not (named and int(named[1]) == int(named[2]) + 1 and (above := bracketed_rows(section))):
        return [section]
    last_year = Section(
        section.table,
        section.corner,
        [replace(row, index=index) for index, row in above.items()],
        [Column(column.index, (*column.path, named[2])) for column in section.columns],
        {key: cell for key, cell in section.cells.items() if key[0] in above},
        is_bracketed=True,
    )
    section.rows = [row for row in section.rows if row.index not in above]
    section.cells = {key: cell for key, cell in section.cells.items() if key[0] not in above}
    return [section, last_year]
