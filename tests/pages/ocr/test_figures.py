import numpy as np
import pymupdf
import pytest

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Page, Rule, Span
from finnote_pipeline.model.table import Cell
from finnote_pipeline.pages.ocr.cell_reader import CellReading
from finnote_pipeline.pages.ocr.proofreading import (
    as_thousands_heading,
    renumbered,
    respelt,
    with_known_words,
    with_unread_marked,
)
from finnote_pipeline.pages.ocr.recognizer import Guess, Recognition
from finnote_pipeline.pages.ocr.separators import mend_separators, mend_wrapped
from finnote_pipeline.rereading.captions import _rival
from finnote_pipeline.rereading.column_form import column_places, in_form, is_malformed
from finnote_pipeline.rereading.scanned_labels import _by_vote


@pytest.mark.parametrize(
    ("read", "mended"),
    [
        (["1.098,644,089.29", "(33.761.826.50)", "1,340,72"], ["1,098,644,089.29", "(33,761,826.50)", "1,340,72"]),
        (["1.234", "12,345.678", "2024.12.31", "192.168.1.1"], ["1.234", "12,345.678", "2024.12.31", "192.168.1.1"]),
        (["1.234,56", "9.876.543", "2.000,10", "5,555,500,10"], ["1.234,56", "9.876.543", "2.000,10", "5.555.500,10"]),
    ],
)
def test_separators_are_mended_only_where_the_grouping_settles_them(read, mended):
    spans = [Span(text, 0, 0, 1, 1, [], 9) for text in read]
    mend_separators(spans)
    assert [span.text for span in spans] == mended


@pytest.mark.parametrize(
    ("read", "places", "mended"),
    [
        ("258,748.765", 0, "258,748,765"),
        ("258,748.765", 3, "258,748.765"),
        ("4,500,25", 2, "4,500.25"),
        ("2,102,683 38", 2, "2,102,683.38"),
        ("2,102,68338", 2, "2,102,68338"),
        ("1.234", 0, "1.234"),
        ("0.125", 0, "0.125"),
    ],
)
def test_the_column_settles_what_one_amount_cannot(read, places, mended):
    assert in_form(read, places, False) == mended


def test_a_column_has_the_places_of_most_of_its_amounts():
    assert column_places(["1,200.50", "3,400.25", "5,600.750", "0.5", "合计"], False) == 2
    assert column_places(["1,200.50", "3,400"], False) is None


@pytest.mark.parametrize("text", ["(1,204.50", "1,204.50)", "13,88,990.31", "2,102,68338", "1.204"])
def test_malformed_amounts_are_known(text):
    assert is_malformed(text, 2, False)
    assert not is_malformed("(1,204.50)", 2, False)


def test_print_that_the_recognizer_passed_over_is_marked():
    reading = Recognition([Guess(digit, 7 + 14 * index, 1.0) for index, digit in enumerate("785")])
    assert with_unread_marked(reading, np.ones((20, 42), np.uint8), (0, 0, 42, 20)).text == "785"
    assert with_unread_marked(reading, np.ones((20, 70), np.uint8), (0, 0, 70, 20)).text == "785\ufffd"


@pytest.mark.parametrize(
    ("first", "word"),
    [
        (Guess("同", 0, 0.6, "固"), "固定资产"),
        (Guess("同", 0, 0.6, "国"), "同定资产"),
        (Guess("同", 0, 0.99, "固"), "同定资产"),
    ],
)
def test_a_known_word_only_chooses_among_what_the_recognizer_thought_possible(first, word):
    assert with_known_words(Recognition([first, *(Guess(sure, 0, 1.0) for sure in "定资产")]), False).text == word


@pytest.mark.parametrize(
    ("read", "word"),
    [
        ("(Milions)", "(Millions)"),
        ("BILION", "BILLION"),
        ("Ubrige", "Übrige"),
        ("minions", "minions"),
        ("Vear", "Year"),
    ],
)
def test_a_known_word_gets_back_its_doubled_letters_and_accents(read, word):
    span = respelt(Span(read, 0, 0, len(read), 1, list(range(len(read) + 1)), 9))
    assert (span.text, len(span.edges), span.edges[-1]) == (word, len(word) + 1, len(read))


@pytest.mark.parametrize(
    ("read", "mended"),
    [(["504.16", "3,654,", "50"], ["504,16", "3,654.", "50"]), (["1.23", "4.56"], ["1.23", "4.56"])],
)
def test_an_amount_that_wraps_in_a_ruled_cell_is_mended_as_a_whole(read, mended):
    spans = [Span(text, 10, 10 * line + 5, 40, 10 * line + 14, [], 9) for line, text in enumerate(read)]
    mend_wrapped(Page(1, 100, 100, spans, [Rule(0, 0, 50)], [Rule(0, 0, 50)]))
    assert [span.text for span in spans] == mended


@pytest.mark.parametrize(
    ("again", "differs"), [("民國 113 12 月 31 日", False), ("民國 113年及 111年1月1日至12月31日", True)]
)
def test_a_caption_read_again_in_part_is_no_other_caption(again, differs):
    assert bool(_rival("民國 113年及 112年1月1日至12月31日", [CellReading(again, 0.95)] * 3)) == differs


def test_a_skewed_cells_box_keeps_its_size():
    frame = Frame(*pymupdf.Matrix(91.5))
    x0, y0, x1, y1 = frame.without_skew(frame.map(Box(100, 200, 220, 207)))
    assert (x1 - x0, y1 - y0) == pytest.approx((7, 120), abs=0.05)


def test_a_date_keeps_its_comma_and_a_quarter_its_space():
    spans = [Span(text, 0, 0, 1, 1, [0.0] * (len(text) + 1), 9) for text in ("December 31.2021", "Q42022", "31.2021")]
    mend_separators(spans)
    assert [span.text for span in spans] == ["December 31, 2021", "Q4 2022", "31.2021"]


def test_a_column_of_coupons_has_three_decimals():
    assert column_places(["4.750", "3.375", "3.750", "4.500", "3.875"], False) == 3
    assert column_places(["4.750", "3.375", "3,750", "4.500", "3.875", "1.204"], False) == 0


def recognition(text, rivals=""):
    return Recognition([Guess(character, 10.0 * at, 0.8, rivals) for at, character in enumerate(text)])


@pytest.mark.parametrize(
    ("read", "printed"), [("£0003", "£'000"), ("£00,,", "£'000"), ("£000", "£000"), ("£0.03", "£0.03")]
)
def test_a_small_heading_of_thousands_is_no_amount(read, printed):
    assert as_thousands_heading(recognition(read)).text == printed


def test_a_doubtful_character_is_in_its_pages_script():
    assert with_known_words(recognition("吐鲁番減", rivals="减"), traditional=False).text == "吐鲁番减"


@pytest.mark.parametrize(
    ("read", "printed"),
    [
        ("、上年年末余额", "一、上年年末余额"),
        ("€）所有者投入", "（二）所有者投入"),
        ("）号", "）号"),
    ],
)
def test_the_flat_strokes_of_a_numbering_are_restored(read, printed):
    span = renumbered(Span(read, 0, 0, len(read), 9, list(range(len(read) + 1)), 9))
    assert (span.text, len(span.edges)) == (printed, len(printed) + 1)


@pytest.mark.parametrize(
    ("first", "others", "is_doubted"),
    [
        ("股份溢價\n千港元\n（附註（詞）", ["股份溢價\n千港元\n（附註（問）"], False),
        ("30 June 2007\n£'000", ["30 June 2007\n£00,0,3", "30 June 2007\n00"], False),
        ("Adjustments to reconcile net ineome to cash", ["Adjustments to reconcile net inerme to cash"], False),
        ("Notes that were issued and are due in 2031", ["Notes that were issued and are due in 2037"], True),
        ("021", ["021"], True),
        ("30 June 2007\n£'000", ["30 June 2001\n£'000"], True),
    ],
)
def test_readings_of_a_label_must_agree_in_what_matters(first, others, is_doubted):
    cell = Cell(0, 0, first, 1, Box(0, 0, 1, 1), confidence=0.9)
    assert bool(_by_vote(cell, [CellReading(text, 0.9) for text in others]).doubt) == is_doubted
