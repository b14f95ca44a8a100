import shutil

import pytest

from finnote_pipeline.language import vocabulary
from finnote_pipeline.pipeline import versions

STAGES = """
from finnote_pipeline.first import read as parse
from finnote_pipeline.second import step

def _helper():
    return step()

def find_regions():
    return _helper()

def structure_tables():
    return words("units.scale")

def read_profile():
    pass

def find_hidden_tables():
    from finnote_pipeline.net import model

def normalize():
    return os.environ["FINNOTE_TEMPLATES"]
"""


@pytest.fixture
def changed(tmp_path, monkeypatch):
    """Write a file into a made-up package, and say whose versions that changes."""
    files = {
        "pipeline/stages.py": STAGES,
        "first.py": "#",
        "shared.py": "#",
        "net/__init__.py": "",
        "net/model.py": "#",
    }
    files["second.py"] = "from finnote_pipeline import (\n    shared,\n)"

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        versions.forget()
        return versions.stage_versions(tmp_path / "suites")

    def change(name, text):
        before, after = write("first.py", (tmp_path / "first.py").read_text()), write(name, text)
        return {stage for stage in after if after[stage] != before[stage]}

    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(versions, "PACKAGE", tmp_path)
    monkeypatch.setenv("FINNOTE_VOCABULARY", str(tmp_path / "words"))
    monkeypatch.setenv("FINNOTE_TEMPLATES", str(tmp_path / "templates"))
    yield change
    shutil.rmtree(tmp_path / "words", ignore_errors=True)
    versions.forget()


@pytest.mark.parametrize(
    ("name", "text", "stages"),
    [
        ("first.py", "x = 1", {"parsed_pages"}),
        ("shared.py", "x = 1", {"table_regions"}),
        ("pipeline/stages.py", STAGES.replace("step()", "step(1)"), {"table_regions"}),
        ("words/mine.toml", "[units]\nmine = ['x']", {"structured_tables"}),
        ("net/weights.onnx", "1", {"hidden_tables"}),
        ("templates/bank.toml", "1", {"normalized_facts"}),
        ("suites/sums.json", "{}", {"totals"}),
        ("unused.py", "x = 1", set()),
    ],
)
def test_a_change_reaches_only_the_stages_that_read_it(changed, name, text, stages):
    assert changed(name, text) == stages


def test_every_vocabulary_section_is_named_where_the_versions_can_see_it():
    source = "\n".join(path.read_text(encoding="utf-8") for path in versions.PACKAGE.rglob("*.py"))
    assert set(vocabulary.sections()) <= versions.sections_named(source)
