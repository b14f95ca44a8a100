from collections import Counter

import pymupdf
import pytest

from finnote_pipeline.pages.text_layer import read_text_layer
from finnote_pipeline.pages.visibility import read_visible
from finnote_pipeline.training.generator import BENCHMARK_SEEDS, TRAINING_SEEDS, generate_page
from finnote_pipeline.training.generator.pdf import draw_page


@pytest.fixture(scope="module")
def samples():
    return [generate_page(seed) for seed in range(300)]


def test_a_seed_always_gives_the_same_page(samples):
    assert generate_page(7) == samples[7] != samples[8]


def test_the_benchmark_keeps_its_own_seeds():
    assert TRAINING_SEEDS.stop <= BENCHMARK_SEEDS.start


def test_cells_never_overlap_and_rows_are_never_empty(samples):
    for grid in (grid for sample in samples for grid in sample.grids):
        slots = Counter(
            (cell.row + down, cell.column + across)
            for cell in grid.cells
            for down in range(cell.row_span)
            for across in range(cell.column_span)
        )
        assert max(slots.values()) == 1
        assert {row for row, _ in slots} == set(range(len(grid.row_edges) - 1))
        assert {column for _, column in slots} == set(range(len(grid.column_edges) - 1))


def test_each_span_lies_in_its_cell_or_outside_every_table(samples):
    for sample in samples:
        for span, owner in zip(sample.page.spans, sample.owners, strict=True):
            centre = pymupdf.Point((span.x0 + span.x1) / 2, (span.y0 + span.y1) / 2)
            assert len(span.edges) == len(span.text) + 1
            if owner is None:
                assert not any(centre in pymupdf.Rect(grid.box) for grid in sample.grids)
                continue
            grid = sample.grids[owner.grid]
            cell = next(cell for cell in grid.cells if (cell.row, cell.column) == (owner.row, owner.column))
            assert centre in pymupdf.Rect(cell.box)
            assert (owner.role == "header") == (owner.row < grid.header_rows)


def test_pages_vary_and_about_a_tenth_have_no_table(samples):
    assert {sample.language for sample in samples} == {"zh", "zh-Hant", "en", "de", "bilingual"}
    assert len({sample.borders for sample in samples}) == 6
    assert 15 <= sum(not sample.grids for sample in samples) <= 45
    cells = [cell for sample in samples for grid in sample.grids for cell in grid.cells]
    assert any(cell.row_span > 1 and cell.row > 3 for cell in cells)
    assert any(cell.column_span > 1 for cell in cells)
    assert {"$", ")"} <= {span.text for sample in samples for span in sample.page.spans}


def test_the_pdf_prints_the_same_characters_in_the_same_places(samples):
    for sample in [sample for sample in samples[:14] if sample.page.origin == "text"]:
        document = pymupdf.open()
        draw_page(document, sample)
        drawn = document[0]
        [read] = read_text_layer(read_visible(drawn))
        places = [(c, x, span.y1) for span in read.spans for c, x in zip(span.text, span.edges, strict=False)]
        for span in sample.page.spans:
            assert any(c == span.text[0] and abs(x - span.x0) + abs(y - span.y1) < 1 for c, x, y in places), span.text
