"""python .ci/old_clients.py FOLDER: released DuckDB 1.x clients read every relation of a several-company warehouse.

Some of their faults show only in the query plan for a warehouse of some size.
"""

import os
import subprocess
import sys
from pathlib import Path

import duckdb

# As many lines as real reports have.
MORE_LINES = """
INSERT INTO stored_figures
SELECT f.* REPLACE (line + 100 * range AS line, label || range AS label) FROM stored_figures f, range(1, 200)
"""
VERSIONS = ("1.1.3", "1.4.5", "1.5.6")
COUNT_ROWS = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=True)
for (name,) in db.execute("SHOW TABLES").fetchall():
    print(name, len(db.execute(f"FROM {name}").fetchall()), flush=True)
"""


def fill_home(folder: Path) -> Path:
    """Three companies for two years each, one of them under an alias."""
    from finnote_pipeline.demo import draw_report
    from finnote_pipeline.pipeline.intake import register
    from finnote_pipeline.pipeline.report import StoredReport
    from finnote_pipeline.storage.home import Home
    from finnote_pipeline.storage.warehouse.publish import add_alias, publish

    home = Home.open(folder / "home")
    for code, name in {"609997": "远汀电气", "609998": "白石纸业", "609999": "青禾农机"}.items():
        for year in (2023, 2024):
            path = draw_report(folder / f"{code}-{year}.pdf", code=code, name=f"{name}股份有限公司", year=year)
            StoredReport(home, register(home, path)).commit()
    publish(home)
    add_alias(home, "09999", "609999")
    with duckdb.connect(home.warehouse) as db:
        db.execute(MORE_LINES)
    return home.warehouse


def count_rows(warehouse: Path, packages: Path | None = None) -> str:
    environment = os.environ | ({"PYTHONPATH": str(packages)} if packages else {})
    command = [sys.executable, "-c", COUNT_ROWS, warehouse]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def main(folder: Path) -> None:
    warehouse = fill_home(folder)
    expected = count_rows(warehouse)
    if "restatements 0" in expected:
        sys.exit("the drawn reports restate nothing, so the view restatements would go untried")
    for version in VERSIONS:
        if not (folder / version).exists():
            install = ["install", "--quiet", "--no-deps", "--target", str(folder / version), f"duckdb=={version}"]
            subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        if count_rows(warehouse, folder / version) != expected:
            sys.exit(f"DuckDB {version} counts other rows")
        print(f"DuckDB {version} reads all {len(expected.splitlines())} relations")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
