"""A figure of the statements by reportable segment: the row of the segment note whose columns add up to it."""

from collections.abc import Iterator

from finnote_pipeline.topics.anchored.search import Found, Printing, printings, surroundings
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, says
from finnote_pipeline.topics.lists import line_name
from finnote_pipeline.topics.statements.printed import concept
from finnote_pipeline.topics.strips import ScopedPeriod
from finnote_pipeline.topics.tie_outs import Comparison, Figures

_WORDS = "topics.words.segments"


def find_segments(topic: Topic, figures: Figures) -> Iterator[Found]:
    tables = [
        section
        for section in figures.notes.in_accounts
        if section.table.source == "table" and says(f"{_WORDS}.subject", *surroundings(section))
        if not says(f"{_WORDS}.not_title", *surroundings(section)[1:])
    ]
    statement = "income_statement" if topic.flow else "balance_sheet"
    for period in figures.breakdowns[statement]:
        found = (
            _found(topic, statement, tie.to, printing, period, figures)
            for tie in topic.ties
            for printing in printings(tables, figures.known.get((tie.to, period), []), period)
        )
        if first := next(filter(None, found), None):
            yield first


def _found(
    topic: Topic, statement: str, name: str, printing: Printing, period: ScopedPeriod, figures: Figures
) -> Found | None:
    leaves, lane = printing.leaves(across=True), printing.row
    if not leaves:
        leaves, lane = printing.leaves(), printing.column
        if topic.flow and says(f"{_WORDS}.by_nature", *(strip.label for strip in list(leaves)[:2])):
            return None  # down a column, profit is as often split into its income and costs
    if len(leaves) < 2 or any(concept(statement, strip.label) for strip in leaves):
        return None
    lines = [
        BreakdownLine(
            line_name("segments", strip.path) or OTHER, strip.label, {"amount": cell(strip, lane, sign)}, kind=name
        )
        for strip, sign in leaves.items()
    ]
    breakdown = Breakdown(period, [printing.section], lines, {"amount": printing.terms})
    return Found(breakdown, Comparison(topic.name, name, period, printing.terms, figures.known[name, period], []))
