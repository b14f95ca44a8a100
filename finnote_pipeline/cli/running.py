"""Run a batch with progress on the terminal, and end with what came of each report."""

import gc
import os
import time
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import typer

from finnote_pipeline.cli.printing import as_text, print_problem, print_rows

if TYPE_CHECKING:
    from finnote_pipeline.pipeline.batch import Batch, Runner
    from finnote_pipeline.pipeline.report import StoredReport
    from finnote_pipeline.pipeline.workers import Done, Note
    from finnote_pipeline.storage.home import Home
    from finnote_pipeline.storage.store import Outcome

_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")
_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 30  # between lines about a long report, where there is no terminal to redraw


class _Display:
    """Bars on a terminal; in a log, a line for each report and now and then one for a slow one."""

    def __init__(self, total: int) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

        console = Console(stderr=True)
        self.is_terminal = console.is_terminal
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        # No thread redraws it, as workers are forked from this process.
        self.bars = Progress(
            *columns, console=console, auto_refresh=False, transient=True, disable=not self.is_terminal
        )
        self.overall = self.bars.add_task("reports", total=total)
        self.rows = {"": self.overall}
        self.total, self.finished, self.shown_at = total, 0, time.monotonic()

    def watch(self, report: "StoredReport", event: "Note | Done") -> None:
        from finnote_pipeline.pipeline.workers import Done

        name = as_text(report.registration.file_name)
        if report.report_id not in self.rows:
            self.rows[report.report_id] = self.bars.add_task(name, total=None)
        if isinstance(event, Done):
            self.finished += 1
            self.bars.remove_task(self.rows.pop(report.report_id))
            self.bars.advance(self.overall)
            self._show(f"[{self.finished}/{self.total}] {'a report failed' if event.error else name}", at_once=True)
        else:
            stage, done, pages = event.content
            counts = {"completed": done, "total": pages} if pages else {}
            self.bars.update(self.rows[report.report_id], description=f"{name}: {stage}", **counts)
            self._show(f"{name}: page {done} of {pages}" if pages else f"{name}: {stage}", at_once=False)

    def _show(self, line: str, *, at_once: bool) -> None:
        if at_once or time.monotonic() - self.shown_at > (_REDRAW_SECONDS if self.is_terminal else _LOG_SECONDS):
            self.shown_at = time.monotonic()
            self.bars.refresh() if self.is_terminal else typer.echo(line, err=True)


def make_runner(home: "Home", workers: int | None) -> "Runner":
    for variable in _THREAD_POOLS:  # each worker has a core to itself
        os.environ.setdefault(variable, "1")
    gc.disable()  # it would take a quarter of the import's time
    try:
        from finnote_pipeline.assets.runner import run_reports
    finally:
        gc.freeze()  # or it would search all that was imported at once
        gc.enable()
    return partial(run_reports, home, workers=workers or home.settings.workers)


def run_and_summarize(batch: "Batch", workers: int | None) -> None:
    if stale := batch.stale():
        display = _Display(len(stale))
        with display.bars:
            batch.run(stale, make_runner(batch.home, workers), display.watch)
    problems: list[tuple[object, str]] = list(batch.refused)
    outcomes = []
    for report in batch.reports.values():
        name, outcome = report.registration.file_name, report.outcome()
        if report.report_id in batch.errors:
            problems.append((name, batch.errors[report.report_id]))
        elif outcome and not outcome.blocked:
            outcomes.append((name, outcome))
        elif outcome:
            problems.append((name, f"blocked: {outcome.blocked}{_unread(outcome, '; ')}"))
        else:
            problems.append((name, "changed during the run; ingest it again"))
    try:
        batch.publish()
        _print_outcomes(batch, outcomes)
    finally:
        for subject, message in problems:
            print_problem(subject, message)
    if problems:
        raise typer.Exit(1)


def _print_outcomes(batch: "Batch", outcomes: list[tuple[str, "Outcome"]]) -> None:
    if outcomes:
        rows = [(name, o.pages, o.tables, o.published, o.checked, o.quarantined) for name, o in outcomes]
        print_rows(["report", "pages", "tables", "published", "checked", "quarantined"], rows)
    for name, outcome in outcomes:
        if outcome.unread:
            typer.echo(as_text(_unread(outcome, f"{name}: ")))
    for path, report in batch.copies:
        if report.outcome():
            typer.echo(as_text(f"{path.name}: the same bytes as {report.registration.file_name}"))
    if outcomes:
        typer.echo(f"Warehouse: {batch.home.warehouse}")


def _unread(outcome: "Outcome", lead: str) -> str:
    by_reason: dict[str, list[int]] = {}
    for page in outcome.unread:
        by_reason.setdefault(page.reason, []).append(page.number)
    parts = [f"{'pages' if pages[1:] else 'page'} {_ranges(pages)} ({reason})" for reason, pages in by_reason.items()]
    return f"{lead}could not read {', '.join(parts)}" if parts else ""


def _ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
