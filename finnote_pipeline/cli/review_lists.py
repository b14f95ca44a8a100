"""What `finnote review` lists: the causes, one cause in full, and a report's decisions."""

import shlex
from typing import TYPE_CHECKING

import typer

from finnote_pipeline.cli.printing import as_text, print_rows
from finnote_pipeline.errors import FinnoteError

if TYPE_CHECKING:
    from finnote_pipeline.review.fixes import Fix
    from finnote_pipeline.storage.home import Home


def print_queue(home: "Home", report: str | None, code: str | None, limit: int) -> None:
    from msgspec.structs import astuple

    from finnote_pipeline.outputs.conflicts import table_conflicts
    from finnote_pipeline.outputs.library import Library
    from finnote_pipeline.outputs.loaded_report import queued_causes
    from finnote_pipeline.pipeline.finding import find_report

    library, code = Library(home), code and code.lower()
    if report:
        loaded = library.report(find_report(home, report).report_id)
        causes = [cause for cause in loaded.causes if code in (None, cause.code)]
        listed, count = [(cause, loaded.report.file_name) for cause in causes[:limit]], len(causes)
    else:
        with library.catalog() as db:
            if not (home.warehouse.exists() or library.waiting):
                raise FinnoteError(f"no warehouse at {home.warehouse}; run `finnote ingest` first, or give --home")
            listed, count = queued_causes(db, code, limit)
    rows = [
        (c.cause_id, name, c.page, c.code, len(c.table_ids), c.numbers, c.figures_withheld, c.topics, c.message)
        for c, name in listed
    ]
    if rows:
        print_rows(
            ["cause_id", "file_name", "page", "code", "tables", "numbers", "withheld", "topics", "message"], rows
        )
    conflicts = table_conflicts(home, loaded.report.report_id if report else None) if code in (None, "conflict") else []
    if rows:
        typer.echo(f"{len(rows)} of {count} items; `finnote review show ID` explains one")
    if conflicts:
        typer.echo("Another report of the company gives these figures another meaning; correct the misread table:")
        print_rows(list(conflicts[0].__struct_fields__), [astuple(conflict) for conflict in conflicts[:limit]])
    elif not rows:
        typer.echo("Nothing needs review.")


def print_cause(home: "Home", cause_id: str) -> None:
    from finnote_pipeline.outputs.library import Library
    from finnote_pipeline.review.fixes import likely_fixes

    loaded = Library(home).report(cause_id.partition("-")[0])
    if not (cause := loaded.cause(cause_id)):
        raise FinnoteError(f"nothing waits for review under '{cause_id}'; `finnote review` lists what does")
    items = loaded.items_of(cause)
    lines = [f"{cause.title}: {cause.message}"]
    if cause.topics:
        lines.append(f"It keeps {cause.figures_withheld} figures out of {', '.join(cause.topics)}.")
    for check in loaded.failed_sums(items):
        terms = zip(check.addend_signs, (loaded.facts[addend] for addend in check.addend_fact_ids), strict=True)
        lines += [
            f"Page {check.page}, {check.verdict}",
            "  " + " ".join(f"{'+-'[s < 0]} {f.raw_text}" for s, f in terms),
        ]
    typer.echo("\n".join(map(as_text, lines)))
    rows = []
    for item in items:
        fact = loaded.facts.get(item.fact_id or "")
        rows.append((item.item_id, item.page, fact and fact.raw_text, fact and fact.row_path, item.message))
    if rows:
        print_rows(["item_id", "page", "printed", "row", "message"], rows)
    fixes = {_command(fix): fix.title for table in cause.table_ids for fix in likely_fixes(loaded, cause, table)}
    for command, title in fixes.items():
        typer.echo(f"{as_text(title)}:\n  {as_text(command)}")


def _command(fix: "Fix") -> str:
    options = [f"--{name}={value}" for name, values in fix.options.items() for value in values]
    return shlex.join(["finnote", "review", "correct", *fix.subjects, *options, "--reason", "..."])


def print_log(home: "Home", report: str) -> None:
    from finnote_pipeline.pipeline.finding import find_report
    from finnote_pipeline.review.history import history

    rows = [
        (e.decision_id, f"{e.made_at:%Y-%m-%d %H:%M} UTC", e.reviewer, e.action, " ".join(e.subjects), e.numbers)
        + (e.change, e.reason, "" if e.is_in_force or e.action == "undo" else "undone")
        for e in history(find_report(home, report))
    ]
    print_rows(["decision_id", "when", "by", "action", "subject", "numbers", "correction", "reason", ""], rows)
