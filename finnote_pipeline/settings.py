"""Settings. Each is read from an environment variable: `max_pages` from FINNOTE_MAX_PAGES."""

import os
from pathlib import Path

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from finnote_pipeline.errors import FinnoteError, did_you_mean

_PREFIX = "FINNOTE_"
_READ_ELSEWHERE = ("vocabulary", "templates", "postgres_url", "redis_url")
_MOST_WORKERS = 8  # by default; each may need a gigabyte


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True)

    home: Path = Path("~/.finnote")
    store: str | None = None  # a folder or an fsspec URL; by default store/ in the home
    workers: PositiveInt = Field(default_factory=_usable_cores)
    publisher: bool = True  # false on a worker that must leave the warehouse to another machine
    inbox_quiet_seconds: PositiveFloat = 30  # how long a file must stay unchanged before it counts as copied
    schedule: str = "*/15 * * * *"
    assets: Path | None = None  # a Python file with the user's own Dagster assets

    max_bytes: PositiveInt = 1_000_000_000
    max_pages: PositiveInt = 10_000
    max_drawings: PositiveInt = 500_000  # on one page
    max_parser_memory: PositiveInt = 6_000_000_000  # bytes
    max_page_seconds: PositiveFloat = 300
    max_stage_seconds: PositiveFloat = 3600


def load_settings() -> Settings:
    known = [f"{_PREFIX}{name.upper()}" for name in (*Settings.model_fields, *_READ_ELSEWHERE)]
    for variable in os.environ:
        if variable.upper().startswith(_PREFIX) and variable.upper() not in known:
            raise FinnoteError(f"{variable} is not a setting{did_you_mean(variable.upper(), known)}")
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise FinnoteError(f"{_PREFIX}{str(first['loc'][0]).upper()}: {first['msg']}") from error
