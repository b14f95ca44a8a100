"""Important figures are printed twice. Where one print omits its unit, date or kind of period, the other tells."""

import re
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple, TypeVar

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.numbers import Number
from finnote_pipeline.language.period_words import without_years
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.period import Nature
from finnote_pipeline.model.rounding import half_unit
from finnote_pipeline.model.unit import Unit

Numbers = dict[tuple[int, int], Number]
_Choice = TypeVar("_Choice")
FEWEST_DIGITS = 3  # shorter figures match by chance
UNIQUE_DIGITS = 5  # shorter figures coincide by chance, so they need the same label too
FEWEST_DATING = 3  # figures; a balance or two may not have moved since last year
PROOF = 2  # figures, or one that is long or has the same label


class Scaled(NamedTuple):
    unit: Unit
    scale: int


def digits_of(fact: Fact) -> str:
    """A figure as printed, without its sign, separators and the zeros at either end."""
    return "" if fact.value is None else _digits(fact.value)


def _digits(value: Decimal) -> str:
    return "".join(map(str, value.as_tuple().digits)).strip("0")


def subject_of(fact: Fact) -> str:
    """What a figure is of: its label or, for a bare total, its note."""
    return _subject(fact.row_path[-1] if fact.row_path else "", fact.note or "")


@lru_cache(maxsize=1 << 14)
def _subject(printed: str, note: str) -> str:
    label = read_label(printed)
    text = read_label(note).text if label.role in ("total", "blank") or not label.text else label.subject
    return re.sub(r"[\W\d_]", "", text)


class Repeats:
    def __init__(self) -> None:
        self._natures: dict[Decimal, set[Nature]] = defaultdict(set)
        self._scaled: dict[Decimal, list[Fact]] = defaultdict(list)
        self._dated: list[Fact] = []
        self._sizes: list[Decimal] = []  # of those, once they are sorted by it

    def add_statement(self, facts: list[Fact]) -> None:
        for fact in facts:
            if fact.unit.is_money and len(digits_of(fact)) >= UNIQUE_DIGITS:
                self._natures[printed_size(fact)].add("flow" if fact.period_type == "duration" else "stock")

    def stated(self, facts: list[Fact]) -> set[str]:
        """The ids of those whose row the statements print with the same type of period. One figure may be chance."""
        natures = {"duration": {"flow"}, "instant": {"stock"}}
        found = [f for f in facts if f.unit.is_money and self._natures.get(printed_size(f)) == natures[f.period_type]]
        counts = Counter((fact.row, fact.period_type) for fact in found)
        # The row's third year is of the same kind, although the balance sheet prints only two.
        proven = {_kind_of(fact) for fact in found if counts[fact.row, fact.period_type] >= PROOF}
        rows = {row for row, *_ in proven}
        return {fact.fact_id for fact in facts if fact.row in rows and _kind_of(fact) in proven}

    def row_natures(self, numbers: Numbers) -> dict[int, Nature]:
        """By row, where every figure of it that the statements print has one nature there."""
        found: dict[int, list[Decimal]] = defaultdict(list)
        for (row, _), number in numbers.items():
            if number.size in self._natures and number.unit.kind in (None, "money"):
                found[row].append(number.size)
        # Among a bank's thousands of figures, one of five digits in a row of several does match by chance.
        lone = {row for row, sizes in found.items() if len(sizes) == 1 and len(_digits(sizes[0])) == UNIQUE_DIGITS}
        long = Counter(row for (row, _), n in numbers.items() if row in lone and len(_digits(n.size)) >= UNIQUE_DIGITS)
        natures = {row: set().union(*map(self._natures.__getitem__, sizes)) for row, sizes in found.items()}
        return {row: own.pop() for row, own in natures.items() if len(own) == 1 and long[row] <= PROOF}

    def add_scaled(self, facts: list[Fact]) -> None:
        """Facts whose scale is printed beside them."""
        for fact in facts:
            if fact.value:
                self._scaled[printed_size(fact)].append(fact)

    def prints_of(self, fact: Fact) -> list[Fact]:
        """The same figure where a scale is printed beside it, if it is long enough to tell."""
        others = [other for other in self._scaled.get(printed_size(fact), ()) if other.unit.kind == fact.unit.kind]
        others = [other for other in others if other.fact_id != fact.fact_id]
        return others if others and len(digits_of(fact)) >= FEWEST_DIGITS else []

    def scale_of(self, facts: list[Fact]) -> Scaled | None:
        """The unit and scale in which other tables print the same figures, if they leave no doubt."""
        support: Counter[Scaled] = Counter()
        for fact in {printed_size(fact): fact for fact in facts if fact.value}.values():
            if others := self.prints_of(fact):
                length = len(digits_of(fact))
                weights = {
                    Scaled(other.unit, other.scale): max(length - UNIQUE_DIGITS + 1, 0)
                    + (subject_of(other) == subject_of(fact)) * (length - FEWEST_DIGITS + 1)
                    for other in others
                }
                support.update({scaled: min(weight, PROOF) for scaled, weight in weights.items()})
        return _clear_winner(support, PROOF)

    def add_dated(self, facts: list[Fact]) -> None:
        """Facts that their own row or column dates."""
        self._dated += (fact for fact in facts if fact.value and fact.unit.is_money)

    def _dated_like(self, fact: Fact) -> list[Fact]:
        """Those of other tables that are this amount, as exactly as it is printed or more so."""
        if len(self._sizes) < len(self._dated):
            self._dated.sort(key=lambda dated: dated.size)
            self._sizes = [dated.size for dated in self._dated]
        size, slack = fact.size, half_unit(fact.decimals)
        near = self._dated[bisect_left(self._sizes, size - slack) : bisect(self._sizes, size + slack)]
        return [other for other in near if other.table_id != fact.table_id and other.decimals >= fact.decimals]

    def other_date_of(self, facts: list[Fact]) -> date | None:
        """The day for which other tables print several of these figures, if they print none for the figures' own."""
        votes: Counter[date | None] = Counter()
        for fact in {fact.value: fact for fact in facts if fact.value and fact.unit.is_money}.values():
            if (others := self._dated_like(fact)) and (length := len(digits_of(fact))) >= FEWEST_DIGITS:
                twins = (other for other in others if length >= UNIQUE_DIGITS or subject_of(other) == subject_of(fact))
                votes.update({twin.period_end for twin in twins})
        day = _clear_winner(votes, FEWEST_DATING)
        return day if day and not votes[facts[0].period_end] else None


def _clear_winner(votes: Counter[_Choice], fewest: int) -> _Choice | None:
    """The choice with enough votes, and more than twice those of the next."""
    (best, count), (_, rival), *_ = *votes.most_common(2), (None, 0), (None, 0)
    return best if count >= fewest and count > 2 * rival else None


def _kind_of(fact: Fact) -> tuple[int, str, tuple[str, ...]]:
    return fact.row, fact.period_type, without_years(fact.column_path)


def printed_size(fact: Fact) -> Decimal:
    """The figure before its scale."""
    return fact.size.scaleb(-fact.scale)
