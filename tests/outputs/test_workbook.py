"""The Excel model of drawn reports, against SQL."""

import os
import shutil
import subprocess
from unittest.mock import patch

import openpyxl
import pytest
from drawn_reports import publish_drawn_reports
from homes import invoke, rows
from pytest import approx

from finnote_pipeline.outputs.workbook.sheets import line_name

YUAN = "单位：元 币种：人民币"
MILLION = 1_000_000


def report(name, code, cover, columns, sizes, with_interest=True, odd_label="其他流动资产"):
    """Every figure is a share of the period's size, which is its revenue in millions."""

    def table(title, header, lines):
        body = ["|".join([label, *(f"{size * share * MILLION:,.2f}" for size in sizes)]) for label, share in lines]
        return "\n".join([f"# {title}", YUAN, f"项目|{header}", *body])

    sheet = [("货币资金", 0.1), ("应收账款", 0.2), ("存货", 0.15), (odd_label, 0.05), ("流动资产合计", 0.5)]
    sheet += [("固定资产", 0.5), ("非流动资产合计", 0.5), ("资产总计", 1)]
    sheet += [("短期借款", 0.2), ("应付账款", 0.1), ("流动负债合计", 0.3), ("长期借款", 0.3), ("非流动负债合计", 0.3)]
    sheet += [("负债合计", 0.6), ("股本", 0.4), ("所有者权益合计", 0.4), ("负债和所有者权益总计", 1)]
    income = [("一、营业收入", 1), ("减：营业成本", 0.75), ("管理费用", 0.01)]
    income += [("财务费用", 0.04), ("其中：利息费用", 0.04)] if with_interest else [("销售费用", 0.04)]
    income += [("二、利润总额", 0.2), ("减：所得税费用", 0.05), ("三、净利润", 0.15)]
    flows = [("净利润", 0.15), ("固定资产折旧", 0.06), ("经营活动产生的现金流量净额", 0.21)]
    pages = [
        f"公司代码：{code}\n# {name}\n# {cover}",
        table("合并资产负债表", "期末余额|期初余额", sheet),
        table("合并利润表", columns, income),
        table("合并现金流量表", columns, flows),
    ]
    return "\n---\n".join(pages)


QINGHE = "青禾农机股份有限公司", "609999"
BANK = f"""公司代码：609903
# 白石银行股份有限公司
# 2024年年度报告
---
# 合并资产负债表
{YUAN}
项目|期末余额|期初余额
现金及存放中央银行款项|100.00|90.00
发放贷款和垫款|900.00|810.00
资产总计|1,000.00|900.00
吸收存款|920.00|830.00
负债合计|920.00|830.00
"""
REPORTS = {
    "qinghe-2023": report(*QINGHE, "2023年年度报告", "2023年度|2022年度", (4000, 3000)),
    "qinghe-2024": report(*QINGHE, "2024年年度报告", "2024年度|2023年度", (5500, 4400)),  # restates 2023
    "qinghe-2025": report(*QINGHE, "2025年半年度报告", "2025年1-6月|2024年1-6月", (3100, 2500)),
    "yuanting": report(
        "远汀电气股份有限公司", "609902", "2024年年度报告", "2024年度|2023年度", (900, 800), False, "=1+1"
    ),
    "baishi": BANK,
    "misprint": report("临溪纸业股份有限公司", "609904", "2024年年度报告", "2024年度|2023年度", (900, 800))
    .replace("存货|135,000,000.00", "存货|153,000,000.00")
    .replace("管理费用", "<r>差旅</r>"),
}


@pytest.fixture(scope="module")
def companies(tmp_path_factory):
    with patch.dict(os.environ):
        return publish_drawn_reports(tmp_path_factory.mktemp("model"), REPORTS)


@pytest.fixture(scope="module")
def export(companies):
    def run(*options):
        path = companies.root.parent / f"{'_'.join(options) or 'all'}.xlsx"
        if not path.exists():
            result = invoke(companies, "export", *options, "--out", path)
            assert result.exit_code == 0, result.output
        return path

    return run


def line(sheet, name):
    """A row's cells by their column's date."""
    [row] = [row for row in sheet.iter_rows(min_row=7) if row[0].value == name]
    return {date.value: cell for date, cell in zip(sheet[4][2:], row[2:], strict=True)}


def values(path, sheet, name):
    cells = line(openpyxl.load_workbook(path, data_only=True)[sheet], name)
    return [None if cell.value == "" else cell.value for cell in cells.values()]


def assert_agrees(home, book, sheet, code, version):
    query = f"""SELECT metric, period_end::VARCHAR, value::DOUBLE, unit FROM metric_details
        WHERE company_id = '{code}' AND version = '{version}'"""
    compared = 0
    for metric, end, value, unit in rows(home, query):
        if cell := line(book[sheet], line_name(metric)).get(end):
            expected = value if value is None or unit in ("ratio", "days") else value / MILLION
            assert (None if cell.value == "" else cell.value) == approx(expected), (metric, end)
            compared += value is not None
    assert compared >= 10


def test_a_company_gives_a_model_by_default(companies, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert invoke(companies, "export", "609999").exit_code == 0
    book = openpyxl.load_workbook("finnote-export.xlsx", data_only=True)
    statements = ["Income statement", "Balance sheet", "Cash flow"]
    assert book.sheetnames == ["Summary", *statements, "Debt", "Notes", "Ratios", "Missing", "Sources"]
    revenue = {end: cell.value for end, cell in line(book["Income statement"], "Revenue").items()}
    assert list(revenue.items()) == [
        *{"2022-12-31": 3000, "2023-12-31": 4400, "2024-12-31": 5500}.items(),
        *{"2024-06-30": 2500, "2025-06-30": 3100}.items(),
    ]
    assert_agrees(companies, book, "Ratios", "609999", "last_restated")


def test_growth_is_not_taken_across_a_restatement(export):
    assert values(export("609999"), "Summary", "Revenue growth")[:3] == [None, None, 0.25]
    first = export("609999", "--first-reported")
    assert values(first, "Summary", "Revenue") == [3000, 4000, 5500, 6100]
    assert values(first, "Summary", "Revenue growth")[:3] == [None, approx(1 / 3), None]


def test_every_number_of_a_report_has_its_source(export, companies):
    book = openpyxl.load_workbook(export("609999"))
    sources = {row[3]: row for row in book["Sources"].iter_rows(min_row=2, values_only=True)}
    typed = {
        f"{sheet.title}!{cell.coordinate}"
        for sheet in book
        for row in sheet.iter_rows()
        for cell in row
        if cell.data_type == "n" and cell.value is not None
    }
    assert len(typed) > 50 and typed <= sources.keys()
    cell = line(book["Income statement"], "Revenue")["2023-12-31"]
    *_, file, page, printed, _, remark, fact_id = sources[f"Income statement!{cell.coordinate}"]
    assert (file, page, printed, remark) == ("qinghe-2024.pdf", "3", "4,400,000,000.00", "First reported as 4,000")
    assert rows(companies, f"SELECT value FROM facts WHERE fact_id = '{fact_id}'") == [(4400 * MILLION,)]


def test_a_missing_input_is_a_blank_with_its_reason(export):
    book = openpyxl.load_workbook(export("609902"), data_only=True)
    interest, ebitda = (line(book["Ratios"], name)["2024-12-31"] for name in ("Interest", "EBITDA"))
    assert interest.value is None and interest.comment.text
    assert ebitda.value is None and ebitda.comment.text == "missing: Interest"
    missing = {row[1:] for row in book["Missing"].iter_rows(values_only=True)}
    assert ("EBITDA", "missing: Interest", "2023-12-31, 2024-12-31") in missing


def test_a_figure_that_fails_its_sum_is_blank_and_so_is_its_ratio(export):
    path = export("609904")
    assert values(path, "Balance sheet", "Inventory") == [120, None]
    assert values(path, "Summary", "Inventory days") == [73, None]
    assert "withheld" in line(openpyxl.load_workbook(path)["Ratios"], "Inventory")["2024-12-31"].comment.text


def test_a_label_stays_text(export):
    assert values(export("609904"), "Income statement", "<r>差旅</r> ") == [8, 9]
    sheet = openpyxl.load_workbook(export("609902"))["Balance sheet"]
    assert [cell.data_type for cell in sheet["A"] if cell.value == "=1+1"] == ["s"]


def test_several_companies_give_peers_with_a_median_of_ratios(export):
    path = export("609999", "609902", "609903")
    book = openpyxl.load_workbook(path, data_only=True)
    assert book.sheetnames[:2] == ["Peers", "1 青禾农机股份有限公司"]
    peers = {row[0]: row[1:] for row in book["Peers"].iter_rows(values_only=True)}
    assert peers["Revenue"] == (None, 6100, 900, None)
    assert peers["Debt to EBITDA"] == (approx(1550 / 1830), approx(1550 / 1830), None, "n/a")
    assert peers["Liabilities to assets"] == (0.6, 0.6, 0.6, 0.92)


@pytest.mark.slow
def test_libreoffice_recalculates_what_sql_gives(export, companies, tmp_path):
    if not shutil.which("soffice"):
        pytest.fail("needs Debian's libreoffice-calc")
    paths = {"model": export("609999"), "gaps": export("609902"), "peers": export("609999", "609902", "609903")}
    books = {name: openpyxl.load_workbook(path) for name, path in (paths | {"edited": paths["gaps"]}).items()}
    line(books["edited"]["Ratios"], "Interest")["2024-12-31"].value = 36
    line(books["edited"]["Balance sheet"], "Cash")["2023-12-31"].value = None
    line(books["edited"]["Income statement"], "Cost of revenue")["2024-12-31"].value += 10
    for name, book in books.items():
        book.save(tmp_path / f"{name}.xlsx")  # without the results that finnote stored
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done"]
    subprocess.run([*convert, *(f"{name}.xlsx" for name in books)], cwd=tmp_path, check=True, timeout=300)

    done = {name: openpyxl.load_workbook(tmp_path / "done" / f"{name}.xlsx", data_only=True) for name in books}
    assert_agrees(companies, done["model"], "Ratios", "609999", "last_restated")
    assert_agrees(companies, done["gaps"], "Ratios", "609902", "last_restated")
    for name, path in paths.items():
        for sheet in openpyxl.load_workbook(path, data_only=True):
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                result = done[name][sheet.title][cell.coordinate].value
                assert (None if result == "" else result) == approx(None if cell.value == "" else cell.value), cell
    edited = tmp_path / "done" / "edited.xlsx"
    assert values(edited, "Summary", "EBITDA") == [None, 170 + 36 + 54]
    assert values(edited, "Summary", "Net debt") == [None, 360]
