"""Questions that the standard views answer, in either language."""

import json
import os
from decimal import Decimal
from unittest.mock import patch

import pytest
from drawn_reports import publish_drawn_reports
from homes import invoke

from finnote_pipeline.language.vocabulary import named_words
from finnote_pipeline.questions.asking import Asker
from finnote_pipeline.questions.standard_names import spells
from finnote_pipeline.storage.warehouse.reading import connect

ANNUAL = """公司代码：609903 公司简称：岭南水务
# 广东岭南水务股份有限公司
# 2024年年度报告
---
# 第十节 财务报告
# 二、财务报表
# 合并资产负债表
2024年12月31日
单位：元 币种：人民币
项目|2024年12月31日|2023年12月31日
流动资产：||
货币资金|1,200.00|1,100.00
存货|500.00|450.00
流动资产合计|1,700.00|1,550.00
非流动资产：||
固定资产|8,300.00|7,450.00
非流动资产合计|8,300.00|7,450.00
资产总计|10,000.00|9,000.00
流动负债：||
短期借款|900.00|800.00
应付账款|600.00|700.00
流动负债合计|1,500.00|1,500.00
非流动负债：||
长期借款|2,500.00|2,200.00
非流动负债合计|2,500.00|2,200.00
负债合计|4,000.00|3,700.00
所有者权益：||
股本|5,000.00|5,000.00
未分配利润|1,000.00|300.00
所有者权益合计|6,000.00|5,300.00
负债和所有者权益总计|10,000.00|9,000.00
---
# 合并利润表
2024年1—12月
单位：元 币种：人民币
项目|2024年度|2023年度
一、营业收入|4,000.00|3,600.00
减：营业成本|3,100.00|2,900.00
二、利润总额|900.00|700.00
减：所得税费用|200.00|150.00
三、净利润|700.00|550.00
---
# 合并现金流量表
2024年1—12月
单位：元 币种：人民币
项目|2024年度|2023年度
销售商品、提供劳务收到的现金|4,100.00|3,700.00
支付的各项税费|210.00|160.00
分配股利、利润或偿付利息支付的现金|330.00|310.00
---
# 七、合并财务报表项目注释
# 1、存货
单位：元 币种：人民币
项目|期末余额|期初余额
原材料|320.00|290.00
库存商品|180.00|160.00
合计|500.00|450.00
# 2、应收账款
单位：元 币种：人民币
账龄|期末余额|期初余额
1年以内|670.00|600.00
1至2年|100.00|70.00
2年以上|30.00|20.00
合计|800.00|690.00
"""
NINE_MONTHS = """证券代码：609903 证券简称：岭南水务
# 广东岭南水务股份有限公司
# 2024年第三季度报告
---
# 合并利润表
2024年1—9月
单位：元 币种：人民币
项目|2024年1-9月|2023年1-9月
一、营业收入|2,950.00|2,500.00
减：营业成本|2,300.00|2,000.00
二、利润总额|650.00|500.00
减：所得税费用|140.00|110.00
三、净利润|510.00|390.00
"""
ENGLISH = """# Harwick Cable Works, Inc.
(NYSE: COST)
# Annual Report 2024
For the year ended December 31, 2024
---
# Consolidated Statements of Operations
For the year ended December 31, 2024
(In thousands of US dollars)
|2024|2023
Net sales|$5,400|$5,100
Cost of sales|(4,300)|(4,200)
Income before income taxes|1,100|900
Income tax expense|(260)|(210)
Net income|$840|$690
---
# Consolidated Balance Sheets
(In thousands of US dollars)
|2024|2023
Total assets|$9,000|$8,000
Total current liabilities|1,000|900
Long-term debt|4,250|4,000
Total liabilities|5,250|4,900
---
# Notes to Consolidated Financial Statements
# Note 1. Debt
Future principal payments on debt are as follows (in thousands):
|Amount
2025|$700
2026|1,150
2027|1,400
Thereafter|1,000
Total|$4,250
"""
EARLIER = (
    ANNUAL.split("---")[0].replace("2024", "2023")
    + """---
# 合并利润表
2023年1—12月
单位：元 币种：人民币
项目|2023年度|2022年度
一、营业收入|3,400.00|3,000.00
减：营业成本|2,700.00|2,400.00
二、利润总额|700.00|600.00
减：所得税费用|150.00|130.00
三、净利润|550.00|470.00
"""
)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    reports = {"annual": ANNUAL, "nine_months": NINE_MONTHS, "earlier": EARLIER, "english": ENGLISH}
    with patch.dict(os.environ):
        return publish_drawn_reports(tmp_path_factory.mktemp("standard"), reports)


@pytest.fixture(scope="module")
def asker(home):
    with connect(home.warehouse) as connection:
        yield Asker(connection)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("岭南水务2024年末有息负债是多少", 3400),
        ("What was 609903's net debt at the end of 2024?", 2200),
        ("岭南水务（609903）2024年第四季度营收", 1050),
        ("609903 revenue TTM Q3 2024", 3850),
        ("609903 2023年营业收入", 3400),
        ("609903 2023年重述后的营业收入", 3600),
        ("609903 2023年营业收入（追溯调整后）", 3600),
        ("岭南水务24年净利润", 700),
        ("609903 revenue growth 2024", 400),
        ("609903 raw materials 2024", 320),
        ("609903 sum of raw materials and finished goods 2024", 500),
        ("COST 2024年净利润", 840000),
        ("Harwick cost of sales 2024", 4300000),
        ("cost of sales 2024 609903", 3100),
        ("岭南水务2024年Q4营收是多少亿", 1050),
        ("岭南水务2024年末资产负债率", "0.4"),
        ("609903 working capital YE24", 200),
        ("岭南水务2024年前三季度毛利率", "0.2203389831"),
        ("岭南水务2024年毛利", 900),
        ("Cable Works net sales 2024", 5400000),
        ("岭南水务2024年末一年以上应收账款", 130),
        ("岭南水务2024年支付的税费", 210),
        ("Harwick debt due in 2026", 1150000),
    ],
)
def test_a_standard_figure_is_found_in_either_language(asker, question, value):
    assert asker.ask(question).value == Decimal(value)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("609903 EBITDA 2024", "missing or withheld: depreciation, interest"),
        ("609903 2024年母公司有息负债", "consolidated figures only"),
        ("609903 2025年营业收入", "no report in the warehouse gives it"),
        ("609903 2022 revenue as first reported", "own report does not give it"),
        ("609903 and Harwick revenue 2024", "several companies"),
        ("609903 net profit to revenue 2024", "no standard metric"),
        ("609903 revenue December 2024", "that span of time"),
        ("609903 segment profit before tax 2024", "no cell fits"),
        ("Harwick debt due in 2029", "no debt_falling_due"),
        ("Harwick current ratio 2024", "it needs current_assets"),
        ("岭南水务2024年分配股利、利润的现金", "no cell fits"),
        ("609903 revenue in Asia 2024", "no cell fits"),
    ],
)
def test_a_figure_that_is_not_there_is_declined_with_the_reason(asker, question, reason):
    answer = asker.ask(question)
    assert answer.value is None and reason in answer.doubt


def test_a_metric_is_printed_with_its_definition_and_its_cells(home):
    output = invoke(home, "ask", "岭南水务 2024 净债务").output
    assert output.startswith("2,200.00 CNY\n") and "net_debt: " in output
    assert all(label in output for label in ("货币资金", "短期借款", "长期借款", "page 2 of annual.pdf"))


def test_json_says_that_a_quarter_is_derived(home):
    answer = json.loads(invoke(home, "ask", "609903 Q4 2024 revenue", "--json").output)
    [figure] = answer["figures"]
    assert (figure["derivation"], figure["period_start"], answer["unit"]) == ("quarter", "2024-10-01", "CNY")
    assert [fact["value"] for fact in answer["facts"]] == ["4000", "2950"]


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("how much cash did it collect from customers in 2024", 4100),
        ("how big was the inventory it carried in 2023", 450),
        ("2024年末账上还有多少存货", 500),
        ("2024年末持有多少存货", 500),
        ("how much cash did it pay to customers in 2024", None),
        ("how big was the inventory charge in 2024", None),
        ("how big was the inventory in Asia in 2024", None),
        ("how much did it pay out in interest in 2024", None),
    ],
)
def test_a_paraphrase_is_answered_only_if_every_word_fits_one_line(asker, item, expected):
    assert asker.ask(f"609903 {item}").value == expected


@pytest.mark.parametrize(
    ("item", "is_net"), [("筹资现金流入", False), ("筹资活动净现金流入", True), ("筹资现金流", True)]
)
def test_an_inflow_is_the_net_flow_only_if_it_says_so(item, is_net):
    assert spells(named_words("ask.names")["financing_cash_flow"], item) == is_net
