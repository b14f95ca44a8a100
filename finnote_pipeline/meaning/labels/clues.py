"""What the print and the word lists say of each number, as tokens for the model of labels."""

from collections import defaultdict

from finnote_pipeline.language.numbers import Number
from finnote_pipeline.meaning.labels.features import Clues
from finnote_pipeline.meaning.periods.cells import SectionPeriods
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.cells import SectionUnits
from finnote_pipeline.model.section import Section

PRINTED = "printed:"  # starts the clues that training hides where they are the answer
LONGEST = 7  # digits; longer figures are all alike


def read_clues(
    section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits
) -> dict[tuple[int, int], Clues]:
    marks: dict[tuple[str, int], set[str]] = defaultdict(set)
    for (row, column), number in numbers.items():
        if mark := _mark(number):
            marks["row", row].add(f"row:{mark}")
            marks["column", column].add(f"column:{mark}")
            marks["table", 0].add(f"table:{mark}")
    context = section.table.context
    table = (*sorted(marks["table", 0]), f"declared:{units.table.kind}:{bool(units.table.scale)}")
    around = {place: tuple(sorted(found)) for place, found in marks.items()}
    return {
        (row, column): (
            *table,
            *around.get(("row", row), ()),
            *around.get(("column", column), ()),
            f"mark:{_mark(number)}",
            f"places:{min(number.places, 3)}",
            f"digits:{min(max(number.size.adjusted() + 1, 0), LONGEST)}",
            f"kind:{units.kind_by_words(row, column, number).kind}",
            *periods.word_clues(row, column),
            *(f"{PRINTED}{clue}" for clue in (*periods.printed_clues(row, column), context.statement)),
        )
        for (row, column), number in numbers.items()
    }


def _mark(number: Number) -> str:
    return "sign" if number.unit.currency else "percent" if number.unit.kind == "ratio" else ""
