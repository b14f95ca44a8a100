"""finnote status, publish, rebuild, remove and alias"""

from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError


def status(home: HomeOption = None) -> None:
    """List every report: published, blocked, failed, stale, or waiting to be published."""
    from finnote_pipeline.pipeline.report import all_reports
    from finnote_pipeline.storage.warehouse.publish import loaded_records

    opened = open_home(home)
    records, loaded = opened.store.records(), loaded_records(opened) or {}
    rows = []
    for report in all_reports(opened):
        stale, outcome, failure = report.stale_stages(records), report.outcome(), report.failure()
        if stale or not outcome:
            state = ("failed", failure.reason) if failure else ("stale", ", ".join(stale))
        elif outcome.blocked:
            state = "blocked", outcome.blocked
        else:
            counts = f"{outcome.published} facts, {outcome.checked} checked, {outcome.quarantined} quarantined"
            state = "published" if loaded.get(report.report_id) == report.record else "waiting", counts
        rows.append((report.report_id, report.registration.file_name, *state))
    print_rows(["report_id", "file_name", "state", "detail"], rows)


def publish(home: HomeOption = None) -> None:
    """Load the reports that wait in the store into the warehouse."""
    from finnote_pipeline.storage.warehouse.publish import publish

    typer.echo(f"Reports published: {publish(open_home(home))}")


def rebuild(home: HomeOption = None) -> None:
    """Rebuild the warehouse from the stored stages, running those that are stale. Your own tables stay."""
    from finnote_pipeline.cli.running import run_and_summarize
    from finnote_pipeline.pipeline.batch import Batch
    from finnote_pipeline.pipeline.report import all_reports

    opened = open_home(home)
    reports = {report.report_id: report for report in all_reports(opened)}
    if not reports:
        raise FinnoteError(f"no report is stored in {opened.store.root}")
    run_and_summarize(Batch(opened, reports, reloads=True), None)


def remove(
    reports: Annotated[list[str], typer.Argument(help="File names or report ids.")], home: HomeOption = None
) -> None:
    """Take reports out of the warehouse, and delete their stored copies and stages. Review decisions stay."""
    from finnote_pipeline.assets.instance import open_instance
    from finnote_pipeline.assets.partitions import drop_partitions
    from finnote_pipeline.pipeline.report import find_report
    from finnote_pipeline.storage.warehouse.publish import remove

    opened = open_home(home)
    found = [find_report(opened, name).registration for name in reports]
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
