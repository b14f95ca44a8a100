"""The network that labels and concepts share: one table of word vectors, read through a projection for each field."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from finnote_pipeline.meaning.labels.bags import BUCKETS, INPUTS, Bag, to_arrays

RATE = 0.01


class Restraint(NamedTuple):
    """What keeps a network from learning an issuer's tables by their captions."""

    field_dropout: list[float]  # by field
    word_dropout: list[float]  # likewise
    weight_decay: float


class BagNetwork(nn.Module):
    def __init__(self, fields: int, word_width: int, hidden_width: int, outputs: int) -> None:
        super().__init__()
        self.words = nn.Parameter(torch.zeros(BUCKETS, word_width))  # a word never seen says nothing
        self.hidden = nn.Linear(fields * word_width, hidden_width)
        self.direct = nn.Linear(fields * word_width, outputs)
        self.heads = nn.Linear(hidden_width, outputs)

    def logits(self, bags: Tensor, members: Tensor) -> Tensor:
        return self._from_fields((self.words[bags].float() * _weights(bags)[..., None]).sum(1)[members])

    def logits_with_dropout(self, bags: Tensor, dropouts: Tensor) -> Tensor:
        flat, (of_fields, of_words) = bags.flatten(0, 1), dropouts.repeat(1, len(bags))[..., None]
        kept = (flat > 0) & (torch.rand(flat.shape) > of_words) & (torch.rand(len(flat), 1) > of_fields)
        counts = kept.sum(1)
        scale = (_weights(flat) / ((1 - of_words) * (1 - of_fields)))[kept]
        summed = embedding_bag(flat[kept], self.words, counts.cumsum(0) - counts, mode="sum", per_sample_weights=scale)
        return self._from_fields(summed.view(*bags.shape[:2], -1))

    def _from_fields(self, fields: Tensor) -> Tensor:
        fields = fields.flatten(1)
        logits: Tensor = self.heads(torch.relu(self.hidden(fields))) + self.direct(fields)
        return logits


def _weights(bags: Tensor) -> Tensor:
    present = (bags > 0).float()
    return present / present.sum(1, keepdim=True).clamp(min=1).sqrt()


def to_inputs(examples: Iterable[Sequence[Bag]]) -> tuple[Tensor, Tensor]:
    bags, members = to_arrays(examples)
    return torch.from_numpy(bags), torch.from_numpy(members)


def descend(
    network: BagNetwork,
    inputs: tuple[Tensor, Tensor],
    loss: Callable[[Tensor, Tensor], Tensor],
    restraint: Restraint,
    passes: int,
    batch_size: int,
) -> None:
    """`loss` takes a batch's logits and the numbers of its examples."""
    (bags, members), dropout = inputs, torch.tensor([restraint.field_dropout, restraint.word_dropout])
    batches = [batch for _ in range(passes) for batch in torch.randperm(len(members)).split(batch_size)]
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=restraint.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, len(batches))
    for batch in batches:
        optimizer.zero_grad()
        loss(network.logits_with_dropout(bags[members[batch]], dropout), batch).backward()
        optimizer.step()
        schedule.step()
    network.eval()


def write_onnx(network: BagNetwork, example: Sequence[Bag], outputs: list[str], path: Path) -> None:
    network.words.data = network.words.data.half()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # its successor needs another package
        axes = {"bags": {0: "bag"}} | {name: {0: "number"} for name in ("members", *outputs)}
        torch.onnx.export(
            network,
            to_inputs([example]),
            str(path),
            input_names=INPUTS,
            output_names=outputs,
            dynamic_axes=axes,
            dynamo=False,
        )
