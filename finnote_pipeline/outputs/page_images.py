"""Pictures of a report's pages, and a fact marked on its page among the sums around it."""

from pathlib import Path

import pymupdf
from duckdb import DuckDBPyConnection
from msgspec import Struct
from PIL import Image, ImageDraw

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.outputs.stored import StoredCheck, StoredFact, StoredTable

LONGEST_SIDE = 3000  # pixels, whatever the size of the paper
MOST_PAGES = 3
LEGIBLE_LINE = 14  # pixels
LEAST_ZOOM, MOST_ZOOM = 1.2, 2.6
BLUE, GREEN, AMBER, RED = (20, 90, 220), (20, 150, 70), (225, 150, 0), (215, 35, 35)


class Provenance(Struct):
    fact: StoredFact
    checks: list[StoredCheck]
    members: dict[str, StoredFact]

    @property
    def pages(self) -> list[int]:
        """The fact's page, and the nearest others that its sums reach."""
        pages = {self.fact.page, *(member.page for member in self.members.values())}
        return sorted(sorted(pages, key=lambda page: abs(page - self.fact.page))[:MOST_PAGES])


def load_provenance(connection: DuckDBPyConnection, fact_id: str) -> Provenance:
    facts = select(connection, StoredFact, "stored_facts WHERE fact_id = ?", [fact_id.strip()])
    if not facts:
        raise FinnoteError(f"no fact has the id '{fact_id}': take one from `finnote ask` or the fact_id column")
    fact = facts[0]
    clause = "checks WHERE report_id = $1 AND (total_fact_id = $2 OR list_contains(addend_fact_ids, $2)) ORDER BY kind"
    checks = select(connection, StoredCheck, clause, [fact.report_id, fact.fact_id])
    ids = [fact.fact_id, *(member for check in checks for member in check.members)]
    members = select(
        connection, StoredFact, "stored_facts WHERE report_id = ? AND fact_id = ANY(?)", [fact.report_id, ids]
    )
    return Provenance(fact, checks, {member.fact_id: member for member in members})


def legible_zoom(table: StoredTable) -> float:
    """Pixels to a point at which a table can be read on a screen. A filing printed from HTML may have 5-point type."""
    heights = sorted(cell.box.y1 - cell.box.y0 for cell in table.cells if any(map(str.isdigit, cell.text)))
    line = heights[len(heights) // 4] if heights else LEGIBLE_LINE
    return round(min(max(LEGIBLE_LINE / max(line, 1), LEAST_ZOOM), MOST_ZOOM), 2)


def render_page(page: pymupdf.Page, zoom: float, longest_side: int = LONGEST_SIDE) -> Image.Image:
    zoom = min(zoom, longest_side / max(page.rect.width, page.rect.height))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)


def draw_provenance(document: pymupdf.Document, provenance: Provenance, path: Path) -> None:
    pictures = [_marked_page(document[number - 1], provenance) for number in provenance.pages]
    size = (sum(picture.width for picture in pictures), max(picture.height for picture in pictures))
    sheet, left = Image.new("RGB", size, "white"), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width
    sheet.save(path, "PNG")


def _marked_page(page: pymupdf.Page, provenance: Provenance) -> Image.Image:
    picture = render_page(page, 2.0)
    zoom, pen = picture.width / page.rect.width, ImageDraw.Draw(picture, "RGBA")
    marks = {}
    for check in sorted(provenance.checks, key=lambda check: check.status != "passed"):  # a failure shows on top
        colour = GREEN if check.status == "passed" else AMBER if check.is_advisory else RED
        marks.update({member: (colour, member == check.total_fact_id) for member in check.members})
    for fact_id, (colour, is_total) in marks.items():
        if (member := provenance.members.get(fact_id)) and member.page == page.number + 1:
            box = [edge * zoom for edge in member.box]
            pen.rectangle(box, fill=(*colour, 45), outline=colour if is_total else None, width=2)
    if provenance.fact.page == page.number + 1:
        x0, y0, x1, y1 = (edge * zoom for edge in provenance.fact.box)
        pen.rectangle((x0 - 4, y0 - 4, x1 + 4, y1 + 4), outline=BLUE, width=4)
    return picture
