import pymupdf
import pytest
from drawing import Report, extract, notes

from finnote_pipeline.demo import draw_report
from finnote_pipeline.model.page import Span
from finnote_pipeline.pages import report as reading
from finnote_pipeline.pages.ligatures import spell_out
from finnote_pipeline.pipeline import stages

ROWS = ["项目|期末余额|期初余额", "货款|1,100.00|1,200.00"]


def texts(path):
    return [span.text for span in stages.parse(path).pages[0].spans]


def test_a_long_report_keeps_each_position_once_and_reads_the_same(tmp_path, monkeypatch):
    path = draw_report(tmp_path / "demo.pdf")
    short = stages.parse(path)
    monkeypatch.setattr(reading, "_PAGES_BETWEEN_PURGES", 3)
    long = stages.parse(path)
    edges = [edge for page in long.pages[:2] for span in page.spans for edge in span.edges]
    assert long == short and len(set(map(id, edges))) == len(set(edges)) < len(edges)


def test_fake_bold_is_read_once_and_as_bold(tmp_path):
    report = Report()
    report.write(100, 200, "合计 1,100.00")
    report.write(100.3, 200, "合计 1,100.00")
    report.write(100, 300, "小计", render_mode=2)
    spans = stages.parse(report.save(tmp_path)).pages[0].spans
    assert [(span.text, span.bold) for span in spans[:2]] == [("合计 1,100.00", True), ("小计", True)]


def test_a_figure_whose_digits_are_each_painted_twice_is_read_once(tmp_path):
    report, font = Report(), pymupdf.Font("helv")
    writer, x = pymupdf.TextWriter(report.page.rect), 100
    for digit in "1,100":
        for shift in (0, 0.3):
            writer.append((x + shift, 200), digit, font=font, fontsize=10)
        x += font.text_length(digit, 10)
    writer.write_text(report.page)
    span = stages.parse(report.save(tmp_path)).pages[0].spans[0]
    assert (span.text, span.bold) == ("1,100", True)


def test_watermarks_and_unseen_text_are_dropped(tmp_path):
    report = Report().lines("Revenue")
    report.write(100, 400, "DRAFT", size=60, color=(0.85, 0.85, 0.85))
    report.write(100, 500, "COPY", morph=(pymupdf.Point(100, 500), pymupdf.Matrix(40)))
    report.write(100, 600, "9,999", color=(1, 1, 1))
    report.page.draw_rect((90, 690, 200, 705), fill=(0, 0, 0.5), color=None)
    report.write(100, 700, "On blue", color=(1, 1, 1))
    assert texts(report.save(tmp_path)) == ["Revenue", "On blue", "1"]


def test_white_strokes_and_shading_make_no_cells(tmp_path):
    report = notes("1、应付账款")
    top = report.y
    report.page.draw_rect((60, top, 535, top + 16), fill=(0.85, 0.85, 0.85), color=None)
    report.page.draw_rect((60, top + 8, 535, top + 10), fill=(0.85, 0.85, 0.85), color=None)
    report.table(ROWS)
    report.page.draw_line((345, top + 18), (345, top + 36), color=(1, 1, 1))
    table = extract(report.save(tmp_path)).tables[-1]
    assert (table.row_count, table.column_count) == (2, 3)


def test_rules_of_separate_dots_are_joined(tmp_path):
    report = Report()
    for x in range(100, 200):
        report.page.draw_rect((2 * x, 300, 2 * x + 0.7, 300.7), fill=(0, 0, 0), color=None)
    [rule] = stages.parse(report.save(tmp_path)).pages[0].horizontals
    assert (round(rule.start), round(rule.end)) == (200, 399)


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_boxes_are_where_a_viewer_shows_a_rotated_page(tmp_path, rotation):
    report = notes("1、应付账款").table(ROWS)
    report.page.set_rotation(rotation)
    [printed] = report.page.search_for("1,100.00")
    shown = printed * report.page.rotation_matrix
    fact = extract(report.save(tmp_path)).facts[-2]
    assert (fact.raw_text, fact.row_path, fact.column_path) == ("1,100.00", ("货款",), ("期末余额",))
    assert pymupdf.Rect(fact.box).contains((shown.tl + shown.br) / 2)


def test_a_table_set_sideways_on_an_upright_page(tmp_path):
    sideways = Report(width=842, height=595).table(ROWS)
    report = notes("1、应付账款").new_page()
    report.page.show_pdf_page(report.page.rect, sideways.document, 0, rotate=90)
    fact = extract(report.save(tmp_path)).facts[-1]
    [printed] = pymupdf.open(tmp_path / "report.pdf")[-1].search_for("1,200.00")
    assert fact.column_path == ("期初余额",)
    assert pymupdf.Rect(fact.box).contains((printed.tl + printed.br) / 2)


def test_a_file_encrypted_without_a_user_password_is_read(tmp_path):
    path = Report().lines("Revenue").save(tmp_path, encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="x", permissions=0)
    assert texts(path) == ["Revenue", "1"]


@pytest.mark.parametrize("names_only_the_f", [False, True])
def test_a_ligature_is_spelt_out(tmp_path, names_only_the_f):
    report = Report().lines("Cash \ufb02ow", "Operating pro\ufb01t", "Hens and other fowl")
    if names_only_the_f:
        document, font = report.document, report.page.get_fonts()[0][0]
        names = int(document.xref_get_key(font, "ToUnicode")[1].split()[0])
        clipped = document.xref_stream(names).replace(b"<006d> <006e> <fb01>", b"<006d> <006e> [<0066> <0066>]")
        assert clipped != document.xref_stream(names)
        document.update_stream(names, clipped)
    assert texts(report.save(tmp_path))[:3] == ["Cash flow", "Operating profit", "Hens and other fowl"]


def test_a_radical_is_written_as_the_character_that_it_stands_for():
    span = Span("\u2f08\u2ea0币\u2ed3期借款", 0, 0, 63, 9, [9.0 * at for at in range(8)], 9)
    spell_out([span])
    assert span.text == "人民币长期借款"
