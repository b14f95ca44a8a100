"""The interest that profit bears: finance costs without their exchange losses, and before any interest income."""

from collections.abc import Iterator
from typing import NamedTuple

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import Found, Printing, about, is_of, printings
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine, Terms, amount, positive, signed
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, says
from finnote_pipeline.topics.statements.income import PROFIT
from finnote_pipeline.topics.strips import ScopedPeriod, Strip
from finnote_pipeline.topics.tie_outs import Figures

_WORDS = "topics.words.interest_costs"
_CONCEPTS = ("interest_expense", "finance_expenses")


class _Expense(NamedTuple):
    terms: Terms
    is_net: bool = False  # of interest income


def find_interest(topic: Topic, figures: Figures) -> Iterator[Found]:
    tables = about(topic, figures)
    facts = [fact for section in tables + about(topic, figures, "prose") for fact in section.facts.values()]
    capitalised = [fact for fact in facts if says(f"{_WORDS}.capitalised", *fact.row_path[-1:])]
    for period, income in figures.breakdowns["income_statement"].items():
        if (expense := _expensed(income, figures, tables)) is None:
            continue
        measures = {"expensed": expense.terms}
        own = next((fact for fact in capitalised if is_of(fact, period)), None)
        if own and (not expense.terms or own.unit == expense.terms[0][0].unit):
            measures["capitalised"] = positive([(own, 1)])
        label = "; ".join(dict.fromkeys(label for fact, _ in expense.terms for label in fact.row_path[-1:]))
        yield Found(Breakdown(period, [], [BreakdownLine("net" if expense.is_net else "gross", label, measures)]))


def _expensed(income: Breakdown, figures: Figures, tables: list[Section]) -> _Expense | None:
    """No terms where the finance note adds up without any interest; None where it is not known."""
    period = income.when

    def known(name: str) -> Terms:
        return figures.known.get((name, period), [])

    if known("finance_interest_expense"):
        return _Expense(known("finance_interest_expense"))
    if known("finance_expenses.amount"):
        parts = ("interest_expense", "capitalised_interest")
        return _Expense([term for part in parts for term in known(f"finance_expenses.{part}.amount")])
    if figures.profile.market == "cn" or known("taxes_and_surcharges"):  # the mainland's form, in Hong Kong too
        # Its finance costs are net of interest income, and the interest in its operating costs is a finance arm's.
        if known("finance_expenses"):
            return None
    elif (costs := _costs(income)) and not figures.is_bank:
        whole = [] if any(map(known, _CONCEPTS)) else _printed_total(period, tables)
        interest = (_interest_in(own, tables, period, is_net=False) or own for own in costs)
        capitalised = [line.figures[MEASURE] for line in income.lines if _is_deducted_on_the_face(line, income)]
        deducted = [signed(positive(terms), -1) for terms in capitalised]
        return _Expense(whole or [term for terms in (*interest, *deducted) for term in terms])
    net = known("net_finance_costs")
    terms = known("interest_expense") or _interest_in(net, income.sections + tables, period, is_net=True)
    if terms := terms or _inside_another_line(income, tables) or _printed_total(period, tables):
        return _Expense(terms)
    return _Expense(net, is_net=True) if net else None


def _costs(income: Breakdown) -> list[Terms]:
    """The statement may give leases, or related parties, a line of their own."""
    own = {
        number: line
        for number, line in enumerate(income.lines)
        if line.name in _CONCEPTS or (line.name == OTHER and line.kind == PROFIT and says(f"{_WORDS}.line", line.label))
    }
    outer = [line for line in own.values() if line.total_line not in own]
    costs = [line.figures[MEASURE] if line.name != OTHER else positive(line.figures[MEASURE]) for line in outer]
    return list({amount(terms): terms for terms in costs}.values())  # one line may be repeated as its own total


def _is_deducted_on_the_face(line: BreakdownLine, income: Breakdown) -> bool:
    """An airline's statement has a line for capitalised interest, beside the interest that it incurred."""
    is_inside = line.total_line is not None and income.lines[line.total_line].name in _CONCEPTS
    return line.kind == PROFIT and says(f"{_WORDS}.capitalised", line.label) and not is_inside


def _interest_in(costs: Terms, tables: list[Section], period: ScopedPeriod, *, is_net: bool) -> Terms:
    return next(filter(None, (_interest_among(each, is_net) for each in printings(tables, costs, period))), [])


def _interest_among(printing: Printing, is_net: bool) -> Terms:
    """The lines of finance costs that are interest. None if there is nothing else among them."""
    lines = printing.leaf_terms()
    if any(row.edge for row in lines) or not any(says(f"{_WORDS}.cost", *row.path) for row in lines):
        return []
    income = [row for row, terms in lines.items() if is_net and _is_income(row, terms)]
    own = [row for row in lines if row not in income and not says(f"{_WORDS}.other", row.label)]
    terms = [term for row in own for term in lines[row]]
    return terms if (income if is_net else len(own) < len(lines)) and amount(terms) > 0 else []


def _is_income(row: Strip, terms: Terms) -> bool:
    return amount(terms) < 0 and not says(f"{_WORDS}.capitalised", row.label)


def _inside_another_line(income: Breakdown, tables: list[Section]) -> Terms:
    """The note of a line such as "Other income, net" may have it, and below it the part that was capitalised."""
    for line in income.lines:
        for printing in printings(tables, line.figures[MEASURE], income.when):
            lines = printing.leaf_terms()
            if own := [terms for row, terms in lines.items() if says(f"{_WORDS}.expensed", row.label)][:1]:
                own += [terms for row, terms in lines.items() if says(f"{_WORDS}.capitalised", row.label)]
                return positive([term for terms in own for term in terms])
    return []


def _printed_total(period: ScopedPeriod, tables: list[Section]) -> Terms:
    """A statement that parts it by business or by kind of debt leaves the whole to a note."""
    facts = (fact for section in tables for fact in section.facts.values() if is_of(fact, period) and fact.is_total)
    return next((positive([(fact, 1)]) for fact in facts if says(f"{_WORDS}.whole", *fact.row_path[-1:])), [])
