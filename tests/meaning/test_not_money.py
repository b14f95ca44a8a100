"""Counts, quantities and prices that stand under a unit of money, and amounts that seem to be something else."""

from decimal import Decimal

import pytest
from accounts import accounts, read
from drawing import Report, extract, notes

from finnote_pipeline.meaning.units.declared import GUESSED


def discussion():
    """A mainland annual report for 2024, open before its accounts."""
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告", "股票代码：609999", "本报告以人民币列示。")
    return report.new_page().heading("第三节 管理层讨论与分析").heading("一、主营业务分析")


def us_discussion():
    report = Report().lines("Larkfield Tooling Inc.", "Annual Report for the year ended December 31, 2024")
    report.new_page().heading("Item 7. Management's Discussion and Analysis").lines("(In millions of US dollars)")
    return report.borderless(["|2024|2023", "Revenue|$9,201|$8,102", "Net income|1,303|1,204"])


def with_statement(report):
    report.new_page().heading("Consolidated Balance Sheets").lines("(In millions of US dollars)")
    return report.borderless(["|2024|2023", "Inventories|$48,123|$39,771", "Cash|5,481|7,482"])


def meaning(fact):
    return fact.value, fact.unit.code


@pytest.mark.parametrize("label", ["公司研发人员的数量", "境内会计师事务所审计年限", "报告期末普通股股东总数"])
def test_a_count_in_a_form_of_amounts(tmp_path, label):
    facts = read(discussion().lines("单位：万元").table(["研发投入合计|1,622.25", f"{label}|18"]), tmp_path)
    assert (meaning(facts["1,622.25"]), meaning(facts["18"])) == ((16_222_500, "CNY"), (18, "other"))


def test_a_table_of_people_after_one_in_millions(tmp_path):
    report = discussion().lines("单位：百万元").table(["项目|本期数", "研发投入合计|3,401"])
    assert meaning(read(report.lines("单位：人").table(["类别|本期数", "博士|2,788"]), tmp_path)["2,788"]) == (
        2788,
        "other",
    )


def test_a_table_with_no_word_of_money_does_not_borrow_a_unit(tmp_path):
    report = discussion().lines("单位：百万元").table(["项目|本期数", "营业收入|3,401"])
    report.lines("勘探情况如下：").table(["地区|预探|评价", "渤海|41|72"])
    facts = read(report.lines("其他情况如下：").table(["项目|本期数", "管理费用|1,205"]), tmp_path)
    assert facts["41"].basis.scale == GUESSED
    assert meaning(facts["1,205"]) == (1_205_000_000, "CNY")


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("吨", "83,332.76 other"), ("万支", "833,327,600 other"), ("mg", "83,332.76 other"), ("万元", "833,327,600 CNY")],
)
def test_a_column_of_units(tmp_path, unit, expected):
    rows = ["行业|项目|单位|2024年|2023年", f"农机|销售量|{unit}|83,332.76|71,204.18"]
    value, code = expected.split()
    fact = read(discussion().table(rows, [90] * 5), tmp_path)["83,332.76"]
    assert meaning(fact) == (Decimal(value.replace(",", "")), code)


def test_a_part_is_in_the_unit_of_its_whole(tmp_path):
    rows = ["产品|2024年产量|2023年产量", "钢材（万吨）|191.31|189.28", "其中：线材|165.15|168.90"]
    assert meaning(read(discussion().table(rows), tmp_path)["165.15"]) == (1_651_500, "other")


def test_a_blank_row_of_shares_is_no_unit_line(tmp_path):
    rows = ["每10股送红股数（股）|", "每10股派息数（元）|7.2", "现金分红金额（含税）|599,892,120.00"]
    assert read(discussion().lines("单位：元").table(rows), tmp_path)["599,892,120.00"].unit.code == "CNY"


def test_no_answer_of_a_form_heads_its_amounts(tmp_path):
    rows = [
        "授予日权益工具公允价值的确定方法|授予日收盘价",
        "可行权权益工具数量的确定依据|预计可行权的股票数量",
        "本期估计与上期估计有重大差异的原因|不适用",
        "计入资本公积的累计金额|70,854,901.73",
    ]
    fact = read(notes("1、股份支付").lines("单位：元").table(rows, [220, 220]), tmp_path)["70,854,901.73"]
    assert (fact.unit.code, fact.column_path) == ("CNY", ())


def test_two_decimals_outside_the_accounts_may_be_ten_thousands(tmp_path):
    rows = ["公司名称|总资产|净资产", "青禾销售有限公司|269,928.84|121,279.37"]
    fact = read(discussion().table(rows), tmp_path)["269,928.84"]
    assert (fact.unit.kind, fact.basis.scale) == ("money", GUESSED)


def test_dollars_and_cents_among_millions_are_prices(tmp_path):
    rows = ["|2024|2023", "Net sales|$3,621|$3,466", "Average ticket|$90.07|$88.36", "Average basket|41.15|40.02"]
    facts = read(with_statement(us_discussion().lines("(In millions)").borderless(rows)), tmp_path)
    assert [facts[text].value for text in ("$3,621", "$90.07")] == [3_621_000_000, Decimal("90.07")]
    assert facts["41.15"].value == Decimal("41.15")


def test_small_amounts_under_their_own_scale_keep_it(tmp_path):
    rows = ["|2024|2023", "Audit fees|$1.47|$1.38", "Tax fees|0.21|0.19"]
    assert read(accounts().lines("(In millions)").borderless(rows), tmp_path)["$1.47"].value == 1_470_000


def test_a_performance_graph_borrows_no_scale(tmp_path):
    rows = ["|2022|2023|2024", "Larkfield|$100|$131|$162", "S&P 500|$100|$126|$157"]
    report = us_discussion().lines("The graph compares total returns.").borderless(rows)
    assert read(with_statement(report), tmp_path)["$162"].value == 162


def test_an_exchange_rate_borrows_no_scale(tmp_path):
    rows = ["|Japanese yen|Korean won", "Rate|¥107|₩1,175", "Prior rate|¥104|₩1,150"]
    report = us_discussion().lines("Constant rates are as follows:").borderless(rows)
    assert read(with_statement(report), tmp_path)["¥107"].basis.scale == GUESSED


def test_p_in_brackets_after_per_share_is_pence(tmp_path):
    rows = ["|2024|2023", "|£m|£m", "Profit|1,201|1,102", "Earnings per share (p)|323.9|317.8"]
    assert meaning(read(accounts().borderless(rows), tmp_path)["323.9"]) == (Decimal("3.239"), "GBP/share")


def test_a_dividend_in_the_currency_of_its_heading(tmp_path):
    rows = ["项目|每股股息（港币）", "末期|2.490", "中期|2.600"]
    assert read(discussion().lines("单位：人民币元").table(rows), tmp_path)["2.490"].unit.code == "HKD/share"


@pytest.mark.parametrize(
    "rows",
    [
        ["项目|外币负债|外币资产", "美元|636,672.82|618,391.21", "欧元|245.36|11.02"],
        ["美元|期末余额|期初余额", "货币资金|636,672.82|618,391.21", "应付账款|245.36|11.02"],
    ],
)
def test_what_is_held_in_dollars_and_translated(tmp_path, rows):
    report = notes("1、汇率风险").lines("外币资产和负债折算成人民币的金额如下：", "单位：人民币元").table(rows)
    assert read(report, tmp_path)["618,391.21"].unit.code == "CNY"


def test_rows_that_are_named_for_several_currencies_are_in_the_table_s(tmp_path):
    rows = ["项目|期末余额|期初余额", "货币资金(美元)|349,725.11|285,497.99", "货币资金(欧元)|34,854.94|24,478.12"]
    assert read(notes("1、汇率风险").lines("单位：人民币元").table(rows), tmp_path)["349,725.11"].unit.code == "CNY"


def test_an_amount_without_its_currency_in_a_column_of_several(tmp_path):
    capital = ["EUR 25,000", "USD 10,500", "HKD 387,520", "GBP 1,500", "632,135"]
    rows = [
        "Subsidiary|Issued capital",
        *(f"Larkfield {name} Limited|{text}" for name, text in zip("ABCDE", capital, strict=True)),
    ]
    facts = read(accounts().borderless(rows), tmp_path)
    assert facts["632,135"].doubt and not facts["EUR 25,000"].doubt


def test_a_unit_line_before_the_subheading_of_its_table(tmp_path):
    rows = ["公司名称|总资产|净资产", "青禾销售有限公司|269,928.84|121,279.37"]
    report = discussion().lines("单位：万元").heading("1、主要子公司").table(rows)
    assert read(report, tmp_path)["269,928.84"].value == 2_699_288_400


@pytest.mark.parametrize(
    ("label", "value"),
    [("Waste (in 1,000 t)", 565_000), ("Beer sold (million litres)", 565_000_000), ("Fleet average (g/km)", 565)],
)
def test_a_row_in_a_physical_unit_among_millions(tmp_path, label, value):
    report = us_discussion().lines("Key figures are below.", "(In millions of US dollars)")
    report.borderless(["|2024|2023", "Revenue|$7,411|$7,312", "Operating income|913|814", f"{label}|565|584"])
    facts = read(with_statement(report), tmp_path)
    assert (meaning(facts["913"]), meaning(facts["565"])) == ((913_000_000, "USD"), (value, "other"))


def test_the_levels_of_the_fair_value_hierarchy(tmp_path):
    rows = ["|Fair value level|Level 2", "Government bonds|1|3,481", "Swaps|2|2", "Warrants|3|117"]
    facts = extract(accounts().borderless(rows).save(tmp_path)).facts
    assert [fact.unit.code for fact in facts if fact.page == 3] == ["other", "USD"] * 3


def test_per_cent_that_is_printed_once_under_a_heading_of_money(tmp_path):
    rows = ["|2024|Change $m|Change $m", "Service revenue|$74,874|$1,735|2.4%"]
    rows += ["Equipment revenue|20,645|(2,523)|(10.9)", "Other revenue|6,107|(1,092)|(15.2)"]
    assert read(us_discussion().heading("Segments").borderless(rows), tmp_path)["(10.9)"].value == Decimal("-0.109")


def test_an_average_exchange_rate_among_amounts(tmp_path):
    rows = ["项目|一年以内|一到五年", "名义金额|481|513", "美元兑日元的平均汇率|154.6800|152.1810"]
    assert read(notes("1、套期").lines("单位：人民币千元").table(rows), tmp_path)["154.6800"].unit.code == "other"


def test_a_lead_in_that_names_a_rate_in_per_cent(tmp_path):
    report = notes("1、净资产收益率", running_head="金额单位：人民币百万元").lines("加权平均净资产收益率（%）：")
    report.table(["项目|2024年度|2023年度", "归属于普通股股东的净利润|9.94|10.36"])
    assert read(report, tmp_path)["9.94"].value == Decimal("0.0994")


def test_a_point_for_a_comma_among_whole_amounts(tmp_path):
    rows = ["|2024|2023", "Rental income|12,408|11,902", "Service fees|3.976|2,115", "Interest|871|640"]
    assert [text for text, fact in read(accounts().borderless(rows), tmp_path).items() if fact.doubt] == ["3.976"]
