"""The form of an amount: groups of three digits, its column's decimal places, paired brackets.

On a scan a comma and a dot differ by a pixel or two. Where the digits' grouping settles which it is, it is mended.
No digit is ever changed here.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from finnote_pipeline.model.page import Page, Span

_AMOUNT = re.compile(r"(?P<lead>[$¥￥£€]? ?[-(]?)(?P<body>\d[\d,. \n]*\d|\d)(?P<tail>\)?%?\)?)")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:[.,]\d{3}){2,}(?:[.,]\d{1,2})?|[.,]\d{3}[.,]\d{1,2})(?![.,]?\d)")
_AFTER_YEAR = re.compile(r"(?<=(?:19|20)\d\d,)(?=(?:19|20)\d\d(?!\d)|[a-z])")
_MARK = re.compile(r"[,. ]+")
COLUMN_MAJORITY = 2 / 3


def numeral(text: str) -> str:
    """What two readings of an amount must share: its sign, digits and separators."""
    return re.sub(r"[^\d.,%()-]", "", text)


def is_figures(text: str) -> bool:
    return _AMOUNT.fullmatch(text.replace("-\n", "-")) is not None


def decimal_mark(texts: Iterable[str]) -> str:
    """The mark that most of the long amounts use for decimals."""
    amounts = [amount for text in texts for amount in _GROUPED.findall(text)]
    commas, dots = (sum(_is_sound(amount, mark) for amount in amounts) for mark in ",.")
    return "," if commas > 2 * dots else "."


def mend_separators(spans: list[Span], neighbours: Iterable[str] = ()) -> None:
    """Mend the amounts that are long enough to show their own form, such as 1.098,644.29."""
    mark = decimal_mark([*neighbours, *(span.text for span in spans)])

    def regroup(amount: re.Match[str]) -> str:
        parts = _MARK.split(amount[0])
        if len(parts[-1]) == 3:
            return _grouper(mark).join(parts)
        # The last separator stays: 1,340,72 may be the first line of a wrapped amount.
        return _grouper(mark).join(parts[:-1]) + amount[0][-len(parts[-1]) - 1 :]

    for span in spans:
        span.text = _GROUPED.sub(lambda amount: amount[0] if _is_sound(amount[0], mark) else regroup(amount), span.text)


def mend_wrapped(page: Page) -> None:
    """Mend the separators of an amount that wraps in a ruled cell, whose lines would pass for several amounts."""
    cells: dict[tuple[float, float], list[Span]] = defaultdict(list)
    for span in page.spans:
        x, y = (span.x0 + span.x1) / 2, (span.y0 + span.y1) / 2
        walls = [rule.at for rule in page.verticals if rule.start < y < rule.end and rule.at < x]
        ceilings = [rule.at for rule in page.horizontals if rule.start < x < rule.end and rule.at < y]
        if walls and ceilings:
            cells[max(walls), max(ceilings)].append(span)
    mark = decimal_mark(span.text for span in page.spans)
    for lines in cells.values():
        read = "".join(span.text for span in lines)
        parts = _MARK.split(read)
        if len(lines) > 1 and len(parts) > 3 and len(parts[-1]) == 2 and _GROUPED.fullmatch(read.lstrip("-")):
            mended = _grouper(mark).join(parts[:-1]) + mark + parts[-1]
            for span in lines:
                span.text, mended = mended[: len(span.text)], mended[len(span.text) :]


def part_years(span: Span) -> None:
    """No space is read between a comma and a digit, as befits an amount, but 2020,2021 is a list of years."""
    for at in reversed([found.start() for found in _AFTER_YEAR.finditer(span.text)]):
        span.text = f"{span.text[:at]} {span.text[at:]}"
        span.edges.insert(at, span.edges[at])


def column_places(texts: Iterable[str], mark: str) -> int | None:
    """The decimal places that a column's grouped amounts have, if most agree."""
    bodies = [found["body"] for text in texts if (found := _AMOUNT.fullmatch(text.replace("\n", "")))]
    places = Counter(
        len(body.partition(mark)[2]) for body in bodies if _grouper(mark) in body and _is_sound(body, mark)
    )
    usual, count = places.most_common(1)[0] if places else (None, 0)
    return usual if count and count >= COLUMN_MAJORITY * places.total() else None


def in_form(text: str, places: int | None, mark: str) -> str:
    """The amount with the separators that its groups of digits and its column call for; unchanged if they don't fit."""
    found = _AMOUNT.fullmatch(text.replace("\n", ""))
    if not found or "%" in text:
        return text
    parts = _MARK.split(found["body"])
    if _is_sound(found["body"], mark) and len(parts[-1]) != 3:
        return text
    decimals = len(parts[-1]) if len(parts) > 1 and (len(parts[-1]) != 3 or places == 3) else 0
    whole = parts[:-1] if decimals else parts
    if places != decimals or len(whole) < 2 or whole[0][0] == "0" or not _are_groups(whole):
        return text
    if len(parts) == 2 and mark in text and not places:
        return text  # 1.234 among whole amounts may be earnings a share
    mended = found["lead"] + _grouper(mark).join(whole) + (mark + parts[-1] if decimals else "") + found["tail"]
    return text if mended == text.replace("\n", "") else mended


def is_malformed(text: str, places: int | None, mark: str) -> bool:
    """Whether the amount's form shows that a separator or a bracket was misread."""
    found = _AMOUNT.fullmatch(text.replace("\n", ""))
    if not found:
        return False
    body = found["body"]
    if text.count("(") != text.count(")") or not _is_sound(body, mark):
        return True
    return "%" not in text and body[0] != "0" and places is not None and len(body.partition(mark)[2]) == 3 != places


def _grouper(mark: str) -> str:
    return "," if mark == "." else "."


def _are_groups(parts: list[str]) -> bool:
    return 0 < len(parts[0]) <= 3 and all(len(part) == 3 for part in parts[1:])


def _is_sound(body: str, mark: str) -> bool:
    whole, _, fraction = body.partition(mark)
    groups = whole.split(_grouper(mark))
    return ("".join(groups) + fraction).isdigit() and (len(groups) == 1 or _are_groups(groups))
