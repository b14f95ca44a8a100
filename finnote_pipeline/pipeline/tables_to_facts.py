"""From tables to their facts, sums and topics. A first reading, a second and a reviewer's correction all come here."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from finnote_pipeline.checks import check_table
from finnote_pipeline.checks.meaning import check_meaning
from finnote_pipeline.checks.repeats import repeat_checks
from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.fact import Check, Extraction, Fact, ReviewItem
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Table
from finnote_pipeline.pipeline.messages import one_line
from finnote_pipeline.topics import standardize

LOW_CONFIDENCE = 0.6
FEWEST_FIGURES = 4  # with separators; a list of contents has page numbers


class TableReading(NamedTuple):
    table: Table
    sections: list[Section]
    checks: list[Check]
    error: str = ""  # why it could not be read

    @property
    def facts(self) -> list[Fact]:
        return [fact for section in self.sections for fact in (*section.facts.values(), *section.listed)]


def read_table(table: Table, reader: FactReader, amend: Callable[[Fact], Fact] | None = None) -> TableReading:
    """`amend` gives the fact that is to stand in the place of one that was read."""
    try:
        sections = reader.read(table)
        for section in sections if amend else ():
            section.facts = {key: amend(fact) for key, fact in section.facts.items() if amend}
            section.listed = [amend(fact) for fact in section.listed if amend]
        checks = check_table(sections)
        reader.settle_periods(sections, checks)
        return TableReading(table, sections, checks)
    except Exception as error:  # one bad table must not cost the report; a reviewer is told
        return TableReading(table, [], [], one_line(error))


def conclude(report: Extraction, readings: list[TableReading]) -> Extraction:
    """The report with these readings' facts, and with all that rests on several tables worked out."""
    sections = [section for reading in readings for section in reading.sections]
    sums = [check for reading in readings for check in reading.checks]
    items, tie_outs = standardize(report.profile, sections, sums)
    return replace(
        report,
        tables=[reading.table for reading in readings],
        facts=[fact for reading in readings for fact in reading.facts],
        checks=sums + repeat_checks(sections, sums) + tie_outs + check_meaning(sections, report.profile.period_end),
        review_items=[item for reading in readings if (item := _for_review(reading))],
        items=items + [item for item in report.items if item.role == "nil"],
    )


def _for_review(reading: TableReading) -> ReviewItem | None:
    table = reading.table
    if reading.error:
        code, message = "unread_table", f"this table could not be read: {reading.error}"
    elif not any(section.facts or section.listed for section in reading.sections):
        if sum("," in cell.text and is_amount(cell.text) for cell in table.cells) < FEWEST_FIGURES:
            return None
        code, message = "unread_table", "this table prints figures, but none could be read as a fact"
    elif table.confidence < LOW_CONFIDENCE:
        code = "low_confidence_grid"
        message = f"the rows and columns of this table were found with confidence {table.confidence:.2f}"
    else:
        return None
    return ReviewItem(code, message, table.cells[0].page, table.table_id)
