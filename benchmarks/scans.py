"""CPU time and memory of `finnote ingest` on scanned pages, against RapidOCR's default call at 200 dpi.

    python benchmarks/scans.py REPORT.pdf FIRST_PAGE LAST_PAGE

Each runs on one thread in a process of its own, from start-up to its last result, with an empty cache.
Needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pymupdf

RAPIDOCR = """
import sys, cv2, numpy, pymupdf, rapidocr_onnxruntime
cv2.setNumThreads(1)
engine = rapidocr_onnxruntime.RapidOCR(intra_op_num_threads=1, inter_op_num_threads=1)
for page in pymupdf.open(sys.argv[1]):
    pixmap = page.get_pixmap(dpi=200)
    engine(numpy.frombuffer(pixmap.samples, numpy.uint8).reshape(pixmap.height, pixmap.width, 3))
"""


def measure(name: str, *command: str | Path) -> float:
    """Print the command's CPU time and peak memory, and return the time."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status):
        sys.exit(f"{name} failed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{name:8} {seconds:6.1f} CPU s {usage.ru_maxrss / 1024:6.0f} MB")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    parser.add_argument("first_page", type=int)
    parser.add_argument("last_page", type=int)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as folder, pymupdf.open(arguments.report) as report:
        scans, finnote = Path(folder, "scans.pdf"), Path(sys.executable).with_name("finnote")
        report.select(list(range(arguments.first_page - 1, arguments.last_page)))
        report.save(scans, garbage=1)
        ours = measure("finnote", finnote, "ingest", scans, "--home", Path(folder, "home"))
        theirs = measure("RapidOCR", sys.executable, "-c", RAPIDOCR, scans)
    print(f"ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
