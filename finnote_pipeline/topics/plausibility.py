"""Figures that have nothing to equal, but that may still be out of all proportion."""

from collections.abc import Container, Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Check
from finnote_pipeline.model.rounding import rounding
from finnote_pipeline.topics.breakdown import Terms, agree, amount
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.notes import Notes
from finnote_pipeline.topics.strips import ZERO, ScopedPeriod

MAX_GROWTH = 10  # times, up or down, from one period to the next
MAX_SIZE = 20  # times the larger of total assets and revenue, for any amount in a note

Known = dict[tuple[str, ScopedPeriod], Terms]


def plausibility_checks(known: Known, notes: Notes, ties: list[Check]) -> Iterator[Check]:
    blamed = {fact_id for tie in ties if not (tie.advisory or tie.holds) for fact_id in tie.blames or ()}
    yield from _larger_than_the_company(known, notes, blamed)
    yield from _cash_against_equivalents(known)
    yield from _year_on_year(known)


def _cash_against_equivalents(known: Known) -> Iterator[Check]:
    """Cash on the balance sheet, less what is restricted, against the cash-flow statement's closing cash."""
    for (name, period), closing in known.items():
        cash = known.get(("cash", period._replace(start=None)))
        if name != "closing_cash" or not cash or closing[0][0].is_comparative:
            continue
        if says("topics.cues.restricted", *closing[0][0].row_path[-1:]):
            continue  # under US GAAP the statement may close with restricted cash too
        excluded = [known.get((part, period._replace(start=None)), []) for part in entry("topics.not_cash_equivalents")]
        readings = [cash, *(cash + [(fact, -sign) for fact, sign in terms] for terms in excluded)]
        addends = next((terms for terms in readings if agree(terms, closing)), cash)
        yield _advisory("cash_equivalents", "cash ties to closing cash and cash equivalents", closing, addends)


def _year_on_year(known: Known) -> Iterator[Check]:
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


def _larger_than_the_company(known: Known, notes: Notes, blamed: Container[str]) -> Iterator[Check]:
    """A failed check for each table of a standard note whose unit must be wrong, though it ties to nothing."""
    sizes = [terms for (name, _), terms in known.items() if name in ("total_assets", "revenue")]
    size = max(sizes, key=amount, default=None)
    if size is None or not any(name == "total_assets" for name, _ in known) or size[0][0].fact_id in blamed:
        return
    for section in (section for sections in notes.by_name.values() for section in sections):
        amounts = [fact for fact in section.facts.values() if fact.unit == size[0][0].unit]
        largest = max(amounts, key=lambda fact: abs(fact.value or ZERO), default=None)
        if not largest or abs(largest.value or ZERO) <= MAX_SIZE * amount(size):
            continue
        if largest.fact_id in blamed or largest.scope == "other_entity" or not section.table.context.in_accounts:
            continue
        label = f"an amount is within {MAX_SIZE} times the company's assets or revenue (check its unit)"
        check = _advisory("size", label, [(largest, 1)], size)
        check.tolerance, check.advisory = (MAX_SIZE - 1) * amount(size), False
        check.blames = tuple(fact.fact_id for fact in amounts if fact.basis.scale == largest.basis.scale)
        yield check


def _advisory(kind: str, label: str, total: Terms, addends: Terms) -> Check:
    fact = total[0][0]
    return Check.on(
        fact,
        kind,
        label,
        tuple((addend.fact_id, sign) for addend, sign in addends),
        amount(addends),
        amount(total),
        rounding(member for member, _ in (*total, *addends)),
        advisory=True,
    )
