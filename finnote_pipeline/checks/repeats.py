"""Figures that a report prints twice, as its key figures repeat the statements, and quarters that make up its year.

One label and period do not make two numbers one figure: a subsidiary has revenue too. The numbers around them must
show that one table repeats the other. A number is no witness for itself, so the check stays if that number is wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from finnote_pipeline.language.dates import DAY
from finnote_pipeline.language.labels import read_label, read_row_label
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.rounding import rounding
from finnote_pipeline.model.section import Section

KIND = "repeat"
FEWEST_TELLING_UNITS = 100  # of the last printed digit; smaller numbers agree by chance
FEWEST_WITNESS_ROWS = 3  # where no other column shows that the two rows are one
AGREEING_PER_DIFFERING = 4  # with more that differ, the two tables are about different things


@dataclass(slots=True, eq=False)
class _Figure:
    """A cell's amount, or the sum of a row's consecutive periods."""

    facts: tuple[Fact, ...]
    value: Decimal
    slack: Decimal
    meaning: Hashable  # its label, scope, unit and period
    row: tuple[int, int]  # the section's number and the row's
    column: tuple[int, int]

    def agrees(self, other: "_Figure") -> bool:
        return abs(abs(self.value) - abs(other.value)) <= self.slack + other.slack


@dataclass(slots=True)
class _Overlap:
    """The figures of one meaning in two columns."""

    pairs: list[tuple[_Figure, _Figure]]
    agreeing: dict[_Figure, int] = field(default_factory=dict)  # the sign between the two; only telling numbers


def repeat_checks(sections: list[Section], sums: list[Check]) -> list[Check]:
    """A check for each amount that is in no sum of its own table, and that another table is shown to repeat."""
    summed = {fact_id for check in sums for fact_id in check.members}
    doubted = {fact_id for check in sums if not check.holds for fact_id in check.blames or check.members}
    figures = [
        figure
        for number, section in enumerate(sections)
        if section.table.source == "table"
        for figure in _figures(section, number)
        if not any(fact.fact_id in doubted for fact in figure.facts)
    ]
    lone = {figure for figure in figures if not any(fact.fact_id in summed for fact in figure.facts)}
    checks: dict[_Figure, Check] = {}
    for own, other, sign in _repeats(_overlaps(figures, {figure.column[0] for figure in lone})):
        # A rounded figure cannot vouch for the last digits of an exact one.
        is_exact_enough = len(other.facts) == 1 and other.facts[0].decimals >= own.facts[0].decimals
        if own in lone and is_exact_enough and not (own in checks and checks[own].holds):
            checks[own] = _check(own, other.facts[0], sign)
    return list(checks.values())


def _figures(section: Section, number: int) -> Iterator[_Figure]:
    rows: dict[int, list[tuple[int, Fact]]] = defaultdict(list)
    for (index, column), fact in section.facts.items():
        if fact.value is not None and fact.period_end and fact.unit.kind != "ratio" and not fact.doubt:
            rows[index].append((column, fact))
    for row in section.rows:
        if row.index not in rows or read_row_label(row.labels).role in ("total", "subtotal", "blank"):
            continue
        name = tuple(read_label(label).text for label in row.labels)
        groups: list[tuple[int, tuple[Fact, ...]]] = [(column, (fact,)) for column, fact in rows[row.index]]
        if _are_consecutive(whole := tuple(fact for _, fact in rows[row.index])):
            groups.append((-1, whole))
        for column, facts in groups:
            first, value = facts[0], sum((fact.value or Decimal(0) for fact in facts), Decimal(0))
            meaning = (name, first.scope, first.unit, first.period_start, facts[-1].period_end)
            yield _Figure(facts, value, rounding(facts), meaning, (number, row.index), (number, column))


def _are_consecutive(facts: tuple[Fact, ...]) -> bool:
    return len(facts) > 1 and all(
        one.period_start and one.period_end and one.period_end + DAY == other.period_start and one.unit.is_money
        for one, other in pairwise(facts)
    )


def _overlaps(figures: list[_Figure], wanted: set[int]) -> list[_Overlap]:
    """For each column of the wanted sections, its overlap with each column elsewhere that shares a telling number."""
    columns: dict[tuple[int, int], dict[Hashable, _Figure]] = defaultdict(dict)
    by_meaning: dict[Hashable, list[_Figure]] = defaultdict(list)
    counts = Counter((figure.column, figure.meaning) for figure in figures)
    for figure in figures:
        if counts[figure.column, figure.meaning] == 1:
            columns[figure.column][figure.meaning] = figure
            by_meaning[figure.meaning].append(figure)
    overlaps: dict[tuple[tuple[int, int], tuple[int, int]], _Overlap] = {}
    for own, other in (pair for alike in by_meaning.values() if len(alike) > 1 for pair in _agreeing(alike)):
        if own.column[0] in wanted:
            if (key := (own.column, other.column)) not in overlaps:
                others = columns[other.column]
                overlaps[key] = _Overlap([(f, others[m]) for m, f in columns[own.column].items() if m in others])
            overlaps[key].agreeing[own] = 1 if own.value * other.value > 0 else -1
    return list(overlaps.values())


def _agreeing(alike: list[_Figure]) -> Iterator[tuple[_Figure, _Figure]]:
    telling = [figure for figure in alike if abs(figure.value) >= 2 * FEWEST_TELLING_UNITS * figure.slack]
    telling.sort(key=lambda figure: abs(figure.value))
    for at, one in enumerate(telling, 1):
        for other in telling[at:]:
            if not one.agrees(other):
                break
            if one.column[0] != other.column[0]:
                yield from ((one, other), (other, one))


def _repeats(overlaps: list[_Overlap]) -> Iterator[tuple[_Figure, _Figure, int]]:
    """The pairs that are one figure, by the other rows of their columns and the other columns of their rows."""
    row_signs: dict[Hashable, list[tuple[_Figure, int]]] = defaultdict(list)  # 0 where the two rows differ
    differing = [{own for own, other in overlap.pairs if not own.agrees(other)} for overlap in overlaps]
    for overlap, differ in zip(overlaps, differing, strict=True):
        for own, other in overlap.pairs:
            if own in overlap.agreeing or own in differ:
                row_signs[own.row, other.row].append((own, overlap.agreeing.get(own, 0)))
    for overlap, differ in zip(overlaps, differing, strict=True):
        for own, other in overlap.pairs:
            agree, disagree = len(overlap.agreeing) - (own in overlap.agreeing), len(differ) - (own in differ)
            signs = [sign for figure, sign in row_signs[own.row, other.row] if figure is not own]
            needed = 1 if any(signs) or len(own.facts) > 1 else FEWEST_WITNESS_ROWS
            if agree >= max(needed, AGREEING_PER_DIFFERING * disagree) and (any(signs) or not signs):
                # Where one of the tables turns some signs round, as of costs, only the size is compared.
                is_plain = all(sign >= 0 for sign in signs) and all(
                    s > 0 for f, s in overlap.agreeing.items() if f is not own
                )
                yield own, other, 1 if is_plain or own.value * other.value >= 0 else -1


def _check(own: _Figure, other: Fact, sign: int) -> Check:
    first = own.facts[0]
    return Check(
        f"{first.fact_id}-{KIND}{len(own.facts)}",
        first.table_id,
        KIND,
        f"{other.row_path[-1]}, as also given on page {first.page},",
        other.page,
        other.fact_id,
        tuple((fact.fact_id, sign) for fact in own.facts),
        expected=sign * own.value,
        printed=other.value or Decimal(0),
        tolerance=rounding((*own.facts, other)).normalize(),
        blames=tuple(fact.fact_id for fact in own.facts),
    )
