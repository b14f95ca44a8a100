"""Watch the system calls of a full run, so that native libraries are seen too."""

import os
import subprocess
import sys

import pymupdf
import pytest
from homes import column, command
from servers import free_port

from finnote_pipeline.demo import draw_report

pytestmark = pytest.mark.slow


def internet_calls(line, log):
    """Run a command without the variables that switch telemetry off, which finnote must set itself."""
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name and "GX_" not in name}
    watch = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,sendto,sendmsg,sendmmsg", "--output", log]
    subprocess.run([*watch, *line], env=environment, check=True)
    return [call for call in log.read_text().splitlines() if "AF_INET" in call]


def test_a_full_run_opens_no_connection(home, tmp_path):
    knock = f"import socket; socket.socket().connect_ex(('127.0.0.1', {free_port()}))"
    assert internet_calls([sys.executable, "-c", knock], tmp_path / "control.log")

    report = draw_report(tmp_path / "text.pdf")
    pymupdf.open(report)[2].get_pixmap(dpi=150).save(tmp_path / "scan.png")
    ingest = command("ingest", report, tmp_path / "scan.png", "--period-end", "2024-12-31")
    assert internet_calls(ingest, tmp_path / "ingest.log") == []
    found = "SELECT file_name FROM reports JOIN facts USING (report_id) WHERE raw_text = '41,806,250.00' ORDER BY 1"
    assert column(home, found) == ["scan.png", "text.pdf"]
