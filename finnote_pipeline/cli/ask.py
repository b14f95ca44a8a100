"""finnote ask"""

from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import as_text
from finnote_pipeline.errors import FinnoteError

if TYPE_CHECKING:
    from finnote_pipeline.questions.answers import Answer, StandardFigure
    from finnote_pipeline.questions.labelled_facts import CitedFact

UNSURE = 3  # the exit status; 1 is an error, and 2 a wrong option
REVISED = "A later report gives another figure:"
FIGURE_FIELDS = ("name", "definition", "unit", "scope", "period_start", "period_end", "version", "derivation")


def ask(
    question: Annotated[list[str], typer.Argument(help="A company, a period and an item, in any order.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as one JSON object.")] = False,
    home: HomeOption = None,
) -> None:
    """Find a figure or a metric, or a sum, largest, smallest, count or change. When unsure, say why and exit with 3."""
    import duckdb
    import msgspec

    from finnote_pipeline.questions.asking import Asker
    from finnote_pipeline.storage.warehouse.reading import connect
    from finnote_pipeline.storage.warehouse.schema import is_current

    with connect(open_home(home).warehouse) as db:
        try:
            answer = Asker(db).ask(" ".join(question))
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            if is_current(db):
                raise
            raise FinnoteError("another version of finnote wrote this warehouse; run `finnote rebuild`") from error
    if as_json:
        typer.echo(msgspec.json.encode(_to_json(answer)).decode())
    else:
        typer.echo("\n".join(map(as_text, _lines(answer))))
    if answer.doubt:
        raise typer.Exit(UNSURE)


def _lines(answer: "Answer") -> list[str]:
    lines = [_headline(answer)]
    for figure in answer.figures:
        lines += _figure_lines(figure)
    for source in answer.sources:
        lines += _source_lines(source)
    for source in answer.revisions:
        lines += [REVISED, *_source_lines(source)]
    return [*lines, REVISED, *_figure_lines(answer.restated)] if answer.restated else lines


def _headline(answer: "Answer") -> str:
    if answer.value is None:
        return f"Unsure: {answer.doubt}." + " Candidates:" * bool(answer.sources or answer.figures)
    if answer.operation == "count":
        return f"{answer.value} items have a figure:"
    is_metric = bool(answer.figures) and answer.figures[0].derivation == "metric"
    amount = _amount(answer.value, _unit(answer), answer.cited, is_metric)
    if answer.operation == "change":
        base = answer.figures[1].value if answer.figures else answer.sources[1].fact.value
        if amount.endswith("%"):
            return f"{amount.removesuffix('%')} percentage points (change)"
        if base and base > 0:
            return f"{amount} (change, {answer.value / base:+.2%})"
    return amount + f" ({answer.operation})" * (answer.operation != "lookup")


def _unit(answer: "Answer") -> str:
    return answer.figures[0].unit if answer.figures else answer.sources[0].fact.unit


def _amount(value: Decimal, unit: str, cited: list["CitedFact"], is_metric: bool) -> str:
    from finnote_pipeline.outputs.amounts import format_amount

    if is_metric and unit in ("ratio", "days"):
        return f"{value:,.1f} days" if unit == "days" else f"{value:,.4f} (ratio)"
    return format_amount(value, unit, max((source.fact.decimals for source in cited), default=0))


def _figure_lines(figure: "StandardFigure") -> list[str]:
    amount = _amount(figure.value, figure.unit, figure.facts, figure.derivation == "metric")
    basis = [figure.period, figure.scope, figure.version.replace("_", " ")]
    basis += [f"derived {figure.derivation.replace('_', ' ')}"] * (figure.derivation not in ("printed", "metric"))
    lines = [f"  {amount}  {figure.name}: {figure.definition}", f"    {', '.join(basis)}"]
    return lines + [f"    {line}" for source in figure.facts for line in _source_lines(source)]


def _source_lines(source: "CitedFact") -> list[str]:
    fact = source.fact
    status = fact.status + ", corrected" * fact.is_corrected
    return [
        f"  {'withheld' if fact.reason else fact.amount}  {fact.path}",
        f"    {fact.period}, {fact.scope}, {status}; page {fact.page} of {source.report.file_name}; {fact.fact_id}",
    ]


def _to_json(answer: "Answer") -> dict[str, Any]:
    from finnote_pipeline.outputs.amounts import plain
    from finnote_pipeline.outputs.text_formats import fact_to_json

    def described(sources: Sequence["CitedFact"]) -> list[dict[str, Any]]:
        return [{**fact_to_json(source.fact), "file_name": source.report.file_name} for source in sources]

    figures = [
        {field: getattr(figure, field) for field in FIGURE_FIELDS}
        | {"value": f"{plain(figure.value):f}", "fact_ids": [source.fact.fact_id for source in figure.facts]}
        for figure in [*answer.figures, *filter(None, [answer.restated])]
    ]
    if answer.value is None:
        return {"value": None, "doubt": answer.doubt, "candidates": described(answer.cited), "figures": figures}
    return {
        "value": f"{plain(answer.value):f}",
        "unit": "items" if answer.operation == "count" else _unit(answer),
        "operation": answer.operation,
        "facts": described(answer.cited),
        "revisions": described(answer.restated.facts if answer.restated else answer.revisions),
        "figures": figures,
    }


def register(app: typer.Typer) -> None:
    app.command()(ask)
