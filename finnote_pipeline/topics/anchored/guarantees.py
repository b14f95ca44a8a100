"""Guarantees given for the debts of others. Outside the mainland only Taiwan prescribes a form for them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import Found
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, bare, says
from finnote_pipeline.topics.notes import titles
from finnote_pipeline.topics.strips import ScopedPeriod, is_money
from finnote_pipeline.topics.tie_outs import Figures

_WORDS = "topics.words.guarantees_elsewhere"
MEASURE = "amount"


class Disclosure(NamedTuple):
    """What one table or sentence says of one date."""

    section: Section
    facts: list[Fact]
    is_given: bool  # these are surely amounts that the company has guaranteed

    @property
    def terms(self) -> Terms:
        return [(fact, -1 if (fact.value or 0) < 0 else 1) for fact in self.facts]

    @property
    def is_whole(self) -> bool:
        return self.is_given and len(self.facts) == 1 and says(f"{_WORDS}.whole", bare(self.facts[0].row_path[-1]))


def find_guarantees(topic: Topic, figures: Figures) -> Iterator[Found]:
    """Guarantees tie to no statement line. So a figure stands only if it is called the whole, or nothing rivals it.

    A breakdown with no lines shows that the report has guarantees which could not be added up.
    """
    if registers := [section for section in figures.notes.all if _is_register(section)]:
        yield Found(_read_register(registers, ScopedPeriod("consolidated", None, figures.profile.period_end)))
        return
    disclosed: dict[ScopedPeriod, list[Disclosure]] = defaultdict(list)
    for section in figures.notes.in_accounts:
        for period, disclosure in _disclosures(section):
            disclosed[period].append(disclosure)
    dates = {figures.profile.period_end, *(period.end for period in figures.breakdowns["balance_sheet"])} - {None}
    for period, own in disclosed.items():
        wholes = [each for each in own if each.is_whole]
        first = next((each for each in wholes or own if each.is_given), None)
        if first and period.end in dates:
            rivals = wholes or own + disclosed.get(period._replace(end=None), [])
            is_sure = all(_repeats(rival, first) for rival in rivals)
            lines = [BreakdownLine(_party(term[0]), _label(term[0]), {MEASURE: [term]}) for term in first.terms]
            yield Found(Breakdown(period, [first.section], lines if is_sure else []))


def _repeats(rival: Disclosure, first: Disclosure) -> bool:
    return agree(rival.terms, first.terms) or (
        not rival.is_whole and all(any(agree([term], [own]) for own in first.terms) for term in rival.terms)
    )


def _disclosures(section: Section) -> Iterator[tuple[ScopedPeriod, Disclosure]]:
    """A line's parts are left out. A sentence may name the guarantee only once for several amounts."""
    is_prose = section.table.source == "prose"
    spoken = [
        fact
        for fact in section.facts.values()
        if fact.value and fact.row_path and says(f"{_WORDS}.subject", *fact.row_path, fact.evidence * is_prose)
    ]
    paths = {fact.row_path for fact in spoken}
    by_period: dict[ScopedPeriod, list[Fact]] = defaultdict(list)
    for fact in spoken:
        is_part = any(fact.row_path[:depth] in paths for depth in range(1, len(fact.row_path)))
        is_other = says(f"{_WORDS}.other", *fact.row_path) or says(f"{_WORDS}.other_column", *fact.column_path)
        if is_money(fact) and fact.scope != "other_entity" and not is_part and not is_other:
            by_period[ScopedPeriod(fact.scope, None, fact.period_end)].append(fact)
    for period, facts in by_period.items():
        if is_prose:
            yield period, Disclosure(section, facts, all(map(_is_said_to_be_given, facts)))
        elif _lists_exposures(section):
            amounts = _row_amounts(facts)
            is_given = all(says(f"{_WORDS}.given_row", bare(fact.row_path[-1])) for fact in facts)
            yield period, Disclosure(section, amounts or facts, is_given and bool(amounts))


def _is_said_to_be_given(fact: Fact) -> bool:
    is_doubtful = fact.period_start or says(f"{_WORDS}.not_outstanding", fact.evidence)
    return not is_doubtful and says(f"{_WORDS}.given", fact.evidence) and not says(f"{_WORDS}.received", fact.evidence)


def _lists_exposures(section: Section) -> bool:
    """Elsewhere, "financial guarantees" are the liability that was booked for them, which is far smaller."""
    context = section.table.context
    around = (*titles(section), *context.caption[-3:], context.note or "")
    return says(f"{_WORDS}.exposures", *around) and not says(f"{_WORDS}.not_title", *titles(section))


def _row_amounts(facts: list[Fact]) -> list[Fact]:
    """Each row's only figure or its total. Nothing if a row has neither, or is the total of the others."""
    amounts = []
    for row in dict.fromkeys(fact.row for fact in facts):
        own = [fact for fact in facts if fact.row == row]
        totals = own if len(own) == 1 else [f for f in own if says(f"{_WORDS}.total_column", *f.column_path[-1:])]
        if len({fact.value for fact in totals}) != 1:
            return []
        amounts.append(totals[0])
    leaves = [fact for fact in amounts if not says(f"{_WORDS}.total_row", fact.row_path[-1])]
    for total in leaves if len(leaves) > 1 else ():
        if agree([(total, 1)], [(fact, 1) for fact in leaves if fact is not total]):
            return []
    return leaves


def _party(fact: Fact) -> str:
    """Consolidated accounts drop guarantees inside the group, unless the words say that these are such."""
    said = (*fact.row_path, fact.evidence * (fact.source == "prose"))
    if says(f"{_WORDS}.unclear_party", *said):
        return OTHER
    if says(f"{_WORDS}.for_subsidiaries", *said):
        return OTHER if says(f"{_WORDS}.for_others", *said) else "subsidiaries"
    return "third_parties" if fact.scope == "consolidated" else OTHER


def _label(fact: Fact) -> str:
    return " ".join(fact.row_path[-2:]) if fact.source == "prose" else fact.row_path[-1]


def _is_register(section: Section) -> bool:
    headers = (header for column in section.columns for header in column.path)
    return section.table.source == "table" and says(f"{_WORDS}.register", *headers)


def _read_register(sections: list[Section], period: ScopedPeriod) -> Breakdown:
    """Taiwan's 為他人背書保證: the closing balances, without the same in another currency in brackets below each."""
    breakdown = Breakdown(period, sections, [])
    for section in sections:
        columns = [each.index for each in section.columns if says(f"{_WORDS}.closing", bare("".join(each.path)))]
        if len(columns) != 1:
            return Breakdown(period, sections, [])
        for row in section.rows:
            texts = {cell.column: cell.text for cell in section.table.cells if cell.row == row.index}
            printed, fact = texts.get(columns[0], ""), section.facts.get((row.index, columns[0]))
            if not printed.strip("$ -–—") or printed.lstrip().startswith(("(", "（")):
                continue
            if not fact or not is_money(fact):
                return Breakdown(period, sections, [])
            entry = " ".join(text for _, text in sorted(texts.items()))
            if says(f"{_WORDS}.entry", entry):
                name = "subsidiaries" if says(f"{_WORDS}.in_group", entry) else OTHER
                breakdown.lines.append(BreakdownLine(name, " ".join(row.labels[:2]), {MEASURE: [(fact, 1)]}))
            else:
                breakdown.totals.setdefault(MEASURE, []).append((fact, 1))
    return breakdown
