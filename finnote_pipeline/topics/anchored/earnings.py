"""What EBITDA adds back to profit: depreciation, amortization and interest."""

from collections.abc import Iterator

from finnote_pipeline.model.fact import Fact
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
_HOLDING = "topics.words.depreciation_and_amortization.holding"
_INTEREST = "topics.words.interest_costs"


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


def find_interest(topic: Topic, figures: Figures) -> Iterator[Found]:
    tables = about(topic, figures)
    facts = [fact for section in tables + about(topic, figures, "prose") for fact in section.facts.values()]
    capitalised = [fact for fact in facts if says(f"{_INTEREST}.capitalised", *fact.row_path[-1:])]
    for period, income in figures.breakdowns["income_statement"].items():
        expensed = _expensed(period, income, figures, tables)
        net = figures.known.get(("net_finance_costs", period)) if expensed is None else None
        if (expensed := net or expensed) is None:
            continue
        measures = {"expensed": expensed}
        own: Fact | None = next((fact for fact in capitalised if is_of(fact, period)), None)
        if own and (not expensed or own.unit == expensed[0][0].unit):
            measures["capitalised"] = positive([(own, 1)])
        label = " ".join(expensed[0][0].row_path[-1:]) if expensed else ""
        yield Found(Breakdown(period, [], [BreakdownLine("net" if net else "gross", label, measures)]))


def _expensed(period: ScopedPeriod, income: Breakdown, figures: Figures, tables: list[Section]) -> Terms | None:
    """No terms where the finance note adds up without any interest; None where it is not known."""

    def known(name: str) -> Terms:
        return figures.known.get((name, period), [])

    if known("finance_interest_expense"):
        return known("finance_interest_expense")
    if known("finance_expenses.amount"):
        return known("finance_expenses.interest_expense.amount") + known("finance_expenses.capitalised_interest.amount")
    if figures.profile.market == "cn" and known("finance_expenses"):
        return None  # that line is net of interest income, and the interest in operating costs is a finance arm's
    if terms := known("interest_expense") or known("finance_expenses"):
        return terms
    # The note of a line such as "Other income, net" may have it.
    for line in income.lines:
        for printing in printings(tables, line.figures[MEASURE], period):
            for row in printing.leaves():
                if says(f"{_INTEREST}.expensed", row.label):
                    return positive(cell(row, printing.column))
    # A statement that parts it by business or by kind of debt leaves the whole to a note.
    facts = (fact for section in tables for fact in section.facts.values() if is_of(fact, period) and fact.is_total)
    return next((positive([(fact, 1)]) for fact in facts if says(f"{_INTEREST}.whole", *fact.row_path[-1:])), None)
