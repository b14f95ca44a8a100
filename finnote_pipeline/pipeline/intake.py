"""Find report files, in folders and ZIP files too, and register them in the store."""

import hashlib
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath

from filelock import FileLock
from msgspec.structs import replace

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.model.profile import Overrides
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Registration
from finnote_pipeline.user_files import is_system_file

Skip = Callable[[Path, str], None]  # is told of each file or folder that is passed over, and why
Registered = tuple[Path, Registration | UnreadableReportError]

SUFFIXES = {".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".zip"}
_ID_LENGTH = 16
_ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
_OTHER_ARCHIVE = re.compile(rb"Rar!\x1a|7z\xbc\xaf|.{257}ustar", re.S)  # uncompressed, it would pass for its first PDF
_JOINED_PDFS = re.compile(rb"%%EOF\s*%PDF-")
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # a Word or OpenDocument file is a ZIP file too
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a ZIP file's member
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


def find_files(folder: Path, home: Home, skip: Skip = lambda path, why: None) -> Iterator[Path]:
    """The reports and ZIP files under a folder and the folders that it links to, without the home's own copies."""
    seen = {folder.resolve(), home.store.root, home.root / "tmp", home.ocr_cache, home.dagster}

    def is_new(path: Path) -> bool:
        was_seen = path.resolve() in seen
        seen.add(path.resolve())
        return not was_seen

    def unlisted(error: OSError) -> None:
        skip(Path(error.filename), str(error.strerror).lower())

    for parent, folders, names in os.walk(folder, onerror=unlisted, followlinks=True):
        inner = (Path(parent, name) for name in sorted(folders))
        folders[:] = [path.name for path in inner if _is_visible(path, skip) and is_new(path)]
        yield from (path for name in sorted(names) if _is_wanted(path := Path(parent, name), skip))


def _is_visible(path: Path, skip: Skip) -> bool:
    if is_system_file(path.name):
        return False
    if path.name.startswith("."):
        skip(path, "hidden")
    return not path.name.startswith(".")


def _is_wanted(path: Path, skip: Skip) -> bool:
    if not _is_visible(path, skip):
        return False
    if path.suffix.lower() not in SUFFIXES:
        skip(path, "not named as a PDF, PNG, JPEG, TIFF or ZIP file")
    return path.suffix.lower() in SUFFIXES


def register_all(
    home: Home, path: Path, overrides: Overrides | None = None, skip: Skip = lambda path, why: None
) -> Iterator[Registered]:
    """A file, or each report in a ZIP file, with its registration or why it is refused."""
    try:
        if _ZIP.match(_read(path, home.settings.max_bytes, 4)):
            yield from _register_members(home, path, overrides, skip)
        else:
            yield path, register(home, path, overrides)
    except UnreadableReportError as error:
        yield path, error


def _register_members(home: Home, path: Path, overrides: Overrides | None, skip: Skip) -> Iterator[Registered]:
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_ERRORS as error:
        raise UnreadableReportError("the ZIP file is truncated or damaged") from error
    with archive:
        if _DOCUMENT_PARTS.intersection(archive.namelist()):
            raise UnreadableReportError("an office document, not a PDF; save it as a PDF")
        named = [(path / _member_name(member), member) for member in archive.infolist() if not member.is_dir()]
        members = [(name, member) for name, member in named if _is_wanted(name, skip)]
        if not members:
            raise UnreadableReportError("no PDF or image in this ZIP file")
        _check_size(sum(member.file_size for _, member in members), home.settings.max_bytes, " once unpacked")
        for name, member in members:
            try:
                yield name, _register(home, name.name, _unpack(archive, member), overrides)
            except UnreadableReportError as error:
                yield name, error


def _member_name(member: zipfile.ZipInfo) -> str:
    """Chinese Windows writes names in GBK. A name is only ever shown: nothing is unpacked under it."""
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:
        name = name.encode("cp437").decode("gbk", "replace")
    return PureWindowsPath(name).as_posix().lstrip("/")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableReportError("protected by a password")
    _check_size(member.file_size, member.file_size)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _ZIP_ERRORS as error:
        raise UnreadableReportError(f"cannot be unpacked ({error})") from error


def register(home: Home, path: Path, overrides: Overrides | None = None) -> Registration:
    """Keep a copy of a file. Bytes that are known keep their first name, and overrides that are not given anew."""
    name = os.fsencode(path.name).decode(errors="replace")
    return _register(home, name, _read(path, home.settings.max_bytes), overrides)


def _register(home: Home, name: str, data: bytes, overrides: Overrides | None) -> Registration:
    if _ZIP.match(data) or _OTHER_ARCHIVE.match(data):
        raise UnreadableReportError("an archive; unpack it first")
    if _JOINED_PDFS.search(data):
        raise UnreadableReportError("several PDF files joined end to end; give each as a file of its own")
    sha256 = hashlib.sha256(data).hexdigest()
    report_id, store = sha256[:_ID_LENGTH], home.store
    with FileLock(home.scratch("register.lock")):
        known = store.load(store.registration(report_id), Registration)
        registration = known or Registration(report_id, sha256, name, datetime.now(UTC))
        if overrides and overrides != Overrides():
            kept = registration.proposed or registration.overrides
            proposed = Overrides(overrides.company_code or kept.company_code, overrides.period_end or kept.period_end)
            registration = replace(registration, proposed=None if proposed == registration.overrides else proposed)
        if store.read(store.pdf(report_id)) != data:
            store.write(store.pdf(report_id), data)
            store.delete(store.failure(report_id))  # it may have failed for want of this copy
        if registration != known:
            store.save(store.registration(report_id), registration)
    return registration


def _read(path: Path, max_bytes: int, count: int = -1) -> bytes:
    try:
        _check_size(path.stat().st_size, max_bytes)
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise UnreadableReportError(str(error.strerror).lower()) from error


def _check_size(size: int, max_bytes: int, when: str = "") -> None:
    if size > max_bytes:
        raise UnreadableReportError(f"{size:,} bytes{when}, over the limit of {max_bytes:,} (FINNOTE_MAX_BYTES)")
    if not size:
        raise UnreadableReportError("the file is empty")
