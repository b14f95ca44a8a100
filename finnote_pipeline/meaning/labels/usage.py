"""How this report's own statements word and head their figures. Its notes follow them, whoever the issuer is."""

from collections import defaultdict
from decimal import Decimal

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.meaning.repeats import digits_of, printed_size
from finnote_pipeline.model.fact import Fact

TELLING_DIGITS = 3  # shorter figures recur by chance


class StatementUsage:
    """Each answer names the statements that have the thing, in one word."""

    def __init__(self) -> None:
        self._statements: dict[tuple[str, str | Decimal], set[str]] = defaultdict(set)
        self.heads_money = False  # each column of money has its own £'000

    def add(self, statement: str, facts: list[Fact]) -> None:
        amounts = [fact for fact in facts if fact.unit.is_money]
        self.heads_money |= any(fact.basis.currency == "column" for fact in amounts)
        for label in map(read_label, {fact.row_path[-1] for fact in amounts if fact.row_path}):
            if label.role not in ("total", "subtotal", "blank") and label.subject:
                self._statements["label", label.subject].add(statement)
        for path in {fact.column_path for fact in amounts}:
            self._statements["dating", dating_of(path)].add(statement)
        for fact in amounts:
            if len(digits_of(fact)) >= TELLING_DIGITS:
                self._statements["figure", printed_size(fact)].add(statement)

    def of_label(self, label: str) -> str:
        return self._find("label", read_label(label).subject)

    def of_dating(self, headings: tuple[str, ...]) -> str:
        return self._find("dating", dating_of(headings))

    def of_figure(self, size: Decimal) -> str:
        return self._find("figure", size)

    def _find(self, kind: str, thing: str | Decimal) -> str:
        return "+".join(sorted(self._statements.get((kind, thing), ())))


def dating_of(headings: tuple[str, ...]) -> str:
    """A report that heads its balances "31.12.2024" and its flows "2024" tells them apart by that alone."""
    time = read_time(" ".join(headings))
    return f"{'day' if time.dates else 'year' if time.years else 'none'}:{time.nature}"
