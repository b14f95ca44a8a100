"""How well a fact answers a question.

Every word of the question must be found in the fact's labels, and the question must name the fact's own row and
column. What the question leaves unsaid about the fact's sections and note has a cost, and the cheapest fact is best.
"""

from typing import NamedTuple

from finnote_pipeline.language.vocabulary import CJK, words
from finnote_pipeline.questions.labelled_facts import LabelledFact
from finnote_pipeline.questions.terms import Terms, weight

UNEXPLAINED_TERM = 4.0
UNNAMED_LABEL = 4.0
PARTLY_NAMED_LABEL = 1.5
UNNAMED_SECTION = 0.8
UNNAMED_NOTE = 1.0
UNNAMED_HEADING = 0.8
BORROWED_WORDS = 1.3  # a part of the question is found only inside some longer text
NOT_A_TOTAL = 0.8
LATER_TOTAL = 0.8  # under one heading the whole comes first, and the tables of its parts follow
STATEMENTS = {"balance_sheet": -1.0, "income_statement": -1.0, "cash_flow": 0.2}  # the last repeats their labels
MOST_UNNAMED = 0.34  # of a label that still counts as named
SHORTEST_OVERLAP = 2
TELLING_OVERLAP = 4  # too long to be in a question by chance


class SharedTerms(NamedTuple):
    weight: int
    asked: range
    printed: range


class FactMatch(NamedTuple):
    cost: float
    entry: LabelledFact
    complete: bool  # the question and the fact explain each other, so that the fact may be given as the answer
    placed: bool = True  # it is in a primary statement, or the question names its note


class FactMatcher:
    def __init__(self, question: Terms, most_unnamed: float = MOST_UNNAMED) -> None:
        self.question, self.most_unnamed = question, most_unnamed
        self._asked = set(question.terms)
        self._overlaps: dict[Terms, list[SharedTerms]] = {}

    def match(self, entry: LabelledFact) -> FactMatch | None:
        """None if the fact has next to nothing to do with the question."""
        own = entry.subjects + entry.qualifiers
        labels = list(dict.fromkeys([*own, *entry.parents, entry.note, entry.heading, *entry.hints]))
        if not any(self._overlaps_with(label) for label in labels[: len(own) + len(entry.parents) + 2]):
            return None
        named, explains = self._share_out(labels)
        _credit_repeats(entry, named)
        unexplained = self.question.needed.difference(*explains.values())
        if 2 * len(unexplained) > len(self.question.needed):
            return None
        required = [group for group in (entry.subjects, entry.qualifiers) if group] or [[entry.note, entry.heading]]
        verdicts = [min(self._naming_cost(label, named[label]) for label in group) for group in required]
        borrowed = sum(
            bool(explains[label] & self.question.needed) and self._unmentioned(label) > 0
            for label in labels
            if label not in own and label.needed
        )
        cost = UNEXPLAINED_TERM * len(unexplained) + sum(cost for _, cost in verdicts) + BORROWED_WORDS * borrowed
        complete = not unexplained and not any(fails for fails, _ in verdicts)
        complete = complete and not self._names_another_row(entry, labels)
        complete = complete and not any(self._lends_the_meaning(label, explains[label]) for label in entry.hints)
        # Naming the row 一年内到期的长期借款 does not name the note 长期借款.
        in_row = any(set(entry.note.key) < set(row.key) for row in entry.subjects) and not explains[entry.note]
        placed = bool(entry.statement) or not (self._unmentioned(entry.note) or in_row)
        return FactMatch(cost + self._setting_cost(entry, explains), entry, complete, placed)

    def _lends_the_meaning(self, caption: Terms, explained: set[int]) -> bool:
        """A caption about buying "a 51% interest" does not make a row "Lease liabilities" the interest on them."""
        terms = [self.question.terms[at] for at in explained & self.question.needed]
        is_stray = len(terms) == 1 and self._unmentioned(caption) > 2 * MOST_UNNAMED
        return is_stray and words("ask.distinguishing").fullmatch(terms[0]) is not None

    def _names_another_row(self, entry: LabelledFact, labels: list[Terms]) -> bool:
        """管理费用 is a row of its own, though one heading of this row has 管理 and another 费用."""
        own = [set(overlap.asked) for label in labels for overlap in self._overlaps_with(label)]
        return any(
            not any(self.question.needed.intersection(overlap.asked) <= places for places in own)
            for row in entry.table_rows.difference(labels)
            for overlap in self._overlaps_with(row)
            if overlap.weight >= TELLING_OVERLAP and _is_whole(overlap, row)
        )

    def _naming_cost(self, label: Terms, named: set[int]) -> tuple[bool, float]:
        """Whether what the question leaves out of the label rules the fact out, and what it costs."""
        places = min(label.readings(), key=lambda places: len(places - named) / max(len(places), 1))
        said = {label.terms[at] for at in named if not CJK.match(label.terms[at]) and label.terms[at].isalpha()}
        missing = [label.terms[at] for at in sorted(places - named) if label.terms[at] not in said]
        if places and not missing:
            return False, 0.0
        share = len(missing) / len(places) if places else 1.0
        spelled = "".join(term if CJK.match(term) else f" {term} " for term in missing if term not in self._asked)
        changes_meaning = any(map(str.isdigit, missing)) or words("ask.distinguishing").search(spelled) is not None
        return share > self.most_unnamed or changes_meaning, PARTLY_NAMED_LABEL + UNNAMED_LABEL * share

    def _setting_cost(self, entry: LabelledFact, explains: dict[Terms, set[int]]) -> float:
        cost = NOT_A_TOTAL * (self.question.totalled and not entry.fact.is_total)
        cost += UNNAMED_SECTION * any(self._unmentioned(label) for label in entry.subjects) * (len(entry.subjects) > 1)
        sections = sum(min(1.0, 2 * self._unmentioned(label)) for label in entry.parents)
        if entry.statement:
            return cost + STATEMENTS.get(entry.statement, 0.0) + UNNAMED_SECTION * sections / 4
        heading_named = entry.heading != entry.note and (
            explains[entry.heading] or not self._unmentioned(entry.heading)
        )
        cost += UNNAMED_HEADING * (not entry.is_main and not heading_named)
        cost += LATER_TOTAL * (not entry.subjects and not entry.opens_heading)
        return cost + UNNAMED_SECTION * sections + UNNAMED_NOTE * min(1.0, 2 * self._unmentioned(entry.note))

    def _unmentioned(self, label: Terms) -> float:
        """The share of the label's terms that are nowhere in the question."""
        shares = [
            sum(label.terms[at] not in self._asked for at in places) / len(places)
            for places in label.readings()
            if places
        ]
        return min(shares, default=0.0)

    def _share_out(self, labels: list[Terms]) -> tuple[dict[Terms, set[int]], dict[Terms, set[int]]]:
        """Give each term of the question to one label, longest overlaps first: 其他应收款 does not name a row 其他.

        Returns, for each label, the places in it that are named, and the places in the question that it explains.
        """
        named: dict[Terms, set[int]] = {label: set() for label in labels}
        explains: dict[Terms, set[int]] = {label: set() for label in labels}
        taken: set[int] = set()
        overlaps = [(overlap, label) for label in labels for overlap in self._overlaps_with(label)]
        for overlap, label in sorted(overlaps, key=lambda pair: (not _is_whole(*pair), -pair[0].weight)):
            pairs = zip(overlap.asked, overlap.printed, strict=True)
            free = {asked: printed for asked, printed in pairs if asked not in taken and printed not in named[label]}
            if len(free) == len(overlap.asked) or weight(self.question.terms[at] for at in free) >= SHORTEST_OVERLAP:
                taken.update(free)
                explains[label].update(free)
                named[label].update(free.values())
        for label in labels:  # a column or a row may repeat the title of its note
            for other in labels:
                if label.key == other.key and other.needed <= named[other]:
                    named[label] |= label.needed
        return named, explains

    def _overlaps_with(self, label: Terms) -> list[SharedTerms]:
        if label not in self._overlaps:
            self._overlaps[label] = _common_runs(self.question.terms, label)
        return self._overlaps[label]


def _credit_repeats(entry: LabelledFact, named: dict[Terms, set[int]]) -> None:
    """People say once what a row and its column both print (提取盈余公积, 盈余公积), or a row takes from its note."""
    note = "".join(entry.note.key)
    for row in entry.subjects:
        printed = "".join(row.key)
        for column in entry.qualifiers:
            repeated = "".join(column.key)
            is_plain = CJK.match(repeated) and not words("ask.distinguishing").search(repeated)
            if is_plain and repeated in printed and row.needed <= named[row]:
                named[column] |= column.needed
        unsaid = sorted(row.needed - named[row])
        opening = "".join(row.key[: len(unsaid)])
        leads = unsaid == sorted(row.needed)[: len(unsaid)] and len(unsaid) >= TELLING_OVERLAP
        if leads and len(row.needed) - len(unsaid) >= TELLING_OVERLAP and opening in note:
            named[row] |= row.needed


def _is_whole(overlap: SharedTerms, label: Terms) -> bool:
    return any(places and places <= set(overlap.printed) for places in label.readings())


def _common_runs(asked: tuple[str, ...], label: Terms) -> list[SharedTerms]:
    printed, runs = label.terms, []
    for start, term in enumerate(asked):
        for at in (at for at, other in enumerate(printed) if other == term):
            if start and at and asked[start - 1] == printed[at - 1]:
                continue
            length = 1
            while (
                start + length < len(asked)
                and asked[start + length : start + length + 1] == printed[at + length : at + length + 1]
            ):
                length += 1
            run = SharedTerms(
                weight(asked[start : start + length]), range(start, start + length), range(at, at + length)
            )
            if run.weight >= SHORTEST_OVERLAP or _is_whole(run, label):
                runs.append(run)
    return runs
