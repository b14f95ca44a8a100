"""Find report files and register them in the store."""

import hashlib
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.model.profile import Overrides
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Registration

SUFFIXES = {".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff"}
_ID_LENGTH = 16


def find_files(folder: Path, home: Home) -> Iterator[Path]:
    """The reports under a folder, without hidden files and without the home's own copies."""
    own = {home.store.root, home.root / "tmp", home.ocr_cache}
    for parent, folders, names in os.walk(folder):
        visible = (name for name in folders if not name.startswith("."))
        folders[:] = sorted(name for name in visible if Path(parent, name).resolve() not in own)
        for name in sorted(names):
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES:
                yield Path(parent, name)


def register(home: Home, path: Path, overrides: Overrides | None = None) -> Registration:
    """Keep a copy of a file. Bytes that are known keep their first name, and overrides that are not given anew."""
    data = _read(path, home.settings.max_bytes)
    sha256 = hashlib.sha256(data).hexdigest()
    report_id, store = sha256[:_ID_LENGTH], home.store
    name = os.fsencode(path.name).decode(errors="replace")
    with FileLock(home.scratch("register.lock")):
        known = store.load(store.registration(report_id), Registration)
        registration = known or Registration(report_id, sha256, name, datetime.now(UTC))
        if overrides:
            code = overrides.company_code or registration.overrides.company_code
            period_end = overrides.period_end or registration.overrides.period_end
            registration = replace(registration, overrides=Overrides(code, period_end))
        if not store.pdf(report_id).exists():
            store.write(store.pdf(report_id), data)
        if registration != known:
            store.save(store.registration(report_id), registration)
    return registration


def _read(path: Path, max_bytes: int) -> bytes:
    try:
        size = path.stat().st_size
        if size > max_bytes:
            raise UnreadableReportError(f"{size:,} bytes, over the limit of {max_bytes:,} (FINNOTE_MAX_BYTES)")
        if not size:
            raise UnreadableReportError("the file is empty")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableReportError(str(error.strerror).lower()) from error
