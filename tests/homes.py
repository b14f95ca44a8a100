"""Fill a home with hand-made extractions, and run the `finnote` command."""

import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import date
from decimal import Decimal

from typer.testing import CliRunner

from finnote_pipeline.cli import app
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.fact import Basis, Check, Extraction, Fact
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.model.unit import Unit
from finnote_pipeline.pipeline.intake import register
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.storage.warehouse.reading import connect

YEAR_END = date(2024, 12, 31)
BOX = Box(10.0, 20.0, 30.0, 40.0)


def fact(fact_id, value, **changes):
    fields = {"table_id": "t", "row": 1, "column": 1, "source": "table", "note": "存货", "scope": "consolidated"}
    fields |= {"row_path": (fact_id,), "column_path": ("期末余额",), "page": 7, "box": BOX, "decimals": 2}
    fields |= {
        "period_type": "instant",
        "period_start": None,
        "period_end": YEAR_END,
        "unit": Unit("money", "CNY"),
        "scale": 0,
    }
    fields |= {
        "basis": Basis("caption", "caption", "column", "chapter"),
        "raw_text": str(value),
        "value": value and Decimal(value),
    }
    return Fact(fact_id=fact_id, **fields | changes)


def total_of(total, *addends, **changes):
    members = tuple((addend.fact_id, 1) for addend in addends)
    expected, tolerance = sum(addend.value for addend in addends), Decimal("0.005") * (len(addends) + 1)
    name = f"sum-{total.fact_id}"
    return Check(
        name, "t", "column_total", name, 7, total.fact_id, members, expected, total.value, tolerance, **changes
    )


def extraction(facts=None, checks=(), **profile):
    """By default: a + b = total, which holds, and c + d = wrong, which is 1.00 out."""
    if facts is None:
        values = {"a": "1.10", "b": "2.20", "total": "3.30", "c": "4.00", "d": "5.00", "wrong": "10.00"}
        a, b, total, c, d, wrong = facts = [fact(name, value) for name, value in values.items()]
        checks = [total_of(total, a, b), total_of(wrong, c, d)]
    defaults = {"company_code": "609999", "company_name": "青禾农机", "period_end": YEAR_END, "report_type": "annual"}
    table = Table("t", [Cell(0, 0, "项目", 7, BOX)], 1, 1, 1)
    return Extraction("r", 9, Profile(**defaults | {"market": "cn"} | profile), [table], list(facts), list(checks))


def store_report(home, name="report.pdf", extracted=None):
    """A registered report whose stages have yielded this extraction."""
    source = home.scratch(name)
    source.write_text(name, encoding="utf-8")
    report = StoredReport(home, register(home, source))
    path = home.store.stages(report.report_id) / f"normalized_facts.{report.keys['normalized_facts']}"
    home.store.save_output(path, extracted or extraction())
    return report


def rows(home, query):
    with connect(home.warehouse) as db:
        return db.execute(query).fetchall()


def column(home, query):
    return [row[0] for row in rows(home, query)]


def invoke(home, *arguments, **options):
    return CliRunner().invoke(app, [*map(str, arguments), "--home", str(home.root)], **options)


def command(*arguments, prelude=""):
    """The command line of `finnote` in a process of its own, after some Python that rigs a fault."""
    return [sys.executable, "-c", f"{prelude}\nfrom finnote_pipeline.cli import app\napp()", *map(str, arguments)]


def finnote(*arguments, prelude="", **environment):
    line = command(*arguments, prelude=prelude)
    return subprocess.run(line, capture_output=True, encoding="utf-8", env=os.environ | environment, timeout=300)


@contextmanager
def analyst(home, *, read_only, first="SELECT 1"):
    """Another process with the warehouse open. Yields a function that runs a query there, and the process."""
    script = (
        "import duckdb, sys\n"
        f"db = duckdb.connect(sys.argv[1], read_only={read_only})\n"
        "for line in sys.stdin: print(db.execute(line).fetchall(), flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", script, home.warehouse], **pipes) as process:

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        ask(first)
        yield ask, process
