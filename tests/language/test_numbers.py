from decimal import Decimal

import pytest

from finnote_pipeline.language.digits import groups_in_lakhs
from finnote_pipeline.language.figures import is_figure
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.units import UnitWords, read_declared_unit, read_label_unit


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("1,234.50", "1234.50"),
        ("１，２３４．５０", "1234.50"),
        ("(1,234)", "-1234"),
        ("（1,234）", "-1234"),
        ("−1,234", "-1234"),
        ("－1,234", "-1234"),
        ("–\n1,2\n34", "-1234"),
        ("$ (1,234)", "-1234"),
        ("1 234 567", "1234567"),
        ("1’234’567.50", "1234567.5"),
        ("1,234-", "-1234"),
        ("△1,234", "-1234"),
        ("Rs. 1,234", "1234"),
        ("1,234.00（注1）", "1234"),
        ("1,234¹", "1234"),
        ("减少1.5个百分点", "-1.5"),
        ("壹佰贰拾万零叁佰元伍角", "1200300.5"),
        ("人民币壹亿贰仟万元整", "120000000"),
    ],
)
def test_printed_forms(printed, value):
    assert read_number(printed).value == Decimal(value)


@pytest.mark.parametrize("printed", ["1,23.00", "1234,567", "1.234.56", "(1,234", "1,234 5,678", "12 34"])
def test_malformed_numbers_are_neither_repaired_nor_dropped(printed):
    assert read_number(printed).value is None


@pytest.mark.parametrize(
    "printed",
    ["-", "不适用", "2024.12.31", "2024-12-31", "3-5", "2024-", "1,234 -", "▲5%", "1年以内", "000123", "9" * 18],
)
def test_what_is_no_quantity(printed):
    assert read_number(printed) is None


def test_lakhs_need_the_tables_other_figures_to_show_them():
    assert groups_in_lakhs("12,34,567|8,90,123|4,567")
    assert not groups_in_lakhs("1,00,000|2,500,000")
    assert read_number("12,34,567.50", lakhs=True).value == Decimal("1234567.5")
    assert read_number("12,34,567.50").value is None


@pytest.mark.parametrize("printed", ["RMB1,234", "HK$1,234", "(1'234)", "1,234-", "△12"])
def test_what_has_a_value_is_a_figure(printed):
    assert is_figure(printed)
    assert read_number(printed).value


def test_the_decimal_mark_is_the_reports():
    assert read_number("7.419", decimal_comma=True).value == 7419
    assert read_number("7.419").value == Decimal("7.419")


@pytest.mark.parametrize(
    ("caption", "scale", "currency"),
    [
        ("单位：万元 币种：人民币", 4, "CNY"),
        ("编制单位：青禾农机股份有限公司 金额单位：千元", 3, None),
        ("（除特别注明外，以人民币百万元列示）", 6, "CNY"),
        ("单位：千美元", 3, "USD"),
        ("(In millions, except per share amounts)", 6, None),
        ("in Millionen €", 6, "EUR"),
        ("本期核销金额为500万元", None, None),
    ],
)
def test_declared_units(caption, scale, currency):
    assert read_declared_unit(caption)[1:] == (scale, currency)


@pytest.mark.parametrize(
    ("label", "unit"),
    [
        ("2024 HK$’000 千港元", UnitWords("money", 3, "HKD")),
        ("£m", UnitWords("money", 6, "GBP")),
        ("基本每股收益（元/股）", UnitWords("per_share", 0)),
        ("持股数量（万股）", UnitWords("shares", 4)),
        ("比例(%)", UnitWords("ratio", -2)),
        ("1年以内（含1年）", UnitWords()),
        ("500万元以上", UnitWords()),
    ],
)
def test_units_in_labels(label, unit):
    assert read_label_unit(label) == unit
