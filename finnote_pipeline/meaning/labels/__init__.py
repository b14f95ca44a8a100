"""The trained model of what labels mean: whether a figure is a balance or a flow, and what it measures."""

from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from finnote_pipeline.meaning.labels.bags import INPUTS
from finnote_pipeline.meaning.labels.features import Features
from finnote_pipeline.model.unit import Kind
from finnote_pipeline.networks import load_network

WEIGHTS = Path(__file__).with_name("labels.onnx")
KINDS: tuple[Kind, ...] = get_args(Kind)
OUTPUTS = ["flow", "kind"]


class LabelPredictions(NamedTuple):
    """Probabilities, by row and column."""

    flow: dict[tuple[int, int], float]
    kinds: dict[tuple[int, int], list[float]]  # in the order of KINDS


class LabelModel:
    def __init__(self, weights: Path) -> None:
        self.weights = weights

    def predict(self, features: Features) -> LabelPredictions:
        outputs = load_network(self.weights).run(OUTPUTS, dict(zip(INPUTS, features.arrays(), strict=True)))
        return LabelPredictions(
            *(dict(zip(features.keys, _mean_of_peers(each, features.peers), strict=True)) for each in outputs)
        )


def _mean_of_peers(chances: NDArray[np.float32], peers: list[int]) -> Any:
    sums = np.zeros((max(peers) + 1, *chances.shape[1:]))
    np.add.at(sums, peers, chances)
    return (sums.T / np.bincount(peers)).T[peers].tolist()


SHIPPED = LabelModel(WEIGHTS)
