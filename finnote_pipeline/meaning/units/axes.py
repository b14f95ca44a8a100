"""What a column's heading or a row's label says of its unit, where its figures bear that out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby, takewhile
from typing import NamedTuple

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.numbers import Number
from finnote_pipeline.language.units import (
    DOLLAR,
    PERCENT,
    UnitWords,
    read_currencies_in,
    read_currency_in,
    read_currency_name,
    read_label_unit,
    read_measure,
    read_scale_in,
    read_unit_words,
)
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.marks import cell_keys, note_key
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.currencies import (
    converts_another,
    currency_before_dollar,
    currency_in_brackets,
    names_exposure,
    quotes_currencies,
    sets_codes_before_dollars,
    translated_unit,
)
from finnote_pipeline.meaning.units.declared import is_change
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.unit import Kind
from finnote_pipeline.pages.lines import unwrap

LARGEST_RATE = 1000  # a label may speak of a rate or a dividend a share while its row holds amounts
LARGEST_PRICE = 10_000  # of a share in yen, which is printed with its decimals
DEAR_SHARE = 100  # a smaller figure with a currency sign may be an amount per share
LARGEST_CHANGE = 1_000_000  # per cent
LONGEST_MEASURE = 5  # characters of a unit such as 万片/年
_LEVELS = {1, 2, 3}  # of the fair value hierarchy
_PRICE_OVER_COUNT = "per_share", "shares"
_KINDS: dict[str | None, Kind] = {kind: kind for kind in ("money", "ratio", "shares", "per_share", "other")}


class AxisUnit(NamedTuple):
    printed: UnitWords
    named: Kind | None  # what its name measures
    currency: str | None = None  # the currency that it is named for
    foreign: bool = False  # a column of amounts in their original currency
    has_bare_sign: bool = False  # headed £ or HK$, with no scale
    sign: str | None = None  # the currency of a row such as "High (C$)"
    is_plain: bool = False  # its name leaves no doubt: "Number of shares"
    is_by_figures: bool = False  # no heading says per cent, but some of its figures do
    is_price: bool = False  # a row of dollars and cents among scaled amounts
    hides_a_scale: bool = False  # its heading has thousands or millions, in a spelling that is not read


def _axis(printed: UnitWords, measure: str | None, currency: str | None, foreign: bool = False) -> AxisUnit:
    """A printed unit of money outranks a name, but for per-share amounts, which are money too."""
    named = _KINDS.get(measure)
    if printed.kind == "money" and (named != "per_share" or printed.scale):
        named = None
    return AxisUnit(printed, named, currency, foreign)


def column_axis(column: Column, section: Section, own: list[Number]) -> AxisUnit:
    path = tuple(text for text in column.path if is_change(column) or not words("units.whole_table").search(fold(text)))
    if sets_codes_before_dollars(section):
        path = tuple(text[text.index(" $") + 1 :] if currency_before_dollar(text) else text for text in path)
    printed = translated_unit(column, section) or _heading_unit(path)
    if printed.kind in ("money", "per_share") and (printed.scale or 0) <= 0 and _counts_shares(path):
        return AxisUnit(UnitWords(), "shares", is_plain=True)  # the row of units has a $ under every heading
    if path and words("units.level_heading").search(fold(path[-1])) and {number.value for number in own} <= _LEVELS:
        return AxisUnit(UnitWords("other", 0), None, is_plain=True)
    measures = [read_measure(text, "column") for text in reversed(path)]
    measure = (
        "per_share"
        if "per_share" in measures and measures[0] != "shares"
        else next((m for m in measures if m and m != "count"), None)
    )
    if measure is None and "count" in measures and not any(read_label_unit(row.label).scale for row in section.rows):
        about = fold(" ".join((*section.table.context.headings[-1:], *section.table.context.caption[-1:])))
        measure = "shares" if words("units.shares_counted").search(about) else "other"
    currency = next(filter(None, map(read_currency_name, column.path)), None)
    is_in_notes = section.table.context.in_accounts and not section.table.context.statement
    is_exposure = currency and not printed.scale and is_in_notes and names_exposure(section)
    is_exposure = is_exposure and not converts_another(column, section)
    if is_exposure:
        printed = UnitWords()  # a column called 美元 holds what is owed in dollars, in the table's own unit
    has_amounts = own and own[0].unit.currency and not any(number.unit.kind == "ratio" for number in own)
    if printed.kind == "ratio":
        has_amounts = has_amounts or 2 * sum(is_beyond_percent(n.size, n.places) for n in own if not n.unit) > len(own)
    if "ratio" in (printed.kind, measure) and has_amounts:
        printed, measure = UnitWords(), None  # "% of profit" stands over the amounts too
    by_figures = not printed and _is_percent_at_both_ends(own, section)
    by_figures |= printed.kind in (None, "money") and _is_percent_at_the_top(column, own, section)
    if by_figures:
        printed = UnitWords("ratio", PERCENT)
    plain = [number.size for number in own if not number.unit]
    if measure in ("ratio", "per_share") and not printed.kind and max(plain, default=0) > LARGEST_CHANGE:
        measure = None
    elif measure == "ratio" and not printed and len(plain) == len(own) and max(plain, default=0) == 1:
        is_change_in_points = any(number.value and number.value < 0 for number in own)
        printed = printed if is_change_in_points else UnitWords("ratio", 0)  # shares of a total of 1
    if measure == "ratio" and not printed and quotes_currencies(section, own):
        return AxisUnit(UnitWords("other", 0), None, is_plain=True)
    if measure == "money" and not printed and (code := currency_in_brackets(fold(path[-1]))):
        printed = UnitWords("money", None, code)  # 期末余额(欧元)
    axis = _axis(
        printed or _price_unit(measure, path),
        measure,
        currency,
        "foreign" in measures and measure in ("foreign", "money"),
    )
    bare = printed.scale is None and any(words("units.bare_sign").search(fold(text)) for text in column.path)
    bare = bare and not (is_change(column) and (printed.currency == DOLLAR or path[-1].endswith("($)")))
    is_plain = any(words("units.plain_heading").search(fold(text)) for text in path[-1:])
    hides = printed.scale is None and any(words("units.scale_of_money").search(fold(text)) for text in path)
    return axis._replace(
        has_bare_sign=bare and not is_exposure, is_plain=is_plain, is_by_figures=by_figures, hides_a_scale=hides
    )


def _price_unit(measure: str | None, texts: Iterable[str]) -> UnitWords:
    """ "Share price (£)" may stand in a report in dollars, and 每股股息(港币) in one in renminbi."""
    currency = next(filter(None, map(_bracketed_currency, texts)), None) if measure == "per_share" else None
    return UnitWords("per_share", 0, currency) if currency else UnitWords()


def _bracketed_currency(printed: str) -> str | None:
    text = fold(printed)
    sign = words("units.sign_in_brackets").search(text)
    return read_currency_in(sign[0]) if sign else currency_in_brackets(text)


def _counts_shares(path: tuple[str, ...]) -> bool:
    named = path[-2:] if path and read_unit_words(fold(path[-1])) else path[-1:]
    return any(words("units.count_heading").fullmatch(fold(text)) for text in named)


def is_beyond_percent(size: Decimal, places: int) -> bool:
    """A heading's % may stray over amounts. A change from almost nothing is large too, but has its decimals."""
    return size >= (LARGEST_CHANGE if places else LARGEST_RATE)


def _heading_unit(path: tuple[str, ...]) -> UnitWords:
    """The lowest heading's, unless one above says that the column is not money: "Shares" over "(In millions)"."""
    units = [unit for text in (*reversed(path), " ".join(path[-2:])) if (unit := read_label_unit(text))]
    if not units:
        return UnitWords()
    kind = units[0].kind or next((unit.kind for unit in units if unit.kind), None)
    if kind in ("ratio", "other", "per_share"):
        return next(unit for unit in units if unit.kind == kind)
    scale = next((unit.scale for unit in units if unit.scale is not None and unit.kind in (kind, None)), None)
    return UnitWords(kind, scale, next((unit.currency for unit in units if unit.currency), None))


def _is_percent_at_both_ends(own: list[Number], section: Section) -> bool:
    """US tables print % on a column's first and last rows only."""
    marked = len(own) > 2 and own[0].unit.kind == own[-1].unit.kind == "ratio"
    is_said = marked and words("units.percentages").search(fold(" ".join(section.table.context.near_caption)))
    most = LARGEST_RATE if is_said else 100
    return marked and all(number.unit.kind in (None, "ratio") and number.size <= most for number in own)


def _is_percent_at_the_top(column: Column, own: list[Number], section: Section) -> bool:
    """Or on its first row alone, where the columns of money have their $."""
    if len(own) < 2 or own[0].unit.kind != "ratio" or any(n.unit.currency or n.size >= LARGEST_RATE for n in own):
        return False
    top = min((row for (row, at), cell in section.cells.items() if at == column.index and "%" in cell.text), default=-1)
    beside = (cell.text for (row, _), cell in section.cells.items() if row == top)
    return any(words("numbers.currency_mark").match(fold(text).lstrip("(-")) for text in beside)


def percent_blocks(section: Section, numbers: Numbers) -> set[int]:
    """Of several rows of percentages, only the first may print its %. Their decimals tell them from the amounts."""
    money = {number.places for number in numbers.values() if number.unit.currency and number.size >= DEAR_SHARE}
    found: set[int] = set()
    is_open = False
    for row in section.rows if money else ():
        own = [number for column in section.columns if (number := numbers.get((row.index, column.index)))]
        if is_open and own and all(not number.unit and number.places not in {0, *money} for number in own):
            found.add(row.index)
        elif own or not row.has_numbers:
            is_open = bool(own) and all(number.unit.kind == "ratio" for number in own)
    return found


def row_axis(row: Row, headings: set[str], own: list[Number], own_currency: str | None) -> AxisUnit:
    """`headings` are the labels of the rows without figures, which speak for the rows under them."""
    texts = [text for text in reversed(row.path) if text in row.labels or text in headings]
    whole = row.path[-len(row.labels) - 1 :][:1] if read_label(row.label).of_which else ()  # a part is in its unit
    texts += [text for text in whole if text not in texts and read_label_unit(text).kind == "other"]
    texts = [text for text in row.details if read_unit_words(fold(text))] + texts  # a column of units
    currency = next(filter(None, map(read_currency_name, reversed(row.path))), None)
    dealt = (fold(text) for text in row.path if words("units.bought_or_sold").match(fold(text)))
    foreign = {code for text in dealt for code in read_currencies_in(text)} - {own_currency}
    currency = currency or (foreign.pop() if len(foreign) == 1 else None)  # "Sell USD / Buy AUD"
    units = ((read_label_unit(text), text) for text in texts if not is_amount(text))  # a band may end at 10,000
    stating = ((unit, text) for unit, text in units if unit and (unit.scale or not read_currency_name(text)))
    printed, stated_by = next(stating, (UnitWords(), None))
    measure, named_by = next(((found, text) for text in texts if (found := read_measure(text, "row"))), (None, None))
    if printed.kind == "money" and printed.scale is None:
        printed = UnitWords()  # "hedges in USD" are still stated in the table's currency
    nearer = texts[: texts.index(stated_by)] if stated_by else []
    is_named_nearer = named_by in nearer and (named_by == row.label or measure == "per_share")
    if is_named_nearer and (printed.kind == "money" or (printed.kind, measure) == _PRICE_OVER_COUNT):
        printed = UnitWords()  # "Per share" under "Financial ($000)", or the count of shares under "Per share:"
    if measure in ("ratio", "per_share") and any(_is_too_large(number, measure) for number in own):
        measure = None
    if measure == "per_share" and not printed and _quotes_its_price(row.label, own):
        measure = None
    has_sign = any(words("units.sign_in_brackets").search(fold(text)) for text in texts)
    if not (printed or measure) and words("units.per_thing").search(label := fold(row.label)):
        has_sign |= any(n.unit.currency for n in own) or words("units.priced").search(label) is not None
    is_named = any(words("units.plain_label").match(fold(text).rstrip(":")) for text in texts[:2])
    is_plain = is_named and not any(n.unit.currency for n in own)
    if measure == "per_share" and len(row.labels) > 1 and read_currency_name(row.label) == row.label:
        printed = printed or UnitWords("per_share", 0, row.label)  # in a column of units
    axis = _axis(printed or _price_unit(measure, [row.label] if len(row.labels) == 1 else []), measure, currency)
    sign = _bracketed_currency(row.label) if has_sign else None
    return axis._replace(has_bare_sign=has_sign, is_plain=is_plain, sign=sign)


def _quotes_its_price(label: str, own: list[Number]) -> bool:
    """The figures beside "Dividend of 15 cents per share" are what it cost, unless one is 15."""
    quoted = {Decimal(found[1] or found[2]) for found in words("units.quoted_price").finditer(fold(label))}
    return bool(quoted) and all(number.places < 2 and number.size not in quoted for number in own)


def rows_per_share(section: Section, by_row: dict[int, list[Number]]) -> list[int]:
    """ "Per share data:" may stand in the corner, as the heading of the rows down to the next."""
    if not any(words("units.per_share_corner").match(fold(text)) for text in section.corner):
        return []
    rows = (row.index for row in takewhile(lambda row: row.has_numbers, section.rows) if row.index in by_row)
    return [row for row in rows if _are_in_cents(by_row[row])]


def rows_after_per_share(rows: dict[int, AxisUnit], by_row: dict[int, list[Number]], section: Section) -> list[int]:
    """The last line of "Earnings per share:" is often called "Net income". Its cents tell it from the amounts."""
    if section.table.context.statement != "income_statement":
        return []
    in_cents = {row for row in rows if _are_in_cents(by_row[row])}
    if 2 * len(in_cents) > len(rows):
        return []
    per_share = {row for row in in_cents if rows[row].named == "per_share"}
    return [row for row in in_cents if row - 1 in per_share and not any(n.unit.kind == "ratio" for n in by_row[row])]


def _are_in_cents(numbers: list[Number]) -> bool:
    return all(number.places > 1 and not _is_too_large(number, "per_share") for number in numbers)


def _is_too_large(number: Number, measure: str) -> bool:
    most = LARGEST_PRICE if measure == "per_share" and number.places == 2 else LARGEST_RATE
    return number.size >= most and number.unit.kind != "ratio"


def excepted(
    section: Section, by_row: dict[int, list[Number]], by_column: dict[int, list[Number]]
) -> Iterator[tuple[str, int, UnitWords]]:
    """The rows and columns that a unit line leaves out: "€ million, except shipments, which are in thousands"."""
    headings = dict.fromkeys(text for column in section.columns for text in column.path)
    said = fold(" ".join((*section.table.context.near_caption, *section.corner, *headings)))
    for match in words("units.excepted_things").finditer(said):
        named = [("row", row.index, row.label, by_row.get(row.index)) for row in section.rows]
        named += [("column", c.index, text, by_column[c.index]) for c in section.columns for text in c.path]
        for axis, index, text, own in named:
            is_it = fold(text).endswith(match[1]) and not words("units.account_line").search(fold(text))
            if is_it and own and not any(number.unit for number in own):
                yield axis, index, UnitWords("other", read_scale_in(match[2] or "") or 0)


def footnoted_scales(section: Section) -> Iterator[tuple[str, int, int]]:
    """The columns and rows whose mark leads to a footnote such as "(a) In thousands", with that scale."""
    table = section.table
    for line in table.context.foot:
        if not (said := words("units.footnoted").match(fold(line))) or (scale := read_scale_in(said[1])) is None:
            continue
        key = note_key(line)
        for cell in (cell for cell in table.cells if key in cell_keys(cell) and not is_amount(cell.text)):
            if cell.row < table.header_rows:
                yield from (("column", at, scale) for at in range(cell.column, cell.column + cell.column_span))
            else:
                yield "row", cell.row, scale


def units_in_a_column(section: Section) -> dict[int, UnitWords]:
    """What each row measures, where a column is headed "Unit". One that is not known, such as 万支, is no money."""
    table = section.table
    header = (cell for cell in table.cells if cell.row < table.header_rows and cell.column)
    column = next((c.column for c in header if words("units.unit_heading").fullmatch(fold(unwrap(c.text)))), None)
    cells = (cell for cell in table.cells if cell.column == column and cell.row >= table.header_rows and cell.text)
    texts = {row: fold(unwrap(c.text)) for c in cells for row in range(c.row, c.row + c.row_span)} if column else {}
    if 2 * sum(len(text) > LONGEST_MEASURE and not read_unit_words(text) for text in texts.values()) > len(texts):
        return {}  # 单位 also means a company
    units = {row: read_unit_words(text) or _unknown_measure(text) for row, text in texts.items()}
    return {row: unit for row, unit in units.items() if unit.kind and unit.scale is not None}


def _unknown_measure(text: str) -> UnitWords:
    if not any(map(str.isalpha, text)):
        return UnitWords()
    return UnitWords("other", 0 if text.isascii() else read_scale_in(text[:-1]) or 0)  # "mg" has no million in it


def price_rows(by_row: dict[int, list[Number]], *, has_own_scale: bool) -> list[int]:
    """Rows of dollars and cents, such as "$90.07", in a report whose scaled amounts have fewer decimals.

    Under its own "in millions", a table that is all such figures holds small amounts.
    """
    amounts = {row: [n for n in own if n.value and n.unit.kind in (None, "money")] for row, own in by_row.items()}
    if has_own_scale and not any(own and all(n.places < 2 for n in own) for own in amounts.values()):
        return []
    runs = groupby(sorted(amounts), lambda row: bool(amounts[row]) and all(map(_is_price, amounts[row])))
    in_cents = (list(rows) for is_in_cents, rows in runs if is_in_cents)
    # Only the first of several may have its sign.
    return [row for rows in in_cents if any(n.unit.currency for at in rows for n in amounts[at]) for row in rows]


def _is_price(number: Number) -> bool:
    return number.places > 1 and not number.unit.scale


def rows_named_for_currencies(section: Section, rows: dict[int, AxisUnit]) -> list[int]:
    """Beside 货币资金(欧元), 货币资金(美元) is what is held in dollars, in the table's own unit."""
    amounts = (row for row in section.rows if (axis := rows.get(row.index)) and not (axis.named or axis.printed.scale))
    plain = {row.index: code for row in amounts if (code := currency_in_brackets(fold(row.label)))}
    return list(plain) if len(set(plain.values())) > 1 else []


def columns_in_row_currency(columns: dict[int, AxisUnit], rows: dict[int, AxisUnit]) -> list[int]:
    """Beside "(€ million)", a face value under "(million)" is in the currency that each row names."""
    named = [row.currency for row in rows.values() if row.currency]
    if 2 * len(named) <= len(rows) or len(set(named)) < 2 or not any(c.printed.currency for c in columns.values()):
        return []
    return [index for index, c in columns.items() if c.printed.scale and not (c.printed.kind or c.named)]


def odd_rows(numbers: Numbers) -> set[int]:
    """Rows of small decimals among thousands or millions that have fewer: rates and prices that no word marks."""
    plain = {key: number for key, number in numbers.items() if number.value and number.unit.kind in (None, "money")}
    small = {key for key, number in plain.items() if number.places > 1 and number.size < LARGEST_RATE}
    whole = Counter(column for (_, column), n in plain.items() if n.places < 2 and n.size >= LARGEST_RATE)
    rivals = Counter(column for _, column in small)
    outnumbered = {row for row, column in small if whole[column] > rivals[column]}
    return outnumbered - {row for row, _ in plain.keys() - small}
