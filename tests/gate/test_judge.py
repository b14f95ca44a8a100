import json
import re
from decimal import Decimal

import pytest
from homes import extraction, fact, total_of

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.data_docs import render_pages
from finnote_pipeline.gate.judge import judge
from finnote_pipeline.gate.suites import Suites
from finnote_pipeline.gate.verdict import Reviewed
from finnote_pipeline.model.fact import Basis, ReviewItem
from finnote_pipeline.model.page import UnreadPage
from finnote_pipeline.pipeline.versions import suite_files


@pytest.fixture
def suites(tmp_path):
    return Suites(suite_files(tmp_path))


def own_suite(folder, name, kind, severity="critical", **kwargs):
    suite = {"name": name, "expectations": [{"type": kind, "kwargs": kwargs, "severity": severity}]}
    (folder / f"{name}.json").write_text(json.dumps(suite), encoding="utf-8-sig")
    return Suites(suite_files(folder))


def test_a_failed_sum_quarantines_its_members_and_says_which_sum(suites):
    verdict = judge(Reviewed(extraction()), suites)
    assert verdict.blocked is None
    assert verdict.failed_checks == ["sum-wrong"]
    assert set(verdict.quarantined) == {"c", "d", "wrong"}
    assert verdict.quarantined["c"] == "sum-wrong on page 7 is printed as 10.00 but works out to 9.00"
    assert {name for name, status in verdict.statuses.items() if status == "passed"} == {"a", "b", "total"}
    assert {(item.item_id, item.code, item.check_id) for item in verdict.queue} == {
        (name, "failed_sum", "sum-wrong") for name in ("c", "d", "wrong")
    }


def test_a_verdict_is_in_an_order_that_no_hash_seed_changes(suites):
    assert list(judge(Reviewed(extraction()), suites).statuses) == ["a", "b", "c", "d", "total", "wrong"]


@pytest.mark.parametrize(("printed", "holds"), [("90000000000000000.01", True), ("90000000000000000.02", False)])
def test_rounding_is_judged_exactly_beyond_the_reach_of_floats(suites, printed, holds):
    a, b, total = fact("a", "89999999999999999.99"), fact("b", "0.01"), fact("total", printed)
    verdict = judge(Reviewed(extraction([a, b, total], [total_of(total, a, b)])), suites)
    assert (not verdict.failed_checks) is holds


def test_a_residual_equal_to_the_tolerance_holds(suites):
    a, total = fact("a", "1.00"), fact("total", "1.01")
    assert not judge(Reviewed(extraction([a, total], [total_of(total, a)])), suites).failed_checks


def test_a_failed_tie_out_quarantines_only_what_it_blames_and_vouches_for_nothing(suites):
    a, total, line = fact("a", "1.00"), fact("total", "1.00"), fact("line", "2.00")
    checks = [total_of(total, a), total_of(line, total, blames=("line",))]
    verdict = judge(Reviewed(extraction([a, total, line], checks)), suites)
    assert set(verdict.quarantined) == {"line"}
    assert (verdict.statuses["a"], verdict.statuses.get("total")) == ("passed", None)


def test_an_advisory_sum_neither_vouches_nor_quarantines(suites):
    a, same, other = fact("a", "1.00"), fact("same", "1.00"), fact("other", "2.00")
    checks = [total_of(same, a, advisory=True), total_of(other, a, advisory=True)]
    verdict = judge(Reviewed(extraction([a, same, other], checks)), suites)
    assert (verdict.statuses, verdict.quarantined) == ({}, {})
    assert [(item.code, item.check_id) for item in verdict.queue] == [("sum_differs", "sum-other")]


def test_doubts_hold_facts_back_whatever_the_sums_say(suites):
    doubted, vouched = fact("doubted", "1.00", doubt="under a seal"), fact("vouched", "1.00", needs_sum=True)
    facts = [doubted, vouched, fact("alone", "3.00", needs_sum=True), fact("void", None), fact("vast", "1e30")]
    verdict = judge(Reviewed(extraction(facts, [total_of(vouched, doubted)])), suites)
    assert set(verdict.quarantined) == {"doubted", "alone", "void", "vast"}
    assert verdict.quarantined["doubted"] == "under a seal"


def test_review_items_and_unread_pages_reach_the_queue_until_they_are_settled(suites):
    extracted = extraction([fact("a", "1.00")])
    extracted.review_items, extracted.unread = [ReviewItem("odd_grid", "odd", 3)], [UnreadPage(4, "blank")]
    first, second = judge(Reviewed(extracted), suites).queue
    assert [(item.code, item.page) for item in (first, second)] == [("odd_grid", 3), ("unread_page", 4)]
    assert judge(Reviewed(extracted, settled=frozenset([first.item_id])), suites).queue == [second]


def test_decisions_overrule_the_sums(suites):
    verdict = judge(Reviewed(extraction(), accepted=frozenset(["c"]), rejected={"a": "rejected: misread"}), suites)
    assert set(verdict.quarantined) == {"a", "d", "wrong"}
    assert verdict.statuses["c"] == "accepted"
    assert {item.item_id for item in verdict.queue} == {"d", "wrong"}


def failing_sums(count):
    pairs = [(fact(f"part{n}", "1.00"), fact(f"total{n}", "2.00")) for n in range(count)]
    return extraction([member for pair in pairs for member in pair], [total_of(total, part) for part, total in pairs])


@pytest.mark.parametrize(
    ("extracted", "cause"),
    [(extraction(period_end=None), "period"), (extraction([]), "at least one fact"), (failing_sums(3), "half")],
)
def test_an_unsound_report_is_blocked(suites, extracted, cause):
    assert cause in judge(Reviewed(extracted), suites).blocked


def test_one_failed_sum_does_not_block_an_excerpt(suites):
    assert judge(Reviewed(failing_sums(1)), suites).blocked is None


ELSEWHERE = {"type": "comparison", "column": {"name": "page"}, "operator": "==", "parameter": 1}


@pytest.mark.parametrize(
    "leniency", [{"max_value": 1}, {"severity": "warning"}, {"mostly": 0.5}, {"row_condition": ELSEWHERE}, None]
)
def test_a_lenient_suite_publishes_a_failed_sum_but_cannot_vouch_for_it(tmp_path, leniency):
    settings = {"column": "excess", "max_value": 0} | (leniency or {})
    lenient = own_suite(tmp_path, "sums", "expect_column_values_to_be_between", **settings)
    if leniency is None:
        (tmp_path / "sums.json").write_text('{"name": "sums", "expectations": []}')
    extracted = extraction()
    extracted.facts[3].needs_sum = True
    verdict = judge(Reviewed(extracted), lenient)
    assert set(verdict.quarantined) == {"c"}
    assert verdict.failed_checks == ["sum-wrong"]
    assert [verdict.statuses[name] for name in ("total", "d", "wrong")] == ["passed", "failed", "failed"]
    assert ("sum_differs", "sum-wrong") in {(item.code, item.check_id) for item in verdict.queue}


@pytest.mark.parametrize(
    ("entry", "typo"),
    [
        ({"type": "expect_column_values_to_not_be_nul"}, "be_nul"),
        ({"severity": "critcal"}, "critcal"),
        ({"serverity": "warning"}, "serverity"),
        ({"kwargs": {"column": "excess", "mostley": 1}}, "mostley"),
    ],
)
def test_a_misspelt_entry_is_refused_by_its_file_and_place(tmp_path, entry, typo):
    sound = {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "excess"}}
    (tmp_path / "sums.json").write_text(json.dumps({"name": "sums", "expectations": [sound, sound | entry]}))
    with pytest.raises(FinnoteError, match=rf"sums\.json, expectation 2.*{typo}"):
        judge(Reviewed(extraction()), Suites(suite_files(tmp_path)))


def test_a_warning_sends_a_fact_to_review_and_publishes_it(tmp_path):
    wary = own_suite(tmp_path, "facts", "expect_column_values_to_be_between", "warning", column="value", max_value=5)
    verdict = judge(Reviewed(extraction([fact("small", "1"), fact("large", "9")])), wary)
    assert verdict.quarantined == {}
    assert [(item.code, item.fact_id) for item in verdict.queue] == [("warning", "large")]


def test_a_suite_that_cannot_run_lets_nothing_through(tmp_path):
    misspelt = own_suite(tmp_path, "sums", "expect_column_values_to_not_be_null", column="exces")
    with pytest.raises(FinnoteError, match=r"sums\.json.*exces"):
        judge(Reviewed(extraction()), misspelt)
    (tmp_path / "sums.json").write_text("{")
    with pytest.raises(FinnoteError, match="not a valid expectation suite"):
        judge(Reviewed(extraction()), Suites(suite_files(tmp_path)))


@pytest.mark.parametrize("name", ["stricter.json", "facts.json.txt", "report.yaml", "facts", "sums.json"])
def test_a_file_that_would_never_run_is_refused(tmp_path, name):
    (tmp_path / "Sums.JSON").touch()
    (tmp_path / "Thumbs.db").touch()
    assert suite_files(tmp_path)["sums"].name == "Sums.JSON"
    (tmp_path / name).touch()
    with pytest.raises(FinnoteError, match=f"{name} would never be run"):
        suite_files(tmp_path)


def test_data_docs_name_the_failed_sum_as_text_and_load_nothing(suites):
    extracted = extraction()
    extracted.checks[1].label = "<b onclick=x>存货</b>"
    extracted.checks[1].printed = Decimal("1234.50")
    judge(Reviewed(extracted), suites)
    pages = render_pages(suites.results, "<i>.pdf")
    page = pages["sums.html"]
    assert re.search("Data asset: &(amp;)?lt;i&", page)
    assert {link for each in pages.values() for link in re.findall('href="(.*?)"', each)} == {*pages, "../index.html"}
    assert "&lt;b onclick=x&gt;存货&lt;/b&gt; on page 7 is printed as 1,234.50" in page
    assert not any(tag in page for tag in ("<b onclick", "<i>.pdf", "<script", "<link", "<img"))
    assert "default-src 'none'" in page


@pytest.mark.parametrize(("currency_source", "is_doubted"), [("default", True), ("profile", False)])
def test_a_figure_that_may_be_no_money_is_held_back_with_that_reason(suites, currency_source, is_doubted):
    extracted = extraction()
    extracted.checks, doubted = [], extracted.facts[0]
    doubted.basis = Basis(currency_source, "default", "column", "chapter")
    assert ("no money" in judge(Reviewed(extracted), suites).quarantined[doubted.fact_id]) == is_doubted
