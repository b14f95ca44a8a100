"""Roll-forwards: a balance is the one before it and the movements between them."""

from finnote_pipeline.checks.lines import Axis, Line
from finnote_pipeline.checks.readings import Claim, Strength
from finnote_pipeline.checks.signs import allowed_changes, nearest_first, sign_schemes
from finnote_pipeline.vocabulary import words

MOVEMENTS_BEFORE_OPENING = 4  # a cash-flow statement prints its net increase above the opening balance
EARLIER_START_COST = 2


def roll_forward(balance: Line, stack: list[Line], axis: Axis) -> Claim | None:
    lines = _across(balance, stack) if axis.across else _down(balance, stack)
    between = lines[1:] if lines and lines[0].edge else lines
    moves = any(line.label.moves for line in between)
    if not moves and not any(line.amounts for line in between) and (axis.across or balance.edge != "closing"):
        return None
    strength = Strength.IMPLIED
    if any(words("totals.incomplete_roll").search(line.label.text) for line in between):
        strength = Strength.POSSIBLE
    elif lines and balance.edge == "closing" and lines[0].edge and (moves or (between and not axis.across)):
        strength = Strength.STATED if moves or any(line.amounts for line in between) else strength
    extents = [(0, len(lines))]
    if not axis.across and lines and lines[0].edge == "opening":
        lines = stack[-len(lines) - MOVEMENTS_BEFORE_OPENING :]
        extents += [(EARLIER_START_COST, count) for count in range(extents[0][1] + 1, len(lines) + 1)]
    if not lines:
        return None
    return Claim(
        "roll_forward",
        strength,
        balance,
        lines[::-1],
        extents,
        nearest_first(sign_schemes(lines, deducting=True)),
        allowed_changes(lines, backwards=True, free_signs=True),
        blank_is_zero=True,
        copies_count=strength is Strength.STATED,
        skipped=axis.net_lanes,
    )


def _down(balance: Line, stack: list[Line]) -> list[Line]:
    start = next((at for at in range(len(stack) - 1, -1, -1) if stack[at].edge and not stack[at].memo), None)
    return _without_opening(balance, stack) if start is None else stack[start:]


def _across(balance: Line, stack: list[Line]) -> list[Line]:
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


def _subject(balance: Line) -> str:
    return words("totals.balance_word").sub("", balance.path[-1] if balance.path else "")


def _without_opening(balance: Line, stack: list[Line]) -> list[Line]:
    start = next((at for at, line in enumerate(stack) if line.label.moves), None)
    return stack[start:] if start is not None and balance.edge == "closing" else []
