"""Compare the table structure network with alignment alone, on the issuers that training holds out."""

import argparse
from pathlib import Path

from finnote_pipeline.tables.borderless import WEIGHTS
from finnote_pipeline.training.ablation import ablate
from finnote_pipeline.training.sources import Split, read_folder

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, help="a folder of report PDFs and of filings in HTML")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    split = Split()
    for report in read_folder(arguments.reports, print):
        split.add(report)
    held_out = split.held_out
    print("held out:", ", ".join(report.path.name for report in held_out))
    print(ablate(held_out, arguments.weights))
