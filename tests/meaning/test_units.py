"""Scales and kinds of unit that a table prints once, far away, or not at all."""

from decimal import Decimal

import pytest
from accounts import accounts, read
from drawing import Report, lay_out, notes, profile_of

from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.meaning.labels import KINDS, LabelPredictions
from finnote_pipeline.pipeline import stages

ROWS = ["Tools|1,201|1,102", "Dies|2,303|2,204"]


def cover(running_head=""):
    return Report(running_head).lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024")


def balance_sheet(report, unit):
    rows = ["|2024|2023", f"|{unit}|{unit}", "Inventories|48,123|39,771", "Cash|5,481|7,482", "Debtors|16,930|12,408"]
    return report.new_page().heading("Consolidated Balance Sheet").borderless(rows)


@pytest.mark.parametrize(("unit", "currency"), [("£000's", "GBP"), ("£'000s", "GBP"), ("CHF '000", "CHF")])
def test_thousands_however_they_are_spelt(tmp_path, unit, currency):
    fact = read(balance_sheet(cover(), unit), tmp_path)["48,123"]
    assert (fact.value, fact.unit.code) == (48_123_000, currency)


@pytest.mark.parametrize(
    ("line", "scale", "currency"),
    [
        ("(x € 1,000)", 3, "EUR"),
        ("In EUR x 1,000", 3, "EUR"),
        ("(x € 1 million)", 6, "EUR"),
        ("(thousands of Cdn dollars - unaudited)", 3, "CAD"),
        ("Rm", 6, "ZAR"),
        ("RM'000", 3, "MYR"),
    ],
)
def test_a_unit_line_in_its_country_s_wording(tmp_path, line, scale, currency):
    report = cover().new_page().heading("Consolidated Balance Sheet").lines(line)
    fact = read(report.borderless(["|2024|2023", *ROWS]), tmp_path)["1,201"]
    assert (fact.value, fact.unit.code) == (1201 * 10**scale, currency)


def test_a_scale_under_a_statement_s_title_that_is_not_read_holds_back_the_notes_too(tmp_path):
    report = cover().new_page().heading("Consolidated Balance Sheet").lines("Sterling, rounded: mill")
    report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"]).new_page()
    report.heading("Notes to the financial statements").heading("8. Inventories")
    facts = read(report.borderless(["|2024|2023", "Raw materials|1,201|1,102", "Goods|2,303|2,204"]), tmp_path)
    assert facts["48,123"].basis.scale == facts["1,201"].basis.scale == "default"


def test_a_scale_that_is_printed_and_not_read_is_no_licence_for_ones(tmp_path):
    assert read(balance_sheet(cover(), "000 Pfd"), tmp_path)["48,123"].basis.scale == "default"


def test_sentences_show_the_scale_of_statements_that_print_none(tmp_path):
    report = cover().lines("Stocks rose to £48.1m from £39.8m, debtors to £16.9m and cash fell to £5.48m.")
    assert profile_of(balance_sheet(report, "Group").save(tmp_path)).scale == 3


def test_a_bare_dollar_that_heads_the_statements_thousands_heads_the_notes_thousands_too(tmp_path):
    report = balance_sheet(cover("(tabular amounts are in thousands of Canadian dollars)"), "$").new_page()
    report.heading("Notes to the financial statements").heading("8. Other matters")
    assert read(report.borderless(["|2024|2023", "|$|$", *ROWS]), tmp_path)["1,201"].value == 1_201_000


def test_a_unit_under_the_middle_column_is_that_of_all(tmp_path):
    rows = ["|2024|2023|2022", "||(€ thousand)|", "Tools|1,201|1,102|1,003", "Dies|2,303|2,204|2,105"]
    fact = read(accounts().borderless(rows), tmp_path)["1,003"]
    assert (fact.value, fact.unit.code) == (1_003_000, "EUR")


def test_a_row_of_units_right_under_a_ruled_header(tmp_path):
    rows = ["项目|销售量|价格|变动", "|百万吨|元/吨|%", "国内|102.0|487|4.1", "出口|1.2|468|7.7"]
    facts = read(notes("5、销售").table(rows), tmp_path)
    assert [(facts[text].value, facts[text].unit.code) for text in ("102.0", "487", "4.1")] == [
        (102_000_000, "other"),
        (487, "other"),
        (Decimal("0.041"), "ratio"),
    ]


def test_a_percent_sign_on_the_first_row_holds_down_its_column(tmp_path):
    rows = ["|Amount|Growth", "Premiums|$33,670|13%", "Products|5,159|14", "Services|6,572|101"]
    assert read(accounts().borderless(rows), tmp_path)["101"].value == Decimal("1.01")


def test_a_percent_sign_holds_for_the_rows_of_decimals_under_it(tmp_path):
    rows = ["|2024|2023", "Loans past due|$1,860|$1,490", "Of all loans|0.21%|0.32%", "Charged off|0.04|0.03"]
    facts = read(accounts().borderless([*rows, "Foreclosed|639|722"]), tmp_path)
    assert (facts["0.03"].value, facts["722"].value) == (Decimal("0.0003"), 722_000_000)


def test_amounts_under_a_heading_of_percentages_stay_money(tmp_path):
    rows = ["|% of profit|Rate", "Tax at home|$1,772|21.0%", "Tax abroad|223|2.6%", "Credits|143|1.7%"]
    assert read(accounts().borderless(rows), tmp_path)["223"].value == 223_000_000


def test_a_code_before_the_figures_is_their_currency(tmp_path):
    rows = ["||2024|2023", "Forwards|EUR|3,778|4,115", "Options|GBP|733|856", "Swaps|CAD|1,470|1,598"]
    assert read(accounts().borderless(rows), tmp_path)["856"].unit.code == "GBP"


def test_the_steps_of_a_sensitivity_name_their_rows(tmp_path):
    rows = ["Shift|Income|Expense", "200|$688|$393", "100|344|196", "(100)|(345)|(180)", "(200)|(689)|(360)"]
    facts = read(accounts().borderless(rows, [60, 200, 200]), tmp_path)
    assert (facts["344"].row_path, facts["344"].doubt) == (("100",), "")
    assert "100" not in facts


@pytest.mark.parametrize(
    ("count", "shares", "is_held"), [("5,915,913", 5_915_913, False), ("9,120", 9_120_000_000, True)]
)
def test_more_shares_than_the_earnings_per_share_allow(tmp_path, count, shares, is_held):
    report = cover().new_page().heading("Consolidated Income Statement").lines("(In millions, except per share)")
    report.borderless(["|2024|2023", "Revenue|$1,580|$1,410", "Net income|244|212", "Earnings per share|2.44|2.12"])
    report.new_page().heading("Notes to the consolidated financial statements").heading("8. Share plans")
    report.lines("(In millions)").borderless(["|Number of shares|Amount", f"Granted|{count}|$41", "Lapsed|310|12"])
    fact = read(report, tmp_path)[count]
    assert (fact.value, bool(fact.doubt)) == (shares, is_held)


def test_an_index_gives_no_facts(tmp_path):
    rows = ["Dealers|31|64", "Dividend|24 et seq.|25", "Employees|152|171"]
    assert "171" not in read(accounts().borderless(rows), tmp_path)


def test_an_index_may_list_two_pages_in_a_cell(tmp_path):
    rows = ["Bonds|80, 164", "Dividend|24 et seq.", "Employees|152, 171"]
    assert not {"80, 164", "152, 171"} & read(accounts().borderless(rows), tmp_path).keys()


def test_what_the_unit_line_excepts_has_its_own_unit(tmp_path):
    report = accounts().lines("(In millions of euros, except shipments, which are in thousands)")
    rows = ["|Net revenues|Shipments", "Europe|73,357|2,401", "Asia|8,461|577"]
    fact = read(report.borderless(rows), tmp_path)["2,401"]
    assert (fact.value, fact.unit.code) == (2_401_000, "other")


def test_a_bare_dollar_is_the_one_that_its_row_names(tmp_path):
    rows = ["|2024|2023", "Notional (in C$'000)|$1,048|$1,102", "Fair value|$2,303|$2,204"]
    facts = read(accounts().borderless(rows), tmp_path)
    assert (facts["$1,048"].unit.code, facts["$2,303"].unit.code) == ("CAD", "USD")


@pytest.mark.parametrize(("heading", "scale"), [("Group", 3), ("£", 0)])
def test_the_policies_give_the_scale_of_statements_that_print_no_unit(tmp_path, heading, scale):
    report = balance_sheet(cover(), heading).new_page().heading("Notes to the financial statements")
    report.heading("1. Basis").lines(
        "The financial statements are presented in sterling, rounded to the nearest £'000."
    )
    assert read(report, tmp_path)["48,123"].scale == scale


def test_net_assets_a_share_are_not_in_the_table_s_thousands(tmp_path):
    rows = ["项目|期末余额|期初余额", "资产净值|48,123|39,771", "每股资产净值|0.48|0.39"]
    fact = read(notes("1、资产净值", "单位：千元").table(rows), tmp_path)["0.48"]
    assert (fact.value, fact.unit.kind) == (Decimal("0.48"), "per_share")


def test_the_shares_of_diluted_earnings_are_counts_under_a_heading_of_money(tmp_path):
    rows = ["|2024 HK$'000|2023 HK$'000", "Profit for the year|3,029|2,267"]
    rows += ["Weighted average number of ordinary shares|19,728,331|19,729,061"]
    rows += ["Effect of dilution - weighted average number of shares:||", " Convertible bonds|4,101,200|5,303,096"]
    rows += ["Adjusted weighted average number of shares for earnings per share|23,829,531|25,032,157"]
    facts = read(accounts().borderless(rows, widths=[330, 80, 80]), tmp_path)
    assert [facts[text].unit.kind for text in ("2,267", "5,303,096", "25,032,157")] == ["money", "shares", "shares"]


def test_under_one_heading_with_two_units_the_repeated_year_is_the_translation(tmp_path):
    rows = ["|Millions of yen Thousands of U.S. dollars|<|<", "|2023|2024|2024"]
    facts = read(accounts().table([*rows, "Tools|1,102|1,201|7,930", "Dies|2,204|2,303|15,210"]), tmp_path)
    read_as = [(facts[text].unit.code, facts[text].scale) for text in ("1,102", "1,201", "7,930")]
    assert read_as == [("JPY", 6), ("JPY", 6), ("USD", 3)]


def read_by_a_model_that_says(answer, chance, rows, folder):
    report = accounts().lines("(In millions of US dollars)").borderless(["|2024|2023", *rows])
    return read_with_model(report, answer, chance, folder)


def read_with_model(report, answer, chance, folder):
    class Model:
        def predict(self, features):
            kinds = [chance if kind == answer else (1 - chance) / 4 for kind in KINDS]
            return LabelPredictions(dict.fromkeys(features.keys, 0.5), dict.fromkeys(features.keys, kinds))

    document = lay_out(report.save(folder))
    tables = stages.structure_tables(document)
    reader = FactReader(stages.read_profile(document, tables), tables, Model())
    return {fact.raw_text: fact for table in tables for fact in reader.read(table)[0].facts.values()}


@pytest.mark.parametrize(("chance", "source"), [(0.9, "caption"), (0.6, "default")])
def test_a_bare_figure_that_the_model_doubts_is_money_has_no_scale(tmp_path, chance, source):
    rows = ["Tools|$1,201|$1,102", "Dies|2,303|2,204", "Jigs ($m)|3,405|3,306"]
    facts = read_by_a_model_that_says("money", chance, rows, tmp_path)
    sources = [facts[text].basis.scale for text in ("48,123", "$1,201", "2,303", "3,405")]
    assert sources == ["caption", "caption", source, "row"]


def test_the_model_makes_no_percentage_of_thousands_or_of_a_row_with_a_sign(tmp_path):
    rows = ["Tools|12|11", "Dies|2,303|2,204", "Jigs ($)|34|33"]
    facts = read_by_a_model_that_says("ratio", 0.9, rows, tmp_path)
    assert [facts[text].unit.kind for text in ("12", "2,303", "34")] == ["ratio", "money", "money"]


def test_a_remark_may_follow_the_unit_in_its_brackets(tmp_path):
    rows = ["机构|资产总额（百万元，不含递延所得税资产）", "总行|3,060,640", "分行|226,691"]
    fact = read(notes("1、机构情况").table(rows), tmp_path)["226,691"]
    assert (fact.value, fact.unit.code) == (226_691_000_000, "CNY")


def test_counts_in_thousands_may_stand_beside_percentages(tmp_path):
    report = accounts().lines("Vehicles sold were as follows (in thousands, except percentages):")
    rows = ["|Units|Share", "Cars|3,147|83.5%", "Trucks|621|16.5%", "Total vehicles|3,768|100.0%"]
    assert read(report.borderless(rows), tmp_path)["3,147"].value == 3_147_000


def test_an_american_table_with_no_dollar_sign_and_no_unit_is_not_taken_for_money(tmp_path):
    report = Report().lines("Larkfield Diners, Inc.", "FORM 10-K", "For the fiscal year ended December 31, 2024")
    report.new_page().heading("Consolidated Balance Sheets").lines("(In millions)")
    report.borderless(["|2024|2023", "Inventories|$48,123|$39,771", "Cash|$5,481|$7,482"]).new_page()
    report.heading("Notes to the consolidated financial statements").heading("1. Ownership")
    report.borderless(["|2024|2023", "Franchised|21,818|21,720", "Licensed|8,684|8,229"]).heading("2. Leases")
    report.borderless(["|2024|2023", "Land|$1,218|$1,720", "Buildings|684|229"])
    facts = read_with_model(report, "money", 0.9, tmp_path)
    assert facts["8,684"].basis.scale == "default"
    assert (facts["684"].value, facts["684"].basis.scale) == (684_000_000, "statements")


def test_four_zeros_are_ten_thousands(tmp_path):
    report = (
        accounts().lines("Unit: 0’000 Currency: RMB").borderless(["|2024|2023", "Tools|9,183|8,140", "Dies|233|204"])
    )
    assert read(report, tmp_path)["9,183"].value == 91_830_000


def test_a_ratio_among_amounts_is_no_money(tmp_path):
    rows = ["Net debt|$11,201|$13,102", "Adjusted earnings|3,503|3,304", "Net debt-to-earnings ratio|3.2|3.9"]
    assert read_by_a_model_that_says("money", 0.9, rows, tmp_path)["3.9"].value == Decimal("3.9")


def test_a_column_of_amounts_under_a_stray_percent_sign_is_money(tmp_path):
    rows = ["|2024 %|2023 %", "Revenue|112,756|111,601", "Cost of sales|86,311|85,102", "Interest income|412|390"]
    assert read(accounts().lines("(In millions of US dollars)").borderless(rows), tmp_path)["412"].value == 412_000_000


def test_a_number_of_options_is_no_money_for_the_sign_under_it(tmp_path):
    rows = ["|Exercise price|No. of options", "|$|$", "First plan|5.11|205,000", "Second plan|6.17|20,000"]
    assert read(accounts().borderless(rows), tmp_path)["205,000"].unit.kind == "shares"
