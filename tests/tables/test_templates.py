import pytest

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.page import Page, Rule
from finnote_pipeline.tables.templates import match_templates
from finnote_pipeline.training.generator.canvas import Canvas, runs_to_spans
from finnote_pipeline.training.generator.faces import Face

LOANS = """
columns = [
  { role = "label" },
  { role = "ignore", header = "Ref" },
  { role = "value", header = ["#", "HK$'000"], over = "Group" },
  { role = "value", header = ["#", "HK$'000"], over = "Group" },
]
"""
TABLE = [
    ["", "", "Group", ""],
    ["", "", "2031", "2030"],
    ["", "Ref", "HK$’000", "HK$’000"],
    ["Secured:", "", "", ""],
    ["Loans from banks that fall due within", "", "", ""],
    ["one year", "17", "1,200", "(35)"],
    ["Other loans", "", "–", "410"],
    ["", "", "1,200", "375"],
]


def page_of(rows):
    sheet, face = Canvas(), Face("sans", 10)
    for number, row in enumerate(rows):
        sheet.write(row[0], (50, 300), 100 + 14 * number, face)
        for text, right in zip(row[1:], (300, 380, 460, 540), strict=False):
            sheet.write(text, (0, right), 100 + 14 * number, face, "right")
    return Page(3, 595, 842, [span for span, _ in runs_to_spans(sheet.runs)], [Rule(188, 330, 460)])


@pytest.fixture
def pin(tmp_path, monkeypatch):
    def write(text, encoding="utf-8"):
        (tmp_path / "loans.toml").write_text(text, encoding=encoding)
        monkeypatch.setenv("FINNOTE_TEMPLATES", str(tmp_path))

    return write


def read(rows):
    page = page_of(rows)
    return match_templates(page, page.spans)


def test_a_pinned_layout_is_read_by_its_roles(pin):
    pin(LOANS)
    [grid] = read([*TABLE, ["The loans bear interest at 4% a year and are secured on the Group's buildings."]])
    assert (grid.method, grid.page, grid.header_rows, grid.rows_under_rule) == ("template", 3, 2, [5])
    assert [(cell.row, cell.column, cell.column_span, cell.text) for cell in grid.cells] == [
        (0, 1, 2, "Group"),
        (1, 1, 1, "2031\nHK$’000"),
        (1, 2, 1, "2030\nHK$’000"),
        (2, 0, 1, "Secured:"),
        (3, 0, 1, "Loans from banks that fall due within\none year"),
        (3, 1, 1, "1,200"),
        (3, 2, 1, "(35)"),
        (4, 0, 1, "Other loans"),
        (4, 1, 1, "–"),
        (4, 2, 1, "410"),
        (5, 1, 1, "1,200"),
        (5, 2, 1, "375"),
    ]


def test_each_recurrence_on_a_page_is_a_grid(pin):
    pin(LOANS)
    assert [len(grid.cells) for grid in read(TABLE + TABLE)] == [12, 12]


def test_the_last_row_ends_the_table(pin):
    pin('last_row = "OTHER LOANS"\n' + LOANS)
    assert read(TABLE)[0].cells[-1].text == "410"


def test_other_headers_or_one_more_column_do_not_match(pin):
    pin(LOANS)
    assert read([["", "", "Company", ""], *TABLE[1:]]) == []
    assert read([TABLE[0], [*TABLE[1], "2029"], [*TABLE[2], "HK$’000"], *TABLE[3:]]) == []


def test_chinese_headers_match_in_either_script_and_spaced_out(pin):
    pin('columns = [{ role = "Label", header = "项目" }, { role = "VALUE", header = "期末余额" }]', "utf-8-sig")
    [grid] = read([["項 目", "期末餘額"], ["現金", "12.50"]])
    assert [cell.text for cell in grid.cells] == ["項 目", "期末餘額", "現金", "12.50"]


def test_without_templates_nothing_matches():
    assert read(TABLE) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LOANS.replace('"ignore"', '"skip"'), "role is 'skip'"),
        (LOANS.replace("over", "above"), "unknown field `above`"),
        (LOANS.replace(', header = "Ref"', ""), "needs a header"),
        ("columns = [", "loans.toml: not a valid template"),
    ],
)
def test_a_faulty_template_is_named_with_its_fault(pin, text, cause):
    pin(text)
    with pytest.raises(FinnoteError, match=cause):
        read(TABLE)
