"""Change one heading of a drawn note, and see the cross-checks catch what no sum can."""

import pytest
from accounts import accounts
from drawing import Report, extract, notes

from finnote_pipeline.meaning import facts as fact_reading

GROUP, PARENT = ("48,123", "39,771"), ("21,456", "19,872")


def draw(folder, unit="(In millions of US dollars)", header="|2024|2023", scope="Group"):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    for title, (now, before) in (("Consolidated", GROUP), ("Company", PARENT)):
        report.new_page().heading(f"{title} Balance Sheet").lines("(In millions of US dollars)")
        report.borderless(["|2024|2023", f"Inventories|{now}|{before}", f"Cash|5,{now[:2]}1|7,{now[:2]}2"])
    report.new_page().heading("Notes to the consolidated financial statements").heading("8. Inventories")
    report.lines(scope, unit)
    rows = ["Raw materials|30,000|20,000", "Finished goods|18,123|19,771", "-", "Total|48,123|39,771"]
    report.borderless([header, *rows])
    return extract(report.save(folder))


def conflicts(extraction):
    failed = [check for check in extraction.checks if check.kind.startswith("twice_") and not check.holds]
    blamed = {fact_id for check in failed for fact_id in check.blames}
    return {check.kind for check in failed}, {fact.note for fact in extraction.facts if fact.fact_id in blamed}


def test_a_sound_note_has_no_conflict(tmp_path):
    assert conflicts(draw(tmp_path)) == (set(), set())


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"unit": "(In thousands of US dollars)"}, "twice_scale"),
        ({"unit": "(In millions of euros)"}, "twice_currency"),
        ({"header": "|2023|2024"}, "twice_period"),
        ({"scope": "Company"}, "twice_scope"),
    ],
)
def test_a_changed_heading_holds_back_the_note_and_spares_the_statement(tmp_path, change, kind):
    assert conflicts(draw(tmp_path, **change)) == ({kind}, {"Inventories"})


def subsidiaries(second_header, second_unit="元"):
    """Two lists that name the same two companies differently."""
    report = notes("1、主要子公司").lines("单位：万元")
    report.table(["公司|注册资本|总资产", "青禾销售|4,504.48|7,310.25", "青禾铸造|1,825.02|2,114.90"])
    rows = ["青禾销售有限公司|4,504.48|7,310.25", "青禾铸造有限公司|1,825.02|2,114.90"]
    return report.heading("2、企业集团的构成").lines(f"单位：{second_unit}").table([second_header, *rows])


def test_figures_that_two_columns_share_conflict_under_any_labels(tmp_path):
    assert conflicts(extract(subsidiaries("名称|注册资本|总资产", "万元").save(tmp_path))) == (set(), set())
    extraction = extract(subsidiaries("名称|注册资本|总资产").save(tmp_path))
    assert conflicts(extraction) == ({"twice_scale"}, {"主要子公司", "企业集团的构成"})


def test_one_column_conflicts_where_the_others_agree_and_the_nearer_unit_wins(tmp_path):
    extraction = extract(subsidiaries("名称|注册资本(亿元)|总资产", "万元").save(tmp_path))
    (check,) = (check for check in extraction.checks if check.kind == "twice_scale")
    blamed = {(fact.note, fact.raw_text) for fact in extraction.facts if fact.fact_id in check.blames}
    assert blamed == {("主要子公司", "4,504.48"), ("主要子公司", "1,825.02")}


def test_shares_that_the_statement_counts_in_another_scale(tmp_path):
    rows = ["|2024|2023", "Net income|$2,098|$1,737", "Weighted average shares outstanding|214,744|206,379"]
    report = Report().lines("Larkfield Tooling Inc.", "Annual Report for the year ended December 31, 2024").new_page()
    report.heading("Consolidated Income Statement").lines("(In thousands, except per share amounts)").borderless(rows)
    report.new_page().heading("Notes to the consolidated financial statements").heading("8. Earnings per share")
    extraction = extract(report.lines("(In thousands, except share amounts)").borderless(rows).save(tmp_path))
    (check,) = (check for check in extraction.checks if check.kind == "twice_scale")
    blamed = {(fact.note, fact.raw_text) for fact in extraction.facts if fact.fact_id in check.blames}
    assert blamed == {("Earnings per share", "214,744"), ("Earnings per share", "206,379")}


def test_a_note_without_a_unit_takes_that_of_its_figures_elsewhere(tmp_path):
    note = [fact for fact in draw(tmp_path, unit="").facts if fact.note == "Inventories"]
    assert {(fact.scale, fact.unit.code, fact.basis.scale) for fact in note} == {(6, "USD", "repeated")}


def test_a_second_table_that_nothing_tells_from_the_first_is_held_back(tmp_path):
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告").new_page().lines("单位：元")
    for figures in (("10.10", "20.20", "30.30"), ("11.10", "22.20", "33.30")):
        report.table(["项目|账面余额", *(f"{name}|{figure}" for name, figure in zip("甲乙丙", figures, strict=True))])
        report.y += 60
    extraction = extract(report.save(tmp_path))
    (check,) = (check for check in extraction.checks if check.kind == "twice_heading")
    assert [fact.raw_text for fact in extraction.facts if fact.fact_id in check.blames] == ["11.10", "22.20", "33.30"]


def test_a_table_that_cannot_be_read_costs_only_itself(tmp_path, monkeypatch):
    def fail_on_the_note(table, split=fact_reading.table_to_sections):
        return 1 / 0 if table.context.note == "Inventories" else split(table)

    monkeypatch.setattr(fact_reading, "table_to_sections", fail_on_the_note)
    extraction = draw(tmp_path)
    assert len(extraction.facts) == 8
    assert [(item.code, item.page) for item in extraction.review_items] == [("unread_table", 4)]


def test_a_lone_amount_among_percentages_is_held_back(tmp_path):
    report = accounts().borderless(["|Held (%)|Votes (%)", "Tarn Ltd|100|722,066", "Fell Ltd|51|51", "Moss Ltd|60|60"])
    extraction = extract(report.save(tmp_path))
    blamed = {fact_id for check in extraction.checks if check.kind == "size" for fact_id in check.blames}
    assert [fact.raw_text for fact in extraction.facts if fact.fact_id in blamed] == ["722,066"]
