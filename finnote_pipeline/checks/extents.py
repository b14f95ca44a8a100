"""How far back a total reaches, over the stack of lines before it."""

from finnote_pipeline.checks.lines import SumAxis, SumLine, count_while

BOUNDARY_COST = 2  # of starting at another heading or total than the likeliest
ANYWHERE_COST = 5


def extents(total: SumLine, stack: list[SumLine], axis: SumAxis) -> list[tuple[int, int]]:
    """Each number of lines with its cost, the likeliest first."""
    blanks = count_while(reversed(stack), lambda line: line.memo or not line.amounts)
    likeliest = min(len(stack), max(likeliest_extent(total, stack, axis), blanks + 1))  # or it could not fail
    found = [(0, likeliest)]
    for count in range(1, len(stack) + 1):
        first, before = stack[-count], stack[-count - 1] if count < len(stack) else None
        if count > likeliest and total.label.role in ("named_total", "item") and first.label.reads("final"):
            break  # total assets are no part of total liabilities and equity, though they equal it
        if count != likeliest and first.amounts and not first.memo:
            found.append((BOUNDARY_COST if before is None or _is_boundary(before, first) else ANYWHERE_COST, count))
    return found


def _is_boundary(before: SumLine, first: SumLine) -> bool:
    stands_out = first.under_rule or first.bold != before.bold or first.label.role == "result"
    return stands_out or first.is_sum or before.is_sum or bool(before.edge) or not before.amounts


def likeliest_extent(total: SumLine, stack: list[SumLine], axis: SumAxis) -> int:
    role, last, group = total.label.role, stack[-1], total.path[:-1]
    if group and (siblings := count_while(reversed(stack), lambda line: line.path[: len(group)] == group)):
        return siblings
    if role in ("net", "result") and last.label.sign < 0 and axis.statement != "income_statement":
        deductions = count_while(reversed(stack), lambda line: line.label.sign < 0)
        return min(len(stack), deductions + 1)
    if role == last.label.role == "named_total" and last.is_sum:  # a total of totals passes over their headings
        return max(1, count_while(reversed(stack), lambda line: not _is_final(line)))
    is_movement = total.label.is_named_total and not total.edge and axis.last_balance > total.position
    return _to_boundary(total, stack, is_movement=is_movement)


def _to_boundary(total: SumLine, stack: list[SumLine], *, is_movement: bool) -> int:
    """A result runs back to the result before it. A part's total stops at its heading, a balance or a total."""
    role, seen = total.label.role, 0
    for count, line in enumerate(reversed(stack)):
        closes = line.is_sum and line.label.role != "item"
        ends_part = role not in ("total", "result") and (line.is_heading or (closes and seen > 1))
        ends_part |= role == "result" and line.is_heading and line.label.text.startswith(total.label.text)
        ends_part |= role == line.label.role == "result" and all(
            it.label.has("cash_of_activity") for it in (line, total)
        )
        ends_part |= is_movement and line.edge is not None
        if seen and (ends_part or _is_final(line) or (closes and _are_peers(line, total))):
            return count
        seen += bool(line.amounts)
        is_result = role == line.label.role == "result" and (line.is_sum or line.bold or line.under_rule)
        if seen > 1 and (is_result or line.label.reads("form.tax_reconciliation.after")):
            return count + 1
    return len(stack)


def _are_peers(one: SumLine, other: SumLine) -> bool:
    """Two subtotals, or two net amounts: neither is part of the other."""
    both_net = one.label.role == other.label.role == "net"
    return both_net or all(line.label.role == "subtotal" or line.label.has("peer_subtotal") for line in (one, other))


def _is_final(line: SumLine) -> bool:
    """A total that later ones do not usually take in."""
    return bool(line.amounts) and (line.label.role == "total" or line.label.reads("final"))
