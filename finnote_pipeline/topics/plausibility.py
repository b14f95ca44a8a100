"""Figures of the statements that may rightly differ, but that a person should see if they do."""

from collections.abc import Iterator

from finnote_pipeline.model.fact import Check
from finnote_pipeline.topics.breakdown import Terms, agree, amount, rounding
from finnote_pipeline.topics.strips import When
from finnote_pipeline.vocabulary import entry

MAX_GROWTH = 10  # times, up or down, from one period to the next

Known = dict[tuple[str, When], Terms]


def cash_against_equivalents(known: Known) -> Iterator[Check]:
    """Cash on the balance sheet, less what is restricted, against the cash-flow statement's closing cash."""
    for (name, period), closing in known.items():
        cash = known.get(("cash", period._replace(start=None)))
        if name != "closing_cash" or not cash or closing[0][0].is_comparative:
            continue
        excluded = [known.get((part, period._replace(start=None)), []) for part in entry("topics.not_cash_equivalents")]
        readings = [cash, *(cash + [(fact, -sign) for fact, sign in terms] for terms in excluded)]
        addends = next((terms for terms in readings if agree(terms, closing)), cash)
        yield _advisory("cash_equivalents", "cash ties to closing cash and cash equivalents", closing, addends)


def year_on_year(known: Known) -> Iterator[Check]:
    steady = [(name, period, terms) for (name, period), terms in known.items() if name in entry("topics.steady")]
    for name, period, now in steady:
        earlier = [
            terms
            for other_name, other, terms in steady
            if other_name == name and other.scope == period.scope and terms[0][0].is_comparative
            if not period.start or (other.start and other.start.month == period.start.month)
        ]
        if earlier and not now[0][0].is_comparative and amount(now) > 0 and amount(earlier[0]) > 0:
            check = _advisory("year_on_year", f"{name} is within {MAX_GROWTH} times its comparative", now, earlier[0])
            check.tolerance = min(check.printed, check.expected) * (MAX_GROWTH - 1)
            yield check


def _advisory(kind: str, label: str, total: Terms, addends: Terms) -> Check:
    fact = total[0][0]
    return Check(
        f"{fact.fact_id}-{kind}",
        fact.table_id,
        kind,
        label,
        fact.page,
        fact.fact_id,
        tuple((addend.fact_id, sign) for addend, sign in addends),
        amount(addends),
        amount(total),
        rounding(member for member, _ in (*total, *addends)),
        advisory=True,
    )
