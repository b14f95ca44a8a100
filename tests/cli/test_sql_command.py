import json
from datetime import date

import pytest
from homes import column, extraction, fact, invoke, store_report

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.typed import read_code, read_date

QUERY = "SELECT note, value FROM facts ORDER BY value"


@pytest.fixture
def filled(home):
    facts = [fact("a", "-12345678901234567.89", note="=1+1"), fact("b", "20.5", note="存货\x1b[2J[red]")]
    store_report(home, extracted=extraction(facts)).republish()
    return home


def test_a_result_is_printed_exactly_and_text_stays_text(filled):
    assert invoke(filled, "sql", QUERY).output.splitlines() == [
        "note                           value",
        "-------------  ---------------------",
        "=1+1           -12345678901234567.89",
        "存货 [2J[red]                  20.50",
    ]
    assert invoke(filled, "sql", QUERY, "--format", "csv").output.splitlines()[1] == "'=1+1,-12345678901234567.89"
    first = invoke(filled, "sql", "-", "--format", "json", input=QUERY).output.splitlines()[0]
    assert json.loads(first, parse_float=str) == {"note": "=1+1", "value": "-12345678901234567.89"}


@pytest.mark.parametrize("query", ["SELEC 1", "FROM nowhere", "DELETE FROM stored_facts", ""])
def test_a_bad_query_gets_one_line_and_changes_nothing(filled, query):
    result = invoke(filled, "sql", query)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert column(filled, "SELECT count(*) FROM facts") == [2]


def test_a_missing_warehouse_or_a_bad_setting_gets_one_line(home, monkeypatch):
    assert "run `finnote ingest` first" in invoke(home, "sql", "SELECT 1").stderr
    monkeypatch.setenv("FINNOTE_WORKERS", "many")
    assert invoke(home, "status").stderr.startswith("finnote: FINNOTE_WORKERS: ")


@pytest.mark.parametrize(
    "typed", ["2024-06-30", "2024/6/30", "2024.06.30", "20240630", " 2024年6月30日", "２０２４-06-30"]
)
def test_a_period_end_as_people_type_it(typed):
    assert read_date(typed) == date(2024, 6, 30)


@pytest.mark.parametrize(
    ("typed", "code"), [("609999.SH", "609999"), ("sz009999", "009999"), ("999.HK", "00999"), ("acme", "ACME")]
)
def test_a_stock_code_as_people_type_it(typed, code):
    assert read_code(typed) == code


@pytest.mark.parametrize(("read", "typed"), [(read_date, "01/02/2024"), (read_date, "2024-02-30"), (read_code, "999")])
def test_an_ambiguous_option_is_refused(read, typed):
    with pytest.raises(FinnoteError, match=typed):
        read(typed)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_query_that_is_not_utf_8_is_refused(filled, encoding):
    result = invoke(filled, "sql", "-", input="FROM facts WHERE note LIKE '存货%'".encode(encoding))
    assert result.exit_code == 1 and "not UTF-8" in result.stderr


def test_json_keeps_columns_that_share_a_name(filled):
    result = invoke(filled, "sql", "SELECT 1 AS a, 2 AS a, 3 AS a_1", "--format", "json")
    assert json.loads(result.output) == {"a": 1, "a_2": 2, "a_1": 3}
