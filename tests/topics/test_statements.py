from decimal import Decimal

import duckdb
import pytest
from annual_reports import Topics, annual
from drawing import Report
from listed_company import US, english

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.storage.warehouse.schema import upgrade


def income(folder, *rows):
    return dict(Topics(annual({}, income=rows), folder).lines("income_statement", "name"))


def test_a_label_means_what_its_place_says(tmp_path):
    lines = income(
        tmp_path,
        "一、营业总收入|1,030.00|",
        "其中：营业收入|1,000.00|",
        "利息收入|30.00|",
        "财务费用|-5.00|",
        "其中：利息费用|7.00|",
        "利息收入|12.00|",
    )
    assert (lines["total_revenue"], lines["revenue"], lines["interest_income"]) == (1030, 1000, 30)
    assert (lines["finance_expenses"], lines["finance_interest_income"]) == (-5, 12)


def test_an_impairment_loss_is_positive_under_both_layouts(tmp_path):
    start, end = ["一、营业收入|1,000.00|", "减：营业成本|600.00|"], "二、营业利润|380.00|"
    new = income(tmp_path, *start, "加：投资收益|20.00|", "资产减值损失（损失以“-”号填列）|-40.00|", end)
    old = income(tmp_path, *start, "资产减值损失|40.00|", "加：投资收益|20.00|", end)
    assert new["asset_impairment_losses"] == old["asset_impairment_losses"] == 40


def test_a_bank_prints_its_costs_in_brackets(tmp_path):
    lines = income(
        tmp_path,
        "利息收入|900.00|",
        "利息支出|(400.00)|",
        "利息净收入|500.00|",
        "业务及管理费|(150.00)|",
        "信用减值损失|(100.00)|",
        "利润总额|250.00|",
        "减：所得税费用|(60.00)|",
        "净利润|190.00|",
    )
    costs = ("interest_expense", "operating_and_administrative_expenses", "credit_impairment_losses", "income_tax")
    assert [lines[concept] for concept in costs] == [400, 150, 100, 60]


def test_without_minorities_all_profit_is_the_parent_s(tmp_path):
    rows = ["营业收入|900.00|", "减：营业成本|700.00|", "净利润|200.00|"]
    assert income(tmp_path, *rows)["net_profit_attributable_to_parent"] == 200
    assert "net_profit_attributable_to_parent" not in income(tmp_path, *rows, "少数股东损益|20.00|")


def test_a_combined_line_is_split_by_its_note(tmp_path):
    table = ["项目|期末余额", "应付票据|300.00", "应付账款|700.00", "合计|1,000.00"]
    report = annual({"应付票据及应付账款": [table]}, ["应付票据及应付账款|1,000.00|"])
    lines = dict(Topics(report, tmp_path).lines("balance_sheet", "name"))
    assert (lines["notes_payable"], lines["accounts_payable"]) == (300, 700)


def test_an_ifrs_balance_sheet_with_unlabelled_totals(tmp_path):
    report = Report().lines("Larkfield Tools plc", "Annual Report 2024", "for the year ended 31 December 2024")
    report.new_page().heading("Consolidated statement of financial position").borderless(
        [
            "|2024|2023",
            "|£'000|£'000",
            "Current assets",
            "Inventories|1,200|1,100",
            "Cash and cash equivalents|300|250",
            "-",
            "|1,500|1,350",
            "Current liabilities",
            "Borrowings|(200)|(150)",
            "Trade and other payables|(500)|(450)",
            "-",
            "|(700)|(600)",
            "Non-current liabilities",
            "Borrowings|(410)|(390)",
        ]
    )
    assert dict(Topics(report, tmp_path).lines("balance_sheet", "name")) == {
        "inventory": 1_200_000,
        "cash": 300_000,
        "current_assets": 1_500_000,
        "short_term_borrowings": 200_000,
        "trade_and_other_payables": 500_000,
        "current_liabilities": 700_000,
        "long_term_borrowings": 410_000,
    }


def lines_of(folder, statement, **report):
    """In thousands, by concept."""
    found = Topics(english(**report), folder).lines(statement, "name")
    return {name: value / 1000 for name, value in found if name != "other"}


def test_the_statutory_column_is_taken_and_not_the_adjusted_one(tmp_path):
    rows = [
        "|2024|2024|2024",
        "|Adjusted|Non-underlying|Total",
        "Revenue|8,500|-|8,500",
        "Operating expenses|(5,300)|(1,700)|(7,000)",
        "Operating profit|3,200|(1,700)|1,500",
    ]
    assert lines_of(tmp_path, "income_statement", income=rows)["operating_profit"] == 1500


def test_tax_and_the_shares_of_profit_are_known_by_how_they_add_up(tmp_path):
    rows = [
        "Sales of tools|7,100",
        "Sales of services|1,900",
        "Total revenues|9,000",
        "Wages|7,400",
        "Pre-tax result|1,600",
        "Current tax|(450)",
        "Deferred tax|130",
        "Surplus for the year|1,280",
        "Less: share of non-controlling interests|(70)",
        "Net income|1,210",
    ]
    lines = lines_of(tmp_path, "income_statement", income=rows)
    assert (lines["revenue"], lines["income_tax"], lines["net_profit"]) == (9000, 320, 1280)
    assert (lines["minority_profit"], lines["net_profit_attributable_to_parent"]) == (70, 1210)


def test_a_loss_printed_without_a_minus_is_negative(tmp_path):
    rows = ["Research and development|5,200", "General and administrative|1,300", "Operating loss|6,500"]
    lines = lines_of(tmp_path, "income_statement", income=[*rows, "Finance income|(400)", "Net loss|6,100"])
    assert (lines["research_expenses"], lines["operating_profit"], lines["net_profit"]) == (5200, -6500, -6100)


def test_earnings_per_share_are_of_all_operations_and_are_no_share_count(tmp_path):
    rows = [
        *("Revenue|9,000", "Net income|1,280", "Earnings per share:"),
        *("Continuing operations - basic|$5.26", "Discontinued operations - basic|$1.14"),
        *("Total earnings per share - basic|$6.40", "Weighted average shares:", "Basic|200"),
    ]
    assert lines_of(tmp_path, "income_statement", kind=US, income=rows)["basic_eps"] * 1000 == Decimal("6.40")


CASH_FLOWS = [
    *("Operating activities", "Profit for the year|1,280", "Depreciation of plant|610", "Amortisation of software|90"),
    *("Cash generated from operations|1,980", "Tax paid|(300)", "Net cash from operating activities|1,680"),
    *("Investing activities", "Purchase of plant and equipment|(740)", "Payments for intangible assets|(160)"),
    *("Acquisitions, net of cash acquired|(500)", "Net cash used in investing activities|(1,400)"),
]


def test_capital_expenditure_has_intangibles_and_no_acquisitions(tmp_path):
    lines = lines_of(tmp_path, "cash_flow", cash_flow=CASH_FLOWS)
    assert (lines["capital_expenditure"], lines["operating_cash_flow"], lines["taxes_paid"]) == (900, 1680, 300)


def test_tax_paid_below_the_statement_keeps_its_sign(tmp_path):
    rows = [row for row in CASH_FLOWS[:5] if "generated" not in row]
    rows += ["Net cash provided by operating activities|1,980", "Dividends paid|(700)", "Repayments of debt|(200)"]
    rows += ["Net cash used in financing activities|(900)", "Supplemental disclosure:", "Income taxes paid|811"]
    lines = lines_of(tmp_path, "cash_flow", kind=US, cash_flow=rows)
    assert (lines["taxes_paid"], lines["dividends_paid"]) == (811, 700)


def test_every_line_is_kept_and_adds_into_its_total(tmp_path):
    lines = Topics(english(cash_flow=CASH_FLOWS), tmp_path).lines("cash_flow", "total_line", "weight", "is_derived")
    assert sum(not derived for _, _, derived, _ in lines) == sum("|" in row for row in CASH_FLOWS)
    totals = {total for total, *_ in lines} - {None}
    assert len(totals) == 3
    for total in totals:
        assert sum(weight * value for own, weight, _, value in lines if own == total) == lines[total][-1]


def test_a_us_sheet_without_headings_is_divided_by_its_totals(tmp_path):
    rows = [
        *(
            "Cash and cash equivalents|2,100",
            "Trade receivables, less allowances of $40|1,400",
            "Total current assets|3,500",
        ),
        *("Deferred income taxes|600", "Goodwill|2,900", "Total assets|7,000"),
        *("Accounts payable|1,100", "Term debt|400", "Total current liabilities|1,500"),
        *(
            "Term debt|2,000",
            "Deferred income taxes|300",
            "Stockholders' equity:",
            "Common stock|1,000",
            "Retained earnings|2,050",
        ),
        *("Total stockholders' equity|3,050", "Noncontrolling interests|150", "Total liabilities and equity|7,000"),
    ]
    lines = lines_of(tmp_path, "balance_sheet", kind=US, balance=rows)
    assert (lines["deferred_tax_assets"], lines["deferred_tax_liabilities"]) == (600, 300)
    assert (lines["short_term_borrowings"], lines["long_term_borrowings"]) == (400, 2000)
    assert (lines["accounts_receivable"], lines["equity_attributable_to_parent"], lines["total_equity"]) == (
        1400,
        3050,
        3200,
    )


def test_every_concept_is_defined_once():
    with duckdb.connect() as db:
        upgrade(db)
        defined = db.execute("SELECT statement, concept FROM concepts").fetchall()
    named = {
        (s, name) for table in ("concepts", "gathered") for s, own in entry(f"topics.{table}").items() for name in own
    }
    named |= {("balance_sheet", name) for own in entry("topics.in_section").values() for name in own.values() if name}
    assert len({concept for _, concept in defined}) == len(defined)
    assert {pair for pair in named - set(defined) if pair[1] not in entry("topics.only_in_context")} == set()


def test_totals_in_unknown_words_are_named_by_the_balance(tmp_path):
    rows = ["Cash|2,100", "Goodwill|4,900", "Total assets|7,000", "Liabilities", "Accounts payable|1,100"]
    rows += ["Borrowings|2,700", "Total liabilities|3,800", "Equity", "Common stock|1,150", "Retained earnings|2,050"]
    assert lines_of(tmp_path, "balance_sheet", balance=[*rows, "Total investment|3,200"])["total_equity"] == 3200


def test_total_operating_income_below_the_costs_is_no_revenue(tmp_path):
    lines = lines_of(
        tmp_path, "income_statement", income=["Sales|9,000", "Wages|7,400", "Total operating income|1,600"]
    )
    assert (lines["revenue"], lines["operating_profit"]) == (9000, 1600)


def test_two_columns_that_claim_one_period_give_no_figure(tmp_path):
    rows = ["|2024|2024", "|Spring|Summer", "Revenue|4,500|8,600", "Wages|(3,100)|(6,200)", "Net profit|1,400|2,400"]
    assert Topics(english(income=rows), tmp_path).breakdown("income_statement").status == "not_extracted"


PAYABLES = "Accounts payable and accrued liabilities"
US_ASSETS = [
    "Cash and cash equivalents|1,400",
    "Accounts and notes receivable, net|300",
    "Total current assets|1,700",
    "Total assets|1,700",
]
US_CLAIMS = [f"{PAYABLES}|250", "Income taxes payable|50", "Total current liabilities|300", "Total equity|1,400"]


def test_a_note_of_sundries_gives_payables_and_a_us_sheet_s_one_line_gives_receivables(tmp_path):
    note = {"Supplemental information": [["Sales rebates|160", "Accounts payable|90", f"Total {PAYABLES}|250"]]}
    lines = dict(Topics(english(US, note, balance=US_ASSETS + US_CLAIMS), tmp_path).lines("balance_sheet", "name"))
    assert (lines["accounts_payable"], lines["accounts_receivable"]) == (90_000, 300_000)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Trade receivables|520", "Less: loss allowance|(20)", "Prepayments|100"], 500_000),
        (["Trade receivables|520", "Prepayments|100", "Less: loss allowance|(20)"], None),
    ],
)
def test_trade_receivables_in_a_note_are_net_of_an_allowance_that_is_their_own(tmp_path, rows, expected):
    sheet = ["Trade and other receivables|600", "Cash and cash equivalents|400", "Total current assets|1,000"]
    report = english(notes={"Trade and other receivables": [[*rows, "Total|600"]]}, balance=sheet)
    assert dict(Topics(report, tmp_path).lines("balance_sheet", "name")).get("accounts_receivable") == expected


def test_a_us_bank_s_revenue_is_its_two_kinds_of_income(tmp_path):
    rows = ["Total interest income|1,900", "Total interest expense|1,200", "Net interest income|700"]
    rows += [
        "Total noninterest income|50",
        "Total noninterest expense|400",
        "Income before income taxes|350",
        "Income tax expense|70",
        "Net income|280",
    ]
    assert dict(Topics(english(US, income=rows), tmp_path).lines("income_statement", "name"))["revenue"] == 750_000


def test_one_loss_per_share_above_basic_and_diluted_shares_is_both(tmp_path):
    rows = ["Revenue|900", "Operating expenses|1,100", "Net loss|(200)", "Net loss per share|$(0.25)"]
    rows += ["Weighted average shares outstanding, basic and diluted|800,000"]
    lines = dict(Topics(english(US, income=rows), tmp_path).lines("income_statement", "name"))
    assert lines["basic_eps"] == lines["diluted_eps"] == Decimal("-0.25")


@pytest.mark.parametrize(
    ("third", "expected"), [(("8,177", "(2,453)", "5,724"), 1_000_000), (("400", "(290)", "110"), None)]
)
def test_a_second_column_for_the_year_must_be_a_translation(tmp_path, third, expected):
    rows = ["Revenue|900|1,000", "Cost of sales|(200)|(300)", "Gross profit|700|700"]
    table = ["|2023|2024|2024", *(f"{row}|{figure}" for row, figure in zip(rows, third, strict=True))]
    topics = Topics(english(income=table), tmp_path)
    revenue = [f.value for f in topics.figures if f.item.name == "revenue" and f.item.period_end.year == 2024]
    assert revenue == [expected] * bool(expected)


def test_a_class_of_assets_at_cost_is_not_the_net_total_below_it(tmp_path):
    rows = ["Cash and cash equivalents|1,400", "Land|100", "Buildings and equipment|900"]
    rows += ["Less accumulated depreciation|(400)", "-", "|600", "Goodwill|500", "Total assets|2,500"]
    lines = dict(Topics(english(US, balance=rows), tmp_path).lines("balance_sheet", "name"))
    assert lines["fixed_assets"] == 600_000 and "fixed_assets_cost" not in lines


def english_income(folder, *rows):
    return dict(Topics(english(income=rows), folder).lines("income_statement", "name"))


def test_net_income_above_the_costs_is_not_the_profit(tmp_path):
    rows = [
        "Fee and trading income|1,580",
        "Fee and commission expense|(114)",
        "Net income|1,466",
        "Staff costs|(1,145)",
    ]
    rows += ["Profit before tax|321", "Income tax|(76)", "Net profit attributable to ordinary shareholders|245"]
    lines = english_income(tmp_path, *rows)
    assert (lines["revenue"], lines["net_profit"]) == (1_580_000, 245_000)


def test_a_loss_in_brackets_is_still_its_lines_name(tmp_path):
    rows = ["Operating loss|(3,331)", "Finance income|18", "(Loss) for the year before income tax|(3,313)"]
    assert english_income(tmp_path, *rows)["profit_before_tax"] == -3_313_000


def test_trade_takes_its_meaning_from_its_heading(tmp_path):
    rows = ["Current assets", "Cash|2,924", "Accounts and notes receivable:", " Trade|5,539", " Other|2,119"]
    report = english(US, balance=[*rows, "Total current assets|10,582"])
    assert dict(Topics(report, tmp_path).lines("balance_sheet", "name"))["accounts_receivable"] == 5_539_000


def test_a_row_of_dashes_heads_nothing(tmp_path):
    sheet = ["Non-current assets", "Property, plant and equipment|-", "Investments|900", "Deposits|100", "|1,000"]
    sheet += ["Current assets", "Cash and cash equivalents|500", "Total assets|1,500"]
    lines = dict(Topics(english(balance=sheet), tmp_path).lines("balance_sheet", "name"))
    assert "fixed_assets" not in lines and lines["total_assets"] == 1_500_000


def test_the_third_activity_is_known_by_its_place_in_the_change_of_cash(tmp_path):
    rows = [
        "Receipts from customers|5,210",
        "Payments to suppliers|(3,120)",
        "Net cash from operating activities|2,090",
    ]
    rows += ["Purchase of plant|(940)", "Sale of plant|110", "Total spent on the estate|(830)"]
    rows += ["Dividends paid|(700)", "Repayments of debt|(205)", "Net cash used in financing activities|(905)"]
    lines = lines_of(tmp_path, "cash_flow", cash_flow=[*rows, "Net increase in cash|355"])
    assert lines["investing_cash_flow"] == -830


def test_a_loss_per_share_that_is_printed_without_a_sign_is_negative(tmp_path):
    rows = ["Revenue|1,000", "Cost of sales|(1,400)", "Net loss|(400)", "Basic loss per share|$0.25"]
    assert lines_of(tmp_path, "income_statement", kind=US, income=rows)["basic_eps"] * 1000 == Decimal("-0.25")
