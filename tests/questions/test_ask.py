import json
import os
from pathlib import Path
from unittest.mock import patch

import ask as benchmark
import duckdb
import pytest
from drawn_reports import publish_drawn_reports
from homes import invoke

from finnote_pipeline.storage.home import Home

DRAWN = Path(benchmark.__file__).with_name("drawn")


@pytest.fixture(scope="module")
def shelved(tmp_path_factory):
    with patch.dict(os.environ):
        return publish_drawn_reports(tmp_path_factory.mktemp("ask"))


def test_every_labelled_question_is_answered_rightly_or_declined_if_it_has_no_answer(shelved):
    counts = benchmark.score(shelved, benchmark.read_questions(DRAWN.with_name("ask_questions.jsonl")), misses=True)
    assert sum(count["right"] for count in counts.values()) >= 100
    assert {outcome for count in counts.values() for outcome in count} == {"right"}


def test_an_answer_gives_its_page_and_check_status(shelved):
    result = invoke(shelved, "ask", "青禾农机", "2024", "年末", "1年以内应收账款")
    assert result.exit_code == 0
    assert result.output.startswith("4,120,000.00 CNY\n")
    assert "2024-12-31, consolidated, passed; page 4 of qinghe_2024.pdf" in result.output


def test_when_unsure_it_lists_the_candidates_and_gives_no_value(shelved):
    result = invoke(shelved, "ask", "青禾农机 2024 年末 抵押借款", "--json")
    answer = json.loads(result.output)
    assert (result.exit_code, answer["value"]) == (3, None)
    assert {(fact["note"], fact["value"]) for fact in answer["candidates"]} >= {
        ("短期借款", "2300000"),
        ("长期借款", "3400000"),
    }


def test_a_change_shows_both_figures(shelved):
    output = invoke(shelved, "ask", "Tessbrook change in revenue 2024").output
    assert output.startswith("108,345,000 HKD (change, +13.47%)")
    assert "912,460,000 HKD" in output and "804,115,000 HKD" in output


def test_a_figure_that_a_later_report_revised_comes_with_the_revision(shelved):
    first, _, later = invoke(shelved, "ask", "青禾农机 2023 年 销售费用").output.partition("A later report")
    assert first.startswith("1,362,750.00 CNY") and "1,302,750.00 CNY" in later


def test_a_quarantined_cell_is_neither_given_nor_counted(tmp_path):
    text = (DRAWN / "qinghe_2024.txt").read_text(encoding="utf-8").replace("银行存款|7,697,800", "银行存款|7,997,800")
    home = publish_drawn_reports(tmp_path, {"altered": text})
    for question in ("2024 年末银行存款", "2024 年末货币资金最大的项目", "2024 年末库存现金和银行存款之和"):
        result = invoke(home, "ask", question)
        assert result.exit_code == 3 and "7,997,800" not in result.output
    assert "quarantined" in invoke(home, "ask", "2024 年末银行存款").output


@pytest.mark.parametrize("question", [" ", "存货" * 200])
def test_an_empty_or_endless_question_is_refused(shelved, question):
    result = invoke(shelved, "ask", question)
    assert result.exit_code == 1 and "from 1 to 300 characters" in result.output


def test_a_warehouse_without_the_standard_views_is_refused_with_the_remedy(tmp_path):
    home = Home.open(tmp_path)
    duckdb.connect(str(home.warehouse)).close()
    result = invoke(home, "ask", "609901 revenue")
    assert result.exit_code == 1 and "run `finnote rebuild`" in result.output
