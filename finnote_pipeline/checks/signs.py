"""The signs that labels give to the lines of a sum, and the departures from them that the layout allows."""

from collections.abc import Iterable, Iterator

from finnote_pipeline.checks.lines import SumLine
from finnote_pipeline.checks.readings import DROP, TURN, Change, SumReading

OTHER_SCHEME_COST = 1
HINTED_CHANGE_COST = 3
FREE_CHANGE_COST = 6
MAX_RUN = 12


def sign_schemes(lines: list[SumLine], *, deducting: bool, plain: bool = False) -> list[SumReading]:
    """For lines in printed order. Costs and decreases are likely to be taken off if `deducting`, and not if `plain`."""
    if not any(line.memo or line.label.sign or line.label.deducts or line.label.offsets for line in lines):
        return [SumReading(0, (1,) * len(lines))]
    said = [line.label.sign or 1 for line in lines]
    meant = [line.label.sign or (-1 if (line.label.offsets if plain else line.label.deducts) else 1) for line in lines]
    ordered = [meant, _carried(lines), said] if deducting else [said, _carried(lines), meant]
    signed = _print_their_minus(line for line, sign in zip(lines, meant, strict=True) if sign < 0)
    ordered.insert(0 if signed else len(ordered), [1] * len(lines))
    unique = dict.fromkeys(
        tuple(0 if line.memo else sign for line, sign in zip(lines, signs, strict=True)) for signs in ordered
    )
    return [SumReading(OTHER_SCHEME_COST * bool(rank), signs) for rank, signs in enumerate(unique)]


def _print_their_minus(deductions: Iterable[SumLine]) -> bool:
    """Whether the deductions are mostly printed as negative figures, so that every line is simply added."""
    return sum([(it.value < 0) - (it.value > 0) for line in deductions for it in line.printed.values()]) > 0


def _carried(lines: list[SumLine]) -> list[int]:
    """An "add" or a "less" holds until the next one, or the next total."""
    signs, sign = [], 1
    for line in lines:
        if line.is_sum and line.label.role != "item":
            signs.append(line.label.sign or (-1 if line.label.deducts else 1))
            sign = 1
        else:
            sign = line.label.sign or sign
            signs.append(sign)
    return signs


def nearest_first(schemes: list[SumReading]) -> list[SumReading]:
    return [SumReading(cost, signs[::-1]) for cost, signs in schemes]


def allowed_changes(lines: list[SumLine], *, backwards: bool, free_signs: bool) -> list[Change]:
    """For lines in printed order; `backwards` numbers their places from the last."""
    count = len(lines)
    return [
        Change(cost, tuple(range(count - places.stop, count - places.start) if backwards else places), action)
        for cost, places, action in _changes(lines, free_signs)
    ]


def _changes(lines: list[SumLine], free_signs: bool) -> Iterator[tuple[int, range, int]]:
    signed = _print_their_minus(line for line in lines if line.label.deducts or line.label.sign < 0)
    for at, line in enumerate(lines):
        label, alone = line.label, range(at, at + 1)
        before = lines[at - 1] if at else None
        if line.memo:
            has_whole = before is not None and before.amounts.keys() >= line.printed.keys()
            if not (label.of_which and has_whole) or label.has("current_part"):
                yield HINTED_CHANGE_COST, alone, 1
                if (stop := _run_end(lines, at)) > at + 1:
                    yield HINTED_CHANGE_COST, range(at, stop), 1
                if _is_hinted(line):
                    yield HINTED_CHANGE_COST, alone, -1
            continue
        if label.sign or not signed:  # where deductions print their minus, one without it has lost it
            if _is_hinted(line) if free_signs else (label.sign < 0 or label.offsets):
                yield HINTED_CHANGE_COST, alone, TURN
            elif free_signs and not line.edge:
                yield FREE_CHANGE_COST, alone, TURN
        if line.may_be_memo or (before and before.memo and _may_go_on_list(lines, at)):
            for stop in range(at + 1, _run_end(lines, at) + 1):
                yield HINTED_CHANGE_COST + (stop > at + 1), range(at, stop), DROP


def _may_go_on_list(lines: list[SumLine], at: int) -> bool:
    """A total, or a line with parts of its own, is never left out: its parts could hide a wrong figure in it."""
    line, has_parts = lines[at], any(after.label.of_which for after in lines[at + 1 : at + 2])
    return line.label.role == "item" and not line.is_sum and not has_parts


def _is_hinted(line: SumLine) -> bool:
    """Whether reports print such a line with either sign."""
    return line.label.sign < 0 or line.label.deducts or line.label.either_sign


def _run_end(lines: list[SumLine], start: int) -> int:
    """Where the lines like this one end: all memos or none, with no sign word of their own."""
    stop, memo = start + 1, lines[start].memo
    while stop < min(len(lines), start + MAX_RUN) and lines[stop].memo == memo and not lines[stop].label.sign:
        stop += 1
    return stop
