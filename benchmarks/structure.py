"""Score table structure on generated pages that training never saw, beside pdfplumber and pymupdf4llm."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pdfplumber
import pymupdf
from structure_metrics import canonical, ink_boxes, layout, matched_boxes, pair_tables, teds

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell
from finnote_pipeline.pipeline import stages
from finnote_pipeline.training.generator import BENCHMARK_SEEDS, Sample, generate_page
from finnote_pipeline.training.generator.pdf import draw_page
from finnote_pipeline.training.scoring import adjacencies

Tables = list[list[Cell]]
EDGE_SLACK = 1.0  # points


def read_with_finnote(path: Path) -> Tables:
    document = stages.find_regions("benchmark", stages.parse(path))
    return [table.cells for table in stages.structure_tables(document)]


def read_with_pdfplumber(path: Path, strategy: str) -> Tables:
    with pdfplumber.open(path) as pdf:
        tables = pdf.pages[0].find_tables({"vertical_strategy": strategy, "horizontal_strategy": strategy})
        return [_matrix_to_cells([row.cells for row in table.rows], table.extract()) for table in tables]


def read_with_pymupdf4llm(path: Path, **options: str) -> Tables:
    import pymupdf4llm

    boxes = json.loads(pymupdf4llm.to_json(path, use_ocr=False, **options))["pages"][0]["boxes"]
    tables = [box["table"] for box in boxes if box["table"] and box["table"]["cells"]]
    return [_matrix_to_cells(table["cells"], table["extract"]) for table in tables]


def _matrix_to_cells(boxes: Sequence[Sequence[Box | None]], texts: Sequence[Sequence[str | None]]) -> list[Cell]:
    """The peers give a merged cell once, and None in the other places that it covers."""
    cells = [
        Cell(row, column, text or "", 1, box)
        for row, (row_boxes, row_texts) in enumerate(zip(boxes, texts, strict=False))
        for column, (box, text) in enumerate(zip(row_boxes, row_texts, strict=False))
        if box
    ]
    tops, lefts = {cell.row: cell.box[1] for cell in cells}, {cell.column: cell.box[0] for cell in cells}
    for cell in cells:
        cell.row_span += sum(row > cell.row and top < cell.box[3] - EDGE_SLACK for row, top in tops.items())
        cell.column_span += sum(at > cell.column and left < cell.box[2] - EDGE_SLACK for at, left in lefts.items())
    return cells


READERS: dict[str, Callable[[Path], Tables]] = {
    "finnote": read_with_finnote,
    "pdfplumber-lines": partial(read_with_pdfplumber, strategy="lines"),
    "pdfplumber-text": partial(read_with_pdfplumber, strategy="text"),
    "pymupdf4llm": read_with_pymupdf4llm,
    "pymupdf4llm-html": partial(read_with_pymupdf4llm, table_output="html"),
}


def score_page(sample: Sample, found: Tables) -> dict[str, float]:
    """Sums over the page's tables. One that is missed scores nothing."""
    found = [cells for cells in ([cell for cell in table if cell.text.strip()] for table in found) if cells]
    true_ink = [ink_boxes(sample.page, grid.cells) for grid in sample.grids]
    found_ink = [ink_boxes(sample.page, cells) for cells in found]
    pairs = pair_tables([Box.around(boxes) for boxes in true_ink], [Box.around(boxes) for boxes in found_ink])
    sums = {
        "tables": len(sample.grids),
        "false_tables": len(found) - len(pairs),
        "true_cells": sum(map(len, true_ink)),
        "found_cells": sum(map(len, found_ink)),
        "matched_cells": sum(matched_boxes(true_ink[at], found_ink[other]) for at, other in pairs.items()),
        "teds": 0.0,
        "exact": 0,
    }
    true, read = (sum(map(adjacencies, tables), Counter()) for tables in ([g.cells for g in sample.grids], found))
    sums |= {"relations": true.total() + read.total(), "shared_relations": 2 * (true & read).total()}
    for at, other in pairs.items():
        grid = sample.grids[at]
        truth, got = (canonical(cells, grid.row_edges[grid.header_rows or 0]) for cells in (grid.cells, found[other]))
        sums["teds"] += teds(truth, got) if got else 0.0
        sums["exact"] += layout(truth) == layout(got)
    return sums


def summary(name: str, sums: Counter[str]) -> str:
    f1 = 2 * sums["matched_cells"] / (sums["true_cells"] + sums["found_cells"])
    shares = f"{sums['teds'] / sums['tables']:.3f} | {f1:.3f} | {sums['exact'] / sums['tables']:.1%}"
    adjacency = sums["shared_relations"] / sums["relations"]
    return f"| {name} | {sums['tables']} | {adjacency:.3f} | {shares} | {sums['false_tables']} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0, help="benchmark seeds to pass over")
    parser.add_argument("--readers", nargs="+", choices=READERS, default=list(READERS))
    parser.add_argument("--by-borders", action="store_true", help="also give each style of ruling")
    arguments = parser.parse_args()
    totals: dict[str, Counter[str]] = {}
    with TemporaryDirectory() as folder:
        for seed in BENCHMARK_SEEDS[arguments.skip : arguments.skip + arguments.pages]:
            sample, path = generate_page(seed), Path(folder) / f"{seed}.pdf"
            with pymupdf.open() as document:
                draw_page(document, sample)
                document.save(path)
            for name in arguments.readers:
                sums = score_page(sample, READERS[name](path))
                for group in [name, f"{name}, {sample.borders}"][: 1 + arguments.by_borders]:
                    totals.setdefault(group, Counter()).update(sums)
            path.unlink()
    print("| reader | tables | adjacency F1 | TEDS | cell F1 at IoU 0.7 | exactly right | false tables |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    print("\n".join(summary(name, sums) for name, sums in sorted(totals.items()) if sums["tables"]))


if __name__ == "__main__":
    main()
