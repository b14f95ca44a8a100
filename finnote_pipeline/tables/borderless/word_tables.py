"""Find tables without figures: words in columns under a ruled header, or those that the network is sure of."""

from itertools import groupby

from finnote_pipeline.language.vocabulary import CJK
from finnote_pipeline.layout.paragraphs import paragraph_lines
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.tables.borderless.columns import AlignedColumn
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.pane import TIGHT, Pane, Region, TextLine, is_marker
from finnote_pipeline.tables.borderless.predictions import Role
from finnote_pipeline.tables.borderless.shapes import Shape

SURE_OF_WORDS = 2.0  # the log odds that the network needs to make a table of words alone
MAX_HEADING_WIDTH = 24.0  # ems
MAX_LOWERCASE_HEADING = 16  # letters; a longer text that starts in lower case is the end of a paragraph
MAX_ROW_GAP = 3.0  # steps between lines
MIN_ROWS = 2
MIN_UNRULED_COLUMNS = 3  # a page of directors and advisers is set in two


def has_ruled_headings(page: Page, spans: list[Span]) -> bool:
    """A quick look for two spans on one line with a rule close under the second."""
    seconds = [b for a, b in zip(spans, spans[1:], strict=False) if abs(a.y1 - b.y1) < 1 and b.x0 - a.x1 > 2 * b.size]
    return len(seconds) > MIN_ROWS and any(
        0 < rule.at - s.y1 < s.size / 2 and rule.start < s.x1 and s.x0 < rule.end
        for s in seconds
        for rule in page.horizontals
    )


def find_word_tables(pane: Pane, found: list[Region]) -> list[Region]:
    taken = {line for region in found for line in region.header + region.body + region.below}
    regions = []
    for index, line in enumerate(pane.lines[:-1]):
        if line not in taken and _is_ruled_header(pane, index) and (region := _under_header(pane, index, taken)):
            regions.append(region)
            taken.update(region.header + region.body)
    return regions + _predicted(pane, taken)


def _is_ruled_header(pane: Pane, index: int) -> bool:
    line, under = pane.lines[index : index + 2]
    if len(line.fragments) < 2 or line.ends_sentence or is_marker(line.fragments[0]):
        return False
    if any(f.shape == Shape.AMOUNT for f in line.fragments):
        return False
    if any(len(f.folded) > MAX_LOWERCASE_HEADING and f.span.text[0].islower() for f in line.fragments):
        return False
    rules = pane.rules_between(line.middle, min(under.middle, line.y1 + line.size))
    return all(
        f.x1 - f.x0 < MAX_HEADING_WIDTH * f.size and any(rule.start < f.centre < rule.end for rule in rules)
        for f in line.fragments
    )


def _under_header(pane: Pane, index: int, taken: set[TextLine]) -> Region | None:
    lines = pane.lines
    columns = [AlignedColumn(fragment.x0, fragment.x1) for fragment in lines[index].fragments]
    entries: list[list[Fragment]] = [[] for _ in columns]
    stop, full = index + 1, 0
    for at in range(index + 1, len(lines)):
        steps = pane.steps(lines[at - 1], lines[at])
        places = None if lines[at] in taken or steps > MAX_ROW_GAP else _places(lines[at], columns)
        if places is None:
            break
        for place, fragment in zip(places, lines[at].fragments, strict=True):
            columns[place].absorb(AlignedColumn(fragment.x0, fragment.x1))
            entries[place].append(fragment)
        full += len(set(places)) >= max(2, len(columns) - 1)
        if any(places) or (
            stop == at and steps < TIGHT and not pane.rules_between(lines[at - 1].middle, lines[at].middle)
        ):
            stop = at + 1
    # Figures were judged before: these are a chart's, or the page numbers of a list of contents.
    figures = sum(f.shape in (Shape.AMOUNT, Shape.SERIAL) for column in entries[1:] for f in column)
    figures += sum(f.shape == Shape.AMOUNT for f in entries[0])
    if full < MIN_ROWS or figures > full / 3 or _is_running_text(entries):
        return None
    top = index
    while top and lines[top - 1] not in taken and _wraps_header(pane, lines[top - 1], lines[top], columns):
        top -= 1
    return Region(lines[top : index + 1], lines[index + 1 : stop], [])


def _places(line: TextLine, columns: list[AlignedColumn]) -> list[int] | None:
    """Each fragment's column; None if one runs across a gutter."""
    places = []
    for fragment in line.fragments:
        reaches = [column.overlap(fragment) for column in columns]
        if sum(reach > 0 for reach in reaches) > 1:
            return None
        places.append(reaches.index(max(reaches)))
    return places


def _wraps_header(pane: Pane, line: TextLine, under: TextLine, columns: list[AlignedColumn]) -> bool:
    is_close = pane.steps(line, under) < 1.15 and not pane.rules_between(line.middle, under.middle)
    return is_close and not line.ends_sentence and any(_places(line, columns) or [])


def _is_running_text(entries: list[list[Fragment]]) -> bool:
    """Columns of paragraphs under their titles, or a text beside its translation."""
    chinese = {sum(CJK.search(f.folded) is not None for f in column) > len(column) / 2 for column in entries}
    first = [fragment.span for fragment in entries[0]]
    is_prose = (
        len(paragraph_lines(first)) > len(first) / 2 and sum(span.text[0].islower() for span in first) > len(first) / 4
    )
    return is_prose or (len(entries) < 5 and len(chinese) > 1) or all(map(is_marker, entries[0]))


def _predicted(pane: Pane, taken: set[TextLine]) -> list[Region]:
    predictions = pane.predictions

    def is_inside(line: TextLine) -> bool:
        return line not in taken and predictions.role(line.fragments, Role.OUTSIDE) < 0

    regions = []
    for inside, group in groupby(pane.lines, is_inside):
        lines = list(group)
        if not inside:
            continue
        first = next((at for at, line in enumerate(lines) if predictions.role(line.fragments, Role.HEADER) < 0), 0)
        region = Region(lines[:first], lines[first:], [])
        width = max((len(line.fragments) for line in region.header), default=0)
        rows = sum(len(line.fragments) >= width for line in region.body)
        if (
            width >= MIN_UNRULED_COLUMNS
            and rows > 1
            and -predictions.role(region.fragments, Role.OUTSIDE) > SURE_OF_WORDS
        ):
            regions.append(region)
    return regions
