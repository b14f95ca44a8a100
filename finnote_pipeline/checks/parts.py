"""Totals printed before their parts: "of which", numbered and indented items, and breakdowns under a heading.

The lines are read from the last to the first, so the parts of a part are already folded away.
"""

from typing import NamedTuple

from finnote_pipeline.checks import nesting
from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.lines import Axis, Line, count_while
from finnote_pipeline.checks.nesting import ends_list, starts_list
from finnote_pipeline.checks.readings import Claim, Strength
from finnote_pipeline.checks.signs import allowed_changes, sign_schemes
from finnote_pipeline.checks.totals import fold_totals
from finnote_pipeline.language.vocabulary import entry, fold, words

OTHER_EXTENT_COST = 3
MAX_PARTS = 80
MAX_UNMARKED_PARTS = 12


class _Marked(NamedTuple):
    """How many lines the layout sets under a total, and how sure it is that they are all of its parts."""

    length: int
    strength: Strength


_UNMARKED = _Marked(0, Strength.POSSIBLE)


def fold_parts(axis: Axis) -> tuple[list[Line], list[Finding]]:
    """The lines that are left when parts are folded into their totals, and the sums found on the way."""
    findings: list[Finding] = []
    following: list[Line] = []
    for line in reversed(axis.lines):
        if line.printed and following:
            findings += _fold_breakdowns(line, following, axis) or _fold_own_parts(line, following, axis)
        elif line.label.sign or line.label.numbering:
            _pass_sign_down(line, following)
        following.insert(0, line)
    return following, findings


def _fold_breakdowns(total: Line, following: list[Line], axis: Axis) -> list[Finding]:
    """A total may be broken down several times over, each under a heading such as "attributable to"."""
    findings = []
    while following and not following[0].printed and following[0].label.has("breakdown"):
        headings = 1 + count_while(following[1:2], lambda line: line.label.of_which and not line.printed)
        run = _run(following[headings:])
        length = nesting.count_under(following[0], run) or count_while(run, lambda line: not starts_list(line))
        if (finding := _judge_parts(total, run, _Marked(length, Strength.IMPLIED), axis)) is None:
            break
        findings.append(finding)
        del following[: headings + len(finding.reading.signs)]
    return findings


def _fold_own_parts(total: Line, following: list[Line], axis: Axis) -> list[Finding]:
    if not (run := _run(following)):
        return []
    marked = _after_leading_total(total, run, axis) or _whole_list(total, run, axis) or _marked_parts(total, run)
    if not marked.length:
        if total.edge or axis.unmarked == "nothing":
            return []
        run = run[: MAX_PARTS if total.bold or total.label.role != "item" else MAX_UNMARKED_PARTS]
    run = run[: marked.length + nesting.count_items(total, run[marked.length :])]
    finding = _judge_parts(total, run, marked, axis)
    covered = len(finding.reading.signs) if finding else 0
    if finding and marked.strength is Strength.STATED and total.label.numbering:
        covered = max(covered, marked.length)
    if marked.length:
        _set_aside(total, run[: marked.length], covered, marked.strength)
    if finding is None:
        return []
    parts = following[:covered]
    del following[:covered]
    total.is_sum = True
    total.let_parts_stand_in(finding.members, finding.judged)
    return [finding, *(fold_totals(parts, axis) if any(map(ends_list, parts)) else [])]


def _set_aside(total: Line, marked: list[Line], covered: int, strength: Strength) -> None:
    """Parts that do not add up are parts all the same. Lines indented under a total or a balance need not be."""
    nested = strength is not Strength.POSSIBLE and total.label.role == "item" and not total.edge and not covered
    if nested or marked[0].label.of_which:
        for line in marked[covered:]:
            line.memo = True
    else:
        marked[0].may_be_memo = True


def _run(following: list[Line]) -> list[Line]:
    """The lines that could be parts: up to the next total or balance."""
    for at, line in enumerate(following[:MAX_PARTS]):
        label = line.label
        if line.is_sum and label.numbering:
            continue
        if label.role in ("total", "subtotal", "blank") or (line.edge and not label.of_which):
            return following[:at]
    return following[:MAX_PARTS]


def _after_leading_total(total: Line, run: list[Line], axis: Axis) -> _Marked | None:
    """A "total" that comes first in the table, or in each group of columns, can only be of what follows."""
    if total.label.role != "total" or total.label.reads("limit") or run[0].label.of_which:
        return None
    if axis.across:
        leads = axis.lines[0].label.role == "total" and axis.lines[0].path[-1:] == total.path[-1:]
    else:
        leads = total is next(line for line in axis.lines if line.printed or line.dashes)
    return _Marked(1 + count_while(run[1:], lambda line: not line.is_heading), Strength.STATED) if leads else None


def _whole_list(total: Line, run: list[Line], axis: Axis) -> _Marked | None:
    """Lists that the reporting forms require to be whole, such as the ages within "over three years"."""
    for name in entry("totals.whole_list"):
        if length := _count_whole_list(f"whole_list.{name}", total, run, axis):
            return _Marked(length, Strength.STATED)
    return None


def _count_whole_list(path: str, total: Line, run: list[Line], axis: Axis) -> int:
    length = count_while(run, lambda line: line.label.reads(f"{path}.parts"))
    if not length or not total.label.reads(f"{path}.total") or total.label.reads(f"{path}.parts"):
        return 0
    column = words(f"totals.{path}.column")
    return length if all(column.search(fold(axis.lane_names[lane])) for lane in total.printed) else 0


def _marked_parts(total: Line, run: list[Line]) -> _Marked:
    label, first = total.label, run[0]
    complete = label.reads("complete_parts")
    if first.label.of_which:
        if label.of_which and not nesting.is_deeper(first, total):
            return _UNMARKED
        return _Marked(nesting.count_of_which(total, run), Strength.IMPLIED if complete else Strength.POSSIBLE)
    if label.of_which:  # the lines after "of which: A" are indented to line up with A, and are beside it
        return _UNMARKED
    if length := nesting.count_numbered(total, run):
        return _Marked(length, Strength.STATED if complete and label.numbering else Strength.IMPLIED)
    length = _count_unnumbered(total, run, complete=complete)
    return _Marked(length, Strength.IMPLIED) if length else _UNMARKED


def _count_unnumbered(total: Line, run: list[Line], *, complete: bool) -> int:
    label, first = total.label, run[0]
    is_another_total = ends_list(first) and first.label.role != "item" and not (complete and label.role == "result")
    if is_another_total or first.label.sign or (label.sign and not label.numbering):
        return 0
    if complete and label.numbering and not nesting.outranks(first, total):
        return nesting.count_items(total, run) or 1
    announced = count_while(run, lambda line: not starts_list(line) and not ends_list(line)) if label.announces else 0
    return nesting.count_under(total, run) or announced


def _judge_parts(total: Line, run: list[Line], marked: _Marked, axis: Axis) -> Finding | None:
    length = marked.length
    if not any(line.printed for line in run[: length or None]):
        return None
    for line in run[:length]:
        line.may_be_memo = line.may_be_memo or ends_list(line)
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
        copies_count=bool(length) or axis.unmarked == "copies" or _may_have_one_part(total, run[0]),
    )
    return judge(claim)


def _extents(total: Line, run: list[Line], length: int) -> list[tuple[int, int]]:
    shortest = length if length and total.label.numbering and run[length - 1].label.numbering else 0
    others = [count for count, line in enumerate(run, 1) if count > shortest and count != length and line.printed]
    return [(0, length)] * bool(length) + [(OTHER_EXTENT_COST, count) for count in others]


def _may_have_one_part(total: Line, first: Line) -> bool:
    """Otherwise two equal lines are just two items of one size."""
    return bool(total.label.numbering) or total.label.reads("complete_parts") or first.name.startswith(total.name)


def _pass_sign_down(heading: Line, following: list[Line]) -> None:
    """The items under a heading such as "3. Decreases" are taken off, when it has no figure of its own."""
    label = heading.label
    sign = label.sign or (-1 if label.moves and label.deducts else 0)
    if sign and (label.numbering or label.announces):
        run = _run(following)
        for line in run[: nesting.count_under(heading, run) or int(label.announces)]:
            if not ends_list(line):
                line.label = line.label._replace(sign=line.label.sign or sign)
