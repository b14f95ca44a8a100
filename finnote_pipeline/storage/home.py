"""The home: one folder that holds the warehouse and all that it is built from."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from finnote_pipeline.settings import Settings, load_settings
from finnote_pipeline.storage.store import Store

_NO_TELEMETRY = {"DAGSTER_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1", "GX_ANALYTICS_ENABLED": "false"}
_USER_FOLDERS = ("vocabulary", "templates")


@dataclass
class Home:
    root: Path
    settings: Settings
    # A command sets these, so that Dagster hears of what is changed outside its runs.
    on_swap: Callable[[], None] = lambda: None
    on_republish: Callable[[str], None] = lambda report_id: None

    @classmethod
    def open(cls, root: Path | None = None) -> "Home":
        """The home at a path, or else the one in the settings. It becomes this process's and its children's."""
        settings = load_settings()
        home = cls((root or settings.home).expanduser().resolve(), settings)
        home._export()
        return home

    def _export(self) -> None:
        earlier = Path(os.environ.get("FINNOTE_HOME", self.root))
        for name in _USER_FOLDERS:
            variable = f"FINNOTE_{name.upper()}"
            if os.environ.get(variable) == str(earlier / name):  # any other value is the user's choice
                del os.environ[variable]
            if (self.root / name).is_dir():
                os.environ.setdefault(variable, str(self.root / name))
            if named := os.environ.get(variable):  # Dagster's processes start in another folder
                os.environ[variable] = str(Path(named).expanduser().absolute())
        if self.settings.assets:
            self.settings.assets = self.settings.assets.expanduser().absolute()
            os.environ["FINNOTE_ASSETS"] = str(self.settings.assets)
        if self.settings.store and "://" not in self.settings.store:
            os.environ["FINNOTE_STORE"] = str(self.store.root)
        os.environ.update(_NO_TELEMETRY, FINNOTE_HOME=str(self.root))

    @cached_property
    def store(self) -> Store:
        return Store(self.settings.store or str(self.root / "store"))

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def vocabulary(self) -> Path:
        return Path(os.environ.get("FINNOTE_VOCABULARY") or self.root / "vocabulary")

    @property
    def templates(self) -> Path:
        return Path(os.environ.get("FINNOTE_TEMPLATES") or self.root / "templates")

    @property
    def expectations(self) -> Path:
        """Suites here take the place of the shipped ones of the same name."""
        return self.root / "expectations"

    @property
    def ocr_cache(self) -> Path:
        return self.root / "ocr"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    def scratch(self, name: str) -> Path:
        """A path for a lock or a file that can be made again."""
        folder = self.root / "tmp"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name
