"""A figure of the statements by reportable segment: the row of the segment note whose columns add up to it."""

from collections.abc import Iterator
from dataclasses import replace

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import Found, Printing, is_of, printings, surroundings, under_headings
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, closest_name, says
from finnote_pipeline.topics.leaves import filled
from finnote_pipeline.topics.lists import UNALLOCATED
from finnote_pipeline.topics.statements.printed import concept
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, own_labels, rows_and_columns
from finnote_pipeline.topics.tie_outs import Comparison, Figures

_WORDS = "topics.words.segments"


def find_segments(topic: Topic, figures: Figures) -> Iterator[Found]:
    tables = [
        section
        for section in figures.notes.in_accounts
        if section.table.source == "table" and says(f"{_WORDS}.subject", *surroundings(section))
        if not says(f"{_WORDS}.not_title", *surroundings(section)[1:])
    ]
    for period in figures.breakdowns[_statement(topic)]:
        readings = (
            (tie.to, printing, lines)
            for tie in topic.ties
            for printing in printings(tables, figures.known.get((tie.to, period), []), period)
            if (lines := _lines(topic, printing, tables, period))
        )
        # Segments that add up to the figure themselves come before any that need reconciling.
        if best := min(readings, key=lambda each: sum(line.name == UNALLOCATED for line in each[2]) > 1, default=None):
            name, printing, lines = best
            breakdown = Breakdown(period, [printing.section], [replace(line, kind=name) for line in lines])
            breakdown.totals = {"amount": printing.terms}
            yield Found(
                breakdown, Comparison(topic.name, name, period, printing.terms, figures.known[name, period], [])
            )


def _lines(topic: Topic, printing: Printing, tables: list[Section], period: ScopedPeriod) -> list[BreakdownLine]:
    """The segments add up to the figure, or else to a result above it, from which the rows between lead to it."""
    if lines := _segments(topic, printing) or _blocks(topic, tables, printing.terms, period):
        return lines
    above = [row for row in rows_and_columns(printing.section)[0] if row.index < printing.row]
    # One column alone may be too little to have proved a sum.
    leaves = printing.leaves() or dict.fromkeys(filled(above, [printing.column]), printing.sign)
    header = printing.terms[0][0].column_path
    for row in reversed(above):
        labels = (*row.path[-2:], *(header if row.sums else ()))
        if not says(f"{_WORDS}.{'result' if topic.flow else 'balance'}", *labels):
            continue
        rest = {leaf: cell(leaf, printing.column, sign) for leaf, sign in leaves.items() if leaf.index > row.index}
        result = cell(row, printing.column, printing.sign)
        if result and agree(result + [term for terms in rest.values() for term in terms], printing.terms):
            splits = (_segments(topic, other) for other in printings([printing.section, *tables], result, period))
            if lines := next((each for each in splits if each), []) or _blocks(topic, tables, result, period):
                return lines + [_line(leaf, leaf.label, terms, UNALLOCATED) for leaf, terms in rest.items()]
    return []


def _blocks(topic: Topic, tables: list[Section], whole: Terms, period: ScopedPeriod) -> list[BreakdownLine]:
    """A US note may give each segment a heading, with its sales and its profit under it."""
    for rows, columns in map(rows_and_columns, tables if topic.flow else ()):
        for column in columns:
            results = {
                heading: (row, terms)
                for heading, row in under_headings(rows)
                if (terms := cell(row, column.index)) and is_of(terms[0][0], period) and not agree(terms, whole)
                if concept("income_statement", row.label) == "operating_profit"
            }
            lines = [_line(row, heading.rstrip(": "), terms, OTHER) for heading, (row, terms) in results.items()]
            if len(lines) > 1 and agree([term for line in lines for term in line.figures["amount"]], whole):
                return lines
    return []


def _segments(topic: Topic, printing: Printing) -> list[BreakdownLine]:
    leaves, lane = printing.leaves(across=True), printing.row
    if not leaves:
        leaves, lane = printing.leaves(), printing.column
        if says(f"{_WORDS}.{'by_nature' if topic.flow else 'balance'}", *(strip.label for strip in list(leaves)[:2])):
            return []  # down a column, profit is as often split into its income and costs
    if len(leaves) < 2 or any(concept(_statement(topic), strip.label) for strip in leaves):
        return []
    return [_line(strip, label, cell(strip, lane, leaves[strip]), OTHER) for strip, label in own_labels(leaves).items()]


def _line(strip: Strip, label: str, terms: Terms, otherwise: str) -> BreakdownLine:
    return BreakdownLine(closest_name("topics.names.segments", strip.path) or otherwise, label, {"amount": terms})


def _statement(topic: Topic) -> str:
    return "income_statement" if topic.flow else "balance_sheet"
