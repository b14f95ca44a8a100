from decimal import Decimal

from drawing import lay_out
from listed_company import english

from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.pipeline import stages


def test_the_statements_say_how_the_report_words_and_dates_its_balances_and_flows(tmp_path):
    balance = ["|31 December 2024|31 December 2023", "Inventories|4,815|4,120", "Total assets|4,815|4,120"]
    document = lay_out(english(balance=balance, income=["Turnover|9,377", "Wages|(60)"]).save(tmp_path))
    tables = stages.structure_tables(document)
    usage = FactReader(stages.read_profile(document, tables), tables).usage
    assert [usage.of_label(label) for label in ("Total inventories", "Turnover", "Total", "Goodwill")] == [
        "balance_sheet",
        "income_statement",
        "",
        "",
    ]
    assert (usage.of_dating(("30 June 2022",)), usage.of_dating(("2021",))) == ("balance_sheet", "income_statement")
    assert (usage.of_figure(Decimal(9377)), usage.of_figure(Decimal(60))) == ("income_statement", "")
