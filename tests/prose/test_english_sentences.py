from datetime import date
from decimal import Decimal

import pytest
from sentences import english_notes, paragraph, prose_facts, read

END, BEFORE = date(2024, 12, 31), date(2023, 12, 31)


@pytest.fixture
def facts_of(tmp_path):
    return lambda text: prose_facts(read(paragraph(english_notes(), text), tmp_path))


@pytest.mark.parametrize(
    "text",
    [
        "Rent expense was $1.2 million and $1.5 million for the years ended December 31, 2024 and 2023, respectively.",
        "In 2024 and 2023, the Company recorded rent expense of $1.2 million and $1.5 million.",
        "Rent expense was $1.2 million in 2024, compared to $1.5 million in 2023.",
        "Rent expense was $1.2 and $1.5 million for 2024 and 2023.",
        "Rent expense was $1.2m (2023: $1.5m).",
        "Rent expense for the year was $1.2 million (FY23: $1.5 million).",
        "Rent expense was $1.2 million in the current year and $1.5 million a year earlier.",
    ],
)
def test_two_years_however_they_are_worded(facts_of, text):
    facts = facts_of(text)
    assert [(fact.value, fact.period_start, fact.period_end, fact.doubt) for fact in facts] == [
        (1_200_000, date(2024, 1, 1), END, ""),
        (1_500_000, date(2023, 1, 1), BEFORE, ""),
    ]
    assert {fact.row_path[0].lower() for fact in facts} == {"rent expense"}


def test_what_came_of_two_balances_belongs_to_the_years_after_them(facts_of):
    facts = facts_of(
        "Fees earned from the balance as of December 31, 2023 and 2022 were $12 million and $7 million "
        "for the years ended December 31, 2024 and 2023, respectively."
    )
    assert [(fact.period_start, fact.period_end) for fact in facts] == [
        (date(2024, 1, 1), END),
        (date(2023, 1, 1), BEFORE),
    ]


def test_respectively_pairs_items_and_dates(facts_of):
    facts = facts_of(
        "Inventories of finished goods and raw materials were $120 million and $80 million, respectively, "
        "at December 31, 2024, and $110 million and $70 million, respectively, at December 31, 2023."
    )
    assert [(fact.row_path[-1], fact.value / 10**6, fact.period_end) for fact in facts] == [
        ("finished goods", 120, END),
        ("raw materials", 80, END),
        ("finished goods", 110, BEFORE),
        ("raw materials", 70, BEFORE),
    ]


def test_parts_stand_under_their_total_and_the_sentence_is_the_evidence(facts_of):
    text = "Restricted cash was $45 million, of which $30 million was pledged and $5 million was held in escrow."
    facts = facts_of(text)
    assert [fact.row_path for fact in facts] == [
        ("Restricted cash",),
        ("Restricted cash", "pledged"),
        ("Restricted cash", "held in escrow"),
    ]
    assert {fact.evidence for fact in facts} == {text}


def test_currencies_shares_and_prices(facts_of):
    facts = facts_of("We sold 21 million shares at HK$0.25 per share and repaid 500 million Euros of notes.")
    assert [(fact.value, fact.unit.code) for fact in facts] == [
        (21_000_000, "shares"),
        (Decimal("0.25"), "HKD/share"),
        (500_000_000, "EUR"),
    ]


def test_a_maturity_is_not_a_period(facts_of):
    (fact,) = facts_of("Notes of $400 million are due in June 2028.")
    assert (fact.period_type, fact.period_end) == ("instant", END)


def test_a_sentence_takes_the_time_that_the_one_before_opens_with(facts_of):
    facts = facts_of("At December 31, 2023, loans were $9 million. The related collateral was $12 million.")
    assert [fact.period_end for fact in facts] == [BEFORE, BEFORE]


@pytest.mark.parametrize(
    "text",
    [
        "At December 31, 2024 and 2023, Alder and Birch owed $10 million, $12 million, $7 million and $9 million.",
        "Interest expense was $5 million and $4 million, respectively.",
    ],
)
def test_an_ambiguous_pairing_goes_to_review(facts_of, text):
    assert {fact.doubt for fact in facts_of(text)} == {"ambiguous pairing"}


def test_an_amount_whose_scale_may_have_been_cut_off_goes_to_review(facts_of):
    (fact,) = facts_of("The current portion of the bonds amounts to approximately $499.1")
    assert "breaks off" in fact.doubt


def test_a_number_beside_an_amount_does_not_borrow_its_scale(facts_of):
    facts = facts_of("In June 2024 we paid a fee under Topic 842 of $500 and $2 million for the licence.")
    assert [fact.value for fact in facts] == [500, 2_000_000]


def test_what_is_booked_after_an_event_is_that_years(facts_of):
    facts = facts_of("On May 6, 2023, we sold the mill for $40 million. We recognized a gain of $7 million.")
    assert [(fact.period_type, fact.period_end) for fact in facts] == [
        ("instant", date(2023, 5, 6)),
        ("duration", BEFORE),
    ]


def test_only_the_first_amount_of_a_numbered_item_is_a_part(tmp_path):
    text = (
        "Loans were $84 million, of which (i) $60 million was secured by land with a market value of $90 million; "
        "and (ii) the remaining $24 million was unsecured."
    )
    (check,) = [c for c in read(paragraph(english_notes(), text), tmp_path).checks if "-h" in c.table_id]
    assert (check.printed, check.expected, len(check.addends)) == (84_000_000, 84_000_000, 2)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Hedging results were $1.2 million and ($1.5 million) for 2024 and 2023.", [1_200_000, -1_500_000]),
        ("In 2024 the Company paid a licence fee ($1.5 million) to its parent.", [1_500_000]),
    ],
)
def test_brackets_are_a_minus_in_a_series_and_not_around_an_aside(facts_of, text, values):
    assert [fact.value for fact in facts_of(text)] == values


def test_two_lengths_with_one_end_are_a_quarter_and_the_year_to_date(facts_of):
    facts = facts_of("Rent was $1.2 million and $3.5 million for the three and nine months ended September 30, 2024.")
    assert [(fact.period_start, fact.doubt) for fact in facts] == [(date(2024, 7, 1), ""), (date(2024, 1, 1), "")]


def test_coming_years_name_what_falls_due(facts_of):
    facts = facts_of("Lease payments are $9 million, $8 million and $7 million for 2025, 2026 and thereafter.")
    assert [(fact.row_path[-1], fact.period_end, fact.doubt) for fact in facts] == [
        (year, END, "") for year in ("2025", "2026", "thereafter")
    ]


def test_the_fair_value_of_an_award_is_per_share(facts_of):
    (fact,) = facts_of("The average fair value of options granted was $27.85 in 2024.")
    assert fact.unit.code == "USD/share"


def test_a_scale_after_a_bracketed_loss_is_its_own(facts_of):
    facts = facts_of("Hedging results were $56 million and ($82) million for 2024 and 2023.")
    assert [fact.value for fact in facts] == [56_000_000, -82_000_000]


@pytest.mark.parametrize("nothing", ["an insignificant amount", "immaterial", "not material", "zero"])
def test_a_word_may_hold_a_place_in_a_list(facts_of, nothing):
    facts = facts_of(f"Rent was $1.2 million, $1.5 million and {nothing} in 2024, 2023 and 2022, respectively.")
    assert [(fact.period_end, fact.doubt) for fact in facts] == [(END, ""), (BEFORE, "")]


@pytest.mark.parametrize(
    ("amount", "unit"), [("1.9 billion yuan", "CNY"), ("HK $1.9 billion", "HKD"), ("Canadian $1.9 billion", "CAD")]
)
def test_a_currency_may_stand_apart_from_its_sign(facts_of, amount, unit):
    (fact,) = facts_of(f"At December 31, 2024, the loan outstanding was {amount}.")
    assert (fact.value, fact.unit.code) == (1_900_000_000, unit)


def test_a_list_in_brackets_pairs_with_the_list_before_it(facts_of):
    facts = facts_of("Gains were $72m and $53m (net of tax of $13m and $9m) in 2024 and 2023.")
    assert [fact.period_end for fact in facts] == [END, BEFORE, END, BEFORE]


def test_what_the_company_has_is_of_the_reports_date(facts_of):
    facts = facts_of("On May 3, 2022, we sold a plant. We have a commercial paper program of up to $5.0 billion.")
    assert [fact.period_end for fact in facts] == [END]


def test_the_year_above_a_list_holds_for_all_its_items(tmp_path):
    report = english_notes().lines("In 2023, results were impacted by the following items:")
    report.lines("• Income was reduced by $369 million due to a remeasurement.")
    report.lines("• Income was reduced by $115 million due to a restructuring. Refer to Note 19.")
    assert [fact.period_end for fact in prose_facts(read(report, tmp_path))] == [BEFORE, BEFORE]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Advertising costs were (in millions): 2024-$347.2; 2023-$334.5.", [347_200_000, 334_500_000]),
        ("The trade name and licences were $200 and $4 million, respectively.", [200_000_000, 4_000_000]),
    ],
)
def test_a_scale_that_the_sentence_prints_once(facts_of, text, values):
    assert [fact.value for fact in facts_of(text)] == values


def test_one_amount_for_three_and_six_months_is_of_the_six(facts_of):
    (fact,) = facts_of("We recognized $13 million of impairments during the three and six months ended June 30, 2024.")
    assert (fact.period_start, fact.period_end, fact.doubt) == (date(2024, 1, 1), date(2024, 6, 30), "")


def test_the_name_may_follow_respectively(facts_of):
    facts = facts_of("At December 31, 2024 and 2023, we had $42 million and $21 million, respectively, in bank loans.")
    assert [(fact.row_path, fact.period_end) for fact in facts] == [(("bank loans",), END), (("bank loans",), BEFORE)]
