import subprocess
import sys

import pymupdf
import pytest
from PIL import Image

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.pages.limits import DrawingLimit
from finnote_pipeline.pages.opening import open_report

LINE = b"10 10 m 20 20 l S\n"


def pdf(pages=3, **options):
    document = pymupdf.open()
    for number in range(pages):
        document.new_page().insert_text((50, 50), f"page {number}")
    return document.tobytes(**options)


def page_of(instructions, nested_forms=0):
    """Each form draws the one inside it ten times."""
    document = pymupdf.open("pdf", pdf(1))
    resources = "<<>>"
    for _ in range(nested_forms):
        form = document.get_new_xref()
        document.update_object(form, f"<< /Subtype /Form /BBox [0 0 99 99] /Resources {resources} >>")
        document.update_stream(form, instructions)
        resources, instructions = f"<< /XObject << /Inner {form} 0 R >> >>", b"/Inner Do\n" * 10
    document.xref_set_key(document[0].xref, "Resources", resources)
    document.update_stream(document[0].get_contents()[0], instructions)
    return document


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html><body>404 Not Found</body></html>", "not a PDF"),
        (pdf()[:-400], "truncated"),
        (pdf()[:20], "truncated"),
        (b"%PDF-1.7\nrubbish\n%%EOF", "damaged"),
        (pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_its_cause(tmp_path, data, cause):
    (tmp_path / "report.pdf").write_bytes(data)
    with pytest.raises(UnreadableReportError, match=cause):
        open_report(tmp_path / "report.pdf")


@pytest.mark.parametrize(
    "data",
    [pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="secret"), b"\r\n" + pdf(), pdf() + bytes(10_000)],
    ids=["owner password only", "bytes before the header", "padded"],
)
def test_a_file_that_a_viewer_opens_is_read(tmp_path, data):
    (tmp_path / "report.pdf").write_bytes(data)
    assert open_report(tmp_path / "report.pdf")[2].get_text().strip() == "page 2"


@pytest.mark.parametrize(("kind", "pages"), [("PNG", 1), ("JPEG", 1), ("TIFF", 2)])
def test_an_image_opens_as_a_pdf_unless_it_is_cut_short(tmp_path, kind, pages):
    path, picture = tmp_path / "stored.pdf", Image.effect_noise((200, 300), 60)
    picture.save(path, kind, **{"save_all": True, "append_images": [picture]} if pages > 1 else {})
    document = open_report(path)
    assert (document.is_pdf, document.page_count) == (True, pages)
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(UnreadableReportError, match="truncated"):
        open_report(path)


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("FINNOTE_MAX_PAGES", "2")
    (tmp_path / "report.pdf").write_bytes(pdf())
    with pytest.raises(UnreadableReportError, match="3 pages, over the limit of 2"):
        open_report(tmp_path / "report.pdf")


def test_the_drawing_limit_counts_the_drawings_in_forms(monkeypatch):
    monkeypatch.setenv("FINNOTE_MAX_DRAWINGS", "1000")
    for within, over in ((page_of(LINE * 1000), page_of(LINE * 1001)), (page_of(LINE, 2), page_of(LINE, 3))):
        DrawingLimit().check(within[0])
        with pytest.raises(UnreadableReportError, match="page 1 has over 1,000 drawings"):
            DrawingLimit().check(over[0])


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_DATA")
def test_input_past_the_limits_is_refused_under_a_cap_on_memory(tmp_path):
    page_of(LINE * 5_000_000).save(tmp_path / "lines.pdf", deflate=True)
    page_of(LINE, nested_forms=12).save(tmp_path / "forms.pdf")
    Image.new("1", (13_000, 13_000)).save(tmp_path / "poster.png")
    script = """
import pathlib, sys
from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.pages.report import parse_report
from finnote_pipeline.pipeline.watchdog import deadline
from finnote_pipeline.pipeline.watchdog import memory_allowance
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        with memory_allowance(300_000_000), deadline(60):
            parse_report(path)
    except UnreadableReportError as error:
        print(path.name, error)
try:
    with memory_allowance(300_000_000):
        bytearray(400_000_000)
except MemoryError:
    print("the cap holds")
"""
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert result.stdout.splitlines() == [
        "forms.pdf page 1 has over 500,000 drawings, the limit (FINNOTE_MAX_DRAWINGS)",
        "lines.pdf page 1 has over 500,000 drawings, the limit (FINNOTE_MAX_DRAWINGS)",
        "poster.png an image of over 150,000,000 pixels",
        "the cap holds",
    ]
