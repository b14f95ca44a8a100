"""Read what a cell, a heading or a caption says about its unit."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.language.vocabulary import each_word, entry, fold, named_words, words
from finnote_pipeline.model.unit import Kind

PERCENT = CENTS = -2  # as a power of ten
DOLLAR, YEN_OR_YUAN = SHARED_SIGNS = "dollar", "yen_or_yuan"  # the report says which currency they mean
# The first that matches wins: 流动比率 is a multiple, though it ends as a percentage's name does.
_MEASURES = {
    "column": ("per_share", "other", "ratio", "shares", "foreign", "money", "count"),
    "row": ("per_share", "other", "ratio", "shares"),
}
LONGEST_UNIT = 24  # characters
_WORD_START = re.compile(rf"(?<![\d.,a-z一二三四五六七八九十百千万亿])(?<!\d )(?<!\d\) )(?=[^\s)])|(?<=\b{YEAR} )")
_RAND_MILLIONS = re.compile(r"\bRm\b(?![ .]*\d)")
_BRACKETED = re.compile(r"\(([^()]*)\)")


class UnitWords(NamedTuple):
    """Each part is None where the text does not say."""

    kind: Kind | None = None
    scale: int | None = None  # a power of ten
    currency: str | None = None

    def __bool__(self) -> bool:
        return self.kind is not None or self.scale is not None or self.currency is not None


@cache
def _unit_words() -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], str, str]]]:
    """One pattern for any unit word, and each word's own with the table and key that it stands under."""
    known = [
        (pattern, table, key)
        for table in ("scale", "currency", "kind", "neutral")
        for key in entry(f"units.{table}")
        for pattern in each_word(f"units.{table}.{key}")
    ]
    return re.compile("|".join(pattern.pattern for pattern, _, _ in known)), known


@lru_cache(maxsize=1 << 12)
def _scan(text: str) -> tuple[UnitWords, str]:
    """The unit that a text's unit words make, and its other characters. The longest word wins: 人民币, not 人."""
    any_word, known = _unit_words()
    found: dict[str, list[str]] = {"scale": [], "currency": [], "kind": [], "neutral": []}
    rest, at = "", 0
    while first := any_word.search(text, at):
        rest += text[at : first.start()]
        at, table, key = max(
            (m.end(), table, key) for word, table, key in known if (m := word.match(text, first.start()))
        )
        found[table].append(key)
    rest += text[at:]
    kinds = found["kind"]
    scale = int(found["scale"][0]) if found["scale"] else None
    currency = min(found["currency"], key=SHARED_SIGNS.__contains__, default=None)  # "$NZD"
    if scale == CENTS and words("units.pence").search(text):
        currency = "GBP"  # also in a report in dollars
    kind: Kind | None = None
    if "percent" in kinds or "permille" in kinds:
        return UnitWords("ratio", PERCENT if "percent" in kinds else -3), rest
    if "per_share" in kinds or (scale == CENTS and "other" not in kinds):
        kind = "per_share"
    elif "other" in kinds:
        kind = "other"
    elif "shares" in kinds and not (
        currency and words("units.bare_sign").search(text)
    ):  # "Options $" is what they cost
        kind = "shares"
    elif "money" in kinds or currency:
        kind = "money"
    # 元 alone says "ones", while a bare $ or 人民币 leaves the scale to the table.
    if scale is None and (kind in ("shares", "other") or words("units.whole").search(text)):
        scale = 0
    return UnitWords(kind, scale, currency), rest


@lru_cache(maxsize=1 << 12)
def read_unit_words(text: str) -> UnitWords | None:
    """The unit of a folded text that is nothing but unit words."""
    if _unit_words()[0].match(text.lstrip(" (:/-")) is None:
        return None
    unit, rest = _scan(text)
    return unit if unit and not any(character.isalnum() for character in rest) else None


@lru_cache(maxsize=1 << 14)
def read_declared_unit(printed: str) -> UnitWords:
    """The unit that a caption, a running head or a corner cell declares for a whole table."""
    text = _fold_unit(printed)
    if not words("units.hint").search(text):
        return UnitWords()
    text = words("units.exception").sub(" ", text)
    units = [
        _scan(words("units.second_unit").sub("", found[0]))[0] for found in words("units.declaration").finditer(text)
    ]
    scaled = [unit for unit in units if unit.scale is not None]
    # Of "shares in thousands, dollars in millions", the dollars speak for the table.
    return min(scaled, key=lambda unit: unit.kind == "shares") if scaled else _unit_in_label(text)


@lru_cache(maxsize=1 << 15)
def read_label_unit(printed: str) -> UnitWords:
    """The unit printed in a column heading or a row label."""
    text = _fold_unit(printed)
    return _unit_in_label(words("units.exception").sub(" ", text)) if words("units.hint").search(text) else UnitWords()


def _fold_unit(printed: str) -> str:
    """Only its letter case tells South Africa's Rm from Malaysia's RM."""
    return fold(_RAND_MILLIONS.sub("ZAR million", printed))


def _unit_in_label(text: str) -> UnitWords:
    text = words("units.no_unit").sub("", text)
    bare = words("units.after_unit").sub("", text.strip())
    if unit := _money_at_end(bare):
        return unit
    for inner in reversed(_BRACKETED.findall(text)):
        if words("units.not_in_brackets").fullmatch(inner) and not words("units.in_pence").search(bare):
            continue  # a footnote mark, or part of a name
        unit = read_unit_words(inner) or _scaled_money(inner.partition(",")[0])  # (百万元,不含递延所得税资产)
        if unit and not (unit.kind == "money" and unit.scale is None):
            return unit
    if (unit := read_unit_words(text)) and not words("units.not_alone").fullmatch(text.strip()):
        return unit
    tail = words("units.tail").search(bare)
    return (tail and read_unit_words(tail[0])) or UnitWords()


def _scaled_money(text: str) -> UnitWords | None:
    unit = read_unit_words(text)
    return unit if unit and unit.kind == "money" and unit.scale else None


def _money_at_end(text: str) -> UnitWords | None:
    """Any currency with any scale, as in "2024 A$'000". With a 1 it is an amount: "over £1,000"."""
    ends = (text[match.start() :] for match in _WORD_START.finditer(text, max(len(text) - LONGEST_UNIT, 0)))
    units = ((unit, end) for end in ends if "1" not in end and (unit := read_unit_words(end)))
    money = ((unit, end) for unit, end in units if unit.kind == "money" and unit.scale and unit.currency)
    return next((unit for unit, end in money if len(read_currencies_in(end)) < 2), None)


@lru_cache(maxsize=1 << 15)
def read_measure(printed: str, place: Literal["column", "row"]) -> str | None:
    """What a heading measures, by its name alone: ratio, shares, per_share, other, foreign or money."""
    text = words("units.aside").sub("", words("units.except_for").sub("", fold(printed))).strip(" :*")
    patterns = named_words(f"units.{place}")
    return next((kind for kind in _MEASURES[place] if patterns[kind].search(text)), None)


def read_currency_in(folded: str) -> str | None:
    """The first currency that a sentence names."""
    return _scan(folded)[0].currency


def read_currencies_in(folded: str) -> set[str]:
    """Every currency that a text names. A bare "dollar" is none."""
    named = {code for code, pattern in named_words("units.currency").items() if pattern.search(folded)}
    return named.difference(SHARED_SIGNS)


def read_scale_in(folded: str) -> int | None:
    return _scan(folded)[0].scale


def read_currency_name(printed: str) -> str | None:
    """The currency of a label such as 其中：美元."""
    unit = read_unit_words(words("units.beside_currency").sub("", fold(printed)))
    return unit.currency if unit else None
