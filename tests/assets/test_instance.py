import socket

import dagster as dg
import pytest
from filelock import FileLock
from homes import invoke
from servers import free_port

from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.storage.home import Home

EVENT = dg.AssetMaterialization("warehouse")
FIRST_RELEASE = """\
# Edited by hand.
run_storage:
  module: finnote_pipeline.assets.storage
  class: RunStorage
  config: {base_dir: {env: DAGSTER_HOME}}
event_log_storage:
  class: "EventLogStorage"  # keep this
  module: finnote_pipeline.assets.storage
  config: {base_dir: {env: DAGSTER_HOME}}
concurrency: {runs: {max_concurrent_runs: 7}}
"""


def test_the_first_releases_settings_are_migrated_with_the_users_edits_and_the_history(home, instance):
    instance.report_runless_asset_event(EVENT)
    settings = home.dagster / "dagster.yaml"
    settings.write_text(FIRST_RELEASE, newline="\r\n")
    with open_instance(home) as migrated:
        assert migrated.get_latest_materialization_event(EVENT.asset_key)
    kept = [line for line in FIRST_RELEASE.splitlines() if "module" not in line and "class" not in line]
    assert set(kept) < set(settings.read_text().splitlines()) and "# keep this" in settings.read_text()
    assert "finnote_pipeline" not in settings.read_text()


@pytest.mark.parametrize("name", ["what?", "50%20c", "h*"])
def test_the_history_stays_inside_a_home_of_any_name(tmp_path, name):
    home = Home.open(tmp_path / name)
    with open_instance(home) as instance:
        instance.report_runless_asset_event(EVENT)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    with open_instance(Home.open(home.root.rename(tmp_path / "plain"))) as instance:
        assert instance.get_latest_materialization_event(EVENT.asset_key)


def assert_refused(result, cause):
    (line,) = result.output.splitlines()
    assert result.exit_code == 1 and cause in line and "http" not in line


def test_the_ui_refuses_a_taken_port(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(invoke(home, "ui", "--port", taken.getsockname()[1]), "in use; give another --port")


def test_the_ui_refuses_a_home_that_is_served(home):
    with FileLock(home.scratch("ui.lock")):
        assert_refused(invoke(home, "ui", "--port", free_port()), "another `finnote ui`")


@pytest.mark.parametrize(
    ("variable", "value"),
    [("FINNOTE_SCHEDULE", "every hour"), ("FINNOTE_STORE", "memory://a"), ("FINNOTE_ASSETS", "absent.py")],
)
def test_the_ui_refuses_a_setting_that_it_cannot_serve(home, variable, value):
    assert_refused(invoke(home, "ui", "--port", free_port(), env={variable: value}), variable)
