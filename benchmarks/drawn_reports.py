"""Made-up reports, drawn from the text files in drawn/.

A line with `|` is a row of a ruled table, in which `<` continues the cell to its left and `^` the cell above.
`# ` begins a heading, `---` a new page, and any other line is plain text.
"""

from itertools import groupby
from pathlib import Path

import pymupdf

from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import publish

LEFT, RIGHT, TOP, ROW_HEIGHT, SIZE = 45.0, 550.0, 70.0, 16.0, 8.0


def draw_report(text: str, path: Path) -> None:
    with pymupdf.open() as document:
        for page_text in text.strip().split("\n---\n"):
            page = document.new_page()
            writer, y = pymupdf.TextWriter(page.rect), TOP
            font = pymupdf.Font("helv" if text.isascii() else "china-s")
            for is_table, lines in groupby(page_text.splitlines(), key=lambda line: "|" in line):
                if is_table:
                    y = _draw_table(page, writer, font, [line.split("|") for line in lines], y) + 10
                    continue
                for line in lines:
                    size = SIZE * (1.4 if line.startswith("# ") else 1.1)
                    writer.append((LEFT, y + 11), line.removeprefix("# "), font, size)
                    y += ROW_HEIGHT + 2
            writer.write_text(page)
        document.subset_fonts()
        document.save(path, deflate=True, no_new_id=True)


def _draw_table(
    page: pymupdf.Page, writer: pymupdf.TextWriter, font: pymupdf.Font, rows: list[list[str]], top: float
) -> float:
    count = len(rows[0]) - 1
    width = min(100.0, (RIGHT - LEFT - 100) / count)
    edges = [LEFT, *(RIGHT - width * (count - column) for column in range(count + 1))]
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            if text in ("<", "^"):
                continue
            across = 1 + _run_of("<", row[column + 1 :])
            down = 1 + _run_of("^", [below[column] for below in rows[number + 1 :]])
            box = pymupdf.Rect(
                edges[column], top + number * ROW_HEIGHT, edges[column + across], top + (number + down) * ROW_HEIGHT
            )
            page.draw_rect(box, width=0.5)
            x = box.x1 - 3 - font.text_length(text, SIZE) if column else box.x0 + 3
            writer.append((x, box.y0 + 11), text, font, SIZE)
    return top + len(rows) * ROW_HEIGHT


def _run_of(mark: str, cells: list[str]) -> int:
    return next((at for at, cell in enumerate(cells) if cell != mark), len(cells))


def publish_drawn_reports(folder: Path, texts: dict[str, str] | None = None) -> Home:
    """A home in the folder with these reports in its warehouse, by file stem; by default those in drawn/."""
    files = sorted(Path(__file__).with_name("drawn").glob("*.txt"))
    home = Home.open(folder / "home")
    for stem, text in (texts or {file.stem: file.read_text(encoding="utf-8") for file in files}).items():
        draw_report(text, path := folder / f"{stem}.pdf")
        StoredReport(home, register(home, path)).commit()
    publish(home)
    return home
