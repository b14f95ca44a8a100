"""The files in a user's own folder of vocabulary or templates."""

import os
from pathlib import Path

from finnote_pipeline.errors import FinnoteError

_SYSTEM_FILES = {".ds_store", "thumbs.db", "desktop.ini"}


def is_system_file(name: str) -> bool:
    """What Windows and macOS leave in a folder. Nobody needs to hear that it is ignored."""
    return name.lower() in _SYSTEM_FILES or name.startswith("._")


def toml_files(variable: str) -> list[Path]:
    """Those under the folder that an environment variable names. Any other file there is an error, unless hidden."""
    if not (named := os.environ.get(variable)):
        return []
    if not (folder := Path(named).expanduser()).is_dir():
        raise FinnoteError(f"{variable} names {folder}, which is not a folder")
    return _files_under(folder, set())


def _files_under(folder: Path, seen: set[Path]) -> list[Path]:
    seen.add(folder.resolve())
    found = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or is_system_file(path.name):
            continue
        if path.is_dir():
            found += [] if path.resolve() in seen else _files_under(path, seen)
        elif path.suffix.lower() == ".toml":
            found.append(path)
        else:
            raise FinnoteError(f"{path} would never be loaded; end its name in .toml, or move it away")
    return found
