"""Which company a question is about."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from finnote_pipeline.language.vocabulary import CJK, fold, words

USUAL_SHORT_NAME = 4  # characters
_CODE = re.compile(r"(?<![\d.,])(?:s[hz])?(\d{5,6}|\d{1,4}(?=\.hk))(?:\.(?:s[hsz]|bj|hk))?(?![\d,])")
_WORD = re.compile(r"[^\W_\u3400-\u9fff]+")
_CHINESE_RUN = re.compile(r"[\u3400-\u9fff]+")


class Naming(NamedTuple):
    company_id: str
    start: int
    stop: int


def find_companies(connection: DuckDBPyConnection, text: str) -> list[Naming]:
    """The companies that the first and fullest name in the folded text may stand for."""
    aliases = connection.execute(
        """SELECT company_id, unnest([company_id, company_code, company_name]) FROM reports
           UNION SELECT company_id, alias FROM companies WHERE company_id IN (SELECT company_id FROM reports)"""
    ).fetchall()
    found = {Naming(company, *place) for company, alias in aliases if alias and (place := _place(fold(alias), text))}
    if not found:
        return []
    first = min(found, key=lambda naming: (naming.start, -naming.stop))
    longest = max(naming.stop - naming.start for naming in found if naming.start < first.stop)
    return sorted(naming for naming in found if naming.start < first.stop and naming.stop - naming.start == longest)


def _place(alias: str, text: str) -> tuple[int, int] | None:
    if alias.isdigit():
        return next((code.span() for code in _CODE.finditer(text) if code[1].zfill(5) == alias), None)
    if CJK.search(alias):
        return (text.index(alias), text.index(alias) + len(alias)) if alias in text else _short_name(alias, text)
    name, asked = _WORD.findall(re.sub(r"^(?:the|\d+) ", "", alias)), list(_WORD.finditer(text))
    for at, word in enumerate(asked):
        if name and word[0] == name[0]:
            count = 1
            while count < min(len(name), len(asked) - at) and asked[at + count][0] == name[count]:
                count += 1
            return word.start(), asked[at + count - 1].end()
    return None


def _short_name(alias: str, text: str) -> tuple[int, int] | None:
    """A Chinese short name is a stretch of the full one (长江电力), or some of its characters in order (中国海油)."""
    name = words("ask.legal_form").sub("", alias)
    run = _CHINESE_RUN.search(text)
    if not run:
        return None
    for stop in range(len(run[0]), 1, -1):  # the item may follow the name with no space
        said = run[0][:stop]
        is_whole = stop == len(run[0].removesuffix("的"))
        if (is_whole or stop >= USUAL_SHORT_NAME) and _abbreviates(said, alias, name):
            return run.start(), run.start() + stop
    shared = SequenceMatcher(None, text, name, autojunk=False).find_longest_match()
    return (shared.a, shared.a + shared.size) if shared.size >= min(USUAL_SHORT_NAME, max(len(name), 2)) else None


def _abbreviates(said: str, alias: str, name: str) -> bool:
    """It keeps the character after a leading place: 中国银行 is not short for 中国建设银行."""
    stem, place, rest = words("ask.legal_form").sub("", said), words("ask.place").match(said), iter(alias)
    if len(stem) < 2 or (place and said[: place.end() + 1] not in name):
        return False
    return stem in name or (len(said) >= 3 and all(character in rest for character in said))
