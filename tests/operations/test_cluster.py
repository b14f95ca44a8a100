"""deploy/cluster.sh for real: PostgreSQL, Redis and two Celery workers, one of which is killed."""

import os
import signal
import sys
import tempfile
from pathlib import Path

import dagster as dg
import psutil
import pymupdf
import pytest
from homes import finnote, rows
from servers import free_port, serving, until

from finnote_pipeline.demo import draw_report
from finnote_pipeline.storage.home import Home

pytestmark = pytest.mark.slow
SCRIPT = Path(__file__).parents[2] / "deploy" / "cluster.sh"
EVERY_FACT = "FROM stored_facts ORDER BY fact_id"


def draw_long_report(path, code):
    with pymupdf.open("pdf", draw_report(path, code).read_bytes()) as document:
        for _ in range(150):
            document.fullcopy_page(2)
        document.save(path, garbage=3, deflate=True)


@pytest.fixture
def root():
    """PostgreSQL may run as another user, who cannot enter pytest's folders."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def test_a_cluster_that_loses_a_worker_gives_the_same_facts_as_one_machine(home, root, tmp_path, monkeypatch):
    for code in ("609001", "609002", "609003", "609004"):
        draw_long_report(root / "publisher" / "inbox" / f"{code}.pdf", code)
    assert finnote("ingest", root / "publisher" / "inbox", "--workers", 1).returncode == 0
    expected = rows(home, EVERY_FACT)

    ports = {name: str(free_port()) for name in ("POSTGRES_PORT", "REDIS_PORT", "UI_PORT")}
    settings = {"PYTHON": sys.executable, "FINNOTE_SCHEDULE": "* * * * *", "FINNOTE_INBOX_QUIET_SECONDS": "1"}
    with serving([SCRIPT, root], tmp_path / "cluster.log", int(ports["UI_PORT"]), os.environ | ports | settings):
        for line in (root / "cluster.env").read_text().splitlines():
            monkeypatch.setenv(*line.removeprefix("export ").split("=", 1))
        publisher = Home.open()
        victim = psutil.Process(int((root / "logs" / "worker1.pid").read_text()))
        with dg.DagsterInstance.get() as instance:

            def run_in_mid_report():
                pids = {str(child.pid) for child in victim.children()}
                for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
                    begun = publisher.store.stages(run.tags.get("dagster/partition", "").split(".")[-1]).exists()
                    if begun and run.tags.get("finnote/process", "").rpartition(" ")[2] in pids:
                        return run
                return None

            lost = until(run_in_mid_report, pause=0.05)
            assert instance.run_launcher.check_run_worker_health(lost).status.value == "RUNNING"
            os.killpg(victim.pid, signal.SIGKILL)
            assert instance.run_launcher.check_run_worker_health(lost).status.value == "FAILED"
            until(lambda: publisher.warehouse.exists() and len(rows(publisher, "FROM reports")) == 4, seconds=400)
            assert instance.get_run_by_id(lost.run_id).is_failure
    assert rows(publisher, EVERY_FACT) == expected
    assert [path.parent.name for path in root.glob("*/warehouse.duckdb")] == ["publisher"]
