"""Train the model of labels, and compare it with the word lists on issuers that it has not seen."""

from collections.abc import Callable, Iterable
from pathlib import Path

import torch

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.training.labels.examples import TAGGED, LabelExample, report_examples
from finnote_pipeline.training.labels.network import LabelNetwork, export, fit, to_tensors
from finnote_pipeline.training.labels.tags import UNKNOWN, Tags
from finnote_pipeline.training.sources import Report

PASSES = 10


def train(reports: Iterable[Report], tags: dict[str, Tags], out: Path, seed: int, say: Callable[[str], None]) -> None:
    """The comparison is of a model that some issuers were kept from. The one that is written learns from all."""
    seen: list[LabelExample] = []
    unseen: list[LabelExample] = []
    for report in reports:
        extraction, own_tags = report.extraction, tags.get(report.path.stem, {})
        # Where there are tags to learn from, the network would only learn the lists' mistakes by heart.
        examples = report_examples(extraction.profile, extraction.tables, own_tags, by_lists=not tags)
        say(f"{report.path.name}: {len(examples)} examples{', held out' * report.is_held_out}")
        (unseen if report.is_held_out else seen).extend(examples)
    if not seen:
        raise FinnoteError("no report to train on has a table in a language that the model reads")
    say(compare(fit(seen, PASSES, seed), unseen))
    export(fit(seen + unseen, PASSES, seed), seen[0], out)


def compare(network: LabelNetwork, examples: list[LabelExample]) -> str:
    tagged = [example for example in examples if example.weight == TAGGED]
    if not tagged:
        return "No held-out issuer has tags, so nothing is compared."
    with torch.no_grad():
        flows, kinds = network(*to_tensors(tagged))
    answers = zip((flows > 0.5).int().tolist(), kinds.argmax(1).tolist(), strict=True)
    trials = list(zip(tagged, answers, strict=True))
    lines = []
    for at, name in enumerate(("balance or flow", "kind of unit")):
        known = [(truth, example, own) for example, own in trials if (truth := example.answer[at]) != UNKNOWN]
        by_model = sum(truth == own[at] for truth, _, own in known) / max(len(known), 1)
        by_words = sum(truth == example.by_words[at] for truth, example, _ in known) / max(len(known), 1)
        lines.append(f"{name}: model {by_model:.1%}, word lists {by_words:.1%}, of {len(known)} held-out examples")
    return "\n".join(lines)
