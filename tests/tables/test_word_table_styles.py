"""Tables of words as reports really set them: loosely, justified, under titles, or with few headings."""

from drawing import LATIN, SIZE, Paper, Report, extract, lay_out
from grids import body, headings

from finnote_pipeline.model.table import Grid

STOPS = (60, 220, 400)


def under_header(header, rows, stops=STOPS, step=13, top=100):
    paper = Paper().lines(top, stops, header, bold=True).rule(top + 4, stops[0] - 4, stops[-1] + 110)
    return paper.lines(top + step + 3, stops, rows, step=step)


def test_a_table_that_follows_numbered_titles(grids_of):
    rows = [f"IFRS {number}|{name}|1 January 2027" for number, name in enumerate(("Leases", "Tax", "Grants", "Mines"))]
    paper = Paper().lines(60, (30, 60), "2.1|Basis of preparation\n(b)|Standards not yet adopted", step=16)
    (grid,) = grids_of(paper.lines(100, STOPS, "\n".join(rows), step=18))
    assert body(grid) == rows


def test_loosely_set_labels_wrap_inside_their_brackets(grids_of):
    rows = (
        "Ann Lee (appointed\n7 May)|Chair|Election\nBo Wu|Director|Election\nCy Ho (left|Director|Retirement\n9 June)"
    )
    (grid,) = grids_of(under_header("Name|Post|Change", rows, step=18))
    assert body(grid) == [
        "Ann Lee (appointed 7 May)|Chair|Election",
        "Bo Wu|Director|Election",
        "Cy Ho (left 9 June)|Director|Retirement",
    ]


def test_the_spaces_of_a_justified_cell_are_no_gutters(grids_of):
    paper, x = under_header("Item|Name|Filed", "A||In March\n|Plan\n\nB|Bylaws|In June\n\nC|Charter|In July"), 220
    for word in ("Fourth", "change", "to", "the", "Equity"):
        paper.lines(116, (x,), word)
        x += LATIN.text_length(word, SIZE) + 1.2 * SIZE
    (grid,) = grids_of(paper)
    assert body(grid)[0] == "A|Fourth change to the Equity Plan|In March"


def test_a_row_begins_where_columns_that_had_ended_begin_again(grids_of):
    paper = under_header("Name|Post|Since", "Ann Lee|Chair and|May 2019\n|chief executive\nBo Wu|Treasurer|June 2020")
    (grid,) = grids_of(paper.lines(160, STOPS, "Cy Ho|Counsel|May 2021\nDi Ma|Secretary|May 2022", step=18))
    assert body(grid)[:2] == ["Ann Lee|Chair and chief executive|May 2019", "Bo Wu|Treasurer|June 2020"]


def test_ratings_between_two_rules_keep_their_rows(grids_of):
    stops, rows = (60, 220, 320, 400, 480), ["Parent|Long|A2|A-|A", "|Short|P-1|A-2|F1"]
    paper = under_header("Entity|Term|One|Two|Three", "\n".join(rows * 3), stops)
    for y in (133, 159, 185):
        paper.rule(y, 56, 590)
    (grid,) = grids_of(paper)
    assert [row.split("|")[-3:] for row in body(grid)] == [row.split("|")[-3:] for row in rows * 3]


def test_a_table_of_years(grids_of):
    rows = [f"{name}|{2030 + at}|{2031 + at}" for at, name in enumerate(("Alder", "Birch", "Cedar", "Elm"))]
    (grid,) = grids_of(under_header("|U.S.|Japan", "\n".join(rows), step=16))
    assert body(grid) == rows


def test_a_table_of_ranges_and_dashes(grids_of):
    rows = ["Dividend yield|-|-", "Volatility|54.5 - 73.3%|47.8 - 61.4%", "Term|0.5 - 2.0|0.4 - 2.0"]
    (grid,) = grids_of(under_header("Input|Options|Units", "\n".join(rows), step=16))
    assert body(grid) == rows


def test_only_the_second_column_has_a_heading(grids_of):
    paper = Paper().lines(100, (60, 220), "|Brands", bold=True).rule(104, 216, 400)
    (grid,) = grids_of(paper.lines(118, (60, 220), "Americas|Alder, Birch\nEurope|Cedar\nAsia|Elm, Fir", step=16))
    assert (headings(grid)[-1], len(body(grid))) == ("Brands", 3)


def test_plain_headings_beside_an_empty_corner(grids_of):
    rows = ["Materials|Selling price less costs|Scrapped", "Work in hand|Price less completion|Sold"]
    paper = Paper().lines(100, STOPS, "|Basis|Reason").lines(124, STOPS, "\n".join(rows), step=16)
    (grid,) = grids_of(paper)
    assert (headings(grid)[-2:], body(grid)) == (["Basis", "Reason"], rows)


def test_a_numbered_section_may_cross_the_gutters(grids_of):
    stops = (60, 110, 260)
    paper = under_header("Exhibit|Name|Filed", "21.1|Subsidiaries|Herewith\n22.1|Guarantors|Herewith", stops, step=20)
    paper.lines(163, stops, "23.|Consents of the independent registered accountants", bold=True)
    (grid,) = grids_of(paper.lines(183, stops, "23.1|First consent|Herewith\n23.2|Second consent|In May", step=20))
    assert body(grid)[-1] == "23.2|Second consent|In May"


def test_a_header_that_every_page_repeats_is_no_running_head(tmp_path):
    report = Report()
    for page in range(6):
        report.new_page().write(60, 80, "Exhibit", bold=True)
        for x, text in zip(STOPS, ("Number", "Name", "Filed"), strict=True):
            report.write(x, 91, text, bold=True)
        for row, word in enumerate(("Charter", "Bylaws", "Indenture", "Plan")):
            for x, text in zip(STOPS, (f"E{page}{row}", f"{word} {'ABCDEF'[page]}", "Herewith"), strict=True):
                report.write(x, 110 + 18 * row, text)
    (grid,) = (block for block in lay_out(report.save(tmp_path)).pages[3].blocks if isinstance(block, Grid))
    assert headings(grid)[0] == "Exhibit Number"


def test_a_page_that_a_sentence_cites_makes_no_list_of_contents(grids_of):
    paper = Paper().lines(70, (60,), "Fees are discussed in the report on pages 31 and 35")
    paper.lines(100, (60, -420, -500), "|2024|2023", bold=True)
    (grid,) = grids_of(paper.lines(116, (60, -420, -500), "Audit|129|200\nReview|15|29\nOther|12|44"))
    assert body(grid)[0] == "Audit|129|200"


def test_a_row_of_ranges_heads_no_other_row(tmp_path):
    report = Report().lines("Acme plc", "Annual report for the year ended 31 December 2024")
    report.borderless(["|2024|2023", "Term|4.5|4.2", "Volatility|20% - 30%|25% - 35%", "Dividend yield|1.5%|1.2%"])
    assert {fact.row_path for fact in extract(report.save(tmp_path)).facts} == {("Term",), ("Dividend yield",)}
