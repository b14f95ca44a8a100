"""Read an ageing table: its buckets as ranges of months, each as fine as the table adds up."""

from collections.abc import Iterator

from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import entry, fold, named_words, words
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.leaves import filled, is_total, settled_leaves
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
            dated = [strip for strip in present if strip in ranges]
            others = [strip for strip in present if strip not in ranges]
            total = next((s for s in others if is_total(s) and dated and s.index > dated[-1].index), None)
            if not dated or (others and not total):
                continue
            # A subtotal stays whole if one of its lines has no age, as 未逾期 under 1年以内小计.
            ageless = {strip.index for strip in others}
            mixed = {at for s in dated for found in s.sums if ageless & found.signs.keys() for at in found.signs}
            buckets = _buckets({strip: ranges[strip] for strip in dated if strip.index not in mixed}, total, gross)
            lines = [strip_to_line(topic, strip, 1, {"gross": gross}) for strip in buckets]
            for line, (start, end) in zip(lines, buckets.values(), strict=True):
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


def _buckets(ranges: dict[Strip, Range], total: Strip | None, gross: int) -> dict[Strip, Range]:
    """The finest that the sums take into the total. Where no sum holds, the outermost."""
    leaves = list(settled_leaves(total, list(ranges), [gross], finest=True)) if total else []
    if not leaves:
        by_range = {months: strip for strip, months in ranges.items()}
        return {strip: own for own, strip in by_range.items() if not any(_holds(other, own) for other in by_range)}
    starts = [ranges[leaf][0] for leaf in leaves]
    # Added beside 5年以上, the template's 3年以上 ends at five years.
    return {
        leaf: (start, min((later for later in starts if later > start), default=end) if end == OPEN_END else end)
        for leaf in leaves
        for start, end in [ranges[leaf]]
    }


def _holds(outer: Range, inner: Range) -> bool:
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]
