"""finnote review"""

import getpass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError

if TYPE_CHECKING:
    from pathlib import Path

    from finnote_pipeline.gate.decisions import Action
    from finnote_pipeline.review.deciding import Decided

MOST_FACTS_ECHOED = 10

Ids = Annotated[
    list[str], typer.Argument(help="Ids of one report's causes, facts, tables or remarks, or else a report.")
]
ReportName = Annotated[str, typer.Argument(help="A file name or a report id.")]
Reason = Annotated[str, typer.Option("--reason", help="Why. It is stored with the decision.")]
Reviewer = Annotated[str | None, typer.Option("--by", help="Who decides. Default: your login name.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the effect, and store nothing.")]

commands = typer.Typer()


@commands.callback(invoke_without_command=True)
def queue(
    context: typer.Context,
    report: Annotated[str | None, typer.Option(help="Only this report, by file name or id. It may be blocked.")] = None,
    code: Annotated[str | None, typer.Option(help="Only this kind of item, such as failed_sum.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most items to list.")] = 50,
    home: HomeOption = None,
) -> None:
    """List what needs a person, one item for each cause, or decide it."""
    if context.invoked_subcommand:
        if home or report or code:
            raise FinnoteError(f"give options after `{context.invoked_subcommand}`, not before it")
        return
    from finnote_pipeline.cli.review_lists import print_queue

    print_queue(open_home(home), report, code, limit)


@commands.command()
def show(cause_id: Annotated[str, typer.Argument(help="From `finnote review`.")], home: HomeOption = None) -> None:
    """Explain one item: its sums, its numbers with their ids, and the likely fixes."""
    from finnote_pipeline.cli.review_lists import print_cause

    print_cause(open_home(home), cause_id.strip().lower())


@commands.command()
def accept(ids: Ids, reason: Reason, by: Reviewer = None, dry_run: DryRun = False, home: HomeOption = None) -> None:
    """Publish numbers as they are read, whatever their sums say, or a report despite its disputes."""
    _decide(home, ids, "accept", reason, by, dry_run)


@commands.command()
def reject(ids: Ids, reason: Reason, by: Reviewer = None, dry_run: DryRun = False, home: HomeOption = None) -> None:
    """Keep numbers, or a whole table, in quarantine for good."""
    _decide(home, ids, "reject", reason, by, dry_run)


def _of_report(about: str, *names: str) -> Any:
    return typer.Option(*names, help=about, rich_help_panel="For a whole report")


@commands.command()
def correct(
    context: typer.Context,
    ids: Ids,
    reason: Reason,
    value: Annotated[str | None, typer.Option(help="The number as the page should print it, in its own unit.")] = None,
    unit: Annotated[str | None, typer.Option(help="As a report prints it: 万元, HK$'000, USD million.")] = None,
    scale: Annotated[str | None, typer.Option(help="A power of ten, or words such as 千元.")] = None,
    scope: Annotated[str | None, typer.Option(help="consolidated, parent or other_entity.")] = None,
    period_start: Annotated[str | None, typer.Option(help="For a flow. Leave it out for a balance.")] = None,
    period_end: Annotated[str | None, typer.Option(help="Such as 2024-12-31. For a table, its latest.")] = None,
    label: Annotated[str | None, typer.Option(help="The label of the fact's row, as it should be printed.")] = None,
    name: Annotated[str | None, typer.Option(help="The standard name of the fact's row, such as inventory.")] = None,
    heading: Annotated[
        list[str] | None, typer.Option(help="Of the fact's column. For a table, give one for each column of numbers.")
    ] = None,
    company_code: Annotated[str | None, _of_report("The stock code.")] = None,
    company_name: Annotated[str | None, _of_report("The company's full name.")] = None,
    market: Annotated[str | None, _of_report("Where it is listed: cn, hk, tw, us, ca, au, jp, uk or eu.")] = None,
    report_type: Annotated[str | None, _of_report("annual, interim, quarterly, audit, prospectus or other.")] = None,
    currency: Annotated[str | None, _of_report("Its presentation currency, such as CAD.")] = None,
    dollar: Annotated[str | None, _of_report("The currency of a bare $.")] = None,
    decimal_comma: Annotated[bool | None, _of_report("Its decimal mark.", "--decimal-comma/--decimal-point")] = None,
    by: Reviewer = None,
    dry_run: DryRun = False,
    home: HomeOption = None,
) -> None:
    """Change a number, a label, a heading, a table or a report's identity. Sums and topics are worked out again."""
    options = {option: [text] for option, text in context.params.items() if isinstance(text, str)}
    options["heading"] = heading or []
    options["decimal_mark"] = [] if decimal_comma is None else ["comma" if decimal_comma else "point"]
    _decide(home, ids, "correct", reason, by, dry_run, options)


@commands.command()
def choose(report: ReportName, reason: Reason, by: Reviewer = None, home: HomeOption = None) -> None:
    """Make a file the primary report of its company and period."""
    _decide(home, [report], "choose", reason, by, dry_run=False)


@commands.command()
def undo(ids: Ids, reason: Reason, by: Reviewer = None, dry_run: DryRun = False, home: HomeOption = None) -> None:
    """Withdraw one decision by its id, or all on a cause, a number, a table or a report. The log keeps them."""
    _decide(home, ids, "undo", reason, by, dry_run)


@commands.command()
def log(report: ReportName, home: HomeOption = None) -> None:
    """List a report's decisions, oldest first, with those that it takes from other copies of the filing."""
    from finnote_pipeline.cli.review_lists import print_log

    print_log(open_home(home), report)


def _decide(
    root: "Path | None",
    ids: list[str],
    action: "Action",
    reason: str,
    by: str | None,
    dry_run: bool,
    options: dict[str, list[str]] | None = None,
) -> None:
    from finnote_pipeline.pipeline.finding import find_report
    from finnote_pipeline.pipeline.report import publish_changes
    from finnote_pipeline.review.deciding import as_published, decide, named_subjects, try_out
    from finnote_pipeline.review.effects import effect_of
    from finnote_pipeline.review.options import read_request

    home, request = open_home(root), read_request(action, reason, by or getpass.getuser(), options or {})
    report_id, subjects = named_subjects(home, ids)
    is_whole = subjects == [report_id]
    opener = partial(find_report if is_whole else as_published, home, report_id)
    decided = try_out(opener(), subjects, request) if dry_run else decide(home, report_id, opener, subjects, request)
    effect = effect_of(decided.before, decided.after)
    if not dry_run:
        publish_changes(home, decided.changed)
    _print_report(decided) if is_whole else _print_facts(decided)
    typer.echo("\n".join(map(as_text, effect.sentences())))
    typer.echo("Nothing is stored." if dry_run else f"Stored as {decided.decisions[0].id_in(report_id)}")


def _print_report(decided: "Decided") -> None:
    names = ["company_code", "company_name", "report_type", "period_start", "period_end", "currency", "scale"]
    profile, file_name = decided.after.reviewed.extraction.profile, decided.after.registration.file_name
    print_rows(["file_name", *names], [[file_name, *(getattr(profile, name) for name in names)]])


def _print_facts(decided: "Decided") -> None:
    verdict = decided.after.verdict()
    for fact in decided.facts[:MOST_FACTS_ECHOED]:
        held = verdict.quarantined.get(fact.fact_id)
        state = f"quarantined: {held}" if held else f"published, {verdict.statuses.get(fact.fact_id, 'unchecked')}"
        period = " to ".join(str(day) for day in (fact.period_start, fact.period_end) if day) or "no period"
        amount = f"{as_text(fact.value) or '?'} {fact.unit.code}"
        typer.echo(as_text(f"{fact.fact_id}  {fact.raw_text} is {amount}, {period}, {state}"))


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="review")
