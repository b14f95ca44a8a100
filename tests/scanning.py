"""A made-up note as a text page, and the ways in which it can turn into pixels."""

import io

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

ROWS = [
    ("项目", "期末余额", "期初余额"),
    ("原材料", "1,204,518.36", "987,402.11"),
    ("库存商品", "3,560,077.90", "-"),
    ("周转材料", "-48,213.05", "7"),
    ("发出商品", "615,930.42", "2,118,664.58"),
    ("合计", "5,332,313.63", "3,106,073.69"),
]
CAPTIONS = ["青岚机电股份有限公司2024年年度报告", "七、合并财务报表项目注释", "9、存货", "单位：元"]
COLUMN_EDGES = 70, 230, 380, 530
TOP, ROW_HEIGHT, SIZE = 190, 22, 10.5
TABLE_AREA = pymupdf.Rect(60, TOP - 8, 540, TOP + len(ROWS) * ROW_HEIGHT + 8)
FONT = pymupdf.Font("china-s")


def write(page, x, y, text, colour=(0, 0, 0), **options):
    writer = pymupdf.TextWriter(page.rect)
    writer.append((x, y), text, font=FONT, fontsize=SIZE)
    writer.write_text(page, color=colour, **options)


def placed(rows=ROWS):
    """The left end of the baseline of each text, and the text."""
    for index, caption in enumerate(CAPTIONS):
        yield 70, 90 + 28 * index, caption
    for index, row in enumerate(rows):
        y = TOP + index * ROW_HEIGHT + 15
        yield COLUMN_EDGES[0] + 5, y, row[0]
        for right, text in zip(COLUMN_EDGES[2:], row[1:], strict=True):
            yield right - 5 - FONT.text_length(text, SIZE), y, text


def note_page(rows=ROWS, dashes=None):
    page = pymupdf.open().new_page()
    for x, y, text in placed(rows):
        write(page, x, y, text)
    bottom = TOP + len(rows) * ROW_HEIGHT
    for y in range(TOP, bottom + 1, ROW_HEIGHT):
        page.draw_line((COLUMN_EDGES[0], y), (COLUMN_EDGES[-1], y), width=0.5, dashes=dashes)
    for x in COLUMN_EDGES:
        page.draw_line((x, TOP), (x, bottom), width=0.5, dashes=dashes)
    return page


def scan_of(page, skew=0.0, turn=0, clip=None):
    """A blurred, noisy picture of the page, turned anticlockwise."""
    pixmap = page.get_pixmap(dpi=170, clip=clip)
    image = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    image = image.rotate(skew, Image.Resampling.BICUBIC, fillcolor="white").rotate(turn, expand=True)
    noise = np.random.default_rng(1).normal(-10, 5, (image.height, image.width, 1))
    noisy = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5))) + noise
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def paste(page, image, area=None):
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=70)
    page.insert_image(area or page.rect, stream=jpeg.getvalue(), keep_proportion=False)
    return page


def scanned_page(image, document=None):
    document = pymupdf.open() if document is None else document
    width, height = sorted((595, 842), reverse=image.width > image.height)
    return paste(document.new_page(width=width, height=height), image)


def saved(page, folder):
    page.parent.save(folder / "report.pdf", deflate=True)
    return folder / "report.pdf"


def texts(page):
    return sorted(span.text.replace(" ", "").replace(":", "：") for span in page.spans)


def printed(rows=ROWS):
    return sorted(text for _, _, text in placed(rows))
