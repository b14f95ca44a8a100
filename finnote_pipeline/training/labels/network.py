"""The model of labels: a head for balance or flow, and one for the kind of unit."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from finnote_pipeline.meaning.labels import KINDS, OUTPUTS
from finnote_pipeline.meaning.labels.features import FIELDS
from finnote_pipeline.training.labels.bag_network import BagNetwork, Restraint, descend, to_inputs, write_onnx
from finnote_pipeline.training.labels.examples import LabelExample, phrase_examples
from finnote_pipeline.training.labels.tags import UNKNOWN

WORD_WIDTH, HIDDEN_WIDTH = 32, 64
BATCH = 512
FIELD_DROPOUT = {"label": 0.1, "parents": 0.3, "heading": 0.1, "clues": 0.1, "usage": 0.2, "figures": 0.1}
CONTEXT_DROPOUT = 0.45  # for the other fields
WORD_DROPOUT, CLUE_DROPOUT = 0.3, 0.1  # clues are the same for every issuer
DECAY = 0.15


class LabelNetwork(BagNetwork):
    def __init__(self) -> None:
        super().__init__(len(FIELDS), WORD_WIDTH, HIDDEN_WIDTH, 1 + len(KINDS))

    def forward(self, bags: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
        """Probabilities of a flow, and of each kind."""
        logits = self.logits(bags, members)
        return torch.sigmoid(logits[:, 0]), torch.softmax(logits[:, 1:], dim=1)


def to_tensors(examples: list[LabelExample]) -> tuple[Tensor, Tensor]:
    return to_inputs(example.bags for example in examples)


def fit(examples: list[LabelExample], passes: int, seed: int) -> LabelNetwork:
    torch.manual_seed(seed)
    network = LabelNetwork()
    examples = [*examples, *phrase_examples(examples, seed)]
    answers = torch.tensor([example.answer for example in examples])
    weights = torch.tensor([example.weight for example in examples])

    def loss(logits: Tensor, batch: Tensor) -> Tensor:
        flows, kinds = answers[batch].unbind(1)
        flow_loss = binary_cross_entropy_with_logits(logits[:, 0], flows.float(), reduction="none")
        kind_loss = cross_entropy(logits[:, 1:], kinds, ignore_index=UNKNOWN, reduction="none")
        return ((flow_loss * (flows != UNKNOWN) + kind_loss) * weights[batch]).mean()

    of_fields = [FIELD_DROPOUT.get(field, CONTEXT_DROPOUT) for field in FIELDS]
    of_words = [CLUE_DROPOUT if field in ("clues", "usage", "figures") else WORD_DROPOUT for field in FIELDS]
    descend(network, to_tensors(examples), loss, Restraint(of_fields, of_words, DECAY), passes, BATCH)
    return network


def export(network: LabelNetwork, example: LabelExample, path: Path) -> None:
    write_onnx(network, example.bags, OUTPUTS, path)
