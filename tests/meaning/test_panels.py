"""Lists side by side, labels on the right, and last year's figures between this year's."""

from datetime import date

from drawing import Report
from summing import english, outcome, sections_of

PAY = ["|Fixed|Bonus|Total", "Ames|1,800|322|2,122", "|(1,500)|(214)|(1,714)", "Bell|950|749|1,699"]
PAY += ["|(900)|(757)|(1,657)", "Cole|451|410|861", "|(750)|(102)|(852)", "-", "Total|3,201|1,481|4,682"]


def page(*caption):
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024")
    return report.new_page().lines(*caption)


def by_text(sections):
    return {fact.raw_text: fact for section in sections for fact in section.facts.values()}


def test_a_title_with_two_years_says_that_the_brackets_hold_last_years(tmp_path):
    report = page("Pay of the board for 2024 (2023)", "(In thousands of euros)")
    sections = sections_of(report.borderless([*PAY, "|(3,150)|(1,073)|(4,223)"]), tmp_path)
    fact = by_text(sections)["(757)"]
    assert (fact.value, fact.row_path, fact.period_end, fact.doubt) == (757_000, ("Bell",), date(2023, 12, 31), "")
    assert len(outcome(sections)[0]) == 24


def test_a_total_with_a_row_missing_is_blamed_alone(tmp_path):
    report = page("Pay of the board for 2024 (2023)", "(In thousands of euros)")
    sections = sections_of(report.borderless([*PAY, "|(3,650)|(1,373)|(5,023)"]), tmp_path)
    assert outcome(sections)[1] == {"(3,650)", "(1,373)", "(5,023)"}


def test_a_list_that_goes_on_beside_itself_has_one_total(tmp_path):
    rows = ["Region|Stores|Region|Stores|Region|Stores", "Avon|1,028|Kent|2,114|Ross|3,070"]
    rows += ["Bute|4,107|Lewis|5,228|Skye|6,316", "Fife|7,457|Moray|8,511|Tyne|9,627", "||||Total|47,458"]
    sections = sections_of(page("Stores at the year end:").table(rows, [80] * 6), tmp_path)
    assert by_text(sections)["5,228"].row_path == ("Lewis",)
    assert len(outcome(sections)[0]) == 10


def test_labels_may_stand_on_the_right(tmp_path):
    rows = ["2024|2023|", "1,210|1,020|Salaries", "2,330|2,040|Pensions", "3,450|3,060|Bonuses"]
    sections = sections_of(page("(In thousands of euros)").table(rows, [80, 80, 200]), tmp_path)
    fact = by_text(sections)["2,040"]
    assert (fact.row_path, fact.doubt) == (("Pensions",), "")


def test_a_balance_whose_label_wraps_is_no_blank_balance(tmp_path):
    rows = ["At beginning of year|2,470|2,145", "Issued|66|325", "End of year||", " Shares in issue|2,536|2,470"]
    assert outcome(english(rows, tmp_path))[1] == set()
