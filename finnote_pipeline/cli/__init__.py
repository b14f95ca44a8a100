"""The `finnote` command.

Each module here that has a `register(app)` adds its commands. They import heavy packages inside their functions, so
that `--help` stays quick.
"""

import pkgutil
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.messages import one_line

_FIRST_COMMANDS = ("ingest", "browse", "sql", "status", "ui")


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*_FIRST_COMMANDS, *sorted(self.commands.keys() - _FIRST_COMMANDS)]

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (FinnoteError, OSError) as error:
            typer.echo(f"finnote: {one_line(error)}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    cls=_Commands,
    help="Listed companies' report PDFs as checked, traceable facts in DuckDB.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for _found in pkgutil.iter_modules(__path__):
    _module = import_module(f"{__name__}.{_found.name}")
    if hasattr(_module, "register"):
        _module.register(app)
