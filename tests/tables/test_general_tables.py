"""Tables of statistics and of words, as publications other than company reports print them."""

from drawing import Paper, Report
from grids import body, headings

from finnote_pipeline.outputs.file_tables import read_tables

STOPS = [60, -330, -420, -510]


def texts(report, folder):
    tables, _ = read_tables(report.save(folder), None)
    return [[cell.text for cell in table.cells if cell.text] for table in tables]


def test_two_ruled_tables_side_by_side_stay_two(tmp_path):
    report = Report()
    left, right = ["Region|Farms", "North|1,204", "South|2,310"], ["Crop|Tonnes", "Wheat|5,118", "Barley|4,007"]
    top = report.y
    report.table(left, [120, 80])
    report.left, report.y = 300, top
    assert sorted(texts(report.table(right, [120, 80]), tmp_path)) == [
        "|".join(rows).split("|") for rows in (right, left)
    ]


def test_the_bars_of_a_chart_on_its_grid_are_no_table(tmp_path):
    report = Report().lines("Figure 2. Inspections by year")
    assert texts(report.table(["|||", "||41|", "|35||", "|||28"], [60] * 4), tmp_path) == []


def test_a_share_in_brackets_stays_in_the_cell_of_its_count(grids_of):
    rows = [
        "Male|142 (71.0)|98 (49.0)|240 (60.0)",
        "Female|58 (29.0)|102 (51.0)|160 (40.0)",
        "Smoker|20 (10.0)|8 (4.0)|28 (7.0)",
    ]
    [grid] = grids_of(Paper().lines(100, STOPS, "\n".join(["Group|Treated|Control|All", "---", *rows])))
    assert (headings(grid), body(grid)) == (["Group", "Treated", "Control", "All"], rows)


def test_small_decimals_are_no_numbers_of_sections(grids_of):
    rows = ["North|2.1|3.4|12", "South|2.3|3.9|14", "East|3.1|4.2|17", "West|3.4|4.8|21", "Centre|4.1|5.5|26"]
    [grid] = grids_of(Paper().lines(100, STOPS, "\n".join(["Region|Mean|Highest|Sites", "---", *rows])))
    assert body(grid) == rows
