"""Read every table that may hold a topic, and choose one for each scope and period."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.ageing import read_ageing
from finnote_pipeline.topics.anchored import FINDERS
from finnote_pipeline.topics.anchored.balances import find_lists
from finnote_pipeline.topics.anchored.schedules import find_schedules
from finnote_pipeline.topics.assets import is_confirmed, read_asset_movements, read_assets
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, amount, signed
from finnote_pipeline.topics.definitions import Reader, Topic
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.lists import deduct_allowance, read_list
from finnote_pipeline.topics.movements import read_movements
from finnote_pipeline.topics.notes import titles
from finnote_pipeline.topics.registers import read_debtors, read_form, read_goodwill, read_register, read_summary
from finnote_pipeline.topics.revenue import read_revenue
from finnote_pipeline.topics.strips import ScopedPeriod
from finnote_pipeline.topics.tie_outs import Comparison, Figures

_ReadAll = Callable[[Topic, list[Section]], Iterator[Breakdown]]


def _each(read: Callable[[Topic, Section], Iterator[Breakdown]]) -> _ReadAll:
    return lambda topic, sections: (breakdown for section in sections for breakdown in read(topic, section))


_READERS: dict[Reader, _ReadAll] = {
    "list": _each(read_list),
    "ageing": _each(read_ageing),
    "debtors": _each(read_debtors),
    "revenue": _each(read_revenue),
    "summary": _each(read_summary),
    "movements": _each(read_movements),
    "goodwill": read_goodwill,
    "register": read_register,
    "form": read_form,
    "assets": read_assets,
    "asset_movements": read_asset_movements,
}


class Choice(NamedTuple):
    breakdown: Breakdown
    comparison: Comparison | None
    publishable: bool

    @property
    def merit(self) -> tuple[bool, ...]:
        ties = bool(self.comparison and self.comparison.holds)
        explained = bool(self.comparison and self.comparison.is_explained)
        return ties, explained, self.publishable, self.breakdown.adds_up(), len(self.breakdown.measures) > 1


def choose(topic: Topic, sections: list[Section], figures: Figures) -> list[Choice]:
    """The first table that ties, or else the first that adds up. Others that are out of scale stay, to be blamed."""
    reader = topic.reader if figures.profile.market == "cn" else topic.reader_elsewhere or topic.reader
    if reader in FINDERS:
        return [Choice(*found, publishable=True) for found in FINDERS[reader](topic, figures)]
    by_period: dict[ScopedPeriod, list[Choice]] = defaultdict(list)
    for breakdown in _READERS[reader](topic, sections):
        if choice := _weigh(topic, breakdown, figures):
            by_period[breakdown.when].append(choice)
    chosen = []
    for choices in by_period.values():
        best = max(choices, key=lambda choice: choice.merit)
        misscaled = [each for each in choices if each is not best and each.comparison and each.comparison.scale_error]
        chosen += [*(each._replace(publishable=False) for each in misscaled), best]
    searches = [find_schedules] * (topic.reader == "assets") + [find_lists]
    for search in searches if topic.unnamed and figures.profile.market != "cn" else ():
        more = list(search(topic, figures, {choice.breakdown.when for choice in chosen if choice.publishable}))
        chosen = [choice for choice in chosen if all(choice.breakdown.when != each.breakdown.when for each in more)]
        chosen += [Choice(*found, publishable=True) for found in more]
    return chosen


def _weigh(topic: Topic, breakdown: Breakdown, figures: Figures) -> Choice | None:
    if _only_repeats_its_title(topic, breakdown) or not all(breakdown.whole(tie.measure) for tie in topic.ties):
        return None
    comparison = figures.compare(topic, breakdown)
    if topic.reader == "assets" and not is_confirmed(breakdown):
        return Choice(breakdown, comparison, False)
    partial = is_partial(topic, breakdown.sections[0])
    if comparison is None:
        return None if partial else Choice(breakdown, None, topic.reader != "revenue")
    if not comparison.holds:
        vouched = not topic.whole and (topic.may_differ or bool(breakdown.totals))
        return None if partial else Choice(breakdown, comparison, vouched or bool(comparison.scale_error))
    if partial and comparison.parts:
        return None  # a portfolio ties net of its allowance if the rest is fully provided for
    if topic.reader == "revenue":
        _complete_revenue(breakdown, comparison.parts, figures)
    elif topic.net and not breakdown.leaves(topic.net[1]) and amount(comparison.parts) < 0:
        deduct_allowance(topic, breakdown, signed(comparison.parts, -1))
    return Choice(breakdown, comparison, True)


def is_partial(topic: Topic, section: Section) -> bool:
    """Whether the table says that it covers one portfolio, or only the large items."""
    entry = topic.entry("partial")
    return entry is not None and says(entry, *titles(section))


def _only_repeats_its_title(topic: Topic, breakdown: Breakdown) -> bool:
    """Some notes open with a summary of the statement line's parts, which is no breakdown."""
    entry = topic.entry("summary_line")
    return bool(entry and len(breakdown.measures) == 1 and all(says(entry, line.label) for line in breakdown.lines))


def _complete_revenue(breakdown: Breakdown, rest: Terms, figures: Figures) -> None:
    """A table of the main business alone gets a line for the rest. Its cost is kept only if that ties too."""
    if rest:
        cost = figures.known.get(("revenue.other_business.cost", breakdown.when), [])
        added = {measure: rest if measure == "revenue" else cost for measure in breakdown.measures}
        breakdown.lines.append(BreakdownLine("other_business", rest[0][0].row_path[-1], added))
        breakdown.totals = {measure: total + added[measure] for measure, total in breakdown.totals.items()}
    if not agree(breakdown.leaves("cost"), figures.known.get(("cost_of_revenue", breakdown.when), [])):
        for by_measure in (breakdown.totals, *(line.figures for line in breakdown.lines)):
            by_measure.pop("cost", None)
