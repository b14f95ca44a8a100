"""`finnote ingest`'s way of running the job: one run for each report, in workers that import once."""

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import dagster as dg
from dagster._core.errors import DagsterAssetCheckFailedError

from finnote_pipeline.assets.build import build_definitions
from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.assets.jobs import QUIET, TOTALS, ingest_report, stale_assets
from finnote_pipeline.assets.partitions import add_partitions
from finnote_pipeline.assets.runs import close_abandoned_runs, process_tag
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.pipeline.workers import Done, Note, Notify, can_fork, run_tasks
from finnote_pipeline.storage.home import Home

Task = tuple[str, list[str]]  # a partition and its stale stages


def run_reports(home: Home, stale: list[tuple[StoredReport, list[str]]], workers: int) -> Iterator[Note | Done]:
    """Run each report's stale stages. An event's task is the report's partition and those stages."""
    with open_instance(home) as instance:
        close_abandoned_runs(instance)
        add_partitions(instance, (report.registration for report, _ in stale))
    if forks := can_fork():
        _import_stages()
    tasks = [(report.registration.partition, stages) for report, stages in stale]
    try:
        yield from run_tasks(tasks, workers, partial(_start_worker, home.root), forks=forks)
    finally:
        with suppress(OSError), open_instance(home) as instance:  # on a full disk, the next ingest closes them
            close_abandoned_runs(instance)


def _import_stages() -> None:
    gc.disable()
    for module in ("pipeline.stages", "gate.judge", "gate.data_docs", "storage.warehouse.record"):
        import_module(f"finnote_pipeline.{module}")
    gc.freeze()
    gc.enable()


def _start_worker(root: Path, notify: Notify) -> Callable[[Task], None]:
    _import_stages()
    home = Home.open(root)
    home.settings.publisher = False  # the parent publishes, several reports at a time
    job = build_definitions(home, notify).resolve_job_def(ingest_report.name)
    return partial(_run, job, open_instance(home))


def _run(job: dg.JobDefinition, instance: dg.DagsterInstance, task: Task) -> None:
    partition, stages = task
    if assets := stale_assets(stages):
        job = job.get_subset(asset_selection=set(assets), asset_check_selection={TOTALS})
    try:
        job.execute_in_process(QUIET, instance, partition_key=partition, tags=process_tag())
    except (DagsterAssetCheckFailedError, dg.Failure):
        pass  # blocked, as its record says
    finally:
        gc.collect()
