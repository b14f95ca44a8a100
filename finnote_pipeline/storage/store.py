"""The store: each report's file, stage outputs, decisions and record, in a folder or at an fsspec URL.

reports/ID.json, ID.pdf     the registration and a copy of the file
stages/ID/STAGE.KEY         each stage's output
records/ID.KEY/*.parquet    what the warehouse is loaded from; ID.KEY.json commits it
decisions/ID.jsonl          reviewers' decisions
data_docs/ID/SUITE.html     the gate's Data Docs
failures/ID.json            why the last attempt failed
"""

import os
import re
import uuid
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePath
from typing import TypeVar, cast

import msgspec
from msgspec import Struct

from finnote_pipeline.model.page import UnreadPage
from finnote_pipeline.model.profile import Overrides

T = TypeVar("T")
_PARTITION_NAME_LENGTH = 60


class Registration(Struct):
    report_id: str
    sha256: str
    file_name: str
    registered_at: datetime
    overrides: Overrides = Overrides()
    overrides_checked: bool = False  # against the print; those that 0.1.0 stored were not
    proposed: Overrides | None = None  # given, and not yet checked

    @property
    def partition(self) -> str:
        """The Dagster partition: a name that a person can recognize, then the report's id."""
        name = re.sub(r"[^\w-]+", "_", PurePath(self.file_name).stem)[:_PARTITION_NAME_LENGTH]
        return f"{name}.{self.report_id}"


def report_id_of(name: str) -> str:
    """The id in a partition's name."""
    return name.rpartition(".")[2]


class Outcome(Struct):
    """What came of a report."""

    pages: int
    tables: int
    published: int
    checked: int
    quarantined: int
    unread: list[UnreadPage]
    blocked: str | None


class Failure(Struct):
    key: str  # of the record that was being made
    reason: str
    attempts: int


class Store:
    def __init__(self, location: str) -> None:
        self.is_local = "://" not in location
        if self.is_local:
            self.root = Path(location).expanduser().resolve()
        else:
            from upath import UPath

            self.root = cast(Path, UPath(location))

    def registration(self, report_id: str) -> Path:
        return self.root / "reports" / f"{report_id}.json"

    def pdf(self, report_id: str) -> Path:
        return self.root / "reports" / f"{report_id}.pdf"

    def stages(self, report_id: str) -> Path:
        return self.root / "stages" / report_id

    def record(self, name: str) -> Path:
        return self.root / "records" / name

    def outcome(self, record: str) -> Path:
        return self.root / "records" / f"{record}.json"

    def decisions(self, report_id: str) -> Path:
        return self.root / "decisions" / f"{report_id}.jsonl"

    def data_docs(self, report_id: str) -> Path:
        return self.root / "data_docs" / report_id

    def failure(self, report_id: str) -> Path:
        return self.root / "failures" / f"{report_id}.json"

    def registrations(self) -> list[Registration]:
        found = (self.load(path, Registration) for path in self.entries(self.root / "reports", suffix=".json"))
        return sorted(filter(None, found), key=lambda registration: registration.file_name)

    def records(self) -> dict[str, str]:
        """The name of each report's committed record. Of two, left by a crash, the later one counts."""
        by_report: dict[str, list[Path]] = {}
        for path in self.entries(self.root / "records", suffix=".json"):
            by_report.setdefault(path.name.partition(".")[0], []).append(path)
        return {
            report_id: (paths[0] if len(paths) == 1 else max(paths, key=_modified)).stem
            for report_id, paths in by_report.items()
        }

    def drop_records(self, report_id: str, keep: str | None = None) -> None:
        names = {path.name.removesuffix(".json") for path in self.entries(self.root / "records", prefix=report_id)}
        for name in names - {keep}:
            self.delete(self.outcome(name))  # first, so that no committed record ever lacks a file
            self.delete(self.record(name))

    def drop(self, report_id: str) -> None:
        """Delete all of a report but its reviewers' decisions, which nothing could make again."""
        self.drop_records(report_id)
        for path_of in (self.stages, self.data_docs, self.failure, self.pdf, self.registration):
            self.delete(path_of(report_id))

    def entries(self, folder: Path, prefix: str = "", suffix: str = "") -> Iterator[Path]:
        try:
            if self.is_local:
                names = os.listdir(folder)  # noqa: PTH208 - making a Path of each of 10,000 names is slow
            else:
                folder.fs.invalidate_cache()  # type: ignore[attr-defined]
                names = [path.name for path in folder.iterdir()]
        except FileNotFoundError:
            names = []
        return (folder / name for name in names if name.startswith(prefix) and name.endswith(suffix))

    def read(self, path: Path) -> bytes | None:
        try:
            return path.read_bytes()
        except FileNotFoundError:
            return None

    def load(self, path: Path, kind: type[T]) -> T | None:
        data = self.read(path)
        return None if data is None else msgspec.json.decode(data, type=kind)

    def save(self, path: Path, value: Struct) -> None:
        self.write(path, msgspec.json.encode(value))

    def write(self, path: Path, data: bytes) -> None:
        """Write a file whole or not at all."""
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.parent / f"{path.name}.{uuid.uuid4().hex[:8]}.partial"
        try:
            with partial.open("wb") as file:
                file.write(data)
                if self.is_local:
                    file.flush()
                    os.fsync(file.fileno())
            partial.replace(path) if self.is_local else partial.rename(path)
        finally:
            partial.unlink(missing_ok=True)

    def delete(self, path: Path) -> None:
        if not path.is_dir():
            path.unlink(missing_ok=True)
            return
        for child in self.entries(path):
            self.delete(child)
        if path.exists():  # in an object store a folder ends with its last file
            path.rmdir()


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return 0.0
