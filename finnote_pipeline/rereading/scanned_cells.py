"""Read again, sharper, the cells of a scanned table that its sums do not vouch for.

An amount's digits change only to what the recognizer read, and only if its sums then hold. An amount in no sum is
let through only if two sure readings agree. On a poor scan two readings can share a mistake, so only sums count.
"""

import re
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from finnote_pipeline.language.figures import is_figure
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.ocr.cell_reader import CellReader, CellReading
from finnote_pipeline.pages.ocr.page import POOR_SCAN
from finnote_pipeline.pages.ocr.proofreading import UNREAD
from finnote_pipeline.pages.opening import open_report
from finnote_pipeline.rereading.column_form import ColumnForms, with_other_separator
from finnote_pipeline.rereading.scanned_labels import is_plainly_named, label_doubt, reread_labels
from finnote_pipeline.rereading.trials import CheckedTable, Evaluate, Place, noted, place_of, with_cells

SURE_DIGITS = 0.9
MAX_TRIALS = 16  # with more readings tried, a sum might hold by chance


def read_again(
    table: Table, evaluate: Evaluate, path: Path, ocr_cache: Path | None, frames: dict[int, Frame], decimal_comma: bool
) -> tuple[Table, list[Fact], list[Check]]:
    """`frames` has the reading frame of each page."""
    form = ColumnForms(table, decimal_comma)
    trial = CheckedTable.of(with_cells(table, _mended_cells(table, form)), evaluate)
    if not trial.facts:
        return trial.table, trial.facts, trial.checks
    scanned = [cell for cell in table.cells if cell.confidence < 1]
    poor_pages = {cell.page for cell in scanned} - {cell.page for cell in scanned if cell.confidence > POOR_SCAN}
    with open_report(path) as document:
        reader = CellReader(document, table.cells, frames, ocr_cache)
        if labels := reread_labels(trial.table, trial.facts, reader, poor_pages):
            trial = CheckedTable.of(with_cells(trial.table, labels), evaluate)
        readings = _reread_amounts(trial, reader, form, poor_pages)
    trial = _with_sums_mended(trial, readings, evaluate, form)
    table, facts, checks = _judged(trial, readings, form, poor_pages)
    return table, [replace(fact, box=frames[fact.page].without_skew(fact.box)) for fact in facts], checks


def _numeral(text: str) -> str:
    """What two readings of an amount must share: its sign, digits and separators."""
    return re.sub(r"[^\d.,%()-]", "", text)


def _is_amount(cell: Cell, table: Table) -> bool:
    """Whether OCR read a number here, well or badly."""
    digits = sum(map(str.isdigit, cell.text))
    is_numeric = is_figure(cell.text) or (digits > 3 and not re.search(r"[^\W\d]{2}|[年月日]", cell.text))
    return cell.confidence < 1 and cell.row >= table.header_rows and is_numeric


def _mended_cells(table: Table, form: ColumnForms) -> list[Cell]:
    return [
        noted(cell, f"OCR read {cell.text!r}; separators mended to the column's form", mended)
        for cell in table.cells
        if _is_amount(cell, table) and (mended := form.mended(cell.text, cell)) != cell.text
    ]


def _is_settled(cell: Cell, trial: CheckedTable, form: ColumnForms) -> bool:
    """Amounts that all have a dot for their comma add up too."""
    return trial.vouches_for(place_of(cell)) and not form.rejects(cell.text, cell.column)


def _reread_amounts(
    trial: CheckedTable, reader: CellReader, form: ColumnForms, poor_pages: set[int]
) -> dict[Place, list[CellReading]]:
    stated = {(fact.row, fact.column) for fact in trial.facts}
    columns = {column for _, column in stated}
    suspects = [
        cell
        for cell in trial.table.cells
        if cell.confidence < 1 and not _is_settled(cell, trial, form)
        if cell.page not in poor_pages or place_of(cell) in trial.failed or form.rejects(cell.text, cell.column)
        if place_of(cell) in stated or (cell.column in columns and _is_amount(cell, trial.table))
    ]

    def settles(cell: Cell, reading: CellReading) -> bool:
        is_sure = min(cell.confidence, reading.confidence) >= SURE_DIGITS
        return is_sure and _numeral(form.mended(reading.text, cell)) == _numeral(cell.text)

    return {
        place_of(cell): [CellReading(form.mended(reading.text, cell), reading.confidence) for reading in readings]
        for cell, readings in zip(suspects, reader.read(suspects, settles), strict=True)
    }


def _with_sums_mended(
    trial: CheckedTable, readings: dict[Place, list[CellReading]], evaluate: Evaluate, form: ColumnForms
) -> CheckedTable:
    """Try the other readings, the likeliest together and then one by one, and keep those that the sums bear out."""
    cells = trial.cells
    rivals = sorted(
        (rival for place, read in readings.items() for rival in _rivals(cells[place], read, form)),
        key=lambda rival: -rival[0],
    )
    likeliest = {place_of(cell): cell for lead, cell in reversed(rivals) if lead > 0}
    candidates = [list(likeliest.values()), *([cell] for _, cell in rivals)]

    def bears_out(tried: CheckedTable, cell: Cell) -> bool:
        """A sum that holds only within rounding cannot choose between two last digits."""
        place = place_of(cell)
        return place in (tried.held if likeliest.get(place) is cell else tried.exact) and place not in tried.failed

    for changes in candidates[:MAX_TRIALS]:
        open_changes = [cell for cell in changes if not _is_settled(trial.cells[place_of(cell)], trial, form)]
        trial = trial.amended(open_changes, evaluate, bears_out)
    return trial


def _rivals(cell: Cell, readings: list[CellReading], form: ColumnForms) -> list[tuple[float, Cell]]:
    """The cell with each other well-formed amount that was read in it, and how much likelier that is than its own."""
    support: dict[str, float] = defaultdict(float)
    for reading in [CellReading(cell.text, cell.confidence), *readings]:
        if is_figure(reading.text) and not form.rejects(reading.text, cell.column):
            support[reading.text.replace("\n", "")] += 1 + reading.confidence
    # 31.657 among whole amounts has the digits of 31,657, and only a sum can tell which is printed.
    if form.rejects(cell.text, cell.column) and (other := with_other_separator(cell.text)) != cell.text:
        support[other] += 1
    own = support.pop(cell.text.replace("\n", ""), 0.0)
    note = f"OCR first read {cell.text!r}; the sums hold with a sharper reading"
    return [(weight - own, noted(cell, note, text)) for text, weight in support.items()]


def _judged(
    trial: CheckedTable, readings: dict[Place, list[CellReading]], form: ColumnForms, poor_pages: set[int]
) -> tuple[Table, list[Fact], list[Check]]:
    """Say of each OCR fact whether it still needs a sum, and why it must go to review if it must."""
    table, cells = trial.table, dict(trial.cells)
    doubted = [cell for cell in table.cells if cell.doubt and cell.confidence < 1 and place_of(cell) not in readings]
    facts = []
    for fact in trial.facts:
        place = fact.row, fact.column
        doubt = fact.doubt or label_doubt(fact, doubted, table.header_rows)
        if place not in cells or cells[place].confidence == 1:
            facts.append(replace(fact, doubt=doubt))
            continue
        cell, read = cells[place], [] if trial.vouches_for(place) else readings.get(place, [])
        confirmed = bool(read) and fact.page not in poor_pages and _agree(cell, read, form)
        if read:
            said = ", ".join(repr(reading.text) for reading in read)
            cell = cells[place] = noted(cell, "two OCR readings agree" if confirmed else f"OCR read it again as {said}")
        if fact.page in poor_pages and not (trial.vouches_for(place) and is_plainly_named(fact, table)):
            doubt = doubt or "the scan is too poor to be sure of this amount and its labels"
        doubt = doubt or _amount_doubt(cell, read, trial, form)
        needs_sum = fact.needs_sum and not confirmed
        facts.append(replace(fact, doubt=doubt, needs_sum=needs_sum, evidence=cell.evidence or fact.evidence))
    return with_cells(table, cells.values()), facts, trial.checks


def _amount_doubt(cell: Cell, readings: list[CellReading], trial: CheckedTable, form: ColumnForms) -> str:
    """What is wrong with an amount even if its sums hold."""
    if form.rejects(cell.text, cell.column):
        return "the amount does not have the form of its column"
    if place_of(cell) in trial.held - trial.failed and not _has_majority(cell, readings):
        return "OCR readings differ, and its sum holds only within rounding"
    return ""


def _agree(cell: Cell, readings: list[CellReading], form: ColumnForms) -> bool:
    """Two sure readings with no sure one against them, or one sure reading that all the others repeat."""
    sound = [
        reading
        for reading in [CellReading(cell.text, cell.confidence), *readings]
        if not form.rejects(reading.text, cell.column) and UNREAD not in reading.text
    ]
    every = [_numeral(reading.text) for reading in sound]
    sure = [_numeral(reading.text) for reading in sound if reading.confidence >= SURE_DIGITS]
    own = {_numeral(cell.text)}
    return (len(sure) > 1 and set(sure) == own) or (len(every) > 2 and set(every) == own and bool(sure))


def _has_majority(cell: Cell, readings: list[CellReading]) -> bool:
    return 2 * sum(_numeral(reading.text) == _numeral(cell.text) for reading in readings) >= len(readings)
