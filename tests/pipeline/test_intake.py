import shutil
import tarfile
import zipfile
from datetime import date

import pytest
from drawing import Report
from homes import column, finnote, invoke, rows
from msgspec.structs import replace

from finnote_pipeline.errors import ContradictionError
from finnote_pipeline.model.profile import Overrides
from finnote_pipeline.pipeline.batch import Batch
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.inbox import look_at_inbox
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport

IDENTITY = "SELECT company_code, period_end FROM reports"


def pdf(text):
    return b"%PDF-1.7\n" + text.encode() + b"\n%%EOF\n"


def zipped(path, members, method=zipfile.ZIP_STORED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def added(home, *paths):
    batch = Batch(home)
    batch.add_paths(paths, Overrides())
    stored = {report.registration.file_name: report.pdf().read_bytes() for report in batch.reports.values()}
    return stored, {path.name: why for path, why in batch.refused}, {path.name for path in batch.skipped}


@pytest.mark.parametrize("name", ["reports.zip", "download.pdf"])
def test_a_zip_is_read_as_a_folder(home, tmp_path, name):
    members = {"a/XXXX.pdf": pdf("a"), "../白石.PDF": pdf("b"), "list.xlsx": "x", "__MACOSX/._a.pdf": "x", "c.pdf": ""}
    path = zipped(tmp_path / "in" / name, members)
    path.write_bytes(path.read_bytes().replace(b"XXXX", "青禾".encode("gbk")))
    expected = {"青禾.pdf": pdf("a"), "白石.PDF": pdf("b")}
    assert added(home, path.parent) == (expected, {"c.pdf": "the file is empty"}, {"list.xlsx"})


def test_a_zip_in_the_inbox_is_read_too(home):
    zipped(home.inbox / "reports.zip", {"a.pdf": pdf("a"), "b.pdf": pdf("b")})
    look_at_inbox(home, 0)
    assert [each.file_name for each in look_at_inbox(home, 31).registered] == ["a.pdf", "b.pdf"]


def test_what_holds_several_files_never_passes_for_the_first(home, tmp_path):
    folder = tmp_path / "in"
    sound = zipped(folder / "cut.zip", {"a.pdf": pdf("a")}).read_bytes()
    (folder / "cut.zip").write_bytes(sound[:-10])
    (folder / "torn.zip").write_bytes(sound.replace(b"1.7", b"1.6"))
    zipped(folder / "large.zip", {"a.pdf": bytes(30_000), "b.pdf": bytes(30_000)}, zipfile.ZIP_DEFLATED)
    zipped(folder / "outer.zip", {"inner.zip": sound})
    zipped(folder / "word.pdf", {"[Content_Types].xml": "x", "word/media/logo.png": "x"})
    (folder / "joined.pdf").write_bytes(pdf("a") + pdf("b"))
    with tarfile.open(folder / "tar.pdf", "w") as archive:
        archive.add(folder / "joined.pdf", "a.pdf")
    home.settings.max_bytes = 50_000
    stored, refused, _ = added(home, folder)
    causes = {"cut.zip": "truncated", "a.pdf": "CRC", "large.zip": "once unpacked", "inner.zip": "unpack it"}
    causes |= {"word.pdf": "office", "joined.pdf": "joined", "tar.pdf": "unpack it"}
    assert not stored
    assert {name: cause for name, cause in causes.items() if cause in refused[name]} == causes


def test_linked_folders_are_followed_and_what_is_skipped_is_named(home, tmp_path):
    folder, elsewhere = tmp_path / "in", tmp_path / "elsewhere"
    (folder / ".old").mkdir(parents=True)
    elsewhere.mkdir()
    for name in ("letter.docx", ".DS_Store"):
        (folder / name).touch()
    assert "letter.docx: skipped" in invoke(home, "ingest", folder).stderr
    (elsewhere / "a.pdf").write_bytes(pdf("a"))
    (folder / "link").symlink_to(elsewhere)
    (elsewhere / "back").symlink_to(folder)
    assert added(home, folder) == ({"a.pdf": pdf("a")}, {}, {"letter.docx", ".old"})


def drawn(folder, *cover):
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告", *cover)
    report.new_page().lines("合并资产负债表", "2024年12月31日", "单位：元 币种：人民币")
    return report.table(["项目|期末余额", "货币资金|1,500.55"]).save(folder)


def test_an_override_that_fills_a_gap_is_kept(home, tmp_path):
    path = drawn(tmp_path)
    StoredReport(home, register(home, path, Overrides("609001"))).republish()
    again = StoredReport(home, register(home, shutil.copy(path, tmp_path / "copy.pdf")))
    assert again.stale_stages(home.store.records()) == []
    StoredReport(home, register(home, path, Overrides(period_end=date(2024, 12, 31)))).republish()
    assert rows(home, IDENTITY) == [("609001", date(2024, 12, 31))]


def test_a_refused_override_is_not_stored_and_changes_nothing(home, tmp_path):
    path = drawn(tmp_path, "股票代码：609999")
    before = register(home, path)
    StoredReport(home, before).republish()
    result = finnote("ingest", path, "--company-code", "609001", "--home", home.root)
    assert result.returncode == 1
    assert "report.pdf: --company-code says 609001, but the report prints 609999" in result.stderr
    assert find_report(home, "report.pdf").registration == before
    assert " published " in invoke(home, "status").output
    assert column(home, "SELECT company_code FROM facts") == ["609999"]


def test_an_override_that_the_first_release_stored_still_overrules_until_it_is_undone(home, tmp_path):
    path = drawn(tmp_path, "股票代码：609999")
    earlier = replace(register(home, path), overrides=Overrides("609001"))
    home.store.save(home.store.registration(earlier.report_id), earlier)
    StoredReport(home, register(home, path, Overrides("609001"))).republish()
    assert column(home, IDENTITY) == ["609001"]
    assert invoke(home, "review", "undo", "report.pdf", "--reason", "a slip").exit_code == 0
    assert column(home, IDENTITY) == ["609999"]


def test_an_override_cannot_contradict_a_reviewer(home, tmp_path):
    path = drawn(tmp_path)
    register(home, path)
    assert invoke(home, "review", "correct", "report.pdf", "--company-code", "609002", "--reason", "x").exit_code == 0
    with pytest.raises(ContradictionError, match="609001.*609002"):
        StoredReport(home, register(home, path, Overrides("609001"))).profile()
