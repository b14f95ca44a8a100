"""Dagster's SQLite storages, keeping their connections.

The stock ones build an engine, and so compile each statement again, for every event. For one report that costs about
as much as reading it.
"""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.event_log.polling_event_watcher import SqlPollingEventWatcher
from dagster._core.storage.runs import SqliteRunStorage

_BUSY_SECONDS = 60


@sqlalchemy.event.listens_for(sqlalchemy.Engine, "handle_error")
def _disk_errors_as_such(context: sqlalchemy.ExceptionContext) -> None:
    """A full disk reaches the user as one line, wherever it is met."""
    error = context.original_exception
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        raise OSError(errno.EIO, f"cannot write the run history: {error}") from error


class _Pooled:
    _conn_string: str

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        arguments = {"timeout": _BUSY_SECONDS, "check_same_thread": False}
        engine = sqlalchemy.create_engine(self._conn_string, connect_args=arguments, max_overflow=-1)
        # In WAL mode this is still safe against corruption, and saves a disk flush for each event.
        sqlalchemy.event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA synchronous = NORMAL"))
        return engine

    @contextmanager
    def _transaction(self) -> Iterator[sqlalchemy.Connection]:
        with self._engine.begin() as connection:
            yield connection

    def dispose(self) -> None:
        self._engine.dispose()


class RunStorage(_Pooled, SqliteRunStorage):
    connect = _Pooled._transaction

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "RunStorage":
        return cls.from_local(inst_data=inst_data, **config_value)


class EventLogStorage(_Pooled, ConsolidatedSqliteEventLogStorage):
    _connect = _Pooled._transaction

    @cached_property
    def _watcher(self) -> SqlPollingEventWatcher:
        return SqlPollingEventWatcher(self)

    def watch(self, run_id: str, cursor: str | None, callback: Any) -> None:
        self._watcher.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: Any) -> None:
        self._watcher.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._watcher.close()
        super().dispose()
