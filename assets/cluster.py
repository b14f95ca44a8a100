"""Running on several machines, with the cluster extra: the workers' Celery app, and the launcher that feeds them."""

import os
import warnings
from typing import Any

import dagster as dg
from celery.exceptions import WorkerLostError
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

    def check_run_worker_health(self, run: dg.DagsterRun) -> Any:
        task = self.celery.AsyncResult(run.tags[DAGSTER_CELERY_TASK_ID_TAG])
        if task.state == "STARTED" and isinstance(info := task.info, dict):
            worker = info["hostname"]
            answers = self.celery.control.inspect([worker], timeout=_ANSWER_SECONDS, limit=1).query_task(task.id) or {}
            if not answers.get(worker):  # Celery keeps a success that came in meanwhile
                self.celery.backend.mark_as_failure(task.id, WorkerLostError(f"{worker} does not answer for this run"))
        return super().check_run_worker_health(run)
