import os

import dagster as dg
import pytest
from homes import column, extraction, rows, store_report

from finnote_pipeline.assets.build import build_definitions
from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.assets.partitions import add_partitions
from finnote_pipeline.assets.runs import close_abandoned_runs, process_tag
from finnote_pipeline.demo import draw_report
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport

LAST = [dg.AssetKey("published_facts")]


@pytest.fixture
def instance(home):
    with open_instance(home) as instance:
        yield instance


@pytest.fixture
def defs(home):
    return build_definitions(home)


def run(defs, instance, report, assets=None, checks=None):
    add_partitions(instance, [report.registration])
    job = defs.resolve_job_def("ingest_report")
    if assets:
        job = job.get_subset(asset_selection=set(assets), asset_check_selection=set(checks or ()))
    return job.execute_in_process(None, instance, report.registration.partition, raise_on_error=False)


def scheduled(defs, instance):
    context = dg.build_schedule_context(
        instance, repository_def=defs.get_repository_def(), resources={"home": defs.resources["home"]}
    )
    return defs.resolve_schedule_def("catch_up").evaluate_tick(context).run_requests


def sensed(defs, instance, name):
    context = dg.build_sensor_context(
        instance_ref=instance.get_ref(), definitions=defs, sensor_name=name, resources={"home": defs.resources["home"]}
    )
    return defs.resolve_sensor_def(name).evaluate_tick(context).run_requests


def test_the_asset_graph(defs):
    graph = defs.resolve_asset_graph()
    parents = {node.key.path[0]: {key.path[0] for key in node.parent_keys} for node in graph.asset_nodes}
    assert parents == {
        "report_pdf": set(),
        "parsed_pages": {"report_pdf"},
        "table_regions": {"parsed_pages"},
        "structured_tables": {"table_regions"},
        "report_profile": {"table_regions", "structured_tables"},
        "hidden_tables": {"table_regions", "structured_tables", "report_profile"},
        "normalized_facts": {"table_regions", "report_profile", "structured_tables", "hidden_tables"},
        "published_facts": {"normalized_facts"},
        "warehouse": {"published_facts"},
    }
    assert graph.get_check_spec(dg.AssetCheckKey(dg.AssetKey("normalized_facts"), "totals")).blocking


def test_a_run_shows_its_figures_and_names_the_failed_sum(home, defs, instance, tmp_path):
    result = run(defs, instance, StoredReport(home, register(home, draw_report(tmp_path / "demo.pdf"))))
    assert result.success
    shown = {
        name: entry.value
        for name, entry in result.asset_materializations_for_node("published_facts")[0].metadata.items()
    }
    ((published, checked),) = rows(home, "SELECT facts_published, facts_checked FROM reports")
    assert (shown["pages"], shown["facts"], shown["checked_share"]) == (3, published, round(checked / published, 4))
    assert shown["tables"] >= 4 and "货币资金" in shown["preview"]
    (check,) = result.get_asset_check_evaluations()
    assert (check.passed, check.severity) == (False, dg.AssetCheckSeverity.WARN)
    assert r"on page 3 is printed as 4\,534\,377\.61" in check.metadata["which_sums"].value
    assert "4,534,377.61" in (home.store.root / check.metadata["data_docs"].value / "sums.html").read_text("utf-8")


def test_the_last_asset_alone_does_not_get_round_the_gate(home, defs, instance):
    assert run(defs, instance, store_report(home, "sound.pdf"), LAST).success
    assert not run(defs, instance, store_report(home, "unsound.pdf", extraction(period_end=None)), LAST).success
    assert column(home, "SELECT fact_id FROM facts ORDER BY 1") == ["a", "b", "total"]
    assert column(home, "SELECT file_name FROM blocked_reports") == ["unsound.pdf"]


def test_the_check_stops_the_run_of_an_unsound_report(home, defs, instance):
    report = store_report(home, "unsound.pdf", extraction(period_end=None))
    (request,) = scheduled(defs, instance)
    result = run(defs, instance, report, request.asset_selection, request.asset_check_keys)
    assert not result.success and not result.get_asset_materialization_events()
    assert "period" in result.get_asset_check_evaluations()[0].description
    assert column(home, "SELECT file_name FROM blocked_reports") == ["unsound.pdf"]
    assert scheduled(defs, instance) == []


def test_the_schedule_runs_what_is_missing_or_stale_and_nothing_else(home, defs, instance, tmp_path):
    done = store_report(home, "done.pdf")
    done.republish()
    (tmp_path / "bad.pdf").write_text("no PDF")
    bad = StoredReport(home, register(home, tmp_path / "bad.pdf"))
    (request,) = scheduled(defs, instance)
    assert (request.partition_key, request.asset_selection) == (f"bad.{bad.report_id}", None)
    assert not run(defs, instance, bad).success
    assert scheduled(defs, instance) == []

    home.expectations.mkdir()
    (home.expectations / "sums.json").write_text('{"name": "sums", "expectations": []}')
    request = next(request for request in scheduled(defs, instance) if request.partition_key.startswith("done"))
    assert request.asset_selection == LAST
    assert run(defs, instance, done, request.asset_selection, request.asset_check_keys).success
    assert column(home, "SELECT count(*) FROM facts") == [6]


def test_the_sensor_makes_a_partition_that_a_person_can_recognize(home, defs, instance):
    home.settings.inbox_quiet_seconds = 0.001
    draw_report(home.inbox / "青禾 2024|年报.pdf")
    assert sensed(defs, instance, "inbox") == []
    (request,) = sensed(defs, instance, "inbox")
    assert request.partition_key.startswith("青禾_2024_年报.")
    assert instance.get_dynamic_partitions("reports") == [request.partition_key]


def test_the_publisher_loads_what_workers_leave(home, defs, instance):
    home.settings.publisher = False
    assert sensed(defs, instance, "publisher") == []
    assert run(defs, instance, store_report(home), LAST).success
    assert not home.warehouse.exists()
    assert len(sensed(defs, instance, "publisher")) == 1
    result = defs.resolve_job_def("publish_warehouse").execute_in_process(instance=instance)
    assert result.asset_materializations_for_node("warehouse")[0].metadata["facts_published"].value == 3
    assert result.get_asset_check_evaluations()[0].passed
    assert sensed(defs, instance, "publisher") == []


def test_a_run_whose_process_died_is_closed(defs, instance):
    ((tag, mine),) = process_tag().items()
    job = defs.resolve_job_def("publish_warehouse")
    owners = (mine, mine.replace(str(os.getpid()), "999999999"), "elsewhere 999999999")
    runs = [instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED, tags={tag: o}) for o in owners]
    close_abandoned_runs(instance)
    assert [instance.get_run_by_id(run.run_id).is_failure for run in runs] == [False, True, False]
