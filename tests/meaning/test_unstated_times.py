"""Figures of a time that is not printed with them get no period, and never the report's."""

from datetime import date

import pytest
from accounts import accounts, read
from drawing import Report, extract, notes

END = date(2024, 12, 31)
BOUGHT = ["|Fair value", "Inventories|1,201", "Trade receivables|2,303", "Trade payables|(914)"]


@pytest.mark.parametrize(
    "caption",
    ["The assets acquired and liabilities assumed were as follows:", "Its balances at the date of disposal were:"],
)
def test_what_was_bought_or_sold_is_not_of_the_year_end(tmp_path, caption):
    fact = read(accounts().lines(caption).borderless(BOUGHT), tmp_path)["2,303"]
    assert (fact.period_end, fact.basis.period, fact.is_comparative) == (None, "unstated", False)


def test_a_sentence_above_gives_the_day_of_the_purchase(tmp_path):
    report = accounts().lines("On 16 July 2024, the acquisition of Tern Castings Limited was completed.")
    fact = read(report.lines("The net assets acquired were as follows:").borderless(BOUGHT), tmp_path)["2,303"]
    assert fact.period_end == date(2024, 7, 16)


def test_a_dated_column_outranks_the_caption(tmp_path):
    rows = ["|2024|2023", "Inventories|1,201|1,102", "Trade receivables|2,303|2,204"]
    report = accounts().lines("The assets acquired and liabilities assumed were as follows:").borderless(rows)
    assert read(report, tmp_path)["2,204"].period_end == date(2023, 12, 31)


def test_the_mainland_form_of_a_purchase(tmp_path):
    rows = ["项目|购买日公允价值|期末余额", "货币资金|1,201.50|1,102.50", "应收账款|2,303.50|2,204.50"]
    facts = extract(notes("1、非同一控制下企业合并").lines("单位：元").table(rows).save(tmp_path), END).facts
    assert [fact.period_end for fact in facts[-4:]] == [None, END, None, END]


@pytest.mark.parametrize("heading", ["5 year average", "Effect on 2025 expense"])
def test_a_column_of_other_years(tmp_path, heading):
    rows = [f"|2024|2023|{heading}", "Staff costs|1,201|1,102|1,057", "Rent|2,303|2,204|2,158"]
    facts = read(accounts().borderless(rows, [130, 90, 90, 150]), tmp_path)
    assert (facts["2,303"].period_end, facts["2,158"].period_end) == (END, None)


@pytest.mark.parametrize("heading", ["Year ending 31 December 2026", "1984"])
def test_a_flow_of_a_year_beyond_the_calendar(tmp_path, heading):
    rows = [f"|2024|2023|{heading}", "Service fee expense|1,201|1,102|1,057", "Rent expense|2,303|2,204|2,158"]
    facts = read(accounts().borderless(rows, [130, 90, 90, 170]), tmp_path)
    assert (facts["2,303"].period_end, facts["2,158"].period_end) == (END, None)


def test_a_forecast_in_an_interim_report_stands_beside_whole_years(tmp_path):
    report = Report().lines("Larkfield Tooling Inc.", "Quarterly report for the six months ended June 30, 2024")
    rows = ["|2023 Actual|2024 Forecast", "Revenue|1,201|1,102", "Interest expense|2,303|2,204"]
    report.new_page().lines("(In millions of US dollars)").borderless(rows)
    facts = {fact.raw_text: fact for fact in extract(report.save(tmp_path)).facts}
    assert (facts["2,303"].period_end, facts["2,204"].period_end) == (date(2023, 12, 31), None)


def test_a_closing_balance_in_a_row_that_names_its_year(tmp_path):
    rows = ["|年末余额|年内利息", "2024年度|1,201.50|102.50", "2023年度|2,303.50|204.50"]
    fact = extract(notes("1、长期借款").lines("单位：元").table(rows).save(tmp_path), END).facts[-2]
    assert (fact.period_type, fact.period_end) == ("instant", date(2023, 12, 31))
