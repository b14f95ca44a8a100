"""Fit the network to examples."""

import random
from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from finnote_pipeline.tables.borderless.predictions import Relation, Role
from finnote_pipeline.training.examples import UNKNOWN, Example
from finnote_pipeline.training.network import StructureNetwork

PAGES_PER_STEP = 4
DENSE_PAGE = 90  # fragments
PEAK_LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
# Without these two the network is as sure of an unseen house style as of those that it knows.
LABEL_SMOOTHING = 0.03
FEATURE_NOISE = 0.06
TOKEN_DROPOUT = 0.3  # keeps the network from leaning on one issuer's words
REPORT_EVERY = 500  # steps
# Edges between two figures are easy and many; the decoder's hard questions are about words.
FIGURE_EDGE_WEIGHT = 0.2
SAME_CELL_WEIGHT = 1.5


def fit(
    sources: list[tuple[list[Example], int]], steps: int, seed: int, report: Callable[[str], None]
) -> StructureNetwork:
    """Each source has its share of the pages drawn, however large it is."""
    pages = [page for examples, _ in sources for page in examples]
    # A page dense with figures takes long, and teaches little more than a small one.
    costs = [[max(len(page.roles), DENSE_PAGE) for page in examples] for examples, _ in sources]
    sums = [sum(1 / cost for cost in own) for own in costs]
    chances = list(
        accumulate(
            share / cost / total for (_, share), own, total in zip(sources, costs, sums, strict=True) for cost in own
        )
    )
    dice = random.Random(seed)
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = StructureNetwork(pages[0].graph).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_LEARNING_RATE, total_steps=steps, pct_start=0.1)
    losses = []
    for step in range(1, steps + 1):
        loss = _loss(network, dice.choices(pages, cum_weights=chances, k=PAGES_PER_STEP), device)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % REPORT_EVERY == 0:
            report(f"step {step} of {steps}: loss {np.mean(losses[-REPORT_EVERY:]):.3f}")
    return network


def _loss(network: StructureNetwork, pages: list[Example], device: torch.device) -> Tensor:
    def joined(arrays: list[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(device)

    starts = np.cumsum([0, *(len(page.roles) for page in pages[:-1])])
    neighbours = joined([page.graph.neighbours + start for page, start in zip(pages, starts, strict=True)])
    tokens = joined([page.graph.tokens for page in pages])
    tokens = tokens * (torch.rand(len(tokens), 1, device=device) > TOKEN_DROPOUT)
    nodes, edges = joined([page.graph.nodes for page in pages]), joined([page.graph.edges for page in pages]).float()
    nodes, edges = (part + FEATURE_NOISE * torch.randn_like(part) for part in (nodes, edges))
    roles, spans, relations = network(nodes, tokens, neighbours, edges)
    true_roles, true_spans = joined([page.roles for page in pages]), joined([page.spans for page in pages])
    true_relations = joined([page.relations for page in pages]).long()
    is_value = true_roles == Role.VALUE
    weights = torch.where(is_value[:, None] & is_value[neighbours], FIGURE_EDGE_WEIGHT, 1.0)
    weights = weights * torch.where(true_relations == Relation.SAME_CELL, SAME_CELL_WEIGHT, 1.0)
    loss = partial(cross_entropy, ignore_index=UNKNOWN, reduction="none", label_smoothing=LABEL_SMOOTHING)
    by_edge = loss(relations.flatten(0, 1), true_relations.flatten())
    by_node = (loss(roles, true_roles) + loss(spans, true_spans)).sum()
    return 2 * (by_edge * weights.flatten()).mean() + by_node / len(nodes)
