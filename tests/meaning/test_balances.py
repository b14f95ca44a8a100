"""Rows that take their period from a balance or a total below them."""

from datetime import date

from accounts import accounts, read
from drawing import Report

END, BEFORE = date(2024, 12, 31), date(2023, 12, 31)


def periods(report, folder, *texts):
    facts = read(report, folder)
    return [(facts[text].period_start, facts[text].period_end) for text in texts]


def test_each_years_block_may_be_dated_at_its_foot(tmp_path):
    rows = ["|Level 1|Level 2", "Equities|6,156|404", "Bonds|3,507|1,560", "Total at December 31, 2024|9,663|1,964"]
    rows += ["Equities|6,194|505", "Bonds|2,526|1,426", "Total at December 31, 2023|8,720|1,931"]
    assert [end for _, end in periods(accounts().borderless(rows), tmp_path, "6,156", "6,194")] == [END, BEFORE]


def test_movements_before_the_first_balance_are_of_its_year(tmp_path):
    rows = ["|Severance|Other", "Charges|234|120", "Payments|(16)|(21)", "Balance at December 31, 2023|218|99"]
    rows += ["Payments|(170)|(45)", "Balance at December 31, 2024|48|54"]
    assert [end for _, end in periods(accounts().borderless(rows), tmp_path, "(16)", "(170)")] == [BEFORE, END]


def test_an_opening_balance_and_its_movements_make_a_closing_one(tmp_path):
    rows = ["|2024|2023", "Opening provision|559|240", "Charged in the year|359|540", "Released|(331)|(221)"]
    assert periods(accounts().borderless([*rows, "-", "|587|559"]), tmp_path, "587") == [(None, END)]


def test_movements_may_lead_to_the_next_assets_opening_balance(tmp_path):
    rows = ["|2024|2023", "Vessels as of January 1|1,244|1,316", " Additions|117|38", " Disposals|(282)|(76)"]
    rows += ["Docks as of January 1|800|822", " Additions|127|78"]
    assert periods(accounts().borderless(rows), tmp_path, "(76)") == [(date(2023, 1, 1), BEFORE)]


def test_the_parts_of_a_stated_balance_are_balances(tmp_path):
    rows = ["|2024|2023", "Home|10,568|9,588", "Abroad|12,382|11,297", "Total revenues|22,950|20,885"]
    rows += ["Home|22,477|21,793", "Abroad|25,646|17,978", "Total inventories|48,123|39,771"]
    report = accounts().lines("(In millions of US dollars)").borderless(rows)
    assert periods(report, tmp_path, "10,568", "22,477") == [(date(2024, 1, 1), END), (None, END)]


def test_the_policy_dates_the_years_of_whole_weeks_that_no_heading_does(tmp_path):
    report = Report().lines("Larkfield Foods, Inc.", "Annual Report for the fiscal year ended May 30, 2021").new_page()
    report.heading("Consolidated Balance Sheets").lines("(In millions of US dollars)")
    report.borderless(["|May 30, 2021|May 31, 2020", "Inventories|48,123|39,771", "Cash|5,481|7,482"]).new_page()
    report.heading("Notes to the consolidated financial statements").heading("1. Basis of presentation")
    report.lines("Our fiscal year ends on the last Sunday in May.").heading("2. Sales")
    report.borderless(["|2021|2020|2019", "Cereal|1,201|1,102|1,003", "Snacks|2,303|2,204|2,105"])
    assert read(report, tmp_path)["1,003"].period_end == date(2019, 5, 26)


def test_a_header_that_names_another_period_on_the_next_page_starts_a_table(tmp_path):
    rows = ["Fees|1,201|1,102", "Rents|2,303|2,204"]
    report = accounts().lines("(In millions of US dollars)")
    report.y = 720
    report.borderless(["Three months ended December 31:|2024|2023", *rows]).new_page()
    report.borderless(["Six months ended December 31:|2024|2023", "Tolls|3,405|3,306", "Fines|4,507|4,408"])
    assert [start for start, _ in periods(report, tmp_path, "1,201", "3,405")] == [date(2024, 10, 1), date(2024, 7, 1)]


def test_rows_of_quarters_under_columns_of_years(tmp_path):
    rows = ["|2024|2023", "1st Quarter|1,201|1,102", "2nd Quarter|2,303|2,204", "3rd Quarter|3,405|3,306"]
    report = accounts().lines("Dividends paid (in millions of US dollars):").borderless(rows)
    assert periods(report, tmp_path, "3,306") == [(date(2023, 7, 1), date(2023, 9, 30))]


def test_a_closing_balance_stays_one_beside_nothing_but_movements(tmp_path):
    rows = ["|Opening balance|Granted|Vested|Lapsed|Closing balance", "Rights|-|406,727|(1,000)|(3,876)|401,851"]
    report = accounts().borderless([*rows, "Options|722,612|-|-|-|722,612"], [90, *[80] * 5])
    assert periods(report, tmp_path, "401,851") == [(None, END)]


def test_the_end_of_a_sentence_is_no_statements_title(tmp_path):
    report = accounts().lines("A gain was recognized in the", "Income Statement for the year ended December 31, 2023.")
    report.lines("The plan's assets were as follows:").borderless(
        ["|Level 1|Level 2", "Bonds|1,201|1,102", "Cash|2,303|2,204"]
    )
    assert periods(report, tmp_path, "1,201")[0][1] == END
