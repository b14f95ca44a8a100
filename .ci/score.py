"""Ingest a few of the exam's ruled mainland reports, and fail if a measure is under its floor."""

import json
import subprocess
import sys
from pathlib import Path

EVERY_NTH = 5
# Low enough for a sample of this size; docs/accuracy.md has the figures for the whole exam.
FLOORS = {"identity": 1.0, "cells": 0.99, "joins": 0.9, "exact": 0.9, "trust": 0.95, "note": 0.9, "checked": 0.65}


def main(exam: Path, home: Path) -> None:
    identities = map(json.loads, (exam / "key" / "identity.jsonl").read_text(encoding="utf-8").splitlines())
    names = [identity["report"] for identity in identities if identity["group"] == "cn-ruled"][::EVERY_NTH]
    files = [exam / "reports" / f"{name}.pdf" for name in names]
    subprocess.run([sys.executable, "-m", "finnote_pipeline", "ingest", *files, "--home", home], check=True)
    score = [sys.executable, exam / "score.py", home / "warehouse.duckdb", "--partial", "--json"]
    tally = {measure: groups["all"] for measure, groups in json.loads(subprocess.check_output(score)).items()}
    for measure, (right, total) in tally.items():
        print(f"{measure:12} {right / total:7.1%} ({right}/{total})")
    if under := [measure for measure, floor in FLOORS.items() if tally[measure][0] < floor * tally[measure][1]]:
        sys.exit(f"under the floor: {', '.join(under)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
