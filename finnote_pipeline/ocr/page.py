"""Read the picture of a page into the page model."""

from bisect import bisect
from statistics import median

from finnote_pipeline.layout.lines import spans_to_lines
from finnote_pipeline.model.page import Page, Rule, Span
from finnote_pipeline.ocr.cleaning import clean
from finnote_pipeline.ocr.figures import mend_separators
from finnote_pipeline.ocr.foreign_layer import borrow_readings
from finnote_pipeline.ocr.opencv import PixelBox
from finnote_pipeline.ocr.phrases import is_dash
from finnote_pipeline.ocr.picture import Letter, Picture
from finnote_pipeline.ocr.recognizer import Reading
from finnote_pipeline.ocr.sheet import Lens, Sheet, picture_to_sheet
from finnote_pipeline.ocr.spelling import spell
from finnote_pipeline.ocr.straightening import level, turned
from finnote_pipeline.parsing.glyphs import ASCENT, DESCENT

FIRST_LENS = Lens()
LONE_LENS = Lens(fill=0.9, stretch=1.4)  # a narrow character by itself is easily taken for nothing
SAMPLE = 6  # runs of print that are read to tell which way up a page is
MIN_AMOUNTS = 2
SURELY_UPRIGHT = 0.96
LEGIBLE = 0.5  # a mean score below this is a seal, a signature or dirt
MAX_CONFIDENCE = 0.9999
DASH_CONFIDENCE = 0.99
SAME_SIZE = 0.14  # sizes judged from ink are this uncertain


def read_picture(picture: Picture, foreign: list[Letter], only_table: bool) -> Page:
    """A page with no number yet. `foreign` is another program's reading of it, which is used if it proves good."""
    sheet = _upright(level(clean(picture)))
    height, width = sheet.ink.shape
    scale = sheet.picture.scale
    spans = [] if only_table and not _has_amounts(sheet) else _read_phrases(sheet, foreign)
    spans = _without_stray_dashes(spans)
    mend_separators(spans)
    _settle_sizes(spans)
    lines = spans_to_lines(spans)
    return Page(
        0,
        width / scale,
        height / scale,
        [span for line in lines for span in line],
        [_in_points(rule, scale) for rule in sheet.horizontals],
        [_in_points(rule, scale) for rule in sheet.verticals],
        frame=sheet.picture.frame,
        origin="ocr",
    )


def _read_phrases(sheet: Sheet, foreign: list[Letter]) -> list[Span]:
    borrowed = borrow_readings(sheet, foreign, FIRST_LENS)
    spans = [
        reading_to_span(borrowed[box], sheet, box) if box in borrowed else read_phrase(sheet, box, FIRST_LENS)
        for box in sheet.phrases
    ]
    return [span for span in spans if span]


def _has_amounts(sheet: Sheet) -> bool:
    """Whether figures stand to the right of other print in several rows, which in a diagram they seldom do."""
    boxes = [box for box in sheet.phrases if not is_dash(box, sheet.glyph)]
    beside = [
        box for box in boxes if any(abs(other[3] - box[3]) < sheet.glyph and other[2] < box[0] for other in boxes)
    ]
    texts = [sheet.read(box, FIRST_LENS).text for box in beside[:: max(1, len(beside) // SAMPLE)]]
    return sum(2 * sum(map(str.isdigit, text)) > max(len(text), 2) for text in texts) >= MIN_AMOUNTS


def _without_stray_dashes(spans: list[Span]) -> list[Span]:
    """A dash counts in a row of print, or over a wrapped number as its minus. Anywhere else it is dirt."""
    print_ = [span for span in spans if span.text != "-"]

    def belongs(dash: Span) -> bool:
        return any(
            abs(span.y1 - dash.y1) < 0.8 * dash.size
            or (0 < span.y1 - dash.y1 < 2 * dash.size and span.x0 - dash.size < dash.x0 < span.x1 + dash.size)
            for span in print_
        )

    return print_ + [span for span in spans if span.text == "-" and belongs(span)]


def read_phrase(sheet: Sheet, box: PixelBox, lens: Lens) -> Span | None:
    """The span that a run of print makes, in points, if it is legible."""
    if is_dash(box, sheet.glyph):
        return _dash(sheet, box)
    reading = sheet.read(box, lens)
    if reading.score < LEGIBLE and box[2] - box[0] < 2 * sheet.glyph:
        reading = sheet.read(box, LONE_LENS)
    return reading_to_span(reading, sheet, box)


def reading_to_span(reading: Reading, sheet: Sheet, box: PixelBox) -> Span | None:
    if not reading.text.strip() or reading.score < LEGIBLE:
        return None
    spelling = spell(reading, sheet.ink, box)
    # A separator is mended from the amount's form, so only the doubt about letters and digits counts.
    scores = [score for character, score in zip(reading.text, reading.scores, strict=True) if character.isalnum()]
    is_amount = 2 * sum(character.isdigit() for character in reading.text) > len(reading.text)
    confidence = min(scores) if is_amount else sum(scores) / len(scores) if scores else reading.score
    scale = sheet.picture.scale
    edges = [edge / scale for edge in spelling.edges]
    return _span(spelling.text, edges, spelling.baseline / scale, spelling.size / scale, confidence)


def _span(text: str, edges: list[float], baseline: float, size: float, confidence: float) -> Span:
    top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    return Span(text, edges[0], top, edges[-1], bottom, edges, size, confidence=min(confidence, MAX_CONFIDENCE))


def _dash(sheet: Sheet, box: PixelBox) -> Span:
    x0, y0, x1, y1 = (value / sheet.picture.scale for value in box)
    size = sheet.glyph / sheet.picture.scale / 0.8
    return _span("-", [x0, x1], (y0 + y1) / 2 + 0.3 * size, size, DASH_CONFIDENCE)


def _upright(picture: Picture) -> Sheet:
    sheet = picture_to_sheet(picture)
    score = _legibility(sheet)
    if score > SURELY_UPRIGHT:
        return sheet
    other = picture_to_sheet(turned(picture, 180))
    return other if _legibility(other) > score else sheet


def _legibility(sheet: Sheet) -> float:
    scores = [sheet.read(box, FIRST_LENS).score for box in sheet.sample(SAMPLE)]
    return sum(scores) / len(scores) if scores else 0.0


def _settle_sizes(spans: list[Span]) -> None:
    """Give spans of nearly one size the same size, as their type has."""
    sizes = sorted(span.size for span in spans for _ in span.text)
    for span in spans:
        near = sizes[bisect(sizes, span.size * (1 - SAME_SIZE)) : bisect(sizes, span.size * (1 + SAME_SIZE))]
        baseline = span.y1 - DESCENT * span.size
        span.size = round(median(near), 1)
        span.y0, span.y1 = baseline - ASCENT * span.size, baseline + DESCENT * span.size


def _in_points(rule: Rule, scale: float) -> Rule:
    return Rule(rule.at / scale, rule.start / scale, rule.end / scale)
