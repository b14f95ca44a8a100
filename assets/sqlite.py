"""SQLite as Dagster uses it, set up through SQLAlchemy's own hooks."""

import errno
from collections import defaultdict
from typing import Any

import sqlalchemy
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.util import LRUCache

_BUSY_SECONDS = 60
_statements: Any = LRUCache(500)
_idle: dict[str, list[Any]] = defaultdict(list)  # connections, by their file
_files: dict[Any, str] = {}


@sqlalchemy.event.listens_for(sqlalchemy.Engine, "handle_error")
def _disk_errors_as_such(context: sqlalchemy.ExceptionContext) -> None:
    """A full disk reaches the user as one line, wherever it is met."""
    error = context.original_exception
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        raise OSError(errno.EIO, f"cannot write the run history: {error}") from error


def share_between_engines() -> None:
    """From now on, this process's engines share their connections and compiled statements.

    Dagster builds an engine for every event, so each would open the file, compile its statement and flush the disk.
    """
    registry.register("sqlite", __name__, SharingDialect.__name__)


class SharingDialect(SQLiteDialect_pysqlite):
    supports_statement_cache = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SharingDialect)  # the dialect is part of a compiled statement's key

    def __hash__(self) -> int:
        return hash(SharingDialect)

    @classmethod
    def engine_created(cls, engine: sqlalchemy.Engine) -> None:
        engine.update_execution_options(compiled_cache=_statements)

    def connect(self, file: str, **options: Any) -> Any:  # type: ignore[override]
        if _idle[file]:
            return _idle[file].pop()
        connection = super().connect(file, **options | {"timeout": _BUSY_SECONDS})
        connection.execute("PRAGMA synchronous = NORMAL")  # in WAL mode this is still safe against corruption
        _files[connection] = file
        return connection

    def do_close(self, connection: Any) -> None:
        _idle[_files[connection]].append(connection)
