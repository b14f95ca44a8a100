"""finnote ingest"""

from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import print_problem
from finnote_pipeline.pipeline.typed import read_code, read_date

_MOST_SKIPPED_NAMED = 20


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Reports (PDF, PNG, JPEG, TIFF), folders and ZIP files.")],
    home: HomeOption = None,
    company_code: Annotated[str | None, typer.Option(help="The stock code, for an excerpt that lacks it.")] = None,
    period_end: Annotated[str | None, typer.Option(help="The period's last day, likewise: 2024-12-31.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Reports at a time. Default: one for each core.")] = None,
) -> None:
    """Read reports, check their sums and publish their facts. Work that is already done is not done again."""
    from finnote_pipeline.cli.running import run_and_summarize
    from finnote_pipeline.model.profile import Overrides
    from finnote_pipeline.pipeline.batch import Batch

    overrides = Overrides(
        read_code(company_code) if company_code else None, read_date(period_end) if period_end else None
    )
    batch = Batch(open_home(home))
    batch.add_paths(paths, overrides)
    for path, why in list(batch.skipped.items())[:_MOST_SKIPPED_NAMED]:
        print_problem(path, f"skipped: {why}")
    if (more := len(batch.skipped) - _MOST_SKIPPED_NAMED) > 0:
        typer.echo(f"{more} more were skipped", err=True)
    run_and_summarize(batch, workers)


def register(app: typer.Typer) -> None:
    app.command()(ingest)
