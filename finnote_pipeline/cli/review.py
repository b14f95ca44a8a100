"""finnote review"""

import getpass
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from finnote_pipeline.cli.ingest import read_code, read_date
from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError

if TYPE_CHECKING:
    from finnote_pipeline.gate.decisions import Action
    from finnote_pipeline.pipeline.report import StoredReport
    from finnote_pipeline.review.deciding import DecidedFacts
    from finnote_pipeline.storage.home import Home

MOST_FACTS_ECHOED = 10
_QUEUE = """
SELECT q.item_id, r.file_name, q.page, q.code, f.raw_text, f.row_path, q.message
FROM review_queue q JOIN stored_reports r USING (report_id) LEFT JOIN stored_facts f USING (report_id, fact_id)
ORDER BY r.file_name, q.page, q.check_id, f.table_id, f.row_index, f.column_index, q.item_id
"""

_BLOCKED = "SELECT report_id, file_name, NULL, 'blocked', NULL, NULL, reason FROM blocked_reports ORDER BY file_name"

Ids = Annotated[list[str], typer.Argument(help="Ids of one report's facts, tables or queue items, or else a report.")]
ReportName = Annotated[str, typer.Argument(help="A file name or a report id.")]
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
        return db.execute(_BLOCKED).fetchall() + db.execute(_QUEUE).fetchall()


def _stored_queue(home: "Home", name: str) -> list[tuple[object, ...]]:
    """From the store, since the warehouse has nothing of a blocked report."""
    from finnote_pipeline.pipeline.report import find_report

    report = find_report(home, name)
    facts = {fact.fact_id: (fact.raw_text, fact.row_path) for fact in report.reviewed.extraction.facts}
    file_name, blocked = report.registration.file_name, report.verdict().blocked
    whole: list[tuple[object, ...]] = [(report.report_id, file_name, None, "blocked", None, None, blocked)]
    return (whole if blocked else []) + [
        (item.item_id, file_name, item.page, item.code, *facts.get(item.fact_id or "", (None, None)), item.message)
        for item in sorted(report.verdict().queue, key=lambda item: item.page or 0)
    ]


@commands.command()
def accept(ids: Ids, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Publish numbers as they are read, whatever their sums say, or a report despite its disputes."""
    _decide(open_home(home), ids, "accept", reason, by)


@commands.command()
def reject(ids: Ids, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Keep numbers, or a whole table, in quarantine for good."""
    _decide(open_home(home), ids, "reject", reason, by)


def _of_report(about: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=about, rich_help_panel="For a whole report", **settings)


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
    period_end: Annotated[str | None, typer.Option(help="Such as 2024-12-31. For a table, its latest.")] = None,
    company_code: Annotated[str | None, _of_report("The stock code.")] = None,
    company_name: Annotated[str | None, _of_report("The company's full name.")] = None,
    market: Annotated[
        Literal["cn", "hk", "tw", "us", "ca", "au", "jp", "uk", "eu"] | None,
        _of_report("Where it is listed.", case_sensitive=False),
    ] = None,
    report_type: Annotated[
        Literal["annual", "interim", "quarterly", "audit", "prospectus", "other"] | None,
        _of_report("What kind of report it is.", case_sensitive=False),
    ] = None,
    currency: Annotated[str | None, _of_report("Its presentation currency, such as CAD.")] = None,
    dollar: Annotated[str | None, _of_report("The currency of a bare $.")] = None,
    scale: Annotated[str | None, _of_report("Of its statements: a power of ten, or words such as 千元.")] = None,
    decimal_comma: Annotated[bool | None, _of_report("Its decimal mark.", "--decimal-comma/--decimal-point")] = None,
    by: Reviewer = None,
    home: HomeOption = None,
) -> None:
    """Change a number, a table or a report's identity. Sums and tie-outs are worked out again."""
    from finnote_pipeline.model.profile import ProfileCorrection
    from finnote_pipeline.review.corrections import TypedCorrection, read_currency, read_scale

    opened = open_home(home)
    start = read_date(period_start, "--period-start") if period_start else None
    typed = TypedCorrection(value, unit, scope, start, _read(read_date, period_end))
    profile = ProfileCorrection(
        _read(read_code, company_code),
        _read(str.strip, company_name),
        market,
        report_type,
        currency=_read(read_currency, currency),
        dollar=_read(read_currency, dollar),
        scale=_read(read_scale, scale),
        decimal_comma=decimal_comma,
    )
    _decide(opened, ids, "correct", reason, by, typed=typed, profile=profile)


def _read(reader: Callable[[str], Any], text: str | None) -> Any:
    return reader(text) if text and text.strip() else None


@commands.command()
def choose(report: ReportName, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Make a file the primary report of its company and period."""
    _decide(open_home(home), [report], "choose", reason, by)


@commands.command()
def undo(ids: Ids, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Withdraw every decision on some numbers, on a table, or on a report as a whole. The log keeps them."""
    _decide(open_home(home), ids, "undo", reason, by)


@commands.command()
def log(report: ReportName, home: HomeOption = None) -> None:
    """List a report's decisions, oldest first, with those that it takes from other copies of the filing."""
    from msgspec import to_builtins

    from finnote_pipeline.gate.decisions import read_decisions
    from finnote_pipeline.pipeline.copies import all_decisions
    from finnote_pipeline.pipeline.report import find_report

    found = find_report(open_home(home), report)
    stored = found.store.read(found.store.decisions(found.report_id)) or b""
    decisions = read_decisions(stored, found.report_id)
    if found.outcome():  # listing them is no reason to read a stale report again
        decisions = all_decisions(found.store, found.report_id, stored, found.extraction())
    rows = []
    for each in decisions:
        changed = to_builtins(each.correction or each.profile) or {}
        change = ", ".join(f"{name} {value}" for name, value in changed.items())
        when = f"{each.decided_at:%Y-%m-%d %H:%M} UTC"
        rows.append((when, each.reviewer, each.action, each.subject, len(each.anchors), change, each.reason))
    print_rows(["when", "by", "action", "subject", "numbers", "correction", "reason"], rows)


def _decide(home: "Home", ids: list[str], action: "Action", reason: str, by: str | None, **corrections: Any) -> None:
    from finnote_pipeline.review.deciding import ReviewRequest, decide_facts, decide_report, named_report

    request = ReviewRequest(action, reason, by or getpass.getuser(), **corrections)
    if report := named_report(home, ids):
        report = decide_report(report, request)
        _print_report(report)
        blocked = report.verdict().blocked
    else:
        decided = decide_facts(home, ids, request)
        _print_facts(decided)
        blocked = decided.after.blocked
    if blocked:
        typer.echo(as_text(f"The report is blocked: {blocked}"))


def _print_report(report: "StoredReport") -> None:
    names = ["company_code", "company_name", "report_type", "period_start", "period_end", "currency", "scale"]
    profile = report.reviewed.extraction.profile
    print_rows(["file_name", *names], [[report.registration.file_name, *(getattr(profile, name) for name in names)]])


def _print_facts(decided: "DecidedFacts") -> None:
    facts, before, after = decided
    for fact in facts[:MOST_FACTS_ECHOED]:
        held = after.quarantined.get(fact.fact_id)
        state = f"quarantined: {held}" if held else f"published, {after.statuses.get(fact.fact_id, 'unchecked')}"
        period = " to ".join(str(day) for day in (fact.period_start, fact.period_end) if day) or "no period"
        amount = f"{as_text(fact.value) or '?'} {fact.unit.code}"
        typer.echo(as_text(f"{fact.fact_id}  {fact.raw_text} is {amount}, {period}, {state}"))
    released = len(before.quarantined.keys() - after.quarantined.keys())
    held_back = len(after.quarantined.keys() - before.quarantined.keys())
    typer.echo(f"Numbers decided: {len(facts)}. Released: {released}. Newly quarantined: {held_back}.")


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="review")
