"""What scanning does to a page: a slight skew, and boxes that OCR draws a little off."""

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.training.generator.canvas import Canvas
from finnote_pipeline.training.generator.wording import Dice

MAX_SLOPE = 0.006  # what is left after a scan is straightened
JITTER = 0.07  # ems


def skew(dice: Dice, canvas: Canvas, width: float) -> None:
    slope = dice.uniform(-MAX_SLOPE, MAX_SLOPE)

    def rise(left: float, right: float) -> float:
        return slope * (left + right - width) / 2

    def moved(box: Box) -> Box:
        dy = rise(box[0], box[2])
        return Box(box[0], box[1] + dy, box[2], box[3] + dy)

    for run in canvas.runs:
        run.baseline += rise(run.x, run.x + run.face.width(run.text))
    for rule in canvas.horizontals:
        rule.at += rise(rule.start, rule.end)
    for grid in canvas.grids:
        for cell in grid.cells:
            cell.box = moved(cell.box)
    canvas.fills = [moved(fill) for fill in canvas.fills]


def jitter(dice: Dice, span: Span) -> Span:
    """The span as OCR gives it: no font or weight, an uncertain size, and a confidence."""
    dx, top, bottom = (dice.gauss(0, JITTER * span.size) for _ in range(3))
    edges = [edge + dx for edge in span.edges]
    y0, y1 = span.y0 + top, span.y1 + bottom
    return Span(span.text, edges[0], y0, edges[-1], y1, edges, y1 - y0, confidence=dice.uniform(0.85, 0.999))
