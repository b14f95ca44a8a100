"""The sums inside a table. docs/internals/sums.md says how they are found."""

from finnote_pipeline.checks.records import sums_to_checks
from finnote_pipeline.checks.settling import settle
from finnote_pipeline.checks.sideways import side_by_side
from finnote_pipeline.checks.sums import section_to_findings
from finnote_pipeline.checks.units import unite_units
from finnote_pipeline.model.fact import Check
from finnote_pipeline.model.section import Section


def check_table(sections: list[Section]) -> list[Check]:
    """The checks of one table's sections. Also writes on the sections and their facts what the sums settle."""
    checks: list[Check] = []
    for section in side_by_side(sections):
        if len(section.facts) > 1:
            read = section_to_findings(section)
            if section.table.source == "table" and unite_units(section, read):
                read = section_to_findings(section)
            for axis, findings in read:
                settle(section, axis, findings)
            checks += sums_to_checks(read, len(checks))
    return checks
