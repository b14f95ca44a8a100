"""Read a roll-forward: what takes each line from its opening balance to its closing balance."""

from collections.abc import Iterator

from finnote_pipeline.language.dates import DAY
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, Line, Terms, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, closest_name, says
from finnote_pipeline.topics.leaves import Signs, filled, is_of_which, is_total, parts_of, settle
from finnote_pipeline.topics.lists import leaves_and_total, line_name, own_lines
from finnote_pipeline.topics.strips import Strip, When, rows_and_columns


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


def period_of(line: Strip, opening: Strip, between: list[Strip], closing: Strip) -> When | None:
    for step in between:
        if (fact := step.facts.get(line.index)) and fact.period_start:
            return When(fact.scope, fact.period_start, fact.period_end)
    first, last = opening.facts.get(line.index), closing.facts.get(line.index)
    if first and last and first.period_end and last.period_end and first.period_end < last.period_end:
        return When(last.scope, first.period_end + DAY, last.period_end)
    return None


def _by_period(lines: list[Strip], opening: Strip, between: list[Strip], closing: Strip) -> dict[When, list[Strip]]:
    """Some tables give each year a line, or a group of lines."""
    groups: dict[When, list[Strip]] = {}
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

    signs, paths = _directions(between, [leaf.index for leaf in leaves])
    signs = settle(signs, list(_other_directions(signs)), {leaf.index: change(leaf) for leaf in leaves})
    for leaf in leaves:
        name = line_name(topic.names, leaf.path)
        for step, sign in signs.items():
            if sign and leaf.index in step.facts:
                kind = closest_name("topics.names.movements", paths[step]) or OTHER
                figures = {measure: cell(step, leaf.index, sign)}
                breakdown.lines.append(Line(name, leaf.label, figures, kind=kind, detail=step.label))
    breakdown.totals[measure] = [term for strip in ([total] if total else leaves) for term in change(strip)]


def _directions(steps: list[Strip], across: list[int]) -> tuple[Signs, dict[Strip, tuple[str, ...]]]:
    """The finest movements, with a minus for a decrease that is printed without one; and each one's headings."""
    steps = filled(steps, across)
    families = parts_of(steps, across)
    parents = {part: parent for parent, parts in families.items() for part in parts}
    by_index = {step.index: step for step in steps}
    signs: Signs = {}
    paths = {}
    for step in steps:
        parent = parents.get(step)
        paths[step] = (*parent.labels, *step.labels) if parent else step.path[-2:]
        if step in families or is_total(step) or (not parent and (step.parent in by_index or is_of_which(step))):
            signs[step] = 0
            continue
        leader = parent or step
        falls = closest_name("topics.directions", reversed(paths[step])) == "decrease"
        signs[step] = -1 if falls and sum(map(leader.value, across)) > 0 else 1
    return signs, paths


def _other_directions(signs: Signs) -> Iterator[Signs]:
    yield {step: -1 for step, sign in signs.items() if sign and says("topics.directions.decrease", *step.path[-2:])}
    yield from ({step: -sign} for step, sign in signs.items() if sign)
    yield from ({step: other} for step, sign in signs.items() if not sign for other in (1, -1))
