"""A table too wide for its page may go on underneath, with the same rows and the rest of its columns."""

from msgspec.structs import replace

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.model.section import Column, Section


def side_by_side(sections: list[Section]) -> list[Section]:
    """The sections, with each such continuation joined to its beginning."""
    joined = sections[:1]
    for section in sections[1:]:
        if _goes_on(joined[-1], section):
            joined[-1] = _join(joined[-1], section)
        else:
            joined.append(section)
    return joined


def _goes_on(left: Section, right: Section) -> bool:
    before, after = ({column.path for column in section.columns} for section in (left, right))
    same_rows = [row.labels for row in left.rows] == [row.labels for row in right.rows]
    return same_rows and before.isdisjoint(after) and _has_total(after) and not _has_total(before)


def _has_total(paths: set[tuple[str, ...]]) -> bool:
    return any(read_label(heading).role in ("total", "named_total") for path in paths for heading in path)


def _join(left: Section, right: Section) -> Section:
    shift = left.table.column_count + left.columns[-1].index
    rows = {row.index: own.index for row, own in zip(right.rows, left.rows, strict=True)}
    keys = {(row, column): (rows[row], column + shift) for row, column in right.cells if row in rows}
    return replace(
        left,
        columns=left.columns + [_shifted(column, shift) for column in right.columns],
        cells=left.cells | {moved: right.cells[key] for key, moved in keys.items()},
        facts=left.facts | {keys[key]: fact for key, fact in right.facts.items()},
    )


def _shifted(column: Column, shift: int) -> Column:
    parent = None if column.parent is None else column.parent + shift
    index, last_under, reach = column.index + shift, column.last_under + shift, column.reach + shift
    return replace(column, index=index, parent=parent, last_under=last_under, reach=reach)
