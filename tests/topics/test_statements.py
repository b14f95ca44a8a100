from annual_reports import Topics, annual
from drawing import Report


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
