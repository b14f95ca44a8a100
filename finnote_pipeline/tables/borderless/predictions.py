"""Run the shipped network on a page, and answer the decoder's questions from its output."""

import math
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path

import numpy as np

from finnote_pipeline.model.table import Method
from finnote_pipeline.networks import load_network
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.graph import Array, Graph

OUTPUTS = ("roles", "spans", "relations")
WIDEST_SPAN = 6  # columns; wider headings share this class
ALIGNMENT_ODDS = 2.5  # how sure the network must be, in log odds, to overrule alignment
SUREST = 0.9975  # keeps log odds within about 6, so that geometry can still outvote the network


class Role(IntEnum):
    OUTSIDE = 0
    HEADER = 1
    LABEL = 2
    VALUE = 3


class Relation(IntEnum):
    NOTHING = 0
    SAME_CELL = 1
    SAME_ROW = 2
    SAME_COLUMN = 3
    SAME_TABLE = 4


def run_network(graph: Graph, weights: Path) -> list[Array]:
    """Probabilities for each of OUTPUTS."""
    return list(load_network(weights).run(OUTPUTS, graph._asdict()))


def _log_odds(probability: float) -> float:
    clipped = min(max(probability, 1 - SUREST), SUREST)
    return math.log(clipped / (1 - clipped))


def weigh(by_alignment: bool, odds: float) -> bool:
    """Settle a question on which alignment has a verdict and the network has log odds."""
    return (ALIGNMENT_ODDS if by_alignment else -ALIGNMENT_ODDS) + odds > 0


class Predictions:
    """No predictions: every answer is even odds, which leaves each decision to alignment."""

    method: Method = "aligned"

    def role(self, fragments: list[Fragment], *roles: Role) -> float:
        """The log odds that the fragments have one of the roles."""
        return 0.0

    def relation(self, these: list[Fragment], those: list[Fragment], *relations: Relation) -> float:
        """The log odds that the edges between two groups are one of the relations."""
        return 0.0

    def span_cost(self, fragment: Fragment, columns: int) -> float:
        """How much less likely this number of columns is than the heading's likeliest, in log odds."""
        return 0.0

    def support(self, fragments: list[Fragment]) -> float:
        """The mean probability that the fragments stand in a table."""
        return 1.0


class NetworkPredictions(Predictions):
    method = "model"

    def __init__(self, graph: Graph, weights: Path) -> None:
        roles, self._spans, self._relations = run_network(graph, weights)
        self._roles: list[list[float]] = roles.tolist()
        self._neighbours: list[list[int]] = graph.neighbours.tolist()

    def role(self, fragments: list[Fragment], *roles: Role) -> float:
        return _mean_log_odds(sum(self._roles[f.index][role] for role in roles) for f in fragments)

    def relation(self, these: list[Fragment], those: list[Fragment], *relations: Relation) -> float:
        found = []
        for sources, targets in ((these, those), (those, these)):
            wanted = {fragment.index for fragment in targets}
            for source in sources:
                slots = [slot for slot, node in enumerate(self._neighbours[source.index]) if node in wanted]
                found += [sum(self._relations[source.index, slot, kind] for kind in relations) for slot in slots]
        return _mean_log_odds(found)

    def span_cost(self, fragment: Fragment, columns: int) -> float:
        if fragment.index < 0:  # cut from a node, so the network never saw it
            return 0.0
        spans = self._spans[fragment.index]
        return float(np.log(spans.max() / max(spans[min(columns, WIDEST_SPAN) - 1], 1 - SUREST)))

    def support(self, fragments: list[Fragment]) -> float:
        return 1 - sum(self._roles[f.index][Role.OUTSIDE] for f in fragments) / len(fragments)


def _mean_log_odds(probabilities: Iterable[float]) -> float:
    found = list(probabilities)
    return _log_odds(sum(found) / len(found)) if found else 0.0
