"""Read an asset note: cost, depreciation, impairment and carrying amount, in blocks of rows, by class of asset."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from finnote_pipeline.checks.sideways import side_by_side
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, amount, cell, signed
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import closest_name, spelling, whole_name
from finnote_pipeline.topics.leaves import is_total
from finnote_pipeline.topics.lists import UNALLOCATED, leaves_and_total, line_name, read_list
from finnote_pipeline.topics.movements import add_movements, is_balance, period_of, roll_forwards
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, rows_and_columns, when

COST, DEPRECIATION, IMPAIRMENT, CARRYING = "cost", "accumulated_depreciation", "impairment", "carrying_amount"
BEFORE_IMPAIRMENT = "before_impairment"
_MOVING = (COST, DEPRECIATION, IMPAIRMENT)
_BLOCKS = "topics.asset_blocks"


@dataclass
class _Block:
    """One measure of one table: its classes of asset, and the balances and movements that cross them."""

    section: Section
    measure: str
    classes: list[Strip]
    total: Strip | None
    steps: list[Strip]


def read_assets(topic: Topic, sections: list[Section]) -> Iterator[Breakdown]:
    for blocks in _schedules(topic, sections):
        yield from _balances(topic, blocks)
    # US reports list the classes at cost, and deduct depreciation from their total.
    for section in sections:
        yield from (each for each in read_list(topic, section) if each.lines[-1].name == UNALLOCATED)


def read_asset_movements(topic: Topic, sections: list[Section]) -> Iterator[Breakdown]:
    for blocks in _schedules(topic, sections):
        found: dict[ScopedPeriod, Breakdown] = {}
        for block in blocks:
            for steps in roll_forwards(block.steps) if block.measure in _MOVING else ():
                if period := next(filter(None, (period_of(leaf, *steps) for leaf in block.classes)), None):
                    breakdown = found.setdefault(period, Breakdown(period, [block.section], []))
                    add_movements(breakdown, topic, block.measure, steps, block.classes, block.total)
                    if sum(step.value(leaf.index) for step in (steps[0], steps[2]) for leaf in block.classes) < 0:
                        breakdown.derive(block.measure, (block.measure, -1))
        closing = {each.when: each.measures for each in _balances(topic, blocks)}
        for period, breakdown in found.items():
            # A measure is nil on the other measures' lines only if its balance was read.
            read = {*breakdown.totals, *closing.get(period._replace(start=None), ())}
            for line in breakdown.lines:
                line.figures = {measure: line.figures.get(measure, []) for measure in _MOVING if measure in read}
            if breakdown.lines:
                yield breakdown


def _nets_out(breakdown: Breakdown) -> bool:
    return agree(_left(breakdown), breakdown.whole(CARRYING))


def is_confirmed(breakdown: Breakdown) -> bool:
    """Only the carrying amount ties to the sheet. The cost must lead to it, or else have a column of its own."""
    headers = {header for fact, _ in breakdown.leaves(COST) for header in fact.column_path}
    return _nets_out(breakdown) or (DEPRECIATION not in breakdown.measures and COST in map(_block_name, headers))


def _left(breakdown: Breakdown) -> Terms:
    return breakdown.whole(COST) + signed(breakdown.whole(DEPRECIATION) + breakdown.whole(IMPAIRMENT), -1)


def _balances(topic: Topic, blocks: list[_Block]) -> Iterator[Breakdown]:
    balances: dict[ScopedPeriod, dict[str, tuple[_Block, Strip]]] = defaultdict(dict)
    for block in blocks:
        for step in block.steps:
            fact = next(iter(step.facts.values()), None)
            is_one_date = len({each.period_end for each in step.facts.values()}) == 1  # else the classes are years
            if fact and is_one_date and not fact.period_start and (is_balance(step) or _has_only_balances(block)):
                # The last is after any adjustment, but what follows the carrying amounts is a memo.
                own = balances[when(fact)]
                own[block.measure] = (block.measure == CARRYING and own.get(CARRYING)) or (block, step)
    for period, by_measure in balances.items():
        if COST in by_measure and len(by_measure) > 1:
            yield _balances_to_breakdown(topic, period, by_measure)


def _has_only_balances(block: _Block) -> bool:
    """A carrying amount has no movements around it, and neither has a table of one date."""
    return block.measure in (CARRYING, BEFORE_IMPAIRMENT) or not any(map(is_balance, block.steps))


def _schedules(topic: Topic, sections: list[Section]) -> Iterator[list[_Block]]:
    """The blocks of each schedule. A schedule starts with its cost, and may run over several tables."""
    schedule: list[_Block] = []
    for section in side_by_side(sections):
        for block in _blocks(topic, section):
            if block.measure == COST and schedule:
                yield schedule
                schedule = []
            if block.measure == COST or (schedule and _continues(schedule, block)):
                schedule.append(block)
    if schedule:
        yield schedule


def _continues(schedule: list[_Block], block: _Block) -> bool:
    if block.section is schedule[-1].section:
        return True
    return all(other.measure not in (block.measure, CARRYING) for other in schedule)


def _blocks(topic: Topic, section: Section) -> Iterator[_Block]:
    rows, columns = rows_and_columns(section)
    by_column = [(measure, c) for c in columns if c.facts for measure in [*filter(None, map(_block_name, c.path))][-1:]]
    if COST in (measures := {measure for measure, _ in by_column}) and measures & {DEPRECIATION, CARRYING}:
        for measure, column in sorted(by_column, key=lambda each: str(next(iter(each[1].facts.values())).period_end)):
            yield _block(topic, section, measure, rows, [column])
        return
    classes_in_rows = any(map(is_balance, columns))
    for measure, strips in _row_groups(section, rows):
        if not classes_in_rows:
            yield _block(topic, section, measure, columns, strips)
            continue
        if strips[0].facts and _block_name(strips[0].label):  # the block's heading bears its total
            strips = [*strips[1:], replace(strips[0], labels=())]
        own = {strip.index for strip in strips}
        steps = [replace(c, facts={row: fact for row, fact in c.facts.items() if row in own}) for c in columns]
        yield _block(topic, section, measure, [replace(strip, parent=None) for strip in strips], steps)


def _block_name(label: str) -> str | None:
    return whole_name(_BLOCKS, label)


def _row_groups(section: Section, rows: list[Strip]) -> Iterator[tuple[str, list[Strip]]]:
    context = section.table.context
    measure = closest_name(_BLOCKS, (*context.headings[-1:], *context.caption[-1:], *section.corner))
    group: list[Strip] = []
    for row in rows:
        named = _block_name(row.labels[0]) if row.labels else None
        if not named and measure == DEPRECIATION and group and _is_same_balance(group[-1], row):
            named = CARRYING  # it has no heading, and follows the closing depreciation
        in_roll_forward = bool(row.facts) and all(fact.period_start for fact in row.facts.values())
        if named and named != measure and not in_roll_forward:
            if measure and any(strip.facts for strip in group):
                yield measure, group
            measure, group = named, []
        group.append(row)
    if measure and any(strip.facts for strip in group):
        yield measure, group


def _is_same_balance(above: Strip, row: Strip) -> bool:
    """Two rows of one date with other figures. The next year's opening balance would repeat them."""
    periods = {when(fact) for strip in (above, row) for fact in strip.facts.values()}
    differs = any(above.value(at) != row.value(at) for at in row.facts)
    return bool(above.facts) and is_balance(above) and len(periods) == 1 and differs


def _block(topic: Topic, section: Section, measure: str, classes: list[Strip], steps: list[Strip]) -> _Block:
    leaves, total = leaves_and_total(topic, classes, [step.index for step in steps])
    kept = [leaf for leaf in leaves if not is_total(leaf) or len(leaves) == 1]
    return _Block(section, measure, kept, total, steps)


def _balances_to_breakdown(
    topic: Topic, period: ScopedPeriod, by_measure: dict[str, tuple[_Block, Strip]]
) -> Breakdown:
    lines: dict[tuple[str, int], BreakdownLine] = {}
    if BEFORE_IMPAIRMENT in by_measure and IMPAIRMENT not in by_measure:
        by_measure.setdefault(CARRYING, by_measure[BEFORE_IMPAIRMENT])
    breakdown = Breakdown(period, [], [])
    measures = [measure for measure in (COST, DEPRECIATION, IMPAIRMENT, CARRYING) if measure in by_measure]
    for measure in measures:
        block, step = by_measure[measure]
        if all(block.section is not section for section in breakdown.sections):
            breakdown.sections.append(block.section)
        sign = -1 if sum(step.value(leaf.index) for leaf in block.classes) < 0 else 1
        seen: list[str] = []
        for leaf in block.classes:
            seen.append(key := spelling(leaf.label))
            blank = BreakdownLine(line_name(topic.names, leaf.path[-3:]), leaf.label, {m: [] for m in measures})
            lines.setdefault((key, seen.count(key)), blank).figures[measure] = cell(step, leaf.index, sign)
        if block.total and block.total.index in step.facts:
            breakdown.totals[measure] = cell(step, block.total.index, sign)
    breakdown.lines = [line for line in lines.values() if any(line.figures.values())]
    _complete(breakdown, measures)
    return breakdown


def _complete(breakdown: Breakdown, printed: list[str]) -> None:
    """Work out the classes' carrying amounts where they are not printed. A block left out is nil if the rest add up."""
    deducted = [measure for measure in (DEPRECIATION, IMPAIRMENT) if measure in printed]
    classes = [line for line in breakdown.lines if any(line.figures[measure] for measure in (COST, *deducted))]
    if not any(line.figures.get(CARRYING) for line in classes):
        total = breakdown.whole(CARRYING)  # a lone 净值 row, or a figure in the column of totals only
        breakdown.lines = classes
        breakdown.derive(CARRYING, (COST, 1), *((measure, -1) for measure in deducted))
        breakdown.totals |= {CARRYING: total} if total else {}
    if amount(_left(breakdown)) and _nets_out(breakdown):
        for line in breakdown.lines:
            line.figures = {DEPRECIATION: [], IMPAIRMENT: []} | line.figures
