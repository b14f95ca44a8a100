"""From a report's tables to its facts, sums and standard items."""

from functools import partial
from pathlib import Path

from finnote_pipeline.checks import check_table
from finnote_pipeline.checks.repeats import repeat_checks
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Check, Extraction, Fact, ReviewItem
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Section
from finnote_pipeline.model.table import Table
from finnote_pipeline.rereading.text_cells import mend_text_table
from finnote_pipeline.rereading.trials import Trial
from finnote_pipeline.topics import standardize

LOW_CONFIDENCE = 0.6


def normalize(
    document: Document, profile: Profile, tables: list[Table], path: Path, ocr_cache: Path | None
) -> Extraction:
    reader = FactReader(profile, tables)
    read: list[Table] = []
    sections: list[Section] = []
    sums: list[Check] = []
    caption_doubts = _caption_doubts(document, tables, path, ocr_cache)
    for table in tables:
        if _is_scanned(table):
            table, found, checks = _read_scanned(table, reader, document, path, ocr_cache)
            for fact in _facts(found):
                fact.doubt = fact.doubt or caption_doubts.get(table.table_id, "")
        else:
            table, found, checks = _read_text(table, reader, path)
        read.append(table)
        sections += found
        sums += checks
    items, tie_outs = standardize(profile, sections, sums)
    return Extraction(
        document.report_id,
        document.page_count,
        profile,
        read,
        _facts(sections),
        sums + repeat_checks(sections, sums) + tie_outs,
        _doubtful_grids(sections),
        document.unread,
        items,
    )


def _read(table: Table, reader: FactReader) -> tuple[list[Section], list[Check]]:
    sections = reader.read(table)
    return sections, check_table(sections)


def _evaluate(table: Table, reader: FactReader) -> tuple[list[Fact], list[Check]]:
    sections, checks = _read(table, reader)
    return _facts(sections), checks


def _read_text(table: Table, reader: FactReader, path: Path) -> tuple[Table, list[Section], list[Check]]:
    sections, checks = _read(table, reader)
    mended = mend_text_table(Trial(table, _facts(sections), checks), partial(_evaluate, reader=reader), path)
    return (table, sections, checks) if mended is table else (mended, *_read(mended, reader))


def _facts(sections: list[Section]) -> list[Fact]:
    return [fact for section in sections for fact in (*section.facts.values(), *section.listed)]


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
    table: Table, reader: FactReader, document: Document, path: Path, ocr_cache: Path | None
) -> tuple[Table, list[Section], list[Check]]:
    from finnote_pipeline.rereading.scanned_cells import read_again

    evaluate = partial(_evaluate, reader=reader)
    frames = {page.number: page.frame for page in reversed(document.pages)}  # of two with one number, the first
    table, facts, checks = read_again(table, evaluate, path, ocr_cache, frames, reader.profile.decimal_comma)
    judged = {fact.fact_id: fact for fact in facts}
    sections = reader.read(table)
    for section in sections:
        section.facts = {key: judged[fact.fact_id] for key, fact in section.facts.items()}
    check_table(sections)  # for what the sums settle on the sections
    return table, sections, checks


def _doubtful_grids(sections: list[Section]) -> list[ReviewItem]:
    tables = {section.table.table_id: section.table for section in sections if section.facts}
    return [
        ReviewItem(
            "low_confidence_grid",
            f"the rows and columns of this table were found with confidence {table.confidence:.2f}",
            table.cells[0].page,
            table.table_id,
        )
        for table in tables.values()
        if table.confidence < LOW_CONFIDENCE
    ]
