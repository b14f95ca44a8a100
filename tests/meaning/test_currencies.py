"""The ways in which issuers name their currency, and the figures that are in another one."""

from decimal import Decimal

import pytest
from accounts import accounts, read
from drawing import Report
from sentences import english_notes, paragraph, prose_facts
from sentences import read as read_with_prose


def report_in(unit="", columns="|2024|2023", policy=""):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Consolidated Balance Sheet").lines(unit)
    report.borderless([*columns.split("\n"), "Inventories|48,123|39,771", "Cash|5,481|7,482"])
    report.new_page().heading("Notes to the consolidated financial statements").heading("1. Basis of preparation")
    return report.lines(policy)


def money(fact):
    return fact.unit.currency, fact.scale


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ({"unit": "(all amounts in thous. PLN)"}, ("PLN", 3)),
        ({"unit": "(in thousands of C$)"}, ("CAD", 3)),
        ({"unit": "In KCZK"}, ("CZK", 3)),
        ({"columns": "|2024|2023\n|RM|RM"}, ("MYR", 0)),
        ({"policy": "They are presented in Korean won, the functional currency."}, ("KRW", 0)),
        ({"unit": "(in $'000)", "policy": 'They are presented in Singapore Dollars ("$").'}, ("SGD", 3)),
        (
            {"unit": "(in $'000)", "policy": "They follow Canadian generally accepted accounting principles."},
            ("CAD", 3),
        ),
    ],
)
def test_the_currency_of_the_accounts(tmp_path, said, expected):
    fact = read(report_in(**said), tmp_path)["48,123"]
    assert (money(fact), fact.doubt) == (expected, "")


def test_lakhs_are_printed_with_two_decimals(tmp_path):
    report = report_in("(Rs. in lakhs)").borderless(["|2024|2023", "Land|19,240.60|18,101.15", "Plant|904.11|871.53"])
    assert money(read(report, tmp_path)["19,240.60"]) == ("INR", 5)


def test_a_translation_into_dollars_may_cite_its_note(tmp_path):
    facts = read(report_in("(In thousands of RMB)", "|2024|2024\n|RMB|US$ Note 2(e)"), tmp_path)
    assert (money(facts["48,123"]), money(facts["39,771"])) == (("CNY", 3), ("USD", 3))


def test_a_corner_with_only_the_currency_means_ones(tmp_path):
    report = report_in("(In thousands of euros)").borderless(["EUR|2024|2023", "Fees|61,500|58,250", "Pay|9,100|8,200"])
    assert money(read(report, tmp_path)["61,500"]) == ("EUR", 0)


def test_pence_are_british_in_a_report_in_dollars(tmp_path):
    rows = ["|2024|2023", "Dividend per share|12.6p|11.4p", "Share price|127.4p|123.7p"]
    assert money(read(accounts().borderless(rows), tmp_path)["12.6p"]) == ("GBP", -2)


def test_a_currency_before_the_dollar_sign_names_what_is_owed(tmp_path):
    rows = ["|EUR $m|USD $m", "Receivables|611|522", "Payables|433|344"]
    facts = read(report_in("(In millions of Australian dollars)").borderless(rows), tmp_path)
    assert money(facts["611"]) == money(facts["522"]) == ("AUD", 6)


def test_the_last_line_of_earnings_per_share_is_no_amount(tmp_path):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Consolidated Income Statement").lines("(In millions of US dollars)")
    amounts = ["Sales|$ 9,584|$ 9,221", "Costs|7,500|7,600", "Income taxes|500|400", "Net earnings|1,584|1,221"]
    per_share = ["Basic earnings per share:", " Continuing operations|$ 5.50|$ 4.13", " Discontinued operations|-|0.13"]
    facts = read(report.borderless(["|2024|2023", *amounts, *per_share, "Net earnings|$ 5.50|$ 4.26"]), tmp_path)
    assert {(f.unit.kind, f.scale) for text, f in facts.items() if text.endswith("4.26")} == {("per_share", 0)}


def test_cents_without_a_zero_are_a_row_of_their_own(tmp_path):
    rows = ["|2024|2023", "Interest income|21,118|20,371", "Net income|4,862|4,109", "Dividends per share|.36|.32"]
    facts = read(accounts().borderless(rows), tmp_path)
    assert (facts["4,862"].unit.kind, facts[".36"].value) == ("money", Decimal("0.36"))


@pytest.mark.parametrize(
    ("text", "currency", "value"),
    [
        ("Borrowings were ¥243.1 billion at December 31, 2024.", "JPY", "243.1e9"),
        ("Commitments were Rs. 4,218.55 lakhs at December 31, 2024.", "INR", "4218.55e5"),
    ],
)
def test_an_amount_in_a_sentence(tmp_path, text, currency, value):
    [fact] = prose_facts(read_with_prose(paragraph(english_notes(), text), tmp_path))
    assert (fact.unit.currency, fact.value) == (currency, Decimal(value))


def test_tenths_of_a_dollar_follow_the_rule_of_millions(tmp_path):
    report = report_in("(In millions of US dollars)", policy="Dollars in millions, except per share data")
    report.lines("Acquisition costs of $5.4 are included in operating expenses for 2024.")
    assert [fact.value for fact in prose_facts(read_with_prose(report, tmp_path))] == [5_400_000]


def test_a_statement_with_an_unknown_title_keeps_its_own_unit(tmp_path):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    report.new_page().borderless(["MNOK|2024|2023", "Sales|3,842|3,515", "Assets|5,101|4,902"])
    report.heading("Independent Auditor's Report").lines("We have audited the accounts.")
    lines = ["Revenue", "Goods", "Wages", "Rent", "Interest", "Profit before tax", "Tax", "Earnings per share"]
    report.new_page().heading("Our year in figures").lines("(Amounts in NOK thousand)")
    report.borderless(["|2024|2023", *(f"{line}|{at},116|{at},420" for at, line in enumerate(lines, 11))])
    for title in ("Consolidated Balance Sheet", "Consolidated Statement of Cash Flows"):
        report.new_page().heading(title).lines("(Amounts in NOK thousand)")
        report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"])
    assert money(read(report, tmp_path)["11,116"]) == ("NOK", 3)
