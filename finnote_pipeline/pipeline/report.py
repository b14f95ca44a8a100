"""One registered report: each stage's output, read from the store or else computed and stored.

An output's key digests its stage's version and its inputs' keys, so a change makes only what lies downstream stale.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any, TypeVar

import msgspec
from filelock import FileLock

from finnote_pipeline.errors import FinnoteError, UnreadableReportError
from finnote_pipeline.gate.verdict import Reviewed, Verdict
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.page import ParsedReport
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Table
from finnote_pipeline.pipeline.messages import one_line
from finnote_pipeline.pipeline.supplied import supplied_identity, trying_overrides
from finnote_pipeline.pipeline.versions import digest, stage_versions, suite_files
from finnote_pipeline.pipeline.watchdog import deadline, memory_allowance
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Failure, Outcome, Registration

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # the stage, then pages done and pages in all, where the stage counts them

INPUTS = {
    "parsed_pages": (),
    "table_regions": ("parsed_pages",),
    "structured_tables": ("table_regions",),
    "report_profile": ("table_regions", "structured_tables"),
    "hidden_tables": ("table_regions", "structured_tables", "report_profile"),
    "normalized_facts": ("table_regions", "report_profile", "structured_tables", "hidden_tables"),
    "totals": ("normalized_facts",),
    "published_facts": ("totals",),
}
MOST_ATTEMPTS = 3  # before the schedule leaves a failing report alone


class StoredReport:
    def __init__(
        self,
        home: Home,
        registration: Registration,
        versions: dict[str, str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.home = home
        self.store = home.store
        self.registration = registration
        self.report_id = registration.report_id
        self._versions = versions or stage_versions(home.expectations)
        self._progress = progress or (lambda stage, done, total: None)
        self._outputs: dict[str, Any] = {}

    def pdf(self) -> Path:
        """The stored copy of the file, on this machine."""
        stored = self.store.pdf(self.report_id)
        if self.store.is_local:
            return stored
        local = self.home.scratch(stored.name)
        with self._lock:
            if not local.exists() or local.stat().st_size != stored.stat().st_size:
                local.write_bytes(stored.read_bytes())
        return local

    def parsed(self) -> ParsedReport:
        return self._output("parsed_pages", ParsedReport, self._parse, self.pdf)

    def document(self) -> Document:
        def find_regions(parsed: ParsedReport) -> Document:
            del self._outputs["parsed_pages"]  # the largest output, and no later stage reads it
            return _engine().find_regions(self.report_id, parsed)

        return self._output("table_regions", Document, find_regions, self.parsed)

    def tables(self) -> list[Table]:
        return self._output("structured_tables", list[Table], _engine_call("structure_tables"), self.document)

    def profile(self) -> Profile:
        def read_profile(document: Document, tables: list[Table]) -> Profile:
            with trying_overrides(self.home, self.registration, self._decisions) as supplied:
                return _engine().read_profile(document, tables, *supplied)

        return self._output("report_profile", Profile, read_profile, self.document, self.tables)

    def hidden_tables(self) -> list[Table]:
        find = _engine_call("find_hidden_tables")
        return self._output("hidden_tables", list[Table], find, self.document, self.tables, self.profile)

    def extraction(self) -> Extraction:
        def normalize(document: Document, profile: Profile, tables: list[Table], hidden: list[Table]) -> Extraction:
            return _engine().normalize(document, profile, tables + hidden, self.pdf(), self.home.ocr_cache)

        return self._output(
            "normalized_facts", Extraction, normalize, self.document, self.profile, self.tables, self.hidden_tables
        )

    @cached_property
    def reviewed(self) -> Reviewed:
        from finnote_pipeline.gate.applying import apply_decisions
        from finnote_pipeline.pipeline.copies import all_decisions
        from finnote_pipeline.pipeline.correcting import correct_facts

        extraction = self.extraction()
        decisions = all_decisions(self.store, self.report_id, self._decisions, extraction)
        return apply_decisions(extraction, decisions, correct_facts)

    def verdict(self) -> Verdict:
        return self._output("totals", Verdict, self._judge, lambda: self.reviewed)

    def commit(self) -> Outcome:
        """Write the record that the verdict allows. It waits in the store until the warehouse is published."""
        from finnote_pipeline.storage.warehouse.record import record_files, summarize

        extraction, verdict = self.reviewed.extraction, self.verdict()
        outcome = summarize(extraction, verdict)
        with self._lock, self._attempt("published_facts"):
            for name, data in record_files(self.registration, self.record, extraction, verdict):
                self.store.write(self.store.record(self.record) / name, data)
            self.store.save(self.store.outcome(self.record), outcome)
            self.store.drop_records(self.report_id, keep=self.record)
        return outcome

    def republish(self) -> Outcome:
        """Run the gate again with the decisions as they are now, and publish."""
        from finnote_pipeline.storage.warehouse.publish import publish

        outcome = StoredReport(self.home, self.registration).commit()
        publish(self.home)
        return outcome

    @cached_property
    def keys(self) -> dict[str, str]:
        supplied = {"report_profile": supplied_identity(self.registration, self._decisions), "totals": self._decisions}
        keys: dict[str, str] = {}
        for stage, inputs in INPUTS.items():
            keys[stage] = digest(self._versions[stage], [keys[name] for name in inputs], supplied.get(stage))
        return keys

    @property
    def record(self) -> str:
        """The name of the record that today's code, vocabulary, suites and decisions make."""
        return f"{self.report_id}.{self.keys['published_facts']}"

    def stale_stages(self, records: dict[str, str]) -> list[str]:
        """The stages that must run, in order, given the store's records."""
        if records.get(self.report_id) == self.record:
            return []
        needed = {"totals", "published_facts"}
        for stage in reversed(INPUTS):
            if stage in needed:
                needed.update(name for name in INPUTS[stage] if not self._path(name).exists())
        return [stage for stage in INPUTS if stage in needed]

    def outcome(self) -> Outcome | None:
        return self.store.load(self.store.outcome(self.record), Outcome)

    def failure(self) -> Failure | None:
        failure = self.store.load(self.store.failure(self.report_id), Failure)
        return failure if failure and failure.key == self.keys["published_facts"] else None

    def is_given_up(self) -> bool:
        failure = self.failure()
        return failure is not None and failure.attempts >= MOST_ATTEMPTS

    def note_failure(self, reason: str, attempts: int) -> None:
        with suppress(OSError):  # a full disk must not hide the failure itself
            self.store.save(self.store.failure(self.report_id), Failure(self.keys["published_facts"], reason, attempts))

    @cached_property
    def _decisions(self) -> bytes:
        return self.store.read(self.store.decisions(self.report_id)) or b""

    @cached_property
    def _lock(self) -> FileLock:
        return FileLock(self.home.scratch(f"{self.report_id}.lock"))

    def _path(self, stage: str) -> Path:
        return self.store.stages(self.report_id) / f"{stage}.{self.keys[stage]}"

    def _output(self, stage: str, kind: type[T], compute: Callable[..., T], *inputs: Callable[[], Any]) -> T:
        if stage not in self._outputs:
            with self._lock:
                stored = self._load(stage, kind)
                self._outputs[stage] = self._compute(stage, compute, inputs) if stored is None else stored
        output: T = self._outputs[stage]
        return output

    def _load(self, stage: str, kind: type[T]) -> T | None:
        try:
            return msgspec.msgpack.decode(self._path(stage).read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def _compute(self, stage: str, compute: Callable[..., T], inputs: tuple[Callable[[], Any], ...]) -> T:
        arguments = [get() for get in inputs]
        path = self._path(stage)
        with self._attempt(stage):
            output = compute(*arguments)
            self.store.write(path, msgspec.msgpack.encode(output))
        for older in self.store.entries(path.parent, prefix=f"{stage}."):
            if older.name != path.name:
                self.store.delete(older)
        return output

    @contextmanager
    def _attempt(self, stage: str) -> Iterator[None]:
        """Run a stage under the time limit. The failure is noted beforehand, as a crash leaves no time for it."""
        earlier = self.failure()
        attempts = earlier.attempts + 1 if earlier else 1
        self.note_failure(f"{stage} is running, or it crashed, hung or was interrupted", attempts)
        self._progress(stage, 0, 0)
        try:
            with deadline(self.home.settings.max_stage_seconds):
                yield
        except Exception as error:
            self.note_failure(one_line(error), MOST_ATTEMPTS if isinstance(error, UnreadableReportError) else attempts)
            raise
        self.store.delete(self.store.failure(self.report_id))

    def _parse(self, path: Path) -> ParsedReport:
        engine, settings = _engine(), self.home.settings
        with deadline(settings.max_page_seconds) as renew, memory_allowance(settings.max_parser_memory):

            def page_read(done: int, total: int) -> None:
                renew()
                self._progress("parsed_pages", done, total)

            return engine.parse(path, self.home.ocr_cache, page_read)

    def _judge(self, reviewed: Reviewed) -> Verdict:
        from finnote_pipeline.gate.data_docs import render_page
        from finnote_pipeline.gate.judge import judge
        from finnote_pipeline.gate.suites import Suites

        suites = Suites(suite_files(self.home.expectations))
        verdict = judge(reviewed, suites)
        for name, result in suites.results.items():
            page = render_page(result, self.registration.file_name)
            self.store.write(self.store.data_docs(self.report_id) / f"{name}.html", page.encode())
        return verdict


def _engine() -> ModuleType:
    from finnote_pipeline.pipeline import stages

    return stages


def _engine_call(function: str) -> Callable[..., list[Table]]:
    return lambda *inputs: getattr(_engine(), function)(*inputs)


def all_reports(home: Home) -> list[StoredReport]:
    versions = stage_versions(home.expectations)
    return [StoredReport(home, registration, versions) for registration in home.store.registrations()]


def find_report(home: Home, name: str, progress: Progress | None = None) -> StoredReport:
    """The report with this id, file name or partition, or else the only one whose id starts so."""
    known = home.store.load(home.store.registration(name), Registration) if name.isalnum() else None
    registrations = [known] if known else home.store.registrations()
    named = [r for r in registrations if name in (r.file_name, PurePath(r.file_name).stem, r.partition)]
    matches = named or [r for r in registrations if name and r.report_id.startswith(name)]
    if not matches:
        raise FinnoteError(f"no report '{name}' in {home.root}; `finnote status` lists them")
    if len(matches) > 1:
        raise FinnoteError(f"'{name}' could be any of {', '.join(r.partition for r in matches[:5])}")
    return StoredReport(home, matches[0], progress=progress)
