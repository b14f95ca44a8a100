"""Read the picture of a page into the page model."""

import re
from bisect import bisect
from statistics import median

import numpy as np

from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.model.page import Page, Rule, Span
from finnote_pipeline.pages.glyphs import ASCENT, DESCENT
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.pages.ocr.cleaning import clean
from finnote_pipeline.pages.ocr.foreign_layer import borrow_readings
from finnote_pipeline.pages.ocr.opencv import PixelBox
from finnote_pipeline.pages.ocr.phrases import is_dash
from finnote_pipeline.pages.ocr.picture import Letter, Picture
from finnote_pipeline.pages.ocr.separators import mend_separators
from finnote_pipeline.pages.ocr.sheet import InkSheet, Lens, picture_to_sheet
from finnote_pipeline.pages.ocr.spans import phrases_to_spans, read_phrase
from finnote_pipeline.pages.ocr.straightening import level, turned

FIRST_LENS = Lens(fill=0.66, blur=0.5)
# A currency sign has no neighbours to tell it by, and narrow letters need room, or the recognizer drops them.
WIDE_LENS = Lens(fill=0.7, stretch=1.25, blur=0.4)
# Digits and Chinese read as well through it, and sooner. At a stretch of 0.7 it begins to drop zeros.
NARROW_LENS = Lens(fill=0.63, stretch=0.87, blur=0.4)
SHORT = 3.0  # heights of a glyph
LONGEST_LABEL = 0.55  # of the paper's width; running text is not worth the wider lens
SAMPLE = 6  # runs of print that are read to tell which way up a page is, or whether a picture is a table
MIN_AMOUNTS = 3  # aligned, to make a column
SURELY_UPRIGHT = 0.96  # a reading this sure spares trying the page's other turns
UNSURE, UNSURE_SHARE = 0.97, 0.25  # a scan is poor if this share of its words and amounts is read less surely than this
POOR_SCAN = 0.8  # the most confidence that anything on a poor scan gets
SAME_SIZE = 0.14  # sizes judged from ink are this uncertain
NUMBERING_GAP = 1.3  # ems
NEAR = 2.5  # ems from the dash of a list to its item
ACCENT = 0.9  # ems above a word; the line before is farther
EDGE = 0.05  # of the paper's width
SCRAP = 2  # characters
FEWEST_SCRAPS = 4  # unsure readings in a margin, as a section's name printed sideways gives

_NUMBERING = re.compile(r"^[(（]\w{1,2}[)）]$")
_FLAT_NUMERAL = re.compile(r"\W*[一二三四五六七八九十]+\W*")


def read_picture(picture: Picture, foreign: list[Letter], only_table: bool) -> Page:
    """A page with no number yet. `foreign` is another program's reading of it, which is used if it proves good."""
    sheet = _upright(level(clean(picture)))
    height, width = sheet.ink.shape
    scale = sheet.picture.scale
    spans = [] if only_table and not _has_amounts(sheet) else _read_phrases(sheet, foreign)
    spans = spans if only_table else _without_tab(spans, width / scale)
    _settle_sizes(spans)
    _distrust_if_poor(spans)
    verticals = [_in_points(rule, scale) for rule in sheet.verticals]
    lines = [_with_numbering_joined(line, verticals) for line in spans_to_lines(_without_stray_dashes(spans))]
    mend_separators(spans)
    return Page(
        0,
        width / scale,
        height / scale,
        [span for line in lines for span in line],
        [_in_points(rule, scale) for rule in sheet.horizontals],
        verticals,
        frame=sheet.picture.frame,
        origin="ocr",
    )


def _read_phrases(sheet: InkSheet, foreign: list[Letter]) -> list[Span]:
    is_chinese = _is_chinese(sheet)
    borrowed = borrow_readings(sheet, foreign, NARROW_LENS if is_chinese else FIRST_LENS)
    readings = {
        box: borrowed.get(box) or read_phrase(sheet, box, _lens(sheet, box, is_chinese)) for box in sheet.phrases
    }
    return phrases_to_spans(sheet, readings)


def _is_chinese(sheet: InkSheet) -> bool:
    return any(CJK.search(sheet.read(box, NARROW_LENS).text) for box in sorted(sheet.sample(5 * SAMPLE))[:3])


def _lens(sheet: InkSheet, box: PixelBox, is_chinese: bool) -> Lens:
    if box[2] - box[0] < (SHORT * sheet.glyph if is_chinese else LONGEST_LABEL * sheet.ink.shape[1]):
        return WIDE_LENS
    return NARROW_LENS if is_chinese else FIRST_LENS


def _has_amounts(sheet: InkSheet) -> bool:
    """Whether figures stand in a column to the right of other print, which in a chart or a diagram they do not."""
    boxes = np.array([box for box in sheet.phrases if not is_dash(box, sheet.glyph)]).reshape(-1, 4)
    left, _, right, bottom = boxes.T
    slack = sheet.glyph / 2
    labelled = ((abs(bottom[:, None] - bottom) < 2 * slack) & (right < left[:, None])).any(axis=1)
    aligned = (abs(right[:, None] - right) < slack) | (abs((left + right)[:, None] - left - right) < slack)
    column = boxes[labelled & ((aligned & labelled).sum(axis=1) >= MIN_AMOUNTS)].tolist()
    if 3 * len(column) < len(boxes):
        return False
    texts = [sheet.read(tuple(box), FIRST_LENS).text for box in column[:: max(1, len(column) // SAMPLE)]]
    return sum(2 * sum(map(str.isdigit, text)) > max(len(text), 2) and "%" not in text for text in texts) > 1


def _without_stray_dashes(spans: list[Span]) -> list[Span]:
    """A dash counts in a row of print, or over a wrapped number as its minus. Elsewhere it is dirt or an umlaut."""
    print_ = [span for span in spans if span.text != "-"]

    def belongs(dash: Span) -> bool:
        return any(
            abs(span.y1 - dash.y1) < 0.8 * dash.size
            or (0 < span.y1 - dash.y1 < 2 * dash.size and span.x0 - dash.size < dash.x0 < span.x1 + dash.size)
            for span in print_
        )

    def has_column(dash: Span) -> bool:
        """It stands for nil under a heading or among amounts, or else close beside words."""
        return any(
            span.x0 - NEAR * dash.size < dash.x1 and dash.x0 < span.x1 + NEAR * dash.size
            if abs(span.y1 - dash.y1) < dash.size
            else abs(span.x1 - dash.x1) < dash.size / 2
            or (_is_amount(span) and span.x0 < dash.x0 < span.x1 + dash.size)
            for span in spans
            if span is not dash
        )

    def is_accent(dash: Span) -> bool:
        return any(
            0 < span.y1 - dash.y1 < ACCENT * span.size and span.x0 < (dash.x0 + dash.x1) / 2 < span.x1
            for span in print_
            if span.text[0].isalpha()
        )

    return print_ + [
        span for span in spans if span.text == "-" and belongs(span) and has_column(span) and not is_accent(span)
    ]


def _is_amount(span: Span) -> bool:
    return 2 * sum(map(str.isdigit, span.text)) > len(span.text)


def _without_tab(spans: list[Span], width: float) -> list[Span]:
    """A section's name printed sideways at the paper's edge comes out as stray characters beside a table's rows."""
    long = [span for span in spans if len(span.text) > SCRAP and span.confidence > POOR_SCAN]
    left = min((span.x0 - span.size for span in long), default=0)
    right = max((span.x1 + span.size for span in long), default=width)
    for margin in ([span for span in spans if span.x1 < left], [span for span in spans if span.x0 > right]):
        # The numbers of notes stand in the margin too, but are read surely.
        is_tab = sum(span.confidence < POOR_SCAN for span in margin) >= FEWEST_SCRAPS
        gone = {id(span) for span in margin if is_tab or span.x1 < EDGE * width or span.x0 > (1 - EDGE) * width}
        spans = [span for span in spans if id(span) not in gone]
    return spans


def _upright(picture: Picture) -> InkSheet:
    sheet = picture_to_sheet(picture)
    score = _legibility(sheet)
    if score > SURELY_UPRIGHT:
        return sheet
    other = picture_to_sheet(turned(picture, 180))
    return other if _legibility(other) > score else sheet


def _legibility(sheet: InkSheet) -> float:
    """Each sample is read through the lens that it would get anyway, so that it is read once."""
    is_chinese = _is_chinese(sheet)
    scores = [sheet.read(box, _lens(sheet, box, is_chinese)).score for box in sheet.sample(SAMPLE)]
    return sum(scores) / len(scores) if scores else 0.0


def _distrust_if_poor(spans: list[Span]) -> None:
    """Where much is read unsurely, what is read surely is often wrong too."""
    unsure = [span.confidence < UNSURE for span in spans if len(span.text) > 3]
    if sum(unsure) > max(3, UNSURE_SHARE * len(unsure)):
        for span in spans:
            span.confidence = min(span.confidence, POOR_SCAN)


def _settle_sizes(spans: list[Span]) -> None:
    """Give spans of nearly one size the same size, as their type has."""
    sizes = sorted(span.size for span in spans for _ in span.text)
    usual = median(sizes) if sizes else 0.0
    for span in spans:
        near = sizes[bisect(sizes, span.size * (1 - SAME_SIZE)) : bisect(sizes, span.size * (1 + SAME_SIZE))]
        baseline = span.y1 - DESCENT * span.size
        if span.size < usual and _FLAT_NUMERAL.fullmatch(span.text):
            baseline, near = baseline + (usual - span.size) / 3, [usual]
        span.size = round(median(near), 1)
        span.y0, span.y1 = baseline - ASCENT * span.size, baseline + DESCENT * span.size


def _with_numbering_joined(line: list[Span], verticals: list[Rule]) -> list[Span]:
    """The full-width bracket of （1） or （续） leaves a gap in the print that the text does not have."""
    spans = line[:1]
    for span in line[1:]:
        last = spans[-1]
        is_close = span.x0 - last.x1 < NUMBERING_GAP * span.size
        is_numbered = _NUMBERING.search(last.text) and CJK.match(span.text)
        is_continued = CJK.match(last.text[-1]) and words("layout.continued").fullmatch(fold(span.text))
        is_ruled = any(
            last.x1 <= rule.at <= span.x0 and rule.start < span.y1 and span.y0 < rule.end for rule in verticals
        )
        if is_close and not is_ruled and (is_numbered or is_continued):
            last.text, last.edges, last.x1 = last.text + span.text, last.edges[:-1] + span.edges, span.x1
            last.y0, last.y1, last.size = span.y0, span.y1, span.size
            last.confidence = (last.confidence + span.confidence) / 2
        else:
            spans.append(span)
    return spans


def _in_points(rule: Rule, scale: float) -> Rule:
    return Rule(rule.at / scale, rule.start / scale, rule.end / scale)
