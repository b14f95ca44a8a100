"""A credit model as a workbook, from the standard views."""

from collections.abc import Sequence
from pathlib import Path

import xlsxwriter
from duckdb import DuckDBPyConnection

from finnote_pipeline.outputs.excel import sheet_name
from finnote_pipeline.outputs.stored import PublishedReport
from finnote_pipeline.outputs.workbook import appendices, lines, ratios, summary
from finnote_pipeline.outputs.workbook.figures import Issuer, load_issuers, load_terms
from finnote_pipeline.outputs.workbook.sheets import ModelBook, PeriodSheet


def write_model(db: DuckDBPyConnection, reports: Sequence[PublishedReport], restated: bool, path: Path) -> None:
    """One company gives its whole model, and several are set side by side."""
    issuers, metrics = load_issuers(db, reports, restated), ratios.define(load_terms(db))
    with xlsxwriter.Workbook(path) as workbook:
        book = ModelBook(workbook, "As last restated" if restated else "As first reported")
        if len(issuers) == 1:
            _write_issuer(book, issuers[0], metrics)
        else:
            _write_peers(book, issuers, metrics)
        appendices.write_missing(book, issuers)
        appendices.write_sources(book, db)


def _write_issuer(book: ModelBook, issuer: Issuer, metrics: list[ratios.Metric]) -> None:
    front = PeriodSheet(book, "Summary", issuer, issuer.ratio_columns)
    printed = lines.write_statements(book, issuer) | lines.write_notes(book, issuer)
    sheet = PeriodSheet(book, "Ratios", issuer, issuer.ratio_columns)
    summary.write_summary(front, ratios.write_ratios(sheet, metrics, printed))


def _write_peers(book: ModelBook, issuers: list[Issuer], metrics: list[ratios.Metric]) -> None:
    front, peers = book.add_sheet("Peers"), []
    scale = max(issuer.scale for issuer in issuers)
    for number, issuer in enumerate(issuers, 1):
        issuer.scale = scale
        sheet = PeriodSheet(book, sheet_name(number, issuer.name), issuer, issuer.ratio_columns, "Ratios")
        peers.append((sheet, ratios.write_ratios(sheet, metrics, {})))
    summary.write_peers(front, peers)
