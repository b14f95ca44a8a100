from datetime import date

import pytest
from msgspec.structs import replace

from finnote_pipeline.demo import draw_report
from finnote_pipeline.errors import FinnoteError, UnreadableReportError
from finnote_pipeline.model.profile import Overrides
from finnote_pipeline.pipeline import stages
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.graph import INPUTS
from finnote_pipeline.pipeline.intake import find_files, register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.pipeline.versions import stage_versions

ALL = list(INPUTS)


@pytest.fixture
def report(home, tmp_path):
    return StoredReport(home, register(home, draw_report(tmp_path / "demo.pdf")))


def test_a_new_version_makes_only_what_lies_downstream_stale(home, report):
    assert report.stale_stages({}) == ALL
    report.commit()
    records, versions = home.store.records(), stage_versions(home.expectations)
    assert report.stale_stages(records) == []
    for index, stage in enumerate(ALL[:-1]):
        assert StoredReport(home, report.registration, versions | {stage: "new"}).stale_stages(records) == ALL[index:]
    overridden = replace(report.registration, overrides=Overrides("600001"))
    assert StoredReport(home, overridden).stale_stages(records) == ALL[3:]
    home.store.write(home.store.decisions(report.report_id), b"\n")
    assert StoredReport(home, report.registration).stale_stages(records) == ["totals", "published_facts"]


def test_stored_stages_give_the_same_facts_without_the_parser_and_replace_older_ones(home, report, monkeypatch):
    facts = report.extraction().facts
    monkeypatch.delattr(stages, "parse")
    for stage in ALL[1:6]:
        later = StoredReport(home, report.registration, stage_versions(home.expectations) | {stage: "new"})
        assert later.extraction().facts == facts
    assert len(list(home.store.stages(report.report_id).iterdir())) == 6


def test_a_damaged_stage_is_made_again(home, report):
    tables = report.tables()
    (stored,) = home.store.stages(report.report_id).glob("structured_tables.*")
    stored.write_bytes(stored.read_bytes()[:100])
    assert StoredReport(home, report.registration).tables() == tables


def test_a_failing_report_is_given_up_after_three_attempts_until_something_changes(home, report, monkeypatch):
    monkeypatch.setattr(stages, "structure_tables", lambda document: 1 / 0)
    for given_up in (False, False, True):
        with pytest.raises(ZeroDivisionError):
            report.tables()
        assert report.is_given_up() is given_up
    assert "ZeroDivisionError" in report.failure().reason
    mended = stage_versions(home.expectations) | {"structured_tables": "new"}
    assert not StoredReport(home, report.registration, mended).is_given_up()


def test_the_same_bytes_are_one_report_and_keep_their_overrides(home, tmp_path):
    for name in ("first.pdf", "second.pdf"):
        (tmp_path / name).write_text("same")
    first = register(home, tmp_path / "first.pdf", Overrides("600001"))
    second = register(home, tmp_path / "second.pdf", Overrides(period_end=date(2024, 6, 30)))
    assert second == replace(first, proposed=Overrides("600001", date(2024, 6, 30)))
    assert home.store.registrations() == [second]
    for name in ("first", "first.pdf", first.partition, first.report_id, first.report_id[:8]):
        assert find_report(home, name).report_id == first.report_id
    with pytest.raises(FinnoteError, match="no report 'second'"):
        find_report(home, "second")


def test_a_file_over_the_byte_limit_is_refused_unread(home, tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(home.settings.max_bytes + 1)
    with pytest.raises(UnreadableReportError, match="FINNOTE_MAX_BYTES"):
        register(home, tmp_path / "huge.pdf")


def test_a_folder_yields_its_reports_but_not_the_homes_own_copies(home, report, tmp_path):
    for name in ("a/年报 2024.PDF", "a/scan.TIFF", "a/._fork.pdf", "a/notes.txt", ".trash/old.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in find_files(tmp_path, home)] == ["demo.pdf", "scan.TIFF", "年报 2024.PDF"]
