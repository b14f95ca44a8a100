"""Totals printed before their parts: "of which", numbered and indented items, and breakdowns under a heading."""

from collections.abc import Callable

from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.lines import Axis, Line
from finnote_pipeline.checks.readings import Claim, Strength
from finnote_pipeline.checks.signs import allowed_changes, sign_schemes
from finnote_pipeline.checks.standing import stand_in
from finnote_pipeline.vocabulary import words

INDENT_STEP = 0.45  # ems
OTHER_EXTENT_COST = 3
MAX_PARTS = 60
MAX_UNMARKED_PARTS = 12


def fold_parts(axis: Axis) -> tuple[list[Line], list[Finding]]:
    """The lines that are left when parts are folded into their totals, and the sums found on the way."""
    findings: list[Finding] = []
    following: list[Line] = []
    for line in reversed(axis.lines):
        if line.printed and following:
            findings += _fold_breakdowns(line, following) or _fold_own_parts(line, following, axis)
        elif line.label.sign or line.label.numbering:
            _pass_sign_down(line, following)
        following.insert(0, line)
    return following, findings


def _fold_breakdowns(total: Line, following: list[Line]) -> list[Finding]:
    """A total may be broken down several times over, each under a heading such as "attributable to"."""
    findings = []
    while following and not following[0].printed and words("totals.breakdown").search(following[0].label.text):
        heading = following[0]
        run = _run(following[1:], results_end_it=False)
        count = _count_under(heading, run) or next((at for at, line in enumerate(run) if line.is_heading), len(run))
        finding = _judge_parts(total, run, count, Strength.IMPLIED)
        if finding is None:
            break
        findings.append(finding)
        del following[: 1 + len(finding.reading.signs)]
    return findings


def _fold_own_parts(total: Line, following: list[Line], axis: Axis) -> list[Finding]:
    run = _run(following, results_end_it=not total.label.numbering and not following[0].label.of_which)
    count, strength = _marked_parts(total, run, axis)
    if not count:
        if total.edge:
            return []
        run = run[: MAX_PARTS if total.bold or total.label.role != "item" else MAX_UNMARKED_PARTS]
    finding = _judge_parts(total, run, count, strength)
    if finding is None or not finding.held:
        for line in run[:count]:
            line.memo = line.memo or run[0].label.of_which or not total.edge
        if count:
            run[0].may_be_memo = True
        return [finding] if finding else []
    del following[: max(count, len(finding.reading.signs)) if strength else len(finding.reading.signs)]
    total.is_sum = True
    stand_in(finding)
    return [finding]


def _run(following: list[Line], *, results_end_it: bool) -> list[Line]:
    """The lines that could be parts: up to the next total."""
    for at, line in enumerate(following[:MAX_PARTS]):
        role = line.label.role
        if line.is_sum and line.label.numbering:
            continue
        if role in ("total", "subtotal", "blank") or (line.edge and not line.label.of_which):
            return following[:at]
        if results_end_it and line.printed and not line.is_sum and (role != "item" or (line.under_rule and at)):
            return following[:at]
    return following[:MAX_PARTS]


def _marked_parts(total: Line, run: list[Line], axis: Axis) -> tuple[int, Strength]:
    """How many lines the layout sets under a total, and how sure it is that they are all of its parts."""
    if not run:
        return 0, Strength.POSSIBLE
    first = run[0]
    complete = words("totals.complete_parts").fullmatch(total.label.text) is not None
    if first.label.of_which:
        if total.label.of_which and not _is_deeper(first, total):
            return 0, Strength.POSSIBLE
        whole = complete or (total.label.role != "item" and total is axis.lines[0])
        return _count_of_which(total, run), Strength.IMPLIED if whole else Strength.POSSIBLE
    if total.label.of_which or (first.label.sign and not first.label.numbering) or total.label.sign:
        if not (first.label.numbering and first.label.numbering[1] == 1):
            return 0, Strength.POSSIBLE
    count = _count_under(total, run)
    stated = complete and first.label.numbering is not None
    return count, Strength.POSSIBLE if not count else Strength.STATED if stated else Strength.IMPLIED


def _count_under(head: Line, run: list[Line]) -> int:
    if not run:
        return 0
    own, first = head.label.numbering, run[0].label.numbering
    if first and (first[1] == 1 or own) and (not own or own[0] != first[0] or first[1] <= own[1]):
        if (
            own
            and own[0] != first[0]
            and first[1] > 1
            and not words("totals.complete_parts").fullmatch(head.label.text)
        ):
            return 0
        return _count_numbered(run, first)
    if words("totals.bullet").match(run[0].name) and not words("totals.bullet").match(head.name):
        return _count_while(run, lambda line: line.memo or words("totals.bullet").match(line.name) is not None)
    return _count_while(run, lambda line: line.memo or _is_deeper(line, head))


def _count_numbered(run: list[Line], first: tuple[str, int]) -> int:
    count, last = 1, first[1]
    for at, line in enumerate(run[1:], 2):
        numbering = line.label.numbering
        if line.memo or (not numbering and not line.is_heading and at == count + 1 and not _is_deeper(run[0], line)):
            count = at if line.memo or line.label.role == "item" else count
        elif numbering and numbering[0] == first[0] and numbering[1] >= last:
            count, last = at, numbering[1]
        elif numbering and not (run[count - 1].is_heading and (numbering[1] == 1 or at > count + 1)):
            break
    return count


def _count_of_which(total: Line, run: list[Line]) -> int:
    first = run[0]

    def goes_on(line: Line) -> bool:
        label = line.label
        if line.memo or words("totals.usual_part").fullmatch(label.text):
            return True
        if label.sign or (label.numbering and total.label.numbering and label.numbering[0] == total.label.numbering[0]):
            return False
        if total.label.numbering or label.of_which:
            return True
        return _is_deeper(line, total) or (not first.label.text and not _is_deeper(total, line) and line is run[1])

    return 1 + _count_while(run[1:], goes_on)


def _count_while(run: list[Line], test: Callable[[Line], bool]) -> int:
    return next((at for at, line in enumerate(run) if not test(line)), len(run))


def _is_deeper(line: Line, other: Line) -> bool:
    return line.indent is not None and other.indent is not None and line.indent > other.indent + INDENT_STEP


def _judge_parts(total: Line, run: list[Line], count: int, strength: Strength) -> Finding | None:
    extents = [(0, count)] if count else []
    extents += [(OTHER_EXTENT_COST, at) for at, line in enumerate(run, 1) if at != count and line.printed]
    if not any(line.printed for line in run):
        return None
    schemes = sign_schemes(run, deducting=False)
    changes = allowed_changes(run[:count], backwards=False, free_signs=False)
    if not count:
        schemes = schemes[:1]
    kind = "parts"
    return judge(Claim(kind, strength, total, run, extents, schemes, changes, copies_count=bool(count)))


def _pass_sign_down(heading: Line, following: list[Line]) -> None:
    """The items under a heading such as "3. Decreases" are taken off, when it has no figure of its own."""
    sign = heading.label.sign or (-1 if heading.label.moves and heading.label.deducts else 0)
    if sign and (heading.label.numbering or not heading.label.text):
        run = _run(following, results_end_it=True)
        for line in run[: _count_under(heading, run) or (not heading.label.text)]:
            line.label = line.label._replace(sign=line.label.sign or sign)
