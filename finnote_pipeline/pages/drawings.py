"""From a page's vector paths to the rules and fills that a reader sees."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule
from finnote_pipeline.pages.painting import Path
from finnote_pipeline.pages.tracing import PaintedImage

Colour = tuple[float, ...]  # red, green and blue
# An area that could hide text, or that text could stand on: its box, its seqno and its colour, which an image lacks.
Patch = tuple[float, float, float, float, float, Colour | None]

# Distances in points.
MAX_RULE_WIDTH = 3.1  # the heavy frames of three-line tables are 3 points wide
THINNEST_PATCH = 1.6  # a line that strikes text through is thinner
SAME_LINE = 1.0  # a rule that is drawn cell by cell steps up and down by this much
DOT_GAP = 2.6  # in a dotted rule
MIN_RULE_LENGTH = 4.0  # word processors paint a small square at each corner of a cell
BESIDE = 1.0  # from the middle of a white rule to the shading that shows it
THIN_IMAGE = 16  # pixels across a dotted rule that is painted as an image
# Of a colour's darkest part.
WHITE = 0.97  # white in CMYK comes out a little darker than 1
SHADE = 0.45  # the tints of header rows are lighter, and a dark band may have rules of its own colour
PAPER: Colour = (1.0, 1.0, 1.0)
LEAST_OPACITY = 0.05  # filings printed from a browser paint transparent borders and backgrounds
COVERING_OPACITY = 0.5  # text shows through a fainter highlight, so the page need not be drawn
MOST_PAIRS = 1_000_000  # of white strokes and fills; a page with more is a map or a traced picture


@lru_cache(maxsize=1024)
def lightness(colour: Colour) -> float:
    return min(colour, default=0.0)


def paths_to_shapes(paths: list[Path]) -> tuple[list[Box], list[Box], list[Patch]]:
    """The visible thin strokes, the coloured fills, and the patches of any colour."""
    thin: dict[Colour, list[Box]] = defaultdict(list)
    stroked: dict[Colour, list[Box]] = defaultdict(list)
    fills: list[Box] = []
    patches: list[Patch] = []
    shades: set[Colour] = set()
    for path in paths:
        kind = path["type"]
        if kind != "s" and (opacity := path.get("fill_opacity", 1)) > LEAST_OPACITY:
            colour = path.get("fill") or ()
            for box in (path["rect"],) if len(path["items"]) == 1 else _filled_boxes(path):
                x0, y0, x1, y1 = box
                width = x1 - x0 if x1 - x0 < y1 - y0 else y1 - y0
                if width <= MAX_RULE_WIDTH:
                    thin[colour].append(box)
                elif lightness(colour) <= WHITE:
                    fills.append(box)
                    shades.add(colour)
                if width > THINNEST_PATCH and opacity > COVERING_OPACITY:
                    patches.append((x0, y0, x1, y1, path["seqno"], colour))
        if kind != "f" and path.get("stroke_opacity", 1) > LEAST_OPACITY:
            colour, width = path.get("color") or (), path.get("width") or 0
            stroked[colour] += _stroked_boxes(path)
            if width > MAX_RULE_WIDTH:
                patches.append((*Box(*path["rect"]).grown(width / 2), path["seqno"], colour))
    # Word processors shade a cell in strips, and the thinnest strips would pass for rules.
    shades = {colour for colour in shades if lightness(colour) > SHADE}
    if stroked or any(lightness(colour) <= WHITE for colour in thin.keys() - shades):
        thin = {colour: boxes for colour, boxes in thin.items() if colour not in shades}
    strokes: list[Box] = []
    for colour, boxes in (*thin.items(), *stroked.items()):
        if lightness(colour) <= WHITE:
            strokes += boxes
        elif len(boxes) * len(fills) < MOST_PAIRS:
            strokes += [box for box in boxes if _lies_on(box, fills)]
    return strokes, fills, patches


def _lies_on(box: Box, fills: list[Box]) -> bool:
    """Whether a stroke has colour on both its sides: on one fill, or between two shaded cells."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    is_level = box[2] - box[0] > box[3] - box[1]
    sides = ((x, y - BESIDE), (x, y + BESIDE)) if is_level else ((x - BESIDE, y), (x + BESIDE, y))
    return all(any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in fills) for x, y in sides)


def thin_images(images: list[PaintedImage]) -> list[Box]:
    """Some printer drivers paint dotted rules as thin images."""
    return [
        box
        for box, width, height, _ in images
        if 0 < min(width, height) <= THIN_IMAGE and min(box.x1 - box.x0, box.y1 - box.y0) <= MAX_RULE_WIDTH
    ]


def _filled_boxes(path: Path) -> list[Box]:
    items = path["items"]
    boxes: list[Box] = []
    points: list[tuple[float, float]] = []
    for item in items:
        if item[0] == "re":
            boxes.append(_bounds([item[1][:2], item[1][2:]]))
        elif item[0] == "qu":
            boxes.append(_bounds(item[1]))
        else:
            if points and points[-1] != item[1]:
                boxes.append(_bounds(points))
                points = []
            points += (item[1], item[-1])
    if points:
        boxes.append(_bounds(points))
    if len(boxes) > 1 and any(item[0] == "c" for item in items):  # lettering or a logo, unless it is a row of dots
        return [path["rect"]]
    return boxes


def _stroked_boxes(path: Path) -> list[Box]:
    boxes: list[Box] = []
    for item in path["items"]:
        if item[0] == "l":
            _, (x0, y0), (x1, y1) = item
            if abs(x1 - x0) < SAME_LINE or abs(y1 - y0) < SAME_LINE:
                boxes.append(Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
        elif item[0] != "c":
            x0, y0, x1, y1 = _bounds(item[1] if item[0] == "qu" else [item[1][:2], item[1][2:]])
            boxes += [Box(x0, y0, x1, y0), Box(x0, y1, x1, y1), Box(x0, y0, x0, y1), Box(x1, y0, x1, y1)]
    return boxes


def _bounds(points: Any) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def strokes_to_rules(strokes: list[Box]) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical rules, with dots and touching pieces joined, however short."""
    across: list[tuple[float, float, float]] = []
    down: list[tuple[float, float, float]] = []
    for x0, y0, x1, y1 in strokes:
        width, height = x1 - x0, y1 - y0
        if height <= MAX_RULE_WIDTH and width >= height / 2:
            across.append(((y0 + y1) / 2, x0, x1))
        if width <= MAX_RULE_WIDTH and height >= width / 2:
            down.append(((x0 + x1) / 2, y0, y1))
    return join_segments(across), join_segments(down)


def join_segments(segments: list[tuple[float, float, float]], gap: float = DOT_GAP) -> list[Rule]:
    """Rules from (at, start, end) segments that lie on one line and nearly touch."""
    lines: list[list[tuple[float, float, float]]] = []
    for at, start, end in sorted(segments):
        if not lines or at - lines[-1][0][2] > SAME_LINE:
            lines.append([])
        lines[-1].append((start, end, at))
    rules: list[Rule] = []
    for line in lines:
        rule = None
        for start, end, at in sorted(line):
            if rule is None or start - rule.end > gap:
                rules.append(rule := Rule(at, start, end))
            elif end > rule.end:
                rule.end = end
    return rules


def long_rules(rules: list[Rule]) -> list[Rule]:
    return [rule for rule in rules if rule.end - rule.start >= MIN_RULE_LENGTH]
