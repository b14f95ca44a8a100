"""Sums cannot see a misread unit line, date or title above a table, so these are read a second time."""

import re
from collections import Counter
from collections.abc import Hashable
from pathlib import Path

from finnote_pipeline.language.headings import read_statement_title
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.units import read_declared_unit
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.periods.captions import LEAD_IN_LINES
from finnote_pipeline.model.document import Document, Line
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.ocr.cell_reader import CellReader, CellReading
from finnote_pipeline.pages.opening import open_report
from finnote_pipeline.rereading.scanned_labels import LEGIBLE

SHORT_LINE = 30  # characters; it may be a unit or a title that was misread past recognition
FEW_CHARACTERS = 2  # a speck can add so many to a line
PAGES_BACK = 2  # a caption may stand on an earlier page than its table


class Captions:
    """The lines above one report's scanned tables. Each is judged once, however many tables it speaks for."""

    def __init__(self, document: Document, path: Path, ocr_cache: Path | None) -> None:
        self._path, self._ocr_cache = path, ocr_cache
        self._frames = {page.number: page.frame for page in reversed(document.pages)}
        self._lines = [
            Cell(index, 0, line.text, page.number, page.frame.map(line.box), confidence=confidence)
            for page in document.pages
            if page.frame is self._frames[page.number]
            for index, line in enumerate(page.blocks)
            if isinstance(line, Line) and (confidence := min(span.confidence for span in line.spans)) < 1
        ]
        self._doubts: dict[tuple[int, int], str] = {}

    def doubt(self, table: Table) -> str:
        """Why the table's scale, period or scope cannot be believed, if a sharper reading gives another."""
        lines = self._speaking_for(table)
        for page in {line.page for line in lines}:
            self._judge([line for line in lines if line.page == page and (page, line.row) not in self._doubts])
        return next(filter(None, (self._doubts[line.page, line.row] for line in lines)), "")

    def _speaking_for(self, table: Table) -> list[Cell]:
        context, first = table.context, table.cells[0].page
        near = [text for text in context.caption[-LEAD_IN_LINES:] if len(text) < SHORT_LINE or _is_dated(text)]
        titles_and_units = [text for text in (*context.caption, *context.inherited) if any(_meaning(text)[:2])]
        wanted = {text for text in near if _may_matter(text)} | set(titles_and_units)
        return [line for line in self._lines if first - PAGES_BACK <= line.page <= first and line.text in wanted]

    def _judge(self, lines: list[Cell]) -> None:
        if not lines:
            return
        with open_report(self._path) as document:
            reader = CellReader(document, lines, self._frames, self._ocr_cache)
            readings = reader.read(lines, lambda line, reading: _meaning(reading.text) == _meaning(line.text))
        for line, read in zip(lines, readings, strict=True):
            rival = _rival(line.text, read)
            self._doubts[line.page, line.row] = rival and f"OCR read {line.text!r} above the table, and then {rival!r}"


def _may_matter(text: str) -> bool:
    folded = fold(text)
    hints = words("units.hint"), words("layout.statement_hint"), re.compile(r"\d{3}|^\(.*\)$")
    return any(hint.search(folded) for hint in hints)


def _is_dated(text: str) -> bool:
    return bool(_meaning(text)[2])


def _meaning(text: str) -> tuple[Hashable, Hashable, Hashable]:
    """The title, the scale and the dates that a line states; nothing for each that it does not."""
    title = read_statement_title(text) or read_statement_title(text.partition(" ")[0])  # beside a date or a speck
    unit, time = read_declared_unit(text), read_time(text)
    dates = (*time.years, *((date.year, date.month, date.day) for date in time.dates))
    return title and (title.kind, title.scope), unit.scale is not None and (unit.scale,), dates


def _rival(text: str, readings: list[CellReading]) -> str:
    """A reading that says something else with as much support. One that says nothing, or only less, has no vote."""
    legible = {
        index: _meaning(found.text)
        for index, found in enumerate(readings)
        if found.confidence >= LEGIBLE and not _is_fragment(found.text, text)
    }
    for part, own in enumerate(_meaning(text)):
        votes = Counter(meaning[part] for meaning in legible.values())
        needed = votes[own] + 1 if own else 2
        for index, meaning in legible.items():
            if meaning[part] and meaning[part] != own and votes[meaning[part]] >= needed:
                return readings[index].text
    return ""


def _is_fragment(reading: str, text: str) -> bool:
    """Whether it is the text with several characters left out, as under a seal."""
    part, whole = ("".join(each.split()) for each in (reading, text))
    characters = iter(whole)
    return len(whole) - len(part) > FEW_CHARACTERS and all(character in characters for character in part)
