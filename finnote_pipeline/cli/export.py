"""finnote export"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.errors import FinnoteError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from finnote_pipeline.outputs.stored import PublishedReport

MOST_REPORTS_IN_A_WORKBOOK = 20
MOST_PEERS = 50
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


class ExportFormat(StrEnum):
    csv = "csv"
    parquet = "parquet"
    json = "json"
    markdown = "markdown"
    html = "html"
    excel = "excel"
    chunks = "chunks"


_SUFFIXES = {ExportFormat.markdown: ".md", ExportFormat.excel: ".xlsx", ExportFormat.chunks: ".jsonl"}


def export(
    reports: Annotated[
        list[str] | None, typer.Argument(help="Report ids, file names or companies. Default: every company.")
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Default: finnote-export, in this folder.")] = None,
    form: Annotated[
        ExportFormat | None,
        typer.Option("--format", "-f", case_sensitive=False, help="Default: by the ending of --out, or else excel."),
    ] = None,
    tables: Annotated[bool, typer.Option("--tables", help="For excel: the printed tables, not a model.")] = False,
    first_reported: Annotated[
        bool, typer.Option("--first-reported", help="For a model: figures as first reported, not as last restated.")
    ] = False,
    note: Annotated[str, typer.Option(help="Only the notes whose title has these words.")] = "",
    view: Annotated[str | None, typer.Option(help="For csv and parquet: the view to write. Default: facts.")] = None,
    superseded: Annotated[bool, typer.Option("--superseded", help="Also files that are not primary, marked.")] = False,
    chunk_size: Annotated[int, typer.Option(min=200, help="For chunks: the most characters in one.")] = 2000,
    force: ForceOption = False,
    home: HomeOption = None,
) -> None:
    """Write a credit model (excel), facts (csv, parquet) or whole tables (excel, json, markdown, html, chunks)."""
    from finnote_pipeline.outputs import relations
    from finnote_pipeline.outputs.files import replacing
    from finnote_pipeline.outputs.selecting import select_reports
    from finnote_pipeline.storage.warehouse.companies import companies_named
    from finnote_pipeline.storage.warehouse.schema import connect_upgraded

    form = form or _format_of(out)
    out = out or Path("finnote-export" + _suffix(form))
    as_rows = form in (ExportFormat.csv, ExportFormat.parquet)
    if view and not as_rows:
        raise FinnoteError("--view applies to csv and parquet only")
    if tables and as_rows:
        raise FinnoteError("--tables does not apply to csv and parquet; --view cells has the printed cells")
    with connect_upgraded(open_home(home).warehouse) as db:
        chosen = select_reports(db, reports or [], superseded)
        notes = relations.notes_named(db, chosen, note) if note else None
        as_model = form is ExportFormat.excel and not (tables or note or superseded)
        as_model = as_model and all(companies_named(db, name) for name in reports or [])
        if first_reported and not as_model:
            raise FinnoteError("--first-reported applies to the Excel model of a company only")
        with replacing(out, force) as scratch:
            if as_model:
                _write_model(db, chosen, not first_reported, scratch)
            elif as_rows:
                write = relations.write_csv if form is ExportFormat.csv else relations.write_parquet
                write(db, relations.select_rows(db, view or "facts", chosen, notes, superseded), scratch)
            else:
                _write_tables(db, chosen, notes, form, chunk_size, scratch)
    typer.echo(f"Wrote {out}")


def _suffix(form: ExportFormat) -> str:
    return _SUFFIXES.get(form, f".{form}")


def _format_of(out: Path | None) -> ExportFormat:
    formats = {_suffix(form): form for form in ExportFormat}
    if out is None:
        return ExportFormat.excel
    if out.suffix.lower() not in formats:
        raise FinnoteError(f"give --format, or an --out that ends in one of {', '.join(formats)}")
    return formats[out.suffix.lower()]


def _write_model(db: "DuckDBPyConnection", reports: list["PublishedReport"], restated: bool, path: Path) -> None:
    from finnote_pipeline.outputs.workbook import write_model

    if (count := len({report.company_id for report in reports})) > MOST_PEERS:
        raise FinnoteError(f"a workbook takes at most {MOST_PEERS} companies, not {count}: name some")
    write_model(db, reports, restated, path)


def _write_tables(
    db: "DuckDBPyConnection",
    reports: list["PublishedReport"],
    notes: list[str] | None,
    form: ExportFormat,
    size: int,
    path: Path,
) -> None:
    from finnote_pipeline.outputs import excel, html, text_formats
    from finnote_pipeline.outputs.selecting import load_tables

    if form is ExportFormat.excel and len(reports) > MOST_REPORTS_IN_A_WORKBOOK:
        raise FinnoteError(
            f"a workbook takes at most {MOST_REPORTS_IN_A_WORKBOOK} reports, not {len(reports)}: name some"
        )
    selection = (
        (report, [table for table in load_tables(db, report) if notes is None or table.head.note in notes])
        for report in reports
    )
    match form:
        case ExportFormat.json:
            text_formats.write_json(selection, path)
        case ExportFormat.markdown:
            text_formats.write_markdown(selection, path)
        case ExportFormat.chunks:
            text_formats.write_chunks(selection, path, size)
        case ExportFormat.html:
            html.write_html(selection, path)
        case ExportFormat.excel:
            excel.write_excel(selection, path)


def register(app: typer.Typer) -> None:
    app.command()(export)
