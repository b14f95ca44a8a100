"""Years that do not run from January to December, and the headings that date them."""

from datetime import date

import pytest
from accounts import read
from drawing import Report, profile_of


def annual(ended, columns, lines=()):
    report = Report().lines("Larkfield Tooling Limited", f"Annual Report for the year ended {ended}")
    report.new_page().lines(*lines).heading("Consolidated Income Statement").lines("(In thousands of euros)")
    return report.borderless([columns, "Revenue|48,123|39,771", "Profit for the year|5,481|7,482"])


def note(report):
    return report.new_page().heading("Notes to the consolidated financial statements").heading("8. Other matters")


def span(fact):
    return fact.period_start, fact.period_end


def test_the_first_day_of_an_audited_year_is_no_end_of_52_weeks(tmp_path):
    report = annual("30 September 2021", "|2020/21|2019/20").new_page()
    report.lines("To the shareholders of Larkfield Tooling Limited")
    report.lines("We have audited the accounts for the financial year 1 October 2020 to 30 September 2021.")
    assert profile_of(report.save(tmp_path)).period_start == date(2020, 10, 1)


def test_a_year_that_was_lengthened_starts_where_its_comparative_ends(tmp_path):
    report = note(annual("31 January 2025", "|Period ended 31 January 2025|Year ended 31 October 2023"))
    facts = read(report.borderless(["|2025|2023", "Wages|9,101|8,202", "Pension costs|1,303|1,404"]), tmp_path)
    assert span(facts["48,123"]) == span(facts["9,101"]) == (date(2023, 11, 1), date(2025, 1, 31))
    assert span(facts["8,202"]) == (date(2022, 11, 1), date(2023, 10, 31))


def test_a_year_to_a_fixed_day_ends_on_any_weekday(tmp_path):
    report = annual("4 April 2023", "|2023|2022").lines("The comparatives are for the year ended 4 April 2022.")
    assert span(read(report, tmp_path)["39,771"]) == (date(2021, 4, 5), date(2022, 4, 4))


@pytest.mark.parametrize(
    ("ended", "columns", "earlier"),
    [
        ("1 January 2011", "|01-01-2011|02-01-2010", date(2010, 1, 2)),
        ("29 February 2016", "|2.29.2016|2.28.2015", date(2015, 2, 28)),
    ],
)
def test_a_date_in_digits_alone(tmp_path, ended, columns, earlier):
    report = note(annual(ended, columns)).borderless([columns, "Inventories|9,101|8,202", "Cash|1,303|1,404"])
    fact = read(report, tmp_path)["8,202"]
    assert (fact.period_end, fact.basis.period) == (earlier, "column")


def test_a_month_under_a_fiscal_year_may_lie_in_the_calendar_year_before(tmp_path):
    report = note(annual("June 30, 2015", "|2015|2014"))
    report.borderless(
        ["Quarter Ended|September 30|March 31", "Fiscal Year 2014", "Revenue|9,101|8,202", "Net income|1,303|1,404"]
    )
    facts = read(report, tmp_path)
    assert (facts["9,101"].period_end, facts["8,202"].period_end) == (date(2013, 9, 30), date(2014, 3, 31))


def test_the_fiscal_year_in_progress_is_no_year_of_maturity(tmp_path):
    report = Report().lines("FORM 10-Q", "For the quarterly period ended September 30, 2010", "Tessbrook Devices Inc.")
    report.new_page().heading("Consolidated Balance Sheets").lines("(In thousands)")
    report.borderless(["|September 30, 2010|March 31, 2010", "Cash|$ 4,111|$ 4,222", "Inventories|5,333|5,444"])
    rows = [
        "|Second Quarter|Second Quarter",
        "|Fiscal 2011|Fiscal 2010",
        "Net sales|$ 9,101|$ 8,202",
        "Wages|1,303|1,404",
    ]
    facts = read(note(report).borderless(rows), tmp_path)
    assert span(facts["1,303"]) == (date(2010, 7, 1), date(2010, 9, 30))
    assert span(facts["1,404"]) == (date(2009, 7, 1), date(2009, 9, 30))


def test_a_corner_that_says_quarter_ended_speaks_for_the_dates_under_it(tmp_path):
    rows = ["Quarter ended|Revenue|Net income", "March 31, 2024|9,101|1,202", "June 30, 2024|9,303|1,404"]
    facts = read(note(annual("December 31, 2024", "|2024|2023")).borderless(rows), tmp_path)
    assert span(facts["9,303"]) == (date(2024, 4, 1), date(2024, 6, 30))


def test_a_year_stands_over_its_items_and_their_totals(tmp_path):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 30 June 2014")
    report.new_page().heading("Consolidated Balance Sheet")
    report.write(392, report.y + 9, "2014")
    report.write(506, report.y + 9, "2013")
    report.y += 12
    rows = [
        "|Note|$ million|$ million|$ million|$ million",
        "Goodwill|13||46,912||43,650",
        "Inventories|18|8,215||7,644|",
    ]
    rows += ["Debtors|19|1,436||1,289|", "Current assets|||9,651||8,933", "Total assets|||56,563||52,583"]
    facts = read(report.borderless(rows, [215, 40, 57, 57, 57, 57]), tmp_path)
    years = [facts[text].period_end.year for text in ("8,215", "46,912", "7,644", "43,650")]
    assert years == [2014, 2014, 2013, 2013]


def test_a_half_year_is_compared_with_the_last_whole_year_too(tmp_path):
    report = Report().lines("Larkfield Tools plc", "Interim results for the six months ended 30 June 2024")
    report.new_page().heading("Consolidated Income Statement").lines("(In thousands of euros)")
    columns = ["|Half year to|Half year to|Year to", "|30 June 2024|30 June 2023|31 December 2023"]
    report.borderless([*columns, "Revenue|48,123|39,771|81,002", "Profit|5,481|7,482|14,003"])
    profile = profile_of(report.save(tmp_path))
    assert (profile.report_type, profile.period_start) == ("interim", date(2024, 1, 1))


def test_a_year_that_was_shortened_is_not_taken_for_a_whole_one(tmp_path):
    report = note(annual("31 March 2021", "|Period ended 31 March 2021|Year ended 30 September 2020"))
    facts = read(report.borderless(["|2021|2020", "Wages|9,101|8,202", "Pension costs|1,303|1,404"]), tmp_path)
    assert span(facts["48,123"]) == span(facts["9,101"]) == (date(2020, 10, 1), date(2021, 3, 31))
    assert span(facts["39,771"]) == (date(2019, 10, 1), date(2020, 9, 30))
