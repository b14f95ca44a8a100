"""A report's facts, each with the labels by which a question can name it."""

from collections import defaultdict

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.outputs.stored import PublishedReport, StoredFact
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.questions.terms import Terms, label_terms

Labels = tuple[list[Terms], list[Terms]]  # a row's or a column's own, and those that it shares with others


class _TableContext(Struct):
    table_id: str
    source: str
    note: str | None
    scope: str
    statement: str | None
    headings: list[str]
    caption: list[str]
    first_page: int | None


class CitedFact(Struct):
    fact: StoredFact
    report: PublishedReport


class LabelledFact(CitedFact):
    subjects: list[Terms]  # naming any one of these names the row
    qualifiers: list[Terms]  # likewise the column; empty where it only gives a period, a total or the plain amount
    parents: list[Terms]  # the sections and spanning headers above them
    note: Terms
    heading: Terms
    hints: list[Terms]  # other words around it, which a question may use but need not
    table_rows: set[Terms]  # the names of all rows of its table
    statement: str | None
    in_accounts: bool
    is_main: bool  # in the first table of its note, or a fact that a standard view is made from
    opens_heading: bool


def load_labelled_facts(connection: DuckDBPyConnection, report: PublishedReport) -> list[LabelledFact]:
    key = [report.report_id]
    tables = select(
        connection, _TableContext, "tables WHERE report_id = ? ORDER BY source DESC, first_page, table_id", key
    )
    facts = select(connection, StoredFact, "stored_facts WHERE report_id = ? ORDER BY page, y0, x0", key)
    cells = connection.execute("SELECT table_id, row_index, text FROM cells WHERE report_id = ?", key).fetchall()
    named = (
        "SELECT unnest(fact_ids) FROM stored_figures WHERE report_id = ? AND (measure <> 'value' OR name <> 'other')"
    )
    figures = connection.execute(named, key).fetchall()
    paths, standard = _LabelTree(facts, cells), {fact_id for (fact_id,) in figures}
    settings = {table.table_id: table for table in tables}
    first_of_note = {(table.note, table.scope): table for table in reversed(tables)}
    first_of_heading = {(table.scope, *table.headings): table for table in reversed(tables)}
    accounts_start = min((table.first_page or 0 for table in tables if table.statement), default=0)
    table_rows: dict[str, set[Terms]] = defaultdict(set)
    for fact in facts:
        table_rows[fact.table_id].update(map(label_terms, fact.row_path[-1:]))

    def entry(fact: StoredFact) -> LabelledFact:
        table = settings[fact.table_id]
        (subjects, sections), (qualifiers, spanning) = paths.row_labels(fact), paths.column_labels(fact)
        plain = [terms for terms in map(label_terms, fact.row_path + fact.column_path) if not terms.needed]
        return LabelledFact(
            fact,
            report,
            subjects,
            qualifiers,
            parents=sections + spanning,
            note=label_terms(fact.note or ""),
            heading=label_terms(table.headings[-1] if table.headings else ""),
            hints=plain + [label_terms(text) for text in (*table.headings[-3:-1], *table.caption[-3:])],
            table_rows=table_rows[fact.table_id],
            statement=table.statement,
            in_accounts=fact.page >= accounts_start,
            is_main=first_of_note[table.note, table.scope] is table or fact.fact_id in standard,
            opens_heading=first_of_heading[table.scope, *table.headings] is table,
        )

    return [entry(fact) for fact in facts]


class _LabelTree:
    """Which rows and columns stand under each label of each table."""

    def __init__(self, facts: list[StoredFact], cells: list[tuple[str, int, str]]) -> None:
        self.printed: dict[tuple[str, int], set[str]] = defaultdict(set)
        self.rows: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        self.columns: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for table_id, row, text in cells:
            self.printed[table_id, row].add(unwrap(text))
        for fact in facts:
            for depth in range(1, len(fact.row_path)):
                self.rows[fact.table_id, *fact.row_path[:depth]].add(tuple(fact.row_path))
            for depth in range(len(fact.column_path) + 1):
                self.columns[fact.table_id, *fact.column_path[:depth]].add(fact.column_index)

    def row_labels(self, fact: StoredFact) -> Labels:
        """A bare total goes by the name of its section."""
        path = fact.row_path
        named = [(label, terms) for label in path if (terms := _row_terms(label, fact)).needed]
        shared = {label for depth, label in enumerate(path, 1) if len(self.rows[fact.table_id, *path[:depth]]) > 1}
        own = self.printed[fact.table_id, fact.row_index] - shared
        first = next((at for at, (label, _) in enumerate(named) if label in own), max(len(named) - 1, 0))
        return [terms for _, terms in named[first:]], [terms for _, terms in named[:first]]

    def column_labels(self, fact: StoredFact) -> Labels:
        """A table's only column need not be named."""
        path = fact.column_path
        named = [(depth, terms) for depth, label in enumerate(path, 1) if (terms := label_terms(label)).needed]
        has_row_name = any(label_terms(label).needed for label in fact.row_path)
        if not named or (has_row_name and len(self.columns[(fact.table_id,)]) == 1):
            return [], [terms for _, terms in named]
        under = [self.columns[fact.table_id, *path[:depth]] for depth, _ in named]
        first = under.index(under[-1])
        return [terms for _, terms in named[first:]], [terms for _, terms in named[:first]]


def _row_terms(label: str, fact: StoredFact) -> Terms:
    """A bare year that is not the fact's period is a name, as in a table of maturities."""
    terms = label_terms(label)
    is_name = label.rstrip("年").isdigit() and not label.startswith(str(fact.period_end)[:4])
    return terms._replace(needed=frozenset([0])) if is_name else terms
