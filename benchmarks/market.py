"""Publishing and querying a whole market: copies of real reports' records under made-up codes.

The copies are published by the product's own code, paced as `finnote ingest` paces it, on a clock that runs as if two
workers were extracting them. Extraction and the writing of a record are timed on the real reports.
"""

import argparse
import io
import os
import tempfile
import time
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = "1"  # as in a worker

import polars as pl
from timing import cost_of

from finnote_pipeline.pipeline.batch import Pacer
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Outcome
from finnote_pipeline.storage.warehouse.publish import publish
from finnote_pipeline.storage.warehouse.reading import connect

WORKERS = 2
Record = dict[str, pl.DataFrame]


def extract(files: list[Path], home: Home) -> tuple[list[Record], float, float]:
    """The real records, and the mean CPU seconds to extract a report and to write its record."""
    records, extracting, writing = [], [], []
    for file in files:
        report = StoredReport(home, register(home, file))
        began = time.process_time()
        report.extraction()
        extracting.append(time.process_time() - began)
        report.commit()  # imports and runs the gate, which counts as neither
        home.store.drop_records(report.report_id)
        began = time.process_time()
        report.commit()
        writing.append(time.process_time() - began)
        records.append({path.name: pl.read_parquet(path) for path in home.store.record(report.record).iterdir()})
    return records, sum(extracting) / len(files), sum(writing) / len(files)


def store_copy(home: Home, record: Record, number: int) -> None:
    report_id, name = f"{number:016x}", f"{number:016x}.copy"
    made_up = {"record": name, "company_code": f"9{number:05d}", "company_name": f"Company {number}"}
    original = record["stored_reports.parquet"]["report_id"][0]
    files = {}
    for file_name, frame in record.items():
        changes = [pl.lit(value).alias(column) for column, value in made_up.items() if column in frame.columns]
        for column, kind in frame.schema.items():
            if column.endswith(("_id", "_ids", "_of")):
                own = (pl.element() if kind == pl.List else pl.col(column)).str.replace(
                    original, report_id, literal=True
                )
                changes.append(pl.col(column).list.eval(own) if kind == pl.List else own)
        frame.with_columns(changes).write_parquet(buffer := io.BytesIO(), compression_level=1)
        files[file_name] = buffer.getvalue()
    home.store.save_record(name, files.items(), Outcome(0, 0, 0, 0, 0, [], None))


def backfill(home: Home, records: list[Record], count: int, seconds_a_report: float) -> tuple[float, int]:
    """The CPU seconds spent in swaps, and their number."""
    now, spent, swaps = 0.0, 0.0, 0

    def swap() -> None:
        nonlocal now, spent, swaps
        began, began_cpu = time.perf_counter(), time.process_time()
        batch = publish(home)
        wall, cpu = time.perf_counter() - began, time.process_time() - began_cpu
        now, spent, swaps = now + min(wall, cpu), spent + cpu, swaps + 1  # a busy machine must not lengthen the pause
        print(f"swap {swaps}: {batch} reports took {cpu:.1f} CPU s", flush=True)

    pacer = Pacer(lambda: now)
    for number in range(count):
        store_copy(home, records[number % len(records)], number)
        now += seconds_a_report / WORKERS
        pacer.swap_if_due(swap)
    swap()
    return spent, swaps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--reports", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="build the market in this new home, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        records, extracting, writing = extract(options.files, Home.open(Path(folder, "real")))
        home, count = Home.open(options.keep or Path(folder, "market")), options.reports
        swapping, swaps = backfill(home, records, count, extracting)
        with connect(home.warehouse) as db:
            ((facts,),) = db.execute("SELECT count(*) FROM facts").fetchall()
        print(f"{count} reports, {facts:,} facts, {home.warehouse.stat().st_size / 1e9:.2f} GB")
        print(f"extracting: {extracting:.2f} CPU s a report, so {count * extracting:.0f} CPU s")
        print(f"publishing: {count * writing:.0f} CPU s for the records, {swapping:.0f} CPU s for {swaps} swaps")
        print(f"publishing costs {(count * writing + swapping) / (count * extracting):.3f} of extracting")
        query = "SELECT count(*), max(hash(metrics)) FROM metrics"
        print("all of metrics, with start-up:", cost_of("-m", "finnote_pipeline", "sql", query, "--home", home.root))


if __name__ == "__main__":
    main()
