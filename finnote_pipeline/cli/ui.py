"""finnote ui"""

import os
import signal
import subprocess
import sys
from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home

_LOOPBACK = "127.0.0.1"


def ui(home: HomeOption = None, port: Annotated[int, typer.Option(min=1, max=65535)] = 3000) -> None:
    """Serve Dagster on this machine only, with the inbox sensor and the schedule running. Ctrl-C stops it."""
    from finnote_pipeline.assets.instance import open_instance

    opened = open_home(home)
    opened.inbox.mkdir(parents=True, exist_ok=True)
    open_instance(opened).dispose()
    typer.echo(f"Dagster: http://{_LOOPBACK}:{port}\nInbox:   {opened.inbox}")
    command = [
        sys.executable,
        "-W",
        "ignore:Function `dev_command`",
        "-m",
        "dagster",
        "dev",
        "--host",
        _LOOPBACK,
        "--port",
        str(port),
    ]
    command += ["--module-name", "finnote_pipeline.assets.definitions", "--log-level", "warning"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with it ignored
    os.chdir(opened.dagster)
    if os.name == "nt":
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)


def register(app: typer.Typer) -> None:
    app.command()(ui)
