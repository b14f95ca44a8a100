"""Tables of pay give each name a row for each year, and the years stand so near the names that they share a column."""

import re

from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.model.section import Row

FEWEST_NAMES = 2
_YEAR_AT_AN_END = re.compile(rf"^({YEAR})(?: |$)|(?<= )({YEAR})$")


def part_years_from_names(rows: list[Row]) -> None:
    """ "2024", "A Smith 2023" become ("A Smith", "2024") and ("A Smith", "2023"), where the years go round in turn."""
    valued = [row for row in rows if row.has_numbers]
    found = [_YEAR_AT_AN_END.search(row.label) if len(row.labels) == 1 else None for row in valued]
    years = [match[1] or match[2] for match in found if match]
    size = len(set(years))
    if len(years) < len(valued) or size < 2 or len(years) < FEWEST_NAMES * size:
        return
    # Rows that all name themselves, such as "At 31 December 2023", need no help.
    if years != years[:size] * (len(years) // size) or not any(row.label in years for row in valued):
        return
    groups = [valued[at : at + size] for at in range(0, len(valued), size)]
    names = [" ".join(filter(None, (_YEAR_AT_AN_END.sub("", row.label).strip() for row in group))) for group in groups]
    for group, name in zip(groups, names, strict=True):
        for row, year in zip(group, years, strict=False) if name else ():
            row.labels, row.indent = (name, year), None
