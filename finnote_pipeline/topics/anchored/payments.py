"""Interest and tax paid, where a note gives them instead of the foot of the cash-flow statement."""

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import ends_with
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine, positive
from finnote_pipeline.topics.labels import says, whole_name
from finnote_pipeline.topics.statements.cash_flow import SUPPLEMENT
from finnote_pipeline.topics.tie_outs import Figures


def add_payments(flows: Breakdown, figures: Figures) -> None:
    """Only a figure that is printed once, or alike each time, and as exactly as the statement's."""
    missing = entry("topics.names.payments").keys() - {line.name for line in flows.lines}
    if figures.profile.market == "cn" or not flows.lines or not missing:
        return
    exactness = min(fact.decimals for line in flows.lines for fact, _ in line.figures[MEASURE])
    found: dict[str, list[Fact]] = {}
    for section in filter(_may_list_payments, figures.notes.in_accounts):
        for fact in section.facts.values():
            if (
                ends_with(fact, flows.when)
                and fact.decimals >= exactness
                and (name := _payment(fact))
                and _is_whole(fact, name, section)
            ):
                found.setdefault(name, []).append(fact)
    for name, facts in found.items():
        # Tax in brackets may be an outflow or a refund.
        is_clear = len({fact.value for fact in facts}) == 1 and (name == "interest_paid" or (facts[0].value or 0) > 0)
        if is_clear and name in missing:
            terms = {MEASURE: positive([(facts[0], 1)])}
            flows.lines.append(BreakdownLine(name, facts[0].row_path[-1], terms, SUPPLEMENT, is_derived=True))


def _may_list_payments(section: Section) -> bool:
    """A roll-forward of loans or leases has only its own interest."""
    return not any(place.edge == "opening" for place in (*section.rows, *section.columns))


def _is_whole(fact: Fact, name: str, section: Section) -> bool:
    """The interest on leases may have a line of its own beside it."""
    return fact.is_total or sum(says(f"topics.gathered.cash_flow.{name}", row.label) for row in section.rows) < 2


def _payment(fact: Fact) -> str | None:
    """The label may go on from a heading, such as "Cash paid during the year for:"."""
    labels = (" ".join(part.rstrip(": ") for part in fact.row_path[-depth:]) for depth in (1, 2))
    return next(filter(None, (whole_name("topics.names.payments", label) for label in labels)), None)
