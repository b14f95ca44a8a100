"""Find a section's sums, down and across, and let each direction correct the other."""

from collections.abc import Iterable, Iterator
from itertools import islice

from finnote_pipeline.checks.axes import section_to_axes
from finnote_pipeline.checks.blocks import carrying_amounts, group_totals, identities
from finnote_pipeline.checks.evidence import Finding, judge
from finnote_pipeline.checks.lines import SumAxis, SumLine, Unmarked
from finnote_pipeline.checks.parts import fold_parts
from finnote_pipeline.checks.readings import Claim, Strength
from finnote_pipeline.checks.sentences import listed_totals
from finnote_pipeline.checks.totals import fold_totals
from finnote_pipeline.model.section import Section

ROUNDING_BITS = 4  # a miss this small could hide in the tolerance of a longer sum
Sums = tuple[SumAxis, list[Finding]]


def section_to_findings(section: Section) -> list[Sums]:
    if section.table.method == "prose":
        down, _ = section_to_axes(section)
        return [(down, _judge_all(listed_totals(section, down)))]
    read = list(read_axes(section, "sums"))
    # A sum found by arithmetic alone may be chance, and take lines that a labelled total needs. Or one was missed.
    for unmarked in ("nothing", "copies", "peers", "flat"):
        if _may_help(unmarked, read):
            is_across_open = unmarked != "flat" and any(map(_is_labelled_failure, read[1][1]))
            for at, other in enumerate(islice(read_axes(section, unmarked), 1 + is_across_open)):
                read[at] = max(read[at], other, key=lambda sums: _holding_lanes(sums[1]))
    if any(not trial.holds for _, findings in read for finding in findings for trial in finding.judged.values()):
        _excuse_failures(read)
    return read


def _may_help(unmarked: Unmarked, read: list[Sums]) -> bool:
    failures = [finding for _, findings in read for finding in findings if _is_labelled_failure(finding)]
    if unmarked == "peers":
        return any(finding.claim.kind == "parts" for finding in failures)
    (down, _), _ = read
    is_open = bool(failures) or any(line.is_ruled_off and not line.is_sum for line in down.lines)
    if unmarked == "flat":
        return is_open and any(line.place.link == "indent" for line in down.lines)
    return is_open if unmarked == "nothing" else bool(failures)


def read_axes(section: Section, unmarked: Unmarked, *, as_printed: bool = False) -> Iterator[Sums]:
    """Down, and then across."""
    down, across = section_to_axes(section, as_printed=as_printed)
    down.unmarked = across.unmarked = unmarked
    yield down, _find_sums(down)
    across.net_lanes = frozenset(line.position for line in down.lines if _prints_no_movements(line))
    across.total_lanes = frozenset(line.position for line in down.lines if line.is_called_total)
    yield across, _find_sums(across)


def _prints_no_movements(row: SumLine) -> bool:
    return row.settled or row.label.block == "net" or row.label.has("current_part")


def _find_sums(axis: SumAxis) -> list[Finding]:
    if len(axis.lines) < 2 or (axis.across and _are_two_peers(axis.lines)):
        return []
    apart = _judge_all(group_totals(axis)) + ([] if axis.across else _judge_all(carrying_amounts(axis)))
    named = _judge_all(identities(axis))
    if not axis.across:
        for finding in apart + (named if axis.statement == "income_statement" else []):
            finding.claim.total.settled = True
    lines, parts = fold_parts(axis)
    return apart + parts + fold_totals(lines, axis) + named


def _are_two_peers(columns: list[SumLine]) -> bool:
    """As this year's and last year's are, in most tables."""
    return len(columns) == 2 and all(
        line.label.role == "item" and not line.edge and line.place.link != "of_which" and len(line.path) < 2
        for line in columns
    )


def _judge_all(claims: Iterable[Claim]) -> list[Finding]:
    return [finding for claim in claims if (finding := judge(claim))]


def _is_labelled_failure(finding: Finding) -> bool:
    labelled = finding.claim.strength is Strength.STATED or finding.claim.total.label.role != "item"
    return labelled and not all(trial.holds for trial in finding.judged.values())


def _holding_lanes(findings: list[Finding]) -> tuple[int, int]:
    """How many lanes of the stated sums hold, and how many of all the marked ones."""
    strengths = [finding.claim.strength for finding in findings for _ in (*finding.held, *finding.own)]
    return strengths.count(Strength.STATED), len(strengths) - strengths.count(Strength.POSSIBLE)


def _excuse_failures(read: list[Sums]) -> None:
    """Where other sums vouch for every number of a failed one, and no label states it, it was no sum in that lane.

    The same goes for a row of totals read across: it takes in rows that print their last column only.
    """
    (down, _), _ = read
    sum_rows = {line.position for line in down.lines if line.is_sum}
    judged = [(axis, finding, lane) for axis, findings in read for finding in findings for lane in finding.judged]
    vouched = {name for _, finding, lane in judged if finding.judged[lane].holds for name in _numbers(finding, lane)}
    for axis, finding, lane in judged:
        binding = finding.claim.strength is Strength.STATED and not (axis.across and lane in sum_rows)
        trial = finding.judged[lane]
        if (
            not binding
            and not trial.holds
            and trial.bits > ROUNDING_BITS
            and vouched.issuperset(_numbers(finding, lane))
        ):
            del finding.judged[lane]


def _numbers(finding: Finding, lane: int) -> list[str]:
    total = finding.claim.total.printed.get(lane)
    amounts = [amount for amount, _ in finding.judged[lane].addends] + ([total] if total else [])
    return [fact.fact_id for amount in amounts for fact, _ in amount.facts]
