"""The home's Dagster instance."""

import os
import shutil
from pathlib import Path

import dagster as dg
from filelock import FileLock

from finnote_pipeline.storage.home import Home

_SETTINGS = Path(__file__).with_name("dagster.yaml")


def open_instance(home: Home) -> dg.DagsterInstance:
    os.environ["DAGSTER_HOME"] = str(home.dagster)
    with FileLock(home.scratch("dagster.lock")):
        if not (home.dagster / _SETTINGS.name).exists():
            _create(home)
        return dg.DagsterInstance.from_config(str(home.dagster))


def _create(home: Home) -> None:
    """Build the databases aside and rename them into place, so that a crash cannot leave them half made."""
    aside = home.scratch("dagster")
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir()
    runs = f"max_concurrent_runs: {home.settings.workers}"
    settings = _SETTINGS.read_text(encoding="utf-8").replace("max_concurrent_runs: 2", runs)
    (aside / _SETTINGS.name).write_text(settings, encoding="utf-8")
    os.environ["DAGSTER_HOME"] = str(aside)
    with dg.DagsterInstance.from_config(str(aside)) as instance:
        instance.info_dict()  # the storages are made when they are first used
    os.environ["DAGSTER_HOME"] = str(home.dagster)
    home.dagster.mkdir(exist_ok=True)
    for path in sorted(aside.iterdir(), key=lambda path: path.name == _SETTINGS.name):
        if not (home.dagster / path.name).exists():
            path.rename(home.dagster / path.name)
