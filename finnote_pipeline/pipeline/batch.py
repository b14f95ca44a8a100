"""A batch of reports brought up to date: registered, run where they are stale, and published."""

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

Stale = tuple[StoredReport, list[str]]  # a report, and the stages that it must run
Runner = Callable[[list[Stale]], Iterable[Note | Done]]  # an event's task begins with the report's partition
Watcher = Callable[[StoredReport, Note | Done], None]


class Pacer:
    """Lets reports gather between swaps, for the longer the more a swap costs."""

    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        self._clock = clock or time.monotonic
        self._due = self._clock() + pause_after(0)

    def swap_if_due(self, swap: Callable[[], None]) -> None:
        if (began := self._clock()) >= self._due:
            try:
                swap()
            finally:
                self._due = self._clock() + pause_after(self._clock() - began)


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

    def stale(self) -> list[Stale]:
        """Each report with work to do. The largest is first, so that workers end together."""
        records = self.home.store.records()
        found = ((report, report.stale_stages(records, verifies=True)) for report in self.reports.values())
        return sorted((item for item in found if item[1]), key=lambda item: -_size(item[0]))

    def run(self, stale: list[Stale], runner: Runner, watch: Watcher) -> None:
        pacer = Pacer()
        for event in runner(stale):
            report = self.reports[report_id_of(event.task[0])]
            watch(report, event)
            if isinstance(event, Done):
                self._note_error(report, event)
                if not self.reloads:
                    with suppress(FinnoteError, OSError):  # the last publication reports whatever is still wrong
                        pacer.swap_if_due(self.publish)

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


def _size(report: StoredReport) -> int:
    try:
        return report.store.pdf(report.report_id).stat().st_size
    except FileNotFoundError:
        return 0
