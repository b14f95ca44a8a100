import pytest
from drawing import Report, lay_out

from finnote_pipeline.language.headings import read_statement_title
from finnote_pipeline.model.table import Grid

YEARS = "|2024|2023"
ASSETS = ["Cash and cash equivalents", "Receivables", "Inventories", "Prepayments", "Goodwill", "Total assets"]
CLAIMS = ["Payables", "Borrowings", "Leases", "Provisions", "Total liabilities", "Share capital", "Retained earnings"]
INCOME = ["Revenue", "Materials", "Wages", "Rent", "Interest", "Profit before tax", "Tax", "Earnings per share"]
CASH = [
    f"{word} {kind} activities" for kind in ("operating", "investing", "financing") for word in ("In", "Out", "Net")
]


def table(report, labels):
    return report.borderless([YEARS, *(f"{label}|1,{200 + n}|1,{100 + n}" for n, label in enumerate(labels))])


def statements(report, folder):
    document = lay_out(report.save(folder))
    grids = [block for page in document.pages for block in page.blocks if isinstance(block, Grid)]
    return [document.sections[grid.section].statement for grid in grids]


@pytest.mark.parametrize(
    ("text", "kind", "scope"),
    [
        ("合并及公司利润表–按中国会计准则编制(续)", "income_statement", "consolidated"),
        ("合 併 綜 合損 益 表", "income_statement", "consolidated"),
        ("合并资产负债表和资产负债表", "balance_sheet", "consolidated"),
        ("Consolidated balance sheet (before appropriation of profit)", "balance_sheet", "consolidated"),
        ("Larkfield Group - Consolidated cash-flow statement, IFRS", "cash_flow", "consolidated"),
        ("個體資產負債表", "balance_sheet", "parent"),
        ("Larkfield & Sons and subsidiaries consolidated balance sheets", "balance_sheet", "consolidated"),
        ("Statements of Consolidated Earnings (Loss)", "income_statement", "consolidated"),
        ("Consolidated Statements of Shareowners’ Equity (Deficit)", "equity", "consolidated"),
        ("Non-consolidated Statement of Financial Condition", "balance_sheet", "parent"),
        ("Income statement, Group", "income_statement", "consolidated"),
        ("Balance sheet, Parent Company", "balance_sheet", "parent"),
        ("Balance Sheet of the Larkfield Holding Group", "balance_sheet", "consolidated"),
        ("(ii) [Non-consolidated Statement of Income]", "income_statement", "parent"),
        ("Company profit and loss account for 2010", "income_statement", "parent"),
        ("2. Consolidated balance sheet after appropriation", "balance_sheet", "consolidated"),
        ("Statements of cash flows - indirect method", "cash_flow", None),
        ("Consolidated cash flow table", "cash_flow", "consolidated"),
    ],
)
def test_titles(text, kind, scope):
    assert read_statement_title(text)[:2] == (kind, scope)


def test_an_entry_of_a_list_of_contents_is_no_title():
    assert read_statement_title("162 Cash flow statement") is None


def test_a_statement_whose_title_is_unknown_is_found_by_its_rows(tmp_path):
    report = table(Report().heading("Consolidated income statement"), INCOME)
    table(report.new_page().heading("What we own and owe"), ASSETS + CLAIMS)
    table(report.new_page().heading("Where the cash went"), CASH)
    assert statements(report, tmp_path) == ["income_statement", "balance_sheet", "cash_flow"]


def test_one_table_with_a_statement_s_rows_is_no_statement(tmp_path):
    assert statements(table(Report().heading("Five years in brief"), INCOME), tmp_path) == [None]


def test_a_footnote_does_not_end_a_balance_sheet(tmp_path):
    report = table(Report().heading("Balance sheet"), ASSETS).lines("1 Prior-year figures adjusted")
    assert statements(table(report, [*CLAIMS, "Total equity"]), tmp_path) == ["balance_sheet"] * 2


def test_pages_of_comment_do_not_part_a_statement_from_the_rest(tmp_path):
    report = table(Report().heading("Consolidated income statement"), INCOME)
    table(report.new_page().heading("Consolidated balance sheet"), ASSETS + CLAIMS)
    for page in ("first", "second"):
        report.new_page().lines(*(f"Equity rose for the {page} time, by reason {'x' * n}" for n in range(30)))
    table(report.new_page().heading("Consolidated cash flow statement"), CASH)
    assert statements(report, tmp_path)[-1] == "cash_flow"


def test_an_extract_in_the_first_notes_is_no_statement(tmp_path):
    report = table(Report().heading("Consolidated balance sheet"), ASSETS + CLAIMS)
    table(report.new_page().heading("Consolidated income statement"), INCOME)
    report.new_page().heading("Notes to the consolidated financial statements").heading("1. New standards")
    table(report.heading("Consolidated balance sheet"), ["Leases", "Retained earnings"])
    assert statements(report, tmp_path) == ["balance_sheet", "income_statement", None]
