"""Load the records that wait in the store into the warehouse, all in one swap."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain

import duckdb
from filelock import FileLock

import finnote_pipeline.sql as sql
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse import schema
from finnote_pipeline.storage.warehouse.companies import join_companies, primaries, primary_changes
from finnote_pipeline.storage.warehouse.docs_index import write_docs_index
from finnote_pipeline.storage.warehouse.loading import LOADED, committed_files, delete_reports, insert_files
from finnote_pipeline.storage.warehouse.reading import connect
from finnote_pipeline.storage.warehouse.swap import editing

_CHEAP_TO_COPY = 50_000_000  # bytes
_LEAST_PAUSE, _LONGEST_PAUSE = 30.0, 300.0  # seconds
_PAUSE_PER_SECOND_SPENT = 30
_LOADED = LOADED.format("")


def loaded_records(home: Home) -> dict[str, str] | None:
    """The record of each report in the warehouse; None if there is no warehouse, or its schema is out of date."""
    if not home.warehouse.exists():
        return None
    with connect(home.warehouse) as db:
        return dict(db.execute(_LOADED).fetchall()) if schema.is_current(db) else None


def waiting_records(home: Home) -> dict[str, str]:
    return dict(home.store.records().items() - (loaded_records(home) or {}).items())


def publish(home: Home, *, everything: bool = False) -> int:
    """Publish what waits, or else load every record anew, and say how many reports that was."""
    with _publishing(home):
        records, loaded = home.store.records(), loaded_records(home)
        if not everything and loaded is not None and records.items() <= loaded.items():
            return 0
        with _editing(home) as db:
            loaded = dict(db.execute(_LOADED).fetchall())
            waiting = home.store.withdraw_damaged(records if everything else dict(records.items() - loaded.items()))
            files = committed_files(db, home.store, waiting)
            delete_reports(db, files.keys() & loaded.keys())
            insert_files(db, chain.from_iterable(files.values()))
        return len(files)


def pause_after(seconds_spent: float) -> float:
    """How long to let reports gather before the next swap: a swap copies the whole warehouse, however few they are."""
    return min(max(_PAUSE_PER_SECOND_SPENT * seconds_spent, _LEAST_PAUSE), _LONGEST_PAUSE)


def is_cheap_to_publish(home: Home) -> bool:
    """Whether one report's run should publish it, and not leave that to the publisher."""
    return home.settings.publisher and not (home.warehouse.exists() and home.warehouse.stat().st_size > _CHEAP_TO_COPY)


def remove(home: Home, report_ids: Collection[str]) -> None:
    """Take reports out of the warehouse and the store. A record that merely goes missing removes nothing."""
    with _publishing(home):
        with _editing(home) as db:
            delete_reports(db, report_ids)
        for report_id in report_ids:
            home.store.drop(report_id)


def add_alias(home: Home, alias: str, target: str) -> str:
    """Returns the id of the company that the alias now stands for."""
    connect(home.warehouse).close()  # a mistyped home is not to get a warehouse
    with _publishing(home), _editing(home) as db:
        return join_companies(db, alias, target)


def _publishing(home: Home) -> FileLock:
    return FileLock(home.scratch("publish.lock"))


@contextmanager
def _editing(home: Home) -> Iterator[duckdb.DuckDBPyConnection]:
    with editing(home.warehouse, home.scratch(home.warehouse.name)) as db:
        before = primaries(db)
        schema.upgrade(db)
        db.begin()
        yield db
        db.execute(sql.read("publish/derive_companies.sql"))
        db.commit()
        changes = primary_changes(before, primaries(db))
        write_docs_index(db, home.store)
    for change in changes:  # on the terminal of a command, or in the log of the daemon
        logging.getLogger(__name__).warning(change)
    home.on_swap()
