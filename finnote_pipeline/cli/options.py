"""Options that several commands share."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from finnote_pipeline.storage.home import Home

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", help="The folder that holds the warehouse. Default: FINNOTE_HOME, or else ~/.finnote."),
]


def open_home(root: Path | None) -> "Home":
    from finnote_pipeline.storage.home import Home

    home = Home.open(root)
    home.on_swap = home.on_republish = partial(_tell_dagster, home)
    return home


def _tell_dagster(home: "Home", report_id: str | None = None) -> None:
    if home.dagster.exists():  # else there is no history to keep true
        from finnote_pipeline.assets.runner import record_change

        record_change(home, report_id)
