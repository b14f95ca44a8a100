"""Read revenue and its cost along one dimension: segment, industry, product or region."""

from collections.abc import Iterator
from dataclasses import replace

from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import closest_name, says, whole_name
from finnote_pipeline.topics.leaves import is_grand_total
from finnote_pipeline.topics.lists import measure_headers, strips_to_breakdown
from finnote_pipeline.topics.strips import Strip, rows_and_columns, when

_DIMENSIONS = "topics.dimensions"


def read_revenue(topic: Topic, section: Section) -> Iterator[Breakdown]:
    rows, columns = rows_and_columns(section)
    context = section.table.context
    around = (*context.headings[-1:], *context.caption[-1:])
    if says("topics.cost_table", *around, *section.corner):
        return
    titled = closest_name(_DIMENSIONS, (*around, *section.corner))
    groups = [(strips, columns) for dimension, strips in _groups(rows, titled) if dimension == topic.name]
    if (titled or _dimension_of(columns)) == topic.name:
        groups += _transposed(rows, columns)
    for strips, headers in groups:
        for period, measures in measure_headers(topic, headers).items():
            if "revenue" in measures and (breakdown := strips_to_breakdown(topic, section, period, strips, measures)):
                yield breakdown


def _transposed(rows: list[Strip], columns: list[Strip]) -> Iterator[tuple[list[Strip], list[Strip]]]:
    """Segments in the columns, perhaps a year each, and revenue and cost among the rows."""
    measured = [row for row in rows if whole_name("topics.revenue_lines", row.label)]
    for period in dict.fromkeys(when(fact) for row in measured for fact in row.facts.values()):
        own = [
            replace(row, path=row.labels, facts={i: fact for i, fact in row.facts.items() if when(fact) == period})
            for row in measured
        ]
        yield [column for column in columns if any(column.index in row.facts for row in own)], own


def _groups(rows: list[Strip], titled: str | None) -> Iterator[tuple[str | None, list[Strip]]]:
    """The rows under each heading such as "by product". A table without headings is about what its title says."""
    headings = [(position, name) for position, row in enumerate(rows) if (name := whole_name(_DIMENSIONS, row.label))]
    if not headings or (headings[0][0] and titled):
        first = rows[: headings[0][0]] if headings else rows
        yield titled or _dimension_of(first), first
    for (start, name), (stop, _) in zip(headings, [*headings[1:], (len(rows), None)], strict=False):
        group = [_unnested(row, rows[start]) for row in rows[start + 1 : stop]]
        if rows[start].facts and not any(map(is_grand_total, group)):  # the heading bears the total
            group.append(replace(rows[start], labels=()))
        yield name, group


def _unnested(row: Strip, heading: Strip) -> Strip:
    return replace(row, parent=None) if row.parent == heading.index else row


def _dimension_of(strips: list[Strip]) -> str | None:
    """Lines that are mostly places are regions, whatever the title."""
    labelled = [strip for strip in strips if strip.facts and not is_grand_total(strip)]
    places = sum(closest_name("topics.names.regions", strip.labels) is not None for strip in labelled)
    return "revenue_by_region" if places > len(labelled) / 2 else None
