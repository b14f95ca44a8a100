"""The unit declared for a whole table: the nearest statement wins, from its caption out to the notes' general rule."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from finnote_pipeline.language.units import (
    UnitWords,
    read_currency_in,
    read_currency_name,
    read_declared_unit,
    read_label_unit,
    read_scale_in,
)
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Column, Section
from finnote_pipeline.model.table import Context
from finnote_pipeline.pages.lines import unwrap

GUESSED = "default"  # the source of what nothing in the report bears out
_EARLIER = "earlier"
LARGE_AMOUNT = 10_000  # with cents, it can only be money in ones
LAKHS_AND_CRORES = 5, 7  # which are printed with two decimals too
# Times the largest figure of the statements. A bank's derivatives may be many times its assets.
MOST_IF_DECLARED, MOST_IF_ASSUMED = 100, 5
THOUSANDS, TEN_THOUSANDS = 3, 4
INDEX_BASE = 100  # a performance graph starts every line at 100
UNIT_FOOT_LINES = 2  # later lines may be about the next table
FEWEST_AMOUNTS = 40  # an excerpt's few lines do not give the company's size


@dataclass
class StatementHabits:
    """What the primary statements show of how the report prints money."""

    scale: int | None = None
    print_signs: bool = False  # beside scaled figures, as US reports do in every table of money
    head_with_signs: bool = False  # a bare $ over scaled figures, as Canadian reports do
    hide_a_scale: bool = False  # then the notes cannot be taken to be in ones either
    amounts: int = 0
    largest: Decimal = Decimal()  # of them, in base units
    places: Counter[int] = field(default_factory=Counter)  # how many have so many decimals

    @property
    def print_cents(self) -> bool:
        """Whether amounts have two decimals, as those in ones, 万元 or crores do. It may be so if nothing is known."""
        return all(places > 1 for places, _ in self.places.most_common(1))

    def allow(self, numbers: Numbers, scale: int, times: int) -> bool:
        """Whether a table's figures, in this scale, are of a size that the company could have."""
        largest = max((n.size for n in numbers.values() if n.unit.kind in (None, "money")), default=Decimal())
        return self.could_have(largest.scaleb(scale), times)

    def could_have(self, amount: Decimal, times: int) -> bool:
        return self.amounts < FEWEST_AMOUNTS or amount <= times * self.largest


class DeclaredUnit(NamedTuple):
    unit: UnitWords
    source: str
    is_inherited: bool = False  # from the caption of an earlier table


def declared_unit(section: Section, numbers: Numbers, statements: StatementHabits) -> DeclaredUnit:
    unit, where = _nearest_unit(section, numbers, statements)
    if where == _EARLIER and _is_indexed(numbers):
        return DeclaredUnit(UnitWords(), GUESSED)
    if any(map(read_currency_name, section.corner)) and (translated := translated_into(section)):
        return DeclaredUnit(unit._replace(currency=translated), where)  # the corner says what the amounts are owed in
    if where in (_EARLIER, "general", "running_head", GUESSED) and (currency := _only_currency(section, statements)):
        return DeclaredUnit(UnitWords("money", 0, currency), "caption")
    return DeclaredUnit(unit, "caption", is_inherited=True) if where == _EARLIER else DeclaredUnit(unit, where)


def translated_into(section: Section) -> str | None:
    """The currency of "balances in dollars, translated into renminbi", if the caption says so."""
    found = words("units.translated").search(fold(" ".join(section.table.context.near_caption)))
    return read_currency_in(found[0]) if found else None


def _only_currency(section: Section, statements: StatementHabits) -> str | None:
    """Where the statements' corner says "€ thousand", a table with "€" in its corner is in ones."""
    texts = map(fold, (*section.corner, *section.table.context.caption[-1:]))
    bare = (text for text in texts if words("units.only_currency").fullmatch(text))
    return next(map(read_currency_in, bare), None) if statements.amounts and not statements.head_with_signs else None


def _nearest_unit(section: Section, numbers: Numbers, statements: StatementHabits) -> tuple[UnitWords, str]:
    has_signs = any(number.unit.currency for number in numbers.values())
    declared = [
        (unit, where)
        for where, texts in _places(section, statements)
        for text in texts
        if (unit := read_declared_unit(text)).scale is not None and _is_of_the_table(unit, text)
        if not (has_signs and words("units.of_things").search(fold(text)))
        if not (where == _EARLIER and unit.kind == "money" and _is_too_large(numbers, unit.scale, statements))
    ]
    is_afar = not declared or declared[0][1] in ("general", "running_head")
    if (
        is_afar
        and _is_under(section, numbers, "units.count_caption")
        and not any(map(_has_money_heading, section.columns))
    ):
        return UnitWords("other", 0), "caption"
    if not declared:
        is_held = _is_under(section, numbers, "units.holding_caption") and not any(
            map(_has_money_heading, section.columns)
        )
        return (UnitWords("shares", 0), "caption") if is_held else (UnitWords(), GUESSED)
    unit, where = declared[0]
    if where == "general" and unit.scale and not statements.allow(numbers, unit.scale, MOST_IF_DECLARED):
        return UnitWords(), GUESSED
    is_of_shares = unit.kind is None and _is_under(section, numbers, "units.share_caption")
    if is_of_shares and not _is_under(section, numbers, "units.cost_caption"):
        return unit._replace(kind="shares"), where
    return unit._replace(currency=next((other.currency for other, _ in declared if other.currency), None)), where


def _is_too_large(numbers: Numbers, scale: int, statements: StatementHabits) -> bool:
    """One table in thousands may stand among notes in ones."""
    return scale > (statements.scale or 0) and not statements.allow(numbers, scale, 1)


def count_scale(section: Section, statements: StatementHabits) -> int:
    """The scale that a table's own caption or headings print without a currency, and excepts only rates from."""
    context = section.table.context
    afar = set(context.caption) - set(context.near_caption)  # the table before may have counted square feet
    own = (text for _, texts in _places(section, statements)[:2] for text in texts if text not in afar)
    plain = (
        text for text in own if not words("units.exception").search(words("units.except_rates").sub("", fold(text)))
    )
    units = (unit for unit in map(read_declared_unit, plain) if unit.kind in (None, "other") and not unit.currency)
    return next((unit.scale for unit in units if unit.scale), 0)


def _is_of_the_table(unit: UnitWords, text: str) -> bool:
    """ "Useful life (years)" in the corner heads a column of labels, while 单位：人 speaks for all."""
    if words("units.end_of_amount").match(fold(text)):
        return False
    if unit.kind in ("other", "per_share") or (unit.kind == "shares" and not unit.scale and text[-1] not in ")）"):
        return words("units.declaration").search(fold(text)) is not None
    return unit.kind != "ratio" or words("units.all_percent").fullmatch(fold(text)) is not None


def _places(section: Section, statements: StatementHabits) -> list[tuple[str, Iterable[str]]]:
    context = section.table.context
    first_rows = [row.label for row in section.rows[:2] if not row.has_numbers and not _is_blank_line(row.label)]
    # A long title may wrap in the middle of its unit: "(in" "millions)".
    caption = (*reversed(_with_whole_exception(context.caption)), " ".join(context.near_caption))
    # A unit line that is set over the figures lands among one column's headings.
    headings = sorted({text for column in section.columns if not is_change(column) for text in column.path})
    for_all = [text for text in headings if words("units.whole_table").search(fold(text))]
    centred = [text for text in headings if words("units.centred").search(fold(text))]
    return [
        ("caption", (*section.corner, *first_rows, *for_all, *caption)),
        ("column", centred if len(centred) == 1 else ()),
        ("foot", [line for line in context.foot[:UNIT_FOOT_LINES] if words("units.foot").search(fold(line))]),
        (_EARLIER, [text for text in reversed(context.inherited) if _still_holds(text, context, statements)]),
        ("running_head", context.running),
        ("general", (context.general_unit,)),
    ]


def _with_whole_exception(caption: tuple[str, ...]) -> tuple[str, ...]:
    """Taiwan wraps 仟元，惟每股盈餘為元 anywhere, and its second line alone would say 元."""
    at = next((at for at, line in enumerate(caption) if words("units.wrapped_exception").search(fold(line))), None)
    return caption if at is None else (*caption[:at], unwrap("\n".join(caption[at : at + 2])), *caption[at + 2 :])


def _still_holds(inherited: str, context: Context, statements: StatementHabits) -> bool:
    """An earlier table's "(in 000s)" may have counted customers, under a running head's "Dollars in millions"."""
    unit = read_declared_unit(inherited)
    if not context.in_accounts and len(context.headings) < 2 and inherited.isascii():
        # One heading covers all of a 10-K's discussion, so there only the statements' own scale is passed on.
        return unit.scale == statements.scale and not words("units.of_things").search(fold(inherited))
    return unit.kind == "money" or not any(read_declared_unit(text).kind == "money" for text in context.running)


def is_change(column: Column) -> bool:
    return any(words("units.change_heading").search(fold(text)) for text in column.path)


def _is_blank_line(label: str) -> bool:
    """A blank row called 美元 or 送红股数（股） is a line of the table, not its unit."""
    unit = read_declared_unit(label)
    return not unit.scale and (unit.kind == "shares" or read_currency_name(label) is not None)


def assumed_scale(section: Section, numbers: Numbers, profile: Profile, statements: StatementHabits) -> tuple[int, str]:
    """The scale of money in a table that declares none. Notes follow their statements, if their figures allow."""
    plain = [number for number in numbers.values() if number.unit.kind in (None, "money")]
    has_cents = profile.scale not in LAKHS_AND_CRORES
    if has_cents and any(number.places == 2 and number.size > LARGE_AMOUNT for number in plain):
        # So are amounts in 万元, which a Chinese report prefers outside its accounts.
        may_be_wan = profile.language == "zh" and not section.table.context.in_accounts
        return 0, GUESSED if may_be_wan and statements.allow(numbers, TEN_THOUSANDS, 1) else "figures"
    if section.table.context.in_accounts:
        are_rates = 2 * sum(number.places > (1 if has_cents else 2) for number in plain) > len(plain)
        if not profile.scale and (statements.hide_a_scale or hides_a_scale(section)):
            return 0, GUESSED
        is_sure = not profile.scale or section.table.context.statement
        if is_sure or (statements.allow(numbers, profile.scale or 0, MOST_IF_ASSUMED) and not are_rates):
            return profile.scale or 0, "statements"
    if _is_indexed(numbers) or not statements.allow(numbers, THOUSANDS, MOST_IF_DECLARED):
        return 0, "figures"
    if profile.scale and _is_like_the_statements(section, numbers, profile.scale, statements):
        return profile.scale, "statements"
    return 0, GUESSED


def hides_a_scale(section: Section) -> bool:
    """Whether a heading has thousands or millions in a spelling that is not read. Ones would be wrong for certain."""
    context = section.table.context
    texts = [*section.corner, *(text for column in section.columns for text in column.path)]
    if context.statement:
        texts += context.near_caption
    return any(words("units.any_scale").search(fold(text)) and not read_label_unit(text).scale for text in texts)


def _is_indexed(numbers: Numbers) -> bool:
    """The table under a performance graph follows $100 put into each of several things."""
    first = min((column for _, column in numbers), default=0)
    sizes = [number.size for (_, column), number in numbers.items() if column == first]
    return len(numbers) > 2 * len(sizes) > 2 and set(sizes) == {INDEX_BASE}


def _is_like_the_statements(section: Section, numbers: Numbers, scale: int, statements: StatementHabits) -> bool:
    """A US management's discussion prints accounts in the statements' scale. docs/meaning.md has the record."""
    amounts = [number for number in numbers.values() if number.unit.kind in (None, "money")]
    return (
        words("units.discussion").search(fold(" ".join(section.table.context.headings))) is not None
        and any(number.unit.currency for number in amounts)
        and {number.places for number in amounts} == {places for places, _ in statements.places.most_common(1)}
        and any(words("units.account_line").search(fold(row.label)) for row in section.rows)
        and statements.allow(numbers, scale, 1)
    )


def _has_money_heading(column: Column) -> bool:
    return any(read_label_unit(text).kind == "money" for text in column.path)


def _is_under(section: Section, numbers: Numbers, path: str) -> bool:
    """Whether a table with no currency sign in it stands under a caption about shares, or about heads."""
    caption = fold(" ".join((*section.table.context.near_caption, *section.corner)))
    has_signs = any(number.unit.currency for number in numbers.values())
    return not has_signs and words(path).search(caption) is not None


def share_scale(section: Section, table: UnitWords, source: str) -> int:
    """The scale of share counts. "In millions, except per share" covers them, while 单位：千元 does not."""
    context = section.table.context
    headings = (text for column in section.columns for text in column.path)
    text = fold(" ".join((*context.running, context.general_unit, *context.caption, *section.corner, *headings)))
    if said := words("units.share_scale").findall(text):
        return read_scale_in(said[-1]) or 0
    if source == "general" and words("units.rounding_policy").search(text):
        return 0
    covers_shares = table.kind is None or (table.kind == "money" and words("units.except_per_share").search(text))
    if table.kind == "shares" or (covers_shares and not words("units.except_shares").search(text)):
        return table.scale or 0
    return 0
