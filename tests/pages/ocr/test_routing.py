import numpy as np
import pymupdf
import pytest
from PIL import Image
from scanning import (
    CAPTIONS,
    ROWS,
    TABLE_AREA,
    note_page,
    paste,
    placed,
    printed,
    saved,
    scan_of,
    scanned_page,
    texts,
    write,
)

from finnote_pipeline.pages.report import parse_report

SENTENCE = "本公司存货按照成本与可变现净值孰低计量，发出时采用月末一次加权平均法。"


def page_of_text(document):
    page = document.new_page()
    for y in range(400, 520, 20):
        write(page, 70, y, SENTENCE)
    return page


def photograph():
    blotches = np.random.default_rng(2).integers(0, 255, (30, 22, 3), dtype=np.uint8)
    return Image.fromarray(blotches).resize((880, 1200), Image.Resampling.BICUBIC)


def test_photographs_covers_and_page_backgrounds_cost_no_ocr(tmp_path, recognitions):
    cover = pymupdf.open().new_page()
    for index, line in enumerate(CAPTIONS):
        write(cover, 200, 300 + 30 * index, line)
    document = pymupdf.open()
    scanned_page(scan_of(cover), document)
    scanned_page(photograph(), document)
    paste(page_of_text(document), photograph(), TABLE_AREA)
    page = paste(document.new_page(), Image.new("RGB", (600, 800), "ivory"))
    for y in range(400, 520, 20):
        write(page, 70, y, SENTENCE)
    report = parse_report(saved(page, tmp_path))
    assert not recognitions
    assert [len(page.spans) for page in report.pages] == [0, 0, 6, 6]


def test_a_pasted_chart_costs_no_ocr_though_its_axes_line_up_like_columns(tmp_path, recognitions):
    chart = pymupdf.open().new_page()
    for step in range(6):
        write(chart, 70, 200 + 22 * step, f"{6 - step},000.00")
        write(chart, 470, 200 + 22 * step, f"{6 - step}0,000.00")
        chart.draw_rect((150 + 50 * step, 280 - 15 * step, 180 + 50 * step, 320), color=None, fill=(0.3, 0.5, 0.7))
    page = paste(page_of_text(pymupdf.open()), scan_of(chart, clip=TABLE_AREA), TABLE_AREA)
    assert texts(parse_report(saved(page, tmp_path)).pages[0]) == [SENTENCE] * 6
    assert not recognitions


def test_a_pasted_table_takes_its_place_among_the_exact_text(tmp_path):
    page = paste(page_of_text(pymupdf.open()), scan_of(note_page(), clip=TABLE_AREA), TABLE_AREA)
    (read,) = parse_report(saved(page, tmp_path)).pages
    assert texts(read) == sorted([text for row in ROWS for text in row] + [SENTENCE] * 6)
    assert [span.confidence == 1 for span in read.spans] == [False] * 18 + [True] * 6
    total = next(span for span in read.spans if span.text == "3,106,073.69")
    assert total.x1 == pytest.approx(525, abs=1.5)
    assert len(read.verticals) == 4


def test_text_that_was_turned_into_curves_is_read(tmp_path):
    rows = ROWS[:-1] + ROWS[1:] * 3
    outlined = pymupdf.open("pdf", pymupdf.open("svg", note_page(rows).get_svg_image().encode()).convert_to_pdf())
    assert not outlined[0].get_text()
    assert texts(parse_report(saved(outlined[0], tmp_path)).pages[0]) == printed(rows)


@pytest.mark.parametrize("hidden", [{"render_mode": 3}, {"overlay": False}], ids=["invisible", "under the image"])
def test_another_programs_good_ocr_layer_is_used_once(tmp_path, recognitions, hidden):
    rows = ROWS[:-1] + ROWS[1:] * 3
    page = scanned_page(scan_of(note_page(rows)))
    for x, y, text in placed(rows):
        write(page, x, y, text, **hidden)
    (read,) = parse_report(saved(page, tmp_path)).pages
    assert texts(read) == printed(rows)
    assert all(span.confidence < 1 for span in read.spans)
    assert len(recognitions) < 0.75 * len(read.spans)  # the amounts, and a sample of the words


def test_an_amount_that_was_patched_after_the_ocr_layer_is_read_as_it_shows(tmp_path):
    rows = ROWS[:-1] + ROWS[1:] * 3
    page = scanned_page(scan_of(note_page(rows)))
    for x, y, text in placed(rows):
        write(page, x, y, "4" if text == "7" else text, render_mode=3)
    assert texts(parse_report(saved(page, tmp_path)).pages[0]) == printed(rows)


def test_another_programs_bad_ocr_layer_is_not_believed(tmp_path):
    page = scanned_page(scan_of(note_page()))
    for x, y, text in placed():
        write(page, x, y, text.replace("材料", "村科").replace("余额", "佘颌"), render_mode=3)
    assert texts(parse_report(saved(page, tmp_path)).pages[0]) == printed()


def test_a_page_of_absurd_pixel_size_is_refused_and_the_rest_is_read(tmp_path):
    document = pymupdf.open()
    page = scanned_page(Image.new("L", (8, 11)), document)
    for side in ("Width", "Height"):
        document.xref_set_key(page.get_images()[0][0], side, "60000")
    report = parse_report(saved(page_of_text(document), tmp_path))
    assert [(page.number, "60000 by 60000 pixels" in page.reason) for page in report.unread] == [(1, True)]
    assert len(report.pages[1].spans) == 6
