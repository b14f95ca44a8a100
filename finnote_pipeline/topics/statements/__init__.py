"""Name the lines of the primary statements: by their words, their section and their place in the sums."""

from collections.abc import Container, Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine
from finnote_pipeline.topics.labels import OTHER
from finnote_pipeline.topics.statements.balance_sheet import name_balances
from finnote_pipeline.topics.statements.cash_flow import name_cash_flows
from finnote_pipeline.topics.statements.gaps import gather, mark_shares, stand_ins
from finnote_pipeline.topics.statements.income import name_income
from finnote_pipeline.topics.statements.printed import StatementLine, printed_lines
from finnote_pipeline.topics.statements.proposals import name_by_model
from finnote_pipeline.topics.statements.signs import give_natural_signs
from finnote_pipeline.topics.strips import ScopedPeriod

STATEMENTS = ("balance_sheet", "income_statement", "cash_flow")


def read_statements(profile: Profile, sections: list[Section]) -> dict[str, list[Breakdown]]:
    """For each scope and period, the first statement of each kind that has a named line."""
    found: dict[str, list[Breakdown]] = {}
    minorities: set[ScopedPeriod] = set()
    for statement in STATEMENTS:
        best: dict[ScopedPeriod, Breakdown] = {}
        for run, period, printed in named_lines(statement, profile, sections):
            if period not in best and any(line.fact and (line.name or line.share_of) for line in printed):
                name_by_model(statement, printed)
                best[period] = Breakdown(period, run, _standard_lines(statement, printed, period, minorities))
        found[statement] = list(best.values())
        minorities |= {b.when for b in best.values() if any(line.name == "minority_interests" for line in b.lines)}
    return found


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


def named_lines(
    statement: str, profile: Profile, sections: list[Section]
) -> Iterator[tuple[list[Section], ScopedPeriod, list[StatementLine]]]:
    """Each printing of the statement, for each period, as the vocabulary, the sums and reviewers name its lines."""
    for run in _runs([section for section in sections if section.table.context.statement == statement]):
        for period, printed in printed_lines(statement, run, profile.currency):
            if statement == "balance_sheet":
                name_balances(printed)
            elif statement == "income_statement":
                name_income(printed, mainland=profile.market == "cn")
            else:
                name_cash_flows(printed)
            _take_reviewers_names(statement, printed)
            mark_shares(statement, printed)
            yield run, period, printed


def _standard_lines(
    statement: str, printed: list[StatementLine], period: ScopedPeriod, minorities: Container[ScopedPeriod]
) -> list[BreakdownLine]:
    give_natural_signs(statement, printed)
    derived = list(gather(printed))
    if period.scope == "consolidated":
        derived += stand_ins(printed, statement == "income_statement" and period._replace(start=None) in minorities)
    else:
        derived += (
            BreakdownLine(name, p.label, {MEASURE: p.terms}, is_derived=True) for p in printed for name in p.also
        )
    return _with_their_totals([line for line in printed if line.fact]) + derived


def _take_reviewers_names(statement: str, printed: list[StatementLine]) -> None:
    for line in printed:
        if line.fact and (name := line.fact.standard_name) in entry(f"topics.concepts.{statement}"):
            for other in printed:
                other.name = name if other is line else "" if other.name == name else other.name
                other.also = [each for each in other.also if each != name]


def _with_their_totals(printed: list[StatementLine]) -> list[BreakdownLine]:
    """Each line counts towards one total at most, and a total has all of its addends or none."""
    lines = {
        line: BreakdownLine(_public_name(line), line.label, {MEASURE: line.terms}, kind=line.section)
        for line in printed
    }
    for number, total in enumerate(printed):
        if all(lines[addend].total_line is None for addend, _ in total.addends):
            for addend, sign in total.addends:
                lines[addend].total_line = number
                lines[addend].weight = sign * (addend.sign or 1) * (total.sign or 1)
    return list(lines.values())


def _public_name(line: StatementLine) -> str:
    return OTHER if not line.name or line.name in entry("topics.only_in_context") else line.name
