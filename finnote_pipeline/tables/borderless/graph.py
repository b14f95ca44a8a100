"""A page as a graph: fragments are nodes, and each has a fixed number of typed edges."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from finnote_pipeline.model.page import Page, Rule
from finnote_pipeline.tables.borderless.features import end_tokens, text_pattern
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.shapes import Shape

Array = NDArray[Any]

NEAREST, ROW_CANDIDATES, COLUMN_CANDIDATES = 6, 4, 7
EDGE_TYPES = (NEAREST, ROW_CANDIDATES, COLUMN_CANDIDATES)  # how many edges of each, in the order of their slots
FAR = np.float32(1e4)  # points
_ALL_FIVES = str.maketrans("0123456789", "5" * 10)
MAX_STROKES = 600  # more rules or fills than this are a picture


class Graph(NamedTuple):
    nodes: Array  # [node, feature]
    tokens: Array  # [node, 4]
    neighbours: Array  # [node, slot]; a slot with no candidate holds the node itself
    edges: Array  # [node, slot, feature]


class _Layout:
    """The fragments' boxes as arrays, and the rules and fills next to each."""

    def __init__(self, page: Page, fragments: list[Fragment]) -> None:
        boxes = np.array([(f.x0, f.x1, f.y0, f.y1, f.size) for f in fragments], np.float32)
        self.x0, self.x1, self.y0, self.y1, self.size = boxes.T.copy()
        self.x, self.y = (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2
        self.em = np.float32(np.median(self.size))
        # Matrices of [from, to].
        self.x_gap = np.maximum(self.x0[None] - self.x1[:, None], self.x0[:, None] - self.x1[None])
        self.down = self.y[None] - self.y[:, None]
        self.level = np.abs(self.down) < 0.45 * self.size[:, None]
        self.below = _next_rule(page.horizontals, self.y, self.x, 1)
        self.above = _next_rule(page.horizontals, self.y, self.x, -1)
        self.wall = _next_rule(page.verticals, self.x, self.y, 1)[0]
        self.fill = self._fills(page)
        self.bold = np.array([f.span.bold for f in fragments], np.float32)
        self.is_figure = np.array([f.is_figure for f in fragments])
        ranks = {font: rank for rank, (font, _) in enumerate(Counter(f.span.font for f in fragments).most_common())}
        self.font = np.array([ranks[f.span.font] for f in fragments])
        self.text = np.array([hash(f.folded) for f in fragments])

    def _fills(self, page: Page) -> Array:
        """The top of the fill under each fragment, or -1."""
        fills = [box for box in page.fills[:MAX_STROKES] if box[3] - box[1] < 0.8 * page.height]
        if not fills:
            return np.full(len(self.x), -1.0)
        x0, y0, x1, y1 = np.array(fills, np.float32).T
        x, y = self.x[:, None], self.y[:, None]
        return np.where((x0 < x) & (x < x1) & (y0 < y) & (y < y1), y0, -1.0).max(axis=1)


def _next_rule(rules: list[Rule], at: Array, along: Array, direction: int) -> tuple[Array, Array, Array]:
    """The distance to the first rule in one direction, and that rule's two ends."""
    table = np.array([(r.at, r.start, r.end) for r in rules[:MAX_STROKES]] or [(0, 0, 0)], np.float32)
    distance = direction * (table[:, 0] - at[:, None])
    met = (distance > 0) & (table[:, 1] < along[:, None]) & (along[:, None] < table[:, 2])
    distance = np.where(met, distance, FAR)
    first, found = distance.argmin(axis=1), met.any(axis=1)
    return distance.min(axis=1), np.where(found, table[first, 1], along), np.where(found, table[first, 2], along)


def build_graph(page: Page, fragments: list[Fragment]) -> Graph:
    layout = _Layout(page, fragments)
    neighbours = _neighbours(layout)
    # Amounts of one form have the same features, so nearly all are found in the cache.
    texts = [f.span.text.translate(_ALL_FIVES) if f.shape == Shape.AMOUNT else f.span.text for f in fragments]
    patterns = np.array(list(map(text_pattern, texts)), np.float32)
    confidence = np.array([f.span.confidence for f in fragments], np.float32)
    nodes = np.column_stack([patterns, confidence, confidence < 1, *_node_geometry(page, layout)]).astype(np.float32)
    tokens = np.array(list(map(end_tokens, texts)), np.int64)
    edges = np.stack(_edge_geometry(layout, neighbours), axis=-1, dtype=np.float32)
    return Graph(nodes, tokens, neighbours, edges)


def _closest(distance: Array, allowed: Array, count: int) -> list[Array]:
    distance = np.where(allowed, distance, FAR)
    own = np.arange(len(distance))
    found = []
    for _ in range(count):
        best = distance.argmin(axis=1)
        found.append(np.where(distance[own, best] < FAR, best, own))
        distance[own, best] = FAR
    return found


def _neighbours(at: _Layout) -> Array:
    across = at.x0[None] - at.x0[:, None]
    rise = np.abs(at.down)
    # Rows are wide, so a step sideways counts for less than a step down.
    nearness = 0.25 * np.maximum(at.x_gap, 0) + rise + 0.01 * np.abs(across)
    stacked = (at.x_gap < 0) & ~at.level
    outdented = (across < -0.4 * at.em) & (across > -6 * at.em) & (at.down < 0) & ~at.level
    slots = [
        *_closest(nearness, ~np.eye(len(across), dtype=bool), NEAREST),
        *_closest(-across, at.level & (across < 0), 1),
        *_closest(across, at.level & (across < 0), 1),
        *_closest(across, at.level & (across > 0), 2),
        *_closest(nearness, stacked & (at.down < 0), 2),
        *_closest(nearness, stacked & (at.down > 0), 2),
        *_closest(nearness, stacked & (at.down < 0) & at.is_figure, 1),
        *_closest(nearness, stacked & (at.down > 0) & at.is_figure, 1),
        *_closest(rise, outdented, 1),
    ]
    return np.stack(slots, axis=1).astype(np.int64)


def _squash(ems: Array) -> Array:
    return np.arcsinh(ems) / 2


def _node_geometry(page: Page, at: _Layout) -> list[Array]:
    left, width = at.x0.min(), max(at.x1.max() - at.x0.min(), 1.0)
    near = np.abs(at.down) < 8 * at.em
    flush = [(near & (np.abs(edge[None] - edge[:, None]) < 0.4 * at.em)).sum(axis=1) for edge in (at.x0, at.x, at.x1)]
    # A wrapped line leaves little room in its column, whose width the longest line near it shows.
    in_column = near & (np.abs(at.x0[None] - at.x0[:, None]) < 3 * at.em)
    room = np.where(in_column, at.x1[None], -FAR).max(axis=1) - at.x1
    rules = [
        feature
        for distance, start, end in (at.below, at.above)
        for feature in (
            np.exp(-distance / (2 * at.size)),
            (end - start) / width,
            _squash((at.x0 - start) / at.size),
            _squash((end - at.x1) / at.size),
        )
    ]
    return [
        (at.x0 - left) / width,
        (at.x1 - left) / width,
        np.exp(-(at.y - at.y.min()) / (3 * at.em)),
        _squash((at.x1 - at.x0) / at.size),
        _squash((at.x - page.width / 2) / at.size),
        3 * np.log(at.size / at.em),
        at.bold,
        at.font == 0,
        at.fill >= 0,
        np.log(at.level.sum(axis=1)),
        np.log1p((at.level & at.is_figure[None]).sum(axis=1)),
        np.log((at.level & (at.text[None] == at.text[:, None])).sum(axis=1)),
        _squash(room / at.size),
        *(np.log(count) for count in flush),
        *rules,
    ]


def _edge_geometry(at: _Layout, to: Array) -> list[Array]:
    own = np.arange(len(to))[:, None]
    size = at.size[own]
    down, gap = at.down[own, to], at.x_gap[own, to]
    offsets = [(edge[to] - edge[own]) / size for edge in (at.x0, at.x, at.x1)]
    steps = np.abs(down[:, NEAREST + ROW_CANDIDATES])
    step = np.percentile(steps[steps > 0], 30) if steps.any() else at.em
    upper, lower = np.where(down > 0, own, to), np.where(down > 0, to, own)
    distance, start, end = (part[upper] for part in at.below)
    ruled = distance < np.abs(down)
    return [
        to != own,
        *(_squash(offset) for offset in offsets),
        *(np.exp(-3 * np.abs(offset)) for offset in offsets),
        _squash(down / size),
        np.minimum(np.abs(down) / size, 4) - 1.5,
        np.minimum(np.abs(down) / step, 3) * 2 - 2,
        at.level[own, to],
        _squash(gap / size),
        gap < 0,
        3 * np.log(at.size[to] / size),
        at.font[to] == at.font[own],
        at.text[to] == at.text[own],
        at.bold[to] - at.bold[own],
        at.fill[to] == at.fill[own],
        ruled,
        ruled & (start < at.x[lower]) & (at.x[lower] < end),
        np.where(offsets[1] > 0, at.wall[own], at.wall[to]) < np.abs(offsets[1]) * size,
    ]
