"""Running on several machines, with the cluster extra: the workers' Celery app, and the launcher that feeds them."""

import os
import warnings

import dagster as dg
from dagster._core.launcher import CheckRunHealthResult, WorkerStatus
from dagster_celery.config import DEFAULT_CONFIG
from dagster_celery.launcher import CeleryRunLauncher
from dagster_celery.make_app import make_app
from dagster_celery.tags import DAGSTER_CELERY_TASK_ID_TAG
from dagster_celery.tasks import create_execute_job_task

_ANSWER_SECONDS = 10

# Dagster's launcher registers the same task again for each run.
warnings.filterwarnings("ignore", message="Task name 'execute_job' is already registered")

_broker = os.environ["FINNOTE_REDIS_URL"]
app = make_app({"broker": _broker, "backend": _broker, "config_source": DEFAULT_CONFIG})
app.conf.worker_disable_prefetch = True  # a worker that dies would take the next report's task with it
create_execute_job_task(app)


class RunLauncher(CeleryRunLauncher):
    """Dagster's launcher believes a task's last recorded state, which for a dead machine is "started" for ever."""

    def check_run_worker_health(self, run: dg.DagsterRun) -> CheckRunHealthResult:
        health = super().check_run_worker_health(run)
        task_id = run.tags[DAGSTER_CELERY_TASK_ID_TAG]
        info = self.celery.AsyncResult(task_id).info
        if health.status != WorkerStatus.RUNNING or not isinstance(info, dict):
            return health
        worker = info["hostname"]
        answers = self.celery.control.inspect([worker], timeout=_ANSWER_SECONDS, limit=1).query_task(task_id) or {}
        if answers.get(worker):
            return health
        return CheckRunHealthResult(WorkerStatus.FAILED, f"Worker {worker} does not answer for this run.")
