"""Find where the notes print a figure."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, Terms, agree, amount, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.leaves import Signs, settled_leaves
from finnote_pipeline.topics.notes import titles
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, is_money, rows_and_columns, when
from finnote_pipeline.topics.tie_outs import Comparison, Figures


class Found(NamedTuple):
    breakdown: Breakdown
    comparison: Comparison | None = None


class Printing(NamedTuple):
    """A cell of a note that has the size of the figure that was sought."""

    section: Section
    row: int
    column: int
    sign: int  # that turns the cell into the figure

    @property
    def terms(self) -> Terms:
        return [(self.section.facts[self.row, self.column], self.sign)]

    @property
    def own_row(self) -> Strip:
        return next(row for row in rows_and_columns(self.section)[0] if row.index == self.row)

    def leaves(self, *, across: bool = False) -> Signs:
        """The rows that it totals, or the columns, each signed as the figure is."""
        rows, columns = rows_and_columns(self.section)
        strips, own, lane = (columns, self.column, self.row) if across else (rows, self.row, self.column)
        total = next(strip for strip in strips if strip.index == own)
        found = settled_leaves(total, [strip for strip in strips if strip is not total], [lane])
        return {strip: sign * self.sign for strip, sign in found.items() if lane in strip.facts}

    def leaf_terms(self) -> dict[Strip, Terms]:
        """The figure of each row that it totals."""
        return {row: cell(row, self.column, sign) for row, sign in self.leaves().items()}


def printings(sections: Iterable[Section], figure: Terms, period: ScopedPeriod) -> Iterator[Printing]:
    sought = amount(figure)
    for section in sections if sought else ():
        for (row, column), fact in section.facts.items():
            if fact.value and fact.period_end == period.end and abs(abs(fact.value) - abs(sought)) < abs(sought) / 100:
                sign = 1 if (fact.value > 0) == (sought > 0) else -1
                if is_of(fact, period) and fact.unit == figure[0][0].unit and agree([(fact, sign)], figure):
                    yield Printing(section, row, column, sign)


def is_of(fact: Fact, period: ScopedPeriod) -> bool:
    return when(fact) == period and is_money(fact)


def ends_with(fact: Fact, period: ScopedPeriod) -> bool:
    """A column may be headed by the year's last day alone."""
    return fact.period_start in (None, period.start) and is_of(fact, period._replace(start=fact.period_start))


def about(topic: Topic, figures: Figures, source: str = "table") -> list[Section]:
    """The notes' tables that speak of a topic in their note's title, their own, or a label."""
    subject = f"topics.words.{topic.words or topic.name}.subject"
    return [
        section
        for section in figures.notes.in_accounts
        if section.table.source == source and says(subject, *surroundings(section), *(r.label for r in section.rows))
    ]


def surroundings(section: Section) -> list[str]:
    context = section.table.context
    return [context.note or "", *titles(section), " ".join(context.caption[-2:])]


def under_headings(rows: list[Strip]) -> Iterator[tuple[str, Strip]]:
    """Each row that has figures, with the last row above it that has none."""
    heading = ""
    for row in rows:
        if row.facts:
            yield heading, row
        else:
            heading = row.label
