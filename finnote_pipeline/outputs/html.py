"""Tables as HTML, with their merged cells. The templates escape all text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.flattening import cell_text, covering_cells, description
from finnote_pipeline.outputs.stored import StoredTable
from finnote_pipeline.outputs.text_formats import Selection


@cache
def _environment() -> Environment:
    loader = PackageLoader("finnote_pipeline.outputs")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(html_rows=html_rows, cell_text=cell_text, description=description)
    return environment


def html_rows(table: StoredTable) -> list[list[Cell | None]]:
    """The cells that begin in each row, with None for a gap."""
    return [
        [cell for column, cell in enumerate(row) if not cell or (cell.row, cell.column) == (number, column)]
        for number, row in enumerate(covering_cells(table))
    ]


def render(template: str, path: Path, **values: object) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_environment().get_template(template).generate(**values))


def write_html(selection: Selection, path: Path) -> None:
    render("export.html", path, selection=selection)
