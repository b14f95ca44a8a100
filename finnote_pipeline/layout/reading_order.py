"""Put a page's lines and grids in the order in which they are read."""

from finnote_pipeline.layout.lines import spans_to_lines
from finnote_pipeline.model.document import Line
from finnote_pipeline.model.page import Page, Span, union
from finnote_pipeline.model.table import Grid


def order_blocks(page: Page, spans: list[Span], grids: list[Grid]) -> list[Line | Grid]:
    lines = [Line(" ".join(s.text for s in line), union(s.box for s in line), line) for line in spans_to_lines(spans)]
    blocks: list[Line | Grid] = [*lines, *grids]
    return sorted(blocks, key=lambda block: block.box[1])
