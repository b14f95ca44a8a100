"""Statements and notes as issuers outside the mainland lay them out. Amounts are in thousands."""

import pytest
from annual_reports import Topics
from drawing import Report
from listed_company import UK, US, english

ASSETS = ["Cash and cash equivalents|4,120", "Property, plant and equipment|6,335", "Total assets|10,455"]
EQUITY = ["Share capital|1,000", "Retained earnings|2,214", "Total equity|3,214"]
SHEET = [*ASSETS, "Trade payables|7,241", "Total liabilities|7,241", *EQUITY]


def income(*finance, before_tax="4,210", tax="(1,095)", net="3,115"):
    above = ["Revenue|20,450", "Cost of sales|(15,317)", "Operating profit|5,133"]
    return [
        *above,
        *finance,
        f"Profit before tax|{before_tax}",
        f"Income tax expense|{tax}",
        f"Profit for the year|{net}",
    ]


INCOME = income("Finance costs|(923)")


def read(tmp_path, kind=UK, notes=None, **statements):
    return Topics(english(kind, notes, **statements), tmp_path)


def given(topics, topic, measure="value", key="name"):
    """The sum of each name's figures, in thousands."""
    number, sums = topics.breakdown(topic).breakdown, {}
    for figure in topics.figures:
        if figure.breakdown == number and figure.item.measure == measure and figure.value:
            name = getattr(figure.item, key)
            sums[name] = sums.get(name, 0) + figure.value / 1000
    return sums


def test_a_canadian_sheet_heads_only_its_current_lines(tmp_path):
    sheet = ["Assets", "Current", "Cash|1,120", "Inventories|3,000", "|4,120", "Goodwill|6,335", "|10,455"]
    sheet += ["Liabilities", "Current", "Accounts payable|2,300", "Borrowings|741", "|3,041", "Borrowings|4,200"]
    sheet += ["|7,241", "Equity", *EQUITY]
    lines = given(read(tmp_path, balance=sheet), "balance_sheet")
    assert (lines["current_assets"], lines["current_liabilities"]) == (4120, 3041)
    assert (lines["short_term_borrowings"], lines["long_term_borrowings"]) == (741, 4200)


def test_redeemable_interests_are_no_liabilities(tmp_path):
    sheet = [*ASSETS, "Current liabilities:", "Accounts payable|1,300", "Accrued expenses|723"]
    sheet += ["Total current liabilities|2,023", "Long-term debt|5,100", "Redeemable noncontrolling interest|118"]
    assert given(read(tmp_path, US, balance=[*sheet, *EQUITY]), "balance_sheet")["total_liabilities"] == 7123


def test_the_parents_equity_is_the_line_that_balances(tmp_path):
    equity = ["Equity", "Share capital|1,137", "Retained earnings|2,214", "|3,351", "Treasury stock|(260)"]
    equity += ["The Company's own|3,091", "Non-controlling interests|123", "Total equity|3,214"]
    lines = given(read(tmp_path, US, balance=[*SHEET[:5], *equity]), "balance_sheet")
    assert lines["equity_attributable_to_parent"] == 3091


def test_total_fixed_assets_with_goodwill_among_them_are_the_non_current_assets(tmp_path):
    assets = ["Goodwill|2,135", "Buildings and land|1,240", "Machinery and equipment|2,960", "Total fixed assets|6,335"]
    lines = given(read(tmp_path, balance=[*assets, "Cash|4,120", *SHEET[2:]]), "balance_sheet")
    assert lines["non_current_assets"] == 6335
    assert "fixed_assets" not in lines


def test_net_current_assets_may_follow_total_assets(tmp_path):
    sheet = ["Non-current assets", "Goodwill|2,135", "Property, plant and equipment|4,200", "|6,335"]
    sheet += ["Current assets", "Inventories|3,007", "Cash|1,113", "|4,120", "Total assets|10,455"]
    sheet += [
        "Current liabilities",
        "Trade payables|(2,300)",
        "Borrowings|(741)",
        "|(3,041)",
        "Net current assets|1,079",
    ]
    sheet += ["Non-current liabilities", "Borrowings|(3,917)", "Provisions|(283)", "|(4,200)"]
    topics = read(tmp_path, balance=[*sheet, "Total liabilities|(7,241)", "Net assets|3,214"])
    assert not topics.failed
    assert given(topics, "balance_sheet")["total_liabilities"] == 7241
    altered = [row.replace("1,079", "1,097") for row in sheet]
    assert read(tmp_path, balance=[*altered, "Total liabilities|(7,241)", "Net assets|3,214"]).failed


def test_profit_that_is_repeated_to_open_a_reconciliation_is_no_sum(tmp_path):
    memo = ["Non-GAAP measure:", "Profit before tax|4,210", "Add back exceptional items|317", "Underlying profit|4,527"]
    assert not read(tmp_path, income=[*INCOME, *memo]).failed


def test_several_minorities_leave_the_parents_profit(tmp_path):
    shares = ["Net income attributable to noncontrolling interests|(62)"]
    shares += [
        "Net income attributable to partners in joint ventures|(18)",
        "Net income attributable to Tessbrook|3,035",
    ]
    lines = given(read(tmp_path, US, income=[*INCOME, *shares]), "income_statement")
    assert (lines["net_profit_attributable_to_parent"], lines["minority_profit"]) == (3035, 80)


def test_costs_and_their_total_are_counted_once(tmp_path):
    costs = ["Cost of products sold|8,133", "Cost of services sold|2,991", "Cost of products and services sold|11,124"]
    rows = ["|2024", "Net sales|18,010", *costs, "Other costs|940", "Net income|2,881"]
    assert given(read(tmp_path, US, income=rows), "income_statement")["cost_of_revenue"] == 11124


def test_a_cost_of_materials_is_no_cost_of_revenue(tmp_path):
    by_nature = [row.replace("Cost of sales", "Cost of materials") for row in INCOME]
    assert "cost_of_revenue" not in given(read(tmp_path, income=by_nature), "income_statement")


@pytest.mark.parametrize(
    ("line", "note", "trade"),
    [
        ("Receivables", ["Trade receivables|4,551", "Less cash discounts|(646)", "Net trade receivables|3,905"], 3905),
        ("Trade and other receivables", ["Trade|3,962", "Allowance for credit losses|(57)"], 3905),
        ("Receivables", ["Card receivables|2,981", "Customer receivables|924"], 4120),
    ],
)
def test_trade_receivables_come_from_the_note_of_a_wider_line(tmp_path, line, note, trade):
    notes = {line: [[*note, "Other|215", "Total|4,120"]]}
    topics = read(tmp_path, notes=notes, balance=[f"{line}|4,120", *SHEET[1:]])
    assert given(topics, "balance_sheet")["accounts_receivable"] == trade


FLOWS = ["Operating", "Net income|3,115", "Depreciation|1,240", "|4,355", "Investing"]
FLOWS += ["Additions to oil and gas properties|(2,318)", "Development expenditure capitalised|(214)"]
FLOWS += ["Purchases of securities|(730)", "|(3,262)", "Financing", "Common stock dividends|(411)", "New loans|905"]
FLOWS += ["|494", "Net increase in cash|1,587"]


def test_an_outflow_need_only_name_its_object(tmp_path):
    lines = given(read(tmp_path, cash_flow=FLOWS), "cash_flow")
    assert (lines["capital_expenditure"], lines["dividends_paid"]) == (2532, 411)
    assert [lines[f"{name}_cash_flow"] for name in ("operating", "investing", "financing")] == [4355, -3262, 494]


def test_interest_and_tax_paid_may_stand_in_a_note(tmp_path):
    paid = ["Cash paid during the year for:", "Interest|1,385", "Income taxes, net of refunds|1,482"]
    notes = {"Supplemental cash flow information": ["Payments for the years ended December 31 were:", paid]}
    lines = given(read(tmp_path, US, notes, cash_flow=FLOWS), "cash_flow")
    assert (lines["interest_paid"], lines["taxes_paid"]) == (1385, 1482)


def test_a_utility_has_its_debt_under_capitalization(tmp_path):
    sheet = [*ASSETS, "Capitalization", "Common stock|1,000", "Retained earnings|2,214", "Long-term debt, net|5,810"]
    sheet += ["Total capitalization|9,024", "Current liabilities", "Commercial paper|361", "Accounts payable|1,070"]
    topics = read(tmp_path, US, balance=[*sheet, "Total current liabilities|1,431"])
    assert topics.sum("debt", "amount") == 6_171_000


def test_notes_that_are_net_of_a_discount_are_debt(tmp_path):
    debts = [
        "Accounts payable|6,335",
        "Convertible notes, net of unamortized discount|906",
        "Total current liabilities|7,241",
    ]
    assert given(read(tmp_path, US, balance=[*ASSETS, *debts, *EQUITY]), "debt", "amount") == {"bonds": 906}


def test_debt_far_below_the_issuers_own_total_is_withheld(tmp_path):
    debts = ["Trade payables|1,300", "Bank loans|741", "Shareholder funding|5,200", "Total liabilities|7,241"]
    notes = {"Borrowings": [["Bank loans|741", "Shareholder funding|5,200", "Total borrowings|5,941"]]}
    topics = read(tmp_path, notes=notes, balance=[*ASSETS, *debts, *EQUITY])
    assert topics.sum("debt", "amount") is None


def test_a_sheet_in_order_of_liquidity_gives_no_current_part(tmp_path):
    debts = ["Liabilities", "Trade payables|1,300", "Borrowings|5,941", "Total liabilities|7,241"]
    topics = read(tmp_path, balance=[*ASSETS, *debts, *EQUITY])
    assert (topics.sum("debt", "amount"), topics.sum("debt", "current_amount")) == (5_941_000, None)


DEBTS = ["Trade payables|1,300", "Borrowings|741", "Total current liabilities|2,041", "Long-term borrowings|5,200"]


def maturities(tmp_path, table):
    notes = {"Borrowings": ["Borrowings are repayable as follows:", table]}
    topics = read(tmp_path, notes=notes, balance=[*ASSETS, *DEBTS, "Total liabilities|7,241", *EQUITY])
    return given(topics, "debt_maturities", "amount", "from_months")


def test_last_years_maturities_are_not_added_to_this_years(tmp_path):
    table = ["|Amount", "At 31 December 2024", "Within 1 year|741", "1 to 2 years|1,150", "Over 2 years|4,050"]
    table += ["At 31 December 2023", "Within 1 year|615", "1 to 2 years|741", "Over 2 years|3,322"]
    assert maturities(tmp_path, table) == {0: 741, 12: 1150, 24: 4050}


def test_a_schedules_total_has_the_loans_that_have_only_a_name(tmp_path):
    table = [
        "|2025|2026|2027",
        "Credit facility|600|1,000|3,900",
        "Vessel financing|141|150|150",
        "Total|741|1,150|4,050",
    ]
    assert maturities(tmp_path, table) == {0: 741, 12: 1150, 24: 4050}


@pytest.mark.parametrize(
    ("lines", "note", "interest"),
    [
        (["Finance costs|(923)"], ["Interest on loans|517", "Leases|94", "Exchange losses|312", "Total|923"], 611),
        (["Net finance costs|(923)"],
         ["Interest on loans|1,107", "Interest capitalised|(63)", "Interest income|(121)", "Total|923"], 1044),
        (["Finance costs|(611)", "Finance costs on leases|(312)"], [], 923),
        (["Interest expense|(986)", "Interest capitalized|63"], [], 923),
    ],
)  # fmt: skip
def test_interest_is_without_exchange_losses_and_before_income(tmp_path, lines, note, interest):
    topics = read(tmp_path, notes={"Finance costs": [note]} if note else None, income=income(*lines))
    assert given(topics, "interest_costs", "expensed") == {"gross": interest}


@pytest.mark.parametrize(
    "table",
    [
        ["Profit before tax|4,210", "Tax at 25%|1,053", "Derecognition of temporary differences|42",
         "Total income tax expense|1,095", "Current tax expense|556", "Deferred tax expense|539"],
        ["Corporation tax|505", "Adjustments for prior years|51", "Total current tax|556", "Deferred tax charge|593",
         "Adjustments for prior years|(54)", "Total tax charge|1,095"],
        ["Current year:", "Profits tax|556", "Deferred tax:", "Current year|539", "Total|1,095"],
    ],
)  # fmt: skip
def test_tax_is_current_or_deferred_by_its_place(tmp_path, table):
    topics = read(tmp_path, notes={"Income tax": [table]}, income=INCOME)
    assert given(topics, "income_tax_expense", "amount") == {"current": 556, "deferred": 539}


def test_segments_may_lead_to_profit_by_reconciling_rows(tmp_path):
    table = ["|Tools|Services|Total", "Revenue|15,320|5,130|20,450", "Segment results|4,218|1,627|5,845"]
    table += ["Central costs|||(712)", "Finance costs|||(923)", "Profit before tax|||4,210"]
    notes = {"Segment information": ["For the year ended 31 December 2024", table]}
    topics = read(tmp_path, notes=notes, income=INCOME)
    assert given(topics, "segment_profit", "amount") == {"other": 5845, "unallocated": -1635}
    assert given(topics, "segment_profit", "amount", "label")["Services"] == 1627


def test_each_segment_may_have_a_block_of_rows(tmp_path):
    table = ["Americas:", "Net sales|15,320", "Operating income|3,506", "Europe:", "Net sales|5,130"]
    table += ["Operating income|1,627", "Consolidated:", "Net sales|20,450", "Operating income|5,133"]
    topics = read(tmp_path, US, {"Segment information": [table]}, income=INCOME)
    assert given(topics, "segment_profit", "amount", "label") == {"Americas": 3506, "Europe": 1627}


def test_arithmetic_tells_cost_from_depreciation_under_any_words(tmp_path):
    table = ["|Buildings|Machinery|Total", "Acquisition value at 1 January 2024|4,893|5,207|10,100"]
    table += ["Investments|141|683|824", "Acquisition value at 31 December 2024|5,034|5,890|10,924"]
    table += [
        "Written off at 31 December 2024|(1,821)|(2,768)|(4,589)",
        "Residual value at 31 December 2024|3,213|3,122|6,335",
    ]
    topics = read(tmp_path, notes={"Property, plant and equipment": [table]}, balance=SHEET)
    assert given(topics, "fixed_assets", "cost") == {"buildings": 5034, "machinery": 5890}
    assert topics.sum("fixed_assets", "accumulated_depreciation") == 4_589_000


def test_a_right_of_use_is_the_asset_near_its_liability(tmp_path):
    assets = ["Cash|3,054", "Equipment under operating leases|6,335", "Other assets|1,066", "Total assets|10,455"]
    note = ["Operating lease right-of-use assets|1,066", "Total operating lease liabilities|1,270"]
    topics = read(tmp_path, US, {"Leases": [note]}, balance=[*assets, *SHEET[3:]])
    assert given(topics, "leases", "right_of_use_asset") == {"operating": 1066}


def test_creditors_in_brackets_are_positive_beside_provisions_without_them(tmp_path):
    sheet = ["Current assets", "Cash|10,455", "Creditors: amounts falling due within one year|(2,041)"]
    sheet += ["Net current assets|8,414", "Total assets less current liabilities|8,414"]
    sheet += ["Creditors: amounts falling due after more than one year|(4,175)", "Provisions|900", "Deferred tax|125"]
    notes = {"Creditors": [["Bank loans|3,925", "Government grants|250", "Total|4,175"]]}
    assert read(tmp_path, notes=notes, balance=[*sheet, "Net assets|3,214"]).sum("debt", "amount") == 3_925_000


def test_taiwan_has_receivables_from_related_parties_on_a_line_of_their_own(tmp_path):
    report = Report().lines("青禾科技股份有限公司", "合併財務報告", "民國113年度")
    report.new_page().heading("合併資產負債表").lines("單位：新台幣仟元")
    rows = [
        "流動資產",
        "應收帳款淨額|821,825|790,113",
        "應收帳款－關係人|55,457|41,209",
        "流動資產總計|877,282|831,322",
    ]
    topics = Topics(report.borderless(["|113年12月31日|112年12月31日", *rows]), tmp_path)
    assert given(topics, "balance_sheet")["accounts_receivable"] == 877_282


def test_other_income_is_no_revenue(tmp_path):
    rows = ["Revenue|20,450", "Other income|391", "Total operating income|20,841", "Staff costs|(15,708)", *INCOME[2:]]
    assert given(read(tmp_path, income=rows), "income_statement")["revenue"] == 20450


def test_tax_that_was_received_is_a_negative_payment(tmp_path):
    rows = [*FLOWS, "Supplemental information:", "Interest paid|385", "Income taxes received, net|273"]
    assert given(read(tmp_path, US, cash_flow=rows), "cash_flow")["taxes_paid"] == -273


def test_an_instalment_that_equals_other_financial_liabilities_does_not_make_them_debt(tmp_path):
    debts = ["Non-current liabilities", "Lease liabilities|7,107", "Other financial liabilities|134"]
    notes = {"Liquidity risk": [["|Within 5 years|Over 5 years", "Lease liabilities|7,722|134", "Payables|911|57"]]}
    topics = read(tmp_path, notes=notes, balance=[*ASSETS, *debts, "Total liabilities|7,241", *EQUITY])
    assert topics.sum("debt", "amount") == 7_107_000


def test_a_banks_revenue_is_its_income_before_its_costs(tmp_path):
    rows = ["Interest income|5,310", "Interest expense|(2,140)", "Net interest income|3,170", "Fee income|812"]
    rows += ["Operating income|3,982", "Operating expenses|(1,905)", "Net operating income|2,077"]
    assert given(read(tmp_path, income=rows), "income_statement")["revenue"] == 3982


def test_net_assets_per_share_are_no_sum(tmp_path):
    topics = read(tmp_path, balance=[*SHEET[:5], "Net assets|3,214", *EQUITY, "Net asset value per share|1.53"])
    assert not topics.failed
