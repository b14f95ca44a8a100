"""Which company a question is about."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.language.vocabulary import CJK, fold, words

USUAL_SHORT_NAME = 4  # characters
FEWEST_INITIALS = 2
SHORTEST_WORD = 5  # letters, of one that names a company without the first word of its name
_CODE = re.compile(r"(?<![\d.,])(?:s[hz])?(\d{4,6}|\d{1,3}(?=\.hk))(?:\.(?:s[hsz]|bj|hk|two?))?(?!\d|,\d)")
_BARE_YEAR = re.compile(YEAR)  # Taiwan's codes have four digits too, and such a one needs its .TW
_SYMBOL = re.compile(r"(?<![a-z\d&'’])\$?([a-z][a-z\d]*(?:\.[a-z]\b)?)(?![a-z\d&])", re.I | re.A)
_ASIDE = re.compile(r"\.? ?\(([^()]{1,16})\)")
_WORD = re.compile(r"[^\W_\u3400-\u9fff]+")
_CHINESE_RUN = re.compile(r"[\u3400-\u9fff]+")


class CompanyInQuestion(NamedTuple):
    company_id: str
    start: int
    stop: int


class CompanyNames:
    """Every code, name, short name, ticker and alias in the warehouse."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        reports = connection.execute(
            """SELECT company_id, company_code, company_name, coalesce(short_names, []), coalesce(tickers, [])
               FROM reports"""
        ).fetchall()
        self.company_ids = sorted({row[0] for row in reports})
        self._names = {
            row
            for row in connection.execute("SELECT company_id, alias FROM companies").fetchall()
            if row[0] in self.company_ids
        }
        self._tickers: set[tuple[str, str]] = set()
        self._later_words: set[tuple[str, str]] = set()  # Qinghe for Jiangsu Qinghe Machinery
        self._initials: set[tuple[str, str]] = set()
        for company, code, name, short_names, tickers in reports:
            codes = [ticker for ticker in tickers if ticker.isdigit()]
            self._names |= {(company, alias) for alias in (company, code, name, *short_names, *codes) if alias}
            rest = words("ask.legal_form").sub("", fold(name or "")).split()[1:]
            self._later_words |= {
                (company, " ".join(rest[at:])) for at in range(len(rest)) if len(rest[at]) >= SHORTEST_WORD
            }
            self._tickers |= {(company, fold(ticker)) for ticker in tickers if ticker not in codes}
            self._initials |= {(company, initials) for initials in _initials(fold(name or ""))}

    def find(self, text: str, typed: str) -> list[CompanyInQuestion]:
        """The companies that the first and fullest name in the folded text may stand for.

        A ticker may be a word (COST, ALL), so in small letters it counts only where nothing else names a company.
        """
        found = self._named(text, typed) or _symbols(self._tickers, text) or _symbols(self._initials, text, typed)
        found = found or _names(self._later_words, text)
        if not found:
            return []
        first = min(found, key=lambda name: (name.start, -name.stop))
        longest = max(name.stop - name.start for name in found if name.start < first.stop)
        return sorted(name for name in found if name.start < first.stop and name.stop - name.start == longest)

    def others(self, company_id: str, text: str, typed: str) -> set[str]:
        return {name.company_id for name in self._named(text, typed)} - {company_id}

    def without(self, first: CompanyInQuestion, text: str, typed: str) -> str:
        """Without the name, and without the code or ticker in brackets after it: 青禾农机(609901)."""
        before, after = text[: first.start], text[first.stop :]
        if (aside := _ASIDE.match(after)) and first.company_id in {
            name.company_id for name in self._named(aside[1], typed)
        }:
            after = after[aside.end() :]
        return f"{before} {after}"

    def _named(self, text: str, typed: str) -> set[CompanyInQuestion]:
        return _names(self._names, text) | _symbols(self._tickers, text, typed)


def _names(names: set[tuple[str, str]], text: str) -> set[CompanyInQuestion]:
    return {CompanyInQuestion(company, *place) for company, name in names if (place := _place(fold(name), text))}


def _symbols(symbols: set[tuple[str, str]], text: str, typed: str | None = None) -> set[CompanyInQuestion]:
    """With `typed`, only those that it has in capitals."""
    capitals = {symbol[1] for symbol in _SYMBOL.finditer(typed or "")}
    return {
        CompanyInQuestion(company, *word.span())
        for word in _SYMBOL.finditer(text)
        for company, symbol in symbols
        if word[1] == symbol and (symbol.upper() in capitals if typed else not words("ask.ignored").fullmatch(symbol))
    }


def _initials(name: str) -> set[str]:
    """Of Tessbrook Marine Holdings plc: TMH, and TMHP."""
    letters = "".join(word[0] for word in _WORD.findall(name) if not words("ask.ignored").fullmatch(word))
    return {initials for initials in (letters, letters[:-1]) if len(initials) >= FEWEST_INITIALS}


def _place(alias: str, text: str) -> tuple[int, int] | None:
    if alias.isdigit():
        codes = (code for code in _CODE.finditer(text) if not _BARE_YEAR.fullmatch(code[0]))
        return next(
            (code.span() for code in codes if alias in (code[1], code[1].zfill(5) * (code[0] != code[1]))), None
        )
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
    nickname = "".join(found.groups()) if (found := words("ask.nickname").fullmatch(name)) else ""
    if nickname and run[0].startswith(nickname):
        return run.start(), run.start() + len(nickname)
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
