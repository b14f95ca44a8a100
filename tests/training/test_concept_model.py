import json

import pytest
from annual_reports import Topics
from drawing import extract
from listed_company import US, english
from typer.testing import CliRunner

from finnote_pipeline.cli import app
from finnote_pipeline.topics.statements.printed import concept

DEFERRED = "Deferred revenues"
ASSETS = ["Cash and cash equivalents|400", "Inventories|600", "Total current assets|1,000", "Total assets|1,000"]


def sheet(label, total="300"):
    owed = ["Accounts payable|220", f"{label}|80", f"Total current liabilities|{total}"]
    return english(US, balance=[*ASSETS, *owed, "Common stock|100", "Retained earnings|600", "Total equity|700"])


def concepts(report, folder):
    return {label: name for label, name, _ in Topics(report, folder).lines("balance_sheet", "label", "name")}


def test_the_shipped_model_names_a_line_that_the_vocabulary_does_not_know(tmp_path):
    assert not concept("balance_sheet", DEFERRED)
    assert concepts(sheet(DEFERRED), tmp_path)[DEFERRED] == "contract_liabilities"


def test_without_a_sum_in_the_right_place_it_stays_other(tmp_path):
    assert concepts(sheet(DEFERRED, total="390"), tmp_path)[DEFERRED] == "other"
    among_assets = english(US, balance=["Cash and cash equivalents|920", f"{DEFERRED}|80", *ASSETS[2:]])
    assert concepts(among_assets, tmp_path)[DEFERRED] == "other"


def test_two_lines_for_one_concept_are_parts_and_neither_gets_it(tmp_path):
    owed = ["Accounts payable|200", f"{DEFERRED}|80", f"{DEFERRED}, services|20", "Total current liabilities|300"]
    assert "contract_liabilities" not in concepts(english(US, balance=ASSETS + owed), tmp_path).values()


def test_train_learns_a_wording_from_tags(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from finnote_pipeline.topics.statements import proposals
    from finnote_pipeline.training.concepts import command, network

    label, reports = "Billed ahead of work", tmp_path / "reports"
    assert concepts(sheet(label), tmp_path)[label] == "other"
    reports.mkdir()
    path = sheet(label).save(reports)
    x, y = next(fact for fact in extract(path).facts if fact.row_path[-1] == label).box.centre
    tag = {"report": path.stem, "page": 2, "x": x, "y": y, "unit": "USD", "period_type": "instant"}
    (tmp_path / "tags.jsonl").write_text(json.dumps(tag | {"concept": "us-gaap:DeferredRevenueCurrent"}))
    monkeypatch.setattr(network, "FEWEST_ISSUERS", 1)
    monkeypatch.setattr(command, "PASSES", 150)
    weights = tmp_path / "concepts.onnx"
    arguments = ["train", str(reports), "--model", "concepts", "--tags", str(tmp_path / "tags.jsonl")]
    result = CliRunner().invoke(app, [*arguments, "--out", str(weights)])
    assert result.exit_code == 0, result.output
    monkeypatch.setattr(proposals.name_by_model, "__defaults__", (weights,))
    assert concepts(sheet(label), tmp_path)[label] == "contract_liabilities"
