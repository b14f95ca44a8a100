import shutil
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from homes import analyst, column, extraction, fact, invoke, rows, store_report
from msgspec.structs import astuple

import finnote_pipeline.sql as sql
from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.fact import Basis
from finnote_pipeline.model.profile import Witness
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse import publish as publishing
from finnote_pipeline.storage.warehouse import schema
from finnote_pipeline.storage.warehouse.publish import publish
from finnote_pipeline.storage.warehouse.reading import WarehouseBusyError, connect

COUNT = "SELECT count(*) FROM facts"


def test_facts_arrive_exact_and_the_quarantined_apart(home):
    big = fact("big", "12345678901234567.89", row_path=("a'; DROP TABLE cells; --", '"\\'), column_path=())
    extracted = extraction()
    extracted.facts += [big, fact("vast", "1e40"), fact("void", None, doubt="malformed number")]
    store_report(home, extracted=extracted).republish()
    assert rows(home, "SELECT value, row_path, column_path, period_end, x1 FROM facts WHERE fact_id = 'big'") == [
        (Decimal("12345678901234567.89"), list(big.row_path), [], date(2024, 12, 31), 30.0)
    ]
    statuses = dict(rows(home, "SELECT fact_id, check_status FROM facts"))
    assert statuses == {"a": "passed", "b": "passed", "total": "passed", "big": "unchecked"}
    held = {"c", "d", "wrong", "vast", "void"}
    assert set(column(home, "SELECT fact_id FROM quarantined_facts WHERE reason <> ''")) == held
    assert set(column(home, "SELECT fact_id FROM review_queue")) == held
    assert rows(home, "SELECT addend_fact_ids, expected, printed FROM checks WHERE status = 'failed'") == [
        (["c", "d"], 9, 10)
    ]
    assert rows(home, "SELECT facts_published, facts_checked, facts_quarantined FROM reports") == [(4, 3, 5)]


def test_a_report_and_its_facts_say_what_their_meaning_rests_on(home):
    witness = Witness("currency", "CAD", "statement", 4, "in thousands of Canadian dollars", 5.0)
    facts = [fact("a", "1000", scale=3, basis=Basis("cell", "caption", "row", "column"))]
    extracted = extraction(facts, tickers=["QH"], is_amended=True, dollar="CAD", scale=3, witnesses=[witness])
    store_report(home, extracted=extracted).republish()
    assert rows(home, "SELECT tickers, is_amended, dollar, scale FROM reports") == [(["QH"], True, "CAD", 3)]
    assert rows(home, "SELECT * EXCLUDE (report_id) FROM profile_evidence") == [astuple(witness)]
    sources = "SELECT scale, currency_source, unit_source, period_source, scope_source FROM facts"
    assert rows(home, sources) == [(3, "cell", "caption", "row", "column")]


def test_every_relation_and_column_has_a_comment(home):
    store_report(home).republish()
    for catalogue, name in (
        ("columns", "table_name || '.' || column_name"),
        ("tables", "table_name"),
        ("views", "view_name"),
    ):
        assert column(home, f"SELECT {name} FROM duckdb_{catalogue}() WHERE NOT internal AND comment IS NULL") == []


def test_the_file_is_in_a_format_that_duckdb_1_opens(home):
    store_report(home).republish()
    (version,) = column(home, "SELECT tags.storage_version FROM duckdb_databases() WHERE NOT internal")
    assert version.startswith("v1.")


def test_publishing_again_changes_nothing(home):
    report = store_report(home)
    report.republish()
    before = home.warehouse.read_bytes()
    report.republish()
    assert home.warehouse.read_bytes() == before
    assert publish(home, everything=True) == 1
    assert column(home, COUNT) == [3]


def test_a_reader_neither_blocks_publishing_nor_sees_it(home):
    store_report(home, "first.pdf").republish()
    with analyst(home, read_only=True) as (ask, _):
        store_report(home, "second.pdf").republish()
        assert ask(COUNT) == "[(3,)]"
    assert column(home, COUNT) == [6]


def test_a_writer_makes_reports_wait_and_loses_nothing(home):
    store_report(home, "first.pdf").republish()
    with analyst(home, read_only=False, first="CREATE TABLE mine AS SELECT 42") as (ask, _):
        with pytest.raises(WarehouseBusyError):
            store_report(home, "second.pdf").republish()
        ask("CREATE VIEW my_facts AS FROM facts")
    assert publish(home) == 1
    assert rows(home, "SELECT (FROM mine), count(*) FROM my_facts") == [(42, 6)]


def test_what_a_killed_writer_committed_is_kept(home):
    store_report(home, "first.pdf").republish()
    with analyst(home, read_only=False, first="CREATE TABLE mine AS SELECT 42") as (_, process):
        process.kill()
    store_report(home, "second.pdf").republish()
    assert rows(home, "SELECT (FROM mine), count(*) FROM facts") == [(42, 6)]
    assert not list(home.root.glob("*.wal"))


def test_no_writer_gets_in_between_the_copy_and_the_swap(home, monkeypatch):
    store_report(home, "first.pdf").republish()
    answers = []

    def try_to_write(*arguments, **options):
        with analyst(home, read_only=False) as (_, process):
            process.stdin.close()
            answers.append(process.wait())

    monkeypatch.setattr(publishing, "insert_files", try_to_write)
    store_report(home, "second.pdf").republish()
    assert answers == [1]


def test_a_failure_in_mid_load_leaves_the_warehouse_as_it_was(home):
    store_report(home, "first.pdf").republish()
    before = home.warehouse.read_bytes()
    second = store_report(home, "second.pdf")
    outcome = second.commit()
    home.store.save_record(second.record, [("cells.parquet", b"torn")], outcome)
    with pytest.raises(FinnoteError, match=r"cannot publish.*cells\.parquet"):
        publish(home)
    assert home.warehouse.read_bytes() == before


def test_a_store_that_goes_missing_empties_nothing(home):
    store_report(home, "first.pdf").republish()
    shutil.rmtree(home.store.root)
    store_report(home, "second.pdf").republish()
    assert column(home, COUNT) == [6]


def test_a_blocked_report_shows_its_reason_and_withdraws_its_facts(home):
    store_report(home).republish()
    home.expectations.mkdir()
    strict = '{"name": "report", "expectations": [{"type": "expect_column_values_to_be_in_set", "description": "no sum fails", "kwargs": {"column": "failed_sums", "value_set": [0]}}]}'  # noqa: E501
    (home.expectations / "report.json").write_text(strict)
    assert store_report(home).republish().blocked
    assert rows(home, "SELECT file_name, reason FROM blocked_reports") == [("report.pdf", "expected that no sum fails")]
    assert column(home, "SELECT count(*) FROM stored_facts") == [0]


def test_the_store_can_be_an_fsspec_url(tmp_path, monkeypatch):
    monkeypatch.setenv("FINNOTE_STORE", f"memory://{tmp_path.name}")
    home = Home.open(tmp_path)
    report = store_report(home)
    report.republish()
    assert column(home, COUNT) == [3]
    assert report.pdf().read_text() == "report.pdf"
    assert not (tmp_path / "store").exists()
    publishing.remove(home, [report.report_id])
    assert home.store.records() == {} and home.store.registrations() == []


def test_migrations_apply_once_in_order_and_never_backwards(tmp_path):
    later = shutil.copytree(sql.FOLDER, tmp_path / "sql")
    shipped = len(list((later / "migrations").iterdir()))
    (later / "migrations" / "998_add.sql").write_text("ALTER TABLE companies ADD COLUMN rating INTEGER DEFAULT 1;")
    (later / "migrations" / "999_fill.sql").write_text("UPDATE companies SET rating = rating + 1;")
    with duckdb.connect() as db:
        schema.upgrade(db)
        db.execute("INSERT INTO companies (company_id, alias) VALUES ('609999', 'Qinghe')")
        assert not schema.is_current(db, later)
        schema.upgrade(db, later)
        (later / "views" / "99_new.sql").write_text("CREATE OR REPLACE VIEW rated AS SELECT rating FROM companies;")
        schema.upgrade(db, later)
        assert db.execute("SELECT schema_version, rating FROM schema_info, rated").fetchall() == [(shipped + 2, 2)]
        with pytest.raises(FinnoteError, match="newer than this finnote"):
            schema.upgrade(db)


def test_a_linked_warehouse_stays_a_link_and_its_target_is_published(home, tmp_path):
    store_report(home, "first.pdf").republish()
    target = home.warehouse.rename(tmp_path / "shared.duckdb")
    home.warehouse.symlink_to(target)
    with analyst(home, read_only=False, first="CREATE TABLE mine AS SELECT 42") as (_, process):
        process.kill()
    store_report(home, "second.pdf").republish()
    assert home.warehouse.resolve() == target
    assert rows(home, "SELECT (FROM mine), count(*) FROM facts") == [(42, 6)]
    assert {path.name for path in tmp_path.iterdir()} == {"home", "shared.duckdb"}


def damage_the_log(home):
    with analyst(home, read_only=False, first="CREATE TABLE mine AS SELECT 42") as (ask, process):
        ask("CHECKPOINT")
        ask("CREATE TABLE last AS FROM range(1000)")
        process.kill()
    log = home.root / "warehouse.duckdb.wal"
    data = log.read_bytes()
    log.write_bytes(data[:200] + b"torn" + data[204:])
    return log


def test_the_advice_on_a_damaged_log_keeps_the_analysts_tables(home):
    store_report(home).republish()
    log = damage_the_log(home)
    message = invoke(home, "publish").stderr
    assert "move only warehouse.duckdb.wal away" in message and "rebuild" not in message
    log.unlink()
    assert rows(home, "SELECT (FROM mine), count(*) FROM facts") == [(42, 3)]


def test_a_log_that_was_left_behind_is_kept_out_of_the_new_warehouse(home):
    store_report(home).republish()
    damaged = damage_the_log(home).read_bytes()
    home.warehouse.unlink()
    assert publish(home) == 1
    assert column(home, COUNT) == [3]
    assert [path.read_bytes() for path in home.root.glob("*.wal.*")] == [damaged]


@pytest.mark.parametrize("name", ["what?", "50%20c", "h*", "h[2]"])
def test_a_home_may_have_any_name(tmp_path, name):
    for folder in ("h2", name):
        home = Home.open(tmp_path / folder)
        store_report(home).republish()
    assert publish(home, everything=True) == 1
    assert invoke(home, "export", "--out", home.root / "facts.parquet").exit_code == 0
    assert column(home, COUNT) == [3]
    assert {path.name for path in tmp_path.iterdir()} == {"h2", name}


def test_a_large_warehouse_is_left_to_the_publisher_and_keeps_the_analysts_tables(home):
    store_report(home, "first.pdf").republish()
    assert publishing.is_cheap_to_publish(home)
    with connect(home.warehouse, read_only=False) as db:
        db.execute("CREATE TABLE mine AS SELECT hash(range) AS noise FROM range(7000000)")
    assert home.warehouse.stat().st_size > 50_000_000
    mine = rows(home, "SELECT count(*), bit_xor(noise) FROM mine")
    second = store_report(home, "second.pdf")
    second.commit()
    assert not publishing.is_cheap_to_publish(home)
    assert publishing.waiting_records(home) == {second.report_id: second.record}
    assert publish(home) == 1
    assert (column(home, COUNT), rows(home, "SELECT count(*), bit_xor(noise) FROM mine")) == ([6], mine)
