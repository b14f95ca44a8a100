import pytest
from annual_reports import BALANCES, Topics, annual

WAN = "单位：万元 币种：人民币"
CASH = [BALANCES, "库存现金|1,234.50|1,111.25", "银行存款|87,654.00|70,000.00", "合计|88,888.50|71,111.25"]
PAYABLES = [BALANCES, "货款|40,321.00|30,123.00", "运费|5,432.10|4,321.50", "合计|45,753.10|34,444.50"]
LINES = ["货币资金|88,888.50|71,111.25", "应付账款|45,753.10|34,444.50"]


def read(folder, notes, balance=LINES, **statements):
    return Topics(annual({"货币资金": [CASH], "应付账款": [PAYABLES]} | notes, balance, **statements), folder)


def note_ids(topics, note):
    return {fact.fact_id for fact in topics.extraction.facts if fact.note == note}


def test_notes_that_tie_vouch_for_their_lines(tmp_path):
    topics = read(tmp_path, {})
    ties = [check for check in topics.extraction.checks if check.kind == "tie_out"]
    assert [check.advisory for check in ties] == [False] * 4
    assert not topics.failed


@pytest.mark.parametrize(("note", "table"), [("货币资金", CASH), ("应付账款", PAYABLES)])
def test_a_note_in_the_wrong_unit_is_quarantined_and_nothing_else(tmp_path, note, table):
    topics = read(tmp_path, {note: [WAN, table]})
    assert topics.quarantined == note_ids(topics, note)
    assert "10,000" in topics.failed[0].label


def test_one_table_in_the_wrong_unit_spares_the_rest_of_its_note(tmp_path):
    by_age = ["账龄|期末余额", "1年以内|45,000.00", "1年以上|753.10", "合计|45,753.10"]
    topics = read(tmp_path, {"应付账款": ["（1）按性质", PAYABLES, "（2）按账龄", WAN, by_age]})
    held = [fact.raw_text for fact in topics.extraction.facts if fact.fact_id in topics.quarantined]
    assert held == ["45,000.00", "753.10", "45,753.10"]


def test_a_round_figure_ten_times_the_line_is_no_wrong_unit(tmp_path):
    notes = {
        "长期应付款": [[BALANCES, "融资租赁|5,000,000.00|"], "合同总额如下：", [BALANCES, "租赁合同|50,000,000.00|"]]
    }
    assert not read(tmp_path, notes, [*LINES, "长期应付款|5,000,000.00|"]).failed


def test_a_statement_that_no_note_agrees_with_is_in_doubt_too(tmp_path):
    assert read(tmp_path, {}, unit=WAN).held_back() == {"合并资产负债表", "货币资金", "应付账款"}


def test_swapped_periods_quarantine_the_table(tmp_path):
    topics = read(tmp_path, {"货币资金": [["项目|期初余额|期末余额", *CASH[1:]]]})
    assert topics.quarantined == note_ids(topics, "货币资金")


def test_a_note_that_adds_up_to_another_figure_loses_that_period(tmp_path):
    topics = read(tmp_path, {}, ["货币资金|88,000.00|71,111.25", LINES[1]])
    assert topics.held_back() == {"货币资金"}
    assert topics.breakdown("cash").status == "quarantined"
    assert topics.sum("cash", "amount", 2023) == 71111.25


def test_an_opening_balance_may_have_been_adjusted(tmp_path):
    topics = read(tmp_path, {}, ["货币资金|88,888.50|70,000.75", LINES[1]])
    assert [check.advisory for check in topics.failed] == [True]


def test_a_line_that_fails_its_own_sum_does_not_take_its_note_along(tmp_path):
    balance = ["流动资产：||", "货币资金|89,888.50|71,111.25", "存货|100.00|100.00", "流动资产合计|88,988.50|71,211.25"]
    assert read(tmp_path, {}, balance).held_back() == {"合并资产负债表"}


def test_a_table_of_only_the_large_items_need_not_tie(tmp_path):
    topics = read(
        tmp_path, {"应付账款": ["账龄超过1年的重要应付账款：", [BALANCES, "甲|10.00|", "乙|20.00|", "合计|30.00|"]]}
    )
    assert not topics.quarantined


def test_a_table_that_ties_to_nothing_may_still_be_too_large(tmp_path):
    table = ["关联方|本期发生额", "北坡种业|52,000.00"]
    topics = read(
        tmp_path, {"关联交易情况": ["出售商品情况表", WAN, table]}, [*LINES, "资产总计|900,000.00|800,000.00"]
    )
    assert "关联交易情况" in topics.held_back()


@pytest.mark.parametrize(
    ("topic", "title", "line", "parts"),
    [
        (
            "other_receivables",
            "其他应收款",
            "其他应收款|1,000.00|",
            [
                [BALANCES, "应收利息|30.00|", "应收股利|20.00|", "其他应收款|950.00|", "合计|1,000.00|"],
                "（1）按款项性质分类",
                [BALANCES, "押金|700.00|", "备用金|290.00|", "小计|990.00|", "减：坏账准备|40.00|", "合计|950.00|"],
            ],
        ),
        (
            "construction_in_progress",
            "在建工程",
            "在建工程|1,000.00|",
            [
                [BALANCES, "在建工程|940.00|", "工程物资|60.00|", "合计|1,000.00|"],
                "（1）在建工程情况",
                [BALANCES, "二号厂房|900.00|", "涂装线|40.00|", "合计|940.00|"],
            ],
        ),
        (
            "deferred_tax_assets",
            "递延所得税资产/递延所得税负债",
            "递延所得税资产|70.00|",
            [
                "（1）未经抵销的递延所得税资产",
                [
                    "项目|可抵扣暂时性差异|递延所得税资产",
                    "坏账准备|300.00|75.00",
                    "可抵扣亏损|100.00|25.00",
                    "合计|400.00|100.00",
                ],
                "（2）以抵销后净额列示的递延所得税资产或负债",
                ["项目|期末互抵金额|抵销后期末余额", "递延所得税资产|30.00|70.00"],
            ],
        ),
        (
            "long_term_borrowings",
            "长期借款",
            "长期借款|750.00|",
            [[BALANCES, "信用借款|700.00|", "保证借款|300.00|", "合计|1,000.00|", "其中：一年内到期|250.00|"]],
        ),
    ],
)
def test_what_stands_between_a_note_and_its_line(tmp_path, topic, title, line, parts):
    topics = Topics(annual({title: parts}, [line]), tmp_path)
    assert (topics.breakdown(topic).status, topics.breakdown(topic).ties) == ("published", True)
    assert not topics.failed


def test_figures_that_may_rightly_differ_only_go_to_review(tmp_path):
    flows = [
        "五、现金及现金等价物净增加额|9,000.00|",
        "加：期初现金及现金等价物余额|71,000.00|",
        "六、期末现金及现金等价物余额|80,000.00|",
    ]
    topics = read(tmp_path, {}, [*LINES, "固定资产|900,000.00|8,000.00"], cash_flow=flows)
    assert sorted(check.kind for check in topics.failed) == ["cash_equivalents", "year_on_year"]
    assert not topics.quarantined
