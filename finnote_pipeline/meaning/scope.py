"""Whose figures a cell holds: the group's, the parent's, or another entity's."""

from typing import NamedTuple

from finnote_pipeline.language.headings import without_continuation
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Scope

NEAR_CAPTION_LINES = 3


class Scoped(NamedTuple):
    scope: Scope
    source: str  # row, column, caption, statement or chapter


def section_scope(section: Section) -> Scoped:
    context = section.table.context
    if context.scope == "other_entity":
        return Scoped(context.scope, "chapter")
    near = context.caption[-NEAR_CAPTION_LINES:]
    for text in (*section.corner, *reversed(near), *context.headings[-1:] * (not context.statement)):
        if scope := named_scope(text):
            return Scoped(scope, "caption")
    if context.statement:
        return Scoped(context.scope, "statement")
    if words("layout.other_entity").search(fold(" ".join(near))):
        return Scoped("other_entity", "caption")
    # 本行 on a line of its own heads last year's table too, which has only a date above it.
    if all(map(_says_nothing_new, context.caption)):
        for text in reversed(context.inherited):
            if scope := named_scope(text):
                return Scoped(scope, "caption")
            if words("layout.other_entity").search(fold(text)):
                return Scoped("other_entity", "caption")
            if text.endswith((":", "：", "。", ".")):
                break
    return Scoped(context.scope, "chapter")


def _says_nothing_new(line: str) -> bool:
    return without_continuation(line)[1] or not line.endswith((":", "：", "。", "."))


def named_scope(text: str) -> Scope | None:
    """The scope of a heading that is nothing but an entity's name: 本集团, The Company."""
    folded = fold(without_continuation(text)[0]).strip(":() ")
    if words("tables.group_name").fullmatch(folded):
        return "consolidated"
    return "parent" if words("tables.parent_name").fullmatch(folded) else None


def row_scope(row: Row) -> Scoped | None:
    scope = _padded_scope(row.path[0]) if len(row.path) > len(row.labels) else None
    return Scoped(scope, "row") if scope else None


def column_scopes(section: Section) -> list[Scoped]:
    default = section_scope(section)
    named = [_column_scope(column) for column in section.columns]
    # A segment may be called 公司. It means the parent only beside the group, or over every column.
    if default.scope == "other_entity" or not ("consolidated" in named or set(named) == {"parent"}):
        return [default] * len(named)
    if any(words("tables.elimination").search(fold(text)) for column in section.columns for text in column.path):
        return [default] * len(named)
    return [Scoped(scope, "column") if scope else default for scope in named]


def _column_scope(column: Column) -> Scope | None:
    return next(filter(None, map(_padded_scope, column.path)), None)


def _padded_scope(text: str) -> Scope | None:
    """Beside a date or a unit: "Company 2024 £'000"."""
    return named_scope(words("tables.scope_padding").sub("", fold(text)))
