"""Lists of contents that designed reports print in small type down a page's margin."""

from collections import Counter
from statistics import median

from finnote_pipeline.model.page import Page, Span

MARGIN = 0.2  # of the page's width
SMALL_TYPE = 0.8  # of the report's usual size
MIN_REPEATS = 4  # pages with the same words in the same place
FEWEST_LINES = 2


def side_notes(pages: list[Page], spans: list[list[Span]]) -> list[list[Span]]:
    """For each page, the spans of such a list."""
    usual = median([span.size for on_page in spans for span in on_page[::8]] or [0.0])
    small = [
        [
            span
            for span in on_page
            if span.size < SMALL_TYPE * usual and (span.x1 < MARGIN * page.width or span.x0 > (1 - MARGIN) * page.width)
        ]
        for page, on_page in zip(pages, spans, strict=True)
    ]
    seen = Counter(_place(span) for on_page in small for span in on_page if span.text[:1].isalpha())
    found = []
    for page, on_page, own in zip(pages, spans, small, strict=True):
        repeated = [span for span in own if seen[_place(span)] >= MIN_REPEATS]
        sides = [s for s in repeated if s.x1 < page.width / 2], [s for s in repeated if s.x1 >= page.width / 2]
        found.append([span for side in sides if len(side) >= FEWEST_LINES for span in _strip(side, on_page, usual)])
    return found


def _place(span: Span) -> tuple[str, int, int]:
    return span.text, round(span.x0), round(span.y1)


def _strip(repeated: list[Span], on_page: list[Span], usual: float) -> list[Span]:
    """All that stands above and below the repeated lines, if no text or table of the page reaches in among them."""
    left, right = min(span.x0 for span in repeated), max(span.x1 for span in repeated)
    top, room = min(span.y0 for span in repeated), right - left
    inside = [span for span in on_page if span.x0 < right and span.x1 > left and span.y1 > top]
    is_clear = all(span.size < usual and span.x0 > left - room and span.x1 < right + room for span in inside)
    others = [span for span in on_page if span.y1 > top and (span.x0 >= right or span.x1 <= left)]
    is_smaller = bool(others) and median(s.size for s in inside) < SMALL_TYPE * max(s.size for s in others)
    # A small table that fills several pages repeats its headings too, but not most of its labels.
    is_list = 3 * len(repeated) >= len(inside) and not any(_is_among_headings(span, others) for span in repeated)
    return inside if is_clear and is_smaller and is_list else []


def _is_among_headings(span: Span, others: list[Span]) -> bool:
    """The heading of an empty column stands alone in the margin too."""
    return span.bold and sum(o.bold and o.size == span.size and abs(o.y1 - span.y1) < o.size / 2 for o in others) > 1
