"""The model of concepts: one output for each concept that several issuers print, and one for any other line."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import onnx
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from finnote_pipeline.topics.labels import OTHER
from finnote_pipeline.topics.statements.proposals import FIELDS, OUTPUTS, PLACES, Places
from finnote_pipeline.training.concepts.examples import KNOWN, ConceptExample
from finnote_pipeline.training.labels.bag_network import BagNetwork, Restraint, descend, to_inputs, write_onnx

WORD_WIDTH, HIDDEN_WIDTH = 16, 96
BATCH = 256
WORD_DROPOUT, DECAY = 0.15, 0.05
LABEL_DROPOUT, CONTEXT_DROPOUT = 0.0, 0.5  # without its label, a line would be named by its neighbours alone
FEWEST_ISSUERS = 2  # that print a concept in one place; a single one may be misread


class ConceptNetwork(BagNetwork):
    def __init__(self, places: Places) -> None:
        super().__init__(len(FIELDS), WORD_WIDTH, HIDDEN_WIDTH, len(places))
        self.places = places

    def forward(self, bags: Tensor, members: Tensor) -> Tensor:
        return torch.softmax(self.logits(bags, members), dim=1)


def usual_places(by_issuer: Iterable[list[ConceptExample]]) -> Places:
    issuers: dict[tuple[str, str], set[int]] = defaultdict(set)
    for issuer, examples in enumerate(by_issuer):
        for example in examples:
            issuers[example.concept, example.place].add(issuer)
    places: Places = {OTHER: []}
    for (concept, place), own in sorted(issuers.items()):
        if concept != OTHER:
            places.setdefault(concept, []).extend([place] * (len(own) >= FEWEST_ISSUERS))
    return places


def fit(by_issuer: list[list[ConceptExample]], passes: int, seed: int) -> ConceptNetwork:
    torch.manual_seed(seed)
    network = ConceptNetwork(usual_places(by_issuer))
    examples = list(dict.fromkeys(example for own in by_issuer for example in own))
    # A wording that has a concept elsewhere is "other" here only because nothing named it.
    named = {example.bags[0] for example in examples if example.concept != OTHER}
    examples = [
        example
        for example in examples
        if example.weight == KNOWN or example.concept != OTHER or example.bags[0] not in named
    ]
    numbers = {concept: number for number, concept in enumerate(network.places)}
    concepts = torch.tensor([numbers[example.concept] for example in examples])
    weights = torch.tensor([example.weight for example in examples])

    def loss(logits: Tensor, batch: Tensor) -> Tensor:
        return (cross_entropy(logits, concepts[batch], reduction="none") * weights[batch]).mean()

    dropout = [LABEL_DROPOUT if field == "label" else CONTEXT_DROPOUT for field in FIELDS]
    restraint = Restraint(dropout, [WORD_DROPOUT] * len(dropout), DECAY)
    descend(network, to_inputs(example.bags for example in examples), loss, restraint, passes, BATCH)
    return network


def export(network: ConceptNetwork, path: Path) -> None:
    write_onnx(network, [()] * len(FIELDS), OUTPUTS, path)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {PLACES: json.dumps(network.places)})
    onnx.save(model, path)
