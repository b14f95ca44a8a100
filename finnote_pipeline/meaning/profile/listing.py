"""Where a company is listed, and under which code."""

import re
from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import entry, fold, named_words, words
from finnote_pipeline.meaning.profile.ballot import Ballot
from finnote_pipeline.meaning.profile.places import FRONT_PAGES, PageText, Places, width
from finnote_pipeline.model.table import Table

MAX_CODE_DISTANCE = 50  # characters from the label, which may name the exchange first
CODE_PAGES = 30  # later codes are those of investees
MAX_FORM_WIDTH = 80  # a wider line is a sentence, which may give another company's code
MAINLAND_DIGITS, HONG_KONG_DIGITS = 6, 5
MENTIONS_IN_FULL = 10  # of an exchange, for its market's full weight
_GROUPED = re.compile(r"\d,\d{3}")


def codes_in(folded: str) -> Iterator[tuple[str, re.Match[str]]]:
    label = words("identity.code_label").pattern
    pattern = rf"(?:{label})[\s:()a-z\u4e00-\u9fff]{{0,{MAX_CODE_DISTANCE}}}?(\d{{1,6}})(?![\d,月]|年(?!报))"
    return ((match[1], match) for match in re.finditer(pattern, folded))


def _code_witnesses(places: Places) -> Iterator[tuple[str, str, int, str, float]]:
    running = [PageText(pages[0], text) for text, pages in places.running.items()]
    later = places.lines(FRONT_PAGES + 1, CODE_PAGES)
    for place, lines, weight in (
        ("cover", places.cover + places.back_cover, 5.0),
        ("running_head", running, 4.0),
        ("form", places.front + _codes_under_headings(places.tables), 3.0),
        ("text", later, 1.0),
    ):
        for at, line in enumerate(lines):
            if words("identity.code_label").search(line.folded):
                before, after = (
                    " ".join(text.folded for text in part)
                    for part in (lines[max(at - 1, 0) : at], lines[at + 1 : at + 4])
                )
                is_own = (
                    line.page == 1
                    or not _is_sentence(line)
                    or words("identity.own_code").search(f"{before} {line.folded}")
                )
                for code, match in codes_in(f"{line.folded} {after}") if is_own else ():
                    if match.start() < len(line.folded) and (place != "text" or len(code) == MAINLAND_DIGITS):
                        yield code, place, line.page, match[0], weight * (2 if line.page == 1 else 1)


def _is_sentence(line: PageText) -> bool:
    """Sentences give other companies' codes: "a director of Other Limited (stock code: 123) since 2019."."""
    return width(line.printed) > MAX_FORM_WIDTH or line.printed.endswith((".", "。", ",", "，", ";", "；"))


def _codes_under_headings(tables: list[Table]) -> list[PageText]:
    """A list of the company's investments has such a heading too, and amounts."""
    texts = []
    for table in tables:
        if table.cells and table.cells[0].page <= CODE_PAGES and not any(_GROUPED.search(c.text) for c in table.cells):
            heads = {
                c.column: c for c in table.cells if c.text and words("identity.code_label").fullmatch(fold(c.text))
            }
            under = [(head, c) for c in table.cells if (head := heads.get(c.column)) and c.row > head.row]
            texts += [PageText(cell.page, f"{head.text} {cell.text}") for head, cell in under[:2]]
    return texts


def vote_on_listing(places: Places, ballot: Ballot) -> None:
    """A company with two listings takes the code of the market that this edition is written for."""
    found = list(_code_witnesses(places))
    _add_market_witnesses(places, ballot)
    for code, place, page, printed, weight in found:
        if len(code) == MAINLAND_DIGITS and places.language != "zh-Hant":
            ballot.add("market", "cn", "code", page, printed, weight)
        elif len(code) != MAINLAND_DIGITS and place == "cover" and not places.language.startswith("zh"):
            ballot.add("market", "hk", "code", page, printed, weight / 2)
    market = ballot.winner("market", at_least=1)
    for code, place, page, printed, weight in found:
        is_mainland = len(code) == MAINLAND_DIGITS
        if is_mainland == (market == "cn") or (is_mainland and place == "cover"):
            padded = code.zfill(HONG_KONG_DIGITS) if market == "hk" else code
            ballot.add("company_code", padded, place, page, printed, weight if is_mainland == (market == "cn") else 1)


def _add_market_witnesses(places: Places, ballot: Ballot) -> None:
    if market := entry("identity.market_of_language").get(places.language):
        ballot.add("market", market, "language", None, places.language, 3)
    for market, pattern in named_words("identity.market").items():
        if match := pattern.search(places.cover_text):
            ballot.add("market", market, "cover", 1, match[0], 4)
        if mentions := pattern.findall(places.sample):
            ballot.add("market", market, "text", None, mentions[0], 5 * min(len(mentions) / MENTIONS_IN_FULL, 1))
