"""Change the warehouse by changing a copy and renaming it into place.

Readers keep the file that they opened, so they neither block a change nor see half of one. Whatever else the file
holds, such as analysts' own tables, comes along with the copy.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.storage.warehouse.reading import OFFLINE, connect, write_ahead_log

_OLDEST_READER = "v1.1.0"
_COPY_CHUNK = 1 << 22


@contextmanager
def editing(warehouse: Path, copy: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection to a copy, which replaces the warehouse if the block succeeds. The caller holds the publish lock."""
    if warehouse.is_symlink():  # its target is replaced, and may be on another disk
        warehouse = warehouse.resolve()
        copy = warehouse.with_name(f".{warehouse.name}.publishing")
    _discard(copy)
    try:
        with ExitStack() as held:
            edited = copy
            if "?" in str(copy):  # DuckDB would put its log before the question mark, as if the path were a URL
                edited = Path(held.enter_context(TemporaryDirectory())) / copy.name
            if warehouse.exists():
                _copy_and_hold(warehouse, edited, held)
            config = OFFLINE | {"storage_compatibility_version": _OLDEST_READER}
            with duckdb.connect(str(edited), config=config) as db:
                yield db
                db.execute("CHECKPOINT")  # closing would do it too, but says nothing if it fails
            if edited != copy:
                shutil.move(edited, copy)
            if os.name == "nt":  # Windows does not replace a file that is open
                held.close()
            if not warehouse.exists():
                _set_aside(write_ahead_log(warehouse))
            copy.replace(warehouse)
    except duckdb.Error as error:
        raise FinnoteError(f"cannot publish to {warehouse}: {str(error).splitlines()[0]}") from error
    finally:
        _discard(copy)


def _set_aside(log: Path) -> None:
    """The log of a warehouse that was moved away would be played into the new one."""
    if log.exists():
        log.rename(log.with_name(f"{log.name}.{datetime.now(UTC):%Y%m%dT%H%M%S}"))


def _copy_and_hold(warehouse: Path, copy: Path, held: ExitStack) -> None:
    """Copy under a reader's lock, which cannot be had while a writer is there, and keeps writers out until the swap."""
    if write_ahead_log(warehouse).exists():  # a writer that died left changes there
        with connect(warehouse, read_only=False) as db:
            db.execute("CHECKPOINT")
    # Closing any handle of a file drops the process's lock on it, so this one stays open too.
    source = held.enter_context(warehouse.open("rb"))
    held.enter_context(connect(warehouse))
    with copy.open("wb") as target:
        shutil.copyfileobj(source, target, _COPY_CHUNK)
    shutil.copymode(warehouse, copy)


def _discard(database: Path) -> None:
    write_ahead_log(database).unlink(missing_ok=True)
    database.unlink(missing_ok=True)
