"""Close runs whose process has died. Dagster would show them as running for ever, and hold up its queue."""

import socket
from datetime import UTC, datetime, timedelta

import dagster as dg
import psutil

from finnote_pipeline.assets.jobs import ingest_report, publish_warehouse

PARTITION_TAG = "dagster/partition"
_PROCESS_TAG = "finnote/process"
_ABANDONED_TAG = "finnote/abandoned"
_RUNNING = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_UNFINISHED = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED, *_RUNNING]
_TIME_TO_START = timedelta(minutes=5)
_TIME_TO_RESUME = timedelta(hours=1)  # after which an abandoned report is left to the schedule


def process_tag() -> dict[str, str]:
    return {_PROCESS_TAG: f"{socket.gethostname()} {psutil.Process().pid}"}


def claim_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    if not process_tag().items() <= run.tags.items():
        instance.add_run_tags(run.run_id, process_tag())


def close_abandoned_runs(instance: dg.DagsterInstance, patience: timedelta = _TIME_TO_START) -> None:
    """Fail the runs of this machine whose process is gone, and those that no process has claimed in time."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=[dg.DagsterRunStatus.NOT_STARTED, *_RUNNING])):
        run = record.dagster_run
        host, _, pid = run.tags.get(_PROCESS_TAG, "").rpartition(" ")
        is_retry_not_begun = run.parent_run_id and run.status != dg.DagsterRunStatus.STARTED  # it has its parent's tags
        if host and not is_retry_not_begun:
            is_abandoned = host == socket.gethostname() and not _is_alive(int(pid))
        else:
            waited = datetime.now(UTC) - record.update_timestamp.replace(tzinfo=UTC)
            is_abandoned = waited >= patience and _should_have_been_claimed(instance, run)
        if is_abandoned:
            instance.add_run_tags(run.run_id, {_ABANDONED_TAG: "true"})
            instance.report_run_failed(run, "The run's process has died.")


def _should_have_been_claimed(instance: dg.DagsterInstance, run: dg.DagsterRun) -> bool:
    if not isinstance(instance.run_launcher, dg.DefaultRunLauncher):  # a cluster's runs wait in its broker
        return False
    is_ours = run.job_name in (ingest_report.name, publish_warehouse.name)
    return is_ours or run.status == dg.DagsterRunStatus.STARTING


def _is_alive(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def abandoned_partitions(instance: dg.DagsterInstance) -> set[str]:
    """Those whose latest run was closed a short while ago."""
    lately = dg.RunsFilter(tags={_ABANDONED_TAG: "true"}, updated_after=datetime.now(UTC) - _TIME_TO_RESUME)
    return {
        partition
        for run in instance.get_runs(lately)
        if (partition := run.tags.get(PARTITION_TAG))
        and instance.get_run_ids(dg.RunsFilter(tags={PARTITION_TAG: partition}), limit=1) == [run.run_id]
    }


def unfinished_runs(instance: dg.DagsterInstance, limit: int | None = None) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED), limit=limit))
