"""Reading, tracing, deciding, undoing and ingesting in Chromium."""

from pathlib import Path

import drawn_reports
import pytest
from homes import column, invoke
from selenium.webdriver import ActionChains, Keys
from servers import chromium, until

pytestmark = pytest.mark.slow
PATIENCE = 90  # seconds, on a busy machine
# Whether the marked cell is in sight, and the share of the picture's pixels under it that are ink.
MARKED_CELL = """
const mark = document.querySelector("rect.chosen"), picture = mark.closest("figure").querySelector("img");
const [box, page, pane] = [mark, picture, mark.closest(".pages")].map((each) => each.getBoundingClientRect());
const zoom = picture.naturalWidth / page.width, [width, height] = [(box.width - 12) * zoom, (box.height - 8) * zoom];
const pen = new OffscreenCanvas(width, height).getContext("2d");
pen.drawImage(picture, (page.x - box.x - 6) * zoom, (page.y - box.y - 4) * zoom);
const pixels = pen.getImageData(0, 0, width, height).data;
return [box.top > pane.top && box.bottom < pane.bottom && box.right <= pane.right,
    pixels.filter((value, at) => at % 4 == 0 && value < 128).length / (width * height)];
"""


class Tab:
    def __init__(self, driver, url):
        self.driver, self.url, self.run = driver, url, driver.execute_script

    def open(self, path):
        self.driver.get(self.url + path)

    def find(self, selector):
        return until(lambda: self.driver.find_elements("css selector", selector), PATIENCE, 0.1)[0]

    def follow(self, text):
        until(lambda: self.driver.find_elements("link text", text), PATIENCE, 0.1)[0].click()

    def press(self, *keys):
        until(lambda: self.run("return document.readyState == 'complete'"), PATIENCE, 0.1)
        ActionChains(self.driver).send_keys(*keys).perform()

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def waits_for(self, selector, text):
        until(lambda: text in self.text(selector), PATIENCE, 0.1)

    def picture_width(self):
        script = "const picture = document.querySelector('.pages img'); return picture.complete && picture.naturalWidth"
        return until(lambda: self.run(script), PATIENCE, 0.1)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as started:
        yield started


@pytest.fixture
def tab(driver, served):
    driver.set_window_size(1280, 900)
    yield Tab(driver, served.url)
    assert driver.get_log("browser") == []  # no script error, and no request that the policy had to stop


def test_a_number_is_found_traced_to_its_cell_and_shared(tab, served):
    tab.open("/")
    tab.press("/", "远汀", Keys.ENTER)
    tab.follow("Balance sheet")
    tab.follow("7,710")
    tab.waits_for("#trace .amount", "7,710,250.35 CNY")
    assert tab.run("return Object.values(Chart.instances)[0].data.datasets[0].data.at(-1)") == 12710250.35
    assert "单位：元" in tab.text(".evidence") and "2024年12月31日" in tab.text(".evidence")
    tab.press(Keys.ARROW_LEFT)
    tab.waits_for("#trace", "yuanting_2023.pdf")
    tab.driver.get(tab.driver.current_url)
    assert tab.find("rect.chosen").get_attribute("data-fact") == served.id_of("6,505,118.20")
    assert len(tab.driver.find_elements("css selector", "rect.passed")) == 3
    first = tab.picture_width()
    is_in_sight, ink = tab.run(MARKED_CELL)
    assert is_in_sight and 0.02 < ink < 0.5
    tab.press("+++++")
    until(lambda: tab.picture_width() > first, PATIENCE, 0.1)


def test_a_withheld_figure_leads_to_its_cause_which_keys_mend_and_undo(tab, served):
    notes = "/companies/609902?view=notes&scale=0"
    tab.open(notes)
    tab.follow("withheld")
    tab.follow("A sum does not add up")
    assert "Difference\t450,000" in tab.find(".sum").get_attribute("innerText")
    tab.press("1")
    tab.waits_for(".effect", "receivables_ageing gains 2 figures")
    assert "160,000.00 CNY → 610,000.00 CNY" in tab.text(".effect")
    assert "correct" not in invoke(served.home, "review", "log", "yuanting_2024").output.replace("correction", "")
    tab.press("digits swapped", Keys.ENTER)
    tab.waits_for("#flash", "Saved.")
    assert "610,000" in served.ask(notes).text
    assert "digits swapped" in invoke(served.home, "review", "log", "yuanting_2024").output
    tab.press("u")
    tab.waits_for("#flash", "Undone.")
    assert "withheld" in served.ask(notes).text

    tab.press(Keys.ARROW_DOWN, "n", "610,000", Keys.ENTER)
    tab.waits_for(".effect", "160,000.00")  # the arrow picked it


def test_a_coverage_link_opens_its_own_table_also_in_the_static_page(tab, served, tmp_path):
    report, table = served.id_of("160,000.00", "report_id"), served.id_of("160,000.00", "table_id")
    tab.open(f"/reports/{report}")
    assert "does not vouch for its label" in tab.text(".trust")
    tab.find("#topic-receivables_ageing a").click()
    until(lambda: tab.driver.current_url.endswith(f"/tables/{table}"), PATIENCE, 0.1)

    assert invoke(served.home, "report", report, "--out", tmp_path / "report.html").exit_code == 0
    tab.driver.get((tmp_path / "report.html").as_uri())
    tab.find("#only-marked").click()
    tab.find("#topic-receivables_ageing a").click()
    (shown,) = [each for each in tab.driver.find_elements("css selector", ".table") if each.is_displayed()]
    assert shown == tab.find(":target") and len(shown.find_elements("css selector", "svg rect")) == 3
    assert (
        tab.run("const svg = document.querySelector(':target svg'); return svg.clientWidth / svg.viewBox.baseVal.width")
        >= 1.19
    )
    assert tab.run(
        "return [...document.querySelectorAll(':target .scroll')].every((s) => s.scrollWidth <= s.clientWidth)"
    )


def test_a_field_of_the_profile_shows_its_effect_first(tab, served):
    tab.open(f"/reports/{served.id_of('1,200.50', 'report_id')}")
    tab.find("#profile-company_code").send_keys(Keys.BACKSPACE, "4", Keys.ENTER)
    tab.waits_for(".effect", "Company code: 609903 becomes 609904.")
    assert tab.text("[name=save]") == "Save"


def test_no_page_is_wider_than_a_phone(tab, served):
    report, table = served.id_of("160,000.00", "report_id"), served.id_of("160,000.00", "table_id")
    metrics = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    tab.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    for path in ("/", "/companies/609902", f"/reports/{report}", f"/tables/{table}", "/review", f"/review/{table}"):
        tab.open(path)
        assert tab.run("return document.documentElement.scrollWidth") <= 390, path
    tab.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_chosen_files_are_ingested_and_a_bad_one_says_why(tab, served, tmp_path):
    text = (Path(drawn_reports.__file__).with_name("drawn") / "tessbrook_2024.txt").read_text(encoding="utf-8")
    drawn_reports.draw_report(text, good := tmp_path / "tessbrook 2024.pdf")
    (bad := tmp_path / "notes.pdf").write_text("no report")
    tab.open("/add")
    tab.find("#files").send_keys(f"{good}\n{bad}")
    tab.waits_for("#uploads", "published")
    tab.waits_for("#uploads", "not a PDF")
    assert good.name in column(served.home, "SELECT file_name FROM reports")
    tab.follow(good.name)
    tab.waits_for(".trust", "numbers published")
