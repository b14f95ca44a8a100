"""finnote sql"""

import csv
import sys
from decimal import Decimal
from enum import StrEnum
from itertools import count
from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError

_FORMULA_STARTS = ("=", "+", "-", "@")


class ResultFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def sql(
    query: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    home: HomeOption = None,
    output: Annotated[
        ResultFormat, typer.Option("--format", help="json prints one object on each line.")
    ] = ResultFormat.table,
) -> None:
    """Run a query on the warehouse, read-only, and print its result."""
    import duckdb

    from finnote_pipeline.storage.warehouse.reading import connect

    with connect(open_home(home).warehouse) as db:
        try:
            cursor = db.execute(_query_text(query))
            if cursor is None:
                raise FinnoteError("the query is empty")
            names, rows = [column[0] for column in cursor.description], cursor.fetchall()
        except duckdb.Error as error:
            raise FinnoteError(str(error).partition("\n\n")[0]) from error
    if output is ResultFormat.table:
        print_rows(names, rows)
    elif output is ResultFormat.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(_csv_field, row) for row in (names, *rows))
    else:
        _print_json(names, rows)


def _query_text(query: str) -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if query == "-" else query.encode().decode()
    except UnicodeError as error:
        raise FinnoteError("the query is not UTF-8 text; save it as UTF-8, not as GBK, ANSI or UTF-16") from error


def _csv_field(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = as_text(value)
    return f"'{text}" if isinstance(value, str) and text.lstrip().startswith(_FORMULA_STARTS) else text


def _print_json(names: list[str], rows: list[tuple[object, ...]]) -> None:
    import msgspec

    encoder = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
    keys = _distinct(names)
    for row in rows:
        values = (Decimal(as_text(value)) if isinstance(value, Decimal) else value for value in row)
        typer.echo(encoder.encode(dict(zip(keys, values, strict=True))).decode())


def _distinct(names: list[str]) -> list[str]:
    """A second column called page becomes page_1, as it does in DuckDB's own files."""
    keys: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in count(1))
        keys.append(next(key for key in numbered if key not in keys + names) if name in keys else name)
    return keys


def register(app: typer.Typer) -> None:
    app.command()(sql)
