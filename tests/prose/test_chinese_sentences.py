from datetime import date
from decimal import Decimal

import pytest
from sentences import chinese_notes, paragraph, prose_facts, read

END, BEFORE = date(2024, 12, 31), date(2023, 12, 31)


@pytest.fixture
def facts_of(tmp_path):
    def facts_of(*texts):
        report = chinese_notes()
        for text in texts:
            paragraph(report, text)
        return prose_facts(read(report, tmp_path))

    return facts_of


def brief(facts):
    return [(fact.row_path[-1], fact.value, fact.period_end) for fact in facts]


def test_each_item_of_a_list_has_its_balance_share_and_allowance(facts_of):
    facts = facts_of(
        "期末前两名：甲公司1,200.00万元（占比30.00%，坏账准备60.00万元）、乙公司800万元（占比20%，坏账准备40万元）。"
    )
    assert [(fact.row_path, fact.column_path[0], fact.value, fact.unit.code) for fact in facts] == [
        (("前两名", "甲公司"), "期末", 12_000_000, "CNY"),
        (("前两名", "甲公司"), "占比", Decimal("0.3"), "ratio"),
        (("前两名", "甲公司"), "坏账准备", 600_000, "CNY"),
        (("前两名", "乙公司"), "期末", 8_000_000, "CNY"),
        (("前两名", "乙公司"), "占比", Decimal("0.2"), "ratio"),
        (("前两名", "乙公司"), "坏账准备", 400_000, "CNY"),
    ]
    assert len({fact.table_id for fact in facts}) == 1


def test_a_name_may_follow_its_amount(facts_of):
    facts = facts_of("其他货币资金3,500.00元，包括2,000.00元的票据保证金和1,500.00元的信用证保证金。")
    assert [fact.row_path for fact in facts] == [
        ("其他货币资金",),
        ("其他货币资金", "票据保证金"),
        ("其他货币资金", "信用证保证金"),
    ]


def test_amounts_pair_with_items_and_their_comparatives_follow(facts_of):
    facts = facts_of(
        "本集团本年度应分别向养老保险、失业保险缴存人民币700元及人民币80元（2023年：人民币600元及人民币70元）。"
    )
    assert brief(facts) == [
        ("养老保险", 700, END),
        ("失业保险缴存", 80, END),
        ("养老保险", 600, BEFORE),
        ("失业保险缴存", 70, BEFORE),
    ]
    assert [fact.period_start for fact in facts[1:3]] == [date(2024, 1, 1), date(2023, 1, 1)]


def test_amounts_pair_with_dates_and_keep_their_own_scales(facts_of):
    facts = facts_of("於二零二四年及二零二三年十二月三十一日，已抵押樓宇賬面值分別為人民幣1,200萬元及人民幣1.5億元。")
    assert brief(facts) == [("已抵押樓宇", 12_000_000, END), ("已抵押樓宇", 150_000_000, BEFORE)]


def test_amounts_pair_with_both_items_and_dates(facts_of):
    facts = facts_of("2024年末和2023年末，甲担保余额分别为10万元和20万元，乙担保余额分别为30万元和40万元。")
    assert brief(facts) == [
        ("甲担保", 100_000, END),
        ("甲担保", 200_000, BEFORE),
        ("乙担保", 300_000, END),
        ("乙担保", 400_000, BEFORE),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "甲公司、乙公司及丙公司的欠款分别为100万元及200万元。",
        "2024年度及2023年度，甲公司和乙公司的销售额分别为100万元、200万元和300万元、400万元。",
    ],
)
def test_an_ambiguous_pairing_goes_to_review(facts_of, text):
    assert {fact.doubt for fact in facts_of(text)} == {"ambiguous pairing"}


def test_nil_holds_a_place_but_gives_no_fact(facts_of):
    facts = facts_of(
        "于2024年12月31日，质押借款为人民币8,000千元（2023年12月31日：无）。",
        "于2024年12月31日，本集团无抵押借款（2023年12月31日：人民币5,000千元）。",
    )
    assert brief(facts) == [("质押借款", 8_000_000, END), ("抵押借款", 5_000_000, BEFORE)]


def test_a_foreign_amount_and_its_equivalent_share_a_row(facts_of):
    dollars, yuan = facts_of("对外担保美元200万元，折合人民币1,437.68万元。")
    assert (dollars.value, dollars.unit.code, yuan.value, yuan.unit.code) == (2_000_000, "USD", 14_376_800, "CNY")
    assert (yuan.row, yuan.column_path) == (dollars.row, ("折合",))


def test_numbered_clauses_are_one_table_under_their_total(facts_of):
    facts = facts_of(
        "于2023年12月31日，受限资产共计900万元，包括：", "（1）货币资金300万元；", "（2）固定资产600万元。"
    )
    assert [fact.row_path for fact in facts] == [("受限资产",), ("受限资产", "货币资金"), ("受限资产", "固定资产")]
    assert {(fact.table_id, fact.period_end) for fact in facts} == {(facts[0].table_id, BEFORE)}


def test_units_that_the_sentence_prints_elsewhere(facts_of):
    facts = facts_of("股份总数3,000万股，每股面值1元。", "定期存款100、200和300万元，分别存于甲行、乙行和丙行。")
    assert [(fact.raw_text, fact.value, fact.unit.code) for fact in facts] == [
        ("3,000万股", 30_000_000, "shares"),
        ("1元", 1, "CNY/share"),
        ("100", 1_000_000, "CNY"),
        ("200", 2_000_000, "CNY"),
        ("300万元", 3_000_000, "CNY"),
    ]


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("本期收入500万元，比2023年实际数400万元增加100万元。", [END, BEFORE, END]),
        ("年初借款10万元，本年偿还4万元，2023年新增3万元。", [BEFORE, END, BEFORE]),
        ("于2024年12月31日，2019年发行的债券余额为5亿元。", [END]),
        ("根据2024年5月8日股东大会决议，本公司派发现金股利300万元。", [END]),
        ("2025年3月4日，本公司发行短期融资券5亿元。", [date(2025, 3, 4)]),
        ("对年应纳税所得额不超过100万元的部分，减半征收。", [None]),
    ],
)
def test_each_amount_takes_the_time_that_governs_it(facts_of, text, ends):
    assert [fact.period_end for fact in facts_of(text)] == ends


def test_the_group_and_the_parent_are_told_apart(facts_of):
    facts = facts_of("本集团及本公司的已背书票据分别为人民币300万元及人民币120万元。")
    assert [(fact.value, fact.scope) for fact in facts] == [(3_000_000, "consolidated"), (1_200_000, "parent")]


def test_dates_article_numbers_and_zero_filled_boilerplate_give_no_facts(facts_of):
    facts = facts_of(
        "根据《关于500万元以下设备的通知》第166条及财会〔2018〕15号文，本公司于2024年3月5日召开会议。",
        "本期计提坏账准备金额0.00元；本期收回或转回坏账准备金额0.00元。",
        "本期核销应收账款12.00元。",
    )
    assert [fact.value for fact in facts] == [12]


def test_a_malformed_amount_is_not_repaired(facts_of):
    (fact,) = facts_of("长期借款为人民币267,330,00.00元。")
    assert (fact.value, fact.doubt) == (None, "malformed number")


def test_an_items_number_is_not_an_amount(facts_of):
    assert [fact.value for fact in facts_of("2、500万元借款由母公司担保。")] == [5_000_000]


def test_the_date_of_a_base_figure_does_not_date_the_rest(facts_of):
    facts = facts_of("根据2024年5月20日股东大会决议，以公司2024年3月31日的总股本900万股为基数，派发现金股利300万元。")
    assert [fact.period_end for fact in facts] == [date(2024, 3, 31), END]


def test_the_same_thing_said_of_the_parent_is_the_parents(facts_of):
    facts = facts_of("于2023年度本集团向服务计划支付购股成本47万元；于2023年度本行向服务计划支付购股成本45万元。")
    assert [(fact.scope, fact.period_end) for fact in facts] == [("consolidated", BEFORE), ("parent", BEFORE)]


def test_an_exchange_rate_is_no_amount(facts_of):
    assert [fact.value for fact in facts_of("按1港元兑人民币0.88元计算，应付股息为78万港元。")] == [780_000]


def test_an_amount_converted_under_a_name_of_its_own_is_a_new_item(facts_of):
    facts = facts_of("（4）股份支付", "本期收到甲公司股利折合人民币200元，收到乙公司股利折合人民币100元。")
    assert brief(facts) == [("收到甲公司股利", 200, END), ("收到乙公司股利", 100, END)]


def test_a_negative_amount_may_say_so_in_words(facts_of):
    facts = facts_of("公允价值变动为负400元（2023年：人民币负340元），税负100元。")
    assert [fact.value for fact in facts] == [-400, -340, 100]


def test_the_change_of_an_amount_per_share_is_per_share(facts_of):
    facts = facts_of("本年实现基本每股收益0.20元，同比增加0.01元。")
    assert [fact.unit.code for fact in facts] == ["CNY/share"] * 2
