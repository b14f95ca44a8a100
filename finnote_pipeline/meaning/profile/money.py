"""The report's currency, what its bare $ means, the scale of its statements and its decimal mark."""

import re
from collections.abc import Iterator
from decimal import Decimal

from finnote_pipeline.language.digits import RUN, read_digits
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.units import (
    DOLLAR,
    SHARED_SIGNS,
    UnitWords,
    read_currency_in,
    read_declared_unit,
    read_label_unit,
    read_scale_in,
)
from finnote_pipeline.language.vocabulary import entry, fold, named_words, words
from finnote_pipeline.meaning.profile.ballot import Ballot
from finnote_pipeline.meaning.profile.places import Places, matches
from finnote_pipeline.model.profile import Profile

SAMPLED_CELLS = 4000
CLEAR_MAJORITY = 3  # times as many figures as the other decimal mark, or the next scale, has
MENTIONS_IN_FULL = 10  # of currencies; one "US$" in a note on risks says little
MOST_CURRENCIES = 2  # over one statement: its own, and that of a translation
NAME_REACH = 24  # characters from "thousands" to the end of "of Swiss francs"
SMALLEST_FIGURE = 100  # smaller ones match a sentence by chance


def settle_money(profile: Profile, places: Places, ballot: Ballot) -> None:
    found = list(_unit_witnesses(places))
    for unit, place, page, printed, weight in found:
        if unit.currency and unit.currency not in SHARED_SIGNS:
            ballot.add("currency", unit.currency, place, page, printed, weight)
        if unit.scale is not None:
            ballot.add("scale", unit.scale, place, page, printed, weight)
    profile.dollar = _dollar(
        profile.market or ballot.winner("market"), ballot, any(unit.currency == DOLLAR for unit, *_ in found)
    )
    for unit, place, page, printed, weight in found:
        if unit.currency == DOLLAR:
            ballot.add("currency", profile.dollar, place, page, printed, weight)
    counts = {name: len(pattern.findall(places.sample)) for name, pattern in named_words("identity.currency").items()}
    for name, count in counts.items():
        if count:
            currency = profile.dollar if name == DOLLAR else name
            weight = 3 * count / max(sum(counts.values()), MENTIONS_IN_FULL)
            ballot.add("currency", currency, "text", None, f"named {count} times in a sample", weight)
    if places.statements and (currency := entry("identity.currency_of_market").get(profile.market)):
        ballot.add("currency", currency, "market", None, str(profile.market), 0.5)
    if not ballot.of("scale"):
        _vote_by_policy(places, ballot)
        _vote_by_sentences(places, ballot)
    profile.currency = ballot.winner("currency")
    profile.scale = None if (scale := ballot.winner("scale")) is None else int(scale)


def _unit_witnesses(places: Places) -> Iterator[tuple[UnitWords, str, int, str, float]]:
    for statement in places.statements:
        units = [(read_declared_unit(text), text) for text in (*statement.caption, *statement.columns[:1])]
        units += [(read_label_unit(text), text) for text in statement.columns[1:]]
        rivals = len({unit.currency for unit, _ in units} - {None})  # a table of exchange rates may follow a statement
        for unit, text in dict(units).items():
            if unit.kind in (None, "money") and rivals <= MOST_CURRENCIES:
                yield unit, "statement", statement.page, text, 5
        if statement.marked:
            sign = UnitWords(currency=read_currency_in(fold(statement.marked)))
            yield sign, "statement", statement.page, statement.marked, 3
    for text, pages in places.running.items():
        yield read_declared_unit(text), "running_head", pages[0], text, 3
    for page, match in matches("identity.presented_in", places.policies):
        yield UnitWords(currency=read_currency_in(match[0])), "policy", page, match[0], 4
    for page, match in matches("identity.scale_policy", places.policies):  # "all figures are in NOK million"
        sentence = match.string[match.start() : match.end() + NAME_REACH].partition(".")[0]
        if (currency := read_currency_in(sentence)) != DOLLAR:
            yield UnitWords(currency=currency), "text", page, sentence, 2
    for page, match in matches("identity.dollar_means", places.cover + places.front):
        yield UnitWords(currency=read_currency_in(match[0])), "text", page, match[0], 2


def _vote_by_policy(places: Places, ballot: Ballot) -> None:
    """Statements headed with a bare £ are in pounds, whatever a stock paragraph says of rounding."""
    headings = (text for statement in places.statements for text in statement.columns)
    if not any(words("units.bare_sign").search(fold(text)) for text in headings):
        for page, match in matches("identity.scale_policy", places.policies):
            if scale := read_scale_in(match[1]):
                ballot.add("scale", scale, "policy", page, match[0], 1.5)


def _vote_by_sentences(places: Places, ballot: Ballot) -> None:
    """Where no unit line is read, "revenue of £31.7m" shows that the statements' 31,652 is in thousands."""
    cells = (cell for table in places.tables if table.context.statement for cell in table.cells)
    figures = {number.size for cell in cells if (number := read_number(cell.text)) and number.size >= SMALLEST_FIGURE}
    said = {
        (Decimal(match[1]), read_scale_in(match[2]) or 0): (page, match[0])
        for page, match in matches("units.spelt_out", places.lines(1, len(places.pages)))
    }
    found: dict[int, list[tuple[int, str]]] = {scale: [] for scale in (0, 3, 6)}
    for (amount, power), place in said.items():
        for scale, witnesses in found.items():
            if any(figure.scaleb(scale - power).quantize(amount) == amount for figure in figures):
                witnesses.append(place)
    best, rival, _ = sorted(found, key=lambda scale: -len(found[scale]))
    if len(found[best]) >= CLEAR_MAJORITY * (len(found[rival]) + 1):
        ballot.add("scale", best, "text", *found[best][0], 2)


def _dollar(market: str | None, ballot: Ballot, is_printed_bare: bool) -> str:
    """The dollar that the accounts are in, or else the market's own, or else the US one."""
    ranked = [currency for currency, _ in ballot.ranking("currency")]
    candidates = [*ranked, entry("identity.currency_of_market").get(market)]
    # Beside accounts in renminbi or euros, a bare $ is mostly the US one.
    own = candidates if is_printed_bare else candidates[:1]
    return next((currency for currency in own if currency in entry("identity.dollars")), "USD")


def has_decimal_comma(places: Places, ballot: Ballot) -> bool:
    """By the figures that can be read only one way, such as 1.234,5, or else by the language."""
    texts = [cell.text for table in places.tables for cell in table.cells if "," in cell.text or "." in cell.text]
    figures = re.findall(RUN, "|".join(texts[:: max(1, len(texts) // SAMPLED_CELLS)]))
    readable = [(read_digits(text, True) is not None, read_digits(text) is not None) for text in figures]
    commas, points = readable.count((True, False)), readable.count((False, True))
    if max(commas, points) < CLEAR_MAJORITY * (min(commas, points) + 1):
        return places.language in entry("identity.decimal_comma_languages")
    summary = f"{commas} figures need a decimal comma, and {points} a point"
    ballot.add("decimal_comma", commas > points, "text", None, summary, 5)
    return commas > points
