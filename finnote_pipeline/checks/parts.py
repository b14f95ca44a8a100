"""Totals printed before their parts: "of which", numbered and indented items, and breakdowns under a heading.

The lines are read from the last to the first, so the parts of a part are already folded away.
"""

from functools import lru_cache
from typing import NamedTuple

from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.lines import SumAxis, SumLine, count_while
from finnote_pipeline.checks.readings import Claim, Strength, could_add_up
from finnote_pipeline.checks.signs import allowed_changes, sign_schemes
from finnote_pipeline.checks.totals import fold_totals
from finnote_pipeline.language.labels import Label
from finnote_pipeline.language.vocabulary import entry, fold, words

OTHER_EXTENT_COST = 3
MAX_PARTS = 80
MAX_UNMARKED_PARTS = 12  # under a plain row, a long run adds up by chance too easily


class _Marked(NamedTuple):
    """How many lines the layout sets under a total, and how sure it is that they are all of its parts."""

    length: int
    strength: Strength


_UNMARKED = _Marked(0, Strength.POSSIBLE)


def fold_parts(axis: SumAxis) -> tuple[list[SumLine], list[Finding]]:
    """The lines that are left when parts are folded into their totals, and the sums found on the way."""
    findings: list[Finding] = []
    following: list[SumLine] = []
    for line in reversed(axis.lines):
        if line.printed and following:
            findings += _fold_breakdowns(line, following, axis) or _fold_own_parts(line, following, axis)
        following.insert(0, line)
    return following, findings


def _fold_breakdowns(total: SumLine, following: list[SumLine], axis: SumAxis) -> list[Finding]:
    """A total may be broken down several times over, each under a heading such as "attributable to"."""
    findings = []
    while following and not following[0].printed and following[0].label.has("breakdown"):
        run = _run(following[1:])
        length = _count_under(following[0], run)
        if (finding := _judge_parts(total, run, _Marked(length, Strength.IMPLIED), axis)) is None:
            break
        findings.append(finding)
        del following[: 1 + len(finding.reading.signs)]
    return findings


def _fold_own_parts(total: SumLine, following: list[SumLine], axis: SumAxis) -> list[Finding]:
    if not (run := _run(following)):
        return []
    end = following[len(run)] if len(run) < len(following) else None
    if end and end.label.role == "subtotal" and end.position <= total.place.last_under and run[0].is_heading:
        return []  # its parts come in groups, each with a subtotal of its own
    marked = _after_leading_total(total, run, axis) or _whole_list(total, run, axis) or _marked_parts(total, run)
    if axis.unmarked == "flat" and run[0].place.link == "indent":
        return []
    if not marked.length:
        if total.edge or axis.unmarked == "nothing":
            return []
        run = run[: MAX_PARTS if total.bold or total.label.role != "item" else MAX_UNMARKED_PARTS]
        if not could_add_up(total, run, axis.total_lanes):
            return []
    run = run[: marked.length + _count_items(total, run[marked.length :])]
    finding = _judge_parts(total, run, marked, axis)
    covered = len(finding.reading.signs) if finding else 0
    if (
        not marked.length
        and covered
        and total.label.role != "item"
        and _repeats(following[covered : covered + 1], total)
    ):
        return []  # capital and reserves make up the "total equity" under them, which equals the net assets above
    if marked.length:
        _set_aside(total, run[: marked.length], covered, marked.strength)
    if finding is None:
        return []
    parts = following[:covered]
    del following[:covered]
    total.is_sum = True
    total.let_parts_stand_in(finding.members, finding.judged)
    return [finding, *(fold_totals(parts, axis) if any(map(_ends_list, parts)) else [])]


def _repeats(lines: list[SumLine], total: SumLine) -> bool:
    return any(
        _ends_list(line) and lane in total.printed and amount.value == total.printed[lane].value != 0
        for line in lines
        for lane, amount in line.printed.items()
    )


def _set_aside(total: SumLine, marked: list[SumLine], covered: int, strength: Strength) -> None:
    """Parts that do not add up are parts all the same. Lines indented under a total or a balance need not be."""
    nested = strength is not Strength.POSSIBLE and total.label.role == "item" and not covered
    nested = nested and not total.edge and not (total.bold and total.under_rule)
    if nested or marked[0].label.of_which:
        for line in marked[covered:]:
            line.memo = True
    else:
        marked[0].may_be_memo = True


def _run(following: list[SumLine]) -> list[SumLine]:
    """The lines that could be parts: up to the next total or balance."""
    for at, line in enumerate(following[:MAX_PARTS]):
        label = line.label
        if line.is_sum and label.numbering:
            continue
        if label.role in ("total", "subtotal", "blank") or (line.edge and not label.of_which):
            return following[:at]
    return following[:MAX_PARTS]


def _after_leading_total(total: SumLine, run: list[SumLine], axis: SumAxis) -> _Marked | None:
    """A "total" that comes first in the table, or in each group of columns, can only be of what follows."""
    if total.label.role != "total" or total.label.reads("limit") or run[0].label.of_which:
        return None
    if axis.across:
        group = total.path[:-1]
        if group and next(line for line in axis.lines if line.path[: len(group)] == group) is total:
            length = count_while(run, lambda line: line.path[: len(group)] == group)
            return _Marked(length, Strength.STATED) if length > 1 else None
        leads = axis.lines[0].label.role == "total" and axis.lines[0].path[-1:] == total.path[-1:] and len(run) > 1
    else:
        leads = total is next(line for line in axis.lines if line.printed or line.dashes)
    return _Marked(1 + count_while(run[1:], lambda line: not line.is_heading), Strength.STATED) if leads else None


def _whole_list(total: SumLine, run: list[SumLine], axis: SumAxis) -> _Marked | None:
    """Lists that the reporting forms require to be whole, such as the ages within "over three years"."""
    for path in _whole_lists_starting_with(run[0].label) if axis.unmarked != "peers" else ():
        if length := _count_whole_list(path, total, run, axis):
            return _Marked(length, Strength.STATED)
    return None


@lru_cache(maxsize=1 << 14)
def _whole_lists_starting_with(label: Label) -> list[str]:
    return [f"whole_list.{name}" for name in entry("totals.whole_list") if label.reads(f"whole_list.{name}.parts")]


def _count_whole_list(path: str, total: SumLine, run: list[SumLine], axis: SumAxis) -> int:
    length = count_while(run, lambda line: line.label.reads(f"{path}.parts"))
    if not length or not total.label.reads(f"{path}.total") or total.label.reads(f"{path}.parts"):
        return 0
    column = words(f"totals.{path}.column")
    return length if all(column.search(fold(axis.lane_names[lane])) for lane in total.printed) else 0


def _marked_parts(total: SumLine, run: list[SumLine]) -> _Marked:
    """The lines under it in the tree. How they hang from it says how sure it is that they are all of its parts."""
    label, first, length = total.label, run[0], _count_under(total, run)
    link, complete = first.place.link, label.reads("complete_parts")
    if not length or (link == "order" and not (complete and label.numbering)):
        return _UNMARKED
    if link == "of_which":
        length = max(length, min(len(run), 2) if not first.label.text else 0)  # the line after a bare "of which:"
        return _Marked(length, Strength.IMPLIED if complete else Strength.POSSIBLE)
    if link == "numbering":
        return _Marked(length, Strength.STATED if complete and label.numbering else Strength.IMPLIED)
    is_another_total = _ends_list(first) and first.label.role != "item" and not (complete and label.role == "result")
    if is_another_total or first.label.sign or (label.sign and not label.numbering):
        return _Marked(length, Strength.POSSIBLE) if length > 1 and is_another_total else _UNMARKED
    return _Marked(length, Strength.IMPLIED)


def _count_under(head: SumLine, run: list[SumLine]) -> int:
    return count_while(run, lambda line: line.position <= head.place.last_under)


def _count_items(head: SumLine, run: list[SumLine]) -> int:
    """As far as a list could go, wherever the tree ends it."""
    return count_while(run, lambda line: line.position <= head.place.reach and not _ends_list(line))


def _ends_list(line: SumLine) -> bool:
    """Whether a line looks like a total of lines above it."""
    label = line.label
    return bool(line.printed) and not line.is_sum and not label.numbering and (label.role != "item" or line.under_rule)


def _judge_parts(total: SumLine, run: list[SumLine], marked: _Marked, axis: SumAxis) -> Finding | None:
    length = marked.length
    if not any(line.printed for line in run[: length or None]):
        return None
    for line in run[:length]:
        line.may_be_memo = line.may_be_memo or _ends_list(line)
    schemes = sign_schemes(run, deducting=False)
    claim = Claim(
        "parts",
        marked.strength,
        total,
        run,
        _extents(total, run, length),
        schemes if length else schemes[:1],
        allowed_changes(run[:length], backwards=False, free_signs=False),
        skipped=frozenset() if length else axis.total_lanes,
        is_list=bool(length),
        copies_count=bool(length) or axis.unmarked == "copies" or _may_have_one_part(total, run[0]),
    )
    return judge(claim)


def _extents(total: SumLine, run: list[SumLine], length: int) -> list[tuple[int, int]]:
    shortest = length if length and total.label.numbering and run[length - 1].label.numbering else 0
    others = [count for count, line in enumerate(run, 1) if count > shortest and count != length and line.printed]
    return [(0, length)] * bool(length) + [(OTHER_EXTENT_COST, count) for count in others]


def _may_have_one_part(total: SumLine, first: SumLine) -> bool:
    """Otherwise two equal lines are just two items of one size."""
    narrows_it = first.name.startswith(total.name) and first.name != total.name
    return bool(total.label.numbering) or total.label.reads("complete_parts") or narrows_it
