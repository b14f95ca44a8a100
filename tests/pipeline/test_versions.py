"""Stage versions, on a copy of the real package."""

import re
import shutil
import sys
import threading
from pathlib import Path

import pytest
from scanning import note_page, saved, scan_of, scanned_page

from finnote_pipeline.demo import draw_report
from finnote_pipeline.language import vocabulary
from finnote_pipeline.pipeline import versions
from finnote_pipeline.pipeline.graph import INPUTS, OUTPUT_TYPES
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport

ALL = set(INPUTS)
# What runs every stage alike, and has no say in what it makes.
PLUMBING = re.compile(r"pipeline/(making|report|versions|watchdog)\.py|storage/(home|store)\.py")


@pytest.fixture
def changed(tmp_path, monkeypatch):
    """Edit a file of the copy, or add one, and say whose versions that changes."""
    package = shutil.copytree(versions.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(versions, "PACKAGE", package)
    monkeypatch.setattr(versions, "_VOCABULARY", package / "language" / "vocabulary")
    for name in ("vocabulary", "templates", "expectations"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("FINNOTE_VOCABULARY", str(tmp_path / "vocabulary"))
    monkeypatch.setenv("FINNOTE_TEMPLATES", str(tmp_path / "templates"))

    def now():
        versions.forget()
        return versions.stage_versions(tmp_path / "expectations")

    def change(name, new, old=b""):
        before, path = now(), package / name
        text = path.read_bytes() if path.exists() else b""
        assert old in text
        path.write_bytes(text.replace(old, new) if old else text + new)
        return {stage for stage, version in now().items() if version != before[stage]}

    yield change
    monkeypatch.undo()
    versions.forget()


def test_words_of_units_and_topics_rerun_no_ocr(changed):
    units = b"[units]\ndeclaration = ['in lakhs']\n[units.currency]\nXTS = ['testmark']\n[units.scale]\n3 = ['mille']"
    stages = changed("../vocabulary/units.toml", units)
    assert "normalized_facts" in stages and "parsed_pages" not in stages
    stages = changed("../vocabulary/topics.toml", b"[topics.names.inventory]\ncells = ['cells']")
    assert "normalized_facts" in stages and "parsed_pages" not in stages
    assert "parsed_pages" in changed("../vocabulary/ocr.toml", b"[ocr]\nwords = ['x']")


@pytest.mark.parametrize(
    ("name", "reaches", "spares"),
    [
        ("pages/ocr/recognizer.py", {"parsed_pages"}, {"structured_tables"}),  # imported inside functions
        ("pages/ocr/__init__.py", {"parsed_pages"}, {"structured_tables"}),
        ("__init__.py", ALL, set()),
        ("tables/borderless/structure.onnx", {"table_regions"}, {"parsed_pages"}),
        ("../templates/bank.toml", {"table_regions"}, {"parsed_pages"}),
        ("../expectations/sums.json", {"totals"}, ALL - {"totals"}),
        ("cli/ui.py", set(), ALL),
    ],
)
def test_a_change_reaches_the_stages_that_read_it(changed, name, reaches, spares):
    stages = changed(name, b"\n")
    assert reaches <= stages and not spares & stages


def test_the_way_that_a_stage_is_called_counts_for_that_stage_alone(changed):
    assert changed("pipeline/making.py", b"hidden + tables", b"tables + hidden") == {"normalized_facts"}


def files_run_by(function, *arguments):
    files = set()
    sys.setprofile(lambda frame, event, argument: files.add(frame.f_code.co_filename))
    threading.setprofile(sys.getprofile())  # scans are read on other threads
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    return {path for path in map(Path, files) if path.is_relative_to(versions.PACKAGE)}


@pytest.mark.parametrize("is_scan", [False, True])
def test_every_file_that_a_stage_runs_is_in_its_version(home, tmp_path, is_scan):
    from finnote_pipeline.gate import applying, data_docs, judge  # noqa: F401 - so that importing is not taken for running
    from finnote_pipeline.pipeline import copies, correcting, stages  # noqa: F401
    from finnote_pipeline.storage.warehouse import record  # noqa: F401

    path = saved(scanned_page(scan_of(note_page())), tmp_path) if is_scan else draw_report(tmp_path / "demo.pdf")
    report = StoredReport(home, register(home, path))
    assert report.keys and report.pdf()
    ran = {stage: files_run_by(report.output, stage) for stage in OUTPUT_TYPES}
    ran["published_facts"] = files_run_by(report.commit)
    assert not is_scan or "recognizer.py" in {path.name for path in ran["parsed_pages"]}
    for stage, files in ran.items():
        covered = files & set(versions.stage_files(stage))
        assert covered and not [path for path in files - covered if not PLUMBING.search(path.as_posix())], stage


def test_no_stage_imports_by_a_name_that_the_versions_cannot_see():
    modules = {path for stage in INPUTS for path in versions.stage_files(stage) if path.suffix == ".py"}
    assert not [path for path in modules if re.search(rb"import_module\(|__import__\(", path.read_bytes())]


def test_every_vocabulary_section_is_named_where_the_versions_can_see_it():
    source = "\n".join(path.read_text(encoding="utf-8") for path in versions.PACKAGE.rglob("*.py"))
    assert set(vocabulary.sections()) <= versions.sections_named(source)
