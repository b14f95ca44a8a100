"""When borrowings fall due: from a schedule by year, the borrowings note, or the table of liquidity risk."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from finnote_pipeline.language.calendar import months_between
from finnote_pipeline.language.figures import YEAR
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.ageing import OPEN_END, Range, close_gaps, label_to_months
from finnote_pipeline.topics.anchored.debt import AMOUNT, CURRENT, CURRENT_PORTION, LEASES, instrument
from finnote_pipeline.topics.anchored.search import Found, about, surroundings
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, amount, cell, positive
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import says, spelling
from finnote_pipeline.topics.leaves import is_of_which, is_total
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, rows_and_columns
from finnote_pipeline.topics.tie_outs import Figures

# Of the debt's carrying amount. A schedule leaves out overdrafts or adds discounts, and interest may double it.
LEAST, MOST_PRINCIPAL, MOST_WITH_INTEREST = Decimal("0.9"), Decimal("1.15"), Decimal(2)
NEARLY = Decimal("0.02")  # accrued interest
MIN_YEARS = 3  # fewer may be this year and its comparative
_WORDS = "topics.words.debt_maturities"
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")
_BASES = ("carrying_amount", "principal", "undiscounted")


def find_maturities(topic: Topic, figures: Figures) -> Iterator[Found]:
    """Of the group's borrowings at the report's own date. The finest schedule that covers them is taken."""
    period = ScopedPeriod("consolidated", None, figures.profile.period_end)
    debt = figures.breakdowns["debt"].get(period)
    if debt is None or period.end is None:
        return
    start, is_interim = figures.profile.period_start, figures.profile.report_type in ("interim", "quarterly")
    months_left = (12 - months_between(start, period.end) if start else None) if is_interim else 0
    found = []
    for section in about(topic, figures) + about(topic, figures, "prose"):
        for lines in _schedules(section, period.end, months_left, debt):
            if basis := _basis(section, lines, debt):
                for line in lines:
                    line.name = basis
                found.append(Breakdown(period, [section], lines))
    if found:
        yield Found(max(found, key=lambda schedule: _merit(schedule, debt)))


def _by_year(lines: list[BreakdownLine]) -> bool:
    return any(_YEAR.search(line.label) for line in lines)


def _merit(schedule: Breakdown, debt: Breakdown) -> tuple[bool, int, int, Decimal]:
    has_second_year = any(line.months == (12, 24) for line in schedule.lines)
    difference = amount(schedule.leaves(AMOUNT)) - amount(debt.leaves(AMOUNT))
    return has_second_year, -_BASES.index(schedule.lines[0].name), len(schedule.lines), -abs(difference)


def _schedules(section: Section, end: date, months_left: int | None, debt: Breakdown) -> Iterator[list[BreakdownLine]]:
    rows, columns = rows_and_columns(section)
    around = surroundings(section)
    is_schedule = says(f"{_WORDS}.schedule", *around)
    names_debt = says(f"{_WORDS}.subject", *around) and (is_schedule or not says(f"{_WORDS}.other", *around))
    # The caption of the debt note's schedule may speak of what it leaves out.
    names_debt |= says(f"{_WORDS}.subject", around[0]) and says(f"{_WORDS}.own_total", *(row.label for row in rows))
    for strips, lanes in ((rows, columns), (columns, rows)):
        own = [strip for strip in strips if not says(f"{_WORDS}.stop", strip.label) and not _is_earlier(strip, end)]
        buckets = _buckets(own, end, months_left)
        by_year = any(_YEAR.search(strip.label) for strip in buckets)
        lanes = [lane for lane in lanes if _stands_at(lane, buckets, end, by_year)]
        for chosen in filter(None, _debt_lanes(lanes, debt, names_debt)):
            terms: dict[Range, Terms] = defaultdict(list)
            for strip, months in buckets.items():
                terms[months] += [term for lane in chosen for term in positive(cell(strip, lane.index))]
            labels = {months: strip.label for strip, months in buckets.items()}
            yield [_line(labels[months], due, months) for months, due in terms.items()]


def _is_earlier(strip: Strip, end: date) -> bool:
    """Last year's schedule may stand beside this year's, or below it."""
    facts = strip.facts.values()
    return any(fact.period_end for fact in facts) and all(fact.period_end and fact.period_end < end for fact in facts)


def _line(label: str, terms: Terms, months: Range) -> BreakdownLine:
    return BreakdownLine("", label, {AMOUNT: terms}, months=(months[0], None if months[1] == OPEN_END else months[1]))


def _buckets(strips: list[Strip], end: date, months_left: int | None) -> dict[Strip, Range]:
    """An interim report's years begin after the months that are left of its own, which need a line of their own."""
    rest = [strip for strip in strips if months_left and says(f"{_WORDS}.rest_of_year", strip.label)][:1]
    dated = [s for s in strips if s not in rest and words(f"{_WORDS}.year").fullmatch(fold(s.label))]
    years = {strip: [int(year) for year in _YEAR.findall(strip.label)] for strip in dated}
    first = min((found[0] for found in years.values()), default=0)
    if len(years) >= MIN_YEARS and first in (end.year, end.year + 1) and not (first == end.year and end.month == 12):
        if months_left is None or (months_left and not rest):
            return {}
        ranges = dict.fromkeys(rest, (0, months_left)) | {
            strip: (months_left + 12 * (found[0] - first), months_left + 12 * (found[-1] - first + 1))
            for strip, found in years.items()
        }
    else:
        ranges = close_gaps({strip: months for strip in strips if (months := _months(strip.label))})
    for strip in strips:
        is_last = all(each.index <= strip.index for each in ranges)
        if ranges and is_last and says(f"{_WORDS}.thereafter", strip.label):
            ranges[strip] = (
                max((to for each, (_, to) in ranges.items() if each.index < strip.index), default=0),
                OPEN_END,
            )
    return ranges if len(set(ranges.values())) > 1 else {}


def _months(label: str) -> Range | None:
    return label_to_months(label) or ((0, 0) if says(f"{_WORDS}.on_demand", label) else None)


def _stands_at(lane: Strip, buckets: dict[Strip, Range], end: date, by_year: bool) -> bool:
    """The years of a schedule may have been taken for its figures' periods."""
    facts = [lane.facts[strip.index] for strip in buckets if strip.index in lane.facts]
    dated = [fact.period_end for fact in facts if fact.period_end]
    is_now = not dated or max(dated) == end or (by_year and max(dated) > end)
    return bool(facts) and is_now and all(fact.scope == "consolidated" for fact in facts)


def _debt_lanes(lanes: list[Strip], debt: Breakdown, names_debt: bool) -> Iterator[list[Strip]]:
    """Those that name borrowings. In a table of nothing else, also the total or the only one."""
    holders: dict[str, Terms] = defaultdict(list)
    for line in debt.lines:
        holders[spelling(line.detail)] += line.figures[AMOUNT] if line.name != LEASES else []

    instruments = {spelling(line.label) for line in debt.lines if line.label and line.name != LEASES}

    def holds_debt(lane: Strip) -> bool:
        return 2 * amount(holders.get(spelling(lane.label), [])) > max(abs(lane.value(index)) for index in lane.facts)

    def is_debt(lane: Strip) -> bool:
        if says("topics.words.debt.may_hold_debt", lane.label):
            return holds_debt(lane)
        is_named = instrument(*lane.labels) not in (None, LEASES) or spelling(lane.label) in instruments
        return is_named and not says(f"{_WORDS}.other", *lane.path[-2:])

    named = [lane for lane in lanes if is_debt(lane) and not is_of_which(lane)]
    named = named or [lane for lane in lanes if says("topics.words.debt.mixed", lane.label) and holds_debt(lane)]
    yield [lane for lane in named if not is_total(lane)] or named[-1:]
    whole = [lane for lane in lanes if says(f"{_WORDS}.whole", *lane.path[-1:])]
    if names_debt and (whole or len(lanes) == 1) and not (named and any(map(_is_something_else, lanes))):
        yield (whole or lanes)[:1]


def _is_something_else(lane: Strip) -> bool:
    is_worded = says("topics.words.debt.not_debt", lane.label) or says(f"{_WORDS}.other", lane.label)
    return is_worded or instrument(*lane.labels) == LEASES


def _basis(section: Section, lines: list[BreakdownLine], debt: Breakdown) -> str | None:
    """None unless the schedule is about as large as the debt, or for a US one as its long-term part."""
    terms = [term for line in lines for term in line.figures[AMOUNT]]
    borrowings = [line for line in debt.lines if line.name != LEASES]
    carried = [term for line in borrowings for term in line.figures[AMOUNT]]
    total, whole = amount(terms), amount(carried)
    if not total or not whole or terms[0][0].unit != carried[0][0].unit:
        return None
    texts = [*surroundings(section), *(text for fact, _ in terms for text in fact.row_path)]
    by_year = _by_year(lines)
    current = sum(amount(line.figures.get(CURRENT, [])) for line in borrowings if line.kind != CURRENT_PORTION)
    # Five years may be all that a US schedule gives.
    least = whole if not by_year else whole - current if lines[-1].months[1] is None else 0
    if agree(terms, carried) or agree(terms, debt.leaves(AMOUNT)):
        return "carrying_amount"
    if total < LEAST * least or (not least and not says(f"{_WORDS}.falling_due", *texts)):
        return None
    with_interest = says(f"{_WORDS}.with_interest", *texts)
    if by_year and not with_interest:
        return "principal" if total <= MOST_PRINCIPAL * amount(debt.leaves(AMOUNT)) else None
    if not with_interest and abs(total - whole) <= NEARLY * whole:
        return "carrying_amount"
    if not with_interest and whole < total <= MOST_PRINCIPAL * whole and not says(f"{_WORDS}.liquidity", *texts):
        return "principal"
    return "undiscounted" if (1 - NEARLY) * least <= total <= MOST_WITH_INTEREST * whole else None
