"""What the primary statements tell of a table that repeats their figures but omits its unit or kind of period."""

from collections import Counter, defaultdict
from decimal import Decimal

from finnote_pipeline.language.numbers import Number
from finnote_pipeline.language.units import UnitWords
from finnote_pipeline.model.period import Nature
from finnote_pipeline.model.section import Section

MIN_DIGITS = 5  # shorter figures coincide by chance
Numbers = dict[tuple[int, int], Number]


class StatementFigures:
    def __init__(self) -> None:
        self.natures: dict[Decimal, set[Nature]] = defaultdict(set)
        self.units: Counter[UnitWords] = Counter()
        self.print_currency_signs = False  # as US reports do, in every table of money

    def add(self, section: Section, numbers: Numbers) -> None:
        if section.table.context.statement == "equity":
            return
        for key, fact in section.facts.items():
            if (printed := _distinctive(numbers[key])) and fact.unit.is_money:
                self.print_currency_signs |= numbers[key].unit.currency is not None and fact.decimals < 0
                self.natures[printed].add("flow" if fact.period_type == "duration" else "stock")
                self.units[UnitWords("money", fact.scale, fact.unit.currency)] += 1

    @property
    def unit(self) -> UnitWords:
        return self.units.most_common(1)[0][0] if self.units else UnitWords()

    def repeats(self, numbers: Numbers) -> bool:
        return sum(_distinctive(number) in self.natures for number in numbers.values()) > 1

    def row_natures(self, numbers: Numbers) -> dict[int, Nature]:
        """By row, where every figure of it that the statements print has one nature there."""
        found: dict[int, set[Nature]] = defaultdict(set)
        for (row, _), number in numbers.items():
            if (printed := _distinctive(number)) in self.natures and printed:
                found[row] |= self.natures[printed]
        return {row: natures.pop() for row, natures in found.items() if len(natures) == 1}


def _distinctive(number: Number) -> Decimal | None:
    if number.value is None or number.unit.kind not in (None, "money"):
        return None
    printed = abs(number.value)
    return printed if len(str(printed).replace(".", "").strip("0")) >= MIN_DIGITS else None
