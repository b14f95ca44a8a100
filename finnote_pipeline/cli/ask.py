"""finnote ask"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text

if TYPE_CHECKING:
    from finnote_pipeline.questions.entries import Entry
    from finnote_pipeline.questions.lookup import Answer

UNSURE = 3  # the exit status; 1 is an error, and 2 a wrong option


def ask(
    question: Annotated[list[str], typer.Argument(help="A company, a period and an item, in any order.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as one JSON object.")] = False,
    home: HomeOption = None,
) -> None:
    """Find a figure, or a sum, largest, smallest, count or change. When unsure, list the candidates and exit with 3."""
    import msgspec

    from finnote_pipeline.questions.asking import Asker
    from finnote_pipeline.storage.warehouse.reading import connect

    with connect(open_home(home).warehouse) as db:
        answer = Asker(db).ask(" ".join(question))
    if as_json:
        typer.echo(msgspec.json.encode(_to_json(answer)).decode())
    else:
        typer.echo("\n".join(map(as_text, _lines(answer))))
    if answer.doubt:
        raise typer.Exit(UNSURE)


def _lines(answer: "Answer") -> list[str]:
    lines = [_headline(answer)]
    for entry in answer.sources:
        lines += _source_lines(entry)
    for entry in answer.revisions:
        lines += ["A later report gives another figure:", *_source_lines(entry)]
    return lines


def _headline(answer: "Answer") -> str:
    from finnote_pipeline.outputs.stored import format_amount

    if answer.value is None:
        return f"Unsure: {answer.doubt}." + " Candidates:" * bool(answer.sources)
    if answer.operation == "count":
        return f"{answer.value} items have a figure:"
    facts = [entry.fact for entry in answer.sources]
    amount = format_amount(answer.value, facts[0].unit, max(fact.decimals for fact in facts))
    if answer.operation == "change" and facts[0].unit == "ratio":
        return f"{amount.removesuffix('%')} percentage points (change)"
    if answer.operation == "change" and (base := facts[1].value) and base > 0:
        return f"{amount} (change, {answer.value / base:+.2%})"
    return amount + f" ({answer.operation})" * (answer.operation != "lookup")


def _source_lines(entry: "Entry") -> list[str]:
    fact = entry.fact
    status = fact.status + ", corrected" * fact.is_corrected
    return [
        f"  {'withheld' if fact.reason else fact.amount}  {fact.path}",
        f"    {fact.period}, {fact.scope}, {status}; page {fact.page} of {entry.report.file_name}; {fact.fact_id}",
    ]


def _to_json(answer: "Answer") -> dict[str, Any]:
    from finnote_pipeline.outputs.stored import plain
    from finnote_pipeline.outputs.text_formats import fact_to_json

    def described(entries: list["Entry"]) -> list[dict[str, Any]]:
        return [{**fact_to_json(entry.fact), "file_name": entry.report.file_name} for entry in entries]

    if answer.value is None:
        return {"value": None, "doubt": answer.doubt, "candidates": described(answer.sources)}
    return {
        "value": f"{plain(answer.value):f}",
        "unit": "items" if answer.operation == "count" else answer.sources[0].fact.unit,
        "operation": answer.operation,
        "facts": described(answer.sources),
        "revisions": described(answer.revisions),
    }


def register(app: typer.Typer) -> None:
    app.command()(ask)
