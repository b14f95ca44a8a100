"""Cross-checks of meaning. A wrong scale, currency, period or scope shows in no sum, only beside another print.

Only conflicts are returned, since agreement on a unit says nothing of a figure's digits.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import pairwise

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.time_frames import UNTIL_SIGNED
from finnote_pipeline.meaning.repeats import UNIQUE_DIGITS, digits_of, printed_size, subject_of
from finnote_pipeline.meaning.units.axes import is_beyond_percent
from finnote_pipeline.meaning.units.declared import GUESSED, StatementHabits
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.unit import Kind

FEWEST_DIGITS = 4  # with the same label too
BEYOND_CHANCE = 4  # digits after the third: four figures of four digits, two of five, or one of seven
FEWEST_TWINS = 3  # rows, for two tables or columns to be about the same things
MOST_PER_SHARE = 1_000_000
MOST_TIMES_STATEMENTS = 300  # a card network's payment volumes are some 170 times its assets
_MEASURED: tuple[Kind, ...] = ("money", "shares", "per_share")


def check_meaning(sections: list[Section], period_end: date | None) -> list[Check]:
    tables = [section for section in sections if section.table.source == "table" and section.facts]
    statements = _Prints([s for s in tables if s.table.context.statement not in (None, "equity")])
    everywhere = _Prints(tables)
    largest = max((fact.size for fact in statements.facts), default=Decimal())
    habits = StatementHabits(amounts=len(statements.facts), largest=largest)
    checks = list(_undated_twins(tables))
    # Where the parent has a chapter of its own, a part of a group's note that equals the parent's line is no slip.
    has_parents_notes = any(s.table.context.scope == "parent" and not s.table.context.statement for s in tables)
    for section in tables:
        if not section.table.context.statement:
            checks += _unit_conflicts(section, statements, everywhere)
            checks += _misplaced_columns(section, statements, has_parents_notes)
            checks += _outsized(section, statements, habits)
        checks += _out_of_bounds(section, period_end)
    return checks


class _Prints:
    """Amounts by their figure as printed."""

    def __init__(self, sections: list[Section]) -> None:
        measured = [fact for section in sections for fact in _amounts(section, _MEASURED)]
        self.facts = [fact for fact in measured if fact.unit.is_money]
        self.by_size: dict[Decimal, list[Fact]] = defaultdict(list)
        for fact in measured:
            self.by_size[printed_size(fact)].append(fact)

    def twins(self, fact: Fact) -> list[Fact]:
        """The same digits under the same label, in other tables."""
        return [other for other in self._alike(fact) if _has_same_subject(fact, other)]

    def copies(self, facts: list[Fact]) -> list[tuple[Fact, Fact]]:
        """Twins of the same period. Labels may differ where two columns share too many digits for chance."""
        pairs = [(fact, other) for fact in facts for other in self._alike(fact) if other.basis.scale != GUESSED]
        pairs = [(fact, other) for fact, other in pairs if other.period_end == fact.period_end]
        shared: dict[tuple[int, str, int], set[str]] = defaultdict(set)
        for fact, other in pairs:
            shared[fact.column, other.table_id, other.column].add(digits_of(fact))
        sure = {
            key
            for key, all_digits in shared.items()
            if sum(len(d) - FEWEST_DIGITS + 1 for d in all_digits) >= BEYOND_CHANCE
        }
        return [
            (f, other)
            for f, other in pairs
            if (f.column, other.table_id, other.column) in sure or _has_same_subject(f, other)
        ]

    def _alike(self, fact: Fact) -> list[Fact]:
        printed = self.by_size.get(printed_size(fact), ())
        others = [other for other in printed if other.table_id != fact.table_id and other.unit.kind == fact.unit.kind]
        return others if others and len(digits_of(fact)) >= FEWEST_DIGITS else []

    def own_line(self, fact: Fact, twin: Fact) -> Fact | None:
        """What the twin's statement gives on that line for this fact's own scope and period."""
        wanted = (twin.row_path[-1:], fact.scope, fact.period_end, twin.period_type)
        return next((f for f in self.facts if (f.row_path[-1:], f.scope, f.period_end, f.period_type) == wanted), None)


def _has_same_subject(fact: Fact, other: Fact) -> bool:
    return "" != subject_of(fact) == subject_of(other)


def _amounts(section: Section, kinds: tuple[Kind, ...] = ("money",)) -> list[Fact]:
    return [fact for fact in section.facts.values() if fact.value and fact.unit.kind in kinds and not fact.doubt]


def _unit_conflicts(section: Section, statements: _Prints, everywhere: _Prints) -> Iterator[Check]:
    """What other tables print only in another unit: a whole table, or one column of a table that they bear out."""
    by_unit: dict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for fact in _amounts(section, _MEASURED):
        by_unit[fact.unit, fact.scale].append(fact)
    for facts in by_unit.values():
        pairs = everywhere.copies(facts)
        agreeing = {fact.column for fact, twin in pairs if (fact.unit, fact.scale) == (twin.unit, twin.scale)}
        columns = sorted({fact.column for fact, _ in pairs} - agreeing)
        for group in ([f for f in facts if f.column == at] for at in columns) if agreeing else [facts]:
            ids = {fact.fact_id for fact in group}
            yield from _unit_conflict([pair for pair in pairs if pair[0].fact_id in ids], group, statements)


def _unit_conflict(against: list[tuple[Fact, Fact]], blamed: list[Fact], statements: _Prints) -> Iterator[Check]:
    """A primary statement is the better evidence, and then a unit that is printed nearer. Equals both go to review."""
    stated = [(fact, twin) for fact, twin in against if twin in statements.by_size.get(printed_size(fact), ())]
    against = [(fact, twin) for fact, twin in against if _is_near(twin) or not _is_near(fact)]
    for fact, twin in (stated or against)[:1]:
        if stated or len({fact.fact_id for fact, _ in against}) > 1 or len(digits_of(fact)) > UNIQUE_DIGITS:
            part = "scale" if twin.scale != fact.scale else "currency"
            label = f"{fact.raw_text} is printed on page {twin.page} too, in another {part}"
            yield _conflict(f"twice_{part}", label, fact, twin if part == "scale" else None, blamed)


def _is_near(fact: Fact) -> bool:
    return fact.scale != 0 and fact.basis.scale in ("cell", "column", "row")


def _misplaced_columns(section: Section, statements: _Prints, trusts_chapter: bool) -> Iterator[Check]:
    """A note's figure that a statement prints for another period or scope, beside a different one for its own."""
    by_when: dict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for fact in section.facts.values():
        if fact.scope != "other_entity" and fact.basis.period != "row":
            by_when[fact.scope, fact.period_end].append(fact)
    context = section.table.context
    is_whole_note = context.headings[-1:] == (context.note,)  # a total under a subheading is not the note's
    found = []
    for when, facts in by_when.items():
        pairs = [(fact, twin) for fact in facts if fact.value and fact.unit.is_money for twin in statements.twins(fact)]
        if any((twin.scope, twin.period_end) == when for _, twin in pairs):
            continue
        conflicts = []
        for fact, twin in (pair for pair in pairs if is_whole_note or not _is_bare_total(pair[0])):
            differs = [twin.scope != fact.scope, twin.period_end != fact.period_end]
            if differs[0] and trusts_chapter and fact.basis.scope == "chapter":
                continue
            if sum(differs) == 1 and twin.period_type == fact.period_type and (own := statements.own_line(fact, twin)):
                part = "scope" if differs[0] else "period"
                label = (
                    f"{fact.raw_text} is printed on page {twin.page} for another {part}, and {own.raw_text} for its own"
                )
                conflicts.append((fact, _conflict(f"twice_{part}", label, fact, own, facts)))
        found.append(conflicts)
    # One line of a group's note may rightly equal its parent's figure.
    evidence = [fact for conflicts in found for fact, _ in conflicts]
    if len(set(map(printed_size, evidence))) > 1 or any(map(_is_bare_total, evidence)):
        yield from (conflicts[0][1] for conflicts in found if conflicts)


def _is_bare_total(fact: Fact) -> bool:
    return not fact.row_path or read_label(fact.row_path[-1]).role in ("total", "blank")


def _undated_twins(sections: list[Section]) -> Iterator[Check]:
    """Two columns, or two tables in a row, that give other figures for the same things: a heading was missed."""
    earlier: dict[tuple[object, ...], Fact] = {}
    for before, section in zip([None, *sections], sections, strict=False):
        if before is None or not _repeats_layout(before, section):
            earlier = {}
        for column, heading in zip(section.columns, _telling_headings(section), strict=True):
            facts = [fact for row in section.rows if (fact := section.facts.get((row.index, column.index)))]
            keys = [(f.row_path, heading, f.scope, f.period_start, f.period_end, f.unit) for f in facts]
            rivals = [(f, earlier[key]) for f, key in zip(facts, keys, strict=True) if key in earlier and f.row_path]
            against = [
                (fact, other)
                for fact, other in rivals
                if fact.value != other.value and not fact.doubt and fact.scope != "other_entity"
            ]
            if len(against) >= FEWEST_TWINS and 2 * len(against) > len(facts):
                fact, other = against[0]
                label = f"{fact.raw_text} has the labels and the period of {other.raw_text} on page {other.page}"
                yield _conflict("twice_heading", label, fact, other, facts)
            earlier = dict(zip(keys, facts, strict=True)) | earlier


def _telling_headings(section: Section) -> list[tuple[str, ...]]:
    """In "Options | Price | Warrants | Price", each price is told from the other by the column on its left."""
    paths = [column.path for column in section.columns]
    pairs = list(pairwise([(), *paths]))
    untold = {path for left, path in pairs if paths.count(left) != 1}
    return [path if path in untold else (*left, *path) for left, path in pairs]


def _repeats_layout(before: Section, section: Section) -> bool:
    """Whether nothing new is said above a table, so that it can differ from the last only by its period."""
    one, other = before.table.context, section.table.context
    is_silent = before.table is section.table or set(other.caption) <= set(one.caption)
    titles = [[row.labels for row in each.rows[:1] if row.is_heading] for each in (before, section)]
    return is_silent and one.headings == other.headings and before.corner == section.corner and titles[0] == titles[1]


def _outsized(section: Section, statements: _Prints, habits: StatementHabits) -> Iterator[Check]:
    """An amount far too large for the company shows that a scale does not hold for all that it was given to."""
    scaled = [fact for fact in _amounts(section) if fact.scale > 0 and fact.basis.scale != "cell"]
    too_large = (fact for fact in scaled if not habits.could_have(fact.size, MOST_TIMES_STATEMENTS))
    # Another currency may be a thousand times smaller.
    if huge := next((fact for fact in too_large if fact.unit == statements.facts[0].unit), None):
        alike = [fact for fact in scaled if fact.scale == huge.scale]
        yield _conflict("size", f"{huge.raw_text} is too much for the company in its table's scale", huge, None, alike)


def _out_of_bounds(section: Section, period_end: date | None) -> Iterator[Check]:
    facts = list(section.facts.values())
    if dear := [f for f in facts if f.unit.kind == "per_share" and max(f.size, printed_size(f)) >= MOST_PER_SHARE]:
        yield _conflict("size", f"{dear[0].raw_text} is too much for one share", dear[0], None, dear)
    unsigned = (fact for fact in facts if fact.unit.kind == "ratio" and fact.basis.scale != "cell")
    if amounts := [fact for fact in unsigned if is_beyond_percent(printed_size(fact), fact.places)]:
        yield _conflict("size", f"{amounts[0].raw_text} is too much for a percentage", amounts[0], None, amounts)
    if late := [f for f in facts if period_end and f.period_end and f.period_end > period_end + UNTIL_SIGNED]:
        yield _conflict("calendar", f"{late[0].raw_text} is dated after the report's period", late[0], None, late)


def _conflict(kind: str, label: str, fact: Fact, other: Fact | None, blamed: list[Fact]) -> Check:
    """With no other figure to compare, the expected one is nil; the check then fails even for a nil."""
    printed, expected = fact.value or Decimal(), (other and other.value) or Decimal()
    return Check.on(
        fact,
        kind,
        label,
        (),
        expected,
        printed,
        tolerance=Decimal(-1 if printed == expected else 0),
        blames=tuple(each.fact_id for each in blamed),
    )
