"""Which of a table's dates is a figure's period, each on a drawn page of a report for the year to 31 March 2024."""

from datetime import date

import pytest
from drawing import Report, extract, notes


def period_of(folder, rows, caption=""):
    """Of the figure 777."""
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 March 2024")
    report.new_page().heading("Consolidated Balance Sheet").lines("As at 31 March 2024", "(In millions of US dollars)")
    report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"])
    report.new_page().heading("Notes to the consolidated financial statements").heading("8. Other matters")
    report.lines("(In millions of US dollars)", caption).borderless(rows)
    (fact,) = (fact for fact in extract(report.save(folder)).facts if fact.raw_text == "777")
    return fact.period_start, fact.period_end


def balance(*day):
    return None, date(*day)


@pytest.mark.parametrize(
    ("rows", "period"),
    [
        (["|2024 $|2020 $|2019 $", "Total assets|1,201|1,102|777", "Total equity|301|302|303"], balance(2019, 3, 31)),
        (["|31 March 24|31 March 23", "Loans|1,201|777", "Deposits|2,303|2,204"], balance(2023, 3, 31)),
        (["|2024|2023", "At 1 April|1,201|777", "Additions|103|424", "At 31 March|1,304|1,201"], balance(2022, 3, 31)),
        (
            ["Loans granted|31 March 2024|31 March 2023", "2020|2,303|2,204", "2021|1,201|777", "Total|3,504|2,981"],
            balance(2023, 3, 31),
        ),
        (
            ["|31 March 2023|New standard|1 April 2023", "Loans|1,201|777|1,978", "Deposits|2,303|101|2,404"],
            balance(2023, 3, 31),
        ),
        (
            ["|2024|Change|2023|Change|2022", "Net sales|2,201|424|1,777|777|1,000", "Costs|903|101|802|102|700"],
            (date(2022, 4, 1), date(2023, 3, 31)),
        ),
        (
            ["Years ended March 31|Net sales|Net income", "2024|1,201|101", "2023|777|102", "2022|1,404|103"],
            (date(2022, 4, 1), date(2023, 3, 31)),
        ),
        (
            ["|2024|2023|Change|2022|Change", "Net sales|2,201|1,777|424|1,000|777", "Costs|903|802|101|700|102"],
            (date(2022, 4, 1), date(2023, 3, 31)),
        ),
        (
            ["|31 March 2023|1 April 2023|Adjustment", "Loans|1,201|1,978|777", "Deposits|2,303|2,404|101"],
            balance(2023, 3, 31),
        ),
        (
            ["Period|Cost of purchases|Fees paid", "January 1-31, 2024|1,201|101", "February 1-29, 2024|777|102"],
            (date(2024, 2, 1), date(2024, 2, 29)),
        ),
        (
            ["Date|Amount|Fee", "13 May 2023|1,201|101", "6 June 2023|777|102", "9 August 2023|1,404|103"],
            balance(2023, 6, 6),
        ),
        (
            ["Date|Holder|Amount", "13 May 2023|Alder|1,201", "6 June 2023|Birch|777", "9 August 2023|Alder|1,404"],
            balance(2023, 6, 6),
        ),
        (
            [
                "|Cost|Fees",
                "At 1 April 2023|1,201|101",
                "Purchases April|777|102",
                *(f"Purchases {month}|100|10" for month in ("May", "June", "July")),
                "At 31 March 2024|2,278|233",
            ],
            (date(2023, 4, 1), date(2023, 4, 30)),
        ),
        (
            ["Date of issue|Amount|Fee", "13 May 2023|1,201|101", "6 June 2023|777|102", "9 August 2023|1,404|103"],
            None,
        ),
    ],
)
def test_headings_and_labels(tmp_path, rows, period):
    found = period_of(tmp_path, rows)
    assert (found if period else found[1]) == (period or date(2024, 3, 31))


@pytest.mark.parametrize(
    ("caption", "day"),
    [
        ("FY2022: As of March 31, 2023", (2023, 3, 31)),
        ("The holdings as at 17 May 2024 were:", (2024, 5, 17)),
        ("The fair values as of July 10, 2023 were as follows:", (2023, 7, 10)),
    ],
)
def test_a_caption_dates_its_table(tmp_path, caption, day):
    rows = ["|Secured|Unsecured", "Loans|1,201|777", "Deposits|2,303|2,204"]
    assert period_of(tmp_path, rows, caption) == balance(*day)


def test_a_change_on_last_year_is_this_years(tmp_path):
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告", "股票代码：609999").new_page().lines("单位：元")
    report.table(
        ["项目|2024年|2023年|本期比上年同期增减(%)", "营业收入|110.00|100.00|10.00", "净利润|24.00|20.00|20.01"]
    )
    facts = {fact.raw_text: fact for fact in extract(report.save(tmp_path)).facts}
    assert facts["20.01"].period_end == date(2024, 12, 31)


def test_one_sentence_dates_all_the_lists_of_shareholders(tmp_path):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 30 June 2024")
    report.new_page().heading("ASX Additional Information").lines("This information is current as at 19 August 2024.")
    for title, count in (("1. Ordinary shares", "1,201"), ("2. Options", "777")):
        report.heading(title).borderless(["Holder|Number held|% held", f"Ash Fund|{count}|3.1", "Oak Fund|2,303|4.2"])
    assert {fact.period_end for fact in extract(report.save(tmp_path)).facts} == {date(2024, 8, 19)}


def test_headings_that_differ_by_two_digits_which_count_back_are_years(tmp_path):
    assert period_of(tmp_path, ["|F24|F23", "Stocks|888|777", "Tools|120|110"])[-1] == date(2023, 3, 31)


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (["|FY23/24|FY22/23"], date(2022, 4, 1)),
        (["|23/24|22/23"], date(2022, 4, 1)),
        (["|Year to|15 months to", "|31 March 2024|31 March 2023"], date(2022, 1, 1)),
    ],
)
def test_a_year_in_two_short_halves_and_a_period_of_odd_length(tmp_path, header, start):
    assert period_of(tmp_path, [*header, "Sales|1,201|777", "Royalty income|2,303|2,204"]) == (start, date(2023, 3, 31))


@pytest.mark.parametrize(
    ("rows", "start", "end"),
    [
        (["项目|2024年期初|2024年期末", "总资产|5,785.78|9,039.04"], None, date(2023, 12, 31)),
        (["报告期内投资额|1,532.44", "上年同期投资额|5,785.78"], date(2023, 1, 1), date(2023, 12, 31)),
        (
            ["项目|本年", "1月1日|", "本年增加|5,785.78", "本年支付|-785.78", "12月31日|5,000.00"],
            date(2024, 1, 1),
            date(2024, 12, 31),
        ),
    ],
)
def test_mainland_words_for_last_year_and_for_a_year_s_start(tmp_path, rows, start, end):
    facts = extract(notes("1、其他").lines("单位：元").table(rows).save(tmp_path)).facts
    assert [(f.period_start, f.period_end) for f in facts if f.raw_text == "5,785.78"] == [(start, end)]


def test_a_bond_issued_in_the_middle_of_december_has_its_balance_at_the_year_s_end(tmp_path):
    rows = [
        "债券名称|发行日|交易场所|债券余额",
        "22青禾01|2022年12月14日|上交所|5,785.78",
        "23青禾01|2023年5月9日|上交所|1,000.00",
    ]
    facts = extract(notes("1、其他").lines("单位：元").table(rows, [110] * 4).save(tmp_path)).facts
    assert {fact.period_end for fact in facts[-2:]} == {date(2024, 12, 31)}


def test_a_supplement_under_the_closing_cash_is_of_flows(tmp_path):
    rows = [
        "|2024年度|2023年度",
        "六、期末现金余额|9,039.04|8,001.01",
        "1.将净利润调节为经营活动现金流量：||",
        "净利润|5,785.78|4,000.25",
    ]
    facts = extract(notes("1、其他").lines("单位：元").borderless(rows).save(tmp_path)).facts
    assert [(f.row_path[0][:2], f.period_type) for f in facts if f.raw_text == "5,785.78"] == [("1.", "duration")]
