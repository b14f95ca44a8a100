import pytest

from finnote_pipeline.layout.running import split_running
from finnote_pipeline.model.page import Page, Span

HEAD = "Notes to the Consolidated Financial Statements"


def page_of(number, lines, origin="text"):
    spans = [
        Span(text, 50 + 120 * place, y - 9, 150 + 120 * place, y, [], 9)
        for y, texts in lines.items()
        for place, text in enumerate(texts)
    ]
    return Page(number, 595, 842, spans, [], [], origin=origin)


def body_of(head, origin):
    pages = [page_of(number, {55: [HEAD]}) for number in range(1, 20)]
    pages += [page_of(number, head | {90: ["Inventories", "1,204"]}, origin) for number in (20, 21, 22)]
    return [span.text for span in split_running(pages, [page.spans for page in pages])[-1][1]]


@pytest.mark.parametrize(
    "head",
    [
        {55: ["Notes to the", "Consolidated", "Financial", "Statements"]},
        {55: ["Bluemist Engineering Holdings Limited", HEAD]},
        {40: ["Bluemist Engineering"], 55: [HEAD]},
    ],
)
def test_a_scanned_head_is_found_in_pieces_or_with_its_logo(head):
    assert body_of(head, "ocr") == ["Inventories", "1,204"]
    assert len(body_of(head, "text")) > 2
