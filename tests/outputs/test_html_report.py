import re
import shutil

import pytest
from homes import column, invoke, rows


@pytest.fixture(scope="module")
def page(published, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    result = invoke(published, "report", "609902", "--out", path)
    assert result.exit_code == 0, result.output
    return path


def test_the_page_is_self_contained_and_text_stays_text(page):
    html = page.read_text(encoding="utf-8")
    assert all(target.startswith(("#", "data:image/")) for target in re.findall(r'(?:href|src)="([^"]*)"', html))
    assert "&lt;b&gt;*库存*&lt;/b&gt;" in html and "<b>*库存*" not in html


def test_the_page_counts_charts_and_marks_what_the_warehouse_holds(page, published):
    html = page.read_text(encoding="utf-8")
    [count] = column(published, "SELECT count(*) FROM facts")
    assert f"{count} numbers published" in html
    assert "fails: printed 7,710,251.35, expected 7,710,250.35" in html
    assert 'style="width:100.0%" title="2024-12-31: 4,120,000"' in html
    assert 'title="accumulated depreciation: 2,714,000"' in html
    assert re.search(r"<span>Cash</span><span class=\"badge quarantined\">", html)


def written(home, folder, *decisions):
    for decision in decisions:
        assert invoke(home, "review", *decision, "--reason", "see the page", "--by", "Lin").exit_code == 0
    assert invoke(home, "report", "609902", "--out", folder / "report.html").exit_code == 0
    return (folder / "report.html").read_text(encoding="utf-8")


def test_every_quarantined_number_has_its_reason_and_its_id_in_the_text(page, published):
    text = re.sub("<[^>]*>", "", page.read_text(encoding="utf-8"))
    held = rows(published, "SELECT fact_id, reason FROM quarantined_facts")
    assert held and all(fact_id in text and reason in text for fact_id, reason in held)


def test_a_coverage_link_leads_to_the_topics_own_table_not_the_first_on_its_page(page, published):
    links = dict(re.findall(r'id="topic-(\w+)".*?href="#(.*?)"', page.read_text(encoding="utf-8")))
    for topic, note in {"cash": "货币资金", "receivables_ageing": "应收账款", "fixed_assets": "固定资产"}.items():
        assert column(published, f"SELECT note FROM tables WHERE table_id = '{links[topic]}'") == [note]


def test_decisions_show_with_who_and_why_and_a_withheld_year_keeps_its_colour(published, home, tmp_path):
    shutil.copytree(published.root, home.root, dirs_exist_ok=True)
    (table,) = column(home, "SELECT table_id FROM stored_facts WHERE raw_text = '12,450.35'")
    (aged,) = column(home, "SELECT fact_id FROM stored_facts WHERE raw_text = '610,000.00'")
    html = written(home, tmp_path, ["accept", table], ["reject", aged])
    assert "Accepted by Lin: see the page" in html and "fails: printed" not in html
    assert re.search(r'class="n accepted"[^>]*>12,450.35 <small>accepted', html)
    assert "1 number rejected by Lin: see the page" in html
    assert '2024-12-31 <b class="failed">is withheld' in html
    assert re.search(r'class="s1"[^>]*title="2023-12-31: 3,560,000"', html)


def test_a_table_from_a_sentence_says_so_and_quotes_it(published, tmp_path):
    assert invoke(published, "export", "--out", tmp_path / "tables.html").exit_code == 0
    html = (tmp_path / "tables.html").read_text(encoding="utf-8")
    assert html.count("from a sentence") == 1 and "<blockquote>本期收到政府补助350.00万元" in html


def test_the_data_docs_have_an_index_by_name(published):
    docs = published.store.data_docs()
    (link,) = re.findall('href="(.*?)">yuanting.pdf', (docs / "index.html").read_text(encoding="utf-8"))
    assert link.startswith("yuanting.") and (docs / link).exists()
