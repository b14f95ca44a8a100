import os
import re
import shutil

import pytest
from homes import column, invoke

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")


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
    assert f"<b>{count}</b>numbers published" in html
    assert "fails: printed 7,710,251.35, expected 7,710,250.35" in html
    assert 'style="width:100.0%" title="2024-12-31: 4,120,000"' in html
    assert 'title="accumulated depreciation: 2,714,000"' in html
    assert re.search(r"<span>cash</span><span class=\"badge quarantined\">", html)


@pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver on PATH")
def test_in_a_browser_each_table_stands_beside_its_page_and_the_filter_works(page):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [
        *flags.split(),
        "window-size=1400,1000",
        *["no-sandbox"] * (hasattr(os, "geteuid") and not os.geteuid()),
    ]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        browser.get(page.as_uri())
        browser.find_element("id", "only-marked").click()
        browser.find_element("css selector", ".failure a").click()
        [section] = [table for table in browser.find_elements("css selector", ".table") if table.is_displayed()]
        grid, picture = (section.find_element("css selector", part).rect for part in ("table", "svg"))
        assert grid["x"] + grid["width"] < picture["x"] and picture["height"] > 50
        assert len(section.find_elements("css selector", "svg rect")) == 3
        assert browser.get_log("browser") == []
