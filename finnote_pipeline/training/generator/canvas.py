"""The ink on a generated page, and which cell each piece of text belongs to."""

from itertools import accumulate
from typing import Literal

from msgspec import Struct

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.glyphs import ASCENT, DESCENT, SPAN_GAP, WORD_GAP
from finnote_pipeline.training.generator.faces import Face

Role = Literal["header", "label", "note", "value"]
Align = Literal["left", "centre", "right"]


class Owner(Struct, frozen=True):
    """The cell that a span stands in: an index into the page's grids, and the cell's first row and column."""

    grid: int
    row: int
    column: int
    role: Role


class TextRun(Struct):
    text: str
    x: float
    baseline: float
    face: Face
    owner: Owner | None = None

    def to_span(self) -> Span:
        edges = list(accumulate(self.face.advances(self.text), initial=self.x))
        size = self.face.size
        top, bottom = self.baseline - ASCENT * size, self.baseline + DESCENT * size
        return Span(self.text, self.x, top, edges[-1], bottom, edges, size, self.face.bold, self.face.family)


class Canvas(Struct):
    runs: list[TextRun] = []
    horizontals: list[Rule] = []
    verticals: list[Rule] = []
    fills: list[Box] = []
    grids: list[Grid] = []

    def write(
        self,
        text: str,
        extent: tuple[float, float],
        baseline: float,
        face: Face,
        align: Align = "left",
        owner: Owner | None = None,
    ) -> float:
        """Set one line between two x positions, and return where it ends."""
        left, right = extent
        width = face.width(text)
        x = {"left": left, "centre": (left + right - width) / 2, "right": right - width}[align]
        if text:
            self.runs.append(TextRun(text, x, baseline, face, owner))
        return x + width

    def add(self, other: "Canvas") -> None:
        self.runs += other.runs
        self.horizontals += other.horizontals
        self.verticals += other.verticals
        self.fills += other.fills
        self.grids += other.grids


def runs_to_spans(runs: list[TextRun]) -> list[tuple[Span, Owner | None]]:
    """Join close runs as the text-layer reader would, though never across cells."""
    owned: list[tuple[Span, Owner | None]] = []
    previous = None
    for run in sorted(runs, key=lambda run: (round(run.baseline, 1), run.x)):
        span = run.to_span()
        beside = previous and previous.owner == run.owner and abs(previous.baseline - run.baseline) < 0.1
        if beside and (gap := span.x0 - owned[-1][0].x1) <= SPAN_GAP * span.size:
            last = owned[-1][0]
            space = " " * (gap > WORD_GAP * span.size)
            last.edges = last.edges[: len(last.text) + len(space)] + span.edges
            last.text, last.x1 = last.text + space + span.text, span.x1
        else:
            owned.append((span, run.owner))
        previous = run
    return owned
