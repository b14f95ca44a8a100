"""Read one PDF page's own text and drawings, in each direction that its text runs."""

from collections import defaultdict

import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Page
from finnote_pipeline.pages.drawings import MAX_RULE_WIDTH, WHITE, lies_on, paths_to_strokes, strokes_to_rules
from finnote_pipeline.pages.glyphs import (
    INVISIBLE,
    Trace,
    is_watermark,
    lightness,
    quarter_turns,
    traces_to_spans,
)

MARGINALIA_CHARACTERS = 160
MANY_STROKES = 2000
THIN_IMAGE = 16  # pixels


def read_text_layer(page: pymupdf.Page, traces: list[Trace], paths: list[dict[str, object]]) -> list[Page]:
    """The page's visible content. The first result is the direction that most of its text runs in."""
    strokes, fills = paths_to_strokes(paths)
    by_direction: dict[int, list[Trace]] = defaultdict(list)
    for trace in _visible(page, traces, fills):
        if (turns := quarter_turns(trace)) is not None:
            by_direction[turns].append(trace)
    if len(strokes) < MANY_STROKES and any(min(image[2:4]) <= THIN_IMAGE for image in page.get_images()):
        strokes += _image_strokes(page)
    counts = {turns: sum(len(trace["chars"]) for trace in found) for turns, found in by_direction.items()} or {0: 0}
    main, *others = sorted(counts, key=lambda turns: -counts[turns])
    pages = [_read_direction(page, main, by_direction[main], strokes, fills)]
    for turns in others:
        other = _read_direction(page, turns, by_direction[turns], strokes, fills)
        if sum(len(span.text) for span in other.spans) > MARGINALIA_CHARACTERS:
            pages.append(other)
        else:
            pages[0].marginalia += [span.text for span in other.spans]
    return pages


def _visible(page: pymupdf.Page, traces: list[Trace], fills: list[Box]) -> list[Trace]:
    shown = [
        trace for trace in traces if trace["type"] != INVISIBLE and trace["size"] > 0.5 and not is_watermark(trace)
    ]
    unseen = [trace for trace in shown if lightness(trace["color"]) > WHITE and not lies_on(trace["bbox"], fills)]
    if not unseen:
        return shown
    grounds = fills + [box for kind, box in page.get_bboxlog() if kind in ("fill-image", "fill-shade", "stroke-path")]
    # One trace can run over several lines, so its first glyph speaks for it too.
    hidden = {id(t) for t in unseen if not lies_on(t["bbox"], grounds) and not lies_on(t["chars"][0][3], grounds)}
    return [trace for trace in shown if id(trace) not in hidden]


def _image_strokes(page: pymupdf.Page) -> list[Box]:
    """Some printer drivers paint dotted rules as thin images."""
    return [
        box
        for kind, box in page.get_bboxlog()
        if kind in ("fill-image", "fill-imgmask") and min(box[2] - box[0], box[3] - box[1]) <= MAX_RULE_WIDTH
    ]


def _read_direction(page: pymupdf.Page, turns: int, traces: list[Trace], strokes: list[Box], fills: list[Box]) -> Page:
    width, height = page.rect.width, page.rect.height
    if page.rotation % 180:
        width, height = height, width
    matrix = [
        (1.0, 0.0, 0.0, 1.0, 0.0, 0.0),
        (0.0, -1.0, 1.0, 0.0, 0.0, width),
        (-1.0, 0.0, 0.0, -1.0, width, height),
        (0.0, 1.0, -1.0, 0.0, height, 0.0),
    ][turns]
    turn = Frame(*matrix)
    if turns % 2:
        width, height = height, width
    spans = [s for s in traces_to_spans(traces, turn) if s.x1 > 0 and s.y1 > 0 and s.x0 < width and s.y0 < height]
    horizontals, verticals = strokes_to_rules(strokes, turn)
    frame = Frame(*(~pymupdf.Matrix(matrix) * page.rotation_matrix)) if turns or page.rotation else Frame()
    return Page(page.number + 1, width, height, spans, horizontals, verticals, [turn.map(f) for f in fills], frame)
