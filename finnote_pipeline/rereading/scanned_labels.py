"""Sums cannot see a misread label or date, so these are judged by themselves."""

import re
from difflib import SequenceMatcher
from functools import cache

from msgspec.structs import replace

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.ocr.cell_reader import CellReader, CellReading
from finnote_pipeline.rereading.trials import noted

SURE = 0.97  # a label read less surely is read again
LEGIBLE = 0.8  # below it, even two readings that agree go to review
LONG_LABEL, ALIKE = 30, 0.95  # letters, and the share of them that two readings have in common

_CUT_YEAR = re.compile(r"0(?!00)[0-3]\d")  # of 2021, where a column's edge has taken the first digit
_THOUSANDS = re.compile(r"(?:(?<=[£€$])|(?<= ))'?00[0,.'3]{0,5}$")
_NUMBERING = re.compile(r"^\(?\w{1,2}[、.)](?!\d)|^[-一](?=\w{3})")
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")


def reread_labels(table: Table, facts: list[Fact], reader: CellReader, poor_pages: set[int]) -> list[Cell]:
    """Doubtful labels, and every header with a digit, which dates a column. Two readings must carry each."""
    stated = {(fact.row, fact.column) for fact in facts}

    def is_wanted(cell: Cell) -> bool:
        digits = sum(map(str.isdigit, cell.text))
        if cell.row < table.header_rows and digits:
            return True
        is_label = sum(map(str.isalpha, cell.text)) > max(1, digits) and (cell.row, cell.column) not in stated
        return is_label and cell.confidence < SURE and cell.page not in poor_pages

    labels = [cell for cell in table.cells if table.source == "table" and cell.confidence < 1 and is_wanted(cell)]
    readings = reader.read(labels, lambda cell, reading: _letters(reading.text) == _letters(cell.text))
    return list(map(_by_vote, labels, readings))


def label_doubt(fact: Fact, doubted: list[Cell], header_rows: int) -> str:
    """The doubt of the first of these labels that names the fact."""
    for label in doubted:
        if label.row < header_rows:
            names_it = label.column <= fact.column < label.column + label.column_span
        else:
            is_parent = label.row < fact.row and _letters(label.text) in map(_letters, fact.row_path[:-1])
            names_it = label.column < fact.column and (is_parent or label.row <= fact.row < label.row + label.row_span)
        if names_it:
            return label.doubt
    return ""


def is_plainly_named(fact: Fact, table: Table) -> bool:
    """Whether the fact stands under a statement's title and a dated header, and all its labels are known words."""
    context = table.context
    is_titled = (
        context.statement and fact.note and any(_letters(fact.note) in _letters(line) for line in context.caption)
    )
    if not (is_titled and fact.row_path and fact.column_path and _YEAR.search(fact.column_path[-1])):
        return False
    names = (fact.note or "", *fact.row_path, *fact.column_path)
    return all(CJK.search(name) and _known_words().fullmatch(_letters(name)) for name in names)


@cache
def _known_words() -> re.Pattern[str]:
    words = [*vocabulary.entry("ocr.words"), *vocabulary.entry("ocr.particles")]
    return re.compile(rf"(?:\d|{'|'.join(map(re.escape, words))})+")


def _letters(text: str) -> str:
    """Without what small type garbles and no figure depends on: marks of footnotes, and how many zeros £'000 has."""
    bare = words("ocr.reference").sub("", _NUMBERING.sub("", fold(text)))
    return re.sub(r"[^\w\ufffd]", "", _THOUSANDS.sub("000", bare))


def _are_alike(one: str, other: str) -> bool:
    """A long label says the same with a few other letters, but not with another digit."""
    if min(len(one), len(other)) < LONG_LABEL or re.findall(r"\d", one) != re.findall(r"\d", other):
        return one == other
    return SequenceMatcher(None, one, other, autojunk=False).ratio() > ALIKE


def _by_vote(cell: Cell, readings: list[CellReading]) -> Cell:
    every = [CellReading(cell.text, cell.confidence), *readings]
    texts = [_letters(reading.text) for reading in every]
    letters = max(texts, key=lambda own: (texts.count(own), sum(_are_alike(own, other) for other in texts)))
    best = max((reading for reading in every if _letters(reading.text) == letters), key=lambda found: found.confidence)
    is_cut = _CUT_YEAR.fullmatch(letters) is not None
    if not letters or is_cut or sum(_are_alike(letters, other) for other in texts) < 2 or best.confidence < LEGIBLE:
        return replace(cell, doubt=cell.doubt or f"OCR cannot read the label {cell.text!r} with certainty")
    return cell if letters == _letters(cell.text) else noted(cell, f"OCR first read {cell.text!r}", best.text)
