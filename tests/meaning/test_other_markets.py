"""Units, dates and scopes as issuers in several markets word them."""

from datetime import date
from decimal import Decimal

import pytest
from accounts import accounts, balance_sheet, read
from drawing import Report, profile_of
from listed_company import UK, english

from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.units import UnitWords, read_declared_unit, read_label_unit
from finnote_pipeline.meaning.units.declared import GUESSED

SHEET = ["Cash|4,000", "Goodwill|6,000", "Total assets|10,000"]


def meaning(fact):
    return fact.value, fact.unit.code


def span(fact):
    return fact.period_start, fact.period_end


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("Thousands of U.S. Dollars (Note 1) 2025", UnitWords("money", 3, "USD")),
        ("Thousands of Shares Weighted-Average Shares", UnitWords("shares", 3)),
        ("Average exercise price HK$ per share 每股港元", UnitWords("per_share", None, "HKD")),
        ("Total in USD 1 000", UnitWords("money", 3, "USD")),
        ("WAEP (p)", UnitWords("per_share", -2, "GBP")),
        ("嵩益精機(股)公司", UnitWords()),
    ],
)
def test_units_in_headings(heading, unit):
    assert read_label_unit(heading) == unit


def test_a_column_whose_scale_is_not_read_takes_no_other(tmp_path):
    rows = ["|2024|Thousands of dollars at par", "Wages|9,101|6,202", "Rent|1,303|1,404"]
    facts = read(accounts().borderless(rows, [150, 100, 200]), tmp_path)
    assert facts["6,202"].basis.scale == GUESSED


def test_a_column_at_one_rate_of_exchange_is_a_translation(tmp_path):
    rows = ["|RMB|US$", "Rent|28,400|4,000", "Fees|16,150|2,275"]
    facts = read(accounts().lines("(In thousands)").borderless(rows), tmp_path)
    assert (facts["28,400"].unit.code, facts["4,000"].unit.code) == ("CNY", "USD")


def test_a_bare_currency_heads_scaled_figures_where_the_statements_do_so(tmp_path):
    report = balance_sheet("Yunqiao Learning Limited", "(All amounts in thousands)", "|2024 RMB|2023 RMB")
    report.new_page().heading("Notes to the consolidated financial statements").heading("8. Purchases")
    facts = read(report.borderless(["|2024 RMB|2023 RMB", "Marketing expenses|2,618|1,407"]), tmp_path)
    assert meaning(facts["2,618"]) == (2_618_000, "CNY")


def test_a_count_of_shares_under_per_share_data(tmp_path):
    rows = ["|2024|2023", "Per common share:", "  Diluted|$4.48|$3.10", "  Diluted weighted average shares|26.4|26.6"]
    assert read(accounts().borderless(rows), tmp_path)["26.4"].unit.kind == "shares"


def test_rates_beside_currencies_are_no_percentages(tmp_path):
    rows = ["|Year-end rates|Average rates", "EUR|0.941|0.953", "GBP|1.135|1.125"]
    assert meaning(read(accounts().borderless(rows), tmp_path)["0.941"]) == (Decimal("0.941"), "other")


def test_a_unit_line_that_runs_into_one_heading_is_the_whole_statements(tmp_path):
    report = Report().lines("嵩禾機械工業股份有限公司", "民國110年度及109年度").new_page().heading("個體資產負債表")
    rows = [
        "會計項目|110年12月31日|(金額均以新臺幣仟元為單位)\n109年12月31日",
        "存貨|764,129|598,346",
        "現金|26,418|13,902",
    ]
    assert read(report.table(rows), tmp_path)["764,129"].value == 764_129_000


def test_the_notes_of_a_report_with_only_the_parents_statements(tmp_path):
    report = Report().lines("嵩禾機械工業股份有限公司", "民國110年度及109年度").new_page().heading("個體資產負債表")
    report.lines("單位：新台幣仟元").table(["項目|110年12月31日|109年12月31日", "存貨|764,129|598,346"])
    report.new_page().heading("一、存貨").table(["項目|110年12月31日|109年12月31日", "原料|26,418|13,902"])
    assert read(report, tmp_path)["26,418"].scope == "parent"


@pytest.mark.parametrize(
    ("title", "rows", "scope"),
    [
        ("Loans to subsidiaries", ["Interest charged|4,866", "Repayments|1,207"], "parent"),
        ("Investments in subsidiaries", ["|2024 %|2023 %", "Tern Limited|4,866|100"], "consolidated"),
    ],
)
def test_what_a_consolidation_eliminates_is_the_parents(tmp_path, title, rows, scope):
    assert read(english(UK, {title: [rows]}, balance=SHEET), tmp_path)["4,866"].scope == scope


def test_an_associates_own_figures_and_not_the_groups_share(tmp_path):
    said = "The table has the associate's own amounts, and not the Group's share of them."
    rows = ["Total assets|52,908", "Total liabilities|17,393", "Revenue|61,274"]
    facts = read(english(UK, {"Investment in associate": [said, rows]}, balance=SHEET), tmp_path)
    assert facts["61,274"].scope == "other_entity"


def test_the_columns_of_a_consolidating_schedule(tmp_path):
    rows = ["|Parent|Subsidiaries|Eliminations|Consolidated", "Revenue|1,100|9,406|(514)|9,992"]
    facts = read(accounts().borderless(rows, [120, 80, 90, 90, 90]), tmp_path)
    assert [facts[text].scope for text in ("1,100", "9,406", "9,992")] == ["parent", "other_entity", "consolidated"]


def test_notes_that_are_grouped_in_sections_stay_in_the_accounts(tmp_path):
    report = balance_sheet("Lyngvad Medical A/S", "DKK million")
    report.new_page().heading("Section 1 Basis of preparation").heading("Section 2 Profit for the year")
    facts = read(report.borderless(["|2024|2023", "Wages|9,101|8,202"]), tmp_path)
    assert meaning(facts["9,101"]) == (9_101_000_000, "DKK")


def statement(cover, columns):
    report = Report().lines("Tolliver Inns Inc.", cover).new_page().heading("Consolidated Income Statement")
    rows = [columns, "Revenue|48,123|39,771", "Profit for the year|5,481|7,482"]
    return report.lines("(In thousands of US dollars)").borderless(rows, [110, 185, 185])


def test_a_year_of_53_weeks_starts_a_week_earlier(tmp_path):
    columns = "|52 weeks ended 1 October 2023|53 weeks ended 2 October 2022"
    report = statement("Annual Report for the 52 weeks ended 1 October 2023", columns)
    report.lines("The year ends on the Sunday nearest 30 September.")
    assert span(read(report, tmp_path)["39,771"]) == (date(2021, 9, 27), date(2022, 10, 2))


def test_weeks_that_are_spelt_out(tmp_path):
    columns = "|Twelve Weeks Ended July 14, 2024|Twenty-Eight Weeks Ended July 14, 2024"
    facts = read(statement("Form 10-Q for the quarter ended July 14, 2024", columns), tmp_path)
    assert (facts["48,123"].period_start, facts["39,771"].period_start) == (date(2024, 4, 22), date(2024, 1, 1))


def test_a_sentence_may_say_which_year_a_fiscal_year_is(tmp_path):
    report = statement("Annual Report for the year ended March 31, 2025", "|March 31, 2025|March 31, 2024")
    report.new_page().lines("In fiscal 2024, the year ended March 31, 2025, demand recovered.")
    assert profile_of(report.save(tmp_path)).fiscal_offset == -1


def test_months_in_figures_under_a_year(tmp_path):
    report = accounts().table(["|2024|<", "^|10-12|7-9", "Revenue|2,286|2,271", "Costs|1,728|1,922"])
    assert span(read(report, tmp_path)["2,271"]) == (date(2024, 7, 1), date(2024, 9, 30))


def test_quarters_that_are_said_to_be_cumulative(tmp_path):
    rows = ["(Cumulative period)|First quarter|Second quarter", "Revenue|1,084|2,231", "Profit|341|768"]
    assert span(read(accounts().borderless(rows), tmp_path)["2,231"]) == (date(2024, 1, 1), date(2024, 6, 30))


def test_an_earlier_tables_corner_gives_no_length_to_the_next(tmp_path):
    report = accounts().borderless(
        ["Quarter ended|Revenue|Profit", "31 March 2024|1,084|341", "30 June 2024|2,231|768"]
    )
    report.lines("The directors are paid in cash.").borderless(["|2024|2023", "Fees expense|1,550|1,525"])
    assert span(read(report, tmp_path)["1,550"]) == (date(2024, 1, 1), date(2024, 12, 31))


def test_the_parts_of_a_total_that_the_statements_print_are_money(tmp_path):
    rows = ["|2024|2023", "Light oil|28,123|20,771", "Natural gas (Mcf basis)|12,000|11,000"]
    rows += ["Natural gas liquids|8,000|8,000", "-", "Inventories|48,123|39,771"]
    assert meaning(read(accounts().borderless(rows), tmp_path)["8,000"]) == (8_000_000_000, "USD")


@pytest.mark.parametrize(
    ("line", "scale"), [("in € mln", 6), ("in EUR mn", 6), ("€ thsd", 3), ("€ x 1,000,000", 6), ("in €", 0)]
)
def test_an_abbreviated_scale_after_in_euros(line, scale):
    assert read_declared_unit(line) == UnitWords("money", scale, "EUR")


def test_a_rate_in_a_label_does_not_make_its_amounts_percentages(tmp_path):
    rows = ["|2024|2023", "Profit before tax|587|402", "Tax at 20,6 %|(121)|(83)"]
    assert meaning(read(accounts().borderless(rows), tmp_path)["(121)"]) == (-121_000_000, "USD")


def test_key_figures_that_can_only_be_money(tmp_path):
    report = Report().lines("Royal Veldhorst N.V.", "Annual Report for the year ended 31 December 2024")
    rows = ["x € 1 million|2024|2023", "EBITDA|84|73", "Net liquidity at 31.12.|54.6|31.4", "FFO|196|165"]
    rows += ["Order book at year-end|1,915|1,742", "Average number of employees|3,274|3,168", "Sick leave|4.1%|4.4%"]
    facts = read(report.new_page().heading("The year in figures").borderless(rows), tmp_path)
    assert {facts[text].unit.code for text in ("84", "54.6", "196", "1,915")} == {"EUR"}


def test_a_count_beside_a_column_with_its_own_scale_is_in_ones(tmp_path):
    report = accounts().lines("All amounts are presented in thousands.").heading("9. Treasury shares")
    rows = ["|Number|CHF 000", "Balance at 1 January|2,980|2,965", "Purchases|1,350|1,552"]
    assert meaning(read(report.borderless(rows), tmp_path)["2,980"]) == (2_980, "shares")


def test_swedish_dates_of_six_digits():
    assert [match.in_year(match.year) for match in read_time("230831").dates] == [date(2023, 8, 31)]


def test_a_year_of_weeks_is_known_from_the_line_under_a_statements_title(tmp_path):
    report = Report().lines("Tolliver Inns Inc.", "Form 10-K for the fiscal year ended September 30, 2023")
    report.new_page().heading("Consolidated Statements of Operations")
    report.lines("For the Fifty-Two Weeks Ended September 30, 2023 and October 1, 2022", "(In thousands of US dollars)")
    report.borderless(["|2023|2022", "Revenue|48,123|39,771", "Net income|5,481|7,482"])
    assert span(read(report, tmp_path)["39,771"]) == (date(2021, 10, 3), date(2022, 10, 1))


def test_a_month_and_a_short_year_may_end_the_first_half(tmp_path):
    report = accounts().table(["|Half year to|<", "^|Dec 24|Jun 24", "Revenue|2,286|2,271", "Costs|1,728|1,922"])
    assert span(read(report, tmp_path)["2,271"]) == (date(2024, 1, 1), date(2024, 6, 30))


def test_quarters_that_are_headed_by_their_order_alone(tmp_path):
    rows = ["2024|First|Second|Third|Fourth", "Net sales|331|336|317|299", "Net income|25|24|14|17"]
    facts = read(accounts().heading("13. Quarterly results").borderless(rows), tmp_path)
    assert span(facts["317"]) == (date(2024, 7, 1), date(2024, 9, 30))


def test_a_dividend_whose_label_quotes_its_price_is_an_amount(tmp_path):
    rows = ["|2024 $ million|2023 $ million", "Interim of 15 cents (2023: 14 cents) per share|186|174"]
    rows += ["Final of 35 cents (2023: 40 cents) per share|434|496"]
    facts = read(accounts().heading("7. Dividends").borderless(rows, [280, 100, 100]), tmp_path)
    assert meaning(facts["186"]) == (186_000_000, "USD")


def test_a_share_price_is_in_the_currency_of_its_row(tmp_path):
    rows = ["|2024|2023", "High (C$)|68.42|59.10", "Low (C$)|51.75|42.36"]
    facts = read(accounts().heading("Share price on the Toronto Stock Exchange").borderless(rows), tmp_path)
    assert meaning(facts["68.42"]) == (Decimal("68.42"), "CAD/share")


def test_debt_to_ebitda_is_a_multiple_and_thousands_of_shares_may_end_a_label(tmp_path):
    rows = ["|2024|2023", "Net debt|1,318|1,204", "Net debt / Adjusted EBITDA|1.4|1.7"]
    facts = read(accounts().borderless([*rows, "Average number of shares, thousands|120,864|119,310"]), tmp_path)
    assert meaning(facts["1.4"]) == (Decimal("1.4"), "other")
    assert meaning(facts["120,864"]) == (120_864_000, "shares")


def test_the_unit_of_one_table_under_a_title_does_not_reach_statements_in_whole_dollars(tmp_path):
    report = Report().lines("FORM 10-K", "For the fiscal year ended December 31, 2024", "Tessbrook Devices Inc.")
    report.new_page().heading("Item 7. Management's Discussion and Analysis")
    report.lines("Highlights were as follows (dollars in thousands):").borderless(["|2024|2023", "Cash|$1,285|$1,190"])
    report.new_page().heading("Consolidated Balance Sheets")
    report.borderless(["|2024|2023", "Cash|$1,284,613|$1,190,207", "Inventories|11,872,946|10,337,512"])
    assert meaning(read(report, tmp_path)["11,872,946"]) == (11_872_946, "USD")


def test_no_year_has_51_weeks(tmp_path):
    report = Report().lines("Larkfield Tools plc", "Annual Report for the 53 weeks ended 1 October 2011")
    report.new_page().heading("Consolidated income statement").lines("£'000")
    header = ["|53 weeks to|52 weeks to", "|1 October 2011|25 September 2010"]
    facts = read(report.borderless([*header, "Revenue|212,380|198,471", "Cost of sales|(90,114)|(85,302)"]), tmp_path)
    assert facts["198,471"].period_start == date(2009, 9, 27)


@pytest.mark.parametrize(("title", "scope"), [("", "parent"), ("Five-year review (unaudited)", "consolidated")])
def test_a_title_may_end_with_its_date_and_a_summary_ends_the_parents_pages(tmp_path, title, scope):
    report = accounts().new_page().heading("COMPANY BALANCE SHEET 31 DECEMBER 2024")
    report.borderless(["|2024|2023", "Investments|2,146|2,031", "Cash|315|287"])
    if title:
        report.new_page().heading(title)
    report.lines("Other figures were as follows:").borderless(["|2024|2023", "Revenue|6,284|5,917", "Profit|731|655"])
    facts = read(report, tmp_path)
    assert (facts["2,146"].scope, facts["6,284"].scope) == ("parent", scope)


def test_a_year_that_ends_on_a_weekday_and_names_no_weeks_ends_on_a_fixed_day(tmp_path):
    report = Report().lines("Larkfield Estates plc", "Annual Report for the year ended 25 March 2009")
    report.new_page().heading("Consolidated income statement").lines("£'000")
    facts = read(report.borderless(["|2009|2008", "Revenue|78,130|74,025", "Cost of sales|(9,114)|(8,302)"]), tmp_path)
    assert (facts["74,025"].period_start, facts["74,025"].period_end) == (date(2007, 3, 26), date(2008, 3, 25))


def test_a_heading_per_share_outranks_a_unit_further_up(tmp_path):
    rows = [
        "|2024|2023",
        "CHF million",
        "    Net profit|318.6|235.7",
        "    Earnings per share",
        "        Basic (CHF)|10.08|7.42",
    ]
    assert meaning(read(accounts().borderless(rows), tmp_path)["10.08"]) == (Decimal("10.08"), "CHF/share")


def test_the_group_and_the_parent_may_both_be_headed_by_the_name(tmp_path):
    report = Report().lines("Larkfield plc", "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Balance sheet").lines("DKK '000")
    header = ["|Larkfield Group|Larkfield plc"]
    facts = read(report.borderless([*header, "Cash|486,209|471,250", "Loans|912,004|803,117"]), tmp_path)
    assert (facts["486,209"].scope, facts["471,250"].scope) == ("consolidated", "parent")


def test_a_hong_kong_income_statement_is_the_groups_beside_its_comprehensive_income(tmp_path):
    report = Report().lines("海燈集團有限公司", "股份代號：999", "截至二零二四年十二月三十一日止年度")
    header = "|2024年|2023年"
    report.new_page().heading("綜合損益表").lines("人民幣千元")
    report.borderless([header, "收入|9,846|8,120", "銷售成本|(7,113)|(6,004)", "年內溢利|2,733|2,116"])
    report.new_page().heading("綜合全面收益表").lines("人民幣千元")
    report.borderless([header, "年內溢利|2,733|2,116", "匯兌差額|115|(42)", "全面收益總額|2,848|2,074"])
    assert read(report, tmp_path)["9,846"].scope == "consolidated"
