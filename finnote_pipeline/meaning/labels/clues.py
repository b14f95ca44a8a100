"""What the print and the word lists say of each number, as tokens for the model of labels."""

from collections.abc import Iterator

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.numbers import Number
from finnote_pipeline.meaning.labels.features import Clues
from finnote_pipeline.meaning.periods.cells import SectionPeriods
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.cells import SectionUnits
from finnote_pipeline.model.section import Section

PRINTED = "printed:"  # starts the clues that training hides where they are the answer
LONGEST = 9  # digits; longer figures are all alike


def read_clues(
    section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits
) -> dict[tuple[int, int], Clues]:
    context = section.table.context
    table = (
        *sorted({f"table:{_mark(number)}" for number in numbers.values()}),
        f"declared:{units.table.kind}:{bool(units.table.scale)}:{units.is_declared_afar}",
        f"accounts:{context.in_accounts}",
    )
    roles = {row.index: read_label(row.label).role for row in section.rows}
    rows = {index: (*_looks("row", own, units), f"role:{roles[index]}") for index, own in units.by_row.items() if own}
    columns = {index: tuple(_looks("column", own, units)) for index, own in units.by_column.items() if own}
    return {
        (row, column): Clues(
            (
                *table,
                f"mark:{_mark(number)}",
                "kind:{}:{}".format(*units.kind_by_words(row, column, number)),
                *periods.word_clues(row, column),
                *(f"{PRINTED}{clue}" for clue in (*periods.printed_clues(row, column), context.statement)),
            ),
            rows[row] + columns[column],
        )
        for (row, column), number in numbers.items()
    }


def _looks(axis: str, own: list[Number], units: SectionUnits) -> Iterator[str]:
    """Percentages stop at 100, prices have two decimals, and share counts outgrow the company's money."""
    largest, places = max(number.size for number in own), {min(number.places, 3) for number in own}
    yield from sorted({f"{axis}:{_mark(number)}" for number in own})
    yield f"{axis}:places:{min(places)}:{max(places)}"
    yield f"{axis}:digits:{'100' if largest == 100 else min(max(largest.adjusted() + 1, 0), LONGEST)}"
    yield f"{axis}:negative:{any(number.value is not None and number.value < 0 for number in own)}"
    yield f"{axis}:beside_company:{units.orders_below_company(largest)}"


def _mark(number: Number) -> str:
    return "sign" if number.unit.currency else "percent" if number.unit.kind == "ratio" else ""
