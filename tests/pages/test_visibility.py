"""Only what a reader sees is read."""

import io

import pymupdf
import pytest
from drawing import Report
from PIL import Image

from finnote_pipeline.pages import visibility
from finnote_pipeline.pages.text_layer import read_text_layer

WHITE, BLACK, BLUE = (1, 1, 1), (0, 0, 0), (0.1, 0.2, 0.6)
PATCH = pymupdf.Rect(298, 190, 340, 204)


def read(report):
    return read_text_layer(visibility.read_visible(report.document.reload_page(report.page)))[0]


def texts(report):
    return [span.text for span in read(report).spans[:-1]]  # the last is the page number


def sales(amount="7,315"):
    report = Report()
    report.write(100, 200, "Sales")
    report.write(300, 200, amount)
    return report


def enclose(report, before, after="Q", resources=None):
    """Put the last thing drawn between two PDF instructions, whose y runs upwards."""
    document, last = report.document, report.page.get_contents()[-1]
    document.update_stream(last, f"q {before}\n".encode() + document.xref_stream(last) + f"\n{after}".encode())
    for key, value in (resources or {}).items():
        document.xref_set_key(int(document.xref_get_key(report.page.xref, "Resources")[1].split()[0]), key, value)


def form(report, instructions):
    xref, resources = report.document.get_new_xref(), report.document.xref_get_key(report.page.xref, "Resources")[1]
    group = "/Group<</S/Transparency/CS/DeviceRGB>>"
    report.document.update_object(xref, f"<</Subtype/Form/BBox[0 0 595 842]{group}/Resources {resources}>>")
    report.document.update_stream(xref, instructions)
    return f"{xref} 0 R"


def picture(colour):
    file = io.BytesIO()
    Image.new("RGBA", (40, 20), colour).save(file, "PNG")
    return {"stream": file.getvalue(), "keep_proportion": False}


def square_annotation(page):
    annotation = page.add_rect_annot(PATCH)
    annotation.set_colors(stroke=WHITE, fill=WHITE)
    annotation.update()


def strips(page):
    for y in range(190, 204, 2):
        page.draw_rect((298, y, 340, y + 2), fill=WHITE, color=None)


def stencil(page):
    """An image of one bit, through which the fill colour is painted."""
    page.draw_rect(PATCH, fill=WHITE, color=None)
    mask = b"q 1 g 42 0 0 14 298 638 cm BI /W 8 /H 1 /IM true /F /AHx ID 00> EI Q"
    page.parent.update_stream(page.get_contents()[-1], mask)


COVERS = {
    "a stencil": stencil,
    "white": lambda page: page.draw_rect(PATCH, fill=WHITE, color=None),
    "tinted and rounded": lambda page: page.draw_rect(PATCH, fill=(0.9, 0.9, 0.7), color=None, radius=0.2),
    "a little too small": lambda page: page.draw_rect((299, 194.5, 340, 204), fill=WHITE, color=None),
    "a thick line": lambda page: page.draw_line((298, 197), (340, 197), color=WHITE, width=14),
    "an image": lambda page: page.insert_image(PATCH, **picture("white")),
    "strips": strips,
}


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("cover", COVERS)
def test_a_patch_gives_the_new_amount(cover, rotation):
    report = sales()
    COVERS[cover](report.page)
    report.write(300, 200, "7,815")
    report.page.set_rotation(rotation)
    assert texts(report) == ["Sales", "7,815"]


def test_a_patch_over_one_digit():
    report = sales()
    report.page.draw_rect((307.5, 190, 312.5, 204), fill=WHITE, color=None)
    report.write(307.5, 200, "8")
    assert texts(report) == ["Sales", "7,815"]


def masked(report):
    mask = form(report, b"1 g 0 0 200 842 re f")
    enclose(report, "/Mask gs", resources={"ExtGState/Mask": f"<</SMask<</S/Luminosity/G {mask}>>>>"})


def in_a_clear_group(report):
    last = report.page.get_contents()[-1]
    group = form(report, report.document.xref_stream(last))
    report.document.update_stream(last, b"/Group Do")
    enclose(report, "/Clear gs", resources={"ExtGState/Clear": "<</ca 0>>", "XObject/Group": group})


HIDINGS = {
    "blacked out": lambda report: report.page.draw_rect(PATCH, fill=BLACK),
    "black on black": lambda report: report.page.draw_rect(PATCH, fill=BLACK, overlay=False),
    "an annotation": lambda report: square_annotation(report.page),
    "clipped": lambda report: enclose(report, "0 0 200 842 re W n"),
    "clipped to nothing": lambda report: enclose(report, "0 0 0 0 re W n"),
    "in a hole of the clip": lambda report: enclose(report, "0 0 595 842 re 298 638 42 14 re W* n"),
    "masked": masked,
    "in a clear group": in_a_clear_group,
}


@pytest.mark.parametrize("hiding", HIDINGS)
def test_a_hidden_amount_is_not_read(hiding):
    report = sales()
    HIDINGS[hiding](report)
    assert texts(report) == ["Sales"]


@pytest.mark.parametrize(
    ("ground", "options"),
    [
        (BLUE, {"color": BLUE}),
        (WHITE, {"color": (0.98, 0.98, 0.98)}),
        (WHITE, {"opacity": 0.02}),
        (WHITE, {"render_mode": 3}),
    ],
)
def test_print_that_leaves_no_mark_is_not_read(ground, options):
    report = sales("")
    report.page.draw_rect(PATCH, fill=ground, color=None)
    report.write(300, 200, "7,315", **options)
    assert texts(report) == ["Sales"]


@pytest.mark.parametrize(("colour", "expected"), [("white", ["Sales"]), ("navy", ["Sales", "7,315"])])
def test_a_white_amount_on_an_image(colour, expected):
    report = sales("")
    report.page.insert_image(PATCH, **picture(colour))
    report.write(300, 200, "7,315", color=WHITE)
    assert texts(report) == expected


def clipped_patch(report):
    COVERS["white"](report.page)
    enclose(report, "0 0 200 842 re W n")


HARMLESS = {
    "a highlight": lambda report: report.page.add_highlight_annot(PATCH),
    "a tint": lambda report: report.page.draw_rect(PATCH, fill=(1, 1, 0), fill_opacity=0.6),
    "a clear image": lambda report: report.page.insert_image(PATCH, **picture((255, 255, 255, 0))),
    "a patch that is clipped away": clipped_patch,
    "a clip through its last digits": lambda report: enclose(report, "0 0 312 842 re W n"),
    "a clip with corners cut": lambda report: enclose(report, "0 0 m 595 0 l 595 800 l 0 842 l h W n"),
    "a reader's note": lambda report: report.page.add_freetext_annot((330, 190, 420, 204), "was 6,204?", fontsize=9),
}


@pytest.mark.parametrize("drawing", HARMLESS)
def test_an_amount_that_still_shows_is_read(drawing):
    report = sales()
    HARMLESS[drawing](report)
    assert texts(report) == ["Sales", "7,315"]


@pytest.mark.parametrize(("first", "second", "kept"), [("7,315", ",204", 2), ("Rate", "(%)", 2), ("7,815", "7,315", 1)])
def test_only_the_overflow_of_a_cell_outlives_its_clip(first, second, kept):
    report = Report()
    for y, text in ((200, first), (212, second)):
        report.write(300, y, text)
        enclose(report, "298 638 42 14 re W n")
    assert texts(report) == [first, second][:kept]


def test_an_annotation_in_place_of_an_amount_is_read():
    report = sales()
    report.page.add_freetext_annot(PATCH + (0, 2, 0, 0), "7,815", fontsize=9, fill_color=WHITE)
    assert sorted(texts(report)) == ["7,815", "Sales"]


def test_a_covered_table_leaves_no_rules():
    report = Report().table(["Item|2024", "Sales|7,315"])
    report.page.draw_rect((50, 70, 550, 130), fill=WHITE, color=None)
    page = read(report)
    assert (len(page.spans), page.horizontals, page.verticals) == (1, [], [])


def test_an_ordinary_page_is_not_drawn(monkeypatch):
    monkeypatch.delattr(visibility, "seen_shares")
    report = Report()
    for _ in range(3):  # word processors clip each run, also a blank one
        report.write(100, 100, " ")
        enclose(report, "90 730 42 24 re W n")
    report.page.draw_rect(PATCH, fill=(0.8, 0.8, 0.8), color=None)
    report.write(100, 200, "Sales")
    report.write(300, 200, "7,315")
    enclose(report, "298 638 42 14 re W n")
    enclose(report, "0 0 m 0 842 l 595 842 l 595 0 l 0 0 l 0 0 m h W n")
    report.page.draw_rect((90, 170, 340, 186), fill=BLUE)
    report.write(300, 182, "2024", color=WHITE)
    assert texts(report) == ["2024", "Sales", "7,315"]


@pytest.mark.parametrize(
    ("places", "options"),
    [
        ([(280, 202)], {"size": 20, "color": (0.75, 0.75, 0.75), "opacity": 0.5}),
        ([(280, 205)], {"size": 30, "color": (1, 0, 0)}),
        ([(280, 201)], {"size": 12, "color": (0.6, 0.6, 0.6)}),
        ([(180, 201)], {"size": 16, "opacity": 0.2}),
        ([(x, y) for x in (85, 285) for y in range(100, 800, 100)], {"size": 9, "color": (0.8, 0.8, 0.8)}),
        ([(x, y) for x in (180, 380) for y in range(100, 800, 100)], {"size": 9, "opacity": 0.3}),
    ],
)
def test_level_watermarks_are_dropped(places, options):
    report = sales()
    for x, y in places:
        report.write(x, y, "COPY 20240906", **options)
    assert texts(report) == ["Sales", "7,315"]


def test_grey_headings_and_comparatives_stay():
    report = sales()
    report.write(100, 150, "Revenue", size=20, color=(0.72, 0.72, 0.72))
    for y in (200, 220, 240):
        report.write(400, y, "RMB'000", color=(0.6, 0.6, 0.6))
    assert texts(report) == ["Revenue", "Sales", "7,315", *["RMB'000"] * 3]


@pytest.mark.parametrize(
    ("amount", "bars", "expected"),
    [
        ("7,315", [(294.5, 196.6, 299, 197.3)], "-7,315"),
        ("7,315", [(296, 197, 298.6, 197.4)], "-7,315"),
        ("$7,315", [(289, 196.6, 296, 197.3)], "-$7,315"),
        ("7,315", [(323.5, 196.6, 328, 197.3)], "7,315-"),
        ("7,315", [(295, 195.5, 298, 198.5)], "7,315"),  # a bullet
        ("7,315", [(294.5, 201, 299, 201.5)], "7,315"),  # an underline
        ("7,315", [(x, 196.6, x + 4, 197.3) for x in (279, 287, 295)], "7,315"),  # a leader
        ("7,315", [(294.5, 196.6, 299, 197.3), (294.2, 150, 294.7, 250)], "7,315"),  # a tick on an axis
        ("Other", [(294.5, 196.6, 299, 197.3)], "Other"),
    ],
)
def test_a_bar_beside_an_amount_is_its_minus(amount, bars, expected):
    report = sales(amount)
    for bar in bars:
        report.page.draw_rect(bar, fill=BLACK, color=None)
    assert texts(report) == ["Sales", expected]


def test_a_stroked_minus_is_no_rule():
    report = sales()
    report.rule(294, 197, 299, 197)
    page = read(report)
    assert (page.spans[1].text, page.horizontals) == ("-7,315", [])
