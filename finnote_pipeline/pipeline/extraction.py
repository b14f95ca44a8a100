"""A report's first reading: each table is read, and read again where its sums do not vouch for it."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Check, Extraction, Fact
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Table
from finnote_pipeline.pipeline.tables_to_facts import TableReading, conclude, read_table
from finnote_pipeline.rereading.text_cells import mend_text_table
from finnote_pipeline.rereading.trials import CheckedTable
from finnote_pipeline.topics.nil import nil_by_words


def normalize(
    document: Document, profile: Profile, tables: list[Table], path: Path, ocr_cache: Path | None
) -> Extraction:
    reader = FactReader(profile, tables)
    caption_doubts = _caption_doubts(document, tables, path, ocr_cache)
    readings = [
        _read_scanned(table, reader, document, path, ocr_cache, caption_doubts.get(table.table_id, ""))
        if _is_scanned(table)
        else _read_text(table, reader, path)
        for table in tables
    ]
    report = Extraction(document.report_id, document.page_count, profile, [], [], [], unread=document.unread)
    return conclude(replace(report, items=nil_by_words(document, profile)), readings)


def _evaluate(table: Table, reader: FactReader) -> tuple[list[Fact], list[Check]]:
    reading = read_table(table, reader)
    return reading.facts, reading.checks


def _read_text(table: Table, reader: FactReader, path: Path) -> TableReading:
    reading = read_table(table, reader)
    mended = mend_text_table(
        CheckedTable(table, reading.facts, reading.checks), partial(_evaluate, reader=reader), path
    )
    return reading if mended is table else read_table(mended, reader)


def _is_scanned(table: Table) -> bool:
    return any(cell.confidence < 1 for cell in table.cells)


def _caption_doubts(document: Document, tables: list[Table], path: Path, ocr_cache: Path | None) -> dict[str, str]:
    scanned = [table for table in tables if table.source == "table" and _is_scanned(table)]
    if not scanned:
        return {}
    from finnote_pipeline.rereading.captions import Captions

    captions = Captions(document, path, ocr_cache)
    return {table.table_id: captions.doubt(table) for table in scanned}


def _read_scanned(
    table: Table, reader: FactReader, document: Document, path: Path, ocr_cache: Path | None, caption_doubt: str
) -> TableReading:
    from finnote_pipeline.rereading.scanned_cells import read_again

    evaluate = partial(_evaluate, reader=reader)
    frames = {page.number: page.frame for page in reversed(document.pages)}  # of two with one number, the first
    table, facts, checks = read_again(table, evaluate, path, ocr_cache, frames, reader.profile.decimal_comma)
    judged = {fact.fact_id: replace(fact, doubt=fact.doubt or caption_doubt) for fact in facts}
    return read_table(table, reader, lambda fact: judged[fact.fact_id])._replace(checks=checks)
