"""Train the model of amounts in sentences, and compare it with the word lists on issuers that it has not seen."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.meaning.labels.bags import Bag
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.fact import Extraction
from finnote_pipeline.model.period import Nature
from finnote_pipeline.prose import find_sentences
from finnote_pipeline.prose.natures import FIELDS, OUTPUTS, amount_features, is_readable, sure_nature
from finnote_pipeline.prose.periods import nature_by_words, plain_nature
from finnote_pipeline.prose.times import TimeReader
from finnote_pipeline.training.labels.bag_network import BagNetwork, Restraint, descend, to_inputs, write_onnx
from finnote_pipeline.training.labels.tags import UNKNOWN, Tags
from finnote_pipeline.training.sources import Report

WORD_WIDTH, HIDDEN_WIDTH = 8, 16
PASSES, BATCH = 10, 256
RESTRAINT = Restraint([0.15, 0.2, 0.2, 0.3, 0.3, 0.4, 0.5], [0.3] * len(FIELDS), weight_decay=0.15)


class AmountExample(NamedTuple):
    bags: tuple[Bag, ...]
    nature: Nature
    by_words: Nature | None  # for comparison, where it is tagged and the model would be asked


class AmountNetwork(BagNetwork):
    def __init__(self) -> None:
        super().__init__(len(FIELDS), WORD_WIDTH, HIDDEN_WIDTH, 1)

    def forward(self, bags: Tensor, members: Tensor) -> Tensor:
        return torch.sigmoid(self.logits(bags, members)[:, 0])


def train(reports: Iterable[Report], tags: dict[str, Tags], out: Path, seed: int, say: Callable[[str], None]) -> None:
    """The comparison is of a model that some issuers were kept from. The one that is written learns from all."""
    seen: list[AmountExample] = []
    unseen: list[AmountExample] = []
    for report in reports:
        examples = list(report_examples(report.document, report.extraction, tags.get(report.path.stem, {})))
        say(f"{report.path.name}: {len(examples)} examples{', held out' * report.is_held_out}")
        (unseen if report.is_held_out else seen).extend(examples)
    if not seen:
        raise FinnoteError("no report to train on has an English sentence with a dated or tagged amount")
    say(compare(fit(seen, seed), unseen))
    write_onnx(fit(seen + unseen, seed), seen[0].bags, OUTPUTS, out)


def report_examples(document: Document, extraction: Extraction, tags: Tags) -> Iterator[AmountExample]:
    """An amount with no tag is labelled by its own time, such as "as at 30 June" or "during the year"."""
    if (calendar := FiscalCalendar.of(extraction.profile)) is None:
        return
    tables = [table for table in extraction.tables if table.source == "table"]
    for sentence in find_sentences(document, tables, TimeReader(calendar)):
        for mention in (m for m in sentence.mentions if is_readable(m, sentence) and not m.twin):
            spot = sentence.passage.place(*(sentence.offset + at for at in mention.amount.digits))
            flow = next((tag.answer.flow for tag in tags.get(spot.page, ()) if spot.box.overlaps(tag.box)), UNKNOWN)
            when, bags = mention.when, amount_features(mention, sentence)
            if flow != UNKNOWN:
                is_asked = plain_nature(mention, sentence) is None and not (when and when.is_event)
                by_words = nature_by_words(mention, sentence) if is_asked else None
                yield AmountExample(bags, "flow" if flow else "stock", by_words)
            elif when and when.nature and not when.is_inherited:
                yield AmountExample(bags, plain_nature(mention, sentence) or when.nature, None)


def fit(examples: list[AmountExample], seed: int) -> AmountNetwork:
    torch.manual_seed(seed)
    network, examples = AmountNetwork(), list(dict.fromkeys(examples))
    flows = torch.tensor([float(example.nature == "flow") for example in examples])

    def loss(logits: Tensor, batch: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(logits[:, 0], flows[batch])

    descend(network, to_inputs(example.bags for example in examples), loss, RESTRAINT, PASSES, BATCH)
    return network


def compare(network: AmountNetwork, examples: list[AmountExample]) -> str:
    asked = [example for example in examples if example.by_words]
    if not asked:
        return "No held-out issuer has tags, so nothing is compared."
    with torch.no_grad():
        chances = network(*to_inputs(example.bags for example in asked)).tolist()
    with_model = sum((sure_nature(p) or e.by_words) == e.nature for p, e in zip(chances, asked, strict=True))
    by_words = sum(example.by_words == example.nature for example in asked)
    return (
        f"balance or flow: with the model {with_model / len(asked):.1%}, word lists {by_words / len(asked):.1%}, "
        f"of {len(asked)} held-out amounts"
    )
