"""From what a page shows to its spans and rules, in each direction that its text runs."""

from collections import defaultdict
from operator import itemgetter

import pymupdf

from finnote_pipeline.model.page import Frame, Page
from finnote_pipeline.pages.drawings import long_rules, strokes_to_rules
from finnote_pipeline.pages.glyphs import quarter_turns, traces_to_spans
from finnote_pipeline.pages.ligatures import spell_out
from finnote_pipeline.pages.minus_bars import attach_minus_bars
from finnote_pipeline.pages.tracing import Trace
from finnote_pipeline.pages.visibility import VisiblePage

MARGINALIA_CHARACTERS = 160  # a running head and a page number beside a sideways table


def read_text_layer(visible: VisiblePage) -> list[Page]:
    """The first result is the direction that most of the page's text runs in."""
    if set(map(itemgetter("dir"), visible.traces)) <= {(1.0, 0.0)}:
        return [_read_direction(visible, 0, visible.traces)]
    by_direction: dict[int, list[Trace]] = defaultdict(list)
    for trace in visible.traces:
        by_direction[quarter_turns(trace["dir"]) or 0].append(trace)
    counts = {turns: sum(len(trace["chars"]) for trace in found) for turns, found in by_direction.items()}
    main, *others = sorted(counts, key=lambda turns: -counts[turns])
    pages = [_read_direction(visible, main, by_direction[main])]
    for turns in others:
        other = _read_direction(visible, turns, by_direction[turns])
        if sum(len(span.text) for span in other.spans) > MARGINALIA_CHARACTERS:
            pages.append(other)
        else:
            pages[0].marginalia += [span.text for span in other.spans]
    return pages


def _read_direction(visible: VisiblePage, turns: int, traces: list[Trace]) -> Page:
    page, (_, _, width, height) = visible.painting.page, visible.painting.bounds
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
    spell_out(spans)
    strokes, fills = ([*map(turn.map, boxes)] if turns else boxes for boxes in (visible.strokes, visible.fills))
    across, down = strokes_to_rules(strokes)
    across = attach_minus_bars(spans, strokes, across, down)
    frame = Frame(*(~pymupdf.Matrix(matrix) * page.rotation_matrix)) if turns or visible.painting.rotation else Frame()
    return Page(page.number + 1, width, height, spans, long_rules(across), long_rules(down), fills, frame)
