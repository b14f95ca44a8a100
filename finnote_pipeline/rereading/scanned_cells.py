"""Read again, sharper, the cells of a scanned table that its sums do not vouch for.

An amount's digits change only to what the recognizer read, and only if its sums then hold. An amount in no sum is
let through only if two sure readings agree. On a poor scan two readings can share a mistake, so only sums count.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.ocr.cell_reader import CellReader, CellReading, Place, noted
from finnote_pipeline.pages.ocr.figures import column_places, in_form, is_figures, is_malformed, numeral
from finnote_pipeline.pages.ocr.labels import is_plainly_named, label_doubt, reread_labels
from finnote_pipeline.pages.ocr.page import POOR_SCAN
from finnote_pipeline.pages.ocr.proofreading import UNREAD
from finnote_pipeline.pages.opening import open_report

Evaluate = Callable[[Table], tuple[list[Fact], list[Check]]]

SURE_DIGITS = 0.9
MAX_TRIALS = 16


@dataclass
class _Outcome:
    """A table with its facts and sums, and the places that those vouch for or fail."""

    table: Table
    facts: list[Fact]
    checks: list[Check]
    exact: set[Place]  # in a sum that holds to the last digit
    held: set[Place]  # in a sum that holds, perhaps within rounding
    failed: set[Place]

    @classmethod
    def of(cls, table: Table, evaluate: Evaluate) -> "_Outcome":
        facts, checks = evaluate(table)
        outcome = cls(table, facts, checks, set(), set(), set())
        places = {fact.fact_id: (fact.row, fact.column) for fact in facts}
        for check in (check for check in checks if not check.advisory):
            members = {places[member] for member in (check.total, *dict(check.addends)) if member in places}
            residual = abs(check.printed - check.expected)
            (outcome.failed if residual > check.tolerance else outcome.held).update(members)
            if not residual:
                outcome.exact |= members
        return outcome

    def vouches_for(self, place: Place) -> bool:
        return place in self.exact and place not in self.failed


class _Form:
    """The form that the table's amounts have, column by column."""

    def __init__(self, table: Table, decimal_comma: bool) -> None:
        columns = defaultdict(list)
        for cell in table.cells:
            if cell.row >= table.header_rows:
                columns[cell.column].append(cell.text)
        self.mark = "," if decimal_comma else "."
        self.places = {column: column_places(texts, self.mark) for column, texts in columns.items()}
        self.usual_places = column_places((text for texts in columns.values() for text in texts), self.mark)

    def mended(self, text: str, column: int) -> str:
        return in_form(text, self.places.get(column), self.mark)

    def rejects(self, text: str, column: int) -> bool:
        places = self.places.get(column)
        return is_malformed(text, self.usual_places if places is None else places, self.mark)


def read_again(
    table: Table, evaluate: Evaluate, path: Path, ocr_cache: Path | None, frames: dict[int, Frame], decimal_comma: bool
) -> tuple[Table, list[Fact], list[Check]]:
    """`frames` has the reading frame of each page."""
    form = _Form(table, decimal_comma)
    outcome = _Outcome.of(_with_cells(table, _mended_cells(table, form)), evaluate)
    if not outcome.facts:
        return outcome.table, outcome.facts, outcome.checks
    scanned = [cell for cell in table.cells if cell.confidence < 1]
    poor_pages = {cell.page for cell in scanned} - {cell.page for cell in scanned if cell.confidence > POOR_SCAN}
    with open_report(path) as document:
        reader = CellReader(document, table.cells, frames, ocr_cache)
        if labels := reread_labels(outcome.table, outcome.facts, reader, poor_pages):
            outcome = _Outcome.of(_with_cells(outcome.table, labels), evaluate)
        readings = _reread_amounts(outcome, reader, form, poor_pages)
    outcome = _with_sums_mended(outcome, readings, evaluate, form)
    return _judged(outcome, readings, form, poor_pages)


def _place(cell: Cell) -> Place:
    return cell.row, cell.column


def _cells(table: Table) -> dict[Place, Cell]:
    return {_place(cell): cell for cell in table.cells}


def _with_cells(table: Table, changed: Iterable[Cell]) -> Table:
    by_place = {_place(cell): cell for cell in changed}
    return replace(table, cells=[by_place.get(_place(cell), cell) for cell in table.cells])


def _is_amount(cell: Cell, table: Table) -> bool:
    """Whether OCR read a number here, well or badly."""
    digits = sum(map(str.isdigit, cell.text))
    is_numeric = is_figures(cell.text) or (digits > 3 and not re.search(r"[^\W\d]{2}|[年月日]", cell.text))
    return cell.confidence < 1 and cell.row >= table.header_rows and is_numeric


def _mended_cells(table: Table, form: _Form) -> list[Cell]:
    return [
        noted(cell, f"OCR read {cell.text!r}; separators mended to the column's form", mended)
        for cell in table.cells
        if _is_amount(cell, table) and (mended := form.mended(cell.text, cell.column)) != cell.text
    ]


def _is_settled(cell: Cell, outcome: _Outcome, form: _Form) -> bool:
    """Amounts that all have a dot for their comma add up too."""
    return outcome.vouches_for(_place(cell)) and not form.rejects(cell.text, cell.column)


def _reread_amounts(
    outcome: _Outcome, reader: CellReader, form: _Form, poor_pages: set[int]
) -> dict[Place, list[CellReading]]:
    stated = {(fact.row, fact.column) for fact in outcome.facts}
    columns = {column for _, column in stated}
    suspects = [
        cell
        for cell in outcome.table.cells
        if cell.confidence < 1 and not _is_settled(cell, outcome, form)
        if cell.page not in poor_pages or _place(cell) in outcome.failed or form.rejects(cell.text, cell.column)
        if _place(cell) in stated or (cell.column in columns and _is_amount(cell, outcome.table))
    ]

    def settles(cell: Cell, reading: CellReading) -> bool:
        is_sure = min(cell.confidence, reading.confidence) >= SURE_DIGITS
        return is_sure and numeral(form.mended(reading.text, cell.column)) == numeral(cell.text)

    return {
        place: [CellReading(form.mended(reading.text, place[1]), reading.confidence) for reading in readings]
        for place, readings in reader.read(suspects, settles).items()
    }


def _with_sums_mended(
    outcome: _Outcome, readings: dict[Place, list[CellReading]], evaluate: Evaluate, form: _Form
) -> _Outcome:
    """Try the other readings, the likeliest together and then one by one, and keep those that the sums bear out."""
    cells = _cells(outcome.table)
    rivals = sorted(
        (rival for place, read in readings.items() for rival in _rivals(cells[place], read, form)),
        key=lambda rival: -rival[0],
    )
    likeliest = {_place(cell): cell for lead, cell in reversed(rivals) if lead > 0}
    trials = [list(likeliest.values()), *([cell] for _, cell in rivals)]
    for trial in trials[:MAX_TRIALS]:
        cells = _cells(outcome.table)
        changes = [cell for cell in trial if not _is_settled(cells[_place(cell)], outcome, form)]
        while changes:
            tried = _Outcome.of(_with_cells(outcome.table, changes), evaluate)
            borne_out = [
                cell for cell in changes if _bears_out(tried, _place(cell), likeliest.get(_place(cell)) is cell)
            ]
            if len(borne_out) == len(changes):
                outcome = tried
                break
            changes = borne_out
    return outcome


def _bears_out(tried: _Outcome, place: Place, is_likeliest: bool) -> bool:
    """A sum that holds only within rounding cannot choose between two last digits."""
    return place in (tried.held if is_likeliest else tried.exact) and place not in tried.failed


def _rivals(cell: Cell, readings: list[CellReading], form: _Form) -> list[tuple[float, Cell]]:
    """The cell with each other well-formed amount that was read in it, and how much likelier that is than its own."""
    support: dict[str, float] = defaultdict(float)
    for reading in [CellReading(cell.text, cell.confidence), *readings]:
        if is_figures(reading.text) and not form.rejects(reading.text, cell.column):
            support[reading.text.replace("\n", "")] += 1 + reading.confidence
    # 31.657 among whole amounts has the digits of 31,657, and only a sum can tell which is printed.
    if form.rejects(cell.text, cell.column) and re.fullmatch(r"[^.,]*\d[.,]\d{3}\)?", cell.text):
        support[cell.text.translate(str.maketrans(".,", ",."))] += 1
    own = support.pop(cell.text.replace("\n", ""), 0.0)
    note = f"OCR first read {cell.text!r}; the sums hold with a sharper reading"
    return [(weight - own, noted(cell, note, text)) for text, weight in support.items()]


def _judged(
    outcome: _Outcome, readings: dict[Place, list[CellReading]], form: _Form, poor_pages: set[int]
) -> tuple[Table, list[Fact], list[Check]]:
    """Say of each OCR fact whether it still needs a sum, and why it must go to review if it must."""
    table, cells = outcome.table, _cells(outcome.table)
    doubted = [cell for cell in table.cells if cell.doubt and cell.confidence < 1 and _place(cell) not in readings]
    facts = []
    for fact in outcome.facts:
        place = fact.row, fact.column
        doubt = fact.doubt or label_doubt(fact, doubted, table.header_rows)
        if place not in cells or cells[place].confidence == 1:
            facts.append(replace(fact, doubt=doubt))
            continue
        cell, read = cells[place], [] if outcome.vouches_for(place) else readings.get(place, [])
        confirmed = bool(read) and fact.page not in poor_pages and _agree(cell, read, form)
        if read:
            said = ", ".join(repr(reading.text) for reading in read)
            cell = cells[place] = noted(cell, "two OCR readings agree" if confirmed else f"OCR read it again as {said}")
        if fact.page in poor_pages and not (outcome.vouches_for(place) and is_plainly_named(fact, table)):
            doubt = doubt or "the scan is too poor to be sure of this amount and its labels"
        doubt = doubt or _amount_doubt(cell, read, outcome, form)
        needs_sum = fact.needs_sum and not confirmed
        facts.append(replace(fact, doubt=doubt, needs_sum=needs_sum, evidence=cell.evidence or fact.evidence))
    return _with_cells(table, cells.values()), facts, outcome.checks


def _amount_doubt(cell: Cell, readings: list[CellReading], outcome: _Outcome, form: _Form) -> str:
    """What is wrong with an amount even if its sums hold."""
    if form.rejects(cell.text, cell.column):
        return "the amount does not have the form of its column"
    if _place(cell) in outcome.held - outcome.failed and not _has_majority(cell, readings):
        return "OCR readings differ, and its sum holds only within rounding"
    return ""


def _agree(cell: Cell, readings: list[CellReading], form: _Form) -> bool:
    """Two sure readings with no sure one against them, or one sure reading that all the others repeat."""
    sound = [
        reading
        for reading in [CellReading(cell.text, cell.confidence), *readings]
        if not form.rejects(reading.text, cell.column) and UNREAD not in reading.text
    ]
    every = [numeral(reading.text) for reading in sound]
    sure = [numeral(reading.text) for reading in sound if reading.confidence >= SURE_DIGITS]
    own = {numeral(cell.text)}
    return (len(sure) > 1 and set(sure) == own) or (len(every) > 2 and set(every) == own and bool(sure))


def _has_majority(cell: Cell, readings: list[CellReading]) -> bool:
    return 2 * sum(numeral(reading.text) == numeral(cell.text) for reading in readings) >= len(readings)
