"""Tie any note to the statement line of its name, whether or not a topic reads it."""

from collections.abc import Container, Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Terms, amount, signed
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.notes import titles
from finnote_pipeline.topics.strips import ScopedPeriod, is_money, when
from finnote_pipeline.topics.tie_outs import Comparison, Figures, likeliest


def note_comparisons(figures: Figures, tied: Container[tuple[str, ScopedPeriod]]) -> Iterator[Comparison]:
    """The line must be printed somewhere in its note. That binds if the note opens with a table that has a total."""
    for name, period, target, sections in _lines_with_notes(figures):
        if (name, period) in tied:
            continue
        by_section = [own for section in sections if (own := _readings("note", name, period, target, section))]
        first = next((own for own in by_section if own[0].sections[0].table.source == "table"), None)
        if first is None:
            continue
        totals = _totals(first)
        column = _like(target, [(each.total[0][0], 1) for each in first])
        suspects = totals or [Comparison("note", name, period, column, target, first[0].sections)]
        if chosen := likeliest([*(each for own in by_section for each in own), *suspects], suspects):
            opening = first[0].sections[0]
            decisive = bool(totals) and chosen.sections[0] is opening and not says("topics.selection", *titles(opening))
            chosen.binding = decisive and name in entry("topics.must_tie")
            yield chosen


def misscaled_totals(figures: Figures, settled: Container[int]) -> Iterator[Comparison]:
    """Each table has its own unit line, so one may be out of scale while another in its note ties."""
    for name, period, target, sections in _lines_with_notes(figures):
        for section in sections:
            if id(section) not in settled and section.table.source == "table":
                totals = _totals(_readings("table", name, period, target, section))
                if not any(each.holds for each in totals):
                    yield from [each for each in totals if each.scale_error][:1]


def _lines_with_notes(figures: Figures) -> Iterator[tuple[str, ScopedPeriod, Terms, list[Section]]]:
    for (name, period), target in figures.known.items():
        sections = [s for s in figures.notes.by_name.get(name, ()) if s.table.context.in_accounts]
        if sections and amount(target) and is_money(target[0][0]):
            yield name, period, target, sections


def _readings(subject: str, name: str, period: ScopedPeriod, target: Terms, section: Section) -> list[Comparison]:
    """Each amount of that period as the one that may be the line, from the foot of the table up."""
    return [
        Comparison(subject, name, period, _like(target, [(fact, 1)]), target, [section])
        for fact in reversed(section.facts.values())
        if fact.period_end == period.end and fact.value and when(fact) == period and is_money(fact)
    ]


def _totals(readings: list[Comparison]) -> list[Comparison]:
    return readings if len(readings) == 1 else [each for each in readings if each.total[0][0].is_total]


def _like(target: Terms, terms: Terms) -> Terms:
    """A note prints a cost or a loss with either sign."""
    return terms if (amount(terms) > 0) == (amount(target) > 0) else signed(terms, -1)
