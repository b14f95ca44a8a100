"""Train the structure network from reports."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from finnote_pipeline.training.examples import Example, LabelledPage, make_example
from finnote_pipeline.training.fitting import fit
from finnote_pipeline.training.generator import TRAINING_SEEDS
from finnote_pipeline.training.network import export
from finnote_pipeline.training.sources import Report, Split, generated_pages, stripped_pages, summed_pages

STEPS_PER_GENERATED_PAGE = 4


def train(reports: Iterable[Report], out: Path, steps: int, seed: int, say: Callable[[str], None]) -> list[Report]:
    """Write the weights, and return the reports that were held out."""
    split = Split()
    stripped: list[Example] = []
    summed: list[Example] = []
    for report in reports:
        say(f"{report.path.name}: {'held out' if report.is_held_out else 'for training'}")
        if split.add(report):
            stripped += _examples(stripped_pages(report))
            summed += _examples(summed_pages(report))
    generated = _examples(generated_pages(TRAINING_SEEDS[: max(steps // STEPS_PER_GENERATED_PAGE, 10)]))
    say(f"pages: {len(generated)} generated, {len(stripped)} with rules removed, {len(summed)} whose sums hold")
    network = fit([source for source in (generated, stripped, summed) if source], steps, seed, say)
    graph = generated[0].graph
    export(network, graph._replace(edges=graph.edges.astype(np.float32)), out)
    return split.held_out


def _examples(pages: Iterable[LabelledPage]) -> list[Example]:
    return [example for example in map(make_example, pages) if example]
