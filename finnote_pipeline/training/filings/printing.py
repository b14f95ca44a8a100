"""Print an HTML filing with a link around the text of each table cell, so that the PDF says where every cell landed."""

import getpass
import re
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pymupdf

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
PRINT_SECONDS = 600
MAX_SPAN = 1000  # as in browsers
_LINK = "https://cell.invalid/"
# A filing runs no script, and loads nothing from the disk or the network.
_HEAD = """<meta charset=utf-8>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_HIDDEN = re.compile(r"display: *none")
_DROPPED = ("img", "link", "meta", "base", "iframe")


class HtmlCell(NamedTuple):
    """A cell's place among its table's rows and columns, spacers included. The bottom and the right are excluded."""

    table: int
    top: int
    bottom: int
    left: int
    right: int


@dataclass
class _OpenTable:
    number: int
    row: int = -1
    column: int = 0
    cell: HtmlCell | None = None
    filled_to: dict[int, int] = field(default_factory=dict)  # by column, the first row that no cell above reaches

    def open_cell(self, rows: int, columns: int) -> None:
        while self.filled_to.get(self.column, 0) > self.row >= 0:
            self.column += 1
        self.cell = HtmlCell(self.number, self.row, self.row + rows, self.column, self.column + columns)
        self.filled_to |= dict.fromkeys(range(self.cell.left, self.cell.right), self.cell.bottom)
        self.column += columns


class _CellLinker(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.out = [_HEAD]
        self._tables: list[_OpenTable] = []
        self._count = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        text = self.get_starttag_text() or ""
        if tag == "table":
            self._count += 1
            self._tables.append(_OpenTable(self._count))
        elif tag == "tr" and self._tables:
            self._tables[-1].row += 1
            self._tables[-1].column = 0
        elif tag in ("td", "th") and self._tables and not _HIDDEN.search(text):
            self._tables[-1].open_cell(*(_span(dict(attrs).get(name)) for name in ("rowspan", "colspan")))
        if tag not in _DROPPED:
            self.out.append("<span" + text[2:] if tag == "a" else text)  # links cannot nest

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self._tables:
            self._tables.pop()
        elif tag in ("td", "th", "tr") and self._tables:
            self._tables[-1].cell = None
        if tag != "br":  # a browser would make a second break of the end of <br/>
            self.out.append("</span>" if tag == "a" else f"</{tag}>")

    def handle_data(self, data: str) -> None:
        text = data if self.cdata_elem else escape(data, quote=False)
        if self._tables and (cell := self._tables[-1].cell) and data.strip():
            text = f'<a style="color:inherit;text-decoration:none" href="{_LINK}{"/".join(map(str, cell))}">{text}</a>'
        self.out.append(text)


def _span(value: str | None) -> int:
    return min(max(int(value), 1), MAX_SPAN) if value and value.isdecimal() else 1


def find_browser() -> str:
    if browser := next(filter(None, map(shutil.which, BROWSERS)), None):
        return browser
    raise FinnoteError("HTML filings are printed by Chromium, Chrome or Edge, and none is on the PATH")


def print_filing(filing: Path, pdf: Path) -> None:
    linker = _CellLinker()
    linker.feed(filing.read_text(encoding="utf-8", errors="replace"))
    linker.close()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(folder, "filing.html")
        page.write_text("".join(linker.out), encoding="utf-8")
        flags = ["--headless", "--no-pdf-header-footer", "--disable-pdf-tagging", f"--user-data-dir={folder}"]
        flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--no-sandbox"] * (getpass.getuser() == "root")  # it refuses to start otherwise
        command = [find_browser(), *flags, f"--print-to-pdf={pdf}", page.as_uri()]
        try:
            subprocess.run(command, check=True, capture_output=True, timeout=PRINT_SECONDS)
        except subprocess.SubprocessError as error:
            raise FinnoteError(f"{filing.name}: the browser could not print it") from error


def printed_cells(pdf: Path) -> dict[int, dict[HtmlCell, list[Box]]]:
    """By page number, the boxes of each cell's runs of text."""
    pages: dict[int, dict[HtmlCell, list[Box]]] = defaultdict(lambda: defaultdict(list))
    with pymupdf.open(pdf) as document:
        for number, page in enumerate(document.pages(), 1):
            link = page.first_link
            while link:
                if link.uri.startswith(_LINK):
                    cell = HtmlCell(*map(int, link.uri.removeprefix(_LINK).split("/")))
                    pages[number][cell].append(Box(*link.rect))
                link = link.next
    return pages
