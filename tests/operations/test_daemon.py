"""`finnote ui` for real: the daemon, the web server, and a browser."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import dagster as dg
import psutil
import pytest
from homes import column, command, finnote
from jobs import last_check, shown_for
from servers import chromium, free_port, is_listening, serving, until

from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.assets.partitions import add_partitions
from finnote_pipeline.assets.runs import unfinished_runs
from finnote_pipeline.demo import draw_report
from finnote_pipeline.pipeline.intake import register

pytestmark = pytest.mark.slow
NEVER = "0 0 29 2 *"


def ui(home, port, schedule):
    environment = os.environ | {"FINNOTE_SCHEDULE": schedule, "FINNOTE_INBOX_QUIET_SECONDS": "1"}
    return serving(command("ui", "--port", port), home.scratch("ui.log"), port, environment)


def outcomes(instance, tags):
    """Each finished run's status, by its report's name."""
    runs = instance.get_runs(dg.RunsFilter(tags=tags))
    finished = (run for run in runs if run.is_finished and "dagster/partition" in run.tags)
    return {run.tags["dagster/partition"].split(".")[0]: run.status.value for run in finished}


def test_the_sensor_the_schedule_and_two_ingests_at_once(home, tmp_path):
    register(home, draw_report(tmp_path / "missed.pdf", code="609001"))
    by_hand = [draw_report(tmp_path / f"by-hand-{code}.pdf", code=code) for code in ("609002", "609003")]
    port = free_port()
    with ui(home, port, "* * * * *") as server, open_instance(home) as instance:
        draw_report(home.inbox / "dropped.pdf", code="609004")
        until(lambda: outcomes(instance, {"dagster/sensor_name": "inbox"}) or outcomes(instance, {}).get("dropped"))
        shutil.copy(by_hand[0], home.inbox)
        ingests = [subprocess.Popen(command("ingest", *files, "--workers", 1)) for files in (by_hand, by_hand[::-1])]
        assert [ingest.wait() for ingest in ingests] == [0, 0]
        until(lambda: "missed" in outcomes(instance, {"dagster/schedule_name": "catch_up"}))
        until(lambda: not unfinished_runs(instance))
        assert {run.status.value for run in instance.get_runs()} == {"SUCCESS"}

        family = psutil.Process(server.pid).children(recursive=True)
        sockets = [s for s in psutil.net_connections() if s.pid in {member.pid for member in family}]
        assert {address.ip for s in sockets for address in (s.laddr, s.raddr) if address} == {"127.0.0.1"}
    assert column(home, "SELECT company_code FROM reports ORDER BY 1") == ["609001", "609002", "609003", "609004"]
    assert len(set(column(home, "SELECT count(*) FROM facts GROUP BY report_id"))) == 1


def family_of(server):
    return [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]


def frozen_family_of(server):
    """A run that is starting forks at any moment, and a process born after the listing would outlive the kill."""
    frozen = []
    while moving := [member for member in family_of(server) if member not in frozen]:
        for member in moving:
            with suppress(psutil.NoSuchProcess):
                member.suspend()
        until(lambda: all(is_gone(member) or member.status() == psutil.STATUS_STOPPED for member in moving), pause=0.05)
        frozen += moving
    return frozen


def is_gone(process):
    """A process shows as a zombie once its first thread has ended, but its port listens until the last one has."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def test_a_report_whose_run_was_starting_when_all_was_killed_is_ingested_after_a_restart(home, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "own-assets.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.search("```python\n(.*?)```", manual, re.S)[1], encoding="utf-8")
    monkeypatch.setenv("FINNOTE_ASSETS", str(tmp_path / "mine.py"))
    draw_report(home.inbox / "dropped.pdf")
    port, starting = free_port(), dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTING])
    with open_instance(home) as instance:
        with ui(home, port, NEVER) as server:
            (stuck,) = until(lambda: instance.get_runs(starting), pause=0.1)
            for member in (killed := frozen_family_of(server)):
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        until(lambda: all(map(is_gone, killed)) and not is_listening(port))
        with ui(home, port, NEVER) as server:
            assert instance.get_run_by_id(stuck.run_id).status == dg.DagsterRunStatus.FAILURE
            second = finnote("ui", "--port", free_port())
            assert (second.returncode, second.stdout, len(second.stderr.splitlines())) == (1, "", 1)
            until(lambda: instance.get_latest_materialization_event(dg.AssetKey("largest_facts")))
            assert shown_for(instance, "warehouse")["reports"] == 1
            until(lambda: not unfinished_runs(instance))

            family = family_of(server)
            server.kill()
            until(lambda: all(map(is_gone, family)))
            assert not is_listening(port)


@pytest.fixture
def browser(tmp_path):
    with chromium(tmp_path) as driver:
        driver.implicitly_wait(90)
        yield driver


def click(browser, label):
    path = f"(//button[not(@disabled)][starts-with(normalize-space(), '{label}')])[last()]"
    browser.execute_script("arguments[0].click()", browser.find_element("xpath", path))


def test_one_bad_report_fails_alone_in_a_backfill_launched_in_the_browser(home, tmp_path, browser):
    files = [draw_report(tmp_path / f"青禾农机_{year}_年报.pdf", year=year) for year in (2023, 2024)]
    files.insert(1, tmp_path / "cut_short.pdf")
    files[1].write_bytes(files[0].read_bytes()[:-3000])
    registrations, port = [register(home, file) for file in files], free_port()
    with ui(home, port, NEVER), open_instance(home) as instance:
        add_partitions(instance, registrations)
        browser.get(f"http://127.0.0.1:{port}/asset-groups")
        try:
            click(browser, "Materialize all")
            click(browser, "All")
            click(browser, "Launch backfill")
            (backfill,) = until(lambda: instance.get_backfills())
        finally:
            browser.save_screenshot(tmp_path / "launch.png")
        tags = {"dagster/backfill": backfill.backfill_id}
        until(lambda: len(outcomes(instance, tags)) == len(files))
        assert outcomes(instance, tags) == {
            "青禾农机_2023_年报": "SUCCESS",
            "cut_short": "FAILURE",
            "青禾农机_2024_年报": "SUCCESS",
        }
        succeeded = dg.RunsFilter(tags=tags, statuses=[dg.DagsterRunStatus.SUCCESS])
        until(lambda: any(dg.AssetKey("warehouse") in run.asset_selection for run in instance.get_runs(succeeded)))
        until(lambda: shown_for(instance, "warehouse")["reports"] == 2)
        until(lambda: "digest" in shown_for(instance, "refused_files"))
        browser.get(f"http://127.0.0.1:{port}/assets/refused_files?view=checks")
        browser.find_element("xpath", "//*[contains(text(), 'cut_short.pdf')]")
        browser.save_screenshot(tmp_path / "refused.png")
        browser.get(f"http://127.0.0.1:{port}/assets/normalized_facts?view=checks")
        click(browser, "Execute all")
        until(lambda: any(run.asset_check_selection and not run.asset_selection for run in instance.get_runs()))
        until(lambda: not unfinished_runs(instance))
        assert last_check(instance, "normalized_facts", "totals").metadata["reports"].value == 2
        partition = registrations[-1].partition
        browser.get(f"http://127.0.0.1:{port}/assets/published_facts?view=partitions&partition={partition}")
        browser.find_element("xpath", "//*[text() = 'checked_share']")
        browser.save_screenshot(tmp_path / "dagster.png")
    assert column(home, "SELECT year(period_end) FROM reports ORDER BY 1") == [2023, 2024]
