"""finnote status, publish, rebuild, remove and alias"""

from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError


def status(home: HomeOption = None) -> None:
    """List every report, and each file that the inbox holds back, with its state and the reason."""
    from finnote_pipeline.pipeline.inventory import states

    print_rows(["report_id", "file_name", "state", "detail"], states(open_home(home)))


def publish(home: HomeOption = None) -> None:
    """Load the reports that wait in the store into the warehouse. A damaged record is made again."""
    from finnote_pipeline.cli.running import run_and_summarize
    from finnote_pipeline.pipeline.batch import Batch
    from finnote_pipeline.pipeline.finding import find_report
    from finnote_pipeline.storage.warehouse.publish import publish, waiting_records

    opened = open_home(home)
    damaged = [report_id for report_id, record in waiting_records(opened).items() if not opened.store.is_whole(record)]
    typer.echo(f"Reports published: {publish(opened)}")
    if damaged:
        run_and_summarize(Batch(opened, {report_id: find_report(opened, report_id) for report_id in damaged}), None)


def rebuild(home: HomeOption = None) -> None:
    """Rebuild the warehouse from the stored stages, running those that are stale. Your own tables stay."""
    from finnote_pipeline.cli.running import run_and_summarize
    from finnote_pipeline.pipeline.batch import Batch
    from finnote_pipeline.pipeline.finding import all_reports
    from finnote_pipeline.pipeline.inventory import lost_reports
    from finnote_pipeline.pipeline.report import PDF_IS_GONE

    opened = open_home(home)
    reports = {report.report_id: report for report in all_reports(opened)}
    if not reports:
        raise FinnoteError(f"no report is stored in {opened.store.root}")
    lost = lost_reports(opened, [report.registration for report in reports.values()])
    refused = [(Path(registration.file_name), PDF_IS_GONE) for registration in lost]
    run_and_summarize(Batch(opened, reports, reloads=True, refused=refused), None)


def remove(
    reports: Annotated[list[str], typer.Argument(help="File names, or report ids (8 characters will do).")],
    home: HomeOption = None,
) -> None:
    """Take reports out of the warehouse, and delete their stored copies and stages. Review decisions stay."""
    from finnote_pipeline.assets.instance import open_instance
    from finnote_pipeline.assets.partitions import drop_partitions
    from finnote_pipeline.pipeline.finding import find_registration
    from finnote_pipeline.pipeline.inventory import lost_reports
    from finnote_pipeline.storage.warehouse.publish import remove

    opened = open_home(home)
    known = opened.store.registrations()
    known += lost_reports(opened, known)
    found = [find_registration(opened, name, known) for name in reports]
    remove(opened, [registration.report_id for registration in found])
    with open_instance(opened) as instance:
        drop_partitions(instance, found)
    for registration in found:
        typer.echo(f"Removed {as_text(registration.file_name)}")


def alias(
    name: Annotated[str, typer.Argument(help="A stock code or a company name.")],
    company_id: Annotated[str, typer.Argument(help="The company that it stands for: its code, name or alias.")],
    home: HomeOption = None,
) -> None:
    """Treat a former name, or the code of a second listing, as a company that the warehouse knows."""
    from finnote_pipeline.storage.warehouse.publish import add_alias

    typer.echo(as_text(f"{name} now stands for {add_alias(open_home(home), name, company_id)}"))


def register(app: typer.Typer) -> None:
    for command in (status, publish, rebuild, remove, alias):
        app.command()(command)
