"""From a correction as a reviewer types it to what is stored for each number."""

import re
from dataclasses import dataclass
from datetime import date
from operator import attrgetter

from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError, did_you_mean
from finnote_pipeline.gate.decisions import Correction
from finnote_pipeline.language.dates import DAY, add_months
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.units import UnitWords, read_declared_unit, read_unit_words
from finnote_pipeline.language.vocabulary import entry, fold
from finnote_pipeline.meaning.doubts import HEADLESS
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
    scale: int | None = None
    label: str | None = None
    headings: tuple[str, ...] = ()  # one for a fact's column, or one for each of a table's columns of numbers
    name: str | None = None

    @property
    def meaning(self) -> "TypedCorrection":
        """Without what it says of labels."""
        return TypedCorrection(self.value, self.unit, self.scope, self.period_start, self.period_end, self.scale)


def corrections_of_fact(
    typed: TypedCorrection, fact: Fact, table: list[Fact], decimal_comma: bool
) -> dict[Correction, list[Fact]]:
    """A label or a standard name goes to the fact's whole row, and a heading to its whole column."""
    if len(typed.headings) > 1:
        raise FinnoteError("a fact's column takes one --heading; name the table to head several")
    groups = {}
    if typed.label or typed.name:
        row = [each for each in table if (each.row, each.row_path) == (fact.row, fact.row_path)]
        groups[Correction(label=typed.label, name=typed.name and read_standard_name(typed.name))] = row
    for heading in typed.headings:
        column = [each for each in table if (each.column, each.column_path) == (fact.column, fact.column_path)]
        groups[Correction(heading=_path(heading))] = column
    if not groups or typed.meaning != TypedCorrection():
        groups[_of_meaning(typed.meaning, fact, decimal_comma)] = [fact]
    return groups


def _path(heading: str) -> tuple[str, ...]:
    if not (path := tuple(filter(None, map(str.strip, heading.split(" > "))))):
        raise FinnoteError("a --heading is empty")
    return path


def _of_meaning(typed: TypedCorrection, fact: Fact, decimal_comma: bool) -> Correction:
    if typed == TypedCorrection():
        raise FinnoteError("say what to correct: --value, --unit, --scope, --period-end, --label, --heading or --name")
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
    scale = unit.scale if typed.scale is None else typed.scale
    return Correction(figure, scale, _unit_name(unit, fact), typed.scope, typed.period_start, typed.period_end)


def corrections_of_table(typed: TypedCorrection, facts: list[Fact]) -> dict[Correction, list[Fact]]:
    if typed.value is not None or typed.label or typed.name:
        raise FinnoteError("--value, --label and --name take a fact, not a table")
    groups: dict[Correction, list[Fact]] = {}
    if typed.headings:
        columns = sorted(set(map(attrgetter("column"), facts)))
        if len(columns) != len(typed.headings):
            raise FinnoteError(f"the table has {len(columns)} columns of numbers; give a --heading for each")
        for column, heading in zip(columns, typed.headings, strict=True):
            groups.setdefault(Correction(heading=_path(heading)), []).extend(f for f in facts if f.column == column)
    if not groups or typed.meaning != TypedCorrection():
        groups |= _meanings_of_table(typed.meaning, facts)
    return groups


def _meanings_of_table(typed: TypedCorrection, facts: list[Fact]) -> dict[Correction, list[Fact]]:
    """A unit goes to the numbers of its kind. The latest period becomes the one typed, and the others move with it."""
    if typed.period_end and any(fact.doubt == HEADLESS for fact in facts):
        raise FinnoteError("the table's columns have no headings, so their periods may differ; give --heading first")
    is_measured = typed.unit is not None or typed.scale is not None
    kind = ((typed.unit and read_unit(typed.unit).kind) or "money") if is_measured else None
    measured = [fact for fact in facts if kind in (None, fact.unit.kind)]
    if not measured:
        raise FinnoteError("the table has no number of the kind that this unit measures; name its facts")
    whole = _of_meaning(typed, measured[0], decimal_comma=False)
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
    if not unit and re.fullmatch("[A-Z]{3}", text):  # a currency that the vocabulary lacks
        return UnitWords(kind="money", currency=text)
    if not unit:
        raise FinnoteError(f"'{text}' is not a unit; type it as a report would, such as 万元, HK$'000 or USD million")
    return unit


def standard_names() -> list[str]:
    """Those of statement lines, and of the lines of notes."""
    tables = [*entry("topics.concepts").values(), *entry("topics.names").values()]
    return sorted({name for names in tables for name in names})


def read_standard_name(text: str) -> str:
    name = "_".join(fold(text).split())
    if name not in (known := standard_names()):
        raise FinnoteError(f"'{text}' is not a standard name{did_you_mean(name, known)}")
    return name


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
