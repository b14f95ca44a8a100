"""Which columns each heading of a borderless table stands over."""

import pytest
from drawing import Paper
from grids import body, headings

TWO_YEARS = (60, -420, -520)
FOUR = (60, -310, -380, -450, -520)
ROWS = "Bonds|1,200|1,250|1,100|1,090\nLoans|3,400|3,380|2,900|2,950"


def test_a_heading_centred_between_the_dollar_sign_and_the_digits_is_theirs(grids_of):
    paper = Paper().lines(100, (365, 475), "2031|2030").lines(113, (405,), "(In millions)")
    (grid,) = grids_of(paper.lines(130, (60, 330, -420, 440, -530), "Sales|$|992|$|1,031\nCosts||574||833"))
    assert headings(grid)[1:] == ["2031/(In millions)", "2030/(In millions)"]


def test_a_date_over_an_amount_and_its_share_is_not_cut(grids_of):
    paper = Paper().lines(100, (293, 433), "Jan 28, 2031|Jan 29, 2030").rule(104, 275, 362).rule(104, 415, 502)
    rows = "Tax at the federal rate|7,102|21.0%|1,878|21.0%\nState taxes|1,120|0.4%|1,050|1.2%"
    (grid,) = grids_of(paper.lines(118, (60, -310, -360, -450, -500), rows))
    assert headings(grid)[1:] == ["Jan 28, 2031"] * 2 + ["Jan 29, 2030"] * 2


def test_a_wide_heading_may_stand_under_narrow_ones(grids_of):
    paper = Paper().lines(100, FOUR, "|2031|2030|2031|2030").lines(115, (315, 452), "With fuel|Without fuel")
    (grid,) = grids_of(paper.rule(119, 270, 382).rule(119, 410, 522).lines(133, FOUR, ROWS))
    assert headings(grid)[1:] == ["2031/With fuel", "2030/With fuel", "2031/Without fuel", "2030/Without fuel"]


def test_a_date_without_a_year_heads_all_the_years_under_it(grids_of):
    paper = Paper().lines(100, (60, -420), "|31 March").lines(113, TWO_YEARS, "|2031|2030")
    (grid,) = grids_of(paper.lines(130, TWO_YEARS, "Cash|1,200|1,100\nLoans|3,400|3,380"))
    assert headings(grid)[1:] == ["31 March/2031", "31 March/2030"]


def test_groups_of_unequal_width_are_told_by_their_first_and_last_headings(grids_of):
    stops = (60, -240, -310, -380, -450, -520)
    text = (
        "|||2031||2030\n|Home|Abroad|Total|Home|Total\nBonds|1,200|1,250|2,450|1,100|1,100\nLoans|400|380|780|900|900"
    )
    (grid,) = grids_of(Paper().lines(100, stops, text))
    assert [heading[:4] for heading in headings(grid)[1:]] == ["2031"] * 3 + ["2030"] * 2


def test_a_year_heads_both_its_inner_and_its_outer_column(grids_of):
    text = "||2031||2030\n|£|£|£|£\nStocks|1,200||1,100\nDebtors|3,400||2,900\nNet assets||4,600||4,000"
    (grid,) = grids_of(Paper().lines(100, FOUR, text))
    assert headings(grid)[1:] == ["2031/£", "2031/£", "2030/£", "2030/£"]


def test_the_fill_behind_a_heading_shows_its_columns(grids_of):
    paper = Paper()
    paper.page.draw_rect((265, 90, 455, 103), fill=(0.8, 0.8, 0.6), width=0)
    (grid,) = grids_of(paper.lines(100, (-450,), "Secured").lines(114, FOUR, "|Land|Plant|Ships|Other\n" + ROWS))
    assert headings(grid)[1:] == ["Secured/Land", "Secured/Plant", "Secured/Ships", "Other"]


def test_years_above_a_long_corner_belong_to_the_header(grids_of):
    paper = Paper().lines(100, (330, 470), "2031|2030").lines(119, FOUR, "|Diluted|Basic|Diluted|Basic")
    paper.lines(113, (60,), "(Earnings for the calculation per share, shares in\nmillions, other amounts in dollars)")
    (grid,) = grids_of(paper.lines(142, FOUR, ROWS))
    assert headings(grid)[1:] == ["2031/Diluted", "2031/Basic", "2030/Diluted", "2030/Basic"]


def test_numbers_that_are_names_head_their_columns(grids_of):
    (grid,) = grids_of(Paper().lines(100, FOUR, "|310|520|640|Total\n" + ROWS))
    assert headings(grid)[1:] == ["310", "520", "640", "Total"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Volatility|38% - 52%|34% - 41%\nInterest rate|1.7% - 3.8%|1.1% - 1.6%", "Volatility|38% - 52%|34% - 41%"),
        (
            "Translation, net of tax of $47 and\n  $(55)|(819)|(586)",
            "Translation, net of tax of $47 and $(55)|(819)|(586)",
        ),
    ],
    ids=["ranges", "a label that ends in an amount"],
)
def test_what_does_not_end_a_table(grids_of, rows, expected):
    (grid,) = grids_of(Paper().lines(100, TWO_YEARS, f"|2031|2030\nIncome|1,200|1,100\n{rows}\nOther|3,400|3,380"))
    assert body(grid)[1] == expected


def test_a_lone_date_on_top_heads_every_column(grids_of):
    paper = Paper().lines(100, (362,), "31 December 2031").lines(114, FOUR, "|Cost|Level 1|Level 2|Total\n" + ROWS)
    (grid,) = grids_of(paper)
    assert all(heading.startswith("31 December 2031/") for heading in headings(grid)[1:])


def test_letters_spread_over_their_underline_are_one_heading(grids_of):
    paper = (
        Paper().lines(100, (300, 361, 376, 400, 425, 450), "匯|率|帳|面|金|額").rule(102, 300, 370).rule(102, 376, 459)
    )
    rows = "美金|31.43|($|2,200|)\n港幣|4.038||3,019"
    (grid,) = grids_of(paper.lines(116, (60, -365, 380, -455, 456), rows))
    assert (headings(grid)[1:], body(grid)[0]) == (["匯率", "帳面金額"], "美金|31.43|($2,200)")


def test_a_band_of_pay_is_a_label(grids_of):
    rows = "|2031|2030\n$1,000,001 - $1,500,000|2|1\n$1,500,001 - $2,000,000|3|4"
    (grid,) = grids_of(Paper().lines(100, TWO_YEARS, rows))
    assert body(grid)[0] == "$1,000,001 - $1,500,000|2|1"


def test_dotted_dates_head_columns_and_a_signpost_in_the_margin_is_none(grids_of):
    paper = Paper().lines(100, (20,), "Group\nNotes\nAssets").lines(500, (100,), "The bonds are held to maturity.")
    (grid,) = grids_of(
        paper.lines(100, (100, -420, -520), "|31.12.21|31.12.2020*\nBonds|1,200|1,250\nLoans|3,400|3,380")
    )
    assert headings(grid) == ["", "31.12.21", "31.12.2020*"]


def test_risk_weights_under_a_spanning_heading_head_their_columns(grids_of):
    paper = Paper().lines(100, (380,), "Risk weight").rule(103, 270, 522).lines(114, FOUR, "|0%|20%|50%|100%")
    (grid,) = grids_of(paper.rule(118, 60, 522).lines(131, FOUR, ROWS))
    assert headings(grid)[1:] == [f"Risk weight/{weight}%" for weight in (0, 20, 50, 100)]


def test_two_currencies_on_one_rule_keep_their_own_columns(grids_of):
    paper = Paper().lines(100, (-520,), "Thousands of\nU.S. dollars", step=11).lines(105.5, (372,), "Millions of yen")
    paper.rule(114, 340, 522).lines(125, FOUR, "||2030|2031|2031")
    (grid,) = grids_of(paper.lines(142, FOUR, "Cash||1,250|1,100|9,090\nLoans||3,380|2,900|23,950"))
    assert headings(grid)[1:] == ["Millions of yen/2030", "Millions of yen/2031", "Thousands of U.S. dollars/2031"]


def test_a_note_under_an_amount_is_its_mark_and_no_heading(grids_of):
    rows = "|Shares held|Per cent\nMr Oakes|52,050,000|16.03%\n|(Note 1)\nElm Limited|43,987,500|10.42%"
    (grid,) = grids_of(Paper().lines(100, TWO_YEARS, rows))
    assert body(grid) == ["Mr Oakes|52,050,000|16.03%", "Elm Limited|43,987,500|10.42%"]
    assert [cell.marks for cell in grid.cells if cell.text == "52,050,000"] == [("(Note 1)",)]


def test_vertical_rules_alone_give_the_columns_and_the_spans(grids_of):
    paper = (
        Paper()
        .lines(100, (205,), "原始投資")
        .lines(114, (62, 130, -240, -300, -360, 370), "投資公司|地區|本期|去年|股數|備註")
    )
    rows = "甲公司|香港|14,385|14,300|5,000|子公司\n乙公司|越南|9,114|9,100|3,000|子公司"
    paper.lines(130, (62, 130, -240, -300, -360, 370), rows)
    for x in (60, 128, 185, 243, 303, 365, 420):
        paper.page.draw_line((x, 104 if x == 243 else 90), (x, 150), width=0.5)
    (grid,) = grids_of(paper.rule(90, 60, 420).rule(118, 60, 420).rule(150, 60, 420))
    assert headings(grid) == ["投資公司", "地區", "原始投資/本期", "原始投資/去年", "股數", "備註"]


def test_two_dates_set_tightly_begin_another_table(grids_of):
    table = "|December 31, 2031|December 31, 2030\n{}|1,888|1,826\nOther|7,056|5,391\n"
    first, second = grids_of(Paper().lines(100, (60, -438, -520), table.format("Options") + table.format("Stocks")))
    assert headings(first) == headings(second) == ["", "December 31, 2031", "December 31, 2030"]


def test_the_second_line_of_a_unit_caption_is_no_heading(grids_of):
    paper = Paper().lines(100, (-520,), "單位：新台幣仟元，惟\n每股盈餘為元").lines(138, TWO_YEARS, "|114年度|113年度")
    (grid,) = grids_of(paper.lines(155, TWO_YEARS, "營業收入|3,483,816|3,609,293\n營業成本|2,672,124|2,646,228"))
    assert headings(grid)[1:] == ["114年度", "113年度"]


def test_a_day_that_wraps_from_its_month_does_not_part_the_header_from_its_table(grids_of):
    paper = Paper().lines(80, (60,), "A summary of the charges follows:")
    paper.lines(100, (60, -380, -520), "|Three Months Ended|Six Months Ended June\n|June 30,|30,", step=10)
    (grid,) = grids_of(paper.lines(122, FOUR, "|2031|2030|2031|2030").lines(137, FOUR, ROWS))
    assert [heading[-4:] for heading in headings(grid)[1:]] == ["2031", "2030", "2031", "2030"]


def test_a_bracket_may_touch_the_number_before_it(grids_of):
    text = "|2031|%|2030|%\nSales|3,400|100|2,900|100\nCosts|(1,200)(|35)|(1,100)(|38)\nProfit|2,200|65|1,800|62"
    (grid,) = grids_of(Paper().lines(100, (60, -310, -335, -450, -475), text))
    assert body(grid)[1] == "Costs|(1,200)|(35)|(1,100)|(38)"
