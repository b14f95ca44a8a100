"""finnote tables"""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.printing import as_text, print_problem, print_rows
from finnote_pipeline.errors import FinnoteError


class GridFormat(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"


def tables(
    file: Annotated[Path, typer.Argument(help="Any PDF, or a picture of a page.")],
    pages: Annotated[str | None, typer.Option(help="One page, or a range such as 88-92. Default: all.")] = None,
    form: Annotated[
        GridFormat, typer.Option("--format", "-f", case_sensitive=False, help="json prints one table on each line.")
    ] = GridFormat.text,
) -> None:
    """Print the tables of a file as they are printed. It needs no warehouse, stores nothing and checks no sums."""
    import msgspec

    from finnote_pipeline.outputs.file_tables import read_tables
    from finnote_pipeline.outputs.flattening import body_rows, header_paths
    from finnote_pipeline.outputs.text_formats import table_to_json, table_to_markdown

    found, unread = read_tables(file, _page_range(pages) if pages else None)
    for table in found:
        subtitle = (
            f"{table.where}, {table.head.row_count} rows x {table.head.column_count} columns, {table.head.method}"
        )
        if form is GridFormat.json:
            typer.echo(msgspec.json.encode(table_to_json(table)).decode())
        elif form is GridFormat.markdown:
            typer.echo("\n".join(map(as_text, table_to_markdown(table, subtitle).split("\n"))))
        else:
            typer.echo(as_text(f"{table.title} ({subtitle})"))
            print_rows(header_paths(table), body_rows(table))
            typer.echo()
    for page in unread:
        print_problem(f"page {page.number} was not read", page.reason)
    if not found:
        print_problem(file, "no tables found")


def _page_range(text: str) -> range:
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–—~:]\s*(\d{1,6})\s*)?", text)
    if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
        raise FinnoteError(f"--pages takes one page or one range, such as 88 or 88-92, not '{text}'")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def register(app: typer.Typer) -> None:
    app.command()(tables)
