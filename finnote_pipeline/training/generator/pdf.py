"""Draw a generated page as a PDF page."""

from collections import defaultdict
from functools import partial
from itertools import groupby

import pymupdf

from finnote_pipeline.training.generator.faces import font_name, load_font
from finnote_pipeline.training.generator.pages import Sample

SHADE = (0.85, 0.91, 0.97)
RULE_WIDTH = 0.5


def draw_page(document: pymupdf.Document, sample: Sample) -> None:
    """Append the sample to the document. A scanned sample keeps its skew, but has a text layer like the others."""
    page = document.new_page(width=sample.page.width, height=sample.page.height)
    shape = page.new_shape()
    for fill in sample.page.fills:
        shape.draw_rect(fill)
        shape.finish(color=None, fill=SHADE)
    lines = [((rule.start, rule.at), (rule.end, rule.at)) for rule in sample.page.horizontals]
    lines += [((rule.at, rule.start), (rule.at, rule.end)) for rule in sample.page.verticals]
    for start, end in lines:
        shape.draw_line(start, end)
        shape.finish(width=RULE_WIDTH, closePath=False)
    shape.commit()
    writers: dict[float, pymupdf.TextWriter] = defaultdict(lambda: pymupdf.TextWriter(page.rect))
    for run in sample.runs:
        face, x = run.face, run.x
        for name, characters in groupby(run.text, key=partial(font_name, face.family, face.bold)):
            text = "".join(characters)
            writers[face.squeeze].append((x / face.squeeze, run.baseline), text, load_font(name), face.size)
            x += face.width(text)
    for squeeze, writer in writers.items():
        writer.write_text(page, morph=(pymupdf.Point(0, 0), pymupdf.Matrix(squeeze, 1)))
