"""Rows that say more than their period, in tables whose columns name none."""

from datetime import date

import pytest
from accounts import accounts, read
from drawing import notes


@pytest.mark.parametrize(
    ("label", "start", "end"),
    [
        ("Full Year 2023 Adjusted Non-GAAP Measure", date(2023, 1, 1), date(2023, 12, 31)),
        ("2023 vs. 2022", date(2023, 1, 1), date(2023, 12, 31)),
        ("Total April 1-June 30, 2024", date(2024, 4, 1), date(2024, 6, 30)),
        ("Lease liabilities recognised as at 1 January 2024", None, date(2023, 12, 31)),
    ],
)
def test_the_label_dates_its_row(tmp_path, label, start, end):
    report = accounts().borderless(["|Net sales|Operating income", f"{label}|31,657|7,692", "Other|2,765|1,207"])
    fact = read(report, tmp_path)["31,657"]
    assert (fact.period_start, fact.period_end) == (start, end)


def test_an_earlier_year_s_non_recurring_gains_as_they_are_restated(tmp_path):
    rows = ["项目|涉及金额（元）", "2022年度归属于母公司所有者的非经常性损益净额|24,443,346.67"]
    assert read(notes("1、非经常性损益").table(rows, [330, 140]), tmp_path)["24,443,346.67"].period_end == date(
        2022, 12, 31
    )
