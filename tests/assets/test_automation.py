import os
from datetime import timedelta

import dagster as dg
from homes import column, invoke, store_report
from jobs import LAST, last_check, previewed, run, sensed, shown_for

from finnote_pipeline.assets.jobs import TOTALS
from finnote_pipeline.assets.runs import close_abandoned_runs, process_tag
from finnote_pipeline.demo import draw_report
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.storage.warehouse import publish as publishing


def test_a_preview_of_the_inbox_uses_up_no_file(home, defs, instance):
    home.settings.inbox_quiet_seconds = 0.001
    draw_report(home.inbox / "青禾 2024|年报.pdf")
    first = sensed(defs, instance, "inbox")
    assert first.run_requests == []
    assert len(previewed(defs, instance, "inbox", first.cursor).run_requests) == 1
    assert instance.get_dynamic_partitions("reports") == []
    real = sensed(defs, instance, "inbox", first.cursor)
    (request,) = real.run_requests
    assert request.partition_key.startswith("青禾_2024_年报.")
    assert real.dynamic_partitions_requests[0].partition_keys == [request.partition_key]
    assert sensed(defs, instance, "inbox", real.cursor).run_requests == []


def test_each_refusal_is_in_plain_view_until_its_file_is_gone(home, defs, instance):
    home.settings.inbox_quiet_seconds = 0.0001
    home.inbox.mkdir()
    causes = {"minutes.docx": "not named as a PDF", "empty.pdf": "the file is empty", "page.pdf": "not a PDF"}
    for name in causes:
        (home.inbox / name).write_text("" if name == "empty.pdf" else "<html>Not Found</html>")
    tick = sensed(defs, instance, "inbox", sensed(defs, instance, "inbox").cursor)
    result = run(defs, instance, find_report(home, "page.pdf"))
    assert result.get_step_failure_events()[0].event_specific_data.error.message.count("page.pdf: not a PDF") == 1
    assert "not a PDF" in instance.get_run_by_id(result.run_id).tags["finnote/refused"]

    sensed(defs, instance, "inbox", tick.cursor)
    assert previewed(defs, instance, "inbox", tick.cursor).asset_events == []
    check, status = last_check(instance, "refused_files", "none_refused"), invoke(home, "status").output.splitlines()
    assert not check.passed
    for name, cause in causes.items():
        assert f"{name}: {cause}" in check.description.replace("\\", "")
        assert any(name in line and cause in line for line in status)

    for name in causes:
        (home.inbox / name).unlink()
    assert invoke(home, "remove", "page.pdf").exit_code == 0
    sensed(defs, instance, "inbox", tick.cursor)
    assert last_check(instance, "refused_files", "none_refused").passed


def test_the_publisher_loads_what_runs_leave_beside_a_large_warehouse(home, defs, instance, monkeypatch):
    assert run(defs, instance, store_report(home, "first.pdf"), LAST).success
    assert sensed(defs, instance, "publisher").run_requests == []
    monkeypatch.setattr(publishing, "_CHEAP_TO_COPY", home.warehouse.stat().st_size - 1)
    assert run(defs, instance, store_report(home, "second.pdf"), LAST).success
    assert shown_for(instance, "warehouse")["reports"] == len(column(home, "FROM reports")) == 1
    assert len(sensed(defs, instance, "publisher").run_requests) == 1
    result = defs.resolve_job_def("publish_warehouse").execute_in_process(instance=instance)
    assert shown_for(instance, "warehouse")["facts_published"] == 6
    assert result.get_asset_check_evaluations()[0].passed
    tick = sensed(defs, instance, "publisher")
    assert tick.run_requests == tick.asset_events == []

    store_report(home, "by_a_script.pdf").republish()
    sensed(defs, instance, "publisher")
    assert shown_for(instance, "warehouse")["reports"] == 3


def test_a_decision_and_a_removal_are_events(home, defs, instance, tmp_path):
    assert invoke(home, "ingest", draw_report(tmp_path / "demo.pdf")).exit_code == 0
    before = shown_for(instance, "published_facts")
    assert shown_for(instance, "warehouse")["facts_quarantined"] == before["quarantined"] > 0
    assert not last_check(instance, *TOTALS.asset_key.path, TOTALS.name).passed

    (total,) = column(home, "SELECT fact_id FROM quarantined_facts WHERE raw_text = '4,534,377.61'")
    decided = invoke(home, "review", "correct", total, "--value", "4,354,377.61", "--reason", "transposed")
    assert decided.exit_code == 0, decided.output
    facts = before["facts"] + before["quarantined"]
    assert (
        shown_for(instance, "published_facts")["facts"] == shown_for(instance, "warehouse")["facts_published"] == facts
    )
    assert last_check(instance, *TOTALS.asset_key.path, TOTALS.name).passed

    assert invoke(home, "review", "correct", "demo.pdf", "--company-code", "609001", "--reason", "new").exit_code == 0
    assert "609001" in shown_for(instance, "report_profile")["preview"]
    assert invoke(home, "remove", "demo.pdf").exit_code == 0
    assert shown_for(instance, "warehouse")["reports"] == 0


def test_a_run_whose_process_died_is_closed(defs, instance):
    ((tag, mine),) = process_tag().items()
    job = defs.resolve_job_def("publish_warehouse")
    owners = (mine, mine.replace(str(os.getpid()), "999999999"), "elsewhere 999999999")
    runs = [instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED, tags={tag: o}) for o in owners]
    close_abandoned_runs(instance)
    assert [instance.get_run_by_id(run.run_id).is_failure for run in runs] == [False, True, False]


def test_a_run_that_never_started_is_closed_and_its_report_is_run_once_more(home, defs, instance):
    report = store_report(home)
    instance.add_dynamic_partitions("reports", [report.registration.partition])
    tags = {"dagster/partition": report.registration.partition}
    job = defs.resolve_job_def("ingest_report")
    starting = instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTING, tags=tags)
    assert sensed(defs, instance, "inbox").run_requests == []
    close_abandoned_runs(instance, patience=timedelta(0))
    assert instance.get_run_by_id(starting.run_id).is_failure
    (request,) = sensed(defs, instance, "inbox").run_requests
    assert request.partition_key == report.registration.partition
    instance.create_run_for_job(job, status=dg.DagsterRunStatus.FAILURE, tags=tags)
    assert sensed(defs, instance, "inbox").run_requests == []
