"""Totals printed after their parts: sums, running results, net amounts and closing balances.

The lines are read in order onto a stack. A total takes some lines off its top, and stands in their place.
"""

from collections.abc import Iterator

from finnote_pipeline.checks.balances import roll_forward
from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.extents import ANYWHERE_COST, extents
from finnote_pipeline.checks.lines import SumAxis, SumLine, count_while
from finnote_pipeline.checks.readings import Claim, Strength, SumReading, could_add_up
from finnote_pipeline.checks.signs import OTHER_SCHEME_COST, allowed_changes, nearest_first, sign_schemes
from finnote_pipeline.checks.strengths import strength_of

MAX_UNMARKED_ADDENDS = 12  # above a row that nothing marks as a total
LAYOUT_SCHEME_COST = 3
MAX_IMPLIED_ADDENDS = 150  # any row of a long list may look like a total, so each must be cheap


def fold_totals(lines: list[SumLine], axis: SumAxis) -> list[Finding]:
    findings: list[Finding] = []
    stack: list[SumLine] = []
    for line in lines:
        if finding := _net_current_assets(line, stack, findings):
            findings.append(finding)
            line.is_sum = True
            continue  # the current liabilities stay on the stack, for the total of liabilities
        if finding := next(filter(None, map(judge, _claims(line, stack, axis))), None):
            findings.append(finding)
            _fold(finding, stack, axis)
        stack.append(line)
    return findings


def _net_current_assets(line: SumLine, stack: list[SumLine], findings: list[Finding]) -> Finding | None:
    """A UK sheet may print total assets between the current assets and the current liabilities."""
    if not line.printed or not line.label.reads("net_current_assets") or not stack or not stack[-1].is_sum:
        return None
    assets = next((each for each in findings if each.claim.total.label.reads("final")), None)
    if assets is None or assets.claim.total is stack[-1]:
        return None
    lines = [stack[-1], *(member for member, _ in assets.members if member.amounts)]
    schemes = [SumReading(0, (sign, *[1] * (len(lines) - 1))) for sign in (1, -1)]
    reaches = [(0, count) for count in range(2, len(lines) + 1)]  # assets held for sale may have a line apart
    return judge(Claim("column_total", Strength.IMPLIED, line, lines, reaches, schemes))


def _fold(finding: Finding, stack: list[SumLine], axis: SumAxis) -> None:
    kind, total = finding.claim.kind, finding.claim.total
    if kind == "difference" or (kind == "roll_forward" and axis.across):
        return  # these columns may belong to another sum too
    if kind != "roll_forward" or total.edge == "opening":
        total.let_parts_stand_in(finding.members, finding.judged)
    del stack[len(stack) - len(finding.reading.signs) :]
    total.is_sum, total.memo = True, False
    first, sign = finding.members[-1] if finding.members else (total, 0)
    if total.label.role in ("blank", "subtotal") and first.label.sign < 0 < sign:  # the total of what follows "less"
        total.label = total.label._replace(sign=-1)


def _claims(line: SumLine, stack: list[SumLine], axis: SumAxis) -> Iterator[Claim]:
    """What a line may be the sum of, the likeliest first."""
    if line.settled or not any(before.amounts for before in stack):
        return
    if line.edge and not line.is_heading and (claim := roll_forward(line, stack, axis)):
        yield claim
    if not (line.printed or (line.dashes and line.under_rule)):
        return
    strength = strength_of(line, stack, axis)
    if not line.printed and strength is not Strength.STATED:
        return
    if strength is Strength.POSSIBLE:
        yield from _unmarked_sum(line, stack, axis)
    elif line.label.role == "difference" and axis.across:
        yield from _difference(line, stack)
    else:
        line.is_ruled_off = strength is Strength.RULED
        yield _marked_sum(line, stack if strength is Strength.STATED else stack[-MAX_IMPLIED_ADDENDS:], strength, axis)


def _kind(total: SumLine, axis: SumAxis) -> str:
    return "net_of_allowance" if total.label.role == "net" else "row_total" if axis.across else "column_total"


def _marked_sum(total: SumLine, stack: list[SumLine], strength: Strength, axis: SumAxis) -> Claim:
    role, stated, reaches = total.label.role, strength is Strength.STATED, extents(total, stack, axis)
    plain = total.is_called_total or total.label.reads("plain_total")
    schemes = nearest_first(sign_schemes(stack, deducting=role in ("net", "result", "difference"), plain=plain))
    return Claim(
        _kind(total, axis),
        strength,
        total,
        stack[::-1],
        reaches,
        schemes + list(_by_layout(total, stack[::-1], reaches[0][1])),
        allowed_changes(stack, backwards=True, free_signs=not plain),
        blank_is_zero=stated and (axis.across or bool(total.dashes)),
        copies_count=stated or role == "blank" or _only_repeats(total, stack[-reaches[0][1] :]),
    )


def _by_layout(total: SumLine, lines: list[SumLine], extent: int) -> Iterator[SumReading]:
    """A result may be its first line less all the others, and a bold total that of the bold lines alone."""
    if (total.label.role == "result" and extent > 2) or (
        total.under_rule and extent == 2 and not total.is_called_total
    ):
        signs = (0 if line.memo else -1 if at < extent - 1 else 1 for at, line in enumerate(lines))
        yield SumReading(LAYOUT_SCHEME_COST, tuple(signs))
    if total.bold and total.is_called_total and 1 < sum(line.bold and bool(line.amounts) for line in lines) < extent:
        yield SumReading(LAYOUT_SCHEME_COST, tuple(int(line.bold) for line in lines))


def _only_repeats(total: SumLine, lines: list[SumLine]) -> bool:
    """Whether the total of a group with one item, or with a blank deduction, can only repeat that item."""
    valued = [line for line in lines if line.amounts and not line.memo]
    if total.label.role == "item":
        return total.under_rule and not lines[-1].is_sum and len(lines) > 1 and lines[-2].is_sum
    if len(valued) != 1:
        return False
    return (
        lines[-1].label.sign < 0
        or (total.label.role != "net" and valued[0].label.role == "item")
        or (total.label.is_named_total and valued[0].label.role == "result")
    )


def _unmarked_sum(total: SumLine, stack: list[SumLine], axis: SumAxis) -> Iterator[Claim]:
    """A transfer out may equal the opening balance and the additions, yet it is no total of them."""
    if total.memo or axis.unmarked == "nothing" or len(stack) < 2:
        return
    near = stack[: -MAX_UNMARKED_ADDENDS - 1 : -1]
    if not could_add_up(total, near, axis.total_lanes):
        return
    lines = near[: count_while(near, lambda line: not line.is_heading and not (line.edge and total.label.moves))]
    if reaches := [(ANYWHERE_COST, count) for count, line in enumerate(lines, 1) if count > 1 and line.amounts]:
        schemes = nearest_first(sign_schemes(lines[::-1], deducting=False))
        yield Claim(_kind(total, axis), Strength.POSSIBLE, total, lines, reaches, schemes, skipped=axis.total_lanes)


def _difference(change: SumLine, stack: list[SumLine]) -> Iterator[Claim]:
    """A change between the two columns before it, taken in either order."""
    if len(stack) > 1:
        schemes = [SumReading(0, (-1, 1)), SumReading(OTHER_SCHEME_COST, (1, -1))]
        yield Claim("difference", Strength.IMPLIED, change, [stack[-1], stack[-2]], [(0, 2)], schemes)
