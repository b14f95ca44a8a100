"""Match the columns of a grid to those of the table that it may continue."""

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.model.table import Grid

EDGE_SLACK = 4.0  # points by which a word processor moves a rule from one page to the next
MIN_OVERLAP = 0.6  # mean intersection over union of the column intervals
MIN_SHARED, MIN_SHARED_HEADLESS = 0.75, 0.5  # of the edges; rows without a header have nowhere else to belong

Placement = tuple[list[float], list[int], list[int]]  # the joint edges, and where each old and each new edge is in them


def place_ruled(old: list[float], new: list[float], headless: bool) -> Placement | None:
    """Margins drift between pages, so both sets of edges are measured from their own left."""
    shifted = [edge - new[0] + old[0] for edge in new]
    if len(old) == len(new) and _mean_overlap(old, shifted) >= MIN_OVERLAP:
        return same_columns(old)
    if abs(old[-1] - shifted[-1]) > 2 * EDGE_SLACK:
        return None
    shifted[-1] = old[-1]
    pairs = [(min(shifted, key=lambda edge: abs(edge - other)), other) for other in old]
    pairs.sort(key=lambda pair: -abs(pair[0] - pair[1]))  # of two old edges near one new, the nearer comes last
    matched = {edge: other for edge, other in pairs if abs(edge - other) <= EDGE_SLACK}
    extra = [edge for edge in shifted if edge not in matched]
    if len(new) - len(extra) < min(len(old), len(new)) * (MIN_SHARED_HEADLESS if headless else MIN_SHARED):
        return None
    joint = sorted(old + extra)
    places = [joint.index(matched.get(edge, edge)) for edge in shifted]
    return (joint, [joint.index(edge) for edge in old], places) if places == sorted(set(places)) else None


def same_columns(edges: list[float]) -> Placement:
    return edges, list(range(len(edges))), list(range(len(edges)))


def place_borderless(old: list[float], grid: Grid) -> Placement | None:
    """Without rules only the figures' right edges are firm, and a column may be empty on one page."""
    new = grid.column_edges
    if len(old) == len(new):
        drift = [b - a for a, b in zip(old[2:], new[2:], strict=True)] or [0.0]
        return same_columns(old) if max(drift) - min(drift) < 0.5 * (old[-1] - old[1]) / (len(old) - 2 or 1) else None
    if len(new) > len(old):
        return None
    valued = {cell.column for cell in grid.cells if is_amount(cell.text)}
    ends = [
        min(range(1, len(old)), key=lambda i: abs(old[i] - edge)) if column in valued else column + 1
        for column, edge in enumerate(new[1:])
    ]
    if sorted(set(ends)) != ends or any(abs(old[ends[c]] - new[c + 1]) > 4 * EDGE_SLACK for c in valued):
        return None
    return old, list(range(len(old))), [end - 1 for end in ends] + ends[-1:]


def _mean_overlap(one: list[float], other: list[float]) -> float:
    intervals = zip(one, one[1:], other, other[1:], strict=False)
    shares = [max(0.0, min(b, d) - max(a, c)) / (max(b, d) - min(a, c) or 1.0) for a, b, c, d in intervals]
    return sum(shares) / len(shares)
