"""finnote show"""

from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.export import ForceOption
from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text


def show(
    fact_id: Annotated[str, typer.Argument(help="From `finnote ask`, `finnote review` or the fact_id column.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Default: finnote-FACT_ID.png, in this folder.")
    ] = None,
    force: ForceOption = False,
    home: HomeOption = None,
) -> None:
    """Draw a fact's page: its cell in blue, sums that hold in green, and sums that fail in red."""
    from finnote_pipeline.outputs.files import replacing, safe_name
    from finnote_pipeline.outputs.page_images import draw_provenance, load_provenance
    from finnote_pipeline.pages.opening import open_report
    from finnote_pipeline.pipeline.finding import find_report
    from finnote_pipeline.storage.warehouse.schema import connect_upgraded

    opened = open_home(home)
    with connect_upgraded(opened.warehouse) as db:
        provenance = load_provenance(db, fact_id)
    fact = provenance.fact
    report = find_report(opened, fact.report_id)
    path = out or Path(f"finnote-{safe_name(fact.fact_id)}.png")
    with open_report(report.pdf()) as document, replacing(path, force or not out) as scratch:
        draw_provenance(document, provenance, scratch)
    lines = [
        f"{fact.amount} ({fact.status}{f': {fact.reason}' if fact.reason else ''})",
        f"{fact.path}, {fact.period}, {fact.scope}",
        f"Printed as {fact.raw_text} on page {fact.page} of {report.registration.file_name}",
        *([f"  {check.verdict}" for check in provenance.checks] or ["  It is in no sum."]),
        *filter(None, [fact.evidence]),
        f"Wrote {path}",
    ]
    typer.echo("\n".join(map(as_text, lines)))


def register(app: typer.Typer) -> None:
    app.command()(show)
