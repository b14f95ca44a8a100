"""Where sentences stand: across lines, columns and pages, under tables and inside cells."""

from datetime import date

import pymupdf
import pytest
from accounts import accounts
from drawing import Report, extract
from sentences import chinese_notes, english_notes, paragraph, prose_facts, read

from finnote_pipeline.model.table import cell_id


def printed_at(folder, fact):
    with pymupdf.open(folder / "report.pdf") as document:
        x0, y0, x1, y1 = fact.box
        return document[fact.page - 1].get_textbox((x0 + 1, y0 + 3, x1 - 1, y1 - 3)).strip()


def test_a_sentence_runs_over_a_page_break_and_each_amount_has_its_own_box(tmp_path):
    report = chinese_notes()
    report.y = 760
    report.lines("于2024年12月31日，本集团因开具银行承兑汇票及信用证而使所有权受到限制的货币资金余额为人民币1,234")
    report.new_page().lines("万元（2023年12月31日：人民币987万元）。")
    facts = prose_facts(read(report, tmp_path))
    assert [(fact.page, fact.value, printed_at(tmp_path, fact)) for fact in facts] == [
        (3, 12_340_000, "1,234"),
        (4, 9_870_000, "987"),
    ]
    assert facts[0].row_path == facts[1].row_path


def test_a_scale_on_the_next_line_is_the_amounts(tmp_path):
    report = english_notes().lines(
        "Excluding interest and other charges that are payable to the lenders, current financing obligations were $196",
        "million at December 31, 2023.",
    )
    (fact,) = prose_facts(read(report, tmp_path))
    assert (fact.value, fact.period_end) == (196_000_000, date(2023, 12, 31))


def test_digits_that_justification_spaces_out_are_one_number(tmp_path):
    report = chinese_notes().lines("流动负债为2,9 4 2,3 0 5港元（2 0 2 3年：4,582港元）。")
    facts = prose_facts(read(report, tmp_path))
    assert [(fact.value, fact.period_end.year) for fact in facts] == [(2_942_305, 2024), (4_582, 2023)]


def test_a_footnote_is_linked_to_its_row_and_keeps_its_own_scale(tmp_path):
    report = chinese_notes().lines("单位：万元")
    report.table(["项目|期末余额|期初余额", "银行存款（注1）|10.00|20.00", "保证金（注2）|30.00|40.00"])
    report.lines("注1：其中冻结500.00元。", "注2：其中质押7万元。")
    extraction = read(report, tmp_path)
    labels = {cell_id(t.table_id, c.row, c.column): c.text for t in extraction.tables for c in t.cells}
    assert [(fact.value, labels[fact.footnote_to]) for fact in prose_facts(extraction)] == [
        (500, "银行存款（注1）"),
        (70_000, "保证金（注2）"),
    ]


def test_amounts_in_a_cell_are_named_by_its_row(tmp_path):
    report = chinese_notes().lines("单位：元")
    report.table(["项目|期末余额|受限原因", "货币资金|800.00|票据保证金500.00元，冻结300.00元"], [100, 100, 250])
    facts = prose_facts(read(report, tmp_path))
    assert [(fact.row_path, printed_at(tmp_path, fact)) for fact in facts] == [
        (("货币资金", "票据保证金"), "500.00"),
        (("货币资金", "冻结"), "300.00"),
    ]


def test_amounts_in_a_row_label_follow_that_tables_columns_and_scale(tmp_path):
    report = english_notes().lines("(In millions)")
    rows = ["|December 31, 2024|December 31, 2023", "Receivables, net of allowance of $35 and $30|$ 700|$ 600"]
    report.borderless([*rows, "Prepayments|100|200", "Total|800|800"])
    facts = prose_facts(read(report, tmp_path))
    assert [(fact.value, fact.period_end.year) for fact in facts] == [(35_000_000, 2024), (30_000_000, 2023)]


def test_a_bilingual_report_publishes_both_copies(tmp_path):
    report = Report().lines("Quillon Harbour Holdings Limited 青禾港灣控股有限公司", "Annual Report 2024 年報")
    report.lines("For the year ended 31 December 2024 截至2024年12月31日止年度").new_page()
    paragraph(
        report, "At 31 December 2024, bank deposits of HK$61 million (2023: HK$216,000) were pledged to banks.", 48
    )
    report.left, report.y = 330, 80
    paragraph(report, "於2024年12月31日，銀行存款61,000,000港元（2023年：216,000港元）已抵押予銀行。", 44)
    facts = prose_facts(read(report, tmp_path))
    first = {fact.fact_id: fact for fact in facts if fact.duplicate_of is None}
    copies = [fact for fact in facts if fact.duplicate_of]
    assert [fact.raw_text for fact in first.values()] == ["HK$61 million", "HK$216,000"]
    assert [(first[f.duplicate_of].value, first[f.duplicate_of].period_end) for f in copies] == [
        (fact.value, fact.period_end) for fact in copies
    ]
    assert len(copies) == 2


def test_outside_the_notes_only_sentences_on_credit_are_read(tmp_path):
    report = chinese_notes().new_page().heading("第九节 经营情况讨论")
    report.lines("全国农机市场规模达到5,000亿元。", "公司对外担保余额为300万元。")
    assert [fact.value for fact in prose_facts(read(report, tmp_path))] == [3_000_000]


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("受限资金合计350万元，其中：票据保证金200万元，保函保证金1,500,000.00元。", [True]),
        ("受限资金合计350万元，其中：票据保证金200万元，保函保证金100万元。", []),
        ("受限资金合计350万元，其中：票据保证金200万元，其余100万元为保函保证金。", [False]),
        ("受限资金合计350万元，由票据保证金200万元和保函保证金100万元组成。", [False]),
    ],
)
def test_a_complete_list_is_checked_as_a_sum(tmp_path, text, verdicts):
    extraction = read(paragraph(chinese_notes(), text), tmp_path)
    (table_id,) = {fact.table_id for fact in prose_facts(extraction)}
    checks = [check for check in extraction.checks if check.table_id == table_id]
    assert [abs(check.printed - check.expected) <= check.tolerance for check in checks] == verdicts


def test_words_apart_at_the_left_name_the_row_of_a_sentence(tmp_path):
    report = chinese_notes()
    report.write(60, report.y, "重要的在建工程")
    report.write(260, report.y, "单个项目预算超过人民币2亿元")
    (fact,) = prose_facts(read(report, tmp_path))
    assert fact.row_path == ("重要的在建工程", "单个项目预算")


@pytest.mark.parametrize(("printed", "scale"), [("4,51", 6), ("7,77", 0)])
def test_sentences_omit_the_scale_if_the_tables_print_their_figures(tmp_path, printed, scale):
    rows = [
        f"Item {letter}|{printed}{digit}|1,00{digit}" for letter, digit in zip("ABCDEFGH", range(1, 9), strict=True)
    ]
    report = accounts().borderless(["|2024|2023", *rows])
    report.lines(*(f"The cost of the inventories was $4,51{digit} in 2024." for digit in range(1, 9)))
    facts = [fact for fact in extract(report.save(tmp_path), prose=True).facts if fact.source == "prose"]
    assert [fact.value for fact in facts] == [(4510 + digit) * 10**scale for digit in range(1, 9)]


def test_a_scale_after_the_bracket_is_the_amounts(tmp_path):
    (fact,) = prose_facts(
        read(english_notes().lines("Accruals came to (€0.7) million at December 31, 2023."), tmp_path)
    )
    assert fact.value == -700_000


def test_taiwans_character_for_a_thousand(tmp_path):
    (fact,) = prose_facts(read(chinese_notes().lines("存出保證票據之金額為新台幣1,310,000仟元。"), tmp_path))
    assert fact.value == 1_310_000_000
