from datetime import date

import pytest
from drawing import Report, profile_of

from finnote_pipeline.model.profile import Overrides


def identify(tmp_path, *cover, overrides=None):
    return profile_of(Report().lines(*cover).save(tmp_path), overrides)


@pytest.mark.parametrize(
    ("title", "report_type", "end"),
    [
        ("2024 年年度报告", "annual", date(2024, 12, 31)),
        ("2024 年半年度报告", "interim", date(2024, 6, 30)),
        ("2024 年第三季度报告", "quarterly", date(2024, 9, 30)),
        ("二〇二四年第一季度报告", "quarterly", date(2024, 3, 31)),
    ],
)
def test_mainland_covers(tmp_path, title, report_type, end):
    found = identify(tmp_path, "证券代码：609999", "青禾农机股份有限公司", title, "2025 年 4 月 18 日")
    assert (found.company_code, found.company_name, found.market) == ("609999", "青禾农机股份有限公司", "cn")
    assert (found.report_type, found.period_start, found.period_end) == (report_type, date(2024, 1, 1), end)


def test_a_code_under_its_column_heading(tmp_path):
    report = Report().lines("2024 年年度报告").table(["股票种类|股票简称|股票代码", "A股|青禾农机|609999"])
    assert profile_of(report.save(tmp_path)).company_code == "609999"


def test_hong_kong_cover_in_traditional_chinese(tmp_path):
    found = identify(
        tmp_path, "海燈集團有限公司", "股份代號：999", "年報", "截至二零二四年九月三十日止年度之業績，單位為港幣"
    )
    assert (found.company_code, found.market, found.language) == ("00999", "hk", "zh-Hant")
    assert (found.period_start, found.period_end) == (date(2023, 10, 1), date(2024, 9, 30))


def test_the_signing_date_is_not_the_period_end(tmp_path):
    found = identify(
        tmp_path, "Fenwick Mills plc", "Annual Report for the year ended 31 March 2024", "Signed on 12 July 2024"
    )
    assert (found.company_name, found.period_end) == ("Fenwick Mills plc", date(2024, 3, 31))


def test_an_excerpt_takes_what_the_user_supplies(tmp_path):
    assert identify(tmp_path, "应收账款的账龄").period_end is None
    found = identify(tmp_path, "应收账款的账龄", overrides=Overrides("609999", date(2024, 6, 30)))
    assert (found.company_code, found.period_start, found.report_type) == ("609999", date(2024, 1, 1), "interim")
