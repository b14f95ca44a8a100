"""Draw a page from lines of text whose cells are set at tab stops, and read it back."""

import pymupdf

from finnote_pipeline.pages.text_layer import read_text_layer

SIZE = 9
LATIN, CHINESE = pymupdf.Font("helv"), pymupdf.Font("china-s")


class Paper:
    def __init__(self, width=595, height=842):
        self.document = pymupdf.open()
        self.page = self.document.new_page(width=width, height=height)

    def lines(self, top, stops, text, step=13):
        """Cells are parted by "|". A stop is a left edge, or, if negative, a right edge. "---" draws a rule."""
        writer = pymupdf.TextWriter(self.page.rect)
        y = top
        for line in text.strip("\n").split("\n"):
            if line.strip() == "---":
                self.rule(y - step + 3, abs(stops[1]) - 45, abs(stops[-1]))
                continue
            for stop, cell in zip(stops, line.split("|"), strict=False):
                if cell.strip():
                    font = LATIN if max(cell) < "\u2e80" else CHINESE
                    writer.append((stop if stop > 0 else -stop - font.text_length(cell, SIZE), y), cell, font, SIZE)
            y += step
        writer.write_text(self.page)
        return self

    def rule(self, y, x0, x1):
        self.page.draw_line((x0, y), (x1, y), width=0.5)
        return self

    def read(self):
        return read_text_layer(self.page, self.page.get_texttrace(), self.page.get_cdrawings())[0]
