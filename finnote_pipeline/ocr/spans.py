"""From runs of print on a sheet to spans of text."""

from finnote_pipeline.model.page import Span
from finnote_pipeline.ocr.opencv import PixelBox
from finnote_pipeline.ocr.phrases import is_dash
from finnote_pipeline.ocr.proofreading import UNREAD, as_figures, is_traditional, with_known_words, with_unread_marked
from finnote_pipeline.ocr.recognizer import Guess, Reading
from finnote_pipeline.ocr.sheet import Lens, Sheet
from finnote_pipeline.ocr.spelling import spell
from finnote_pipeline.parsing.glyphs import ASCENT, DESCENT

LONE_LENSES = Lens(fill=0.9, stretch=1.4), Lens(fill=0.42)  # a character by itself is easily taken for nothing
LONE_WIDTH = 2.5  # heights of a glyph
LEGIBLE = 0.5  # a mean score below this is a seal, a signature or dirt
SURE_MARK = 0.9
LONE_SIGNS = frozenset("-/$¥￥£%")
MAX_CONFIDENCE = 0.9999
DASH_SCORE = 0.99


def read_phrase(sheet: Sheet, box: PixelBox, lens: Lens) -> Reading:
    if is_dash(box, sheet.glyph):
        return Reading([Guess("-", (box[0] + box[2]) / 2, DASH_SCORE)])
    reading = sheet.read(box, lens)
    for other in LONE_LENSES:
        if not _is_legible(reading) and box[2] - box[0] < LONE_WIDTH * sheet.glyph:
            reading = sheet.read(box, other)
    return reading


def phrases_to_spans(sheet: Sheet, readings: dict[PixelBox, Reading], context: str = "") -> list[Span]:
    """Spans in points for the legible readings. `context` is more text from the same page."""
    traditional = is_traditional(context + "".join(reading.text for reading in readings.values()))
    return [
        _span(sheet, box, with_known_words(with_unread_marked(as_figures(reading), sheet.ink, box), traditional))
        for box, reading in readings.items()
        if _is_legible(reading)
    ]


def _is_legible(reading: Reading) -> bool:
    text = reading.text.strip()
    is_text = any(map(str.isalnum, text)) or text in LONE_SIGNS
    return bool(text) and reading.score >= (LEGIBLE if is_text else SURE_MARK)


def _span(sheet: Sheet, box: PixelBox, reading: Reading) -> Span:
    scale = sheet.picture.scale
    if is_dash(box, sheet.glyph):
        text, edges, size = "-", [box[0] / scale, box[2] / scale], sheet.glyph / scale / ASCENT
        baseline = (box[1] + box[3]) / 2 / scale + 0.3 * size
    else:
        spelling = spell(reading, sheet.ink, box)
        text, edges = spelling.text, [edge / scale for edge in spelling.edges]
        size, baseline = spelling.size / scale, spelling.baseline / scale
    top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    return Span(text, edges[0], top, edges[-1], bottom, edges, size, confidence=_confidence(reading))


def _confidence(reading: Reading) -> float:
    """An amount is as sure as its least sure digit. Separators do not count: its form settles them."""
    scores = [guess.score for guess in reading.guesses if guess.character.isalnum() or guess.character == UNREAD]
    is_amount = 2 * sum(map(str.isdigit, reading.text)) > len(reading.text)
    return min(min(scores) if is_amount else sum(scores) / len(scores) if scores else reading.score, MAX_CONFIDENCE)
