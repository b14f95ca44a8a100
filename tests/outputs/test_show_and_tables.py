import json

import pytest
from homes import invoke, rows
from PIL import Image
from typer.testing import CliRunner

from finnote_pipeline.cli import app
from finnote_pipeline.outputs.page_images import BLUE


def show(home, raw_text, path):
    """What show prints for the number, and the colour just inside the right edge of any number's cell."""
    query = "SELECT raw_text, fact_id, x0, y0, x1, y1 FROM stored_facts"
    facts = {raw: (fact_id, box) for raw, fact_id, *box in rows(home, query)}
    result = invoke(home, "show", facts[raw_text][0], "--out", path)
    assert result.exit_code == 0, result.output
    picture = Image.open(path)

    def colour(raw, outside=False):
        x0, y0, _, y1 = facts[raw][1]
        return picture.getpixel((round(2 * x0) + (-3 if outside else 3), round(y0 + y1) - 4))

    return result.output, colour


def test_show_marks_the_cell_and_the_sums_that_vouch_for_it(published, tmp_path):
    output, colour = show(published, "1,850.50", tmp_path / "fact.png")
    assert "1,850,500 CNY (passed)" in output and "page 2 of yuanting.pdf" in output and "holds at 5,285,500" in output
    assert colour("1,850.50", outside=True) == BLUE
    red, green, _ = colour("2,671.00")
    assert green > red + 15
    assert len(set(colour("12,450.35"))) == 1


def test_show_marks_a_failed_sum(published, tmp_path):
    output, colour = show(published, "7,710,251.35", tmp_path / "fact.png")
    assert "quarantined" in output and "printed 7,710,251.35, expected 7,710,250.35" in output
    red, green, _ = colour("12,450.35")
    assert red > green + 15


def test_show_names_an_unknown_fact(published):
    result = invoke(published, "show", "nothing")
    assert result.exit_code == 1 and "no fact has the id 'nothing'" in result.output


def tables(*arguments):
    return CliRunner().invoke(app, ["tables", *map(str, arguments)])


def test_tables_prints_grids_and_makes_no_home(published, tmp_path, monkeypatch):
    monkeypatch.setenv("FINNOTE_HOME", str(tmp_path / "home"))
    output = tables(published.root.with_name("yuanting.pdf")).output
    assert "存货 (page 2, 6 rows x 4 columns, ruled)" in output
    assert ["原材料", "1,850.50", "42.00", "1,808.50"] in [line.split() for line in output.splitlines()]
    assert not (tmp_path / "home").exists()


def test_tables_of_some_pages_keep_their_page_numbers(published):
    output = tables(published.root.with_name("yuanting.pdf"), "--pages", "3", "--format", "JSON").output
    assert [json.loads(line)["pages"] for line in output.splitlines()] == [[3], [3], [3]]


@pytest.mark.parametrize(
    ("name", "pages", "cause"),
    [
        ("yuanting.pdf", "2-9", "ends at page 3"),
        ("yuanting.pdf", "3-1", "one range"),
        ("absent.pdf", "1", "no such file"),
    ],
)
def test_tables_names_a_wrong_request(published, name, pages, cause):
    result = tables(published.root.with_name(name), "--pages", pages)
    assert result.exit_code == 1 and cause in result.output
