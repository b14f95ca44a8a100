"""Read an ageing table: its buckets as ranges of months, each as fine as the table adds up."""

from collections import defaultdict
from collections.abc import Iterator

from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import entry, fold, named_words, words
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, agree, amount, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.leaves import filled, is_total
from finnote_pipeline.topics.lists import assemble, measure_headers, own_lines, strip_to_line
from finnote_pipeline.topics.strips import Strip, rows_and_columns

MONTHS_IN = {"year": 12, "month": 1, "day": 12 / 365}
OPEN_END = 1 << 16

Range = tuple[int, int]


def read_ageing(topic: Topic, section: Section) -> Iterator[Breakdown]:
    rows, columns = rows_and_columns(section)
    for strips, headers in ((rows, columns), (columns, rows)):
        strips = own_lines(topic, strips)
        ranges = close_gaps({strip: months for strip in strips if (months := label_to_months(strip.label))})
        if not ranges:
            continue
        for period, measures in measure_headers(topic, headers).items():
            if "gross" not in measures:
                continue
            gross = measures["gross"]
            present = filled(strips, [gross])
            buckets = _finest({strip: ranges[strip] for strip in ranges if gross in strip.facts}, gross)
            others = [strip for strip in present if not label_to_months(strip.label)]
            total = next((s for s in others if is_total(s) and buckets and s.index > buckets[-1].index), None)
            if not buckets or (others and not total):
                continue
            lines = [strip_to_line(topic, strip, 1, {"gross": gross}) for strip in buckets]
            for line, strip in zip(lines, buckets, strict=True):
                start, end = ranges[strip]
                line.months = (start, None if end == OPEN_END else end)
            yield assemble(topic, section, period, lines, total, {"gross": gross})
        return


def label_to_months(label: str) -> Range | None:
    if words("topics.overdue").search(fold(label)):
        return None
    text = words("topics.age_padding").sub("", fold(label))
    for spelling, number in entry("topics.age_spellings").items():
        text = text.replace(spelling, number)
    for shape, pattern in named_words("topics.age_shapes").items():
        if not (match := pattern.search(text)):
            continue
        months = _bounds(match[0])
        if not months:
            return None
        if shape == "between":
            return (months[0], months[-1]) if months[0] < months[-1] else None
        return (0, months[0]) if shape == "within" else (months[0], OPEN_END)
    return None


def _bounds(text: str) -> list[int]:
    """Each number in months. Its unit is the next that is named, as in 1-2 years."""
    months = []
    for numeral in words("topics.age_numeral").finditer(text):
        units = named_words("topics.age_units").items()
        named = [(match.start(), unit) for unit, pattern in units if (match := pattern.search(text, numeral.end()))]
        if not named or (number := small_number(numeral[0])) is None:
            return []
        months.append(round(number * MONTHS_IN[min(named)[1]]))
    return months


def close_gaps(ranges: dict[Strip, Range]) -> dict[Strip, Range]:
    """7-12 months after 1-6 months runs from 6 to 12, and the first from 0."""
    ends = {end for _, end in ranges.values()} | {0}
    return {
        strip: (start - 1 if start not in ends and start - 1 in ends else start, end)
        for strip, (start, end) in ranges.items()
    }


def _finest(ranges: dict[Strip, Range], gross: int) -> list[Strip]:
    """A bucket gives way to the narrower ones inside it, if they add up to it."""
    by_range: dict[Range, list[Strip]] = defaultdict(list)
    for strip, months in ranges.items():
        by_range[months].append(strip)

    def leaves(within: list[Range]) -> Iterator[Strip]:
        for months in within:
            if any(_holds(other, months) for other in within):
                continue
            own = _without_repeats(by_range[months], gross)
            inner = list(leaves([other for other in within if _holds(months, other)]))
            terms = [[term for strip in group for term in cell(strip, gross)] for group in (own, inner)]
            yield from inner if inner and (agree(*terms) or not amount(terms[0])) else own

    return sorted(leaves(list(by_range)), key=lambda strip: strip.index)


def _holds(outer: Range, inner: Range) -> bool:
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]


def _without_repeats(strips: list[Strip], gross: int) -> list[Strip]:
    """Lines of one range are its subtotal and that subtotal's parts, the same line twice, or separate leaves."""
    if subtotals := [strip for strip in strips if is_total(strip)]:
        return subtotals[-1:]
    rest = [term for strip in strips[1:] for term in cell(strip, gross)]
    return strips[:1] if agree(cell(strips[0], gross), rest) else strips
