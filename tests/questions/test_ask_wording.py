"""Questions as people type them, on a half-year report."""

import os
from decimal import Decimal
from unittest.mock import patch

import pytest
from drawn_reports import publish_drawn_reports

from finnote_pipeline.questions.asking import Asker
from finnote_pipeline.questions.terms import label_terms
from finnote_pipeline.storage.warehouse.reading import connect

REPORT = """公司代码：609902
# 中国澄湖精密仪器股份有限公司
# 2025年半年度报告
---
# 第三节 管理层讨论与分析
# 一、主营业务分析
# 1、费用
单位：元 币种：人民币
项目|本期金额|上期金额
销售费用|410,000.00|380,000.00
管理费用|250,000.00|260,000.00
研发费用|130,000.00|90,000.00
营业外收入|1,700.00|1,100.00
---
# 第十节 财务报告
# 七、合并财务报表项目注释
# 1、现金及存放中央银行款项
单位：元 币种：人民币
项目|期末余额|期初余额
库存现金|21,000.00|18,000.00
存放中央银行超额存款准备金|640,000.00|530,000.00
合计|661,000.00|548,000.00
# 2、财务费用
单位：元 币种：人民币
项目|本期发生额|上期发生额
利息费用|73,000.00|61,000.00
手续费|4,500.00|3,900.00
合计|77,500.00|64,900.00
# 3、其他收益
单位：元 币种：人民币
项目|二零二五年1-6月|二零二四年1-6月
稳岗补贴|8,200.00|7,100.00
增值税退税|15,300.00|12,000.00
合计|23,500.00|19,100.00
# 4、利润分配
单位：元 币种：人民币
项目|盈余公积|未分配利润
提取盈余公积|36,000.00|-36,000.00
对股东的分配|-|-90,000.00
"""


@pytest.fixture(scope="module")
def asker(tmp_path_factory):
    with patch.dict(os.environ):
        home = publish_drawn_reports(tmp_path_factory.mktemp("wording"), {"chenghu": REPORT})
    with connect(home.warehouse) as connection:
        yield Asker(connection)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("澄仪股份2025年上半年手续费", 4500),
        ("澄湖仪器手续费", 4500),
        ("609902 2024H1 手续费", 3900),
        ("609902 1H2024 利息支出", 61000),
        ("609902 2025年上半年收到的稳岗补贴", 8200),
        ("609902 2025年6月末超额存款准备金", 640000),
        ("609902 2025年上半年提取的盈余公积", 36000),
        ("609902 2025年上半年利息费用加手续费", 77500),
        ("609902 2025年上半年其他收益中占比最大的是哪项", 15300),
        ("609902 2025年上半年手续费比2024年上半年多了多少", 600),
    ],
)
def test_everyday_wording_finds_the_cell(asker, question, answer):
    assert asker.ask(question).value == Decimal(answer)


def test_a_listed_row_is_not_lost_in_the_words_of_the_headings(asker):
    assert asker.ask("609902 销售费用、管理费用、研发费用合计").value == 790000
    assert asker.ask("609902 销售费用、管理费用").value is None


def test_a_name_that_shares_only_a_place_and_a_trade_is_another_company(asker):
    assert asker.ask("中国仪器 2025年上半年手续费").value is None


@pytest.mark.parametrize(
    "header",
    ["截至2025年6月30日止六个月", "二零二五年人民幣千元", "Unaudited 2Q2025", "52 Weeks Ended August 30, 2020"],
)
def test_a_header_that_only_gives_the_period_need_not_be_named(header):
    assert label_terms(header).key == ()


def test_a_longer_label_does_not_stand_in_for_a_standard_name(asker):
    assert asker.ask("609902 2025年上半年营业外收入").value == 1700
    assert asker.ask("609902 2025年上半年营业收入").value is None
