"""Tables that print no unit line of their own, and words near them that only look like one."""

from decimal import Decimal

import pytest
from accounts import accounts, read
from drawing import Report, notes

from finnote_pipeline.meaning.units.declared import GUESSED


def mainland_notes(running_head=""):
    """Statements in yuan, with lines enough to give the company's size."""
    report = Report(running_head).lines("青禾农机股份有限公司", "2024 年年度报告", "股票代码：609999")
    lines = [
        f"项目{name}|{at + 11},204,310.25|{at + 10},118,402.75" for at, name in enumerate("甲乙丙丁戊己庚辛壬癸" * 2)
    ]
    report.new_page().heading("合并资产负债表").lines("单位：元")
    report.table(["项目|期末余额|期初余额", "货币资金|904,310,118.25|811,402,310.75", *lines])
    return report.new_page().heading("七、合并财务报表项目注释")


def test_an_amount_that_wraps_before_its_scale_declares_no_unit(tmp_path):
    report = accounts().lines("The group has sold dollars forward for US$40.2 billion (2023: US$27.3", "billion).")
    report.borderless(["|2024|2023", "Derivative assets|67|1,192", "Derivative liabilities|1,072|63"])
    assert read(report, tmp_path)["1,192"].value == 1_192_000_000


def test_a_footnote_gives_its_scale_to_the_columns_that_bear_its_mark(tmp_path):
    rows = ["|Number of shares (a)|Intrinsic value (a)|Expense", "Granted|2,151|9,507|41", "Vested|1,982|7,993|12"]
    facts = read(accounts().borderless(rows).lines("(a) In thousands. Awards are shown at target."), tmp_path)
    assert [facts[text].value for text in ("2,151", "9,507", "41")] == [2_151_000, 9_507_000, 41_000_000]


@pytest.mark.parametrize(("fee", "source"), [("180.00", GUESSED), ("9,180,000", "statements")])
def test_small_figures_among_tables_in_ten_thousands_are_not_taken_for_yuan(tmp_path, fee, source):
    report = mainland_notes().heading("1、关联方交易").heading("（1）利息收入").lines("单位：万元")
    report.table(["关联方|本年发生额|上年发生额", "青禾财务公司|2,799.49|1,764.65"])
    report.heading("（2）研究经费").table(["关联方|本年发生额|上年发生额", f"青禾研究所|{fee}|225.00"])
    assert read(report, tmp_path)[fee].basis.scale == source


def test_figures_with_cents_take_the_scale_that_another_table_prints_them_in(tmp_path):
    report = mainland_notes().heading("1、母公司情况").lines("单位：万元")
    report.table(["母公司|注册资本", "青禾集团|323,223.15"]).heading("2、控股股东")
    report.table(["控股股东|年初余额|本年增加|年末余额", "青禾集团|150,000.00|173,223.15|323,223.15"])
    assert read(report, tmp_path)["173,223.15"].value == 1_732_231_500


def test_an_earlier_table_s_thousands_make_nothing_larger_than_the_company(tmp_path):
    report = mainland_notes().heading("1、市场风险").lines("单位：人民币千元")
    report.table(["项目|净损益", "人民币对美元贬值|39,002"]).lines("权益工具投资价格风险如下：")
    report.table(["项目|账面价值|净损益增加", "权益工具投资|1,895,246|65,261"])
    assert read(report, tmp_path)["1,895,246"].value == 1_895_246


def test_among_quantities_a_figure_is_money_only_if_its_own_words_say_so(tmp_path):
    rows = [
        "客户数（户）|1,005|1,004",
        "基站（个）|642|552",
        "机房（个）|88|81",
        "智算规模（EFLOPS）|92.5|29.2",
        "补贴|31.5|30.2",
    ]
    facts = read(notes("1、运营数据").lines("单位：百万元").table(["项目|2024年|2023年", *rows]), tmp_path)
    assert (facts["92.5"].basis.scale, facts["31.5"].basis.scale) == (GUESSED, "caption")


def test_the_total_of_quantities_is_a_quantity(tmp_path):
    rows = ["东区（万桶）|7,751|8,513", "西区（万桶）|3,102|2,944", "北区（万桶）|1,218|1,377", "合计|12,071|12,834"]
    total = read(notes("1、产量").lines("单位：百万元").table(["项目|2024年|2023年", *rows]), tmp_path)["12,071"]
    assert (total.unit.code, total.value) == ("other", 120_710_000)


def test_a_heading_may_give_its_currency_in_brackets(tmp_path):
    report = notes("1、汇率风险").lines("单位：人民币元").table(["项目|期末余额（欧元）", "长期借款|963,110.33"])
    assert read(report, tmp_path)["963,110.33"].unit.code == "EUR"


def test_cents_a_share_with_a_slash(tmp_path):
    rows = ["|Dividend cents/share|Total paid $m", "Final dividend|48|586.0", "Interim dividend|44|534.5"]
    assert read(accounts().borderless(rows), tmp_path)["48"].value == Decimal("0.48")


def test_a_repeated_revenue_does_not_release_the_subscribers_beside_it(tmp_path):
    report = mainland_notes().heading("1、营业收入").lines("单位：万元")
    report.table(["项目|2024年|2023年", "营业收入|7,487.41|7,313.92"]).heading("2、运营数据").lines("单位：元")
    rows = [
        "客户数（户）|1,005|1,004",
        "基站（个）|642|552",
        "机房（个）|88|81",
        "算力|7,487.41|7,313.92",
        "带宽|92.5|29.2",
    ]
    facts = read(report.table(["项目|2024年|2023年", *rows]), tmp_path)
    assert (facts["7,487.41"].basis.currency, facts["92.5"].basis.currency) == ("repeated", GUESSED)
