"""Close runs whose process has died. Dagster would show them as running for ever, and hold up its queue."""

import socket

import dagster as dg
import psutil

PARTITION_TAG = "dagster/partition"
_PROCESS_TAG = "finnote/process"
_RUNNING = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_UNFINISHED = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED, *_RUNNING]


def process_tag() -> dict[str, str]:
    return {_PROCESS_TAG: f"{socket.gethostname()} {psutil.Process().pid}"}


def claim_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    if not process_tag().items() <= run.tags.items():
        instance.add_run_tags(run.run_id, process_tag())


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.NOT_STARTED, *_RUNNING])):
        host, _, pid = run.tags.get(_PROCESS_TAG, "").rpartition(" ")
        is_retry_not_begun = run.parent_run_id and run.status != dg.DagsterRunStatus.STARTED  # it has its parent's tags
        if host == socket.gethostname() and not is_retry_not_begun and not _is_alive(int(pid)):
            instance.report_run_failed(run, "The run's process has died.")


def _is_alive(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def unfinished_runs(instance: dg.DagsterInstance, limit: int | None = None) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED), limit=limit))
