import pytest
from annual_reports import Topics, annual

from finnote_pipeline.topics.ageing import OPEN_END, label_to_months

HEAD = "账龄|期末余额"
BY_METHOD = [
    "类别|账面余额|坏账准备|账面价值",
    "按单项计提坏账准备|100.00|100.00|",
    "按组合计提坏账准备|900.00|50.00|850.00",
    "合计|1,000.00|150.00|850.00",
]


def receivables(folder, *parts):
    return Topics(annual({"应收账款": list(parts)}, ["应收账款|850.00|"]), folder)


def buckets(folder, *rows):
    topics = receivables(folder, "（1）按账龄披露", [HEAD, *rows], "（2）按坏账计提方法分类披露", BY_METHOD)
    return topics.lines("receivables_ageing", "from_months", "to_months")


@pytest.mark.parametrize(
    ("label", "months"),
    [
        ("1年以内（含1年）", (0, 12)),
        ("一至二年", (12, 24)),
        ("2－3年（含）", (24, 36)),
        ("6个月至1年", (6, 12)),
        ("半年以内", (0, 6)),
        ("3年及以上", (36, OPEN_END)),
        ("91至180天", (3, 6)),
        ("Over one year", (12, OPEN_END)),
        ("1 to 2 years", (12, 24)),
        ("合计", None),
        ("组合1", None),
    ],
)
def test_a_label_is_a_range_of_months(label, months):
    assert label_to_months(label) == months


def test_over_three_years_as_a_leaf(tmp_path):
    rows = ["1年以内|700.00", "3年以上|300.00", "3至4年|", "合计|1,000.00"]
    assert buckets(tmp_path, *rows) == [(0, 12, 700), (36, None, 300)]


@pytest.mark.parametrize("over_three", ["3年以上|300.00", "3年以上|"])
def test_over_three_years_as_a_subtotal_or_a_blank_heading(tmp_path, over_three):
    rows = ["1年以内|700.00", over_three, "3至4年|120.00", "5年以上|180.00", "合计|1,000.00"]
    assert buckets(tmp_path, *rows) == [(0, 12, 700), (36, 48, 120), (60, None, 180)]


def test_sub_buckets_replace_their_subtotal(tmp_path):
    rows = ["1年以内|", "1-6个月|450.00", "7-12个月|250.00", "1年以内小计|700.00", "1至2年|300.00", "合计|1,000.00"]
    assert buckets(tmp_path, *rows) == [(0, 6, 450), (6, 12, 250), (12, 24, 300)]


def test_a_sub_bucket_that_is_only_a_part_is_left_out(tmp_path):
    rows = ["1年以内|700.00", "其中：3个月以内|450.00", "1至2年|300.00", "合计|1,000.00"]
    assert buckets(tmp_path, *rows) == [(0, 12, 700), (12, 24, 300)]


def test_a_total_that_is_net_is_not_the_total(tmp_path):
    rows = [HEAD, "1年以内|700.00", "1至2年|300.00", "小计|1,000.00", "减：坏账准备|150.00", "合计|850.00"]
    topics = receivables(tmp_path, "（1）按账龄披露", rows)
    assert topics.sum("receivables_ageing", "gross") == 1000
    assert topics.breakdown("receivables_ageing").ties


def test_buckets_in_the_columns(tmp_path):
    table = ["项目|1年以内|1至2年|合计", "期末账面余额|700.00|300.00|1,000.00"]
    topics = receivables(tmp_path, "（1）按账龄披露", table, "（2）分类披露", BY_METHOD)
    assert topics.lines("receivables_ageing", "from_months") == [(0, 700), (12, 300)]


def test_one_portfolio_is_not_the_whole_balance_though_it_ties_net(tmp_path):
    portfolio = ["账龄|账面余额|坏账准备", "1年以内|700.00|30.00", "1至2年|200.00|20.00", "合计|900.00|50.00"]
    topics = receivables(
        tmp_path, "（1）分类披露", BY_METHOD, "组合中，按账龄分析法计提坏账准备的应收账款：", portfolio
    )
    assert topics.breakdown("receivables_ageing").status == "not_found"
    assert topics.sum("receivables_allowance", "provision") == 150
    assert not topics.quarantined


def test_days_overdue_are_not_age(tmp_path):
    table = [HEAD, "未逾期|700.00", "逾期1年以内|300.00", "合计|1,000.00"]
    topics = receivables(tmp_path, "（1）按账龄披露", table, "（2）分类披露", BY_METHOD)
    assert topics.breakdown("receivables_ageing").status == "not_found"
    assert topics.lines("receivables_overdue", "label") == [("未逾期", 700), ("逾期1年以内", 300)]


def test_a_bucket_with_no_age_withholds_the_table(tmp_path):
    table = [HEAD, "1年以内|700.00", "其他|300.00", "合计|1,000.00"]
    topics = receivables(tmp_path, "（1）按账龄披露", table, "（2）分类披露", BY_METHOD)
    assert topics.breakdown("receivables_ageing").status == "not_extracted"
    assert topics.sum("receivables_ageing", "gross") is None


def test_over_three_years_added_beside_over_five_ends_at_five(tmp_path):
    rows = ["1年以内|600.00", "3年以上|300.00", "3至4年|", "5年以上|100.00", "合计|1,000.00"]
    assert buckets(tmp_path, *rows) == [(0, 12, 600), (36, 60, 300), (60, None, 100)]


def test_a_subtotal_stays_whole_if_one_of_its_lines_has_no_age(tmp_path):
    rows = ["未逾期|450.00", "0-90天|250.00", "1年以内小计|700.00", "1至2年|300.00", "合计|1,000.00"]
    assert buckets(tmp_path, *rows) == [(0, 12, 700), (12, 24, 300)]
