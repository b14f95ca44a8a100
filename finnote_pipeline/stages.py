"""The stages in order, as plain functions. The Dagster assets call these and nothing deeper."""

from pathlib import Path

from finnote_pipeline.detection.regions import find_regions
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.table import Table
from finnote_pipeline.normalization.facts import FactReader
from finnote_pipeline.parsing.report import parse_report as parse
from finnote_pipeline.structure.tables import structure_tables

__all__ = ["find_hidden_tables", "find_regions", "normalize", "parse", "structure_tables"]


def find_hidden_tables(document: Document, tables: list[Table]) -> list[Table]:
    return []


def normalize(document: Document, tables: list[Table], path: Path, ocr_cache: Path | None) -> Extraction:
    reader = FactReader(document.identity, tables)
    facts = [fact for table in tables for section in reader.read(table) for fact in section.facts.values()]
    return Extraction(
        document.report_id, document.page_count, document.identity, tables, facts, [], [], document.unread
    )
