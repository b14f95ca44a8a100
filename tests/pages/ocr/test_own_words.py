"""A report's other prints of a word settle the one that OCR parted or misspelt."""

import pytest

from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.pages.ocr.own_words import OwnWords

PRINTED = "Common stock in thousands, a part apart, the financial instruments and amount paid in to into disposals"


def span(text, confidence):
    return Span(text, 0, 0, len(text), 9, list(range(len(text) + 1)), 9, confidence=confidence)


def mended(text, confidence):
    read = span(text, confidence)
    OwnWords([Page(1, 595, 842, [*(span(PRINTED, 1.0) for _ in range(3)), read])]).mend(read)
    assert len(read.edges) == len(read.text) + 1
    return read.text


@pytest.mark.parametrize(
    ("read", "printed"),
    [
        ("( in t housands)", "( in thousands)"),
        ("C ummon Stock", "Common Stock"),
        ("Net amou nt of financia l i nstruments", "Net amount of financial instruments"),
        ("AMUUNT", "AMOUNT"),
        ("Proceeds from disposais", "Proceeds from disposals"),
    ],
)
def test_a_parted_or_misspelt_word_is_mended(read, printed):
    assert mended(read, 0.95) == printed


@pytest.mark.parametrize("read", ["paid in to a part", "Mount Stork Road", "Commons", "instrument"])
def test_other_words_are_left_alone(read):
    assert mended(read, 0.95) == read


def test_a_word_that_is_read_surely_keeps_its_letters():
    assert mended("Camman", 0.999) == "Camman"
