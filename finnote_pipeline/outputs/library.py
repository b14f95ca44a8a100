"""A home's reports for reading, each company or report in a small database of its own.

These are filled from the records. So a page costs the same in a warehouse of any size, shows a decision before the
swap that publishes it, and keeps no file open.
"""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection, Error
from msgspec.structs import replace

import finnote_pipeline.sql as sql
from finnote_pipeline.errors import NotFoundError
from finnote_pipeline.outputs.loaded_report import LoadedReport
from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.outputs.stored import PublishedReport
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse import loading, schema

_CATALOG_TABLES = ("stored_reports", "blocked_reports", "stored_causes", "review_queue")
_FIGURE_TABLES = ("stored_reports", "stored_breakdowns", "stored_figures", "stored_causes")
_KEPT = 8  # reports
Aliases = tuple[tuple[str, str], ...]


class Library:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._lock = threading.RLock()
        self._catalog = schema.in_memory(topics=False)
        self._file: tuple[int, ...] | None = None
        self._published: dict[str, str] = {}
        self._records: dict[str, str] = {}
        self._aliases: Aliases = ()
        self._report = lru_cache(_KEPT)(self._load_report)
        self._figures_lock = threading.Lock()
        self._figures: DuckDBPyConnection | None = None
        self._in_figures: tuple[dict[str, str], Aliases] | None = None

    @contextmanager
    def catalog(self) -> Iterator[DuckDBPyConnection]:
        """Every report's row of reports, blocked_reports, companies and review_causes, as they are now."""
        with self._lock:
            self._refresh()
            yield self._catalog

    @property
    def waiting(self) -> list[str]:
        """The reports that are shown as the warehouse does not have them yet."""
        return [report_id for report_id, _ in self._records.items() - self._published.items()]

    def report(self, report_id: str) -> LoadedReport:
        with self.catalog() as db:
            if report_id not in self._records:
                raise NotFoundError(f"no report has the id '{report_id}'")
            listed = select(db, PublishedReport, "reports WHERE report_id = ?", [report_id])
            loaded = self._report(report_id, self._records[report_id])
        if listed:  # which company it is, and whether it is primary, depends on the others
            loaded.report = listed[0]
        return loaded

    @contextmanager
    def companies(self, company_ids: Collection[str]) -> Iterator[DuckDBPyConnection]:
        """The standard views of these companies alone. The views are made once, and their tables filled anew."""
        with self.catalog() as db:
            query = "SELECT report_id, record FROM reports JOIN stored_reports USING (report_id) WHERE company_id IN ?"
            wanted = dict(db.execute(query, [list(company_ids)]).fetchall()), self._aliases
        with self._figures_lock:
            figures = self._figures = self._figures or schema.in_memory(topics=True)
            if wanted != self._in_figures:
                self._in_figures = None
                figures.execute(";".join(f"DELETE FROM {table}" for table in _FIGURE_TABLES))
                self._insert(figures, wanted[0], _FIGURE_TABLES)
                _name_companies(figures, wanted[1])
                self._in_figures = wanted
            yield figures

    def _refresh(self) -> None:
        db, warehouse, aliases = self._catalog, self.home.warehouse, self._aliases
        status = warehouse.stat() if warehouse.exists() else None
        if (file := status and (status.st_ino, status.st_mtime_ns, status.st_size)) != self._file:
            self._published, aliases = self._read_warehouse() if file else ({}, ())
            self._file = file
        records = self._published | self.home.store.records()
        if (records, aliases) == (self._records, self._aliases):
            return
        loading.delete_reports(db, [report_id for report_id, _ in self._records.items() - records.items()])
        new = dict(records.items() - self._records.items())
        self._records = dict(records.items() & self._records.items())  # true even if loading fails
        many = dict(new.items() & self._published.items())
        self._copy(db, many, _CATALOG_TABLES)
        self._insert(db, dict(new.items() - many.items()), _CATALOG_TABLES)
        _name_companies(db, aliases)
        self._records, self._aliases = dict(db.execute(loading.LOADED.format("")).fetchall()), aliases

    def _read_warehouse(self) -> tuple[dict[str, str], Aliases]:
        db = self._catalog
        with loading.attached(db, self.home.warehouse):
            aliases = "SELECT company_id, alias FROM published.companies WHERE added_by <> 'finnote' ORDER BY ALL"
            return dict(db.execute(loading.LOADED.format("published.")).fetchall()), tuple(db.sql(aliases).fetchall())

    def _insert(self, db: DuckDBPyConnection, records: dict[str, str], tables: Collection[str]) -> None:
        """A decision or an ingest may replace a record at any moment, and then its successor is read.

        A report whose record is lost or damaged is shown as it was published.
        """
        store = self.home.store
        whole = {report_id: record for report_id, record in records.items() if store.is_whole(record)}
        files = loading.committed_files(db, store, whole)
        try:
            loading.insert_files(db, (path for paths in files.values() for path in paths if path.stem in tables))
        except Error:
            if loading.committed_files(db, store, whole).keys() == files.keys():
                raise
            loading.delete_reports(db, files)
            self._insert(db, records, tables)
            return
        if lost := records.keys() - files.keys():
            successors = {each: record for each, record in store.records().items() - records.items() if each in lost}
            self._insert(db, successors, tables)
            self._copy(db, (lost - successors.keys()) & self._published.keys(), tables)

    def _copy(self, db: DuckDBPyConnection, report_ids: Collection[str], tables: Collection[str]) -> None:
        if report_ids:
            with self._lock, loading.attached(db, self.home.warehouse):
                loading.copy_published(db, report_ids, tables)

    def _load_report(self, report_id: str, record: str) -> LoadedReport:
        db = schema.in_memory(topics=False)
        self._insert(db, {report_id: record}, schema.record_tables())
        blocked = db.execute("SELECT reason FROM blocked_reports").fetchone()
        if blocked:
            loading.delete_reports(db, [report_id])
            self._insert_as_if_published(db, report_id)
        _name_companies(db, ())
        return LoadedReport(db, record, blocked[0] if blocked else None)

    def _insert_as_if_published(self, db: DuckDBPyConnection, report_id: str) -> None:
        """A blocked report's record holds only the reason, and its reviewer needs its tables."""
        from finnote_pipeline.storage.warehouse.record import record_files

        report = find_report(self.home, report_id)
        verdict = replace(report.verdict(), blocked=None)
        with TemporaryDirectory() as folder:
            for name, data in record_files(report.registration, report.record, report.reviewed.extraction, verdict):
                Path(folder, name).write_bytes(data)
            loading.insert_files(db, list(Path(folder).iterdir()))


def _name_companies(db: DuckDBPyConnection, aliases: Aliases) -> None:
    db.execute("DELETE FROM companies")
    if aliases:
        db.executemany("INSERT INTO companies (company_id, alias) VALUES (?, ?)", aliases)
    db.execute(sql.read("publish/derive_companies.sql"))
