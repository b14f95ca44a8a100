"""Read a roll-forward: what takes each line from its opening balance to its closing balance."""

from collections.abc import Iterator

from finnote_pipeline.language.dates import DAY
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, closest_name
from finnote_pipeline.topics.leaves import Signs, filled, labelled_leaves, settled_leaves
from finnote_pipeline.topics.lists import leaves_and_total, line_name, own_lines
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, rows_and_columns


def read_movements(topic: Topic, section: Section) -> Iterator[Breakdown]:
    rows, columns = rows_and_columns(section)
    for lines, steps in ((rows, columns), (columns, rows)):
        for opening, between, closing in roll_forwards(steps):
            across = [step.index for step in (opening, *between, closing)]
            for period, strips in _by_period(own_lines(topic, lines), opening, between, closing).items():
                leaves, total = leaves_and_total(topic, strips, across)
                breakdown = Breakdown(period, [section], [])
                add_movements(breakdown, topic, "change", (opening, between, closing), list(leaves), total)
                if leaves and (breakdown.lines or breakdown.adds_up()):
                    yield breakdown


def roll_forwards(steps: list[Strip]) -> Iterator[tuple[Strip, list[Strip], Strip]]:
    """Each opening balance with the movements and the closing balance after it. Either may be blank."""
    steps = [step for step in steps if closest_name("topics.columns", step.path) != "ignored"]
    balances = [position for position, step in enumerate(steps) if is_balance(step)]
    if not balances:
        return
    blank = Strip(-1, (), ())
    if steps[balances[0]].edge == "closing" and any(map(_is_flow, steps[: balances[0]])):
        steps, balances = [blank, *steps], [0, *(position + 1 for position in balances)]
    if steps[balances[-1]].edge == "opening" and any(map(_is_flow, steps[balances[-1] + 1 :])):
        steps, balances = [*steps, blank], [*balances, len(steps)]
    for first, last in zip(balances, balances[1:], strict=False):
        between = [step for step in steps[first + 1 : last] if step.facts]
        if between or (steps[first].edge, steps[last].edge, len(balances)) == ("opening", "closing", 2):
            yield steps[first], between, steps[last]


def is_balance(step: Strip) -> bool:
    return step.edge is not None and not any(fact.period_start for fact in step.facts.values())


def _is_flow(step: Strip) -> bool:
    return any(fact.period_start for fact in step.facts.values())


def period_of(line: Strip, opening: Strip, between: list[Strip], closing: Strip) -> ScopedPeriod | None:
    for step in between:
        if (fact := step.facts.get(line.index)) and fact.period_start:
            return ScopedPeriod(fact.scope, fact.period_start, fact.period_end)
    first, last = opening.facts.get(line.index), closing.facts.get(line.index)
    if first and last and first.period_end and last.period_end and first.period_end < last.period_end:
        return ScopedPeriod(last.scope, first.period_end + DAY, last.period_end)
    return None


def _by_period(
    lines: list[Strip], opening: Strip, between: list[Strip], closing: Strip
) -> dict[ScopedPeriod, list[Strip]]:
    """Some tables give each year a line, or a group of lines."""
    groups: dict[ScopedPeriod, list[Strip]] = {}
    periods = [period_of(line, opening, between, closing) for line in lines]
    current = next(filter(None, periods), None)
    for line, period in zip(lines, periods, strict=True):
        if current := period or current:
            groups.setdefault(current, []).append(line)
    return groups


def add_movements(
    breakdown: Breakdown,
    topic: Topic,
    measure: str,
    steps: tuple[Strip, list[Strip], Strip],
    leaves: list[Strip],
    total: Strip | None,
) -> None:
    """A line for each leaf and movement, signed by its effect on the balance."""
    opening, between, closing = steps

    def change(strip: Strip) -> Terms:
        return cell(closing, strip.index) + cell(opening, strip.index, -1)

    by_index = {step.index: step for step in between}
    for leaf in leaves:
        name, own = line_name(topic.names, leaf.path), filled(between, [leaf.index])
        signs = settled_leaves(closing, own, [leaf.index], finest=True) or _as_labelled(own, by_index, leaf.index)
        for step, sign in signs.items():
            kind = closest_name("topics.names.movements", _headings(step, by_index)) or OTHER
            figures = {measure: cell(step, leaf.index, sign)}
            breakdown.lines.append(BreakdownLine(name, leaf.label, figures, kind=kind, detail=step.label))
    breakdown.totals[measure] = [term for strip in ([total] if total else leaves) for term in change(strip)]


def _headings(step: Strip, steps: dict[int, Strip]) -> tuple[str, ...]:
    return (*steps[step.parent].labels, *step.labels) if step.parent in steps else step.path[-2:]


def _as_labelled(steps: list[Strip], by_index: dict[int, Strip], lane: int) -> Signs:
    """Where no sum holds: the finest movements, with a minus for a decrease that is printed without one."""
    signs: Signs = {}
    for step in labelled_leaves(steps, [lane], None):
        falls = closest_name("topics.directions", reversed(_headings(step, by_index))) == "decrease"
        sign = -1 if falls and step.value(lane) > 0 else 1
        parts = settled_leaves(step, steps, [lane], finest=True) or {step: 1}
        signs |= {part: sign * own for part, own in parts.items()}
    return signs
