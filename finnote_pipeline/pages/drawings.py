"""From a page's vector paths to the rules and fills that a reader sees."""

from typing import Any

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Rule
from finnote_pipeline.pages.glyphs import lightness

Path = dict[str, Any]  # an entry of PyMuPDF's get_cdrawings

# Distances in points.
MAX_RULE_WIDTH = 3.1
SAME_LINE = 1.0
DOT_GAP = 2.6
MIN_RULE_LENGTH = 4.0
WHITE = 0.97


def paths_to_strokes(paths: list[Path]) -> tuple[list[Box], list[Box]]:
    """The visible thin strokes and the coloured fills."""
    strokes: list[Box] = []
    white_strokes: list[Box] = []
    fills: list[Box] = []
    for path in paths:
        if "f" in path["type"] and path.get("fill_opacity", 1) > 0.05:
            white = lightness(path.get("fill") or ()) > WHITE
            for box in _filled_boxes(path):
                if box[2] - box[0] <= MAX_RULE_WIDTH or box[3] - box[1] <= MAX_RULE_WIDTH:
                    (white_strokes if white else strokes).append(box)
                elif not white:
                    fills.append(box)
        if "s" in path["type"] and path.get("stroke_opacity", 1) > 0.05:
            white = lightness(path.get("color") or ()) > WHITE
            (white_strokes if white else strokes).extend(_stroked_boxes(path))
    if len(white_strokes) * len(fills) < 1_000_000:
        strokes += [box for box in white_strokes if lies_on(box, fills, margin=1.0)]
    # Word processors shade a cell in strips, and the thinnest strips would pass for rules.
    return _without_shading(strokes, paths, fills), fills


def lies_on(box: Box, grounds: list[Box], margin: float = 0.0) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return any(x0 + margin <= x <= x1 - margin and y0 + margin <= y <= y1 - margin for x0, y0, x1, y1 in grounds)


def _without_shading(strokes: list[Box], paths: list[Path], fills: list[Box]) -> list[Box]:
    if not fills:
        return strokes
    filled = set(fills)
    painted = [(path["fill"], _filled_boxes(path)) for path in paths if path["type"] == "f" and path.get("fill")]
    shades = {colour for colour, boxes in painted if lightness(colour) > 0.45 and not filled.isdisjoint(boxes)}
    inks = {colour for colour, _ in painted if lightness(colour) <= WHITE} - shades
    if not inks and not any("s" in path["type"] for path in paths):
        return strokes
    strips = {box for colour, boxes in painted if colour in shades for box in boxes}
    return [box for box in strokes if box not in strips]


def _filled_boxes(path: Path) -> list[Box]:
    items = path["items"]
    if len(items) == 1:
        return [path["rect"]]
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
            box = _bounds(item[1:])
            if box[2] - box[0] < SAME_LINE or box[3] - box[1] < SAME_LINE:
                boxes.append(box)
        elif item[0] != "c":
            x0, y0, x1, y1 = _bounds(item[1] if item[0] == "qu" else [item[1][:2], item[1][2:]])
            boxes += [Box(x0, y0, x1, y0), Box(x0, y1, x1, y1), Box(x0, y0, x0, y1), Box(x1, y0, x1, y1)]
    return boxes


def _bounds(points: Any) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def strokes_to_rules(strokes: list[Box], turn: Frame) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical rules, with dots and touching pieces joined."""
    across: list[tuple[float, float, float]] = []
    down: list[tuple[float, float, float]] = []
    for x0, y0, x1, y1 in strokes if turn.a == 1.0 else map(turn.map, strokes):
        if y1 - y0 <= MAX_RULE_WIDTH and x1 - x0 >= (y1 - y0) / 2:
            across.append(((y0 + y1) / 2, x0, x1))
        if x1 - x0 <= MAX_RULE_WIDTH and y1 - y0 >= (x1 - x0) / 2:
            down.append(((x0 + x1) / 2, y0, y1))
    return join_segments(across), join_segments(down)


def join_segments(segments: list[tuple[float, float, float]]) -> list[Rule]:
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
            if rule is None or start - rule.end > DOT_GAP:
                rules.append(rule := Rule(at, start, end))
            elif end > rule.end:
                rule.end = end
    return [rule for rule in rules if rule.end - rule.start >= MIN_RULE_LENGTH]
