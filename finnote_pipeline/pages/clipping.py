"""Drop the text that lies outside the box that it is clipped to."""

from collections import defaultdict

from finnote_pipeline.language.digits import read_digits
from finnote_pipeline.model.box import Box
from finnote_pipeline.pages.glyphs import BLANKS, glyphs_to_words
from finnote_pipeline.pages.tracing import Glyph, Trace

SLACK = 0.3  # ems; word processors clip a cell's text to less than the height of its line
# Square points. A label may overflow its cell, but what a cropped picture or page cuts off is gone.
LARGEST_CELL = 8000.0


def without_clipped(traces: list[Trace]) -> list[Trace]:
    """What is only cut short stays whole: the rest of an amount would pass for a smaller one, or lose its unit."""
    cut = {trace["clip"] for trace in traces if trace["clip"] and not _fits(trace)}
    if not cut:
        return traces
    words: dict[Box, list[list[Glyph]]] = defaultdict(list)
    for trace in traces:
        if trace["clip"] in cut:
            words[trace["clip"]] += glyphs_to_words(trace)
    gone = {id(glyph) for clip, own in words.items() for word in _outside(own, Box(*clip)) for glyph in word}
    return [
        trace | {"chars": [glyph for glyph in trace["chars"] if id(glyph) not in gone]}
        if trace["clip"] in cut
        else trace
        for trace in traces
    ]


def _fits(trace: Trace) -> bool:
    (left, top, right, bottom), (x0, y0, x1, y1), slack = trace["clip"], trace["bbox"], SLACK * trace["size"]
    is_inside = left - slack <= x0 and x1 <= right + slack and top - slack <= y0 and y1 <= bottom + slack
    return is_inside or all(glyph[0] in BLANKS for glyph in trace["chars"])


def _outside(words: list[list[Glyph]], clip: Box) -> list[list[Glyph]]:
    """The words that do not show, but for the last lines of a label or an amount that overflows its cell."""
    texts = ["".join(chr(glyph[0]) for glyph in word) for word in words]
    shown = [any(_shows(glyph, clip) for glyph in word) for word in words]
    hidden = [(word, text) for word, text, shows in zip(words, texts, shown, strict=True) if not shows]
    if clip.area > LARGEST_CELL or not any(shown):
        return [word for word, _ in hidden]
    whole = read_digits("".join(texts).strip("-()"))
    return [] if whole and whole.is_grouped else [word for word, text in hidden if any(map(str.isdigit, text))]


def _shows(glyph: Glyph, clip: Box) -> bool:
    """Punctuation inks only a corner of its box."""
    box = Box(*glyph[3])
    return clip.contains(*box.centre) if chr(glyph[0]).isalnum() else clip.overlaps(box.grown(-1))
