"""Running heads and feet: the lines at a page's edge that its neighbours repeat."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from difflib import get_close_matches

from finnote_pipeline.language.figures import YEAR, compact, is_amount, is_year
from finnote_pipeline.language.headings import read_numbering, read_statement_title
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.layout.side_notes import side_notes
from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.pages.lines import spans_to_lines

HEAD_ZONE, FOOT_ZONE = 168.0, 110.0  # points from the edge, on landscape pages too
MAX_LINES = 6  # at each edge of a page
NEIGHBOURHOOD = 8  # pages either side
MIN_REPEATS = 4  # pages; a long table repeats its header on fewer
NEAR_TWIN = 0.8  # likeness, since OCR reads a running head differently on each page
TWIN_LINES = 3  # at each edge of a scan
LOGO_MATE = 6  # characters; a shorter span is the same as a running head by chance
ROW_STEP, HEADING_STEP, HEADING_INDENT = 1.7, 3.0, 8.0  # ems
SAME_HEIGHT = 14.0  # points
_FOLIO = re.compile(r"(?<!\d)\d{1,3}(?!\d)")

_YEAR = re.compile(rf"{YEAR}|二[零〇]")
_NUMERALS = re.compile(r"[\d零〇一二三四五六七八九]")
_Lines = list[list[Span]]
_Seen = dict[str, list[tuple[int, float]]]  # for each key, the index of each page and the height on it


def split_running(pages: list[Page], spans: list[list[Span]]) -> list[tuple[list[str], list[Span]]]:
    """For each page, its running lines and its other spans. `spans` leaves out what is in ruled grids."""
    aside = [set(map(id, found)) for found in side_notes(pages, spans)]
    spans = [
        [span for span in own if id(span) not in ids] if ids else own for own, ids in zip(spans, aside, strict=True)
    ]
    edges = [_edge_lines(page, on_page) for page, on_page in zip(pages, spans, strict=True)]
    keys = _line_keys(pages, edges)
    seen: _Seen = defaultdict(list)
    for index, (head, foot) in enumerate(edges):
        for line in head + foot:
            seen[keys[id(line)]].append((index, line[0].y1))
    needed = min(MIN_REPEATS, max(2, len(pages) - 1))
    offsets = Counter(_folio_offset(page, on_page) for page, on_page in zip(pages, spans, strict=True))
    result = []
    for index, (page, on_page) in enumerate(zip(pages, spans, strict=True)):
        running: _Lines = []
        for lines in edges[index]:
            for depth, line in enumerate(lines):
                if page.origin == "ocr" and depth == 0 and _is_logo(lines, keys, seen, index):
                    running.append(line)
                    continue
                places = seen[keys[id(line)]]
                # A column heading may say the same as the head above it.
                is_everywhere = len(places) > len(pages) / 4 > 2 and _key(line) not in map(_key, running)
                repeats = is_everywhere or _repeats(places, index, line[0].y1) >= needed
                if not (depth == 0 and _is_page_number(line)) and (not repeats or _is_content(line, len(places))):
                    break
                running.append(line)
        running = _without_headings(page, on_page, running)
        running += _folio(page, on_page, running, offsets)
        taken = {id(span) for line in running for span in line}
        texts = [" ".join(span.text for span in line) for line in running] + page.marginalia
        result.append((texts, [span for span in on_page if id(span) not in taken]))
    return result


def _without_headings(page: Page, spans: list[Span], running: _Lines) -> _Lines:
    """A column heading such as "2023" recurs at the top of pages too: indented, and right above the next one."""
    for line in sorted((line for line in running if line[0].y1 < HEAD_ZONE), key=lambda line: -line[0].y1):
        y, em = line[0].y1, line[0].size
        left = min(span.x0 for span in spans)
        taken = {id(span) for other in running for span in other}
        below = [span for span in spans if y + em / 2 < span.y1 < y + HEADING_STEP * em and id(span) not in taken]
        rules = [rule for rule in page.horizontals if y - em / 2 < rule.at < y + em]
        is_indented = line[0].x0 >= left + HEADING_INDENT * em and not any(rule.start < left + em for rule in rules)
        is_aligned = len(line) > 1 or any(abs(line[-1].x1 - span.x1) < em for span in below)
        is_heading = is_indented and below and (rules or (len(below) > 1 and is_aligned))
        if not (is_heading or _tops_columns(line, below)):
            break
        running = [other for other in running if other is not line]
    return running


def _tops_columns(line: list[Span], below: list[Span]) -> bool:
    """A long table repeats its bold header on every page, and a wrapped heading begins a line higher than the rest."""
    close = [span for span in below if span.y1 - line[0].y1 < ROW_STEP * line[0].size]
    under = [{at for at, other in enumerate(close) if other.x0 < span.x1 and span.x0 < other.x1} for span in line]
    are_apart = all(under) and len(set().union(*under)) == sum(map(len, under))
    return are_apart and len(close) > 2 and all(span.bold for span in line + close)


def _folio_offset(page: Page, spans: list[Span]) -> int | None:
    """By how much the number that ends a page differs from its place in the file."""
    last = spans[-1].text.strip("- ") if spans else ""
    return int(last) - page.number if last.isdecimal() and len(last) < 5 else None


def _folio(page: Page, spans: list[Span], running: _Lines, offsets: Counter[int | None]) -> _Lines:
    """A page number that follows the text instead of standing at the foot."""
    offset = _folio_offset(page, spans)
    if offset is None or offsets[offset] < MIN_REPEATS or any(line[-1] is spans[-1] for line in running):
        return []
    return [spans[-1:]] if len(spans) < 2 or spans[-2].y1 < spans[-1].y0 else []


def _edge_lines(page: Page, spans: list[Span]) -> tuple[_Lines, _Lines]:
    """The lines in the head and the foot, outermost first."""
    head = spans_to_lines([span for span in spans if span.y1 < HEAD_ZONE])
    foot = spans_to_lines([span for span in spans if span.y0 > page.height - FOOT_ZONE])
    return head[:MAX_LINES], foot[::-1][:MAX_LINES]


def _line_keys(pages: list[Page], edges: list[tuple[_Lines, _Lines]]) -> dict[int, str]:
    """By the id of each line. OCR seldom reads a running head twice alike, so its lines take a common near twin's."""
    keys = {id(line): _key(line) for head, foot in edges for line in head + foot}
    common = {key: count for key, count in Counter(keys.values()).items() if count >= MIN_REPEATS - 1}
    for page, (head, foot) in zip(pages, edges, strict=True):
        for line in head[:TWIN_LINES] + foot[:TWIN_LINES] if page.origin == "ocr" else ():
            keys[id(line)] = _twin(line, common) or keys[id(line)]
    return keys


def _twin(line: list[Span], common: dict[str, int]) -> str | None:
    """OCR may part a line at other places than a text layer does, and reads the logo beside it too."""
    in_order = _FOLIO.sub("", compact("".join(span.text for span in line)))
    twins = [twin for key in (_key(line), in_order) for twin in get_close_matches(key, common, 1, NEAR_TWIN)]
    if len(line) == 2:
        twins += [key for span in line if len(key := _key([span])) > LOGO_MATE and key in common]
    return max(twins, key=common.__getitem__, default=None)


def _is_logo(lines: _Lines, keys: dict[int, str], seen: _Seen, index: int) -> bool:
    """Whether a scan's outermost line stands outside a running one, where text pages have a picture."""
    if len(lines) < 2 or _is_content(lines[0], 0) or _is_content(lines[1], len(seen[keys[id(lines[1])]])):
        return False
    return _repeats(seen[keys[id(lines[1])]], index, lines[1][0].y1) >= MIN_REPEATS


def _key(line: list[Span]) -> str:
    """The same on left and right pages, whatever their numbers."""
    return "".join(sorted(_FOLIO.sub("", compact(span.text)) for span in line))


def _repeats(places: list[tuple[int, float]], index: int, height: float) -> int:
    near = places[bisect_left(places, (index - NEIGHBOURHOOD,)) : bisect_right(places, (index + NEIGHBOURHOOD + 1,))]
    return len({page for page, y in near if abs(y - height) < SAME_HEIGHT})


def _is_page_number(line: list[Span]) -> bool:
    if all(is_year(span.text) for span in line):
        return False
    return words("layout.page_number").fullmatch(compact("".join(span.text for span in line))) is not None


def _is_content(line: list[Span], occurrences: int) -> bool:
    """Headings, table rows and template phrases recur at the top of pages too."""
    text = " ".join(span.text for span in line)
    if any(is_amount(span.text) and not span.text.isdigit() for span in line) or not _key(line):
        return True
    if _names_years(line) or words("layout.never_running").search(compact(text)):
        return True
    numbering = read_numbering(text)
    is_heading = read_statement_title(text) or (numbering and numbering.style != "part" and not line[0].text.isdigit())
    return bool(is_heading) or (len(line) > 2 and occurrences < 4 * MIN_REPEATS)


def _names_years(line: list[Span]) -> bool:
    """As a table's columns do: "2025  2024", or "2025年  2024年"."""
    texts = {compact(span.text) for span in line}
    dated = {_NUMERALS.sub("", text) for text in texts if _YEAR.search(text)}
    return sum(is_year(span.text) for span in line) > 1 or sum(map(bool, map(_YEAR.search, texts))) > len(dated)
