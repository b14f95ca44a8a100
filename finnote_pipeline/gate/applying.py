"""Apply a report's decisions to what the engine extracts today."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from finnote_pipeline.gate.decisions import Anchor, Decision, anchor_of, in_force, meaning_of, without_withdrawn
from finnote_pipeline.gate.verdict import Reviewed
from finnote_pipeline.language.figures import compact
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.fact import Extraction, Fact, ReviewItem

Corrector = Callable[[Extraction, dict[str, list[Decision]]], Extraction]  # takes the corrections by fact id


@dataclass
class _History:
    """What stands of the decisions on one number."""

    anchor: Anchor  # of the verdict, or without one of the last correction
    corrections: list[Decision] = field(default_factory=list)
    verdict: Decision | None = None

    def add(self, decision: Decision, anchor: Anchor) -> None:
        if decision.action == "correct":
            self.corrections.append(decision)
            # A new unit or period says nothing for digits that were rejected. A typed figure takes their place.
            if decision.correction and decision.correction.figure is not None:
                self.verdict = None
        elif decision.action == "undo":
            self.corrections, self.verdict = [], None
        else:
            self.verdict = decision
        if self.verdict in (None, decision):
            self.anchor = anchor

    @property
    def last(self) -> Decision | None:
        return self.verdict or next(reversed(self.corrections), None)


class PrintedFacts:
    """A report's facts by their place and print."""

    def __init__(self, facts: list[Fact]) -> None:
        self._by_print: dict[tuple[int, str], list[Fact]] = defaultdict(list)
        for fact in facts:
            self._by_print[fact.page, compact(fact.raw_text)].append(fact)

    def at(self, anchor: Anchor) -> list[Fact]:
        same_print = self._by_print[anchor.page, compact(anchor.printed)]
        return [fact for fact in same_print if _same_place(fact.box, anchor.box)]

    def find(self, anchor: Anchor) -> Fact | None:
        """The only fact with this text at this place. Between two, nothing is guessed."""
        near = self.at(anchor)
        if len(near) > 1:
            near = [fact for fact in near if anchor_of(fact).box == anchor.box]
        return near[0] if len(near) == 1 else None


def apply_decisions(extraction: Extraction, decisions: list[Decision], correct_facts: Corrector) -> Reviewed:
    if not (decisions := without_withdrawn(decisions)):
        return Reviewed(extraction)
    histories, lost = _histories(extraction.facts, decisions)
    corrections = {fact_id: history.corrections for fact_id, history in histories.items() if history.corrections}
    if corrections:
        extraction = correct_facts(extraction, corrections)
    facts = {fact.fact_id: fact for fact in extraction.facts}
    accepted, rejected = _typed_and_in_no_sum(extraction, corrections), {}
    lapsed = [_lapse(history, "it is no longer read at that place with that text") for history in lost]
    for fact_id, history in histories.items():
        if history.verdict is None:
            continue
        if history.verdict.action == "reject":
            rejected[fact_id] = f"rejected by {history.verdict.reviewer}: {history.verdict.reason}"
        elif meaning_of(facts[fact_id]) == history.anchor.meaning:
            accepted.add(fact_id)
            facts[fact_id] = with_remark(facts[fact_id], "accepted", history.verdict)
        else:
            lapsed.append(_lapse(history, "its value, unit, period or scope is now read differently", facts[fact_id]))
    rejected |= _successors_of_rejected(extraction.facts, lost, histories)
    extraction = replace(extraction, facts=list(facts.values()), review_items=extraction.review_items + lapsed)
    settled = frozenset(item for decision in in_force(decisions) for item in decision.items)
    chosen_at = max((each.decided_at for each in in_force(decisions) if each.action == "choose"), default=None)
    return Reviewed(extraction, frozenset(accepted - rejected.keys()), rejected, settled, chosen_at)


def with_remark(fact: Fact, done: str, decision: Decision) -> Fact:
    remark = f"{done} by {decision.reviewer}: {decision.reason}"
    return replace(fact, evidence=f"{fact.evidence}; {remark}" if fact.evidence else remark)


def _histories(facts: list[Fact], decisions: list[Decision]) -> tuple[dict[str, _History], list[_History]]:
    """By fact id, and then those whose number is not found."""
    printed = PrintedFacts(facts)
    found: dict[str, _History] = {}
    lost: dict[tuple[int, Box, str], _History] = {}
    for decision in decisions:
        for anchor in decision.anchors:
            match = printed.find(anchor)
            if match:
                history = found.setdefault(match.fact_id, _History(anchor))
            else:
                history = lost.setdefault((anchor.page, anchor.box, anchor.printed), _History(anchor))
            history.add(decision, anchor)
    return found, [history for history in lost.values() if history.last]


def _same_place(one: Box, other: Box) -> bool:
    """Another version may box the number where this one boxed its cell."""
    return one.contains(*other.centre) or other.contains(*one.centre)


def _typed_and_in_no_sum(extraction: Extraction, corrections: dict[str, list[Decision]]) -> set[str]:
    """A figure that a reviewer typed answers to its sums. With none, it stands on the reviewer's word."""
    summed = {fact_id for check in extraction.checks if not check.advisory for fact_id in check.members}
    doubted = {fact.fact_id for fact in extraction.facts if fact.doubt}
    return {
        fact_id
        for fact_id, decisions in corrections.items()
        if any(decision.correction and decision.correction.figure is not None for decision in decisions)
    }.difference(summed, doubted)


def _successors_of_rejected(facts: list[Fact], lost: list[_History], decided: dict[str, _History]) -> dict[str, str]:
    """Where the rejected figure is still read but cannot be told from its neighbour, both stay back."""
    return {
        fact.fact_id: f"may be the number that {history.verdict.reviewer} rejected: {history.verdict.reason}"
        for history in lost
        if history.verdict and history.verdict.action == "reject"
        for fact in facts
        if fact.page == history.anchor.page and fact.fact_id not in decided
        if fact.value == history.anchor.meaning.value and _same_place(fact.box, history.anchor.box)
    }


def _lapse(history: _History, why: str, fact: Fact | None = None) -> ReviewItem:
    last, anchor = history.last, history.anchor
    assert last is not None
    message = f"{last.reviewer}'s decision to {last.action} {anchor.printed} ({last.reason}) is not applied: {why}"
    return ReviewItem("decision_lapsed", message, anchor.page, *((fact.table_id, fact.fact_id) if fact else ()))
