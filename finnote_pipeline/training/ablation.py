"""Compare the network with alignment alone, on issuers and seeds that training never saw."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from finnote_pipeline.tables.borderless import find_borderless
from finnote_pipeline.training.examples import LabelledPage
from finnote_pipeline.training.generator import BENCHMARK_SEEDS
from finnote_pipeline.training.scoring import compare
from finnote_pipeline.training.sources import Report, generated_pages, read_report, stripped_pages, sum_holds

GENERATED_PAGES = 400


def score_pages(pages: Iterable[LabelledPage], weights: Path | None) -> Counter[str]:
    tally: Counter[str] = Counter()
    for labelled in pages:
        found = find_borderless(labelled.page, labelled.page.spans, [], weights)
        for grid in labelled.grids:
            right = [bool(got and got[1:] == true[1:]) for true, got in compare([grid], found)]
            tally.update({"numbers": len(right), "right numbers": sum(right)})
            tally.update({"tables": bool(right), "right tables": bool(right) and all(right)})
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
    sources = {
        "generated": list(generated_pages(BENCHMARK_SEEDS[:GENERATED_PAGES])),
        "real, rules removed": [page for report in held_out for page in stripped_pages(report)],
    }
    for name, pages in sources.items():
        alone, fused = score_pages(pages, None), score_pages(pages, weights)
        for what in ("numbers", "tables") if alone["numbers"] else ():
            before, after = (f"{tally[f'right {what}'] / tally[what]:.1%}" for tally in (alone, fused))
            rows.append((f"{name}: {what} right, of {alone[what]:,}", before, after))
    alone = score_sums(held_out)
    fused = score_sums(read_report(report.path, report.parsed, weights) for report in held_out)
    rows += [(f"real borderless: sums that {key}", f"{alone[key]:,}", f"{fused[key]:,}") for key in ("hold", "fail")]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
