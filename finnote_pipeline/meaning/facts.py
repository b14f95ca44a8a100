"""Turn a report's tables into facts."""

from collections import Counter, defaultdict
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.digits import groups_in_lakhs
from finnote_pipeline.language.numbers import Number, read_number
from finnote_pipeline.language.time_frames import TimeFrame
from finnote_pipeline.language.units import DOLLAR
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.contents import is_an_index, lists_exhibits, lists_pages, may_be_a_chart
from finnote_pipeline.meaning.doubts import doubt_by_layout
from finnote_pipeline.meaning.labels import SHIPPED, LabelModel, LabelPredictions
from finnote_pipeline.meaning.labels.clues import read_clues
from finnote_pipeline.meaning.labels.features import Features
from finnote_pipeline.meaning.labels.usage import StatementUsage
from finnote_pipeline.meaning.periods.agreement import agree_on_natures
from finnote_pipeline.meaning.periods.cells import SectionPeriods
from finnote_pipeline.meaning.periods.sum_dates import ASSUMED, date_by_sums
from finnote_pipeline.meaning.repeats import Numbers, Repeats, printed_size
from finnote_pipeline.meaning.scope import Scoped, ScopeReader
from finnote_pipeline.meaning.sections import table_to_sections
from finnote_pipeline.meaning.units.cells import CellUnit, SectionUnits
from finnote_pipeline.meaning.units.declared import (
    GUESSED,
    MOST_IF_ASSUMED,
    StatementHabits,
    hides_a_scale,
)
from finnote_pipeline.meaning.units.share_counts import check_share_counts, most_shares
from finnote_pipeline.model.fact import Basis, Check, Fact
from finnote_pipeline.model.period import NO_PERIOD, Period
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.rounding import half_units_off
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Cell, Table, cell_id

MALFORMED = "malformed number"
MAYBE_EQUIVALENT = "brackets around another currency may mark an equivalent, and not a minus"
_PRINTED_NEAR = ("cell", "column", "row", "caption", "foot")
_MODEL_LANGUAGES = ("en", "bilingual", "zh-Hant", "zh")


class _Place(NamedTuple):
    table: Table
    row: Row
    column: Column
    scope: Scoped
    period: Period
    period_source: str


class FactReader:
    """Reads the tables of one report, each once, and the primary statements first."""

    def __init__(self, profile: Profile, tables: list[Table], model: LabelModel | None = SHIPPED) -> None:
        self.profile = profile
        self.model = model if profile.language in _MODEL_LANGUAGES else None
        self.calendar = FiscalCalendar.of(profile)
        self.repeats = Repeats()
        self.usage = StatementUsage()
        self._scopes = ScopeReader(profile)
        self._habits = StatementHabits(profile.scale)
        self._most_shares = Decimal()
        self._scales_by_note: dict[tuple[str, ...], Counter[int]] = defaultdict(Counter)  # of tables that print one
        self._last_times: SectionPeriods | None = None
        self._lent: dict[tuple[str, int], TimeFrame | None] = {}  # kept for a second reading
        self._first_readings: dict[int, tuple[Table, list[Section]]] = {}
        for table in sorted(tables, key=lambda table: not table.context.statement):
            with suppress(Exception):  # it fails again when it is asked for, and is reported then
                sections = self._sections(table)
                self._first_readings[id(table)] = table, sections
                if table.context.statement not in (None, "equity"):
                    self._habits.hide_a_scale |= any(map(hides_a_scale, sections))
                if table.source == "table":
                    self._learn_from(table, [fact for section in sections for fact in section.facts.values()])

    def _learn_from(self, table: Table, facts: list[Fact]) -> None:
        self.repeats.add_dated([fact for fact in facts if fact.basis.period not in ASSUMED])
        known = (fact for fact in facts if fact.basis.scale != GUESSED)
        scaled = [fact for fact in known if fact.basis.scale in _PRINTED_NEAR or table.context.statement]
        # A table too large for the company may have taken another column's "in billions", and must not pass it on.
        largest = max((fact.size for fact in scaled if fact.unit.is_money), default=Decimal())
        if table.context.statement or self._habits.could_have(largest, MOST_IF_ASSUMED):
            self.repeats.add_scaled(scaled)
        if table.context.note and not table.context.statement:
            declared = {fact.scale for fact in facts if fact.unit.is_money and fact.basis.scale == "caption"}
            self._scales_by_note[_note_of(table)].update(declared)
        if table.context.statement not in (None, "equity"):
            self.repeats.add_statement(facts)
            self.usage.add(table.context.statement or "", facts)
            amounts = [fact for fact in facts if fact.unit.is_money and fact.value]
            self._habits.print_signs |= any(
                fact.scale > 0 and words("numbers.currency_mark").search(fold(fact.raw_text)) for fact in amounts
            )
            self._habits.head_with_signs |= any(
                fact.scale > 0 and words("units.bare_sign").search(fold("".join(fact.column_path[-1:])))
                for fact in amounts
            )
            self._habits.hide_a_scale |= self.profile.scale is None and any(fact.scale > 0 for fact in amounts)
            if table.context.statement == "income_statement":
                self._most_shares = max(self._most_shares, most_shares(facts))
            self._habits.amounts += len(amounts)
            self._habits.places.update(fact.places for fact in amounts)
            self._habits.largest = max([self._habits.largest, *(fact.size for fact in amounts)])

    def read(self, table: Table) -> list[Section]:
        """The sections of one of the report's tables, or of another reading of one, with their facts."""
        sections = (
            self._first_readings.pop(id(table))[1] if id(table) in self._first_readings else self._sections(table)
        )
        for section in sections:
            unsure = [fact for fact in section.facts.values() if _is_unsure(fact)]
            for kind in {fact.unit.kind for fact in unsure} & {"money", "shares"}:
                self._rescale([fact for fact in unsure if fact.unit.kind == kind])
            if table.source != "table":
                continue
            if not table.context.statement:
                self._rescale(self._outsized(section))
                self._doubt_assumed_scale(section)
            check_share_counts(section, self._most_shares)
            if not table.context.statement:
                self._redate(list(section.facts.values()))
        return sections

    def settle_periods(self, sections: list[Section], checks: list[Check]) -> None:
        """By the sums that were found in one table's sections."""
        if self.calendar:
            date_by_sums(sections, checks, self.calendar)
            for fact in (fact for section in sections for fact in (*section.facts.values(), *section.listed)):
                fact.is_comparative = fact.period_end is not None and fact.period_end < self.calendar.start
        agree_on_natures(sections, checks)

    def _redate(self, facts: list[Fact]) -> None:
        """A table that names no period takes the one for which others print its figures."""
        is_undated = {fact.basis.period for fact in facts} == {"report"}
        if is_undated and self.calendar and (end := self.repeats.other_date_of(facts)):
            for fact in facts:
                start = fact.period_start and self.calendar.year_start(end)
                fact.redate(Period(fact.period_type, start, end), "repeated")

    def _outsized(self, section: Section) -> list[Fact]:
        """Amounts too large for the company, and those printed like them: "in billions" may head other columns."""
        amounts = [fact for fact in section.facts.values() if fact.unit.is_money]
        styles = {(f.scale, f.decimals) for f in amounts if not self._habits.could_have(f.size, MOST_IF_ASSUMED)}
        return [fact for fact in amounts if fact.scale and (fact.scale, fact.decimals) in styles]

    def _doubt_assumed_scale(self, section: Section) -> None:
        """Among a note's tables in 万元, one that prints no unit has more likely lost it than gone back to 元."""
        assumed = [fact for fact in section.facts.values() if fact.unit.is_money and fact.basis.scale == "statements"]
        for scale, _ in self._scales_by_note[_note_of(section.table)].most_common(1) if assumed else ():
            if scale != assumed[0].scale and self._habits.could_have(max(map(printed_size, assumed)).scaleb(scale), 1):
                for fact in assumed:
                    fact.basis = replace(fact.basis, scale=GUESSED)

    def _rescale(self, facts: list[Fact]) -> None:
        """A table that prints no scale of its own takes the one in which others print its figures."""
        if facts and (scaled := self.repeats.scale_of(facts)):
            printed = [fact for fact in facts if self.repeats.prints_of(fact)]
            rows, columns = {fact.row for fact in printed}, {fact.column for fact in printed}
            for fact in facts:
                fact.rescale(scaled.scale)
                fact.basis = replace(fact.basis, scale="repeated")
                # Revenue that is printed twice does not show that the subscribers or per cent beside it are money.
                is_shown = fact.basis.currency == GUESSED and fact.row in rows and fact.column in columns
                if is_shown or (fact.basis.currency in ("profile", GUESSED) and fact.unit != scaled.unit):
                    fact.unit, fact.basis = scaled.unit, replace(fact.basis, currency="repeated")

    def _sections(self, table: Table) -> list[Section]:
        sections = table_to_sections(table)
        for number, section in enumerate(sections):
            self._add_facts(section, self._numbers(section), self._scopes.read(section, number))
        return sections

    def _numbers(self, section: Section) -> Numbers:
        comma = self.profile.decimal_comma
        is_code = words("tables.code_row").fullmatch
        rows = {row.index for row in section.rows if section.table.source == "prose" or not is_code(fold(row.label))}
        texts = {key: (c.claims and c.claims.reading) or c.text for key, c in section.cells.items() if key[0] in rows}
        if section.is_bracketed:
            texts = {key: text.strip("()") for key, text in texts.items()}
        lakhs = groups_in_lakhs("|".join(texts.values()))
        numbers = {key: number for key, text in texts.items() if (number := read_number(text, comma, lakhs))}
        return {} if any(lists(section, numbers) for lists in (lists_pages, lists_exhibits, is_an_index)) else numbers

    def _predict(
        self, section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits
    ) -> LabelPredictions | None:
        if not (self.model and numbers):
            return None
        return self.model.predict(Features(section, numbers, read_clues(section, numbers, periods, units, self.usage)))

    def _lent_frame(self, section: Section) -> TimeFrame | None:
        """Liabilities that follow assets, with the same headings and no word between, are of the same date."""
        last, table = self._last_times, section.table
        follows = (
            last is not None
            and (last.section.table is table or not table.context.caption)
            and last.section.table.context.headings == table.context.headings
            and len(last.section.columns) == len(section.columns)
            and [column.path for column in last.section.columns[-2:]]
            == [column.path for column in section.columns[-2:]]
            and not {row.label for row in last.section.rows[:2]} & {row.label for row in section.rows[:2]}
        )
        key = (table.table_id, section.rows[0].index if section.rows else 0)
        return self._lent.setdefault(key, last.caption if last and follows else None)

    def _add_facts(self, section: Section, numbers: Numbers, scopes: dict[int, list[Scoped]]) -> None:
        table = section.table
        units = SectionUnits(section, numbers, self.profile, self._habits)
        times, periods, kinds = None, {}, {}
        if self.calendar and table.method != "prose":
            times = SectionPeriods(section, self.calendar, self.repeats.row_natures(numbers), self._lent_frame(section))
            self._last_times = times
            # The word lists know the mainland's templates, and its kinds of unit, as well as the model does.
            is_mainland = self.profile.language == "zh"
            is_template = is_mainland and table.context.in_accounts
            predictions = None if is_template else self._predict(section, numbers, times, units)
            periods = times.settle(predictions.flow if predictions else None)
            kinds = predictions.kinds if predictions and not is_mainland else {}
        resolved = units.resolve_all(numbers, kinds)
        for row in section.rows:
            for column, scope in zip(section.columns, scopes[row.index], strict=True):
                key = (row.index, column.index)
                if (cell := section.cells.get(key)) is None or not (key in numbers or cell.listed):
                    continue
                source = times.source(*key) if times else "sentence"
                place = _Place(table, row, column, scope, periods.get(key, NO_PERIOD), source)
                if (number := numbers.get(key)) is not None:
                    section.facts[key] = self._fact(place, cell, number, resolved[key])
                for count, (text, box) in enumerate(cell.listed, 1):
                    if (rate := read_number(text)) is not None:
                        fact = self._fact(place, replace(cell, text=text, box=box), rate, units.resolve(*key, rate))
                        fact.fact_id += f".{count}"
                        section.listed.append(fact)
        section.sure = self.repeats.stated(list(section.facts.values()))
        if times:
            section.sure |= {f.fact_id for (row, _), f in section.facts.items() if times.is_certain(row, f.period_type)}
        doubt_by_layout(section)
        if may_be_a_chart(section):
            for fact in section.facts.values():
                fact.needs_sum = True

    def _fact(self, place: _Place, cell: Cell, number: Number, unit: CellUnit) -> Fact:
        table, claims = place.table, cell.claims
        period = Period(claims.period_type, claims.period_start, claims.period_end) if claims else place.period
        scope = Scoped(claims.scope, "sentence") if claims and claims.scope else place.scope
        return Fact(
            cell_id(table.table_id, cell.row, cell.column),
            table.table_id,
            cell.row,
            cell.column,
            table.source,
            table.context.note,
            scope.scope,
            place.row.path + place.row.details,
            place.column.path,
            *period,
            value=None if number.value is None else number.value * Decimal(10) ** unit.scale,
            unit=unit.unit,
            scale=unit.scale,
            basis=Basis(unit.currency_source, unit.scale_source, place.period_source, scope.source),
            decimals=number.places - unit.scale,
            raw_text=cell.text.replace("\n", ""),
            page=cell.page,
            box=cell.box,
            confidence=round(cell.confidence * table.confidence, 3),
            duplicate_of=claims.duplicate_of if claims else None,
            footnote_to=claims.footnote_to if claims else None,
            evidence=cell.evidence,
            doubt=cell.doubt or self._doubt(cell, number),
            needs_sum=cell.confidence < 1,
            half_units=half_units_off(self.profile, unit.unit, unit.scale),
        )

    def _doubt(self, cell: Cell, number: Number) -> str:
        if number.value is None:
            return MALFORMED
        is_foreign = self.profile.market == "tw" and number.unit.currency not in (None, DOLLAR, self.profile.currency)
        return MAYBE_EQUIVALENT if is_foreign and number.value < 0 and "(" in fold(cell.text) else ""


def _note_of(table: Table) -> tuple[str, ...]:
    return table.context.scope, table.context.note or ""


def _is_unsure(fact: Fact) -> bool:
    return fact.source == "table" and fact.basis.scale in (GUESSED, "statements", "figures", "label")
