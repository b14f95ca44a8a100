"""Tie the notes to the statements, which catches what no total can: a wrong scale, period or scope."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, product

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.rounding import rounding
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, Terms, agree, amount, signed
from finnote_pipeline.topics.definitions import Tie, Topic
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.notes import Notes, titles
from finnote_pipeline.topics.strips import ScopedPeriod, is_money, when

KIND = "tie_out"
USUAL_STEPS = (3, 4)  # powers of ten from a currency's unit to its thousands and to 万
OTHER_STEPS = (1, 2, 5, 6, 8, 9)  # a round figure may be out by these by chance
MIN_DIGITS = 3  # of a figure that shows a wrong scale
MAX_PART_CHOICES = 6
STATEMENT_IN_DOUBT = 3  # so many figures out by one factor, and none that ties, put the statement's unit in doubt


@dataclass
class Comparison:
    """A note's side against the figure that it should equal."""

    subject: str
    figure: str
    period: ScopedPeriod
    total: Terms
    target: Terms
    sections: list[Section]
    parts: Terms = field(default_factory=list)  # what stands between the two
    binding: bool = False

    @property
    def note_side(self) -> Terms:
        return self.total + self.parts

    @property
    def holds(self) -> bool:
        return agree(self.note_side, self.target)

    @property
    def is_explained(self) -> bool:
        return self.holds or self.scale_error is not None

    @property
    def scale_error(self) -> int | None:
        """The power of ten by which the note is out, if that is all that is wrong."""
        ours, theirs = amount(self.note_side), amount(self.target)
        own_slack, their_slack = (rounding(fact for fact, _ in side) for side in (self.note_side, self.target))
        if self.holds or min(abs(ours) / own_slack, abs(theirs) / their_slack) < 10**MIN_DIGITS:
            return None
        is_round = len(theirs.normalize().as_tuple().digits) <= MIN_DIGITS
        steps = USUAL_STEPS if is_round else USUAL_STEPS + OTHER_STEPS
        for power in (*steps, *(-step for step in steps)):
            if abs(ours.scaleb(-power) - theirs) <= own_slack.scaleb(-power) + their_slack:
                return power
        return None


class Figures:
    """What notes may tie to: the statements' lines and the totals of topics."""

    def __init__(self, profile: Profile, notes: Notes, sums: list[Check]) -> None:
        self.profile = profile
        self.notes = notes
        self.breakdowns: dict[str, dict[ScopedPeriod, Breakdown]] = defaultdict(dict)  # by topic
        self.known: dict[tuple[str, ScopedPeriod], Terms] = {}
        self._in_sums: dict[bool, set[str | None]] = {True: set(), False: set()}  # by whether the sum held
        for check in sums:
            if not check.advisory:
                self._in_sums[check.holds].update((check.total, *(addend for addend, _ in check.addends)))

    @cached_property
    def has_operating_leases(self) -> bool:
        """Only US GAAP puts leases on the balance sheet without making them debt."""
        sheets = self.breakdowns["balance_sheet"].values()
        labels = [line.label for sheet in sheets for line in sheet.lines]
        if self.profile.market != "cn":
            labels += [row.label for section in self.notes.in_accounts for row in section.rows if row.has_numbers]
        headers = (text for section in self.notes.in_accounts for text in titles(section))
        captions = (" ".join(section.table.context.near_caption) for section in self.notes.in_accounts)
        is_named = self.profile.market == "us" and says("topics.words.leases.operating", *labels, *headers, *captions)
        return is_named or says("topics.words.leases.us_gaap", *labels)

    @cached_property
    def is_bank(self) -> bool:
        statements = (*self.breakdowns["balance_sheet"].values(), *self.breakdowns["income_statement"].values())
        names = {line.name for statement in statements for line in statement.lines}
        return "current_liabilities" not in names and not names.isdisjoint(entry("topics.bank_lines"))

    def add(self, name: str, period: ScopedPeriod, terms: Terms) -> None:
        if terms and all(fact.value is not None for fact, _ in terms):
            self.known.setdefault((name, period), terms)

    def is_sound(self, terms: Terms) -> bool:
        """Whether the sums and the reading of the page leave these facts standing."""
        return not any(
            fact.doubt
            or fact.fact_id in self._in_sums[False]
            or (fact.needs_sum and fact.fact_id not in self._in_sums[True])
            for fact, _ in terms
        )

    def compare(self, topic: Topic, breakdown: Breakdown) -> Comparison | None:
        """By whichever tie and parts make it hold. Another topic's total, if known, is the last that is tried."""
        readings: list[Comparison] = []
        for tie in topic.ties:
            target, total = self.known.get((tie.to, breakdown.when)), breakdown.whole(tie.measure)
            if not target or not total:
                continue
            readings += (
                Comparison(topic.name, tie.to, breakdown.when, total, target, breakdown.sections, parts)
                for parts in self._part_choices(topic, tie, breakdown.when)
            )
            if "." in tie.to:
                break
        return likeliest(readings, readings)

    def _part_choices(self, topic: Topic, tie: Tie, period: ScopedPeriod) -> Iterator[Terms]:
        choices: list[list[Terms]] = []
        for name, sign in (*((name, 1) for name in tie.plus), *((name, -1) for name in tie.minus)):
            facts = {abs(fact.value or 0): fact for fact in self._parts(topic, name, period)}
            natural = [[(fact, -sign if (fact.value or 0) < 0 else sign)] for fact in facts.values()]
            choices.append([[], *natural[:MAX_PART_CHOICES]])
        return ([term for part in chosen for term in part] for chosen in product(*choices))

    def _parts(self, topic: Topic, name: str, period: ScopedPeriod) -> Iterator[Fact]:
        """Where a part is printed: as a statement line, or in the note as a row or the total of a column or a table."""
        yield from (fact for fact, _ in self.known.get((name, period), ()))
        part = entry("topics.parts").get(name, {})
        for section in self.notes.sections(topic.notes) if part else ():
            rows = {row.index for row in section.rows if says(f"topics.parts.{name}.row", row.label)}
            all_of_it = "title" in part and says(f"topics.parts.{name}.title", *titles(section))
            columns = {
                column.index
                for column in section.columns
                if all_of_it or ("column" in part and says(f"topics.parts.{name}.column", *column.path))
            }
            for (row, column), fact in section.facts.items() if rows or columns else ():
                wanted = row in rows or (column in columns and (fact.is_total or len(section.rows) <= 2))
                if wanted and when(fact) == period and is_money(fact):
                    yield fact

    def fits_elsewhere(self, comparison: Comparison) -> bool:
        """Whether the note's side is that figure for another period or scope."""
        return any(
            name == comparison.figure and period != comparison.period and agree(comparison.note_side, terms)
            for (name, period), terms in self.known.items()
        )


def likeliest(readings: list[Comparison], totals: list[Comparison]) -> Comparison | None:
    """The first reading that holds; or else, of those that are totals, one that is only out of scale, or the first."""
    explained = chain((each for each in readings if each.holds), (each for each in totals if each.scale_error))
    return next(chain(explained, totals), None)


class Judge:
    """Turns comparisons into checks, and says whom a failure quarantines."""

    def __init__(self, figures: Figures, comparisons: list[Comparison], statements: list[Section]) -> None:
        self.figures = figures
        self.comparisons = comparisons
        self.statements = statements

    def checks(self) -> list[Check]:
        """A figure that already fails a sum says nothing against the other side, unless about its unit."""
        return [
            self._check(each)
            for each in self.comparisons
            if each.holds
            or abs(each.scale_error or 0) in USUAL_STEPS
            or self.figures.is_sound(each.note_side + each.target)
        ]

    def _verdict(self, comparison: Comparison) -> tuple[str, bool, list[Fact]]:
        """What to add to the check's label, whether it binds, and whom it blames."""
        first = comparison.note_side[0][0]
        if comparison.holds:
            return "", comparison.binding, self._column(comparison)
        if power := comparison.scale_error:
            blamed = self._sharing_the_scale(first) + self._statement_in_doubt(comparison)
            return f", but is out by a factor of {10 ** abs(power):,}: check its unit", True, blamed
        if comparison.binding and self.figures.fits_elsewhere(comparison):
            blamed = [fact for section in comparison.sections for fact in section.facts.values()]
            return ", but only for another period or scope", True, blamed
        # An opening balance may have been adjusted for a new standard since the statement's date.
        return "", comparison.binding and not first.is_comparative, self._column(comparison)

    def _check(self, comparison: Comparison) -> Check:
        first, (line, line_sign) = comparison.note_side[0][0], comparison.target[0]
        remark, binding, blamed = self._verdict(comparison)
        addends = signed(comparison.note_side + signed(comparison.target[1:], -1), line_sign)
        return Check(
            f"{first.fact_id}-{KIND}-{comparison.figure}-{comparison.subject}",
            first.table_id,
            KIND,
            f"{comparison.subject} ties to {comparison.figure}{remark}",
            first.page,
            line.fact_id,
            tuple((fact.fact_id, sign) for fact, sign in addends),
            amount(addends),
            amount([(line, 1)]),
            rounding([line, *(fact for fact, _ in addends)]),
            blames=tuple(dict.fromkeys(fact.fact_id for fact in blamed)),
            advisory=not binding,
        )

    def _statement_in_doubt(self, comparison: Comparison) -> list[Fact]:
        table_id = comparison.target[0][0].table_id
        against = [each for each in self.comparisons if each.target[0][0].table_id == table_id]
        alike = sum(each.scale_error == comparison.scale_error for each in against)
        if alike < STATEMENT_IN_DOUBT or any(each.holds for each in against):
            return []
        return [fact for s in self.statements if s.table.table_id == table_id for fact in s.facts.values()]

    def _column(self, comparison: Comparison) -> list[Fact]:
        own = [fact for section in comparison.sections for fact in section.facts.values() if is_money(fact)]
        return [fact for fact in own if when(fact) == comparison.period]

    def _sharing_the_scale(self, suspect: Fact) -> list[Fact]:
        """The amounts of the note that were read in the same unit."""
        sections = self.figures.notes.by_name.get(suspect.topic or "", ())
        own = [f for section in sections for f in section.facts.values() if is_money(f) and f.scope == suspect.scope]
        return [suspect, *(f for f in own if f.basis.scale != "cell" and f.scale == suspect.scale)]
