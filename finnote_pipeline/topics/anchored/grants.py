"""Government grants in profit. Since 2017 they stand in two lines, other income and non-operating income."""

from collections.abc import Iterator

from finnote_pipeline.topics.anchored.search import Found, printings
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, amount, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.lists import line_name, read_list
from finnote_pipeline.topics.strips import ScopedPeriod
from finnote_pipeline.topics.tie_outs import Figures

_WORDS = "topics.words.government_grants"


def find_grants(topic: Topic, figures: Figures) -> Iterator[Found]:
    """The grants' own note has them all. Failing that, each of the two lines gives its share."""
    tables: dict[tuple[str | None, ScopedPeriod], Breakdown] = {}
    for section in figures.notes.candidates(topic):
        note = next(iter(section.facts.values())).topic
        for breakdown in read_list(topic, section):
            if (note, breakdown.when) not in tables or not tables[note, breakdown.when].adds_up():
                tables[note, breakdown.when] = breakdown
    for period in dict.fromkeys([*(period for _, period in tables), *figures.breakdowns["income_statement"]]):
        if whole := tables.get(("government_grants", period)):
            yield Found(whole)
            continue
        shares = [
            tables.get((name, period)) or _share(topic, name, period, figures)
            for name in ("other_income", "non_operating_income")
        ]
        if all(shares) and (found := [share for share in shares if share and share.lines]):
            total = [term for share in found for term in share.whole("amount")]
            sections = [section for share in found for section in share.sections]
            yield Found(Breakdown(period, sections, [line for s in found for line in s.lines], {"amount": total}))


def _share(topic: Topic, name: str, period: ScopedPeriod, figures: Figures) -> Breakdown | None:
    """The grants among the items of a statement line's note. None if the line has no note that adds up to it."""
    line = figures.known.get((name, period), [])
    if not amount(line):
        return Breakdown(period, [], [])
    for printing in printings(figures.notes.sections((name,)), line, period):
        if leaves := printing.leaves():
            rows = [row for row in leaves if says(f"{_WORDS}.grant", *row.path)]
            if name == "other_income" and not rows:  # it lists them by project
                rows = [row for row in leaves if not says(f"{_WORDS}.not_grant", row.label)]
            figures_of = {row: {"amount": cell(row, printing.column, leaves[row])} for row in rows}
            lines = [BreakdownLine(line_name(topic.names, row.path), row.label, own) for row, own in figures_of.items()]
            return Breakdown(period, [printing.section], lines)
    return None
