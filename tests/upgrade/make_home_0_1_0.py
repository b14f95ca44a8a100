"""Write home-0.1.0.tar.xz. Run this with the Python of an environment that has finnote 0.1.0 (commit 98349ae)."""

import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from finnote_pipeline.demo import draw_report


def fill(home: Path) -> None:
    def finnote(*arguments: object) -> None:
        command = [sys.executable, "-m", "finnote_pipeline", *map(str, arguments), "--home", str(home)]
        subprocess.run(command, check=True, cwd=home.parent)

    def decide(action: str, printed: str, *options: str) -> None:
        query = "SELECT fact_id FROM quarantined_facts JOIN reports USING (report_id) WHERE file_name = 'qinghe.pdf'"
        with duckdb.connect(home / "warehouse.duckdb", read_only=True) as db:
            ((fact_id,),) = db.execute(f"{query} AND raw_text = ?", [printed]).fetchall()
        finnote("review", action, fact_id, *options, "--reason", "see the page", "--by", "Lin")

    finnote("ingest", draw_report(home.parent / "qinghe.pdf"))
    other = draw_report(home.parent / "baishi.pdf", code="609998", name="白石纸业股份有限公司")
    finnote("ingest", other, "--company-code", "609001")  # against the print
    decide("reject", "3,150,000.00")
    decide("correct", "4,534,377.61", "--value", "4,354,377.61")
    finnote("alias", "609001", "09998")
    with duckdb.connect(home / "warehouse.duckdb") as db:
        db.execute("CREATE TABLE ratings AS SELECT '609999' AS company_id, 'BBB' AS rating")
        db.execute("CREATE VIEW rated_facts AS FROM facts JOIN ratings USING (company_id)")
    shutil.rmtree(home / "tmp")


def remove_paths(home: Path) -> None:
    """Dagster's events name the folder of each report's Data Docs."""
    with closing(sqlite3.connect(home / "dagster" / "event_log.db", isolation_level=None)) as db:
        for table in ("event_logs", "asset_check_executions"):
            for _, name, kind, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                if kind == "TEXT":
                    db.execute(f"UPDATE {table} SET {name} = replace({name}, ?, 'home')", [str(home)])
        db.execute("VACUUM")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        fill(Path(folder) / "home")
        remove_paths(Path(folder) / "home")
        with tarfile.open(Path(__file__).with_name("home-0.1.0.tar.xz"), "w:xz") as archive:
            archive.add(Path(folder) / "home", ".", filter=without_owner)
