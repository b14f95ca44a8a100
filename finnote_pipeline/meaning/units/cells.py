"""The unit of each cell, from the cell itself, its column, its row and its table, in that order."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from math import inf
from typing import NamedTuple

from finnote_pipeline.language.numbers import Number
from finnote_pipeline.language.units import DOLLAR, PERCENT, YEN_OR_YUAN, UnitWords, read_label_unit
from finnote_pipeline.language.vocabulary import entry, fold, words
from finnote_pipeline.meaning.labels import KINDS
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.axes import (
    LARGEST_PRICE,
    LARGEST_RATE,
    AxisUnit,
)
from finnote_pipeline.meaning.units.declared import (
    GUESSED,
    DeclaredUnit,
    StatementHabits,
    assumed_scale,
    count_scale,
    declared_unit,
    share_scale,
)
from finnote_pipeline.meaning.units.section_axes import SILENT, SectionAxes
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.unit import Kind, Unit

SURE_OF_KIND = 0.55  # for the model to overrule the word lists
SURE_OF_MONEY = 0.75  # of unseen issuers' numbers that the model gives less, over half are no money
MOST_DOUBTED = 0.25  # of its amounts; with more, a table may count aircraft throughout
MOST_SHARES = 10**12  # the largest Chinese banks have a third of that
MOST_US_SHARES = 5 * 10**10  # more shows that the table's scale is not for its share counts
_LARGEST: dict[Kind, int] = {"ratio": LARGEST_RATE, "per_share": LARGEST_PRICE}


class CellUnit(NamedTuple):
    unit: Unit
    scale: int
    scale_source: str
    currency_source: str


class KindClaim(NamedTuple):
    kind: Kind
    source: str
    is_printed: bool = False  # by a unit, and not merely by a name


class SectionUnits:
    def __init__(self, section: Section, numbers: Numbers, profile: Profile, statements: StatementHabits) -> None:
        self.profile, self.section, self.statements = profile, section, statements
        self.prose = section.table.method == "prose"
        self.table, self.source, self.is_inherited = (
            DeclaredUnit(UnitWords(), "sentence") if self.prose else declared_unit(section, numbers, statements)
        )
        self.assumed = assumed_scale(section, numbers, profile, statements)
        # HK$500 is five hundred dollars, whatever the notes in general are stated in.
        self.is_declared_afar = self.source in ("general", "running_head", GUESSED)
        is_borrowed = self.is_declared_afar or self.is_inherited
        self.signs_mean_ones = is_borrowed and not (statements.print_signs or section.table.context.statement)
        is_habit = statements.head_with_signs or (section.table.context.statement and self.source == "running_head")
        is_scaled = self.table.scale or (not self.table and self.assumed[1] == "statements" and self.assumed[0])
        self.headings_mean_ones = is_borrowed and not (is_habit and is_scaled)
        axes = SectionAxes(section, numbers, profile.currency)
        axes.read_currencies(has_table_currency=bool(self.table.currency) and not self.is_declared_afar)
        axes.read_figures(self.table.scale if self.table else self.assumed[0], statements)
        if not (self.prose or statements.print_cents):
            axes.mark_prices(has_own_scale=not is_borrowed)
        self.rows, self.columns, self.by_row, self.by_column = axes.rows, axes.columns, axes.by_row, axes.by_column
        self._claims: dict[tuple[UnitWords, int, AxisUnit], KindClaim] = {}
        self._units: dict[tuple[KindClaim, UnitWords, int, AxisUnit], CellUnit] = {}

    def resolve_all(
        self, numbers: Numbers, chances: dict[tuple[int, int], list[float]]
    ) -> dict[tuple[int, int], CellUnit]:
        """Where a table has no money and no shares, its "in thousands" can only be said of its members or feet."""
        found = {key: self.resolve(*key, number, chances.get(key)) for key, number in numbers.items()}
        money = [key for key, unit in found.items() if unit.unit.is_money and unit.scale]
        doubted = sum(found[key].scale_source == GUESSED for key in money)
        if doubted > MOST_DOUBTED * len(money) and not self._shows_money:
            found |= {key: found[key]._replace(scale_source=GUESSED) for key in money}
        found |= {key: _doubted(found[key]) for key in self._strays_among_quantities(found)}
        kinds = {unit.unit.kind for unit in found.values()}
        if kinds - {"ratio"} == {"other"} and not self.prose and (scale := count_scale(self.section, self.statements)):
            counts = (
                key for key, unit in found.items() if not (unit.scale or numbers[key].unit or unit.unit.kind == "ratio")
            )
            found |= {key: found[key]._replace(scale=scale, scale_source="caption") for key in counts}
        return found

    def _strays_among_quantities(self, found: dict[tuple[int, int], CellUnit]) -> list[tuple[int, int]]:
        """Among barrels, claims or subscribers, a figure that neither its row nor its column calls money is none."""
        quantities = [key for key, unit in found.items() if unit.unit.kind == "other" or _is_doubted(unit)]
        if self.prose or 2 * len(quantities) <= len(found):
            return []
        rows = _said_to_be_money(self.section.rows, self.rows, self.by_row, {row for row, _ in quantities})
        columns = _said_to_be_money(self.section.columns, self.columns, self.by_column, {at for _, at in quantities})
        return [
            key
            for key, unit in found.items()
            if unit.unit.is_money and unit.currency_source != "cell" and not (key[0] in rows or key[1] in columns)
        ]

    def resolve(self, row: int, column: int, number: Number, chances: list[float] | None = None) -> CellUnit:
        """`chances` are the model's probabilities for KINDS, if it was asked."""
        claim = self.kind_by_words(row, column, number)
        # An account's line whose scale is nowhere printed is held back as money, and not published as something else.
        is_account = claim == KindClaim("money", "label") and self.assumed[1] == GUESSED and row in self._account_rows
        is_account = is_account and not number.places
        if chances and not (claim.is_printed or is_account):
            claim = _by_model(claim, chances, self._possible_kinds(row, column, number, claim))
        key = (claim, number.unit, column, self.rows.get(row, SILENT))
        if key not in self._units:
            self._units[key] = self._resolve(claim, number.unit, self.columns[column], key[3])
        found = self._units[key]
        if claim.kind == "shares" and found.scale_source != "cell" and not self.prose:
            return self._count_shares(found, row, column, number)
        if claim.kind == "money" and not is_account:
            is_doubted = chances and self._doubts_money(chances, number, key[3])
            return _doubted(found) if is_doubted or row in self._rescaled_rows else found
        return found

    def _doubts_money(self, chances: list[float], number: Number, row: AxisUnit) -> bool:
        """Subscribers or per cent, taken for millions of dollars, are worse than no figure."""
        is_shown = self.section.table.context.statement or number.unit.scale or number.unit.currency
        is_shown = is_shown or row.printed.currency or row.has_bare_sign
        return not is_shown and chances[KINDS.index("money")] < SURE_OF_MONEY

    def _possible_kinds(self, row: int, column: int, number: Number, claim: KindClaim) -> set[Kind]:
        """A currency leaves only money. Tons and "units" are no money, though the units may be share awards."""
        heading = self.columns[column].printed
        if (
            claim.kind == "other"
            and (heading.kind == "other" or row in self._measured_rows)
            and not number.unit.currency
        ):
            return {"other", "shares"} if self._is_about_shares else {"other"}
        if claim == KindClaim("ratio", "row") and row in self._quotient_rows:
            has_percent = any(number.unit.kind == "ratio" for number in self.by_column[column])
            is_multiple = words("units.multiple").search(self._quotient_rows[row]) and not has_percent
            return {"other"} if is_multiple else {"ratio", "other"}
        kinds: set[Kind] = set(KINDS)
        axes = self.rows.get(row, SILENT), self.columns[column]
        is_signed = claim.kind == "money" and any(axis.has_bare_sign for axis in axes)
        if number.unit.currency or is_signed or (heading.currency and claim != KindClaim("shares", "row")):
            kinds = {"money", "per_share"}
        elif claim.kind == "money" and self.table.currency and row in self._money_rows:
            kinds = {"money", "ratio"}
        return {kind for kind in kinds if kind == claim.kind or number.size < _LARGEST.get(kind, inf)}

    def orders_below_company(self, size: Decimal) -> int | None:
        """How many powers of ten a figure, as money in the table's scale, is under the statements' largest."""
        if not (size and self.statements.largest):
            return None
        scale = self.assumed[0] if self.table.scale is None else self.table.scale
        return max(min(self.statements.largest.adjusted() - size.adjusted() - scale, 5), -2)

    def kind_by_words(self, row: int, column: int, number: Number) -> KindClaim:
        key = (number.unit, column, self.rows.get(row, SILENT))
        if key not in self._claims:
            self._claims[key] = self._kind(number.unit, self.columns[column], key[2])
        return self._claims[key]

    def _kind(self, cell: UnitWords, column: AxisUnit, row: AxisUnit) -> KindClaim:
        """Money is the rule, so whichever names something else wins: printed units first, then names."""
        if cell.kind and (cell.kind != "money" or self.prose):
            return KindClaim(cell.kind, "cell", is_printed=True)
        if row.printed.kind == "other" and column.is_by_figures and cell.kind is None:
            return KindClaim("other", "row", is_printed=True)  # "Expected term (years)" among rates
        claims = (
            (column.printed.kind, "column", True),
            (row.printed.kind, "row", True),
            (column.named, "column", column.is_plain),
            (row.named, "row", row.is_plain),
        )
        for kind, source, is_printed in claims:
            if kind and kind != "money" and (cell.kind is None or (kind == "per_share" and not cell.scale)):
                return KindClaim(
                    kind, source, is_printed and (kind != "other" or column.is_plain or row.is_plain)
                )  # "units" may be awards
        if cell or column.printed or row.printed or column.named or column.foreign or row.has_bare_sign:
            is_printed = any(unit.kind == "money" and unit.scale for unit in (cell, column.printed, row.printed))
            return KindClaim("money", "cell" if cell else "column", is_printed)
        if self.table:
            return KindClaim(self.table.kind or "money", self.source, self.table.kind == "other")
        return KindClaim("money" if self.assumed[1] != GUESSED or self._names_money else "other", "label")

    @cached_property
    def _shows_money(self) -> bool:
        """Whether a figure, a heading or a label bears out the unit that stands above the table."""
        axes = (*self.columns.values(), *self.rows.values())
        has_signs = any(number.unit.currency for own in self.by_row.values() for number in own)
        return has_signs or bool(self._account_rows) or any(axis.printed.currency for axis in axes)

    @cached_property
    def _scale_covers_counts(self) -> bool:
        """A line such as "(In thousands, except revenue per member)" has no currency, and lists all that it spares."""
        section = self.section
        headings = (text for column in section.columns for text in column.path)
        said = fold(" ".join((*section.table.context.near_caption, *section.corner, *headings)))
        return self.table.kind is None and words("units.all_but_prices").search(said) is not None

    @cached_property
    def _rescaled_rows(self) -> set[int]:
        """Under "$000", a row in "(millions)" with no word of money may count trays or passengers."""
        own = {row.index: row for row in self.section.rows if row.index in self.rows and self.table.currency}
        scaled = (at for at in own if self.rows[at].printed.scale not in (None, 0, self.table.scale))
        return {at for at in scaled if not (self.rows[at].printed.kind or _speak_of_money(own[at].path))}

    @cached_property
    def _money_rows(self) -> set[int]:
        return {row.index for row in self.section.rows if words("units.plain_money").fullmatch(fold(row.label))}

    @cached_property
    def _measured_rows(self) -> set[int]:
        """By their own labels: amounts may stand under a heading "Useful life (years)"."""
        return {row.index for row in self.section.rows if read_label_unit(row.label).kind == "other"}

    @cached_property
    def _quotient_rows(self) -> dict[int, str]:
        labels = {row.index: fold(row.label) for row in self.section.rows}
        return {index: label for index, label in labels.items() if words("units.quotient").search(label)}

    @cached_property
    def _is_about_shares(self) -> bool:
        context, rows = self.section.table.context, self.section.rows
        texts = (*context.headings[-2:], *context.near_caption, *self.section.corner, *(row.label for row in rows[:3]))
        return words("units.about_shares").search(fold(" ".join(texts))) is not None

    @cached_property
    def _account_rows(self) -> set[int]:
        rows = (row for row in self.section.rows if row.has_numbers)
        return {row.index for row in rows if words("units.account_line").search(fold(row.label))}

    @cached_property
    def _names_money(self) -> bool:
        """Whether most labels or headings are those of accounts, so that the figures cannot be heads or tonnes."""
        headings = [column.path[-1:] for column in self.section.columns if self.by_column[column.index]]
        are_headed = 2 * sum(map(_speak_of_money, headings)) > len(headings)
        return are_headed or 2 * len(self._account_rows) > sum(row.has_numbers for row in self.section.rows)

    def _resolve(self, claim: KindClaim, cell: UnitWords, column: AxisUnit, row: AxisUnit) -> CellUnit:
        kind = claim.kind
        stated = [(cell, "cell")] if self.prose else [(cell, "cell"), (column.printed, "column"), (row.printed, "row")]
        fitting = [(unit, where) for unit, where in stated if _speaks_for(unit, kind)]
        scale, source = next(((u.scale, where) for u, where in fitting if u.scale is not None), (None, claim.source))
        if kind == "ratio":
            return CellUnit(Unit(kind), PERCENT if scale is None else scale, source, claim.source)
        if kind == "other":
            is_covered = self.table.kind == "other" and not self.is_inherited  # the table before counted other things
            is_covered = is_covered or (claim.source == "model" and self._scale_covers_counts)
            if scale is None and is_covered and not self.prose:
                scale, source = self.table.scale, self.source
            return CellUnit(Unit(kind), scale or 0, source, claim.source)
        if kind == "shares":
            if not (scale or self.prose or source == "cell"):  # a heading "Shares" leaves the scale to the table
                is_own = self.is_declared_afar and any(axis.printed.scale for axis in self.columns.values())
                scale = 0 if is_own else share_scale(self.section, self.table, self.source)  # "Number" beside "TCHF"
                source = self.source if self.table else "label"
            return CellUnit(Unit(kind), scale or 0, source, claim.source)
        if kind == "per_share" and row.sign:
            stated.append((UnitWords(kind, None, row.sign), "row"))
        currency, currency_source = self._currency([*fitting, *stated], column, row)
        if kind == "per_share":
            is_in_pence = (
                scale is None
                and currency == "GBP"
                and currency_source not in ("cell", "column", "row")
                and not row.has_bare_sign
            )
            return CellUnit(Unit(kind, currency), scale or 0, GUESSED if is_in_pence else source, currency_source)
        if row.is_price or self._is_spelt_out(cell, column):
            scale, source = 0, "figures"
        elif scale is None:
            scale, source = (0, "row") if row.has_bare_sign else self._table_scale(cell, column)
        return CellUnit(Unit(kind, currency), scale, source, currency_source)

    def _is_spelt_out(self, cell: UnitWords, column: AxisUnit) -> bool:
        """Under "HK$'000", where figures have no signs, "HK$5,783,000" is the end of a sentence."""
        has_own_currency = cell.currency not in (None, DOLLAR) and cell.scale is None
        return has_own_currency and bool(column.printed.currency) and not self.statements.print_signs

    def _table_scale(self, cell: UnitWords, column: AxisUnit) -> tuple[int, str]:
        if self.prose or (self.signs_mean_ones and cell.currency) or (self.headings_mean_ones and column.has_bare_sign):
            return 0, "cell" if cell.currency or self.prose else "column"
        if self.table.kind == "other" and self.table.currency:  # ($/boe)
            return 0, self.source
        if column.hides_a_scale or self._lacks_its_signs or self._borrows_blindly(cell):
            return self.table.scale or self.assumed[0], GUESSED
        if self.table.scale is not None and self.table.kind in (None, "money"):
            return self.table.scale, self.source
        return (0, "column") if self.table.kind == "shares" and self.profile.language.startswith("zh") else self.assumed

    @cached_property
    def _lacks_its_signs(self) -> bool:
        """American accounts print a $ in every table of money. One with none, and no unit, counts claims or stores."""
        table = self.section.table
        is_expected = self.profile.market in ("us", "ca") and self.statements.print_signs and self.is_declared_afar
        return is_expected and not table.context.statement and not any("$" in cell.text for cell in table.cells)

    def _borrows_blindly(self, cell: UnitWords) -> bool:
        """Outside the accounts, the table after one "in millions" may count wells, or quote the yen."""
        if not self.is_inherited or self.section.table.context.in_accounts:
            return False
        if cell.currency:
            return self._currency([(cell, "cell")], SILENT, SILENT)[0] != self._currency([], SILENT, SILENT)[0]
        return not self._has_money_words

    @cached_property
    def _has_money_words(self) -> bool:
        section = self.section
        texts = (*section.corner, *(row.label for row in section.rows), *(t for c in section.columns for t in c.path))
        return self._shows_money or _speak_of_money((*texts, *section.table.context.near_caption[-1:]))

    def _count_shares(self, found: CellUnit, row: int, column: int, own: Number) -> CellUnit:
        """A table "in thousands, except share data" may still count its shares in thousands. Their size tells."""
        heading = self.columns[column]
        is_all_shares = "shares" in (heading.named, heading.printed.kind, self.table.kind)
        along = self.by_column[column] if is_all_shares and found.scale_source != "row" else self.by_row[row]
        largest = max(number.size for number in along)
        if found.scale and largest * 10**found.scale > (MOST_US_SHARES if self.profile.market == "us" else MOST_SHARES):
            return found._replace(scale=0, scale_source="figures")
        if (
            not found.scale and own.places == 1 and (self.table.scale or self.assumed[0]) == 6
        ):  # no one holds 7.3 shares
            return found._replace(scale=6, scale_source="figures")
        return found

    def _currency(self, stated: list[tuple[UnitWords, str]], column: AxisUnit, row: AxisUnit) -> tuple[str | None, str]:
        found = [(unit.currency, where) for unit, where in stated]
        if column.foreign:
            found = [each for each in found if each[0] != DOLLAR or not row.currency]  # a $ may only top the column
            found.append((row.currency, "row"))
        else:
            found += [(self.table.currency, self.source), (self.profile.currency, "profile")]
        currency, source = next((each for each in found if each[0]), (None, GUESSED))
        if currency == DOLLAR:
            vague = ("column", "profile") if column.currency else ("profile",)  # "US$" alone may name an exposure
            named = (each for each in found if each[0] in entry("identity.dollars") and each[1] not in vague)
            return next(named, (self.profile.dollar or "USD", "profile"))
        if currency == YEN_OR_YUAN:
            is_chinese = self.profile.currency == "CNY" or self.profile.language.startswith("zh")
            return "CNY" if is_chinese else "JPY", "profile"
        return currency, source


def _speak_of_money(texts: tuple[str, ...]) -> bool:
    folded = fold(" ".join(texts))
    return any(words(f"units.{name}").search(folded) for name in ("account_line", "money_word"))


def _said_to_be_money(
    lines: Iterable[Row | Column], axes: dict[int, AxisUnit], figures: dict[int, list[Number]], counting: set[int]
) -> set[int]:
    """Rows or columns, by their words, or by a currency among their figures unless they count things too."""
    return {
        line.index
        for line in lines
        if (axis := axes.get(line.index)) is not None
        if axis.printed.kind == "money"
        or axis.has_bare_sign
        or (line.index not in counting and any(number.unit.currency for number in figures[line.index]))
        or _speak_of_money(line.path)
    }


def _is_doubted(unit: CellUnit) -> bool:
    return unit.scale_source == unit.currency_source == GUESSED


def _doubted(unit: CellUnit) -> CellUnit:
    """It may be no money at all, so a scale that is found elsewhere does not release it."""
    return unit._replace(scale_source=GUESSED, currency_source=GUESSED)


def _by_model(claim: KindClaim, chances: list[float], kinds: set[Kind]) -> KindClaim:
    possible = {kind: chance for kind, chance in zip(KINDS, chances, strict=True) if kind in kinds}
    kind = max(possible, key=possible.__getitem__)
    is_sure = possible[kind] > SURE_OF_KIND * sum(possible.values())
    return KindClaim(kind, "model") if kind != claim.kind and is_sure else claim


def _speaks_for(unit: UnitWords, kind: Kind) -> bool:
    """HK$'000 over a column says nothing of the scale of its per-share amounts, while a bare $ does."""
    if kind == "per_share":
        return unit.kind == kind or (unit.kind == "money" and not unit.scale)
    if kind == "shares" and unit.kind == "other":  # 千份, or "thousands of units"
        return bool(unit.scale)
    return unit.kind == kind or (unit.kind is None and kind in ("money", "shares", "other"))
