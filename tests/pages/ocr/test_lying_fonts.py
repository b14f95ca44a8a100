import pytest
from scanning import FONT, ROWS, note_page, placed, printed, saved, texts

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.pages.report import parse_report

CHARACTERS = {character for _, _, text in placed() for character in text}
CHINESE = sorted(character for character in CHARACTERS if character > "\u4e00" and character < "\ua000")


def read_with_map(folder, lies, rows=ROWS, turn=0):
    """Parse the note with a character map that gives the wrong character for some glyphs."""
    page = note_page(rows)
    page.set_rotation(turn)
    characters = {character for _, _, text in placed(rows) for character in text}
    pairs = [f"<{FONT.has_glyph(ord(real)):04x}> <{ord(lies.get(real, real)):04x}>" for real in characters]
    character_map = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <0000> <ffff> "
        f"endcodespacerange {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap end end"
    )
    for xref, *_ in page.get_fonts():
        page.parent.update_stream(
            int(page.parent.xref_get_key(xref, "ToUnicode")[1].split()[0]), character_map.encode()
        )
    (read,) = parse_report(saved(page, folder)).pages
    return read


@pytest.mark.parametrize(
    "lies",
    [
        {"原": "燃"},
        {"末": "初", "初": "末"},
        {"库": "\ue001", "存": "\ufffd", "合": "A", "商": "礴"},
        {character: chr(ord(character) + 1) for character in CHINESE},
        dict.fromkeys(CHINESE, "\ufffd"),
    ],
    ids=["one likely character", "two swapped", "unusable ones", "all shifted", "none mapped"],
)
def test_wrong_characters_are_corrected_and_the_digits_stay_exact(tmp_path, lies):
    page = read_with_map(tmp_path, lies)
    assert list(map(fold, texts(page))) == list(map(fold, printed()))
    assert {span.confidence for span in page.spans} == {1}


def test_wrong_letters_are_corrected_on_a_turned_page(tmp_path):
    rows = [
        ("Item", "2024", "2023"),
        ("Raw materials", "12", "9"),
        ("Finished goods", "30", "8"),
        ("Total", "42", "17"),
    ]
    page = read_with_map(tmp_path, {"a": "x", "o": "q"}, rows, turn=90)
    assert {"Rawmaterials", "Finishedgoods", "Total"} <= set(texts(page))


def test_wrong_digits_send_the_page_to_ocr_so_that_sums_must_vouch_for_them(tmp_path):
    page = read_with_map(tmp_path, {"3": "8", "8": "3"})
    assert texts(page) == printed()
    assert page.origin == "ocr"


def test_a_true_map_costs_no_ocr(tmp_path, recognitions):
    assert texts(read_with_map(tmp_path, {})) == printed()
    assert not recognitions
