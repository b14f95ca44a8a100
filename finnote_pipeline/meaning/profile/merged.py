"""Find a second report inside the file: published whole, its figures would pass for the first company's."""

from collections.abc import Iterator

from finnote_pipeline.language.calendar import nominal
from finnote_pipeline.language.vocabulary import CJK, fold, named_words, words
from finnote_pipeline.meaning.profile.listing import MAINLAND_DIGITS, codes_in
from finnote_pipeline.meaning.profile.names import name_key, names_in, registrants
from finnote_pipeline.meaning.profile.period import stated_ends, titled_ends
from finnote_pipeline.meaning.profile.places import PageText, Places, width
from finnote_pipeline.model.document import Line, PageFlow

MAX_COVER_LINES = 14  # a US cover has more, and is known by its registrant
REGISTRANT_LINES = 30  # at the top of a page, where a form names its filer
MAX_COVER_WIDTH = 80  # of a line; a page of sentences is no cover
MIN_HEADED_PAGES = 8  # under one company's running head; a subsidiary's name may head the few pages about it


class _Cover:
    def __init__(self, page: PageFlow, lines: list[PageText], names: list[str]) -> None:
        whole = " ".join(text.printed for text in lines)
        self.page, self.names, self.letters = page.number, names, name_key(whole)
        self.codes = {code for code, _ in codes_in(fold(whole))}
        stated = [nominal(day) for _, day, _ in stated_ends([PageText(page.number, whole)])]
        self.ends = stated[:1] or [day for day, _ in titled_ends(fold(whole)) if CJK.search(whole)]


def second_report(places: Places) -> str | None:
    """Why the file seems to hold more than one report."""
    covers = list(_covers(places.pages))
    filled = [table.cells[0].page for table in places.tables if table.cells]
    for later in covers[1:]:
        has_figures = any(covers[0].page <= page < later.page for page in filled) and max(filled) >= later.page
        if has_figures and (difference := _difference(covers[0], later)):
            return _message(later.page, difference)
    return _other_running_head(places)


def _message(page: int, difference: str) -> str:
    return f"page {page} starts another report ({difference}); split the file, and ingest each part"


def _covers(pages: list[PageFlow]) -> Iterator[_Cover]:
    """Pages of a few short lines, of which one is a company's name and one a report's title or a stock code."""
    kinds = [pattern for kind, pattern in named_words("identity.report_type").items() if kind != "audit"]
    for page in pages:
        lines = [
            PageText(page.number, block.text) for block in page.blocks[:REGISTRANT_LINES] if isinstance(block, Line)
        ]
        if any(text.printed[:11].lower() == "(exact name" for text in lines):
            yield _Cover(page, lines, [text.printed for text in registrants(lines)])
        elif len(lines) == len(page.blocks) <= MAX_COVER_LINES and all(
            width(t.printed) < MAX_COVER_WIDTH for t in lines
        ):
            names = [name for text in lines for name in names_in(text.printed) if fold(name) == text.folded]
            titles = [*kinds, words("identity.code_label")]
            if names and any(title.search(text.folded) for text in lines for title in titles):
                yield _Cover(page, lines + [PageText(page.number, text) for text in page.running], names)


def _are_different(names: list[str], others: list[str]) -> bool:
    """A name's translation is not another company."""
    scripts = [{bool(CJK.search(name)) for name in each} for each in (names, others)]
    keys = [(name_key(one), name_key(other)) for one in names for other in others]
    return bool(scripts[0] & scripts[1]) and not any(one in other or other in one for one, other in keys)


def _difference(first: _Cover, later: _Cover) -> str | None:
    same_market = {len(c) == MAINLAND_DIGITS for c in first.codes} & {len(c) == MAINLAND_DIGITS for c in later.codes}
    if same_market:  # a company that changed its name keeps its code
        is_another = {*map(int, first.codes)}.isdisjoint(map(int, later.codes))
    else:
        is_named = any(name_key(name) in later.letters for name in first.names)  # as on an adviser's signature page
        is_another = _are_different(first.names, later.names) and not is_named
    if is_another and first.names and later.names:
        return f"of {later.names[0]}, after that of {first.names[0]}"
    if first.ends and later.ends and first.ends != later.ends:
        return f"to {later.ends[0]}, after one to {first.ends[0]}"
    return None


def _other_running_head(places: Places) -> str | None:
    """A cover may be a picture, but each report's pages still carry its company's name."""
    headed: dict[str, list[int]] = {}
    for text, pages in places.running.items():
        for name in names_in(text):
            headed.setdefault(name, []).extend(pages)
    runs = sorted((min(pages), max(pages), name) for name, pages in headed.items() if len(pages) >= MIN_HEADED_PAGES)
    for start, _, name in runs[1:]:
        earlier = [other for _, last, other in runs if last < start]
        if len(earlier) == sum(first < start for first, _, _ in runs) and _are_different(earlier, [name]):
            return _message(start, f"of {name}, after that of {earlier[0]}")
    return None
