"""finnote review"""

import getpass
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from finnote_pipeline.cli.ingest import read_date
from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError

if TYPE_CHECKING:
    from finnote_pipeline.gate.decisions import Action
    from finnote_pipeline.review.desk import Typed
    from finnote_pipeline.storage.home import Home

MOST_FACTS_ECHOED = 10
_QUEUE = """
SELECT q.item_id, r.file_name, q.page, q.code, f.raw_text, f.row_path, q.message
FROM review_queue q JOIN stored_reports r USING (report_id) LEFT JOIN stored_facts f USING (report_id, fact_id)
ORDER BY r.file_name, q.page, q.check_id, f.table_id, f.row_index, f.column_index, q.item_id
"""

Ids = Annotated[list[str], typer.Argument(help="Ids of facts, tables or queue items, all of one report.")]
Reason = Annotated[str, typer.Option("--reason", help="Why. It is stored with the decision.")]
Reviewer = Annotated[str | None, typer.Option("--by", help="Who decides. Default: your login name.")]

commands = typer.Typer()


@commands.callback(invoke_without_command=True)
def queue(
    context: typer.Context,
    report: Annotated[str | None, typer.Option(help="Only this report, by file name or id. It may be blocked.")] = None,
    code: Annotated[str | None, typer.Option(help="Only this kind of item, such as failed_sum.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most items to list.")] = 50,
    home: HomeOption = None,
) -> None:
    """List what needs a person, or decide it."""
    if context.invoked_subcommand:
        if home or report or code:
            raise FinnoteError(f"give options after `{context.invoked_subcommand}`, not before it")
        return
    opened = open_home(home)
    rows = _stored_queue(opened, report) if report else _published_queue(opened)
    rows = [row for row in rows if code is None or row[3] == code.lower()]
    if rows:
        print_rows(["item_id", "file_name", "page", "code", "printed", "row", "message"], rows[:limit])
    typer.echo(f"{min(limit, len(rows))} of {len(rows)} items" if rows else "Nothing needs review.")


def _published_queue(home: "Home") -> list[tuple[object, ...]]:
    from finnote_pipeline.storage.warehouse.reading import connect

    with connect(home.warehouse) as db:
        return db.execute(_QUEUE).fetchall()


def _stored_queue(home: "Home", name: str) -> list[tuple[object, ...]]:
    """From the store, since the warehouse has nothing of a blocked report."""
    from finnote_pipeline.pipeline.report import find_report

    report = find_report(home, name)
    facts = {fact.fact_id: (fact.raw_text, fact.row_path) for fact in report.reviewed.extraction.facts}
    file_name = report.registration.file_name
    return [
        (item.item_id, file_name, item.page, item.code, *facts.get(item.fact_id or "", (None, None)), item.message)
        for item in sorted(report.verdict().queue, key=lambda item: item.page or 0)
    ]


@commands.command()
def accept(ids: Ids, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Publish numbers as they are read, whatever their sums say. For a table, those that are quarantined."""
    _decide(open_home(home), ids, "accept", reason, by)


@commands.command()
def reject(ids: Ids, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Keep numbers, or a whole table, in quarantine for good."""
    _decide(open_home(home), ids, "reject", reason, by)


@commands.command()
def correct(
    ids: Ids,
    reason: Reason,
    value: Annotated[str | None, typer.Option(help="The number as the page should print it, in its own unit.")] = None,
    unit: Annotated[str | None, typer.Option(help="As a report prints it: 万元, HK$'000, USD million.")] = None,
    scope: Annotated[
        Literal["consolidated", "parent", "other_entity"] | None, typer.Option(case_sensitive=False)
    ] = None,
    period_start: Annotated[str | None, typer.Option(help="For a flow. Leave it out for a balance.")] = None,
    period_end: Annotated[str | None, typer.Option(help="Such as 2024-12-31.")] = None,
    by: Reviewer = None,
    home: HomeOption = None,
) -> None:
    """Change a number, or its unit, scope or period. The report's sums and tie-outs are worked out again."""
    from finnote_pipeline.review.desk import Typed

    start = read_date(period_start, "--period-start") if period_start else None
    end = read_date(period_end) if period_end else None
    _decide(open_home(home), ids, "correct", reason, by, Typed(value, unit, scope, start, end))


@commands.command()
def undo(ids: Ids, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Withdraw every decision on some numbers or a table. The log keeps them."""
    _decide(open_home(home), ids, "undo", reason, by)


@commands.command()
def log(report: Annotated[str, typer.Argument(help="A file name or a report id.")], home: HomeOption = None) -> None:
    """List a report's decisions, oldest first."""
    from msgspec import to_builtins

    from finnote_pipeline.gate.decisions import read_decisions
    from finnote_pipeline.pipeline.report import find_report

    opened = open_home(home)
    report_id = find_report(opened, report).report_id
    rows = []
    for each in read_decisions(opened.store.read(opened.store.decisions(report_id)) or b"", report_id):
        change = ", ".join(f"{name} {value}" for name, value in (to_builtins(each.correction) or {}).items())
        when = f"{each.decided_at:%Y-%m-%d %H:%M} UTC"
        rows.append((when, each.reviewer, each.action, each.subject, len(each.anchors), change, each.reason))
    print_rows(["when", "by", "action", "subject", "numbers", "correction", "reason"], rows)


def _decide(
    home: "Home", ids: list[str], action: "Action", reason: str, by: str | None, typed: "Typed | None" = None
) -> None:
    from finnote_pipeline.review.desk import Request, Typed, decide

    facts, before, after = decide(home, ids, Request(action, reason, by or getpass.getuser(), typed or Typed()))
    for fact in facts[:MOST_FACTS_ECHOED]:
        held = after.quarantined.get(fact.fact_id)
        state = f"quarantined: {held}" if held else f"published, {after.statuses.get(fact.fact_id, 'unchecked')}"
        typer.echo(as_text(f"{fact.fact_id}  {fact.raw_text} is {as_text(fact.value) or '?'} {fact.unit}, {state}"))
    released = len(before.quarantined.keys() - after.quarantined.keys())
    held_back = len(after.quarantined.keys() - before.quarantined.keys())
    typer.echo(f"Numbers decided: {len(facts)}. Released: {released}. Newly quarantined: {held_back}.")
    if after.blocked:
        typer.echo(as_text(f"The report is blocked: {after.blocked}"))


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="review")
