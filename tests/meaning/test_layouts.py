"""Ways of heading a table that real reports use, each on a drawn page."""

from datetime import date
from decimal import Decimal

import pymupdf
import pytest
from accounts import accounts, read
from drawing import Report, extract, lay_out, notes

from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.pipeline import stages


def test_columns_headed_with_the_companys_name_are_the_parents(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    report.borderless(["|Consolidated|Larkfield Tooling Limited", "Tools|1,201|1,102", "Dies|2,303|2,204"])
    facts = read(report, tmp_path)
    assert (facts["1,201"].scope, facts["1,102"].scope) == ("consolidated", "parent")


def test_a_scale_after_a_euro_sign_counts(tmp_path):
    facts = read(accounts().borderless(["in € million|2024|2023", "Tools|1,201|1,102", "Dies|2,303|2,204"]), tmp_path)
    assert (facts["1,201"].value, facts["1,201"].unit.code) == (Decimal(1_201_000_000), "EUR")


def test_the_parts_of_a_total_are_of_its_date(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    report.borderless(["|December 31, 2023|Level 1|Level 2", "Bonds|3,300|1,101|2,199", "Funds|4,400|1,302|3,098"])
    assert read(report, tmp_path)["2,199"].period_end == date(2023, 12, 31)


def test_loans_by_year_of_origination_are_a_balance_of_the_latest_year(tmp_path):
    report = accounts().lines("Loans by year of origination (in millions of US dollars):")
    report.borderless(["|2023|2022|2021", "Prime|3,300|1,101|2,199", "Other|4,400|1,302|3,098"])
    fact = read(report, tmp_path)["2,199"]
    assert (fact.period_type, fact.period_end) == ("instant", date(2023, 12, 31))


def test_a_date_in_a_labels_aside_does_not_date_its_row(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    label = "Loan (secured on land, par value as of December 31, 2024)"
    report.borderless(["|2024|2023", f"{label}|1,201|1,102", "Bonds|2,303|2,204"])
    assert read(report, tmp_path)["1,102"].period_end == date(2023, 12, 31)


def test_dollars_and_shares_keep_their_own_scales(tmp_path):
    report = accounts().lines("(shares in thousands, dollars in millions)")
    report.borderless(["|Number of shares|Amount", "Bought|1,201|1,102", "Issued|2,303|2,204"])
    facts = read(report, tmp_path)
    assert (facts["1,201"].value, facts["1,201"].unit.code) == (Decimal(1_201_000), "shares")
    assert facts["1,102"].value == Decimal(1_102_000_000)


@pytest.mark.parametrize(
    "unit", [("單位：新台幣仟元，惟", "每股盈餘為元"), ("單位：新台幣千元，惟每", "股盈餘為新台幣元")]
)
def test_taiwans_exception_for_earnings_per_share_is_not_the_tables_unit(tmp_path, unit):
    report = Report().lines("雲杉工具股份有限公司", "民國113年度合併財務報告")
    report.new_page().heading("合併綜合損益表").lines("民國113年1月1日至12月31日", *unit)
    report.borderless(["|113年度|112年度", "營業收入|48,123|39,771", "營業成本|5,481|7,482"])
    assert read(report, tmp_path)["48,123"].value == Decimal(48_123_000)


def test_a_sum_of_balances_outvotes_a_label_that_reads_as_a_flow(tmp_path):
    report = accounts().lines("Deferred tax liabilities (in millions of US dollars):")
    rows = ["Inventories|1,100", "Receivables|1,200", "Depreciation|1,300", "Goodwill|1,400", "Leases|1,500"]
    report.borderless(["|2024", *rows, "-", "Total|6,500"])
    assert read(report, tmp_path)["1,300"].period_type == "instant"


def test_another_currency_in_brackets_is_no_sure_negative_in_taiwan(tmp_path):
    report = Report().lines("雲杉工具股份有限公司", "股票代碼：9999", "民國113年度合併財務報告")
    report.new_page().heading("合併資產負債表").lines("民國113年12月31日", "單位：新台幣仟元")
    report.borderless(["|113年度|112年度", "資金貸與|65,570|61,410", "關係人|(USD 2,000)|(1,900)"])
    doubted = [fact.raw_text for fact in read(report, tmp_path).values() if fact.doubt]
    assert doubted == ["(USD 2,000)"]


def test_an_associates_accounts_are_its_own_but_the_groups_share_is_the_groups(tmp_path):
    report = accounts().heading("9. Investments in associates").lines("(In millions of US dollars)")
    rows = ["Current assets|1,201|1,102", "Current liabilities|303|204", "Revenue|2,505|2,406"]
    facts = read(report.borderless(["|2024|2023", *rows, "Group's share of net assets|359|358"]), tmp_path)
    assert (facts["1,201"].scope, facts["359"].scope) == ("other_entity", "consolidated")


def test_a_note_on_the_parent_entity_is_the_parents(tmp_path):
    report = accounts().heading("9. Parent entity disclosures").lines("(In millions of US dollars)")
    report.borderless(["|2024|2023", "Current assets|1,201|1,102", "Current liabilities|303|204"])
    assert read(report, tmp_path)["1,201"].scope == "parent"


@pytest.mark.parametrize(
    ("unit", "value", "code"),
    [
        ("CHFm", 1_201_000_000, "CHF"),
        ("MSEK", 1_201_000_000, "SEK"),
        ("€1,000", 1_201_000, "EUR"),
        ("R'000", 1_201_000, "ZAR"),
        ("$NZD m", 1_201_000_000, "NZD"),
    ],
)
def test_a_unit_in_the_corner_as_issuers_abbreviate_it(tmp_path, unit, value, code):
    facts = read(accounts().borderless([f"{unit}|2024|2023", "Tools|1,201|1,102", "Dies|2,303|2,204"]), tmp_path)
    assert (facts["1,201"].value, facts["1,201"].unit.code) == (value, code)


def test_page_numbers_in_a_list_of_contents_are_no_facts(tmp_path):
    report = accounts().borderless(
        ["|Page", "Revenue|110", "Staff costs|112", "Taxation|112", "Leases|119", "Debt|124"]
    )
    report.new_page().heading("9. Costs").borderless(
        ["|2024", "Rent|10", "Fuel|20", "Tools|30", "Wages|140", "-", "Total|200"]
    )
    facts = read(report, tmp_path)
    assert "140" in facts and "119" not in facts


def test_the_unit_in_the_title_of_the_discussion_holds_for_its_tables_and_their_changes(tmp_path):
    report = accounts().new_page().heading("Item 7—Management's Discussion and Analysis")
    report.lines("(amounts in millions, except per share data)", "Interest rose.")
    report.borderless(["|2024|2023|Change $", "Interest expense|$1,201|$1,102|99", "Other expense|2,303|2,215|88"])
    facts = read(report, tmp_path)
    assert (facts["2,303"].value, facts["88"].value) == (2_303_000_000, 88_000_000)


def test_a_current_ratio_is_a_multiple(tmp_path):
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告", "股票代码：609999").new_page().lines("单位：元")
    facts = read(
        report.table(["主要指标|2024年|2023年", "流动比率|0.12|0.11", "资产负债率（%）|58.27|60.80"]), tmp_path
    )
    assert (facts["0.12"].value, facts["0.12"].unit.code) == (Decimal("0.12"), "other")


def test_cents_may_name_their_currency_in_each_cell(tmp_path):
    rows = ["|2024|2023", "Profit|1,201|1,102", "Tax|301|302", "Basic earnings per share|25.0 HK cents|4.1 HK cents"]
    fact = read(accounts().borderless(rows), tmp_path)["25.0 HK cents"]
    assert (fact.value, fact.unit.code) == (Decimal("0.25"), "HKD/share")


@pytest.mark.parametrize(
    "caption",
    [
        ["(in millions, except number of shares, which are", "reflected in thousands):"],
        ["(in millions)", "Residual values by type (vehicles in thousands):"],
    ],
)
def test_a_scale_for_other_things_is_not_that_of_money(tmp_path, caption):
    report = accounts().lines(*caption).borderless(["|2024|2023", "Trucks|$1,201|$1,102", "Cars|2,303|2,204"])
    assert read(report, tmp_path)["$1,201"].value == 1_201_000_000


def test_columns_without_a_date_follow_the_latest_beside_them(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    report.borderless(["|2023|2022|Effect of exchange", "Tools|1,201|1,102|(41)", "Dies|2,303|2,204|(52)"])
    assert read(report, tmp_path)["(52)"].period_end == date(2023, 12, 31)


def test_a_unit_counts_before_a_remark_in_brackets(tmp_path):
    rows = ["|2023 HK$'000 (restated)|2022 HK$'000 (restated)", "Tools|1,201|1,102", "Dies|2,303|2,204"]
    assert read(accounts().table(rows), tmp_path)["1,102"].value == 1_102_000


def test_a_foreign_amount_is_in_the_currency_that_is_dealt(tmp_path):
    rows = ["|Foreign currency|Contract value", "Sell EUR / Buy USD||", " Under 3 months|1,201|1,302"]
    facts = read(accounts().lines("(In millions)").borderless([*rows, " Later|2,303|2,504"]), tmp_path)
    assert (facts["2,303"].unit.code, facts["2,504"].unit.code) == ("EUR", "USD")


def test_an_index_of_exhibits_has_no_facts(tmp_path):
    rows = ["Number|Exhibit description", "4.07|Indenture", "4.08|Form of note", "10.12|Stock plan"]
    assert "4.08" not in read(accounts().table(rows), tmp_path)


def us_filing():
    report = Report().lines("Larkfield Tooling Inc.", "Annual Report for the year ended December 31, 2024")
    report.new_page().heading("Consolidated Balance Sheets").lines("(In millions)")
    rows = [f"Item {chr(65 + at)}|$ {41_203 + 977 * at:,}|$ {30_111 + 613 * at:,}" for at in range(22)]
    return report.borderless(["|2024|2023", *rows]).new_page()


def discussion():
    return us_filing().heading("Item 7. Management's Discussion and Analysis")


def test_accounts_in_the_discussion_are_in_the_statements_scale(tmp_path):
    report = discussion().borderless(["|2024|2023", "Interest expense|$ 171|$ 160", "Other income|76|55"])
    assert read(report, tmp_path)["76"].value == 76_000_000


def test_figures_with_other_decimals_than_the_statements_are_not(tmp_path):
    report = discussion().borderless(["|2024|2023", "Interest expense|$ 17.1|$ 16.0", "Other income|7.6|5.5"])
    assert read(report, tmp_path)["7.6"].basis.scale == "default"


def test_a_unit_in_a_long_heading_holds_for_the_discussion(tmp_path):
    title = "Item 7. Management's Discussion and Analysis of Financial Condition and Results of Operations"
    report = us_filing()
    report.write(20, 70, f"{title} (amounts in thousands, except per share, share and store count", 7, bold=True)
    report.heading("data)").lines("Rent").borderless(["|2024|2023", "Stores|$ 17.1|$ 16.0", "Depots|7.6|5.5"])
    assert read(report, tmp_path)["$ 17.1"].value == 17_100


def test_a_performance_graph_is_in_whole_dollars(tmp_path):
    rows = ["|2022|2023|2024", "Larkfield|$100|$112|$131", "Peers|$100|$104|$121"]
    fact = read(discussion().borderless(rows), tmp_path)["$121"]
    assert (fact.value, fact.unit.code, fact.basis.scale) == (121, "USD", "figures")


def test_billions_over_some_columns_do_not_reach_figures_that_the_statements_print(tmp_path):
    rows = ["|2024|2023|Due to price", "Item A|$ 41,203|$ 30,111|$ 8.5", "Item B|42,180|30,724|1.2"]
    facts = extract(discussion().lines("(Dollars in billions)").borderless(rows).save(tmp_path)).facts
    values = {fact.raw_text: fact.value for fact in facts if fact.page == 3}
    assert (values["42,180"], values["1.2"]) == (42_180_000_000, 1_200_000_000)


def interim():
    report = Report().lines("青禾农机股份有限公司", "2024 年半年度报告", "股票代码：609999")
    return report.new_page().lines("七、合并财务报表项目注释", "1、未分配利润", "单位：元")


def test_last_year_in_an_interim_report_is_the_whole_year(tmp_path):
    rows = ["项目|本期|上年度", "加：本期净利润|1,100.10|2,200.20", "减：提取盈余公积|110.01|220.02"]
    assert read(interim().table(rows), tmp_path)["2,200.20"].period_end == date(2023, 12, 31)


def test_one_heading_may_date_balances_and_flows_apart(tmp_path):
    rows = ["项目|2024.6.30/2024年1-6月|2023.12.31/2023年1-6月", "总资产|9,100.10|8,200.20", "营业收入|110.01|220.02"]
    facts = read(interim().table(rows), tmp_path)
    assert (facts["8,200.20"].period_end, facts["220.02"].period_end) == (date(2023, 12, 31), date(2023, 6, 30))


@pytest.mark.parametrize(
    "caption",
    [
        "The following table analyses the investments by type and by level at 31 December 2023.",
        "Compensation, loans and credit facilities extended to directors for the 2023 financial year",
    ],
)
def test_a_lead_in_dates_its_table_without_a_colon(caption, tmp_path):
    report = accounts().lines(caption).borderless(["$ million|Fees|Loans", "Ames|1,201|1,102", "Bell|2,303|2,204"])
    assert read(report, tmp_path)["2,204"].period_end == date(2023, 12, 31)


def test_the_year_of_a_grant_does_not_date_its_row(tmp_path):
    rows = ["Year granted|Options outstanding|Options exercisable", "2022|1,201|1,102", "2023|2,303|2,204"]
    report = accounts().lines("Options at 31 December 2024:").borderless(rows)
    assert read(report, tmp_path)["1,102"].period_end == date(2024, 12, 31)


def test_a_thousand_euros_in_the_corner_is_the_unit(tmp_path):
    rows = ["Expenses in EUR 1,000|2024|2023", "Audit fees|1,201|1,102", "Tax fees|2,303|2,204"]
    assert read(accounts().borderless(rows), tmp_path)["1,102"].value == 1_102_000


@pytest.mark.parametrize(("subject", "scope"), [("our pension plans", "consolidated"), ("Alder Ltd", "other_entity")])
def test_whose_summarized_financial_information(tmp_path, subject, scope):
    report = accounts().lines(f"Summarized financial information about {subject} is presented below:")
    assert (
        read(report.borderless(["|2024|2023", "Tools|1,201|1,102", "Dies|2,303|2,204"]), tmp_path)["1,201"].scope
        == scope
    )


def test_an_exception_for_amounts_per_share_does_not_make_its_column_one_of_them(tmp_path):
    rows = ["|In millions, except per share|Growth", "Net sales|$17,626.6|5%", "Net earnings|2,181.2|24%"]
    assert read(accounts().borderless(rows, [150, 200, 100]), tmp_path)["2,181.2"].value == 2_181_200_000


def test_a_row_of_codes_gives_no_facts(tmp_path):
    rows = ["项目|甲债券|乙债券", "债券代码|188123|188456", "发行金额|1,100.10|2,200.20"]
    assert set(read(interim().table(rows), tmp_path)) == {"1,100.10", "2,200.20"}


@pytest.mark.parametrize(("figure", "held"), [("$6,120,400,311", {"$6,120,400,311", "$4,100"}), ("$6,120,400", set())])
def test_a_scale_that_makes_an_amount_far_too_large_for_the_company_is_a_conflict(tmp_path, figure, held):
    rows = ["|2024", f"May yet be bought back|{figure}", "Repurchases|$4,100"]
    extraction = extract(discussion().lines("(In millions)").borderless(rows).save(tmp_path))
    blamed = {fact_id for check in extraction.checks if check.kind == "size" for fact_id in check.blames}
    assert {fact.raw_text for fact in extraction.facts if fact.fact_id in blamed} == held


def test_a_table_of_counts_alone_takes_its_scale(tmp_path):
    report = accounts().lines("Our membership was made up of the following (in thousands):")
    report.borderless(["|2024|2023", "Paid members|50,200|46,800", "Household members|11,500|11,300"])
    fact = read(report, tmp_path)["50,200"]
    assert (fact.value, fact.unit.code) == (50_200_000, "other")


def test_a_portfolio_names_its_rows_after_the_number_of_shares(tmp_path):
    rows = ["Shares held|Investment|Fair value £", "4,091,910|Arden Mining|380,826", "409,000|Birch Gold|178,789"]
    facts = read(accounts().table([*rows, "17,000|Colne Metals|41,735"]), tmp_path)
    assert facts["380,826"].row_path == ("Arden Mining",)


def test_a_change_between_two_quarters_is_of_the_later_quarter(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    rows = ["|Q4 2024|Q4 2023|Q4 2024 vs. Q4 2023", "Revenue|3,788|3,640|148", "Cost of sales|2,793|2,601|192"]
    fact = read(report.borderless(rows, [150, 90, 90, 130]), tmp_path)["148"]
    assert (fact.period_start, fact.period_end) == (date(2024, 10, 1), date(2024, 12, 31))


def test_a_row_that_is_the_same_for_the_quarter_and_the_year_is_a_balance(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    spans = "|Three months ended\nDecember 31, {0}|Twelve months ended\nDecember 31, {0}"
    rows = [spans.format(2024) + spans.format(2023), "Revenue|3,788|14,640|3,148|13,902", "Other|512|512|534|534"]
    facts = read(report.table(rows, [70, 100, 100, 100, 100]), tmp_path)
    assert (facts["3,788"].period_type, facts["534"].period_type) == ("duration", "instant")


def test_each_list_of_a_form_of_guarantees_has_its_own_title(tmp_path):
    header = "担保对象名称|公告披露日期|担保额度|担保类型|是否履行完毕"
    rows = ["对外担保情况|<|<|<|<", header, "甲公司|2024年1月5日|13,400|保证|否"]
    rows += ["公司对子公司的担保情况|<|<|<|<", header, "乙公司|2024年3月6日|25,000|保证|否"]
    facts = read(notes("1、担保", "单位：万元").table(rows), tmp_path)
    assert [facts[text].column_path[0] for text in ("13,400", "25,000")] == ["对外担保情况", "公司对子公司的担保情况"]


def test_a_day_in_the_heading_of_a_column_of_days_does_not_date_the_bonds(tmp_path):
    rows = ["债券名称|2025年4月30日后的最近回售日|债券余额", "第一期|无|2,000,000.00", "第二期|无|1,500,000.00"]
    facts = read(notes("1、公司债券", "单位：元").table(rows), tmp_path)
    assert facts["2,000,000.00"].period_end == date(2024, 12, 31)


@pytest.mark.parametrize("heading", ["本期失效", "2024年租赁收入", "截至2024年6月30日六个月期间"])
def test_a_column_of_flows_flows_in_a_note_on_balances(tmp_path, heading):
    rows = [f"项目|{heading}", "甲公司|2,000,000.00", "乙公司|1,500,000.00"]
    assert read(notes("1、权益工具", "单位：元").table(rows), tmp_path)["2,000,000.00"].period_type == "duration"


def test_numbers_of_remarks_and_of_telephones_are_no_facts(tmp_path):
    rows = ["项目|期末余额|情况说明|联系电话"]
    rows += [f"{name}|{count},000.00|（{count}）|1350000000{count}" for count, name in enumerate("甲乙丙", 1)]
    facts = read(notes("1、资产", "单位：元").table(rows), tmp_path)
    assert set(facts) - {"11.10", "22.20"} == {"1,000.00", "2,000.00", "3,000.00"}


@pytest.mark.parametrize(("confidence", "is_held"), [(0.99, False), (0.9, True)])
def test_a_few_figures_in_an_unsure_grid_outside_the_accounts_need_a_sum(tmp_path, confidence, is_held):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    document = lay_out(report.borderless(["|2024|2023", "France|44%|41%", "Japan|6%|5%"]).save(tmp_path))
    (table,) = stages.structure_tables(document)
    table.confidence = confidence
    (section,) = FactReader(stages.read_profile(document, [table]), [table]).read(table)
    assert {fact.needs_sum for fact in section.facts.values()} == {is_held}


def test_a_heading_printed_low_in_its_header_has_a_box_around_it(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    report.write(425, report.y + 10, "Change")
    report.write(205, report.y + 24, "Year Ended December 31,")
    report.write(405, report.y + 24, "2024 vs. 2023")
    for x0, x1, y in ((195, 330, 27), (375, 500, 13), (375, 500, 27)):
        report.rule(x0, report.y + y, x1, report.y + y)
    report.y += 28
    report.borderless(
        ["|2024|2023|Amount|%", "Fees|1,301|1,102|199|18.1", "Rents|2,303|2,204|99|4.5"], [120, 75, 75, 90, 80]
    )
    heading = next(c for t in extract(report.save(tmp_path)).tables for c in t.cells if c.text.startswith("Year Ended"))
    with pymupdf.open(report.save(tmp_path)) as document:
        (printed_at,) = document[-1].search_for("Year Ended")
    assert heading.box.contains(*(printed_at.tl + printed_at.br) / 2)


def test_a_mark_beside_each_amount_of_a_column_is_no_figure(tmp_path):
    rows = ["|Opening|Additions||Closing", "Doubtful accounts|14|12|(1)|26", "Returns|26|213|(2)|239"]
    facts = read(accounts().borderless([*rows, "Deferred tax|1,484|162|(2)|1,646"], [170, 80, 80, 30, 80]), tmp_path)
    assert {"(1)", "(2)"}.isdisjoint(facts) and "213" in facts
