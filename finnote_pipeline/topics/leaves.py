"""Which strips of a table are the leaves of its total, and with what sign: as the sums have settled, or as labelled."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from finnote_pipeline.language.labels import read_row_label
from finnote_pipeline.model.section import Sum
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.strips import Strip

Signs = dict[Strip, int]
_SUBTOTALS = ("column_total", "row_total", "net_of_allowance")


def is_total(strip: Strip) -> bool:
    return read_row_label(strip.labels).role not in ("item", "result", "difference") or says(
        "topics.total", *strip.labels
    )


def is_grand_total(strip: Strip) -> bool:
    return bool(strip.labels) and says("topics.grand_total", strip.labels[0])


def is_of_which(strip: Strip) -> bool:
    return read_row_label(strip.labels[:1]).of_which


def filled(strips: Sequence[Strip], across: Sequence[int]) -> list[Strip]:
    """The strips with a figure."""
    return [strip for strip in strips if not strip.facts.keys().isdisjoint(across)]


def split_total(strips: list[Strip], across: Sequence[int], own_total: str | None) -> tuple[list[Strip], Strip | None]:
    """The strips above the total, and the total."""
    named = [strip for strip in strips if own_total and says(own_total, strip.label)]
    grand = named or [strip for strip in strips[1:] if is_grand_total(strip)]
    closing = [strip for strip in strips[1:] if not is_of_which(strip)][-1:]
    if total := next(iter(grand or filter(is_total, closing)), None):
        return strips[: strips.index(total)], total
    if len(strips) > 1 and strips[0].labels and is_total(strips[0]):
        return [replace(strip, parent=None) for strip in strips[1:]], strips[0]
    if len(strips) > 2 and strips[0] in settled_leaves(strips[-1], strips[:-1], across):
        return strips[:-1], strips[-1]
    return strips, None


def settled_leaves(total: Strip, strips: Sequence[Strip], across: Collection[int], *, finest: bool = False) -> Signs:
    """The strips that a total was found to be made of; none if no sum of it holds.

    A subtotal gives way to its addends. A line above its own parts does so only if `finest`.
    """
    by_index = {strip.index: strip for strip in strips}
    kinds = (*_SUBTOTALS, "parts") if finest else _SUBTOTALS

    def leaves(strip: Strip, sign: int, found: Sum | None) -> Signs:
        if found is None:
            return {strip: sign}
        signs: Signs = {}
        for member, own in [(by_index.pop(at), own) for at, own in found.signs.items() if own and at in by_index]:
            signs |= leaves(member, sign * own, _holding_sum(member, by_index, across, kinds))
        return signs

    found = _holding_sum(total, by_index, across, None)
    signs = leaves(total, 1, found) if found else {}
    return {strip: signs[strip] for strip in strips if strip in signs}


def _holding_sum(
    total: Strip, among: dict[int, Strip], across: Collection[int], kinds: tuple[str, ...] | None
) -> Sum | None:
    def reach(found: Sum) -> tuple[int, int]:
        return len(found.lanes.intersection(across)), sum(index in among for index, s in found.signs.items() if s)

    sums = [found for found in total.sums if (kinds is None or found.kind in kinds) and all(reach(found))]
    return max(sums, key=reach, default=None)


def labelled_leaves(strips: list[Strip], across: Sequence[int], deductions: str | None) -> Signs:
    """Where no sum holds, the outer lines are the leaves, and a deduction that is printed without a minus gets one."""
    inner = {part for strip in strips for found in strip.sums if found.kind == "parts" for part in found.signs}
    present = {strip.index for strip in strips}
    signs: Signs = {}
    for strip in strips:
        if strip.index in inner or strip.parent in present or (signs and (is_of_which(strip) or is_total(strip))):
            continue
        deducts = read_row_label(strip.labels[:1]).sign < 0 or bool(deductions and says(deductions, strip.label))
        signs[strip] = -1 if deducts and sum(map(strip.value, across)) > 0 else 1
    return signs
