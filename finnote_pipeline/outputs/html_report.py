"""One self-contained page about a report: coverage, charts, failed sums, and each table beside its page."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

import pymupdf

from finnote_pipeline.model.box import Box
from finnote_pipeline.outputs.charts import load_charts
from finnote_pipeline.outputs.html import render
from finnote_pipeline.outputs.loaded_report import LoadedReport
from finnote_pipeline.outputs.page_images import legible_zoom, render_page
from finnote_pipeline.outputs.stored import StoredTable

SHARPNESS = 1.4  # pixels of the picture to one at which it is just legible
QUALITY = 30
# Points of the page shown around a table. Its heading and unit stand above it.
ABOVE, AROUND = 48.0, 12.0


class PageImage(NamedTuple):
    width: float
    height: float
    data: str


class Excerpt(NamedTuple):
    """The part of a page that a table covers, and the boxes to mark in it."""

    page: int
    view: Box
    marks: list[Box]

    @property
    def width(self) -> float:
        return self.view.x1 - self.view.x0


def write_report(loaded: LoadedReport, document: pymupdf.Document, path: Path) -> None:
    tables = loaded.tables.values()
    zooms: dict[int, float] = {}
    for table in sorted(tables, key=legible_zoom):
        zooms |= dict.fromkeys(table.pages, legible_zoom(table) * SHARPNESS)
    images = {page: _image(document[page - 1], zoom) for page, zoom in sorted(zooms.items())}
    render(
        "report.html",
        path,
        loaded=loaded,
        charts=load_charts(loaded),
        tables=[(table, legible_zoom(table), _excerpts(table, images)) for table in tables],
        images=images,
    )


def _image(page: pymupdf.Page, zoom: float) -> PageImage:
    data = io.BytesIO()
    render_page(page, zoom).save(data, "WEBP", quality=QUALITY, method=0)
    return PageImage(page.rect.width, page.rect.height, base64.b64encode(data.getvalue()).decode())


def _excerpts(table: StoredTable, images: dict[int, PageImage]) -> list[Excerpt]:
    excerpts = []
    for page in table.pages:
        x0, y0, x1, y1 = Box.around(cell.box for cell in table.cells if cell.page == page)
        width, height, _ = images[page]
        if table.head.source == "prose":  # its cells are only the numbers, and the sentence runs across the page
            x0, x1, y1 = 0.0, width, y1 + AROUND
        view = Box(max(0, x0 - AROUND), max(0, y0 - ABOVE), min(width, x1 + AROUND), min(height, y1 + AROUND))
        excerpts.append(
            Excerpt(page, view, [fact.box for fact in table.all_facts if fact.reason and fact.page == page])
        )
    return excerpts
