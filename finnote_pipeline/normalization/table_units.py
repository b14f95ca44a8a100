"""The unit of each cell: the nearest statement wins, from the cell out to the notes' general rule."""

from collections import Counter
from typing import NamedTuple

from finnote_pipeline.model.document import Identity
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.normalization.numbers import Number
from finnote_pipeline.normalization.statement_figures import StatementFigures
from finnote_pipeline.normalization.units import (
    Kind,
    Unit,
    read_currency_name,
    read_declared_unit,
    read_label_unit,
    read_measure,
)
from finnote_pipeline.vocabulary import fold, words

PERCENT = -2
WHOLE_SCALES = {3, 6}  # amounts in 万元 and 亿元 are printed with decimals
_DOLLARS = ("HKD", "SGD", "AUD", "CAD")
_KINDS: dict[str | None, Kind] = {kind: kind for kind in ("money", "ratio", "shares", "per_share", "other")}


class Resolved(NamedTuple):
    unit: str
    scale: int
    source: str


class _Axis(NamedTuple):
    """What a column or a row says."""

    printed: Unit
    named: Kind | None
    currency: str | None = None  # a row or column that is named for a currency
    foreign: bool = False  # a column of amounts in their original currency


class SectionUnits:
    def __init__(
        self, section: Section, numbers: dict[tuple[int, int], Number], identity: Identity, statements: StatementFigures
    ) -> None:
        self.section = section
        self.currency = identity.currency or "other"
        self.prose = section.table.method == "prose"
        self.table, self.source = (Unit(), "default") if self.prose else _table_unit(section, numbers, statements)
        self.share_scale = _share_scale(section, self.table)
        self.columns = {column.index: _column_axis(column, section, numbers) for column in section.columns}
        self.rows = {row.index: _row_axis(row, section) for row in section.rows}
        scales = {self.table.scale, *(axis.printed.scale for axis in self.columns.values())}
        for index in _odd_rows(numbers) if scales & WHOLE_SCALES else ():
            if not self.rows[index].named and not self.rows[index].printed:
                self.rows[index] = self.rows[index]._replace(named="other")
        self.cache: dict[tuple[Unit, _Axis, _Axis], Resolved] = {}

    def resolve(self, row: int, column: int, number: Number) -> Resolved:
        key = (number.unit, self.columns[column], self.rows[row])
        if key not in self.cache:
            self.cache[key] = self._resolve(*key)
        return self.cache[key]

    def _resolve(self, cell: Unit, column: _Axis, row: _Axis) -> Resolved:
        kind, source = self._kind(cell, column, row)
        stated = [(cell, "cell")] if self.prose else [(cell, "cell"), (column.printed, "column"), (row.printed, "row")]
        fitting = [(unit, where) for unit, where in stated if _speaks_for(unit, kind)]
        scale, source = next(((unit.scale, where) for unit, where in fitting if unit.scale is not None), (None, source))
        if kind == "ratio":
            return Resolved("ratio", PERCENT if scale is None else scale, source)
        if kind == "other":
            return Resolved("other", scale or 0, source)
        if kind == "shares":
            return Resolved("shares", self.share_scale if scale is None else scale, source)
        currency = self._currency([unit for unit, _ in (*fitting, *stated)], column, row)
        if kind == "per_share":
            return Resolved(f"{currency}/share", scale or 0, source)
        if scale is None:
            scale, source = (self.table.scale or 0) if self.table.kind in (None, "money") else 0, self.source
        return Resolved(currency, scale, source)

    def _kind(self, cell: Unit, column: _Axis, row: _Axis) -> tuple[Kind, str]:
        """Money is the rule, so whichever names something else wins: printed units first, then names."""
        if cell.kind and (cell.kind != "money" or self.prose):
            return cell.kind, "cell"
        claims = (
            (column.printed.kind, "column"),
            (row.printed.kind, "row"),
            (column.named, "column"),
            (row.named, "row"),
        )
        for kind, source in claims:
            if kind and kind != "money" and (cell.kind is None or (kind == "per_share" and not cell.scale)):
                return kind, source
        if cell or column.printed or row.printed or column.named or column.foreign:
            return "money", "cell" if cell else "column"
        return self.table.kind or ("money" if self.table else "other"), self.source

    def _currency(self, stated: list[Unit], column: _Axis, row: _Axis) -> str:
        currency = next((unit.currency for unit in stated if unit.currency), None)
        if column.foreign:
            currency = currency or row.currency or "other"
        currency = currency or self.table.currency or self.currency
        if currency == "dollar":
            return next((own for own in (self.table.currency, self.currency) if own in _DOLLARS), "USD")
        return currency


def _speaks_for(unit: Unit, kind: Kind) -> bool:
    """HK$'000 over a column says nothing of the scale of its per-share amounts, while a bare $ does."""
    if kind == "per_share":
        return unit.kind == kind or (unit.kind == "money" and not unit.scale)
    return unit.kind in (kind, None)


def _axis(printed: Unit, measure: str | None, currency: str | None, foreign: bool = False) -> _Axis:
    """A printed unit of money outranks a heading's name, but for per-share amounts, which are money too."""
    named = _KINDS.get(measure)
    if printed.kind == "money" and (named != "per_share" or printed.scale):
        named = None
    return _Axis(printed, named, currency, foreign)


def _odd_rows(numbers: dict[tuple[int, int], Number]) -> set[int]:
    """Rows of small decimals among whole thousands or millions: rates and prices that no word marks."""
    plain = [(key, n) for key, n in numbers.items() if n.value and n.unit.kind in (None, "money")]
    whole = Counter(column for (_, column), n in plain if not n.places and n.size >= 1000)
    small = {key for key, n in plain if n.places > 1 and n.size < 1000}
    rivals = Counter(column for _, column in small)
    return {row for row, column in small if whole[column] > rivals[column]} - {
        key[0] for key, _ in plain if key not in small
    }


def _table_unit(
    section: Section, numbers: dict[tuple[int, int], Number], statements: StatementFigures
) -> tuple[Unit, str]:
    context = section.table.context
    unlabelled = [row.label for row in section.rows[:2] if not row.has_numbers]
    sources = (
        ("caption", (*section.corner, *unlabelled, *reversed(context.caption), *reversed(context.headings[-1:]))),
        ("foot", [line for line in context.foot if words("units.foot").search(fold(line))]),
        ("caption", reversed(context.inherited)),
        ("running_head", context.running),
        ("general", (context.general_unit,)),
    )
    found: Unit | None = None
    source = "default"
    for where, texts in sources:
        for unit in filter(None, map(read_declared_unit, texts)):
            if found is None and unit.scale is not None and unit.kind != "ratio":
                found, source = unit, where
            elif found is not None and found.currency is None and unit.currency and found.kind in (None, "money"):
                found = found._replace(currency=unit.currency)
    if found is not None:
        return found._replace(kind="shares") if found.kind is None and _counts_shares(
            section, numbers
        ) else found, source
    # Notes follow their statements, unless they print cents that the statements' scale would not have.
    accounts = statements.unit
    if statements.repeats(numbers):
        return accounts, "general"
    has_cents = any(number.places == 2 and number.size > 10_000 for number in numbers.values())
    if (
        context.in_accounts
        and accounts.scale
        and not any(number.places > 1 for number in numbers.values() if not number.unit)
    ):
        return accounts, "general"
    if has_cents or (context.in_accounts and not accounts.scale):
        return Unit("money"), source
    return Unit(), source


def _counts_shares(section: Section, numbers: dict[tuple[int, int], Number]) -> bool:
    """A table "in millions" with no currency sign in it, under a caption about shares."""
    if any(number.unit.currency for number in numbers.values()):
        return False
    return words("units.share_caption").search(fold(" ".join(section.table.context.caption[-3:]))) is not None


def _share_scale(section: Section, table: Unit) -> int:
    """ "In millions, except per share" covers share counts, while 单位：千元 does not."""
    texts = [fold(text) for text in (*section.corner, *section.table.context.caption)]
    for text in (*texts, " ".join(texts)):
        if (match := words("units.share_scale").search(text)) and (unit := read_declared_unit(match[0])).scale:
            return unit.scale or 0
    if table.kind == "shares" or (
        table.kind is None and not any(words("units.except_shares").search(t) for t in texts)
    ):
        return table.scale or 0
    return 0


def _column_axis(column: Column, section: Section, numbers: dict[tuple[int, int], Number]) -> _Axis:
    printed = next((unit for text in reversed(column.path) if (unit := read_label_unit(text))), Unit())
    if len(column.path) > 1 and printed.scale is None:  # "RMB" over "million"
        printed = read_label_unit(" ".join(column.path[-2:])) or printed
    measures = [read_measure(text, "column") for text in reversed(column.path)]
    measure = next(filter(None, measures), None)
    currency = next(filter(None, map(read_currency_name, column.path)), None)
    if currency and printed.scale in (None, 0) and section.table.context.in_accounts and _names_exposure(section):
        printed = Unit()  # a column called 美元 mostly holds what is owed in dollars, in the table's own unit
    own = [numbers[key] for row in section.rows if (key := (row.index, column.index)) in numbers]
    # US tables print % on a column's first and last rows only.
    if not printed and len(own) > 2 and own[0].unit.kind == own[-1].unit.kind == "ratio":
        if all(n.unit.kind in (None, "ratio") and n.size <= 100 for n in own):
            printed = Unit("ratio", PERCENT)
    if measure == "ratio" and not printed and not any(number.unit for number in own):
        if any(number.size > 100_000 for number in own):
            measure = None
        elif all(number.size <= 1 for number in own) and any(number.value == 1 for number in own):
            printed = Unit("ratio", 0)
    return _axis(printed, measure, currency, "foreign" in measures and measure in ("foreign", "money"))


def _names_exposure(section: Section) -> bool:
    named = {currency for column in section.columns for text in column.path if (currency := read_currency_name(text))}
    return len(named) > 1 or any(
        words("units.other_currencies").search(fold(t)) for c in section.columns for t in c.path
    )


def _row_axis(row: Row, section: Section) -> _Axis:
    own = row.path[len(row.path) - len(row.labels) :]
    headings = (
        {text for other in section.rows if not other.has_numbers for text in other.labels}
        if len(row.path) > len(own)
        else ()
    )
    texts = [*reversed(own), *(text for text in reversed(row.path[: len(row.path) - len(own)]) if text in headings)]
    currency = next(filter(None, map(read_currency_name, reversed(row.path))), None)
    printed = next((unit for text in texts if not read_currency_name(text) and (unit := read_label_unit(text))), Unit())
    measure = next((found for text in texts if (found := read_measure(text, "row"))), None)
    return _axis(printed, measure, currency)
