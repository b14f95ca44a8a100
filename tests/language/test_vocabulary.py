import re
import subprocess
import sys
from pathlib import Path

from drawing import Report

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.vocabulary import fold

READ = """
import sys
from pathlib import Path
from drawing import extract
for fact in extract(Path(sys.argv[1])).facts:
    print(fact.note, fact.value, fact.unit.code, fact.period_type, fact.period_end)
"""


def test_folding():
    assert fold("合 計（ＲＭＢ’000）²") == "合计(rmb'000)"


def test_the_documented_file_adds_a_language(tmp_path, monkeypatch):
    tests = Path(__file__).parents[1]
    manual = (tests.parent / "docs" / "vocabulary.md").read_text(encoding="utf-8")
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "fr.toml").write_text(re.search("```toml\n(.*?)```", manual, re.S)[1], encoding="utf-8")
    report = Report().lines("Les comptes du groupe et des filiales", "au 31 décembre 2024").new_page()
    report.heading("Bilan consolidé").lines("en millions d'euros")
    report.table(["Actif|31 décembre 2024|31 décembre 2023", "Stocks|1.250,5|980,2"])
    monkeypatch.setenv("FINNOTE_VOCABULARY", str(tmp_path / "words"))
    # A process reads its vocabulary once.
    done = subprocess.run(
        [sys.executable, "-c", READ, report.save(tmp_path)], cwd=tests, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [
        "Bilan consolidé 1250500000.0 EUR instant 2024-12-31",
        "Bilan consolidé 980200000.0 EUR instant 2023-12-31",
    ], done.stderr


def test_what_is_remembered_is_forgotten_on_a_reload():
    asked = []
    read = vocabulary.remembered(asked.append)
    read("total")
    read("total")
    assert asked == ["total"]
    vocabulary.reload()
    read("total")
    assert asked == ["total", "total"]
