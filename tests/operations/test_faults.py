"""Whatever happens to an ingest, the warehouse opens, holds whole reports only, keeps what people put in it, and a
rerun completes the job."""

import os
import random
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from homes import analyst, column, invoke, rows

from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.assets.runs import close_abandoned_runs, unfinished_runs
from finnote_pipeline.demo import draw_report
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.reading import connect
from finnote_pipeline.storage.warehouse.schema import record_tables

if sys.platform != "linux":
    pytest.skip("uses Linux's process groups and limits", allow_module_level=True)

import sabotage


def contents(home):
    """A digest of each report's rows in each table."""
    tables = record_tables().keys() - {"stored_reports"}
    digests = [f"SELECT report_id, '{name}', count(*), sum(hash({name})) FROM {name} GROUP BY 1" for name in tables]
    digests.append("SELECT report_id, record, 1, 1 FROM stored_reports")
    by_report = {}
    for report_id, *digest in rows(home, " UNION ALL ".join(digests)):
        by_report.setdefault(report_id, set()).add(tuple(digest))
    return by_report


class Scene:
    """A home with one report, a review decision and an analyst's table, and two more reports to ingest."""

    def __init__(self, folder):
        self.reports, self.start = folder / "reports", Home.open(folder / "start")
        draw_report(self.reports / "first.pdf", code="609001")
        assert self.ingest(self.start)[0] == 0
        (fact_id,) = column(self.start, "SELECT fact_id FROM quarantined_facts WHERE raw_text = '3,150,000.00'")
        decided = invoke(self.start, "review", "accept", fact_id, "--reason", "confirmed with the issuer")
        assert decided.exit_code == 0, decided.output
        with connect(self.start.warehouse, read_only=False) as db:
            db.execute("CREATE TABLE watchlist AS SELECT '609001' AS code")
        for code in ("609002", "609003"):
            draw_report(self.reports / f"{code}.pdf", code=code)
        finished = self.copy(folder / "finished")
        assert self.ingest(finished)[0] == 0
        self.whole = contents(finished)

    def copy(self, root):
        return Home.open(shutil.copytree(self.start.root, root))

    def ingest(self, home, *fault):
        return sabotage.run("ingest", self.reports, "--home", home.root, "--workers", 2, fault=fault)

    def assert_sound(self, home):
        assert all(digests == self.whole[report_id] for report_id, digests in contents(home).items())
        assert column(home, "FROM watchlist") == ["609001"]
        assert column(home, "SELECT raw_text FROM facts WHERE check_status = 'accepted'") == ["3,150,000.00"]

    def assert_a_rerun_completes(self, home):
        self.assert_sound(home)
        code, printed = self.ingest(home)
        assert code == 0, printed
        self.assert_sound(home)
        assert contents(home).keys() == self.whole.keys()


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    with mock.patch.dict(os.environ):
        return Scene(tmp_path_factory.mktemp("scene"))


@pytest.mark.parametrize("kills", [2, pytest.param(50, marks=pytest.mark.exhaustive)])
def test_killing_the_ingest_at_random_moments(scene, tmp_path, kills):
    chance, moments = random.Random(kills), Counter()
    for attempt in range(10 * kills):
        home = scene.copy(tmp_path / str(attempt))
        in_the_swap = (str(home.scratch("warehouse.duckdb")), 2, chance.uniform(0, 0.15))
        anywhere = (str(home.root), chance.randint(1, 350), chance.uniform(0, 0.02))
        code, _ = scene.ingest(home, sabotage.kill, *(anywhere if attempt % 3 else in_the_swap))
        if code == -signal.SIGKILL:  # else the moment came after the end
            swapping = home.scratch("warehouse.duckdb").exists()
            moments["in the swap" if swapping else f"with {len(home.store.records())} of 3 records"] += 1
            scene.assert_a_rerun_completes(home)
            with open_instance(home) as instance:
                close_abandoned_runs(instance)  # as the sensors do
                assert not unfinished_runs(instance)
        shutil.rmtree(home.root)
        if moments.total() == kills:
            break
    print(moments)
    assert moments.total() == kills
    assert kills < 50 or moments["in the swap"] >= 5


def assert_refused_in_plain_words(code, printed):
    assert code == 1 and "Traceback" not in printed, printed
    assert any(words in printed.lower() for words in ("no space", "too large", "disk")), printed


def test_a_warehouse_that_cannot_be_written(scene, tmp_path):
    home = scene.copy(tmp_path / "home")
    assert_refused_in_plain_words(*scene.ingest(home, sabotage.cap_files, home.warehouse.stat().st_size - 1))
    scene.assert_a_rerun_completes(home)


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("may not mount a small disk")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.mark.exhaustive
@pytest.mark.parametrize("free_kilobytes", [0, 40, 100, 200, 400, 800, 1600, 3200, 6400])
def test_a_full_disk(scene, small_disk, free_kilobytes):
    home, filler = scene.copy(small_disk / "home"), small_disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - 1024 * free_kilobytes))
    assert_refused_in_plain_words(*scene.ingest(home))
    scene.assert_sound(home)
    filler.unlink()
    scene.assert_a_rerun_completes(home)


def test_two_ingests_at_once_under_a_reader(scene, tmp_path):
    home = scene.copy(tmp_path / "home")
    with analyst(home, read_only=True) as (ask, _), ThreadPoolExecutor() as pool:
        assert [code for code, _ in pool.map(scene.ingest, [home, home])] == [0, 0]
        assert ask("SELECT count(*) FROM reports") == "[(1,)]"
    assert contents(home) == scene.whole


def test_an_ingest_under_a_writer(scene, tmp_path):
    home = scene.copy(tmp_path / "home")
    with analyst(home, read_only=False, first="CREATE TABLE notes AS SELECT 1"):
        code, printed = scene.ingest(home)
    assert code == 1 and "finnote publish" in printed.splitlines()[-1]
    scene.assert_a_rerun_completes(home)
    assert column(home, "FROM notes") == [1]
