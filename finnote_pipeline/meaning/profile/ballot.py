"""Weigh the witnesses for each field of a profile, so that no single match decides."""

from collections import defaultdict
from collections.abc import Iterable
from math import log2

from finnote_pipeline.model.profile import Witness

MAX_WORDS = 120  # characters of a witness that are kept
KEPT_FOR_A_FIELD = 8
CLOSE_RUN = 0.8  # of the winner's weight
STRONG = 4.0  # a statement's headings or a cover; mere frequency in the text weighs less


class Ballot:
    def __init__(self) -> None:
        self._witnesses: dict[str, list[Witness]] = defaultdict(list)

    def add(self, field: str, value: object, place: str, page: int | None, words: str, weight: float) -> None:
        self._witnesses[field].append(Witness(field, str(value), place, page, words[:MAX_WORDS], weight))

    def of(self, field: str) -> list[Witness]:
        return self._witnesses[field]

    def ranking(self, field: str) -> list[tuple[str, float]]:
        """Each value and its weight. A place that repeats itself, as a running head does, adds less each time."""
        by_place: dict[tuple[str, str], list[float]] = defaultdict(list)
        for witness in self._witnesses[field]:
            by_place[witness.value, witness.place].append(witness.weight)
        totals: dict[str, float] = defaultdict(float)
        for (value, _), weights in by_place.items():
            totals[value] += max(weights) * (1 + min(log2(sum(weights) / max(weights)), 3) / 3)
        return sorted(totals.items(), key=lambda item: -item[1])

    def winner(self, field: str, at_least: float = 0) -> str | None:
        return next((value for value, weight in self.ranking(field)[:1] if weight >= at_least), None)

    def dispute(self, field: str) -> str | None:
        """Why no value prevails, if two have strong witnesses of about one weight."""
        ranked = self.ranking(field)[:2]
        if len(ranked) < 2 or ranked[1][1] < max(STRONG, CLOSE_RUN * ranked[0][1]):
            return None
        one, other = (self.best(field, value) for value, _ in ranked)
        name = field.replace("_", " ")
        return f"its {name} is {one.value} by page {one.page}, but {other.value} by page {other.page}"

    def best(self, field: str, value: str) -> Witness:
        return max((each for each in self._witnesses[field] if each.value == value), key=lambda each: each.weight)

    def evidence(self) -> Iterable[Witness]:
        """The weightiest witness of each place, for the values that won and those that came next."""
        for witnesses in self._witnesses.values():
            by_weight = sorted(witnesses, key=lambda witness: -witness.weight)
            first = {(witness.value, witness.place): witness for witness in reversed(by_weight)}
            yield from sorted(first.values(), key=lambda witness: -witness.weight)[:KEPT_FOR_A_FIELD]
