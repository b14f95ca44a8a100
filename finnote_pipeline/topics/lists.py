"""Read a table whose lines are the leaves of a topic, and whose headers give the measures and periods."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, amount, cell, positive, signed
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, closest_name, says
from finnote_pipeline.topics.leaves import Signs, filled, is_grand_total, labelled_leaves, settled_leaves, split_total
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, rows_and_columns, when

UNALLOCATED = "unallocated"

Measures = dict[str, int]  # the header that gives each measure


def read_list(topic: Topic, section: Section) -> Iterator[Breakdown]:
    rows, columns = rows_and_columns(section)
    own = own_lines(topic, rows)
    below = [row for row in rows[len(own) :][:1] if says("topics.parts.allowance.row", row.label)]
    for period, measures in measure_headers(topic, columns).items():
        if breakdown := strips_to_breakdown(topic, section, period, own, measures):
            if below and topic.net and list(measures) == [topic.columns["plain"]]:
                deduct_allowance(topic, breakdown, positive(cell(below[0], *measures.values())))
            yield breakdown


def measure_headers(topic: Topic, headers: list[Strip]) -> dict[ScopedPeriod, Measures]:
    """For each period and measure, the header that totals the others, or else the first of the best kind."""
    kinds = {header: closest_name("topics.columns", header.path) or "plain" for header in headers if header.facts}
    usable = [header for header, kind in kinds.items() if kind in topic.columns]
    usable.sort(key=lambda h: (not says("topics.grand_total", *h.path), list(topic.columns).index(kinds[h])))
    found: dict[ScopedPeriod, Measures] = defaultdict(dict)
    for header in usable:
        period = Counter(map(when, header.facts.values())).most_common(1)[0][0]
        if period.end and (period.start is not None) == topic.flow and period.scope != "other_entity":
            found[period].setdefault(topic.columns[kinds[header]], header.index)
    return found


def own_lines(topic: Topic, strips: list[Strip]) -> list[Strip]:
    """The lines after the topic's own heading and before any that ends it, such as the allowance under a total."""
    start, stop = topic.entry("start"), topic.entry("stop")
    first = next((i + 1 for i, s in enumerate(strips) if start and not s.facts and says(start, s.label)), 0)
    last = next((i for i, s in enumerate(strips) if stop and i > first and says(stop, s.label)), len(strips))
    return strips[first:last]


def leaves_and_total(topic: Topic, strips: list[Strip], across: list[int]) -> tuple[Signs, Strip | None]:
    body, total = split_total(filled(strips, across), across, topic.entry("total"))
    settled = settled_leaves(total, body, across) if total else {}
    return settled or labelled_leaves(body, across, topic.entry("deduction")), total


def strips_to_breakdown(
    topic: Topic, section: Section, period: ScopedPeriod, strips: list[Strip], measures: Measures
) -> Breakdown | None:
    signs, total = leaves_and_total(topic, strips, list(measures.values()))
    if not signs or (len(signs) == 1 and not total and is_grand_total(next(iter(signs)))):
        return None
    lines = [strip_to_line(topic, strip, sign, measures) for strip, sign in signs.items()]
    return assemble(topic, section, period, lines, total, measures)


def strip_to_line(topic: Topic, strip: Strip, sign: int, measures: Measures) -> BreakdownLine:
    given = {fact.standard_name for fact in strip.facts.values()} & entry("topics.names").get(topic.names, {}).keys()
    return BreakdownLine(
        min(given, default=line_name(topic.names, strip.path)),
        strip.labels[0] if strip.labels else "",
        {measure: cell(strip, index, sign) for measure, index in measures.items()},
        kind=line_name(topic.kinds, strip.path),
        detail=" ".join(strip.labels[1:]),
    )


def line_name(names: str, path: tuple[str, ...]) -> str:
    return closest_name(f"topics.names.{names}", path) or OTHER if names else ""


def assemble(
    topic: Topic,
    section: Section,
    period: ScopedPeriod,
    lines: list[BreakdownLine],
    total: Strip | None,
    measures: Measures,
) -> Breakdown:
    totals = {measure: cell(total, index) for measure, index in measures.items() if total and index in total.facts}
    breakdown = Breakdown(period, [section], lines, totals)
    for measure in measures:
        never_negative = {measure, topic.name} & set(entry("topics.never_negative"))
        if never_negative and amount(breakdown.whole(measure)) < 0:
            breakdown.derive(measure, (measure, -1))
    complete_net(topic, breakdown)
    return breakdown


def deduct_allowance(topic: Topic, breakdown: Breakdown, allowance: Terms) -> None:
    """Where the allowance is given only as a whole, the lines are gross, and one more line bears the rest."""
    if topic.net is None:
        return
    gross_name, allowance_name, net_name = topic.net
    printed = gross_name if gross_name in breakdown.measures else breakdown.measures[0]
    gross = breakdown.whole(printed)
    breakdown.totals = {gross_name: gross}
    for line in breakdown.lines:
        line.figures = {gross_name: line.figures[printed]}
    # It also takes up the lines' rounding, so that their sum less the allowance is the net amount.
    leaves = breakdown.leaves(gross_name)
    rounded = gross + signed(leaves, -1) if amount(gross) != amount(leaves) and agree(gross, leaves) else []
    rest = {gross_name: rounded, allowance_name: allowance, net_name: gross + signed(allowance, -1)}
    breakdown.lines.append(BreakdownLine(UNALLOCATED, "", rest))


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
