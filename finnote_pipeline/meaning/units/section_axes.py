"""What each row and column of a section says of its unit, by its own words and by those around it."""

from collections import defaultdict

from finnote_pipeline.language.numbers import Number
from finnote_pipeline.language.units import PERCENT, UnitWords
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.axes import (
    AxisUnit,
    column_axis,
    columns_in_row_currency,
    excepted,
    footnoted_scales,
    odd_rows,
    percent_blocks,
    price_rows,
    row_axis,
    rows_after_per_share,
    rows_named_for_currencies,
    rows_per_share,
    units_in_a_column,
)
from finnote_pipeline.meaning.units.currencies import coded_rows, listed_currencies
from finnote_pipeline.meaning.units.declared import (
    MOST_IF_ASSUMED,
    StatementHabits,
    translated_into,
)
from finnote_pipeline.model.section import Column, Section

WHOLE_SCALES = {3, 6}  # amounts in 万元 and 亿元 are printed with decimals
SILENT = AxisUnit(UnitWords(), None)


class SectionAxes:
    def __init__(self, section: Section, numbers: Numbers, currency: str | None) -> None:
        self.section, self.numbers = section, numbers
        by_row: dict[int, list[Number]] = defaultdict(list)
        by_column: dict[int, list[Number]] = defaultdict(list)
        for (row, column), number in numbers.items():
            by_row[row].append(number)
            by_column[column].append(number)
        self.by_row, self.by_column = by_row, by_column
        headings = {text for row in section.rows if not row.has_numbers for text in row.labels}
        self.columns = {c.index: column_axis(c, section, by_column[c.index]) for c in section.columns}
        self.rows = {
            r.index: row_axis(r, headings, by_row[r.index], currency) for r in section.rows if r.index in by_row
        }
        for index in rows_per_share(section, by_row) + rows_after_per_share(self.rows, by_row, section):
            if not (self.rows[index].named or self.rows[index].printed):
                self.rows[index] = self.rows[index]._replace(named="per_share")
        for axes, index, unit in excepted(section, by_row, by_column):
            (self.rows if axes == "row" else self.columns)[index] = AxisUnit(unit, None, is_plain=True)
        for axes, index, scale in footnoted_scales(section):
            marked = self.rows if axes == "row" else self.columns
            if index in marked and not marked[index].printed.scale:
                marked[index] = marked[index]._replace(printed=marked[index].printed._replace(scale=scale))
        for index, unit in units_in_a_column(section).items():
            self.rows[index] = AxisUnit(unit, None, is_plain=True)

    def read_currencies(self, *, has_table_currency: bool) -> None:
        """A row named for a currency is either in it, or translated from it."""
        section = self.section
        listed = {} if has_table_currency else listed_currencies(section)
        for index, code in (coded_rows(section) | listed).items():
            self.rows[index] = AxisUnit(UnitWords(currency=code), None)
        if has_table_currency:
            self.rows |= dict.fromkeys(rows_named_for_currencies(section, self.rows), SILENT)
        are_all_foreign = all(self.columns[index].foreign for index, own in self.by_column.items() if own)
        if are_all_foreign and translated_into(section):
            self.columns = {index: axis._replace(foreign=False) for index, axis in self.columns.items()}
        for index in columns_in_row_currency(self.columns, self.rows):
            self.columns[index] = self.columns[index]._replace(foreign=True)

    def read_figures(self, scale: int | None, statements: StatementHabits) -> None:
        """Per cent, counts and quantities that only their figures give away, in a table of this scale."""
        section = self.section
        for index in percent_blocks(section, self.numbers):
            if self.rows[index].named in (None, "ratio") and not self.rows[index].printed:
                self.rows[index] = AxisUnit(UnitWords("ratio", PERCENT), None)
        counts = [
            c.index
            for c in section.columns
            if scale and _counts_too_many(c, self.by_column[c.index], scale, statements)
        ]
        counts = [index for index in counts if self.columns[index].named != "shares"]  # that one has its own scale
        self.columns |= dict.fromkeys(counts, AxisUnit(UnitWords(), "shares", is_plain=True))
        if WHOLE_SCALES & {scale, *(axis.printed.scale for axis in self.columns.values())}:
            for index in odd_rows(self.numbers) & self.rows.keys():
                if not self.rows[index].named and not self.rows[index].printed:
                    self.rows[index] = self.rows[index]._replace(named="other")

    def mark_prices(self, *, has_own_scale: bool) -> None:
        for index in price_rows(self.by_row, has_own_scale=has_own_scale):
            self.rows[index] = self.rows[index]._replace(is_price=not self.rows[index].printed.scale)


def _counts_too_many(column: Column, own: list[Number], scale: int, statements: StatementHabits) -> bool:
    """Whether a column that speaks of shares or units holds more than the company could have in money."""
    if any(number.unit for number in own) or not words("units.counted").search(fold(" ".join(column.path))):
        return False
    return not statements.allow({(row, 0): number for row, number in enumerate(own)}, scale, MOST_IF_ASSUMED)
