"""Train the structure network from reports."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from finnote_pipeline.training.examples import Example, LabelledPage, make_example
from finnote_pipeline.training.fitting import fit
from finnote_pipeline.training.generator import TRAINING_SEEDS
from finnote_pipeline.training.network import export
from finnote_pipeline.training.sources import Report, Split, filing_pages, generated_pages, stripped_pages, summed_pages

STEPS_PER_GENERATED_PAGE = 5


def train(reports: Iterable[Report], out: Path, steps: int, seed: int, say: Callable[[str], None]) -> list[Report]:
    """Write the weights, and return the reports that were held out."""
    split = Split()
    filed: list[Example] = []
    stripped: list[Example] = []
    summed: list[Example] = []
    for report in reports:
        say(f"{report.path.name}: {'held out' if report.is_held_out else 'for training'}")
        if not split.add(report):
            continue
        if report.true_pages:
            filed += _examples(filing_pages(report))
        else:
            stripped += _examples(stripped_pages(report))
            summed += _examples(summed_pages(report))
    generated = _examples(generated_pages(TRAINING_SEEDS[: max(steps // STEPS_PER_GENERATED_PAGE, 10)]))
    say(
        f"pages: {len(generated)} generated, {len(filed)} from HTML, {len(stripped)} with rules removed, "
        f"{len(summed)} borderless with no failed sum"
    )
    network = fit([(generated, 2), (filed, 3), (stripped, 1), (summed, 4)], steps, seed, say)
    graph = generated[0].graph
    export(network, graph._replace(edges=graph.edges.astype(np.float32)), out)
    return split.held_out


def _examples(pages: Iterable[LabelledPage]) -> list[Example]:
    return [example for example in map(make_example, pages) if example]
