"""Tables whose cells are mostly words, and what only looks like one."""

import random

import pytest
from drawing import Paper, Report, extract, lay_out, notes
from grids import assert_valid, body, headings

from finnote_pipeline.model.table import Grid

STOPS = (60, 200, 380)
HEADER = "Risk|Mitigation|Owner"
ROWS = [
    "Floods|Stock is kept at two sites|Logistics",
    "Loss of a|Contracts run for five years|Sales\nkey customer|With twelve months' notice|",
    "Outages|Systems are mirrored|Technology\n|Recovery is tested yearly|",
    "Fraud|Payments need two signatures|Treasury",
]
READ = [
    "Floods|Stock is kept at two sites|Logistics",
    "Loss of a key customer|Contracts run for five years With twelve months' notice|Sales",
    "Outages|Systems are mirrored Recovery is tested yearly|Technology",
    "Fraud|Payments need two signatures|Treasury",
]
PROSE = """
The board reviews these risks twice a year, and asks
each owner to report on what has changed since its
last meeting. It may add a risk at any time, and has
done so in each of the last three years, most often
after an audit of one of the larger sites abroad.
"""


def risks(mark, stops=STOPS):
    """Each row is set as `mark` says: with a rule under it, on every other band, or after some padding."""
    paper, y = Paper().lines(100, stops, HEADER, bold=True), 113 + 6 * (mark == "padding")
    for at, row in enumerate(ROWS):
        bottom = y + 13 * row.count("\n") + 4
        paper.lines(y, stops, row)
        if mark == "rules":
            paper.rule(bottom, stops[0] - 4, stops[-1] + 70)
        if mark == "bands" and at % 2 == 0:
            paper.shade(stops[0] - 4, y - 9, stops[-1] + 70, bottom)
        y = bottom + 9 + 6 * (mark == "padding")
    return paper


@pytest.mark.parametrize("mark", ["rules", "bands", "padding"])
def test_rows_are_told_by_whatever_marks_them(grids_of, mark):
    (grid,) = grids_of(risks(mark).lines(240, (60,), PROSE))
    assert (headings(grid), body(grid)) == (HEADER.split("|"), READ)


def test_rows_with_no_mark_are_told_by_their_wording(grids_of):
    text = """
AGM|annual general meeting
EBITDA|earnings before interest, tax, depreciation and
|amortization
FY|fiscal year
PRC|the mainland
"""
    (grid,) = grids_of(Paper().lines(100, (60, 200), "Term|Meaning", bold=True).lines(113, (60, 200), text))
    assert body(grid) == [
        "AGM|annual general meeting",
        "EBITDA|earnings before interest, tax, depreciation and amortization",
        "FY|fiscal year",
        "PRC|the mainland",
    ]


def test_rules_show_how_wide_a_table_is_beside_a_column_of_text(grids_of):
    (grid,) = grids_of(risks("rules", (270, 340, 490)).lines(100, (30,), PROSE).lines(165, (30,), PROSE))
    assert (headings(grid), body(grid)) == (HEADER.split("|"), READ)


def test_a_label_spans_the_rows_whose_rules_stop_short_of_it(grids_of):
    paper = Paper().lines(100, STOPS, "Region|Site|Tenure", bold=True)
    paper.lines(118, STOPS, "|Leeds|Owned\n|York|Leased\n|Bath|Owned\n|Wells|Leased", step=18)
    paper.lines(127, STOPS, "North\nSouth", step=36)
    for y, x0 in ((105, 56), (123, 196), (141, 56), (159, 196), (177, 56)):
        paper.rule(y, x0, 450)
    (grid,) = grids_of(paper)
    assert [(cell.text, cell.row, cell.row_span) for cell in grid.cells if not cell.column][1:] == [
        ("North", 1, 2),
        ("South", 3, 2),
    ]


def test_a_heading_spans_those_under_its_rule(grids_of):
    stops = (60, 200, 300, 400)
    paper = Paper().lines(86, (200,), "Status", bold=True).rule(89, 200, 380)
    paper.lines(100, stops, "Patent|Europe|Japan|Owner", bold=True).rule(104, 56, 470)
    (grid,) = grids_of(
        paper.lines(116, stops, "Coating|Granted|Pending|Parent\nValve|Pending|Lapsed|Licensor", step=18)
    )
    assert headings(grid) == ["Patent", "Status/Europe", "Status/Japan", "Owner"]


def test_words_over_a_column_of_ages_are_a_header_however_they_are_set(grids_of):
    rows = ["Ann Lee|58|Chair of the board", "Bo Chan|47|Finance director", "Cy Dorn|61|General counsel"]
    (grid,) = grids_of(Paper().lines(100, (60, 200, 260), "\n".join(["Name|Age|Position", *rows]), step=19))
    assert (headings(grid), body(grid)) == (["Name", "Age", "Position"], rows)


def test_a_year_that_wraps_alone_is_no_figure(grids_of):
    paper = Paper().lines(100, STOPS, "Name|Position|Before", bold=True).rule(104, 56, 480)
    for y, name in ((116, "Ann Lee"), (150, "Bo Chan"), (184, "Cy Dorn")):
        paper.lines(y, STOPS, f"{name}|President of the Americas division|Treasurer\n|(2019)|").rule(y + 20, 56, 480)
    (grid,) = grids_of(paper)
    assert [row.split("|")[1] for row in body(grid)] == ["President of the Americas division (2019)"] * 3


def test_the_underlines_of_links_part_no_rows(grids_of):
    lines = ["Articles of association, as amended", "and restated at the last meeting"]
    paper = Paper().lines(100, (60, 140), "Exhibit|Description", bold=True).rule(104, 56, 400)
    for y, number in ((118, "A-1"), (152, "A-2"), (186, "A-3")):
        paper.lines(y, (60, 140), f"{number}|{lines[0]}\n|{lines[1]}").rule(y + 1, 140, 278).rule(y + 14, 140, 266)
    (grid,) = grids_of(paper)
    assert body(grid) == [f"A-{number}|{' '.join(lines)}" for number in (1, 2, 3)]


def only_grid(report, folder):
    (grid,) = (block for block in lay_out(report.save(folder)).pages[0].blocks if isinstance(block, Grid))
    return grid


def test_rows_of_words_between_column_rules_are_parted(tmp_path):
    rows = ["Duty|Due", "Insurance\nReceipts\nNet worth|Next renewal\nIn two years\nAt once"]
    grid = only_grid(Report().table(rows, [150, 150]), tmp_path)
    assert [(cell.row, cell.text) for cell in grid.cells if cell.column] == [
        (0, "Due"),
        (1, "Next renewal"),
        (2, "In two years"),
        (3, "At once"),
    ]


def test_a_filled_header_needs_no_rule_under_it(tmp_path):
    report = Report()
    report.page.draw_rect((60, report.y, 360, report.y + 15), color=None, fill=(0.8, 0.8, 0.8))
    grid = only_grid(report.table(["Field\nactor|Type\nstring", "outcome|enum"], [150, 150]), tmp_path)
    assert [cell.text for cell in grid.cells] == ["Field", "Type", "actor", "string", "outcome", "enum"]


def directory():
    paper = Paper()
    for y, titles in ((100, "Directors|Bankers"), (145, "Secretary|Auditors"), (190, "Office|Registrar")):
        paper.lines(y, (60, 320), titles, bold=True).lines(y + 13, (60, 320), "Ann Lee|Alder Bank\nBo Chan|Birch Trust")
    return paper


def outline():
    paper = Paper().lines(100, (60, 110), "14.|Commitments", bold=True)
    return paper.lines(120, (60, 110), "(a)|Leases\n(b)|Capital projects\n(c)|Guarantees", step=20)


def form():
    text = "□适用|√不适用"
    return Paper().lines(100, (60, 130), "\n".join([text] * 5), step=20)


def contents():
    text = "Item 1.|Business|4\nItem 1A.|Risk factors|12\nItem 2.|Properties|25\nItem 3.|Legal proceedings|26"
    return Paper().lines(100, (60, 130, -520), text, step=18).rule(104, 56, 524)


def translation():
    text = "Directors|董事\nAudit committee|審核委員會\nCompany secretary|公司秘書\nRegistered office|註冊辦事處"
    return Paper().lines(100, (60, 320), text, step=20)


@pytest.mark.parametrize("draw", [directory, outline, form, contents, translation])
def test_what_only_looks_like_a_table_of_words(grids_of, draw):
    assert grids_of(draw()) == []


def test_each_language_of_a_bilingual_cell_is_read_on_its_own(tmp_path):
    report = notes("1、股份支付").table(["项目|条款", "行使价|Set at HK$0.25 per share\n每股股份0.25港元"], [150, 250])
    facts = [fact for fact in extract(report.save(tmp_path), prose=True).facts if "0.25" in fact.raw_text]
    assert [(fact.raw_text, fact.unit.kind) for fact in facts] == [("HK$0.25", "per_share"), ("0.25港元", "per_share")]


def random_page(seed):
    dice, paper, y = random.Random(seed), Paper(), 80
    stops = sorted(dice.sample(range(40, 500, 45), dice.randint(2, 6)))
    words = [
        "",
        "",
        "•",
        "1.",
        "(a)",
        "12",
        "Total",
        "Owned",
        "and so on",
        "Held for sale or for lease",
        "董事",
        "2024",
    ]
    for _ in range(dice.randint(3, 14)):
        shifted = [stop + dice.choice((0, 0, 0, 9)) for stop in stops]
        paper.lines(y, shifted, "|".join(dice.choices(words, k=len(stops))), bold=dice.random() < 0.2)
        if dice.random() < 0.4:
            paper.rule(y + 4, dice.choice(stops[:2]) - 4, 560)
        y += dice.choice((6, 11, 11, 18, 18, 30))
    return paper


def test_any_page_gives_whole_grids_whose_cells_do_not_overlap(grids_of):
    grids = [grid for seed in range(200) for grid in grids_of(random_page(seed))]
    assert len(grids) > 20
    for grid in grids:
        assert_valid(grid)
