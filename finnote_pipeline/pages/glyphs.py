"""From the glyphs that a page paints to spans of text."""

from bisect import bisect_left
from functools import lru_cache
from math import inf
from operator import attrgetter

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Span
from finnote_pipeline.pages.tracing import Glyph, Trace

STROKED, INVISIBLE = 1, 3  # types of trace
# Distances in ems.
WORD_GAP = 0.17  # typesetters leave a gap and print no space; a space in Times is 0.25
PRINTED_SPACE = 0.08  # justified lines squeeze the spaces that they print
SPAN_GAP = 0.75  # wider than a stretched space, and narrower than the gap between two columns
BASELINE_SLACK = 0.2  # digits beside Chinese sit a little off its line, and a footnote mark sits higher
DOUBLING_SLACK = 0.15  # fake bold paints the text again, this far to one side
ASCENT, DESCENT = 0.82, 0.18  # the same for all fonts, as many embedded ones state theirs wrongly
BLANKS = frozenset([0, 9, 10, 13, 32, 0xA0, 0x3000, 0xFEFF, *range(0x2000, 0x200C), 0x202F])

_LEFT_EDGE = attrgetter("x0")


@lru_cache(maxsize=64)
def quarter_turns(direction: tuple[float, float]) -> int | None:
    """The direction of the text in clockwise quarter turns; None for diagonal text, which is a watermark or a chart."""
    dx, dy = direction
    if abs(dy) < 0.05:
        return 0 if dx > 0 else 2
    if abs(dx) < 0.05:
        return 1 if dy > 0 else 3
    return None


def glyphs_to_words(trace: Trace) -> list[list[Glyph]]:
    """The glyphs that touch each other on one line, without blanks."""
    words: list[list[Glyph]] = []
    last = None
    for glyph in trace["chars"]:
        if glyph[0] in BLANKS:
            last = None
            continue
        is_in_line = last and min(abs(now - before) for now, before in zip(glyph[2], last[2], strict=True)) < 1
        if not (last and is_in_line and Box(*last[3]).grown(WORD_GAP * trace["size"]).overlaps(Box(*glyph[3]))):
            words.append([])
        words[-1].append(last := glyph)
    return words


@lru_cache(maxsize=1024)
def _is_bold_font(name: str) -> bool:
    return any(weight in name.lower() for weight in ("bold", "black", "heavy", "demi", "simhei", "-bd"))


def traces_to_spans(traces: list[Trace], turn: Frame) -> list[Span]:
    """Spans of text that all runs one way, top to bottom. `turn` maps the page to the reading frame."""
    runs: list[Span] = []
    painted: dict[tuple[float, ...], list[Span]] = {}
    for trace in traces:
        glyphs = trace["chars"]
        if len(glyphs) == 1 and glyphs[0][0] in BLANKS:  # word processors end each cell and paragraph so
            continue
        if trace["type"] == STROKED and trace["bbox"] in painted:  # an outline over the same glyphs is fake bold
            for run in painted[trace["bbox"]]:
                run.bold = True
            continue
        painted[trace["bbox"]] = found = _trace_to_runs(trace, turn)
        runs += found
    spans: list[Span] = []
    line: list[Span] = []
    first = 0.0
    baselines = [run.y1 - DESCENT * run.size for run in runs]
    for index in sorted(range(len(runs)), key=baselines.__getitem__):
        baseline = baselines[index]
        if line and baseline - first > BASELINE_SLACK * runs[index].size:
            spans += _join_runs(line)
            line = []
        if not line:
            first = baseline
        line.append(runs[index])
    return spans + _join_runs(line) if line else spans


def _trace_to_runs(trace: Trace, turn: Frame) -> list[Span]:
    size, font, glyphs = trace["size"], trace["font"], trace["chars"]
    bold = bool(trace["flags"] & 16) or trace["type"] == STROKED or _is_bold_font(font)
    if turn.a != 1.0:
        glyphs = [(code, glyph, turn.map(at + at)[:2], turn.map(box)) for code, glyph, at, box in glyphs]
    word_gap, span_gap, slack = WORD_GAP * size, SPAN_GAP * size, BASELINE_SLACK * size
    plain_gap = word_gap
    runs: list[Span] = []
    text = ""
    edges: list[float] = []
    right, baseline = -inf, 0.0
    for code, glyph, (_, y), (x0, _, x1, _) in glyphs:
        if code in BLANKS:
            word_gap = PRINTED_SPACE * size
            continue
        gap = x0 - right
        if y == baseline and -word_gap <= gap <= word_gap and glyph >= 0:
            pass  # as nearly all glyphs are
        elif not text:
            baseline = y
        elif glyph < 0:  # the later letters of a ligature have no place of their own
            x0 = x1 = right
        elif (
            gap > span_gap
            or x0 < edges[-1] - span_gap
            or not -slack < y - baseline < slack
            or (len(text) > 1 and text[0] == chr(code) and abs(x0 - edges[0]) < PRINTED_SPACE * size)  # painted again
        ):
            runs.append(_run(text, [*edges, right], baseline, size, bold, font))
            text, edges, baseline = "", [], y
        elif gap > word_gap:
            text += " "
            edges.append(right)
        elif (
            gap < -word_gap
            and text[-1] == chr(code)
            and abs(x0 - edges[-1]) < min(DOUBLING_SLACK * size, (x1 - x0) / 2)
        ):
            bold = True
            continue
        text += chr(code) if code < 0xD800 or code > 0xDFFF else "\ufffd"
        edges.append(x0)
        right, word_gap = x1, plain_gap
    if text:
        edges.append(right)
        runs.append(_run(text, edges, baseline, size, bold, font))
    return runs


def _run(text: str, edges: list[float], baseline: float, size: float, bold: bool, font: str) -> Span:
    return Span(text, edges[0], baseline - ASCENT * size, edges[-1], baseline + DESCENT * size, edges, size, bold, font)


def _join_runs(runs: list[Span]) -> list[Span]:
    """Join the runs of one baseline where they touch, and drop what is painted twice."""
    runs.sort(key=_LEFT_EDGE)
    spans = [runs[0]]
    for run in runs[1:]:
        last = spans[-1]
        size = max(last.size, run.size)
        if run.x0 < last.x1 - WORD_GAP * size and (doubled := _doubled_prefix(last, run)):
            last.bold = True
            run = run.slice(doubled, len(run.text))
            if not run.text:
                continue
        gap = run.x0 - last.x1
        if gap > SPAN_GAP * size or run.x0 < last.edges[-2] - DOUBLING_SLACK * size:
            if not _insert(last, run):
                spans.append(run)
            continue
        if len(run.text) > len(last.text):
            last.bold, last.font = run.bold, run.font
        if gap > WORD_GAP * size:
            last.text += " "
        else:
            last.edges.pop()
        last.text += run.text
        last.edges += run.edges
        last.x1, last.y0, last.y1, last.size = run.x1, min(last.y0, run.y0), max(last.y1, run.y1), size
    return spans


def _doubled_prefix(span: Span, run: Span) -> int:
    """How many of the run's first characters the span already has in the same place."""
    slack = DOUBLING_SLACK * run.size
    at = bisect_left(span.edges, run.x0 - slack)
    count = 0
    for mine, theirs, x, other_x in zip(span.text[at:], run.text, span.edges[at:], run.edges, strict=False):
        if mine != theirs or abs(x - other_x) > slack:
            break
        count += 1
    return count


def _insert(span: Span, run: Span) -> bool:
    """Put a run into a gap of the span, as a digit that is written on a patch over the old one is."""
    slack = BASELINE_SLACK * span.size
    at = bisect_left(span.edges, run.x0 + slack) - 1
    if not 0 <= at < len(span.text) or span.text[at] != " " or run.x1 > span.edges[at + 1] + slack:
        return False
    before = " " * (run.x0 - span.edges[at] > WORD_GAP * span.size)
    after = " " * (span.edges[at + 1] - run.x1 > WORD_GAP * span.size)
    span.text = span.text[:at] + before + run.text + after + span.text[at + 1 :]
    span.edges[at + len(before) : at + 1] = run.edges if after else run.edges[:-1]
    return True
