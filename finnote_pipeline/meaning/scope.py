"""Whose figures a cell holds: the group's, the parent's, or another entity's."""

from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.section import Column, Section
from finnote_pipeline.model.table import Scope

NEAR_CAPTION_LINES = 3


def section_scope(section: Section) -> Scope:
    context = section.table.context
    if context.statement:
        return context.scope
    if context.scope == "other_entity":
        return context.scope
    for text in (*section.corner, *reversed(context.caption[-NEAR_CAPTION_LINES:]), *context.headings[-1:]):
        if scope := named_scope(text):
            return scope
    if words("layout.other_entity").search(fold(" ".join(context.caption[-NEAR_CAPTION_LINES:]))):
        return "other_entity"
    return context.scope


def named_scope(text: str) -> Scope | None:
    """The scope of a heading that is nothing but an entity's name: 本集团, The Company."""
    folded = fold(text).strip(":() ")
    if words("tables.group_name").fullmatch(folded):
        return "consolidated"
    return "parent" if words("tables.parent_name").fullmatch(folded) else None


def column_scopes(section: Section, default: Scope) -> list[Scope]:
    named = [_column_scope(column) for column in section.columns]
    # A segment may be called 公司. It means the parent only beside the group, or over every column.
    if default == "other_entity" or not ("consolidated" in named or set(named) == {"parent"}):
        return [default] * len(named)
    if any(words("tables.elimination").search(fold(text)) for column in section.columns for text in column.path):
        return [default] * len(named)
    return [scope or default for scope in named]


def _column_scope(column: Column) -> Scope | None:
    for text in column.path:
        bare = words("tables.scope_padding").sub("", fold(text))
        if scope := named_scope(bare):
            return scope
    return None
