"""Debt by instrument: the balance sheet's lines that bear interest, each split as finely as a note adds up to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.ageing import label_to_months
from finnote_pipeline.topics.anchored.search import Found, Printing, about, is_of, printings
from finnote_pipeline.topics.breakdown import (
    MEASURE,
    Breakdown,
    BreakdownLine,
    Terms,
    agree,
    amount,
    cell,
    positive,
    signed,
)
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, closest_name, says
from finnote_pipeline.topics.leaves import Signs, is_of_which
from finnote_pipeline.topics.lists import UNALLOCATED
from finnote_pipeline.topics.statements.balance_sheet import LIABILITIES
from finnote_pipeline.topics.statements.printed import concept
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, rows_and_columns
from finnote_pipeline.topics.tie_outs import Comparison, Figures

AMOUNT, CURRENT, RATE = "amount", "current_amount", "rate"
LEASES, UNSPECIFIED, CURRENT_PORTION = "leases", "unspecified", "current_portion"
ADJUSTMENTS, ACCRUED_INTEREST = "adjustments", "accrued_interest"
CURRENT_PARTS, PAYABLES = "current_portion_of_non_current_liabilities", "long_term_payables"
MAX_LINES = 7  # of the balance sheet, among which a note's total is sought
MOST_OWN_TOTAL = Decimal("1.3")  # times the debt found; the issuer's total may be at par, or have more leases
_WORDS = "topics.words.debt"


@dataclass(eq=False)
class _Balance:
    """A line of the balance sheet that is debt, or that may hold some."""

    line: BreakdownLine
    instrument: str | None  # None if only its note can tell
    is_mixed: bool = False  # as "Financial liabilities" and a UK company's creditors are

    @property
    def terms(self) -> Terms:
        return self.line.figures[MEASURE]

    @property
    def is_current(self) -> bool:
        return self.line.kind == "current_liabilities" or (
            self.line.kind == "liabilities" and says(f"{_WORDS}.short_term", self.line.label)
        )

    @property
    def is_mostly_debt(self) -> bool:
        """All of it counts, but what its note shows to be something else."""
        return self.line.name == CURRENT_PARTS or says(f"{_WORDS}.mostly_debt", self.line.label)

    @property
    def is_unclassified(self) -> bool:
        """A sheet in order of liquidity does not say how much of "Borrowings" is current."""
        return (
            self.line.kind == "liabilities" and not self.is_current and not says(f"{_WORDS}.long_term", self.line.label)
        )


def instrument(*path: str) -> str | None:
    """What kind of debt a label names, if any."""
    if not path or says(f"{_WORDS}.not_debt", path[-1]):
        return None
    return closest_name("topics.names.instruments", path)


def find_debt(topic: Topic, figures: Figures) -> Iterator[Found]:
    """A bank's funding is its trade, and no sum of its lines is comparable with another company's debt."""
    if figures.is_bank:
        return
    notes = about(topic, figures) + about(topic, figures, "prose")
    for period, sheet in figures.breakdowns["balance_sheet"].items():
        yield from _Splitter(topic, figures, notes, period, _balances(sheet, figures)).found()


def _balances(sheet: Breakdown, figures: Figures) -> list[_Balance]:
    found: dict[int, _Balance] = {}
    for number, line in enumerate(sheet.lines):
        if line.kind not in LIABILITIES or line.is_derived or is_of_which(Strip(0, (), (line.label,))):
            continue
        # A heading such as "Long-term debt" may stand over a line for each business.
        path = line.figures[MEASURE][0][0].row_path[-2:] if line.name == OTHER else ()
        kind = instrument(line.label) or instrument(*path)
        if says(f"{_WORDS}.bills", line.label) and line.kind != "non_current_liabilities":
            kind = "loans" if figures.profile.market == "us" else None  # elsewhere they are mostly trade bills
        if kind == LEASES and figures.has_operating_leases and not says("topics.names.leases.finance", line.label):
            continue
        if says(f"{_WORDS}.may_hold_debt", line.label) or (not kind and line.name == CURRENT_PARTS):
            found[number] = _Balance(line, None)
        elif not kind and line.kind != "liabilities" and says(f"{_WORDS}.mixed", line.label):
            found[number] = _Balance(line, None, is_mixed=True)
        elif kind and kind not in (ADJUSTMENTS, ACCRUED_INTEREST):  # they are debt only inside a line of debt
            found[number] = _Balance(line, kind)
    return [balance for balance in found.values() if balance.line.total_line not in found]


class _Splitter:
    """Splits one balance sheet's debt."""

    def __init__(
        self, topic: Topic, figures: Figures, tables: list[Section], period: ScopedPeriod, balances: list[_Balance]
    ) -> None:
        self.topic, self.figures, self.tables, self.period, self.balances = topic, figures, tables, period, balances
        self.debts = [balance for balance in balances if balance.instrument or balance.is_mixed]
        self.lines: dict[tuple[_Balance, ...], list[BreakdownLine]] = {}
        self.printed: dict[tuple[_Balance, ...], Printing] = {}  # where a note has the balances' sum
        self.parts: dict[_Balance, Terms] = {}  # where the notes print a balance only in parts

    def found(self) -> Iterator[Found]:
        for balance in self.balances:
            self._split((balance,))
        for size in range(2, len(self.debts) + 1 if len(self.debts) <= MAX_LINES else 0):
            for group in combinations(self.debts, size):
                self._split(group)
        self._drop_coincidences()
        self._split_current_parts()
        for balance in self.debts:
            if balance.is_current and balance.instrument and not self._is_printed(balance):
                self._split_by_sentences(balance)
        lines = []
        for balance in self.balances:
            group = next((split for split in self.lines if balance in split), ())
            if not group and (balance.instrument or balance.is_mostly_debt):
                lines.append(_line(balance, balance.line.label, balance.instrument, balance.terms))
            elif group and balance is group[0]:
                lines += self.lines[group]
        lines = self._without_trade_payables(lines)
        lines += self._current_part_elsewhere(lines)
        if any(balance.is_unclassified for balance in self.debts):
            for line in lines:
                del line.figures[CURRENT]
        breakdown, own_total = Breakdown(self.period, [], lines), self._own_total()
        if amount(own_total) > MOST_OWN_TOTAL * amount(breakdown.leaves(AMOUNT)):
            breakdown.totals[AMOUNT] = own_total  # a line of debt was not recognised, so the rest are withheld
        if lines:
            yield Found(breakdown, self._tie())

    def _split(self, group: tuple[_Balance, ...]) -> None:
        """A note of several balances together is taken if it splits one that has no note of its own."""
        is_needed = any(b.instrument != LEASES and not self._is_split(b) for b in group)
        is_free = all(set(split) <= set(group) or set(split).isdisjoint(group) for split in self.lines)
        if len(group) > 1 and not is_needed and all((balance,) in self.printed for balance in group):
            return
        own = self.figures.notes.by_name.get(group[0].line.name, []) if len(group) == 1 else []
        tables = [table for table in own if table.table.source == "table"] + self.tables * (group[0] in self.debts)
        for printing in self._printings(group, tables):
            self.printed.setdefault(group, printing)
            if printing.section.table.source == "prose":
                continue
            if is_needed and is_free and (lines := self._lines(group, printing, printing.section in own)) is not None:
                self.lines = {split: old for split, old in self.lines.items() if set(split).isdisjoint(group)}
                self.lines[group], self.printed[group] = lines, printing
                if lines or group[0].line.name != PAYABLES:  # whose first table may be only a summary
                    return

    def _printings(self, group: tuple[_Balance, ...], tables: list[Section]) -> Iterator[Printing]:
        """The mainland's note of 长期应付款 first sets 专项应付款 apart, and then lists only the rest."""
        for printing in printings(tables, [term for balance in group for term in balance.terms], self.period):
            yield printing
            for row in printing.leaves() if group[0].line.name == PAYABLES else ():
                if concept("balance_sheet", row.label) == PAYABLES:
                    yield from printings(tables, cell(row, printing.column), self.period)

    def _drop_coincidences(self) -> None:
        """A line such as "Other financial liabilities" may by chance equal an instrument of another line."""
        cells = {
            group: {fact.fact_id for line in lines for fact, _ in line.figures[AMOUNT]}
            for group, lines in self.lines.items()
        }
        taken = {fact_id for group, own in cells.items() if not group[0].is_mixed for fact_id in own}
        self.lines = {
            group: lines for group, lines in self.lines.items() if not (group[0].is_mixed and cells[group] & taken)
        }

    def _split_current_parts(self) -> None:
        """Where they have no note, the notes of the long-term lines may each deduct their part."""
        current = next((b for b in self.balances if self._lacks_current_parts(b)), None)
        if current is None:
            return
        own = [(p.section, group[0].instrument) for group, p in self.printed.items() if not group[0].is_current]
        others = [(table, instrument(table.table.context.note or "")) for table in self.tables]
        parts: dict[Decimal, BreakdownLine] = {}  # by size, as two tables may print one part
        for table, kind in own + others:
            for row in rows_and_columns(table)[0]:
                terms = [(fact, 1) for fact in row.facts.values() if is_of(fact, self.period)][-1:]
                if not amount(terms) or not says("topics.parts.current_part.row", row.label):
                    continue
                if amount(terms) < 0 or read_label(row.label).sign < 0:
                    parts.setdefault(abs(amount(terms)), _line(current, row.label, kind, positive(terms)))
        deducted = [term for line in parts.values() for term in line.figures[AMOUNT]]
        if deducted and agree(deducted, current.terms):
            self.lines[current,], self.parts[current] = list(parts.values()), deducted

    def _lacks_current_parts(self, balance: _Balance) -> bool:
        if balance.line.name == CURRENT_PARTS and not balance.instrument:
            return not self._is_split(balance)
        is_named = balance.is_current and says("topics.parts.current_part.row", balance.line.label)
        return is_named and balance.instrument not in (None, LEASES) and not self._is_printed(balance)

    def _split_by_sentences(self, balance: _Balance) -> None:
        """Short-term debt often has no table: "we had $4,209 million in commercial paper and $348 million in loans"."""
        stated = {
            fact.value: (fact, kind)
            for table in self.tables
            if table.table.source == "prose"
            for fact in table.facts.values()
            if fact.value and is_of(fact, self.period) and fact.decimals >= balance.terms[0][0].decimals
            if (kind := instrument(*fact.row_path)) not in (None, UNSPECIFIED) and fact.value < amount(balance.terms)
        }
        exact = [pair for pair in combinations(stated, 2) if sum(pair) == amount(balance.terms)]
        if len(exact) == 1:
            parts = [stated[value] for value in exact[0]]
            self.lines[balance,] = [_line(balance, fact.row_path[-1], kind, [(fact, 1)]) for fact, kind in parts]
            self.parts[balance] = [(fact, 1) for fact, _ in parts]

    def _is_split(self, balance: _Balance) -> bool:
        return any(balance in split for split in self.lines)

    def _is_printed(self, balance: _Balance) -> bool:
        return balance in self.parts or any(balance in group for group in self.printed)

    def _lines(self, group: tuple[_Balance, ...], printing: Printing, is_own_note: bool) -> list[BreakdownLine] | None:
        """None if the table splits the balances by something else, such as currency, maturity or movement."""
        leaves, first = printing.leaves(), group[0]
        # One year's instalment may equal such a line by chance.
        if not leaves and first.is_mixed and not any(map(label_to_months, printing.terms[0][0].column_path)):
            leaves = {printing.own_row: printing.sign}
        for row in leaves:
            is_bucket = label_to_months(row.label) and not says("topics.parts.current_part.row", row.label)
            if is_bucket or row.edge or not is_of(row.facts[printing.column], self.period):
                return None
        kinds = {row: instrument(*row.path) for row in leaves}
        if first.is_mixed or (not first.instrument and set(kinds.values()) <= {None, ADJUSTMENTS}):
            # Its swaps and hedges are derivatives.
            kinds = {row: None if kind == ADJUSTMENTS else kind for row, kind in kinds.items()}
        if len({balance.is_mixed for balance in group}) > 1:
            return None
        if first.instrument is None:
            leaves = _debts_among(first, leaves, kinds, printing.column)
        if first.is_mixed and not any(kinds.values()):
            return None
        if first.instrument and not is_own_note and sum(map(bool, kinds.values())) * 2 <= len(kinds):
            return None
        if not kinds:
            return None
        default = first.instrument if len({balance.instrument for balance in group}) == 1 else None
        lines = []
        for row, sign in leaves.items():
            kind = default if kinds[row] in (None, UNSPECIFIED) else kinds[row]
            line = _line(first, row.label, kind, cell(row, printing.column, sign), row.path)
            line.figures |= self._rate(printing, row)
            lines.append(line)
        return lines if len(group) == 1 else self._with_one_current_part(group, lines)

    def _with_one_current_part(
        self, group: tuple[_Balance, ...], lines: list[BreakdownLine]
    ) -> list[BreakdownLine] | None:
        """The note does not say which instruments are current, so one more line bears that part as a whole."""
        if all(balance.is_mixed for balance in group) and all(says(f"{_WORDS}.half", line.label) for line in lines):
            for line in lines:
                line.figures[CURRENT] = [] if says(f"{_WORDS}.long_term", line.label) else line.figures[AMOUNT]
            return lines
        current: Terms = []
        for balance in (balance for balance in group if balance.is_current):
            if balance.is_mixed and (balance,) not in self.lines:
                return None
            current += (
                [t for line in self.lines[balance,] for t in line.figures[AMOUNT]]
                if balance.is_mixed
                else balance.terms
            )
        for line in lines:
            line.figures[CURRENT], line.detail = [], "; ".join(dict.fromkeys(balance.line.label for balance in group))
        return [*lines, BreakdownLine(UNALLOCATED, "", {AMOUNT: [], CURRENT: current})] if current else lines

    def _rate(self, printing: Printing, row: Strip) -> dict[str, Terms]:
        facts = (printing.section.facts.get((row.index, column.index)) for column in printing.section.columns)
        rates = [
            fact
            for fact in facts
            if fact and fact.unit.kind == "ratio" and fact.period_end == self.period.end
            if says(f"{_WORDS}.rate", *fact.column_path)
        ]
        return {RATE: [(rates[0], 1)]} if rates else {}

    def _without_trade_payables(self, lines: list[BreakdownLine]) -> list[BreakdownLine]:
        """The current part of long-term payables is debt only where most of the rest is."""
        payables = next((b for b in self.balances if b.line.name == PAYABLES), None)
        debt = [
            term for line in lines for term in line.figures[AMOUNT] if payables and line.detail == payables.line.label
        ]
        if payables and 2 * amount(debt) > amount(payables.terms):
            return lines
        return [line for line in lines if line.name != UNSPECIFIED or not says(f"{_WORDS}.payables", line.label)]

    def _current_part_elsewhere(self, lines: list[BreakdownLine]) -> list[BreakdownLine]:
        """What a note deducts as current, and no current line has, stands among accrued expenses."""
        deducted = [term for line in lines if line.kind == CURRENT_PORTION for term in line.figures[AMOUNT]]
        current = [term for line in lines for term in line.figures[CURRENT]]
        if self.figures.profile.market == "cn" or amount(deducted) >= 0 or amount(current) >= -amount(deducted):
            return []
        terms, first = signed(deducted, -1), next(line for line in lines if line.kind == CURRENT_PORTION)
        return [BreakdownLine(first.name, first.label, {AMOUNT: terms, CURRENT: terms}, kind=CURRENT_PORTION)]

    def _tie(self) -> Comparison | None:
        """The notes must print every line of borrowings, alone or in a sum. Else their own total is compared."""
        needed = [b for b in self.balances if b.instrument not in (None, LEASES) or b.line.name == CURRENT_PARTS]
        needed += [b for b in self.balances if b.is_mixed and self._is_split(b)]
        needed = needed or [balance for balance in self.debts if balance.instrument]
        covered = [balance for balance in needed if balance in self.parts]
        total = [term for balance in covered for term in self.parts[balance]]
        for group, printing in sorted(self.printed.items(), key=lambda item: -len(item[0])):
            if set(group).isdisjoint(covered) and not set(group).isdisjoint(needed):
                covered += group
                total += printing.terms
        if not set(needed) <= set(covered):
            covered, total = needed, [] if covered else self._own_total()
        target = [term for balance in covered for term in balance.terms]
        return Comparison(self.topic.name, "balance_sheet", self.period, total, target, []) if total else None

    def _own_total(self) -> Terms:
        facts = (fact for table in self.tables for fact in table.facts.values() if is_of(fact, self.period))
        return [(fact, 1) for fact in facts if says(f"{_WORDS}.own_total", *fact.row_path[-1:])][:1]


def _debts_among(balance: _Balance, leaves: Signs, kinds: dict[Strip, str | None], column: int) -> Signs:
    """What is deducted from all of the lines, such as their current part, counts where most of them are debt."""
    deducted = [row for row, sign in leaves.items() if sign * row.value(column) < 0 and not kinds[row]]
    added = {row: abs(row.value(column)) for row in leaves if row not in deducted}
    is_debt = 2 * sum(size for row, size in added.items() if kinds[row]) > sum(added.values())
    return {
        row: sign
        for row, sign in leaves.items()
        if kinds[row]
        or (is_debt and row in deducted and says(f"{_WORDS}.deducted", row.label))
        or (balance.is_mostly_debt and not says(f"{_WORDS}.not_debt", row.label))
    }


def _line(balance: _Balance, label: str, kind: str | None, terms: Terms, path: tuple[str, ...] = ()) -> BreakdownLine:
    security = closest_name("topics.names.security", path or (label,)) or ""
    if security == CURRENT_PORTION and amount(terms) > 0:
        security = ""
    figures = {AMOUNT: terms, CURRENT: terms if balance.is_current else []}
    return BreakdownLine(kind or UNSPECIFIED, label, figures, kind=security, detail=balance.line.label)
