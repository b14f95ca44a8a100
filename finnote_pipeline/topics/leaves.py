"""Which strips of a table are the leaves of its total, and with what sign.

The labels give a first reading. If it does not add up, a few others that the labels allow are tried.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, takewhile

from finnote_pipeline.topics.breakdown import Terms, agree, amount, cell, rounding
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.strips import ZERO, Strip

MAX_CHANGES = 3  # to the first reading
MAX_ALTERNATIVES = 24
MAX_PARTS = 12  # under one parent

Signs = dict[Strip, int]  # 0 for a strip that is no leaf


def is_total(strip: Strip) -> bool:
    return not strip.labels or says("topics.total", *strip.labels)


def is_grand_total(strip: Strip) -> bool:
    return bool(strip.labels) and says("topics.grand_total", strip.labels[0])


def is_of_which(strip: Strip) -> bool:
    return says("topics.of_which", *strip.labels[:1])


def filled(strips: Sequence[Strip], across: Sequence[int]) -> list[Strip]:
    """The strips with a figure. A blank "of which:" hands its meaning to the strip after it."""
    kept: list[Strip] = []
    for previous, strip in zip([None, *strips], strips, strict=False):
        if not any(index in strip.facts for index in across):
            continue
        after_bare_mark = previous and not previous.facts and says("topics.bare_of_which", previous.label)
        kept.append(
            replace(strip, parent=kept[-1].index) if after_bare_mark and kept and not is_total(strip) else strip
        )
    return kept


def split_total(strips: list[Strip], own_total: str | None = None) -> tuple[list[Strip], Strip | None]:
    """The strips above the total, and the total."""
    named = [strip for strip in strips if own_total and says(own_total, strip.label)]
    grand = named or [strip for strip in strips[1:] if is_grand_total(strip)]
    closing = [strip for strip in strips[1:] if not is_of_which(strip)][-1:]
    if total := next(iter(grand or filter(is_total, closing)), None):
        return strips[: strips.index(total)], total
    if len(strips) > 1 and strips[0].labels and is_total(strips[0]):
        return [replace(strip, parent=None) for strip in strips[1:]], strips[0]
    if len(strips) > 2 and _ends_in_its_sum(strips):
        return strips[:-1], strips[-1]
    return strips, None


def _ends_in_its_sum(strips: list[Strip]) -> bool:
    """A total that its label does not give away."""
    *body, last = strips
    signs = first_reading(body, list(last.facts))
    return sum(map(abs, signs.values())) > 1 and _gives(signs, last, list(last.facts))


def _gives(signs: Signs, total: Strip, across: Sequence[int]) -> bool:
    return all(
        agree([term for strip, sign in signs.items() if sign for term in cell(strip, index, sign)], cell(total, index))
        for index in across
    )


def parts_of(strips: Sequence[Strip], across: Sequence[int]) -> dict[Strip, list[Strip]]:
    """Each strip that the strips straight after it add up to, with those parts."""
    families = {}
    for position, parent in enumerate(strips):
        if is_total(parent) or is_of_which(parent):
            continue
        following = list(takewhile(_may_be_a_part, strips[position + 1 : position + 1 + MAX_PARTS]))
        left = sum(map(parent.value, across), ZERO)
        for count, part in enumerate(following, 1):
            left -= sum(map(part.value, across))
            marked = count > 1 or part.parent == parent.index or is_of_which(part)
            near = abs(left) <= 2 * count * rounding(parent.facts.values())
            if marked and near and _gives(dict.fromkeys(following[:count], 1), parent, across):
                families[parent] = following[:count]
                break
    return families


def _may_be_a_part(strip: Strip) -> bool:
    return not is_total(strip) and not is_deduction(strip, None)


def first_reading(strips: list[Strip], across: Sequence[int], deductions: str | None = None) -> Signs:
    """Outer lines are the leaves; a deduction that is printed without a minus gets one."""
    present = {strip.index for strip in strips}
    parts = {part for family in parts_of(strips, across).values() for part in family}
    signs: Signs = {}
    for strip in strips:
        if strip in parts or strip.parent in present or (signs and (is_of_which(strip) or is_total(strip))):
            signs[strip] = 0
        elif is_deduction(strip, deductions):
            signs[strip] = -1 if sum(map(strip.value, across)) > 0 else 1
        else:
            signs[strip] = 1
    return signs


def other_readings(signs: Signs, deductions: str | None = None) -> Iterator[Signs]:
    strips = list(signs)
    after_deduction = False
    for position, strip in enumerate(strips):
        after_deduction = after_deduction or is_deduction(strip, deductions)
        if not signs[strip]:
            yield {strip: 1}
        elif after_deduction:
            yield {strip: -signs[strip]}
        if signs[strip] and position and says("topics.maybe_total", strip.label):
            yield {strip: 0}
        if not signs[strip] and not is_total(strip):  # "of which" may run on over the next lines
            run = strips[position + 1 : position + MAX_PARTS // 2]
            yield from (dict.fromkeys(run[:count], 0) for count in range(1, len(run) + 1) if signs[run[count - 1]])


def is_deduction(strip: Strip, deductions: str | None) -> bool:
    return says("topics.deduction", *strip.labels[:1]) or bool(deductions and says(deductions, strip.label))


def settle(signs: Signs, changes: Sequence[Signs], totals: dict[int, Terms]) -> Signs:
    """The reading nearest the first that gives every total, or else the first."""
    slack = {
        index: rounding([*(fact for fact, _ in total), *(s.facts[index] for s in signs if index in s.facts)])
        for index, total in totals.items()
    }
    gaps = {
        index: amount(total) - sum((strip.value(index) * sign for strip, sign in signs.items()), ZERO)
        for index, total in totals.items()
    }

    def effect(change: Signs, index: int) -> Decimal:
        return sum((strip.value(index) * (sign - signs[strip]) for strip, sign in change.items()), ZERO)

    for count in range(MAX_CHANGES + 1):
        for chosen in combinations(changes[:MAX_ALTERNATIVES], count):
            change = {strip: sign for each in chosen for strip, sign in each.items()}
            if all(abs(gap - effect(change, index)) <= slack[index] for index, gap in gaps.items()):
                return signs | change
    return signs
