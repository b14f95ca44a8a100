"""Write an output file whole or not at all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from finnote_pipeline.errors import FinnoteError


@contextmanager
def replacing(path: Path, force: bool) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once it is written."""
    if path.is_dir():
        raise FinnoteError(f"{path} is a folder: --out takes a file name")
    if path.exists() and not force:
        raise FinnoteError(f"{path} exists: pass --force to replace it, or choose another --out")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".finnote-") as folder:
            scratch = Path(folder) / path.name
            yield scratch
            scratch.replace(path)
    except OSError as error:
        raise FinnoteError(f"cannot write {path}: {error.strerror or error}") from error


def safe_name(text: str) -> str:
    """Text as a part of a file name, on any system."""
    return re.sub(r"[^\w-]+", "-", text).strip("-")[:80]
