import pytest
from msgspec.structs import replace
from structure import score_page
from structure_metrics import canonical, layout, teds

from finnote_pipeline.model.table import Cell
from finnote_pipeline.training.generator import generate_page


def cells(*rows):
    return [
        Cell(row, column, text, 1, (column * 10, row * 10, column * 10 + 10, row * 10 + 10))
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    ]


def test_teds_counts_edits_against_the_larger_tree():
    truth = cells(["ab", "1"], ["cd", "2"])  # a table, two rows and four cells
    assert teds(truth, cells(["ab", "1"])) == pytest.approx(1 - 3 / 7)
    assert teds(truth, cells(["ax", "1"], ["cd", "2"])) == pytest.approx(1 - 0.5 / 7)
    assert teds(truth, [*truth[:2], replace(truth[2], column_span=2)]) == pytest.approx(1 - 2 / 7)


def test_what_the_page_leaves_open_does_not_count():
    one = cells(["Item", "Group"], ["", "2024"], ["Cash . . .", "$ 5"])
    other = cells(["", "", "Group"], ["Item", "", "2024"], ["", "", ""], ["Cash", "", "$5"])
    assert layout(canonical(one, 20)) == layout(canonical(other, 20))


def test_the_truth_scores_in_full_and_a_missed_table_scores_nothing():
    sample = generate_page(5)
    tables = [grid.cells for grid in sample.grids]
    whole, short = score_page(sample, tables), score_page(sample, tables[1:])
    assert whole["teds"] == whole["exact"] == whole["tables"] > 1
    assert whole["matched_cells"] == whole["true_cells"]
    assert (short["teds"], short["matched_cells"]) == (whole["teds"] - 1, whole["true_cells"] - len(tables[0]))
    assert score_page(sample, [*tables, tables[0]])["false_tables"] == 1
