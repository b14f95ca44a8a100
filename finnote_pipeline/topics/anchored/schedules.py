"""A schedule of fixed assets whose rows have no known words. Arithmetic tells its cost from its depreciation."""

from collections.abc import Container, Iterator
from itertools import combinations

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import Found, Printing, printings
from finnote_pipeline.topics.assets import CARRYING, COST, DEPRECIATION, IMPAIRMENT
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, amount, cell, positive, signed
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import spelling
from finnote_pipeline.topics.leaves import settled_leaves
from finnote_pipeline.topics.lists import line_name
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, own_labels, rows_and_columns
from finnote_pipeline.topics.tie_outs import Comparison, Figures

_TOTAL = ""  # its key among the classes
_Balance = dict[str, Terms]  # one row or column of a schedule, by class of asset


def find_schedules(topic: Topic, figures: Figures, found: Container[ScopedPeriod]) -> Iterator[Found]:
    """For each period not yet found: where the balance sheet's figure is the total of several classes."""
    name, tables = topic.ties[0].to, figures.notes.in_accounts
    for period in figures.breakdowns["balance_sheet"]:
        target = figures.known.get((name, period), []) if period not in found else []
        readings = (
            (printing, breakdown)
            for printing in printings(tables, target, period)
            for across in (True, False)
            if (breakdown := _read(topic, printing, across, tables, period))
        )
        for printing, breakdown in readings:
            yield Found(breakdown, Comparison(topic.name, name, period, printing.terms, target, []))
            break


def _read(
    topic: Topic, printing: Printing, across: bool, tables: list[Section], period: ScopedPeriod
) -> Breakdown | None:
    steps, strips = _axes(printing.section, across)
    step, own = (printing.row, printing.column) if across else (printing.column, printing.row)
    total = next(strip for strip in strips if strip.index == own)
    classes = settled_leaves(total, [each for each in strips if each is not total], [each.index for each in steps])
    keys = [_key(strip, across) for strip in classes]
    if len({_TOTAL, *keys}) <= max(len(keys), 2) or set(classes.values()) != {1}:
        return None
    carrying = {key: cell(strip, step) for key, strip in zip(keys, classes, strict=True)} | {_TOTAL: printing.terms}
    in_note = [table for table in tables if table.table.context.note == printing.section.table.context.note]
    balances = [each for table in in_note for each in _balances(table, across, keys, _key(total, across), period)]
    if (measures := _net_out(balances, carrying)) is None:
        return None
    lines = [
        BreakdownLine(line_name(topic.names, strip.path[-3:]), label, {m: of[key] for m, of in measures.items()})
        for key, (strip, label) in zip(keys, own_labels(classes).items(), strict=True)
    ]
    return Breakdown(period, [printing.section], lines, {m: of[_TOTAL] for m, of in measures.items()})


def _axes(table: Section, across: bool) -> tuple[list[Strip], list[Strip]]:
    """The balances and movements, and then the classes."""
    rows, columns = rows_and_columns(table)
    return (rows, columns) if across else (columns, rows)


def _key(strip: Strip, is_column: bool) -> str:
    return spelling(" ".join(strip.path if is_column else strip.labels))


def _balances(table: Section, across: bool, keys: list[str], total: str, period: ScopedPeriod) -> Iterator[_Balance]:
    """The table's figures of that day, without their signs. Cost and depreciation may each have a table."""
    steps, strips = _axes(table, across)
    by_key = {_key(strip, across): strip for strip in strips if strip.facts}
    for step in steps if by_key.keys() >= {total, *keys} else ():
        fact = by_key[total].facts.get(step.index)
        if fact and fact.value and (fact.scope, fact.period_end) == (period.scope, period.end):
            balance = {key: positive(cell(by_key[key], step.index)) for key in keys} | {_TOTAL: positive([(fact, 1)])}
            if agree([term for key in keys for term in balance[key]], balance[_TOTAL]):
                yield balance


def _net_out(balances: list[_Balance], carrying: _Balance) -> dict[str, _Balance] | None:
    """The first, less the one or two after it, is the carrying amount in every class."""
    others = [each for each in balances if each[_TOTAL] != carrying[_TOTAL]]
    nil: _Balance = {key: [] for key in carrying}
    for cost, depreciation, impairment in (
        *((*pair, nil) for pair in combinations(others, 2)),
        *combinations(others, 3),
    ):
        is_cost = amount(cost[_TOTAL]) > amount(depreciation[_TOTAL]) >= amount(impairment[_TOTAL])
        if is_cost and all(agree(cost[k] + signed(depreciation[k] + impairment[k], -1), carrying[k]) for k in carrying):
            return {COST: cost, DEPRECIATION: depreciation, IMPAIRMENT: impairment, CARRYING: carrying}
    return None
