"""A statement's lines as they are printed, for each scope and period, linked by the sums that hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import median

from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Terms, agree
from finnote_pipeline.topics.labels import bare, says, whole_name
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, is_money, rows_and_columns, when

RATE_SLACK, MOST_LINES = Decimal("0.01"), 0.8  # rounding moves the rate of a translation's smallest lines
_WORD = re.compile(r"[^\W\d]{2}")


@dataclass(eq=False)
class StatementLine:
    label: str
    fact: Fact | None  # None for a heading, a blank or a dash
    is_heading: bool  # it has no figure or dash in any period
    place: int
    heading: str = ""  # the nearest above it
    name: str = ""  # its concept
    also: list[str] = field(default_factory=list)  # further concepts that this one figure gives
    share_of: str = ""  # the concept that it gives only together with other lines
    section: str = ""
    sign: int | None = None  # turns the printed figure into its natural sign; None until that is known
    addends: list[tuple["StatementLine", int]] = field(default_factory=list)
    totals: list[tuple["StatementLine", int]] = field(default_factory=list)  # those that it is an addend of
    meaning: str = ""  # its label or, for a total with no words of its own, the heading that it closes

    @property
    def terms(self) -> Terms:
        return [(self.fact, self.sign or 1)] if self.fact else []

    @property
    def is_bare_total(self) -> bool:
        return self.fact is not None and (not self.meaning or self.says("bare_total"))

    @property
    def leads(self) -> bool:
        """Whether it is a total that stands above its addends."""
        return bool(self.addends) and all(addend.place > self.place for addend, _ in self.addends)

    def says(self, cue: str) -> bool:
        return says(f"topics.cues.{cue}", self.meaning or self.label)

    def covered(self) -> list["StatementLine"]:
        """Its addends, and theirs in turn."""
        found = [addend for addend, _ in self.addends]
        for line in found:
            found += [addend for addend, _ in line.addends if addend not in found]
        return found


def printed_lines(
    statement: str, run: list[Section], currency: str | None
) -> Iterator[tuple[ScopedPeriod, list[StatementLine]]]:
    by_period: dict[ScopedPeriod, list[StatementLine]] = defaultdict(list)
    for section in run:
        rows, columns = rows_and_columns(section, money_only=False)
        labels = [_label(row) for row in rows]
        names = [concept(statement, label) for label in labels]
        nil = {row.index for row in section.rows if row.has_numbers and not row.label.endswith((":", "："))}
        for period, own in _columns(columns, statement != "balance_sheet", currency).items():
            lines = by_period[period]
            for row, label, name in zip(rows, labels, names, strict=True):
                facts = (row.facts[column.index] for column in own if column.index in row.facts)
                facts = (fact for fact in facts if fact.unit.kind != "ratio" or len(own) == 1)  # a share of revenue
                fact = next((fact for fact in facts if fact.scope == period.scope and not fact.duplicate_of), None)
                lines.append(StatementLine(label, fact, not row.facts and row.index not in nil, len(lines), name=name))
            _link(dict(zip(rows, lines[len(lines) - len(rows) :], strict=True)), {column.index for column in own})
    for period, lines in by_period.items():
        _read_headings(statement, lines)
        yield period, lines


def _label(row: Strip) -> str:
    """A bilingual statement has a label column for each language. Any other first column holds an account's code."""
    return " ".join(row.labels) if len(row.labels) > 1 and _WORD.search(row.labels[0]) else row.label


def concept(statement: str, label: str) -> str:
    """By the whole label, or else by what is left without "total" and such tails as ", less allowances of $5"."""
    names = f"topics.concepts.{statement}"
    if name := whole_name(names, label):
        return name
    if says("topics.cues.bracketed_loss", label):
        return whole_name(names, label.replace("(", "", 1).replace(")", "", 1)) or ""
    text = bare(label)
    core = words("topics.statement_padding").sub("", text)
    return (core != text and whole_name(names, core)) or ""


def _columns(columns: list[Strip], flow: bool, currency: str | None) -> dict[ScopedPeriod, list[Strip]]:
    """The columns that give each period whole: not its adjusted or current part, nor a translation into dollars."""
    found: dict[ScopedPeriod, list[Strip]] = defaultdict(list)
    for column in columns:
        amounts = [fact for fact in column.facts.values() if is_money(fact) or fact.unit.kind == "per_share"]
        periods = Counter(when(fact) for fact in amounts if fact.period_end and bool(fact.period_start) == flow)
        if periods and not says("topics.cues.other_column", *column.path):
            found[periods.most_common(1)[0][0]].append(column)
    for period, own in found.items():
        own = [c for c in own if any(fact.unit.currency == currency for fact in c.facts.values())] or own
        own = [column for column in own if column.path] or own  # note references may have no heading
        own = [column for column in own if says("topics.cues.group_column", *column.path)] or own  # beside segments
        whole = [column for column in own if says("topics.cues.whole_column", *column.path)]
        unqualified = [column for column in own if not says("topics.cues.partial_column", *column.path)]
        found[period] = [column for column in whole if column in unqualified] or whole or unqualified
    return {period: own for period, own in found.items() if own and not (flow and _are_rivals(own))}


def _are_rivals(columns: list[Strip]) -> bool:
    """Two columns with other figures for the report's own period: one is misread, as a quarter for a half-year."""
    first, *others = columns
    for other in others:
        shared = [(fact, other.facts[row]) for row, fact in first.facts.items() if row in other.facts]
        shared = [(one, two) for one, two in shared if one.unit.kind == two.unit.kind]
        ratios = [two.value / one.value for one, two in shared if one.value and two.value and not one.is_comparative]
        if sum(ratio != 1 for ratio in ratios) > len(first.facts) / 2 and not _is_one_rate(ratios):
            return True
    return False


def _is_one_rate(ratios: list[Decimal]) -> bool:
    """A translation into dollars, printed last, whose heading ran into its neighbour's."""
    usual = median(ratios)
    return len(ratios) > 1 and sum(abs(ratio / usual - 1) < RATE_SLACK for ratio in ratios) > MOST_LINES * len(ratios)


def _link(lines: dict[Strip, StatementLine], lanes: set[int]) -> None:
    """By the fullest sum of each row that holds in these columns."""
    by_index = {row.index: line for row, line in lines.items() if line.fact}
    for row, line in lines.items():
        sums = [
            found for found in row.sums if found.lanes & lanes and (found.kind != "identity" or len(found.signs) > 1)
        ]
        addends = [
            [(by_index[at], sign) for at, sign in each.signs.items() if sign and at in by_index] for each in sums
        ]
        fullest = max(addends, key=len, default=[])
        terms = [(addend.fact, sign) for addend, sign in fullest if addend.fact]
        if (
            line.fact
            and agree(terms, line.terms)
            and all(line is not addend and line not in addend.covered() for addend, _ in fullest)
        ):
            line.addends = sorted(fullest, key=lambda addend: addend[0].place)
        for addend, sign in line.addends:
            addend.totals.append((line, sign))


def _read_headings(statement: str, lines: list[StatementLine]) -> None:
    heading = ""
    for line in lines:
        line.heading, line.meaning = heading, line.label
        if line.is_heading:
            heading = line.label
        elif not line.name and statement == "balance_sheet" and says("topics.cues.only_trade", line.label):
            line.name = concept(statement, f"{bare(line.label)} {bare(heading).rpartition(' ')[2]}")
        closed = _heading_closed(line, lines) if line.is_bare_total else None
        if closed and not (statement == "balance_sheet" and opened_section(closed)):
            line.meaning, line.name = closed.label, closed.name


def opened_section(heading: StatementLine) -> str | None:
    """The section of the balance sheet that a heading opens."""
    return whole_name("topics.sections.balance_sheet", heading.label)


def _heading_closed(total: StatementLine, lines: list[StatementLine]) -> StatementLine | None:
    """The heading straight above the first of the lines that it adds up."""
    first = min((line.place for line in total.covered()), default=0)
    above = next((line for line in reversed(lines[:first]) if line.fact or line.is_heading), None)
    return above if above and above.is_heading else None


def named(lines: list[StatementLine], name: str) -> StatementLine | None:
    return next((line for line in lines if line.fact and (line.name == name or name in line.also)), None)


def keep_one_of_each(lines: list[StatementLine], *, by_words: bool = False) -> None:
    """Of the lines of one name, the first keeps it, unless a later one totals it, or says that it does."""
    kept: dict[str, StatementLine] = {}
    for line in lines:
        if not line.name or not line.fact:
            continue
        first = kept.setdefault(line.name, line)
        if first is line:
            continue
        is_outer = first in line.covered() or (by_words and line.says("whole_line") and not first.says("whole_line"))
        if is_outer and line.section == first.section:
            kept[line.name], first.name = line, ""
        else:
            line.name = ""
