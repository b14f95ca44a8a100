"""What the currencies named in a table's headings and labels mean: its unit, an exposure, or a translation."""

import re
from decimal import Decimal

from finnote_pipeline.language.numbers import Number, read_number
from finnote_pipeline.language.units import DOLLAR, UnitWords, read_currency_name, read_label_unit
from finnote_pipeline.language.vocabulary import entry, fold, words
from finnote_pipeline.model.section import Column, Section

THREE_DIGITS = 100
SAME_RATE = Decimal("1.01")  # the rounding of figures of three digits moves a rate so far
_LAST_BRACKET = re.compile(r"\(([^()]+)\)$")


def quotes_currencies(section: Section, own: list[Number]) -> bool:
    """In rows that are named for currencies, a closing "rate" is one of exchange, as is one with three decimals."""
    are_currencies = all(any(map(read_currency_name, row.labels)) for row in section.rows if row.has_numbers)
    is_closing = any(words("units.closing_rate").search(fold(text)) for c in section.columns for text in c.path)
    return are_currencies and not any(n.unit for n in own) and (is_closing or any(n.places > 2 for n in own))


def sets_codes_before_dollars(section: Section) -> bool:
    """Beside "EUR $m", "USD $m" too holds what is owed in that currency, in the report's own dollar."""
    named = {currency_before_dollar(text) for column in section.columns for text in column.path}
    return bool(named - {None, DOLLAR, *entry("identity.dollars")})


def currency_before_dollar(heading: str) -> str | None:
    name, sign, _ = heading.partition(" $")
    return read_currency_name(name) if sign else None


def currency_in_brackets(folded: str) -> str | None:
    last = _LAST_BRACKET.search(folded)
    return read_currency_name(last[1]) if last else None


def translated_unit(column: Column, section: Section) -> UnitWords:
    """Under one heading with two units, the column that repeats a date is the translation into dollars."""
    for text in map(fold, column.path):
        own = words("units.two_units").search(text)
        if own and (translated := read_label_unit(text.replace(own[0], " "))).currency:
            is_repeat = any(other.path == column.path for other in section.columns if other.index < column.index)
            return translated if is_repeat else read_label_unit(own[0])
    return UnitWords()


def converts_another(column: Column, section: Section) -> bool:
    """Whether two columns give the same amounts at one rate of exchange, as a 20-F does for convenience."""

    def sizes(index: int) -> dict[int, Decimal]:
        read = ((row, read_number(cell.text)) for (row, at), cell in section.cells.items() if at == index)
        return {row: number.size for row, number in read if number and number.size >= THREE_DIGITS}

    own = sizes(column.index)
    for other in (sizes(other.index) for other in section.columns if other is not column):
        rates = {row: own[row] / size for row, size in other.items() if row in own}
        is_even = len({own[row] for row in rates}) > 1 and max(rates.values()) < SAME_RATE * min(rates.values())
        if is_even and len(rates) == len(own) and 1 not in rates.values():
            return True
    return False


def names_exposure(section: Section) -> bool:
    headings = {text for column in section.columns for text in column.path}
    several = len(set(filter(None, map(read_currency_name, headings)))) > 1
    return several or any(words("units.other_currencies").search(fold(text)) for text in headings)


def coded_rows(section: Section) -> dict[int, str]:
    """The currency of each row, where its code stands before the figures, unheaded, as a sign would."""
    rows = [row for row in section.rows if row.has_numbers]
    codes = {row.index: row.label for row in rows if len(row.labels) > 1 and read_currency_name(row.label) == row.label}
    return codes if len(codes) == len(rows) and not section.corner else {}


def listed_currencies(section: Section) -> dict[int, str]:
    """A list of holdings gives each company's equity in the currency that a column names, under a bare "1,000"."""
    codes = {
        row.index: code
        for row in section.rows
        for text in (*row.labels[1:], *row.details)
        if (code := read_currency_name(text)) == text
    }
    units = [read_label_unit(text) for column in section.columns for text in column.path]
    is_open = any(unit.scale and not unit.kind for unit in units) and not any(unit.currency for unit in units)
    return codes if is_open and 2 * len(codes) > len(section.rows) else {}
