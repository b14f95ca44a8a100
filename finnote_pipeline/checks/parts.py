"""Totals printed before their parts: "of which", numbered and indented items, and breakdowns under a heading."""

from collections.abc import Callable

from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.lines import Axis, Line
from finnote_pipeline.checks.readings import Claim, Strength
from finnote_pipeline.checks.signs import allowed_changes, sign_schemes
from finnote_pipeline.checks.standing import stand_in
from finnote_pipeline.checks.totals import fold_totals
from finnote_pipeline.vocabulary import entry, fold, words

INDENT_STEP = 0.45  # ems
OTHER_EXTENT_COST = 3
MAX_PARTS = 80
MAX_UNMARKED_PARTS = 12


def fold_parts(axis: Axis) -> tuple[list[Line], list[Finding]]:
    """The lines that are left when parts are folded into their totals, and the sums found on the way."""
    findings: list[Finding] = []
    following: list[Line] = []
    for at in range(len(axis.lines) - 1, -1, -1):
        line = axis.lines[at]
        if line.printed and following:
            findings += _fold_breakdowns(line, following) or _fold_own_parts(line, following, _leads(axis, at), axis)
        elif line.label.sign or line.label.numbering:
            _pass_sign_down(line, following)
        following.insert(0, line)
    return following, findings


def _leads(axis: Axis, at: int) -> bool:
    """Whether a line named "total" is the first of the table, or of the columns under one heading."""
    line = axis.lines[at]
    if line.label.role != "total" or words("totals.limit").fullmatch(line.label.text):
        return False
    if axis.across and at:
        first = axis.lines[0]
        return first.label.role == "total" and first.path[-1:] == line.path[-1:]
    return not any(before.printed or before.dashes for before in axis.lines[:at])


def _fold_breakdowns(total: Line, following: list[Line]) -> list[Finding]:
    """A total may be broken down several times over, each under a heading such as "attributable to"."""
    findings = []
    while following and not following[0].printed and words("totals.breakdown").search(following[0].label.text):
        run = _run(following[1:])
        run = run[1:] if run and run[0].label.of_which and not run[0].printed else run
        skipped = following.index(run[0]) if run else 0
        count = _count_under(following[0], run) or _count_while(run, lambda line: not _starts_list(line))
        finding = _judge_parts(total, run, count, Strength.IMPLIED)
        if finding is None:
            break
        findings.append(finding)
        del following[: skipped + len(finding.reading.signs)]
    return findings


def _fold_own_parts(total: Line, following: list[Line], leads: bool, axis: Axis) -> list[Finding]:
    run = _run(following)
    if leads and run and not run[0].label.of_which:
        count, strength = _count_while(run, lambda line: line is run[0] or not line.is_heading), Strength.STATED
    else:
        count, strength = _stated_parts(total, run, axis) or _marked_parts(total, run)
    if not count:
        if total.edge or axis.marked_only:
            return []
        run = run[: MAX_PARTS if total.bold or total.label.role != "item" else MAX_UNMARKED_PARTS]
    run = run[: count + _count_while(run[count:], lambda line: not _ends_list(line) and not _outranks(line, total))]
    finding = _judge_parts(total, run, count, strength, frozenset() if count else axis.total_lanes)
    covered = len(finding.reading.signs) if finding else 0
    if strength is Strength.STATED and total.label.numbering:
        covered = max(covered, count) if finding else 0
    if count and (
        run[0].label.of_which or (strength and total.label.role == "item" and not total.edge and not covered)
    ):
        for line in run[covered:count]:
            line.memo = True
    elif count:
        run[0].may_be_memo = True
    if finding is None:
        return []
    parts = following[:covered]
    del following[:covered]
    if covered:
        total.is_sum = True
        stand_in(finding)
    return [finding, *(fold_totals(parts, axis) if any(map(_ends_list, parts)) else [])]


def _run(following: list[Line]) -> list[Line]:
    """The lines that could be parts: up to the next total or balance."""
    for at, line in enumerate(following[:MAX_PARTS]):
        label = line.label
        if line.is_sum and label.numbering:
            continue
        if label.role in ("total", "subtotal", "blank") or (line.edge and not label.of_which):
            return following[:at]
    return following[:MAX_PARTS]


def _is_complete(total: Line) -> bool:
    return words("totals.complete_parts").fullmatch(total.label.text) is not None


def _starts_list(line: Line) -> bool:
    return line.is_heading or line.label.announces or words("totals.breakdown").search(line.label.text) is not None


def _ends_list(line: Line) -> bool:
    """Whether a line looks like a total of lines above it."""
    label = line.label
    return bool(line.printed) and not line.is_sum and not label.numbering and (label.role != "item" or line.under_rule)


def _stated_parts(total: Line, run: list[Line], axis: Axis) -> tuple[int, Strength] | None:
    """Lists that the reporting forms require to be whole, such as the ages within "over three years"."""
    for name in entry("totals.whole_list"):
        parts = words(f"totals.whole_list.{name}.parts")
        if (
            run
            and parts.fullmatch(run[0].label.text)
            and words(f"totals.whole_list.{name}.total").fullmatch(total.label.text)
            and not parts.fullmatch(total.label.text)
            and all(
                words(f"totals.whole_list.{name}.column").search(fold(axis.lane_names[lane])) for lane in total.printed
            )
        ):
            return _count_while(run, lambda line: parts.fullmatch(line.label.text) is not None), Strength.STATED  # noqa: B023
    return None


def _marked_parts(total: Line, run: list[Line]) -> tuple[int, Strength]:
    """How many lines the layout sets under a total, and how sure it is that they are all of its parts."""
    if not run:
        return 0, Strength.POSSIBLE
    first = run[0]
    complete = _is_complete(total)
    if first.label.of_which:
        if total.label.of_which and not _is_deeper(first, total):
            return 0, Strength.POSSIBLE
        return _count_of_which(total, run), Strength.IMPLIED if complete else Strength.POSSIBLE
    if (count := _count_numbered(total, run)) and not total.label.of_which:
        return count, Strength.STATED if complete and total.label.numbering else Strength.IMPLIED
    if _ends_list(first) and first.label.role != "item" and not (complete and total.label.role == "result"):
        return 0, Strength.POSSIBLE
    if complete and total.label.numbering and not _outranks(first, total) and not first.label.sign:
        return _count_while(
            run, lambda line: not _outranks(line, total) and not _ends_list(line)
        ) or 1, Strength.IMPLIED
    if total.label.of_which or first.label.sign or (total.label.sign and not total.label.numbering):
        return 0, Strength.POSSIBLE
    count = _count_under(total, run)
    if not count and total.label.announces and not total.label.sign:
        count = _count_while(run, lambda line: not _starts_list(line) and not _ends_list(line))
    return count, Strength.IMPLIED if count else Strength.POSSIBLE


def _count_under(head: Line, run: list[Line]) -> int:
    bullet = words("totals.bullet")
    if count := _count_numbered(head, run):
        return count
    if run and bullet.match(run[0].name) and not bullet.match(head.name):
        return _count_while(run, lambda line: line.memo or bullet.match(line.name) is not None)
    return _count_while(run, lambda line: not _outranks(line, head) and (line.memo or _is_deeper(line, head)))


def _rank(line: Line) -> int | None:
    """How deep a line's style of numbering usually stands."""
    depths: dict[str, int] = entry("totals.numbering_depth")
    return line.label.numbering and depths.get(line.label.numbering[0], len(depths))


def _outranks(line: Line, head: Line) -> bool:
    rank, head_rank = _rank(line), _rank(head)
    return rank is not None and head_rank is not None and rank <= head_rank


def _count_numbered(head: Line, run: list[Line]) -> int:
    first = run[0].label.numbering if run else None
    if first is None:
        return 0
    if head.label.numbering and not _outranks(run[0], head):
        count = _count_while(run, lambda line: not _outranks(line, head))
        numbered = max(at for at in range(count) if run[at].label.numbering)
        return numbered + _count_while(run[numbered:count], lambda line: not _ends_list(line))
    if first[1] != 1 or _rank(run[0]) == 0 or (head.label.numbering and head.label.numbering[0] != first[0]):
        return 0
    count, last = 1, 1
    for at, line in enumerate(run[1:], 2):
        if line.label.numbering == (first[0], last + 1):
            count, last = at, last + 1
        elif line.memo and at == count + 1:
            count = at
        elif _outranks(line, run[0]):
            break
    return count


def _count_of_which(total: Line, run: list[Line]) -> int:
    def goes_on(line: Line) -> bool:
        label = line.label
        if line.memo or words("totals.usual_part").fullmatch(label.text):
            return True
        if label.sign or _outranks(line, total):
            return False
        if label.of_which or (total.label.numbering and not line.is_heading):
            return True
        return _is_deeper(line, run[0] if total.label.sign else total) or (line is run[1] and not run[0].label.text)

    return 1 + _count_while(run[1:], goes_on)


def _count_while(run: list[Line], test: Callable[[Line], bool]) -> int:
    return next((at for at, line in enumerate(run) if not test(line)), len(run))


def _is_deeper(line: Line, other: Line) -> bool:
    return line.indent is not None and other.indent is not None and line.indent > other.indent + INDENT_STEP


def _judge_parts(
    total: Line, run: list[Line], count: int, strength: Strength, skipped: frozenset[int] = frozenset()
) -> Finding | None:
    extents = [(0, count)] if count else []
    shortest = count if count and run[count - 1].label.numbering and total.label.numbering else 0
    extents += [
        (OTHER_EXTENT_COST, at) for at, line in enumerate(run, 1) if at > shortest and at != count and line.printed
    ]
    if not any(line.printed for line in run[: count or None]):
        return None
    for line in run[:count]:
        line.may_be_memo = line.may_be_memo or _ends_list(line)
    schemes = sign_schemes(run, deducting=False)[: None if count else 1]
    changes = allowed_changes(run[:count], backwards=False, free_signs=False)
    copies_count = bool(count or total.label.numbering) or _is_complete(total) or run[0].name.startswith(total.name)
    return judge(
        Claim("parts", strength, total, run, extents, schemes, changes, skipped=skipped, copies_count=copies_count)
    )


def _pass_sign_down(heading: Line, following: list[Line]) -> None:
    """The items under a heading such as "3. Decreases" are taken off, when it has no figure of its own."""
    label = heading.label
    sign = label.sign or (-1 if label.moves and label.deducts else 0)
    if sign and (label.numbering or label.announces):
        run = _run(following)
        for line in run[: _count_under(heading, run) or label.announces]:
            if not _ends_list(line):
                line.label = line.label._replace(sign=line.label.sign or sign)
