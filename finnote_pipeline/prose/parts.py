"""Follow a sentence into and out of the list of a total's parts."""

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.mentions import HiddenRow, Mention
from finnote_pipeline.prose.tokens import Kind, Text

HEAD_NOUN = 2  # characters at the end of a Chinese name


class PartsList:
    def __init__(self, text: Text, clauses: list[Clause]) -> None:
        self.text = text
        self.clauses = clauses
        self.total: list[Mention] = []  # the series whose parts are being listed
        self.is_first = False  # the clause gives the first of them
        self.is_itemised = False  # they are numbered or follow a colon, and semicolons part them
        self.is_detail = False  # the clause only says more of the part before it

    @property
    def parent(self) -> HiddenRow | None:
        return self.total[0].item if self.total and not self.is_detail else None

    def enter(self, clause: Clause, candidates: list[list[Mention]]) -> None:
        """Open a list at "of which", and close it where the sentence moves on."""
        folded, _, grammar = self.text
        before = folded[clause.before[0].start : clause.series[0].start] if clause.before else ""
        announces = clause.has(Kind.WHOLE_OF) or clause.has(Kind.PARTS)
        alike = [series for series in candidates if series[0].amount.quantity == clause.series[0].quantity]
        self.is_detail = bool(self.total) and self.is_itemised and not clause.has(Kind.STOP)
        self.is_first = announces and bool(alike) and not self.is_detail
        if self.is_first:
            self.total = self._choose_total(alike, before)
            self.is_itemised = self._is_itemised(clause, before)
            self.total[0].item.is_complete = clause.has(Kind.WHOLE_OF)
        elif self._moves_on(clause, before):
            self.total = []
        elif self.parent and grammar.remainder.search(before):
            self.parent.is_complete = True

    def _is_itemised(self, first: Clause, before: str) -> bool:
        amount = first.series[0]
        later = [c for c in self.clauses if c.series[0].start > amount.start and c.series[0].quantity != "ratio"]
        is_numbered = self.text.grammar.first_item.search(before) is not None
        return any(clause.has(Kind.STOP) for clause in (later if is_numbered else later[: ":" in before]))

    def _moves_on(self, clause: Clause, before: str) -> bool:
        if not self.is_itemised and (clause.has(Kind.STOP) or clause.has(Kind.CONTRAST)):
            return True
        return not self.is_detail and self.text.grammar.new_subject.search(before) is not None

    def _choose_total(self, candidates: list[list[Mention]], before: str) -> list[Mention]:
        """The last amount, unless the part is named like an earlier one: 借款…，抵押物…，其中一年内到期的借款."""
        if self.text.grammar.is_chinese:
            for series in reversed(candidates):
                if any(label[-HEAD_NOUN:] in before for label in series[0].item.path[-1:]):
                    return series
        return candidates[-1]
