"""Open the warehouse for reading."""

from pathlib import Path

import duckdb

from finnote_pipeline.errors import FinnoteError

OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}


class WarehouseBusyError(FinnoteError):
    """Another program has the warehouse open for writing."""


def connect(path: Path, *, read_only: bool = True) -> duckdb.DuckDBPyConnection:
    if not path.exists():
        raise FinnoteError(f"no warehouse at {path}; run `finnote ingest` first, or give --home")
    try:
        return duckdb.connect(str(path), read_only=read_only, config=OFFLINE)
    except duckdb.Error as error:
        if isinstance(error, duckdb.ConnectionException) or "lock" in str(error) or "another process" in str(error):
            raise WarehouseBusyError(f"{path} is held by another program; close it, or open it read-only") from error
        cause = str(error).splitlines()[0]
        raise FinnoteError(f"cannot open {path} ({cause}); move it away and run `finnote rebuild`") from error
