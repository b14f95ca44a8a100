"""One `finnote browse` on a home of three companies. A test that decides something undoes it."""

import os
from dataclasses import dataclass
from unittest.mock import patch

import pytest
import requests
from drawn_reports import publish_drawn_reports
from homes import column, command
from servers import free_port, serving

from finnote_pipeline.storage.home import Home


def chinese(year, cash, ageing, total):
    return f"""
公司代码：609902 公司简称：远汀电气
# 远汀电气股份有限公司
# {year}年年度报告
---
# 合并资产负债表
单位：元 币种：人民币
项目|{year}年12月31日|{year - 1}年12月31日
货币资金|{cash}
应收账款|5,000,000.00|5,000,000.00
资产总计|{total}
---
# 七、合并财务报表项目注释
# 1、销售费用
单位：元 币种：人民币
项目|本期发生额|上期发生额
=1+1|803,420.00|700,000.00
<img src=x>|455,100.00|300,000.00
合计|1,258,520.00|1,000,000.00
# 2、应收账款
（1）按账龄披露
单位：元 币种：人民币
账龄|期末账面余额|期初账面余额
{ageing}
合计|5,000,000.00|5,000,000.00
"""


def interim(end, title, revenue, cost, profit):
    return f"""
公司代码：609903
# 白石纸业股份有限公司
# 2024年{title}报告
---
# 合并利润表
2024年1—{end}月
单位：元 币种：人民币
项目|2024年1—{end}月
一、营业收入|{revenue}
减：营业成本|{cost}
二、营业利润|{profit}
"""


# 2024 restates the cash of 2023, and misprints 610,000.00.
REPORTS = {
    "yuanting_2023": chinese(
        2023,
        "6,505,118.20|6,100,000.10",
        "1年以内|4,300,000.00|4,400,000.00\n1年以上|700,000.00|600,000.00",
        "11,505,118.20|11,100,000.10",
    ),
    "yuanting_2024": chinese(
        2024,
        "7,710,250.35|6,405,118.20",
        "1年以内|4,390,000.00|4,300,000.00\n1年以上|160,000.00|700,000.00",
        "12,710,250.35|11,405,118.20",
    ),
    "baishi_q1": interim(3, "第一季度", "1,200.50", "800.20", "400.30"),
    "baishi_h1": interim(6, "半年度", "2,700.75", "1,700.30", "1,000.45"),
}


@dataclass
class Served:
    home: Home
    url: str

    def id_of(self, printed, name="fact_id"):
        return column(self.home, f"SELECT {name} FROM stored_facts WHERE raw_text = '{printed}'")[0]

    def ask(self, path, method="GET", **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.url + path, timeout=300, **options)


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("web"), free_port()
    with patch.dict(os.environ):
        home = publish_drawn_reports(folder, REPORTS)
        environment = dict(os.environ)
    with serving(command("browse", "--port", port, "--home", home.root), folder / "log", port, environment):
        yield Served(home, f"http://127.0.0.1:{port}")
    assert "Traceback" not in (folder / "log").read_text()
