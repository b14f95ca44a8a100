"""Turn a sum that was found into checks: one for each lane, in exact decimals."""

from decimal import Decimal
from functools import lru_cache

from finnote_pipeline.checks.evidence import Finding
from finnote_pipeline.checks.lines import PLACES, ExactAmount
from finnote_pipeline.checks.readings import DROP
from finnote_pipeline.checks.sums import Sums
from finnote_pipeline.model.fact import Check, Fact


def sums_to_checks(read: list[Sums], first_number: int) -> list[Check]:
    checks: list[Check] = []
    holding: dict[bool, list[Check]] = {False: [], True: []}  # down and across
    failures: list[tuple[list[Check], bool, bool]] = []  # of one sum; whether it is across, and holds in other lanes
    for axis, findings in read:
        for finding in findings:
            failed = []
            for lane, trial in sorted(finding.judged.items()):
                if addends := _firm_addends(finding, lane) if trial.holds else trial.addends:
                    checks.append(_check(finding, lane, addends, axis.lane_names[lane], first_number + len(checks)))
                    if not trial.holds:
                        failed.append(checks[-1])
                    elif lane not in finding.own:
                        holding[axis.across].append(checks[-1])
            if failed:
                failures.append((failed, axis.across, bool(finding.held)))
    for failed, across, holds_elsewhere in failures:
        _clear(failed, holding[not across], holds_elsewhere)
    return checks


def _clear(failed: list[Check], crossing: list[Check], holds_elsewhere: bool) -> None:
    """A wrong number fails both its column and its row, so the addends whose other sum holds are not to blame.

    A figure in the wrong column fails two columns, and its row still adds up. So where several fail, the column of
    the rows' totals must be among them: then a whole row is missing.
    """
    if len(failed) > 1 or not holds_elsewhere:
        doubted = {fact_id for check in failed for fact_id in check.members}
        crossing = [check for check in crossing if check.total in doubted and len(check.addends) > 1]
        if not {check.total for check in failed} <= {fact_id for check in crossing for fact_id in check.members}:
            return
    for check in failed:
        gap = abs(check.printed - check.expected)
        cleared = {fact_id for other in crossing if gap > 2 * other.tolerance for fact_id in other.members}
        blamed = check.blames or check.members
        if len(failed) > 1 or not cleared.issuperset(blamed):
            check.blames = tuple(fact_id for fact_id in blamed if fact_id not in cleared or fact_id == check.total)


def _check(finding: Finding, lane: int, amounts: list[tuple[ExactAmount, int]], lane_name: str, number: int) -> Check:
    line, trial = finding.claim.total, finding.judged[lane]
    printed = line.printed.get(lane)
    total = printed.facts[0][0] if printed else None
    addends = [(fact, own * sign) for amount, sign in amounts for fact, own in amount.facts]
    addends.sort(key=lambda addend: (addend[0].row, addend[0].column))
    members = [fact for fact, _ in addends] + ([total] if total else [])
    slack = sum(amount.slack for amount, _ in trial.addends) + (printed.slack if printed else 0)
    name = line.name or "unlabelled total"
    return Check(
        f"{members[-1].table_id}-s{number}",
        members[-1].table_id,
        finding.claim.kind,
        f"{name} ({lane_name})" if lane_name else name,
        members[-1].page,
        total.fact_id if total else None,
        tuple([(fact.fact_id, sign) for fact, sign in addends]),
        expected=sum([sign * fact.value for fact, sign in addends if fact.value], Decimal(0)),
        printed=(total and total.value) or Decimal(0),
        tolerance=_tolerance(slack),
        blames=None if trial.holds else _blames(finding, lane, members),
    )


@lru_cache(maxsize=1 << 10)
def _tolerance(slack: int) -> Decimal:
    return Decimal(slack).scaleb(-PLACES).normalize()


def _firm_addends(finding: Finding, lane: int) -> list[tuple[ExactAmount, int]]:
    """A lane's addends, less the zeros that another reading could leave out if they were altered."""
    claim, addends = finding.claim, finding.judged[lane].addends
    if all(amount.value for amount, _ in addends):
        return addends
    places = {id(line.amounts[lane]): at for at, line in enumerate(claim.lines) if lane in line.amounts}
    last = max((places[id(amount)] for amount, _ in addends if amount.value), default=0)
    reach = min((count for _, count in claim.extents if count > last), default=len(claim.lines))
    firm = set(range(reach)).difference(*(change.places for change in claim.changes if change.action == DROP))
    return [(amount, sign) for amount, sign in addends if amount.value or places[id(amount)] in firm]


def _blames(finding: Finding, lane: int, members: list[Fact]) -> tuple[str, ...] | None:
    """A malformed number explains a failure. Otherwise every number that could have caused it is blamed."""
    malformed = tuple(fact.fact_id for fact in members if fact.value is None)
    suspects = [fact for line in finding.suspects() if lane in line.amounts for fact, _ in line.amounts[lane].facts]
    return malformed or (tuple(dict.fromkeys(fact.fact_id for fact in members + suspects)) if suspects else None)
