"""Figures that no heading dates, and that a sum, a balance, a sentence or another table does."""

from datetime import date

import pytest
from accounts import accounts, read
from drawing import extract, notes

END, BEFORE, EARLIER = date(2024, 12, 31), date(2023, 12, 31), date(2022, 12, 31)


def dated(fact):
    return fact.period_start, fact.period_end, fact.basis.period


def chinese(report, folder):
    return {fact.raw_text: fact for fact in extract(report.save(folder), END).facts}


def test_the_source_of_a_period_is_where_it_is_printed(tmp_path):
    report = accounts().borderless(["|2024|2023", "Fee income|1,201|1,102", "Rental income|2,303|2,204"])
    rows = ["|Land|Plant", "At 1 January 2024|500|700", "Additions|31|42", "At 31 December 2024|531|742"]
    report.heading("9. Property").borderless(rows)
    facts = read(
        report.heading("10. Loans").borderless(["|Fixed|Floating", "Banks|811|912", "Bonds|613|714"]), tmp_path
    )
    assert [facts[text].basis.period for text in ("1,201", "31", "811")] == ["column", "balances", "report"]


def test_last_years_total_is_this_years_opening_balance(tmp_path):
    rows = ["|2024|2023", "Net debt b/f|4,517|3,906", "Interest paid|(212)|(189)", "Loans received|1,300|800"]
    facts = read(accounts().borderless([*rows, "-", "Total net debt|5,605|4,517"]), tmp_path)
    assert [dated(facts[text]) for text in ("3,906", "5,605")] == [(None, EARLIER, "sum"), (None, END, "column")]


def test_last_years_only_item_is_no_opening_balance(tmp_path):
    rows = ["|2024|2023", "Buildings|4,517|4,517", "Machinery|212|-", "Vehicles|130|-", "Total assets|4,859|4,517"]
    facts = extract(accounts().borderless(rows).save(tmp_path)).facts
    assert {dated(fact)[:2] for fact in facts if fact.raw_text == "4,517"} == {(None, END), (None, BEFORE)}


def test_a_restatement_is_of_the_year_that_it_restates(tmp_path):
    rows = [
        "|31 December 2023|Increase/(Decrease)|2023 (Restated)",
        "Licence fees|6,303|1,330|7,633",
        "Staff costs|9,410|215|9,625",
    ]
    fact = read(accounts().borderless(rows, [100, 125, 125, 125]), tmp_path)["1,330"]
    assert (fact.period_end, fact.is_comparative) == (BEFORE, True)


def test_headed_rows_after_last_years_roll_forward_are_last_years(tmp_path):
    rows = ["|Homes|Shops", "Balance at December 31, 2022|329|217", "Provision|84|29", "Charge-offs|(4)|(6)"]
    rows += ["Balance at December 31, 2023|409|240", "Loans receivable:", " Individually evaluated|4,961|3,174"]
    assert dated(read(accounts().borderless(rows, [220, 90, 90]), tmp_path)["4,961"]) == (None, BEFORE, "balances")


def test_a_total_of_three_months_is_of_the_quarter(tmp_path):
    rows = ["|Shares bought|Cost", "October 1 - 31, 2024|2,098|411", "November 1 - 30, 2024|7,034|522"]
    rows += ["December 1 - 31, 2024|1,335|633", "Total|10,467|1,566"]
    assert dated(read(accounts().borderless(rows), tmp_path)["10,467"])[:2] == (date(2024, 10, 1), END)


def test_a_table_that_names_no_period_takes_that_of_its_figures_elsewhere(tmp_path):
    rows = ["Bank loans|51,203|41,877", "Bonds|62,114|52,309", "Leases|17,481|13,592"]
    report = accounts().borderless(["|2024|2023", *rows]).heading("9. Liquidity")
    rows = ["|Carrying amount|Cash flows", "Bank loans|41,877|45,001", "Bonds|52,309|58,002", "Leases|13,592|15,003"]
    assert dated(read(report.borderless(rows), tmp_path)["58,002"]) == (None, BEFORE, "repeated")


def test_a_year_that_wraps_belongs_to_its_balance(tmp_path):
    rows = ["|Capital|Earnings", "Balance as of December 31, $|2,980|329", "2022", "Net income|-|1,255"]
    rows += [
        "Balance as of December 31, $|2,980|1,584",
        "2023",
        "Net income|-|709",
        "Balance as of December 31, $|2,980|2,293",
    ]
    facts = read(accounts().borderless([*rows, "2024"], [140, 90, 90]), tmp_path)
    assert [facts[text].period_end for text in ("329", "1,255", "709")] == [EARLIER, BEFORE, END]


def test_a_name_has_a_row_for_each_year(tmp_path):
    rows = ["|Salary|Bonus", "A Marsh 2024|676|442", "2023|664|210", "B Tully 2024|379|185", "2023|372|88"]
    facts = read(accounts().borderless(rows), tmp_path)
    assert [(facts[text].row_path, facts[text].period_end) for text in ("379", "372")] == [
        (("B Tully", "2024"), END),
        (("B Tully", "2023"), BEFORE),
    ]


def test_what_was_acquired_stands_at_the_day_of_the_purchase(tmp_path):
    report = accounts().lines("On August 31, 2023, the Company completed the acquisition of Tarn Foods.")
    report.lines(*["The business makes sauces."] * 8, "These were the assets acquired and liabilities assumed:")
    report.borderless(["Tangible assets|358", "Intangible assets|426", "Liabilities|(680)", "Net assets|104"])
    assert dated(read(report, tmp_path)["426"]) == (None, date(2023, 8, 31), "caption")


def test_an_acquirees_revenue_runs_from_its_purchase(tmp_path):
    rows = [
        "被购买方名称|购买日|股权取得成本|购买日至期末被购买方的收入",
        "岭南电气有限公司|2024年3月5日|9,071,286.00|30,973.45",
    ]
    facts = chinese(notes("非同一控制下企业合并").table(rows, [110, 90, 90, 170]), tmp_path)
    assert dated(facts["30,973.45"])[:2] == (date(2024, 3, 5), END)


def test_a_closing_balance_beside_an_approvals_date_is_the_periods(tmp_path):
    rows = ["董事会审议日期|审议额度|报告期末余额", "2024年8月27日|5,000.00|1,234.56"]
    assert chinese(notes("现金管理").table(rows), tmp_path)["1,234.56"].period_end == END


@pytest.mark.parametrize("citation", ["《信息披露解释性公告（2023年修订）》", "证监会公告[2023]65号"])
def test_a_regulations_year_dates_nothing(tmp_path, citation):
    report = notes("非经常性损益").lines(f"根据{citation}计算如下：")
    report.table(["项目|本年发生额", "政府补助|8,011.25", "委托投资损益|2,253.99"])
    assert chinese(report, tmp_path)["8,011.25"].period_end == END


def test_the_blank_half_of_a_form_dates_nothing(tmp_path):
    rows = [
        "关联方|提供期初余额|提供期末余额|拆入期初余额|拆入期末余额",
        "岭南集团|||1,200.00|2,109.99",
        "形成原因|拨付的财政资金|<|<|<",
    ]
    assert chinese(notes("关联债权债务往来").table(rows), tmp_path)["2,109.99"].period_end == END


def test_a_bare_total_is_of_the_day_of_its_parts(tmp_path):
    rows = ["|Homes|Shops", "Loans at December 31, 2024", " Individually|71|15", " Collectively|6,429|1,756"]
    rows += ["Totals|6,500|1,771", "Loans at December 31, 2023", " Individually|607|12", " Collectively|5,649|1,357"]
    assert dated(read(accounts().borderless([*rows, "Totals|6,256|1,369"]), tmp_path)["6,256"])[1] == BEFORE


def test_movements_before_the_next_blocks_opening_are_no_restatement(tmp_path):
    rows = [
        "|2024|2023",
        "Obligation, beginning of year|6,492|8,194",
        "Interest cost|178|201",
        "Benefits paid|(363)|(459)",
    ]
    rows += ["Obligation carried|6,307|7,936", "Change in plan assets:", " Assets, beginning of year|7,144|7,112"]
    assert dated(read(accounts().borderless(rows), tmp_path)["178"])[:2] == (date(2024, 1, 1), END)


def test_a_new_provisions_first_charges_are_of_its_first_year(tmp_path):
    rows = ["|Staff|Assets", "Expense incurred|101|36", "Non-cash changes|-|(36)", "Balance at December 31, 2023|101|-"]
    rows += ["Cash payments|(84)|-", "Balance at December 31, 2024|17|-"]
    assert read(accounts().borderless(rows), tmp_path)["(36)"].period_end == BEFORE


def test_a_column_with_its_own_year_is_no_movement_between_its_neighbours(tmp_path):
    rows = ["|At 31 Dec 2022|Spending in 2023|At 31 Dec 2024", "Americas|3,574|852|4,915", "Asia|1,812|231|1,624"]
    assert read(accounts().borderless(rows, [130, 110, 120, 110]), tmp_path)["852"].period_end == BEFORE


def test_this_years_column_between_two_of_last_years_keeps_its_year(tmp_path):
    rows = ["|2024|2023|2024|2023", "Fee income|6,303|5,330|4,633|3,912", "Staff costs|9,410|8,215|7,625|6,108"]
    assert read(accounts().borderless(rows), tmp_path)["4,633"].period_end == END


def test_a_label_may_name_the_quarter_of_its_flow(tmp_path):
    rows = ["Second Quarter 2023 EBIT|939", "Volume and mix|47", "Exchange|(96)", "Second Quarter 2024 EBIT|890"]
    assert read(accounts().borderless(rows), tmp_path)["939"].period_end == date(2023, 6, 30)


def test_rows_under_dated_columns_keep_their_years_above_a_roll_forward(tmp_path):
    rows = ["|2024|2023", "Share of profits|869|778", "Balance at December 31, 2022|3,237|", "Additions|92|"]
    assert (
        read(accounts().borderless([*rows, "Balance at December 31, 2023|3,329|"]), tmp_path)["869"].period_end == END
    )


def test_a_year_with_its_own_figures_is_no_part_of_the_heading_above(tmp_path):
    rows = ["Year Ended December 31,", "2025|715", "2026|631", "2027|563", "Thereafter|3,545"]
    assert read(accounts().borderless(rows), tmp_path)["715"].row_path[-1] == "2025"


def test_taiwans_closing_cash_is_a_balance(tmp_path):
    report = notes().new_page().lines("合并现金流量表", "单位：元 币种：人民币")
    report.table(
        ["项目|2024年度|2023年度", "年初现金及约当现金余额|800,805|795,247", "年底现金及约当现金余额|919,186|800,805"]
    )
    assert dated(chinese(report, tmp_path)["919,186"])[:2] == (None, END)
