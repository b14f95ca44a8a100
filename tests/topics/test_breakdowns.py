from annual_reports import BALANCES, FLOWS, Topics, annual

from finnote_pipeline.language import vocabulary

INVENTORY = "项目|账面余额|跌价准备|账面价值"
COST_AND_DEPRECIATION = [
    "项目|期初余额|本期增加|本期减少|期末余额",
    "一、账面原值合计|900.00|150.00|50.00|1,000.00",
    "其中：房屋及建筑物|600.00|100.00||700.00",
    "挡水建筑物|300.00|50.00|50.00|300.00",
    "二、累计折旧合计|200.00|70.00|20.00|250.00",
    "其中：房屋及建筑物|100.00|40.00||140.00",
    "挡水建筑物|100.00|30.00|20.00|110.00",
]


def note(folder, title, *parts, **statements):
    return Topics(annual({title: list(parts)}, **statements), folder)


def test_fixed_assets_with_classes_in_the_rows(tmp_path):
    table = [
        *COST_AND_DEPRECIATION,
        "三、账面价值合计|700.00|||750.00",
        "其中：房屋及建筑物|500.00|||560.00",
        "挡水建筑物|200.00|||190.00",
    ]
    topics = note(tmp_path, "固定资产", table, balance=["固定资产|750.00|700.00"])
    names = [line[0] for line in topics.lines("fixed_assets", "name")]
    measures = ("cost", "accumulated_depreciation", "impairment", "carrying_amount")
    assert names == ["buildings", "structures"]
    assert [topics.sum("fixed_assets", measure) for measure in measures] == [1000, 250, 0, 750]
    assert topics.sum("fixed_assets", "carrying_amount", 2023) == 700
    assert [topics.sum("fixed_assets_movements", measure) for measure in measures[:2]] == [100, 50]


def test_a_carrying_amount_printed_only_in_total_is_no_nil_for_a_class(tmp_path):
    table = [
        *COST_AND_DEPRECIATION,
        "净值|700.00|||750.00",
    ]
    topics = note(tmp_path, "固定资产", table, balance=["固定资产|750.00|700.00"])
    assert [line[-1] for line in topics.lines("fixed_assets", "name")] == [560, 190]


def test_a_schedule_too_wide_for_its_page(tmp_path):
    def part(*classes):
        labels = ["项目", "一、账面原值", "期末余额", "二、累计折旧", "期末余额"]
        columns = [(name, "", cost, "", depreciation) for name, cost, depreciation in classes]
        return ["|".join(cells) for cells in zip(labels, *columns, strict=True)]

    left = part(("房屋及建筑物", "700.00", "140.00"), ("机器设备", "200.00", "90.00"))
    right = part(("运输工具", "100.00", "20.00"), ("合计", "1,000.00", "250.00"))
    topics = note(tmp_path, "固定资产", left, "其余各类如下：", right, balance=["固定资产|750.00|"])
    assert [line[0] for line in topics.lines("fixed_assets", "name")] == ["buildings", "machinery", "vehicles"]
    assert topics.breakdown("fixed_assets").ties


def test_an_allowance_given_only_as_a_whole_is_not_spread(tmp_path):
    table = [
        BALANCES,
        "原材料|600.00|",
        "库存商品|400.00|",
        "小计|1,000.00|",
        "减：存货跌价准备|80.00|",
        "合计|920.00|",
    ]
    topics = note(tmp_path, "存货", table, balance=["存货|920.00|"])
    expected = [("raw_materials", 600), ("finished_goods", 400), ("unallocated", 0, 80, 920)]
    assert topics.lines("inventory", "name") == expected
    assert topics.breakdown("inventory").ties


def test_a_provision_in_brackets_is_positive(tmp_path):
    table = [INVENTORY, "原材料|600.00|(30.00)|570.00", "电池片|400.00||400.00", "合计|1,000.00|(30.00)|970.00"]
    topics = note(tmp_path, "存货", table, balance=["存货|970.00|"])
    assert topics.lines("inventory", "name") == [("raw_materials", 600, 30, 570), ("other", 400, 0, 400)]


def test_a_quarantined_leaf_withholds_its_whole_measure(tmp_path):
    table = [INVENTORY, "原材料|690.00|30.00|570.00", "在产品|400.00|10.00|390.00", "合计|1,000.00|40.00|960.00"]
    topics = note(tmp_path, "存货", table, balance=["存货|960.00|"])
    assert [line[1] for line in topics.lines("inventory", "name")] == [None, None]
    assert topics.breakdown("inventory").status in ("partial", "quarantined")


def test_movements_are_signed_by_their_effect(tmp_path):
    table = [
        "项目|期初余额|本期计提|本期转回或转销|其他变动|期末余额",
        "原材料|50.00|30.00|20.00|3.00|57.00",
        "合计|50.00|30.00|20.00|3.00|57.00",
    ]
    topics = note(tmp_path, "存货", "（1）存货跌价准备", table)
    assert topics.lines("inventory_movements", "kind") == [
        ("charge", 30),
        ("reversals_or_write_offs", -20),
        ("other", -3),
    ]


def test_of_which_lines_are_no_leaves_even_when_they_run_on(tmp_path):
    table = [
        FLOWS,
        "利息支出|90.00|",
        "其中：租赁负债|20.00|",
        "债券|31.00|",
        "利息收入|40.00|",
        "手续费|5.00|",
        "合计|55.00|",
    ]
    topics = note(tmp_path, "财务费用", table, income=["营业收入|999.00|", "管理费用|7.00|", "财务费用|55.00|"])
    expected = [("interest_expense", 90), ("interest_income", -40), ("bank_charges", 5)]
    assert topics.lines("finance_expenses", "name") == expected


def test_the_current_part_of_a_loan_is_a_negative_line(tmp_path):
    table = [BALANCES, "抵押及保证借款|700.00|", "信用借款|300.00|", "减：一年内到期的长期借款|250.00|", "合计|750.00|"]
    topics = note(tmp_path, "长期借款", table, balance=["长期借款|750.00|"])
    assert topics.lines("long_term_borrowings", "name") == [
        ("mixed", 700),
        ("unsecured", 300),
        ("current_portion", -250),
    ]


def test_goodwill_joins_cost_and_impairment_by_unit(tmp_path):
    head = "被投资单位名称|期初余额|本期增加|期末余额"
    cost = [head, "北坡种业|60,000.00||60,000.00", "南湾机电|20,000.00||20,000.00", "合计|80,000.00||80,000.00"]
    impairment = [head, "南湾机电|8,700.00||8,700.00", "合计|8,700.00||8,700.00"]
    topics = note(tmp_path, "商誉", "（1）商誉账面原值", cost, "（2）商誉减值准备", impairment)
    assert topics.lines("goodwill", "label") == [("北坡种业", 60000, 0, 60000), ("南湾机电", 20000, 8700, 11300)]
    assert topics.breakdown("goodwill").ties


def test_a_table_of_only_the_large_products_is_not_published(tmp_path):
    table = ["产品名称|营业收入|营业成本", "拖拉机|600.00|400.00", "收割机|300.00|210.00"]
    income = ["营业收入|1,000.00|", "营业成本|680.00|", "管理费用|7.00|"]
    topics = note(tmp_path, "营业收入和营业成本", "（1）主营业务分产品", table, income=income)
    assert topics.breakdown("revenue_by_product").status == "not_extracted"


def test_segments_in_the_columns_with_eliminations(tmp_path):
    table = [
        "项目|农机|配件|分部间抵销|合计",
        "营业收入|800.00|260.00|60.00|1,000.00",
        "营业成本|560.00|170.00|50.00|680.00",
    ]
    income = ["营业收入|1,000.00|", "营业成本|680.00|", "管理费用|7.00|"]
    topics = note(tmp_path, "分部信息", "（1）报告分部的财务信息", table, income=income)
    assert topics.lines("revenue_by_segment", "label") == [
        ("农机", 800, 560),
        ("配件", 260, 170),
        ("分部间抵销", -60, -50),
    ]


def test_the_largest_debtors_from_a_sentence(tmp_path):
    sentence = "期末余额前五名应收账款汇总金额4,300.00元，占应收账款期末余额合计数的比例43.00%，"
    sentence += "相应计提的坏账准备期末余额汇总金额215.00元。"
    topics = note(tmp_path, "应收账款", "（1）按欠款方归集的期末余额前五名的应收账款情况", sentence)
    assert topics.lines("largest_debtors", "name") == [("largest_five", 4300, 215)]


def test_grants_are_what_was_taken_to_profit_not_what_was_received(tmp_path):
    table = ["种类|本期金额|计入当期损益的金额", "设备补贴|900.00|90.00", "稳岗补贴|30.00|30.00"]
    assert note(tmp_path, "政府补助", "（1）政府补助基本情况", table).sum("government_grants", "amount") == 120


def test_related_party_balances_in_one_table(tmp_path):
    table = [
        "项目名称|关联方|期末余额",
        "应收账款|北坡种业|40.00",
        "应付账款|北坡种业|25.00",
        "预付款项|南湾机电|7.00",
    ]
    topics = note(tmp_path, "关联方应收应付款项", table)
    expected = [("北坡种业", "accounts_receivable", 40), ("南湾机电", "prepayments", 7)]
    assert topics.lines("related_party_receivables", "label", "name") == expected
    assert topics.sum("related_party_payables", "amount") == 25


def test_guarantees_from_the_exchange_s_form(tmp_path):
    form = [
        "担保对象名称|担保额度|担保类型|实际担保金额",
        "北坡种业|900.00|连带责任|300.00",
        "报告期末已审批的对外担保额度合计（A3）|900.00|报告期末担保余额合计|300.00",
        "报告期末已审批的担保额度合计|900.00|担保总额|300.00",
    ]
    assert note(tmp_path, "重大担保", form).lines("guarantees", "name") == [("third_parties", 300)]


def test_a_fact_has_its_note_as_its_topic(tmp_path):
    topics = note(tmp_path, "应付职工薪酬", [BALANCES, "短期薪酬|10.00|9.00"])
    found = {(fact.note, fact.topic) for fact in topics.extraction.facts}
    assert found == {("合并资产负债表", "balance_sheet"), ("应付职工薪酬", "payroll_payable")}


def test_a_user_adds_a_category(tmp_path, monkeypatch, request):
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "cells.toml").write_text("[topics.names.inventory]\ncells = ['电池片']\n", encoding="utf-8")
    monkeypatch.setenv("FINNOTE_VOCABULARY", str(tmp_path / "words"))
    vocabulary.reload()
    request.addfinalizer(vocabulary.reload)
    table = [INVENTORY, "电池片|400.00||400.00", "合计|400.00||400.00"]
    assert note(tmp_path, "存货", table).lines("inventory", "name")[0][0] == "cells"
