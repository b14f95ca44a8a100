"""Whose figures a table holds, where only its note or its place says so."""

import pytest
from drawing import Report, extract, notes
from listed_company import UK, english

SHEET = ["Cash|4,000", "Goodwill|6,000", "Total assets|10,000"]
RESULTS = ["Net operating revenues|9,311", "Net (loss) income|1,207", "Total comprehensive income|1,189"]


def scopes(report, folder):
    return {fact.raw_text: fact.scope for fact in extract(report.save(folder)).facts}


@pytest.mark.parametrize("title", ["Investments", "Investments, at equity", "Associates"])
def test_an_investees_results_are_its_own_and_the_groups_part_is_not(tmp_path, title):
    rows = [*RESULTS, "Our equity in earnings of affiliates|302", "Share of the associate's reserves|417"]
    found = scopes(english(notes={title: [rows]}, balance=SHEET), tmp_path)
    assert [found[text] for text in ("9,311", "302", "417")] == ["other_entity", "consolidated", "consolidated"]


def test_the_same_lines_under_the_groups_share_are_the_groups(tmp_path):
    report = english(notes={"Associates": [["The Group's share of:", *RESULTS]]}, balance=SHEET)
    assert scopes(report, tmp_path)["9,311"] == "consolidated"


def test_the_end_of_a_wrapped_sentence_names_no_entity(tmp_path):
    report = english(notes={"Capital": []}, balance=SHEET)
    report.lines("These are the capital amounts, in thousands of pounds, of the Group and the", "Bank at 31 December:")
    report.borderless(["|2024|2023", "Tier 1|9,311|8,204", "Tier 2|1,207|1,189"])
    assert scopes(report, tmp_path)["9,311"] == "consolidated"


def with_notes_then_parent(title):
    notes = {f"Topic {name}": [["Tools|1,201", "Dies|2,303"]] for name in "ABCDEFGHIJKL"}
    report = english(notes=notes, balance=SHEET).new_page().heading(title).lines("£'000")
    return report.borderless(["|2024|2023", "Investments|7,100|7,000", "Cash|150|140", "Total assets|7,250|7,140"])


def test_the_groups_notes_go_on_after_the_parents_balance_sheet_among_them(tmp_path):
    report = with_notes_then_parent("13. Statement of financial position of the Company")
    report.new_page().heading("Notes to the consolidated financial statements").heading("14. Capital").lines("£'000")
    found = scopes(report.borderless(["|2024|2023", "Debt|9,311|8,204", "Equity|1,207|1,189"]), tmp_path)
    assert (found["7,100"], found["9,311"]) == ("parent", "consolidated")


def test_the_schedule_of_allowances_after_the_parents_accounts_is_the_groups(tmp_path):
    report = with_notes_then_parent("Company balance sheet")
    report.new_page().heading("Notes to the Company financial statements").heading("1. Dividends").lines("£'000")
    report.borderless(["|2024|2023", "Interim|5,311|5,204", "Final|6,207|6,189"])
    report.new_page().heading("Schedule II - Valuation and Qualifying Accounts").lines("£'000")
    found = scopes(report.borderless(["|2024|2023", "Debts|9,311|8,204", "Taxes|1,207|1,189"]), tmp_path)
    assert (found["5,311"], found["9,311"]) == ("parent", "consolidated")


def test_a_heading_that_opens_the_table_holds_through_its_totals(tmp_path):
    rows = [
        "Company",
        "Cost:",
        "Opening|9,311",
        "Total cost|9,311",
        "Depreciation:",
        "Charge|1,207",
        "Group",
        "Cost|417",
    ]
    found = scopes(english(notes={"Fixed assets": [rows]}, balance=SHEET), tmp_path)
    assert [found[text] for text in ("9,311", "1,207", "417")] == ["parent", "parent", "consolidated"]


def test_a_list_of_subsidiaries_has_their_own_capital_and_the_groups_holding(tmp_path):
    rows = ["|Issued capital|Holding", "Arden Ltd|9,311|100%", "Birch Ltd|1,207|75%"]
    found = scopes(english(notes={"Subsidiaries": [rows]}, balance=SHEET), tmp_path)
    assert (found["9,311"], found["75%"]) == ("other_entity", "consolidated")


def test_the_companys_name_in_a_corner_is_the_parent_where_the_statements_use_it_so(tmp_path):
    sheet = ["|Consolidated|Larkfield Tools plc", "Cash|4,000|300", "Total assets|4,000|300"]
    rows = ["Larkfield Tools plc 2024|Land|Plant", "Additions|9,311|1,207", "Disposals|302|417"]
    report = english(notes={"Fixed assets": ["£'000"]}, balance=sheet)
    assert scopes(report.borderless(rows), tmp_path)["9,311"] == "parent"


@pytest.mark.parametrize(
    ("title", "scope"),
    [
        ("Larkfield AG Income Statement", "parent"),
        ("Statement of income of Larkfield SE (condensed)", "parent"),
        ("Income statement in accordance with the German Commercial Code", "parent"),
        ("Larkfield AG Group income statement in short", "consolidated"),
    ],
)
def test_a_management_report_prints_the_parents_statement_under_its_name(tmp_path, title, scope):
    report = Report().lines(*UK[0]).new_page().lines("Business was good this year.", title, "£'000")
    report.borderless(["|2024|2023", "Revenues|9,311|8,204", "Net profit|1,207|1,189"])
    report.new_page().heading("Consolidated balance sheet").lines("£'000")
    report.borderless(["|2024|2023", "Cash|4,000|3,000", "Goodwill|6,000|5,000", "Total assets|10,000|8,000"])
    assert scopes(report, tmp_path)["9,311"] == scope


def test_the_revenue_of_peers_is_not_the_group_s(tmp_path):
    report = notes("1、市场地位").lines("同行业可比公司毛利率情况", "单位：万元")
    report.table(["名称|营业收入|毛利率（%）", "远汀药业|899,636.70|84.55", "白石制药|99,469.48|69.43"])
    assert scopes(report, tmp_path)["899,636.70"] == "other_entity"
