"""Choose a claim's reading from the evidence of all its lanes, and say which lanes it may judge.

A sum that no label states is believed because it holds elsewhere. So it vouches for a lane only if it would
still be believed with that lane wrong: otherwise an altered number would turn it into no check at all.
"""

from dataclasses import dataclass, field
from itertools import zip_longest

from finnote_pipeline.checks.lines import SumLine
from finnote_pipeline.checks.readings import Claim, Strength, SumReading
from finnote_pipeline.checks.trials import Trial, Trials, all_hold, bits_of, search

# The bits of evidence that a reading needs beyond its cost.
MARGIN = {Strength.STATED: 0, Strength.RULED: 2, Strength.IMPLIED: 6, Strength.POSSIBLE: 11}
DEPARTURE_MARGIN = 3  # for another reading than the labels give
OWN_READING_MARGIN = 6  # for a lane that needs another reading than the rest
SLIP_MARGIN = 4  # the least evidence for a sum that holds in no lane
BEYOND_CHANCE = 6  # for a ruled total that fails in most of its lanes
FAR_FETCHED_COST = 8  # in a long list of small figures, so free a reading may hold in one lane by chance
LANES_BEYOND_DOUBT = 4  # a total that holds in so many is one, although a column of prices leaves it blank
PLAIN_COST = 2  # a stated or ruled total needs no evidence for a reading so near its labels


@dataclass(slots=True)
class Finding:
    """A claim that is stated, or that the numbers bear out."""

    claim: Claim
    reading: SumReading
    judged: Trials  # the lanes that make a check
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
    finding = _choose(claim)
    if finding and len(averages := [lane for lane in finding.judged if _is_average(finding, lane)]) > 1:
        finding.judged = {lane: trial for lane, trial in finding.judged.items() if lane not in averages}
    return finding


def _is_average(finding: Finding, lane: int) -> bool:
    """A year's number of shares lies among its quarters', which are all much alike. No slip in a sum looks so."""
    trial, total = finding.judged[lane], finding.claim.total.printed.get(lane)
    if trial.holds or total is None or len(trial.addends) < 2:
        return False
    values = sorted(amount.value for amount, _ in trial.addends)
    return 0 < values[0] <= total.value <= values[-1] <= 2 * values[0]


def _choose(claim: Claim) -> Finding | None:
    tried = search(claim)
    credible = [reading for reading in tried if _is_credible(claim, reading, tried)]
    finding = _by_best_reading(claim, credible, tried) if credible else None
    return finding or _with_wrong_digits(claim, tried) or (None if credible else _as_suggested(claim, tried))


def _by_best_reading(claim: Claim, credible: list[SumReading], tried: dict[SumReading, Trials]) -> Finding | None:
    reading = max(credible, key=lambda reading: _merit(claim, reading, tried[reading]))
    reading = next((other for other in credible if _is_bypassed(claim, other, reading, tried[other])), reading)
    trials = tried[reading]
    held = [lane for lane, trial in trials.items() if trial.holds]
    others = _own_readings(claim, reading, held, tried)
    own = {lane: tried[other][lane] for lane, other in others.items()}
    is_marked = claim.strength is Strength.STATED or claim.is_called_for
    if is_marked and len(held) == 1 and not own and (rival := _rival(reading, held[0], tried)):
        return Finding(claim, reading, trials | {held[0]: rival}, [])
    if claim.strength is Strength.STATED:
        return Finding(claim, reading, trials | own, held, others)
    failed = {lane: trial for lane, trial in trials.items() if not trial.holds and lane not in own}
    slipped = sum(trial.slip > 0 for trial in failed.values())
    if claim.strength is Strength.RULED and bits_of(trials) >= reading.cost + BEYOND_CHANCE and len(held) < len(failed):
        return Finding(claim, reading, trials | own, held, others)
    if not _is_believed(max(claim.strength, Strength.IMPLIED), len(held) + len(own) + slipped, len(failed) - slipped):
        return None
    is_far_fetched = reading.cost >= FAR_FETCHED_COST
    if is_far_fetched and failed and len(held) < 2 and not slipped:
        return None
    if claim.strength is Strength.POSSIBLE and len(held) < LANES_BEYOND_DOUBT and _is_partial(claim, reading):
        return Finding(claim, reading, {}, held)
    # One part may be the whole in one year only. Several that add up to it in one lane are all the parts there are.
    is_whole = claim.is_list and all(sum(bool(a.value) for a, _ in trials[lane].addends) > 1 for lane in held)
    strength = max(claim.strength, Strength.IMPLIED) if is_whole else claim.strength
    strength = Strength.POSSIBLE if is_far_fetched else strength
    judged = _failures(strength, failed, len(held))
    if _is_believed(strength, len(held) - 1, len(failed) + 1):
        judged |= {lane: trials[lane] for lane in _spare_lanes(claim, reading, tried)} | own
    return Finding(claim, reading, judged, held, others)


def _rival(reading: SumReading, lane: int, tried: dict[SumReading, Trials]) -> Trial | None:
    """One lane holds with a line added, and the only other with it taken off: either may have the wrong sign."""
    for other, trials in tried.items():
        same_lines = [abs(sign) for sign in other.signs] == [abs(sign) for sign in reading.signs]
        is_shown = bits_of(trials) > max(0, other.cost - reading.cost + DEPARTURE_MARGIN)
        if same_lines and is_shown and len(trials) == 2 and lane in trials and not trials[lane].holds:
            return trials[lane]
    return None


def _is_bypassed(claim: Claim, likelier: SumReading, other: SumReading, trials: Trials) -> bool:
    """Whether another reading goes round lines that a likelier one is shown to need.

    Total liabilities and equity also equal total assets. That must not excuse a wrong liability.
    """
    held = [lane for lane, trial in trials.items() if trial.holds and trial.bits]
    if likelier.cost >= other.cost or len(trials) - sum(trial.holds for trial in trials.values()) > 1:
        return False
    signs = zip_longest(claim.lines, likelier.signs, other.signs)
    skipped = [line for line, own, others in signs if own and not others]
    return any(line.amounts[lane].value for line in skipped for lane in held if lane in line.amounts)


def _spare_lanes(claim: Claim, reading: SumReading, tried: dict[SumReading, Trials]) -> list[int]:
    """The holding lanes without which the reading would be credible still."""
    trials, default = tried[reading], tried.get(claim.default) if reading.cost else None
    spare = bits_of(trials) - reading.cost - MARGIN[claim.strength]
    lanes = [lane for lane, trial in trials.items() if trial.holds and trial.bits <= spare]
    if default is None:
        return lanes
    spare = _gain(trials, default) - reading.cost - DEPARTURE_MARGIN
    return [lane for lane in lanes if _gain({lane: trials[lane]}, default) <= spare]


def _failures(strength: Strength, failed: Trials, held: int) -> Trials:
    """The lanes that fail a sum which no label states: all that miss if it is believed, else those with a slip."""
    slipped = {lane: trial for lane, trial in failed.items() if trial.slip}
    if _is_believed(strength, held + len(slipped), len(failed) - len(slipped)):
        return failed
    return slipped if len(slipped) == len(failed) else {}


def _with_wrong_digits(claim: Claim, tried: dict[SumReading, Trials]) -> Finding | None:
    """A sum that misses by a digit or so, in one lane or in all, is a sum with wrong numbers in it."""
    for reading, trials in tried.items():
        failed = {lane: trial for lane, trial in trials.items() if not trial.holds}
        # Two lines of round figures differ by one digit in lane after lane, so a mere copy may slip in one only.
        slips = sum(trial.slip for trial in failed.values() if len(trial.addends) > 1 or len(failed) == 1)
        if slips and slips + bits_of(trials) >= reading.cost + max(MARGIN[claim.strength], SLIP_MARGIN):
            held = [lane for lane in trials if lane not in failed]
            if judged := _failures(claim.strength, failed, len(held)):
                return Finding(claim, reading, judged, held)
    return None


def _as_suggested(claim: Claim, tried: dict[SumReading, Trials]) -> Finding | None:
    """Small or round numbers prove too little for a check, but enough to take the layout at its word."""
    trials = tried.get(claim.default, {})
    if all_hold(trials) and any(amount.value for trial in trials.values() for amount, _ in trial.addends):
        return Finding(claim, claim.default, {}, list(trials))
    return None


def _is_partial(claim: Claim, reading: SumReading) -> bool:
    """Whether the supposed total is blank in a lane where its addends are not."""
    members = [line for line, sign in zip(claim.lines, reading.signs, strict=False) if sign]
    lanes = {lane for line in members for lane, amount in line.printed.items() if amount.value}
    return not lanes <= claim.total.printed.keys()


def _is_plainly_so(claim: Claim, reading: SumReading, trials: Trials) -> bool:
    is_marked = claim.strength is Strength.STATED or (claim.strength is Strength.RULED and len(trials) > 1)
    return is_marked and reading.cost <= PLAIN_COST and all_hold(trials)


def _merit(claim: Claim, reading: SumReading, trials: Trials) -> tuple[bool, int]:
    covers = _is_plainly_so(claim, reading, trials) and trials.keys() >= claim.total.printed.keys() - claim.skipped
    return covers, bits_of(trials) - reading.cost


def _is_credible(claim: Claim, reading: SumReading, tried: dict[SumReading, Trials]) -> bool:
    trials = tried[reading]
    if _is_plainly_so(claim, reading, trials):
        return True
    if bits_of(trials) < reading.cost + MARGIN[claim.strength]:
        return False
    default = tried.get(claim.default)
    return not reading.cost or default is None or _gain(trials, default) >= reading.cost + DEPARTURE_MARGIN


def _gain(trials: Trials, others: Trials) -> int:
    """The evidence for one reading over another. Among small items, some change will close any small gap."""
    gain = 0
    for lane, trial in trials.items():
        other = others.get(lane)
        if trial.holds and not (other and other.holds):
            gain += other.bits if other else trial.bits
    return gain


def _is_believed(strength: Strength, held: int, failed: int) -> bool:
    if strength is Strength.POSSIBLE:
        return held >= 2 and failed <= max(1, held // 3)
    return held >= max(failed, 1)


def _own_readings(
    claim: Claim, common: SumReading, held: list[int], tried: dict[SumReading, Trials]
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
