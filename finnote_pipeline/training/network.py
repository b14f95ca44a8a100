"""The graph attention network that reads a table's structure, and its export to ONNX."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from finnote_pipeline.tables.borderless.features import TOKEN_BUCKETS
from finnote_pipeline.tables.borderless.graph import EDGE_TYPES, Graph
from finnote_pipeline.tables.borderless.predictions import OUTPUTS, WIDEST_SPAN, Relation, Role

NODE_WIDTH = 80
EDGE_WIDTH = 32
TOKEN_WIDTH = 8
LAYERS = 3
DROPOUT = 0.1


def _gather(states: Tensor, neighbours: Tensor) -> Tensor:
    return states.index_select(0, neighbours.reshape(-1)).reshape(-1, sum(EDGE_TYPES), EDGE_WIDTH)


class Attention(nn.Module):
    """Each node attends to its edges, one type at a time. The messages become the edges' new state."""

    def __init__(self) -> None:
        super().__init__()
        self.source = nn.Linear(NODE_WIDTH, EDGE_WIDTH)
        self.target = nn.Linear(NODE_WIDTH, EDGE_WIDTH, bias=False)
        self.edge = nn.Linear(EDGE_WIDTH, EDGE_WIDTH, bias=False)
        self.score = nn.Linear(EDGE_WIDTH, 1, bias=False)
        self.update = nn.Sequential(
            nn.Linear(NODE_WIDTH + len(EDGE_TYPES) * EDGE_WIDTH, 2 * NODE_WIDTH),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(2 * NODE_WIDTH, NODE_WIDTH),
        )
        self.norm = nn.LayerNorm(NODE_WIDTH)
        types = torch.repeat_interleave(torch.arange(len(EDGE_TYPES)), torch.tensor(EDGE_TYPES))
        self.register_buffer("other_types", -1e4 * (types != torch.arange(len(EDGE_TYPES))[:, None]))

    def forward(self, nodes: Tensor, neighbours: Tensor, edges: Tensor) -> tuple[Tensor, Tensor]:
        messages = torch.relu(self.edge(edges) + _gather(self.target(nodes), neighbours) + self.source(nodes)[:, None])
        weights = torch.softmax(self.score(messages).transpose(1, 2) + self.other_types, dim=-1)
        by_type = torch.bmm(weights, messages).flatten(1)
        return self.norm(nodes + self.update(torch.cat([nodes, by_type], dim=1))), edges + messages


class StructureNetwork(nn.Module):
    def __init__(self, example: Graph) -> None:
        super().__init__()
        self.tokens = nn.Embedding(TOKEN_BUCKETS, TOKEN_WIDTH)
        nn.init.normal_(self.tokens.weight, std=0.02)
        inputs = example.nodes.shape[1] + example.tokens.shape[1] * TOKEN_WIDTH
        self.node_input = nn.Sequential(nn.Linear(inputs, NODE_WIDTH), nn.ReLU(), nn.LayerNorm(NODE_WIDTH))
        self.edge_input = nn.Linear(example.edges.shape[2], EDGE_WIDTH)
        self.layers = nn.ModuleList(Attention() for _ in range(LAYERS))
        self.roles = nn.Linear(NODE_WIDTH, len(Role))
        self.spans = nn.Linear(NODE_WIDTH, WIDEST_SPAN)
        self.source = nn.Linear(NODE_WIDTH, EDGE_WIDTH)
        self.target = nn.Linear(NODE_WIDTH, EDGE_WIDTH, bias=False)
        self.edge = nn.Linear(EDGE_WIDTH, EDGE_WIDTH, bias=False)
        self.relations = nn.Linear(EDGE_WIDTH, len(Relation))

    def forward(self, nodes: Tensor, tokens: Tensor, neighbours: Tensor, edges: Tensor) -> tuple[Tensor, ...]:
        """Logits for each of OUTPUTS."""
        nodes = self.node_input(torch.cat([nodes, self.tokens(tokens).flatten(1)], dim=1))
        edges = torch.relu(self.edge_input(edges))
        for layer in self.layers:
            nodes, edges = layer(nodes, neighbours, edges)
        pairs = self.edge(edges) + _gather(self.target(nodes), neighbours) + self.source(nodes)[:, None]
        return self.roles(nodes), self.spans(nodes), self.relations(torch.relu(pairs))


class _Probabilities(nn.Module):
    def __init__(self, network: StructureNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *graph: Tensor) -> tuple[Tensor, ...]:
        return tuple(torch.softmax(logits, dim=-1) for logits in self.network(*graph))


def export(network: StructureNetwork, example: Graph, path: Path) -> None:
    inputs = tuple(torch.from_numpy(array) for array in example)
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs another package and stores source paths.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            _Probabilities(network).cpu().eval(),
            inputs,
            str(path),
            input_names=list(Graph._fields),
            output_names=list(OUTPUTS),
            dynamic_axes={name: {0: "node"} for name in (*Graph._fields, *OUTPUTS)},
            dynamo=False,
        )
