"""Some typesetters draw a minus as a short bar. It becomes a character of the amount beside it."""

import re
from bisect import bisect_left

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule, Span
from finnote_pipeline.pages.glyphs import DESCENT

LENGTHS = 1.8, 14.0  # points; a dot of a leader is shorter, and the rule under a figure longer
# In ems.
LONGEST = 1.05  # the key of a chart's legend is longer
THICKEST = 0.17  # a square bullet is thicker
HEIGHTS = 0.15, 0.55  # above the baseline; an underline and the rule over a total are outside
REACH = 0.62  # from the bar to the amount; a dash that stands for nil in the column before is further

_AMOUNT_START = re.compile(r"[A-Z]{0,3}[$£€¥￥]? ?\.?\d")


def attach_minus_bars(spans: list[Span], strokes: list[Box], across: list[Rule], down: list[Rule]) -> list[Rule]:
    """Put each bar into its span, and return the horizontal rules that are left."""
    short = [rule for rule in across if LENGTHS[0] <= rule.end - rule.start <= LENGTHS[1]]
    bars = set()
    for bar in short:
        for span in spans:
            if span.y0 < bar.at < span.y1 and (at := _place_in(span, bar)) is not None:
                if _stands_alone(bar, span.size, strokes, across, down):
                    _insert(span, at, bar)
                    bars.add(id(bar))
                break
    return [rule for rule in across if id(rule) not in bars] if bars else across


def _place_in(span: Span, bar: Rule) -> int | None:
    """The index before which the bar stands: that of an amount's first character, or the end after its last."""
    em = span.size
    if bar.end - bar.start > LONGEST * em or not HEIGHTS[0] < (span.y1 - bar.at) / em - DESCENT < HEIGHTS[1]:
        return None
    at = bisect_left(span.edges, (bar.start + bar.end) / 2)
    if at > len(span.text):
        return len(span.text) if span.text[-1].isdigit() and bar.start - span.x1 < REACH * em / 2 else None
    is_in_gap = at == 0 or span.text[at - 1] == " "  # or it strikes a character through
    return at if is_in_gap and span.edges[at] - bar.end < REACH * em and _AMOUNT_START.match(span.text, at) else None


def _stands_alone(bar: Rule, em: float, strokes: list[Box], across: list[Rule], down: list[Rule]) -> bool:
    """It is no square bullet, no dash of a leader, and no tick on the axis of a chart."""
    middle = (bar.start + bar.end) / 2
    pieces = [(x1 - x0, y1 - y0) for x0, y0, x1, y1 in strokes if x0 <= middle <= x1 and y0 - 0.1 <= bar.at <= y1 + 0.1]
    return (
        any(height <= min(THICKEST * em, width / 2) and width > (bar.end - bar.start) / 2 for width, height in pieces)
        and not any(
            other is not bar and abs(other.at - bar.at) < 1 and other.start - em < middle < other.end + 1.5 * em
            for other in across
        )
        and not any(
            bar.start - 0.5 <= rule.at <= bar.end + 0.5 and rule.start - 1 <= bar.at <= rule.end + 1
            for rule in down
            if rule.end - rule.start > em / 2
        )
    )


def _insert(span: Span, at: int, bar: Rule) -> None:
    if at == len(span.text):
        span.edges.append(bar.end)
    else:
        span.edges.insert(at, min(max(bar.start, span.edges[at - 1]) if at else bar.start, span.edges[at]))
    span.text = f"{span.text[:at]}-{span.text[at:]}"
    span.x0, span.x1 = span.edges[0], span.edges[-1]
