from datetime import date

import pytest

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.questions.asked_periods import as_headings_say, find_periods, without_periods

HALF_YEAR = FiscalCalendar(date(2025, 1, 1), date(2025, 6, 30))
RETAILER = FiscalCalendar(date(2023, 1, 29), date(2024, 2, 3), year_offset=-1, fiscal_offset=-1)


def read(question, calendar=HALF_YEAR):
    text = as_headings_say(fold(question))
    named = find_periods(text, calendar)
    return [f"{found.period.start} {found.period.end}" for found in named], without_periods(text, named).split()


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("2025年", "2025-01-01 2025-12-31"),  # not the half of it that has been reported
        ("FY2031", "2031-01-01 2031-12-31"),
        ("FY24", "2024-01-01 2024-12-31"),
        ("2024财年", "2024-01-01 2024-12-31"),
        ("113年", "2024-01-01 2024-12-31"),
        ("2024年前三季度", "2024-01-01 2024-09-30"),
        ("2024年1-9月", "2024-01-01 2024-09-30"),
        ("9M 2024", "2024-01-01 2024-09-30"),
        ("2024Q3", "2024-07-01 2024-09-30"),
        ("3Q24", "2024-07-01 2024-09-30"),
        ("2024年下半年", "2024-07-01 2024-12-31"),
        ("2024年半年报", "2024-01-01 2024-06-30"),
        ("quarter ended September 30, 2024", "2024-07-01 2024-09-30"),
        ("June 2024", "2024-06-01 2024-06-30"),
        ("1 January 2024", "2023-01-01 2023-12-31"),
        ("TTM Q3 2024", "2023-10-01 2024-09-30"),
        ("LTM", "2024-07-01 2025-06-30"),
        ("Q1", "2025-01-01 2025-03-31"),
    ],
)
def test_a_period_is_read_and_taken_out_of_the_question(words, period):
    assert read(f"revenue {words}") == ([period], ["revenue"])


def test_each_year_has_its_own_part_or_else_the_other_s():
    assert read("2025年上半年比2024年末")[0] == ["2025-01-01 2025-06-30", "2024-01-01 2024-12-31"]
    assert read("Q1 2025 vs 2024")[0] == ["2025-01-01 2025-03-31", "2024-01-01 2024-03-31"]


def test_an_age_is_no_period():
    assert read("within 3 months 2024") == (["2024-01-01 2024-12-31"], ["within", "3", "months"])


def test_a_retailer_s_year_is_named_as_its_columns_name_it():
    assert read("fiscal 2023", RETAILER)[0] == ["2023-01-29 2024-02-03"]


def test_a_word_that_follows_a_period_with_no_space_stays():
    assert read("2025年一季度EBITDA")[1] == ["ebitda"]
