"""A class name has one meaning, so that a search for it finds one thing."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_class_name_is_defined_twice():
    files = defaultdict(list)
    for folder in ("finnote_pipeline", "assets", "expectations", "sql"):
        for path in (ROOT / folder).rglob("*.py"):
            for name in re.findall(r"^ *class (\w+)[(:\[]", path.read_text("utf-8"), re.MULTILINE):
                files[name].append(path.relative_to(ROOT).as_posix())
    assert "finnote_pipeline/model/fact.py" in files["Fact"]
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
