"""Draw report pages for tests, and run the engine on them."""

from datetime import date

import pymupdf

from finnote_pipeline.model.profile import Overrides
from finnote_pipeline.pages.text_layer import read_text_layer
from finnote_pipeline.pages.visibility import read_visible
from finnote_pipeline.pipeline import stages

LEFT, TOP, SIZE, LEADING, PADDING = 60, 80, 9, 12, 5
CHINESE, LATIN, BOLD = pymupdf.Font("china-s"), pymupdf.Font("helv"), pymupdf.Font("hebo")


class Report:
    """Writes lines and tables down the pages."""

    def __init__(self, running_head="", width=595, height=842):
        self.document = pymupdf.open()
        self.running_head, self.size = running_head, (width, height)
        self.new_page()

    def new_page(self, left=LEFT):
        self.page = self.document.new_page(width=self.size[0], height=self.size[1])
        self.left, self.y = left, TOP
        self.write(LEFT, 45, self.running_head)
        self.write(self.size[0] / 2, self.size[1] - 30, str(self.document.page_count))
        return self

    def write(self, x, y, text, size=SIZE, bold=False, **options):
        if text:
            writer = pymupdf.TextWriter(self.page.rect)
            writer.append((x, y), text, font=_font(text, bold), fontsize=size)
            writer.write_text(self.page, **options)

    def lines(self, *texts, bold=False):
        for text in texts:
            self.write(self.left, self.y + SIZE, text, bold=bold)
            self.y += 2 * SIZE
        return self

    def heading(self, text):
        return self.lines(text, bold=True)

    def table(self, rows, widths=None, sides=True, dashes=None):
        """Each row is a string of cells parted by "|". "<" joins a cell to its left, and "^" to the one above."""
        cells = [row.split("|") for row in rows]
        xs = self._edges(widths or [150] + [325 / (len(cells[0]) - 1)] * (len(cells[0]) - 1))
        for row in cells:
            bottom = self.y + LEADING * max(text.count("\n") + 1 for text in row) + 6
            for column, text in enumerate(row):
                if text != "^":
                    self.rule(xs[column], self.y, xs[column + 1], self.y, dashes)
                if text != "<" and (column or sides):
                    self.rule(xs[column], self.y, xs[column], bottom, dashes)
                if text not in ("<", "^"):
                    self._fill(text, xs[column], xs[column + 1])
            if sides:
                self.rule(xs[-1], self.y, xs[-1], bottom, dashes)
            self.y = bottom
        self.rule(xs[0], self.y, xs[-1], self.y, dashes)
        self.y += SIZE
        return self

    def borderless(self, rows, widths=None):
        """A row of "-" is a rule under the figures."""
        count = max(row.count("|") for row in rows)
        xs = self._edges(widths or [235] + [240 / count] * count)
        for row in rows:
            if row == "-":
                self.rule(xs[1], self.y + 3, xs[-1], self.y + 3)
                self.y += 3
                continue
            for column, text in enumerate(row.split("|")):
                self._fill(text, xs[column], xs[column + 1], right=column > 0)
            self.y += LEADING + 2
        self.y += 2 * SIZE
        return self

    def rule(self, x0, y0, x1, y1, dashes=None):
        self.page.draw_line((x0, y0), (x1, y1), width=0.5, dashes=dashes)

    def _edges(self, widths):
        return [self.left + sum(widths[:count]) for count in range(len(widths) + 1)]

    def _fill(self, text, x0, x1, right=False):
        for index, line in enumerate(text.split("\n")):
            shown = line.lstrip(" ")
            is_figure = bool(shown) and not shown.strip("0123456789,.-()%$") and x0 > self.left
            width = _font(shown).text_length(shown, SIZE)
            x = x1 - PADDING - width if right or is_figure else x0 + PADDING + (len(line) - len(shown)) * SIZE
            self.write(x, self.y + LEADING * (index + 1), shown)

    def save(self, folder, **options):
        self.document.subset_fonts()
        self.document.save(folder / "report.pdf", garbage=3, deflate=True, **options)
        return folder / "report.pdf"


class Paper:
    """One page of lines whose cells are set at tab stops, read back without a file."""

    def __init__(self, width=595, height=842):
        self.document = pymupdf.open()
        self.page = self.document.new_page(width=width, height=height)

    def lines(self, top, stops, text, step=13, bold=False):
        """Cells are parted by "|". A stop is a left edge, or, if negative, a right edge. "---" draws a rule."""
        writer = pymupdf.TextWriter(self.page.rect)
        y = top
        for line in text.strip("\n").split("\n"):
            if line.strip() == "---":
                self.rule(y - step + 3, abs(stops[1]) - 45, abs(stops[-1]))
                continue
            for stop, cell in zip(stops, line.split("|"), strict=False):
                if cell.strip():
                    font = CHINESE if max(cell) >= "\u2e80" else BOLD if bold else LATIN
                    writer.append((stop if stop > 0 else -stop - font.text_length(cell, SIZE), y), cell, font, SIZE)
            y += step
        writer.write_text(self.page)
        return self

    def rule(self, y, x0, x1):
        self.page.draw_line((x0, y), (x1, y), width=0.5)
        return self

    def shade(self, x0, y0, x1, y1):
        self.page.draw_rect((x0, y0, x1, y1), color=None, fill=(0.85, 0.9, 1), overlay=False)
        return self

    def read(self):
        return read_text_layer(read_visible(self.page))[0]


def _font(text, bold=False):
    return CHINESE if not text.isascii() and max(text) > "\u2100" else BOLD if bold else LATIN


def notes(*headings, running_head=""):
    """A mainland annual report for 2024, open at its notes."""
    report = Report(running_head).lines("青禾农机股份有限公司", "2024 年年度报告", "股票代码：609999")
    report.new_page().lines("合并资产负债表", "单位：元 币种：人民币")
    report.table(["项目|期末余额|期初余额", "货币资金|11.10|22.20"])
    return report.new_page().lines("七、合并财务报表项目注释", *headings)


def lay_out(path):
    return stages.find_regions("r", stages.parse(path))


def profile_of(path, overrides=None):
    document = lay_out(path)
    return stages.read_profile(document, stages.structure_tables(document), overrides or Overrides())


def extract(path, period_end: date | None = None, *, prose=False):
    """The facts and sums of a report's tables, and of its sentences if asked for."""
    document = lay_out(path)
    tables = stages.structure_tables(document)
    profile = stages.read_profile(document, tables, Overrides(period_end=period_end))
    hidden = stages.find_hidden_tables(document, tables, profile) if prose else []
    return stages.normalize(document, profile, tables + hidden, path, None)
