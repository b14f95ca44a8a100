"""The whole `finnote ingest` of some reports: against pdfplumber, on two cores against one, and run again."""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pymupdf
from timing import cost_of, cost_of_ingest

PDFPLUMBER = """
import sys, pdfplumber
for path in sys.argv[1:]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_tables()
            page.close()
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--skip", choices=["pdfplumber", "one-core"], action="append", default=[])
    options = parser.parse_args()
    files = options.files
    pages = sum(len(pymupdf.open(file)) for file in files)
    print(f"{len(files)} reports, {pages} pages", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        two = cost_of_ingest(files, Path(folder, "two"), cores=2)
        print(f"ingest on two cores: {two}; {1000 * two.cpu / pages:.1f} CPU ms a page", flush=True)
        again = cost_of_ingest(files, Path(folder, "two"), cores=2)
        print(f"the same again: {again}; {again.wall / two.wall:.1%} of the time, {again.cpu / two.cpu:.1%} of the CPU")
        if "one-core" not in options.skip:
            one = cost_of_ingest(files, Path(folder, "one"), cores=1)
            print(f"ingest on one core: {one}; two cores are {one.wall / two.wall:.2f} times as fast", flush=True)
    if "pdfplumber" not in options.skip:
        with ThreadPoolExecutor(2) as pool:  # on two cores, like the ingest
            peer = sum(cost.cpu for cost in pool.map(lambda half: cost_of("-c", PDFPLUMBER, *files[half::2]), (0, 1)))
        print(f"pdfplumber's extract_tables: {peer:.1f} CPU s; the ingest takes {two.cpu / peer:.2f} of that")


if __name__ == "__main__":
    main()
