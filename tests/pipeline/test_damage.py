"""What is missing or damaged in the store is made again. If it cannot be, the warehouse keeps what it had."""

import os
import shutil
from unittest import mock

import pytest
from homes import invoke, rows

from finnote_pipeline.demo import draw_report
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.pipeline.workers import run_tasks_here
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import publish

EVERY_FACT = "FROM stored_facts ORDER BY fact_id"


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with mock.patch.dict(os.environ):
        home = Home.open(tmp_path_factory.mktemp("filled"))
        for name, code in (("demo.pdf", "609999"), ("other.pdf", "609998")):
            StoredReport(home, register(home, draw_report(home.root / name, code))).commit()
        publish(home)
        return home.root, rows(home, EVERY_FACT)


@pytest.fixture
def report(filled, tmp_path, monkeypatch):
    """One of two published reports. Its runs take place in this process, which has the imports already."""
    from finnote_pipeline.assets import runner

    monkeypatch.setattr(runner, "run_tasks", lambda tasks, count, start, forks: run_tasks_here(tasks, start))
    monkeypatch.setattr(runner, "_start_worker", runner._start)
    return find_report(Home.open(shutil.copytree(filled[0], tmp_path / "home")), "demo.pdf")


def stored(report, pattern):
    (path,) = report.store.root.glob(pattern.replace("ID", report.report_id))
    return path


def change_a_digit(path):
    assert b"41,806,250.00" in (data := path.read_bytes())
    path.write_bytes(data.replace(b"41,806,250.00", b"91,806,250.00"))


def status_of(report):
    return next(line for line in invoke(report.home, "status").output.splitlines() if report.report_id in line)


def test_rebuild_makes_again_what_is_missing_or_damaged(report, filled):
    stored(report, "records/ID.*/stored_facts.parquet").unlink()
    stored(report, "stages/ID/normalized_facts.*").unlink()
    change_a_digit(stored(report, "stages/ID/structured_tables.*"))
    stored(find_report(report.home, "other.pdf"), "records/ID.*.json").write_text("{")
    result = invoke(report.home, "rebuild")
    assert result.exit_code == 0, result.output
    assert rows(report.home, EVERY_FACT) == filled[1]
    assert report.stale_stages(report.store.records(), verifies=True) == []


def test_publish_makes_a_damaged_record_again(report, filled):
    report.home.warehouse.unlink()
    stored(report, "records/ID.*/cells.parquet").write_bytes(b"torn")
    assert " stale " in status_of(report)
    assert invoke(report.home, "publish").exit_code == 0
    assert rows(report.home, EVERY_FACT) == filled[1]


def test_what_cannot_be_made_again_fails_and_keeps_its_rows_until_the_file_comes_back(report, filled):
    stored(report, "records/ID.*/stored_facts.parquet").unlink()
    shutil.rmtree(report.store.stages(report.report_id))
    report.store.pdf(report.report_id).write_text("overwritten")
    result = invoke(report.home, "rebuild")
    assert result.exit_code == 1 and "demo.pdf: its stored copy is missing or damaged" in result.stderr
    assert rows(report.home, EVERY_FACT) == filled[1]
    assert " failed " in status_of(report)
    assert invoke(report.home, "ingest", report.home.root / "demo.pdf").exit_code == 0
    assert " published " in status_of(report)


@pytest.mark.parametrize(("lost", "state", "rebuild_fails"), [("ID.pdf", "published", False), ("ID.*", "lost", True)])
def test_a_report_whose_file_is_gone_is_listed_and_can_be_removed(report, filled, lost, state, rebuild_fails):
    for path in (report.store.root / "reports").glob(lost.replace("ID", report.report_id)):
        path.unlink()
    assert status_of(report).split()[1:3] == ["demo.pdf", state] and "stored copy is missing" in status_of(report)
    assert invoke(report.home, "rebuild").exit_code == rebuild_fails
    assert rows(report.home, EVERY_FACT) == filled[1]
    assert invoke(report.home, "remove", "demo.pdf").exit_code == 0
    assert rows(report.home, "SELECT file_name FROM reports") == [("other.pdf",)]
    assert not list(report.store.root.rglob(f"{report.report_id}*"))


def test_a_short_prefix_removes_nothing(report, filled):
    for length in (1, 6):
        result = invoke(report.home, "remove", "other.pdf", report.report_id[:length])
        assert result.exit_code == 1 and "at least 8 characters" in result.stderr
    assert rows(report.home, EVERY_FACT) == filled[1]
