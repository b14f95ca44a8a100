"""The model of labels: one table of word vectors, read through a projection for each field."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding_bag

from finnote_pipeline.meaning.labels import INPUTS, KINDS, OUTPUTS
from finnote_pipeline.meaning.labels.features import BAG, BUCKETS, FIELDS
from finnote_pipeline.training.labels.examples import UNKNOWN, LabelExample

WORD_WIDTH, HIDDEN_WIDTH = 12, 48
BATCH = 512
RATE, DECAY = 0.01, 0.05
# Dropped words and fields keep it from learning an issuer's tables by their captions.
WORD_DROPOUT = 0.15
FIELD_DROPOUT = {"label": 0.1, "parents": 0.3, "heading": 0.1, "clues": 0.1}
CONTEXT_DROPOUT = 0.5  # for the other fields


class LabelNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Parameter(torch.zeros(BUCKETS, WORD_WIDTH))  # a word never seen says nothing
        self.hidden = nn.Linear(len(FIELDS) * WORD_WIDTH, HIDDEN_WIDTH)
        self.direct = nn.Linear(len(FIELDS) * WORD_WIDTH, 1 + len(KINDS))
        self.heads = nn.Linear(HIDDEN_WIDTH, 1 + len(KINDS))

    def logits(self, fields: Tensor) -> tuple[Tensor, Tensor]:
        fields = fields.flatten(1)
        both = self.heads(torch.relu(self.hidden(fields))) + self.direct(fields)
        return both[:, 0], both[:, 1:]

    def forward(self, bags: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
        """Probabilities of a flow, and of each kind."""
        flow, kinds = self.logits((self.words[bags].float() * _weights(bags)[..., None]).sum(1)[members])
        return torch.sigmoid(flow), torch.softmax(kinds, dim=1)


def _weights(bags: Tensor) -> Tensor:
    present = (bags > 0).float()
    return present / present.sum(1, keepdim=True).clamp(min=1).sqrt()


def to_tensors(examples: list[LabelExample]) -> tuple[Tensor, Tensor]:
    places: dict[tuple[int, ...], int] = {}
    members = [[places.setdefault(bag, len(places)) for bag in example.bags] for example in examples]
    bags = np.zeros((len(places), BAG), np.int64)
    for at, ids in enumerate(places):
        bags[at, : len(ids)] = ids
    return torch.from_numpy(bags), torch.tensor(members)


def fit(examples: list[LabelExample], passes: int, seed: int) -> LabelNetwork:
    torch.manual_seed(seed)
    network = LabelNetwork()
    bags, members = to_tensors(examples)
    flows, kinds, weights = (torch.tensor([each[at] for each in examples]) for at in (1, 2, 3))
    batches = [batch for _ in range(passes) for batch in torch.randperm(len(examples)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, len(batches))
    for batch in batches:
        flow, kind = network.logits(_with_dropout(network, bags[members[batch]]))
        flow_loss = binary_cross_entropy_with_logits(flow, flows[batch].float(), reduction="none")
        kind_loss = cross_entropy(kind, kinds[batch], ignore_index=UNKNOWN, reduction="none")
        optimizer.zero_grad()
        ((flow_loss * (flows[batch] != UNKNOWN) + kind_loss) * weights[batch]).mean().backward()
        optimizer.step()
        schedule.step()
    return network.eval()


def _with_dropout(network: LabelNetwork, bags: Tensor) -> Tensor:
    flat = bags.flatten(0, 1)
    dropout = torch.tensor([FIELD_DROPOUT.get(field, CONTEXT_DROPOUT) for field in FIELDS]).repeat(len(bags))[:, None]
    kept = (flat > 0) & (torch.rand(flat.shape) > WORD_DROPOUT) & (torch.rand(len(flat), 1) > dropout)
    counts = kept.sum(1)
    scale = (_weights(flat) / ((1 - WORD_DROPOUT) * (1 - dropout)))[kept]
    summed = embedding_bag(flat[kept], network.words, counts.cumsum(0) - counts, mode="sum", per_sample_weights=scale)
    return summed.view(*bags.shape[:2], WORD_WIDTH)


def export(network: LabelNetwork, example: LabelExample, path: Path) -> None:
    network.words.data = network.words.data.half()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # its successor needs another package
        axes = {"bags": {0: "bag"}} | {name: {0: "number"} for name in ("members", *OUTPUTS)}
        torch.onnx.export(
            network,
            to_tensors([example]),
            str(path),
            input_names=INPUTS,
            output_names=OUTPUTS,
            dynamic_axes=axes,
            dynamo=False,
        )
