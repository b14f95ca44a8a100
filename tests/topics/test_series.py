"""A company's year, and the first half and nine months of the next, from their pages to series and metrics."""

import os
from datetime import date
from unittest.mock import patch

import pytest
from annual_reports import BALANCES, YUAN
from drawing import Report
from homes import rows
from pytest import approx

from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import publish

# The cover, the columns of the flows, and revenue in each.
REPORTS = [
    ("2023 年年度报告", "2023年度|2022年度", 4000, 3000),
    ("2024 年半年度报告", "2024年1-6月|2023年1-6月", 2500, 1900),
    ("2024 年第三季度报告", "2024年1-9月|2023年1-9月", 3900, 2900),
    ("2024 年年度报告", "2024年度|2023年度", 5500, 4400),
]
SHEET = [
    "流动资产：||",
    "货币资金|300.00|300.00",
    "应收账款|1,100.00|1,100.00",
    "流动负债：||",
    "短期借款|900.00|900.00",
]


def draw(folder, cover, columns, *revenues):
    def row(label, share):
        return "|".join([label, *(f"{revenue * share:,.2f}" for revenue in revenues)])

    income = [row("一、营业收入", 1), row("减：营业成本", 0.75), row("财务费用", 0.05), row("其中：利息费用", 0.04)]
    flows = [row("净利润", 0.15), row("固定资产折旧", 0.06), row("经营活动产生的现金流量净额", 0.21)]
    report = Report().lines("青禾农机股份有限公司", cover, "股票代码：609999")
    report.new_page().lines("合并资产负债表", YUAN).table([BALANCES, *SHEET])
    report.new_page().lines("合并利润表", YUAN).table([f"项目|{columns}", *income, row("二、利润总额", 0.2)])
    report.new_page().lines("合并现金流量表", YUAN).table([f"项目|{columns}", *flows])
    return report.save(folder).rename(folder / f"{cover}.pdf")


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    folder = tmp_path_factory.mktemp("series")
    with patch.dict(os.environ):
        home = Home.open(folder / "home")
        for report in REPORTS:
            StoredReport(home, register(home, draw(folder, *report))).commit()
        publish(home)
    return home


def revenue(home, where):
    query = f"SELECT period_start, period_end, value FROM series WHERE concept = 'revenue' AND {where} ORDER BY 2, 3"
    return rows(home, query)


def test_a_year_comes_as_first_reported_and_as_last_restated(company):
    year = "period_start = '2023-01-01' AND period_end = '2023-12-31'"
    assert revenue(company, f"{year} AND version = 'first_reported'")[0][2] == 4000
    assert revenue(company, f"{year} AND version = 'last_restated'")[0][2] == 4400


def test_quarters_and_twelve_months_are_derived_from_the_year_to_date(company):
    where = "version = 'first_reported' AND year(period_end) = 2024 AND derivation"
    assert revenue(company, f"{where} = 'quarter'") == [
        (date(2024, 7, 1), date(2024, 9, 30), 1400),
        (date(2024, 10, 1), date(2024, 12, 31), 1600),
    ]
    assert revenue(company, f"{where} = 'trailing_twelve_months'") == [
        (date(2023, 7, 1), date(2024, 6, 30), 4600),
        (date(2023, 10, 1), date(2024, 9, 30), 5000),
    ]


def test_metrics_take_the_flows_of_twelve_months(company):
    query = """SELECT total_debt, net_debt, ebitda, interest_cover, debt_to_ebitda, receivable_days
        FROM metrics WHERE period_end IN ('2024-09-30', '2024-12-31') ORDER BY period_end"""
    assert rows(company, query) == [
        (900, 600, 1500, 7.5, 0.6, approx(80.3)),
        (900, 600, 1650, 7.5, approx(900 / 1650), 73),
    ]


def test_a_metric_has_its_facts_or_the_reason_why_it_is_null(company):
    query = """SELECT metric, len(fact_ids), is_derived, reason FROM metric_details
        WHERE version = 'first_reported' AND period_end = '2024-09-30'
            AND metric IN ('ebitda', 'free_cash_flow') ORDER BY 1"""
    assert rows(company, query) == [
        ("ebitda", 9, True, None),
        ("free_cash_flow", 3, True, "missing or withheld: capital_expenditure"),
    ]
