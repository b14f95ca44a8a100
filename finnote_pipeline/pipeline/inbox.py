"""Watch the inbox: register each new file once it has stopped changing. Files are never moved or deleted."""

import os
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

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
    taken: bool = False


class Look(Struct):
    registered: list[Registration] = []
    refused: list[str] = []
    waiting: int = 0


def look_at_inbox(home: Home, now: float) -> Look:
    memory = home.root / "inbox.json"
    stored = home.store.read(memory)
    earlier = msgspec.json.decode(stored, type=dict[str, Sighting]) if stored else {}
    seen: dict[str, Sighting] = {}
    look, give_up_at = Look(), time.monotonic() + _MOST_SECONDS
    for path, status in _files(home):
        name = os.fsencode(path.relative_to(home.inbox)).decode(errors="backslashreplace")
        sighting = earlier.get(name)
        if not sighting or (sighting.size, sighting.modified) != (status.st_size, status.st_mtime_ns):
            sighting = Sighting(status.st_size, status.st_mtime_ns, now)
        seen[name] = sighting
        if sighting.taken:
            continue
        has_room = len(look.registered) < _MOST_FILES and time.monotonic() < give_up_at
        if not (has_room and _is_copied(path, (now - sighting.since) / home.settings.inbox_quiet_seconds)):
            look.waiting += 1
            continue
        for file, registration in register_all(home, path):
            if isinstance(registration, UnreadableReportError):
                look.refused.append(f"{name if file == path else f'{name}/{file.name}'}: {registration}")
            else:
                look.registered.append(registration)
        sighting.taken = True
    if (encoded := msgspec.json.encode(seen)) != stored:
        home.store.write(memory, encoded)
    return look


def _files(home: Home) -> Iterator[tuple[Path, os.stat_result]]:
    for path in find_files(home.inbox, home):
        try:
            yield path, path.stat()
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
