"""The part of a painting that a reader sees.

Geometry and colours pick the few glyphs that may be hidden, and only those are drawn to find out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.pages.clipping import without_clipped
from finnote_pipeline.pages.drawings import PAPER, Patch, paths_to_shapes, thin_images
from finnote_pipeline.pages.glyphs import BLANKS, INVISIBLE, glyphs_to_words, quarter_turns
from finnote_pipeline.pages.painting import Painting, read_painting
from finnote_pipeline.pages.proofs import seen_shares
from finnote_pipeline.pages.tracing import Glyph, Trace
from finnote_pipeline.pages.watermarks import could_be_watermark, is_huge_and_faint, without_watermarks

SMALLEST_TYPE = 0.5  # points; tagged filings hide their anchors in smaller type
LEAST_OPACITY = 0.1  # a layer of searchable text over a picture may be transparent, and not in the invisible mode
SIMILAR = 0.1  # in each of red, green and blue; a figure is blanked by giving it the colour of its cell
# Of a glyph's ink. A patch that is a little too small leaves the tips of the old digits, and a seal leaves more.
TRACE_OF_INK, LEGIBLE_INK = 0.08, 0.4
COVER_MARGIN = 2.0  # points; a patch over one cell leaves the cell's own rules
MOST_PAIRS = 1_000_000  # of boxes, compared at once

_STYLE = itemgetter("type", "size", "color", "opacity", "dir", "is_masked")


@dataclass(frozen=True)
class VisiblePage:
    traces: list[Trace]
    strokes: list[Box]
    fills: list[Box]
    painting: Painting


def read_visible(page: pymupdf.Page) -> VisiblePage:
    painting = read_painting(page)
    strokes, fills, patches = paths_to_shapes(painting.paths)
    # A page has hundreds of traces in a handful of styles, and most styles need no closer look.
    styles = dict(zip(map(_STYLE, painting.traces), painting.traces, strict=True))  # with one trace of each
    illegible = {style for style, trace in styles.items() if not _is_legible(trace)}
    traces = [trace for trace in painting.traces if _STYLE(trace) not in illegible] if illegible else painting.traces
    traces = without_clipped(traces)
    covers = patches + [(*image.box, image.seqno, None) for image in painting.images]
    is_plain = not any(trace["is_masked"] or _are_similar(trace["color"], PAPER) for trace in styles.values())
    suspects = _suspects(traces, covers, painting.bounds) if covers or not is_plain else []
    unseen = _unseen(traces, suspects, seen_shares(painting, suspects)) if suspects else []
    if unseen:
        traces = _without_glyphs(traces, unseen)
        strokes, fills, _ = paths_to_shapes(_uncovered_paths(painting, patches, unseen))
    if painting.comments:
        traces = _without_comments(traces, painting.comments, unseen)
    traces = list(filter(itemgetter("chars"), traces))
    if any(map(could_be_watermark, styles.values())):
        traces = without_watermarks(traces)
    return VisiblePage(traces, strokes + thin_images(painting.images), fills, painting)


def _is_legible(trace: Trace) -> bool:
    """Whether text of its style is read where nothing hides it."""
    is_inked = trace["type"] != INVISIBLE and trace["size"] > SMALLEST_TYPE and trace["opacity"] >= LEAST_OPACITY
    return is_inked and quarter_turns(trace["dir"]) is not None and not is_huge_and_faint(trace)


def _suspects(traces: list[Trace], patches: list[Patch], bounds: Box) -> list[tuple[Trace, Glyph]]:
    """The glyphs that are masked, lie under a patch, or have the colour of what they lie on."""
    suspects = []
    for trace, near in _traces_at_risk(traces, patches):
        for glyph in trace["chars"]:
            x, y = Box(*glyph[3]).centre
            if glyph[0] not in BLANKS and bounds.contains(x, y):
                here = [(seqno, colour) for x0, y0, x1, y1, seqno, colour in near if x0 <= x <= x1 and y0 <= y <= y1]
                ground = next((colour for _, colour in reversed(here) if colour is not None), PAPER)
                is_covered = any(seqno > trace["seqno"] for seqno, _ in here)
                if trace["is_masked"] or is_covered or _are_similar(trace["color"], ground):
                    suspects.append((trace, glyph))
    return suspects


def _traces_at_risk(traces: list[Trace], patches: list[Patch]) -> Iterator[tuple[Trace, list[Patch]]]:
    """The traces that may have such glyphs, each with the patches that overlap it."""
    grounds = {PAPER, *(patch[5] for patch in patches if patch[5] is not None)}
    inks = {ink for ink in set(map(itemgetter("color"), traces)) if any(_are_similar(ink, other) for other in grounds)}
    left, top, right, bottom, painted = _numbers(patch[:5] for patch in patches).reshape(-1, 5).T
    step = MOST_PAIRS // (len(patches) + 1) + 1
    for start in range(0, len(traces), step):
        some = traces[start : start + step]
        x0, y0, x1, y1 = _numbers(map(itemgetter("bbox"), some)).reshape(-1, 4).T[..., None]
        written = _numbers([map(itemgetter("seqno"), some)])[:, None]
        overlaps = (x0 < right) & (left < x1) & (y0 < bottom) & (top < y1)
        covered = (overlaps & (painted > written)).any(axis=1).tolist()
        if not (inks or any(covered) or any(map(itemgetter("is_masked"), some))):
            continue
        for row, is_covered in enumerate(covered):
            trace = some[row]
            if is_covered or trace["is_masked"] or trace["color"] in inks:
                near = [patches[column] for column in overlaps[row].nonzero()[0].tolist()]
                under = (PAPER, *(patch[5] for patch in near if patch[5] is not None))
                if is_covered or trace["is_masked"] or any(_are_similar(trace["color"], other) for other in under):
                    yield trace, near


def _numbers(rows: Iterable[Iterable[float]]) -> Any:
    return np.fromiter(chain.from_iterable(rows), np.float32)


@lru_cache(maxsize=1024)
def _are_similar(colour: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(abs(mine - theirs) < SIMILAR for mine, theirs in zip(colour, other, strict=False))


def _unseen(
    traces: list[Trace], suspects: list[tuple[Trace, Glyph]], shares: dict[int, float]
) -> list[tuple[Trace, Glyph]]:
    """A glyph that is half hidden in a legible word stays, unless other text is written over it."""
    unseen = []
    for trace in {id(trace): trace for trace, glyph in suspects if shares[id(glyph)] < LEGIBLE_INK}.values():
        area = Box(*trace["bbox"])
        later = [other for other in traces if other["seqno"] > trace["seqno"] and area.overlaps(Box(*other["bbox"]))]
        above = [Box(*glyph[3]) for other in later for glyph in other["chars"]]
        for word in glyphs_to_words(trace):
            seen = [shares.get(id(glyph), 1.0) for glyph in word]
            is_legible = 2 * sum(share >= LEGIBLE_INK for share in seen) > len(word)
            for glyph, share in zip(word, seen, strict=True):
                if share < LEGIBLE_INK:
                    is_replaced = any(box.contains(*Box(*glyph[3]).centre) for box in above)
                    if share < TRACE_OF_INK or is_replaced or not is_legible:
                        unseen.append((trace, glyph))
    return unseen


def _without_glyphs(traces: list[Trace], unseen: list[tuple[Trace, Glyph]]) -> list[Trace]:
    gone, changed = {id(glyph) for _, glyph in unseen}, {id(trace) for trace, _ in unseen}

    def rest(trace: Trace) -> list[Glyph]:
        """The later letters of a ligature go with its first."""
        kept, is_gone = [], False
        for glyph in trace["chars"]:
            is_gone = id(glyph) in gone or (is_gone and glyph[1] < 0)
            if not is_gone:
                kept.append(glyph)
        return kept

    return [trace | {"chars": rest(trace)} if id(trace) in changed else trace for trace in traces]


def _uncovered_paths(painting: Painting, patches: list[Patch], unseen: list[tuple[Trace, Glyph]]) -> list[Any]:
    """The rules of a table that was painted over would cut up the table that replaces it."""
    hidden = {trace["seqno"]: Box(*glyph[3]).centre for trace, glyph in unseen}
    covers = [
        (painted, box.grown(-COVER_MARGIN))
        for painted, box in ((patch[4], Box(*patch[:4])) for patch in patches)
        if any(seqno < painted and box.contains(*centre) for seqno, centre in hidden.items())
    ]
    return [
        path
        for path in painting.paths
        if not any(
            path["seqno"] < seqno and box.contains(*path["rect"][:2]) and box.contains(*path["rect"][2:])
            for seqno, box in covers
        )
    ]


def _without_comments(traces: list[Trace], comments: set[int], unseen: list[tuple[Trace, Glyph]]) -> list[Trace]:
    """A reader's note or stamp is no part of the report, unless it is written in place of text that is covered."""
    covered = [Box(*glyph[3]) for _, glyph in unseen]
    corrections = {
        trace["seqno"]
        for trace in traces
        if trace["seqno"] in comments and any(Box(*trace["bbox"]).grown(trace["size"]).overlaps(box) for box in covered)
    }
    return [trace for trace in traces if trace["seqno"] not in comments or trace["seqno"] in corrections]
