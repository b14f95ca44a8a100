"""Change the warehouse by changing a copy and renaming it into place.

Readers keep the file that they opened, so they neither block a change nor see half of one. Whatever else the file
holds, such as analysts' own tables, comes along with the copy.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.storage.warehouse.reading import OFFLINE, connect

_OLDEST_READER = "v1.1.0"
_COPY_CHUNK = 1 << 22


@contextmanager
def editing(warehouse: Path, copy: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection to a copy, which replaces the warehouse if the block succeeds. The caller holds the publish lock."""
    _discard(copy)
    try:
        with ExitStack() as held:
            if warehouse.exists():
                _copy_and_hold(warehouse, copy, held)
            config = OFFLINE | {"storage_compatibility_version": _OLDEST_READER}
            with duckdb.connect(str(copy), config=config) as db:
                yield db
                db.execute("CHECKPOINT")  # closing would do it too, but says nothing if it fails
            if os.name == "nt":  # Windows does not replace a file that is open
                held.close()
            copy.replace(warehouse)
    except duckdb.Error as error:
        raise FinnoteError(f"cannot publish to {warehouse}: {str(error).splitlines()[0]}") from error
    finally:
        _discard(copy)


def _copy_and_hold(warehouse: Path, copy: Path, held: ExitStack) -> None:
    """Copy under a reader's lock, which cannot be had while a writer is there, and keeps writers out until the swap."""
    if _log(warehouse).exists():  # a writer that died left changes there
        with connect(warehouse, read_only=False) as db:
            db.execute("CHECKPOINT")
    # Closing any handle of a file drops the process's lock on it, so this one stays open too.
    source = held.enter_context(warehouse.open("rb"))
    held.enter_context(connect(warehouse))
    with copy.open("wb") as target:
        shutil.copyfileobj(source, target, _COPY_CHUNK)
    shutil.copymode(warehouse, copy)


def _log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _discard(database: Path) -> None:
    _log(database).unlink(missing_ok=True)
    database.unlink(missing_ok=True)
