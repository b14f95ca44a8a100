"""Tables whose digits are read right, and whose layout suggests another date, unit, scope or parent."""

from datetime import date
from decimal import Decimal

import pytest
from accounts import accounts, read
from drawing import Report, extract, notes

END, BEFORE = date(2024, 12, 31), date(2023, 12, 31)


def test_a_date_over_one_column_is_the_whole_tables(tmp_path):
    rows = ["|Carrying amount|December 31, 2023|Level 2", "^|^|Level 1|^", "Notes receivable|412|35|485"]
    report = accounts().table([*rows, "Debt|5,792|61|6,572"], [130, 110, 130, 90])
    assert {read(report, tmp_path)[text].period_end for text in ("412", "35", "6,572")} == {BEFORE}


def test_a_change_is_of_the_later_year(tmp_path):
    rows = ["|2023|2022|Increase/ (Decrease)", "Salaries|30,889|25,568|5,321", "Rent|3,916|3,258|658"]
    assert read(accounts().borderless(rows, [130, 90, 90, 150]), tmp_path)["5,321"].period_end == BEFORE


def test_a_change_from_a_year_is_not_of_that_year(tmp_path):
    rows = ["|2024|Change from 2023", "Revenue|30,889|12%", "Profit|3,916|7%"]
    assert read(accounts().borderless(rows, [130, 90, 150]), tmp_path)["12%"].period_end == END


def test_a_row_of_maturity_dates_is_no_header(tmp_path):
    rows = ["|2024|2023", "Notional amount|4,555|3,646", "Carrying amount|755|560"]
    rows += ["Maturity date|March 2025|March 2024", "Change in value|540|3,923"]
    fact = read(accounts().borderless(rows), tmp_path)["3,923"]
    assert (fact.column_path, fact.period_end) == (("2023",), BEFORE)


def test_a_row_that_counts_the_columns_heads_them(tmp_path):
    rows = ["|Paid|Paid|Paid|Paid|Paid", "In year:|1|2|3|4|5", "Motor|16.4%|19.6%|21.1%|17.0%|11.2%"]
    facts = read(accounts().borderless([*rows, "Fire|26.4%|29.6%|11.1%|7.0%|1.2%"], [90, *[70] * 5]), tmp_path)
    assert "3" not in facts
    assert facts["21.1%"].column_path[-1] == "3"


def test_a_row_called_by_a_currency_sign_is_in_its_columns_currency(tmp_path):
    rows = ["|2024|2023", "|HK$'000|HK$'000", "Sterling|18,789|33,429", "US$|1,352|3,102"]
    fact = read(accounts().borderless(rows), tmp_path)["1,352"]
    assert (fact.row_path, fact.unit.code) == (("US$",), "HKD")


def test_each_holding_is_in_the_currency_that_its_row_names(tmp_path):
    rows = ["Name|Currency|Equity 1,000", "Tern GmbH|EUR|2,026", "Skua S.A.|PLN|14,597", "Auk LLC|USD|1,774"]
    fact = read(accounts().table(rows, [170, 90, 110]), tmp_path)["14,597"]
    assert (fact.unit.code, fact.value) == ("PLN", 14_597_000)


@pytest.mark.parametrize(
    ("row", "unit", "value"),
    [
        ("Percentage change in earnings per share|12.5|64.8", "ratio", "0.125"),
        ("Revenue per passenger|$12.5|$14.6", "USD", "12.5"),
        ("Vessel calendar days|12.5|8,418", "other", "12.5"),
    ],
)
def test_a_row_that_its_tables_unit_does_not_cover(tmp_path, row, unit, value):
    rows = ["|2024|2023", "Revenue|$19,175|$35,619", "Expenses|12,263|12,089", row]
    facts = read(accounts().lines("(In thousands of US dollars)").borderless(rows, [250, 90, 90]), tmp_path)
    fact = facts.get("12.5") or facts["$12.5"]
    assert (fact.unit.code, fact.value) == (unit, Decimal(value))


def test_years_among_rates_are_no_rate(tmp_path):
    rows = ["|2024|2023", "Volatility|51.2%|48.3%", "Expected term (years)|6.25|6.10", "Dividend yield|1.5%|1.2%"]
    assert read(accounts().borderless(rows), tmp_path)["6.25"].unit.code == "other"


def test_a_column_headed_per_cent_outranks_its_rows_tons(tmp_path):
    rows = ["|2024|Change (%)", "Copper (tons)|5,120|4.83", "Zinc (tons)|6,250|6.10"]
    assert read(accounts().borderless(rows), tmp_path)["4.83"].unit.code == "ratio"


def test_an_amount_per_share_in_a_scale_is_bounded_too(tmp_path):
    rows = ["|2024|2023", "Dividend|$2,500 million/share|$1.10", "Interim|$0.40|$0.30"]
    checks = extract(accounts().table(rows, [130, 170, 90]).save(tmp_path)).checks
    assert [check.kind for check in checks if not check.holds] == ["size"]


def test_a_grand_total_does_not_stand_under_its_last_group(tmp_path):
    rows = ["|2024|2023", "Executive directors:", " Ann Finch|4,517|3,906", " Ann Wren|2,212|1,189", "Other directors:"]
    rows += [" Ann Lark|1,300|800", " Ann Rook|411|522", "-", "|8,440|6,417"]
    facts = read(accounts().borderless(rows), tmp_path)
    assert (facts["411"].row_path, facts["8,440"].row_path) == (("Other directors:", "Ann Rook"), ())


def test_a_row_after_the_indented_parts_is_not_one_of_them(tmp_path):
    rows = ["|2024|2023", "Result from investments:|2,090|2,350", " Associates|2,080|2,400", " Other|10|(50)"]
    fact = read(accounts().borderless([*rows, "Reversal of a levy|-|895"]), tmp_path)["895"]
    assert fact.row_path == ("Reversal of a levy",)


def test_the_steps_to_an_associates_carrying_amount_are_the_groups(tmp_path):
    rows = ["|2024|2023", "Current assets|5,405|4,421", "Current liabilities|(1,861)|(1,360)", "Net assets|3,544|3,061"]
    rows += ["Group's share of net assets|1,063|918", "Exchange realignment|187|263", "Carrying amount|1,250|1,181"]
    report = accounts().heading("9. Interests in associates").borderless([*rows, "Revenue|6,898|5,426"])
    facts = read(report, tmp_path)
    assert [facts[text].scope for text in ("3,544", "187", "6,898")] == ["other_entity", "consolidated", "other_entity"]


def test_a_footnote_does_not_end_an_investees_tables(tmp_path):
    report = accounts().lines("The following tables include summarized financial information of the joint venture:")
    report.borderless(["|2024|2023", "Loans|26,995|26,180", "Deposits|4,889|4,356"]).lines("(1) Amounts at cost.")
    report.borderless(["|Year 2024|Year 2023", "Interest income|466|903", "Tax|75|159"])
    assert read(report, tmp_path)["466"].scope == "other_entity"


def test_the_bank_of_an_american_holding_company_is_its_subsidiary(tmp_path):
    report = Report().lines("Larkspur Bancshares Inc.", "FORM 10-K", "For the fiscal year ended December 31, 2024")
    report.new_page().heading("Note 9 - Regulatory Matters").lines("(Dollars in thousands)")
    rows = ["|2024|2023", "Company:", " Total capital|$49,554|$41,848", "Bank:", " Total capital|$47,312|$39,970"]
    assert read(report.borderless(rows), tmp_path)["$47,312"].scope == "other_entity"


def test_bands_set_as_three_columns_are_labels(tmp_path):
    rows = ["Size of holding|||Holders", "1|-|1,000|244,583", "1,001|-|5,000|132,679", "5,001|-|10,000|12,495"]
    facts = read(accounts().table([*rows, "10,001|-|100,000|5,803"], [110, 30, 80, 90]), tmp_path)
    assert "5,000" not in facts
    assert facts["12,495"].value == 12_495


def test_cost_less_depreciation_are_balances_under_a_year(tmp_path):
    rows = ["|Year ended 31 December 2024|", "|Plant|Vehicles", "Additions|310|95", "Disposals|(41)|(12)"]
    rows += ["Cost|8,934|2,210", "Accumulated depreciation|(3,120)|(870)"]
    facts = read(accounts().borderless(rows, [170, 170, 90]), tmp_path)
    assert [facts[text].period_type for text in ("310", "8,934", "(870)")] == ["duration", "instant", "instant"]


def test_a_title_that_ends_in_company_is_the_parents(tmp_path):
    report = accounts().heading("9. Financial instruments - Company")
    assert (
        read(report.borderless(["|2024|2023", "Loans|3,837|2,116", "Cash|16|44"]), tmp_path)["3,837"].scope == "parent"
    )


def test_a_title_keeps_its_place_beside_a_footnote_mark(tmp_path):
    report = accounts()
    report.write(60, report.y, "9. Income Taxes", bold=True)
    report.write(135, report.y - 3, "1", size=5)
    report.lines("").borderless(["|2024|2023", "Current tax|554|410", "Deferred tax|(76)|31"])
    assert read(report, tmp_path)["554"].note == "Income Taxes"


def test_last_years_table_may_say_so_in_its_title(tmp_path):
    report = notes("1、其他应收款").lines("上年年末处于第一阶段的坏账准备：", "单位：元")
    report.table(["类别|账面余额|坏账准备", "押金|1,375,470.14|68,773.51", "往来款|314,314.41|15,715.72"])
    assert read(report, tmp_path)["314,314.41"].period_end == BEFORE


def test_a_change_beside_last_years_column_is_this_years(tmp_path):
    report = notes("1、经营情况").table(
        ["地区|发电量|上年同期|同比", "山东|5,120|4,880|4.92%", "河北|6,250|6,100|2.46%"]
    )
    assert read(report, tmp_path)["4.92%"].period_end == END


def test_holders_counted_before_publication_have_no_date(tmp_path):
    rows = [
        "项目|户数",
        "截至报告期末普通股股东总数(户)|192,430",
        "年度报告披露日前上一月末的普通股股东总数(户)|207,894",
    ]
    facts = read(notes("1、股东总数").table(rows, [300, 90]), tmp_path)
    assert [facts[text].period_end for text in ("192,430", "207,894")] == [END, None]


def test_a_quantity_of_options_is_not_in_the_tables_yuan(tmp_path):
    report = notes("1、各项权益工具").lines("单位：元")
    report.table(["类别|数量|金额", "管理人员|120,000|1,560,000.00", "销售人员|45,000|585,000.00"])
    assert read(report, tmp_path)["45,000"].unit.code == "shares"


def test_the_steps_between_two_rows_of_one_year_are_that_years(tmp_path):
    rows = ["|Profit|Tax", "Year ended December 31, 2023 reported|7,161|1,337", "Litigation|353|136"]
    rows += ["Year ended December 31, 2023 adjusted|7,514|1,473", "Year ended December 31, 2024 reported|6,539|612"]
    assert read(accounts().borderless(rows), tmp_path)["353"].period_end == BEFORE


def test_the_number_of_an_accounting_standard_is_no_year(tmp_path):
    report = accounts().lines("As of December 31, 2023, before ASU 2016-02, minimum payments were as follows:")
    report.borderless(["|Leases|Other", "Land|3,335|410", "Buildings|2,400|377"])
    assert read(report, tmp_path)["3,335"].period_end == BEFORE


def test_a_face_value_is_in_its_rows_currency_and_its_carrying_amount_is_not(tmp_path):
    rows = [
        "Issuer|Currency|Face value (million)|2024 (€ million)",
        "Tern GmbH|EUR|1,250|1,248",
        "Auk LLC|U.S.$|1,500|1,223",
    ]
    facts = read(accounts().table(rows, [100, 70, 140, 140]), tmp_path)
    assert [facts[text].unit.code for text in ("1,250", "1,500", "1,223")] == ["EUR", "USD", "EUR"]


def test_a_sign_that_tops_a_column_of_foreign_amounts_is_not_their_currency(tmp_path):
    rows = ["项目|外币|汇率|账面金额", "日元|$8,240,401|0.0462|$380,706", "欧元|1,510|7.5257|11,364"]
    assert read(notes("1、外币货币性项目").lines("单位：元").table(rows), tmp_path)["$8,240,401"].unit.code == "JPY"


def test_a_row_of_note_numbers_gives_no_facts(tmp_path):
    rows = ["|Shares|Reserves", "Opening|9,167|76,113", "Closing|9,190|77,020", "Note|10|11"]
    assert not {"10", "11"} & set(read(accounts().borderless(rows), tmp_path))
