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
