"""Guarantees given outside the mainland, and banks' ratios in English sentences."""

from decimal import Decimal

import pytest
from annual_reports import Topics
from drawing import Report
from listed_company import US, english

SHEET = ["Cash and cash equivalents|4,000", "Goodwill|6,000", "Total assets|10,000"]
GIVEN = "At December 31, 2024, the Group had provided guarantees for loans of an associate of $300 thousand."
LISTED = ["Guarantees given to banks for mortgage loans|200", "Guarantees given for loans of joint ventures|70"]
MATURITIES = [
    "|Less than 1 year|1 to 5 years|Total",
    "Borrowings|500|400|900",
    "Financial guarantee contracts|350|220|570",
]


def guarantees(tmp_path, notes):
    return Topics(english(US, notes, balance=SHEET), tmp_path)


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ({"Contingent liabilities": [GIVEN]}, 300),
        ({"Contingent liabilities": [[*LISTED, "Performance guarantees|45", "Litigation|11"]]}, 270),
        ({"Liquidity risk": ["At December 31, 2024", MATURITIES], "Contingent liabilities": [LISTED, GIVEN]}, 570),
    ],
)
def test_guarantees_given_are_counted_once(tmp_path, notes, expected):
    topics = guarantees(tmp_path, notes)
    assert topics.sum("guarantees", "amount") == expected * 1000
    assert {name for name, _ in topics.lines("guarantees", "name")} == {"third_parties"}


def test_two_disclosures_that_may_overlap_give_no_sum(tmp_path):
    topics = guarantees(tmp_path, {"Contingent liabilities": [LISTED, GIVEN]})
    assert topics.breakdown("guarantees").status == "not_extracted"


@pytest.mark.parametrize(
    "notes",
    [
        {"Other payables": [["Accruals|800", "Financial guarantee contracts|12", "Total|812"]]},
        {"Borrowings": ["At December 31, 2024, a director had provided guarantees for loans of $300 thousand."]},
        {"Contingent liabilities": [["Guarantees received for loans|200", "Litigation|11"]]},
        {"Contingent liabilities": [GIVEN.replace("of $", "of up to $")]},
    ],
)
def test_a_booked_liability_a_limit_and_a_guarantee_received_are_not_guarantees_given(tmp_path, notes):
    assert guarantees(tmp_path, notes).sum("guarantees", "amount") is None


@pytest.mark.parametrize(("total", "expected"), [("450", 450_000), ("480", None)])
def test_taiwan_s_register_gives_its_closing_balances(tmp_path, total, expected):
    unit = "單位：新台幣仟元"
    report = Report(width=842).lines("青禾股份有限公司及子公司", "合併財務報告", "民國113年度", "股票代碼：9999")
    report.new_page().lines("合併資產負債表", unit)
    report.table(["項目|113年12月31日|112年12月31日", "現金|400|300", "存貨|600|500", "資產總計|1,000|800"])
    report.new_page().lines("合併財務報表附註", "一、為他人背書保證", unit)
    rows = ["背書保證者|被背書保證對象|本期最高背書保證餘額|期末背書保證餘額|實際動支金額|屬母公司對子公司"]
    rows += ["本公司|甲公司|500|300|100|Y N N", "本公司|乙公司|200|150|20|N N N", f"合計|||{total}|120|"]
    topics = Topics(report.table(rows, [120] * 6), tmp_path)
    assert topics.sum("guarantees", "amount") == expected
    if expected:
        assert topics.lines("guarantees", "name") == [("subsidiaries", 300_000), ("other", 150_000)]


def test_a_bank_s_ratios_in_english_sentences_are_not_its_minimums(tmp_path):
    text = [
        "We must maintain a total capital ratio of 8.0%.",
        "Net interest margin was 3.60% for the fourth quarter of 2024.",
        "Net interest margin increased 12 basis points to 3.41% for the year ended December 31, 2024.",
        "At December 31, 2024, we had a CET1 ratio of 12.5% and a total risk-based capital ratio of 15.2%.",
        "The NPL ratio was 1.10% and 0.94% at December 31, 2023 and 2024, respectively.",
        "At December 31, 2024, the Bank had a tier 1 capital ratio of 13.1%.",
        "The provision coverage ratio stood at 210.5%.",
    ]
    sheet = ["Loans and advances to customers|9,700", "Total assets|9,700", "Customer deposits|9,000"]
    topics = Topics(english(US, {"Capital": text}, balance=sheet), tmp_path)
    found = {(f.item.scope, f.item.measure): f.value for f in topics.figures if f.item.period_end.year == 2024}
    assert found["parent", "tier_1_ratio"] == Decimal("0.131") and ("consolidated", "tier_1_ratio") not in found
    expected = {
        "net_interest_margin": "0.0341",
        "core_tier_1_ratio": "0.125",
        "total_capital_ratio": "0.152",
        "non_performing_loan_ratio": "0.0094",
        "provision_cover": "2.105",
    }
    assert {name: found["consolidated", name] for name in expected} == {
        name: Decimal(value) for name, value in expected.items()
    }


def test_guarantees_for_subsidiaries_are_kept_apart(tmp_path):
    rows = [*LISTED, "Guarantees given for loans of subsidiaries|45"]
    lines = guarantees(tmp_path, {"Contingent liabilities": [rows]}).lines("guarantees", "name")
    assert [amount for name, amount in lines if name == "subsidiaries"] == [45_000]
