"""The same labelled page as another house would set it, so that the network leans on no one clue."""

from msgspec.structs import replace

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.training.examples import LabelledPage
from finnote_pipeline.training.generator.distortion import jitter
from finnote_pipeline.training.generator.wording import Dice

SHARE_JITTERED = 0.25


def worn(dice: Dice, labelled: LabelledPage) -> LabelledPage:
    """Without its rules and fills, or as OCR might read it."""
    page = labelled.page
    if dice.chance(SHARE_JITTERED):
        return replace(labelled, page=replace(page, spans=[jitter(dice, span) for span in page.spans], fills=[]))
    return replace(labelled, page=replace(page, horizontals=[], verticals=[], fills=[]))


def without_us_habits(dice: Dice, labelled: LabelledPage) -> LabelledPage:
    """No stripes, no "$" and no colon after a section's name, and perhaps headings flush with their last figures."""
    is_plain = dice.chance(0.4)
    spans = []
    for span in labelled.page.spans:
        if any(grid.box.contains(*span.box.centre) for grid in labelled.grids):
            span = span.slice(span.text.startswith("$"), len(span.text) - span.text.endswith(":"))
            span.bold &= not is_plain
        spans += [span] * bool(span.text)
    page = replace(labelled.page, spans=spans, fills=[])
    grids = [_flush_right(grid, spans) for grid in labelled.grids] if dice.chance(0.6) else labelled.grids
    restyled = replace(labelled, page=page, grids=grids)
    return worn(dice, restyled) if dice.chance(0.6) else restyled


def _flush_right(grid: Grid, spans: list[Span]) -> Grid:
    """Moves the spans of the headings in place."""
    body = [cell for cell in grid.cells if cell.row >= (grid.header_rows or 0)]
    ends = {cell.column: cell.box.x1 for cell in body if cell.column and is_amount(cell.text)}
    header = grid.cells[: len(grid.cells) - len(body)]
    held = [[span for span in spans if cell.box.contains(*span.box.centre)] for cell in header]
    for at, (cell, own) in enumerate(zip(header, held, strict=True)):
        end = ends.get(cell.column + cell.column_span - 1)
        if end and own and len({round(span.y1) for span in own}) == len(own):
            for span in own:
                span.edges = [edge + end - span.x1 for edge in span.edges]
                span.x0, span.x1 = span.edges[0], end
            header[at] = replace(cell, box=Box.around(span.box for span in own))
    return replace(grid, cells=header + body, box=Box.around(cell.box for cell in header + body))
