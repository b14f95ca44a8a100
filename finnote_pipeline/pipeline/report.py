"""One registered report: each stage's output, read from the store or else computed and stored.

An output's key digests its stage's version and its inputs' keys, so a change makes only what lies downstream stale.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from filelock import FileLock

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.gate.decisions import Decision
from finnote_pipeline.gate.verdict import Reviewed, Verdict
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.page import ParsedReport
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Table
from finnote_pipeline.pipeline import making
from finnote_pipeline.pipeline.graph import INPUTS, OUTPUT_TYPES
from finnote_pipeline.pipeline.messages import one_line
from finnote_pipeline.pipeline.supplied import supplied_identity
from finnote_pipeline.pipeline.versions import digest, stage_versions
from finnote_pipeline.pipeline.watchdog import deadline
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Failure, Outcome, Registration

if TYPE_CHECKING:
    import polars as pl

Progress = Callable[[str, int, int], None]  # the stage, then pages done and pages in all, where the stage counts them

PDF_IS_GONE = "its stored copy is missing or damaged; ingest the file again, or remove the report"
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
        self.progress = progress or (lambda stage, done, total: None)
        self._outputs: dict[str, Any] = {}

    def pdf(self) -> Path:
        """The stored copy of the file, on this machine."""
        return self._pdf

    def output(self, stage: str) -> Any:
        """A stage's output, from memory or the store. One that is missing or damaged is made again."""
        with self.lock:
            if self._recall(stage) is None:
                inputs = [self.output(name) for name in INPUTS[stage]] or [self.pdf()]
                self.keep(stage, self.make(stage, *inputs))
            return self._outputs[stage]

    def make(self, stage: str, *inputs: Any) -> Any:
        """What a stage makes of its inputs. It does not run if the store has that already."""
        if (known := self._recall(stage)) is not None:
            return known
        with self._attempt(stage):
            return getattr(making, stage)(self, *inputs)

    def keep(self, stage: str, output: Any) -> None:
        """Store what `make` returned, unless it came from there."""
        if self._outputs.get(stage) is not output:
            self.store.save_output(self._path(stage), output)
            self._outputs[stage] = output
        if stage == "table_regions":
            self._outputs.pop("parsed_pages", None)  # the largest output, and no later stage reads it

    def parsed(self) -> ParsedReport:
        return cast(ParsedReport, self.output("parsed_pages"))

    def document(self) -> Document:
        return cast(Document, self.output("table_regions"))

    def tables(self) -> list[Table]:
        return cast(list[Table], self.output("structured_tables"))

    def profile(self) -> Profile:
        return cast(Profile, self.output("report_profile"))

    def hidden_tables(self) -> list[Table]:
        return cast(list[Table], self.output("hidden_tables"))

    def extraction(self) -> Extraction:
        return cast(Extraction, self.output("normalized_facts"))

    @cached_property
    def reviewed(self) -> Reviewed:
        from finnote_pipeline.gate.applying import apply_decisions
        from finnote_pipeline.pipeline.correcting import correct_facts

        return apply_decisions(self.extraction(), self.decisions(), correct_facts)

    def decisions(self) -> list[Decision]:
        """Its own, and those that it takes from other copies of the filing."""
        from finnote_pipeline.pipeline.copies import all_decisions

        return all_decisions(self.store, self.report_id, self.decisions_file, self.extraction())

    def verdict(self) -> Verdict:
        return cast(Verdict, self.output("totals"))

    def commit(self) -> Outcome:
        """Write the record that the verdict allows. It waits in the store until the warehouse is published."""
        from finnote_pipeline.storage.warehouse.record import record_files, summarize

        extraction, verdict = self.reviewed.extraction, self.verdict()
        outcome = summarize(extraction, verdict)
        with self.lock, self._attempt("published_facts"):
            if not self.store.is_whole(self.record):
                files = record_files(self.registration, self.record, extraction, verdict)
                self.store.save_record(self.record, files, outcome)
            self.store.drop_records(self.report_id, keep=self.record)
        return outcome

    @cached_property
    def published_facts(self) -> "pl.DataFrame":
        """The rows of the record that the warehouse shows as `facts`. A blocked report has none."""
        import polars as pl

        if ((self.store.is_whole(self.record) and self.outcome()) or self.commit()).blocked:
            return pl.DataFrame()
        stored = pl.read_parquet((self.store.record(self.record) / "stored_facts.parquet").read_bytes())
        return stored.filter(pl.col("reason").is_null()).drop("reason")

    def republish(self) -> Outcome:
        """Run the gate again with the decisions as they are now, and publish."""
        outcome = StoredReport(self.home, self.registration).commit()
        publish_changes(self.home, [self.report_id])
        return outcome

    @cached_property
    def keys(self) -> dict[str, str]:
        supplied = {
            "report_profile": supplied_identity(self.registration, self.decisions_file),
            "totals": self.decisions_file,
        }
        keys: dict[str, str] = {}
        for stage, inputs in INPUTS.items():
            keys[stage] = digest(self._versions[stage], [keys[name] for name in inputs], supplied.get(stage))
        return keys

    @property
    def record(self) -> str:
        """The name of the record that today's code, vocabulary, suites and decisions make."""
        return f"{self.report_id}.{self.keys['published_facts']}"

    def stale_stages(self, records: dict[str, str], *, verifies: bool = False) -> list[str]:
        """The stages that must run, in order. Verifying reads the record and the outputs, to find damage too."""
        is_there = self.store.is_sealed if verifies else lambda path: path.exists()
        if records.get(self.report_id) == self.record:
            for_reviewers = map(self._path, ("normalized_facts", "totals"))
            if not verifies or (self.store.is_whole(self.record) and all(map(is_there, for_reviewers))):
                return []
        needed = {"totals", "published_facts"}
        for stage in reversed(INPUTS):
            if stage in needed:
                needed.update(name for name in INPUTS[stage] if not is_there(self._path(name)))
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
            failure = Failure(self.keys["published_facts"], reason, attempts)
            self.store.save(self.store.failure(self.report_id), failure, durable=False)

    @cached_property
    def decisions_file(self) -> bytes:
        return self.store.read(self.store.decisions(self.report_id)) or b""

    @cached_property
    def lock(self) -> FileLock:
        """Whoever holds it may run the report's stages. Another process waits, and then finds the outputs stored."""
        return FileLock(self.home.scratch(f"{self.report_id}.lock"), is_singleton=True)

    def _path(self, stage: str) -> Path:
        return self.store.stages(self.report_id) / f"{stage}.{self.keys[stage]}"

    @cached_property
    def _pdf(self) -> Path:
        stored, data = self.store.pdf(self.report_id), self.store.read_pdf(self.registration)
        if data is None:
            self.note_failure(PDF_IS_GONE, MOST_ATTEMPTS)
            raise UnreadableReportError(PDF_IS_GONE)
        if self.store.is_local:
            return stored
        local = self.home.scratch(stored.name)
        with self.lock:
            if not local.exists() or local.read_bytes() != data:
                local.write_bytes(data)
        return local

    def _recall(self, stage: str) -> Any:
        if self._outputs.get(stage) is None:
            self._outputs[stage] = self.store.load_output(self._path(stage), OUTPUT_TYPES[stage])
        return self._outputs[stage]

    @contextmanager
    def _attempt(self, stage: str) -> Iterator[None]:
        """Run a stage under the time limit. The failure is noted beforehand, as a crash leaves no time for it."""
        earlier = self.failure()
        attempts = earlier.attempts + 1 if earlier else 1
        self.note_failure(f"{stage} is running, or it crashed, hung or was interrupted", attempts)
        self.progress(stage, 0, 0)
        try:
            with deadline(self.home.settings.max_stage_seconds):
                yield
        except Exception as error:
            self.note_failure(one_line(error), MOST_ATTEMPTS if isinstance(error, UnreadableReportError) else attempts)
            raise
        self.store.delete(self.store.failure(self.report_id))


def publish_changes(home: Home, report_ids: list[str]) -> None:
    """Publish the records that were written outside Dagster's runs."""
    from finnote_pipeline.storage.warehouse.publish import publish

    try:
        publish(home)
    finally:
        for report_id in report_ids:
            home.on_republish(report_id)
