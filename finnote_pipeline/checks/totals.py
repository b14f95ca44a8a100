"""Totals printed after their parts: sums, running results, net amounts and closing balances.

The lines are read in order onto a stack. A total takes some lines off its top, and stands in their place.
"""

from collections.abc import Iterator
from itertools import takewhile

from finnote_pipeline.checks.balances import roll_forward
from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.lines import Axis, Line
from finnote_pipeline.checks.readings import Claim, Reading, Strength
from finnote_pipeline.checks.signs import allowed_changes, nearest_first, sign_schemes
from finnote_pipeline.checks.standing import stand_in
from finnote_pipeline.vocabulary import entry, words

BOUNDARY_COST = 2  # of starting at another heading or total than the likeliest
ANYWHERE_COST = 5
MAX_UNMARKED_ADDENDS = 12


def fold_totals(lines: list[Line], axis: Axis) -> list[Finding]:
    findings = []
    stack: list[Line] = []
    for line in lines:
        for claim in _claims(line, stack, axis):
            if (finding := judge(claim)) is None:
                continue
            findings.append(finding)
            if claim.kind == "difference":
                break
            if claim.kind != "roll_forward" or line.edge == "opening":
                stand_in(finding)
            elif axis.across:
                break  # the columns between may belong to another balance too
            del stack[len(stack) - len(finding.reading.signs) :]
            line.is_sum, line.memo = True, False
            break
        stack.append(line)
    return findings


def _claims(line: Line, stack: list[Line], axis: Axis) -> Iterator[Claim]:
    """What a line may be the sum of, the likeliest first."""
    if line.settled or not any(before.amounts for before in stack):
        return
    if line.edge and (claim := roll_forward(line, stack, axis)):
        yield claim
    if line.printed and (claim := _sum_claim(line, stack, axis)):
        yield claim


def _sum_claim(total: Line, stack: list[Line], axis: Axis) -> Claim | None:
    strength = _strength(total, stack, axis)
    role = total.label.role
    kind = "net_of_allowance" if role == "net" else "row_total" if axis.across else "column_total"
    if strength is Strength.POSSIBLE:
        lines = list(takewhile(lambda line: not line.is_heading, stack[: -MAX_UNMARKED_ADDENDS - 1 : -1]))[::-1]
        extents = [(ANYWHERE_COST, count) for count in range(2, len(lines) + 1) if lines[-count].amounts]
        if not extents or total.memo or axis.marked_only:
            return None
        return Claim(
            kind,
            strength,
            total,
            lines[::-1],
            extents,
            nearest_first(sign_schemes(lines, deducting=False)),
            skipped=axis.total_lanes,
        )
    if role == "difference" and axis.across:
        return _difference_claim(total, stack)
    extents = _extents(total, stack, axis)
    deducting = role in ("net", "result", "difference")
    plain = total.is_called_total or words("totals.plain_total").fullmatch(total.label.text) is not None
    return Claim(
        kind,
        strength,
        total,
        stack[::-1],
        extents,
        nearest_first(sign_schemes(stack, deducting=deducting, plain=plain)),
        allowed_changes(stack, backwards=True, free_signs=not plain),
        blank_is_zero=axis.across and strength is Strength.STATED,
        copies_count=strength is Strength.STATED or role == "blank" or _only_repeats(total, stack[-extents[0][1] :]),
    )


def _difference_claim(change: Line, stack: list[Line]) -> Claim | None:
    """A change between the two columns before it, taken in either order."""
    schemes = [Reading(0, (-1, 1)), Reading(1, (1, -1))]
    return Claim("difference", Strength.IMPLIED, change, stack[:-3:-1], [(0, 2)], schemes) if len(stack) > 1 else None


def _only_repeats(total: Line, lines: list[Line]) -> bool:
    """Whether the total of a group with one item, or with a blank deduction, can only repeat that item."""
    valued = [line for line in lines if line.amounts and not line.memo]
    if len(valued) != 1 or total.label.role == "item":
        return False
    return lines[-1].label.sign < 0 or (valued[0].label.role == "item" and total.label.role != "net")


def _strength(total: Line, stack: list[Line], axis: Axis) -> Strength:
    role, text = total.label.role, total.label.text
    if role in ("total", "subtotal"):
        return Strength.IMPLIED if total.is_sum else Strength.STATED
    if role == "net":
        near = stack[-_likeliest_extent(total, stack, axis) :]
        gross = any(words("totals.gross").fullmatch(line.label.text) and line.amounts for line in near)
        allowance = any(line.label.deducts or line.label.sign for line in near)
        return Strength.STATED if gross and allowance and not total.edge else Strength.IMPLIED
    if not (total.is_sum or axis.across) and (
        _is_stated_by_form(total, stack, axis) or _closes_list(total, stack, axis)
    ):
        return Strength.STATED
    if axis.across and role == "result" and not words("totals.net_column").search(text):
        return Strength.POSSIBLE
    stands_out = (
        total.under_rule or (total.bold and not stack[-1].bold) or (total.edge == "closing" and not axis.across)
    )
    if role != "item" or (stands_out and not axis.marked_only and stack[-1].label.role not in ("total", "named_total")):
        return Strength.IMPLIED
    return Strength.POSSIBLE


def _closes_list(total: Line, stack: list[Line], axis: Axis) -> bool:
    """A row under a rule with no label, or "Total X" under the heading "X" or at the foot of a plain list."""
    items = list(takewhile(lambda line: line.label.role == "item" and not line.is_heading, reversed(stack)))
    count = sum(bool(line.amounts) and not line.memo for line in items)
    if count and words("totals.stated_subtotal").fullmatch(total.label.text):
        return True
    if count < 2 or total.edge:
        return False
    ends_table = len(items) == len(stack) and not any(
        line.printed and line.position > total.position and not line.memo for line in axis.lines
    )
    if total.label.role == "blank":
        return total.under_rule or ends_table
    subject = words("totals.total_word").sub("", total.label.text).strip()
    if total.label.role != "named_total" or subject == total.label.text:
        return False
    return ends_table or (len(items) < len(stack) and stack[-len(items) - 1].label.text == subject)


def _is_stated_by_form(total: Line, stack: list[Line], axis: Axis) -> bool:
    """The statements, and a few notes that their first line identifies, have totals that are not called so."""
    text = total.label.text
    if axis.statement not in (None, "equity"):
        has_items = any(line.amounts and (line.is_sum or line.label.role == "item") for line in stack)
        return has_items and words(f"totals.statement_total.{axis.statement}").fullmatch(text) is not None
    return any(
        words(f"totals.form.{name}.total").fullmatch(text)
        and any(words(f"totals.form.{name}.after").fullmatch(line.label.text) and line.amounts for line in stack)
        for name in entry("totals.form")
    )


def _extents(total: Line, stack: list[Line], axis: Axis) -> list[tuple[int, int]]:
    likeliest = _likeliest_extent(total, stack, axis)
    extents = [(0, likeliest)]
    for count in range(1, len(stack) + 1):
        first, before = stack[-count], stack[-count - 1] if count < len(stack) else None
        if count != likeliest and first.amounts and not first.memo:
            at_boundary = before is None or first.is_sum or before.is_sum or not before.amounts
            extents.append((BOUNDARY_COST if at_boundary else ANYWHERE_COST, count))
    return extents


def _are_peers(one: Line, other: Line) -> bool:
    """Two subtotals, or two net amounts: neither is part of the other."""
    peers = words("totals.peer_subtotal")
    if one.label.role == other.label.role and one.label.role in ("net", "subtotal"):
        return True
    return bool(peers.search(one.label.text) and peers.search(other.label.text))


def _is_final(line: Line) -> bool:
    """A total that later ones do not usually take in."""
    return bool(line.amounts) and (line.label.role == "total" or bool(words("totals.final").fullmatch(line.label.text)))


def _likeliest_extent(total: Line, stack: list[Line], axis: Axis) -> int:
    role = total.label.role
    if axis.across and len(total.path) > 1:
        siblings = next(
            (at for at, line in enumerate(reversed(stack)) if line.path[: len(total.path) - 1] != total.path[:-1]),
            len(stack),
        )
        if siblings:
            return siblings
    if (
        role in ("net", "result") and stack[-1].label.sign < 0 and axis.statement != "income_statement"
    ):  # one line, less some others
        return min(len(stack), 1 + sum(1 for _ in takewhile(lambda line: line.label.sign < 0, reversed(stack))))
    if role == "named_total" and stack[-1].is_sum and stack[-1].label.role == "named_total":
        return max(1, sum(1 for _ in takewhile(lambda line: not _is_final(line), reversed(stack))))
    seen = 0
    for count, line in enumerate(reversed(stack)):
        closes = line.is_sum and line.label.role != "item"
        if seen and (
            _is_final(line)
            or (closes and _are_peers(line, total))
            or (role != "total" and role != "result" and (line.is_heading or (closes and seen > 1)))
        ):
            return count
        seen += bool(line.amounts)
        if role == "result" and line.label.role == "result" and seen > 1:
            return count + 1
    return len(stack)
