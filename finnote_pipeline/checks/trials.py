"""Try a claim's readings in its lanes, and weigh in bits what each lane says."""

from dataclasses import replace
from math import gcd
from typing import NamedTuple

from finnote_pipeline.checks.lines import ExactAmount
from finnote_pipeline.checks.readings import DROP, TURN, Change, Claim, Strength, SumReading, solve

MAX_TRANSFER_ADDENDS = 3  # a transfer between a few columns leaves their total blank
SLIP_COST = 5  # there are some dozens of ways to miss by one digit
SLIP_OVER_SLACK = 20  # a gap is one wrong digit only in a place well above the rounding
SHIFTS = (10, 1000)  # a nought gained or lost; a comma read as a point
LIKELY_COST = 3  # the readings in which a total that holds nowhere is searched for slips
NEAR_FACTOR = 16  # a miss is near if the second largest addend is so many times as large
NEARNESS_COST = 2  # a total that is no sum of its lines is often of their size
FREE_DROP_COST = 6
LANES_SEARCHED = 2  # one wrong number spoils one lane, so a sum that neither of two shows is not there


class Trial(NamedTuple):
    """One reading in one lane."""

    holds: bool
    bits: int  # the evidence if it holds, and otherwise how far it misses
    addends: list[tuple[ExactAmount, int]]
    slip: int = 0  # the evidence that it would hold but for wrong digits


Trials = dict[int, Trial]  # one reading's, by lane


def _lanes(claim: Claim) -> list[int]:
    lanes = list(claim.total.printed)
    if claim.blank_is_zero:
        lanes += sorted({lane for line in claim.lines for lane in line.amounts}.difference(lanes))
    return [lane for lane in lanes if lane not in claim.skipped]


def search(claim: Claim) -> dict[SumReading, Trials]:
    """The default reading, and the cheapest one for each lane that is still open, each tried in all lanes."""
    default, lanes = claim.default, _lanes(claim)
    tried = {default: try_reading(claim, default, lanes)} if claim.strength else {}
    settled = {lane for trials in tried.values() for lane, trial in trials.items() if trial.holds}
    waiting = [
        lane
        for lane in lanes
        if lane not in settled and (lane in claim.total.printed or lane in tried.get(default, ()))
    ]
    waiting.sort(key=lambda lane: -sum(lane in line.amounts for line in claim.lines))
    missed = 0
    for lane in waiting:
        if lane not in settled and not _settle(claim, lane, lanes, tried, settled):
            missed += 1
            if missed >= LANES_SEARCHED and not settled and claim.strength is not Strength.STATED:
                break
    if claim.strength is Strength.STATED or claim.is_called_for:
        _search_freely(claim, tried)
    if claim.is_called_for and not settled:
        tried |= {reading: try_reading(claim, reading, lanes) for reading in _likely(claim) if reading not in tried}
    return tried


def _likely(claim: Claim) -> list[SumReading]:
    return sorted(
        SumReading(scheme.cost + cost, scheme.signs[:count])
        for scheme in claim.schemes
        for cost, count in claim.extents
        if scheme.cost + cost <= LIKELY_COST
    )


def _search_freely(claim: Claim, tried: dict[SumReading, Trials]) -> None:
    """Where a total misses in several lanes, any line may turn out to be a memo, or a deduction, in most of them."""
    default = tried[claim.default]
    missed = [lane for lane in default if not any(lane in trials and trials[lane].holds for trials in tried.values())]
    if len(missed) < 2:
        return
    places = range(min(len(claim.lines), claim.extents[0][1]))
    changes = [Change(FREE_DROP_COST, (at,), action) for at in places for action in (DROP, TURN)]
    free = replace(claim, changes=changes, schemes=claim.schemes[:1], extents=claim.extents[:1])
    if reading := solve(free, missed[0]):
        trials = try_reading(claim, reading, list(default))
        if 2 * sum(trial.holds for trial in trials.values()) > len(trials):
            tried[reading] = trials


def _settle(claim: Claim, lane: int, lanes: list[int], tried: dict[SumReading, Trials], settled: set[int]) -> bool:
    """Look for a lane's reading: first near the best one so far, then from the start."""
    best = max(tried, key=lambda reading: bits_of(tried[reading]) - reading.cost, default=None)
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


def try_reading(claim: Claim, reading: SumReading, lanes: list[int]) -> Trials:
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
            trials[lane] = Trial(holds, bits, addends, 0 if holds else _slip(claim, addends, gap, slack))
    return trials


def _may_cancel(claim: Claim, lane: int, addends: list[tuple[ExactAmount, int]]) -> bool:
    """A blank total is nil only if its addends could come to nil. Otherwise it was just not printed."""
    signed = [amount.value * sign for amount, sign in addends]
    is_transfer = claim.kind == "row_total" and len(addends) <= MAX_TRANSFER_ADDENDS
    meant = claim.kind == "roll_forward" or lane in claim.total.dashes or is_transfer
    return meant and min(signed) < 0 < max(signed)


def _evidence(claim: Claim, addends: list[tuple[ExactAmount, int]]) -> int:
    valued = [amount for amount, _ in addends if amount.value]
    sizes = sorted([abs(amount.value) for amount in valued])
    if not sizes or (len(sizes) == 1 and not claim.copies_count):
        return 0
    step = gcd(*sizes, 10**30)  # round figures agree by chance more often
    return (sizes[-2:][0] // max(step, 2 * sum([amount.slack for amount in valued]))).bit_length()


def _slip(claim: Claim, addends: list[tuple[ExactAmount, int]], gap: int, slack: int) -> int:
    terms = [amount.value * sign for amount, sign in addends]
    if -gap in terms:
        return 0  # an addend that does not belong leaves such a gap too
    is_slip = _is_one_digit(abs(gap), slack) and gap not in terms
    is_slip = is_slip or (claim.is_called_for and _is_one_misprint([*terms, -gap - sum(terms)], gap, slack))
    bits, gap = _evidence(claim, addends) - SLIP_COST if is_slip else 0, abs(gap)
    if claim.strength is Strength.RULED and len(addends) > 1:
        second = sorted(abs(amount.value) for amount, _ in addends)[-2]
        bits = max(bits, (second // gap).bit_length() - NEARNESS_COST) if second >= NEAR_FACTOR * gap else bits
    return max(0, bits)


def _is_one_digit(gap: int, slack: int) -> bool:
    place = 10 ** (len(str(gap + slack)) - 1)
    return place >= SLIP_OVER_SLACK * slack and (gap + slack) % place <= 2 * slack


def _is_one_misprint(terms: list[int], gap: int, slack: int) -> bool:
    """Whether one number with the other sign, or with its point elsewhere, would close the gap."""
    for printed in filter(None, terms):
        needed = printed + gap
        if abs(needed + printed) <= slack:
            return True
        for shift in SHIFTS:
            is_too_large = abs(printed - needed * shift) <= slack * shift < abs(printed) // 2
            if is_too_large or abs(needed - printed * shift) <= slack:
                return True
    return False


def bits_of(trials: Trials) -> int:
    return sum(trial.bits for trial in trials.values() if trial.holds)


def all_hold(trials: Trials) -> bool:
    return bool(trials) and all(trial.holds for trial in trials.values())
