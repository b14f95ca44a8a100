"""The CPU time of a whole `finnote ingest` of some reports' text pages, against pymupdf4llm's on the same pages.

pymupdf4llm is slow, so it reads a seeded sample of the pages, and its time is scaled up to all of them.
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

import pymupdf
from timing import cost_of_ingest

from finnote_pipeline.pages.ocr.routing import find_scans
from finnote_pipeline.pages.text_layer import read_text_layer
from finnote_pipeline.pages.visibility import read_visible


def text_pages_only(file: Path, folder: Path) -> Path:
    """The file itself, or a copy without the pages that would go to OCR."""
    with pymupdf.open(file) as document:
        kept = []
        for page in document:
            visible = read_visible(page)
            if not find_scans(visible, read_text_layer(visible)):
                kept.append(page.number)
        if len(kept) == len(document):
            return file
        document.select(kept)
        document.save(folder / file.name)
    return folder / file.name


def peer_seconds(pages: list[tuple[Path, int]]) -> list[float]:
    """Loading its model and opening a file are not counted."""
    import pymupdf4llm

    seconds = []
    for file, number in [pages[0], *pages]:
        with pymupdf.open(file) as document:
            began = time.process_time()
            pymupdf4llm.to_markdown(document, pages=[number], use_ocr=False)
            seconds.append(time.process_time() - began)
    return seconds[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, default=150, help="pages that pymupdf4llm reads")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = [text_pages_only(file, Path(folder)) for file in options.files]
        pages = [(file, number) for file in files for number in range(len(pymupdf.open(file)))]
        ours = cost_of_ingest(files, Path(folder, "home"), cores=1).cpu / len(pages)
        seconds = peer_seconds(random.Random(options.seed).sample(pages, min(options.sample, len(pages))))
    peer, error = statistics.mean(seconds), statistics.stdev(seconds) / len(seconds) ** 0.5
    print(f"{len(files)} reports, {len(pages)} text pages")
    print(f"finnote ingest: {1000 * ours:.1f} CPU ms a page")
    print(f"pymupdf4llm: {1000 * peer:.0f} CPU ms a page (standard error {1000 * error:.0f}, on {len(seconds)} pages)")
    print(f"the ingest takes {ours / peer:.3f} of that")


if __name__ == "__main__":
    main()
