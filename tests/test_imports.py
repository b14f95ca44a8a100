"""The rules on imports that import-linter cannot hold, since it does not see the mapped folder assets/."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WAYS_IN_AND_OUT = "cli|demo|outputs|questions|review|training|web"
# Each rule: the files that it is about, the modules that they may not import, and a breach of it.
RULES = {
    "only commands import assets": (
        r"finnote_pipeline/(?!cli/)",
        r"finnote_pipeline\.assets\b",
        ("finnote_pipeline/pipeline/batch.py", "def run():\n    from finnote_pipeline import assets"),
    ),
    "only assets imports Dagster": (
        r"(?!assets/)",
        r"dagster",
        ("finnote_pipeline/cli/ui.py", "import dagster_duckdb"),
    ),
    "nothing private is imported from Dagster": (
        r"",
        r"dagster\w*(\.\w+)*\.(_|core\b)",
        ("assets/runs.py", "from dagster import _core"),
    ),
    "assets imports no way in or out": (
        r"assets/",
        rf"finnote_pipeline\.({WAYS_IN_AND_OUT})\b",
        ("assets/runs.py", "import finnote_pipeline.cli"),
    ),
}


def imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    paths = [
        path
        for folder in ("finnote_pipeline", "assets", "expectations", "sql")
        for path in (ROOT / folder).rglob("*.py")
    ]
    return [(path.relative_to(ROOT).as_posix(), name) for path in paths for name in imported(path.read_bytes())]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_holds_and_would_see_a_breach(imports, rule):
    files, modules, (file, source) = RULES[rule]
    planted = [(file, name) for name in imported(source)]
    assert [each for each in imports + planted if re.match(files, each[0]) and re.match(modules, each[1])] == planted


def test_the_command_starts_without_the_engine():
    """NumPy's threads are set before it is imported, and `--help` stays quick."""
    code = "import sys, finnote_pipeline.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "finnote_pipeline.cli.ingest" in loaded
    assert not loaded & {"dagster", "duckdb", "numpy", "polars", "pymupdf"}
