"""A bank's ratios of asset quality, capital and margin, which it prints many times and mostly outside its accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.table import Scope
from finnote_pipeline.topics.anchored.search import Found
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, amount
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import says, whole_name
from finnote_pipeline.topics.notes import titles
from finnote_pipeline.topics.strips import ScopedPeriod, is_money
from finnote_pipeline.topics.tie_outs import Figures

_WORDS = "topics.words.bank_ratios"
_NAMES = "topics.names.bank_ratios"
BAD_LOANS = "non_performing_loans"
GROSS_SLACK = 0.08  # their ratio is of gross loans, and the balance sheet has loans net of allowances
FLOWS = ("net_interest_margin",)


def find_bank_ratios(topic: Topic, figures: Figures) -> Iterator[Found]:
    """Tables by branch or by method bear the same labels, so the figure that is printed most often is taken."""
    printed: dict[ScopedPeriod, dict[str, list[Fact]]] = defaultdict(lambda: defaultdict(list))
    start = figures.profile.period_start
    for section in figures.notes.all if figures.is_bank else ():
        if says(f"{_WORDS}.not_title", *titles(section)):
            continue
        for fact in section.facts.values():
            name = _name(fact) if fact.row_path else None
            if not name or fact.scope == "other_entity" or not fact.period_end or fact.doubt:
                continue
            is_fit = is_money(fact) and not fact.period_start if name == BAD_LOANS else fact.unit.kind == "ratio"
            is_part = name in FLOWS and fact.period_start and start and fact.period_start.month != start.month
            if is_fit and not is_part and not says(f"{_WORDS}.not_column", *fact.column_path):
                printed[ScopedPeriod(_scope(fact, figures), None, fact.period_end)][name].append(fact)
    for period, by_name in printed.items():
        loans, ratios = figures.known.get(("loans_and_advances", period)), by_name.get("non_performing_loan_ratio")
        if loans and ratios and (expected := amount(loans) * (_commonest(ratios).value or 0)):
            by_name[BAD_LOANS] = [f for f in by_name[BAD_LOANS] if abs((f.value or 0) / expected - 1) < GROSS_SLACK]
        measures = {name: [(_commonest(facts), 1)] for name, facts in by_name.items() if facts}
        yield Found(Breakdown(period, [], [BreakdownLine("", "", measures)]))


def _name(fact: Fact) -> str | None:
    """Sentences also give the ratios that a regulator asks for, or that the bank aims at."""
    if fact.source == "table":
        return whole_name(_NAMES, fact.row_path[-1])
    name = whole_name(_NAMES, words(f"{_WORDS}.verb").sub("", fact.row_path[-1]))
    return None if name and says(f"{_WORDS}.not_sentence", fact.evidence) else name


def _scope(fact: Fact, figures: Figures) -> Scope:
    """In a holding company's sentence, "the Bank" is the bank without its group."""
    is_holding = not says(f"{_WORDS}.bank_name", figures.profile.company_name or "")
    return "parent" if is_holding and fact.source == "prose" and says(f"{_WORDS}.bank", fact.evidence) else fact.scope


def _commonest(facts: list[Fact]) -> Fact:
    """In the tables, or else the first in a sentence: later ones may be of the bank without its group."""
    counts = Counter(fact.value for fact in facts if fact.source == "table")
    return max(facts, key=lambda fact: counts[fact.value])
