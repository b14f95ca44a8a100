"""finnote demo"""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.ingest import ingest
from finnote_pipeline.cli.query import sql

_QUERIES = (
    "SELECT row_path[-1] AS age, period_end, value, unit, check_status, page FROM facts "
    "WHERE note = '应收账款' AND NOT is_comparative ORDER BY page, row_index",
    "SELECT note, row_path[-1] AS item, raw_text, reason FROM quarantined_facts ORDER BY page, row_index",
)


def demo(home: Annotated[Path, typer.Option(help="A folder for the demo's own home.")] = Path("demo-home")) -> None:
    """Draw a small made-up report, ingest it, and query its facts."""
    from finnote_pipeline.demo import draw_report

    ingest([draw_report(home / "made-up-report.pdf", brief=False)], home)
    for query in _QUERIES:
        typer.echo(f'\n$ finnote sql --home {home} "{query}"')
        sql(query, home)
    typer.echo("\nTo trace its numbers to their pages and mend its misprint in a browser, run:")
    typer.echo(f"{_command()} browse --home {shlex.quote(str(home))}")


def _command() -> str:
    """`make demo` runs one that is not on the PATH."""
    is_elsewhere = Path(sys.argv[0]).stem == "finnote" and shutil.which("finnote") != sys.argv[0]
    return shlex.quote(sys.argv[0]) if is_elsewhere else "finnote"


def register(app: typer.Typer) -> None:
    app.command()(demo)
