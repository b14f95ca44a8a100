"""finnote report"""

from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.export import ForceOption
from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.errors import FinnoteError


def report(
    name: Annotated[str, typer.Argument(metavar="REPORT", help="A report's id or file name, or its stock code.")],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Default: finnote-NAME.html, in this folder.")] = None,
    force: ForceOption = False,
    home: HomeOption = None,
) -> None:
    """Write one self-contained HTML page: coverage, charts, failed sums, and each table beside its page."""
    from finnote_pipeline.outputs.files import replacing, safe_name
    from finnote_pipeline.outputs.html_report import write_report
    from finnote_pipeline.outputs.library import Library
    from finnote_pipeline.outputs.selecting import select_reports
    from finnote_pipeline.pages.opening import open_report
    from finnote_pipeline.pipeline.finding import find_report

    opened = open_home(home)
    library = Library(opened)
    with library.catalog() as db:
        chosen, *others = found = select_reports(db, [name])
    if others:
        listed = ", ".join(f"{each.file_name} ({each.report_id})" for each in found[:5])
        raise FinnoteError(f"'{name}' stands for {len(found)} reports; name one, such as {listed}")
    path = out or Path(f"finnote-{safe_name(Path(chosen.file_name).stem)}.html")
    with open_report(find_report(opened, chosen.report_id).pdf()) as document, replacing(path, force) as scratch:
        write_report(library.report(chosen.report_id), document, scratch)
    typer.echo(f"Wrote {path}")


def register(app: typer.Typer) -> None:
    app.command()(report)
