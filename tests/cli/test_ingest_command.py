import shutil
import sys
from datetime import date

import pymupdf
import pytest
from homes import column, finnote, invoke, rows

from finnote_pipeline.assets.instance import open_instance
from finnote_pipeline.demo import draw_report
from finnote_pipeline.storage.home import Home

# The native parser crashes on a page 111 points wide and hangs on one of 222. Any use of the network is an error.
RIGGED = """
import ctypes, os, pymupdf, sys
load = pymupdf.Document.load_page
def rigged(document, number):
    page = load(document, number)
    if page.rect.width == 111: ctypes.string_at(0)
    if page.rect.width == 222: ctypes.PyDLL(None).pause()
    return page
pymupdf.Document.load_page = rigged
def no_network(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("NETWORK", arguments, file=sys.stderr, flush=True)
        os._exit(9)
sys.addaudithook(no_network)
"""
BAD = {
    "empty.pdf": "the file is empty",
    "page.pdf": "not a PDF",
    "cut.pdf": "truncated",
    "locked.pdf": "password",
    "crashes.pdf": "crashed",
    "hangs.pdf": "time limit",
    "letter.pdf": "blocked",
    "absent.pdf": "no such file",
}
HEAVY = "import atexit, sys; atexit.register(lambda: print(*sorted({name.split('.')[0] for name in sys.modules})))"


def one_page(path, width=595, **options):
    document = pymupdf.open()
    document.new_page(width=width).insert_text((5, 50), "Dear reader")
    document.save(path, **options)


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    """One ingest of a folder with two sound reports, a copy, and every kind of bad file."""
    folder = tmp_path_factory.mktemp("年报 folder")
    first = draw_report(folder / "青禾 2024.PDF")
    shutil.copy(first, folder / "青禾 copy.pdf")
    draw_report(folder / "more" / "other.pdf", code="609998", name="白石纸业股份有限公司", year=2023)
    (folder / "empty.pdf").touch()
    (folder / "page.pdf").write_text("<html>Not Found</html>")
    (folder / "cut.pdf").write_bytes(first.read_bytes()[:-3000])
    one_page(folder / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")
    one_page(folder / "crashes.pdf", width=111)
    one_page(folder / "hangs.pdf", width=222)
    one_page(folder / "letter.pdf")
    root = tmp_path_factory.mktemp("我的 home")
    arguments = ("ingest", folder, folder / "absent.pdf", "--home", root, "--workers", 2)
    return folder, root, finnote(*arguments, prelude=RIGGED, FINNOTE_MAX_PAGE_SECONDS="4")


@pytest.fixture
def ingested_home(ingested, tmp_path):
    return Home.open(shutil.copytree(ingested[1], tmp_path / "copy"))


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults reach the workers by fork")


@pytest.mark.parametrize(("name", "cause"), BAD.items())
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(ingested, name, cause):
    result = ingested[2]
    (line,) = (line for line in result.stderr.splitlines() if f"{name}: " in line)
    assert cause in line
    assert result.returncode == 1


def test_the_sound_reports_are_published_without_a_traceback_or_the_network(ingested, ingested_home):
    result = ingested[2]
    assert "Traceback" not in result.stderr and "NETWORK" not in result.stderr
    query = "SELECT file_name, company_code, period_end, facts_published, facts_checked, facts_quarantined FROM reports"
    other, first = sorted(rows(ingested_home, query))
    assert (other[:3], first[:3]) == (
        ("other.pdf", "609998", date(2023, 12, 31)),
        ("青禾 2024.PDF", "609999", date(2024, 12, 31)),
    )
    (line,) = (line for line in result.stdout.splitlines() if line.startswith("other.pdf"))
    assert line.split()[-3:] == [str(count) for count in other[3:]]
    assert "青禾 copy.pdf: the same bytes as 青禾 2024.PDF" in result.stdout
    assert "4,534,377.61" in column(ingested_home, "SELECT raw_text FROM quarantined_facts")


def test_each_report_had_a_dagster_run_and_none_is_left_running(ingested_home):
    with open_instance(ingested_home) as instance:
        runs = {run.tags["dagster/partition"].split(".")[0]: run.status.value for run in instance.get_runs()}
    failed = dict.fromkeys(("page", "cut", "locked", "crashes", "hangs", "letter"), "FAILURE")
    assert runs == failed | {"青禾_2024": "SUCCESS", "other": "SUCCESS"}


def test_status_lists_failed_and_blocked_reports_with_their_reasons(ingested_home):
    lines = {line.split()[1]: line for line in invoke(ingested_home, "status").output.splitlines()}
    assert " published " in lines["other.pdf"]
    for name in BAD.keys() - {"empty.pdf", "absent.pdf"}:
        assert BAD[name] in lines[name]


@pytest.mark.parametrize("arguments", [("--help",), ("sql", "SELECT 1"), ("ingest", "more")])
def test_help_sql_and_an_unchanged_ingest_import_nothing_heavy(ingested, ingested_home, monkeypatch, arguments):
    monkeypatch.chdir(ingested[0])
    result = finnote(*arguments, prelude=HEAVY)
    assert result.returncode == 0
    imported = set(result.stdout.splitlines()[-1].split())
    assert "typer" in imported
    assert not imported & {"dagster", "great_expectations", "onnxruntime", "torch", "pymupdf", "polars"}


def test_the_warehouse_is_rebuilt_from_the_stored_stages(ingested_home):
    every_fact = "FROM facts ORDER BY fact_id"
    before = rows(ingested_home, every_fact)
    assert invoke(ingested_home, "remove", *BAD.keys() - {"empty.pdf", "absent.pdf"}).exit_code == 0
    ingested_home.warehouse.unlink()
    shutil.rmtree(ingested_home.store.root / "records")
    for copy in (ingested_home.store.root / "reports").glob("*.pdf"):
        copy.write_text("not to be read again")
    result = invoke(ingested_home, "rebuild")
    assert result.exit_code == 0, result.output
    assert rows(ingested_home, every_fact) == before


def test_a_removed_report_is_gone_from_everywhere(ingested_home):
    (report_id,) = column(ingested_home, "SELECT report_id FROM reports WHERE file_name = 'other.pdf'")
    assert invoke(ingested_home, "remove", "other").exit_code == 0
    assert column(ingested_home, "SELECT DISTINCT company_id FROM facts UNION SELECT company_id FROM companies") == [
        "609999"
    ]
    assert column(ingested_home, f"SELECT count(*) FROM cells WHERE report_id = '{report_id}'") == [0]
    assert not list(ingested_home.store.root.rglob(f"{report_id}*"))
    with open_instance(ingested_home) as instance:
        assert not any(report_id in key for key in instance.get_dynamic_partitions("reports"))
