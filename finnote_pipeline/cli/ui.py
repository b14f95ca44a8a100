"""finnote ui"""

from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home


def ui(home: HomeOption = None, port: Annotated[int, typer.Option(min=1, max=65535)] = 3000) -> None:
    """Serve Dagster on this machine only, with the inbox sensor and the schedule running. Ctrl-C stops it."""
    from finnote_pipeline.assets.serving import serve

    opened = open_home(home)
    raise typer.Exit(serve(opened, port, lambda url: typer.echo(f"Dagster: {url}\nInbox:   {opened.inbox}")))


def register(app: typer.Typer) -> None:
    app.command()(ui)
