"""Name the lines of the primary statements, and give costs and payments a positive sign."""

from collections import defaultdict
from collections.abc import Iterator

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import Breakdown, Line, Terms, agree, amount, signed
from finnote_pipeline.topics.labels import whole_name
from finnote_pipeline.topics.strips import Strip, When, is_money, rows_and_columns, when
from finnote_pipeline.vocabulary import entry

STATEMENTS = ("balance_sheet", "income_statement", "cash_flow")
MEASURE = "value"
MIN_CONCEPTS = 3  # fewer are a summary under a statement's title


def read_statement(statement: str, sections: list[Section]) -> list[Breakdown]:
    """For each scope and period, the fullest statement of that kind."""
    best: dict[When, Breakdown] = {}
    for run in _runs([section for section in sections if section.table.context.statement == statement]):
        for breakdown in _read_run(statement, run):
            if len(breakdown.lines) > (len(best[breakdown.when].lines) if breakdown.when in best else MIN_CONCEPTS - 1):
                best[breakdown.when] = breakdown
    for breakdown in best.values():
        _give_natural_signs(statement, {line.name: line for line in breakdown.lines})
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


def _give_natural_signs(statement: str, lines: dict[str, Line]) -> None:
    def value(name: str) -> Terms:
        return lines[name].figures[MEASURE]

    def flip(name: str) -> None:
        lines[name].figures[MEASURE] = signed(value(name), -1)

    signs = entry(f"topics.signs.{statement}")
    costs = [name for name in lines if name in signs["costs"]]
    in_brackets = sum(amount(value(name)) < 0 for name in costs) > len(costs) / 2
    among_gains = False
    for name in lines:
        if name in signs["costs"] or name in signs.get("gains", ()):
            among_gains = name not in signs["costs"]
        if name in signs.get("losses", ()) and (among_gains or in_brackets) or in_brackets and name in costs:
            flip(name)
    if {"profit_before_tax", "income_tax", "net_profit"} <= lines.keys() and agree(
        value("profit_before_tax") + value("income_tax"), value("net_profit")
    ):
        flip("income_tax")
