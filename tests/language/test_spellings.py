"""Units, periods and titles as issuers of many markets spell them."""

from datetime import date

import pytest

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.headings import read_statement_title
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.time_frames import TimeFrame, narrow
from finnote_pipeline.language.units import read_label_unit


@pytest.mark.parametrize(
    ("heading", "start", "end"),
    [
        *(
            (text, "2021-01-01", "2021-12-31")
            for text in ("Dec 21", "31 Dec. 21", "CY21", "2020-21", "Jan-Dec 2021", "PY")
        ),
        *((text, "2021-10-01", "2021-12-31") for text in ("4Q21", "Q4 21", "Q4-21", "Oct-Dec 2021", "10-12/2021")),
        *((text, "2021-01-01", "2021-06-30") for text in ("1H21", "H1 21", "HY21")),
    ],
)
def test_short_spellings_of_last_years_periods(heading, start, end):
    calendar = FiscalCalendar(date(2022, 1, 1), date(2022, 12, 31))
    frame = narrow(TimeFrame.current(calendar), read_time(heading), calendar)
    assert (str(frame.start), str(frame.end)) == (start, end)


@pytest.mark.parametrize(
    ("heading", "scale", "currency"),
    [
        ("2022 £'000 Restated", 3, "GBP"),
        ("£m 2022", 6, "GBP"),
        ("Total £'000*", 3, "GBP"),
        ("2022 $A'000", 3, "AUD"),
        ("2022 U.S.$000", 3, "USD"),
        ("10% rise in US dollars £000's", 3, "GBP"),
        ("2022 k€", 3, "EUR"),
        ("2022 MSEK", 6, "SEK"),
        ("2022 RM'000", 3, "MYR"),
        ("2022年 港幣千元 (經重列)", 3, "HKD"),
        ("2022年 千新加坡元", 3, "SGD"),
    ],
)
def test_a_unit_at_the_end_of_a_heading(heading, scale, currency):
    assert read_label_unit(heading) == ("money", scale, currency)


@pytest.mark.parametrize(
    "heading", ["Loans over £1,000", "Claims above 5 million euros", "五千美元", "5,5 (2022: 5,6) Mrd.€."]
)
def test_an_amount_in_a_heading_is_no_scale(heading):
    assert not read_label_unit(heading).scale


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Consolidated and Combined Balance Sheets", "balance_sheet"),
        ("Balance Sheets - Group and Company", "balance_sheet"),
        ("Consolidated Statements of Operations, Comprehensive Loss and Deficit", "income_statement"),
        ("Consolidated Statement of Cash Flows (indirect method)", "cash_flow"),
        ("Consolidated Statements of Stockholders' Equity and Comprehensive Income", "equity"),
        ("Consolidated Statements of Partners' Capital", "equity"),
    ],
)
def test_titles_of_statements(title, kind):
    assert read_statement_title(title).kind == kind
