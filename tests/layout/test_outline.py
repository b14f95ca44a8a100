import pytest
from drawing import Report, lay_out, notes

from finnote_pipeline.model.document import Line


def context_of(report, tmp_path, text="here"):
    document = lay_out(report.save(tmp_path))
    [line] = [b for page in document.pages for b in page.blocks if isinstance(b, Line) and b.text == text]
    return document.sections[line.section]


def test_a_list_inside_a_note_does_not_start_notes(tmp_path):
    report = notes(
        "1、货币资金", "2、应收账款", "（1）按账龄披露", "1）单项计提", "2）组合计提", "（2）核销情况", "here"
    )
    context = context_of(report, tmp_path)
    assert (context.note, context.headings[-1]) == ("应收账款", "核销情况")


def test_a_continued_heading_keeps_its_subheading(tmp_path):
    report = (
        notes("1、应收账款", "（1）按账龄披露")
        .new_page()
        .lines("七、合并财务报表项目注释（续）", "1、应收账款（续）", "here")
    )
    assert context_of(report, tmp_path).headings == ("合并财务报表项目注释", "应收账款", "按账龄披露")


def test_a_wrapped_title_is_whole_and_a_footnote_is_no_title(tmp_path):
    report = Report().heading("1. SUMMARY FINANCIAL INFORMATION OF")
    report.y -= 6
    report.heading("THE COMPANY").lines("Note 1: Other changes are translation differences", "here")
    context = context_of(report, tmp_path)
    assert (context.note, context.scope) == ("SUMMARY FINANCIAL INFORMATION OF THE COMPANY", "parent")


def test_running_lines_are_set_apart_but_template_phrases_are_not(tmp_path):
    report = Report("青禾农机 2024 年年度报告")
    for _ in range(5):
        report.lines("√适用 □不适用").new_page()
    page = lay_out(report.save(tmp_path)).pages[2]
    assert page.running == ["青禾农机 2024 年年度报告", "3"]
    assert [block.text for block in page.blocks] == ["√适用 □不适用"]


def test_a_statement_s_note_is_its_name_without_its_dates(tmp_path):
    title = "Consolidated Statements of Income for the years ended December 31, 2024 and 2023"
    report = Report().heading(title).lines("here").borderless(["|2024|2023", "Revenue|1,200|1,100", "Tax|120|110"])
    assert context_of(report, tmp_path).note == "Consolidated Statements of Income"


@pytest.mark.parametrize("mark", ["(1)", "(a)"])
def test_a_short_footnote_outside_the_accounts_names_no_note(tmp_path, mark):
    report = (
        Report().heading("Item 7. Management's Discussion and Analysis").lines(f"{mark} As of end of period", "here")
    )
    assert context_of(report, tmp_path).note == "Management's Discussion and Analysis"


@pytest.mark.parametrize("line", ["2 | 2024 Form 10-K", "2 Revenue . . . . . . . . . . . . . . . . 57"])
def test_a_foot_or_an_entry_of_the_contents_is_no_title(tmp_path, line):
    report = Report().heading("1. Policies").heading(line).lines("here")
    assert context_of(report, tmp_path).note == "Policies"


def test_a_lettered_item_that_leads_into_a_table_is_no_chapter(tmp_path):
    report = notes("1、应收账款", "I.本集团应收账款的变动如下：", "here")
    assert context_of(report, tmp_path).note == "应收账款"
