"""A batch of reports brought up to date: registered, run where they are stale, and published."""

import gc
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from finnote_pipeline.errors import FinnoteError, UnreadableReportError
from finnote_pipeline.model.profile import Overrides
from finnote_pipeline.pipeline.intake import find_files, register_all
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.pipeline.versions import stage_versions
from finnote_pipeline.pipeline.workers import Done, Note
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import report_id_of
from finnote_pipeline.storage.warehouse.publish import pause_after, publish
from finnote_pipeline.storage.warehouse.reading import WarehouseBusyError

Watcher = Callable[[StoredReport, Note | Done], None]

_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")


@dataclass
class Batch:
    home: Home
    reports: dict[str, StoredReport] = field(default_factory=dict)
    reloads: bool = False  # load every record into the warehouse, also those that it has
    refused: list[tuple[Path, str]] = field(default_factory=list)  # files that were not registered, and why
    skipped: dict[Path, str] = field(default_factory=dict)  # what folders and ZIP files hold besides reports
    copies: list[tuple[Path, StoredReport]] = field(default_factory=list)  # files known under another name
    errors: dict[str, str] = field(default_factory=dict)  # by report_id

    def add_paths(self, paths: Iterable[Path], overrides: Overrides) -> None:
        versions = stage_versions(self.home.expectations)
        for path in paths:
            files = list(find_files(path, self.home, self.skipped.__setitem__)) if path.is_dir() else [path]
            if not files:
                self.refused.append((path, "no PDF or image in this folder"))
            for found in files:
                for file, registration in register_all(self.home, found, overrides, self.skipped.__setitem__):
                    if isinstance(registration, UnreadableReportError):
                        self.refused.append((file, str(registration)))
                        continue
                    report = self.reports[registration.report_id] = StoredReport(self.home, registration, versions)
                    if registration.file_name != file.name:
                        self.copies.append((file, report))

    def stale(self) -> list[tuple[StoredReport, list[str]]]:
        """Each report with work to do, and its stale stages. The largest is first, so that workers end together."""
        records = self.home.store.records()
        stale = [(report, stages) for report in self.reports.values() if (stages := report.stale_stages(records))]
        return sorted(stale, key=lambda item: -self.home.store.pdf(item[0].report_id).stat().st_size)

    def run(self, stale: list[tuple[StoredReport, list[str]]], workers: int, watch: Watcher) -> None:
        if not stale:
            return
        for variable in _THREAD_POOLS:  # each worker has a core to itself
            os.environ.setdefault(variable, "1")
        gc.disable()  # it would take a quarter of the import's time
        from finnote_pipeline.assets.runner import run_reports

        gc.enable()
        due = time.monotonic() + pause_after(0)
        for event in run_reports(self.home, stale, workers):
            report = self.reports[report_id_of(event.task[0])]
            watch(report, event)
            if isinstance(event, Done):
                self._note_error(report, event)
                if (began := time.monotonic()) >= due and not self.reloads:
                    with suppress(FinnoteError, OSError):  # the last publication reports whatever is still wrong
                        self.publish()
                    gc.enable()
        due = time.monotonic() + pause_after(time.monotonic() - began)

    def _note_error(self, report: StoredReport, event: Done) -> None:
        if event.error:
            self.errors[report.report_id] = event.error
        if event.error and event.died:
            failure = report.failure()
            report.note_failure(event.error, failure.attempts if failure else 1)

    def publish(self) -> None:
        if self.reports and self.home.settings.publisher:
            try:
                publish(self.home, everything=self.reloads)
            except WarehouseBusyError as error:
                raise FinnoteError(f"{error}. The reports are stored: then run `finnote publish`") from error
