"""Bring a database up to date with sql/: numbered migrations once each, and the views whenever they change."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import finnote_pipeline.sql as sql
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.storage.warehouse.reading import OFFLINE, connect

_RELATION = re.compile(r"CREATE (?:OR REPLACE )?(TABLE|VIEW) (?:IF NOT EXISTS )?(\w+)[^\n]*?(?: -- (.*))?$")
_COLUMN = re.compile(r"    (\w+) [A-Z]{4,}.* -- (.*)")
# A column with no comment takes its namesake's: in the table under its view, or else in the last of these that has one.
_COMMENT_SOURCES = {"companies": 1, "stored_reports": 2, "stored_facts": 3}


def _scripts(folder: Path, pattern: str = "*.sql") -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(folder.glob(pattern))]


def _digest(scripts: list[str]) -> str:
    return hashlib.sha256("".join(scripts).encode()).hexdigest()[:16]


def is_current(db: duckdb.DuckDBPyConnection, folder: Path = sql.FOLDER) -> bool:
    wanted = len(_scripts(folder / "migrations")), _digest(_scripts(folder / "views"))
    try:
        return db.execute("SELECT schema_version, views_digest FROM schema_info").fetchone() == wanted
    except duckdb.CatalogException:
        return False


def upgrade(db: duckdb.DuckDBPyConnection, folder: Path = sql.FOLDER) -> None:
    if is_current(db, folder):
        return
    setup = sql.read("publish/schema_info.sql")
    migrations, views = _scripts(folder / "migrations"), _scripts(folder / "views")
    db.execute(setup)
    (version,) = db.execute("SELECT schema_version FROM schema_info").fetchall()[0]
    if version > len(migrations):
        raise FinnoteError(f"the warehouse has schema version {version}, newer than this finnote; upgrade finnote")
    for script in (setup, *migrations[version:]):
        db.execute(script)
        for statement in _comments(script):
            db.execute(statement)
    db.begin()  # else each of hundreds of statements is flushed to the disk
    for script in views:
        db.execute(script)
        for statement in _comments(script):
            db.execute(statement)
    _inherit_comments(db, [*migrations, *views])
    db.commit()
    db.execute("UPDATE schema_info SET schema_version = ?, views_digest = ?", [len(migrations), _digest(views)])


@contextmanager
def connect_upgraded(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """For reading today's columns and views. A warehouse of an earlier version is read through an upgraded copy."""
    with connect(path) as db:
        if is_current(db):
            yield db
            return
    with TemporaryDirectory() as folder, connect(shutil.copyfile(path, Path(folder, path.name)), read_only=False) as db:
        upgrade(db)
        yield db


def in_memory(*, topics: bool) -> duckdb.DuckDBPyConnection:
    """An empty warehouse. The topics' views, from 10 on, take most of the time to make."""
    db = duckdb.connect(config=OFFLINE | {"threads": 1})
    views = _scripts(sql.FOLDER / "views", "*.sql" if topics else "0*.sql")
    for script in (*_scripts(sql.FOLDER / "migrations"), *views):
        db.execute(script)
        for statement in _comments(script) if topics and script in views else ():
            db.execute(statement)
    return db


def _comments(script: str) -> Iterator[str]:
    """A COMMENT statement for each relation and column whose line ends in a comment."""
    table = None
    for line in script.splitlines():
        if created := _RELATION.match(line):
            kind, name, comment = created.groups()
            table = name if kind == "TABLE" else None
            if comment:
                yield _comment_on(f"{kind} {name}", comment)
        elif table and (column := _COLUMN.match(line)):
            yield _comment_on(f"COLUMN {table}.{column[1]}", column[2])


def _comment_on(target: str, comment: str) -> str:
    return f"COMMENT ON {target} IS {duckdb.ConstantExpression(comment)}"


def _inherit_comments(db: duckdb.DuckDBPyConnection, scripts: list[str]) -> None:
    ours = {created[2] for script in scripts for created in map(_RELATION.match, script.splitlines()) if created}
    query = (
        "SELECT table_name, column_name, comment FROM duckdb_columns() WHERE schema_name = 'main' AND table_name IN ?"
    )
    columns = db.execute(query, [sorted(ours)]).fetchall()
    columns.sort(key=lambda column: (_COMMENT_SOURCES.get(column[0], 0), column[0]))
    known = {name: comment for _, name, comment in columns if comment}
    own = {(table, name): comment for table, name, comment in columns}
    for table, name, comment in columns:
        if not comment and name in known:
            db.execute(_comment_on(f'COLUMN {table}."{name}"', own.get((f"stored_{table}", name)) or known[name]))


@cache
def record_tables() -> dict[str, dict[str, str]]:
    """The columns and types of each table that is loaded from the reports' records."""
    tables: dict[str, dict[str, str]] = {}
    with duckdb.connect(config={"threads": 1}) as db:
        for script in _scripts(sql.FOLDER / "migrations"):
            db.execute(script)
        query = (
            "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal ORDER BY column_index"
        )
        for table, column, data_type in db.execute(query).fetchall():
            tables.setdefault(table, {})[column] = data_type
    return {table: columns for table, columns in tables.items() if "report_id" in columns}
