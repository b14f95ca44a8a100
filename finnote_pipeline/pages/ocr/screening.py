"""Tell print from photographs and diagrams on a thumbnail, at a small part of the cost of reading it."""

from typing import Literal

import numpy as np

from finnote_pipeline.pages.ocr.recognizer import Pixels

ImageKind = Literal["table", "print", "title", "picture"]

# Distances in pixels of the thumbnail, which are about points.
STRIP = 32  # narrow enough for a skewed line to stay level in it
LINE_HEIGHTS = 3, 16  # pixels of the thumbnail, from small print to a title
RULE_LENGTH = 14  # pixels; a longer edge is a rule's, not a letter's
SOLID = 24, 4  # height and width
ROW_PITCH = 34  # the boxes of a diagram stand further apart
ROW_SLACK = 2, 0.5  # and this much more for each strip between two words, for skew
# Grey levels.
DARKEST_PAPER = 150  # a grey photocopy is lighter, and a photograph darker
PAPER_GRAIN = 45  # grey levels below the paper that are still paper
STROKE_CONTRAST = 22  # grey levels across a letter's edge
SOLID_CONTRAST = 80  # grey levels below the paper, as in a chart's bars
# Counts.
MIN_STROKES = 4  # edges across a strip, in a row of pixels that runs through print
MIN_WORDS = 8  # fewer are a logo or a photograph's caption
TITLE_WORDS = 45  # a cover or a divider has no more
MIN_ROWS = 3  # of a pasted table
# Shares.
MIN_PAPER = 0.6  # a page of print is mostly blank, and a photograph is not
WORDS_IN_ROWS = 0.45  # share; a diagram's words are scattered
PRINT_TIDINESS, TABLE_TIDINESS = 0.45, 0.85  # of all edges, those that lie in words


def screen(thumbnail: Pixels) -> ImageKind:
    paper = np.percentile(thumbnail[::3, ::3], 75)
    if paper < DARKEST_PAPER or (thumbnail > paper - PAPER_GRAIN).mean() < MIN_PAPER:
        return "picture"
    words, tidiness = max(_words(thumbnail), _words(thumbnail.T), key=lambda found: found[1])
    if len(words) < MIN_WORDS or tidiness < PRINT_TIDINESS:
        return "picture"
    if tidiness > TABLE_TIDINESS and not _has_solids(thumbnail < paper - SOLID_CONTRAST) and _has_columns(words):
        return "table"
    return "print" if len(words) > TITLE_WORDS else "title"


def _words(grey: Pixels) -> tuple[Pixels, float]:
    """The strip, top and bottom of each piece of a line of print, and the share of all edges that they hold."""
    edges = _without_rules(np.abs(np.diff(grey.astype(np.int16), axis=1)) > STROKE_CONTRAST)
    strips = edges.shape[1] // STRIP
    counts = edges[:, : strips * STRIP].reshape(len(grey), strips, STRIP).sum(axis=2).T
    strip, row = np.nonzero(np.diff(counts >= MIN_STROKES, prepend=False, append=False))
    runs = np.column_stack([strip[::2], row[::2], row[1::2]])
    heights = runs[:, 2] - runs[:, 1]
    words = runs[(heights >= LINE_HEIGHTS[0]) & (heights <= LINE_HEIGHTS[1])]
    held = sum(counts[strip, max(top - 1, 0) : bottom + 1].sum() for strip, top, bottom in words.tolist())
    return words, float(held / max(counts.sum(), 1))


def _without_rules(edges: Pixels) -> Pixels:
    """Without the edges of upright lines that are longer than a character."""
    length = min(RULE_LENGTH, len(edges))
    starts = np.lib.stride_tricks.sliding_window_view(edges, length, axis=0).all(axis=2)
    for step in range(length):
        edges[step : step + len(edges) - length + 1] &= ~starts
    return edges


def _has_solids(dark: Pixels) -> bool:
    """Whether there are tall dark areas, as the bars of a chart are, below where a table has its dark header."""
    below = dark[len(dark) // 3 :]
    rows, columns = below.shape[0] // SOLID[0], below.shape[1] // SOLID[1]
    blocks = below[: rows * SOLID[0], : columns * SOLID[1]].reshape(rows, SOLID[0], columns, SOLID[1])
    return bool(blocks.all(axis=(1, 3)).sum() > 2)


def _has_columns(words: Pixels) -> bool:
    """Whether two strips have words side by side, with a gap between them, in most of their rows."""
    middles = {int(strip): words[words[:, 0] == strip, 1:].mean(axis=1) for strip in np.unique(words[:, 0])}
    most = max(map(len, middles.values()))
    everywhere = words[:, 1:].mean(axis=1)

    def beside(one: int, other: int) -> Pixels:
        distances = np.abs(middles[one][:, None] - middles.get(other, np.array([np.inf])))
        return distances.min(axis=1) <= ROW_SLACK[0] + ROW_SLACK[1] * abs(other - one)

    for right in middles:
        parted = np.zeros(len(middles[right]), bool)
        for left in range(right - 1, min(middles) - 1, -1):
            filled = beside(right, left)
            rows = middles[right][filled & parted]
            in_rows = (np.abs(everywhere[:, None] - rows) <= 2 * ROW_SLACK[0]).any(axis=1)
            is_column = len(rows) >= max(MIN_ROWS, most / 3) and np.median(np.diff(rows)) <= ROW_PITCH
            if is_column and in_rows.mean() > WORDS_IN_ROWS:
                return True
            parted |= ~filled
    return False
