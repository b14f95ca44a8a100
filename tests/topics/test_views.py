"""Two years of one made-up company, from their pages to the views and the analysts' queries."""

import os
from datetime import date
from pathlib import Path
from unittest.mock import patch

import pytest
from annual_reports import BALANCES, FLOWS, annual
from homes import column, rows
from pytest import approx
from typer.testing import CliRunner

from finnote_pipeline import sql
from finnote_pipeline.cli import app
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.topics.definitions import topics

END_2023, START_2024, END_2024 = date(2023, 12, 31), date(2024, 1, 1), date(2024, 12, 31)
NOW = "scope = 'consolidated' AND period_end = '2024-12-31'"
DOCS = Path(__file__).parents[2] / "docs"

STATEMENTS_2024 = {
    "balance": [
        "货币资金|5,000.00|4,000.00",
        "应收账款|9,000.00|6,000.00",
        "存货|1,900.00|1,500.00",
        "固定资产|6,050.00|6,000.00",
        "短期借款|7,000.00|3,000.00",
        "一年内到期的非流动负债|1,000.00|",
    ],
    "income": [
        "一、营业收入|22,000.00|20,000.00",
        "减：营业成本|15,000.00|14,500.00",
        "管理费用|5,000.00|3,700.00",
        "二、营业利润|2,000.00|1,800.00",
        "三、利润总额|2,000.00|1,800.00",
        "四、净利润|2,000.00|1,800.00",
        "归属于母公司所有者的净利润|2,000.00|1,800.00",
    ],
    "cash_flow": [
        "一、经营活动产生的现金流量：||",
        "销售商品、提供劳务收到的现金|1,850.00|",
        "收到的税费返还|50.00|",
        "经营活动现金流入小计|1,900.00|",
        "购买商品、接受劳务支付的现金|290.00|",
        "支付的各项税费|110.00|",
        "经营活动现金流出小计|400.00|",
        "经营活动产生的现金流量净额|1,500.00|",
    ],
}
NOTES_2024 = {
    "应收账款": [
        "（1）按账龄披露",
        [
            "账龄|期末余额|期初余额",
            "1年以内|7,000.00|6,100.00",
            "1至2年|1,500.00|400.00",
            "3年以上|1,500.00|",
            "小计|10,000.00|6,500.00",
            "减：坏账准备|1,000.00|500.00",
            "合计|9,000.00|6,000.00",
        ],
        "（2）按坏账计提方法分类披露",
        [
            "类别|账面余额|坏账准备|账面价值",
            "按组合计提坏账准备|10,000.00|1,000.00|9,000.00",
            "合计|10,000.00|1,000.00|9,000.00",
        ],
        "（3）期末余额前五名的应收账款",
        ["单位名称|期末余额", "北坡种业|2,500.00", "南湾机电|1,500.00", "合计|4,000.00"],
    ],
    "存货": [
        [
            "项目|账面余额|跌价准备|账面价值",
            "原材料|1,200.00|100.00|1,100.00",
            "在产品|800.00||800.00",
            "合计|2,000.00|100.00|1,900.00",
        ]
    ],
    "固定资产": [
        [BALANCES, "固定资产|6,000.00|6,000.00", "固定资产清理|50.00|", "合计|6,050.00|6,000.00"],
        "（1）固定资产情况",
        [
            "项目|房屋及建筑物|机器设备|合计",
            "一、账面原值|||",
            "1.期初余额|6,000.00|3,500.00|9,500.00",
            "2.本期增加金额||700.00|700.00",
            "（1）购置||700.00|700.00",
            "3.本期减少金额||200.00|200.00",
            "（1）处置或报废||200.00|200.00",
            "4.期末余额|6,000.00|4,000.00|10,000.00",
            "二、累计折旧|||",
            "1.期初余额|1,800.00|1,700.00|3,500.00",
            "2.本期增加金额|200.00|400.00|600.00",
            "（1）计提|200.00|400.00|600.00",
            "3.本期减少金额||100.00|100.00",
            "（1）处置或报废||100.00|100.00",
            "4.期末余额|2,000.00|2,000.00|4,000.00",
            "三、账面价值|||",
            "1.期末账面价值|4,000.00|2,000.00|6,000.00",
            "2.期初账面价值|4,200.00|1,800.00|6,000.00",
        ],
    ],
    "所有权或使用权受到限制的资产": [["项目|期末账面价值", "货币资金|1,000.00", "固定资产|3,000.00", "合计|4,000.00"]],
    "短期借款": [[BALANCES, "抵押借款|2,800.00|", "信用借款|4,200.00|3,000.00", "合计|7,000.00|3,000.00"]],
    "营业收入和营业成本": [
        [
            "项目|本期收入|本期成本",
            "主营业务|20,000.00|13,500.00",
            "其他业务|2,000.00|1,500.00",
            "合计|22,000.00|15,000.00",
        ],
        "（1）主营业务分产品",
        [
            "产品名称|营业收入|营业成本",
            "拖拉机|15,000.00|9,000.00",
            "收割机|5,000.00|4,500.00",
            "合计|20,000.00|13,500.00",
        ],
    ],
    "销售费用": [[FLOWS, "职工薪酬|310.00|", "运输费|200.00|", "合计|500.00|"]],  # it does not add up
    "关联交易情况": ["出售商品情况表", ["关联方|本期发生额", "北坡种业|4,400.00", "南湾机电|1,100.00"]],
    "当期非经常性损益明细表": [
        ["项目|本期发生额", "计入当期损益的政府补助|400.00", "减：所得税影响额|100.00", "合计|300.00"]
    ],
}
STATEMENTS_2023 = {
    "balance": [
        "货币资金|4,000.00|3,300.00",
        "应收账款|6,000.00|5,500.00",
        "短期借款|3,000.00|",
    ],
    "income": ["营业收入|20,000.00|19,000.00", "营业成本|14,000.00|13,000.00", "管理费用|3,700.00|3,100.00"],
}


def publish(home, folder, name, report):
    StoredReport(home, register(home, report.save(folder).rename(folder / name))).republish()


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    folder = tmp_path_factory.mktemp("company")
    with patch.dict(os.environ):
        home = Home.open(folder / "home")
        publish(home, folder, "2024.pdf", annual(NOTES_2024, **STATEMENTS_2024))
        publish(home, folder, "first_2023.pdf", annual({}, ["货币资金|1.00|"], STATEMENTS_2023["income"], year=2023))
        publish(home, folder, "2023.pdf", annual({"存货": ["无。"]}, **STATEMENTS_2023, year=2023))
    return home


def test_each_period_comes_once_from_its_own_primary_report_or_else_from_comparatives(company):
    query = """SELECT year(s.period_end), value, file_name, is_comparative
        FROM statements s JOIN reports USING (report_id) WHERE concept = 'cash' ORDER BY 1"""
    expected = [(2022, 3300, "2023.pdf", True), (2023, 4000, "2023.pdf", False), (2024, 5000, "2024.pdf", False)]
    assert rows(company, query) == expected
    query = (
        "SELECT year(period_end), sum(gross), any_value(is_comparative) FROM receivables_ageing GROUP BY 1 ORDER BY 1"
    )
    assert rows(company, query) == [(2023, 6500, True), (2024, 10000, False)]


def test_a_line_leads_back_to_its_facts(company):
    query = f"""SELECT list(raw_text ORDER BY row_index) FROM facts
        WHERE fact_id IN (SELECT unnest(fact_ids) FROM fixed_assets WHERE {NOW} AND asset_class = 'buildings')"""
    assert column(company, query) == [["6,000.00", "2,000.00", "4,000.00"]]


def test_movements_add_up_to_the_change_in_the_balance(company):
    query = (
        "SELECT movement, sum(cost), sum(accumulated_depreciation) FROM fixed_assets_movements GROUP BY 1 ORDER BY 1"
    )
    assert rows(company, query) == [("charge", 0, 600), ("disposals", -200, -100), ("purchases", 700, 0)]


def test_metrics(company):
    query = """SELECT period_end, receivables_over_1y_share, allowance_cover, fixed_asset_newness,
        inventory_write_down_rate, debtor_concentration, unrestricted_cash_to_short_term_debt, goodwill_to_equity
        FROM metrics"""
    found = {row[0]: row[1:] for row in rows(company, query)}
    assert found[END_2024] == (0.3, 0.1, 0.6, 0.05, 0.4, 0.5, 0.1)
    assert found[END_2023] == (approx(400 / 6500), None, approx(6000 / 9500), None, None, None, 0.1)


def test_coverage_tells_why_a_topic_is_missing(company):
    status = dict(rows(company, f"SELECT topic, status FROM coverage WHERE {NOW}"))
    found = [status[topic] for topic in ("inventory", "selling_expenses", "goodwill", "prepayments")]
    assert found == ["published", "quarantined", "not_extracted", "not_found"]
    assert rows(company, "SELECT * FROM selling_expenses") == []


def test_every_topic_has_a_view_a_row_of_coverage_and_a_line_in_the_manual(company):
    names = {topic.name for topic in topics()}
    manual = (DOCS / "topics.md").read_text(encoding="utf-8")
    assert names <= set(column(company, "SELECT view_name FROM duckdb_views()"))
    assert names <= set(column(company, f"SELECT topic FROM coverage WHERE {NOW}"))
    assert not [name for name in names if f"`{name}`" not in manual]


ANSWERS = {
    "01": [
        ("609999", END_2024, 0.5, approx(0.1), 0.3),
        ("609999", END_2023, approx(1 / 11), approx(1 / 19), approx(400 / 6500)),
    ],
    "02": [("609999", END_2024, 7000, 1500, 0, 1500), ("609999", END_2023, 6100, 400, 0, 0)],
    "03": [("609999", END_2024, 500, 1500, 1000, 5)],
    "04": [("609999", END_2024, 0.5)],
    "05": [("609999", END_2024, 0.4, 7000), ("609999", END_2023, 0, 3000)],
    "06": [("609999", END_2024, "buildings", 30), ("609999", END_2024, "machinery", 10)],
    "07": [
        ("609999", START_2024, END_2024, "拖拉机", 0.4, approx(15 / 22)),
        ("609999", START_2024, END_2024, "收割机", 0.1, approx(5 / 22)),
        ("609999", START_2024, END_2024, "其他业务", 0.25, approx(2 / 22)),
    ],
    "08": [("609999", START_2024, END_2024, 0.75, 0.15)],
    "09": [("609999", START_2024, END_2024, 0.25, "北坡种业")],
    "10": [("609999", END_2023, "cost_of_revenue", 14000, 14500, "2023.pdf", 3, "2024.pdf", 3)],
}


@pytest.mark.parametrize("path", sorted((sql.FOLDER / "queries").glob("*.sql")), ids=lambda path: path.stem)
def test_the_analysts_queries(company, path):
    assert rows(company, path.read_text(encoding="utf-8")) == ANSWERS[path.name[:2]]


def test_the_data_dictionary_is_current_and_complete():
    printed = CliRunner().invoke(app, ["dictionary"]).output
    assert "| None |" not in printed and "\nNone\n" not in printed
    stored = (DOCS / "data-dictionary.md").read_text(encoding="utf-8")
    assert printed == stored, "run `finnote dictionary > docs/data-dictionary.md`"
