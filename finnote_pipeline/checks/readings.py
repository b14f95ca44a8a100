"""Search the few readings of a sum that its layout allows.

Costs and evidence are in bits: a reading that costs n was one of about 2**n tried, and a lane that gives
evidence n would have held by chance once in about 2**n.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from finnote_pipeline.checks.lines import SumLine

Signs = tuple[int, ...]
DROP, TURN = 0, 2
LANES_GLANCED_AT = 5  # a sample of a wide table's lanes rules out most readings
MAX_COST_FOR_PAIRS = 2  # two changes at once are tried only on a reading that is otherwise likely


class Strength(IntEnum):
    POSSIBLE = 0  # the layout allows a sum here
    IMPLIED = 1  # the layout suggests one
    RULED = 2  # the words of a total and a rule or bold type agree; nine in ten of these are sums
    STATED = 3  # the label says so, and it fails if no reading holds


class SumReading(NamedTuple):
    cost: int
    signs: Signs  # for the claim's first lines; 0 leaves one out


class Change(NamedTuple):
    """A departure from a reading: some lines turn their sign, drop out or come in."""

    cost: int
    places: tuple[int, ...]  # ascending
    action: int  # DROP, TURN, or the sign with which lines that were out come in


@dataclass(slots=True)
class Claim:
    """That a line is the sum of the first few of some others."""

    kind: str
    strength: Strength
    total: SumLine
    lines: list[SumLine]  # nearest first
    extents: list[tuple[int, int]]  # cost and number of lines; the first is what the layout says
    schemes: list[SumReading]  # signs for all the lines; the first is what the labels say
    changes: list[Change] = field(default_factory=list)
    blank_is_zero: bool = False
    skipped: frozenset[int] = frozenset()  # lanes that it does not apply to
    is_list: bool = False  # the layout sets the lines under the total, though perhaps not all of its parts
    copies_count: bool = False  # a total that merely repeats one line is evidence too

    @property
    def is_called_for(self) -> bool:
        """Whether it is not stated, but the total's words and its style or place both speak for it."""
        if self.strength is Strength.IMPLIED:
            total = self.total
            return total.label.role != "item" and (total.under_rule or total.bold or total.label.is_named_total)
        return self.strength is Strength.RULED

    @property
    def default(self) -> SumReading:
        return SumReading(0, self.schemes[0].signs[: self.extents[0][1]])


def could_add_up(total: SumLine, lines: list[SumLine], skipped: frozenset[int]) -> bool:
    """A quick test that spares most lines a claim: whether the first few lines come to the total in some lane."""
    lanes = [(lane, amount) for lane, amount in total.printed.items() if amount.value and lane not in skipped]
    for lane, (target, slack, _, _) in lanes[:: 1 + len(lanes) // LANES_GLANCED_AT]:
        plain = said = meant = target
        for line in lines:
            if (amount := line.amounts.get(lane)) and not line.memo:
                value, label = amount.value, line.label
                slack += amount.slack
                plain -= value
                said -= -value if label.sign < 0 else value
                meant -= -value if label.sign < 0 or (label.deducts and not label.sign) else value
                if -slack <= plain <= slack or -slack <= said <= slack or -slack <= meant <= slack:
                    return True
    return False


def solve(claim: Claim, lane: int) -> SumReading | None:
    """The cheapest reading that holds in one lane."""
    total = claim.total.printed.get(lane)
    target, own_slack = (total.value, total.slack) if total else (0, 0)
    amounts = [line.amounts.get(lane) for line in claim.lines]
    values = [amount.value if amount else 0 for amount in amounts]
    slacks = [amount.slack if amount else 0 for amount in amounts]
    widest = list(accumulate(slacks, initial=own_slack))

    def holds(signs: Signs) -> bool:
        members = [place for place, sign in enumerate(signs) if sign and slacks[place]]
        gap = target - sum(values[place] * signs[place] for place in members)
        return bool(members) and abs(gap) <= own_slack + sum(slacks[place] for place in members)

    gaps = []
    for scheme in claim.schemes:
        sums = list(accumulate(map(mul, values, scheme.signs), initial=0))
        gaps.append([(scheme.cost + cost, count, target - sums[count]) for cost, count in claim.extents])
    found = [
        SumReading(cost, scheme.signs[:count])
        for scheme, its_gaps in zip(claim.schemes, gaps, strict=True)
        for cost, count, gap in its_gaps
        if abs(gap) <= widest[count] and holds(scheme.signs[:count])
    ]
    if not found and claim.changes:
        for scheme, its_gaps in zip(claim.schemes, gaps, strict=True):
            changed = _changed(claim.changes, scheme.signs, values, its_gaps, widest)
            found += [reading for reading in changed if holds(reading.signs)]
    return min(found, key=lambda reading: reading.cost, default=None)


def _changed(
    changes: list[Change], signs: Signs, values: list[int], gaps: list[tuple[int, int, int]], slacks: list[int]
) -> Iterator[SumReading]:
    """The readings, one or two changes away, that close a gap."""
    effects = [(effect, change) for change in changes if (effect := _effect(change, signs, values))]
    if not effects:
        return
    effects.sort()
    sizes = [effect for effect, _ in effects]

    def closing(gap: int, count: int) -> Iterator[Change]:
        at = bisect_left(sizes, gap - slacks[count])
        while at < len(sizes) and sizes[at] <= gap + slacks[count]:
            if effects[at][1].places[-1] < count:
                yield effects[at][1]
            at += 1

    reach = 2 * max(-sizes[0], sizes[-1])
    for cost, count, gap in gaps:
        if abs(gap) > reach + slacks[count]:
            continue
        for change in closing(gap, count):
            yield SumReading(cost + change.cost, _apply(signs[:count], change))
        if cost > gaps[0][0] + MAX_COST_FOR_PAIRS:
            continue
        for effect, first in effects:
            if first.places[-1] >= count:
                continue
            for second in closing(gap - effect, count):
                if first.places[-1] < second.places[0]:
                    yield SumReading(cost + first.cost + second.cost, _apply(_apply(signs[:count], first), second))


def _effect(change: Change, signs: Signs, values: list[int]) -> int:
    if change.action != TURN:
        return sum([values[at] * (change.action - signs[at]) for at in change.places])
    (at,) = change.places
    # Reports print deductions without a minus, but never additions with one.
    return 0 if signs[at] > 0 >= values[at] else -2 * values[at] * signs[at]


def _new_sign(sign: int, change: Change) -> int:
    return -sign if change.action == TURN else change.action


def _apply(signs: Signs, change: Change) -> Signs:
    return tuple(_new_sign(sign, change) if at in change.places else sign for at, sign in enumerate(signs))
