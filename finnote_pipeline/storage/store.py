"""The store: each report's file, stage outputs, decisions and record, in a folder or at an fsspec URL.

reports/ID.json, ID.pdf     the registration and a copy of the file
stages/ID/STAGE.KEY         each stage's output, then its checksum
records/ID.KEY/*.parquet    what the warehouse is loaded from; ID.KEY.json commits it
decisions/ID.jsonl          reviewers' decisions
filings/ID.KEY.key          which filing each reviewed report is of
data_docs/NAME.ID/*.html    the gate's Data Docs
failures/ID.json            why the last attempt failed
"""

import hashlib
import os
import re
import uuid
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path, PurePath
from typing import TypeVar, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.page import UnreadPage
from finnote_pipeline.model.profile import Overrides

T = TypeVar("T")
_PARTITION_NAME_LENGTH = 60
_OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "az", "abfs", "abfss"}
_CHECKSUM_BYTES = 4
_FILES_OF_FIRST_RECORDS = 8  # of a report that was not blocked, as 0.1.0 wrote it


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
    checksums: dict[str, int] = {}  # of each file of the record; 0.1.0 wrote none


class Failure(Struct):
    key: str  # of the record that was being made
    reason: str
    attempts: int


class Store:
    def __init__(self, location: str) -> None:
        scheme, is_url, rest = location.partition("://")
        if is_url and scheme.lower() == "file":
            from urllib.request import url2pathname

            location, is_url = url2pathname(re.sub("^localhost(?=/)", "", rest)), ""
        self.is_local = not is_url
        self.is_in_memory = bool(is_url) and scheme == "memory"  # so no other process sees it
        self._is_object_store = bool(is_url) and scheme in _OBJECT_STORES
        self.root = _remote_folder(location) if is_url else Path(location).expanduser().resolve()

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

    @property
    def filings(self) -> Path:
        return self.root / "filings"

    def data_docs(self, folder: str = "") -> Path:
        """A report's folder has the name of its partition."""
        return self.root / "data_docs" / folder

    def drop_data_docs(self, report_id: str, keep: str | None = None) -> None:
        for folder in self.entries(self.data_docs(), suffix=report_id):
            if folder.name != keep:
                self.delete(folder)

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

    def save_record(self, name: str, files: Iterable[tuple[str, bytes]], outcome: Outcome) -> None:
        checksums = {}
        for file_name, data in files:
            self.write(self.record(name) / file_name, data, durable=False)
            checksums[file_name] = zlib.crc32(data)
        self.save(self.outcome(name), replace(outcome, checksums=checksums), durable=False)

    def is_whole(self, record: str) -> bool:
        """Whether a record is committed, and has every file as it was written."""
        outcome, folder = self.load(self.outcome(record), Outcome), self.record(record)
        if outcome is None:
            return False
        if not outcome.checksums:
            return len(list(self.entries(folder, suffix=".parquet"))) == (
                1 if outcome.blocked else _FILES_OF_FIRST_RECORDS
            )
        return all(zlib.crc32(self.read(folder / name) or b"") == crc for name, crc in outcome.checksums.items())

    def withdraw_damaged(self, records: dict[str, str]) -> dict[str, str]:
        """Those of some records that are whole. The others stop being committed, so that their reports run again."""
        whole = {report_id: record for report_id, record in records.items() if self.is_whole(record)}
        for report_id in records.keys() - whole.keys():
            self.delete(self.outcome(records[report_id]))
        return whole

    def drop_records(self, report_id: str, keep: str | None = None) -> None:
        names = {path.name.removesuffix(".json") for path in self.entries(self.root / "records", prefix=report_id)}
        for name in names - {keep}:
            self.delete(self.outcome(name))  # first, so that no committed record ever lacks a file
            self.delete(self.record(name))

    def drop(self, report_id: str) -> None:
        """Delete all of a report but its reviewers' decisions, which nothing could make again."""
        self.drop_records(report_id)
        self.drop_data_docs(report_id)
        for path_of in (self.stages, self.failure, self.pdf, self.registration):
            self.delete(path_of(report_id))

    def entries(self, folder: Path, prefix: str = "", suffix: str = "") -> Iterator[Path]:
        try:
            # Making a Path of each of 10,000 names is slow.
            names = os.listdir(folder) if self.is_local else [path.name for path in folder.iterdir()]  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):  # the second is how a URL says that nothing is there
            names = []
        return (folder / name for name in names if name.startswith(prefix) and name.endswith(suffix))

    def read(self, path: Path) -> bytes | None:
        try:
            return path.read_bytes()
        except FileNotFoundError:
            return None

    def read_pdf(self, registration: Registration) -> bytes | None:
        """The report's file, unless its copy is missing or damaged."""
        data = self.read(self.pdf(registration.report_id)) or b""
        return data if hashlib.sha256(data).hexdigest() == registration.sha256 else None

    def load(self, path: Path, kind: type[T]) -> T | None:
        """A damaged file counts as a missing one."""
        try:
            return msgspec.json.decode(self.read(path) or b"", type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def save(self, path: Path, value: Struct, *, durable: bool = True) -> None:
        self.write(path, msgspec.json.encode(value), durable=durable)

    def is_sealed(self, path: Path) -> bool:
        """Whether a stage's output is there as it was written."""
        return _is_sealed(self.read(path) or b"")

    def load_output(self, path: Path, kind: type[T]) -> T | None:
        data = self.read(path) or b""
        try:  # a checksum that does not match is left on, and then decoding fails
            return msgspec.msgpack.decode(memoryview(data)[:-_CHECKSUM_BYTES] if _is_sealed(data) else data, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def save_output(self, path: Path, output: object) -> None:
        """Write a stage's output in the place of those of its earlier versions."""
        msgspec.msgpack.Encoder().encode_into(output, data := bytearray())  # a long report's is too large to copy
        data += _checksum(data)
        self.write(path, data, durable=False)
        for older in self.entries(path.parent, prefix=f"{path.stem}."):
            if older.name != path.name:
                self.delete(older)

    def write(self, path: Path, data: bytes | bytearray, *, durable: bool = True) -> None:
        """Write a file whole or not at all. What is checked on reading and can be made again need not be durable."""
        if self._is_object_store:  # it shows no part of a file, and making the folders would make a misspelt bucket
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.parent / f"{path.name}.{uuid.uuid4().hex[:8]}.partial"
        try:
            with partial.open("wb") as file:
                file.write(data)
                if self.is_local and durable:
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


def _remote_folder(url: str) -> Path:
    from upath import UPath

    try:
        folder = UPath(url)
        folder.fs.dircache.use_listings_cache = False  # other machines write there too
        folder.exists()
    except Exception as error:  # each file system has its own errors for a wrong address or missing credentials
        raise FinnoteError(f"FINNOTE_STORE: {error}") from error
    return cast(Path, folder)


def _checksum(data: bytearray | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def _is_sealed(data: bytes) -> bool:
    body = memoryview(data)[:-_CHECKSUM_BYTES]
    return bool(body) and data.endswith(_checksum(body))


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return 0.0
