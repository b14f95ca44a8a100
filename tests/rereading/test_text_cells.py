import pytest
from drawing import extract, notes

from finnote_pipeline.pages import second_reader


def payables(first="", total="3,304.50"):
    """The report, and the baseline of its first amount."""
    report = notes("1、应付账款")
    y = report.y + 30
    return report.table(["项目|期末余额", f"货款|{first}", "运费|2,200.25", "租金|100.00", f"合计|{total}"]), y


def spaced_out(report, y):
    """1,004.25 with a gap after the comma and one inside the group, as justified text has."""
    for x, piece in ((490, "1,0"), (504.6, "04.25")):
        report.write(x, y, piece)


def goods(report, folder):
    return next(fact for fact in extract(report.save(folder)).facts if fact.row_path == ("货款",))


@pytest.mark.parametrize("layout", ["plain", "rotated", "cropped"])
def test_an_amount_with_a_stray_gap_is_mended(tmp_path, layout):
    report, y = payables()
    spaced_out(report, y)
    if layout == "rotated":
        report.page.set_rotation(90)
    if layout == "cropped":
        report.page.set_cropbox((20, 10, 580, 830))
    fact = goods(report, tmp_path)
    assert (str(fact.value), fact.doubt) == ("1004.25", "")
    assert "first read as '1,0 04.25'" in fact.evidence


def test_a_reading_that_no_sum_bears_out_is_not_used(tmp_path):
    report, y = payables(total="3,904.50")
    spaced_out(report, y)
    assert goods(report, tmp_path).value is None


def test_a_covered_digit_is_not_brought_back(tmp_path):
    report, y = payables("11,004.25", total="13,304.50")
    report.page.draw_rect((480, y - 9, 495, y + 3), fill=(1, 1, 1), color=None)
    assert goods(report, tmp_path).raw_text == "1,004.25"


def test_an_amount_in_a_layer_that_is_switched_off_is_not_brought_back(tmp_path):
    report, y = payables("1,004.25", total="13,304.50")
    report.write(490, y, "1", oc=report.document.add_ocg("Draft", on=False))
    assert goods(report, tmp_path).raw_text == "1,004.25"


def test_a_sound_table_is_read_once(tmp_path, monkeypatch):
    monkeypatch.delattr(second_reader, "read_cells")
    assert goods(payables("1,004.25")[0], tmp_path).evidence == ""
