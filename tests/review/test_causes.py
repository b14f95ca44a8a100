"""Review by cause: one item for each, its likely fixes, and decisions on labels and headings."""

import os
import re
import shlex
import shutil
from decimal import Decimal
from unittest.mock import patch

import pytest
from drawn_reports import publish_drawn_reports
from homes import column, extraction, fact, invoke, rows, total_of

from finnote_pipeline.gate.causes import find_causes
from finnote_pipeline.gate.verdict import QueueItem, Verdict
from finnote_pipeline.pipeline import copies
from finnote_pipeline.pipeline.finding import find_report

AGEING = """
账龄|期末账面余额|期初账面余额
1年以内|4,120,000.00|3,560,000.00
1至2年|610,000.00|455,000.00
其中：2年以上|270,000.00|245,000.00
合计|5,000,000.00|4,260,000.00
""".strip()
REPORT = f"""
公司代码：609902
# 远汀电气股份有限公司
# 2024年年度报告
---
# 合并资产负债表
单位：元 币种：人民币
项目|2024年12月31日|2023年12月31日
货币资金|7,710,250.35|6,505,118.20
在库物资|5,126.50|4,800.10
资产总计|7,715,376.85|6,509,918.30
所有者权益合计|7,715,376.85|6,509,918.30
---
# 七、合并财务报表项目注释
# 1、货币资金
单位：元 币种：人民币
项目|期末余额|期初余额
库存现金|12,450.35|9,818.20
银行存款|7,697,800.00|6,495,300.00
合计|7,701,250.35|6,505,118.20
# 2、应收账款
（1）按账龄披露
单位：元 币种：人民币
{AGEING}
# 3、其他应付款
单位：元 币种：人民币
保证金|3,150.10|2,800.40
往来款|1,204.30|976.20
合计|4,354.40|3,776.60
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    with patch.dict(os.environ):
        return publish_drawn_reports(tmp_path_factory.mktemp("causes"), {"yuanting": REPORT}).root


@pytest.fixture(autouse=True)
def _own_copy(home, published):
    shutil.copytree(published, home.root, dirs_exist_ok=True)


def id_of(home, printed, name="fact_id"):
    return column(home, f"SELECT {name} FROM stored_facts WHERE raw_text = '{printed}'")[0]


def cause_of(home, printed):
    return column(home, f"SELECT cause_id FROM review_queue WHERE item_id = '{id_of(home, printed)}'")[0]


def review(home, *arguments):
    result = invoke(home, "review", *arguments, "--reason", "see the page", "--by", "Lin")
    assert result.exit_code == 0, result.output
    return result.output


def apply_fix(home, printed, option):
    """Run the first suggested command that has this option."""
    shown = invoke(home, "review", "show", cause_of(home, printed)).output
    command = next(line for line in shown.splitlines() if line.startswith("  finnote") and option in line)
    return review(home, *shlex.split(command)[2:-2])


def test_the_queue_has_one_item_for_each_cause_and_the_weightiest_first(home):
    listed = [line.split()[0] for line in invoke(home, "review").output.splitlines()[2:-1]]
    assert listed == [cause_of(home, printed) for printed in ("610,000.00", "12,450.35", "3,150.10")]
    assert column(home, "SELECT sum(numbers) FROM review_causes") == column(
        home, "SELECT count(*) FROM quarantined_facts"
    )
    assert rows(home, f"SELECT topics FROM review_causes WHERE cause_id = '{listed[1]}'") == [(["cash"],)]


def test_one_misread_row_in_several_tables_is_one_cause_and_two_wrong_totals_are_two():
    facts, checks = [], []
    for table, label, kind in zip(
        "abcd", ["3年以上"] * 2 + ["合计"] * 2, ["parts"] * 2 + ["column_total"] * 2, strict=True
    ):
        facts += [
            fact(table, "9", table_id=table, row_path=(label,), note=table),
            fact(f"{table}1", "1", table_id=table),
        ]
        checks.append(total_of(*facts[-2:]))
        checks[-1].kind = kind
    queue = [QueueItem(c.total, "failed_sum", "", 1, c.total, c.total, c.check_id) for c in checks]
    causes = find_causes(extraction(facts, checks), Verdict(None, [], {}, {}, queue))
    assert [cause.table_ids for cause in causes] == [["a", "b"], ["c"], ["d"]]


def test_a_label_mends_an_ageing_table_and_fills_its_view(home):
    assert column(home, "SELECT gross FROM receivables_ageing WHERE gross IS NOT NULL") == []
    assert "receivables_ageing gains 6 figures" in apply_fix(home, "610,000.00", "--label=2年以上")
    query = "SELECT from_months, to_months, gross FROM receivables_ageing WHERE period_end = '2024-12-31' ORDER BY 1"
    assert rows(home, query)[1:] == [(12, 24, Decimal(610_000)), (24, None, Decimal(270_000))]
    assert id_of(home, "245,000.00", "evidence") == "relabelled by Lin: see the page"
    assert "其中：2年以上" in column(home, "SELECT text FROM cells")


def test_headings_date_a_table_that_has_none(home):
    apply_fix(home, "3,150.10", "--heading")
    query = "SELECT period_end::VARCHAR, check_status FROM facts WHERE row_path = ['保证金'] ORDER BY column_index"
    assert rows(home, query) == [("2024-12-31", "passed"), ("2023-12-31", "passed")]


def test_swapped_digits_are_a_likely_fix(home):
    assert "cash gains 2 figures" in apply_fix(home, "12,450.35", "--value=7,710,250.35")


def stored_files(home):
    return {path: path.read_bytes() for path in home.store.root.rglob("*") if path.is_file() and path.suffix != ".key"}


def test_a_standard_name_puts_a_line_into_the_statements(home):
    query = "SELECT value FROM statements WHERE concept = 'inventory' ORDER BY period_end"
    assert column(home, query) == []
    assert "在库物资 becomes inventory" in review(home, "correct", id_of(home, "5,126.50"), "--name", "Inventory")
    assert column(home, query) == [Decimal("4800.10"), Decimal("5126.50")]


def test_a_dry_run_says_the_same_and_stores_nothing(home):
    files = stored_files(home)
    tried = review(home, "accept", cause_of(home, "12,450.35"), "--dry-run")
    assert "company_code" in review(home, "correct", "yuanting.pdf", "--company-code", "609001", "--dry-run")
    assert files == stored_files(home)
    assert "Numbers released: 3." in tried and "becomes" not in tried
    assert tried.splitlines()[:-1] == review(home, "accept", cause_of(home, "12,450.35")).splitlines()[:-1]


def test_undoing_one_decision_leaves_the_others_on_its_numbers(home):
    cause = cause_of(home, "12,450.35")
    review(home, "accept", cause)
    (rejection,) = re.findall(r"Stored as (\S+)", review(home, "reject", id_of(home, "12,450.35")))
    review(home, "undo", rejection)
    assert id_of(home, "12,450.35", "evidence") == "accepted by Lin: see the page"
    assert "undone" in next(
        line for line in invoke(home, "review", "log", "yuanting").output.splitlines() if rejection in line
    )
    review(home, "undo", cause)
    assert cause_of(home, "12,450.35") == cause
    assert "in force" in invoke(home, "review", "undo", cause, "--reason", "again").stderr


def test_bad_labels_and_headings_get_one_line(home):
    number, table = id_of(home, "3,150.10"), id_of(home, "3,150.10", "table_id")
    for options, message in (
        ([table, "--heading", "2024"], "2 columns"),
        ([table, "--heading", "2024", "--heading", " "], "empty"),
        ([table, "--label", "x"], "take a fact"),
        ([number, "--name", "inventroy"], "did you mean inventory"),
        ([number, "--scope", "group"], "give one of"),
    ):
        assert message in invoke(home, "review", "correct", *options, "--reason", "x").stderr


def test_the_gate_reads_only_the_decisions_of_its_own_filing(home):
    review(home, "reject", id_of(home, "12,450.35"))
    report = find_report(home, "yuanting")
    others = (
        report.store.decisions(report.report_id)
        .read_bytes()
        .replace(b"609902", b"609903")
        .replace("远汀".encode(), b"X")
    )
    report.store.write(report.store.decisions("f" * 16), others)
    with patch.object(copies, "read_decisions", wraps=copies.read_decisions) as read:
        assert len(report.decisions()) == len(report.decisions()) == 1
    assert [call.args[1] for call in read.call_args_list].count("f" * 16) == 1
