"""Watch the inbox: register each new file once it has stopped changing. Files are never moved or deleted."""

import os
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.pipeline.intake import find_files, register_all
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Registration

_PATIENCE = 20  # times the quiet time, for a file that has stopped changing but has no end yet: a copy may stall
_TAIL_BYTES = 2048
_MOST_FILES = 200  # in one look, with _MOST_SECONDS: Dagster gives a sensor a minute
_MOST_SECONDS = 20


class Sighting(Struct, array_like=True):
    size: int
    modified: int
    since: float  # when it was first seen so. Its own time says nothing, as a copy may keep the original's.
    is_taken: bool = False
    look: int = 0  # the number of the look that took it
    refusals: list[tuple[str, str]] = []  # the name and the cause, of the file or of what a ZIP file holds


class Look(Struct):
    registered: list[Registration] = []
    refused: list[str] = []
    waiting: int = 0
    last: int = 0  # to be passed to the next look, once what this one registered is in hand


def look_at_inbox(home: Home, now: float, last: int = 0) -> Look:
    """A file stays waiting until the number of the look that took it comes back, so a preview uses up nothing."""
    earlier, seen = _sightings(home), {}
    look, give_up_at = Look(last=last), time.monotonic() + _MOST_SECONDS
    for name, path, status, skipped_for in _files(home):
        sighting = _unchanged(earlier.get(name), status) or Sighting(status.st_size, status.st_mtime_ns, now)
        seen[name] = sighting
        if sighting.is_taken and sighting.look <= last:
            continue
        seen[name] = replace(sighting, is_taken=False, refusals=[])
        quiet_times = (now - sighting.since) / home.settings.inbox_quiet_seconds
        has_room = len(look.registered) < _MOST_FILES and time.monotonic() < give_up_at
        if not (has_room and (quiet_times >= 1 if skipped_for else _is_copied(path, quiet_times))):
            look.waiting += 1
            continue
        refusals = [(name, skipped_for)] if skipped_for else _take(home, name, path, look.registered)
        look.refused += [": ".join(refusal) for refusal in refusals]
        look.last = last + 1
        seen[name] = replace(sighting, is_taken=True, look=look.last, refusals=refusals)
    if msgspec.json.encode(seen) != msgspec.json.encode(earlier):
        home.store.write(_memory(home), msgspec.json.encode(seen))
    return look


def inbox_files(home: Home) -> Iterator[tuple[str, str | None]]:
    """Each file in the inbox that has not become a report: why it is refused, or None while it is waited for."""
    sightings = _sightings(home)
    for name, _, status, skipped_for in _files(home):
        if sighting := _unchanged(sightings.get(name), status):
            yield from sighting.refusals if sighting.is_taken else [(name, None)]
        elif skipped_for:
            yield name, skipped_for


def _take(home: Home, name: str, path: Path, registered: list[Registration]) -> list[tuple[str, str]]:
    refusals = []

    def refuse(file: Path, cause: str) -> None:
        refusals.append((name if file == path else f"{name}/{file.name}", cause))

    for file, registration in register_all(home, path, skip=refuse):
        if isinstance(registration, UnreadableReportError):
            refuse(file, str(registration))
        else:
            registered.append(registration)
    return refusals


def _memory(home: Home) -> Path:
    """Not in the sensor's cursor itself, which Dagster stores anew at every tick: an inbox may hold thousands."""
    return home.root / "inbox.json"


def _sightings(home: Home) -> dict[str, Sighting]:
    return home.store.load(_memory(home), dict[str, Sighting]) or {}


def _unchanged(sighting: Sighting | None, status: os.stat_result) -> Sighting | None:
    return sighting if sighting and (sighting.size, sighting.modified) == (status.st_size, status.st_mtime_ns) else None


def _files(home: Home) -> Iterator[tuple[str, Path, os.stat_result, str | None]]:
    """Each file's name in the inbox, its path and status, and why it is no report, if its name tells."""
    skipped: dict[Path, str] = {}
    found = list(find_files(home.inbox, home, skipped.__setitem__)) if home.inbox.is_dir() else []
    for path in [*found, *skipped]:
        name = os.fsencode(path.relative_to(home.inbox)).decode(errors="backslashreplace")
        try:
            yield name, path, path.stat(), skipped.get(path)
        except OSError:  # moved away since it was listed
            continue


def _is_copied(path: Path, quiet_times: float) -> bool:
    return quiet_times >= _PATIENCE or (quiet_times >= 1 and _has_end(path))


def _has_end(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _TAIL_BYTES, 0))
            if path.suffix.lower() == ".zip":
                return zipfile.is_zipfile(file)
            return b"%%EOF" in file.read() if path.suffix.lower() == ".pdf" else size > 0
    except OSError:  # Windows keeps a file locked while it is copied
        return False
