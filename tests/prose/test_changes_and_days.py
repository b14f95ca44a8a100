"""Sentences that name several times, of which only one is the amount's, or none."""

from datetime import date

import pytest
from drawing import Report
from sentences import english_notes, paragraph, prose_facts, read

START, END, BEFORE = date(2024, 1, 1), date(2024, 12, 31), date(2023, 12, 31)


@pytest.fixture
def facts_of(tmp_path):
    return lambda text: prose_facts(read(paragraph(english_notes(), text), tmp_path))


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("Revenue decreased by $3.5 million from $17.1 million for 2023 to $13.6 million for 2024.", (START, END)),
        ("Loans were $1.6 billion at December 31, 2024, an increase of $3.5 million over last year.", (START, END)),
        ("Subsequent to December 31, 2024, the Company repaid $3.5 million of its loans.", (None, None)),
        ("On the acquisition date, we recorded the $3.5 million fair value of the interest.", (None, None)),
        (
            "The litigation resulted in a 2024 second quarter charge of $3.5 million.",
            (date(2024, 4, 1), date(2024, 6, 30)),
        ),
        (
            "About $3.5 million of the December 31, 2023 balance was recognized as revenue during 2024.",
            (START, END),
        ),
        (
            "As of December 31, 2024 and 2023, rebates receivable were an immaterial amount and $3.5 million.",
            (None, BEFORE),
        ),
        (
            "We paid $2.1 million and $3.5 million of interest, net of tax, in 2024 and 2023, respectively.",
            (date(2023, 1, 1), BEFORE),
        ),
        ("The facility was increased from $3.5 million to $6.0 million on July 20, 2024.", (None, None)),
        ("An impairment of $3.5 million was recorded in Q4 2023.", (date(2023, 10, 1), BEFORE)),
        ("On initial recognition, the equity component was $3.5 million.", (None, None)),
        ("Deferred financing fees were $3.5 million as of December 31,2023.", (None, BEFORE)),
        (
            "In 2023, a loss of $3.5 million was recognized due to lower bond yields during the year.",
            (date(2023, 1, 1), BEFORE),
        ),
        ("Between 2019 and 2023, the Company loaned an affiliate $3.5 million.", (date(2019, 1, 1), BEFORE)),
        ("On 6 October and 8 October, 2023, $3.5 million and $2.1 million were drawn.", (None, date(2023, 10, 6))),
    ],
)
def test_the_time_that_is_the_amounts_own(facts_of, text, period):
    [fact] = [fact for fact in facts_of(text) if fact.value == 3_500_000]
    assert (fact.period_start, fact.period_end) == period


def test_the_lower_end_of_a_range_shares_its_scale(facts_of):
    assert [fact.value for fact in facts_of("We spent $350-400 million on the plant in 2024.")] == [350_000_000]


def test_a_scale_that_a_line_break_cuts(tmp_path):
    report = english_notes().lines("Income tax assets included claims of $364 mil-", "lion at December 31, 2024.")
    assert [fact.value for fact in prose_facts(read(report, tmp_path))] == [364_000_000]


def test_the_groups_figure_in_the_parents_notes(tmp_path):
    report = english_notes().new_page().heading("Notes to the Company financial statements").heading("1. Going concern")
    report.lines("The Group had cash of $6.5 million at December 31, 2024.", "Loans were $1.2 million at that date.")
    assert [fact.scope for fact in prose_facts(read(report, tmp_path))] == ["consolidated", "parent"]


def test_the_parents_result_in_the_place_of_its_income_statement(facts_of):
    [fact] = facts_of(
        "As permitted by section 408 of the Companies Act, no separate income statement is presented. "
        "The Company made a profit for the year of $4.3 million."
    )
    assert fact.scope == "parent"


@pytest.mark.parametrize(
    ("text", "period_type"),
    [
        ("The Group has tax losses of $18.1 million (2023: $11.5 million) that may be carried forward.", "instant"),
        ("The net cash out-flow from operating activities was $2.3 million (2023: $1.1 million).", "duration"),
    ],
)
def test_the_shipped_model_tells_a_balance_from_a_flow_beside_a_bare_year(facts_of, text, period_type):
    assert [fact.period_type for fact in facts_of(text)] == [period_type] * 2


def test_taiwans_years_date_sentences(tmp_path):
    report = Report().lines("股票代碼：9999", "海燈股份有限公司", "民國113及112年度").new_page()
    report.lines("合併資產負債表", "單位：新台幣仟元").table(["項目|113年12月31日|112年12月31日", "現金|1,100|1,200"])
    report.new_page().heading("合併財務報表附註").heading("十、存貨")
    report.lines("113及112年度之存貨跌價損失分別為21,784仟元及7,548仟元。", "截至112年12月31日之存貨餘額為9,579仟元。")
    assert [(fact.period_start, fact.period_end) for fact in prose_facts(read(report, tmp_path))] == [
        (START, END),
        (date(2023, 1, 1), BEFORE),
        (None, BEFORE),
    ]
