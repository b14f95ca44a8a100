"""From a correction as a reviewer types it to what is stored for each number."""

from dataclasses import dataclass
from datetime import date

from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.decisions import Correction
from finnote_pipeline.language.dates import DAY, add_months
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.units import UnitWords, read_declared_unit, read_unit_words
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.meaning.facts import HEADLESS
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.table import Scope
from finnote_pipeline.model.unit import Unit


@dataclass(frozen=True)
class TypedCorrection:
    value: str | None = None
    unit: str | None = None
    scope: Scope | None = None
    period_start: date | None = None
    period_end: date | None = None


def correction_of_fact(typed: TypedCorrection, fact: Fact, decimal_comma: bool) -> Correction:
    if typed == TypedCorrection():
        raise FinnoteError("say what to correct: --value, --unit, --scope or --period-end")
    if typed.period_start and not (typed.period_end and typed.period_start <= typed.period_end):
        raise FinnoteError("--period-start needs a --period-end that is not before it")
    figure, unit = None, UnitWords()
    if typed.value is not None:
        number = read_number(typed.value.strip(), decimal_comma)
        if number is None or number.value is None:
            example = "1.234,56" if decimal_comma else "1,234.56"
            raise FinnoteError(f"'{typed.value}' is not a number as this report prints them, such as {example}")
        figure, unit = number.value, number.unit
    if typed.unit is not None:
        unit = read_unit(typed.unit)
    return Correction(figure, unit.scale, _unit_name(unit, fact), typed.scope, typed.period_start, typed.period_end)


def corrections_of_table(typed: TypedCorrection, facts: list[Fact]) -> dict[Correction, list[Fact]]:
    """A unit goes to the numbers of its kind. The latest period becomes the one typed, and the others move with it."""
    if typed.value is not None:
        raise FinnoteError("--value corrects one fact, not a table")
    if typed.period_end and any(fact.doubt == HEADLESS for fact in facts):
        raise FinnoteError(
            "the table's columns have no headings, so their periods may differ; name each column's facts"
        )
    kind = None if typed.unit is None else read_unit(typed.unit).kind or "money"
    measured = [fact for fact in facts if kind in (None, fact.unit.kind)]
    if not measured:
        raise FinnoteError(f"the table has no number of the kind that '{typed.unit}' measures; name its facts")
    whole = correction_of_fact(typed, measured[0], decimal_comma=False)
    groups: dict[Correction, list[Fact]] = {}
    for fact in facts:
        change = whole if kind in (None, fact.unit.kind) else replace(whole, scale=None, unit=None)
        if typed.period_end:
            start, end = _moved_period(fact, facts, typed.period_start, typed.period_end)
            change = replace(change, period_start=start, period_end=end)
        if change != Correction():
            groups.setdefault(change, []).append(fact)
    return groups


def _moved_period(fact: Fact, table: list[Fact], start: date | None, end: date) -> tuple[date | None, date | None]:
    latest = max((each.period_end for each in table if each.period_end), default=None)
    if latest is None:
        return start, end
    if fact.period_end is None:
        return None, None
    new_end = _moved(fact.period_end, latest, end)
    starts = [each.period_start for each in table if each.period_start and each.period_end == latest]
    if start and not starts:  # flows that were read as balances
        return _moved(start - DAY, end, new_end) + DAY, new_end
    # A start moves as the eve of its day does, so that an opening balance stays with its flow.
    old, new = (min(starts) - DAY, start - DAY) if start else (latest, end)
    if fact.period_start:
        return min(_moved(fact.period_start - DAY, old, new) + DAY, new_end), new_end
    return None, new_end if fact.period_end == latest else _moved(fact.period_end, old, new)


def _moved(day: date, old: date, new: date) -> date:
    """By whole months where that takes `old` to `new`, or else by days, as years of 52 weeks need."""
    months = (new.year - old.year) * 12 + new.month - old.month
    return add_months(day, months) if add_months(old, months) == new else day + (new - old)


def read_unit(text: str) -> UnitWords:
    """A currency alone leaves the scale as it is."""
    unit = read_unit_words(fold(text)) or read_declared_unit(text)
    if not unit:
        raise FinnoteError(f"'{text}' is not a unit; type it as a report would, such as 万元, HK$'000 or USD million")
    return unit


def read_currency(text: str) -> str:
    code = fold(text).upper()
    is_code = len(code) == 3 and code.isascii() and code.isalpha()
    unit = read_unit_words(fold(text))
    if not (currency := (unit and unit.currency) or (is_code and code)):
        raise FinnoteError(f"'{text}' is not a currency; give its ISO code, such as CAD")
    return currency


def read_scale(text: str) -> int:
    if fold(text) in list("023456789"):  # 1 could mean times one, or times ten
        return int(fold(text))
    unit = read_unit_words(fold(text))
    if not unit or unit.scale is None:
        raise FinnoteError(f"--scale {text}: give a power of ten, such as 0 or 3, or words such as 万元 or thousands")
    return unit.scale


def _unit_name(unit: UnitWords, fact: Fact) -> str | None:
    """None leaves each fact its own currency."""
    if unit.kind in ("ratio", "shares", "other"):
        return unit.kind
    if unit.kind is None or (unit.kind == fact.unit.kind and not unit.currency):
        return None
    if not (currency := unit.currency or fact.unit.currency):
        raise FinnoteError("this number has no currency yet; name one in --unit, such as 人民币万元 or USD")
    return Unit(unit.kind, currency).code
