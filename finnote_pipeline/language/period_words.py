"""Read what a heading or a label says about time."""

import re
from dataclasses import dataclass
from functools import lru_cache

from finnote_pipeline.language.dates import DateMatch, find_dates, find_month, read_year
from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import each_word, entry, fold, named_words, words
from finnote_pipeline.model.period import Edge, Nature

_DIGIT = re.compile(r"[\d月年]")
_FULL_YEAR = re.compile(YEAR)
_DAYS_OF_A_MONTH = re.compile(r"^([a-z]{3,9}\.?) (1) ?- ?(2[89]|3[01])\b")  # "October 1-31"


@dataclass(frozen=True)
class TimeWords:
    dates: tuple[DateMatch, ...] = ()
    years: tuple[int, ...] = ()  # those that are not part of a date
    is_fiscal: bool = False  # the year is called so
    month: int | None = None  # "March 2024"
    is_range: bool = False  # the dates are a first and a last day
    month_range: tuple[int, int] | None = None  # calendar months: 1-6月
    quarter: int | None = None
    half: int | None = None
    months: int | None = None  # the length in "six months ended"
    weeks: int | None = None  # that in "12 weeks ended"
    prior: bool = False
    is_whole_year: bool = False  # 上年度 in an interim report, and not the same months
    current: bool = False
    to_date: bool = False
    edge: Edge | None = None
    mixed: bool = False  # "closing balance / this period": each row is one or the other
    nature: Nature | None = None  # only where the words leave no doubt
    rest: str = ""  # what is left without the words of time


def first_named(path: str, text: str) -> int | None:
    return next((int(name) for name, pattern in named_words(path).items() if pattern.search(text)), None)


def _odd_months(text: str) -> int | None:
    counting = entry("periods.counting")
    found = (match[1] for pattern in each_word("periods.odd_months") if (match := pattern.search(text)))
    lengths = (int(word) if word.isdecimal() else counting.index(word) + 1 if word in counting else 0 for word in found)
    return next((length for length in lengths if 0 < length <= len(counting)), None)


def _weeks(text: str) -> int | None:
    if length := words("periods.weeks").search(text):
        return int(length[1])
    return first_named("periods.spelt_weeks", text)


def _month_number(text: str) -> int:
    return named[0] if (named := find_month(text)) else small_number(text) or 0


def _year(match: re.Match[str]) -> int | None:
    """Of 2020/21 or 2020-21, the later one. None for 2025-2029, which is two years."""
    year = read_year(match[1])
    if year and match.lastindex == 2:
        return year + 1 if (year + 1) % 100 == int(match[2]) % 100 else None
    return year


@lru_cache(maxsize=1 << 15)
def read_time(printed: str) -> TimeWords:
    text = words("periods.aside").sub(" ", fold(printed))
    text = _DAYS_OF_A_MONTH.sub(r"\1 \2 - \1 \3", text) if "-" in text else text
    dates: tuple[DateMatch, ...] = ()
    years: list[int] = []
    month_range = month = None
    rest = text
    if _DIGIT.search(text):
        dates = tuple(find_dates(text))
        for match in reversed(dates):
            rest = f"{rest[: match.start]} {rest[match.end :]}"
        if found := next((m for pattern in each_word("periods.month_range") if (m := pattern.search(rest))), None):
            first, last = _month_number(found[1]), _month_number(found[2])
            month_range = (first, last) if 1 <= first <= last <= 12 else None
            rest = rest.replace(found[0], " ")
        for pattern in each_word("periods.year"):
            years += [year for match in pattern.finditer(rest) if (year := _year(match))]
            rest = pattern.sub(lambda match: match[0] if "-" in match[0][4:] and not _year(match) else " ", rest)
        if len(years) == 1 and not (dates or month_range) and (named := find_month(rest)):
            month, rest = named[0], rest.replace(named[1][0], " ")
    elif not words("periods.any").search(text):
        return TimeWords(rest=text)
    opening, closing = words("periods.opening").search(text), words("periods.closing").search(text)
    flow, stock = words("periods.flow_heading").search(text), words("periods.stock_heading").search(text)
    mixed = words("periods.either").search(text) is not None
    to_date = words("periods.to_date").search(text) is not None
    edge: Edge | None = None if to_date or mixed else "opening" if opening else "closing" if closing else None
    return TimeWords(
        dates,
        tuple(years),
        bool(years) and words("periods.fiscal").search(text) is not None,
        month,
        len(dates) == 2 and words("periods.until").fullmatch(text[dates[0].end : dates[1].start].strip()) is not None,
        month_range,
        first_named("periods.quarter", text),
        first_named("periods.half", text),
        first_named("periods.months", text) or _odd_months(text),
        weeks=_weeks(text),
        prior=words("periods.prior").search(text) is not None or bool(mixed and opening),
        is_whole_year=words("periods.whole_prior_year").search(text) is not None,
        current=words("periods.current").search(text) is not None,
        to_date=to_date,
        edge=edge,
        mixed=mixed,
        nature=None if mixed else "flow" if flow or to_date or month_range else "stock" if stock else None,
        rest=words("periods.filler").sub("", rest).strip(),
    )


def without_years(headings: tuple[str, ...]) -> tuple[str, ...]:
    """What a column shares with the same column of other years."""
    return tuple(_FULL_YEAR.sub("", text) for text in headings)


@lru_cache(maxsize=1 << 15)
def read_nature(printed: str) -> Nature | None:
    """Whether a title names something that flows or that stands. The last word decides: 资产减值损失, 应付利息."""
    text = words("periods.after_the_subject").sub("", fold(printed))
    natures: tuple[Nature, Nature] = ("flow", "stock")
    found = [(m.end(), len(m[0]), nature) for nature in natures for m in words(f"periods.{nature}").finditer(text)]
    return max(found)[2] if found else None
