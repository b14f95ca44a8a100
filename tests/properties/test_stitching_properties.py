"""However a table is broken over pages, the stitcher gives back its cells: each once, and in order."""

from itertools import accumulate, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.document import Document, PageFlow
from finnote_pipeline.model.page import Frame
from finnote_pipeline.model.table import Cell, Context, Grid
from finnote_pipeline.tables.stitching.gathering import structure_tables

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
HEADINGS = ["项目", "期初余额", "本期增加", "本期减少", "期末余额"]
ROW_HEIGHT = 20


@st.composite
def tables(draw):
    """A header and rows, and each column's width."""
    widths = draw(st.lists(st.integers(70, 100), min_size=2, max_size=len(HEADINGS)))
    amounts = st.lists(st.integers(1000, 10**8), min_size=len(widths) - 1, max_size=len(widths) - 1)
    rows = draw(st.lists(amounts, min_size=2, max_size=12))
    body = [
        [f"{'甲乙丙丁戊己庚辛壬癸子丑'[n]}公司", *(f"{cents / 100:,.2f}" for cents in row)]
        for n, row in enumerate(rows)
    ]
    return HEADINGS[: len(widths)], body, widths


def page_with(number, rows, widths, left):
    xs, ys = list(accumulate(widths, initial=left)), [80 + ROW_HEIGHT * n for n in range(len(rows) + 1)]
    cells = [
        Cell(r, c, text, number, Box(xs[c], ys[r], xs[c + 1], ys[r + 1]))
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    ]
    return PageFlow(number, 595, 842, Frame(), [], [Grid(number, Box(xs[0], ys[0], xs[-1], ys[-1]), ys, xs, cells)])


def stitched(parts, widths, lefts):
    pages = [page_with(n, rows, widths, left) for n, (rows, left) in enumerate(zip(parts, lefts, strict=False), 1)]
    found = structure_tables(Document("r", len(pages), pages, "zh", [Context()]))
    return [
        [[cell.text for cell in table.cells if cell.row == row] for row in range(table.row_count)] for table in found
    ]


drifting_margins = st.lists(st.integers(50, 75), min_size=14, max_size=14)


@seeded
@given(tables(), drifting_margins, st.booleans(), st.data())
def test_page_breaks_change_nothing(table, lefts, repeats_header, data):
    header, body, widths = table
    breaks = sorted(data.draw(st.sets(st.integers(0, len(body) - 1), min_size=1)))  # 0 strands the header
    first, *rest = (body[start:stop] for start, stop in pairwise([0, *breaks, len(body)]))
    parts = [[header, *first], *([header, *rows] if repeats_header else rows for rows in rest)]
    assert stitched(parts, widths, lefts) == [[header, *body]]


@seeded
@given(tables(), drifting_margins)
def test_a_table_that_has_ended_does_not_take_in_the_next_with_the_same_columns(table, lefts):
    header, body, widths = table
    whole = [header, *body[:-1], ["合计", *body[-1][1:]]]
    assert stitched([whole, whole], widths, lefts) == [whole, whole]
