"""Depreciation and amortization, which EBITDA adds back to profit."""

from collections.abc import Iterator

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import Found, about, is_of, printings, surroundings
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine, Terms, cell, positive
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import closest_name, says
from finnote_pipeline.topics.leaves import is_of_which
from finnote_pipeline.topics.strips import ScopedPeriod, rows_and_columns
from finnote_pipeline.topics.tie_outs import Figures

_CHARGE = "topics.words.depreciation_and_amortization.charge"
_CHARGED = "topics.words.depreciation_and_amortization.charged"
_RENT = "topics.words.depreciation_and_amortization.rent"
_HOLDING = "topics.words.depreciation_and_amortization.holding"


def find_depreciation(topic: Topic, figures: Figures) -> Iterator[Found]:
    """As added back on the way to operating cash flow, in the statement or a note; else as charged to profit."""
    tables = about(topic, figures)
    for period in {**figures.breakdowns["income_statement"], **figures.breakdowns["cash_flow"]}:
        flows = figures.breakdowns["cash_flow"].get(period)
        operating = [line for line in flows.lines if line.kind in ("operating", "supplement")] if flows else []
        charges = _in_the_statement(flows) if flows else []
        for line in reversed(operating):
            for printing in () if charges else printings(tables, line.figures[MEASURE], period):
                charges = charges or _in_a_note(printing.section, printing.row, printing.column)
        if not charges and (terms := figures.known.get(("depreciation_and_amortization", period))):
            charges = [(" ".join(fact.row_path[-1:]), [(fact, sign)]) for fact, sign in terms]
        for section in () if charges else tables:
            charges = charges or _charged_to_profit(section, period)
        lines = [
            BreakdownLine(closest_name("topics.names.charges", [label]) or "", label, {"amount": t})
            for label, t in charges
            if not (figures.has_operating_leases and says(_RENT, label))
        ]
        if lines:
            yield Found(Breakdown(period, [], lines))


def _in_the_statement(flows: Breakdown) -> list[tuple[str, Terms]]:
    for section in ("operating", "supplement"):
        own = {n: line for n, line in enumerate(flows.lines) if line.kind == section and says(_CHARGE, line.label)}
        if own:
            return [(line.label, line.figures[MEASURE]) for line in own.values() if line.total_line not in own]
    return []


def _in_a_note(section: Section, total: int, column: int) -> list[tuple[str, Terms]]:
    rows = [row for row in rows_and_columns(section)[0] if row.index < total and column in row.facts]
    own = {row.index: row for row in rows if says(_CHARGE, row.label)}
    inner = {index for row in own.values() for found in row.sums for index in found.signs}
    outer = [row for row in own.values() if row.index not in inner and not (is_of_which(row) and row.parent in own)]
    return [(row.label, cell(row, column)) for row in outer]


def _charged_to_profit(section: Section, period: ScopedPeriod) -> list[tuple[str, Terms]]:
    """A small UK company has no cash-flow statement, but lists what its profit "is stated after charging"."""
    if not says(_CHARGED, *surroundings(section), *(row.label for row in section.rows if not row.has_numbers)):
        return []
    return [
        (" ".join(fact.row_path[-2:] if is_part else fact.row_path[-1:]), positive([(fact, 1)]))
        for fact in section.facts.values()
        if is_of(fact, period) and not fact.is_total
        if (is_part := says(_CHARGE, *fact.row_path[-2:-1]) and says(_HOLDING, *fact.row_path[-1:]))
        or says(_CHARGE, *fact.row_path[-1:])
    ]
