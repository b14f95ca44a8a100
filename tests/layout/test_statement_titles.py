import pytest

from finnote_pipeline.language.headings import read_statement_title


@pytest.mark.parametrize(
    ("printed", "kind", "scope"),
    [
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
def test_a_title_as_other_markets_word_it(printed, kind, scope):
    assert read_statement_title(printed)[:2] == (kind, scope)
