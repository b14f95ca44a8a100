"""Figures printed twice vouch for each other, where the numbers around them show that they are one figure."""

from drawing import Report, extract

STATEMENT = [
    "项目|2024年度|2023年度",
    "一、营业收入|910,417.26|802,113.90",
    "减：营业成本|602,113.90|540,218.33",
    "管理费用|88,204.31|71,407.12",
    "二、营业利润|220,099.05|190,488.45",
]
KEY_FIGURES = ["科目|2024年度|2023年度", "营业收入|910,417.26|802,113.90", "营业成本|602,113.90|540,218.33"]
QUARTERS = [
    "项目|第一季度|第二季度|第三季度|第四季度",
    "营业收入|200,100.10|230,200.05|240,017.01|240,100.10",
    "营业成本|150,000.40|151,013.10|149,100.20|152,000.20",
]


def repeats(rows, folder, unit="单位：元"):
    """The printed texts that a repeat vouches for, and those that it blames."""
    report = (
        Report().lines("青禾农机股份有限公司", "2024 年年度报告").new_page().lines("主要会计数据", unit).table(rows)
    )
    extraction = extract(report.new_page().lines("合并利润表", "单位：元").table(STATEMENT).save(folder))
    texts = {fact.fact_id: fact.raw_text for fact in extraction.facts}
    checks = [check for check in extraction.checks if check.kind == "repeat"]
    passed = {texts[fact_id] for check in checks if check.holds for fact_id, _ in check.addends}
    return passed, {texts[fact_id] for check in checks if not check.holds for fact_id in check.blames}


def test_key_figures_that_repeat_the_statement_pass(tmp_path):
    assert repeats(KEY_FIGURES, tmp_path) == ({"910,417.26", "802,113.90", "602,113.90", "540,218.33"}, set())


def test_a_wrong_one_takes_the_blame_alone(tmp_path):
    assert repeats([row.replace("910,417.26", "37,002.19") for row in KEY_FIGURES], tmp_path)[1] == {"37,002.19"}


def test_the_same_labels_with_other_figures_are_another_table(tmp_path):
    rows = [KEY_FIGURES[0], "营业收入|910,417.26|63,118.20", "营业成本|41,207.55|38,019.44"]
    assert repeats(rows, tmp_path) == (set(), set())


def test_rounded_figures_repeat_exact_ones(tmp_path):
    rows = [KEY_FIGURES[0], "营业收入|91.04|80.21", "营业成本|60.21|54.02"]
    assert repeats(rows, tmp_path, "单位：万元") == ({"91.04", "80.21", "60.21", "54.02"}, set())


def test_four_quarters_must_make_the_year(tmp_path):
    passed, blamed = repeats(QUARTERS, tmp_path)
    assert (len(passed), blamed) == (8, set())
    blamed = repeats([row.replace("151,013.10", "157,013.10") for row in QUARTERS], tmp_path)[1]
    assert blamed == {"150,000.40", "157,013.10", "149,100.20", "152,000.20"}
