"""The home's Dagster instance."""

import atexit
import os
import re
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

import dagster as dg
from filelock import FileLock

from finnote_pipeline.storage.home import Home

_SETTINGS = Path(__file__).with_name("dagster.yaml")
_MISREAD_IN_A_URL = re.compile(r"\?|%[0-9a-fA-F]{2}")
_FIRST_MODULE = b"finnote_pipeline.assets.storage"  # 0.1.0 had storage classes of its own, over the same files
_STOCK_STORAGES = {
    b"run_storage": (b"dagster._core.storage.runs", b"RunStorage", b"SqliteRunStorage"),
    b"event_log_storage": (
        b"dagster._core.storage.event_log",
        b"EventLogStorage",
        b"ConsolidatedSqliteEventLogStorage",
    ),
}


def open_instance(home: Home) -> dg.DagsterInstance:
    import_module("finnote_pipeline.assets.sqlite")
    with FileLock(home.scratch("dagster.lock")):
        if (home.dagster / _SETTINGS.name).exists():
            _migrate(home)
        else:
            _create(home)
        return _open(home.dagster)


def _open(folder: Path) -> dg.DagsterInstance:
    os.environ["DAGSTER_HOME"] = str(_plainly_named(folder))
    return dg.DagsterInstance.from_config(os.environ["DAGSTER_HOME"])


def _plainly_named(folder: Path) -> Path:
    """Dagster pastes its folder into a URL unquoted, so it reaches one named `what?` or `50%20c` through a link."""
    if not _MISREAD_IN_A_URL.search(str(folder)):
        return folder
    known = Path(os.environ.get("DAGSTER_HOME", ""))
    if known.is_symlink() and known.readlink() == folder:
        return known
    link = Path(tempfile.mkdtemp(prefix="finnote-"), "dagster")
    atexit.register(shutil.rmtree, link.parent, ignore_errors=True)
    link.symlink_to(folder, target_is_directory=True)
    return link


def _create(home: Home) -> None:
    """Build the databases aside and rename them into place, so that a crash cannot leave them half made."""
    aside = home.scratch("dagster")
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir()
    runs = f"max_concurrent_runs: {home.settings.workers}"
    settings = _SETTINGS.read_text(encoding="utf-8").replace("max_concurrent_runs: 2", runs)
    (aside / _SETTINGS.name).write_text(settings, encoding="utf-8")
    with _open(aside) as instance:
        instance.info_dict()  # the storages are made when they are first used
    home.dagster.mkdir(exist_ok=True)
    for path in sorted(aside.iterdir(), key=lambda path: path.name == _SETTINGS.name):
        if not (home.dagster / path.name).exists():
            path.rename(home.dagster / path.name)


def _migrate(home: Home) -> None:
    """Edit the settings as text, so that the user's own lines and comments stay."""
    path = home.dagster / _SETTINGS.name
    settings = path.read_bytes()
    for section, (module, own_class, stock_class) in _STOCK_STORAGES.items():
        found = re.search(rb"^%b:.*?(?=^\w|\Z)" % section, settings, re.M | re.S)
        if found and _FIRST_MODULE in found[0]:
            stock = found[0].replace(_FIRST_MODULE, module).replace(own_class, stock_class)
            settings = settings.replace(found[0], stock)
    if settings != path.read_bytes():
        home.scratch(path.name).write_bytes(settings)
        shutil.copymode(path, home.scratch(path.name))
        home.scratch(path.name).replace(path)
