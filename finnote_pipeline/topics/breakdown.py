"""A topic's lines for one scope and period, while they are being read and tied."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from msgspec.structs import replace

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.rounding import rounding
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.strips import ZERO, ScopedPeriod, Strip

MEASURE = "value"  # a statement line's only one

Terms = list[tuple[Fact, int]]  # facts and their signs; none is a blank, which is zero


@dataclass
class BreakdownLine:
    name: str
    label: str
    figures: dict[str, Terms]  # by measure
    kind: str = ""
    detail: str = ""
    months: tuple[int | None, int | None] = (None, None)
    total_line: int | None = None
    weight: int | None = None
    is_derived: bool = False


@dataclass
class Breakdown:
    when: ScopedPeriod
    sections: list[Section]
    lines: list[BreakdownLine]
    totals: dict[str, Terms] = field(default_factory=dict)  # what each measure's leaves must add up to

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(measure for line in self.lines for measure in line.figures))

    def leaves(self, measure: str) -> Terms:
        return [term for line in self.lines for term in line.figures.get(measure, ())]

    def whole(self, measure: str) -> Terms:
        """The printed total or, where there is none, the leaves."""
        return self.totals.get(measure) or self.leaves(measure)

    def adds_up(self) -> bool:
        return all(agree(self.leaves(measure), total) for measure, total in self.totals.items())

    def derive(self, measure: str, *parts: tuple[str, int]) -> None:
        """Give each line a measure that the table does not print, as a signed sum of some that it does."""
        if any(part in self.totals for part, _ in parts):
            self.totals[measure] = [term for part, sign in parts for term in signed(self.whole(part), sign)]
        for line in self.lines:
            line.figures[measure] = [t for part, sign in parts for t in signed(line.figures.get(part, []), sign)]

    def items(self, topic: str) -> Iterator[Item]:
        for number, line in enumerate(self.lines):
            blank = Item(topic, *self.when, "leaf", None, 1, "", number, line.name, line.label, line.kind, line.detail)
            blank.from_months, blank.to_months = line.months
            blank.total_line, blank.weight, blank.is_derived = line.total_line, line.weight, line.is_derived
            for measure, terms in line.figures.items():
                members = [replace(blank, measure=measure, fact_id=fact.fact_id, sign=sign) for fact, sign in terms]
                yield from members or [replace(blank, measure=measure)]
        for measure, terms in self.totals.items():
            for fact, sign in terms:
                yield Item(topic, *self.when, "total", fact.fact_id, sign, measure)


def cell(strip: Strip, across: int, sign: int = 1) -> Terms:
    return [(strip.facts[across], sign)] if across in strip.facts else []


def signed(terms: Terms, sign: int) -> Terms:
    return [(fact, own * sign) for fact, own in terms]


def positive(terms: Terms) -> Terms:
    return signed(terms, -1) if amount(terms) < 0 else terms


def amount(terms: Terms) -> Decimal:
    return sum(((fact.value or ZERO) * sign for fact, sign in terms), ZERO)


def agree(left: Terms, right: Terms) -> bool:
    difference = abs(amount(left) - amount(right))
    return not difference or difference <= rounding(fact for fact, _ in (*left, *right))
