import re
from collections import Counter
from pathlib import Path

import dagster as dg
import pytest
from homes import column, extraction, rows, store_report
from jobs import LAST, run, scheduled, shown_for

from finnote_pipeline.assets.build import build_definitions
from finnote_pipeline.assets.jobs import TOTALS
from finnote_pipeline.demo import draw_report
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.graph import OUTPUT_TYPES
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Store

MANUAL = Path(__file__).parents[2] / "docs" / "own-assets.md"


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
        "refused_files": set(),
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
    assert shown_for(instance, "warehouse")["facts_published"] == published and "warehouse" not in shown
    assert shown["tables"] >= 4 and "货币资金" in shown["preview"] and r"| 86450327\.93 |" in shown["preview"]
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


@pytest.fixture
def traffic(monkeypatch):
    """How often each stage's output is decoded, and written."""
    decoded, written, load, save = Counter(), Counter(), Store.load_output, Store.save_output

    def counted_load(store, path, kind):
        decoded.update([path.stem] if path.exists() else [])
        return load(store, path, kind)

    def counted_save(store, path, output):
        written.update([path.stem])
        save(store, path, output)

    monkeypatch.setattr(Store, "load_output", counted_load)
    monkeypatch.setattr(Store, "save_output", counted_save)
    return decoded, written


def test_data_passes_through_the_store_and_none_is_decoded_or_written_twice(home, defs, instance, tmp_path, traffic):
    home.settings.publisher = False
    report = StoredReport(home, register(home, draw_report(tmp_path / "demo.pdf")))
    each_once = Counter(OUTPUT_TYPES.keys())
    result = run(defs, instance, report)
    assert traffic == ({}, each_once)
    assert run(defs, instance, report).success
    assert traffic == (each_once, each_once)

    assert result.output_for_node("normalized_facts") == report.extraction()
    for stage in OUTPUT_TYPES.keys() - {"totals"} | {"published_facts"}:
        shown = shown_for(instance, stage)
        assert shown["dagster/column_schema"].columns and shown["preview"].count("\n") > 1, stage
    witnesses = shown_for(instance, "report_profile")["witnesses"]
    assert re.search(r"\| company\\_code \| 609999 \| \w+ \| 1 \|", witnesses), witnesses


def test_the_documented_asset_reads_a_reports_facts(home, instance, tmp_path, monkeypatch):
    source = re.search("```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]
    assert len(source.splitlines()) <= 10
    over_all = "@dg.asset\ndef counts(published_facts: dict): return sorted(map(len, published_facts.values()))"
    (tmp_path / "mine.py").write_text(f"{source}\n{over_all}", encoding="utf-8")
    monkeypatch.setenv("FINNOTE_ASSETS", str(tmp_path / "mine.py"))
    defs, report = build_definitions(Home.open(home.root)), store_report(home)
    instance.add_dynamic_partitions("reports", [report.registration.partition])
    job = defs.resolve_implicit_global_asset_job_def()
    largest = job.execute_in_process(
        None, instance, report.registration.partition, asset_selection=[dg.AssetKey("largest_facts")]
    )
    assert largest.output_for_node("largest_facts")["raw_text"].to_list() == ["3.30", "2.20", "1.10"]
    assert job.execute_in_process(None, instance, asset_selection=[dg.AssetKey("counts")]).output_for_node(
        "counts"
    ) == [3]

    (tmp_path / "mine.py").write_text("import dagstre")
    with pytest.raises(FinnoteError, match="mine.py: ModuleNotFoundError"):
        build_definitions(Home.open(home.root))


def test_a_run_lets_the_pages_go_and_a_later_asset_still_gets_them(home, instance, tmp_path, monkeypatch):
    source = """import dagster as dg
from finnote_pipeline.assets.partitions import reports

@dg.asset(partitions_def=reports)
def counted(parsed_pages, table_regions): return len(parsed_pages.pages)"""
    (tmp_path / "mine.py").write_text(source)
    monkeypatch.setenv("FINNOTE_ASSETS", str(tmp_path / "mine.py"))
    partition = register(home, draw_report(tmp_path / "demo.pdf")).partition
    instance.add_dynamic_partitions("reports", [partition])
    job = build_definitions(Home.open(home.root)).resolve_implicit_global_asset_job_def()
    assets = [dg.AssetKey(name) for name in ("parsed_pages", "table_regions", "counted")]
    result = job.execute_in_process(None, instance, partition, asset_selection=assets)
    assert (result.output_for_node("parsed_pages").pages, result.output_for_node("counted")) == ([], 3)


def test_the_check_without_a_partition_judges_every_report(home, defs, instance):
    for name, extracted in {"sound.pdf": extraction(), "unsound.pdf": extraction(period_end=None)}.items():
        store_report(home, name, extracted).commit()
    store_report(home, "not_yet_run.pdf")
    partition = find_report(home, "sound.pdf").registration.partition
    instance.add_dynamic_partitions("reports", [partition])
    instance.report_runless_asset_event(dg.AssetMaterialization(TOTALS.asset_key, partition=partition))
    job = defs.resolve_implicit_global_asset_job_def().get_subset(asset_selection=set(), asset_check_selection={TOTALS})
    (check,) = job.execute_in_process(instance=instance).get_asset_check_evaluations()
    assert not check.passed and "unsound" in check.metadata["which_reports"].value
    assert [check.metadata[name].value for name in ("reports", "stale_reports", "failed_sums")] == [2, 1, 2]
