"""Whole tables from layouts that part a number from its heading or its label."""

import pytest
from drawing import LEFT, Report, lay_out

from finnote_pipeline.meaning.sections import table_to_sections
from finnote_pipeline.tables.stitching.gathering import structure_tables

HEADER = "|2031|2030"
ROWS = ["Raw materials|4,812|3,977", "Work in progress|1,265|1,408", "Finished goods|7,340|6,129", "Spares|318|274"]
PLAIN = {
    text: (row.split("|")[0], year)
    for row in ROWS
    for text, year in zip(row.split("|")[1:], ("2031", "2030"), strict=True)
}


@pytest.fixture
def read(tmp_path):
    """Each printed value's row labels and column headings."""

    def labelled(report):
        sections = [s for table in structure_tables(lay_out(report.save(tmp_path))) for s in table_to_sections(table)]
        return {
            cell.text: ("/".join(row.labels + row.details), "/".join(column.path))
            for section in sections
            for row in section.rows
            for column in section.columns
            if (cell := section.cells.get((row.index, column.index)))
        }

    return labelled


def at_foot():
    report = Report()
    report.y = 700
    return report.heading("8. Inventories")


@pytest.mark.parametrize("left", [60, 85], ids=["same margins", "facing pages"])
@pytest.mark.parametrize(
    "foot", [[HEADER], [HEADER, "-"], [HEADER, "At cost:"]], ids=["alone", "ruled", "with a label"]
)
def test_a_header_left_at_the_foot_of_a_page_heads_the_next(read, foot, left):
    assert read(at_foot().borderless(foot).new_page(left).borderless(ROWS)) == PLAIN


def test_a_stranded_header_keeps_all_its_lines(read):
    found = read(at_foot().borderless(["|31 March|31 March", HEADER, "|£'000|£'000"]).new_page().borderless(ROWS))
    assert found["3,977"] == ("Raw materials", "31 March 2030 £'000")


def test_a_pages_own_foot_is_no_header(read):
    report = at_foot().borderless(["||Annual Report 2031"]).new_page().borderless(ROWS)
    assert {heading for _, heading in read(report).values()} == {""}


def test_a_table_goes_on_after_a_page_with_only_a_spilt_foot(read):
    report = at_foot().borderless([HEADER, *ROWS[:2]]).new_page()
    report.write(460, 40, "2031 Annual Report 71")
    assert read(report.new_page().borderless(ROWS[2:])) == PLAIN


def test_a_heading_that_tops_many_pages_is_no_running_head(read):
    report = Report()
    for number in range(6):
        report.write(415, report.y + 9, "2031")
        report.rule(300, report.y + 13, 535, report.y + 13)
        report.y += 14
        report.borderless(
            [f"|Class {'ABCDEF'[number]}|Total", f"Bonds|1,20{number}|1,100", "Loans|3,400|3,380"]
        ).new_page()
    assert read(report)["1,203"] == ("Bonds", "2031/Class D")


@pytest.mark.parametrize("style", ["table", "borderless"])
@pytest.mark.parametrize("same_page", [False, True])
def test_further_columns_without_labels_belong_to_the_same_rows(read, style, same_page):
    report = getattr(Report(), style)([HEADER, *ROWS])
    report.y += 20
    more = ["2029|2028", "4,101|3,102", "1,201|1,202", "7,301|6,302", "401|402"]
    found = read(getattr(report if same_page else report.new_page(), style)(more, [90, 90]))
    assert (found["4,812"], found["6,302"]) == (("Raw materials", "2031"), ("Finished goods", "2028"))


def test_labels_without_rules_between_them_keep_their_rows(read):
    report = Report().table([HEADER, ROWS[0], *("^" + row[row.index("|") :] for row in ROWS[1:])])
    for count, row in enumerate(ROWS[1:], 2):
        report.write(65, 92 + 18 * count, row.split("|")[0])
    assert read(report) == PLAIN


def test_a_label_wrapped_over_two_ruled_rows_stays_whole(read):
    report = Report().table([HEADER, "|4,812|3,977", "^|1,265|1,408"])
    report.write(65, 113, "Loans from the")
    report.write(65, 125, "county bank")
    assert read(report)["1,265"] == ("Loans from the county bank", "2031")


def test_an_unruled_label_row_does_not_end_a_ruled_table(read):
    report = Report().table(["项目|房屋|设备"])
    for label, row in (("一、账面原值", "期初余额|1,100.00|1,200.00"), ("二、累计折旧", "期初余额|300.00|400.00")):
        report.write(65, report.y + 5, label)
        report.y += 12
        report.table([row])
    assert read(report)["400.00"] == ("期初余额", "设备")


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("entries", "ruled"),
    [(["Eastmoor depot", "Counted yearly", "Fully insured", "Not pledged"], True),
     (["Depot: Eastmoor", "Counted: yearly", "Insurer: Fenwick", "Pledged: no"], False)],
    ids=["rules", "colons"],
)  # fmt: skip
def test_a_list_beside_a_table_is_no_column_of_it(read, side, entries, ruled):
    report = Report().new_page(left=250 if side == "left" else 60)
    for count, entry in enumerate(entries, 1):
        report.write(60 if side == "left" else 400, 92 + 14 * count, entry)
    for y in (96, 138) if ruled else ():
        report.rule(report.left, y, report.left + 280, y)
    assert read(report.borderless([HEADER, *ROWS], [140, 70, 70])) == PLAIN


def test_a_column_of_line_numbers_is_neither_label_nor_value(read):
    rows = [f"{number}|{row}" for number, row in enumerate(ROWS, 1)]
    assert read(Report().table(["|" + HEADER, *rows], [30, 150, 100, 100])) == PLAIN


@pytest.mark.parametrize(
    ("row", "expected"),
    [("|%|%|%", "2030/%"), ("|||Points", "2030"), ("|2029|2028|Change", "2028")],
    ids=["units alone", "over one column", "a whole header"],
)
def test_a_second_header_replaces_only_what_it_says_again(read, row, expected):
    rows = ["|2031|2030|Change", "Loans|4,812|3,977|835", "Bonds|1,265|1,108|157", row, "Margin|2.15|2.05|0.10"]
    assert read(Report().borderless(rows))["2.05"] == ("Margin", expected)


def test_headings_just_above_a_ruled_box_are_part_of_its_header(read):
    report = Report()
    report.write(275, 76, "Goods")
    report.write(435, 76, "Services")
    report.table(["|2031|2030|2031|2030", "Sales|4,812|3,977|1,265|1,408"], [150, 80, 80, 80, 80])
    assert read(report)["1,408"] == ("Sales", "Services/2030")


def test_unheaded_note_numbers_and_a_chapters_tab_are_no_values(read):
    rows = [row.replace("|", f"|{note}|", 1) for row, note in zip(ROWS, ("", "(1)", "", "(2)"), strict=True)]
    report = Report().borderless(["|" + HEADER, *rows], [180, 50, 110, 110])
    report.write(570, 125, "4", size=22)
    assert read(report) == PLAIN


def test_a_share_is_of_the_year_on_its_left(read):
    rows = ["|2031|% of sales|2030|% of sales", "Wages|4,812|41.9|3,977|40.6", "Rent|1,265|11.0|1,408|14.4"]
    assert read(Report().borderless(rows))["14.4"] == ("Rent", "2030/% of sales")


def test_two_tables_run_across_facing_pages_with_their_labels_repeated_on_the_right(read):
    report = Report().borderless([HEADER, *ROWS]).lines("Last year's stocks were as follows:")
    top = report.y
    report.borderless(["|Cost|Value", "Land|11,001|11,002", "Plant|12,001|12,002", "Ships|13,001|13,002"]).new_page()
    right = [f"{9101 + count:,}|{9201 + count:,}|{row.split('|')[0]}" for count, row in enumerate(ROWS)]
    report.borderless(["2029|2028|", *right], [90, 90, 250])
    report.y = top
    found = read(
        report.borderless(["Rent|Yield|", "1,401|5.1|Land", "1,402|5.2|Plant", "1,403|5.3|Ships"], [90, 90, 250])
    )
    assert (found["9,203"], found["1,402"]) == (("Finished goods", "2028"), ("Plant", "Rent"))


def test_years_printed_once_head_the_next_table_of_the_page_too(read):
    report = (
        Report()
        .borderless([HEADER, *ROWS[:2]])
        .lines(
            "The goods that are ready to be sold or fitted are held at their cost, which was in each year as follows."
        )
    )
    assert read(report.borderless(ROWS[2:])) == PLAIN


def test_a_boxed_header_heads_the_unruled_rows_under_it(read):
    report = Report().table([HEADER], [235, 120, 120])
    assert read(report.borderless(ROWS)) == PLAIN


def test_remarks_across_a_table_do_not_make_its_first_amounts_labels(read):
    remarks = [f"{label}|{text}|<|<" for label, text in (("Policy", "Unchanged"), ("Risk", "Low"), ("Suits", "None"))]
    found = read(Report().table(["|Cost|Gain|Value", "Swaps|4,812|3,977|8,789", *remarks]))
    assert (found["4,812"], found["8,789"]) == (("Swaps", "Cost"), ("Swaps", "Value"))


def test_a_signpost_in_the_margin_does_not_part_a_table_from_its_next_page(read):
    report = at_foot().new_page(120).borderless([HEADER, *ROWS[:2]], [200, 100, 100]).new_page(120)
    for count, word in enumerate(("Group", "accounts", "Stocks held")):
        report.write(20, 60 + 10 * count, word)
    assert read(report.borderless(ROWS[2:], [200, 100, 100])) == PLAIN


def test_a_facing_page_may_lack_the_last_row_of_note_numbers(read):
    labels = [f"Reserve {letter}" for letter in "ABCDEFGHI"]
    left = [f"{label}|1,10{at}|2,10{at}" for at, label in enumerate(labels)]
    report = Report().borderless(["|Capital|Premium", *left, "Notes|11|12"]).new_page()
    report.borderless(["|Merger|Total", *(f"|3,10{at}|6,30{at}" for at in range(9))])
    assert read(report)["6,302"] == ("Reserve C", "Total")


def test_an_area_in_brackets_under_a_ruled_figure_is_set_aside(read):
    rows = [
        "Site|Buildings|Plant|Land|Total",
        "North|4,236|167|711\n(89,011)|5,114",
        "South|3,956|2,846|859\n(30,653)|7,661",
    ]
    assert read(Report().table(rows))["711"] == ("North", "Land")


def test_rates_in_a_narrow_ruled_remark_do_not_undo_the_grid(read):
    remark = "增长率：\n154.22%\n利润率：\n43.98%"
    report = Report().table(["项目|账面价值|预测期参数|稳定期参数", f"资产组|488,835.00|{remark}|{remark}"])
    assert read(report)["488,835.00"] == ("资产组", "账面价值")


def test_a_label_that_ends_open_runs_on_over_an_empty_line(read):
    rows = [HEADER, *ROWS[:2], "Net earnings attributable to redeemable and", "", "noncontrolling interests|552|481"]
    labels, _ = read(Report().borderless([*rows, *ROWS[2:]]))["552"]
    assert labels == "Net earnings attributable to redeemable and noncontrolling interests"


def test_a_bracket_set_against_a_long_label_opens_the_next_cell(tmp_path):
    report = Report().borderless(["|113年度|112年度", "營業收入|4,812|3,977", "營業利益|1,265|1,408"], [120, 80, 80])
    report.y -= 18
    report.write(65, report.y + 12, "與不重分類之項目相關之所得稅(")
    report.borderless(["|318)|274", "本期淨利|7,340|6,129"], [120, 80, 80])
    assert [
        cell.text
        for table in structure_tables(lay_out(report.save(tmp_path)))
        for cell in table.cells
        if "318" in cell.text
    ] == ["(318)"]


def test_a_schedule_of_one_column_is_no_part_of_the_table_above_it(read):
    report = Report().borderless([HEADER, *ROWS]).lines("Future principal payments on the notes are:")
    found = read(report.borderless(["2032||68,914", "2033||74,263", "Thereafter||131,229"]))
    assert {text: found[text] for text in PLAIN} == PLAIN
    assert found["74,263"] == ("2033", "")


def test_years_that_head_a_table_on_every_page_are_no_running_head(read):
    report = Report()
    for page in range(6):
        under_header = report.y + 16
        report.borderless(["|2031年|2030年", f"原材料|4,81{page}|3,977", "在制品|1,265|1,408"])
        report.rule(LEFT, under_header, 535, under_header)
        report.new_page()
    assert read(report)["4,813"] == ("原材料", "2031年")
