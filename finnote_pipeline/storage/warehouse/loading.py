"""Fill a database's tables with some reports' rows, from their records or from the published warehouse."""

import glob
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from finnote_pipeline.storage.store import Store
from finnote_pipeline.storage.warehouse import schema
from finnote_pipeline.storage.warehouse.reading import opening

LOADED = "SELECT report_id, record FROM {0}stored_reports UNION ALL SELECT report_id, record FROM {0}blocked_reports"


def delete_reports(db: duckdb.DuckDBPyConnection, report_ids: Collection[str]) -> None:
    for table in schema.record_tables() if report_ids else ():
        db.execute(f"DELETE FROM {table} WHERE report_id IN (SELECT unnest(?))", [list(report_ids)])


def committed_files(db: duckdb.DuckDBPyConnection, store: Store, records: dict[str, str]) -> dict[str, list[Path]]:
    """Each report's Parquet files, readable by `db`. A report whose record has just been replaced is left out."""
    if not store.is_local:
        db.register_filesystem(store.root.fs)  # type: ignore[attr-defined]
    files = {}
    for report_id, record in sorted(records.items()):
        paths = list(store.entries(store.record(record), suffix=".parquet"))
        if store.outcome(record).exists():  # still committed, so none of its files had been deleted
            files[report_id] = paths
    return files


def insert_files(db: duckdb.DuckDBPyConnection, files: Iterable[Path]) -> None:
    """Each Parquet file into the table of its name."""
    patterns: dict[str, list[str]] = {}
    for path in files:
        patterns.setdefault(path.stem, []).append(glob.escape(str(path)))  # DuckDB reads a path as a pattern
    for table in patterns.keys() & schema.record_tables().keys():
        source = "read_parquet(?, union_by_name = true, hive_partitioning = false)"
        db.execute(f"INSERT INTO {table} BY NAME SELECT * FROM {source}", [patterns[table]])


@contextmanager
def attached(db: duckdb.DuckDBPyConnection, warehouse: Path) -> Iterator[None]:
    """The warehouse as the database `published`, read-only, and only for as long as the block."""
    with opening(warehouse) as path:
        db.execute(f"ATTACH {duckdb.ConstantExpression(str(path))} AS published (READ_ONLY)")
    try:
        yield
    finally:
        db.execute("DETACH published")


def copy_published(db: duckdb.DuckDBPyConnection, report_ids: Collection[str], tables: Collection[str]) -> None:
    """From the attached warehouse, whose schema may be an earlier one."""
    there = db.execute("SELECT table_name FROM duckdb_tables() WHERE database_name = 'published'").fetchall()
    for table in {name for (name,) in there}.intersection(tables) if report_ids else ():
        rows = f"FROM published.{table} WHERE report_id IN (SELECT unnest(?))"
        db.execute(f"INSERT INTO {table} BY NAME {rows}", [list(report_ids)])
