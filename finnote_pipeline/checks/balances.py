"""Roll-forwards: a balance is the one before it and the movements between them."""

from finnote_pipeline.checks.lines import SumAxis, SumLine
from finnote_pipeline.checks.readings import Claim, Strength
from finnote_pipeline.checks.signs import allowed_changes, nearest_first, sign_schemes
from finnote_pipeline.language.vocabulary import words

MOVEMENTS_BEFORE_OPENING = 4  # a cash-flow statement prints its net increase above the opening balance
EARLIER_START_COST = 2


def roll_forward(balance: SumLine, stack: list[SumLine], axis: SumAxis) -> Claim | None:
    lines = _across(balance, stack) if axis.across else _down(balance, stack)
    strength = _strength(balance, lines, axis) if lines else None
    if strength is None:
        return None
    extents = [(0, len(lines))]
    if not axis.across and lines[0].edge == "opening":
        lines = stack[-len(lines) - MOVEMENTS_BEFORE_OPENING :]
        extents += [(EARLIER_START_COST, count) for count in range(extents[0][1] + 1, len(lines) + 1)]
    return Claim(
        "roll_forward",
        strength,
        balance,
        lines[::-1],
        extents,
        nearest_first(sign_schemes(lines, deducting=True)),
        allowed_changes(lines, backwards=True, free_signs=True),
        blank_is_zero=True,
        copies_count=strength is Strength.STATED or balance.edge == "opening",
        skipped=axis.net_lanes,
    )


def _strength(balance: SumLine, lines: list[SumLine], axis: SumAxis) -> Strength | None:
    opening = lines[0].edge
    between = lines[1:] if opening else lines
    moves = any(line.label.moves for line in between)
    if any(line.label.has("incomplete_roll") for line in between):
        return Strength.POSSIBLE
    if balance.edge == "closing" and opening and moves:
        return Strength.STATED
    if any(line.amounts for line in between):
        whole = balance.edge == "closing" and opening == "opening" and not axis.across
        stands_out = balance.edge == "closing" and opening and (balance.under_rule or balance.bold)
        return Strength.STATED if whole or stands_out else Strength.IMPLIED
    if axis.across:
        return None
    carried_over = balance.edge == "opening" and (balance.day == lines[0].day or bool(between))
    return Strength.IMPLIED if carried_over or (balance.edge, opening) == ("closing", "opening") else None


def _down(balance: SumLine, stack: list[SumLine]) -> list[SumLine]:
    for at in range(len(stack) - 1, -1, -1):
        line = stack[at]
        if line.edge and not line.memo:
            runs_back = line.edge == "closing" == balance.edge and line.day and balance.day and line.day >= balance.day
            return [] if runs_back else stack[at:]
        if line.label.block and not line.amounts and not line.dashes:
            return _without_opening(balance, stack[at + 1 :])
    return _without_opening(balance, stack)


def _across(balance: SumLine, stack: list[SumLine]) -> list[SumLine]:
    """Columns may roll several things at once, such as a number and an amount, or an asset and its allowance."""
    if balance.edge != "closing":
        return []
    subject = _subject(balance)
    edges = [at for at, line in enumerate(stack) if line.edge]
    alike = [at for at in edges if _subject(stack[at]) == subject]
    plain = [at for at in edges if not stack[at].memo]
    if not (alike or plain):
        return [] if balance.memo else _without_opening(balance, stack)
    opening, *between = stack[(alike or plain)[-1] :]
    if balance.memo or (not alike and any(line.edge for line in between)):
        return []
    between = [line for line in between if not line.edge]
    if len(balance.path) > 1 and (same := [line for line in between if line.path[-1:] == balance.path[-1:]]):
        between = same
    elif len(balance.path) > 1 and sum(line.path[:-1] == opening.path[:-1] for line in stack if line.edge) > 1:
        return []
    return [opening, *between]


def _subject(balance: SumLine) -> str:
    return words("totals.balance_word").sub("", balance.path[-1] if balance.path else "")


def _without_opening(balance: SumLine, stack: list[SumLine]) -> list[SumLine]:
    start = next((at for at, line in enumerate(stack) if line.label.moves), None)
    return stack[start:] if start is not None and balance.edge == "closing" else []
