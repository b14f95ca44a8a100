import math
import subprocess
import sys

import numpy as np
import pymupdf
import pytest
import scanning
from scanning import note_page, printed, saved, scan_of, scanned_page, texts, write

from finnote_pipeline.pages.ocr import cache
from finnote_pipeline.pages.ocr.recognizer import Guess, Recognition
from finnote_pipeline.pages.ocr.rules import find_rules
from finnote_pipeline.pages.ocr.sheet import InkSheet
from finnote_pipeline.pages.report import parse_report
from finnote_pipeline.tables.cells import is_superscript


def read(page, folder):
    (first,) = parse_report(saved(page, folder)).pages
    return first


def centre(page, text):
    x0, y0, x1, y1 = page.frame.map(next(span.box for span in page.spans if span.text == text))
    return (x0 + x1) / 2, (y0 + y1) / 2


@pytest.mark.parametrize(("skew", "turn"), [(1.1, 0), (-3, 90), (0.4, 180), (0, 270)])
def test_a_scan_at_any_angle_gives_the_text_rules_and_places_of_its_page(tmp_path, skew, turn):
    original = read(note_page(), tmp_path)
    scanned = scanned_page(scan_of(note_page(), skew, turn))
    page = read(scanned, tmp_path)
    assert texts(page) == printed()
    assert (page.origin, len(page.horizontals), len(page.verticals)) == ("ocr", 7, 4)
    assert all(span.confidence < 1 and len(span.edges) == len(span.text) + 1 for span in page.spans)
    from_middle = pymupdf.Point(centre(original, "3,106,073.69")) - (595 / 2, 842 / 2)
    expected = from_middle * pymupdf.Matrix(-skew - turn) + scanned.rect.br / 2
    assert math.dist(centre(page, "3,106,073.69"), expected) < 2


def test_dotted_rules_are_recovered(tmp_path):
    page = read(scanned_page(scan_of(note_page(dashes="[0.8 1.2] 0"), 0.7)), tmp_path)
    assert (len(page.horizontals), len(page.verticals)) == (7, 4)
    assert texts(page) == printed()


def test_a_red_seal_goes_and_red_print_stays(tmp_path):
    page = note_page()
    page.draw_circle((330, 240), 52, color=(0.9, 0.15, 0.2), width=3, stroke_opacity=0.7, overlay=False)
    write(page, 295, 232, "财务专用章", (0.95, 0.3, 0.3), overlay=False)
    write(page, 70, 400, "(2,750.00)", (0.9, 0, 0))
    assert texts(read(scanned_page(scan_of(page)), tmp_path)) == sorted([*printed(), "(2,750.00)"])


def test_a_column_of_red_amounts_is_no_seal(tmp_path):
    page, amounts = note_page(), ["(2,750.00)", "(1,310.25)", "(4,086.50)", "(9,472.75)"]
    for line, amount in enumerate(amounts):
        write(page, 70, 400 + 11 * line, amount, (0.9, 0, 0))
    assert texts(read(scanned_page(scan_of(page)), tmp_path)) == sorted([*printed(), *amounts])


def test_light_print_on_a_dark_band_is_read(tmp_path):
    page = note_page()
    page.draw_rect((70, 400, 530, 422), color=None, fill=(0.1, 0.2, 0.45))
    write(page, 80, 415, "存货跌价准备", (1, 1, 1))
    assert "存货跌价准备" in texts(read(scanned_page(scan_of(page)), tmp_path))


def test_a_black_header_over_a_grey_column_is_read(tmp_path):
    page = pymupdf.open().new_page()
    page.draw_rect((400, 230, 460, 500), color=None, fill=(0.7, 0.7, 0.7))
    page.draw_rect((400, 200, 530, 230), color=None, fill=(0.05, 0.05, 0.05))
    for x, year in ((420, "2024"), (490, "2023")):
        page.insert_text((x, 219), year, fontsize=10, color=(1, 1, 1))
    for index in range(6):
        page.insert_text((70, 250 + 16 * index), "Other operating income", fontsize=10)
    assert {"2024", "2023"} <= set(texts(read(scanned_page(scan_of(page, 0.3)), tmp_path)))


def test_brackets_that_stand_far_from_their_amounts_are_read(tmp_path):
    page = pymupdf.open().new_page()
    for index, amount in enumerate(["2,077)", "97,579)", "49)", "106,729)"]):
        page.insert_text((70, 300 + 16 * index), "Allowance for losses", fontsize=9)
        for left in (300, 370):
            page.insert_text((left, 300 + 16 * index), "(", fontsize=9, fontname="tiro")
            x = left + 65 - pymupdf.get_text_length(amount, "tiro", 9)
            page.insert_text((x, 300 + 16 * index), amount, fontsize=9, fontname="tiro")
    assert texts(read(scanned_page(scan_of(page, 0.3)), tmp_path)).count("(") == 8


def test_thousands_of_pounds_that_are_read_upside_down_are_read_again(tmp_path, monkeypatch):
    def unsure_which_way_up(self, box, lens):
        reading = recognize(self, box, lens)
        is_turned = reading.text.endswith("000") and not lens.cue
        return Recognition([Guess(mark, box[0], 0.6) for mark in "000,3"]) if is_turned else reading

    recognize = InkSheet._recognize
    monkeypatch.setattr(InkSheet, "_recognize", unsure_which_way_up)
    page = pymupdf.open().new_page()
    for index, text in enumerate(["£'000", *["Other operating income"] * 6]):
        page.insert_text((70, 250 + 16 * index), text, fontsize=10)
    assert {"£'000", "£’000"} & set(texts(read(scanned_page(scan_of(page)), tmp_path)))


def test_traditional_chinese_is_read(tmp_path):
    rows = [
        ("項目", "人民幣千元", "附註"),
        ("年內虧損", "1,204", "7"),
        ("銀行貸款", "3,560", "8"),
        ("資產總值", "615", "9"),
    ]
    page = read(scanned_page(scan_of(note_page(rows))), tmp_path)
    assert {"人民幣千元", "年內虧損", "銀行貸款"} <= set(texts(page))


@pytest.mark.parametrize("font", ["tiro", "helv"])
def test_currency_signs_and_a_dash_between_years_are_read(tmp_path, font):
    lines = ["£", "£'000", "€m", "¥1,250 million", "Fees were £54,612 (2023 - 20%)", "1"]
    page = pymupdf.open().new_page()
    writer = pymupdf.TextWriter(page.rect)
    for index, line in enumerate(lines):
        writer.append((100, 100 + 24 * index), line, pymupdf.Font(font), 10)
    writer.write_text(page)
    assert [span.text.replace("’", "'") for span in read(scanned_page(scan_of(page)), tmp_path).spans] == lines


def test_a_pen_mark_between_columns_is_no_dash(tmp_path):
    page = note_page()
    for x0, y0, x1, y1 in ((200, 600, 204, 600.7), (400, 616.3, 404, 617)):
        page.draw_rect((x0, y0, x1, y1), fill=(0, 0, 0), color=None)
    for y, label in ((604, "借款"), (620, "票据")):
        write(page, 70, y, label)
    write(page, 375, 604, "6,250")
    spans = read(scanned_page(scan_of(page)), tmp_path).spans
    assert [span.text for span in spans if span.y0 > 550] == ["借款", "6,250", "票据", "-"]


def test_another_model_does_not_use_the_cache(tmp_path, recognitions, monkeypatch):
    path = saved(scanned_page(scan_of(note_page())), tmp_path)
    parse_report(path, tmp_path / "cache")
    once = len(recognitions)
    parse_report(path, tmp_path / "cache")
    monkeypatch.setattr(cache, "models_digest", lambda: "another")
    parse_report(path, tmp_path / "cache")
    assert len(recognitions) == 2 * once > 0


@pytest.mark.parametrize("name", ["scan.png", "scan.jpg", "scan.tiff"])
def test_image_files_are_read_whatever_resolution_they_state(tmp_path, name):
    image = scan_of(note_page(), 0.5).convert("L")
    is_tiff = name.endswith("tiff")
    image.save(tmp_path / name, **({"save_all": True, "append_images": [image], "dpi": (170, 170)} if is_tiff else {}))
    assert [texts(page) for page in parse_report(tmp_path / name).pages] == [printed()] * (2 if is_tiff else 1)


def test_an_interrupted_scan_resumes_and_a_rerun_costs_no_ocr(tmp_path, recognitions):
    document = pymupdf.open()
    for rows in (scanning.ROWS, scanning.ROWS[:4]):
        page = scanned_page(scan_of(note_page(rows)), document)
    path, shown = saved(page, tmp_path), []

    def interrupt(done, total):
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parse_report(path, tmp_path / "ocr", interrupt)
    assert list((tmp_path / "ocr").iterdir())
    first = parse_report(path, tmp_path / "ocr", lambda done, total: shown.append((done, total)))
    assert sorted(set(shown)) == [(0, 2), (1, 2), (2, 2)]
    recognitions.clear()
    assert parse_report(path, tmp_path / "ocr") == first
    assert not recognitions


def test_a_missing_system_library_is_named_and_only_scans_need_it(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    document = note_page().parent
    document.save(tmp_path / "text.pdf")
    saved(scanned_page(scan_of(document[0])), tmp_path)
    script = (
        "from pathlib import Path; from finnote_pipeline.pages.report import parse_report\n"
        "print(len(parse_report(Path('text.pdf')).pages)); parse_report(Path('report.pdf'))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "1\n"
    assert "FinnoteError" in run.stderr and "apt install libgl1" in run.stderr


def test_bold_print_a_pale_title_and_a_footnote_mark_keep_their_looks(tmp_path):
    page = pymupdf.open().new_page()
    page.insert_text((70, 100), "Company balance sheet", fontsize=16, color=(0.7, 0.7, 0.7))
    for index, label in enumerate(["In millions", "Inventories", "Trade receivables", "Cash at bank", "Total assets"]):
        font = "hebo" if label.startswith("Total") else "helv"
        page.insert_text((70, 140 + 16 * index), label, fontsize=9, fontname=font)
        page.insert_text((300, 140 + 16 * index), f"{index + 1}2,450", fontsize=9, fontname=font)
    page.insert_text((400, 140), "2023", fontsize=9)
    page.insert_text((420.5, 136.5), "2", fontsize=5.5)
    spans = {span.text: span for span in read(scanned_page(scan_of(page, 0.5)), tmp_path).spans}
    assert "Company balance sheet" in spans
    assert [text for text, span in spans.items() if span.bold] == ["Total assets", "52,450"]
    assert is_superscript(spans["2"], spans["2023"])


@pytest.mark.parametrize("x", [574, 550])
def test_a_sideways_tab_at_the_edge_and_umlauts_leave_no_stray_marks(tmp_path, x):
    page = pymupdf.open().new_page()
    for index, place in enumerate(["Kairo, Ägypten", "Graz, Österreich", "Berlin, Deutschland"] * 3):
        page.insert_text((70, 300 + 14 * index), place, fontsize=9)
        page.insert_text((500, 300 + 14 * index), "12,450", fontsize=9)
    page.insert_text((x, 250), "Financial statements and other information", fontsize=9, fontname="hebo", rotate=270)
    assert [text for text in texts(read(scanned_page(scan_of(page, 0.3)), tmp_path)) if len(text) < 3] == []


def test_a_continued_mark_stays_with_its_title(tmp_path):
    page = note_page()
    write(page, 70, 400, "财务报表附注")
    write(page, 136, 400, "（续）")
    assert "财务报表附注（续）" in texts(read(scanned_page(scan_of(page)), tmp_path))


def test_stems_that_line_up_between_close_rules_are_not_a_rule():
    ink = np.zeros((200, 600), np.uint8)
    ink[[50, 80, 110], 20:580] = 1
    ink[50:111, [20, 200, 579]] = 1
    for top in (55, 85):
        ink[top : top + 20, [396, 400, 404]] = 1
    grey = 255 - 255 * ink
    grey[50:111, 400] = grey[50:111, 400].clip(max=200)  # blur joins the stems
    _, verticals, _ = find_rules(grey, ink, 14)
    assert [int(rule.at) for rule in verticals] == [20, 200, 579]


def test_a_list_of_years_keeps_its_spaces_and_an_amount_gets_none(tmp_path):
    page = pymupdf.open().new_page()
    for index, text in enumerate(["Paid for 2020, 2021, and 2022", "Inventories of 12,020,202", "Cash at bank"] * 3):
        page.insert_text((70, 300 + 14 * index), text, fontsize=9, fontname="tiro")
    lines = " ".join(span.text for span in read(scanned_page(scan_of(page)), tmp_path).spans)
    assert (lines.count("2020, 2021, and"), lines.count("12,020,202")) == (3, 3)


def test_a_cent_sign_is_told_from_a_dollar_sign(tmp_path):
    page = pymupdf.open().new_page()
    for index, text in enumerate(["Earnings per share", "¢", "(0.654)", "Dividends paid", "$", "1,204"]):
        page.insert_text((100, 100 + 24 * index), text, fontsize=10, fontname="helv")
    assert [span.text for span in read(scanned_page(scan_of(page)), tmp_path).spans if len(span.text) == 1] == [
        "¢",
        "$",
    ]
