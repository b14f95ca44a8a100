"""Turn a table's cells into facts."""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.digits import groups_in_lakhs
from finnote_pipeline.language.numbers import Number, read_number
from finnote_pipeline.meaning.periods.cells import section_periods
from finnote_pipeline.meaning.scope import column_scopes, named_scope, section_scope
from finnote_pipeline.meaning.sections import table_to_sections
from finnote_pipeline.meaning.statement_figures import Numbers, StatementFigures
from finnote_pipeline.meaning.units.cells import Resolved, SectionUnits
from finnote_pipeline.model.fact import Basis, Fact
from finnote_pipeline.model.period import Period
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Cell, Scope, Table, cell_id
from finnote_pipeline.model.unit import Unit

MALFORMED = "malformed number"
UNLABELLED = "no row of its table has a label"
MIN_UNLABELLED_ROWS = 3  # a table of one or two rows may be named by its headings alone
HEADLESS = "its column has no heading, so its period is unknown"
_UNDATED = Period("instant", None, None)


class _Place(NamedTuple):
    table: Table
    row: Row
    column: Column
    scope: Scope
    period: Period


class FactReader:
    """Reads the tables of one report."""

    def __init__(self, profile: Profile, tables: list[Table]) -> None:
        self.profile = profile
        self.calendar = FiscalCalendar.of(profile)
        self.statements = StatementFigures()
        for table in tables:
            if table.context.statement and table.method != "prose":
                for section in self.read(table):
                    self.statements.add(section, self._numbers(section))

    def read(self, table: Table) -> list[Section]:
        """The table's sections, with their facts."""
        sections = table_to_sections(table)
        for section in sections:
            self._add_facts(section)
        return sections

    def _numbers(self, section: Section) -> Numbers:
        comma = self.profile.decimal_comma
        texts = {key: (cell.claims and cell.claims.reading) or cell.text for key, cell in section.cells.items()}
        lakhs = groups_in_lakhs("|".join(texts.values()))
        return {key: number for key, text in texts.items() if (number := read_number(text, comma, lakhs))}

    def _add_facts(self, section: Section) -> None:
        table, numbers = section.table, self._numbers(section)
        units = SectionUnits(section, numbers, self.profile, self.statements)
        periods = {}
        if self.calendar and table.method != "prose":
            periods = section_periods(section, self.calendar, self.statements.row_natures(numbers))
        headless = _headless_columns(section, numbers)
        scopes = column_scopes(section, section_scope(section))
        for row in section.rows:
            row_scope = named_scope(row.path[0]) if len(row.path) > len(row.labels) else None
            for column, scope in zip(section.columns, scopes, strict=True):
                key = (row.index, column.index)
                if (cell := section.cells.get(key)) is None:
                    continue
                place = _Place(table, row, column, row_scope or scope, periods.get(key, _UNDATED))
                if (number := numbers.get(key)) is not None:
                    section.facts[key] = self._fact(place, cell, number, units.resolve(*key, number))
                for count, (text, box) in enumerate(cell.listed, 1):
                    if (rate := read_number(text)) is not None:
                        fact = self._fact(place, replace(cell, text=text, box=box), rate, units.resolve(*key, rate))
                        fact.fact_id += f".{count}"
                        section.listed.append(fact)
        unlabelled = len(section.rows) >= MIN_UNLABELLED_ROWS and not any(row.labels for row in section.rows)
        for (_, index), fact in section.facts.items():
            if not fact.doubt and (index in headless or unlabelled):
                fact.doubt = UNLABELLED if unlabelled else HEADLESS

    def _fact(self, place: _Place, cell: Cell, number: Number, unit: Resolved) -> Fact:
        table, claims = place.table, cell.claims
        period = Period(claims.period_type, claims.period_start, claims.period_end) if claims else place.period
        return Fact(
            cell_id(table.table_id, cell.row, cell.column),
            table.table_id,
            cell.row,
            cell.column,
            table.source,
            table.context.note,
            (claims and claims.scope) or place.scope,
            place.row.path + place.row.details,
            place.column.path,
            *period,
            value=None if number.value is None else number.value * Decimal(10) ** unit.scale,
            unit=Unit.from_code(unit.unit),
            scale=unit.scale,
            basis=Basis(unit.source, unit.source, "column", "chapter"),
            decimals=number.places - unit.scale,
            raw_text=cell.text.replace("\n", ""),
            page=cell.page,
            box=cell.box,
            confidence=round(cell.confidence * table.confidence, 3),
            is_comparative=bool(self.calendar and period.end and period.end < self.calendar.start),
            duplicate_of=claims.duplicate_of if claims else None,
            footnote_to=claims.footnote_to if claims else None,
            evidence=cell.evidence,
            doubt=cell.doubt or (MALFORMED if number.value is None else ""),
            needs_sum=cell.confidence < 1,
        )


def _headless_columns(section: Section, numbers: Numbers) -> set[int]:
    """Without headings, this year's column cannot be told from last year's."""
    bare = {column.index for column in section.columns if not column.path}
    per_row = Counter(row for row, column in numbers if column in bare)
    return bare if section.table.method != "prose" and max(per_row.values(), default=0) > 1 else set()
