from datetime import date

import pytest
from drawing import Report, extract, lay_out, notes, profile_of

from finnote_pipeline.errors import ContradictionError
from finnote_pipeline.model.profile import Overrides, ProfileCorrection
from finnote_pipeline.pipeline import stages


def identify(tmp_path, *cover, overrides=None):
    return profile_of(Report().lines(*cover).save(tmp_path), overrides)


@pytest.mark.parametrize(
    ("title", "report_type", "end"),
    [
        ("2024 年年度报告", "annual", date(2024, 12, 31)),
        ("2024 年半年度报告", "interim", date(2024, 6, 30)),
        ("2024 年第三季度报告", "quarterly", date(2024, 9, 30)),
        ("二〇二四年第一季度报告", "quarterly", date(2024, 3, 31)),
    ],
)
def test_mainland_covers(tmp_path, title, report_type, end):
    found = identify(tmp_path, "证券代码：609999", "青禾农机股份有限公司", title, "2025 年 4 月 18 日")
    assert (found.company_code, found.company_name, found.market) == ("609999", "青禾农机股份有限公司", "cn")
    assert (found.report_type, found.period_start, found.period_end) == (report_type, date(2024, 1, 1), end)


def test_a_code_under_its_column_heading(tmp_path):
    report = Report().lines("2024 年年度报告").table(["股票种类|股票简称|股票代码", "A股|青禾农机|609999"])
    assert profile_of(report.save(tmp_path)).company_code == "609999"


def test_a_page_number_after_a_london_ticker_is_no_code(tmp_path):
    report = Report().lines("Larkfield Tools plc", "Annual Report for the year ended 31 December 2024")
    for page in (2, 3):
        report.new_page().lines(f"Stock code: LARK {page}")
    assert profile_of(report.save(tmp_path)).company_code is None


def test_hong_kong_cover_in_traditional_chinese(tmp_path):
    found = identify(
        tmp_path, "海燈集團有限公司", "股份代號：999", "年報", "截至二零二四年九月三十日止年度之業績，單位為港幣"
    )
    assert (found.company_code, found.market, found.language) == ("00999", "hk", "zh-Hant")
    assert (found.period_start, found.period_end) == (date(2023, 10, 1), date(2024, 9, 30))


def test_the_signing_date_is_not_the_period_end(tmp_path):
    found = identify(
        tmp_path, "Fenwick Mills plc", "Annual Report for the year ended 31 March 2024", "Signed on 12 July 2024"
    )
    assert (found.company_name, found.period_end) == ("Fenwick Mills plc", date(2024, 3, 31))


def test_an_excerpt_takes_what_the_user_supplies(tmp_path):
    assert identify(tmp_path, "应收账款的账龄").period_end is None
    found = identify(tmp_path, "应收账款的账龄", overrides=Overrides("609999", date(2024, 6, 30)))
    assert (found.company_code, found.period_start, found.report_type) == ("609999", date(2024, 1, 1), "interim")


def statement(report, title, header, *captions):
    return (
        report.new_page()
        .heading(title)
        .lines(*captions)
        .borderless([header, "Cash|$1,100|$1,200", "Stock|2,100|2,200"])
    )


def test_a_stock_code_beside_the_title_is_not_its_year(tmp_path):
    report = Report().lines("A股股票代码：609999", "年度报告").new_page().lines("合并资产负债表", "2024年12月31日")
    found = profile_of(report.table(["项目|期末余额|期初余额", "货币资金|11.10|22.20"]).save(tmp_path))
    assert found.period_end == date(2024, 12, 31)
    assert {witness.place for witness in found.witnesses if witness.field == "period_end"} >= {"statement"}


def test_a_directors_other_company_lends_neither_name_nor_code(tmp_path):
    report = Report("Harbour Lantern Limited").lines("Annual Report 2024").new_page()
    report.lines("Mr Lam was a director of Other Works Limited, which is listed in Shanghai with stock code 609999.")
    found = profile_of(report.new_page().lines("For the year ended 30 June 2024").save(tmp_path))
    assert (found.company_code, found.company_name) == (None, "Harbour Lantern Limited")


def test_a_us_cover_names_its_registrant_and_ticker(tmp_path):
    cover = ["FORM 10-K/A", "For the fiscal year ended December 31, 2023", "Alder & Alder"]
    report = Report().lines(*cover, "(Exact name of registrant as specified in its charter)")
    found = profile_of(report.table(["Title of each class|Trading Symbol(s)", "Common Stock|ALDR"]).save(tmp_path))
    assert (found.company_name, found.tickers, found.market, found.is_amended) == (
        "Alder & Alder",
        ["ALDR"],
        "us",
        True,
    )


def test_a_retailers_year_of_weeks_is_named_for_the_year_before(tmp_path):
    report = Report().lines("Larkspur Stores Inc.", "FORM 10-K", "For the fiscal year ended February 3, 2024")
    statement(report, "Consolidated Balance Sheets", "|February 3, 2024|January 28, 2023", "(In millions)")
    statement(report, "Consolidated Statements of Cash Flows", "|2023|2022", "(In millions)")
    facts = extract(report.save(tmp_path)).facts
    flows = {fact.column_path[0]: (fact.period_start, fact.period_end) for fact in facts if fact.period_start}
    assert flows == {"2023": (date(2023, 1, 29), date(2024, 2, 3)), "2022": (date(2022, 1, 30), date(2023, 1, 28))}


def test_a_quarter_starts_after_the_year_end_that_its_balance_sheet_compares_with(tmp_path):
    report = Report().lines("Larkspur Devices Inc.", "FORM 10-Q", "For the quarterly period ended June 30, 2024")
    found = profile_of(statement(report, "Balance Sheets", "|June 30, 2024|September 30, 2023").save(tmp_path))
    assert (found.report_type, found.period_start) == ("quarterly", date(2023, 10, 1))


def test_a_bare_dollar_is_the_one_that_the_statements_name(tmp_path):
    report = Report().lines("Maple Freight Limited", "Annual Report for the year ended December 31, 2024")
    path = statement(report, "Balance Sheets", "|2024|2023", "(in thousands of Canadian dollars)").save(tmp_path)
    assert (profile_of(path).dollar, profile_of(path).scale) == ("CAD", 3)
    assert {fact.unit.code for fact in extract(path).facts} == {"CAD"}


def test_taiwan_counts_its_years_from_1912(tmp_path):
    report = Report().lines("股票代碼：9999", "海燈股份有限公司", "民國113及112年度").new_page()
    report.lines("合併資產負債表", "單位：新台幣仟元").table(["項目|113年12月31日|112年12月31日", "現金|1,100|1,200"])
    extraction = extract(report.save(tmp_path))
    assert (extraction.profile.market, extraction.profile.company_code) == ("tw", "9999")
    assert [(fact.value, fact.unit.code, fact.period_end) for fact in extraction.facts] == [
        (1_100_000, "TWD", date(2024, 12, 31)),
        (1_200_000, "TWD", date(2023, 12, 31)),
    ]


@pytest.mark.parametrize("supplied", [Overrides("608888"), Overrides(period_end=date(2022, 12, 31))])
def test_what_is_supplied_may_not_contradict_the_print(tmp_path, supplied):
    with pytest.raises(
        ContradictionError, match=r"says (608888|2022-12-31), but the report prints (609999|2024-12-31)"
    ):
        profile_of(notes().save(tmp_path), supplied)


def test_witnesses_in_conflict_wait_for_a_reviewer_who_overrules_them(tmp_path):
    report = (
        Report().lines("青禾农机股份有限公司", "2024 年年度报告").new_page().lines("合并资产负债表", "2023年12月31日")
    )
    document = lay_out(report.table(["项目|期末余额|期初余额", "货币资金|11.10|22.20"]).save(tmp_path))
    tables = stages.structure_tables(document)
    assert "period end" in stages.read_profile(document, tables).disputes[0]
    decided = stages.read_profile(document, tables, correction=ProfileCorrection(period_end=date(2023, 12, 31)))
    assert (decided.disputes, decided.period_start) == ([], date(2023, 1, 1))


def test_two_companies_reports_in_one_file_are_not_taken_for_one(tmp_path):
    report = notes().new_page().lines("白石水泥股份有限公司", "2024 年年度报告", "股票代码：608888").new_page()
    report.lines("合并资产负债表").table(["项目|期末余额|期初余额", "货币资金|33.10|44.20"])
    assert "page 4 starts another report (of 白石水泥股份有限公司" in profile_of(report.save(tmp_path)).disputes[0]


def test_a_language_that_is_not_read_is_named_as_the_reason(tmp_path):
    found = identify(tmp_path, *["Les comptes du groupe et des filiales pour l'exercice clos dans les notes"] * 6)
    assert found.disputes == ["it is in a language that finnote does not read"]


def test_a_stock_code_is_read_from_a_cover_that_is_a_picture(tmp_path):
    cover = Report()
    for band in range(40):
        tint = (0.95, 0.8 - band / 70, 0.7 - band / 70)
        cover.page.draw_rect((0, 21 * band, 595, 21 * band + 22), width=0, fill=tint)
    cover.write(60, 120, "STOCK CODE: 9731", size=11)
    report = Report()
    report.page.insert_image(report.page.rect, pixmap=cover.page.get_pixmap(dpi=150))
    for _ in range(3):
        report.new_page().lines("Larkfield Tooling Limited", "Listed on The Stock Exchange of Hong Kong Limited")
    path = report.save(tmp_path)
    document = lay_out(path)
    assert stages.read_profile(document, []).company_code is None
    assert stages.profile_with_cover(document, [], path).company_code == "09731"


def test_an_announcement_names_its_company_in_a_sentence_and_its_code_in_a_logo(tmp_path):
    logo = Report().lines("(Stock Code: 0999)").page.get_pixmap(dpi=300, clip=(50, 70, 200, 100))
    report = Report().lines("The Stock Exchange of Hong Kong Limited takes no responsibility for this announcement.")
    report.page.insert_image((150, 200, 450, 260), pixmap=logo)
    report.y = 300
    report.lines("ANNUAL RESULTS ANNOUNCEMENT FOR THE YEAR ENDED 31 DECEMBER 2024")
    path = report.lines('The board of directors of Harbour Lamp Limited* (the "Company") announces.').save(tmp_path)
    document = lay_out(path)
    found = stages.profile_with_cover(document, stages.structure_tables(document), path)
    assert (found.company_code, found.company_name) == ("00999", "Harbour Lamp Limited")


def test_note_titles_in_large_plain_type(tmp_path):
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024").new_page()
    report.heading("Consolidated Balance Sheet").borderless(["|2024|2023", "Stocks|48,123|39,771", "Cash|5,481|7,482"])
    for number, title in enumerate(["Revenue", "Staff", "Taxation", "Debtors", "Creditors", "Loans"], 1):
        report.new_page().write(60, 70, f"{number} {title}", size=18)
        report.borderless(["|2024|2023", f"Tools|1,20{number}|1,102", "Dies|2,303|2,204"])
    assert next(fact.note for fact in extract(report.save(tmp_path)).facts if fact.raw_text == "1,204") == "Debtors"


@pytest.mark.parametrize("name", ["Fernhill Resources NL", "Bank of Fernhill", "Fernhill Building Society"])
def test_the_auditor_names_a_company_of_any_legal_form(tmp_path, name):
    report = Report().lines("Annual Report 2024").new_page().heading("Independent auditor's report")
    report.lines("To the members of the company", f"We have audited the financial report of {name} (the Group).")
    assert profile_of(report.save(tmp_path)).company_name == name


def test_the_subsidiaries_are_no_part_of_the_name_that_the_auditor_gives(tmp_path):
    report = Report().lines("Annual Report 2024").new_page().heading("Independent auditor's report")
    opening = "We have audited the balance sheets of Fernhill Laboratories and subsidiaries (the Company)."
    report.lines("To the shareholders of the company", opening)
    assert profile_of(report.save(tmp_path)).company_name == "Fernhill Laboratories"


def test_the_first_note_names_a_company_whose_cover_shows_a_brand(tmp_path):
    report = Report().lines("Norrvent", "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Consolidated Balance Sheet").lines("(In millions of euros)")
    report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"])
    report.new_page().lines("Norrvent Aktiebolag (publ) has its registered office in Lund.")
    assert profile_of(report.save(tmp_path)).company_name == "Norrvent Aktiebolag"


def test_a_broker_is_the_issuer_of_its_own_report(tmp_path):
    report = Report().lines("证券简称：东澜证券 证券代码：002963", "东澜证券股份有限公司", "2015 年年度报告")
    assert profile_of(report.save(tmp_path)).company_name == "东澜证券股份有限公司"
