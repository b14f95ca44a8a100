"""The unit of each cell, from the cell itself, its column, its row and its table, in that order."""

from collections import defaultdict
from typing import NamedTuple

from finnote_pipeline.language.numbers import Number
from finnote_pipeline.language.units import PERCENT, UnitWords
from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.meaning.statement_figures import Numbers, StatementFigures
from finnote_pipeline.meaning.units.axes import Axis, column_axis, odd_rows, row_axis
from finnote_pipeline.meaning.units.declared import share_scale, table_unit
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.unit import Kind

WHOLE_SCALES = {3, 6}  # amounts in 万元 and 亿元 are printed with decimals
_SILENT = Axis(UnitWords(), None)


class Resolved(NamedTuple):
    unit: str
    scale: int
    source: str


class SectionUnits:
    def __init__(self, section: Section, numbers: Numbers, profile: Profile, statements: StatementFigures) -> None:
        self.currency = profile.currency or "other"
        self.dollar = profile.dollar or "USD"
        self.prose = section.table.method == "prose"
        self.table, self.source = (UnitWords(), "default") if self.prose else table_unit(section, numbers, statements)
        # HK$500 is five hundred dollars, whatever the notes in general are stated in.
        self.signs_mean_ones = self.source in ("general", "running_head") and not statements.print_currency_signs
        self.share_scale = share_scale(section, self.table)
        by_row: dict[int, list[Number]] = defaultdict(list)
        by_column: dict[int, list[Number]] = defaultdict(list)
        for (row, column), number in numbers.items():
            by_row[row].append(number)
            by_column[column].append(number)
        headings = {text for row in section.rows if not row.has_numbers for text in row.labels}
        self.columns = {c.index: column_axis(c, section, by_column[c.index]) for c in section.columns}
        self.rows = {r.index: row_axis(r, headings, by_row[r.index]) for r in section.rows if r.index in by_row}
        if WHOLE_SCALES & {self.table.scale, *(axis.printed.scale for axis in self.columns.values())}:
            for index in odd_rows(numbers) & self.rows.keys():
                if not self.rows[index].named and not self.rows[index].printed:
                    self.rows[index] = self.rows[index]._replace(named="other")
        self.cache: dict[tuple[UnitWords, Axis, Axis], Resolved] = {}

    def resolve(self, row: int, column: int, number: Number) -> Resolved:
        key = (number.unit, self.columns[column], self.rows.get(row, _SILENT))
        if key not in self.cache:
            self.cache[key] = self._resolve(*key)
        return self.cache[key]

    def _resolve(self, cell: UnitWords, column: Axis, row: Axis) -> Resolved:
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
        if scale is None and (cell.currency or column.has_bare_sign) and self.signs_mean_ones:
            return Resolved(currency, 0, "cell" if cell.currency else "column")
        if scale is None:
            scale, source = (self.table.scale or 0) if self.table.kind in (None, "money") else 0, self.source
        return Resolved(currency, scale, source)

    def _kind(self, cell: UnitWords, column: Axis, row: Axis) -> tuple[Kind, str]:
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

    def _currency(self, stated: list[UnitWords], column: Axis, row: Axis) -> str:
        currency = next((unit.currency for unit in stated if unit.currency), None)
        if column.foreign:
            currency = currency or row.currency or "other"
        currency = currency or self.table.currency or self.currency
        if currency == "dollar":
            return self.table.currency if self.table.currency in entry("identity.dollars") else self.dollar
        return currency


def _speaks_for(unit: UnitWords, kind: Kind) -> bool:
    """HK$'000 over a column says nothing of the scale of its per-share amounts, while a bare $ does."""
    if kind == "per_share":
        return unit.kind == kind or (unit.kind == "money" and not unit.scale)
    return unit.kind in (kind, None)
