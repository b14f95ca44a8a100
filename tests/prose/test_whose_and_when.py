from datetime import date

import pytest
from sentences import chinese_notes, english_notes, paragraph, prose_facts, read

END = date(2024, 12, 31)


@pytest.fixture
def facts_of(tmp_path):
    def facts_of(text, heading=None):
        notes = english_notes if text.isascii() else chinese_notes
        return prose_facts(read(paragraph(notes(heading) if heading else notes(), text), tmp_path))

    return facts_of


@pytest.mark.parametrize(
    "text",
    [
        "公司参与设立青禾基金，认缴出资额为人民币5亿元。",
        "首次授予部分的授予价格为15.84元/股。",
        "截至报告披露日，公司总股本为2,800,000股。",
        "2018年3月29日当地修订税例，不超过200万元的利润适用较低税率。",
        "于2024年11月5日，本公司发行债券。该债券的单位票面金额为人民币100元，票面利率为2.45%。",
        "2023年4月25日，本公司转增股本。本公司发行1,000,000股H股于2024年5月20日挂牌上市。",
        "原告要求：确认自2017年10月18日至2022年2月10日期间存在劳动关系；赔偿损失4,000元。",
        "In March and July 2021, the Company issued bonds of $9 million.",
        "The subsidiary is required to maintain net assets of $100,000.",
        "The Company repaid its loan shortly after the period end, being $0.7 million.",
    ],
)
def test_a_term_or_a_story_that_names_no_time_has_no_period(facts_of, text):
    assert {fact.period_end for fact in facts_of(text)} == {None}


def test_a_forecast_has_no_period_where_a_cost_has_the_reports(facts_of):
    assert [fact.period_end for fact in facts_of("折旧费用120万元。", "1、营业成本")] == [END]
    assert [fact.period_end for fact in facts_of("折旧费用120万元。", "1、盈利预测说明")] == [None]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("公司2026年1-3月回购股份支付2,000元。", date(2026, 1, 1), date(2026, 3, 31)),
        ("2022年至2024年，公司累计分红500万元。", date(2022, 1, 1), END),
        ("2024年1月1日至2026年12月31日，每日贷款不超过300万元。", date(2024, 1, 1), date(2026, 12, 31)),
        ("公司于2018年9月27日完成发行，本期债券发行规模30亿元。", None, date(2018, 9, 27)),
        ("本公司收购青禾公司股权，差额冲减股本溢价8,000元。", date(2024, 1, 1), END),
        ("按组合计提坏账准备：49,352.12元", None, END),
        ("In the first six months of 2023, the Company repaid $3 million.", date(2023, 1, 1), date(2023, 6, 30)),
    ],
)
def test_an_amount_takes_the_whole_period_that_it_names(facts_of, text, start, end):
    assert [(fact.period_start, fact.period_end) for fact in facts_of(text)] == [(start, end)]


def test_a_later_year_dates_the_clause_that_it_opens(facts_of):
    facts = facts_of("2024年度管理费用600万元；2025年度预计管理费用800万元。")
    assert [fact.period_end.year for fact in facts] == [2024, 2025]


def test_a_limit_that_includes_itself_is_one_fact(facts_of):
    assert len(facts_of("公司注册发行不超过20亿元（含20亿元）的中期票据。")) == 1


def test_a_denied_excess_keeps_its_denial(facts_of):
    (fact,) = facts_of("2024年度，采购交易未超过人民币9亿元。")
    assert (fact.row_path, fact.column_path[0]) == (("采购交易",), "未超过")


def test_a_purchase_price_is_allocated_on_the_day_of_the_purchase(facts_of):
    (fact,) = facts_of("On July 18, 2024, we acquired Birch. The purchase price included goodwill of $9 million.")
    assert fact.period_end == date(2024, 7, 18)


def test_a_range_of_years_pairs_with_as_many_amounts(facts_of):
    facts = facts_of("2022年至2024年，公司实现营业收入分别为257万元、177万元、364万元。")
    assert [(fact.period_end.year, fact.doubt) for fact in facts] == [(2022, ""), (2023, ""), (2024, "")]


@pytest.mark.parametrize(
    ("text", "scopes"),
    [
        (
            "期末，联营企业青禾物流有限公司的资产总额为900万元，净利润为80万元，本公司对其借款余额为50万元。",
            ["other_entity", "other_entity", "consolidated"],
        ),
        ("本期本集团来自青禾物流有限公司的营业收入为30万元。", ["consolidated"]),
        ("本期实现归属于母公司股东的净利润90万元，母公司实现净利润70万元。", ["consolidated", "parent"]),
        ("Birch Mills Limited, an associate of the Group, had a net loss of $3 million in 2024.", ["other_entity"]),
        ("Revenue from Birch Mills Limited was $3 million in 2024.", ["consolidated"]),
        ("Quillon Harbour Holdings Inc. had revenue of $9 million in 2024.", ["consolidated"]),
    ],
)
def test_a_companys_own_totals_are_that_companys(facts_of, text, scopes):
    assert [fact.scope for fact in facts_of(text)] == scopes


@pytest.mark.parametrize(
    ("second", "sums"), [("2,122,256.28", [True]), ("2,172,256.28", [False]), ("1,172,250.11", [])]
)
def test_parts_that_miss_their_total_in_one_digit_fail_but_a_selection_does_not(tmp_path, second, sums):
    text = f"受限资金5,123,456.78元，其中票据保证金3,001,200.50元，保函保证金{second}元。"
    extraction = read(paragraph(chinese_notes(), text), tmp_path)
    ids = {fact.fact_id for fact in prose_facts(extraction)}
    assert [check.printed == check.expected for check in extraction.checks if check.total in ids] == sums


@pytest.mark.parametrize("text", ["股票代码：609999股票简称：青禾物流", "注册资本为先令10,000万。"])
def test_a_code_or_an_unknown_currency_is_no_amount(facts_of, text):
    assert facts_of(text) == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("In 2024, we incurred $21 million of acquisition costs.", "acquisition costs"),
        ("Revenue rose by 84% to $4 million in 2024.", "Revenue rose"),
        ("子公司青禾和鼎铜业有限公司已经开业，注册资本为50万元。", "青禾和鼎铜业有限公司"),
    ],
)
def test_a_name_has_no_loose_ends(facts_of, text, name):
    assert facts_of(text)[0].row_path[0] == name


def test_a_bracket_that_names_the_parent_gives_its_amount(facts_of):
    facts = facts_of("于2024年12月31日，本集团受限资金为人民币120万元（本公司：人民币45万元）。")
    assert [(fact.value, fact.scope) for fact in facts] == [(1_200_000, "consolidated"), (450_000, "parent")]
