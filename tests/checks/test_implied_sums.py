"""Sums that the layout implies fail when their numbers are wrong, and raise no false alarm."""

import pytest
from drawing import Report
from summing import assert_vouched, english, in_note, outcome, sections_of


@pytest.mark.parametrize("total", ["Net assets acquired", "Consideration", "Total consideration", ""])
def test_a_ruled_total_fails_when_every_column_has_a_wrong_digit(total, tmp_path):
    rows = ["Land|84,213|79,406", "Machines|51,377|48,921", "Vehicles|9,148|8,733", "-", f"{total}|144,738|137,060"]
    assert len(outcome(english(rows, tmp_path))[0]) == 8
    rows[:2] = ["Land|87,213|79,406", "Machines|51,377|48,321"]
    assert len(outcome(english(rows, tmp_path))[1]) == 8


def test_a_named_total_under_a_rule_fails_however_wrong_its_columns_are(tmp_path):
    rows = ["Loans|3,117|79,406", "Bonds|51,377|212,650", "-", "Total debt|135,590|128,327", "Cash held|9,148|8,733"]
    assert outcome(english(rows, tmp_path))[1] == {"3,117", "79,406", "51,377", "212,650", "135,590", "128,327"}


def test_a_ruled_row_that_is_no_total_raises_no_alarm(tmp_path):
    rows = ["Orders|84,213|79,406", "Deliveries|51,377|48,921", "Returns|9,148|8,733", "-", "Backlog|31,502|27,119"]
    assert outcome(english(rows, tmp_path)) == (set(), set())


def test_a_line_that_every_column_leaves_out_is_a_memo(tmp_path):
    rows = ["Fuel|20,091|21,522", "Power by place|54,448|57,468", "Power by contract|8,239|4,618"]
    sections = english([*rows, "Travel|38,890|35,042", "-", "Total|67,220|61,182"], tmp_path)
    passed, blamed = outcome(sections)
    assert (len(passed), blamed) == (8, set()) and "54,448" not in passed


def test_last_years_total_is_no_sum_of_this_years(tmp_path):
    rows = ["项目|2024年|<|<|2023年", "^|第一层次|第二层次|合计|合计", "股票|1,210.35|383.20|1,593.55|1,297.44"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == ({"1,210.35", "383.20", "1,593.55"}, set())


def test_several_parts_that_make_the_whole_in_one_year_must_in_the_other(tmp_path):
    rows = ["项目|期末余额|期初余额", "吸收存款|88,316.52|70,114.09", "其中：公司存款|61,204.17|39,106.18"]
    rows += ["其中：个人存款|27,112.35|31,007.91"]
    assert_vouched(sections_of(in_note(rows), tmp_path), rows)


def test_a_total_that_is_an_average_in_several_rows_is_no_sum_there(tmp_path):
    rows = ["项目|上半年|下半年|合计", "收入|8,440.15|9,310.27|17,750.42", "基本股数|4,418.18|4,423.22|4,420.70"]
    rows += ["稀释股数|4,436.80|4,438.55|4,437.68"]
    assert outcome(sections_of(in_note(rows), tmp_path)) == ({"8,440.15", "9,310.27", "17,750.42"}, set())


@pytest.mark.parametrize(
    "wrong", ["Land|842,130|79,406 Machines|51,377|(48,921)", "Land|(84,213)|79,406 Machines|51,377|489,210"]
)
def test_a_ruled_total_fails_when_its_columns_have_a_wrong_sign_and_a_nought_too_many(wrong, tmp_path):
    rows = [*wrong.split(), "Vehicles|9,148|8,733", "-", "Net assets acquired|144,738|137,060"]
    assert len(outcome(english(rows, tmp_path))[1]) == 8


def test_either_column_may_have_the_wrong_sign(tmp_path):
    rows = ["Equipment|84,213|79,406", "Accumulated depreciation|51,377|(48,921)", "-", "Equipment, net|32,836|30,485"]
    assert {"51,377", "(48,921)"} <= outcome(english(rows, tmp_path))[1]


def test_numbers_whose_other_sum_holds_are_not_blamed(tmp_path):
    rows = ["项目|华东|华南|合计", "整机|912.37|388.20|1,300.57", "配件|704.11|251.76|855.87"]
    rows += ["维修|115.40|73.09|188.49", "合计|1,631.88|713.05|2,344.93"]
    assert outcome(sections_of(in_note(rows), tmp_path))[1] == {"704.11", "855.87", "1,631.88"}


def test_a_figure_in_the_wrong_column_is_blamed_although_its_row_adds_up(tmp_path):
    rows = ["项目|华东|华南|合计", "整机|912.37|388.20|1,300.57", "配件||604.11|604.11"]
    rows += ["维修|115.40|73.09|188.49", "合计|1,631.88|461.29|2,093.17"]
    assert "604.11" in outcome(sections_of(in_note(rows), tmp_path))[1]


def test_figures_that_add_up_are_in_one_unit(tmp_path):
    rows = ["Salary|84,213|79,406", "Bonus|51,377|48,921", "Share options|9,148|8,733", "-"]
    sections = english([*rows, "Total|144,738|137,060"], tmp_path)
    fact = next(fact for fact in sections[0].facts.values() if fact.raw_text == "9,148")
    assert not fact.unit.is_money
    assert len(outcome(sections)[0]) == 8
    assert (fact.value, fact.unit.code, fact.basis.scale) == (9_148_000, "GBP", "sum")


def test_last_years_figures_in_brackets_are_held_back_and_not_summed(tmp_path):
    rows = ["Ames|1,800|322", "|(1,500)|(214)", "Bell|950|749", "|(900)|(757)", "Cole|451|410", "|(750)|(102)", "-"]
    sections = english([*rows, "Total|3,201|1,481"], tmp_path)
    passed, blamed = outcome(sections)
    assert (len(passed), blamed) == (8, set())
    assert all(bool(fact.doubt) == (fact.value < 0) for fact in sections[0].facts.values())


@pytest.mark.parametrize(
    ("yen", "dollars", "fails"), [("6,003", "49,160", 0), ("6,005", "49,160", 4), ("6,003", "49,260", 4)]
)
def test_yen_are_rounded_down_and_then_translated(yen, dollars, fails, tmp_path):
    report = Report().lines("Kitano Tools Co., Ltd.", "Annual report for the year ended March 31, 2024").new_page()
    rows = ["|Millions of yen|Thousands of U.S. dollars", "|2024|2024", "Cash|1,100|9,008", "Stock|2,300|18,835"]
    rows += ["Land|2,600|21,292", "-", f"Total|{yen}|{dollars}"]
    report.lines("Consolidated balance sheet", "(Millions of yen)").borderless(rows, [135, 140, 200])
    assert len(outcome(sections_of(report, tmp_path))[1]) == fails


def test_an_unlabelled_total_ends_its_heading(tmp_path):
    rows = ["Current assets||", "Debtors|51,377|48,921", "Cash|9,148|8,733", "-", "|60,525|57,654"]
    (section,) = english([*rows, "Creditors|(12,605)|(11,294)"], tmp_path)
    assert [row.path for row in section.rows[-3:]] == [("Current assets", "Cash"), ("Current assets",), ("Creditors",)]


def test_net_flows_that_a_cash_flow_statement_lists_again_are_no_totals(tmp_path):
    flows = [("operating", "913", "812"), ("investing", "(407)", "(306)"), ("financing", "(201)", "(101)")]
    rows = ["|2024|2023"]
    for name, now, before in flows:
        rows += [f"Other {name} items|{now}|{before}", f"Net cash from {name} activities|{now}|{before}"]
    rows.append("Cash at the end of the previous period|4,955|4,550")
    rows += [f"Net cash from {name} activities|{now}|{before}" for name, now, before in flows]
    rows.append("Cash at the end of the period|5,260|4,955")
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024").new_page()
    report.heading("Consolidated cash flow statement").lines("(In millions of euros)").borderless(rows)
    passed, failed = outcome(sections_of(report, tmp_path))
    assert "5,260" in passed and not failed


def test_what_is_left_of_a_sum_after_a_deduction_is_checked_in_one_column_too(tmp_path):
    rows = ["Next year|395", "Later|1,127", "-", "Total payments|1,522", "Less: imputed interest|160", "-"]
    assert {"160", "1,362"} <= outcome(english([*rows, "Total lease liabilities|1,362"], tmp_path))[0]
    assert {"160", "2,748"} <= outcome(english([*rows, "Total lease liabilities|2,748"], tmp_path))[1]


def test_a_total_may_name_its_heading_first(tmp_path):
    rows = ["Bonds|", "Rail|3,117", "Ports|51,377", "Bonds Total|54,494", "Cash held|9,148"]
    assert outcome(english(rows, tmp_path))[0] == {"3,117", "51,377", "54,494"}
