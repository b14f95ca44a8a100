"""How commands run the job: one run for each report, in workers that import once."""

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy.exc import SQLAlchemyError

from finnote_pipeline.assets.events import record_warehouse
from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.assets.jobs import QUIET, TOTALS, ingest_report, stale_assets
from finnote_pipeline.assets.partitions import add_partitions
from finnote_pipeline.assets.reports import report_assets, totals
from finnote_pipeline.assets.resources import report_resources
from finnote_pipeline.assets.runs import close_abandoned_runs, process_tag
from finnote_pipeline.assets.sqlite import share_between_engines
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.batch import Stale
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.graph import INPUTS
from finnote_pipeline.pipeline.lazy_imports import import_on_first_use
from finnote_pipeline.pipeline.report import Progress, StoredReport
from finnote_pipeline.pipeline.versions import stage_versions
from finnote_pipeline.pipeline.workers import Done, Note, Notify, can_fork, run_tasks, run_tasks_here
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import report_id_of
from finnote_pipeline.storage.warehouse.reading import WarehouseBusyError

Task = tuple[str, list[str]]  # a partition and its stale stages


def run_reports(home: Home, stale: list[Stale], workers: int) -> Iterator[Note | Done]:
    with open_instance(home) as instance:
        close_abandoned_runs(instance)
        add_partitions(instance, (report.registration for report, _ in stale))
    if forks := can_fork():
        _import_stages()
    tasks = [(report.registration.partition, stages) for report, stages in stale]
    try:
        if home.store.is_in_memory:
            yield from run_tasks_here(tasks, partial(_start, home.root))
        else:
            yield from run_tasks(tasks, workers, partial(_start_worker, home.root), forks=forks)
    finally:
        with suppress(OSError), open_instance(home) as instance:  # on a full disk, the next ingest closes them
            close_abandoned_runs(instance)


def record_change(home: Home, report_id: str | None) -> None:
    """Tell Dagster of a swap of the warehouse, or of a report that a command has published again."""
    try:
        with open_instance(home) as instance, suppress(WarehouseBusyError):  # the publisher sensor then records it
            if report_id:
                _record_report(instance, find_report(home, report_id))
            else:
                record_warehouse(instance, home)
    except SQLAlchemyError as error:
        raise FinnoteError(
            f"the change is made, but is not in Dagster's history: {str(error).splitlines()[0]}"
        ) from error


def _record_report(instance: dg.DagsterInstance, report: StoredReport) -> None:
    """Run the assets of which Dagster shows an older output. They find the new ones in the store."""
    partition = report.registration.partition

    def is_behind(stage: str) -> bool:
        of_report = dg.AssetRecordsFilter(dg.AssetKey(stage), asset_partitions=[partition])
        shown = (record.asset_materialization for record in instance.fetch_materializations(of_report, 1).records)
        return any(last and (last.tags or {}).get("dagster/data_version") != report.keys[stage] for last in shown)

    add_partitions(instance, [report.registration])
    stages = [stage for stage in INPUTS if stage == "published_facts" or is_behind(stage)]
    with suppress(FinnoteError):  # the run shows it
        _run(report.home, _job(report.home.root), instance, (partition, stages))


def _import_stages() -> None:
    gc.disable()
    import_on_first_use("altair", "scipy.stats")  # a third of Great Expectations' import, and only for statistics
    for module in ("pipeline.stages", "gate.judge", "gate.data_docs", "storage.warehouse.record"):
        import_module(f"finnote_pipeline.{module}")
    gc.freeze()
    gc.enable()


def _start_worker(root: Path, notify: Notify) -> Callable[[Task], None]:
    _import_stages()
    share_between_engines()
    run = _start(root, notify)

    def run_afresh(task: Task) -> None:
        gc.collect()  # the last report's outputs
        gc.freeze()  # what is left is caches, which need not be searched again
        run(task)

    return run_afresh


def _start(root: Path, notify: Notify) -> Callable[[Task], None]:
    home = Home.open(root)
    instance: Any = open_instance(home)
    instance.has_dynamic_partition = cache(instance.has_dynamic_partition)  # a run asks this a hundred times
    return partial(_run, home, _job(root, notify), instance)


def _job(root: Path, progress: Progress | None = None) -> dg.JobDefinition:
    home = Home.open(root)
    home.settings.publisher = False  # the command publishes, several reports at a time
    definitions = dg.Definitions(
        assets=report_assets(stage_versions(home.expectations)),
        asset_checks=[totals],
        jobs=[ingest_report],
        resources=report_resources(home, progress),
    )
    return definitions.resolve_job_def(ingest_report.name)


def _run(home: Home, job: dg.JobDefinition, instance: dg.DagsterInstance, task: Task) -> None:
    partition, stages = task
    if assets := stale_assets(stages):
        job = job.get_subset(asset_selection=set(assets), asset_check_selection={TOTALS})
    try:
        job.execute_in_process(QUIET, instance, partition_key=partition, tags=process_tag())
    except dg.Failure as failure:
        raise FinnoteError(failure.metadata["cause"].value) from failure
    except dg.DagsterError:
        outcome = find_report(home, report_id_of(partition)).outcome()
        if not (outcome and outcome.blocked):  # the check has stopped the run, and the record says why
            raise
