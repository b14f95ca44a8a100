from drawing import Paper

from finnote_pipeline.layout.reading_order import order_blocks
from finnote_pipeline.model.table import Grid


def paragraph(name, count=4):
    return [f"{name} {line} of a paragraph that fills its own column" for line in range(count)]


def texts(paper, grids=()):
    page = paper.read()
    return [getattr(block, "text", "grid") for block in order_blocks(page, page.spans, list(grids))]


def test_columns_are_read_in_turn_between_full_width_lines():
    title = "A title that runs across both columns of the page, from the left margin nearly to the right one"
    paper = Paper().lines(80, (50,), title).lines(200, (50,), title)
    paper.lines(110, (50,), "\n".join(paragraph("Left"))).lines(110, (310,), "\n".join(paragraph("Right")))
    assert texts(paper) == [title, *paragraph("Left"), *paragraph("Right"), title]


def test_a_grid_is_read_in_its_own_column():
    paper = Paper().lines(110, (50,), "\n".join(paragraph("Left", 8))).lines(110, (310,), "The costs are as follows:")
    grid = Grid(1, (310, 125, 540, 180), [125, 180], [310, 540], [])
    assert texts(paper, [grid]) == [*paragraph("Left", 8), "The costs are as follows:", "grid"]


def test_bilingual_headings_are_parted_and_keep_their_numbers():
    paper = Paper().lines(100, (40, 65, 330, 355), "23.|TRADE RECEIVABLES|23.|應收賬款")
    assert texts(paper) == ["23. TRADE RECEIVABLES", "23. 應收賬款"]


def test_checkboxes_and_unit_lines_stay_whole():
    paper = Paper().lines(100, (60, 300), "√适用|□不适用\n编制单位：青岚股份有限公司|单位：元 币种：人民币")
    assert len(texts(paper)) == 2
