"""`finnote review` on a drawn report whose inventory note has a misprint and a malformed number."""

import os
import shutil
from decimal import Decimal
from unittest.mock import patch

import pymupdf
import pytest
from drawing import Report
from homes import column, extraction, invoke, rows, store_report
from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate import applying
from finnote_pipeline.gate.decisions import read_decisions
from finnote_pipeline.pipeline.correcting import correct_facts
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.review.corrections import read_currency, read_scale
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import remove

MISPRINT = "9,300.30"  # for 3,300.30


def apply_decisions(extraction, stored):
    return applying.apply_decisions(extraction, read_decisions(stored, "r"), correct_facts)


def draw(folder, unit="元", code="609999"):
    report = Report().lines("青禾农机股份有限公司", "2024 年年度报告", f"股票代码：{code}")
    report.new_page().lines("合并资产负债表", "单位：元 币种：人民币")
    report.table(["项目|期末余额", "货币资金|1,500.55", "预付款项|700.30", "存货|7,700.70", "资产总计|9,901.55"])
    report.new_page().lines("七、合并财务报表项目注释", "1、货币资金", f"单位：{unit} 币种：人民币")
    report.table(["项目|期末余额", "库存现金|300.15", "银行存款|1,200.40", "合计|1,500.55"])
    report.lines("2、预付款项", "单位：元").table(["项目|期末余额", "货款|500.10", "运费|2,00.20", "合计|700.30"])
    report.lines("3、存货", "单位：元 币种：人民币")
    report.table(["项目|期末余额|<|<", "^|账面余额|跌价准备|账面价值", f"原材料|{MISPRINT}|100.10|3,200.20",
                  "库存商品|4,700.70|200.20|4,500.50", "合计|8,001.00|300.30|7,700.70"])  # fmt: skip
    report.lines("4、盈余公积", "单位：元").table(
        ["项目|期初余额|本期增加|期末余额", "法定盈余公积|810.10|90.25|900.35"]
    )
    return report.save(folder)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """Made once, and copied for each test."""
    folder = tmp_path_factory.mktemp("published")
    with patch.dict(os.environ):
        home = Home.open(folder / "home")
        StoredReport(home, register(home, draw(folder))).republish()
    return home.root


@pytest.fixture
def report(home, published):
    shutil.copytree(published, home.root, dirs_exist_ok=True)
    return find_report(home, "report.pdf")


def id_of(home, printed, name="fact_id"):
    return column(home, f"SELECT {name} FROM stored_facts WHERE raw_text = '{printed}'")[0]


def status_of(home, printed):
    return rows(home, f"SELECT check_status, value FROM facts WHERE raw_text = '{printed}'")


def review(home, *arguments):
    result = invoke(home, "review", *arguments, "--reason", "see the page", "--by", "Lin")
    assert result.exit_code == 0, result.output
    return result.output


def stored_decisions(report):
    return report.store.read(report.store.decisions(report.report_id))


def test_the_queue_lists_quarantined_numbers(home, report):
    for options in ([], ["--report", "report.pdf"]):
        listed = invoke(home, "review", "--code", "failed_sum", *options).output.splitlines()
        lines = invoke(home, "review", "show", listed[2].split()[0]).output.splitlines()
        assert any(line.startswith(id_of(home, MISPRINT)) and MISPRINT in line for line in lines)
        assert not any("1,200.40" in line for line in lines)


def test_a_right_correction_releases_its_sums_and_reaches_the_standard_views(home, report):
    assert column(home, "SELECT gross FROM inventory WHERE category = 'raw_materials'") in ([], [None])
    review(home, "correct", id_of(home, MISPRINT), "--value", "３,300.30 ")
    assert status_of(home, MISPRINT) == [("passed", Decimal("3300.30"))]
    assert status_of(home, "8,001.00") == [("passed", Decimal("8001.00"))]
    assert column(home, "SELECT gross FROM inventory WHERE category = 'raw_materials'") == [Decimal("3300.30")]
    assert id_of(home, MISPRINT, "evidence") == "corrected by Lin: see the page"
    assert "figure 3300.30" in invoke(home, "review", "log", "report.pdf").output


def test_a_wrong_correction_is_stopped_by_the_gate(home, report):
    assert "quarantined" in review(home, "correct", id_of(home, MISPRINT), "--value", "3,300.90")
    assert status_of(home, MISPRINT) == []


def test_a_malformed_number_can_be_corrected_but_not_accepted(home, report):
    malformed = id_of(home, "2,00.20")
    assert "malformed" in invoke(home, "review", "accept", malformed, "--reason", "x").stderr
    review(home, "correct", malformed, "--value", "200.20")
    assert status_of(home, "500.10") == [("passed", Decimal("500.10"))]


def test_a_tables_unit_can_be_corrected_so_that_it_ties(home, tmp_path):
    StoredReport(home, register(home, draw(tmp_path, unit="万元"))).republish()
    assert status_of(home, "1,200.40") == []
    review(home, "correct", id_of(home, "1,200.40", "table_id"), "--unit", "元")
    assert status_of(home, "1,200.40") == [("passed", Decimal("1200.40"))]


def test_a_corrected_period_and_scope_are_published(home, report):
    review(home, "correct", id_of(home, "300.15"), "--scope", "Parent", "--period-end", "2023/12/31")
    query = "SELECT scope, period_end::VARCHAR, is_comparative FROM stored_facts WHERE raw_text = '300.15'"
    assert rows(home, query) == [("parent", "2023-12-31", True)]


def test_accept_reject_and_undo(home, report):
    review(home, "accept", id_of(home, MISPRINT, "table_id"))
    assert status_of(home, MISPRINT) == [("accepted", Decimal("9300.30"))]
    assert status_of(home, "4,500.50")[0][0] == "passed"
    review(home, "reject", id_of(home, MISPRINT))
    assert id_of(home, MISPRINT, "reason") == "rejected by Lin: see the page"
    assert id_of(home, MISPRINT) not in column(home, "SELECT item_id FROM review_queue")
    review(home, "undo", id_of(home, MISPRINT))
    assert id_of(home, MISPRINT) in column(home, "SELECT item_id FROM review_queue")


def resaved(home, report, folder):
    with pymupdf.open(report.pdf()) as document:
        document.set_metadata({"producer": "another viewer"})
        document.save(folder / "copy.pdf")
    return StoredReport(home, register(home, folder / "copy.pdf"))


@pytest.mark.parametrize("original", ["kept", "removed"])
def test_a_rejection_follows_the_number_into_a_copy_that_comes_later(home, report, tmp_path, original):
    review(home, "reject", id_of(home, "300.15"))
    copy = resaved(home, report, tmp_path)
    if original == "removed":
        remove(home, [report.report_id])
    copy.republish()
    assert status_of(home, "300.15") == []
    assert "reject" in invoke(home, "review", "log", "copy.pdf").output


def test_copies_share_each_decision_once_whichever_is_named(home, report, tmp_path):
    copy = resaved(home, report, tmp_path)
    copy.republish()
    first, second = column(home, "SELECT fact_id FROM facts WHERE raw_text = '300.15'")
    review(home, "reject", first)
    assert status_of(home, "300.15") == []
    review(home, "undo", second)
    assert status_of(home, "300.15") == [("passed", Decimal("300.15"))] * 2
    assert invoke(home, "review", "log", "copy.pdf").output.count("Lin") == 2


def test_another_company_that_prints_the_same_keeps_its_number(home, report, tmp_path):
    review(home, "reject", id_of(home, "300.15"))
    StoredReport(home, register(home, draw(tmp_path, code="609998"))).republish()
    assert column(home, "SELECT company_code FROM facts WHERE raw_text = '300.15'") == ["609998"]


def test_correcting_a_table_keeps_what_was_decided_on_its_numbers(home, report):
    review(home, "reject", id_of(home, "300.15"))
    review(home, "accept", id_of(home, MISPRINT))
    review(home, "correct", id_of(home, "300.15", "table_id"), id_of(home, MISPRINT, "table_id"), "--unit", "元")
    assert id_of(home, "300.15", "reason") == "rejected by Lin: see the page"
    assert status_of(home, MISPRINT) == [("accepted", Decimal("9300.30"))]
    review(home, "correct", id_of(home, "300.15"), "--value", "300.15")
    assert status_of(home, "300.15") == [("passed", Decimal("300.15"))]


def test_a_tables_periods_move_together(home, report):
    review(home, "correct", id_of(home, "810.10", "table_id"), "--period-end", "2023-12-31")
    query = "SELECT period_start::VARCHAR, period_end::VARCHAR, period_source FROM facts WHERE note = '盈余公积'"
    assert rows(home, f"{query} ORDER BY column_index") == [
        (None, "2022-12-31", "reviewer"),
        ("2023-01-01", "2023-12-31", "reviewer"),
        (None, "2023-12-31", "reviewer"),
    ]
    review(home, "correct", id_of(home, "810.10", "table_id"), "--period-start=2024-01-01", "--period-end=2024-06-30")
    assert [row[:2] for row in rows(home, f"{query} ORDER BY column_index")] == [
        (None, "2023-12-31"),
        ("2024-01-01", "2024-06-30"),
        (None, "2024-06-30"),
    ]


def test_a_reviewer_overrules_a_reports_identity_and_can_undo_it(home, report):
    identity = "SELECT DISTINCT company_id, period_end::VARCHAR FROM facts WHERE raw_text = '300.15'"
    review(home, "reject", id_of(home, "500.10"))
    review(home, "correct", "report.pdf", "--company-code", "609001.SH")
    assert "609001" in review(home, "correct", report.report_id, "--period-end", "2024/12/31")
    assert rows(home, identity) == [("609001", "2024-12-31")]
    review(home, "correct", "report.pdf", "--currency", "HKD", "--scale", "千元")
    assert rows(home, "SELECT company_code, currency, scale FROM reports") == [("609001", "HKD", 3)]
    assert "company_code 609001" in invoke(home, "review", "log", "report.pdf").output
    review(home, "undo", "report")
    assert rows(home, identity) == [("609999", "2024-12-31")]
    assert status_of(home, "500.10") == []


def test_decisions_survive_the_loss_of_everything_derived(home, report):
    review(home, "correct", id_of(home, MISPRINT), "--value", "3300.30")
    home.warehouse.unlink()
    home.store.delete(home.store.stages(report.report_id))
    home.store.drop_records(report.report_id)
    report.republish()
    assert status_of(home, MISPRINT) == [("passed", Decimal("3300.30"))]


def upgraded(extraction, change):
    return replace(extraction, facts=[change(fact) if fact.raw_text == MISPRINT else fact for fact in extraction.facts])


def test_a_decision_follows_its_number_when_ids_and_boxes_shift(home, report):
    review(home, "accept", id_of(home, MISPRINT))
    extraction = report.extraction()
    ids = [fact.fact_id for fact in extraction.facts]
    facts = [
        replace(fact, fact_id=name, box=fact.box._replace(x0=fact.box.x0 + 30))
        for fact, name in zip(extraction.facts, ids[1:] + ids[:1], strict=True)
    ]
    accepted = apply_decisions(replace(extraction, facts=facts), stored_decisions(report)).accepted
    assert [fact.raw_text for fact in facts if fact.fact_id in accepted] == [MISPRINT]


@pytest.mark.parametrize("changes", [{"raw_text": "9,800.30"}, {"page": 2}, {"value": Decimal("93003000")}])
def test_an_acceptance_lapses_when_the_number_is_read_differently(home, report, changes):
    review(home, "accept", id_of(home, MISPRINT))
    later = upgraded(report.extraction(), lambda fact: replace(fact, **changes))
    reviewed = apply_decisions(later, stored_decisions(report))
    assert not reviewed.accepted
    assert [item.code for item in reviewed.extraction.review_items] == ["decision_lapsed"]


def test_a_file_saved_by_an_editor_is_read_and_a_damaged_or_later_one_is_refused(home, report):
    review(home, "reject", id_of(home, MISPRINT))
    stored, extraction = stored_decisions(report), report.extraction()
    assert apply_decisions(extraction, b"\xef\xbb\xbf" + stored.replace(b"\n", b"\r\n\r\n")).rejected
    with pytest.raises(FinnoteError, match="line 2: not a decision"):
        apply_decisions(extraction, stored + stored[:40])
    with pytest.raises(FinnoteError, match="later version"):
        apply_decisions(extraction, stored.replace(b'"version":2', b'"version":3'))


def test_ids_from_a_warehouse_that_is_behind_are_refused(home, report):
    home.store.write(home.store.decisions(report.report_id), b"\n")
    assert "finnote rebuild" in invoke(home, "review", "accept", id_of(home, MISPRINT), "--reason", "x").stderr


def test_a_bad_request_gets_one_line_and_stores_nothing(home, report):
    fact, table = id_of(home, MISPRINT), id_of(home, MISPRINT, "table_id")
    for request in (
        ["accept", "nothing", "--reason", "x"],
        ["accept", fact, f"{table}-r99c9", "--reason", "x"],
        ["reject", fact, "--reason", " "],
        ["correct", fact, "--reason", "x"],
        ["correct", fact, "--value", "3.300,30", "--reason", "x"],
        ["correct", fact, "--unit", "bushels", "--reason", "x"],
        ["correct", fact, "--period-start", "2024-01-01", "--reason", "x"],
        ["correct", table, "--value", "1", "--reason", "x"],
        ["correct", table, "--currency", "USD", "--reason", "x"],
        ["correct", "report.pdf", "--reason", "x"],
        ["correct", "report.pdf", "--unit", "元", "--reason", "x"],
        ["correct", "report.pdf", "--scale", "700", "--reason", "x"],
        ["correct", "report.pdf", "--currency", "bushels", "--reason", "x"],
        ["correct", "report.pdf", "--period-start", "2025-01-01", "--reason", "x"],
        ["accept", "report.pdf", "--reason", "x"],
        ["reject", "report.pdf", "--reason", "x"],
        ["choose", fact, "--reason", "x"],
        ["undo", "report.pdf", fact, "--reason", "x"],
    ):
        result = invoke(home, "review", *request)
        assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1), request
    assert stored_decisions(report) is None


def test_a_report_in_dispute_waits_for_a_reviewer_whatever_the_suites_say(home):
    home.expectations.mkdir(parents=True)
    (home.expectations / "report.json").write_text('{"name": "report", "expectations": []}')
    store_report(home, extracted=extraction(disputes=["two companies' reports in one file"])).republish()
    assert column(home, "SELECT count(*) FROM facts") == [0]
    for command in (["status"], ["review"], ["review", "--report", "report.pdf"]):
        assert any("blocked" in line and "two companies" in line for line in invoke(home, *command).output.splitlines())
    review(home, "accept", "report.pdf")
    assert column(home, "SELECT count(*) FROM facts") == [3]
    assert "blocked: two companies" in review(home, "undo", "report.pdf")


@pytest.mark.parametrize(
    ("read", "typed", "meant"),
    [(read_scale, "３", 3), (read_scale, "万元", 4), (read_scale, "Thousands", 3), (read_scale, "0", 0)]
    + [(read_currency, " cad", "CAD"), (read_currency, "RMB", "CNY"), (read_currency, "港元", "HKD")],
)
def test_a_scale_or_currency_as_people_type_it(read, typed, meant):
    assert read(typed) == meant
