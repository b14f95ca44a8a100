"""The unit declared for a whole table: the nearest statement wins, from its caption out to the notes' general rule."""

from collections.abc import Iterable

from finnote_pipeline.language.units import UnitWords, read_currency_name, read_declared_unit
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.statement_figures import Numbers, StatementFigures
from finnote_pipeline.model.section import Section

NEAR_CAPTION_LINES = 3
LARGE_AMOUNT = 10_000  # with cents, it can only be money in ones


def table_unit(section: Section, numbers: Numbers, statements: StatementFigures) -> tuple[UnitWords, str]:
    """The unit, and where it is printed."""
    declared = [
        (unit, where)
        for where, texts in _places(section)
        for unit in map(read_declared_unit, texts)
        if unit.scale is not None and unit.kind != "ratio"
    ]
    if not declared:
        return _assumed_unit(section, numbers, statements)
    unit, where = declared[0]
    if unit.kind is None and _counts_shares(section, numbers):
        return unit._replace(kind="shares"), where
    return unit._replace(currency=next((other.currency for other, _ in declared if other.currency), None)), where


def _places(section: Section) -> list[tuple[str, Iterable[str]]]:
    context = section.table.context
    first_rows = [row.label for row in section.rows[:2] if not row.has_numbers and not _is_currency_row(row.label)]
    # A long title may wrap in the middle of its unit: "(in" "millions)".
    caption = (*reversed(context.caption), " ".join(context.caption[-NEAR_CAPTION_LINES:]))
    return [
        ("caption", (*section.corner, *first_rows, *caption)),
        ("foot", [line for line in context.foot if words("units.foot").search(fold(line))]),
        ("caption", reversed(context.inherited)),
        ("running_head", context.running),
        ("general", (context.general_unit,)),
    ]


def _is_currency_row(label: str) -> bool:
    """A blank row called 美元 is a line of the table, not its unit."""
    return read_currency_name(label) is not None and not read_declared_unit(label).scale


def _assumed_unit(section: Section, numbers: Numbers, statements: StatementFigures) -> tuple[UnitWords, str]:
    """Notes follow their statements, if their figures look the same. Other tables are not taken for money."""
    if statements.repeats(numbers):
        return statements.unit, "general"
    in_accounts = section.table.context.in_accounts
    if in_accounts and statements.unit.scale:
        has_decimals = any(number.places > 1 for number in numbers.values() if number.unit.kind != "ratio")
        lacks_signs = statements.print_currency_signs and not _has_currency_sign(numbers)
        if not has_decimals and not lacks_signs:
            return statements.unit, "general"
    has_cents = any(number.places == 2 and number.size > LARGE_AMOUNT for number in numbers.values())
    return UnitWords("money") if has_cents or (in_accounts and not statements.unit.scale) else UnitWords(), "default"


def _has_currency_sign(numbers: Numbers) -> bool:
    return any(number.unit.currency for number in numbers.values())


def _counts_shares(section: Section, numbers: Numbers) -> bool:
    """A table "in millions" with no currency sign in it, under a caption about shares."""
    caption = fold(" ".join((*section.table.context.caption[-NEAR_CAPTION_LINES:], *section.corner)))
    return not _has_currency_sign(numbers) and words("units.share_caption").search(caption) is not None


def share_scale(section: Section, table: UnitWords) -> int:
    """The scale of share counts. "In millions, except per share" covers them, while 单位：千元 does not."""
    text = fold(" ".join((*section.table.context.caption, *section.corner)))
    if match := words("units.share_scale").search(text):
        return read_declared_unit(match[0]).scale or 0
    if table.kind == "shares" or (table.kind is None and not words("units.except_shares").search(text)):
        return table.scale or 0
    return 0
