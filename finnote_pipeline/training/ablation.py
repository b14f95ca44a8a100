"""Compare the network with alignment alone, on issuers and seeds that training never saw."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from finnote_pipeline.tables.borderless import find_borderless
from finnote_pipeline.tables.ruled import find_ruled
from finnote_pipeline.training.examples import LabelledPage
from finnote_pipeline.training.generator import BENCHMARK_SEEDS
from finnote_pipeline.training.scoring import adjacencies, compare, readings
from finnote_pipeline.training.sources import (
    Report,
    generated_pages,
    read_report,
    stripped_pages,
    sum_holds,
    with_header,
)

GENERATED_PAGES = 400


def score_pages(pages: Iterable[LabelledPage], weights: Path | None) -> Counter[str]:
    tally: Counter[str] = Counter()
    for labelled in pages:
        ruled, spans = find_ruled(labelled.page)
        found = [*map(with_header, ruled), *find_borderless(labelled.page, spans, ruled, weights)]
        for grid in labelled.grids:
            right = [bool(got and got[1:] == true[1:]) for true, got in compare([grid], found)]
            tally.update({"numbers": len(right), "right numbers": sum(right)})
            tally.update({"tables": bool(right), "right tables": bool(right) and all(right)})
        scored = [
            grid
            for grid in found
            if any(grid.box.overlaps(g.box) for g in labelled.grids)
            or not any(map(grid.box.overlaps, labelled.unknown))
        ]
        true, read = (sum((adjacencies(g.cells) for g in grids), Counter()) for grids in (labelled.grids, scored))
        tally.update({"relations": true.total() + read.total(), "shared relations": 2 * (true & read).total()})
        words = sum((adjacencies(g.cells) for g in labelled.grids if not any(readings(g))), Counter())
        tally.update({"word relations": words.total(), "right word relations": (words & read).total()})
    return tally


def score_sums(reports: Iterable[Report]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for report in reports:
        borderless = {table.table_id for table in report.extraction.tables if table.method != "ruled"}
        checks = [check for check in report.extraction.checks if check.table_id in borderless and not check.advisory]
        tally.update("hold" if sum_holds(check) else "fail" for check in checks)
    return tally


def ablate(held_out: list[Report], weights: Path) -> str:
    """A Markdown table. A number is right when it is found whole, with its row label and all its column headings."""
    rows = [("measure", "alignment alone", "with the network"), ("---", "---", "---")]
    printed = [report for report in held_out if not report.true_pages]
    sources = {
        "filings in HTML": [page for report in held_out for page in report.true_pages],
        "generated": list(generated_pages(BENCHMARK_SEEDS[:GENERATED_PAGES])),
        "real, rules removed": [page for report in printed for page in stripped_pages(report)],
    }
    for name, pages in sources.items():
        tallies = [score_pages(pages, each) for each in (None, weights)]
        if not tallies[0]["numbers"]:
            continue
        for what in filter(tallies[0].get, ("numbers", "tables", "word relations")):
            before, after = (f"{tally[f'right {what}'] / tally[what]:.1%}" for tally in tallies)
            rows.append((f"{name}: {what} right, of {tallies[0][what]:,}", before, after))
        before, after = (f"{tally['shared relations'] / tally['relations']:.3f}" for tally in tallies)
        rows.append((f"{name}: adjacency F1", before, after))
    alone, fused = (score_sums(read_report(r.path, r.parsed, each) for r in printed) for each in (None, weights))
    rows += [(f"real borderless: sums that {key}", f"{alone[key]:,}", f"{fused[key]:,}") for key in ("hold", "fail")]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
