"""`finnote browse` over HTTP: what it shows, what it refuses, and what it does behind the pages."""

import csv
import html
import io
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import openpyxl
import psutil
import pytest
from homes import column, command, extraction, fact, invoke, store_report
from servers import free_port, serving, until

from finnote_pipeline.outputs.library import Library
from finnote_pipeline.storage.warehouse import loading
from finnote_pipeline.storage.warehouse.publish import publish


def table_at(served, path):
    rows = csv.reader(io.StringIO(served.ask(f"{path}&download=csv").content.decode("utf-8-sig")))
    return {row[0]: row[3:] for row in rows if row}


def form_of(served, subject):
    page = served.ask(f"/review/{subject}").text
    token, reading = (re.search(f'{name}="(.*?)"', page)[1] for name in ('"token" content', "data-reading"))
    shown = re.search('data-shown="(.*?)"', page)[1].split()

    def post(action, headers=None, **fields):
        form = {"action": action, "subjects": [subject], "reason": "see the page", "reviewer": "Lin"}
        form |= {"reading": reading, "shown": shown} | fields
        path = f"/reports/{subject.partition('-')[0]}/decisions"
        return served.ask(path, "POST", json=form, headers={"x-finnote-token": token} | (headers or {}))

    return post


@pytest.fixture(scope="module")
def cause(served):
    return column(served.home, "SELECT cause_id FROM review_causes WHERE figures_withheld > 0")[0]


@pytest.mark.parametrize("words", ["609902", "SH609902", "６０９９０２ ", "远汀电气", "遠汀"])
def test_a_company_is_found_as_people_type_it(served, words):
    assert served.ask("/", params={"q": words}).url.endswith("/companies/609902")


def test_years_stand_across_as_reported_or_restated(served):
    path = "/companies/609902?view=balance_sheet"
    assert table_at(served, path)["货币资金"] == ["6100000.1", "6505118.2", "7710250.35"]
    assert table_at(served, f"{path}&basis=last_restated")["货币资金"] == ["6100000.1", "6405118.2", "7710250.35"]
    assert "Later restated to 6,405,118.2 CNY" in served.ask(path).text


def test_a_quarter_that_is_not_printed_is_derived(served):
    assert table_at(served, "/companies/609903?view=income_statement&periods=quarterly")["一、营业收入"] == [
        "1200.5",
        "1500.25",
    ]


def test_what_is_withheld_is_said_where_it_would_have_stood(served):
    assert table_at(served, "/companies/609902?view=notes")["1年以内"] == ["4400000", "4300000", "withheld"]


def test_every_link_of_every_page_leads_somewhere(served):
    waiting, seen = ["/", "/peers?company=609902&company=609903", "/?q=nobody"], set()
    for path in waiting:
        answer = served.ask(path)
        assert answer.status_code == 200, path
        for link in re.findall(
            r'(?:href|src)="(/[^"]*)"', answer.text if "html" in answer.headers["content-type"] else ""
        ):
            # One of each kind, and each view and download of it.
            kind = re.sub(r"[0-9a-f]{16}[\w,-]*|\d+", "", link)
            if kind not in seen and not re.search("scope=|basis=|periods=", link) and kind.count("&") < 2:
                seen.add(kind)
                waiting.append(html.unescape(link))
    assert {"/facts/", "/tables/", "/review/", "/reports//pages/.png", "/tables/?download=xlsx"} <= seen


def test_text_from_a_report_stays_text(served):
    path = "/companies/609902?view=notes&topic=selling_expenses"
    for page in (path, f"/facts/{served.id_of('455,100.00')}"):
        assert "&lt;img src=x&gt;" in (text := served.ask(page).text) and "<img src=x" not in text
    assert "'=1+1" in table_at(served, path)
    sheet = openpyxl.load_workbook(io.BytesIO(served.ask(f"{path}&download=xlsx").content)).active
    assert [(cell.value, cell.data_type) for cell in (sheet["A2"], sheet["D2"])] == [("=1+1", "s"), (700000, "n")]


def test_a_reports_tables_are_searched_by_label_or_number(served):
    path = f"/reports/{served.id_of('160,000.00', 'report_id')}"
    for words in ("賬齡", "160000"):
        found = re.findall(r'href="/tables/([\w-]+)" data-row', served.ask(path, params={"q": words}).text)
        assert found == [served.id_of("160,000.00", "table_id")]


def test_a_wrong_link_gets_one_line(served):
    report = served.id_of("160,000.00", "report_id")
    (served.home.root / "secret.pdf").write_text("not for the browser")
    paths = ["/companies/x", "/companies/609902?view=x", "/reports/x", f"/tables/{report}-x", f"/facts/{report}-x"]
    paths += [f"/reports/{report}/pages/99.png", "/reports/..%2F..%2Fsecret/pages/1.png", "/static/..%2Fapp.py"]
    for path in paths:
        answer = served.ask(path)
        assert (answer.status_code, len(answer.text.splitlines())) == (404, 1), path


def test_another_site_can_neither_read_nor_decide(served, cause):
    post = form_of(served, cause)
    foreign = [{"host": "elsewhere.test"}, {"origin": "http://elsewhere.test"}, {"sec-fetch-site": "same-site"}]
    for headers in foreign:
        assert served.ask("/", headers=headers).status_code == post("accept", headers).status_code == 403
    assert post("accept", {"x-finnote-token": "guess"}).status_code == 403
    assert served.ask("/uploads?name=a.pdf", "POST", data=b"%PDF-").status_code == 403
    followed = served.ask("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    assert followed.ok and "frame-ancestors 'none'" in followed.headers["content-security-policy"]
    assert post("accept", dry_run=True).ok
    assert "reload" in post("accept", reading="of an earlier version").text


def test_it_listens_on_loopback_alone_and_keeps_the_warehouse_closed(served):
    served.ask("/companies/609902")
    (server,) = (child for child in psutil.Process().children() if str(served.home.root) in child.cmdline())
    assert {each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    assert str(served.home.warehouse) not in [file.path for file in server.open_files()]
    taken = invoke(served.home, "browse", "--port", served.url.rpartition(":")[2])
    assert "choose another with --port" in taken.stderr


def test_two_tabs_that_decide_one_item_lose_neither_decision_and_both_are_published(served, cause):
    tabs = {"accept": form_of(served, cause), "reject": form_of(served, cause)}
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(lambda action: tabs[action](action).json()["decision"], tabs))
    log = invoke(served.home, "review", "log", "yuanting_2024").output
    assert all(decision in log for decision in made)
    until(lambda: served.id_of("160,000.00", "reason") == "rejected by Lin: see the page")
    assert tabs["accept"]("undo", subjects=made).ok
    until(lambda: cause in column(served.home, "SELECT cause_id FROM review_causes"))


def test_a_blocked_report_has_its_tables_for_the_reviewer_and_is_in_no_company(home):
    report = store_report(home, extracted=extraction(disputes=["two companies' reports in one file"]))
    report.republish()
    library = Library(home)
    assert [cause.code for cause in library.report(report.report_id).causes] == ["blocked", "failed_sum"]
    with library.companies(["609999"]) as db:
        assert db.execute("FROM reports").fetchall() == []


def test_a_report_whose_record_is_lost_is_shown_as_it_was_published(home):
    report = store_report(home)
    report.republish()
    home.store.drop_records(report.report_id)
    assert Library(home).report(report.report_id).report.company_id == "609999"


@pytest.mark.parametrize("step", ["committed_files", "insert_files"])
def test_a_record_that_is_replaced_while_it_is_read_gives_way_to_its_successor(home, monkeypatch, step):
    report = store_report(home)
    report.republish()
    library, reading = Library(home), getattr(loading, step)
    library.report(report.report_id)

    def replaced_first(*arguments):
        monkeypatch.undo()
        successor = f"{report.report_id}.newer"
        shutil.copytree(home.store.record(report.record), home.store.record(successor))
        shutil.copy(home.store.outcome(report.record), home.store.outcome(successor))
        home.store.drop_records(report.report_id, keep=successor)
        home.warehouse.unlink()  # so that what was published cannot stand in
        return reading(*arguments)

    monkeypatch.setattr(loading, step, replaced_first)
    with library.companies(["609999"]) as db:
        assert db.execute("SELECT record FROM stored_reports").fetchall() == [(report.record,)]


def test_a_conflict_between_reports_is_listed_with_both_its_tables(served, home, tmp_path):
    for year, scale in ((2023, 0), (2024, 3)):
        stock = fact(str(year), "12345.67", row_path=("存货",), period_end=date(2023, 12, 31), scale=scale)
        store_report(home, f"{year}.pdf", extraction([stock], period_end=date(year, 12, 31))).commit()
    publish(home)
    port = free_port()
    with serving(command("browse", "--port", port, "--home", home.root), tmp_path / "log", port, dict(os.environ)):
        page = replace(served, home=home, url=f"http://127.0.0.1:{port}").ask("/review/conflicts").text
    assert all(part in page for part in ("1 conflict between", "2023.pdf", "2024.pdf", "<td>scale</td>"))
