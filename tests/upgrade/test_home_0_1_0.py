"""A home that the first release wrote stays whole. make_home_0_1_0.py says what is in it."""

import tarfile
from pathlib import Path

import pymupdf
import pytest
from homes import column, finnote, invoke, rows

from finnote_pipeline.assets.instance import open_instance

NUMBERS = """
SELECT file_name, company_id, f.page, raw_text, value, f.period_end, f.reason
FROM stored_facts f JOIN reports USING (report_id) WHERE file_name IN ('qinghe.pdf', 'baishi.pdf') ORDER BY ALL
"""


@pytest.fixture
def old_home(home):
    with tarfile.open(Path(__file__).with_name("home-0.1.0.tar.xz")) as archive:
        archive.extractall(home.root, filter="data")
    return home


def contents(home):
    own = "SELECT rating, raw_text FROM rated_facts JOIN reports USING (report_id) WHERE file_name = 'qinghe.pdf'"
    aliases = "SELECT alias, company_id FROM companies WHERE added_by = 'user'"
    return rows(home, NUMBERS), sorted(rows(home, own)), rows(home, aliases)


def history(home):
    with open_instance(home) as instance:
        return {(run.run_id, len(instance.all_logs(run.run_id))) for run in instance.get_runs()}


def test_it_is_whole_after_publish_ingest_and_rebuild(old_home, tmp_path):
    before, runs = contents(old_home), history(old_home)
    assert column(old_home, "SELECT schema_version FROM schema_info") == [1]
    assert column(old_home, "SELECT company_id FROM reports ORDER BY 1") == ["09998", "609999"]
    assert len(runs) == 2 and all(events for _, events in runs) and all(before)
    for command in (["status"], ["review"], ["export", "609001", "--out", tmp_path / "facts.csv"]):
        assert invoke(old_home, *command).exit_code == 0

    (report_id,) = column(old_home, "SELECT report_id FROM reports WHERE file_name = 'qinghe.pdf'")
    with pymupdf.open(old_home.store.pdf(report_id)) as document:
        document.save(tmp_path / "copy.pdf")
    for command in (["publish"], ["ingest", tmp_path / "copy.pdf"], ["rebuild"]):
        result = finnote(*command, "--home", old_home.root)
        assert result.returncode == 0, result.stderr
        assert contents(old_home) == before, command
        assert ("the primary report of 609999" in result.stderr) == (command[0] == "ingest")
    assert runs < history(old_home)
    assert column(old_home, "SELECT count(*) FROM quarantined_facts WHERE reason LIKE 'rejected by Lin%'") == [2]
    assert column(old_home, "SELECT count(*) FROM facts WHERE scale IS NULL") == [0]


def test_it_is_exported_before_anything_upgrades_it(old_home, tmp_path):
    for name in ("model.xlsx", "tables.md"):
        assert invoke(old_home, "export", "609001", "--out", tmp_path / name).exit_code == 0
    assert column(old_home, "SELECT schema_version FROM schema_info") == [1]


def test_its_records_load_into_a_new_warehouse(old_home):
    numbers = "SELECT fact_id, value, check_status, reason FROM stored_facts ORDER BY ALL"
    before = rows(old_home, numbers)
    old_home.warehouse.unlink()
    assert invoke(old_home, "publish").exit_code == 0
    assert rows(old_home, numbers) == before
