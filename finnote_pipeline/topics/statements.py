"""Name the lines of the primary statements."""

from collections import defaultdict
from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Check, Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, Line, agree
from finnote_pipeline.topics.labels import says, whole_name
from finnote_pipeline.topics.notes import Notes
from finnote_pipeline.topics.signs import MEASURE, give_natural_signs
from finnote_pipeline.topics.strips import Strip, When, is_money, rows_and_columns, when

STATEMENTS = ("balance_sheet", "income_statement", "cash_flow")
FULLER = 1.5  # times the lines


def read_statement(statement: str, sections: list[Section], sums: list[Check]) -> list[Breakdown]:
    """For each scope and period, the first statement of that kind, unless a later one is much fuller."""
    best: dict[When, Breakdown] = {}
    for run in _runs([section for section in sections if section.table.context.statement == statement]):
        for breakdown in _read_run(statement, run):
            earlier = len(best[breakdown.when].lines) if breakdown.when in best else 0
            if len(breakdown.lines) >= FULLER * earlier:
                best[breakdown.when] = breakdown
    labels = [
        row.label for section in sections for row in rows_and_columns(section)[0] if any(map(row.value, row.facts))
    ]
    for breakdown in best.values():
        give_natural_signs(statement, breakdown.lines, sums)
        if breakdown.when.scope == "consolidated":
            breakdown.lines += _stand_ins({line.name: line for line in breakdown.lines}, labels)
    return list(best.values())


def _runs(sections: list[Section]) -> Iterator[list[Section]]:
    """Tables of one scope on the same or neighbouring pages are one statement."""
    run: list[Section] = []
    for section in sections:
        table = section.table
        if run and (
            table.context.scope != run[-1].table.context.scope or table.cells[0].page > run[-1].table.cells[-1].page + 1
        ):
            yield run
            run = []
        run.append(section)
    if run:
        yield run


def _read_run(statement: str, run: list[Section]) -> list[Breakdown]:
    rows = [row for section in run for row in rows_and_columns(section, money_only=False)[0]]
    lines: dict[When, dict[str, Line]] = defaultdict(dict)
    for concept, row in _concepts(statement, rows):
        per_share = concept in entry("topics.per_share")
        facts: dict[When, Fact] = {}
        for fact in row.facts.values():
            if fact.period_end and (is_money(fact) or per_share):
                facts.setdefault(when(fact), fact)
        for period, fact in facts.items():
            _add(lines[period], Line(concept, row.label, {MEASURE: [(fact, 1)]}))
    flow = statement != "balance_sheet"
    _attach_cash_balances(lines)
    return [Breakdown(period, run, list(own.values())) for period, own in lines.items() if bool(period.start) == flow]


def _add(lines: dict[str, Line], line: Line) -> None:
    """The first line of a name counts, unless the vocabulary says what the first of two is."""
    first_of_two = entry("topics.first_of_two").get(line.name)
    if first_of_two and line.name in lines and first_of_two not in lines:
        lines[first_of_two] = lines.pop(line.name)
        lines[first_of_two].name = first_of_two
    lines.setdefault(line.name, line)


def _stand_ins(lines: dict[str, Line], labels: list[str]) -> Iterator[Line]:
    """If no statement speaks of minorities, all of equity and profit is the parent's, though no line says so."""
    for concept, source in entry("topics.stand_ins").items():
        if concept not in lines and source in lines and not says(f"topics.no_stand_in.{concept}", *labels):
            yield Line(concept, lines[source].label, lines[source].figures)


def split_combined_lines(breakdown: Breakdown, notes: Notes) -> None:
    """The 2018 format joins notes and accounts receivable, and payable. Their notes give the parts."""
    lines = {line.name: line for line in breakdown.lines}
    for combined, names in entry("topics.combined").items():
        if combined not in lines or lines.keys() & set(names):
            continue
        for section in notes.sections((combined,)):
            own = [fact for fact in section.facts.values() if fact.row_path and when(fact) == breakdown.when]
            named = [(whole_name("topics.concepts.balance_sheet", fact.row_path[-1]) or "", fact) for fact in own]
            parts = [Line(name, fact.row_path[-1], {MEASURE: [(fact, 1)]}) for name, fact in named if name in names]
            if parts and agree([part.figures[MEASURE][0] for part in parts], lines[combined].figures[MEASURE]):
                breakdown.lines += parts
                break


def _attach_cash_balances(lines: dict[When, dict[str, Line]]) -> None:
    """Opening and closing cash are instants, but belong to the statement of the period in their column."""
    columns = {
        (fact.table_id, fact.column): period
        for period, own in lines.items()
        for line in own.values()
        for fact, _ in line.figures[MEASURE]
        if period.start
    }
    for period in [period for period in lines if not period.start]:
        for line in lines[period].values():
            fact = line.figures[MEASURE][0][0]
            if (fact.table_id, fact.column) in columns:
                lines[columns[fact.table_id, fact.column]].setdefault(line.name, line)


def _concepts(statement: str, rows: list[Strip]) -> Iterator[tuple[str, Strip]]:
    """Each named row. What a label means may depend on the heading or the line that last came before it."""
    contexts = entry("topics.contexts")
    renamed: dict[str, str] = {}
    for row in rows:
        concept = whole_name(f"topics.concepts.{statement}", row.label) if row.labels else "unlabelled"
        if concept is None:
            continue
        context = f"{'after' if row.facts else 'under'}_{concept}"
        name = renamed.get(concept, concept)
        if row.facts and name and name not in entry("topics.only_in_context"):
            yield name, row
        if context in contexts:
            renamed = contexts[context]
