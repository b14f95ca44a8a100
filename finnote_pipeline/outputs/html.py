"""Tables as HTML, with their merged cells. The templates escape all text."""

from decimal import Decimal
from pathlib import Path

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.flattening import cell_text, covering_cells, description
from finnote_pipeline.outputs.stored import StoredTable
from finnote_pipeline.outputs.text_formats import Selection

_SMALLEST_INDENT = 0.8  # ems; less is the jitter of a scan, or a bracket's side bearing
_DEEPEST_INDENT = 4.0  # more is a centred label


def environment(*more: BaseLoader) -> Environment:
    """The templates of the static pages, which the web application's own extend."""
    loader = ChoiceLoader([*more, PackageLoader("finnote_pipeline.outputs")])
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.globals.update(html_rows=html_rows, cell_text=cell_text, description=description, indents=indents)
    made.filters.update(words=words, in_scale=in_scale, capitalized=capitalized, counted=counted, grouped="{:,}".format)
    return made


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def words(name: str) -> str:
    """receivables_ageing as Receivables ageing."""
    return capitalized(name.replace("_", " "))


def in_scale(value: Decimal, scale: int) -> str:
    return f"{plain(value.scaleb(-scale)):,f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def indents(table: StoredTable) -> dict[int, float]:
    """By row, how far its label stands in from the leftmost one."""
    labels = [cell for cell in table.cells if cell.column == 0 and cell.text and cell.row >= table.head.header_rows]
    margin = min((cell.indent for cell in labels), default=0)
    deep = (cell for cell in labels if cell.indent - margin >= _SMALLEST_INDENT)
    return {cell.row: round(min(cell.indent - margin, _DEEPEST_INDENT), 1) for cell in deep}


def html_rows(table: StoredTable) -> list[list[Cell | None]]:
    """The cells that begin in each row, with None for a gap."""
    return [
        [cell for column, cell in enumerate(row) if not cell or (cell.row, cell.column) == (number, column)]
        for number, row in enumerate(covering_cells(table))
    ]


def stylesheet() -> str:
    return environment().get_template("style.css").render()


def render(template: str, path: Path, **values: object) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(environment().get_template(template).generate(**values))


def write_html(selection: Selection, path: Path) -> None:
    render("export.html", path, selection=selection)
