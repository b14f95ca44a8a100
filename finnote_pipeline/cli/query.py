"""finnote sql"""

import csv
import sys
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError

_FORMULA_STARTS = ("=", "+", "-", "@")


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def sql(
    query: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    home: HomeOption = None,
    output: Annotated[Format, typer.Option("--format", help="json prints one object on each line.")] = Format.table,
) -> None:
    """Run a query on the warehouse, read-only, and print its result."""
    import duckdb

    from finnote_pipeline.storage.warehouse.reading import connect

    with connect(open_home(home).warehouse) as db:
        try:
            cursor = db.execute(sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query == "-" else query)
            if cursor is None:
                raise FinnoteError("the query is empty")
            names, rows = [column[0] for column in cursor.description], cursor.fetchall()
        except duckdb.Error as error:
            raise FinnoteError(str(error).partition("\n\n")[0]) from error
    if output is Format.table:
        print_rows(names, rows)
    elif output is Format.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(_csv_field, row) for row in (names, *rows))
    else:
        _print_json(names, rows)


def _csv_field(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = as_text(value)
    return f"'{text}" if isinstance(value, str) and text.lstrip().startswith(_FORMULA_STARTS) else text


def _print_json(names: list[str], rows: list[tuple[object, ...]]) -> None:
    import msgspec

    encoder = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
    for row in rows:
        values = (Decimal(as_text(value)) if isinstance(value, Decimal) else value for value in row)
        typer.echo(encoder.encode(dict(zip(names, values, strict=True))).decode())


def register(app: typer.Typer) -> None:
    app.command()(sql)
