"""The tables of a file that is not in a warehouse."""

from pathlib import Path
from tempfile import TemporaryDirectory

from finnote_pipeline.errors import FinnoteError, UnreadableReportError
from finnote_pipeline.model.page import ParsedReport, UnreadPage
from finnote_pipeline.model.table import Table
from finnote_pipeline.outputs.stored import StoredTable, TableHead
from finnote_pipeline.pages.opening import open_report
from finnote_pipeline.pipeline import stages


def read_tables(path: Path, pages: range | None) -> tuple[list[StoredTable], list[UnreadPage]]:
    if not path.is_file():
        raise FinnoteError(f"{path}: no such file")
    try:
        parsed = _parse_pages(path, pages) if pages else stages.parse(path)
    except UnreadableReportError as error:
        raise FinnoteError(f"{path}: {error}") from error
    tables = stages.structure_tables(stages.find_regions("file", parsed))
    return [StoredTable(_head(table), table.cells) for table in tables if table.cells], parsed.unread


def _parse_pages(path: Path, pages: range) -> ParsedReport:
    """Only these pages are read, which spares the OCR of all the others."""
    with open_report(path) as document, TemporaryDirectory() as folder:
        page_count = document.page_count
        if pages[-1] > page_count:
            raise FinnoteError(f"{path} ends at page {page_count}")
        document.select([number - 1 for number in pages])
        document.save(excerpt := Path(folder) / "excerpt.pdf")
        parsed = stages.parse(excerpt)
    for page in parsed.pages:
        page.number = pages[page.number - 1]
    return ParsedReport(
        page_count, parsed.pages, [UnreadPage(pages[page.number - 1], page.reason) for page in parsed.unread]
    )


def _head(table: Table) -> TableHead:
    context = table.context
    return TableHead(
        table.table_id,
        table.source,
        table.method,
        context.note,
        context.scope,
        context.headings,
        context.caption,
        table.row_count,
        table.column_count,
        table.header_rows,
    )
