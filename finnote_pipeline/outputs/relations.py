"""A table or view of the warehouse as one CSV or Parquet file."""

import csv
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path

from duckdb import DuckDBPyConnection

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.stored import PublishedReport

Query = tuple[str, dict[str, list[str]]]

BATCH_ROWS = 10_000
_ORDER = ("report_id", "page", "table_id", "row_index", "column_index")
_LOOKS_LIKE_A_FORMULA = re.compile(r"(?![-+]?[\d,.]*%?\Z)\s*[-=+@＝＋－＠]")


def notes_named(connection: DuckDBPyConnection, reports: list[PublishedReport], words: str) -> list[str]:
    """The titles that have the words, in either script and any letter case."""
    titles = connection.execute(
        "SELECT DISTINCT note FROM tables WHERE note IS NOT NULL AND report_id IN (SELECT unnest(?))",
        [[report.report_id for report in reports]],
    )
    found = [title for (title,) in titles.fetchall() if fold(words) in fold(title)]
    if not found:
        raise FinnoteError(f"no note has '{words}' in its title")
    return found


def select_rows(
    connection: DuckDBPyConnection, name: str, reports: list[PublishedReport], notes: list[str] | None, marked: bool
) -> Query:
    """The rows get a column is_primary if asked for, or if one of the reports is superseded."""
    described = connection.execute(
        """SELECT table_name, list(column_name) AS names FROM duckdb_columns()
           WHERE NOT internal AND schema_name = 'main' GROUP BY 1 HAVING list_contains(names, 'report_id')"""
    )
    relations = {relation.lower(): columns for relation, columns in described.fetchall()}
    name = name.strip().lower()
    if name not in relations:
        raise FinnoteError(f"'{name}' is not a view with a report_id; choose from {', '.join(sorted(relations))}")
    if notes and "note" not in relations[name]:
        raise FinnoteError(f"--note does not apply to {name}, which has no note column")
    order = ", ".join(column for column in _ORDER if column in relations[name])
    quoted = name.replace('"', '""')
    columns, parameters = "*", {"reports": [report.report_id for report in reports]}
    superseded = [report.report_id for report in reports if not report.is_primary]
    if (marked or superseded) and "is_primary" not in relations[name]:
        columns += ", report_id NOT IN (SELECT unnest($superseded::VARCHAR[])) AS is_primary"
        parameters["superseded"] = superseded
    query = f'SELECT {columns} FROM "{quoted}" WHERE report_id IN (SELECT unnest($reports))'
    if notes:
        query += " AND note = ANY($notes)"
        parameters["notes"] = notes
    return f"{query} ORDER BY {order}", parameters


def write_parquet(connection: DuckDBPyConnection, query: Query, path: Path) -> None:
    connection.sql(query[0], params=query[1]).write_parquet(str(path), compression="zstd")


def write_csv(connection: DuckDBPyConnection, query: Query, path: Path) -> None:
    rows = connection.execute(*query)
    batches = iter(lambda: rows.fetchmany(BATCH_ROWS), [])
    write_rows(chain([[column[0] for column in rows.description]], chain.from_iterable(batches)), path)


def write_rows(rows: Iterable[Sequence[object]], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the byte order mark to read Chinese
        csv.writer(file).writerows([_field(value) for value in row] for row in rows)


def _field(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{plain(value):f}"
    if isinstance(value, list):
        value = " > ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and _LOOKS_LIKE_A_FORMULA.match(value) else value
