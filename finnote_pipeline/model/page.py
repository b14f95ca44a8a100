"""What is printed on a page, whether it was read from a text layer or by OCR.

Coordinates are points in the page's reading frame: text runs left to right and y grows downwards.
`Frame` maps them to the page as a viewer shows it.
"""

from typing import Literal

from msgspec import Struct

from finnote_pipeline.model.box import Box


class Frame(Struct, array_like=True, frozen=True):
    """An affine map, in the order of a PDF matrix."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    def map(self, box: Box) -> Box:
        x0, y0, x1, y1 = box
        if self.a == 1.0 and self.d == 1.0 and not (self.b or self.c):
            return Box(x0 + self.e, y0 + self.f, x1 + self.e, y1 + self.f)
        corners = ((x0, y0), (x1, y0), (x0, y1), (x1, y1))
        xs = [self.a * x + self.c * y + self.e for x, y in corners]
        ys = [self.b * x + self.d * y + self.f for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def without_skew(self, bounds: Box) -> Box:
        """A mapped box at its own size again. The bounds of a wide, skewed cell reach into the rows beside it."""
        slight, main = sorted((abs(self.a), abs(self.b)))
        skew, (x, y) = slight / main, bounds.centre
        across, down = (bounds.x1 - bounds.x0) / 2, (bounds.y1 - bounds.y0) / 2
        across, down = (abs(one - skew * other) / (1 - skew**2) for one, other in ((across, down), (down, across)))
        return Box(x - across, y - down, x + across, y + down)


class Span(Struct, array_like=True, gc=False):
    """A run of text on one baseline with no wide gap in it."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    edges: list[float]  # the left edge of each character, then x1
    size: float
    bold: bool = False
    font: str = ""
    confidence: float = 1.0  # below 1 exactly when it was read by OCR

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y0, self.x1, self.y1)

    def slice(self, start: int, stop: int) -> "Span":
        """The characters from start to stop, without spaces at either end."""
        while start < stop and self.text[start] == " ":
            start += 1
        while stop > start and self.text[stop - 1] == " ":
            stop -= 1
        edges = self.edges[start : stop + 1]
        text = self.text[start:stop]
        return Span(
            text, edges[0], self.y0, edges[-1], self.y1, edges, self.size, self.bold, self.font, self.confidence
        )


class Rule(Struct, array_like=True, gc=False):
    """A visible straight line. For a horizontal one `at` is its y, and it runs from x = start to x = end."""

    at: float
    start: float
    end: float


class Page(Struct):
    """One reading direction of a page. A page with upright and sideways text gives two, with one number."""

    number: int
    width: float
    height: float
    spans: list[Span] = []  # top to bottom, then left to right
    horizontals: list[Rule] = []
    verticals: list[Rule] = []
    fills: list[Box] = []
    frame: Frame = Frame()
    marginalia: list[str] = []  # a little text in another direction, such as the running head of a sideways table
    origin: Literal["text", "ocr"] = "text"


class UnreadPage(Struct):
    number: int
    reason: str


class ParsedReport(Struct):
    page_count: int
    pages: list[Page]
    unread: list[UnreadPage] = []
