"""The whole life of a report in a store that is named by a URL, and new."""

import os
import sys

import pytest
from homes import column, finnote, invoke
from servers import free_port, serving

from finnote_pipeline.demo import draw_report


@pytest.fixture
def s3(tmp_path, monkeypatch):
    """moto's S3 server on loopback. The settings leave the client no other place to ask."""
    port = free_port()
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = {"ACCESS_KEY_ID": "dummy", "SECRET_ACCESS_KEY": "dummy", "DEFAULT_REGION": "us-east-1"}
    settings |= {"CONFIG_FILE": os.devnull, "SHARED_CREDENTIALS_FILE": os.devnull, "EC2_METADATA_DISABLED": "true"}
    for name, value in (settings | {"ENDPOINT_URL": f"http://127.0.0.1:{port}"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    server = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    with serving(server, tmp_path / "s3.log", port, os.environ):
        import boto3

        client = boto3.Session().client("s3", endpoint_url=os.environ["AWS_ENDPOINT_URL"])
        client.create_bucket(Bucket="reports")
        yield client


def succeeds(*arguments):
    result = finnote(*arguments)
    assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
    return result.stdout


@pytest.mark.slow
def test_s3(home, tmp_path, s3, monkeypatch):
    def keys():
        return [entry["Key"] for entry in s3.list_objects_v2(Bucket="reports").get("Contents", [])]

    monkeypatch.setenv("FINNOTE_STORE", "s3://reports/年报 store")
    succeeds("ingest", draw_report(tmp_path / "demo.pdf"))
    facts = column(home, "SELECT fact_id FROM facts ORDER BY 1")
    assert facts and " published " in succeeds("status") and not (home.root / "store").exists()

    (lost,) = (key for key in keys() if key.endswith("stored_facts.parquet"))
    s3.delete_object(Bucket="reports", Key=lost)
    succeeds("rebuild")
    assert column(home, "SELECT fact_id FROM facts ORDER BY 1") == facts
    succeeds("remove", "demo.pdf")
    (index,) = keys()
    assert index.endswith("data_docs/index.html")
    assert b"demo" not in s3.get_object(Bucket="reports", Key=index)["Body"].read()

    missing = finnote("ingest", tmp_path / "demo.pdf", FINNOTE_STORE="s3://misspelt/store")
    assert missing.returncode == 1 and len(missing.stderr.splitlines()) == 1, missing.stderr
    assert [bucket["Name"] for bucket in s3.list_buckets()["Buckets"]] == ["reports"]
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert finnote("status").stderr == "finnote: FINNOTE_STORE: Unable to locate credentials\n"


@pytest.mark.parametrize("scheme", ["file", "memory"])
def test_a_folder_or_memory(home, tmp_path, scheme):
    folder = tmp_path / "年报 store"
    environment = {"FINNOTE_STORE": folder.as_uri().replace("file", scheme, 1)}
    result = invoke(home, "ingest", draw_report(tmp_path / "demo.pdf"), env=environment)
    assert result.exit_code == 0, result.output
    assert "41,806,250.00" in column(home, "SELECT raw_text FROM facts")
    assert " published " in invoke(home, "status", env=environment).output
    assert folder.exists() == (scheme == "file") and not (home.root / "store").exists()


def test_an_unknown_scheme_gets_one_line(home):
    result = invoke(home, "status", env={"FINNOTE_STORE": "s4://reports"})
    assert result.exit_code == 1 and result.stderr.startswith("finnote: FINNOTE_STORE: ")
