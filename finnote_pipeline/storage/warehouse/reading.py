"""Open the warehouse for reading."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from finnote_pipeline.errors import FinnoteError

OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}


class WarehouseBusyError(FinnoteError):
    """Another program has the warehouse open for writing."""


def connect(path: Path, *, read_only: bool = True) -> duckdb.DuckDBPyConnection:
    with opening(path) as file:
        return duckdb.connect(str(file), read_only=read_only, config=OFFLINE)


@contextmanager
def opening(path: Path) -> Iterator[Path]:
    """Gives the file to open, and says in one line why that fails."""
    if not path.exists():
        raise FinnoteError(f"no warehouse at {path}; run `finnote ingest` first, or give --home")
    path = path.resolve()  # the log lies beside the file, not beside a link to it
    try:
        yield path
    except duckdb.Error as error:
        if isinstance(error, duckdb.ConnectionException) or "lock" in str(error) or "another process" in str(error):
            raise WarehouseBusyError(f"{path} is held by another program; close it, or open it read-only") from error
        raise FinnoteError(f"cannot open {path} ({str(error).splitlines()[0]}); {_remedy(path)}") from error


def write_ahead_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _remedy(path: Path) -> str:
    log = write_ahead_log(path)
    if not all(os.access(file, os.R_OK) for file in (path, log) if file.exists()):
        return "you have no permission to read it"
    if log.exists():
        return f"move only {log.name} away and try again: it holds just the last changes of a writer that was killed"
    return "restore it from a backup, or move it away and run `finnote rebuild`; keep it if it has tables of your own"
