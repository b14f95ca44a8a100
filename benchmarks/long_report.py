"""The ingest of a 2,500-page report against a 250-page one. Both are made by repeating the pages of a real report."""

import argparse
import tempfile
from pathlib import Path

import pymupdf
from timing import cost_of_ingest

SHORT, LONG = 250, 2500


def repeated(source: Path, pages: int, target: Path) -> Path:
    with pymupdf.open() as document:
        while (missing := pages - len(document)) > 0:
            with pymupdf.open(source) as original:
                document.insert_pdf(original, to_page=min(missing, len(original)) - 1, links=False)
        document.save(target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short = repeated(parser.parse_args().file, SHORT, folder / "short.pdf")
        long = repeated(short, LONG, folder / "long.pdf")
        first, second = (cost_of_ingest([file], folder / file.stem) for file in (short, long))
    print(f"{SHORT} pages: {first}\n{LONG} pages: {second}")
    print(f"{second.wall / first.wall:.1f} times the time, {second.cpu / first.cpu:.1f} times the CPU")


if __name__ == "__main__":
    main()
