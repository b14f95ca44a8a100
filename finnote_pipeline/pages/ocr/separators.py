"""On a scan a comma and a dot differ by a pixel or two. Mend them where the groups of an amount settle it."""

import re
from collections import defaultdict
from collections.abc import Iterable

from finnote_pipeline.language.digits import RUN, read_digits
from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.model.page import Page, Span

_RUN = re.compile(RUN)
_LOST_SPACE = re.compile(rf"(?<={YEAR},)(?=[a-z])|(?:(?<={YEAR},)|(?<=[a-z] \d\d,)|(?<=\bQ[1-4]))(?={YEAR}(?!\d))")
_DOT_IN_DATE = re.compile(rf"(?<=[a-z]{{2}} [0-3]\d)\.(?= ?{YEAR}(?!\d))")


def split_groups(digits: str) -> list[str]:
    return re.split("[,. ]+", digits)


def regrouped(groups: list[str], has_fraction: bool, decimal_comma: bool) -> str | None:
    """The groups of digits with the right separators between them, if they are those of a grouped amount."""
    separator, mark = ".," if decimal_comma else ",."
    text = separator.join(groups[:-1]) + (mark if has_fraction else separator) + groups[-1]
    digits = read_digits(text, decimal_comma)
    return text if digits and digits.is_grouped else None


def mend_separators(spans: list[Span], neighbours: Iterable[str] = ()) -> None:
    """Mend the amounts that are long enough to show their own form, such as 1.098,644.29."""
    decimal_comma = _has_decimal_comma([*neighbours, *(span.text for span in spans)])

    def mend(run: re.Match[str]) -> str:
        mended = None if read_digits(run[0], decimal_comma) else _by_own_form(run[0], decimal_comma)
        if not mended:
            return run[0]
        # The last separator stays: 1,340,72 may be the first line of a wrapped amount.
        kept = len(last) + 1 if len(last := split_groups(mended)[-1]) < 3 else 1
        return mended[:-kept] + run[0][-kept:]

    for span in spans:
        _part_years(span)
        span.text = _RUN.sub(mend, span.text)


def mend_wrapped(page: Page) -> None:
    """Mend the separators of an amount that wraps in a ruled cell, whose lines would pass for several amounts."""
    cells: dict[tuple[float, float], list[Span]] = defaultdict(list)
    for span in page.spans:
        x, y = span.box.centre
        walls = [rule.at for rule in page.verticals if rule.start < y < rule.end and rule.at < x]
        ceilings = [rule.at for rule in page.horizontals if rule.start < x < rule.end and rule.at < y]
        if walls and ceilings:
            cells[max(walls), max(ceilings)].append(span)
    decimal_comma = _has_decimal_comma(span.text for span in page.spans)
    for lines in cells.values():
        read = "".join(span.text for span in lines)
        digits = read.removeprefix("-")
        groups = split_groups(digits)
        is_long_with_cents = len(lines) > 1 and len(groups) > 3 and len(groups[-1]) == 2
        if is_long_with_cents and (mended := _by_own_form(digits, decimal_comma)):
            mended = read.replace(digits, mended)
            for span in lines:
                span.text, mended = mended[: len(span.text)], mended[len(span.text) :]


def _part_years(span: Span) -> None:
    """No space is read between a comma and a digit, as befits an amount, but 2020,2021 and May 31,2021 need one."""
    span.text = _DOT_IN_DATE.sub(",", span.text)
    for at in reversed([found.start() for found in _LOST_SPACE.finditer(span.text)]):
        span.text = f"{span.text[:at]} {span.text[at:]}"
        span.edges.insert(at, span.edges[at])


def _by_own_form(run: str, decimal_comma: bool) -> str | None:
    groups = split_groups(run)
    mended = regrouped(groups, len(groups[-1]) < 3, decimal_comma) if len(groups) > 2 else None
    return mended if mended and len(mended) == len(run) else None


def _has_decimal_comma(texts: Iterable[str]) -> bool:
    """By the form that most of the long amounts have."""
    amounts = [run for text in texts for run in _RUN.findall(text) if _by_own_form(run, False)]
    commas, dots = (sum(_by_own_form(run, comma) == run for run in amounts) for comma in (True, False))
    return commas > 2 * dots
