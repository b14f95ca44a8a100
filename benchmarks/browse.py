"""How long `finnote browse` takes to answer in a whole market, and how many review items a home's reports have.

The market is market.py's copies of the records of the files, with the files themselves among them. Each page is timed
the first time that it is asked for. CPU seconds are the server's, and say more than the clock on a busy machine.
"""

import argparse
import html
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import polars as pl
import psutil
from market import store_copy

from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import publish
from finnote_pipeline.storage.warehouse.reading import connect

BATCH = 1000  # reports to a swap
_CAUSES = """
SELECT count(*), median(items), max(items), median(rows) FROM (
    SELECT
        (SELECT count(*) FROM review_causes c WHERE c.report_id = r.report_id) AS items,
        (SELECT count(*) FROM review_queue q WHERE q.report_id = r.report_id) AS rows
    FROM (SELECT report_id FROM stored_reports UNION ALL SELECT report_id FROM blocked_reports) r
)"""
_REAL = """
SELECT file_name, report_id, company_id, fact_id, table_id, page FROM facts JOIN reports USING (report_id, company_id)
WHERE report_id = ? AND check_status = 'passed' ORDER BY fact_id LIMIT 1
"""


def fill(home: Home, files: list[Path], count: int) -> list[str]:
    reports = [StoredReport(home, register(home, file)) for file in files]
    for report in reports:
        report.commit()
    records = [{path.name: pl.read_parquet(path) for path in home.store.record(r.record).iterdir()} for r in reports]
    for number in range(len(home.store.records()), count):
        store_copy(home, records[number % len(records)], number)
        if number % BATCH == 0:
            publish(home)
    publish(home)
    return [report.report_id for report in reports]


class Client:
    def __init__(self, port: int, server: psutil.Process) -> None:
        self.url, self.server, self.opener = f"http://127.0.0.1:{port}", server, build_opener(ProxyHandler({}))

    def cpu(self) -> float:
        return sum(self.server.cpu_times()[:2])

    def wait_until_idle(self) -> None:
        """Until it has started and warmed up, or has published a decision."""
        spent = -1.0
        while self.cpu() - spent > 0.02 or any("spawn_main" in str(c.cmdline()) for c in self.server.children()):
            spent = self.cpu()
            time.sleep(2)

    def time(self, name: str, path: str, form: dict | None = None, token: str = "") -> str:
        request = Request(self.url + path, form and json.dumps(form).encode(), {"x-finnote-token": token})
        began, spent = time.perf_counter(), self.cpu()
        with self.opener.open(request) as answer:
            body = answer.read()
        print(f"{name:46} {time.perf_counter() - began:5.2f} s {self.cpu() - spent:5.2f} CPU s", flush=True)
        return body.decode(errors="replace")


def time_report(client: Client, row: tuple) -> None:
    name, report, company, fact, table, page = row
    print(name)
    for view in ("summary", "balance_sheet", "debt", "notes", "ratios"):
        client.time(f"  company: {view}", f"/companies/{quote(company)}?view={view}")
    client.time("  peers", f"/peers?company={quote(company)}&company=900010&company=900011")
    client.time("  a number's trace", f"/trace?fact={fact}")
    for zoom in (2, 4):
        client.time(f"  its page's picture at {72 * zoom} dpi", f"/reports/{report}/pages/{page}.png?zoom={zoom}")
    client.time("  report", f"/reports/{report}")
    client.time("  table", f"/tables/{table}")
    form = client.time("  its form of review", f"/review/{table}")
    token, reading = (
        html.unescape(re.findall(f'{key}="(.*?)"', form)[0]) for key in ('"token" content', "data-reading")
    )
    decision = {"reason": "a benchmark", "reviewer": "benchmark", "reading": reading, "subjects": [fact]}
    path = f"/reports/{report}/decisions"
    correction = decision | {"action": "correct", "options": {"value": ["1"]}}
    client.time("  a correction's effect", path, correction | {"dry_run": True}, token)
    made = json.loads(client.time("  the correction, stored and shown", path, correction, token))["decision"]
    client.time("  the company's page with it", f"/companies/{quote(company)}")
    client.time("  its undoing", path, decision | {"action": "undo", "subjects": [made]}, token)
    began = time.perf_counter()
    client.wait_until_idle()
    print(f"  the warehouse had both within {time.perf_counter() - began:.0f} s")


def time_market(home: Home, report_ids: list[str]) -> None:
    with connect(home.warehouse) as db:
        ((reports, facts),) = db.execute("SELECT count(*), sum(facts_published) FROM reports").fetchall()
        rows = [db.execute(_REAL, [report_id]).fetchall()[0] for report_id in report_ids]
    print(f"{reports:,} reports, {facts:,} facts, {home.warehouse.stat().st_size / 1e9:.2f} GB")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "finnote_pipeline", "browse", "--home", str(home.root), "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            client = Client(port, psutil.Process(server.pid))
            client.wait_until_idle()
            print(f"starting took {client.cpu():.1f} CPU s")
            for name, path in {"companies": "/", "search": "/?q=company+12", "review queue": "/review"}.items():
                client.time(name, path)
            for row in rows:
                time_report(client, row)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--reports", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="build the market in this home, or go on with the one there")
    parser.add_argument("--items", type=Path, metavar="HOME", help="count the review items of this home's reports")
    options = parser.parse_args()
    if options.items:
        with connect(Home.open(options.items).warehouse) as db:
            print(
                "{} reports: a median of {} items, at most {}, for a median of {} rows".format(
                    *db.sql(_CAUSES).fetchall()[0]
                )
            )
    if options.files:
        with tempfile.TemporaryDirectory() as folder:
            home = Home.open(options.keep or Path(folder))
            time_market(home, fill(home, options.files, options.reports))


if __name__ == "__main__":
    main()
