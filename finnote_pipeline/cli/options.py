"""Options that several commands share."""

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

    return Home.open(root)
