"""finnote browse"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.web.background import Background, Upload

if TYPE_CHECKING:
    from finnote_pipeline.pipeline.report import StoredReport
    from finnote_pipeline.pipeline.workers import Done, Note


def browse(home: HomeOption = None, port: Annotated[int, typer.Option(min=1, max=65535)] = 8400) -> None:
    """See companies, trace any number to its page, and review, in a browser on this machine. Ctrl-C stops it."""
    from finnote_pipeline.web.app import serve
    from finnote_pipeline.web.site import Site

    opened = open_home(home)
    site = Site(opened, Background(opened.root, _ingest, _publish))
    serve(site, port, lambda url: typer.echo(f"Open {url} to browse {opened.root}. Ctrl-C stops it."))


def _publish(root: Path, report_ids: list[str], tell: Callable[[Upload], None]) -> None:
    from finnote_pipeline.pipeline.report import publish_changes

    if (home := open_home(root)).settings.publisher:
        publish_changes(home, report_ids)


def _ingest(root: Path, report_ids: list[str], tell: Callable[[Upload], None]) -> None:
    """As `finnote ingest` does, for files that are registered."""
    from finnote_pipeline.cli.running import make_runner
    from finnote_pipeline.pipeline.batch import Batch
    from finnote_pipeline.pipeline.finding import find_report
    from finnote_pipeline.pipeline.graph import INPUTS
    from finnote_pipeline.pipeline.workers import Note

    def watch(report: "StoredReport", event: "Note | Done") -> None:
        stage, done, pages = event.content if isinstance(event, Note) else ("published_facts", 0, 0)
        share = (list(INPUTS).index(stage) + done / max(pages, 1)) / len(INPUTS)
        detail = f"page {done} of {pages}" if pages else stage.replace("_", " ")
        tell(Upload(report.report_id, report.registration.file_name, "reading", detail, share))

    home = open_home(root)
    batch = Batch(home, {report_id: find_report(home, report_id) for report_id in report_ids})
    if stale := batch.stale():
        batch.run(stale, make_runner(home, None), watch)
    batch.publish()
    for report_id, report in batch.reports.items():
        name, outcome = report.registration.file_name, report.outcome()
        if report_id in batch.errors or outcome is None:
            tell(Upload(report_id, name, "failed", batch.errors.get(report_id, "it changed during the run")))
        elif outcome.blocked:
            tell(Upload(report_id, name, "blocked", outcome.blocked))
        else:
            tell(
                Upload(
                    report_id,
                    name,
                    "published",
                    f"{outcome.published:,} numbers, and {outcome.quarantined:,} quarantined",
                )
            )


def register(app: typer.Typer) -> None:
    app.command()(browse)
