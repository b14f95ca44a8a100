"""Print rows and messages. Text from a report stays text: no markup and no control characters."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import typer
from rich.cells import cell_len

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, Decimal):
        digits = f"{value:f}"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_text, value))}]"
    return _CONTROL.sub(" ", str(value))


def print_rows(names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """An aligned table in which nothing is wrapped or cut, however narrow the terminal."""
    rows = list(rows)
    columns = [_column_texts([row[index] for row in rows]) for index in range(len(names))]
    lines = [[as_text(name) for name in names], *map(list, zip(*columns, strict=True))]
    widths = [max(cell_len(line[index]) for line in lines) for index in range(len(names))]
    is_number = [any(type(row[index]) in (int, float, Decimal) for row in rows) for index in range(len(names))]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        pads = (" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        cells = (pad + text if right else text + pad for text, pad, right in zip(line, pads, is_number, strict=True))
        typer.echo("  ".join(cells).rstrip())


def _column_texts(values: list[object]) -> list[str]:
    """Decimals get as many places as the longest of them needs, so that their points line up."""
    places = max((len(as_text(v).partition(".")[2]) for v in values if isinstance(v, Decimal)), default=0)
    return [f"{value:.{places}f}" if isinstance(value, Decimal) else as_text(value) for value in values]


def print_problem(subject: object, message: str) -> None:
    typer.echo(as_text(f"{subject}: {message}"), err=True)
