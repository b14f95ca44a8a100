"""The first reading is spoilt on purpose, and the page itself says what is true."""

from decimal import Decimal

import pytest
from msgspec import msgpack
from scanning import ROWS, note_page, saved, scan_of, scanned_page, write

from finnote_pipeline.model.page import ParsedReport
from finnote_pipeline.pipeline import stages

NO_TOTAL = [*ROWS[:-1], ("在产品", "90,125.40", "81,006.75")]
MISPRINTED = [*ROWS[:-1], ("合计", "5,339,313.63", "3,106,073.69")]


@pytest.fixture(scope="module")
def extract(tmp_path_factory):
    ocr_cache, scans = tmp_path_factory.mktemp("ocr"), {}

    def run(rows, misread=None, confidence=0.95, everywhere=1.0, turn=0, caption=""):
        if (key := (tuple(rows), turn, caption)) not in scans:
            page = note_page(rows)
            if caption:
                write(page, 300, 160, caption)
            path = saved(scanned_page(scan_of(page, 1.0, turn)), tmp_path_factory.mktemp("scan"))
            scans[key] = path, msgpack.encode(stages.parse(path, ocr_cache))
        path, parsed = scans[key][0], msgpack.decode(scans[key][1], type=ParsedReport)
        for span in parsed.pages[0].spans:
            span.confidence = min(span.confidence, everywhere)
            if misread and span.text in misread:
                span.text, span.confidence = misread[span.text], confidence
        document = stages.find_regions("scan", parsed)
        tables = stages.structure_tables(document)
        extraction = stages.normalize(document, stages.read_profile(document, tables), tables, path, ocr_cache)
        facts = {(fact.row, fact.column): fact for fact in extraction.facts}
        return facts, [check for check in extraction.checks if abs(check.printed - check.expected) > check.tolerance]

    return run


@pytest.mark.parametrize("turn", [0, 90])
def test_misread_digits_are_mended_when_the_sum_then_holds(extract, turn):
    facts, failed = extract(ROWS, {"1,204,518.36": "1,204,318.36", "615,930.42": "615,980.42"}, turn=turn)
    assert not failed
    assert (facts[1, 1].value, facts[4, 1].value) == (Decimal("1204518.36"), Decimal("615930.42"))
    assert "1,204,318.36" in facts[1, 1].evidence


def test_a_last_digit_that_hides_within_rounding_is_mended(extract):
    facts, _ = extract(ROWS, {"615,930.42": "615,930.43"})
    assert facts[4, 1].value == Decimal("615930.42")


def test_a_comma_read_as_a_dot_is_mended_by_its_column(extract):
    facts, failed = extract(ROWS, {"615,930.42": "615,930,42"})
    assert (facts[4, 1].value, failed) == (Decimal("615930.42"), [])


def test_no_digit_is_invented_to_make_a_misprinted_sum_hold(extract):
    facts, failed = extract(MISPRINTED)
    assert [check.printed for check in failed] == [Decimal("5339313.63")]
    assert [facts[row, 1].raw_text for row in range(1, 6)] == [row[1] for row in MISPRINTED[1:]]


def test_without_a_sum_only_amounts_read_twice_alike_are_let_through(extract):
    facts, _ = extract(NO_TOTAL, {"90,125.40": "90,725.40"})
    assert [place for place, fact in facts.items() if fact.needs_sum] == [(5, 1)]
    assert facts[5, 1].value == Decimal("90725.40")
    assert "90,125.40" in facts[5, 1].evidence


def test_a_doubtful_label_is_read_again(extract):
    facts, _ = extract(ROWS, {"原材料": "原村科"}, confidence=0.85)
    assert facts[1, 1].row_path == ("原材料",)


def test_on_a_poor_scan_agreement_is_not_enough(extract):
    facts, _ = extract(NO_TOTAL, everywhere=0.8)
    assert len(facts) == 9
    assert all("too poor" in fact.doubt for fact in facts.values())


def test_second_readings_are_cached(extract, recognitions):
    first = extract(NO_TOTAL)
    recognitions.clear()
    assert extract(NO_TOTAL) == first
    assert not recognitions


def test_a_short_amount_with_a_dot_for_its_comma_needs_a_sum_or_its_row_to_mend_it(extract):
    rows = [ROWS[0], ("原材料", "31,657", "500"), ("库存商品", "10,200", "4,100"), ("合计", "41,857", "4,600")]
    facts, failed = extract(rows, {"31,657": "31.657"})
    assert (facts[1, 1].value, failed) == (31657, [])
    facts, _ = extract([*rows[:-1], ("在产品", "8,125", "1,006")], {"31,657": "31.657"})
    assert "form of its column" in facts[1, 1].doubt
    facts, _ = extract([*rows[:-1], ("在产品", "8,125", "1,006")], {"10,200": "10.200"})
    assert (facts[2, 1].value, facts[2, 1].doubt) == (10200, "")


def test_amounts_that_add_up_with_dots_for_their_commas_are_mended(extract):
    rows = [ROWS[0], ("原材料", "31,657", "2,500"), ("库存商品", "10,200", "4,100"), ("合计", "41,857", "6,600")]
    facts, failed = extract(rows, {row[1]: row[1].replace(",", ".") for row in rows[1:]})
    assert ([facts[row, 1].value for row in (1, 2, 3)], failed) == ([31657, 10200, 41857], [])


@pytest.mark.parametrize(
    ("printed", "misread"),
    [
        ("单位：千元", "单位：万元"),
        ("单位：千元", "单位：干元"),
        ("2024年12月31日", "2021年12月31日"),
        ("母公司资产负债表", "合并的资产负债表"),
    ],
)
def test_a_misread_line_above_a_table_holds_it_back_though_its_sums_hold(extract, printed, misread):
    facts, _ = extract(ROWS, caption=printed)
    assert {fact.doubt for fact in facts.values()} == {""}
    facts, failed = extract(ROWS, {printed: misread}, caption=printed)
    assert not failed
    assert all(misread in fact.doubt for fact in facts.values())
