import csv
import json
import shutil
import zipfile
from decimal import Decimal

import duckdb
import openpyxl
import pytest
from drawn_reports import publish_drawn_reports
from homes import column, invoke, rows
from markdown_it import MarkdownIt

from finnote_pipeline.pipeline.finding import find_report

SHORT_REPORT = """
公司代码：609902
# 远汀电气股份有限公司
# 2024年年度报告
---
# 1、存货
单位：千元
项目|期末余额|期初余额
原材料|10.0|11.0
在产品|20.0|22.0
合计|40.0|33.0
"""


@pytest.fixture
def export(published, tmp_path):
    def run(name, *options):
        result = invoke(published, "export", "--out", tmp_path / name, *options)
        assert result.exit_code == 0, result.output
        return tmp_path / name

    return run


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_the_published_facts_exactly_and_no_formula(export, published):
    facts = read_csv(export("facts.csv"))
    assert {(fact["fact_id"], Decimal(fact["value"])) for fact in facts} == set(
        rows(published, "SELECT fact_id, value FROM facts")
    )
    assert "'=1+1" in {fact["row_path"] for fact in facts}
    assert "7,710,251.35" not in {fact["raw_text"] for fact in facts}


def test_parquet_keeps_decimals_and_paths(export):
    path = export("facts.PARQUET", "609902", "--note", "存貨")
    found = duckdb.execute(
        "SELECT value, column_path, note FROM read_parquet(?) WHERE row_path = ['原材料']", [str(path)]
    )
    assert found.fetchone() == (Decimal("1850500"), ["期末余额", "账面余额"], "存货")


def test_any_view_can_be_written(export):
    assert {fact["raw_text"] for fact in read_csv(export("held.csv", "--view", "Quarantined_Facts"))} >= {
        "7,710,251.35"
    }
    assert ("期末余额", "3") in {
        (cell["text"], cell["column_span"]) for cell in read_csv(export("cells.csv", "--view", "cells"))
    }


def test_json_has_spans_and_gives_a_quarantined_number_no_value(export):
    [report] = json.loads(export("tables.json").read_bytes())
    cells = {cell["text"]: cell for table in reversed(report["tables"]) for cell in table["cells"]}
    assert (cells["项目"]["row_span"], cells["期末余额"]["column_span"]) == (2, 3)
    assert (cells["1,850.50"]["facts"][0]["value"], cells["1,850.50"]["facts"][0]["status"]) == ("1850500", "passed")
    assert (cells["7,710,251.35"]["facts"][0]["value"], cells["7,710,251.35"]["facts"][0]["status"]) == (
        None,
        "quarantined",
    )


def test_markdown_flattens_headers_and_keeps_text_as_text(export):
    page = MarkdownIt().enable("table").render(export("tables.md").read_text(encoding="utf-8"))
    assert "期末余额 &gt; 跌价准备</th>" in page
    assert "<td>&lt;b&gt;*库存*&lt;/b&gt;</td>" in page
    assert "<td>[广告费](x)</td>" in page
    assert "7,710,251.35 [quarantined]" in page
    assert "unit: CNY thousands" in page
    assert "unit: CNY; % for 占比" in page


def test_html_has_spans_and_keeps_text_as_text(export):
    page = export("tables.html").read_text(encoding="utf-8")
    assert '<th rowspan="2">项目</th><th colspan="3">期末余额</th>' in page
    assert "&lt;b&gt;*库存*&lt;/b&gt;" in page
    assert "7,710,251.35 <small>quarantined</small>" in page


def test_excel_has_numbers_merges_formulas_and_pages(export):
    path = export("tables.xlsx", "yuanting.pdf")
    sheet = openpyxl.load_workbook(path)["1 存货"]
    assert {str(merged) for merged in sheet.merged_cells.ranges} == {"A3:A4", "B3:D3"}
    assert "page 2" in sheet["A2"].value and "CNY thousands" in sheet["A2"].value
    assert (sheet["B5"].value, sheet["B5"].number_format, sheet["E5"].value) == (1850.5, "#,##0.00", "p. 2")
    assert (sheet["A6"].value, sheet["A6"].data_type) == ("=1+1", "s")
    assert (sheet["B8"].value, sheet["D5"].value) == ("=SUM(B5:B7)", "=B5-C5")
    assert openpyxl.load_workbook(path, data_only=True)["1 存货"]["B8"].value == 5285.5


def test_excel_never_recomputes_a_rounded_total_nor_offers_a_quarantined_number(export):
    book = openpyxl.load_workbook(export("tables.xlsx", "609902", "--tables"))
    assert book["3 销售费用"]["B6"].value == 1258521
    assert (book["3 销售费用"]["C4"].value, book["3 销售费用"]["C4"].number_format) == (0.6384, "#,##0.00%")
    held = book["2 货币资金"]["B6"]
    assert held.value == "7,710,251.35 [quarantined]"
    assert held.comment.text


def chunks_of(path, note):
    return [chunk for line in path.read_bytes().splitlines() if (chunk := json.loads(line))["note"] == note]


def test_a_chunk_keeps_a_table_whole_where_it_fits(export):
    [chunk] = chunks_of(export("chunks.jsonl"), "固定资产")
    assert (chunk["first_row"], chunk["last_row"], chunk["pages"]) == (1, 11, [3])


def test_chunks_of_a_long_table_each_stand_alone(export):
    chunks = chunks_of(export("chunks.jsonl", "--chunk-size", 330), "固定资产")
    assert len(chunks) > 2
    assert [row for chunk in chunks for row in range(chunk["first_row"], chunk["last_row"] + 1)] == list(range(1, 12))
    for chunk in chunks:
        assert len(chunk["text"]) <= 330
        assert "| 项目 | 房屋及建筑物 | 机器设备 | 合计 |" in chunk["text"] and "unit: CNY" in chunk["text"]
        assert f"Rows {chunk['first_row']}-{chunk['last_row']} of 11" in chunk["text"]
    assert any("二、累计折旧 > 3.期末余额 | 2,125,000.00" in chunk["text"] for chunk in chunks)


def test_an_existing_file_is_replaced_only_when_forced(export, published, tmp_path):
    (tmp_path / "mine.csv").write_text("my work")
    result = invoke(published, "export", "-o", tmp_path / "mine.csv")
    assert (result.exit_code, (tmp_path / "mine.csv").read_text()) == (1, "my work")
    assert read_csv(export("mine.csv", "--force"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["nobody", "-f", "CSV"], "no published report"),
        (["-f", "csv", "--view", "facts; DROP TABLE cells"], "not a view"),
        (["-f", "json", "--note", "商誉"], "no note has"),
        (["-f", "json", "--view", "facts"], "csv and parquet only"),
        (["-f", "csv", "--tables"], "--tables does not apply"),
        (["yuanting.pdf", "-f", "excel", "--first-reported"], "model of a company only"),
        ([], "give --format"),
    ],
)
def test_a_wrong_request_is_one_line_and_leaves_no_file(published, tmp_path, options, cause):
    result = invoke(published, "export", "-o", tmp_path / "out.bin", *options)
    assert result.exit_code == 1 and cause in result.output and len(result.output.splitlines()) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_corrected_cell_says_so_beside_its_printed_text(tmp_path):
    home = publish_drawn_reports(tmp_path, {"short": SHORT_REPORT})
    [(fact_id,)] = rows(home, "SELECT fact_id FROM quarantined_facts WHERE raw_text = '40.0'")
    assert invoke(home, "review", "correct", fact_id, "--value", "30.00", "--reason", "misprint").exit_code == 0
    assert invoke(home, "export", "--out", tmp_path / "tables.md").exit_code == 0
    assert "| 合计 | 40.0 [corrected: 30,000 CNY] |" in (tmp_path / "tables.md").read_text(encoding="utf-8")


def test_a_number_that_a_lenient_suite_publishes_is_marked(published, home, tmp_path):
    shutil.copytree(published.root, home.root, dirs_exist_ok=True)
    home.expectations.mkdir()
    (home.expectations / "sums.json").write_text('{"name": "sums", "expectations": []}')
    find_report(home, "yuanting.pdf").republish()
    assert column(home, "SELECT check_status FROM facts WHERE raw_text = '7,710,251.35'") == ["failed"]
    for name in ("out.md", "out.xlsx"):
        assert invoke(home, "export", "--tables", "--out", tmp_path / name).exit_code == 0
    assert "7,710,251.35 [fails a sum]" in (tmp_path / "out.md").read_text(encoding="utf-8")
    assert b"7,710,251.35 [fails a sum]" in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/sharedStrings.xml")
