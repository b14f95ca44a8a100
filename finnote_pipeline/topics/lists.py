"""Read a table whose lines are the leaves of a topic, and whose headers give the measures and periods."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, Line, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, closest_name, says
from finnote_pipeline.topics.leaves import (
    Signs,
    filled,
    first_reading,
    is_grand_total,
    other_readings,
    settle,
    split_total,
)
from finnote_pipeline.topics.strips import Strip, When, rows_and_columns, when

Measures = dict[str, int]  # the header that gives each measure


def read_list(topic: Topic, section: Section) -> Iterator[Breakdown]:
    rows, columns = rows_and_columns(section)
    for period, measures in measure_headers(topic, columns).items():
        if breakdown := strips_to_breakdown(topic, section, period, above_stop(topic, rows), measures):
            yield breakdown


def measure_headers(topic: Topic, headers: list[Strip]) -> dict[When, Measures]:
    """For each period, the first header of each measure, or else the one that totals the others."""
    found: dict[When, Measures] = defaultdict(dict)
    for header in sorted(headers, key=lambda h: not any(says("topics.grand_total", label) for label in h.path)):
        if not header.facts:
            continue
        period = Counter(map(when, header.facts.values())).most_common(1)[0][0]
        measure = topic.columns.get(closest_name("topics.columns", header.path) or "plain")
        if measure and period.end and (period.start is not None) == topic.flow and period.scope != "other_entity":
            found[period].setdefault(measure, header.index)
    return found


def above_stop(topic: Topic, strips: list[Strip]) -> list[Strip]:
    """The lines above the first that is no part of the topic, such as the allowance under a gross total."""
    stop = topic.entry("stop")
    for position, strip in enumerate(strips):
        if stop and position and says(stop, strip.label):
            return strips[:position]
    return strips


def leaves_and_total(topic: Topic, strips: list[Strip], across: list[int]) -> tuple[Signs, Strip | None]:
    body, total = split_total(filled(strips, across), topic.entry("total"))
    deductions = topic.entry("deduction")
    signs = first_reading(body, across, deductions)
    if total:
        totals = {index: cell(total, index) for index in across if index in total.facts}
        signs = settle(signs, list(other_readings(signs, deductions)), totals)
    return {strip: sign for strip, sign in signs.items() if sign}, total


def strips_to_breakdown(
    topic: Topic, section: Section, period: When, strips: list[Strip], measures: Measures
) -> Breakdown | None:
    signs, total = leaves_and_total(topic, strips, list(measures.values()))
    if not signs or (len(signs) == 1 and not total and is_grand_total(next(iter(signs)))):
        return None
    lines = [strip_to_line(topic, strip, sign, measures) for strip, sign in signs.items()]
    return assemble(topic, section, period, lines, total, measures)


def strip_to_line(topic: Topic, strip: Strip, sign: int, measures: Measures) -> Line:
    return Line(
        line_name(topic.names, strip.path),
        strip.labels[0] if strip.labels else "",
        {measure: cell(strip, index, sign) for measure, index in measures.items()},
        kind=line_name(topic.kinds, strip.path),
        detail=" ".join(strip.labels[1:]),
    )


def line_name(names: str, path: tuple[str, ...]) -> str:
    return closest_name(f"topics.names.{names}", path) or OTHER if names else ""


def assemble(
    topic: Topic, section: Section, period: When, lines: list[Line], total: Strip | None, measures: Measures
) -> Breakdown:
    totals = {measure: cell(total, index) for measure, index in measures.items() if total and index in total.facts}
    breakdown = Breakdown(period, [section], lines, totals)
    complete_net(topic, breakdown)
    return breakdown


def complete_net(topic: Topic, breakdown: Breakdown) -> None:
    """Of a gross amount, its allowance and the net amount, any two give the third."""
    if topic.net is None:
        return
    gross, allowance, net = topic.net
    missing = [measure for measure in topic.net if measure not in breakdown.measures]
    if missing == [gross]:
        breakdown.derive(gross, (net, 1), (allowance, 1))
    elif missing == [allowance]:
        breakdown.derive(allowance, (gross, 1), (net, -1))
    elif missing == [net]:
        breakdown.derive(net, (gross, 1), (allowance, -1))
