"""Whatever stands on a page, and whatever the network says of it, the decoder gives valid grids."""

import random

import pytest
from grids import assert_valid
from hypothesis import given, settings
from hypothesis import strategies as st

from finnote_pipeline.layout.reading_order import order_blocks
from finnote_pipeline.model.document import Line
from finnote_pipeline.model.page import Page, Rule, Span
from finnote_pipeline.tables.borderless import WEIGHTS, find_borderless
from finnote_pipeline.training.generator import generate_page

TEXTS = [
    "1,234",
    "(56)",
    "7",
    "-",
    "$",
    ")",
    "%",
    "2031",
    "1,234 5,678",
    "Total",
    "net of tax",
    "合计",
    "合",
    "1,",
    ".....",
]
piece = st.tuples(st.sampled_from(TEXTS), st.integers(0, 11), st.integers(0, 24), st.sampled_from([6.0, 9.0]))
rule = st.tuples(st.integers(0, 24), st.integers(0, 11), st.integers(1, 11))


def span_at(text, column, line, size):
    x, y = 40.0 + 38 * column, 100.0 + 7 * line
    edges = [x + at * size / 2 for at in range(len(text) + 1)]
    return Span(text, x, y - size, edges[-1], y, edges, size)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["alignment", "network"])
@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(pieces=st.lists(piece, max_size=60, unique_by=lambda p: p[1:3]), rules=st.lists(rule, max_size=5))
def test_scattered_text_gives_valid_grids(weights, pieces, rules):
    spans = [span_at(*each) for each in pieces]
    horizontals = [Rule(102.0 + 7 * line, 38.0 * start, 38.0 * (start + length)) for line, start, length in rules]
    for grid in find_borderless(Page(1, 595, 842, spans, horizontals), spans, [], weights):
        assert_valid(grid)


@pytest.mark.parametrize("seed", range(40))
def test_damaged_tables_give_valid_grids_and_reading_order_loses_nothing(seed):
    page, dice = generate_page(seed).page, random.Random(seed)
    spans = [span for span in page.spans if dice.random() < 0.8]
    grids = find_borderless(page, spans, [])
    for grid in grids:
        assert_valid(grid)
    blocks = order_blocks(page, spans, grids)
    ordered = [id(span) for block in blocks if isinstance(block, Line) for span in block.spans]
    assert sorted(ordered) == sorted(map(id, spans))
    assert sum(not isinstance(block, Line) for block in blocks) == len(grids)
