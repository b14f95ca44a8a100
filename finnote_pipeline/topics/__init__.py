"""Map a report's facts to standard topics, and tie its notes to its statements."""

from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.combined_lines import split_combined_lines
from finnote_pipeline.topics.anchored.payments import add_payments
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown
from finnote_pipeline.topics.choosing import Choice, choose, is_partial
from finnote_pipeline.topics.definitions import Topic, topics
from finnote_pipeline.topics.labels import OTHER
from finnote_pipeline.topics.nil import nil_by_statement
from finnote_pipeline.topics.note_lines import misscaled_totals, note_comparisons
from finnote_pipeline.topics.notes import Notes
from finnote_pipeline.topics.plausibility import plausibility_checks
from finnote_pipeline.topics.statements import read_statements
from finnote_pipeline.topics.strips import is_money, when
from finnote_pipeline.topics.tie_outs import Comparison, Figures, Judge


def standardize(profile: Profile, sections: list[Section], sums: list[Check]) -> tuple[list[Item], list[Check]]:
    """The standard items and the tie-outs, given the sums inside the tables. Also sets each fact's topic."""
    figures = Figures(profile, Notes(sections), sums)
    statements = [
        section for section in sections if section.table.context.statement and section.table.source == "table"
    ]
    read = read_statements(profile, statements)
    items = [item for name, own in read.items() for item in _statement_items(name, own, statements, figures)]
    mainland = profile.market == "cn"
    comparisons: list[Comparison] = []
    for topic in topics():
        if topic.everywhere or mainland:
            items += _topic_items(topic, figures, comparisons)
    comparisons += _other_notes(figures, comparisons, mainland)
    for each in comparisons:
        each.binding &= mainland  # other standards prescribe no form for a note
    ties = Judge(figures, comparisons, statements).checks()
    return items, [*ties, *plausibility_checks(figures.known, figures.notes, ties)]


def _other_notes(figures: Figures, of_topics: list[Comparison], mainland: bool) -> list[Comparison]:
    tied = {(each.figure, each.period) for each in of_topics if each.binding or each.is_explained}
    of_notes = [each for each in note_comparisons(figures, tied) if mainland or each.is_explained]
    settled = {id(section) for each in of_topics + of_notes if each.is_explained for section in each.sections}
    return [*of_notes, *misscaled_totals(figures, settled)]


def _statement_items(statement: str, read: list[Breakdown], sections: list[Section], figures: Figures) -> list[Item]:
    items = _mentions(statement, [s for s in sections if s.table.context.statement == statement])
    for breakdown in read:
        split_combined_lines(breakdown, figures)
        if statement == "cash_flow":
            add_payments(breakdown, figures)
        for line in breakdown.lines:
            if line.name != OTHER:
                figures.add(line.name, breakdown.when, line.figures[MEASURE])
        figures.breakdowns[statement][breakdown.when] = breakdown
        items += breakdown.items(statement)
    return items


def _topic_items(topic: Topic, figures: Figures, comparisons: list[Comparison]) -> list[Item]:
    sections = list(figures.notes.candidates(topic))
    choices = choose(topic, sections, figures)
    items = _signs_of_disclosure(topic, sections, choices, figures)
    for breakdown, comparison, publishable in choices:
        if comparison and breakdown.adds_up() and (comparison.is_explained or not topic.may_differ):
            comparison.binding = topic.binding and (bool(breakdown.totals) or len(breakdown.lines) == 1)
            comparisons.append(comparison)
        if publishable:
            items += breakdown.items(topic.name)
        if publishable and not (comparison and comparison.scale_error):
            _remember(topic, breakdown, figures)
    return items


def _signs_of_disclosure(
    topic: Topic, candidates: list[Section], choices: list[Choice], figures: Figures
) -> list[Item]:
    is_specific = topic.entry("title") or topic.reader == "ageing"
    titled = [section for section in candidates if is_specific and not is_partial(topic, section)]
    read = [section for choice in choices for section in choice.breakdown.sections[:1]]
    items = _mentions(topic.name, [*read, *titled, *figures.notes.hinting(topic)])
    if topic.implied and figures.notes.by_name:
        lines = {tie.to for tie in topic.ties}
        printed = [terms[0][0] for (name, _), terms in figures.known.items() if name in lines]
        items += [_mention(topic.name, fact) for fact in printed if fact.value]
    return items + list(nil_by_statement(topic, figures))


def _remember(topic: Topic, breakdown: Breakdown, figures: Figures) -> None:
    """Later topics may tie to this one's totals, or to those of one of its standard names."""
    figures.breakdowns[topic.name][breakdown.when] = breakdown
    for measure in breakdown.measures:
        figures.add(f"{topic.name}.{measure}", breakdown.when, breakdown.whole(measure))
        for name in {line.name for line in breakdown.lines}:
            terms = [term for line in breakdown.lines if line.name == name for term in line.figures.get(measure, ())]
            figures.add(f"{topic.name}.{name}.{measure}", breakdown.when, terms)


def _mentions(topic: str, sections: list[Section]) -> list[Item]:
    """One for each scope in which the tables have an amount for the report's own period."""
    facts = {
        fact.scope: fact
        for section in reversed(sections)
        for fact in section.facts.values()
        if is_money(fact) and fact.value and not fact.is_comparative
    }
    return [_mention(topic, fact) for fact in facts.values()]


def _mention(topic: str, fact: Fact) -> Item:
    return Item(topic, *when(fact), "mention", fact.fact_id)
