"""Each kind of sum, on a drawn page: it holds, and it fails when any one of its numbers is altered."""

from decimal import Decimal

import pytest
from drawing import Report, extract, lay_out, notes
from summing import assert_vouched, in_note, outcome, plain, sections_of

from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.pipeline import stages

RULED = {
    "of which, with its end unmarked": [
        "项目|期末余额",
        "库存现金|1,204.17",
        "银行存款|880,316.52",
        "其中：定期存款|~310,007.91",
        "通知存款|~45,100.33",
        "其他货币资金|26,930.08",
        "合计|908,450.77",
    ],
    "less": [
        "项目|期末余额",
        "质押借款|510,300.25",
        "信用借款|92,118.40",
        "减：一年内到期的部分|40,007.15",
        "合计|562,411.50",
    ],
    "nested subtotal": [
        "账龄|期末余额",
        "6个月以内|41,233.10",
        "7至12个月|8,120.45",
        "1年以内小计|49,353.55",
        "1至2年|3,017.20",
        "3年以上|1,560.99",
        "3至4年|1,200.64",
        "4至5年|360.35",
        "合计|53,931.74",
    ],
    "total first": ["项目|本期发生额", "合计|73,410.62", "运输费|51,207.31", "广告费|22,203.31"],
    "roll across, with a blank closing balance": [
        "项目|期初余额|本期增加|本期减少|期末余额",
        "装修费|5,120.37|1,300.21|2,018.44|4,402.14",
        "模具费|731.58||731.58|",
    ],
    "roll across, beside an allowance": [
        "单位|期初余额|追加投资|宣告发放现金股利|期末余额|减值准备期末余额",
        "甲公司|91,204.55|10,311.07|2,507.13|99,008.49|~1,730.26",
    ],
    "a balance that has not moved": ["项目|期初余额|本期增加|本期减少|期末余额", "法定盈余公积|61,207.33|||61,207.33"],
    "gross less allowance": [
        "项目|期末余额|<|<",
        "^|账面余额|跌价准备|账面价值",
        "原材料|18,340.72|1,215.09|17,125.63",
        "在产品|6,031.18||6,031.18",
    ],
    "totals over groups of columns": [
        "项目|华东|<|华南|<|合计|<",
        "^|收入|成本|收入|成本|收入|成本",
        "整机|912.37|604.11|388.20|251.76|1,300.57|855.87",
    ],
    "cost less depreciation less impairment": [
        "项目|机器设备",
        "一、账面原值|",
        "1.期初余额|90,412.35",
        "2.本期增加金额|7,310.22",
        "（1）购置|5,100.10",
        "（2）在建工程转入|2,210.12",
        "3.本期减少金额|",
        "（1）处置或报废|1,407.66",
        "4.期末余额|96,314.91",
        "二、累计折旧|",
        "1.期初余额|30,118.40",
        "2.本期增加金额|8,221.07",
        "4.期末余额|38,339.47",
        "三、减值准备|",
        "1.期初余额|1,503.29",
        "2.本期增加金额|",
        "4.期末余额|1,503.29",
        "四、账面价值|",
        "1.期末账面价值|56,472.15",
        "2.期初账面价值|58,790.66",
    ],
    "the cash-flow supplement": [
        "补充资料|本期金额",
        "净利润|48,211.07",
        "加：资产减值准备|1,307.52",
        "固定资产折旧|9,118.36",
        "存货的减少（增加以“－”号填列）|-6,420.19",
        "经营活动产生的现金流量净额|52,216.76",
    ],
    "columns continued underneath": [
        "项目|房屋|机器设备",
        "购置|5,100.10|2,318.47",
        "转入|2,210.12|907.35",
        "项目|运输工具|合计",
        "购置|411.26|7,829.83",
        "转入|130.08|3,247.55",
    ],
    "a group that prints its subtotal alone": [
        "分产品|成本构成|本期金额",
        "整机|直接材料|45,678.21",
        "^|其他成本|10,287.46",
        "^|小计|55,965.67",
        "配件|小计|3,206.67",
        "维修|小计|8,340.66",
        "合计|<|67,513.00",
    ],
    "totals over groups of rows": [
        "分产品|成本构成|本期金额",
        "整机|直接材料|8,399.50",
        "^|其他费用|2,214.47",
        "配件|直接材料|4,398.51",
        "^|其他费用|1,050.15",
        "合计|直接材料|12,798.01",
        "^|其他费用|3,264.62",
    ],
    "ages that stand beside the one that the form sets them under": [
        "账龄|期末余额",
        "1年以内|65,865.50",
        "3年以上|3,314.22",
        "5年以上|2,932.23",
        "合计|72,111.95",
    ],
    "a transfer that equals the balance and the additions": [
        "项目|期初余额|本期增加金额|本期转入固定资产金额|期末余额",
        "新厂房|19,083.15|28,584.33|47,667.48|",
        "喷涂线|863.36|18,987.63|159.29|19,691.70",
    ],
    "maturities under one date": [
        "项目|2024年12月31日|<|<|<",
        "^|无期限|实时偿还|1个月以内|合计",
        "存放同业|3,149.17|463.85|213.99|3,827.01",
    ],
    "currencies": [
        "项目|期末外币余额|折算汇率|期末折算人民币余额",
        "货币资金|||80,107.50",
        "其中：美元|~10,000.00|~7.1884|71,884.00",
        "欧元|~1,000.00|~8.2235|8,223.50",
    ],
}
INCOME_STATEMENT = [
    "项目|2024年度",
    "一、营业收入|910,417.26",
    "减：营业成本|602,113.90",
    "管理费用|88,204.31",
    "财务费用|-3,120.77",
    "其中：利息费用|~1,009.14",
    "利息收入|~4,310.02",
    "加：其他收益|2,517.63",
    "信用减值损失（损失以“-”号填列）|-7,306.48",
    "二、营业利润|218,430.97",
    "加：营业外收入|411.20",
    "减：营业外支出|1,730.05",
    "三、利润总额|217,112.12",
    "减：所得税费用|32,566.82",
    "四、净利润|184,545.30",
]
BORDERLESS = {
    "running results": [
        "|2024|2023",
        "|£000|£000",
        "Revenue|84,213|79,406",
        "Cost of sales|(51,377)|(48,921)",
        "-",
        "Gross profit|32,836|30,485",
        "Distribution costs|(9,148)|(8,733)",
        "Administrative expenses|(12,605)|(11,294)",
        "-",
        "Operating profit|11,083|10,458",
    ],
    "costs printed without a minus": [
        "|2024|2023",
        "|£000|£000",
        "Net sales|84,213|79,406",
        "Cost of sales|51,377|48,921",
        "Selling expenses|9,148|8,733",
        "-",
        "Operating income|23,688|21,752",
    ],
    "an unlabelled total": [
        "|2024",
        "|£000",
        "Raw materials|4,317",
        "Work in progress|928",
        "Goods|7,605",
        "-",
        "|12,850",
    ],
    "a subtotal of deductions": [
        "|2024",
        "|£000",
        "Loans|84,213",
        "Deposits|9,406",
        "-",
        "|93,619",
        "Less: expected credit losses|1,377",
        "Unearned interest|928",
        "-",
        "|2,305",
        "Total|91,314",
    ],
    "a tax reconciliation that comes to nil": [
        "|2024|2023",
        "|£000|£000",
        "Loss before tax|~(84,213)|~(79,406)",
        "Tax credit at the standard rate|(21,053)|(19,851)",
        "Expenses not deductible|1,377|928",
        "Losses not recognised|19,676|18,923",
        "-",
        "Total tax charge|-|-",
    ],
    "capital and reserves under the net assets that they equal": [
        "|2024|2023",
        "|£000|£000",
        "Fixed assets|84,213|79,406",
        "Creditors|(51,377)|(48,921)",
        "-",
        "Net assets|32,836|30,485",
        "Share capital|9,148|8,733",
        "Reserves|23,688|21,752",
        "-",
        "Total equity|32,836|30,485",
    ],
    "results indented under the result that they follow from": [
        "|2024|2023",
        "|£000|£000",
        "Sales|84,213|79,406",
        "Costs|51,377|48,921",
        "-",
        "Profit before tax|32,836|30,485",
        "    Taxes|9,148|8,733",
        "-",
        "    Net income|23,688|21,752",
        "    Minority interests|(4,317)|(3,905)",
        "-",
        "Net income of the owners|19,371|17,847",
    ],
    "an inner and an outer column for each year": [
        "|2024|2024|2023|2023",
        "|£000|£000|£000|£000",
        "Fixed assets||84,213||79,406",
        "Debtors|51,377||48,921|",
        "Cash|9,148||8,733|",
        "-",
        "|60,525||57,654|",
        "Creditors|(12,605)||(11,294)|",
        "-",
        "Net current assets||47,920||46,360",
        "-",
        "Net assets||132,133||125,766",
    ],
    "German": [
        "|2024|2023",
        "Rohstoffe|4317|4108",
        "Erzeugnisse|7605|7233",
        "davon Handelswaren|~1412|~1377",
        "abzüglich Anzahlungen|928|816",
        "-",
        "Summe|10994|10525",
    ],
}


@pytest.mark.parametrize("name", RULED)
def test_a_ruled_sum_holds_and_catches_any_altered_member(name, tmp_path):
    assert_vouched(sections_of(in_note(RULED[name]), tmp_path), RULED[name])


@pytest.mark.parametrize("name", BORDERLESS)
def test_a_borderless_sum_holds_and_catches_any_altered_member(name, tmp_path):
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024")
    assert_vouched(sections_of(report.borderless(plain(BORDERLESS[name])), tmp_path), BORDERLESS[name])


def test_operating_profit_follows_the_sign_hints(tmp_path):
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告").new_page().lines("合并利润表", "单位：元")
    assert_vouched(sections_of(report.table(plain(INCOME_STATEMENT)), tmp_path), INCOME_STATEMENT)


def test_assets_must_equal_liabilities_and_equity(tmp_path):
    rows = ["项目|期末余额", "货币资金|710.25", "存货|300.10", "资产总计|1,010.35"]
    rows += ["短期借款|420.15", "股本|600.20", "负债和所有者权益总计|1,020.35"]
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告").new_page().lines("合并资产负债表", "单位：元")
    assert outcome(sections_of(report.table(rows), tmp_path))[1] == {"1,010.35", "1,020.35"}


def test_equal_assets_do_not_excuse_a_wrong_liability(tmp_path):
    rows = ["|2024|2023", "Cash|53,888|36,220", "Goodwill|20,288|15,371", "-", "Total assets|74,176|51,591"]
    rows += [" Payables|19,600|18,664", " Long-term debt|27,150|14,744", " Equity|27,426|18,183", "-"]
    rows += ["Total liabilities and equity|74,176|51,591"]
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024").new_page()
    sections = sections_of(report.lines("Consolidated balance sheet", "£000").borderless(rows), tmp_path)
    assert_vouched(sections, rows)


@pytest.mark.parametrize(("total", "holds"), [("302", True), ("303", False)])
def test_rounding_allows_half_a_unit_for_each_number(total, holds, tmp_path):
    passed, blamed = outcome(
        sections_of(in_note(["项目|期末余额", "甲|99", "乙|100", "丙|101", f"合计|{total}"]), tmp_path)
    )
    assert (len(passed), len(blamed)) == ((4, 0) if holds else (0, 4))


def test_a_failure_spares_the_other_column(tmp_path):
    rows = ["项目|期末余额|期初余额", "甲|1,100.10|900.90", "乙|2,200.20|800.80", "合计|33,003.00|1,701.70"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == (
        {"900.90", "800.80", "1,701.70"},
        {"1,100.10", "2,200.20", "33,003.00"},
    )


def test_a_lost_minus_is_not_taken_for_another_reading(tmp_path):
    rows = [
        "项目|本期发生额|上期发生额",
        "理财产品|51,310.27|40,118.35",
        "远期合约|7,204.19|-3,120.60",
        "合计|44,106.08|36,997.75",
    ]
    assert "7,204.19" in outcome(sections_of(in_note(rows), tmp_path))[1]


def test_parts_under_of_which_need_not_add_up(tmp_path):
    rows = ["项目|期末余额|期初余额", "银行存款|88,316.52|70,114.09", "其中：定期存款|88,316.52|31,007.91"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == (set(), set())


def test_a_sum_that_only_arithmetic_suggests_vouches_for_nothing(tmp_path):
    rows = ["项目|期末余额", "借款|81,327.14", "租赁负债|10,560.31", "资本|91,887.45"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == (set(), set())


def test_such_a_sum_still_fails_when_it_is_one_digit_out(tmp_path):
    rows = [
        "项目|期末余额|期初余额",
        "借款|81,327.14|70,118.52",
        "租赁负债|10,560.31|9,204.77",
        "资本|96,887.45|79,323.29",
    ]
    assert outcome(sections_of(in_note(rows), tmp_path)) == (set(), {"81,327.14", "10,560.31", "96,887.45"})


def test_subtotals_of_one_round_item_each(tmp_path):
    rows = ["项目|2024年度", "销售商品收到的现金|1,900.00", "经营活动现金流入小计|1,900.00", "支付的各项税费|400.00"]
    rows += ["经营活动现金流出小计|400.00", "经营活动产生的现金流量净额|1,500.00"]
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告").new_page().lines("母公司现金流量表", "单位：元")
    assert_vouched(sections_of(report.table(rows), tmp_path), rows)


def test_prices_and_ratios_are_not_summed(tmp_path):
    rows = ["产品|单价|比例（%）|金额", "甲|12.50|61.00|1,250.00", "乙|8.00|39.00|800.00", "合计|10.25|100.00|2,050.00"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == ({"1,250.00", "800.00", "2,050.00"}, set())


def test_a_malformed_number_takes_the_blame_alone(tmp_path):
    rows = ["项目|期末余额", "甲|1,100.10", "乙|2,20,0.20", "合计|3,300.30"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == (set(), {"2,20,0.20"})


def test_totals_are_marked_so_that_a_plain_sum_is_right(tmp_path):
    facts = [fact for fact in extract(in_note(RULED["nested subtotal"]).save(tmp_path)).facts if fact.page == 3]
    assert sum(fact.value for fact in facts if not fact.is_total) == Decimal("53931.74")


@pytest.mark.parametrize(("total", "fails"), [("9,000.00", True), ("1,200.00", False)])
def test_a_sentence_whose_total_is_ten_times_its_parts_fails(total, fails, tmp_path):
    lines = [
        f"子公司收到增资款{total}万元，其中甲公司交付投资款450.00万元、",
        "乙公司交付投资款300.00万元、丙公司交付投资款150.00万元。",
    ]
    document = lay_out(notes("1、其他重要事项", *lines).save(tmp_path))
    profile = stages.read_profile(document, tables := stages.structure_tables(document))
    tables = stages.find_hidden_tables(document, tables, profile)
    sections = FactReader(profile, tables).read(tables[-1])
    assert len(sections[0].facts) == 4
    assert len(outcome(sections)[1]) == (4 if fails else 0)
