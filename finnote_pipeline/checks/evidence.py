"""Choose a claim's reading from the evidence of all its lanes, and say which lanes it may judge.

A sum that no label states is believed because it holds elsewhere. So it vouches for a lane only if it would
still be believed with that lane wrong: otherwise an altered number would turn it into no check at all.
"""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from math import gcd
from typing import NamedTuple

from finnote_pipeline.checks.lines import ExactAmount, SumLine
from finnote_pipeline.checks.readings import DROP, TURN, Change, Claim, Strength, SumReading, solve

# The bits of evidence that a reading needs beyond its cost.
MARGIN = {Strength.STATED: 0, Strength.RULED: 2, Strength.IMPLIED: 6, Strength.POSSIBLE: 11}
DEPARTURE_MARGIN = 3  # for another reading than the labels give
OWN_READING_MARGIN = 6  # for a lane that needs another reading than the rest
MAX_TRANSFER_ADDENDS = 3  # a transfer between a few columns leaves their total blank
SLIP_COST = 5  # there are some dozens of ways to miss by one digit
SLIP_OVER_SLACK = 20
SLIP_MARGIN = 4  # the least evidence for a sum that holds in no lane
NEARNESS_COST = 2  # a total that is no sum of its lines is often of their size
FREE_DROP_COST = 6
PLAIN_COST = 2  # a stated total needs no evidence for a reading so near its labels
LANES_SEARCHED = 2  # one wrong number spoils one lane, so a sum that neither of two shows is not there


class Trial(NamedTuple):
    """One reading in one lane."""

    holds: bool
    bits: int  # the evidence if it holds, and otherwise how far it misses
    addends: list[tuple[ExactAmount, int]]
    slip: int = 0  # the evidence that it would hold but for wrong digits


@dataclass(slots=True)
class Finding:
    """A claim that is stated, or that the numbers bear out."""

    claim: Claim
    reading: SumReading
    judged: dict[int, Trial]  # the lanes that make a check
    held: list[int]
    own: dict[int, SumReading] = field(default_factory=dict)  # the lanes that hold by another reading

    def lanes_by_reading(self) -> dict[SumReading, list[int]]:
        """The lanes in which each reading holds."""
        lanes = {self.reading: self.held}
        for lane, reading in self.own.items():
            lanes.setdefault(reading, []).append(lane)
        return lanes

    @property
    def members(self) -> list[tuple[SumLine, int]]:
        return [(line, sign) for line, sign in zip(self.claim.lines, self.reading.signs, strict=False) if sign]

    def suspects(self) -> list[SumLine]:
        """Lines left out that no holding lane speaks against: the wrong number may be in one of them."""
        signs = self.reading.signs
        reach = max(count for _, count in self.claim.extents)
        lines = []
        for place, line in enumerate(self.claim.lines[:reach]):
            excluded = any(lane in line.amounts and line.amounts[lane].value for lane in self.held)
            if excluded and place >= len(signs):
                break
            if not excluded and not (place < len(signs) and signs[place]):
                lines.append(line)
        return lines


def judge(claim: Claim) -> Finding | None:
    tried = _search(claim, _lanes(claim))
    if claim.strength is Strength.STATED:
        _search_freely(claim, tried)
    credible = [reading for reading in tried if _is_credible(claim, reading, tried)]
    if not credible:
        return _with_wrong_digits(claim, tried) or _as_suggested(claim, tried)
    reading = max(credible, key=lambda reading: _merit(claim, reading, tried[reading]))
    reading = next((other for other in credible if _is_bypassed(claim, other, reading, tried[other])), reading)
    trials = tried[reading]
    held = [lane for lane, trial in trials.items() if trial.holds]
    others = _own_readings(claim, reading, held, tried)
    own = {lane: tried[other][lane] for lane, other in others.items()}
    if claim.strength is Strength.STATED:
        return Finding(claim, reading, trials | own, held, others)
    failed = {lane: trial for lane, trial in trials.items() if not trial.holds and lane not in own}
    slipped = sum(trial.slip > 0 for trial in failed.values())
    if not _is_believed(max(claim.strength, Strength.IMPLIED), len(held) + len(own) + slipped, len(failed) - slipped):
        return None
    if claim.strength is Strength.POSSIBLE and _is_partial(claim, reading):
        return Finding(claim, reading, {}, held)
    # One part may be the whole in one year only. Several that add up to it in one lane are all the parts there are.
    is_whole = claim.is_list and all(sum(bool(a.value) for a, _ in trials[lane].addends) > 1 for lane in held)
    strength = max(claim.strength, Strength.IMPLIED) if is_whole else claim.strength
    judged = _failures(strength, failed, len(held))
    if _is_believed(strength, len(held) - 1, len(failed) + 1):
        judged |= {lane: trials[lane] for lane in _spare_lanes(claim, reading, tried)} | own
    return Finding(claim, reading, judged, held, others)


def _is_bypassed(claim: Claim, likelier: SumReading, other: SumReading, trials: dict[int, Trial]) -> bool:
    """Whether another reading goes round lines that a likelier one is shown to need.

    Total liabilities and equity also equal total assets. That must not excuse a wrong liability.
    """
    held = [lane for lane, trial in trials.items() if trial.holds and trial.bits]
    if claim.kind == "roll_forward":  # items of one table roll in different ways, as bonds do with their interest
        return False
    if likelier.cost >= other.cost or len(trials) - sum(trial.holds for trial in trials.values()) > 1:
        return False
    signs = zip_longest(claim.lines, likelier.signs, other.signs)
    skipped = [line for line, own, others in signs if own and not others]
    return any(line.amounts[lane].value for line in skipped for lane in held if lane in line.amounts)


def _spare_lanes(claim: Claim, reading: SumReading, tried: dict[SumReading, dict[int, Trial]]) -> list[int]:
    """The holding lanes without which the reading would be credible still."""
    trials, default = tried[reading], tried.get(claim.default) if reading.cost else None
    spare = _bits(trials) - reading.cost - MARGIN[claim.strength]
    lanes = [lane for lane, trial in trials.items() if trial.holds and trial.bits <= spare]
    if default is None:
        return lanes
    spare = _gain(trials, default) - reading.cost - DEPARTURE_MARGIN
    return [lane for lane in lanes if _gain({lane: trials[lane]}, default) <= spare]


def _failures(strength: Strength, failed: dict[int, Trial], held: int) -> dict[int, Trial]:
    """The lanes that fail a sum which no label states: all that miss if it is believed, else those with a slip."""
    slipped = {lane: trial for lane, trial in failed.items() if trial.slip}
    if _is_believed(strength, held + len(slipped), len(failed) - len(slipped)):
        return failed
    return slipped if len(slipped) == len(failed) else {}


def _with_wrong_digits(claim: Claim, tried: dict[SumReading, dict[int, Trial]]) -> Finding | None:
    """A sum that misses by a digit or so, in one lane or in all, is a sum with wrong numbers in it."""
    for reading, trials in tried.items():
        failed = {lane: trial for lane, trial in trials.items() if not trial.holds}
        # Two lines of round figures differ by one digit in lane after lane, so a mere copy may slip in one only.
        slips = sum(trial.slip for trial in failed.values() if len(trial.addends) > 1 or len(failed) == 1)
        if slips and slips + _bits(trials) >= reading.cost + max(MARGIN[claim.strength], SLIP_MARGIN):
            held = [lane for lane in trials if lane not in failed]
            if judged := _failures(claim.strength, failed, len(held)):
                return Finding(claim, reading, judged, held)
    return None


def _as_suggested(claim: Claim, tried: dict[SumReading, dict[int, Trial]]) -> Finding | None:
    """Small or round numbers prove too little for a check, but enough to take the layout at its word."""
    trials = tried.get(claim.default, {})
    if _all_hold(trials) and any(amount.value for trial in trials.values() for amount, _ in trial.addends):
        return Finding(claim, claim.default, {}, list(trials))
    return None


def _all_hold(trials: dict[int, Trial]) -> bool:
    return bool(trials) and all(trial.holds for trial in trials.values())


def _is_partial(claim: Claim, reading: SumReading) -> bool:
    """Whether the supposed total is blank in a lane where its addends are not."""
    members = [line for line, sign in zip(claim.lines, reading.signs, strict=False) if sign]
    lanes = {lane for line in members for lane, amount in line.printed.items() if amount.value}
    return not lanes <= claim.total.printed.keys()


def _is_plainly_so(claim: Claim, reading: SumReading, trials: dict[int, Trial]) -> bool:
    return claim.strength is Strength.STATED and reading.cost <= PLAIN_COST and _all_hold(trials)


def _merit(claim: Claim, reading: SumReading, trials: dict[int, Trial]) -> tuple[bool, int]:
    covers = _is_plainly_so(claim, reading, trials) and trials.keys() >= claim.total.printed.keys() - claim.skipped
    return covers, _bits(trials) - reading.cost


def _is_credible(claim: Claim, reading: SumReading, tried: dict[SumReading, dict[int, Trial]]) -> bool:
    trials = tried[reading]
    if _is_plainly_so(claim, reading, trials):
        return True
    if _bits(trials) < reading.cost + MARGIN[claim.strength]:
        return False
    default = tried.get(claim.default)
    return not reading.cost or default is None or _gain(trials, default) >= reading.cost + DEPARTURE_MARGIN


def _gain(trials: dict[int, Trial], others: dict[int, Trial]) -> int:
    """The evidence for one reading over another. Among small items, some change will close any small gap."""
    gain = 0
    for lane, trial in trials.items():
        other = others.get(lane)
        if trial.holds and not (other and other.holds):
            gain += other.bits if other else trial.bits
    return gain


def _is_believed(strength: Strength, held: int, failed: int) -> bool:
    if strength is Strength.POSSIBLE:
        return held >= 2 and failed <= 1
    return held >= max(failed, 1)


def _lanes(claim: Claim) -> list[int]:
    lanes = list(claim.total.printed)
    if claim.blank_is_zero:
        lanes += sorted({lane for line in claim.lines for lane in line.amounts}.difference(lanes))
    return [lane for lane in lanes if lane not in claim.skipped]


def _search(claim: Claim, lanes: list[int]) -> dict[SumReading, dict[int, Trial]]:
    """The default reading, and the cheapest one for each lane that is still open, each tried in all lanes."""
    default = claim.default
    tried = {default: try_reading(claim, default, lanes)} if claim.strength else {}
    settled = {lane for trials in tried.values() for lane, trial in trials.items() if trial.holds}
    waiting = [
        lane
        for lane in lanes
        if lane not in settled and (lane in claim.total.printed or lane in tried.get(default, ()))
    ]
    waiting.sort(key=lambda lane: -sum(lane in line.amounts for line in claim.lines))
    missed: list[int] = []
    for lane in waiting:
        if lane not in settled and not _settle(claim, lane, lanes, tried, settled):
            missed.append(lane)
            if len(missed) >= LANES_SEARCHED and not settled and claim.strength is not Strength.STATED:
                break
    if len(tried) > 1:  # what simpler lanes have taught may now settle the fuller ones
        for lane in reversed(missed):
            if lane not in settled:
                _settle(claim, lane, lanes, tried, settled)
    return tried


def _search_freely(claim: Claim, tried: dict[SumReading, dict[int, Trial]]) -> None:
    """Where a total misses in several lanes, any line may turn out to be a memo, or a deduction, in all of them."""
    default = tried[claim.default]
    missed = [lane for lane in default if not any(lane in trials and trials[lane].holds for trials in tried.values())]
    if len(missed) < 2:
        return
    places = range(min(len(claim.lines), claim.extents[0][1]))
    changes = [Change(FREE_DROP_COST, (at,), action) for at in places for action in (DROP, TURN)]
    free = replace(claim, changes=changes, schemes=claim.schemes[:1], extents=claim.extents[:1])
    if (reading := solve(free, missed[0])) and _all_hold(trials := try_reading(claim, reading, list(default))):
        tried[reading] = trials


def _settle(
    claim: Claim, lane: int, lanes: list[int], tried: dict[SumReading, dict[int, Trial]], settled: set[int]
) -> bool:
    """Look for a lane's reading: first near the best one so far, then from the start."""
    best = max(tried, key=lambda reading: _bits(tried[reading]) - reading.cost, default=None)
    reading = None
    if best and best.cost:
        signs = best.signs + claim.schemes[0].signs[len(best.signs) :]
        further = [(cost, count) for cost, count in claim.extents if count > len(best.signs)]
        near = replace(claim, schemes=[SumReading(best.cost, signs)], extents=[(0, len(best.signs)), *further])
        reading = solve(near, lane)
    reading = reading or solve(claim, lane)
    if reading and reading not in tried:
        tried[reading] = try_reading(claim, reading, lanes)
        settled.update(lane for lane, trial in tried[reading].items() if trial.holds)
    return reading is not None


def try_reading(claim: Claim, reading: SumReading, lanes: list[int]) -> dict[int, Trial]:
    members = [(line.amounts, sign) for line, sign in zip(claim.lines, reading.signs, strict=False) if sign]
    trials = {}
    for lane in lanes:
        addends = [(amounts[lane], sign) for amounts, sign in members if lane in amounts]
        total = claim.total.printed.get(lane)
        if not addends or not (total or _may_cancel(claim, lane, addends)):
            continue
        unit = (total or addends[0][0]).unit
        gap, slack = (total.value, total.slack) if total else (0, 0)
        for amount, sign in addends:
            if amount.unit != unit:
                break
            gap -= sign * amount.value
            slack += amount.slack
        else:
            holds = abs(gap) <= slack
            bits = _evidence(claim, addends) if holds else (abs(gap) // slack).bit_length()
            trials[lane] = Trial(holds, bits, addends, 0 if holds else _slip(claim, addends, abs(gap), slack))
    return trials


def _may_cancel(claim: Claim, lane: int, addends: list[tuple[ExactAmount, int]]) -> bool:
    """A blank total is nil only if its addends could come to nil. Otherwise it was just not printed."""
    signed = [amount.value * sign for amount, sign in addends]
    meant = claim.kind == "roll_forward" or lane in claim.total.dashes or len(addends) <= MAX_TRANSFER_ADDENDS
    return meant and min(signed) < 0 < max(signed)


def _evidence(claim: Claim, addends: list[tuple[ExactAmount, int]]) -> int:
    sizes = sorted(abs(amount.value) for amount, _ in addends if amount.value)
    if not sizes or (len(sizes) == 1 and not claim.copies_count):
        return 0
    step = gcd(*sizes, 10**30)  # round figures agree by chance more often
    return (sizes[-2:][0] // max(step, 2 * sum(amount.slack for amount, _ in addends if amount.value))).bit_length()


def _slip(claim: Claim, addends: list[tuple[ExactAmount, int]], gap: int, slack: int) -> int:
    if any(abs(amount.value) in (gap, gap // 2) for amount, _ in addends):
        return 0  # an addend that does not belong leaves such a gap too
    place = 10 ** (len(str(gap + slack)) - 1)
    is_one_digit = place >= SLIP_OVER_SLACK * slack and (gap + slack) % place <= 2 * slack
    bits = _evidence(claim, addends) - SLIP_COST if is_one_digit else 0
    if claim.strength is Strength.RULED and len(addends) > 1:
        second = sorted(abs(amount.value) for amount, _ in addends)[-2]
        bits = max(bits, (second // gap).bit_length() - NEARNESS_COST)
    return max(0, bits)


def _bits(trials: dict[int, Trial]) -> int:
    return sum(trial.bits for trial in trials.values() if trial.holds)


def _own_readings(
    claim: Claim, common: SumReading, held: list[int], tried: dict[SumReading, dict[int, Trial]]
) -> dict[int, SumReading]:
    """Lanes that hold by another reading. A lost minus must not pass for one, so a sign that others show stays."""
    own: dict[int, SumReading] = {}
    for reading, trials in tried.items():
        if reading is common or _gain(trials, tried[common]) < reading.cost + OWN_READING_MARGIN:
            continue
        pairs = zip(claim.lines, common.signs, reading.signs, strict=False)
        turned = [line for line, one, other in pairs if one * other < 0]
        shown = any(line.amounts[lane].value for line in turned for lane in held if lane in line.amounts)
        lanes = {lane: reading for lane, trial in trials.items() if trial.holds and lane not in held}
        if _is_bypassed(claim, common, reading, tried[common]):
            continue
        if not shown or len(lanes) > 1:
            own |= lanes
    return own
